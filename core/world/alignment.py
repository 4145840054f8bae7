"""Forced alignment of phones to a recording's loudness, by Viterbi search over their lengths."""

import math

import numpy as np

from .arrays import TINY, Floats, Ints
from .phones import STRESSED, UNSTRESSED, Phones

QUIET = 0.06  # loudness, below which nothing is being said
TICKS_TO_A_PHONE = 4  # at least, on average
LONGEST = 4  # times a phone's usual length
# Costs, in squared loudness for a step.
STIFFNESS = 0.06  # of a length that is off by a factor of e
UNMARKED_PAUSE = 0.4  # where the words have no punctuation
SOUND_IN_A_PAUSE, SILENCE_IN_A_WORD = 4.0, 0.3


def aligned(phones: Phones, loudness: Floats) -> Phones:
    """Timed in steps. A pause of any length may come before, between and after the words."""
    count, voiced = len(phones.start), max(int((loudness > QUIET).sum()), 1)
    rate = max(math.ceil(TICKS_TO_A_PHONE * count / voiced), 2)  # ticks to a step
    heard = np.repeat(loudness, rate)
    ticks: Ints = np.arange(len(heard) + 1)
    usual = phones.end - phones.start
    usual = usual * voiced * rate / usual.sum()
    is_marked = np.append(phones.start[1:] - phones.end[:-1] > TINY, True)
    # Which syllables an actor stresses is little more than a guess.
    expected = np.where(phones.loudness < UNSTRESSED, phones.loudness, STRESSED)

    def running(costs: Floats) -> Floats:
        return np.append(0, np.cumsum(costs)) / rate

    pausing = running(SOUND_IN_A_PAUSE * heard**2)
    best, starts, ends = pausing, [], []
    for phone in range(count):
        saying = running((heard - expected[phone]) ** 2 + SILENCE_IN_A_WORD * (heard <= QUIET))
        lengths = np.arange(1, math.ceil(LONGEST * usual[phone]) + 1)[:, None]
        begun = np.maximum(ticks - lengths, 0)
        strain = STIFFNESS * np.log(lengths / usual[phone]) ** 2 * voiced / count
        costs = np.where(ticks >= lengths, (best - saying)[begun] + saying + strain, np.inf)
        best, ended = costs.min(axis=0), ticks
        if phones.ends_word[phone]:
            best, ended = _after_a_pause(best, pausing, 0 if is_marked[phone] else UNMARKED_PAUSE)
        starts.append(begun[costs.argmin(axis=0), ticks].astype(np.int32))
        ends.append(ended)
    spans, tick = np.zeros((count, 2)), ticks[-1]
    for phone in reversed(range(count)):
        end = ends[phone][tick]
        tick = starts[phone][end]
        spans[phone] = tick, end
    # A step's loudness is that of the time round it.
    start, end = spans.T / rate - 0.5
    return phones._replace(start=start, end=end)


def _after_a_pause(best: Floats, pausing: Floats, penalty: float) -> tuple[Floats, Ints]:
    """By tick: the least cost if a word may have ended earlier, and when it then ended."""
    ticks, lead = np.arange(len(best)), best - pausing
    least = np.minimum.accumulate(lead)
    ended = np.maximum.accumulate(np.where(lead == least, ticks, 0))
    paused = least + pausing + penalty
    return np.minimum(best, paused), np.where(paused < best, ended, ticks)
