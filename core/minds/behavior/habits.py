"""What each creature remembers of its action, and how its order gets onto a slate."""

import numpy as np

from ...orders.arbitration import Rank
from ...orders.order import NO_ORDER, Order, Status
from ...orders.view import Situation
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, Ints, Mask


class Habits:
    """By row. It outlasts a change of table."""

    def __init__(self, count: int) -> None:
        self.until = np.zeros(count)
        """The second before which only an action that interrupts may take over."""
        self.focus = np.full(count, NOTHING)
        """The entity that the action is about."""
        self.shunned = np.full(count, NOTHING)
        """The last one that there was no way to."""
        self.moved_at = np.zeros(count)
        """When it last moved, or had no target to move towards."""
        self.bite_at = np.full(count, np.inf)
        self.order = np.full(count, NO_ORDER)
        self.home = np.full((count, 3), np.nan)
        """Where it first stood, which is what it roams round."""
        self._book: dict[Order, int] = {}
        self.felt: dict[str, Mask] = {}
        """By drive: who has been given a first level."""

    def indices_of(self, situation: Situation, orders: list[Order]) -> Ints:
        """Like orders share one record, so one that an edit leaves alone is not begun again."""
        if new := [order for order in dict.fromkeys(orders) if order not in self._book]:
            self._book.update(zip(new, situation.orders.define(new).tolist(), strict=True))
        return np.array([self._book[order] for order in orders])

    def give(
        self, situation: Situation, rows: Ints, orders: Ints, targets: Ints, points: Floats
    ) -> None:
        self._end_reactions(situation, rows)
        self.order[rows] = orders
        focus = self.focus[rows]
        situation.slates[Rank.TABLE].give(rows, orders, targets, focus, points)

    def react(self, situation: Situation, rows: Ints) -> None:
        """Put their orders above goals and stories, unless an event has them react already."""
        if not len(rows):
            return
        own, slate = situation.slates[Rank.TABLE], situation.slates[Rank.REACTION]
        rows = rows[~slate.wants[rows]]
        slate.give(rows, own.index[rows], own.target[rows], own.focus[rows], own.point[rows])

    def release(self, situation: Situation, rows: Ints) -> None:
        if len(rows):
            self._end_reactions(situation, rows)
            situation.slates[Rank.TABLE].release(rows)
            situation.slates[Rank.TABLE].gaze[rows] = NOTHING
            self.order[rows] = NO_ORDER

    def in_charge(self, situation: Situation, rows: Ints) -> Mask:
        """Whether each is carrying out its table's order, and not some higher mind's."""
        holder = situation.slates.holder[rows]
        reacts = self._reacts(situation, rows)
        return (holder == Rank.TABLE) | (reacts & (holder == Rank.REACTION))

    def status(self, situation: Situation, rows: Ints) -> Ints:
        in_charge = self.in_charge(situation, rows)
        return np.where(in_charge, situation.orders.status[rows], Status.RUNNING)

    def _reacts(self, situation: Situation, rows: Ints) -> Mask:
        slate = situation.slates.get(Rank.REACTION)
        if slate is None:
            return np.zeros(len(rows), dtype=bool)
        return slate.wants[rows] & (slate.index[rows] == self.order[rows])

    def _end_reactions(self, situation: Situation, rows: Ints) -> None:
        if (reacts := self._reacts(situation, rows)).any():
            situation.slates[Rank.REACTION].release(rows[reacts])
