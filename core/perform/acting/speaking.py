"""Chooses the gestures of a character's speeches, and lands each on a stress."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...acting import speech_gestures as gestures
from ...acting.keyframes import Keyframes
from ...world.arrays import Floats
from ...world.clock import STEP
from ...world.feelings import FEELINGS
from ...world.semantics import Semantics
from ...world.speech import loudness_during
from ...world.take import Speech
from ..individuality import Individual

APART = 1.45  # seconds between two strokes, at least
LEAST_STRESS = 0.6  # of the line's loudest
# How much each thing counts in the choice, against 1 for chance.
FOR_THE_KIND, FOR_THE_WORDS, FOR_THE_FEELING = 1.2, 1.5, 2.6
LEFT_HANDED = 0.35
_SENTENCE = re.compile(r"[^.!?\u2026]+[.!?\u2026]*")
_WORDS = {
    gestures.DENIAL: re.compile(r"\b(no|not|never|stop|enough|nothing)\b|n['\u2019]t\b"),
    gestures.DISMISSAL: re.compile(r"\b(get out|go away|get lost|over there|out of here)\b"),
    gestures.OF_SELF: re.compile(r"\b(i|me|my|mine)\b"),
    gestures.OF_LISTENER: re.compile(r"\byou(rs?)?\b"),
}
_OUTRIGHT = {gestures.DISMISSAL: 3.0}


def gestures_of(
    speeches: list[Speech], semantics: Semantics, felt: Floats, who: Individual
) -> Iterator[tuple[int, Keyframes, bool]]:
    """Each one's first step, its keys, and whether it is the left hand's."""
    last, free_from = -1, -np.inf
    times_said: Counter[str] = Counter()
    for speech in speeches:
        times_said[speech.words] += 1
        line = f"{speech.words} {times_said[speech.words]}"
        count = len(gestures.GESTURES)
        for place, stress in enumerate(stresses(loudness_during(speech, semantics))):
            step = speech.start + stress
            if step < free_from or step >= len(felt):
                continue
            chances = who.chances(f"gesture {line} {place}", count + 1)
            suited = _suitability(_sentence_at(speech, stress), felt[step])
            scores = np.array(
                [max(suited.get(each, 0) for each in own.suits) for own in gestures.GESTURES]
            )
            scores = np.where(
                np.arange(count) == last, -np.inf, scores + chances[:-1] * np.sign(scores)
            )
            last, free_from = int(np.argmax(scores)), step + APART / STEP
            start = step - round(gestures.STROKE / STEP)
            yield start, gestures.GESTURES[last].keys, bool(chances[-1] < LEFT_HANDED)


def stresses(loudness: Floats) -> list[int]:
    """The steps of the loudest peaks that are far enough apart for a gesture each."""
    padded = np.pad(loudness, 1)
    is_peak = (loudness > padded[:-2]) & (loudness >= padded[2:])
    peaks = np.flatnonzero(is_peak & (loudness >= LEAST_STRESS * loudness.max(initial=0)))
    chosen: list[int] = []
    for peak in peaks[np.argsort(-loudness[peaks], kind="stable")].tolist():
        if all(abs(peak - other) * STEP >= APART for other in chosen):
            chosen.append(peak)
    return sorted(chosen)


def _sentence_at(speech: Speech, step: int) -> str:
    letter = len(speech.words) * step / max(speech.end - speech.start, 1)
    found = (each[0] for each in _SENTENCE.finditer(speech.words) if each.end() > letter)
    return next(found, "").lower().strip()


def _suitability(sentence: str, felt: Floats) -> dict[str, float]:
    kind = gestures.EXCLAMATION if sentence.endswith("!") else gestures.STATEMENT
    suited = {gestures.QUESTION: FOR_THE_WORDS + 1} if "?" in sentence else {kind: FOR_THE_KIND}
    for name, words in _WORDS.items():
        if words.search(sentence):
            suited[name] = FOR_THE_WORDS * _OUTRIGHT.get(name, 1)
    return suited | dict(zip(FEELINGS, FOR_THE_FEELING * felt, strict=True))
