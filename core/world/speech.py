"""When each sound of a speech comes, and how loud the speech is at each step."""

import math

import numpy as np

from .alignment import aligned
from .arrays import TINY, Floats
from .clock import STEP
from .phones import Phones, phones_of, seconds_to_say
from .semantics import Semantics
from .take import Speech

SHORTEST_LINE = 0.5  # seconds
_MUMBLE = "and so it was that, after all of this, we had to go there again. "


def loudness_of(words: str) -> Floats:
    """From 0 to 1, and loudest on the stresses. It has as many steps as the words take to say."""
    steps = len(np.arange(0, max(seconds_to_say(words), SHORTEST_LINE) + STEP, STEP))
    return _loudness(_filling(words, steps), steps)


def loudness_during(speech: Speech, semantics: Semantics) -> Floats:
    """At each step of a speech: its recording's, or its words', or else a murmur."""
    recorded = recording_of(speech, semantics)
    if recorded is not None:
        return recorded
    return _loudness(phones_during(speech, semantics), _steps(speech))


def recording_of(speech: Speech, semantics: Semantics) -> Floats | None:
    """Its loudness at each step of the speech."""
    recording = semantics.recordings_by_name.get(speech.sound)
    return None if recording is None else np.resize(recording.loudness, _steps(speech))


def phones_during(speech: Speech, semantics: Semantics) -> Phones:
    """Timed in steps from its start."""
    steps, recorded = _steps(speech), recording_of(speech, semantics)
    if not speech.words:
        repeats = math.ceil(steps * STEP / seconds_to_say(_MUMBLE))
        return phones_of(_MUMBLE * repeats).stretched(1 / STEP)
    phones = _filling(speech.words, steps)
    if recorded is None or not (recorded.any() and len(phones.start)):
        return phones
    return aligned(phones, recorded)


def _steps(speech: Speech) -> int:
    return max(speech.end - speech.start, 0)


def _filling(words: str, steps: int) -> Phones:
    phones = phones_of(words)
    return phones.stretched(max(steps - 1, 1) / phones.end.max(initial=TINY))


def _loudness(phones: Phones, steps: int) -> Floats:
    if not len(phones.start):
        return np.zeros(steps)
    pauses = np.flatnonzero(phones.start[1:] - phones.end[:-1] > TINY)
    silent = np.concatenate(
        [phones.start[:1], phones.end[pauses], phones.start[pauses + 1], phones.end[-1:]]
    )
    times = np.append(phones.middle, silent)
    levels, order = np.append(phones.loudness, np.zeros(len(silent))), np.argsort(times)
    loudness = np.interp(np.arange(steps), times[order], levels[order])
    # Each peak falls on a step, or its height would depend on where between two it came.
    peaks = np.rint(phones.middle).astype(int)
    np.maximum.at(loudness, peaks[peaks < steps], phones.loudness[peaks < steps])
    return loudness
