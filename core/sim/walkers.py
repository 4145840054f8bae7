"""Everyone on foot. Single characters are steered with care, and crowds' members as a throng."""

from dataclasses import fields
from typing import TypeVar

import numpy as np

from ..motion.avoidance import avoid
from ..motion.bodies import NOBODY, Bodies, Preferred
from ..motion.contacts import move
from ..motion.crowd import LOOK_EVERY, CrowdSolver
from ..motion.dynamic_obstacles import DynamicObstacles
from ..motion.hazards import keep_off, mind_ground
from ..motion.limits import note_headway, walk
from ..motion.neighbours import Neighbours, find_neighbours, within_notice
from ..nav.ground import Ground
from ..navigation.complaints import give_up_at
from ..navigation.fields import Marshals
from ..navigation.fields.sizes import share_sizes
from ..navigation.routes.navigator import carry_out
from ..orders.order import HOME, TRAVEL, Status, Verb
from ..orders.view import Situation
from ..world.arrays import Ints
from ..world.stage import STEP
from ..world.work import Work

THRONGED = (*TRAVEL, Verb.WAIT, Verb.FACE, Verb.STYLE)
"""Any other needs a body on its very spot, so a member has a single's steering meanwhile."""
GIVE_UP_AFTER = 1.5  # seconds
STEERED = ("velocity", "heading", "turning", "choice", "pick", "veer")
MOVED = ("position", "velocity", "headway", "stalled")

Columns = TypeVar("Columns", Bodies, Preferred)


class Walkers:
    """Each step, call `wish`, `steer` and `move`."""

    def __init__(self, situation: Situation, obstacles: DynamicObstacles | None) -> None:
        count = len(situation.bodies)
        if situation.stage.crowds:
            share_sizes(situation.bodies, situation.surface)
        self.obstacles = obstacles
        self._solver, self._marshals = CrowdSolver(count), Marshals()
        self._thronging = self._careful = np.zeros(count, dtype=bool)
        self._barred_for = np.zeros(count)
        """Seconds at the edge of ground that will never open."""
        self._hopeless: set[int] = set()
        """Targets that someone has given up on."""
        self._near = np.zeros(0, dtype=int)
        """The careful walkers, and all whom they might notice."""
        self._neighbours: Neighbours | None = None

    def wish(self, situation: Situation) -> Work[Preferred]:
        """How each would like to move, to carry out its order."""
        bodies, preferred = situation.bodies, Preferred.none(len(situation.bodies))
        _sense_ground(situation)
        self._thronging = bodies.walking & (bodies.crowd != NOBODY)
        self._thronging &= situation.orders.running(*THRONGED) | ~situation.orders.is_running
        self._careful, self._neighbours = bodies.walking & ~self._thronging, None
        if self._careful.any():
            self._near = within_notice(bodies, self._careful)
            self._neighbours = self._find_neighbours(bodies)
            neighbours = self._neighbours.among(self._near)
            yield from carry_out(situation, self._careful, neighbours, preferred)
        if situation.step % LOOK_EVERY == 0 and self._thronging.any():
            hemmed = self._solver.hemmed
            yield from self._marshals.carry_out(situation, self._thronging, hemmed, preferred)
        return preferred

    def steer(self, situation: Situation, preferred: Preferred) -> None:
        bodies, surface, step = situation.bodies, situation.surface, situation.step
        ground = situation.wayfinders.ground
        barred_by = self._solver.barred_by
        self._thronging &= bodies.walking
        if self._neighbours:
            near, wished = _part(bodies, self._near), self._wishes_near(bodies, preferred)
            neighbours = self._neighbours = self._neighbours.only(near.walking)
            if ground:
                own = np.flatnonzero(neighbours.steered)
                velocity = wished.velocity[own]
                barred_by[self._near[own]] = mind_ground(near, ground, own, velocity)
                wished.velocity[own] = preferred.velocity[self._near[own]] = velocity
            chosen = avoid(near, wished, neighbours, surface, self.obstacles, step)
            walk(near, wished, chosen, neighbours, surface)
            self._put_back(near, bodies, STEERED)
        if step % LOOK_EVERY == 0:
            party = np.where(
                situation.orders.target == HOME, -2 - bodies.crowd, situation.orders.target
            )
            self._solver.steer(
                bodies, preferred, self._thronging, party, surface, ground, self.obstacles, step
            )
        if ground:
            self._give_up(situation, ground)

    def _give_up(self, situation: Situation, ground: Ground) -> None:
        """For those at the edge of ground that will never open, and those held up behind them."""
        barred_by, orders = self._solver.barred_by, situation.orders
        barred = (barred_by > 0) & ~ground.opens[barred_by]
        self._barred_for = np.maximum(self._barred_for + np.where(barred, STEP, -STEP / 2), 0)
        rows = np.flatnonzero(barred & (self._barred_for > GIVE_UP_AFTER))
        give_up_at(situation, rows, barred_by)
        self._hopeless.update(set(orders.target[rows].tolist()) - {HOME})
        if self._hopeless:
            behind = self._solver.hemmed & (situation.bodies.stalled > 0)
            behind &= orders.running(Verb.GO_TO) & np.isin(orders.target, list(self._hopeless))
            situation.end_orders(np.flatnonzero(behind), Status.FAILED)

    def move(self, situation: Situation, preferred: Preferred) -> None:
        """Call once the step has been counted, and those who follow tracks have moved."""
        bodies, surface, step = situation.bodies, situation.surface, situation.step
        ground, before = situation.wayfinders.ground, None
        if ground:
            rows = np.flatnonzero(bodies.walking)
            before = bodies.position[rows]
        if self._neighbours:
            near = _part(bodies, self._near)
            move(near, self._neighbours, surface, self.obstacles, step)
            note_headway(near, self._wishes_near(bodies, preferred))
            self._put_back(near, bodies, MOVED)
        if self._solver.integrator:
            self._solver.integrator.move(bodies, self._thronging, surface, self.obstacles, step)
        if ground and before is not None:
            keep_off(bodies, ground, rows, before)

    def _find_neighbours(self, bodies: Bodies) -> Neighbours:
        return find_neighbours(_part(bodies, self._near), self._careful[self._near])

    def _wishes_near(self, bodies: Bodies, preferred: Preferred) -> Preferred:
        """A member is taken to wish for what it is doing."""
        near, member = _part(preferred, self._near), self._thronging[self._near]
        near.velocity[member] = bodies.velocity[self._near[member]]
        near.remaining[member] = np.where(near.velocity[member].any(axis=1), np.inf, 0)
        place = np.minimum(np.searchsorted(self._near, near.quarry), len(self._near) - 1)
        near.quarry = np.where(self._near[place] == near.quarry, place, NOBODY)
        return near

    def _put_back(self, near: Bodies, bodies: Bodies, names: tuple[str, ...]) -> None:
        own = np.flatnonzero(self._careful[self._near] & near.walking)
        for name in names:
            getattr(bodies, name)[self._near[own]] = getattr(near, name)[own]


def _part(whole: Columns, rows: Ints) -> Columns:
    return type(whole)(*(getattr(whole, each.name).take(rows, axis=0) for each in fields(whole)))


def _sense_ground(situation: Situation) -> None:
    """When a light changes, so may the best way for everyone who is going somewhere."""
    wayfinders = situation.wayfinders
    if wayfinders.ground and wayfinders.ground.set_step(situation.step):
        wayfinders.forget(set_has_changed=False)
        going = situation.orders.running(Verb.GO_TO) & ~situation.errands.claimed
        situation.paths.stale |= going
