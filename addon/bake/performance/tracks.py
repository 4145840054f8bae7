"""A performance's NLA tracks as plain data: what each plays, and on which frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....core.perform.memo import digest_of
from ....core.world.arrays import TINY, Floats, Mask
from ....core.world.clock import STEPS_PER_SECOND
from ....core.world.smoothing import dilated
from ....core.world.stretches import as_slice, overlap, runs
from ....core.world.take import Take
from ...rigs.keying import Curve, Keyed, added_curves, curves_of

INFLUENCE, TIME = "influence", "strip_time"
SHORTEST_CUT = STEPS_PER_SECOND  # steps: no strip is cut at a beat to leave less than this
CYCLES_BACK = 8
"""Blender cannot wrap a time below zero, so a loop begins this far on, to have room to go back."""


class Strip(NamedTuple):
    name: str
    first: float
    last: float
    extrapolation: str
    controls: list[Curve]
    """Its keyed influence and time, if it has them."""


@dataclass(frozen=True, eq=False)
class Track:
    label: str
    keys: Keyed
    """Of the one action that its strips play."""
    strips: list[Strip]
    blend: str = "REPLACE"
    clip_frames: float = 0.0
    """The length of a clip, which plays at keyed times. Other keys are on the timeline's frames."""
    loops: bool = False
    is_shared: bool = False
    """Whether copies of the character play the same action."""

    @cached_property
    def layout(self) -> str:
        """A digest of its strips, without their names or what their action holds."""
        strips = [strip[1:] for strip in self.strips]
        return digest_of(strips, self.blend, self.clip_frames, self.loops)


@dataclass(frozen=True, eq=False)
class Schedule:
    """Where one character's strips fall on the timeline, and what they are called."""

    frames: Floats
    """Of each step."""
    beats: tuple[tuple[range, str], ...] = ()
    """The steps of each, and its label."""

    @classmethod
    def of(cls, take: Take, row: int) -> "Schedule":
        own = (beat for beat in take.beats if beat.character == row and beat.label)
        return cls(take.clock.step_frames, tuple((range(b.start, b.end + 1), b.label) for b in own))

    @cached_property
    def digest(self) -> str:
        return digest_of(self)

    def spans(self, plays: Mask) -> Iterator[range]:
        """The steps of each strip. Two that were cut apart at a beat share one."""
        edges = sorted({edge for steps, _ in self.beats for edge in (steps.start, steps.stop - 1)})
        for run in runs(dilated(1.0 * plays, 1) > 0):
            cuts = [run.start]
            for edge in edges:
                if cuts[-1] + SHORTEST_CUT <= edge < run.stop - SHORTEST_CUT:
                    cuts.append(edge)
            yield from (range(a, b + 1) for a, b in pairwise([*cuts, run.stop - 1]))

    def strip(self, label: str, steps: range, controls: list[Curve]) -> Strip:
        """Named for the beat that covers most of it, and otherwise by the label."""
        covers = [(len(overlap(own, steps)), -len(own), name) for own, name in self.beats]
        covered, _, name = max(covers, default=(0, 0, label))
        extrapolation = "HOLD_FORWARD" if steps.stop == len(self.frames) else "NOTHING"
        return Strip(
            name if 2 * covered > len(steps) else label,
            float(self.frames[steps.start]),
            float(self.frames[steps.stop - 1]),
            "HOLD" if steps.start == 0 else extrapolation,
            controls,
        )

    def throughout(self, label: str) -> Strip:
        first, last = self.frames[[0, -1]].tolist()
        return Strip(label, first, max(last, first + 1), "HOLD", [])


class Timing(NamedTuple):
    """How a clip is played, by step."""

    frames: float
    """Its length."""
    loops: bool
    phases: Floats
    influence: Floats


def influences(weights: Floats) -> Floats:
    """For strips that each replace a share of those below, what gives these weights."""
    so_far = np.cumsum(weights, axis=1)
    # The lowest strip in use must be whole until the one above it is, between keys too.
    padded = np.pad(weights > 0, ((1, 1), (0, 0)))
    nearly_in_use = padded[:-2] | padded[2:]
    return np.where(so_far > 0, weights / np.maximum(so_far, TINY), nearly_in_use)


def clip_track(
    label: str, keys: Keyed, timing: Timing, schedule: Schedule, is_shared: bool = False
) -> Track:
    strips = []
    for span in schedule.spans(timing.influence > 0):
        for steps, origin in _cycles(span, timing.phases) if timing.loops else [(span, 0.0)]:
            own = as_slice(steps)
            times = (timing.phases[own] - origin) * timing.frames
            controls = curves_of(INFLUENCE, schedule.frames[own], timing.influence[own, None])
            controls += curves_of(TIME, schedule.frames[own], times[:, None])
            strips.append(schedule.strip(label, steps, controls))
    return Track(label, keys, strips, "REPLACE", timing.frames, timing.loops, is_shared)


def blended_track(
    label: str, keys: Keyed, steps: Floats, influence: Floats, schedule: Schedule
) -> Track:
    """In place of a share of what lies below. That is given at steps which need not be whole."""
    whole, strips = np.arange(len(schedule.frames)), []
    frames = np.interp(steps, whole, schedule.frames)
    for span in schedule.spans(np.interp(whole, steps, influence) > 0):
        own = (steps >= span.start) & (steps <= span.stop - 1)
        controls = curves_of(INFLUENCE, frames[own], influence[own, None])
        strips.append(schedule.strip(label, span, controls))
    return Track(label, keys, strips)


def lasting_layer(
    label: str, values: dict[str, Floats], frames: Floats, schedule: Schedule
) -> Track:
    """Adds values, given on some frames, to what lies below. It plays all through the shot."""
    return Track(label, _added(values, frames), [schedule.throughout(label)], "COMBINE")


def passing_layer(label: str, values: dict[str, Floats], schedule: Schedule) -> Track:
    """The same for values at every step. It has strips only where they add something."""
    keys, plays = _added(values, schedule.frames), np.zeros(len(schedule.frames), dtype=bool)
    for curve in keys.curves:
        plays |= np.interp(schedule.frames, curve.frames, curve.values) != curve.rest
    strips = [schedule.strip(label, span, []) for span in schedule.spans(plays)]
    return Track(label, keys, strips, "COMBINE")


def _added(values: dict[str, Floats], frames: Floats) -> Keyed:
    return Keyed(
        [each for path, rows in values.items() for each in added_curves(path, frames, rows)]
    )


def _cycles(span: range, phases: Floats) -> Iterator[tuple[range, float]]:
    """Some steps, with the phase from which their time counts. Going far back takes several."""
    first = span.start
    while first < span.stop - 1:
        origin = float(np.floor(phases[first])) - CYCLES_BACK
        too_far = np.flatnonzero(phases[first + 2 : span.stop] < origin)
        stop = first + 2 + int(too_far[0]) if len(too_far) else span.stop
        yield range(first, stop), origin
        first = stop - 1
