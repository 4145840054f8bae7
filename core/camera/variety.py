"""What an audience tires of: one subject for too long, and a picture that it has just seen."""

import numpy as np

from ..world.arrays import TINY, Floats, Ints, Mask, shortest_turn
from ..world.stretches import middle
from .candidates import Candidate
from .footage import Footage

TIRES = (4.5, 11.0)  # seconds on one subject: when it begins to pall, and when it has
FRESH_FACE, SEEN_BEFORE, MORE_OF_THE_SAME = 2.5, 0.9, 0.9
ALIKE_IN_SIZE, ALIKE_IN_ANGLE = np.log(1.35), np.radians(25)
NONE = -1


class Variety:
    """Candidates are given by their places in the list."""

    def __init__(self, footage: Footage, candidates: list[Candidate], points: Ints) -> None:
        setups = [candidate.setup for candidate in candidates]
        rows = [setup.subject for setup in setups]
        self._party = np.array([r if footage.is_thing(r) else footage.parties[r] for r in rows])
        self._matters = np.array(
            [1 if footage.is_thing(r) else footage.importance(r) for r in rows]
        )
        self._kind = np.array([(setup.placement, setup.fragment) for setup in setups])
        self._travels = np.array([setup.fragment.travels for setup in setups])
        views = [candidate.views[_heart(candidate, points)] for candidate in candidates]
        self._yaw = np.array([view.yaw for view in views])
        eyes = [footage.figure(setup.subject).eyes[middle(setup.core)] for setup in setups]
        fields = [view.field_at(at, footage.gate) for view, at in zip(views, eyes, strict=True)]
        self._size = np.log(np.maximum(fields, TINY))

    def same_subject(self, one: Ints, other: Ints) -> Mask:
        return self._party[one] == self._party[other]

    def costs(self, before: Ints, left: Ints, seconds: Floats) -> Floats:
        """Of cutting from each of some candidates to each of them.

        `before` led to each, or is NONE, and `seconds` is how long its subject has been on.
        """
        is_fresh = ~self.same_subject(left[:, None], left)
        is_fresh &= self._matters[left] >= self._matters[left, None]
        costs = -np.interp(seconds, TIRES, (0, FRESH_FACE))[:, None] * is_fresh
        costs += SEEN_BEFORE * (self._alike(before[:, None], left) & (before != NONE)[:, None])
        return costs + MORE_OF_THE_SAME * self._alike(left[:, None], left)

    def _alike(self, one: Ints, other: Ints) -> Mask:
        """A camera that travels with its subject shows the same picture whichever way they go."""
        same_way = np.abs(shortest_turn(self._yaw[one] - self._yaw[other])) < ALIKE_IN_ANGLE
        same_move = (self._kind[one] == self._kind[other]).all(axis=-1) & self._travels[one]
        same_size = np.abs(self._size[one] - self._size[other]) < ALIKE_IN_SIZE
        return self.same_subject(one, other) & same_size & (same_way | same_move)


def _heart(candidate: Candidate, points: Ints) -> int:
    """Which of its own cut points is nearest to the middle of what it was composed for."""
    return int(
        np.abs(points[candidate.start : candidate.stop] - middle(candidate.setup.core)).argmin()
    )
