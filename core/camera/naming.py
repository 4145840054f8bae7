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


class Names:
    def __init__(self, footage: Footage) -> None:
        self._footage = footage

    def mask(self, word: str, where: str) -> Mask:
        """By entity. `agent`, `group` and `place` stand for any of that kind."""
        names = self._things.names
        bare = re.sub(r"^(the|an?)\s+", "", word, flags=re.IGNORECASE)
        meanings = (
            names.called(word, by_kind=False),
            names.called(bare, by_kind=False),
            self._any_of_a_kind(bare.casefold().removesuffix("s")),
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

    @cached_property
    def _things(self) -> Things:
        return Things(self._footage.stage)

    def _any_of_a_kind(self, word: str) -> Mask:
        singles, first_target = self._footage.singles, self._things.first_target
        found = np.zeros(len(self._things), dtype=bool)
        if word in {"agent", "anyone", "anybody", "someone", "everyone", "character"}:
            found[: singles or first_target] = True
        elif word in {"group", "crowd", "member"}:
            found[singles:first_target] = True
        elif word == "place":
            found[first_target:] = [t.shape == Shape.PLACE for t in self._footage.stage.targets]
        return found
