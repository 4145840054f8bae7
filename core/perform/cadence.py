"""Keeps a crowd in step: each member's gait is drawn to one beat, as in a phase-locked loop."""

import numpy as np

from ..world.arrays import TINY, Floats, Ints, flat_distance
from ..world.clips import WALK
from ..world.clock import STEP
from ..world.stage import Crowd
from ..world.take import Take

SAMPLED = 64  # members, whose pace is taken for the crowd's
MARCHING = 0.15  # metres a second, from which one of them counts
SHORTEST_STRIDE = 0.5  # of the walk's own
PULL = 0.25  # the share of its error that a member makes up in a step
MOST_PULL = 0.6  # of the beat
IN_REACH = (0.5, 1.7)  # times the beat: the cadences that can keep to it


def marching_phase(take: Take, rows: Ints, crowd: Crowd) -> Floats | None:
    """By step: the gait cycles that a crowd has marched. None unless it is to be in step."""
    walks = [each.clip_set.clip(WALK) for each in crowd.models if each.clip_set]
    cycles = [(clip.speed, clip.duration) for clip in walks if clip and clip.speed]
    if not (crowd.plan.in_step and cycles and len(rows)):
        return None
    walk_speed, duration = np.mean(cycles, axis=0)
    position = take.position[:, rows[:: len(rows) // SAMPLED + 1]]
    speeds = np.sort(flat_distance(position[1:], position[:-1]) / STEP, axis=1)
    standing = (speeds < MARCHING).sum(axis=1)
    middle = np.minimum((standing + speeds.shape[1]) // 2, speeds.shape[1] - 1)
    pace = speeds[np.arange(len(speeds)), middle] / walk_speed
    # A slow march takes shorter steps, and keeps its time.
    stride = np.clip(pace, SHORTEST_STRIDE, 1)
    return np.append(0, np.cumsum(pace / stride * STEP / duration))


def fall_in(phase: Floats, cycles: Floats, before: float, after: float) -> Floats:
    """What some members' gaits advance by in a step, in which the beat goes from one to the next.

    `cycles` is what the ground that each covered would give. One far off the pace keeps that.
    """
    beat = after - before
    error = (before - phase + 1 / 2) % 1 - 1 / 2
    led = beat + np.clip(PULL * error, -MOST_PULL * beat, MOST_PULL * beat)
    ratio = cycles / max(beat, TINY)
    return np.where((ratio > IN_REACH[0]) & (ratio < IN_REACH[1]), led, cycles)
