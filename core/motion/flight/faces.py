"""Keeps fliers inside a convex volume, which is just a few planes and needs no search.

Arrays here are by face and then flier.
"""

import numpy as np

from ...world.arrays import TINY, Floats, Ints, length
from .fliers import Airborne
from .limits import (
    FLOOR,
    FORESIGHT,
    LAST_MOMENT,
    NOSING,
    closing_speed,
    elbow_room,
    rows_of,
    turn_aside,
)

PUSHES = 4
SKIN = 1e-6


class Faces:
    def __init__(self, air: Airborne, some: Ints, planes: Floats, sight: Floats) -> None:
        """Each plane is an inward normal and an offset."""
        self._normals, self._offsets = planes[:, :3], planes[:, 3:]
        distance = self._normals @ rows_of(air.middle, some).T - self._offsets
        self.room = distance.min(axis=0)
        near = np.flatnonzero(self.room < sight.take(some))
        self._near = some = some.take(near)
        self._gap = distance.take(near, axis=1) - self._extent(air, some, air.forward)
        remaining = air.remaining.take(some)
        self._is_led = np.isfinite(remaining) & (remaining > 0)
        self._is_ground = (self._normals[:, 2:] > FLOOR) & air.lands.take(some)

    def steer(self, air: Airborne) -> None:
        some, wish = self._near, rows_of(air.wish, self._near)
        margin, shying = elbow_room(air, some, length(wish))
        gap = self._gap - margin * ~self._is_ground
        gap = np.maximum(gap, np.where(self._is_led, NOSING * air.hull.take(some), -np.inf))
        seconds = np.where(self._is_led, LAST_MOMENT, FORESIGHT)
        allowed = np.maximum(closing_speed(air, some, gap, self._is_ground, seconds), -shying)
        hit, away = self._corrections(-self._normals @ wish.T - allowed)
        turn_aside(air, some.take(hit), rows_of(wish, hit) + away, away, np.zeros(len(hit)))

    def slide(self, air: Airborne, velocity: Floats) -> None:
        """Take from velocities as much as would close on a face too fast."""
        some, gap = self._near, np.maximum(self._gap, 0)
        allowed = closing_speed(air, some, gap, self._is_ground, LAST_MOMENT)
        hit, away = self._corrections(-self._normals @ rows_of(velocity, some).T - allowed)
        velocity[some.take(hit)] += away

    def keep_in(self, air: Airborne, moves: Floats, forward: Floats) -> None:
        """Change moves so that no body ends up through a face."""
        some = self._near
        for _ in range(PUSHES):
            middle = rows_of(air.middle, some) + rows_of(moves, some)
            depth = self._extent(air, some, forward) + self._offsets - self._normals @ middle.T
            hit, away = self._corrections(depth - SKIN)
            if not len(hit):
                break
            some = some.take(hit)
            moves[some] += away

    def _extent(self, air: Airborne, some: Ints, forward: Floats) -> Floats:
        towards = np.abs(self._normals @ rows_of(forward, some).T)
        return air.hull.take(some) + air.spine.take(some) * towards

    def _corrections(self, excess: Floats) -> tuple[Ints, Floats]:
        """Who has any excess, and the vector that takes off the worst of it."""
        hit = np.flatnonzero(excess.max(axis=0) > 0)
        excess = np.maximum(excess.take(hit, axis=1), 0)
        away = self._normals.T @ excess
        # The faces of a round tank all push much the same way, and must not add up.
        kinematic = (self._normals @ away)[excess.argmax(axis=0), np.arange(len(hit))]
        return hit, (away * np.minimum(excess.max(axis=0) / np.maximum(kinematic, TINY), 1)).T
