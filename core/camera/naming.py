"""Finds the characters, crowds, places and things that the user's words stand for."""

import re
from functools import cached_property

import numpy as np

from ..vocabulary.percepts import missing_thing
from ..vocabulary.things import Things
from ..world.arrays import Mask
from ..world.messages import OffbookError
from ..world.stage import Shape
from .footage import Footage

AGENT, MEMBER, GROUP = "agent", "member", "group"
ANYONE = (AGENT, "anyone", "anybody", "someone", "everyone", "character")


class Names:
    def __init__(self, footage: Footage) -> None:
        self._footage = footage

    def mask(self, word: str, where: str) -> Mask:
        """By entity. `agent`, `group` and `place` stand for any of that kind."""
        names, bare = self._things.names, _bare(word)
        meanings = (
            names.called(word, by_kind=False),
            names.called(bare, by_kind=False),
            self._any_of_a_kind(bare.casefold().removesuffix("s")),
            self._by_id(bare),
            names.called(bare),
        )
        for found in meanings:
            if found.any():
                return found
        raise OffbookError(f"{where}: {missing_thing(bare, self._things)}")

    def bodies(self, word: str, where: str) -> Mask:
        """By row."""
        found = self.mask(word, where)[: self._things.first_target]
        if not found.any():
            raise OffbookError(
                f'{where}: "{word}" is not a character or a crowd, so the camera cannot watch it. '
                "Name the one who moves first."
            )
        return found

    def is_any_group(self, word: str) -> bool:
        return _bare(word).casefold().removesuffix("s") == GROUP

    def is_of_individuals(self, word: str) -> bool:
        """Whether it speaks of a crowd's members one by one, and not as a body."""
        return _bare(word).casefold().partition(" ")[0].removesuffix("s") in (*ANYONE, MEMBER)

    def _by_id(self, words: str) -> Mask:
        """`agent Bob`, `member 3` or `group 1`. Numbers count from 1, as in `Crowd #3`."""
        kind, _, which = words.casefold().partition(" ")
        footage, found = self._footage, np.zeros(len(self._things), dtype=bool)
        if kind not in (AGENT, MEMBER, GROUP) or not which:
            return found
        if not which.isdecimal():
            return self._things.names.called(which, by_kind=False)
        members = range(footage.singles, len(footage.radius))
        numbered = list(footage.stage.groups.values()) if kind == GROUP else members
        if 0 < int(which) <= len(numbered):
            found[numbered[int(which) - 1]] = True
        return found

    @cached_property
    def _things(self) -> Things:
        return Things(self._footage.stage)

    def _any_of_a_kind(self, word: str) -> Mask:
        singles, first_target = self._footage.singles, self._things.first_target
        found = np.zeros(len(self._things), dtype=bool)
        if word in ANYONE:
            found[: singles or first_target] = True
        elif word in {GROUP, "crowd", MEMBER}:
            found[singles:first_target] = True
        elif word == "place":
            found[first_target:] = [t.shape == Shape.PLACE for t in self._footage.stage.targets]
        return found


def _bare(word: str) -> str:
    return re.sub(r"^(the|an?)\s+", "", word, flags=re.IGNORECASE)
