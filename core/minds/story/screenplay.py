"""Reads the Fountain format (fountain.io/syntax) into scenes of speeches and action."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .words import lines_of

_HEADING = re.compile(
    r"(?:\.(?=[^.\s])|(?:int\.?/ext|ext\.?/int|i/e|int|ext|est)(?:[. ]+|$))(.*)", re.I
)
_BETWEEN_PARTS = re.compile(r"(?:^|\s+)[-\u2013\u2014]+\s+|--+|\s*#[\w.-]+#\s*$")
_UNSEEN_SPEAKER = re.compile(r"\((V\.?O|O\.?S|O\.?C)\.?\)", re.I)
_EXTENSION = re.compile(r"\([^)]*\)?")
_IN_CAPITALS_TOO = re.compile(r"\b(?:Mc|Mac|De|Di|La|Le|Van|Von)(?=[A-Z])|(?<=\d)[a-z]+|\u00df")
_TRANSITION = re.compile(
    r""".*\bTO:
    | .*\b(?:FADES?|CUT|DISSOLVE|WIPE|INTERCUT|MONTAGE|FLASHBACK|SUPER|SUPERIMPOSE|TITLES?|INSERT
          |SCREEN|LATER|(?:OVER|ON|TO)\ BLACK|(?:CLOSE|ANGLE|OPEN)\ ON)\b.*:
    | (?:\w+\ )?(?:FADE|CUT|DISSOLVE|WIPE|IRIS)\ (?:IN|OUT|UP|(?:TO|FROM)(?:\ BLACK|\ WHITE)?)[.:]*
    | (?:OVER\ BLACK|BLACK\ ?OUT|THE\ END|BACK\ TO\ SCENE|\(?CONTINUED\)?)[.:]*""",
    re.VERBOSE,
)
_TITLE_KEY = re.compile(r"(title|credit|authors?|source|draft date|date|contact|notes):", re.I)
_UNSEEN = re.compile(r"/\*(?:(?!/\*).)*?\*/|\[\[(?:(?!\[\[).)*?\]\]", re.DOTALL)
_OUTLINE = re.compile(r"#(?!\d)|=|>")
# Marks count only in pairs round words, so `f***` and `my_file` have none.
_EMPHASIS = re.compile(
    r"(?<![^\W_])(?<![\\*])(\*{1,3}|(?<!_)_)(?=[^\s*]|(?<=_)\*)(.{1,500}?)(?<![\s\\])\1(?![^\W_])"
)
_ESCAPE = re.compile(r"\\(?=[*_])")
_SENTENCE_END = re.compile(
    r"(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)(?<=[.!?])\s+(?![^()]{0,200}\))", re.I
)
LONGEST_CASELESS_CUE = 16  # characters


class Speech(NamedTuple):
    speaker: str
    words: str
    direction: str
    is_dual: bool
    is_seen: bool
    """False for a voice from off screen, whose owner stays where it is."""


@dataclass
class Scene:
    heading: str = ""
    places: tuple[str, ...] = ()
    """The heading's parts, without `INT.`: where it is, from the whole to the part, and when."""
    events: list[Speech | str] = field(default_factory=list)
    """Speeches, and sentences of action."""


def scenes_in(screenplay: str) -> list[Scene]:
    scenes = [Scene()]
    for lines in _paragraphs(screenplay):
        # A transition, a heading and what follows are often typed with no empty line between.
        while lines and _is_apart(lines[0]):
            if heading := _HEADING.fullmatch(lines[0]):
                places = tuple(filter(None, _BETWEEN_PARTS.split(heading[1])))
                scenes.append(Scene(lines[0].lstrip("."), places))
            lines = lines[1:]
        if len(lines) > 1 and _is_a_cue(lines[0]):
            scenes[-1].events += _speeches(lines[0], lines[1:])
        elif len(lines) > 1 or (lines and not (lines[0].isupper() and lines[0].endswith(":"))):
            scenes[-1].events += _action(lines)
    return [scene for scene in scenes if scene.events or scene.places]


def _paragraphs(screenplay: str) -> Iterator[list[str]]:
    """Without the title page, the notes or the marks of emphasis."""
    text = _UNSEEN.sub("", "\n".join(lines_of(screenplay)))
    for number, block in enumerate(re.split(r"\n(?:[\t ]?|[\t ]{3,})\n", text.strip())):
        lines = [" ".join(_plain(line).split()) for line in block.split("\n") if line.strip()]
        if lines and not (number == 0 and _TITLE_KEY.match(lines[0])):
            yield lines


def _plain(line: str) -> str:
    for _ in ("bold", "italic", "underlined"):
        line = _EMPHASIS.sub(r"\2", line)
    return _ESCAPE.sub("", line)


def _is_apart(line: str) -> bool:
    """A heading, a transition, a section, a synopsis or a page break."""
    is_a_transition = line[0] not in "@!" and line.isupper() and _TRANSITION.fullmatch(line)
    return bool(is_a_transition or _OUTLINE.match(line) or _HEADING.fullmatch(line))


def _is_a_cue(line: str) -> bool:
    if line[0] in "@!":
        return line[0] == "@"
    name = _IN_CAPITALS_TOO.sub("", _speaker(line))
    if name.lower() != name.upper():
        return name.isupper()
    # A script with no capitals, such as Chinese or Arabic, can only be told by its brevity.
    return 0 < len(name) <= LONGEST_CASELESS_CUE and name[-1].isalnum()


def _speaker(cue: str) -> str:
    name = _EXTENSION.sub(" ", cue.removeprefix("@").removesuffix("^"))
    return " ".join(name.split()).rstrip(": ")


def _speeches(cue: str, lines: list[str]) -> list[Speech]:
    """A parenthetical begins a new one."""
    first = Speech(_speaker(cue), "", "", cue.endswith("^"), not _UNSEEN_SPEAKER.search(cue))
    speeches = [first]
    for line in lines:
        if line.startswith("(") and line.endswith(")") and ")" not in line[:-1]:
            is_dual = first.is_dual and not any(speech.words for speech in speeches)
            speeches.append(first._replace(direction=line[1:-1].strip(), is_dual=is_dual))
        else:
            words = f"{speeches[-1].words} {line.removeprefix('~')}".strip()
            speeches[-1] = speeches[-1]._replace(words=words)
    return [speech for speech in speeches if speech.words]


def _action(lines: list[str]) -> list[str]:
    kept = [line.removeprefix("!") for line in lines if not _is_apart(line) or _HEADING.match(line)]
    return [sentence for sentence in _SENTENCE_END.split(" ".join(kept)) if sentence]
