"""Makes each outfit's mesh: a look in its team's colour, with its props or its rider."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....core.perform.crowd.cages import Cages
from ....core.perform.crowd.carrying import Carrier
from ....core.perform.crowd.pose_cache import REST, Snapshot
from ....core.perform.crowd.skinning import Skin, moved, squared
from ....core.world.arrays import UP, Floats, Ints, length
from ....core.world.riding import ASTRIDE, DRIVE, seat_height
from ....core.world.work import Work
from ...baked.crowd_data import Store
from ...cast import palette
from ...rigs.stand_in import stand_in
from ...scene.crowds.actors import Actor
from ...scene.crowds.props import Prop
from .meshes import at_rest, fill_from, join, set_column, set_points, world_points
from .outfits import Body, Outfit
from .posing import HANDLE, SHARE, SLOT
from .snapshots import mesh_of, take_snapshots
from .tinting import Colour, Tints

TEAMS_CLOTH = "Chalk"


class _Piece(NamedTuple):
    """Something that is joined to a body."""

    mesh: Any
    points: Floats
    handle: int = 0
    slot: int = 0


class Dresser:
    def __init__(self, store: Store, varies: bool, scale: float) -> None:
        self._store, self._scale = store, scale
        self._tints = Tints(store, varies)
        self._bodies: dict[Actor, Any] = {}
        self._props: dict[tuple[Prop, Colour | None], _Piece] = {}
        self._riders: dict[tuple[Any, ...], list[_Piece]] = {}

    def mesh(self, outfit: Outfit, skin: Skin, cages: Cages, carrier: Carrier | None) -> Work[Any]:
        mesh, vertices = self._body(outfit.body, skin, None if outfit.rider else outfit.team)
        pieces = (yield from self._mounted(outfit, cages)) if outfit.rider else []
        for prop in outfit.props if carrier else ():
            assert carrier
            piece = self._prop(prop, outfit.team)
            pieces.append(_Piece(piece.mesh, *carrier.attach(piece.points, prop.hold)))
        if pieces:
            meshes = [mesh, *(each.mesh for each in pieces)]
            mesh = join(self._store.mesh("Model"), ((each, each.materials[:]) for each in meshes))
        set_points(mesh, np.vstack([skin.points[vertices], *(each.points for each in pieces)]))

        def column(name: str, own: Floats | Ints, of_pieces: Sequence[float]) -> None:
            added = np.repeat(of_pieces, [len(each.points) for each in pieces]) if pieces else ()
            set_column(mesh, name, np.append(own, added))

        rigid = cages.handles[[each.handle for each in pieces]].tolist()
        for k, (handle, share) in enumerate(zip(*(each.T for each in skin.weights), strict=True)):
            column(HANDLE.format(k), cages.handles[handle[vertices]], rigid)
            column(SHARE.format(k), share[vertices], [k == 0] * len(pieces))
        if cages.slots.any():
            column(SLOT, cages.slots[vertices], [each.slot for each in pieces])
        return mesh

    def _mounted(self, outfit: Outfit, cages: Cages) -> Work[list[_Piece]]:
        """Its rider and what that carries, fixed to the skin that is nearest to the seat."""
        mount = outfit.actor
        seat = mount.body.seats[0]
        skin, (rest,) = yield from take_snapshots(self._store, mount, [REST])
        under = int(length(skin.surfaces([rest])[0] - seat.point).argmin())
        handle = int(skin.weights.bones[under, 0])
        unbound = np.linalg.inv(squared(skin.handles(rest.bones[None])[0, handle]))[:3]
        shift = np.subtract(seat.point, 0 if rest.corrections is None else rest.corrections[under])
        key = outfit.rider, outfit.team, outfit.props, seat.is_astride
        if key not in self._riders:
            self._riders[key] = yield from self._rider(
                outfit, ASTRIDE if seat.is_astride else DRIVE
            )
        return [
            _Piece(each.mesh, moved(unbound, each.points + shift), handle, int(cages.slots[under]))
            for each in self._riders[key]
        ]

    def _rider(self, outfit: Outfit, purpose: str) -> Work[list[_Piece]]:
        """With what it sits on at the origin."""
        assert outfit.rider
        actor = outfit.rider.actor
        skin, (posed,) = yield from take_snapshots(self._store, actor, [Snapshot(purpose, None)])
        mesh, vertices = self._body(outfit.rider, skin, outfit.team)
        pieces = [_Piece(mesh, skin.surfaces([posed])[0][vertices])]
        if outfit.props and actor.skeleton:
            carrier = Carrier(skin, actor.skeleton, posed, [prop.hold for prop in outfit.props])
            pieces = [_Piece(mesh, carrier.surface[vertices])]
            for prop in outfit.props:
                piece = self._prop(prop, outfit.team)
                pieces.append(_Piece(piece.mesh, carrier.placed(piece.points, prop.hold)))
        lift = UP * seat_height(actor.clip_set)
        return [_Piece(each.mesh, each.points - lift) for each in pieces]

    def _body(self, body: Body, skin: Skin, team: Colour | None) -> tuple[Any, Ints]:
        """With the vertices that it has of the skin."""
        store, (actor, look, wardrobe) = self._store, body
        if wardrobe is None:
            if actor not in self._bodies:
                self._bodies[actor] = mesh_of(store, actor)
            mesh = store.copy(self._bodies[actor])
            self._tint(mesh, team)
            return mesh, np.arange(len(skin.points))
        mesh = store.mesh("Model")
        with store.undo.adding():
            vertices = wardrobe.dress(mesh, look)
            cloth = palette.material(TEAMS_CLOTH) if team else None
        self._tint(mesh, None)
        if cloth:
            slots = np.empty(len(mesh.polygons), dtype=np.int32)
            mesh.polygons.foreach_get("material_index", slots)
            slots[wardrobe.top(look)] = len(mesh.materials)
            mesh.polygons.foreach_set("material_index", slots)
            mesh.materials.append(self._tints.copy_of(cloth, team))
        return mesh, vertices

    def _tint(self, mesh: Any, team: Colour | None) -> None:
        for slot, material in enumerate(mesh.materials):
            mesh.materials[slot] = self._tints.copy_of(material, team)

    def _prop(self, prop: Prop, team: Colour | None) -> _Piece:
        """In metres, and in its own axes."""
        if (prop, team) not in self._props:
            with stand_in(list(prop.parts), prop.matrix) as rig:
                mesh = fill_from(self._store.mesh("Prop"), rig)
                with at_rest(rig) as layer:
                    self._props[prop, team] = _Piece(mesh, world_points(layer) * self._scale)
            self._tint(mesh, team)
        return self._props[prop, team]
