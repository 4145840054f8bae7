"""A screenplay as it is typed or printed, where a line's indent says what it is."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from .conventions import TRANSITION, is_slugline
from .fountain import is_a_cue

LEAST_STEP = 3  # columns between the margins of action, dialogue and cues
_PAGE_FURNITURE = re.compile(
    r"\d{1,3}[A-Z]?\.?|\(MORE\)|(?:\d+\w? +)?\(?CONTINUED\)?:?(?: +\(\d+\))?(?: +\d+\w?\.?)?", re.I
)
_NUMBERED = re.compile(r"(\d{1,3}[A-Z]?)\.? +(.*?)(?: \1\.?)?")
_REVISED = re.compile(r"(?<=  )\*$")


class _Line(NamedTuple):
    indent: int
    text: str
    is_first: bool
    """Of its paragraph."""


def is_typescript(text: str) -> bool:
    lines = _lines(text)
    cues = sum(line.is_first and is_a_cue(line.text) and not _is_apart(line) for line in lines)
    return 2 * len(_indented_cues(lines)) > cues


def as_fountain(text: str) -> str:
    """With the marks that force each element, so that no indent is needed."""
    lines = _lines(text)
    cues, margin = _indented_cues(lines), _margin(lines)
    marked: list[str] = []
    is_spoken = is_action = False
    for number, line in enumerate(lines):
        if number in cues:
            marked += ["", f"@{line.text.removeprefix('@')}"]
            is_spoken, is_action = True, False
        elif _is_apart(line):
            marked += ["", line.text, ""]
            is_spoken = is_action = False
        elif is_spoken and line.indent >= margin + LEAST_STEP:
            marked.append(line.text)
        else:
            marked += [""] * (line.is_first or not is_action) + [f"!{line.text.removeprefix('!')}"]
            is_spoken, is_action = False, True
    return "\n".join(marked[_end_of_title_page(marked) :])


def _lines(text: str) -> list[_Line]:
    lines, is_first = [], True
    for raw in text.expandtabs().split("\n"):
        words = " ".join(_REVISED.sub("", raw.rstrip()).split())
        numbered = _NUMBERED.fullmatch(words)
        if numbered and is_slugline(numbered[2]):
            lines.append(_Line(raw.find(numbered[2].split()[0]), numbered[2], True))
        elif words and not (_PAGE_FURNITURE.fullmatch(words) and (is_first or words[0] == "(")):
            lines.append(_Line(len(raw) - len(raw.lstrip()), words, is_first))
        is_first = not words
    return lines


def _is_apart(line: _Line) -> bool:
    is_forced = line.is_first and re.match(r"\.\w|[#=>]", line.text)
    return bool(
        is_forced
        or is_slugline(line.text)
        or (TRANSITION.fullmatch(line.text.upper()) and line.is_first)
    )


def _margin(lines: list[_Line]) -> int:
    """Of the action, which is that of the scene headings."""
    indents = Counter(line.indent for line in lines if is_slugline(line.text))
    return max(indents, key=indents.__getitem__) if indents else min(each.indent for each in lines)


def _indented_cues(lines: list[_Line]) -> set[int]:
    margin = _margin(lines) if lines else 0
    return {
        number
        for number, (line, following) in enumerate(pairwise(lines))
        if margin + LEAST_STEP <= following.indent < line.indent
        and line.indent >= margin + 2 * LEAST_STEP
        and is_a_cue(line.text.upper())
        and not _is_apart(line)
    }


def _end_of_title_page(marked: list[str]) -> int:
    """A centred title has a credit under it, and both come before the first heading."""
    opening = (
        k for k, line in enumerate(marked) if is_slugline(line) or line.upper().startswith("FADE")
    )
    first = next(opening, 0)
    has_credit = any(re.search(r"^!?(?:\w+ )?by\b", line, re.I) for line in marked[:first])
    return first if has_credit else 0
