"""Finds the cast in a direction, by whatever name it calls them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..english import ABBREVIATIONS, verb_of
from ..vocabulary.nouns import squashed
from ..vocabulary.pronouns import guess_pronoun
from .words import CALLINGS, NO_PROPS, NOUNS, SOMEBODY, TITLES

MOST_WORDS = 10  # in a name
_WORD = re.compile(r"#?\w+(?:['\u2019](?![sS]\b)\w+)*")


@dataclass(eq=False)
class Role:
    """One of the cast."""

    name: str
    noun: str = "person"
    aliases: set[str] = field(default_factory=set)
    """Squashed, with its own name among them."""
    speeches: int = 0
    note: str = ""
    """What the cast list says."""


class Mention(NamedTuple):
    role: Role
    start: int
    end: int


class Mentions:
    def __init__(self, roles: Iterable[Role]) -> None:
        roles = list(roles)
        self._roles = {alias: role for role in roles for alias in role.aliases}
        self._roles |= {squashed(role.name): role for role in roles}
        self.aliases = set(self._roles)
        self._found: dict[str, list[Mention]] = {}
        self._beginnings = {key[:end] for key in self._roles for end in range(len(key) + 1)}

    def called(self, name: str) -> Role | None:
        return self._roles.get(squashed(name))

    def found_in(self, text: str) -> list[Mention]:
        if text not in self._found:
            self._found[text] = self._search(text)
        return self._found[text]

    def _search(self, text: str) -> list[Mention]:
        words, mentions, place = list(_WORD.finditer(text)), list[Mention](), 0
        while place < len(words):
            role, length = self._longest(text, words, place)
            if not role:
                place += 1
                continue
            length += self._has_a_surname(text, words[place + length - 1 : place + length + 1])
            start, end = words[place].start(), words[place + length - 1].end()
            title = self._title_before(text, words, place)
            last = mentions[-1] if mentions else None
            if last and last.role is role and not text[last.end : start].strip(". "):
                mentions[-1] = last._replace(end=end)  # `SHERIFF PETERS`
            elif not title or _suits(squashed(title[0]), role):
                mentions.append(Mention(role, title.start() if title else start, end))
            place += length
        return mentions

    def _longest(
        self, text: str, words: list[re.Match[str]], place: int
    ) -> tuple[Role | None, int]:
        found: tuple[Role | None, int] = None, 0
        key = ""
        first = words[place][0]
        article = words[place - 1][0].lower() if place else ""
        for length, word in enumerate(words[place : place + MOST_WORDS], start=1):
            if length > 1 and not _is_joined(text, words[place + length - 2], word):
                break
            key += squashed(text[words[place + length - 2].end() : word.end()] if key else word[0])
            if key not in self._beginnings:
                break
            # `Will` and `the old man` are people, but not `will` or `a mark`.
            is_described = article == "the" and (word[0] in SOMEBODY or length > 1)
            is_described |= word[0] in CALLINGS and article not in {"a", "an", "another"}
            is_named = not first[0].islower() or is_described or not _is_a_word(key)
            if key in self._roles and is_named and (len(key) > 1 or not first.isascii() or place):
                found = self._roles[key], length
        return found

    def _has_a_surname(self, text: str, pair: list[re.Match[str]]) -> bool:
        """`ANN MORTON comes in`, where Morton is not only hers. `ANN SCREAMS` has none."""
        if len(pair) < 2 or pair[1].start() != pair[0].end() + 1 or text[pair[0].end()] != " ":
            return False
        word, is_prose = squashed(pair[1][0]), re.match(r",? \(?[a-z\d]", text[pair[1].end() :][:4])
        is_common = len(word) < 4 or verb_of(word) or NOUNS.known(word) or word.endswith("ly")
        is_shouted = pair[0][0].isupper() and pair[1][0].isupper()
        return bool(is_shouted and is_prose and not is_common and word not in self._roles)

    def _title_before(
        self, text: str, words: list[re.Match[str]], place: int
    ) -> re.Match[str] | None:
        before = words[place - 1] if place else None
        if not before or before[0][0].islower() or not _is_joined(text, before, words[place]):
            return None
        return before if squashed(before[0]) in TITLES else None


def _is_a_word(key: str) -> bool:
    return bool(
        verb_of(key) or NOUNS.known(key) or key in TITLES or key in NO_PROPS or len(key) < 3
    )


def _is_joined(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    between = text[first.end() : second.start()]
    if re.fullmatch(r"(?:['\u2019][sS])? ?|-| [&/] ", between):
        return between[1:2] not in {"s", "S"} or not second[0].islower()
    return between.strip() == "." and (first[0].lower() in ABBREVIATIONS or len(first[0]) == 1)


def _suits(title: str, role: Role) -> bool:
    """`Mrs Hale` is not Hale, unless the cast list or the directions say that Hale is a woman."""
    return guess_pronoun(title) != "she" or role.noun in {"woman", "girl"} or title == "miss"
