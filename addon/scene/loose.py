"""What becomes a prop with no goal to pick it up: a tucked chair, and whatever is on a tray."""

from functools import cached_property
from typing import Any

import numpy as np

from ...core.orders.interactions.furniture import LEG_ROOM, TUCKED, room_before, seats_on
from ...core.world.arrays import Floats, transform
from ...core.world.semantics import Semantics
from ...core.world.stacks import RAISED, RESTING, Placing, stands_on
from ...core.world.stage import Target
from ...core.world.triangles import CUBE, TriangleTree
from ..spatial.geometry import Piece, joined
from .props import prop_target, why_immovable
from .visibility import SET_ROLES, RenderedRoles

LARGEST_CHAIR = 1.0  # metres in radius


class LooseThings:
    """Call once the meshes are read, and before the set is. It adds to the roles' props."""

    def __init__(self, roles: RenderedRoles, pieces: dict[Any, list[Piece]], scale: float) -> None:
        self._roles, self._pieces, self._scale = roles, pieces, scale
        self._objects = sorted(
            (obj for obj in pieces if obj not in roles.root_of), key=lambda obj: obj.name
        )

    def free_tucked_chairs(self) -> None:
        roles = self._roles
        for chair in sorted(roles.sat_on - roles.slid, key=lambda obj: obj.name):
            if self._is_free(chair) and self._is_tucked(chair):
                roles.slid.add(chair)
                roles.picked_up.add(chair)

    def free_loads(self, semantics: Semantics) -> list[Any]:
        """Returns all that stands on what is to be moved."""
        roles, doors = self._roles, {t.name for t in semantics.things if t.hinge is not None}
        props = (
            obj for obj in roles.objects if obj in roles.picked_up or obj.offbook.role == "PROP"
        )
        supports, loads = [obj for obj in props if obj.name not in doors], list[Any]()
        for obj in supports:
            support = self._target(obj)
            for other in self._near(support, RESTING, above=support.position[2] + RAISED):
                if other not in loads and self._is_load(other, obj, support):
                    loads.append(other)
                    if other not in supports:
                        supports.append(other)
        roles.picked_up.update(loads)
        return loads

    def _is_load(self, obj: Any, under: Any, support: Target) -> bool:
        roles = self._roles
        is_loose = roles.is_unmarked(obj) or roles.role(obj) in {"PROP", "OBSTACLE"}
        if obj in roles.family(under) or not is_loose or not self._is_free(obj):
            return False
        own = self._target(obj)
        is_smaller = own.radius < 2 * support.radius
        return is_smaller and stands_on(own.position, support, Placing(support.position, 0.0))

    def _is_free(self, obj: Any) -> bool:
        return obj not in self._roles.background and not why_immovable(self._roles, obj)

    def _is_tucked(self, obj: Any) -> bool:
        chair, roles = self._target(obj), self._roles
        seats = seats_on(chair) if chair.radius < LARGEST_CHAIR else None
        if seats is None or len(seats.hips) > 1:
            return False
        near = set(self._near(chair, LEG_ROOM)) - {*roles.family(obj)}
        pieces = [p for each in near if roles.role(each) in SET_ROLES for p in self._pieces[each]]
        return room_before(seats.edges[0], seats.fronts[0], TriangleTree(joined(pieces))) < TUCKED

    def _target(self, obj: Any) -> Target:
        return prop_target(self._roles, obj, self._pieces, self._scale)

    def _near(self, target: Target, margin: float, above: float = -np.inf) -> list[Any]:
        """The objects whose boxes come within a margin of its box, and are wholly above a level."""
        if not len(target.triangles):
            return []
        lows, highs = self._bounds
        low, high = target.triangles.min(axis=(0, 1)), target.triangles.max(axis=(0, 1))
        is_near = ((lows < high + margin) & (highs > low - margin)).all(axis=1) & (
            lows[:, 2] > above
        )
        return [self._objects[k] for k in np.flatnonzero(is_near).tolist()]

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        """By object: its lowest corner, and its highest."""
        lows, highs = np.full((2, len(self._objects), 3), [[[np.inf]], [[-np.inf]]])
        boxes: dict[int, Floats] = {}  # instances share their meshes
        for place, obj in enumerate(self._objects):
            for piece in (piece for piece in self._pieces[obj] if len(piece.local)):
                if id(piece.local) not in boxes:
                    low, high = piece.local.min(axis=(0, 1)), piece.local.max(axis=(0, 1))
                    boxes[id(piece.local)] = np.where(CUBE < 0, low, high)
                corners = transform(piece.matrix, boxes[id(piece.local)])
                lows[place] = np.minimum(lows[place], corners.min(axis=0))
                highs[place] = np.maximum(highs[place], corners.max(axis=0))
        return lows, highs
