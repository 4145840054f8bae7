"""Acts out what characters do with their hands and heads: the timing of each movement."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, length, smoothstep
from ..world.clips import ClipSet
from ..world.clock import STEP
from ..world.interactions import Manner, Use
from ..world.semantics import Semantics
from ..world.speech import loudness_during
from ..world.take import Speech, Take

TALK, LISTEN = "talk", "listen"
EASE = {Manner.TOUCH: 11, Manner.POINT: 12, Manner.POUR: 20, Manner.DRINK: 18, Manner.EAT: 13}
"""Steps for a hand to get there, and again to come back."""
FADE = 9  # steps for a clip to come in over the pose
BITE_SECONDS = 1.5
NOD, SHAKE, GLANCE, EMPHASIS = np.radians([14, 24, 50, 5])
NODS_A_SECOND = 1.7
LONG_ENOUGH_TO_NOD = 30  # steps of speech
WALKS_FROM = 0.3  # metres a second
PHRASE = np.hanning(9) / np.hanning(9).sum()


class Layer(NamedTuple):
    """A clip for the upper body, at every step."""

    weight: Floats
    phase: Floats


def during(start: int, end: int, ease: int, steps: int) -> Floats:
    """At each step: 1 between two others, easing in after the first and out before the last."""
    now = np.arange(steps)
    return smoothstep(np.minimum(now - start, end - now) / max(min(ease, (end - start) / 2), 1))


def after(use: Use, steps: int) -> Floats:
    """At each step: how far through a use is, eased."""
    return smoothstep((np.arange(steps) - use.start) / max(use.end - use.start, 1))


def extent(use: Use, steps: int) -> Floats:
    """At each step: how far the hand has gone. An eater's goes up once for each bite."""
    turns = (
        max(round((use.end - use.start) * STEP / BITE_SECONDS), 1)
        if use.manner == Manner.EAT
        else 1
    )
    edges = np.linspace(use.start, use.end, turns + 1).astype(int)
    ease = EASE[Manner(use.manner)]
    return np.max([during(edges[k], edges[k + 1], ease, steps) for k in range(turns)], axis=0)


def loudness(take: Take, semantics: Semantics, row: int) -> Floats:
    """Of a character's voice, at each step."""
    voice = np.zeros(take.clock.steps)
    for speech in (each for each in take.speeches if each.speaker == row):
        heard = voice[speech.start : speech.end]
        heard[:] = loudness_during(speech, semantics)[: len(heard)]
    return voice


def head_turns(take: Take, semantics: Semantics, row: int) -> tuple[Floats, Floats]:
    """Down and to the left, in radians: nods, shakes, and the stresses of speech."""
    steps = take.clock.steps
    voice = loudness(take, semantics, row)
    down = EMPHASIS * np.convolve(np.pad(voice, len(PHRASE) // 2), PHRASE, "valid")
    left = np.zeros(steps)
    heard = [each for each in _heard_by(take, row) if each.end - each.start > LONG_ENOUGH_TO_NOD]
    agreement = [Use(row, Manner.NOD, each.end - 14, each.end + 4, amount=-0.5) for each in heard]
    for use in (*agreement, *(use for use in take.uses if use.character == row)):
        weight, since = during(use.start, use.end, 5, steps), (np.arange(steps) - use.start) * STEP
        if use.manner == Manner.NOD:
            down += NOD * (1 + use.amount) * weight * np.sin(np.pi * NODS_A_SECOND * since) ** 2
        elif use.manner == Manner.SHAKE:
            left += SHAKE * weight * np.sin(2 * np.pi * NODS_A_SECOND * since)
        elif use.manner == Manner.GLANCE:
            whole = max(use.end - use.start, 1) * STEP
            left += GLANCE * weight * np.sin(2 * np.pi * since / whole)
    return down, left


def layers_of(take: Take, row: int, clip_set: ClipSet, is_seated: Floats) -> dict[str, Layer]:
    """By purpose, the lowest first: listening, talking, and then whatever was asked for."""
    steps = take.clock.steps
    spells = [(LISTEN, each.start, each.end + FADE) for each in _heard_by(take, row)]
    has_gestures = clip_set.is_person and not clip_set.has_own(TALK)
    said = [each for each in take.speeches if each.speaker == row and not has_gestures]
    spells += [(TALK, each.start - FADE // 2, each.end + FADE) for each in said]
    own = [use for use in take.uses if use.character == row and use.manner == Manner.CLIP]
    spells += [(use.clip, use.start, use.end) for use in own]
    layers: dict[str, Layer] = {}
    for purpose, start, end in spells:
        if (clip := clip_set.clip(purpose)) and start < steps - 1:
            layer = layers.setdefault(purpose, Layer(np.zeros(steps), np.zeros(steps)))
            # A clip that is still showing plays on, so that it never jumps.
            first = max(start, 0)
            begins = layer.phase[first] if layer.weight[first] else np.ceil(layer.phase[first])
            phase = begins * clip.loops + np.arange(steps - first) * STEP / clip.duration
            layer.phase[first:] = phase if clip.loops else np.minimum(phase, 1)
            np.maximum(layer.weight, during(start, end, FADE, steps), out=layer.weight)
    if LISTEN in layers:  # hands that are clasped belong to someone standing still
        layers[LISTEN].weight[:] *= stillness(take, row) * (1 - is_seated)
    return {purpose: layer for purpose, layer in layers.items() if layer.weight.any()}


def stillness(take: Take, row: int) -> Floats:
    """At each step: 1 standing, and 0 on the move."""
    speed = length(np.gradient(take.position[:, row, :2], axis=0)) / STEP
    return np.convolve(np.pad(speed < WALKS_FROM, len(PHRASE) // 2, "edge"), PHRASE, "valid")


def _heard_by(take: Take, row: int) -> Iterable[Speech]:
    return (each for each in take.speeches if each.listener == row)
