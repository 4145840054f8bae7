"""What each creature remembers of its action, and how its order gets into a layer."""

import numpy as np

from ...orders.arbitration import Rank
from ...orders.order import NO_ORDER, Status
from ...orders.view import View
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
        self.felt: dict[str, Mask] = {}
        """By drive: who has been given a first level."""

    def give(self, view: View, rows: Ints, orders: Ints, points: Floats) -> None:
        view.layer(Rank.TABLE_INTERRUPTION).release(rows)
        self.order[rows] = orders
        view.layer(Rank.TABLE).give(rows, orders, self.focus[rows], point=points)

    def interrupt(self, view: View, rows: Ints) -> None:
        """Put their orders above goals and stories."""
        own, layer = view.layer(Rank.TABLE), view.layer(Rank.TABLE_INTERRUPTION)
        rows = rows[~layer.wants[rows]]
        layer.give(rows, own.index[rows], own.about[rows], point=own.point[rows])

    def release(self, view: View, rows: Ints) -> None:
        if len(rows):
            view.layer(Rank.TABLE_INTERRUPTION).release(rows)
            view.layer(Rank.TABLE).release(rows)
            view.layer(Rank.TABLE).gaze[rows] = NOTHING
            self.order[rows] = NO_ORDER

    def in_charge(self, view: View, rows: Ints) -> Mask:
        """Whether each is carrying out its table's order, and not some higher mind's."""
        return np.isin(view.arbiter.holder[rows], (Rank.TABLE, Rank.TABLE_INTERRUPTION))

    def status(self, view: View, rows: Ints) -> Ints:
        in_charge = self.in_charge(view, rows)
        return np.where(in_charge, view.orders.status[rows], Status.RUNNING)
