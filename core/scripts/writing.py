"""Writes one scene of a script as an ordinary story."""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from ..english import ABBREVIATIONS
from ..minds.story.tagging import is_keyword
from ..minds.story.words import DIRECTION, LONGEST_LINE, quoted
from ..vocabulary.nouns import squashed
from .dividing import MOST_PEOPLE
from .mentions import Mentions, Role
from .model import Remark
from .movements import Move
from .names import numbered
from .passages import Done, Implied, Passage, Said, Step
from .places import Place
from .props import Prop
from .words import NOUNS, VOICE

MOST_PROPS = 120
LONGEST_PIECE = LONGEST_LINE // 3  # characters, which leaves room for escapes and names
LONGEST_SENTENCE = 100  # words and marks
_PLAIN_NAME = re.compile(r"[^\W\d_]\w*(?:['\u2019-]\w+)*(?: [^\W\d_]\w*(?:['\u2019-]\w+)*){0,3}")
_SENTENCE_END = re.compile(
    "(?<=[.!?])" + "".join(rf"(?<!\b{title.title()}\.)" for title in ABBREVIATIONS) + " "
)
_FOUND_AT = re.compile(
    r"(?: \([^)]*\)|,[^,.]*,)? (?:sits|(?:is |are )?(?:discovered )?(?:sitting|seated|discovered))"
    r"(?: alone)? (?:on|in|at|by) (?:the|an?|his|her) ((?:\w+ ?){1,2})"
)
"""What follows a name in `Nora (50s) sits at the desk`."""
_NOT_IN_DIRECTIONS = str.maketrans(
    "[]{}\u201c\u201d\u201e\u00ab\u00bb\u2018\u2019", '()()"""""\'\'', "\\"
)


class Setting(NamedTuple):
    """Where a scene is played."""

    place: Place
    props: list[Prop]
    taken: Collection[str] = ()
    """The names of the set's other objects."""
    loose: Collection[str] = ()
    """Those who are modelled already, and have yet to be put in the place."""


class Story(NamedTuple):
    text: str
    names: dict[Role | Prop | Place, str]
    """Of all that has a body in it."""


def write_story(title: str, passages: list[Passage], roles: list[Role], setting: Setting) -> Story:
    return _Writer(passages, roles, setting).story(title)


def people_in(passages: list[Passage]) -> list[Role]:
    """Those with bodies, the leads first. Past the limit, the idle are left out before others."""
    busy = frozenset[Role]().union(*(passage.involved for passage in passages))
    met = sorted(busy | passages[0].on, key=lambda role: (-role.speeches, role.name))
    kept = set(sorted(met, key=lambda role: role not in busy)[:MOST_PEOPLE])
    return [role for role in met if role in kept]


class _Writer:
    def __init__(self, passages: list[Passage], roles: list[Role], setting: Setting) -> None:
        self._steps = [step for passage in passages for step in passage.steps]
        self._on, self._setting, self._mentions = passages[0].on, setting, Mentions(roles)
        self._taken = set(map(squashed, setting.taken))
        self._people = {role: self._new_name(role.name) for role in people_in(passages)}
        spoken = (step for step in self._steps if isinstance(step, Said))
        unseen = (said.speaker for said in spoken if self._is_unseen(said))
        self._voices = {role: self._voice_name(role) for role in dict.fromkeys(unseen)}

    def story(self, title: str) -> Story:
        place, room = self._setting.place, self._new_name(self._setting.place.name)
        props = self._prop_names()
        lines = [*_remarks(title), f"{'Exterior' if place.is_exterior else 'Room'} {_named(room)}"]
        lines += [f"{role.noun.title()} {_named(name)}" for role, name in self._people.items()]
        lines += [f"{VOICE.title()} {_named(name)}" for name in self._voices.values()]
        lines += _declared(props)
        names: dict[Role | Prop | Place, str] = {place: room}
        names.update((prop, own[0]) for prop, own in props.items())
        names.update(self._people.items())
        loose = [name for each, name in names.items() if each.name in self._setting.loose]
        away = [name for role, name in self._people.items() if role not in self._on]
        lines += [
            f"{_named(name)} in {_named(room)}" for name in loose if name not in (room, *away)
        ]
        lines += self._opening_marks(props)
        lines += [f"{_named(name)} is offstage." for name in away]
        lines += ["", *(line for step in self._steps for line in self._lines(step))]
        return Story("\n".join(lines) + "\n", names)

    def _opening_marks(self, props: dict[Prop, list[str]]) -> Iterator[str]:
        """Whoever sits somewhere as the scene opens is found there, and does not walk to it."""
        opening = takewhile(lambda step: not isinstance(step, Said), self._steps)
        text = " ".join(self._renamed(step.text) for step in opening if isinstance(step, Done))
        for role, name in self._people.items():
            start = re.search(rf"\b{re.escape(name)}\b", text)
            found = start and role in self._on and _FOUND_AT.match(text, start.end())
            nouns = {NOUNS.known(word) for word in found[1].lower().split()} if found else set()
            if prop := next((each for each in props if each.noun in nouns), None):
                relation = "on" if "seat" in NOUNS.kinds_of(prop.noun) else "at"
                yield f"{_named(name)} {relation} {_named(props[prop][0])}"

    def _new_name(self, wanted: str) -> str:
        name = numbered(wanted, self._taken)
        self._taken.add(squashed(name))
        return name

    def _is_unseen(self, said: Said) -> bool:
        return said.is_over or said.speaker not in self._people

    def _voice_name(self, role: Role) -> str:
        """One who narrates a scene that he is in must not be seen to say it.

        A voice is no object, so a radio can be both.
        """
        name = f"{role.name} VO" if role in self._people else role.name
        return numbered(name, set(map(squashed, self._people.values())))

    def _prop_names(self) -> dict[Prop, list[str]]:
        people = {squashed(role.name) for role in self._people}
        names: dict[Prop, list[str]] = {}
        for prop in self._setting.props:
            room = MOST_PROPS - sum(map(len, names.values()))
            if room > 0 and squashed(prop.name) not in people:
                names[prop] = [self._new_name(prop.name) for _ in range(min(prop.count, room))]
        return names

    def _lines(self, step: Step) -> Iterable[str]:
        match step:
            case Said():
                return self._spoken(step)
            case Done(text, subject) if subject is None or subject in self._people:
                prefix = f"{_named(self._people[subject])}: " if subject else ""
                return [f"{DIRECTION} {prefix}{piece}" for piece in _pieces(self._renamed(text))]
            case Implied(role, move) if role in self._people:
                verb = "enters" if move == Move.ENTERS else "exits"
                return [f"{_named(self._people[role])} {verb}."]
            case Done(text) | Remark(text):
                return _remarks(text)
        return ()

    def _spoken(self, said: Said) -> Iterator[str]:
        speaker = (self._voices if self._is_unseen(said) else self._people)[said.speaker]
        listener = self._people.get(said.listener) if said.listener else None
        says = f"{_named(speaker)} says " + (f"to {_named(listener)} " if listener else "")
        for number, piece in enumerate(_packed(_SENTENCE_END.split(said.words))):
            yield "Meanwhile, " * (said.is_dual and not number) + says + quoted(piece)

    def _renamed(self, text: str) -> str:
        """With each of the cast under the one name that the story knows."""
        pieces, place = [], 0
        for role, start, end in self._mentions.found_in(text):
            name = self._people.get(role, role.name)
            is_odd = not re.fullmatch(r"[\w' -]+", name)
            pieces += [_harmless(text[place:start]), f"{{{name}}}" if is_odd else name]
            place = end
        renamed = "".join([*pieces, _harmless(text[place:])])
        return renamed.replace('"', "") if renamed.count('"') % 2 else renamed


def _declared(props: dict[Prop, list[str]]) -> Iterator[str]:
    new = dict.fromkeys(prop.noun for prop in props if not prop.is_known)
    yield from (f"{'An' if noun[0] in 'aeiou' else 'A'} {noun} is a thing." for noun in new)
    for prop, names in props.items():
        yield from (f"{prop.noun.title()} {_named(name)}" for name in names)
    sided = (prop for prop in props if prop.side)
    yield from (f"{_named(props[prop][0])} at {prop.side}" for prop in sided)
    holders = {prop.noun: names[0] for prop, names in reversed(props.items())}
    for prop, names in props.items():
        if prop.support and prop.support[1] in holders.keys() - {prop.noun}:
            relation, holder = prop.support[0], _named(holders[prop.support[1]])
            yield from (f"{_named(name)} {relation} {holder}" for name in names)


def _named(name: str) -> str:
    """Plain names read better, but any other might be taken for words of the language."""
    is_plain = _PLAIN_NAME.fullmatch(name) and not any(map(is_keyword, name.lower().split()))
    return name if is_plain else f"{{{name}}}"


def _harmless(text: str) -> str:
    """What follows a hash sign would be taken for a note."""
    return text.translate(_NOT_IN_DIRECTIONS).replace("#", "No ")


def _remarks(text: str) -> list[str]:
    return [f"# {piece}" for piece in textwrap.wrap(text, LONGEST_PIECE)]


def _pieces(direction: str) -> list[str]:
    sentences = [each for sentence in _SENTENCE_END.split(direction) for each in _short(sentence)]
    return _packed(sentences)


def _short(sentence: str) -> list[str]:
    """One that is too long is broken at its strongest stops."""
    if len(re.findall(r"\w+|\S", sentence)) <= LONGEST_SENTENCE:
        return [sentence]
    middle = len(sentence) // 2
    for stop in ("; ", ", ", " ", ""):
        places = [found.start() for found in re.finditer(stop, sentence)]
        if places := [place for place in places if abs(place - middle) < middle * 0.8]:
            break
    cut = min(places, key=lambda place: abs(place - middle))
    rest = sentence[cut + len(stop) :]
    return [*_short(f"{sentence[:cut]}."), *_short(rest[:1].upper() + rest[1:])]


def _packed(sentences: list[str]) -> list[str]:
    """On as few lines as will hold them."""
    lines: list[str] = []
    for sentence in sentences:
        for piece in textwrap.wrap(sentence, LONGEST_PIECE, break_on_hyphens=False):
            if lines and len(lines[-1]) + len(piece) < LONGEST_PIECE:
                lines[-1] += f" {piece}"
            else:
                lines.append(piece)
    return lines
