"""A noun phrase, and what can go wrong with one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...world.messages import Level

MOST_LISTED = 4


@dataclass(frozen=True)
class Phrase:
    text: str
    """As it was typed, without its qualifiers."""
    words: tuple[str, ...] = ()
    """Plain: adjectives and then a noun, or the parts of a name."""
    determiner: str = ""
    quantity: str | int = ""
    pronoun: str = ""
    owner: "Phrase | None" = None
    meant: tuple[int, ...] = ()
    """The things, where they are known already."""
    also: tuple["Phrase", ...] = ()
    """Those that `and` joins to it."""
    qualifiers: tuple["Qualifier", ...] = ()
    """In the order typed. Each may describe this phrase or the qualifier before it."""

    @property
    def whole_text(self) -> str:
        joined = " and ".join([self.text, *(each.whole_text for each in self.also)])
        return " ".join([joined, *(each.text for each in self.qualifiers)])

    def qualified(self, qualifiers: Iterable["Qualifier"]) -> "Phrase":
        return replace(self, qualifiers=(*self.qualifiers, *qualifiers))


class Qualifier(NamedTuple):
    relation: str
    phrase: Phrase
    written: str = ""
    """The preposition as it was typed."""
    binds: bool = False
    """It followed `that is`, so it describes a thing and is no destination."""

    @property
    def text(self) -> str:
        return f"{self.written or self.relation} {self.phrase.whole_text}".strip()


class Note(NamedTuple):
    level: Level
    text: str
    phrase: str = ""
    choices: tuple[str, ...] = ()
    """The names of what an ambiguous phrase might mean."""


class Refusal(Exception):
    """Why something cannot be acted, and the remedy. It follows "Line 4: "."""


class Lacking(Refusal):
    """The scene has no such thing."""


class Misplaced(Refusal):
    """There is such a thing, but not where the phrase says."""


class Unmet(Refusal):
    """Nothing meets a phrase that was exact, so no looser reading of it may be tried."""


def listed(names: list[str], last: str = "and") -> str:
    if len(names) > MOST_LISTED:
        names = [*names[: MOST_LISTED - 1], f"{len(names) - MOST_LISTED + 1} more"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)
