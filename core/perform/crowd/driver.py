"""Plays members that are vehicles: a turn of the wheels, at the nearest of some steering angles."""

import numpy as np

from ...world.arrays import Floats, Ints, Mask
from ...world.clips import Clip, ClipSet
from ...world.clock import STEP
from ...world.vehicles import FULL_LOCK, Chassis
from ..wheels import ROLLING
from .player import Player, Shown
from .pose_cache import FIRST_CLIP

STEERING = np.linspace(-FULL_LOCK, FULL_LOCK, 11)


def wheel_clips(wheel_radius: float) -> ClipSet:
    """One for each steering angle. Each lasts a second."""
    speed = 2 * np.pi * wheel_radius
    return ClipSet(tuple(Clip(f"steer {k}", 1.0, True, speed) for k in range(len(STEERING))))


class Driver(Player):
    def __init__(self, clip_set: ClipSet, chance: Floats, chassis: Chassis) -> None:
        super().__init__(clip_set, chance)
        self._rates[:], self._loop[:] = 0, FIRST_CLIP + len(STEERING) // 2
        self._circumference, self._wheelbase = clip_set.clips[0].speed, chassis.wheelbase

    def keeps_on(self, speeds: Floats, turn: Floats, asked: Ints, aloft: Mask) -> Mask:
        return self.is_settled & (speeds[1] == 0)

    def advance(
        self,
        travel: Floats,
        soon: Floats,
        turn: Floats,
        asked: Ints,
        aloft: Mask,
        present: Mask,
        rate: Floats | None = None,
        beat: tuple[float, float] | None = None,
    ) -> Shown:
        rolls = np.flatnonzero(travel > ROLLING)
        steering = np.arctan(turn[rolls] * STEP * self._wheelbase / travel[rolls])
        self._loop[rolls] = FIRST_CLIP + np.abs(steering[:, None] - STEERING).argmin(axis=1)
        self._play(advance := travel / self._circumference)
        self.is_settled[:] = True
        cycle = self.pose_cache.number(
            self._loop, self._phase, self._towards, self._fade, self.mood
        )
        return Shown(cycle, self._phase, np.zeros(len(travel)), advance)
