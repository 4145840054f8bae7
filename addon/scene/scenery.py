"""The set, from the objects whose role is Scenery, Obstacle or Passage."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.world.arrays import Floats, length
from ...core.world.deformation import is_restless, swept
from ...core.world.messages import Level, Message
from ...core.world.scenery import STILL, Mover, Part, Scenery
from ..spatial.geometry import box_of
from .following import Follower
from .roles import Roles

ON_THE_SPOT = 0.1  # metres
MOVING_FLOOR = 1.5  # metres each way, at least
SHEET_RATIO = 4  # times wider than thick


class SetReader:
    """Make it on the first frame, and ask for the scenery once the follower has seen them all."""

    def __init__(
        self, roles: Roles, objects: list[Any], follower: Follower, depsgraph: Any, scale: float
    ) -> None:
        self.messages: list[Message] = []
        self._roles, self._follower = roles, follower
        self._objects = sorted(objects, key=lambda obj: obj.name)
        boxes = [obj for obj in roles.objects if roles.role(obj) == "PASSAGE"]
        boxes = [box_of(obj, depsgraph, scale) for obj in boxes if obj.type in {"MESH", "EMPTY"}]
        self._passages = tuple(box for box in boxes if np.linalg.det(box) != 0)

    def scenery(self) -> Scenery:
        parts: list[Part] = []
        still: list[tuple[int, Floats]] = []
        movers: list[Mover] = []
        for obj in self._objects:
            for walkable, followed in self._follower.followed(obj, self._walkability).items():
                index, part = len(parts), Part(obj.name, walkable)
                own = [*followed.still, *map(swept, filter(_turns_on_the_spot, followed.movers))]
                own = [triangles for triangles in own if len(triangles)]
                moving = [each for each in followed.movers if not _turns_on_the_spot(each)]
                if own or moving:
                    parts.append(part)
                still += [(index, triangles) for triangles in own]
                movers += [replace(mover, part=index) for mover in moving]
                if walkable and any(map(_is_moving_floor, moving)):
                    self._warn_of_moving_floor(part)
        parts += [Part(name, False) for name in sorted(obj.name for obj in self._roles.slid)]
        part_of = np.array([index for index, _ in still], dtype=int)
        return Scenery(
            np.concatenate([np.zeros((0, 3, 3)), *(triangles for _, triangles in still)]),
            np.repeat(part_of, [len(triangles) for _, triangles in still]),
            tuple(parts),
            self._passages,
            tuple(movers),
        )

    def _warn_of_moving_floor(self, part: Part) -> None:
        text = (
            f'"{part.name}" moves, and characters cannot ride it: it is a floor only while it '
            "is at rest. If it is not a floor, set its role to Obstacle."
        )
        self.messages.append(Message(Level.WARNING, text, part.name))

    def _walkability(self, owner: Any, source: Any) -> bool | None:
        """Whether a piece may be walked on, or None if it is no part of the set."""
        role = self._roles.role(owner)
        if source != owner:  # an instance, which may have a role of its own
            own = source.offbook.role
            if own not in {"AUTO", "SCENERY", "OBSTACLE"}:
                return None
            role = own if own == "OBSTACLE" else role
        return role == "SCENERY"


def _is_moving_floor(mover: Mover) -> bool:
    if not mover.moving.any() or np.ptp(mover.matrices, axis=0).max() <= STILL:
        return False
    *across, thickness = np.ptp(mover.triangles_at(int(mover.present.argmax())), axis=(0, 1))
    return bool(min(across) > max(MOVING_FLOOR, SHEET_RATIO * thickness))


def _turns_on_the_spot(mover: Mover) -> bool:
    """A fan or a turntable takes up the same room all the time, so routes should go round it."""
    middle = (mover.triangles.min(axis=(0, 1)) + mover.triangles.max(axis=(0, 1))) / 2
    path = mover.matrices[:, :3] @ np.append(middle, 1)
    return bool(length(np.ptp(path, axis=0)) < ON_THE_SPOT and is_restless(mover))
