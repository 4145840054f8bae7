"""The mouth in speech. Visemes blend by their dominance, after Cohen and Massaro (1993)."""

from typing import NamedTuple

import numpy as np

from ...world.alignment import QUIET
from ...world.arrays import TINY, Floats, ramp, smoothstep
from ...world.phones import STRESSED, UNSTRESSED, Phones
from ...world.semantics import Semantics
from ...world.smoothing import smoothed
from ...world.speech import phones_during, recording_of
from ...world.take import Speech
from ...world.visemes import Viseme
from .weights import Weights, shown, summed

SHAPES = (
    *("jawOpen", "mouthLowerDown", "mouthUpperUp", "mouthRollLower"),
    *("mouthPucker", "mouthFunnel", "mouthStretch"),
)
OF_THE_JAW = 4  # the first so many move quickly, and the rest round and spread the lips
# A weight for each of SHAPES, and then the viseme's dominance over each of those two groups.
_VISEMES = {
    Viseme.PP: (0.00, 0.00, 0.00, 0.15, 0.00, 0.00, 0.00, 1.2, 0.3),
    Viseme.FF: (0.04, 0.00, 0.35, 0.90, 0.00, 0.00, 0.10, 3.0, 0.8),
    Viseme.TH: (0.20, 0.20, 0.25, 0.00, 0.00, 0.00, 0.05, 1.0, 0.3),
    Viseme.DD: (0.13, 0.25, 0.12, 0.00, 0.00, 0.00, 0.10, 0.7, 0.15),
    Viseme.KK: (0.22, 0.20, 0.08, 0.00, 0.00, 0.00, 0.10, 0.4, 0.1),
    Viseme.CH: (0.06, 0.35, 0.30, 0.00, 0.20, 0.60, 0.00, 1.5, 1.2),
    Viseme.SS: (0.03, 0.45, 0.25, 0.00, 0.00, 0.00, 0.30, 1.8, 0.4),
    Viseme.RR: (0.13, 0.15, 0.10, 0.00, 0.30, 0.30, 0.00, 0.6, 0.6),
    Viseme.WW: (0.06, 0.00, 0.00, 0.00, 1.00, 0.25, 0.00, 1.5, 3.0),
    Viseme.AA: (0.72, 0.30, 0.15, 0.00, 0.00, 0.00, 0.10, 1.0, 1.0),
    Viseme.EH: (0.45, 0.40, 0.20, 0.00, 0.00, 0.00, 0.35, 1.0, 1.0),
    Viseme.IH: (0.22, 0.50, 0.25, 0.00, 0.00, 0.00, 0.55, 1.0, 1.0),
    Viseme.OH: (0.50, 0.00, 0.00, 0.00, 0.35, 0.65, 0.00, 1.0, 1.6),
    Viseme.OU: (0.17, 0.00, 0.00, 0.00, 0.90, 0.35, 0.00, 1.0, 2.0),
}
_TABLE = np.array([_VISEMES[viseme] for viseme in Viseme])
REACH = (0.55, 1.0)  # steps in which a phone's hold on each group falls by e
NEIGHBOURS = 6  # phones either way that have any say
AT_REST = 0.04  # the dominance of a mouth that says nothing
MARGIN = 6  # steps before and after a line, in which the mouth gets ready and settles
WEAK_JAW = 0.6  # of its opening, on a syllable with no stress
LEAST_JAW = 0.3  # at full loudness, since an actor makes sounds that the script does not have
SETTLES = 0.7  # steps, as a recording falls silent
NEARLY_CLOSED = 0.25  # a step either side of a closure
STRESS_BROWS = {"browInnerUp": 0.2, "browOuterUp": 0.28}
QUESTION_BROWS = {"browInnerUp": 0.4, "browOuterUp": 0.55}
BROW_RISE = 6  # steps
BETWEEN_RISES = 20  # steps


class Speaking(NamedTuple):
    weights: Weights
    closure: Floats
    """1 at the steps at which the lips must meet."""
    amount: Floats
    """1 during a line, eased in and out."""


def speaking(speeches: list[Speech], semantics: Semantics, steps: int, least_hold: int) -> Speaking:
    """One character's lines. Each closure lasts so many steps."""
    mouth = np.zeros((steps, len(SHAPES)))
    closure, amount, stress, question = np.zeros((4, steps))
    for speech in speeches:
        span = np.arange(max(speech.start - MARGIN, 0), min(speech.end + MARGIN, steps))
        now, phones = span - float(speech.start), phones_during(speech, semantics)
        if not (len(span) and len(phones.start)) or speech.end <= speech.start:
            continue
        heard = recording_of(speech, semantics)
        edge = np.minimum(span - speech.start, speech.end - 1 - span)
        during = smoothstep(1 + edge / MARGIN)
        mouth[span] += _mouth(phones, now, heard) * during[:, None]
        for track, values in (
            (amount, during),
            (closure, _closure(phones, now, least_hold)),
            (stress, _rises(_stresses(phones, heard), now) * during),
            (question, _rises(phones.middle[phones.asks], now)),
        ):
            track[span] = np.maximum(track[span], values)
    layers = [shown({shape: 1}, mouth[:, k]) for k, shape in enumerate(SHAPES)]
    brows = shown(STRESS_BROWS, stress * (1 - question)), shown(QUESTION_BROWS, question)
    return Speaking(summed(*layers, *brows), closure, amount)


def _mouth(phones: Phones, now: Floats, heard: Floats | None) -> Floats:
    """By step and shape."""
    targets, dominance = np.hsplit(_TABLE[phones.viseme], [len(SHAPES)])
    is_vowel = phones.viseme >= Viseme.AA
    effort = np.interp(_levels(phones, heard), (UNSTRESSED, STRESSED), (WEAK_JAW, 1))
    targets[:, 0] *= np.where(is_vowel, effort, 1)
    near = np.searchsorted(phones.end, now)[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)
    exists, near = (near >= 0) & (near < len(targets)), np.clip(near, 0, len(targets) - 1)
    away = np.maximum(phones.start[near] - now[:, None], now[:, None] - phones.end[near])
    groups = []
    for group, shapes in enumerate(np.hsplit(targets, [OF_THE_JAW])):
        hold = exists * dominance[near, group] * np.exp(-np.maximum(away, 0) / REACH[group])
        blend = np.einsum("np,nps->ns", hold, shapes[near])
        groups.append(blend / (hold.sum(axis=1, keepdims=True) + AT_REST))
    mouth = np.hstack(groups)
    if heard is not None:
        loudness = np.interp(now, np.arange(len(heard)), heard, left=0, right=0)
        mouth[:, 0] = np.maximum(mouth[:, 0], LEAST_JAW * loudness)
        mouth *= smoothed(ramp(loudness, 0, 2 * QUIET), SETTLES)[:, None]
    return mouth


def _levels(phones: Phones, heard: Floats | None) -> Floats:
    if heard is None:
        return phones.loudness
    return np.interp(phones.middle, np.arange(len(heard)), heard)


def _closure(phones: Phones, now: Floats, least_hold: int) -> Floats:
    """On whole steps, since one that fell between two frames would never be seen."""
    closed = phones.viseme == Viseme.PP
    nearest = np.rint(phones.middle[closed] - (least_hold - 1) / 2)
    first = np.minimum(nearest, np.ceil(phones.start[closed] + 0.5))
    last = np.maximum(nearest + least_hold - 1, np.floor(phones.end[closed] - 0.5))
    away = np.maximum(first - now[:, None], now[:, None] - last).min(axis=1, initial=np.inf)
    return np.interp(away, (0, 1, 2), (1, NEARLY_CLOSED, 0))


def _stresses(phones: Phones, heard: Floats | None) -> Floats:
    """When the loudest come, of those that are not close together."""
    levels, chosen = _levels(phones, heard), np.zeros(0)
    for phone in np.argsort(-levels, kind="stable"):
        is_stress = phones.loudness[phone] >= STRESSED and levels[phone] > UNSTRESSED + TINY
        if is_stress and (np.abs(chosen - phones.middle[phone]) > BETWEEN_RISES).all():
            chosen = np.append(chosen, phones.middle[phone])
    return chosen


def _rises(moments: Floats, now: Floats) -> Floats:
    away = np.abs(now[:, None] - moments).min(axis=1, initial=np.inf)
    return smoothstep(1 - away / BROW_RISE)
