"""A beat is a stretch of the action that one idiom can film."""

from typing import NamedTuple

from ..idioms import Occasion
from ..vocabulary import Framing, Rule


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


class Duty(NamedTuple):
    """Somebody has to be seen at some time in a stretch."""

    row: int
    frames: range
    rule: Rule | None
    """With none, it is only better that they be seen."""
