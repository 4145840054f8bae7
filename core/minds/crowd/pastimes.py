"""Those who stay put in a street: chatting in circles, on the phone, or on benches."""

import numpy as np

from ...orders.arbitration import Rank
from ...orders.view import View
from ...world.arrays import Ints, angle_of, flat_distance
from ...world.chance import draw
from ...world.clips import NO_CLIP
from .parties import Parties
from .roster import Pastime
from .words import STAYING

TURN = (3.0, 7.0)  # seconds for which one has the floor
EARSHOT = 10.0  # radii


class Pastimes:
    def __init__(self, view: View, parties: Parties) -> None:
        self._parties = parties
        unseated = (parties.pastime == Pastime.SIT) & ~view.interactions.seated
        is_absent = ~view.bodies.present & (parties.pastime != Pastime.WATCH)
        parties.pastime[is_absent | unseated] = Pastime.WALK
        self._form_circles(view)
        view.layer(Rank.CROWD).give(self._busy(), STAYING)
        self.decide(view)

    def decide(self, view: View) -> None:
        """One whom a higher mind calls away gives its pastime up for good."""
        parties, layer = self._parties, view.layer(Rank.CROWD)
        rows = self._busy()
        sits = parties.pastime[rows] == Pastime.SIT
        if not sits.all():
            layer.gesture[rows[~sits]] = self._clips(view, rows[~sits])
        interactions, is_called = view.interactions, view.arbiter.holder[rows] > Rank.CROWD
        may_sit_again = interactions.own_seats.is_in[rows] & is_called
        is_over = np.where(sits, ~(interactions.seated[rows] | may_sit_again), is_called)
        parties.pastime[rows[is_over]], layer.gesture[rows[is_over]] = Pastime.WALK, NO_CLIP
        layer.release(rows[is_over])

    def _busy(self) -> Ints:
        pastime = self._parties.pastime
        return np.flatnonzero((pastime != Pastime.WALK) & (pastime != Pastime.WATCH))

    def _clips(self, view: View, rows: Ints) -> Ints:
        parties, pastime = self._parties, self._parties.pastime[rows]
        chance = draw(view.stage.seed, view.bodies.identity[parties.head[rows]], "turn", 2)
        turn = (view.now / np.interp(chance[:, 0], (0, 1), TURN) + chance[:, 1]).astype(int)
        speaks = turn % parties.size[rows] == parties.rank[rows]
        cases = {
            "phone": pastime == Pastime.PHONE,
            "talk": (pastime == Pastime.CHAT) & speaks,
            "listen": pastime == Pastime.CHAT,
        }
        cases = {name: mask for name, mask in cases.items() if mask.any()}
        return np.select([*cases.values()], [view.log.purpose(name) for name in cases])

    def _form_circles(self, view: View) -> None:
        parties, bodies = self._parties, view.bodies
        rows = np.flatnonzero(parties.pastime == Pastime.CHAT)
        apart = flat_distance(bodies.position[rows], bodies.position[parties.head[rows]])
        is_near = apart < EARSHOT * bodies.radius[rows]
        is_near &= np.bincount(parties.head[rows], is_near)[parties.head[rows]] > 1
        parties.pastime[rows[~is_near]], rows = Pastime.WALK, rows[is_near]
        head = parties.head[rows]
        sums = [np.bincount(head, axis)[head] for axis in bodies.position[rows].T]
        middle = np.column_stack(sums) / np.bincount(head)[head, None]
        here = bodies.position[rows]
        view.layer(Rank.CROWD).enter(rows, here, angle_of(middle - here))
