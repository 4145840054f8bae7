"""What programs have said that they mean to do, read from a Take's decisions."""

from collections.abc import Iterable
from typing import NamedTuple

from .take import Decision

MIND, ABOUT = "intention", "about"


class Intention(NamedTuple):
    character: int
    words: str
    """Such as `lures`."""
    about: str
    """The name of whoever or whatever it concerns, if anything."""
    start: int
    end: int
    """Steps."""

    @property
    def label(self) -> str:
        return f"{self.words} {self.about}".strip()


def declared(step: int, row: int, words: str, about: str) -> Decision:
    """With no words, it ends the last."""
    return Decision(step, row, MIND, words, {ABOUT: about})


def intentions_of(decisions: Iterable[Decision], last: int) -> list[Intention]:
    """In order of time. Each lasts until its character's next, or the last step."""
    found: list[Intention] = []
    ends: dict[int, int] = {}
    own = sorted((each for each in decisions if each.mind == MIND), key=lambda each: each.step)
    for step, row, _, words, reasons in reversed(own):
        if words and step < ends.get(row, last):
            found.append(Intention(row, words, reasons[ABOUT], step, ends.get(row, last)))
        ends[row] = step
    return found[::-1]
