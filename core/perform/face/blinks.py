"""When a character blinks: now and then, and as its gaze makes a large shift."""

import math

import numpy as np

from ...world.arrays import Floats, length
from ...world.clock import STEP, STEPS_PER_SECOND
from ..individuality import Individual

GAPS = (2.7, 5.4)  # seconds between two that nothing prompts
BURST = 2.5  # blinks that may come sooner than that: a token bucket, which caps the rate
SOONEST = 0.7  # seconds after the last
LARGE_SHIFT = np.radians(21)  # of the eyes, in a step or two
CLOSING, OPENING = (0.55,), (0.6, 0.22)
SHUT_FOR = 2  # steps


def blinking(who: Individual, eyes: Floats, least_hold: int) -> Floats:
    """At each step, how far the lids are down. They stay shut for at least so many steps."""
    blink = np.array([*CLOSING, *[1.0] * max(SHUT_FOR, least_hold), *OPENING])
    lids = np.zeros(len(eyes) + len(blink))
    for start in _starts(who, len(eyes), _large_shifts(eyes)):
        lids[start : start + len(blink)] = blink
    return lids[: len(eyes)]


def _large_shifts(eyes: Floats) -> list[int]:
    """The step after each, so that the eyes are seen to go first."""
    is_shifting = length(eyes[2:] - eyes[:-2]) > LARGE_SHIFT
    return [int(step) + 3 for step in np.flatnonzero(is_shifting[1:] & ~is_shifting[:-1]) + 1]


def _starts(who: Individual, steps: int, shifts: list[int]) -> list[int]:
    phase, *chances = who.chances("blinks", math.ceil(steps * STEP / GAPS[0] + BURST) + 3)
    gaps = np.ceil(np.interp(chances, (0, 1), GAPS) * STEPS_PER_SECOND).astype(int).tolist()
    # The shot opens between two blinks, and never on one.
    last, allowance = 1 - round(phase * (gaps[0] - SOONEST / STEP)), BURST
    starts: list[int] = []
    while True:
        wait = max(SOONEST, (1 - allowance) * GAPS[0]) / STEP
        prompted = next((step for step in shifts if step >= last + wait), steps)
        start = min(prompted, last + gaps[len(starts)])
        if start >= steps:
            return starts
        allowance = min(allowance + (start - last) * STEP / GAPS[0], BURST) - 1
        starts.append(last := start)
