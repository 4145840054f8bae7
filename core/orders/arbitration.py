"""Each mind writes what it wants on a slate of its own. On each channel, the highest one wins."""

from enum import IntEnum

import numpy as np

from ..vocabulary.things import NOTHING
from ..world.arrays import Floats, Ints, Mask
from ..world.clips import NO_CLIP
from .order import HOME, STAND_BY, Orders, Status

NO_MIND = -1
AS_ORDERED = -2
"""As a target: the one in the order's own record."""


class Rank(IntEnum):
    TABLE = 0
    GOALS = 1
    PROGRAM = 2
    STORY = 3
    REACTION = 4
    GUIDE = 5


class Slate:
    """What one mind wants of each row."""

    def __init__(self, count: int) -> None:
        self.wants = np.zeros(count, dtype=bool)
        """It has given an order, and keeps the travel channel until it releases it."""
        self.index = np.full(count, STAND_BY)
        self.target = np.full(count, AS_ORDERED)
        self.focus = np.full(count, NOTHING)
        self.point = np.full((count, 3), np.nan)
        self.status = np.full(count, Status.RUNNING, dtype=np.int8)
        """An order that waits for a higher mind is still running."""
        self.fresh = np.zeros(count, dtype=bool)
        self.gesture = np.full(count, NO_CLIP, dtype=np.int16)
        """The hands channel: the purpose of a clip to play, whatever the order."""
        self.gaze = np.full(count, NOTHING, dtype=np.int32)
        """The gaze channel: an entity to look at."""

    def give(
        self,
        rows: Ints,
        index: Ints | int,
        target: Ints | int = AS_ORDERED,
        focus: Ints | int = NOTHING,
        point: Floats | float = np.nan,
    ) -> None:
        """Give an order from the book.

        `target` replaces the order's own. `focus` is the entity that a style is about, if not its
        target. `point` is what HOME means: by default, where the row stands when it begins.
        """
        self.index[rows], self.target[rows], self.focus[rows] = index, target, focus
        self.point[rows], self.status[rows] = point, Status.RUNNING
        self.wants[rows] = self.fresh[rows] = True

    def release(self, rows: Ints) -> None:
        """Hand the travel channel back to the minds below."""
        self.wants[rows] = self.fresh[rows] = False


class Slates(dict[Rank, Slate]):
    """Made when first asked for, so that a mind that is not in the scene costs nothing."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.holder = np.full(count, NO_MIND, dtype=np.int8)
        """The rank whose order each row is carrying out."""
        self.gesture = np.full(count, NO_CLIP, dtype=np.int16)
        self.gaze = np.full(count, NOTHING, dtype=np.int32)

    def __missing__(self, rank: Rank) -> Slate:
        return self.setdefault(rank, Slate(len(self.holder)))

    def report(self, orders: Orders) -> None:
        """Tell each mind how the orders that it holds are going."""
        for rank, slate in self.items():
            news = (self.holder == int(rank)) & ~slate.fresh & (slate.status != orders.status)
            if news.any():
                slate.status[news] = orders.status[news]

    def settle(self, orders: Orders, position: Floats, home: Floats, busy: Mask) -> None:
        """Pass on the winners' orders. Whoever is `busy` first finishes reaching or sitting."""
        winner = np.full(len(self.holder), NO_MIND, dtype=np.int8)
        self.gesture[:], self.gaze[:] = NO_CLIP, NOTHING
        for rank, slate in sorted(self.items()):
            winner += slate.wants * (np.int8(rank) - winner)
            for won, asked in ((self.gesture, slate.gesture), (self.gaze, slate.gaze)):
                if asked.max() >= 0:
                    np.copyto(won, asked, where=asked >= 0)
        if busy.any():
            np.copyto(winner, self.holder, where=busy & (winner > self.holder) & orders.is_running)
        changed = winner != self.holder
        if not (changed.any() or any(slate.fresh.any() for slate in self.values())):
            return
        # An order that has ended stays, since those who gather later look for who came before.
        dropped = np.flatnonzero(changed & (winner == NO_MIND) & orders.is_running)
        orders.give(dropped, STAND_BY)
        for rank, slate in self.items():
            rows = np.flatnonzero((winner == int(rank)) & (changed | slate.fresh))
            if len(rows):
                _pass_on(slate, rows, orders, position, home)
        self.holder = winner


def _pass_on(slate: Slate, rows: Ints, orders: Orders, position: Floats, home: Floats) -> None:
    ended = slate.status[rows] != Status.RUNNING
    orders.give(rows[ended], STAND_BY)
    orders.status[rows[ended]] = slate.status[rows[ended]]
    rows = rows[~ended]
    orders.give(rows, slate.index[rows])
    aimed = rows[slate.target[rows] >= HOME]
    orders.target[aimed], orders.focus[rows] = slate.target[aimed], slate.focus[rows]
    unplaced = rows[np.isnan(slate.point[rows, 0])]
    slate.point[unplaced] = position[unplaced]
    home[rows], slate.fresh[rows] = slate.point[rows], False
