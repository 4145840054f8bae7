"""Moves everyone on foot, by two kernels: velocity sampling, and the crowd solver."""

from dataclasses import fields
from typing import TypeVar

import numpy as np

from ..nav.ground import Ground
from ..nav.surface import Surface
from ..world.arrays import Ints, Mask
from .avoidance import avoid
from .bodies import NOBODY, Bodies, Preferred
from .contacts import move, part_long_members
from .crowd import LOOK_EVERY, CrowdSolver
from .dynamic_obstacles import DynamicObstacles
from .hazards import keep_off, mind_ground
from .lanes import Lanes
from .limits import note_headway, walk
from .neighbours import NeighbourList, Neighbours, find_neighbours, within_notice

STEERED = ("velocity", "heading", "turning", "choice", "pick", "veer")
MOVED = ("position", "velocity", "headway", "stalled")

Columns = TypeVar("Columns", Bodies, Preferred)


class Walkers:
    """Each step, call `divide`, `form_lanes`, `steer` and `move`."""

    def __init__(self, count: int) -> None:
        self._solver, self._lanes = CrowdSolver(count), Lanes(count)
        self.is_blocked, self.barred_by = self._solver.is_blocked, self._solver.barred_by
        self._members = self._singles = np.zeros(count, dtype=bool)
        self._near = np.zeros(0, dtype=int)
        """The single walkers, and all whom they might notice."""
        self._neighbours: Neighbours | None = None

    @property
    def neighbour_list(self) -> NeighbourList:
        """Of the single walkers, if there are any."""
        assert self._neighbours is not None
        return self._neighbours.among(self._near)

    def divide(self, bodies: Bodies, exact: Mask) -> tuple[Mask, Mask]:
        """Who is steered singly, and who as a member. One who must be `exact` is a single."""
        walking = bodies.walking
        self._members = walking & (bodies.crowd != NOBODY) & ~exact
        self._singles, self._neighbours = walking & ~self._members, None
        if self._singles.any():
            self._near = within_notice(bodies, self._singles)
            self._neighbours = find_neighbours(_part(bodies, self._near), self._singles[self._near])
        return self._singles, self._members

    def form_lanes(
        self,
        bodies: Bodies,
        preferred: Preferred,
        targets: Ints,
        surface: Surface,
        ground: Ground | None,
        step: int,
    ) -> None:
        """Turn the preferred velocities of those in counterflow into their lanes."""
        if self._neighbours or step % LOOK_EVERY == 0:
            self._lanes.steer(bodies, preferred, _parties(bodies, targets), surface, ground, step)

    def steer(
        self,
        bodies: Bodies,
        preferred: Preferred,
        targets: Ints,
        surface: Surface,
        ground: Ground | None,
        obstacles: DynamicObstacles | None,
        step: int,
    ) -> None:
        """Choose velocities. Those with one of the `targets` are bound for one place."""
        if self._neighbours:
            near, wanted = _part(bodies, self._near), self._preferred_near(bodies, preferred)
            neighbours = self._neighbours
            if ground:
                own = np.flatnonzero(neighbours.steered)
                velocity = wanted.velocity[own]
                self.barred_by[self._near[own]] = mind_ground(near, ground, own, velocity)
                wanted.velocity[own] = preferred.velocity[self._near[own]] = velocity
            chosen = avoid(near, wanted, neighbours, surface, obstacles, step)
            walk(near, wanted, chosen, neighbours, surface)
            self._put_back(near, bodies, STEERED)
        if step % LOOK_EVERY == 0:
            party = _parties(bodies, targets)
            self._solver.steer(
                bodies, preferred, self._members, party, surface, ground, obstacles, step
            )

    def move(
        self,
        bodies: Bodies,
        preferred: Preferred,
        surface: Surface,
        ground: Ground | None,
        obstacles: DynamicObstacles | None,
        step: int,
    ) -> None:
        """Advance to a step. The kinematic bodies must be there already."""
        rows = np.flatnonzero(bodies.walking) if ground else np.zeros(0, dtype=int)
        before = bodies.position[rows]
        if self._neighbours:
            near = _part(bodies, self._near)
            move(near, self._neighbours, surface, obstacles, step)
            note_headway(near, self._preferred_near(bodies, preferred))
            self._put_back(near, bodies, MOVED)
        if self._solver.integrator:
            self._solver.integrator.move(bodies, self._members, surface, obstacles, step)
            if bodies.spine.any():
                part_long_members(bodies, self._members, surface)
        if ground:
            keep_off(bodies, ground, rows, before)

    def _preferred_near(self, bodies: Bodies, preferred: Preferred) -> Preferred:
        """A member is taken to prefer what it is doing."""
        near, member = _part(preferred, self._near), self._members[self._near]
        near.velocity[member] = bodies.velocity[self._near[member]]
        near.remaining[member] = np.where(near.velocity[member].any(axis=1), np.inf, 0)
        place = np.minimum(np.searchsorted(self._near, near.quarry), len(self._near) - 1)
        near.quarry = np.where(self._near[place] == near.quarry, place, NOBODY)
        return near

    def _put_back(self, near: Bodies, bodies: Bodies, names: tuple[str, ...]) -> None:
        own = np.flatnonzero(self._singles[self._near] & near.walking)
        for name in names:
            getattr(bodies, name)[self._near[own]] = getattr(near, name)[own]


def _parties(bodies: Bodies, targets: Ints) -> Ints:
    """The same number for those who share a target, or who have none and are of one crowd."""
    return np.where(targets < 0, -2 - bodies.crowd, targets)


def _part(whole: Columns, rows: Ints) -> Columns:
    return type(whole)(*(getattr(whole, each.name).take(rows, axis=0) for each in fields(whole)))
