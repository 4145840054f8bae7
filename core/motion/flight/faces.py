"""Keeps fliers inside a convex volume, which is just a few planes and needs no search.

Arrays here are by face and then flier.
"""

import numpy as np

from ...world.arrays import TINY, Floats, Ints, length
from .fliers import Airborne
from .limits import (
    FLOOR,
    LAST_MOMENT,
    WALL_FORESIGHT,
    closing_speed,
    nosing_in,
    rows_of,
    turn_aside,
    wall_margin,
)

FACE_PUSHES = 4  # enough for the three faces of a corner, and one to spare
ROUNDING_DEPTH = 1e-6  # metres through a face that are left alone, so that the pushing ends


class Faces:
    def __init__(self, air: Airborne, some: Ints, planes: Floats, sight: Floats) -> None:
        """Each plane is an inward normal and an offset."""
        self._normals, self._offsets = planes[:, :3], planes[:, 3:]
        distance = self._normals @ rows_of(air.middle, some).T - self._offsets
        self.room = distance.min(axis=0)
        near = np.flatnonzero(self.room < sight.take(some))
        self._near = some = some.take(near)
        self._gap = distance.take(near, axis=1) - self._extent(air, some, air.forward)
        self._is_led = air.is_led.take(some)
        self._is_ground = (self._normals[:, 2:] > FLOOR) & air.lands.take(some)

    def steer(self, air: Airborne) -> None:
        some, preferred = self._near, rows_of(air.preferred, self._near)
        margin, shying = wall_margin(air, some, length(preferred))
        gap = nosing_in(air, some, self._gap - margin * ~self._is_ground)
        seconds = np.where(self._is_led, LAST_MOMENT, WALL_FORESIGHT)
        allowed = np.maximum(closing_speed(air, some, gap, self._is_ground, seconds), -shying)
        hit, away = self._corrections(-self._normals @ preferred.T - allowed)
        turn_aside(air, some.take(hit), rows_of(preferred, hit) + away, away, np.zeros(len(hit)))

    def slide(self, air: Airborne, velocity: Floats) -> None:
        """Take from velocities as much as would close on a face too fast."""
        some, gap = self._near, np.maximum(self._gap, 0)
        allowed = closing_speed(air, some, gap, self._is_ground, LAST_MOMENT)
        hit, away = self._corrections(-self._normals @ rows_of(velocity, some).T - allowed)
        velocity[some.take(hit)] += away

    def keep_in(self, air: Airborne, moves: Floats, forward: Floats) -> None:
        """Change moves so that no body ends up through a face."""
        some = self._near
        for _ in range(FACE_PUSHES):
            middle = rows_of(air.middle, some) + rows_of(moves, some)
            depth = self._extent(air, some, forward) + self._offsets - self._normals @ middle.T
            hit, away = self._corrections(depth - ROUNDING_DEPTH)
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
        achieved = (self._normals @ away)[excess.argmax(axis=0), np.arange(len(hit))]
        return hit, (away * np.minimum(excess.max(axis=0) / np.maximum(achieved, TINY), 1)).T
