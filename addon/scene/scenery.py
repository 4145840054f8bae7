"""The set, from the objects whose role is Scenery, Obstacle or Passage."""

from typing import Any

import numpy as np

from ...core.world.arrays import Floats, length, transform
from ...core.world.messages import Level, Message
from ...core.world.scenery import STILL, Mover, Part, Scenery
from .geometry import Piece, box_of, in_metres, joined
from .roles import Roles
from .timeline import Timeline, may_move

SET_ROLES = {"SCENERY", "OBSTACLE"}
ON_THE_SPOT = 0.1  # metres
NEVER_RESTS = 0.05  # the share of the shot below which a mover's rests do not count
SWEPT_POSES = 8
MOVING_FLOOR = 1.5  # metres each way, at least
FLAT = 4  # times wider than thick


def set_objects(roles: Roles) -> list[Any]:
    """The objects that are to block or carry characters, whether or not they are in view."""
    helpers = _helpers(roles.objects)
    return [
        obj
        for obj in roles.objects
        if roles.role(obj) in SET_ROLES
        and not (roles.is_unmarked(obj) and (obj.hide_render or obj in helpers))
    ]


class SetReader:
    """Reads the set at the first frame, and finishes once the timeline has played."""

    def __init__(
        self,
        roles: Roles,
        objects: list[Any],
        pieces: dict[Any, list[Piece]],
        timeline: Timeline,
        scale: float,
    ) -> None:
        self.messages: list[Message] = []
        self._scale = scale
        boxes = [obj for obj in roles.objects if roles.role(obj) == "PASSAGE"]
        boxes = [box_of(obj, scale) for obj in boxes if obj.type in {"MESH", "EMPTY"}]
        self._passages = tuple(box for box in boxes if np.linalg.det(box) != 0)
        self._parts: list[tuple[Part, Floats, Floats | None]] = []
        for obj in sorted(objects, key=lambda obj: obj.name):
            own = pieces.get(obj, [])
            matrices = timeline.follow(obj) if own and may_move(obj) else None
            for walkable in (True, False):
                triangles = joined([p for p in own if _walkability(roles, obj, p) == walkable])
                if len(triangles):
                    self._parts.append((Part(obj.name, walkable), triangles, matrices))

    def scenery(self) -> Scenery:
        still: dict[int, Floats] = {}
        movers = []
        for index, (part, triangles, matrices) in enumerate(self._parts):
            mover = self._mover(index, triangles, matrices)
            if mover is None:
                still[index] = triangles
            elif _turns_on_the_spot(mover):
                steps = np.linspace(0, len(mover.matrices) - 1, SWEPT_POSES).astype(int)
                still[index] = np.concatenate([mover.triangles_at(step) for step in steps])
            else:
                movers.append(mover)
                self._warn_of_moving_floor(part, triangles)
        return Scenery(
            np.concatenate([np.zeros((0, 3, 3)), *still.values()]),
            np.repeat(np.array(list(still), dtype=int), [len(each) for each in still.values()]),
            tuple(part for part, _, _ in self._parts),
            self._passages,
            tuple(movers),
        )

    def _mover(self, index: int, triangles: Floats, matrices: Floats | None) -> Mover | None:
        if matrices is None or np.ptp(matrices, axis=0).max() <= STILL:
            return None
        matrices = in_metres(matrices, self._scale)
        return Mover(index, transform(np.linalg.pinv(matrices[0]), triangles), matrices)

    def _warn_of_moving_floor(self, part: Part, triangles: Floats) -> None:
        *across, thickness = np.ptp(triangles, axis=(0, 1))
        if part.walkable and min(across) > max(MOVING_FLOOR, FLAT * thickness):
            text = (
                f'"{part.name}" moves, and characters cannot ride it: it is a floor only while it '
                "is at rest. If it is not a floor, set its role to Obstacle."
            )
            self.messages.append(Message(Level.WARNING, text, part.name))


def _walkability(roles: Roles, owner: Any, piece: Piece) -> bool | None:
    """Whether a piece may be walked on, or None if it is no part of the set."""
    role = roles.role(owner)
    if piece.source != owner:  # an instance, which may have a role of its own
        own = piece.source.offbook.role
        if own not in {"AUTO", "SCENERY", "OBSTACLE"}:
            return None
        role = own if own == "OBSTACLE" else role
    return role == "SCENERY"


def _turns_on_the_spot(mover: Mover) -> bool:
    """A fan or a turntable takes up the same room all the time, so routes should go round it."""
    middle = (mover.triangles.min(axis=(0, 1)) + mover.triangles.max(axis=(0, 1))) / 2
    path = mover.matrices[:, :3] @ np.append(middle, 1)
    stays = length(np.ptp(path, axis=0)) < ON_THE_SPOT
    return bool(stays and (mover.rest_began >= 0).mean() < NEVER_RESTS)


def _helpers(objects: list[Any]) -> set[Any]:
    """Meshes that only serve other objects: Boolean cutters and the shapes of bones."""
    helpers = set()
    for obj in objects:
        for modifier in obj.modifiers:
            if modifier.type == "BOOLEAN":
                helpers.add(modifier.object)
                helpers.update(modifier.collection.all_objects if modifier.collection else ())
        if obj.pose:
            helpers.update(bone.custom_shape for bone in obj.pose.bones)
    return helpers
