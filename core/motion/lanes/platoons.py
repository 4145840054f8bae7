"""Finds counterflow, and lays stripes through it, over platoons: those who are close together and
going one way to one place.

A platoon's stripes are a wave across its way. Neighbours pull each other's phases together, as
Kuramoto's oscillators do, with opposed ones half a period apart. So lanes begin where people
already are, and are agreed before the two fronts meet.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...world.arrays import TINY, Floats, Ints, Mask, angle_of, cross, dot, unit
from ...world.pairs import close_pairs

# Lengths are for adults, and scale with the walkers.
LANE_WIDTH = 1.2  # metres: room for two files
PLATOON_SIZE = 3.0  # metres each way
LANE_SIGHT = 12.0  # metres along the way: time for a block to sort itself before it meets the other
COUPLED_WITHIN = 3.0  # metres across the way, within which platoons have to do with each other
OTHER_FLOOR = 1.5  # metres of height, from which two are on different floors
STAIR = 0.15  # metres more for each metre between them
ONE_AXIS = 0.6  # cosine, with either sign
FEWEST_ONCOMING = 3  # fewer are simply sidestepped
ORDERLY = 0.75  # the mean squared cosine of the ways nearby: 1 in counterflow, 0.5 in a milling
FUNNELLING = 0.1  # the share of those nearby who are in a passage, from which it sets the lanes
WALL_WEIGHT = 3.0  # walkers: a lane along a wall cannot move, so the others fit in with it
COUPLING = 0.2  # what a walker of another platoon counts for, beside one of its own
AGREEING_ROUNDS = 8  # in one survey
WAVENUMBER = np.pi / LANE_WIDTH
_KEY_BASE = 1_000_003  # a prime, to fold several whole numbers into one

Waves = NDArray[np.complexfloating[Any, Any]]


class Platoons:
    """Arguments and results are by walker."""

    def __init__(
        self,
        position: Floats,
        way: Floats,
        remaining: Floats,
        scale: Floats,
        party: Ints,
        rank: Ints,
    ) -> None:
        position = position / scale[:, None]
        quarter = np.rint(angle_of(way) / (np.pi / 2)) % 4
        key = party.astype(np.int64)
        for column in (quarter, rank, np.log2(scale), *np.floor(position.T / PLATOON_SIZE)):
            key = key * _KEY_BASE + column.astype(np.int64)
        _, first, self._of = np.unique(key, return_index=True, return_inverse=True)
        self._size, self._scale = np.bincount(self._of), scale
        centre, self._way = self._mean(position), unit(self._mean(way))
        self._offset = (position - centre.take(self._of, axis=0))[:, :2]
        self._party, self._rank = party[first], rank[first]
        self._remaining = (remaining / scale)[first]

        one, other = close_pairs(centre[:, :2], LANE_SIGHT)
        apart = centre.take(other, axis=0) - centre.take(one, axis=0)
        mine, theirs = self._way.take(one, axis=0), self._way.take(other, axis=0)
        cosine = dot(mine, theirs)
        axis = unit(mine + np.copysign(1, cosine)[:, None] * theirs)
        ahead, scale = dot(axis, apart), scale[first]
        level = np.abs(apart[:, 2]) < OTHER_FLOOR + STAIR * np.abs(ahead)
        self._one, self._other = one, other
        order = self._from_neighbours(level * (cosine**2 - ORDERLY), self._size)
        self.orderly: Mask = (order + (1 - ORDERLY) * self._size > 0)[self._of]
        """Few within sight are crossing its way."""

        near = (np.abs(cross(axis, apart)) < COUPLED_WITHIN) & (scale[one] == scale[other])
        near = np.flatnonzero(near & level)
        self._one, self._other, self._apart = one[near], other[near], apart.take(near, axis=0)
        self._cosine, self._ahead = cosine[near], ahead[near]

    def in_counterflow(self) -> Mask:
        """Who has a stream coming at it, or is in a stream that someone is walking into."""
        one, other = self._one, self._other
        # Those who close on one door from either side face each other too, but will not pass.
        meet = (self._cosine < -ONE_AXIS) & (self._party[one] != self._party[other])
        meet &= self._ahead > -LANE_WIDTH
        meet &= self._ahead < self._remaining[one] + self._remaining[other]
        # Extras alone do not put a lead in a lane: they are to make way.
        oncoming, leads = (
            self._from_neighbours(meet, self._size * each) for each in (1, self._rank)
        )
        opposed = np.where(self._rank, leads, oncoming) >= FEWEST_ONCOMING
        opposed |= self._from_neighbours(meet, opposed) > 0
        return opposed[self._of]

    def funnelling(self, in_narrows: Mask) -> Mask:
        """Who is in a passage, or on the way into or out of one."""
        size, narrows = self._size, np.bincount(self._of, in_narrows)
        nearby = narrows + self._from_neighbours(1.0, narrows)
        return (nearby > FUNNELLING * (size + self._from_neighbours(1.0, size)))[self._of]

    def stripes(self, to_middle: Floats, wall_lane: Floats) -> tuple[Floats, Floats]:
        """Each walker's axis, and how far to its left the middle of its stripe is.

        `to_middle` is that so far, and `wall_lane` is where a wall would have it, or NaN.
        """
        one, other, size, of = self._one, self._other, self._size, self._of
        sign = np.sign(self._cosine) * (np.abs(self._cosine) > ONE_AXIS)
        own = self._way.T * size
        axis = unit(np.column_stack([each + self._from_neighbours(sign, each) for each in own]))
        between = unit(axis.take(one, axis=0) + sign[:, None] * axis.take(other, axis=0))
        aside = cross(between, self._apart)
        shift = _wave(aside) * (
            COUPLING * np.abs(sign) * np.maximum(1 - np.abs(aside) / COUPLED_WITHIN, 0)
        )

        axis = axis.take(of, axis=0)
        place = cross(axis, self._offset)
        waves = _sums(of, _wave(place + to_middle / self._scale), len(size))
        walled = np.flatnonzero(~np.isnan(wall_lane))
        pinned = _wave((place + wall_lane / self._scale)[walled])
        pinned = WALL_WEIGHT * _sums(of[walled], pinned, len(size))
        # An opposed platoon's left is the other way, and its lanes are those in between.
        me, them = np.concatenate([one, other]), np.concatenate([other, one])
        them += len(size) * np.tile(sign < 0, 2)
        shift = np.concatenate([shift, np.where(sign < 0, shift, shift.conj())])
        for _ in range(AGREEING_ROUNDS):
            waves += pinned
            waves += _sums(me, shift * np.append(waves, -waves.conj()).take(them), len(size))
            waves *= size / (np.abs(waves) + TINY)
        phase = np.angle(waves)[of] / WAVENUMBER - place
        return axis, ((phase + LANE_WIDTH) % (2 * LANE_WIDTH) - LANE_WIDTH) * self._scale

    def _mean(self, vectors: Floats) -> Floats:
        return np.column_stack([np.bincount(self._of, each) / self._size for each in vectors.T])

    def _from_neighbours(self, weights: Floats | Mask | float, values: NDArray[Any]) -> Floats:
        """For each platoon, the sum of its neighbours' values, with a weight for each pair."""
        one, other, count = self._one, self._other, len(values)
        forth = np.bincount(one, weights * values[other], count)
        return np.add(forth, np.bincount(other, weights * values[one], count), dtype=float)


def _wave(metres: Floats) -> Waves:
    phase = (WAVENUMBER * metres).astype(np.float32)  # many times quicker than a complex exp
    return np.cos(phase) + 1j * np.sin(phase)


def _sums(index: Ints, waves: Waves, count: int) -> Waves:
    return np.bincount(index, waves.real, count) + 1j * np.bincount(index, waves.imag, count)
