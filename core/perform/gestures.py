"""Plays a clip over the gait, once or in a loop, fading it in and out."""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import Floats, Ints, Mask, approach
from .clip_tables import ClipTables

FADE_TIME = 0.25  # seconds


@dataclass
class Gestures:
    """Arrays of (characters, clips)."""

    weight: Floats
    phase: Floats


def play(clip_tables: ClipTables, gestures: Gestures, asked: Ints, rate: Floats, dt: float) -> None:
    """Move on by one step. A clip that does not loop holds its last pose while it is asked for."""
    wanted = _wanted(clip_tables, asked)
    advance = np.where(wanted, rate[:, None], 1) * dt / clip_tables.duration
    # Rewinding waits for a step at no weight, so that it never shows between two keys.
    phase = np.where(gestures.weight > 0, gestures.phase + advance, 0)
    gestures.phase = np.where(clip_tables.loops, phase, np.minimum(phase, 1))
    weight = approach(gestures.weight, wanted.astype(float), dt / FADE_TIME)
    gestures.weight = weight / np.maximum(weight.sum(axis=1, keepdims=True), 1)


def join_in(clip_tables: ClipTables, gestures: Gestures, asked: Ints, chance: Floats) -> None:
    """Be in the middle of a clip already, as a flier is when the shot opens."""
    wanted = _wanted(clip_tables, asked)
    gestures.weight[wanted] = 1
    gestures.phase += wanted * clip_tables.loops * chance[:, None]


def _wanted(clip_tables: ClipTables, asked: Ints) -> Mask:
    clips = np.arange(clip_tables.duration.shape[1])
    is_gait = (clip_tables.gaits[:, :, None] == clips).any(axis=1)
    return (asked[:, None] == clips) & ~is_gait
