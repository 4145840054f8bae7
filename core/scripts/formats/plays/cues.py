"""Finds who speaks in a stage play. Its layout is the one that most of its paragraphs keep to."""

import re
from collections import Counter
from enum import Enum
from typing import NamedTuple

from ....english import ABBREVIATIONS
from ....vocabulary.nouns import squashed
from ..conventions import TRANSITION
from .outline import Line, heading_in, is_an_ending

MOST_WORDS = 6
COMMON_ENOUGH = 0.2  # of the votes of the commonest mark, for another to count too
_WORD = rf"(?:(?i:{'|'.join(ABBREVIATIONS)})\. ?|[A-Z]\. (?=[A-Z]{{2}})|[\w#&/'\u2019-]+?,? )"
_CUE = re.compile(
    rf"(?P<name>{_WORD}{{0,{MOST_WORDS - 1}}}?[\w#'\u2019]+(?:[-/]\w+)*)"
    rf"(?P<mark> ?:|(?<!\bM[rR])(?<!\bM[rR][sS])\.(?!\.)|,? ?(?=[(\[])| ?(?:--|\u2014|\u2013)|$)"
)
_ENDS_ABBREVIATED = re.compile(rf"\b(?:{'|'.join(ABBREVIATIONS)})$", re.I)
_JOINS = {"and", "&", "of", "the", "in", "de", "von", "van", "der", "la", "le"}
_NOBODY = re.compile(
    r"(?:enter|exit|exeunt|re-enter|to|aside)\b.*|time|period|note|footnote|title|author|by|contents|preface"
    r"|copyright|yes|no|oh|ah|well|why|what|so|now|then|good|pause|beat|song|intermission|interval|i|[ivx\d]+",
    re.I,
)


class Mark(Enum):
    """What follows the name."""

    COLON = ":"
    STOP = "."
    DASH = "-"
    BRACKET = "("
    NOTHING = ""
    """The speech begins on the next line."""


class Cue(NamedTuple):
    name: str
    rest: str
    mark: Mark


def find_cues(lines: list[Line]) -> dict[int, Cue]:
    """By the places of their lines."""
    is_cased = any(line.text != line.text.lower() for line in lines)
    found = {k: cue for k, line in enumerate(lines) if (cue := _cue_in(line.text, is_cased))}
    counts = Counter(squashed(cue.name) for cue in found.values())
    usual = [k for k, cue in found.items() if counts[squashed(cue.name)] > 1] or list(found)
    # Where speeches have empty lines between them, a name that begins another line was wrapped.
    if 2 * sum(lines[k].gap > 0 for k in usual) > len(usual):
        found = {k: cue for k, cue in found.items() if _may_begin(lines, k, cue)}
        usual = [k for k in usual if k in found]
    if 2 * sum(lines[k].is_italic for k in usual) < len(usual):
        found = {k: cue for k, cue in found.items() if not lines[k].is_italic}
    # `Elsinore. A platform.` says where a scene is.
    spoken = {cue.name for k, cue in found.items() if not _is_under_a_heading(lines, k)}
    found = {
        k: cue
        for k, cue in found.items()
        if cue.name in spoken or cue.mark != Mark.STOP or cue.name.isupper()
    }
    usual = [k for k in usual if k in found]
    marks = Counter(found[k].mark for k in usual if found[k].mark != Mark.BRACKET)
    least = COMMON_ENOUGH * max(marks.values(), default=0)
    kept = {Mark.BRACKET, *(mark for mark in marks if marks[mark] >= least)}
    in_capitals = 2 * sum(found[k].name.isupper() for k in usual) > len(usual)
    typical = {k: cue for k, cue in found.items() if cue.mark in kept}
    speakers = _speakers(list(typical.values()), lines, in_capitals)
    return {
        k: cue
        for k, cue in found.items()
        if _is_among(cue.name, speakers)
        and (k in typical or _is_a_slip(cue, counts))
        and (not in_capitals or _has_capitals(cue.name) or _is_a_small_part(cue, lines[k]))
        and not _is_a_subject(cue)
    }


def _cue_in(text: str, is_cased: bool) -> Cue | None:
    found = _CUE.match(text)
    if found and _ENDS_ABBREVIATED.search(found["name"]) and found["mark"] == ".":
        # `Dr.` is a part of the name, unless it is the whole of it.
        longer = _CUE.match(text, found.end() + 1)
        found = longer or found
    if not found or heading_in(text) or is_an_ending(text) or TRANSITION.fullmatch(text):
        return None
    name, rest = text[: found.end("name")], text[found.end() :].strip()
    is_prose = any(word[0].islower() and word not in _JOINS for word in name.split())
    if _NOBODY.fullmatch(name) or (is_cased and (is_prose or name[0].islower())):
        return None
    sign = found["mark"].strip(" ,")
    if not rest:
        return Cue(name, "", Mark.NOTHING)
    return Cue(name, rest, {":": Mark.COLON, ".": Mark.STOP, "": Mark.BRACKET}.get(sign, Mark.DASH))


def _may_begin(lines: list[Line], place: int, cue: Cue) -> bool:
    """A paragraph's first line, or one after a heading, or one whose empty line was forgotten."""
    if lines[place].gap:
        return True
    before = lines[place - 1].text
    is_plain = cue.name.isupper() and not before.isupper() and cue.mark == Mark.COLON
    return bool(heading_in(before)) or (is_plain and before[-1] in ".!?)]")


def _is_under_a_heading(lines: list[Line], place: int) -> bool:
    return place > 0 and not lines[place].gap and bool(heading_in(lines[place - 1].text))


def _has_capitals(name: str) -> bool:
    """As `McCOY` and `TOM and ANN` have too."""
    first = name.split()[0]
    return (len(first) < 4 or not first.istitle()) and 2 * sum(map(str.isupper, name)) > sum(
        map(str.islower, name)
    )


def _speakers(cues: list[Cue], lines: list[Line], in_capitals: bool) -> set[str]:
    """Without capitals or a colon, a name that begins one speech alone must be met elsewhere."""
    counts = Counter(squashed(cue.name) for cue in cues)
    words = Counter(word for line in lines for word in re.findall(r"\w+", line.text))
    speakers = set()
    for cue in cues:
        is_marked = cue.mark == Mark.COLON or (in_capitals and _has_capitals(cue.name))
        last = re.findall(r"\w+", cue.name)[-1:]
        is_met = any(words[word] > 1 or words[word.upper()] > word.isupper() for word in last)
        if counts[squashed(cue.name)] > 1 or is_marked or is_met:
            speakers.add(squashed(cue.name))
    # One word that begins two sentences makes no play.
    is_sure = in_capitals or len(speakers) > 1 or any(cue.mark == Mark.COLON for cue in cues)
    return speakers if is_sure else set()


def _is_among(name: str, speakers: set[str]) -> bool:
    several = re.split(r",? (?:and|&) |, |/", name, flags=re.I)
    return squashed(name) in speakers or all(squashed(each) in speakers for each in several)


def _is_a_small_part(cue: Cue, line: Line) -> bool:
    """Some editions keep capitals for the named, and print `First Witch` without."""
    return cue.mark == Mark.COLON or line.text == cue.name


def _is_a_slip(cue: Cue, counts: Counter[str]) -> bool:
    """A speaker's name in capitals, with a stop for a colon or the like."""
    is_usual = counts[squashed(cue.name)] > 2 and cue.name.isupper()
    return is_usual and cue.mark in {Mark.COLON, Mark.STOP}


def _is_a_subject(cue: Cue) -> bool:
    """`TOM (a tall man) comes in.` is a direction."""
    after = re.match(r"\([^()]*\),? (\w+)", cue.rest) if cue.mark == Mark.BRACKET else None
    return bool(after and after[1].islower() and not cue.name.islower() and after[1].endswith("s"))
