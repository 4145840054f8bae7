"""What an audience tires of: one subject for too long, and a picture that it has just seen."""

import numpy as np

from ..world.arrays import TINY, Floats, Ints, Mask, shortest_turn
from ..world.stretches import middle
from .candidates import Candidate
from .footage import Footage
from .optics import joined_views
from .tension import Tension
from .vocabulary import Fragment

TIRES = (4.5, 11.0)  # seconds on one subject: when it begins to pall, and when it has
FRESH_FACE, SEEN_BEFORE, MORE_OF_THE_SAME = 2.5, 0.9, 0.9
ALIKE_IN_SIZE, ALIKE_IN_ANGLE = np.log(1.35), np.radians(25)
NONE = -1


class Variety:
    """Candidates are given by their places in the list."""

    def __init__(
        self, footage: Footage, candidates: list[Candidate], points: Ints, tension: Tension
    ) -> None:
        setups = [candidate.setup for candidate in candidates]
        rows = [setup.subject for setup in setups]
        self._party = np.array([r if footage.is_thing(r) else footage.parties[r] for r in rows])
        self._matters = np.array(
            [1 if footage.is_thing(r) else footage.importance(r) for r in rows]
        )
        subjects, self._subject = np.unique(rows, return_inverse=True)
        frames = np.minimum(points, footage.count - 1)
        self._is_busy = ~np.array([tension.is_bystander(row)[frames] for row in subjects.tolist()])
        self._move = np.array(
            [
                s.placement * len(Fragment) + s.fragment if s.fragment.travels else np.nan
                for s in setups
            ]
        )
        hearts = [_heart(candidate, points) for candidate in candidates]
        views = joined_views([c.views[k : k + 1] for c, k in zip(candidates, hearts, strict=True)])
        self._yaw = shortest_turn(views.yaw)
        eyes = np.array([footage.figure(s.subject).eyes[middle(s.core)] for s in setups])
        self._size = np.log(np.maximum(views.field_at(eyes, footage.gate), TINY))

    def same_subject(self, one: Ints, other: Ints) -> Mask:
        return self._party[one] == self._party[other]

    def costs(self, before: Ints, left: Ints, seconds: Floats, point: int) -> Floats:
        """Of cutting from each of some candidates to each of them.

        `before` led to each, or is NONE, and `seconds` is how long its subject has been on.
        """
        is_fresh = ~self.same_subject(left[:, None], left)
        is_fresh &= self._matters[left] >= self._matters[left, None]
        is_fresh &= self._is_busy[self._subject[left], point]
        costs = -np.interp(seconds, TIRES, (0, FRESH_FACE))[:, None] * is_fresh
        alike = self._alike(np.concatenate([before, left])[:, None], left)
        costs += SEEN_BEFORE * (alike[: len(left)] & (before != NONE)[:, None])
        return costs + MORE_OF_THE_SAME * alike[len(left) :]

    def _alike(self, one: Ints, other: Ints) -> Mask:
        """A camera that travels with its subject shows the same picture whichever way they go."""
        turn = np.abs(self._yaw[one] - self._yaw[other])
        same_way = np.abs(turn - np.pi) > np.pi - ALIKE_IN_ANGLE
        same_size = np.abs(self._size[one] - self._size[other]) < ALIKE_IN_SIZE
        same_move = self._move[one] == self._move[other]
        return self.same_subject(one, other) & same_size & (same_way | same_move)


def _heart(candidate: Candidate, points: Ints) -> int:
    """Which of its own cut points is nearest to the middle of what it was composed for."""
    return int(
        np.abs(points[candidate.start : candidate.stop] - middle(candidate.setup.core)).argmin()
    )
