"""Orders: what a character can be told. An order is one shared record; each row holds an index."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..vocabulary.things import NOTHING
from ..world.arrays import Ints, Mask
from ..world.beats import Blocking
from ..world.clips import NO_CLIP

HOME = -1
"""As a target: the point given with the order, or else where the character stood to begin it."""
STAND_BY = 0
"""The book's first order, which is to wait. That verb's number is the same."""
NO_ORDER = -1


class Status(IntEnum):
    RUNNING = 0
    DONE = 1
    FAILED = 2


class Origin(NamedTuple):
    """Where an order came from, for messages about it."""

    goal: int = -1
    """Its place in the panel's list."""
    source: str = ""
    line: int = 0
    citation: str = ""
    """That line in words, with which a message begins."""
    place: str = ""
    """What its point is called."""
    is_pinned: bool = False
    """A note set its time, and has its own message if that cannot be met."""


class Order(NamedTuple):
    verb: int
    """The number of a `Verb`."""
    target: int = HOME
    """An index into the Stage's targets."""
    arrive: float = np.nan
    """When to be there, in seconds."""
    distance: float = 0.0
    speed: float = 0.0
    laps: int = 1
    """Of a curve. A negative number follows it from its end."""
    seconds: float = 0.0
    """For how long to sit, eat or drink. Zero is the verb's own time."""
    keeps_on: bool = False
    """It goes on until its mind ends it, even once it faces its target or its style is done."""
    by_point: bool = False
    """A prop goes as near to the order's point as its target allows."""
    clip: int = NO_CLIP
    """The purpose of a clip to play meanwhile, as `Log.purpose` numbers it."""
    blend: int = -1
    """For a style: which, as `Styles.number` numbers it."""
    flies: bool = False
    """One that can fly takes off for it."""
    walk: int = 0
    """The manner in which to go, as a place in WALKS. Zero is its own."""
    part: int = 0
    """Where on a body the hand goes, as a place in BODY_PARTS."""
    is_trial: bool = False
    """Its mind thought of it, and will think again, so failing is no fault."""
    blocking: Blocking | None = None
    origin: Origin = Origin()


_NUMBERS = slice(Order._fields.index("blocking"))
_RECORD = np.dtype(list(Order.__annotations__.items())[_NUMBERS])


class Orders:
    """The orders there are, and which one each row is carrying out."""

    def __init__(self, count: int) -> None:
        self.book: list[Order] = []
        self.verbs_in_book: list[int] = []
        self._numbers: dict[Order, int] = {}
        self._columns = np.zeros(1, dtype=_RECORD)
        self.index = np.full(count, self.number(Order(STAND_BY)))
        self.verb = np.full(count, STAND_BY, dtype=np.int16)
        self.about = np.full(count, NOTHING)
        """Its target, as an entity."""
        self.prop = np.full(count, NOTHING)
        """The target that it is to be carried out with. With none, whatever is in the hand."""
        self.point = np.zeros((count, 3))
        self.status = np.full(count, Status.RUNNING, dtype=np.int8)
        self.fresh = np.zeros(count, dtype=bool)
        """Given, and not yet taken up."""
        self.is_explained = np.zeros(count, dtype=bool)
        """A message has said what is wrong with it."""
        self.is_settled = np.zeros(count, dtype=bool)
        """It has got as near to a moving target, now at rest, as others let it."""

    def __getitem__(self, row: int) -> Order:
        return self.book[self.index[row]]

    def column(self, field: str, rows: Ints | slice = slice(None)) -> NDArray[Any]:
        """One field of some rows' orders."""
        return self.field(field, self.index[rows])

    def field(self, name: str, numbers: Ints) -> NDArray[Any]:
        """The same for orders by their numbers."""
        return self._columns[name].take(numbers)

    def number(self, order: Order) -> int:
        """Its place in the book, where it is written the first time."""
        if order not in self._numbers:
            if len(self.book) == len(self._columns):
                self._columns = np.resize(self._columns, 2 * len(self.book))
            self._numbers[order], self._columns[len(self.book)] = len(self.book), order[_NUMBERS]
            self.book.append(order)
            self.verbs_in_book = sorted({*self.verbs_in_book, order.verb})
        return self._numbers[order]

    def give(self, rows: Ints, index: Ints | int) -> None:
        """Minds do not call this: they write in their layers."""
        self.index[rows], self.status[rows], self.fresh[rows] = index, Status.RUNNING, True
        self.verb[rows] = self._columns["verb"][index]
        self.about[rows] = self.prop[rows] = NOTHING
        self.is_explained[rows] = self.is_settled[rows] = False

    def change_verb(self, row: int, verb: int) -> None:
        """For an order that turns out to mean another, about the same thing."""
        self.index[row], self.verb[row] = self.number(self[row]._replace(verb=verb)), verb

    @property
    def is_running(self) -> Mask:
        return self.status == Status.RUNNING.value
