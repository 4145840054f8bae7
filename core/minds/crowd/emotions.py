"""What each emotion does to a walker. Its gait follows its speed: a trudge, a walk or a run."""

from typing import NamedTuple

import numpy as np

from ...orders.arbitration import Rank
from ...orders.view import View
from ...world.arrays import Ints
from ...world.groups import Emotion

NO_EMOTION = -1


class Bearing(NamedTuple):
    hurry: float
    space: float
    runs: bool = False


BEARINGS = {
    Emotion.CALM: Bearing(1.0, 1.0),
    Emotion.HAPPINESS: Bearing(1.1, 0.8),
    Emotion.SADNESS: Bearing(0.48, 1.5),
    Emotion.ANGER: Bearing(1.3, 1.8),
    Emotion.FEAR: Bearing(2.2, 0.5, runs=True),
    Emotion.HURRY: Bearing(1.3, 0.7),
}


class Moods:
    def __init__(self, count: int) -> None:
        self._felt = np.full(count, Emotion.CALM)

    def feel(self, view: View, usual: Ints, passing: Ints) -> None:
        """Each emotion is also a drive of that name, at 1 while it is felt, for tables to read."""
        bodies, felt = view.bodies, np.where(passing == NO_EMOTION, usual, passing)
        changed = np.flatnonzero(felt != self._felt)
        for emotion, bearing in BEARINGS.items() if len(changed) else ():
            rows, over = (changed[each[changed] == emotion] for each in (felt, self._felt))
            flat_out = bodies.top_speed[rows] / bodies.speed[rows] * bearing.runs
            view.layer(Rank.CROWD).scale_speed_and_space(
                rows, np.maximum(bearing.hurry, flat_out), bearing.space
            )
            if emotion != Emotion.CALM and len(rows) + len(over):
                drive = view.drives.level(emotion.name.lower())
                drive[rows], drive[over] = 1, 0
        self._felt = felt
