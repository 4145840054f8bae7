"""Clips as arrays, so that they can be looped, blended and played without touching an action."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.perform.library.cleaning import PROBED_FRAMES, opens_with_rest_frame
from ...core.perform.names import guess_purpose
from ...core.world.arrays import Floats, unflipped, unit
from ...core.world.clips import RUN, WALK
from .. import actions
from .parts import Channel, animated, is_placement, read_property
from .record import record_of
from .sources import Source, playing_sources

LEAST_SAMPLES = 48
SAME_POSE = 0.02  # the most by which a rotation's ends differ, in a clip that loops
QUATERNION, EULER = "rotation_quaternion", "rotation_euler"

Pose = dict[Channel, Floats]
BaseValue = Callable[[Channel], Floats | None]


@dataclass(frozen=True, eq=False)
class Motion:
    """Even samples of each channel, from the first moment to the last inclusive."""

    frames: float
    values: dict[Channel, Floats]  # (samples, width)

    def at(self, phases: Floats) -> dict[Channel, Floats]:
        return {channel: _resample(rows, phases) for channel, rows in self.values.items()}

    def mean_pose(self) -> "Motion":
        means = {channel: rows.mean(axis=0, keepdims=True) for channel, rows in self.values.items()}
        return Motion(self.frames, {key: _normalised(key, rows) for key, rows in means.items()})

    def between(self, start: float, end: float) -> "Motion":
        phases = np.linspace(start, end, LEAST_SAMPLES + 1)
        return Motion(self.frames * (end - start), self.at(phases))

    def looped(self) -> "Motion":
        """With its end brought to its start. That also takes out any travel."""
        values = {}
        for channel, rows in self.values.items():
            gap = rows[-1] - _nearest_equivalent(channel, rows[:1], rows[-1])[0]
            values[channel] = rows - np.linspace(0, 1, len(rows))[:, None] * gap
        return Motion(self.frames, values)


def frame_span(sources: list[Source]) -> tuple[float, float]:
    """A clip's first frame and its length, which is a frame at least."""
    ends: list[float] = []
    for source in sources:
        if source.action.use_frame_range or not actions.has_several_slots(source.action):
            ends.extend(source.action.frame_range)
        else:
            curves = actions.fcurves(source.action, source.slot)
            ends += [end for curve in curves for end in curve.range()]
    first, frames = min(ends), max(max(ends) - min(ends), 1.0)
    curves = [curve for each in sources for curve in actions.fcurves(each.action, each.slot)]
    turning = [curve for curve in curves if "rotation" in curve.data_path]
    times = (first + np.arange(PROBED_FRAMES)).tolist() if frames >= 2 * PROBED_FRAMES else ()
    skipped = opens_with_rest_frame(np.array([[c.evaluate(t) for c in turning] for t in times]))
    return first + skipped, frames - skipped


def ends_as_it_starts(sources: list[Source]) -> bool:
    first, frames = frame_span(sources)
    return all(
        abs(abs(curve.evaluate(first)) - abs(curve.evaluate(first + frames))) < SAME_POSE
        for source in sources
        for curve in actions.fcurves(source.action, source.slot)
        if "rotation" in curve.data_path or curve.data_path.startswith("key_blocks")
    )


def read_motion(sources: list[Source], base: BaseValue) -> Motion:
    first, frames = frame_span(sources)
    samples = math.ceil(frames) * math.ceil(LEAST_SAMPLES / frames)
    times = np.linspace(first, first + frames, samples + 1)
    values: dict[Channel, Floats] = {}
    for source in sources:
        for curve in actions.fcurves(source.action, source.slot):
            channel = Channel(source.part, curve.data_path)
            if curve.mute or curve.is_empty or is_placement(channel):
                continue
            if channel not in values and (start := base(channel)) is not None:
                values[channel] = np.tile(start, (len(times), 1))
            if channel in values and curve.array_index < values[channel].shape[1]:
                values[channel][:, curve.array_index] = actions.sampled(curve, times)
    return Motion(frames, {channel: continuous(channel, rows) for channel, rows in values.items()})


def base_values(parts: list[Any]) -> BaseValue:
    """What a channel holds in a clip that does not key it, whichever frame the timeline shows."""
    holders = animated(parts)
    records = [record_of(part) for part in holders]

    def unanimated(channel: Channel) -> Floats | None:
        record = records[channel.part]
        current = read_property(holders[channel.part], channel.path)
        if current is not None and record and channel.path in record.values:
            return np.array(record.values[channel.path])
        return current

    playing: Pose = {}
    for source in playing_sources(parts):
        # Most clips start from a neutral pose. A gait has none, but its mean comes close.
        motion = read_motion([source], unanimated)
        purpose, _ = guess_purpose(source.action.name) or ("", None)
        playing |= (motion.mean_pose() if purpose in (WALK, RUN) else motion).values
    return lambda channel: playing[channel][0] if channel in playing else unanimated(channel)


def harmonise(motions: list[Motion], also: Iterable[Channel], base: BaseValue) -> list[Motion]:
    """The motions with the same channels as each other, and rotations that blend the short way."""
    channels = dict.fromkeys([*(key for motion in motions for key in motion.values), *also])
    results = [Motion(motion.frames, {}) for motion in motions]
    for channel in channels:
        reference = None
        for motion, result in zip(motions, results, strict=True):
            rows = motion.values.get(channel)
            if rows is None:
                rows = np.atleast_2d(np.asarray(base(channel)))
            if reference is None:
                reference = rows.mean(axis=0)
            result.values[channel] = _nearest_equivalent(channel, rows, reference)
    return results


def continuous(channel: Channel, rows: Floats) -> Floats:
    """Quaternions without the changes of sign that would spoil a blend."""
    return unit(unflipped(rows)) if channel.property == QUATERNION else rows


def _normalised(channel: Channel, rows: Floats) -> Floats:
    return unit(rows) if channel.property == QUATERNION else rows


def _nearest_equivalent(channel: Channel, rows: Floats, reference: Floats) -> Floats:
    if channel.property == QUATERNION:
        return rows if rows.mean(axis=0) @ reference >= 0 else -rows
    if channel.property == EULER:
        return rows - np.round((rows.mean(axis=0) - reference) / math.tau) * math.tau
    return rows


def _resample(rows: Floats, phases: Floats) -> Floats:
    whole, share = np.divmod(phases * (len(rows) - 1), 1)
    before = whole.astype(int)
    after = np.minimum(before + 1, len(rows) - 1)
    return rows[before] + (rows[after] - rows[before]) * share[:, None]
