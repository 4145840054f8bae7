"""Gives each speaker and each place of a screenplay the name of one object."""

import re
from collections.abc import Collection, Sequence
from itertools import count

from ...vocabulary.nouns import squashed
from ...world.semantics import Sort, Thing

PERSON, ROOM = "Person", "Room"
LONGEST_NAME = 50  # bytes. Blender 4 keeps 63, and a stand-in's parts add words to its name.
_UNNAMED = {PERSON: "Stranger", ROOM: "Location"}
_ARTICLE = re.compile(r"^(?:the|an?)\s+(?=\S)", re.I)
_LETTERS = re.compile(r"\w+(?:['\u2019]\w+)*")
_KEEPS_ITS_CAPITALS = re.compile(r"[IVX]+|.*\d.*")


class Roster:
    def __init__(self, things: Sequence[Thing], taken: Collection[str]) -> None:
        """`taken` has the names of any other objects, such as lights, that the file holds."""
        self._things = {squashed(thing.name): thing for thing in things}
        self._taken = {*map(squashed, taken), *self._things}
        self._names: dict[tuple[str, str], str] = {}
        self.declared: dict[str, str] = {}
        """The noun of each that is to be a stand-in."""

    def speaker(self, cue: str) -> str:
        return self._name(PERSON, cue)

    def place(self, parts: Sequence[str]) -> str:
        """The narrowest part of a heading that the set has, or else its first."""
        found = [thing for part in parts if (thing := self._in_the_set(ROOM, part))]
        if modelled := [thing for thing in found if not thing.is_stand_in]:
            rooms = [thing for thing in modelled if thing.sort == Sort.ROOM]
            return (rooms or modelled)[-1].name
        return self._name(ROOM, parts[0]) if parts else ""

    def _name(self, noun: str, typed: str) -> str:
        key = noun, squashed(_ARTICLE.sub("", typed))
        if key not in self._names:
            thing = self._in_the_set(noun, typed)
            name = self._names[key] = thing.name if thing else self._new_name(noun, typed)
            if thing is None or thing.is_stand_in:
                self.declared[name] = noun
        return self._names[key]

    def _in_the_set(self, noun: str, typed: str) -> Thing | None:
        for key in (squashed(typed), squashed(_ARTICLE.sub("", typed))):
            thing = self._things.get(key) if key else None
            if thing and _can_be(noun, thing):
                return thing
        return None

    def _new_name(self, noun: str, typed: str) -> str:
        """Numbered if something else has it, as when a radio speaks or a room is called Tom."""
        name = _shortened(_titled(" ".join(re.sub("[{}]", " ", typed).split())))
        name = name if squashed(name) else _UNNAMED[noun]
        for number in count(1):
            numbered = f"{name} {number}" if number > 1 else name
            thing = self._things.get(squashed(numbered))
            is_from_before = thing and thing.is_stand_in and _can_be(noun, thing)
            if squashed(numbered) not in self._taken or (
                is_from_before and numbered not in self.declared
            ):
                break
        self._taken.add(squashed(numbered))
        return numbered


def _can_be(noun: str, thing: Thing) -> bool:
    if noun == PERSON:
        return thing.sort == Sort.CHARACTER
    # A car or a house may be a place to go to, but not a cup.
    return thing.sort in {Sort.ROOM, Sort.MARK} or (thing.sort == Sort.SOLID and bool(thing.fixed))


def _titled(name: str) -> str:
    """Only what is all in capitals: `O'BRIEN'S MAN` is `O'Brien's Man`, and `R2-D2` stays."""

    def titled(match: re.Match[str]) -> str:
        word = match[0]
        if _KEEPS_ITS_CAPITALS.fullmatch(word) or not word.isupper():
            return word
        is_prefixed = word[0] in "OD" and not word[1:2].isalnum()
        return word[:2] + word[2:].capitalize() if is_prefixed else word.capitalize()

    return _LETTERS.sub(titled, name) if name.isupper() else name


def _shortened(name: str) -> str:
    if len(name.encode()) <= LONGEST_NAME:
        return name
    kept = name.encode()[:LONGEST_NAME].decode(errors="ignore")
    return kept.rpartition(" ")[0] or kept
