"""Speakers with no body, such as a radio or a narrator: `Voice Radio`."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ...vocabulary.nouns import squashed
from ...vocabulary.referents import Phrase, Refusal
from .syntax import Clause

VOICE_OVER = "(voice over)"
"""The verb of what such a speaker says. The clause's subject is its name."""
_SPEAKING = {"say", "tell", "talk"}
_DECLARED = re.compile(
    r"\s*voice\s+(?:\{(?P<braced>[^{}]+)\}|(?P<bare>\w[\w '\u2019-]*))\s*(?:#.*)?", re.I
)


def voice_declared_in(text: str) -> str:
    """Its name, or nothing."""
    found = _DECLARED.fullmatch(text)
    return (found["braced"] or found["bare"]).strip() if found else ""


def with_voices(clause: Clause, voices: Mapping[str, str]) -> Clause:
    """A clause that is said by one of them, or to one. They are given by their plain names."""

    def is_a_voice(phrase: Phrase) -> bool:
        return squashed(phrase.text) in voices or "".join(phrase.words) in voices

    if clause.verb not in _SPEAKING or clause.quote is None:
        return clause
    if not (clause.subject and is_a_voice(clause.subject)):
        return replace(clause, parts=tuple(p for p in clause.parts if not is_a_voice(p.phrase)))
    if clause.subject.also:
        raise Refusal("a voice speaks by itself. Give the others a line that begins 'Meanwhile,'.")
    name = voices.get(squashed(clause.subject.text)) or voices["".join(clause.subject.words)]
    return replace(clause, verb=VOICE_OVER, subject=Phrase(name), parts=())
