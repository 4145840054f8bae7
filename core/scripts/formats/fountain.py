"""Reads the Fountain format (fountain.io/syntax)."""

import re
from collections.abc import Iterator

from ..model import Direction, Remark, Scene, Screenplay
from .conventions import (
    TRANSITION,
    action_of,
    add_heading,
    is_slugline,
    name_in,
    played,
    speech_of,
    unwrapped,
)

LONGEST_CASELESS_CUE = 16  # characters
LONGEST_CUE = 8  # words
_GONE = "\0"
_BONEYARD = re.compile(r"/\*(?:(?!/\*).)*?\*/", re.DOTALL)
_NOTE = re.compile(r"\[\[(?:(?!\[\[|\n\n).)*?\]\]", re.DOTALL)
_TITLE_KEY = re.compile(
    r"(title|credit|authors?|source|draft date|date|contact|notes|copyright|revision|format) ?:",
    re.I,
)
_FORCED_HEADING = re.compile(r"\.(?=[^\W_])")
_MARKED = re.compile(r"^(?:\.[^\W_]|@\w|> ?\w)", re.M)
_IN_CAPITALS_TOO = re.compile(r"\b(?:Mc|Mac|De|Di|La|Le|Van|Von)(?=[A-Z])|(?<=\d)[a-z]+|\u00df")
_PARENTHETICAL = re.compile(r"^[(\uff08]([^()\uff09]*)[)\uff09]", re.M)
# Marks count only in pairs round words, so `f***` and `my_file` have none.
_EMPHASIS = re.compile(
    r"(?<![^\W_])(?<![\\*])(\*{1,3}|(?<!_)_)(?=[^\s*]|(?<=_)\*)(.{1,500}?)(?<![\s\\])\1(?![^\W_])"
)
_ESCAPE = re.compile(r"\\(?=[*_])")


def is_marked_as_fountain(text: str) -> bool:
    return bool(_TITLE_KEY.match(text.lstrip()) or _MARKED.search(text)) and "***" not in text


def read_fountain(text: str) -> Screenplay:
    paragraphs, title = list(_paragraphs(text)), ""
    if paragraphs and _is_a_title_page(paragraphs[0]):
        title = _title_in(paragraphs.pop(0))
    scenes = [Scene()]
    for lines in paragraphs:
        # A transition, a heading and what follows are often typed with no empty line between.
        start = next((k for k, line in enumerate(lines) if not _is_apart(line)), len(lines))
        for line in lines[:start]:
            _add_apart(scenes, line)
        if start + 1 < len(lines) and is_a_cue(lines[start]):
            cue, parts = lines[start].removeprefix("@"), _dialogue(lines[start + 1 :])
            scenes[-1].events.append(speech_of(cue.removesuffix("^"), parts, cue.endswith("^")))
        elif action := _action(lines[start:]):
            scenes[-1].events.append(action_of(action))
    return Screenplay(title, played(scenes))


def is_a_cue(line: str) -> bool:
    if line[0] in "@!~":
        return line[0] == "@"
    name = _IN_CAPITALS_TOO.sub("", name_in(line.removesuffix("^")))
    if name.lower() != name.upper():
        return name.isupper() and len(name.split()) <= LONGEST_CUE and name[-1] not in "!,-"
    # A script with no capitals, such as Chinese or Arabic, can only be told by its brevity.
    return len(name) <= LONGEST_CASELESS_CUE and name[-1:].isalpha()


def without_emphasis(line: str) -> str:
    for _ in ("bold", "italic", "underlined"):
        line = _EMPHASIS.sub(r"\2", line)
    return _ESCAPE.sub("", line)


def _paragraphs(text: str) -> Iterator[list[str]]:
    """A line that held only a note ends none, and nor do two spaces inside a speech."""
    text = _NOTE.sub(_GONE, _BONEYARD.sub(_GONE, text))
    typed = [line for line in text.split("\n") if line.strip(f" \t{_GONE}") or _GONE not in line]
    lines = [" ".join(without_emphasis(line.replace(_GONE, "")).split()) for line in typed]
    has_empty_lines = "" in typed[:-1]
    paragraph: list[str] = []
    for raw, line, following in zip(typed, lines, [*lines[1:], ""], strict=False):
        if line:
            paragraph.append(line)
        elif paragraph and not (has_empty_lines and raw == "  " and _goes_on(paragraph, following)):
            yield paragraph
            paragraph = []
    if paragraph:
        yield paragraph


def _goes_on(paragraph: list[str], line: str) -> bool:
    is_a_speech = any(map(is_a_cue, paragraph[:2]))
    return is_a_speech and bool(line) and not (is_a_cue(line) or is_slugline(line))


def _is_a_title_page(lines: list[str]) -> bool:
    return ":" in lines[0] and any(map(_TITLE_KEY.match, lines))


def _title_in(page: list[str]) -> str:
    for line, following in zip(page, [*page[1:], ""], strict=True):
        key, _, value = line.partition(":")
        if key.strip().lower() == "title":
            return value.strip() or ("" if ":" in following else following)
    return ""


def _is_apart(line: str) -> bool:
    """A heading, a transition, centred text, a lyric, a section, a synopsis or a page break."""
    return _is_a_heading(line) or _is_unacted(line)


def _is_a_heading(line: str) -> bool:
    return is_slugline(line) or bool(_FORCED_HEADING.match(line))


def _is_unacted(line: str) -> bool:
    is_a_transition = line[0] not in "@!" and line.isupper() and TRANSITION.fullmatch(line)
    return bool(is_a_transition or re.match(r"#(?!\d)|[=>~]", line))


def _add_apart(scenes: list[Scene], line: str) -> None:
    if _is_a_heading(line):
        add_heading(scenes, line.removeprefix("."))
    elif line[0] == "~" or (line[0] == ">" and line[-1] == "<"):
        scenes[-1].events.append(Remark(line.strip("~>< ")))


def _dialogue(lines: list[str]) -> list[str | Direction]:
    pieces = _PARENTHETICAL.split("\n".join(line.removeprefix("~") for line in lines))
    spaced = [unwrapped(piece) for piece in pieces]
    return [Direction(piece) if k % 2 else piece for k, piece in enumerate(spaced) if piece]


def _action(lines: list[str]) -> str:
    if len(lines) == 1 and lines[0].isupper() and lines[0].endswith(":"):
        return ""
    return unwrapped("\n".join(line.removeprefix("!") for line in lines if not _is_unacted(line)))
