"""A beat is a stretch of the action that one idiom can film."""

from collections.abc import Iterator
from typing import NamedTuple

from ..footage import Footage
from ..idioms import Occasion
from ..vocabulary import Framing, Rule

A_GLANCE_EVERY = 4.0  # seconds


class Beat(NamedTuple):
    occasion: Occasion | Framing
    """A framing, when somebody has asked for that very shot."""
    frames: range
    weight: float
    """What a second of it on the screen is worth. Someone walking by is worth about 0.6."""
    reason: str
    subject: int
    other: int | None = None
    group: tuple[int, ...] = ()
    scene: range | None = None
    """The whole of which it is a part, such as the conversation."""
    tension: float = 0.0
    """From 0, for everyday business, to 1, for a knockout."""
    moment: int | None = None
    """The frame that tells it best, such as that on which a blow lands."""
    is_reaction: bool = False
    """Its subject is filmed as a speaker would be, for how it takes what the other says or does."""


class Duty(NamedTuple):
    """Somebody or something has to be seen at some time in a stretch."""

    row: int
    frames: range
    rule: Rule | None
    """With none, it is only better that they be seen."""
    partner: int | None = None
    """Of a thing, who acts on it. Of that one, the thing, an insert of which will do as well."""


def together(footage: Footage, frames: range, *rows: int) -> Iterator[Duty]:
    """Duties that are best met by a shot with all of these in it."""
    every = footage.frames(A_GLANCE_EVERY)
    for part in (frames[start : start + every] for start in range(0, len(frames), every)):
        yield from (
            Duty(row, part, None) for row in rows if 2 * len(part) >= every or part == frames
        )
