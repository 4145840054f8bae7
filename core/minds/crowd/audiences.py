"""An audience watches, and takes its seats whenever it has nothing else to do."""

import numpy as np

from ...orders.arbitration import NO_MIND, Rank
from ...orders.order import Status
from ...orders.traits import STAYS_PUT
from ...orders.view import View
from ...vocabulary.things import NOTHING
from .words import TAKING_A_SEAT


class Audiences:
    def __init__(self, view: View) -> None:
        is_one = [bool(each.plan.audience) and each.kept is None for each in view.stage.crowds]
        self._rows = np.flatnonzero(np.array([*is_one, False])[view.bodies.crowd])
        self._returns = np.ones(len(self._rows), dtype=bool)
        """Not so of one whom its goals, its table or a story have taken from its seat."""
        self.decide(view)

    def decide(self, view: View) -> None:
        if not len(rows := self._rows):
            return
        layer, interactions = view.layer(Rank.CROWD), view.interactions
        is_in, holder = interactions.own_seats.is_in[rows], view.arbiter.holder[rows]
        audiences = (crowd.plan.audience for crowd in view.stage.crowds)
        watched = np.array([each.watches if each else NOTHING for each in audiences])
        gaze = view.things.of_targets(watched)[view.bodies.crowd[rows]]
        is_walking = view.bodies.velocity[rows].any(axis=1)
        layer.gaze[rows] = np.where(is_in & ~is_walking, gaze, NOTHING)

        is_sent = ~np.isin(holder, (NO_MIND, Rank.CROWD, Rank.EVENT))
        is_sent &= view.orders.is_running[rows] & ~STAYS_PUT[view.orders.verb[rows]]
        is_given = layer.has_given(rows, TAKING_A_SEAT)
        has_failed = is_given & (layer.status[rows] == Status.FAILED)
        self._returns = (self._returns | interactions.seated[rows]) & ~is_sent & ~has_failed
        is_due = self._returns & view.bodies.present[rows] & ~interactions.seated[rows]
        is_due &= (is_in | ~view.layer(Rank.GOALS).wants[rows]) & (holder <= Rank.CROWD)
        layer.release(rows[is_given & ~is_due])
        layer.give(rows[is_due & ~is_given], TAKING_A_SEAT)
