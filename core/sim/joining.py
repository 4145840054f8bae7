"""Baking again from a frame. Until then bodies follow the old Take, while minds keep up."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ..navigation.paths import Mode
from ..orders.order import HOME, Status
from ..world.arrays import Mask, length
from ..world.stage import STEP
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
        situation, take = state.situation, self._take
        bodies, now = situation.bodies, situation.step
        if now > self._last:
            return
        astray = length(bodies.position - take.position[now]) > ASTRAY
        astray |= np.abs(bodies.heading - take.heading[now]) > ASTRAY
        astray &= ~state.interactions.followed
        self._forced |= astray & self._known
        rows = np.flatnonzero(self._forced & ~state.interactions.followed)
        before = max(now - 1, 0)
        move = (take.position[now, rows] - take.position[before, rows]) / STEP
        bodies.position[rows], bodies.heading[rows] = (
            take.position[now, rows],
            take.heading[now, rows],
        )
        bodies.velocity[rows] = bodies.choice[rows] = move[:, :2]
        bodies.turning[rows] = (take.heading[now, rows] - take.heading[before, rows]) / STEP
        bodies.stalled[rows], bodies.model[rows] = 0, take.model[rows]
        if take.present is not None:
            bodies.present[rows] = take.present[now, rows]
        if take.aloft is not None and take.tilt is not None:
            bodies.aloft[rows] = take.aloft[now, rows]
            bodies.climb[rows] = move[:, 2] * bodies.aloft[rows]
            bodies.pitch[rows], bodies.bank[rows] = take.tilt[now, rows].T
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
        situation, orders = state.situation, state.situation.orders
        for event in self._arrivals[situation.step]:
            row, target = event.character, orders.target[event.character]
            name = "" if target == HOME else situation.stage.targets[target].name
            if self._forced[row] and orders.status[row] == Status.RUNNING and name == event.target:
                situation.events.append(event)
                situation.end_orders(np.array([row]), Status.DONE)

    def _let_go(self, state: State) -> None:
        """Each takes up its order afresh, from where it now is."""
        situation = state.situation
        forced = self._forced & ~situation.bodies.kinematic
        situation.stand(np.flatnonzero(forced & (situation.paths.mode == Mode.STILL)))
        situation.paths.stale |= forced
        situation.errands.claimed[forced & situation.orders.is_running] = False
        if state.air:
            state.air.courses.stale |= forced
