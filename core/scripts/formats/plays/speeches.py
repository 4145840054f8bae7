"""Tells a stage play's directions from its words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....english import verb_of
from ...model import Direction, Event, Speech
from ...words import DOING
from ..conventions import speech_of
from .cues import Cue
from .outline import is_an_ending

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_EDITORIAL = re.compile(r"\d+|[A-Z*]|sic|(?i:(?:foot|transcriber.s )?note\b|illustration|pg ).*")
_COMING_OR_GOING = re.compile(r"(?:re-?enter|enter|exit|exeunt)\b|(?:a )?(?:pause|silence)\.", re.I)
_PERSONAL = re.compile(r"\b(?:I|me|my|you|your|thou|thee|thy|we|our)\b|[?!]", re.I)
_TOLD = re.compile(r"(?:He|She|They|All|Both) (?:\w+ly )?(?:\w+s|are|go|sit|look)\b")
_ROUND = re.compile(r"\((?=[a-z]+(?:s|ing|ly)\b|[Tt]o [A-Z]|[A-Z][^()]*\.\))([^()]*)\)")
_LAST_EXIT = re.compile(r"(?<=[.!?]) (?=Ex(?:it|eunt)\b[\w ,]{0,40}\.?$)")
OPENING = 14  # words, among which a direction has its verb


class Paragraph(NamedTuple):
    text: str
    """Without its cue."""
    cue: Cue | None = None
    is_italic: bool = False
    gap: int = 1


class Reader:
    """Of one play, whose habits say what a bracket or a bare paragraph is."""

    def __init__(self, paragraphs: list[Paragraph]) -> None:
        spoken = [each for each in paragraphs if each.cue]
        text = "".join(each.text for each in paragraphs)
        # Where square brackets hold the directions, what is in round ones is said.
        self._openers = "[{" if text.count("[") > text.count("(") else "[{("
        names = {each.cue.name for each in spoken if each.cue}
        forms = sorted({form for name in names for form in (name, name.title(), name.upper())})
        self._named = re.compile(rf"\b(?:{'|'.join(map(re.escape, forms))})\b")

    def events(self, paragraphs: list[Paragraph]) -> list[Event]:
        events: list[Event] = []
        last: Speech | None = None
        for paragraph, is_open in self._with_openness(paragraphs):
            if not paragraph.cue and is_an_ending(paragraph.text):
                continue
            parts = self._parts(paragraph, is_open)
            if paragraph.cue:
                last = speech_of(paragraph.cue.name, parts)
                events.append(last)
            elif last is None or self._is_told(paragraph, parts):
                events += _as_directions(parts)
            else:
                last = speech_of(last.cue, parts)._replace(heard=last.heard)
                events.append(last)
        return events

    def _with_openness(self, paragraphs: list[Paragraph]) -> Iterator[tuple[Paragraph, bool]]:
        """Whether each begins inside a direction that a later bracket closes."""
        is_open, reversed_answers = False, []
        for paragraph in reversed(paragraphs):
            first = re.search(r"[()\[\]]", paragraph.text)
            is_closing = first and first[0] in map(_CLOSERS.get, self._openers)
            is_open = not paragraph.cue and bool(is_closing or (is_open and not first))
            reversed_answers.append(is_open)
        return zip(paragraphs, reversed(reversed_answers), strict=True)

    def _parts(self, paragraph: Paragraph, is_open: bool) -> list[str | Direction]:
        """A bracket that is never closed runs to the end of its paragraph."""
        text = _LAST_EXIT.sub(" [", paragraph.text)
        text = text if "(" in self._openers else _ROUND.sub(_as_direction, text)
        is_wholly_round = text.startswith("(") and (paragraph.cue or text.endswith(")"))
        openers = self._openers + "(" * bool(is_wholly_round)
        closers = {_CLOSERS[opener] for opener in openers}
        pieces: list[tuple[bool, str]] = []
        depth, start = int(is_open), 0
        for mark in re.finditer(r"[()\[\]{}]", text):
            step = (mark[0] in openers) - (mark[0] in closers and depth > 0)
            if step and 0 in {depth, depth + step}:
                pieces.append((depth > 0, text[start : mark.start()]))
                start = mark.end()
            depth += step
        pieces.append((depth > 0, text[start:]))
        parts: list[str | Direction] = []
        for is_direction, piece in pieces:
            words = re.sub(r"^(?:[:,;]|\.(?! ?\.)|(?:--|\u2014) )\s*", "", piece.strip())
            if re.search(r"\w", words) and not (is_direction and _EDITORIAL.fullmatch(words)):
                parts.append(Direction(words) if is_direction else words)
        return parts

    def _is_told(self, paragraph: Paragraph, parts: list[str | Direction]) -> bool:
        """Of a paragraph with no cue, which may go on with the last speech."""
        words = " ".join(part for part in parts if isinstance(part, str))
        if not words or _COMING_OR_GOING.match(words):
            return True
        named = self._named.search(words)
        if named and named[0].isupper() and not words.isupper():
            return True
        if _PERSONAL.search(words):
            return False
        return paragraph.is_italic or (len(parts) == 1 and bool(named or _is_in_the_present(words)))


def _as_direction(found: re.Match[str]) -> str:
    """Even among square brackets, `(sits down)` is not said."""
    is_inside = found.string.rfind("[", 0, found.start()) > found.string.rfind(
        "]", 0, found.start()
    )
    return found[0] if is_inside or _PERSONAL.search(found[1]) else f"[{found[1]}]"


def _is_in_the_present(words: str) -> bool:
    """As directions are: somebody `rushes in`, or some of them `go off`."""
    opening = re.findall(r"\w+", words)[1:OPENING]
    is_done = any(word.endswith("s") and verb_of(word) in DOING for word in opening)
    return is_done or bool(
        _TOLD.match(words) or re.search(r"\b(?:go|come) (?:off|out|in)\b", words)
    )


def _as_directions(parts: list[str | Direction]) -> list[Direction]:
    """Brackets inside a bare direction are its own asides."""
    if all(isinstance(part, Direction) for part in parts):
        return [part for part in parts if isinstance(part, Direction)]
    return [
        Direction(" ".join(each if isinstance(each, str) else f"({each.text})" for each in parts))
    ]
