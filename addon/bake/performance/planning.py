"""Lays out the tracks that play a Performance: its clips, matched motion, and feet and gaze."""

from functools import cached_property, partial

import numpy as np

from ....core.perform import Performance
from ....core.perform.memo import MEMO
from ....core.world.arrays import Floats
from ....core.world.clips import GAITS
from ....core.world.smoothing import dilated
from ...rigs import Figure
from ...rigs.keying import Keyed, curves_of
from .adjustments import Values, adjustments
from .played import prepare
from .stack import ADJUSTMENTS
from .tracks import Schedule, Timing, Track, blended_track, clip_track, influences, lasting_layer

TRANSITIONS = "Starts, Stops and Turns"


class Plan:
    def __init__(self, figure: Figure, performance: Performance, schedule: Schedule) -> None:
        self._figure, self._performance, self._schedule = figure, performance, schedule
        clips = figure.clip_set.clips
        self._weights = performance.weights[:, : len(clips)]
        self._used = np.flatnonzero(self._weights.any(axis=0)).tolist()
        wanted = (c for row, c in enumerate(clips) if row in self._used or c.purpose in GAITS)
        self.played = prepare(figure.study, tuple(clip.purpose for clip in wanted))

    def tracks(self, part: int, without: frozenset[str]) -> list[Track]:
        """From the lowest up, for one part. Some paths are left to the animator's own keys."""
        inputs = self.played, self._figure.metres, self._performance.digest, self._schedule.digest
        return MEMO.get(("tracks", inputs, part, without), partial(self._tracks, part, without))

    @cached_property
    def _adjustments(self) -> tuple[Values, Values]:
        return adjustments(self._figure, self._performance.correction)

    def _tracks(self, part: int, without: frozenset[str]) -> list[Track]:
        schedule, correction = self._schedule, self._performance.correction
        shares, tracks = influences(self._weights), []
        for row in self._used:
            clip, phases = self._figure.clip_set.clips[row], self._performance.phases[:, row]
            length = self.played.motions[clip.purpose].frames
            timing = Timing(length, clip.loops, phases, shares[:, row])
            keys = self.played.keys(clip.purpose, part, without)
            tracks.append(clip_track(clip.purpose.title(), keys, timing, schedule, is_shared=True))
        frames = schedule.frames
        if correction:
            frames = np.interp(correction.steps, np.arange(len(frames)), frames)
        matched, layer = (_of_part(values, part, without) for values in self._adjustments)
        if matched:
            assert correction and correction.matched
            influence = correction.matched.influence
            keys = _where_shown(matched, frames, influence)
            tracks.append(blended_track(TRANSITIONS, keys, correction.steps, influence, schedule))
        return [*tracks, lasting_layer(ADJUSTMENTS, layer, frames, schedule)]


def _of_part(values: Values, part: int, without: frozenset[str]) -> dict[str, Floats]:
    own = {channel.path: rows for channel, rows in values.items() if channel.part == part}
    return {path: rows for path, rows in own.items() if path not in without}


def _where_shown(values: dict[str, Floats], frames: Floats, influence: Floats) -> Keyed:
    shows, curves = np.flatnonzero(dilated(influence, 1)), []
    for path, rows in values.items():
        own = shows if len(rows) > 1 else np.zeros(1, dtype=int)
        curves += curves_of(path, frames[own], rows[own])
    return Keyed(curves)
