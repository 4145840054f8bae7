"""Baking again from a frame. Until then bodies follow the old Take, while minds keep up."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ..orders.finishing import finish
from ..orders.order import Status
from ..vocabulary.things import NOTHING
from ..world.arrays import Mask, length
from ..world.clock import STEP
from ..world.take import COLUMNS, Happened, Take
from .state import State

ASTRAY = 1e-4  # metres: more than the Take loses in being stored


class Opening:
    """The part of a Take that is kept."""

    def __init__(self, take: Take, known: Mask, last_step: int) -> None:
        """The Take has the Stage's rows, and motion for the `known` ones."""
        self._take, self._known = take, known
        self._last = min(last_step, take.clock.steps - 1)
        self._forced = np.zeros(len(known), dtype=bool)
        self._arrivals = defaultdict(list)
        for event in take.events:
            if event.kind == Happened.ARRIVED:
                self._arrivals[round(event.seconds / STEP) + 1].append(event)

    def impose(self, state: State) -> None:
        """Call after each step. Whoever has done just what it did before is left alone."""
        view, take = state.view, self._take
        bodies, now = view.bodies, view.step
        if now > self._last:
            return
        astray = length(bodies.position - take.position[now]) > ASTRAY
        astray |= np.abs(bodies.heading - take.heading[now]) > ASTRAY
        astray &= ~bodies.tracked
        self._forced |= astray & self._known
        rows = np.flatnonzero(self._forced & ~bodies.tracked)
        before = max(now - 1, 0)
        move = (take.position[now, rows] - take.position[before, rows]) / STEP
        turning = (take.heading[now, rows] - take.heading[before, rows]) / STEP
        bodies.impose(rows, position=take.position[now, rows], heading=take.heading[now, rows])
        bodies.impose(rows, velocity=move[:, :2], choice=move[:, :2], turning=turning)
        bodies.impose(rows, stalled=0, model=take.model[rows])
        if take.present is not None:
            bodies.impose(rows, present=take.present[now, rows])
        if take.aloft is not None and take.tilt is not None:
            aloft, (pitch, bank) = take.aloft[now, rows], take.tilt[now, rows].T
            bodies.impose(rows, aloft=aloft, climb=move[:, 2] * aloft, pitch=pitch, bank=bank)
        self._arrive_as_before(state)
        if now == self._last:
            self._let_go(state)

    def joined(self, new: Take) -> Take:
        """The new Take, with all before the join exactly as it was."""
        old, kept = self._take, slice(self._last + 1)
        purposes = tuple(dict.fromkeys((*new.purposes, *old.purposes)))
        if old.clip is not None:
            numbers = np.array([*map(purposes.index, old.purposes), -1])
            old = replace(old, clip=numbers[old.clip[kept]])
        for name in (*COLUMNS, "attention"):
            before, now = getattr(old, name), getattr(new, name)
            if before is not None and now is not None:
                rows = np.flatnonzero(self._known[: now.shape[1]])
                now[kept, rows] = before[kept, rows]
        return replace(new, purposes=purposes, seed=old.seed)

    def _arrive_as_before(self, state: State) -> None:
        """One who was put at its goal has got there, even if not to the spot it had in mind."""
        view, orders = state.view, state.view.orders
        for event in self._arrivals[view.step]:
            row, about = event.character, int(orders.about[event.character])
            name = "" if about == NOTHING else view.things.name(about)
            if self._forced[row] and orders.status[row] == Status.RUNNING and name == event.target:
                view.log.add(event)
                finish(view, row, Status.DONE)

    def _let_go(self, state: State) -> None:
        """Each takes up its order afresh, from where it now is."""
        view = state.view
        forced = self._forced & ~view.bodies.kinematic
        view.navigation.stand(np.flatnonzero(forced & view.paths.is_still))
        view.navigation.replan(np.flatnonzero(forced))
        view.navigation.give_up_slots(np.flatnonzero(forced & view.orders.is_running))
