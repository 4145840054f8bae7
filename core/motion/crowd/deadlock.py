"""Undoes deadlocks. One who is stuck has whoever blocks it give ground, and so on behind them."""

import numpy as np

from ...world.arrays import Floats, Ints, cross, dot, left_of, unit
from ...world.clock import STEP
from .agent_arrays import AgentArrays, at
from .anticipation import View
from .headway import InLine

PRESS_AFTER = 0.7  # seconds of getting nowhere
PRESS_STANDING_AFTER = 2.5  # the same behind someone standing, who can mostly be gone round
LOCKED_AFTER = 6.0  # the same in the open, where lanes should be given time to form
LOCKED_IN_LANE = 10.0  # the same in a lane, where taking turns would halt one of two streams
RESOLVE = 9  # looks for which one who has the right of way keeps it
ASKED_ON = 5  # how many people deep a request is passed back, and for how many looks it holds
ASKED_BY_ONE = 3  # the same when only one person is stuck
BLOCKED_WITHIN = 0.6  # radii of free way
CLEARED_WIDTH = 1.1  # times the two radii, to either side of one who has the right of way
BACKING = 0.22  # metres a second, for an adult who gives ground
PRESSING_ON = 0.5  # the same for one who has the right of way
TURN_SECONDS = 15.0  # for which one party has it: long enough for a dozen to pass a door
IN_A_CRUSH = 0.55  # of its preferred speed: any faster, and it is through
AT_ODDS = 0.5  # cosine between two ways, below which they compete
GOLDEN = 0.618034  # its multiples spread most evenly between 0 and 1


class Yielding:
    def __init__(self, count: int) -> None:
        self._asked = np.zeros(count, dtype=np.int8)
        """How strongly: it fades with each look, and with each person that it is passed on to."""
        self._way = np.zeros((count, 2), dtype=np.float32)
        self._resolve = np.zeros(count, dtype=np.int8)

    def take_turns(
        self, agents: AgentArrays, view: View, party: Ints, walled: Ints, step: int
    ) -> None:
        """Where parties bound for different places are jammed, one makes a lane for the other."""
        c, resolve = agents, self._resolve.take(agents.rows)
        self._resolve -= self._resolve > 0
        stuck = c.stalled > LOCKED_AFTER
        stuck[walled] = c.stalled[walled] > PRESS_AFTER
        stuck &= ~c.in_lane | (c.stalled > LOCKED_IN_LANE)
        urgent = stuck | ((resolve > 0) & (c.pace < IN_A_CRUSH * c.preferred_speed))
        pairs = np.flatnonzero(at(urgent, view.me))
        me, other = view.me[pairs], view.other[pairs]
        # The order of the parties changes from one turn to the next, and is the same for all.
        # Leads come before any.
        favour = party[c.rows[np.array([me, other])]] * GOLDEN + GOLDEN / 2
        favour = favour * (1 + step * STEP // TURN_SECONDS) % 1
        favour += c.rank[np.array([me, other])]
        at_odds = c.way_x[me] * c.way_x[other] + c.way_y[me] * c.way_y[other] < AT_ODDS
        wins = (
            at_odds & (favour[0] > favour[1]) & (other < c.members) & (c.preferred_speed[other] > 0)
        )
        me, other = me[wins], other[wins]
        self._resolve[c.rows[me]] = RESOLVE
        way = np.column_stack([c.way_x[me], c.way_y[me]])
        offset = np.column_stack([c.x[other] - c.x[me], c.y[other] - c.y[me]])
        aside = cross(way, offset)
        in_lane = np.abs(aside) < CLEARED_WIDTH * (c.radius[me] + c.radius[other])
        in_lane &= dot(way, offset) > 0
        out = unit(np.sign(aside)[:, None] * left_of(way) + way)
        self._asked[c.rows[other]], self._way[c.rows[other]] = ASKED_ON, 0
        self._way[c.rows[other[in_lane]]] = out[in_lane]

    def overrule(self, agents: AgentArrays, chosen: Floats) -> tuple[Ints, Ints]:
        """Replace the choices of those who give ground and of those who press on. Returns both."""
        c, rows = agents, agents.rows[: agents.members]
        asked = self._asked.take(rows) > 0
        backing, pressing = map(np.flatnonzero, (asked, (self._resolve.take(rows) > 0) & ~asked))
        chosen[backing] = self._way[rows[backing]] * BACKING * c.size[backing, None]
        speed = np.clip(
            PRESSING_ON * c.size[pressing], c.pace[pressing], c.preferred_speed[pressing]
        )
        chosen[pressing] = np.column_stack([c.way_x[pressing] * speed, c.way_y[pressing] * speed])
        return backing, pressing

    def press(self, agents: AgentArrays, line: InLine) -> None:
        """Ask those to move who are wedged in one gap with it, or standing in the only way."""
        c, strength = agents, self._asked.take(agents.rows)
        self._asked -= self._asked > 0
        urgent = (c.stalled > PRESS_AFTER) | (strength > 1)
        pairs = np.flatnonzero(
            (line.free < BLOCKED_WITHIN * at(c.radius, line.me)) & at(urgent, line.me)
        )
        if not len(pairs):
            return
        me, other = line.me[pairs], line.other[pairs]
        insistent = (c.preferred_speed[other] == 0) & (c.stalled[me] > PRESS_STANDING_AFTER)
        waits, pressing = np.zeros((2, len(c.rows)), dtype=bool)
        waits[me[~line.leads[pairs] & ~insistent]] = True
        presses = ~waits[me] & (strength[me] == 0)
        pressing[me[presses]] = True
        pressing |= self._resolve.take(c.rows) > 0
        asks = np.where(presses, ASKED_BY_ONE, strength[me] - 1)
        heard = (asks >= np.maximum(strength[other], 1)) & (presses | ~pressing[other])
        heard = np.flatnonzero(heard & (other < c.members))
        heard = heard[np.argsort(asks[heard], kind="stable")]  # so the strongest is written last
        pairs, rows = pairs[heard], c.rows[other[heard]]
        away = unit(np.column_stack([line.x[pairs], line.y[pairs]]))
        along = np.column_stack([line.along_x[pairs], line.along_y[pairs]])
        self._asked[rows], self._way[rows] = asks[heard], unit(away - along / 2)
