"""Orders: what a character can be told. An order is one shared record; each row holds an index."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..world.arrays import Ints, Mask
from ..world.clips import NO_CLIP

HOME = -1
"""As a target: the point given with the order, or else where the character stood to begin it."""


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
    STYLE = 12
    STAND_UP = 20
    PUT_IN = 21
    PIN_UP = 22
    EAT = 23
    DRINK = 24
    POUR = 25
    OPEN = 26
    CLOSE = 27


TRAVEL = (Verb.GO_TO, Verb.FOLLOW_PATH, Verb.FOLLOW, Verb.CHASE, Verb.FLEE, Verb.WANDER)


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
    clip: int = NO_CLIP
    """The purpose of a clip to play meanwhile, as `Situation.purpose` numbers it."""
    blend: int = -1
    """For a style: which, as `Situation.blend` numbers it."""
    flies: bool = False
    """One that can fly takes off for it."""


_RECORD = np.dtype(
    [(name, int if kind is Verb else kind) for name, kind in Order.__annotations__.items()]
)
STAND_BY = 0
"""The book's first order, which is to wait."""
NO_ORDER = -1


class Orders:
    """The orders there are, and which one each character is carrying out."""

    def __init__(self, count: int) -> None:
        self.book = np.array([Order(Verb.WAIT)], dtype=_RECORD)
        self.index = np.full(count, STAND_BY)
        self.verb = np.full(count, Verb.WAIT, dtype=np.int8)
        self.target = np.full(count, HOME)
        self.focus = np.full(count, -1)
        """The entity that a style is about, or the prop to be used, if not its target."""
        self.status = np.full(count, Status.RUNNING, dtype=np.int8)
        self.fresh = np.zeros(count, dtype=bool)
        """Given, and not yet taken up."""

    def __getitem__(self, field: str) -> NDArray[Any]:
        """One field of every character's order. For `verb` and `target`, use the attributes."""
        return self.book[field].take(self.index)

    def define(self, orders: list[Order]) -> Ints:
        """Add orders to the book, and return their indices."""
        self.book = np.concatenate([self.book, np.array(orders, dtype=_RECORD)])
        return np.arange(len(self.book) - len(orders), len(self.book))

    def define_one(self, order: Order) -> int:
        return int(self.define([order])[0])

    def give(self, rows: Ints, index: Ints | int) -> None:
        """Minds do not call this: they write on their slates."""
        self.index[rows], self.status[rows], self.fresh[rows] = index, Status.RUNNING, True
        self.verb[rows], self.target[rows] = self.book["verb"][index], self.book["target"][index]
        self.focus[rows] = -1

    @property
    def is_running(self) -> Mask:
        return self.status == Status.RUNNING.value

    def running(self, *verbs: Verb) -> Mask:
        told = np.zeros(len(self.verb), dtype=bool)
        for verb in verbs:
            told |= self.verb == int(verb)
        return told & self.is_running


class OwnOrders(dict[Order, int]):
    """One mind's indices into the book. An order is defined when it is first looked up."""

    def __init__(self, orders: Orders) -> None:
        super().__init__()
        self._orders = orders

    def __missing__(self, order: Order) -> int:
        return self.setdefault(order, self._orders.define_one(order))
