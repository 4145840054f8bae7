"""Feelings: Ekman's six basic emotions and tiredness, each with a strength that fades."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, smoothstep
from .clock import STEP, STEPS_PER_SECOND

FEELINGS = ("happy", "sad", "angry", "afraid", "surprised", "disgusted", "tired")
"""Files store their places here, so add to the end."""
CALM = "calm"
"""To feel this is to let the others go."""
SLIGHT, PLAIN, STRONG = 0.45, 0.75, 1.0
ONSET = 0.35  # seconds
HELD = 4 * STEPS_PER_SECOND  # steps, at least, before one that is named begins to fade
HALF_LIVES = np.array([5.0, 9.0, 7.0, 5.0, 1.0, 3.0, 15.0])  # seconds, for each of FEELINGS
FAINTEST = 0.05
SPEECH_PACES = np.array([1.08, 0.78, 1.2, 1.25, 1.1, 0.9, 0.72])
"""At full strength, against the usual pace."""


class Feeling(NamedTuple):
    """It comes on at one step, is held until another, and then fades. It ousts those before it."""

    character: int
    name: str
    start: int
    end: int
    strength: float = PLAIN


class Mood(NamedTuple):
    """What a character feels whenever nothing has stirred it."""

    feeling: str = CALM
    strength: float = PLAIN


def strengths(feelings: Iterable[Feeling], row: int, usual: Mood, steps: Ints) -> Floats:
    """By step, from 0 to 1 for each of FEELINGS."""
    at_rest = _only(usual.feeling) * usual.strength
    felt: Floats = np.tile(at_rest, (len(steps), 1))
    own = (each for each in feelings if each.character == row)
    for feeling in sorted(own, key=lambda each: each.start):
        which = _only(feeling.name)
        half_life = float(which @ HALF_LIVES) or np.inf
        left = 0.5 ** (np.maximum(steps - feeling.end, 0) * STEP / half_life)
        left = np.maximum(left - FAINTEST, 0)[:, None] / (1 - FAINTEST)
        fading = at_rest + (which * feeling.strength - at_rest) * left
        felt += (fading - felt) * smoothstep((steps - feeling.start) * STEP / ONSET)[:, None]
    return felt


def strengths_soon(feelings: Iterable[Feeling], row: int, usual: Mood, step: int) -> Floats:
    """Once all that is felt by a step has come on."""
    return np.asarray(strengths(feelings, row, usual, np.array([step + round(ONSET / STEP)]))[0])


def speech_pace(felt: Floats) -> float:
    return float(1 + felt @ (SPEECH_PACES - 1))


def _only(name: str) -> Floats:
    return np.array([each == name for each in FEELINGS], dtype=float)
