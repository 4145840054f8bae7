"""The table of verb senses: `presets/english/senses.txt`, and the lines that a story adds to it."""

import re
from collections.abc import Container, Iterable
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from ....vocabulary.nouns import squashed
from ....vocabulary.referents import Refusal
from ....world.presets import FOLDER
from ..words import lines_of

ARROW, ANYTHING = "->", "..."
NOTHING_TO_ACT, ROUGHLY, SAME_VERB = "nothing", "roughly ", "(same)"
NO_MOTION = "no motion"
WITHOUT_A_VERB, ANY_VERB = "(no verb)", "(any other verb)"
AN_OBJECT, SOMEWHERE = "something", "somewhere"
"""After a plainer verb: what must follow the writer's, for it to mean that one."""
SLOT = re.compile(r"<([a-z]+)(?: \d)?>")
_VERB = r"(?:(?:try to |be )?[a-z]+(?:-[a-z]+)?|\([a-z ]+\))"
_VERBS = rf"{_VERB}(?: ?, ?{_VERB})* ?"
_SENSE = re.compile(rf"(?P<verbs>{_VERBS})(?::(?P<frame>[^\"]*))?{ARROW}(?P<readings>[^\"]*)")
_WORDS = r"[a-z-]+(?:\|[a-z-]+)*"
_ITEM = re.compile(
    rf"(?:(?P<prepositions>[a-z |]+?) )??"
    rf"(?:(?P<slot>{SLOT.pattern})|(?P<self>myself)"
    rf"|(?P<whose>a|my|their) (?P<nouns>{_WORDS}|<part>|<any>))"
)
_PARTICLES = re.compile(r"[a-z |]+")
_CLASS = re.compile(r"([A-Z_]+) = (\S.*)")


class Wants(Enum):
    PARTICLE = auto()
    SLOT = auto()
    """Something in the scene."""
    SELF = auto()
    WORD = auto()
    """A noun, whether or not the scene has such a thing."""
    OWN = auto()
    THEIRS = auto()


class Item(NamedTuple):
    wants: Wants
    prepositions: frozenset[str]
    """Or particles. An object's is empty."""
    slot: str = ""
    nouns: frozenset[str] = frozenset()
    is_optional: bool = False


class Sense(NamedTuple):
    frame: tuple[Item, ...]
    readings: tuple[str, ...]
    """In phrase-book words. The first that can be acted is taken."""
    is_open: bool
    """Whatever else follows the verb makes no difference."""


class Table:
    def __init__(self, lines: Iterable[str] = (), under: "Table | None" = None) -> None:
        """Its own senses come before those of the table `under` it."""
        self._senses: dict[str, list[Sense]] = {}
        self._aliases: dict[str, list[str]] = {}
        self._under = under
        for line in lines:
            self.add(line)

    def __contains__(self, verb: object) -> bool:
        is_own = verb in self._senses or verb in self._aliases
        return is_own or (self._under is not None and verb in self._under)

    def verbs(self) -> list[str]:
        own = [verb for verb in (*self._senses, *self._aliases) if verb.isalpha()]
        return own + (self._under.verbs() if self._under else [])

    def add(self, line: str) -> None:
        parts = _SENSE.fullmatch(_plain(line))
        if not parts or not all(map(str.strip, parts["readings"].split("/"))):
            raise Refusal(f"a sense is written as 'loll: on <seat> {ARROW} sit on <seat>'.")
        readings = tuple(each.strip() for each in parts["readings"].split("/"))
        items = [each.strip() for each in (parts["frame"] or "").split(",") if each.strip()]
        frame = tuple(_item(each) for each in items if each != ANYTHING)
        for verb in (each.strip() for each in parts["verbs"].split(",")):
            if parts["frame"] is None:
                self._aliases.setdefault(verb, []).append(readings[0])
            else:
                own = tuple(reading.replace(SAME_VERB, verb) for reading in readings)
                self._senses.setdefault(verb, []).append(Sense(frame, own, ANYTHING in items))

    def senses_of(self, verb: str) -> list[Sense]:
        return self._senses.get(verb, []) + (self._under.senses_of(verb) if self._under else [])

    def is_a_state(self, verb: str) -> bool:
        """Whether, short of some other sense, it has no motion."""
        senses = self.senses_of(verb)
        return any(each.is_open and each.readings == (NOTHING_TO_ACT,) for each in senses)

    def synonyms_of(self, verb: str, has_an_object: bool) -> list[tuple[str, tuple[str, ...]]]:
        """The verb, and each that it is a way of doing, with the adverbs that say which way."""
        found: dict[str, tuple[str, ...]] = {verb: ()}
        for each in (queue := [verb]):
            for plainer, *adverbs in map(str.split, self.aliases_of(each)):
                if AN_OBJECT in adverbs and not has_an_object:
                    continue
                queue += [] if plainer in found else [plainer]
                found.setdefault(plainer, (*found[each], *adverbs))
        return list(found.items())

    def aliases_of(self, verb: str) -> list[str]:
        return self._aliases.get(verb, []) + (self._under.aliases_of(verb) if self._under else [])


def is_a_sense(line: str, cast: Container[str]) -> bool:
    """`Mia -> walks to the table` is a sentence."""
    parts = _SENSE.fullmatch(_plain(line))
    return parts is not None and not any(
        squashed(each) in cast for each in parts["verbs"].split(",")
    )


@cache
def built_in_table() -> Table:
    table, classes = Table(), dict[str, str]()
    for line in lines_of((FOLDER / "english" / "senses.txt").read_text("utf-8")):
        line = line.partition("#")[0].strip()
        if named := _CLASS.fullmatch(line):
            classes[named[1]] = f"{classes.get(named[1], '')}|{named[2]}".lstrip("|")
        elif line:
            table.add(re.sub("[A-Z_]{2,}", lambda name: classes[name[0]], line))
    return table


def _plain(line: str) -> str:
    typed = line.partition("#")[0].replace("\u2192", ARROW).replace("\u2026", ANYTHING)
    return " ".join(typed.lower().split())


def _item(text: str) -> Item:
    is_optional, text = text.endswith("?"), text.removesuffix("?")
    parts = _ITEM.fullmatch(text)
    if not parts and _PARTICLES.fullmatch(text):
        return Item(Wants.PARTICLE, frozenset(text.split("|")), is_optional=is_optional)
    if not parts:
        raise Refusal(
            f"'{text}' cannot follow a verb in a sense. Write it as 'up', 'at <person>', "
            "'a step' or 'my hand'."
        )
    prepositions = frozenset((parts["prepositions"] or "").split("|"))
    if parts["slot"] or parts["self"]:
        wants = Wants.SLOT if parts["slot"] else Wants.SELF
        return Item(wants, prepositions, parts["slot"] or "", is_optional=is_optional)
    wants = {"a": Wants.WORD, "my": Wants.OWN, "their": Wants.THEIRS}[parts["whose"]]
    return Item(wants, prepositions, "", frozenset(parts["nouns"].split("|")), is_optional)
