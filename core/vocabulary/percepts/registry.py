"""The percepts there are, by name."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from ...world.arrays import Floats, Ints, Mask
from ...world.messages import OffbookError
from ...world.spelling import plain
from .conditions import Scope
from .moment import Moment

NAME = re.compile(r"[^\W\d]\w*( [^\W\d]\w*)*")
KEYWORDS = frozenset({"and", "or", "not", "any", "all"})


class Noticed(NamedTuple):
    """An answer, for each who asked."""

    holds: Mask | Floats
    """Numbers only from a percept that measures. A condition always gives a mask."""
    entity: Ints
    """What each noticed, or NOTHING."""


Sense = Callable[[Moment, Ints, str, Scope], Noticed | Mask | Floats]
"""Given the moment, the entities who ask, the word in brackets and the scope."""


class About(Enum):
    """What goes in a percept's brackets."""

    NOTHING = "nothing"
    THING = "a name or a type"
    PLACE = "a place"
    WORD = "a word"
    ANYTHING = "a word, or nothing"


@dataclass(frozen=True)
class Percept:
    name: str
    sense: Sense
    description: str
    about: About = About.ANYTHING
    scope: Scope = field(default_factory=Scope)
    measures: bool = False
    """It gives a number, to be compared."""


PERCEPTS: dict[str, Percept] = {}
_BUILT_IN: set[str] = set()


def built_in(
    name: str, about: About = About.NOTHING, scope: Scope | None = None, measures: bool = False
) -> Callable[[Sense], Sense]:
    """Registers one of Offbook's own. Its docstring is what menus say of it."""

    def register(sense: Sense) -> Sense:
        PERCEPTS[name] = Percept(
            name, sense, sense.__doc__ or "", about, scope or Scope(), measures
        )
        _BUILT_IN.add(name)
        return sense

    return register


def register_percept(
    name: str, sense: Sense, *, description: str = "", measures: bool = False
) -> None:
    """Add a percept, which every table, event, story and program can then use by its name.

    `sense(moment, rows, word, scope)` returns a truth for each of the rows, or with `measures`
    a number. Registering a name again replaces it.
    """
    key = plain(name)
    if not NAME.fullmatch(key) or KEYWORDS & set(key.split()):
        raise OffbookError(
            f'"{name}" cannot name a percept. Use words made of letters and digits, other than '
            f"{', '.join(sorted(KEYWORDS))}."
        )
    if key in _BUILT_IN:
        raise OffbookError(f'"{name}" is one of Offbook\'s own percepts. Choose another name.')
    if not callable(sense):
        raise OffbookError(f'The percept "{name}" needs a function of (moment, rows, word, scope).')
    PERCEPTS[key] = Percept(key, sense, description, measures=measures)


def scripted_percepts() -> list[Sense]:
    return [percept.sense for name, percept in PERCEPTS.items() if name not in _BUILT_IN]
