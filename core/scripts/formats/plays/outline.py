"""The headings of a stage play, and the paragraphs between them."""

import math
import re
from enum import Enum
from typing import NamedTuple

from ..conventions import is_slugline
from ..fountain import without_emphasis

_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_NUMERALS = {"i": 1, "v": 5, "x": 10, "l": 50}
_NUMBER = rf"(?:\d{{1,3}}|[ivxl]{{1,7}}|(?:the )?(?:{'|'.join(_CARDINALS + _ORDINALS)}))\b"
_ORDINAL = rf"(?:the )?(?:{'|'.join(_ORDINALS)})"
_STOP = r"(?: ?[.:,\u2013\u2014-]+ ?|$)"
_NUMBERED = re.compile(
    rf"(?:act (?P<act>{_NUMBER})|(?P<nth_act>{_ORDINAL}) act\b)?(?:{_STOP}| )?"
    rf"(?:scene (?P<scene>{_NUMBER})|(?P<nth_scene>{_ORDINAL}) scene\b)?(?P<stop>{_STOP})?",
    re.I,
)
_FRAME = re.compile(r"(?:the )?(prologue|epilogue|induction|interlude)\.?", re.I)
_SETTING = re.compile(rf"(?:the )?(?:scene|setting|place|at rise){_STOP}", re.I)
_CAST = re.compile(
    r"(?:the |list of )?(?:dramatis person(?:ae|\u00e6)|cast(?: of characters| list)?"
    r"|(?:characters|persons|people)(?: represented| (?:of|in) the \w+)?)(?: \(.*\))?[.:]?",
    re.I,
)
_ENDING = re.compile(
    r"(?:(?:the|slow|quick|final) )?(?:curtain(?: falls| descends)?|act[- ]drop|tableau|finis"
    r"|black ?out|end(?: of .{1,40})?)[.!]?",
    re.I,
)
_START = re.compile(r"^\W*START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\**", re.I | re.M)
_END = re.compile(r"^[ *]*END OF (?:THE |THIS )?PROJECT GUTENBERG", re.I | re.M)
_PAGE = re.compile(r"(?:[IVX]+-)(?:\d+-)?\d+\.?|-? ?\d{1,3}\.? ?-?|\[(?:pg|page) \d+\]", re.I)
_TITLE = re.compile(r"^ *Title: *(.+)", re.I | re.M)


class Level(Enum):
    ACT = 0
    SCENE = 1
    SETTING = 2
    """`SCENE: A kitchen`, with no number."""
    CAST = 3
    SLUGLINE = 4


class Heading(NamedTuple):
    level: Level
    act: str = ""
    scene: str = ""
    rest: str = ""
    """What follows it on its line."""

    @property
    def order(self) -> list[float]:
        numbers = [float(each) for each in re.findall(r"\d+", f"{self.act} {self.scene}")]
        return [math.inf] if self.act == "Epilogue" else numbers


class Line(NamedTuple):
    text: str
    """Without its marks of emphasis."""
    gap: int
    """The empty lines before it."""
    is_italic: bool
    """Whether it begins so."""


def without_licence(text: str) -> tuple[str, str]:
    """A Project Gutenberg book's own text, and the title that its header gives."""
    start = _START.search(text)
    title = _TITLE.search(text, 0, start.start()) if start else None
    body = text[start.end() :] if start else text
    end = _END.search(body)
    return body[: end.start()] if end else body, title[1].strip() if title else ""


def lines_in(text: str) -> list[Line]:
    lines, gap = [], 2
    for raw in text.split("\n"):
        typed = " ".join(raw.split())
        # Italics run over the ends of lines, so their marks do not pair.
        plain = without_emphasis(re.sub(r"_|</?[ib]>|^#+ |\\(?=[\[\]])|\\$", "", typed)).strip()
        plain = "" if _PAGE.fullmatch(plain) else plain
        if plain:
            lines.append(Line(plain, gap, bool(re.match(r"_|<i>|\*[^* ]", typed))))
        gap = 0 if plain else gap + 1
    return lines


def heading_in(line: str) -> Heading | None:
    if _CAST.fullmatch(line):
        return Heading(Level.CAST)
    if frame := _FRAME.fullmatch(line):
        return Heading(Level.ACT, frame[1].title())
    if is_slugline(line) and line[3:4] in {".", "/"}:
        return Heading(Level.SLUGLINE, rest=line)
    bracket = line[0] if line[:1] in {"(", "["} else ""
    line = line.removeprefix(bracket)
    if setting := _SETTING.match(line):
        return Heading(Level.SETTING, rest=bracket + line[setting.end() :])
    found = _NUMBERED.match(line)
    assert found is not None  # every part of it is optional
    act, scene = found["act"] or found["nth_act"], found["scene"] or found["nth_scene"]
    is_closed = found["stop"] is not None or not found[0][-1:].isalnum()
    if not (act or scene) or not (is_closed or found[0].isupper()):
        return None
    rest = bracket + line[found.end() :].strip()
    level = Level.ACT if act else Level.SCENE
    return Heading(level, _label("Act", act), _label("Scene", scene), rest)


def is_an_ending(line: str) -> bool:
    return bool(_ENDING.fullmatch(line.strip("()[] ")))


def _label(noun: str, number: str | None) -> str:
    if not number:
        return ""
    word = number.lower().removeprefix("the ")
    for words in (_CARDINALS, _ORDINALS):
        if word in words:
            return f"{noun} {words.index(word) + 1}"
    if word.isdecimal():
        return f"{noun} {int(word)}"
    values = [_NUMERALS.get(letter, 0) for letter in word]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return f"{noun} {sum(-value if value < after else value for value, after in pairs)}"
