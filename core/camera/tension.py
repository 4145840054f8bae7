"""How tension rises and falls over a film, and whose doings matter at each moment."""

import numpy as np

from ..world.arrays import Floats, Mask
from ..world.stretches import as_slice, overlap
from .beats import Beat
from .footage import Footage

BUILDS_IN, EBBS_IN = 1.5, 3.0  # seconds, by half
BEFORE_THE_PEAK, AFTER_THE_PEAK = 1.5, 3.5  # seconds
BETWEEN_PEAKS = 45.0  # seconds, so that each part of a long film has its own
LEAST_PEAK = 0.2
BYSTANDER = 0.45  # of the weightiest beat


class Tension:
    """All by frame."""

    def __init__(self, footage: Footage, beats: list[Beat]) -> None:
        raw = np.zeros(footage.count)
        self._weights: dict[int, Floats] = {}
        for beat in beats:
            during = as_slice(beat.frames)
            raw[during] = np.maximum(raw[during], beat.tension)
            for row in (row for row in (beat.subject, beat.other) if row is not None):
                own = self._weights.setdefault(row, np.zeros(footage.count))
                own[during] = np.maximum(own[during], beat.weight)
        builds = _fading(raw[::-1], BUILDS_IN * footage.fps)[::-1]
        self.level: Floats = np.maximum(builds, _fading(raw, EBBS_IN * footage.fps))
        """From 0 to 1."""
        self.is_peak = _peaks(footage, beats)
        self._most = np.max([np.zeros(footage.count), *self._weights.values()], axis=0)
        self._is_bystander: dict[int, Mask] = {}

    def is_bystander(self, row: int) -> Mask:
        """Whether all that someone is part of is slight, beside what else is going on."""
        if row not in self._is_bystander:
            self._is_bystander[row] = self._weights.get(row, 0) < BYSTANDER * self._most
        return self._is_bystander[row]


def _fading(values: Floats, half_life: float) -> Floats:
    """Each value holds for as long as, halving, it stays above those that follow."""
    halvings = np.arange(len(values)) / half_life
    with np.errstate(divide="ignore"):
        return np.asarray(2 ** (np.maximum.accumulate(np.log2(values) + halvings) - halvings))


def _peaks(footage: Footage, beats: list[Beat]) -> Mask:
    """Round the tensest beats. Of equals, the last counts."""
    is_peak, taken = np.zeros(footage.count, dtype=bool), list[range]()
    for beat in sorted(beats, key=lambda each: (-each.tension, -each.frames.start)):
        if beat.tension >= LEAST_PEAK and not any(overlap(beat.frames, each) for each in taken):
            taken.append(footage.around(beat.frames, BETWEEN_PEAKS, BETWEEN_PEAKS))
            heart = beat.frames[-footage.frames(2 * AFTER_THE_PEAK) :]
            is_peak[as_slice(footage.around(heart, BEFORE_THE_PEAK, AFTER_THE_PEAK))] = True
    return is_peak
