"""Plays clips over the gait, once or in a loop, fading each in and out."""

import numpy as np

from ..world.arrays import Floats, Ints
from ..world.clips import GAITS, NO_CLIP, ClipSet
from ..world.clock import STEP
from ..world.stretches import as_slice, runs

FADE_STEPS = 6


def play(
    clip_set: ClipSet, asked: Ints, rate: Floats, joins_at: float | None
) -> tuple[Floats, Floats]:
    """Weights and phases, by step and clip. One that does not loop holds its last pose.

    With `joins_at`, it is that far into its first clip already, as a flier or a sitter may be.
    """
    weights, phases = np.zeros((2, len(asked), len(clip_set.clips)))
    for column in np.unique(asked[asked != NO_CLIP]).tolist():
        clip, wanted = clip_set.clips[column], asked == column
        if clip.purpose in GAITS:
            continue
        is_joined = joins_at is not None and bool(wanted[0])
        history = np.concatenate([np.full(FADE_STEPS - 1, is_joined), wanted])
        weights[:, column] = np.convolve(history, np.ones(FADE_STEPS), "valid") / FADE_STEPS
        advance = np.where(wanted, rate, 1) * STEP / clip.duration
        # Rewinding waits for a step at no weight, so that it never shows between two keys.
        for showing in runs(weights[:, column] > 0):
            own = as_slice(range(showing.start, showing.stop + 1))
            first = (joins_at or 0) * (is_joined and clip.loops and showing.start == 0)
            phase = first + np.cumsum(advance[own]) - advance[showing.start]
            phases[own, column] = phase if clip.loops else np.minimum(phase, 1)
    return weights, phases
