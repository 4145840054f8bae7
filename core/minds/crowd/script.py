"""Reads a crowd script, and the places that it speaks of, in the format of Barros and others."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from lark import Lark, Token, UnexpectedInput

from ...world.arrays import Floats, length
from ...world.clock import Clock
from ...world.groups import (
    MOST_EVENTS,
    MOST_GROUPS,
    NO_TARGET,
    Cue,
    Emotion,
    Group,
    Nature,
    Reaction,
    Response,
)
from ...world.messages import OffbookError
from ...world.spelling import nearest_spelling, plain
from ...world.stage import Character, Text

MOST_LETTERS = 1_000_000
MOST_AGENTS = MOST_FRAMES = 1_000_000
FURTHEST = 1e7  # centimetres
ESCAPE_AREAS = "ESCAPE_AREAS"
NEARLY_THERE = 3.0  # metres, which is too short a way to run
TO_METRES = 0.01 * np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)])  # from centimetres, with Y up
BOX_CORNERS = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])
BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
HABITS: dict[str, dict[str, bool]] = {
    "ADAPTABILITY": {"spreads": True},
    "FLOCKING": {"together": True},
    "GOAL_CHANGING": {"changes_goal": True},
    "COLLISION_AVOIDANCE": {},  # nobody goes without it
}
_GRAMMAR = r"""
start: ("CROWD_SCRIPT"i | "END_OBJECTS_INFO"i | group | event | reaction | place | obstacle)*
group: NAME "GROUP_NATURE"i NAME _setting* "END_GROUP"i
_setting: size | path | habits | leader | follows | attraction | repulsion | split
size: "NB_AGENTS"i NUMBER
path: "PATH_DEFINITION"i "FROM"i NAME ("TO"i NAME)+
habits: "GROUP_BEHAVIOR"i NUMBER NAME*
leader: "LEADER"i NAME
follows: "FOLLOWING"i NAME
attraction: "ATTRACTION"i NAME
repulsion: "REPULSION"i NAME
split: "SPLIT"i NUMBER
event: NAME "WHO"i who "WHEN"i "FRAMES"i NUMBER NUMBER
who: "ALL"i | "GROUPS"i NUMBER NAME+
reaction: NAME NAME (goto | flee | look | play | feel)+ "END_REACTION"i
goto: "GOTO"i NUMBER NAME+
flee: "FLEE"i NAME
look: "LOOK_AT"i NAME
play: "PLAY"i NAME
feel: "CHANGE_EMOTION"i NAME
place: NAME "POS"i vector ("ROT"i vector)?
obstacle: NAME ("BOUDING_BOX"i | "BOUNDING_BOX"i) vectors _mesh?
_mesh: "LIST_OF_VERTEX"i vectors "LIST_OF_FACES"i vectors
vectors: vector* | /<[^<>\n]*>/
vector: "(" NUMBER+ ")"
NAME: /[^\W\d]\w*(\.\d+)?/
NUMBER: /[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?/
%ignore /\s+|\.\.\.|…|#[^\n]*/
"""


@dataclass
class Script:
    """Its groups and events refer to things by their place in `names`."""

    groups: list[Group] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    places: dict[str, Floats] = field(default_factory=dict)
    obstacles: dict[str, Floats] = field(default_factory=dict)
    """Triangles."""

    def noun_of(self, place: str) -> str:
        """So that the camera's events can speak of ESCAPE_AREAS too."""
        exits = (k for cue in self.cues for reaction in cue.reactions for k in reaction.targets)
        return "escape area" if place in (self.names[k] for k in exits) else "place"


def read_script(texts: list[Text], clock: Clock, known: list[str]) -> Script:
    """`known` are the names that the scene has, beyond the places in the texts."""
    reader = _Reader(clock, known)
    entries = [(text.name, entry) for text in texts for entry in _parse(text).children]
    for kind in ("place", "obstacle", "group", "event", "reaction"):
        for reader.source, entry in entries:
            if entry.data == kind:
                getattr(reader, kind)(*entry.children)
    if not reader.script.groups and not reader.script.cues:
        raise OffbookError(
            f'"{texts[0].name}" has no group and no event. Begin a group with a line such as '
            '"GR_0 GROUP_NATURE AUTONOMOUS".',
            source=texts[0].name,
        )
    return reader.script


def _parse(text: Text) -> Any:
    if len(text.body) > MOST_LETTERS:
        problem = f'"{text.name}" is over the limit of {MOST_LETTERS:,} letters. Shorten it.'
        raise OffbookError(problem, source=text.name)
    parser = _parser()
    try:
        return parser.parse(text.body)
    except UnexpectedInput as error:
        found = str(getattr(error, "token", None) or getattr(error, "char", ""))
        expected = getattr(error, "expected", ())
        words = ", ".join(sorted(word for word in expected if word[0].isalpha()))
        problem = f'"{found[:40]}" does not belong here' if found else "the text ends too soon"
        line = max(error.line, 1)
        remedy = f"It needs one of: {words}" if hasattr(error, "token") else "Take it out"
        raise OffbookError(
            f"{text.name}, line {line}: {problem}. {remedy}.",
            source=text.name,
            line=line,
        ) from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


class _Reader:
    def __init__(self, clock: Clock, known: list[str]) -> None:
        self.script, self.source = Script(), ""
        self._clock, self._known = clock, known

    def place(self, name: Token, position: Any, _facing: Any = None) -> None:
        self.script.places[str(name)] = self._points(name, [position])[0]

    def obstacle(self, name: Token, *parts: Any) -> None:
        """One whose shape is left out, as `<List>`, is skipped."""
        box, *mesh = ([v for v in part.children if not isinstance(v, Token)] for part in parts)
        if mesh and all(mesh):
            points = self._points(name, mesh[0])
            last = len(points) - 1
            faces = [[self._whole(k, 0, last) for k in face.children] for face in mesh[1]]
        elif len(box) == 2:
            low, high = self._points(name, box)
            points, faces = low + BOX_CORNERS * (high - low), [list(face) for face in BOX_FACES]
        else:
            return
        fans = [(face[0], *face[k : k + 2]) for face in faces for k in range(1, len(face) - 1)]
        self.script.obstacles[str(name)] = points[np.array(fans, dtype=int).reshape(-1, 3)]

    def group(self, name: Token, nature: Token, *lines: Any) -> None:
        groups = self.script.groups
        if len(groups) == MOST_GROUPS or any(plain(each.name) == plain(name) for each in groups):
            raise self._error(
                name, f"groups need names of their own, and are {MOST_GROUPS} at most."
            )
        group = Group(str(name), 1, Nature[self._one_of(nature, list(Nature.__members__))])
        for line in lines:
            group = replace(group, **self._settings(line.data, *line.children))
        groups.append(group)

    def _settings(self, kind: str, first: Token, *rest: Token) -> dict[str, Any]:
        match kind:
            case "size":
                return {"size": self._whole(first, 1, MOST_AGENTS)}
            case "path":
                return {"origin": self._thing(first), "stops": tuple(map(self._thing, rest))}
            case "habits":
                habits = [HABITS[self._one_of(word, list(HABITS))] for word in rest]
                listed = {name: value for habit in habits for name, value in habit.items()}
                return {"together": False} | listed
            case "follows":
                return {"follows": str(first)}
            case "split":
                return {"splits_at": self._seconds(first)}
        return {str(kind): self._thing(first)}

    def event(self, name: Token, who: Any, first: Token, last: Token) -> None:
        start, end = self._seconds(first), self._seconds(last)
        if end <= start:
            raise self._error(
                last, f"the event ends on frame {last}, before it begins. Swap the two."
            )
        if len(self.script.cues) == MOST_EVENTS:
            raise self._error(name, f"there may be {MOST_EVENTS} events at most. Take some out.")
        groups = [*(group.name for group in self.script.groups), *self._known]
        names = tuple(self._one_of(word, groups) for word in who.children[1:])
        self.script.cues.append(Cue(str(name), (), names, start, duration=end - start))

    def reaction(self, _name: Token, event: Token, *lines: Any) -> None:
        cues = self.script.cues
        names = [cue.name for cue in cues]
        number = names.index(self._one_of(event, names))
        reactions = (self._reaction(cues[number], line.data, *line.children) for line in lines)
        cues[number] = replace(cues[number], reactions=(*cues[number].reactions, *reactions))

    def _reaction(self, cue: Cue, kind: str, first: Token, *rest: Token) -> Reaction:
        match kind:
            case "goto":
                return Reaction(
                    Response.GO_TO, tuple(k for word in rest for k in self._areas(word, cue))
                )
            case "play":
                return Reaction(Response.PLAY, clip=plain(first))
            case "feel":
                emotion = Emotion[self._one_of(first, list(Emotion.__members__))]
                return Reaction(Response.FEEL, emotion=emotion)
        return Reaction(Response[kind.upper()], (self._thing(first),))

    def _areas(self, word: Token, cue: Cue) -> list[int]:
        """All whose names are the word and a number. ESCAPE_AREAS is otherwise the places."""
        stem = plain(word).removesuffix("s")
        names = [*self.script.places, *self._known]
        alike = [
            name for name in names if plain(name).rstrip("0123456789. ").removesuffix("s") == stem
        ]
        if not alike and word.upper() == ESCAPE_AREAS:
            alike = self._escapes(cue)
        return [self._thing(word.update(value=name)) for name in dict.fromkeys(alike or [word])]

    def _escapes(self, cue: Cue) -> list[str]:
        """Nobody escapes to where they stand, so a place that a group has come to is left out."""
        script, who = self.script, set(map(plain, cue.who))
        reached = set()
        for group in script.groups:
            path = [script.names[k] for k in (group.origin, *group.stops) if k != NO_TARGET]
            is_told = not who or plain(group.name) in who
            if is_told and path and all(name in script.places for name in path):
                legs = np.diff([script.places[name] for name in path], axis=0)
                if length(legs).sum() - NEARLY_THERE <= Character.speed * cue.start:
                    reached.add(path[-1])
        return [name for name in script.places if name not in reached] or list(script.places)

    def _thing(self, word: Token) -> int:
        name = self._one_of(word, [*self.script.places, *self._known])
        if name not in self.script.names:
            self.script.names.append(name)
        return self.script.names.index(name)

    def _one_of(self, word: Token, names: list[str]) -> str:
        for name in names:
            if plain(name) == plain(word):
                return name
        hint = nearest_spelling(str(word), names, "Define it, or check its spelling.")
        raise self._error(word, f'"{word[:40]}" is not known here.{hint}')

    def _seconds(self, frame: Token) -> float:
        return self._clock.seconds(self._whole(frame, 0, MOST_FRAMES))

    def _whole(self, number: Token, least: int, most: int) -> int:
        value = float(number)
        if not (least <= value <= most and value.is_integer()):
            raise self._error(
                number, f"{number[:20]} must be a whole number from {least} to {most:,}."
            )
        return int(value)

    def _points(self, name: Token, vectors: list[Any]) -> Floats:
        rows = [[float(number) for number in vector.children] for vector in vectors]
        if any(len(row) != 3 for row in rows) or not np.abs(rows).max() <= FURTHEST:
            raise self._error(name, f"each point of {name} needs three numbers, within 100 km.")
        return np.array(rows) @ TO_METRES

    def _error(self, word: Token, problem: str) -> OffbookError:
        line = word.line or 0
        return OffbookError(f"{self.source}, line {line}: {problem}", source=self.source, line=line)
