"""The set as a camera finds it: what is rendered blocks the view, whatever its role."""

from functools import partial
from typing import Any

import numpy as np

from ....core.world.arrays import Floats, transform, underside
from ....core.world.deformation import Followed
from ....core.world.scenery import STILL, Part, Scenery
from ....core.world.stage import Shape, Target
from ....core.world.triangles import CUBE_TRIANGLES
from ...baked.crowds import RECORD
from ...spatial.geometry import (
    Piece,
    in_metres,
    joined,
    own_triangles,
    world_matrix,
)
from ..animated import Animated
from ..characters import noun_for
from ..following import INSTANCING, Follower
from ..render_view import RenderView
from ..roles import Roles
from ..targets import NO_THINGS
from ..timeline import may_move
from ..visibility import RenderedRoles
from .sampling import Sampler

BLOCKING = {"SCENERY", "OBSTACLE", "IGNORE"}
TOO_SMALL_TO_MATTER = 0.25  # metres, for something that moves
CLEAR_FROM = 0.5  # of transmission, or of transparency
CLEAR_SHADERS = {"BSDF_GLASS", "BSDF_TRANSPARENT", "BSDF_REFRACTION"}


def blockers(roles: RenderedRoles) -> list[Any]:
    """Crowds' members are left out, since they are followed as bodies."""
    found = (obj for obj in roles.objects if roles.renders(obj) and obj.visible_camera)
    found = (obj for obj in found if obj.type not in NO_THINGS)
    found = (obj for obj in found if RECORD not in obj and roles.role(obj) in BLOCKING)
    return sorted(found, key=lambda obj: obj.name)


class Location:
    """Reads at the first frame, and finishes once the sampler has played."""

    def __init__(
        self,
        roles: Roles,
        blocking: list[Any],
        pieces: dict[Any, list[Piece]],
        view: RenderView,
        animated: Animated,
        depsgraph: Any,
        scale: float,
        sampler: Sampler,
    ) -> None:
        self._scale, self._sampler = scale, sampler
        self._blocking, self._pieces = blocking, pieces
        self._rigid = {
            obj: sampler.watch(
                partial(_whereabouts, obj, view), [obj], (obj.name, obj in view.blinking)
            )
            for obj in blocking
            if _moves_rigidly(obj, pieces.get(obj, []), view, animated)
        }
        rest = [obj for obj in blocking if obj not in self._rigid]
        follower = Follower(rest, pieces, view, animated, depsgraph, sampler.steps, scale)
        self._follower = follower
        own = (piece for obj in blocking for piece in pieces.get(obj, []))
        self.glass = joined([piece for piece in own if _is_clear(piece.source)])
        if follower.is_needed:
            sampler.watch(lambda: follower.look(sampler.moment), rest)
        things = [
            obj
            for obj in roles.objects
            if obj.type not in NO_THINGS and roles.role(obj) not in {"AGENT", "HERO", "CROWD"}
        ]
        self._things = {
            obj: _thing(obj, roles.role(obj) == "PLACE", depsgraph, scale)
            for obj in things
            if RECORD not in obj
        }
        self._matrices = {
            obj: sampler.watch(partial(world_matrix, obj), [obj], obj.name)
            for obj in self._things
            if may_move(obj)
        }

    def scenery(self) -> Scenery:
        still: list[Floats] = [np.zeros((0, 3, 3))]
        movers = []
        for obj in self._blocking:
            for solid in self._solids(obj):
                still += solid.still
                movers += [mover for mover in solid.movers if mover.size > TOO_SMALL_TO_MATTER]
        triangles = np.concatenate(still)
        part_of = np.zeros(len(triangles), dtype=int)
        return Scenery(triangles, part_of, (Part("Set"),), movers=tuple(movers))

    def targets(self) -> tuple[Target, ...]:
        targets = []
        for obj, (shape, triangles) in self._things.items():
            low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
            base, track = underside(low, high), None
            if (matrices := self._motion(obj)) is not None:
                track = matrices[:, :3] @ np.linalg.pinv(matrices[0]) @ np.append(base, 1)
            targets.append(
                Target(obj.name, shape, base, triangles, track=track, noun=noun_for(obj))
            )
        return tuple(targets)

    def _solids(self, obj: Any) -> list[Followed]:
        if obj not in self._rigid:
            return list(self._follower.followed(obj, _is_solid).values())
        samples, shown = zip(*self._rigid[obj], strict=True)
        looks, solid = self._sampler.looks(), Followed()
        matrices = looks.blended(in_metres(list(samples), self._scale))
        solid.add(self._pieces[obj][0].local, matrices, np.array(shown)[looks.held()])
        return [solid]

    def _motion(self, obj: Any) -> Floats | None:
        if obj not in self._matrices:
            return None
        matrices = in_metres(self._matrices[obj], self._scale)
        if np.ptp(matrices, axis=0).max() <= STILL:
            return None
        return self._sampler.by_step(matrices)


def _moves_rigidly(obj: Any, pieces: list[Piece], view: RenderView, animated: Animated) -> bool:
    """Such as a door. Its matrix says all, so the sampler can remember it."""
    is_one_piece = [piece.source for piece in pieces] == [obj] and obj.instance_type == "NONE"
    is_plain = obj.type == "MESH" and INSTANCING.isdisjoint(each.type for each in obj.modifiers)
    keeps_its_shape = obj not in animated.reshaped and obj not in view.switching
    changes = obj in animated.moved or obj in view.blinking
    return changes and is_one_piece and is_plain and keeps_its_shape and not _is_clear(obj)


def _whereabouts(obj: Any, view: RenderView) -> tuple[Any, bool]:
    return world_matrix(obj), view.is_shown(obj)


def _thing(obj: Any, is_place: bool, depsgraph: Any, scale: float) -> tuple[Shape, Floats]:
    """A place has its own shape. For anything else, its box will do."""
    if is_place and len(triangles := own_triangles(obj, depsgraph, scale)):
        return Shape.PLACE, triangles
    corners = np.array(obj.bound_box)
    low, high = corners.min(axis=0), corners.max(axis=0)
    box = (low + high) / 2 + CUBE_TRIANGLES * (high - low) / 2
    return Shape.SOLID, transform(in_metres(world_matrix(obj), scale), box)


def _is_solid(_: Any, source: Any) -> bool | None:
    return None if _is_clear(source) else True


def _is_clear(obj: Any) -> bool:
    materials = [slot.material for slot in obj.material_slots]
    return bool(materials) and all(each and _lets_light_through(each) for each in materials)


def _lets_light_through(material: Any) -> bool:
    output = material.node_tree and material.node_tree.get_output_node("ALL")
    if material.diffuse_color[3] < 1 - CLEAR_FROM or not output:
        return bool(material.diffuse_color[3] < 1 - CLEAR_FROM)
    links = output.inputs["Surface"].links
    if not links:
        return bool(output.inputs["Volume"].links)
    shader = links[0].from_node
    if shader.type != "BSDF_PRINCIPLED":
        return shader.type in CLEAR_SHADERS
    transmission, alpha = (shader.inputs[n].default_value for n in ("Transmission Weight", "Alpha"))
    return bool(transmission > CLEAR_FROM or alpha < 1 - CLEAR_FROM)
