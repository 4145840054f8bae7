"""Reads a camera script: idioms, and events to watch for. The styles are such scripts."""

import math
import unicodedata
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, UnexpectedInput

from ..world.messages import OffbookError
from ..world.presets import presets
from ..world.spelling import nearest_spelling
from ..world.stage import Text
from .brief import CLASSICAL, Watch
from .language import TERMS, Wording, parse_shot
from .vocabulary import Framing

STYLES = "film_styles"
"""The presets' folder."""
MOST_LINES, MOST_SHOTS_IN_AN_IDIOM, MOST_WATCHES = 2000, 12, 32


class Occasion(Enum):
    """What an idiom is for. The director finds these in the Take."""

    TWO_TALKING = "two talking"
    GROUP_TALKING = "three or more talking"
    WALKING = "walking"
    WALKING_AND_TALKING = "walking and talking"
    ENTERING = "entering"
    LEAVING = "leaving"
    PICKING_UP = "picking up"
    HANDING_OVER = "handing over"
    CHASING = "chasing"
    HERDING = "herding"
    SEARCHING = "searching"
    HIDING = "hiding"
    CLOSING_IN = "closing in"
    CATCHING = "catching"
    FLOCK = "a flock"
    CROWD_REACTION = "a crowd's reaction"
    CROWD = "a crowd"
    MEETING = "meeting"
    ACTING = "acting"
    WAITING = "waiting"
    EVENT = "an event"
    NEW_PLACE = "a new place"
    BLOW = "a blow"
    CONTACT = "two in contact"
    INSERT = "an insert"
    LOOKING = "looking"
    SEEN = "what is seen"
    LURING = "luring"
    INTENDING = "an intention"


TALKS = frozenset({Occasion.TWO_TALKING, Occasion.GROUP_TALKING, Occasion.WALKING_AND_TALKING})
ON_THEIR_MARKS = frozenset({Occasion.TWO_TALKING, Occasion.GROUP_TALKING, Occasion.MEETING})
FACE_TO_FACE = TALKS | ON_THEIR_MARKS | {Occasion.HANDING_OVER, Occasion.BLOW, Occasion.CONTACT}


class Role(Enum):
    """With the words that an idiom may use for each."""

    SUBJECT = "subject speaker walker newcomer actor giver chaser hider leader decoy thing"
    OTHER = "other listener companion receiver quarry seeker"
    GROUP = "group everyone flock crowd"


class Option(NamedTuple):
    """One line of an idiom: a shot that it proposes."""

    cue: str
    """`usually`, `sometimes`, `rarely`, `first`, `later`, `calm`, `tense`, `peak` or `after`."""
    seconds: float
    framing: Framing
    on: tuple[Role, ...]


@dataclass
class Script:
    idioms: dict[Occasion, list[Option]] = field(default_factory=dict)
    watches: list[Watch] = field(default_factory=list)
    handling: dict[str, float] = field(default_factory=dict)
    """Those of a Handling's fields that it sets."""


_GRAMMAR = r"""
?line: "idiom"i ":" REST -> heading
    | CUE ":" REST -> option
    | "after"i NUMBER _SECONDS? ":" REST -> reaction
    | SETTING ":" NUMBER _UNIT? "."? -> setting
    | _MODULE? "when"i name RELATION name (_LIMIT distance)? "."? -> watch
name: WORD+ | QUOTED
?distance: NUMBER _METRES?

CUE: /usually|sometimes|rarely|first|later|calm|tense|peak/i
SETTING: /pace|closer|sway|arc/i
_UNIT: /%|°|degrees?\b/i
_MODULE: /ic\s+event\s*:/i
RELATION.2: /((is|are|comes?|gets?)\s+)?(near(\s+to)?|far(\s+from)?)\b/i
_LIMIT.2: /,?\s*(within|beyond)\b/i
_SECONDS: /s(ec(ond)?s?)?\b/i
_METRES: /m(et(re|er)s?)?\b/i
NUMBER: /\d{1,6}([.,]\d+)?/
QUOTED: /"[^"]+"|“[^”]+”/
WORD: /\w([\w\-'\u2019]|\.(?=\w))*/
REST: /\S.*/
%ignore /\s+/
"""
_SETTINGS = {
    "pace": (25, 400, 0.01),
    "closer": (0, 100, 0.01),
    "sway": (0, 5, 0.01),
    "arc": (60, 360, math.pi / 180),
}
"""The least and the most that may be written, and what one is worth."""
_ROLES = {word: role for role in Role for word in role.value.split()}
_OCCASIONS = {each.value: each for each in Occasion}


def script_for(style: str, own: Text | None) -> Script:
    """The classical style, with what the chosen style and then the user's text say instead."""
    classical, chosen, users = _preset(CLASSICAL), _preset(style), read_script(own or Text("", ""))
    idioms = classical.idioms | chosen.idioms | users.idioms
    return Script(idioms, users.watches, chosen.handling | users.handling)


def read_script(text: Text) -> Script:
    lines = text.body.splitlines()
    if len(lines) > MOST_LINES:
        raise OffbookError(
            f'"{text.name}" has {len(lines):,} lines, and the limit is {MOST_LINES:,}. Shorten it.',
            source=text.name,
        )
    reader = _Reader(text.name)
    for number, line in enumerate(lines, start=1):
        try:
            reader.read(_tidied(line), number)
        except OffbookError as error:
            where = f'"{text.name}", line {number}'
            raise OffbookError(f"{where}: {error}", source=text.name, line=number) from None
    reader.check_none_is_empty()
    return reader.script


class _Reader:
    def __init__(self, source: str) -> None:
        self.script = Script()
        self._source = source
        self._headings: dict[Occasion, int] = {}

    def read(self, line: str, number: int) -> None:
        if not line:
            return
        try:
            tree = _parser().parse(line)
        except UnexpectedInput:
            raise OffbookError(
                'a line is like "Idiom: walking", "Usually: full shot on walker" or '
                '"When Mia near Door". In place of Usually may stand Sometimes, Rarely, First, '
                "Later, Calm, Tense, Peak or After 3 seconds."
            ) from None
        parts: list[Any] = tree.children
        match tree.data:
            case "heading":
                self._begin(str(parts[0]), number)
            case "option":
                self._add(parts[0].lower(), 0.0, parse_shot(str(parts[1])))
            case "reaction":
                self._add("after", _number(parts[0]), parse_shot(str(parts[1])))
            case "setting":
                self._set(parts[0].lower(), _number(parts[1]))
            case "watch":
                self._watch(parts, number)

    def check_none_is_empty(self) -> None:
        for occasion, number in self._headings.items():
            if not self.script.idioms[occasion]:
                raise OffbookError(
                    f'"{self._source}", line {number}: the idiom "{occasion.value}" has no shots. '
                    'Add a line such as "Usually: medium shot on subject", or take it out.',
                    source=self._source,
                    line=number,
                )

    def _begin(self, name: str, number: int) -> None:
        name = " ".join(name.casefold().replace("\u2019", "'").rstrip(".:").split())
        if name not in _OCCASIONS:
            hint = nearest_spelling(name, _OCCASIONS, f"There are: {', '.join(_OCCASIONS)}.")
            raise OffbookError(f'there is no idiom "{name}".{hint}')
        if earlier := self._headings.get(_OCCASIONS[name]):
            raise OffbookError(f'"{name}" is already on line {earlier}. Keep one of the two.')
        self._headings[_OCCASIONS[name]] = number
        self.script.idioms[_OCCASIONS[name]] = []

    def _add(self, cue: str, seconds: float, wording: Wording) -> None:
        if not self._headings:
            raise OffbookError('this shot belongs to no idiom. Put "Idiom: walking" or such above.')
        options = self.script.idioms[next(reversed(self._headings))]
        if len(options) == MOST_SHOTS_IN_AN_IDIOM:
            raise OffbookError(
                f"an idiom may have {MOST_SHOTS_IN_AN_IDIOM} shots at most. Take some out."
            )
        on = tuple(_role(word) for word in wording.on)
        if wording.other is not None:
            past = _role(wording.other)
            on = on or (Role.OTHER if past == Role.SUBJECT else Role.SUBJECT,)
            if past in (on[0], Role.GROUP):
                raise OffbookError("a shot is on one of the two, and over or from the other.")
        options.append(Option(cue, seconds, wording.framing, on or (Role.SUBJECT,)))

    def _set(self, name: str, value: float) -> None:
        least, most, unit = _SETTINGS[name]
        if not least <= value <= most:
            raise OffbookError(f"{name.title()} is {value:g}. Make it from {least} to {most}.")
        self.script.handling[name] = value * unit

    def _watch(self, parts: list[Any], number: int) -> None:
        if len(self.script.watches) == MOST_WATCHES:
            raise OffbookError(f"a script may have {MOST_WATCHES} events at most. Take some out.")
        who, whom = (" ".join(name.children).strip('"“”') for name in (parts[0], parts[2]))
        distance = _number(parts[3]) if len(parts) > 3 else 0.0
        where = f'"{self._source}", line {number}'
        self.script.watches.append(Watch(who, "near" in parts[1].lower(), whom, distance, where))


def _role(word: str) -> Role:
    if word.casefold() not in _ROLES:
        hint = nearest_spelling(word, [*_ROLES, *TERMS], "Use subject, other or group.")
        raise OffbookError(f'"{word}" is neither a word for a shot nor a part in an idiom.{hint}')
    return _ROLES[word.casefold()]


def _number(digits: str) -> float:
    return float(digits.replace(",", "."))


def _tidied(line: str) -> str:
    """Without its comment, and without what word processors slip in."""
    line = unicodedata.normalize("NFKC", line.partition("#")[0])
    line = line.replace("<", " ").replace(">", " ")  # as in agent<Bob>
    kinds = {"Cf": "", "Pd": "-"}
    return "".join(kinds.get(unicodedata.category(each), each) for each in line).strip()


@cache
def _preset(style: str) -> Script:
    return read_script(presets(STYLES)[style])


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="line", parser="lalr")
