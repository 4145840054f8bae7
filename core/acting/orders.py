"""Orders: what a character can be told. An order is one shared record; each row holds an index."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..world.arrays import Ints, Mask

HOME = -1
"""As a target: where the character stood when it took up its present task."""


class Verb(IntEnum):
    WAIT = 0
    GO_TO = 1
    FOLLOW_PATH = 2
    FOLLOW = 3
    CHASE = 4
    FLEE = 5
    WANDER = 6
    FACE = 7
    PICK_UP = 8
    PUT_DOWN = 9
    GIVE = 10
    SIT = 11


class Status(IntEnum):
    RUNNING = 0
    DONE = 1
    FAILED = 2


class Order(NamedTuple):
    verb: Verb
    target: int = HOME
    arrive: float = np.nan
    """When to be there, in seconds."""
    distance: float = 0.0
    speed: float = 0.0
    laps: int = 1
    """Of a path. A negative number walks it from its end."""
    holds: bool = False
    """Whether to carry on facing, once facing."""
    label: int = -1
    """The panel goal that it came from."""
    stay: float = 0.0
    """Seconds to sit before standing up. With none, it is done once seated."""


_RECORD = np.dtype(
    list(zip(Order._fields, (int, int, float, float, float, int, bool, int, float), strict=True))
)
STAND_BY = 0


class Orders:
    """The orders there are, and which one each character has."""

    def __init__(self, count: int) -> None:
        self.book = np.array([Order(Verb.WAIT)], dtype=_RECORD)
        self.index = np.full(count, STAND_BY)
        self.status = np.full(count, Status.RUNNING)
        self.fresh = np.zeros(count, dtype=bool)
        """Given, and not yet taken up."""

    def __getitem__(self, field: str) -> NDArray[Any]:
        """One field of every character's order."""
        column: NDArray[Any] = self.book[field][self.index]
        return column

    def define(self, orders: list[Order]) -> Ints:
        """Add orders to the book, and return their indices."""
        self.book = np.concatenate([self.book, np.array(orders, dtype=_RECORD)])
        return np.arange(len(self.book) - len(orders), len(self.book))

    def give(self, rows: Ints, index: Ints | int) -> None:
        self.index[rows], self.status[rows], self.fresh[rows] = index, Status.RUNNING, True

    def running(self, *verbs: Verb) -> Mask:
        verb = self["verb"]
        return (self.status == Status.RUNNING) & np.any([verb == one for one in verbs], axis=0)
