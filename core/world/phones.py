"""The sounds of a line: how each looks, how loud it is, and when it comes at the usual pace."""

import re
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, Mask
from .visemes import Viseme, visemes_of

SYLLABLE = 0.24  # seconds, which makes about 170 words a minute
COMMA, FULL_STOP = 0.22, 0.4  # seconds
STRESSED, UNSTRESSED = 0.85, 0.45  # loudness, of a vowel
CONSONANT, CLOSED = 0.15, 0.05
ACCENT = 0.15  # more, on the last stress of a phrase
GLIDE = 0.7  # of the loudness, in the second half of a diphthong
VOWEL_LENGTH, STRESSED_LENGTH = 1.5, 2.3  # against a consonant's
FUNCTION_WORD_LENGTH = 0.75  # against another word of as many syllables
_SOUNDS = re.compile(r"(?P<stop>[.!?\u2026]+)|(?P<comma>[,;:\u2014])|(?P<word>[\w'\u2019]+)")
_SYLLABLES = re.compile(r"[aeiouy\u00e0-\u00ff]+|\d|[^\W\x00-\u024f]")
_SILENT_E = re.compile(r"(?<=[aeiouy][^aeiouy])e[sd]?$")
_FUNCTION_WORD = re.compile(
    r"(an?|the|and|but|or|if|as|so|than|that|of|to|in|on|at|by|for|from|with|some|there"
    r"|i|me|my|you|your|he|him|his|she|her|its?|we|us|our|they|them|their"
    r"|am|is|are|was|were|be|been|do|does|did|has|have|had|can|could|will|would|shall|should)"
    r"(['\u2019](s|m|d|re|ve|ll))?"
)
_WEAK_PREFIX = re.compile(
    r"a(?=bo|ga|go|wa|lo|ro|fr|gr|pp[er])|be(?=[cfghl][aeiou]|tw)|(de|re)(?=[cfmpt][aeiou])"
    r"|ex|un(?!d)|for(?=g)|to(?=d|ge|mo|ni)|hello"
)
_STRESS_BEFORE = re.compile(r"([ts]ions?|ics?)$")
_LONG_WORD = 4  # syllables, from which a second is stressed
_WITHOUT_SPACES = 3  # characters to a stress, in scripts that do not mark their words


class Phones(NamedTuple):
    """Arrays by phone. Between the end of one and the start of the next there may be a pause."""

    viseme: Ints
    loudness: Floats
    start: Floats
    end: Floats
    ends_word: Mask
    asks: Mask
    """Whether it is in the last word of a question."""

    @property
    def middle(self) -> Floats:
        return (self.start + self.end) / 2

    def stretched(self, factor: float) -> "Phones":
        return self._replace(start=self.start * factor, end=self.end * factor)


class _Phrase(NamedTuple):
    words: list[str]
    mark: str
    """The punctuation that ends it."""
    pause: float


def seconds_to_say(words: str) -> float:
    seconds = 0.0
    for phrase in _phrases(words.rstrip(".!?\u2026 ")):
        for _ in range(sum(map(_syllables, phrase.words))):
            seconds += SYLLABLE
        seconds += phrase.pause
    return seconds


def phones_of(words: str) -> Phones:
    """Timed in seconds."""
    rows, now = [], 0.0
    for phrase in _phrases(words):
        for place, (word, seconds, is_weak, accent) in enumerate(_delivery(phrase.words), 1):
            visemes = visemes_of(word, _syllables(word))
            loudness = _loudness(visemes, set() if is_weak else _stresses(word), accent)
            lengths = np.interp(
                loudness, (CONSONANT, UNSTRESSED, STRESSED), (1, VOWEL_LENGTH, STRESSED_LENGTH)
            )
            edges = now + seconds * np.append(0, np.cumsum(lengths)) / lengths.sum()
            asks = "?" in phrase.mark and place == len(phrase.words)
            for k, viseme in enumerate(visemes):
                rows.append((viseme, loudness[k], *edges[k : k + 2], k == len(visemes) - 1, asks))
            now = float(edges[-1])
        now += phrase.pause
    shape, level, start, end, ends_word, asking = np.reshape(rows, (-1, len(Phones._fields))).T
    return Phones(shape.astype(int), level, start, end, ends_word > 0, asking > 0)


def _phrases(words: str) -> list[_Phrase]:
    phrases, said = [], []
    for sound in _SOUNDS.finditer(words.lower()):
        if sound["word"]:
            said.append(sound["word"])
        else:
            phrases.append(_Phrase(said, sound[0], COMMA if sound["comma"] else FULL_STOP))
            said = []
    return [*phrases, _Phrase(said, "", 0.0)]


def _syllables(word: str) -> int:
    return max(len(_SYLLABLES.findall(_SILENT_E.sub("", word))), 1)


def _delivery(words: list[str]) -> list[tuple[str, float, bool, float]]:
    """Each word of a phrase, with its seconds, whether it has no stress, and its accent."""
    if not words:
        return []
    is_weak = np.array([bool(_FUNCTION_WORD.fullmatch(word)) for word in words])
    is_weak[-1] &= not is_weak.all()
    syllables = np.array([_syllables(word) for word in words])
    shares = syllables * np.where(is_weak, FUNCTION_WORD_LENGTH, 1)
    seconds = SYLLABLE * syllables.sum() * shares / shares.sum()
    accents = ACCENT * (np.arange(len(words)) == np.flatnonzero(~is_weak)[-1])
    return list(zip(words, seconds.tolist(), is_weak.tolist(), accents.tolist(), strict=True))


def _stresses(word: str) -> set[int]:
    """Which of its syllables."""
    count = _syllables(word)
    if count >= _LONG_WORD and not word.isascii():
        return set(range(0, count, _WITHOUT_SPACES))
    if _STRESS_BEFORE.search(word):
        return {max(count - 2, 0)}
    return {int(count > 1 and bool(_WEAK_PREFIX.match(word)))}


def _loudness(visemes: list[Viseme], stresses: set[int], accent: float) -> list[float]:
    levels: list[float] = []
    syllable = -1
    for place, viseme in enumerate(visemes):
        if not viseme.is_vowel:
            levels.append(CLOSED if viseme == Viseme.PP else CONSONANT)
        elif place and visemes[place - 1].is_vowel:
            levels.append(GLIDE * levels[-1])
        else:
            syllable += 1
            levels.append(STRESSED + accent if syllable in stresses else UNSTRESSED)
    return levels
