"""The journal: what each row was told and when it got there, for a later bake to play again."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints

MOST_ENTRIES = 2_000_000
UNIT = 0.01  # metres, of an entry's point


class Column(IntEnum):
    STEP = 0
    ROW = 1
    KIND = 2
    VALUE = 3  # a digest of what it was told, or else its order's verb
    ABOUT = 4  # an entity, or -1
    PROP = 5  # the same
    X = 6
    Y = 7
    Z = 8


class Entry(IntEnum):
    """The numbers are stored."""

    TOLD = 0
    CHOSE = 1
    """As `TOLD`, by a mind that reacts to what it notices."""
    MANNER = 2
    """Its gesture or its hurry changed."""
    ARRIVED = 3
    FINISHED = 4
    FAILED = 5
    APPROACHED = 6
    PERFORMED = 7
    OPENED = 8
    """A door that was in its way."""
    ATE = 9
    STALLED = 10
    """For so many steps, as the shot ended."""
    KEYED = 11
    """From here on it went where its own keys took it."""


class Complaint(NamedTuple):
    """A warning about an order, without the name or the line, which an edit may change."""

    character: int
    step: int
    words: str
    remedy: int = 0
    values: tuple[float, ...] = ()


def no_entries() -> Ints:
    return np.zeros((0, len(Column)), dtype=np.int32)


class Journal:
    def __init__(self) -> None:
        self._step, self._count = 0, 0
        self._blocks: list[Ints] = []

    def turn_to(self, step: int) -> None:
        self._step = step

    def add(
        self,
        rows: Ints | int,
        kind: Ints | int,
        value: Ints | int = 0,
        about: Ints | int = -1,
        prop: Ints | int = -1,
        point: Floats | float = 0.0,
    ) -> Ints:
        """Returns the new entries."""
        block = np.empty((np.size(rows), len(Column)), dtype=np.int32)
        for column, values in enumerate((self._step, rows, kind, value, about, prop)):
            block[:, column] = values
        block[:, Column.X :] = np.rint(np.divide(point, UNIT))
        self._count += len(block)
        if self._count <= MOST_ENTRIES:
            self._blocks.append(block)
        return block

    def entries(self) -> Ints | None:
        """In order of time. None if there were too many to keep."""
        return np.vstack([no_entries(), *self._blocks]) if self._count <= MOST_ENTRIES else None
