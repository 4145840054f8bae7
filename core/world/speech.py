"""How loud some words are at each step, when there is no recording of them."""

import re

import numpy as np

from .arrays import Floats
from .clock import STEP
from .semantics import Semantics
from .take import Speech

SYLLABLE = 0.24  # seconds, which makes about 170 words a minute
COMMA, FULL_STOP = 0.22, 0.4  # seconds
SHORTEST_LINE = 0.5  # seconds
_SOUNDS = re.compile(r"(?P<stop>[.!?\u2026]+)|(?P<comma>[,;:\u2014])|(?P<word>[\w'\u2019]+)")
_SYLLABLES = re.compile(r"[aeiouy\u00e0-\u00ff]+|\d|[^\W\x00-\u024f]")
_SILENT_E = re.compile(r"(?<=[aeiouy][^aeiouy])e[sd]?$")
_OPENNESS = {"a": 1.0, "o": 0.85, "e": 0.7, "u": 0.55, "i": 0.55, "y": 0.5}
_MUMBLE = "and so it was that, after all of this, we had to go there again. "


def loudness_of(words: str) -> Floats:
    """From 0 to 1. It has as many steps as the words take to say."""
    times, levels = [0.0], [0.0]
    for sound in _SOUNDS.finditer(words.lower().rstrip(".!?\u2026 ")):
        if not sound["word"]:
            times.append(times[-1] + (COMMA if sound["comma"] else FULL_STOP))
            levels.append(0.0)
            continue
        for vowel in _SYLLABLES.findall(_SILENT_E.sub("", sound["word"])) or ["e"]:
            times += [times[-1] + SYLLABLE * 0.4, times[-1] + SYLLABLE]
            levels += [_OPENNESS.get(vowel[0], _OPENNESS["e"]), 0.12]
    levels[-1] = 0.0
    return np.interp(np.arange(0, max(times[-1], SHORTEST_LINE) + STEP, STEP), times, levels)


def loudness_during(speech: Speech, semantics: Semantics) -> Floats:
    """At each step of a speech: its recording's, or its words', or else a murmur."""
    recorded = [each.loudness for each in semantics.recordings if each.name == speech.sound]
    steps = max(speech.end - speech.start, 0)
    if recorded or not speech.words:
        return np.resize(recorded[0] if recorded else loudness_of(_MUMBLE), steps)
    usual = loudness_of(speech.words)  # feelings change the pace
    return np.interp(np.linspace(0, len(usual) - 1, steps), np.arange(len(usual)), usual)
