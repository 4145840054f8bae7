"""A director's notes, which alter one character in a Take and leave the others be."""

from dataclasses import dataclass
from enum import IntEnum

from .arrays import Floats


class NoteKind(IntEnum):
    """The numbers are stored in users' files."""

    REMOVE = 0
    LOOK = 1
    DELAY = 2
    SHIFT = 3
    ROUTE = 4
    PROMOTE = 5
    RETIME = 6
    WAYPOINT = 7
    MARK = 8


MOVING = {NoteKind.DELAY, NoteKind.SHIFT, NoteKind.ROUTE}
PINNED = {NoteKind.RETIME, NoteKind.WAYPOINT, NoteKind.MARK}
"""These are about one beat, and reach the Stage as its pins."""


@dataclass(frozen=True, eq=False)
class Note:
    kind: NoteKind
    row: int
    seconds: float = 0.0
    offset: tuple[float, float, float] = (0.0, 0.0, 0.0)
    line: Floats | None = None
    model: int = 0
    """A crowd member's new place in its cast."""
    stand_in: int | None = None
    """The row of a single character that plays the part instead."""
