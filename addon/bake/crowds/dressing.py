"""Makes each outfit's mesh: a look, in its team's colour, with its props fixed to its bones."""

from typing import Any

import numpy as np

from ....core.perform.crowd.cages import Cages
from ....core.perform.crowd.carrying import Carrier
from ....core.perform.crowd.skinning import Skin
from ....core.world.arrays import Floats, Ints
from ...baked.crowd_data import Store
from ...cast import palette
from ...rigs.stand_in import stand_in
from ...scene.crowds.actors import Actor
from ...scene.crowds.props import Prop
from ...scene.crowds.reading import CrowdSource
from .meshes import at_rest, fill_from, join, set_column, set_points, world_points
from .outfits import Outfit
from .posing import HANDLE, SHARE, SLOT
from .snapshots import mesh_of
from .tinting import Tints

TEAMS_CLOTH = "Chalk"


class Dresser:
    def __init__(self, store: Store, source: CrowdSource, scale: float) -> None:
        self._store, self._scale, self._wardrobe = store, scale, source.actors[0].wardrobe
        self._tints = Tints(store, bool(source.obj.offbook.colour_variation))
        self._bodies: dict[Actor, Any] = {}
        self._props: dict[Prop, tuple[Any, Floats]] = {}

    def mesh(self, outfit: Outfit, skin: Skin, cages: Cages, carrier: Carrier | None) -> Any:
        mesh, vertices = self._body(outfit, skin)
        points, (handles, shares) = skin.points[vertices], skin.weights.where(vertices)
        slots, pieces = cages.slots[vertices], [(mesh, mesh.materials[:])]
        for prop in outfit.props if carrier else ():
            assert carrier
            piece, own = self._prop(prop)
            own, bone = carrier.attach(own, prop.hold)
            pieces.append((piece, [self._tints.copy_of(m, outfit.team) for m in piece.materials]))
            rigid = np.tile(np.eye(shares.shape[1])[0], (len(own), 1))
            points, shares = np.vstack([points, own]), np.vstack([shares, rigid])
            handles = np.vstack([handles, np.full(rigid.shape, bone)])
            slots = np.append(slots, np.zeros(len(own), dtype=int))
        if len(pieces) > 1:
            mesh = join(self._store.mesh("Model"), pieces)
        set_points(mesh, points)
        for influence, (handle, share) in enumerate(zip(handles.T, shares.T, strict=True)):
            set_column(mesh, HANDLE.format(influence), cages.handles[handle])
            set_column(mesh, SHARE.format(influence), share)
        if slots.any():
            set_column(mesh, SLOT, slots)
        return mesh

    def _body(self, outfit: Outfit, skin: Skin) -> tuple[Any, Ints]:
        """With the vertices that it has of the skin."""
        store, (actor, look, team, _) = self._store, outfit
        if self._wardrobe is None:
            if actor not in self._bodies:
                self._bodies[actor] = mesh_of(store, actor)
            mesh = store.copy(self._bodies[actor])
            self._tint(mesh, team)
            return mesh, np.arange(len(skin.points))
        mesh = store.mesh("Model")
        with store.undo.adding():
            vertices = self._wardrobe.dress(mesh, look)
            cloth = palette.material(TEAMS_CLOTH) if team else None
        self._tint(mesh, None)
        if cloth:
            slots = np.empty(len(mesh.polygons), dtype=np.int32)
            mesh.polygons.foreach_get("material_index", slots)
            slots[self._wardrobe.top(look)] = len(mesh.materials)
            mesh.polygons.foreach_set("material_index", slots)
            mesh.materials.append(self._tints.copy_of(cloth, team))
        return mesh, vertices

    def _tint(self, mesh: Any, team: tuple[float, ...] | None) -> None:
        for slot, material in enumerate(mesh.materials):
            mesh.materials[slot] = self._tints.copy_of(material, team)

    def _prop(self, prop: Prop) -> tuple[Any, Floats]:
        """Its mesh, and its points in metres."""
        if prop not in self._props:
            with stand_in(list(prop.parts), prop.matrix) as rig:
                mesh = fill_from(self._store.mesh("Prop"), rig)
                with at_rest(rig) as layer:
                    self._props[prop] = mesh, world_points(layer) * self._scale
        return self._props[prop]
