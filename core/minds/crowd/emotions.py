"""What each emotion does to a walker. Its gait follows its speed: a trudge, a walk or a run."""

from typing import NamedTuple

import numpy as np

from ...orders.arbitration import Rank
from ...orders.view import View
from ...world.arrays import Ints
from ...world.feelings import STRONG, Feeling, Mood
from ...world.groups import Emotion

NO_EMOTION = -1


class Bearing(NamedTuple):
    hurry: float
    space: float
    shows: Mood = Mood()
    runs: bool = False


BEARINGS = {
    Emotion.CALM: Bearing(1.0, 1.0),
    Emotion.HAPPINESS: Bearing(1.1, 0.8, Mood("happy")),
    Emotion.SADNESS: Bearing(0.48, 1.5, Mood("sad")),
    Emotion.ANGER: Bearing(1.3, 1.8, Mood("angry")),
    Emotion.FEAR: Bearing(2.2, 0.5, Mood("afraid", STRONG), runs=True),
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
            name, strength = bearing.shows
            for row in rows.tolist():
                view.log.add(Feeling(row, name, view.step, view.stage.clock.steps, strength))
            if emotion != Emotion.CALM and len(rows) + len(over):
                drive = view.drives.level(emotion.name.lower())
                drive[rows], drive[over] = 1, 0
        self._felt = felt
