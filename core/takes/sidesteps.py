"""The least that a character can leave its way, or hang back on it, to keep clear of everyone."""

from typing import NamedTuple

import numpy as np

from ..motion.bodies import TURN_RATE
from ..nav.solids import Solids
from ..world.arrays import (
    Floats,
    Ints,
    approach,
    direction_of,
    dot,
    flat_distance,
    left_of,
    length,
    smoothstep,
)
from ..world.clock import STEP, STEPS_PER_SECOND
from ..world.smoothing import at_frames
from ..world.stage import Stage
from ..world.take import Take
from .clearance import Clearance
from .meetings import HIT, Sizes, overlapping, separation

WAYS = 16  # level ones
SIZES = np.array([0.2, 0.4, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 2.5])  # of the two radii
CLEAR = 1.05  # of the two radii: what it aims for
ALONG_COST = 1.0  # hurrying or hanging back shows more than swerving
HIT_COST, CLOSE_COST = 50.0, 2.0  # for each step, at full depth
BYSTANDER_COST = 20.0  # times as much, for hitting one who was clear of it
MOST_TRIED = 30  # against the set, which is slow
DRIFT = 0.5  # metres a second: the fastest that it leaves its way
SMOOTHSTEP_PEAK = 1.5  # times its mean slope
SHORTEST_EASE = STEPS_PER_SECOND
LEAD = STEPS_PER_SECOND // 8  # steps for which it is aside before the hit, and after
CREEP = 0.3  # metres a second: any slower, and it turns as if it went so fast
WAITS = np.array([0.5, 1.0, 1.5, 2.0, 3.0, 4.5]) * STEPS_PER_SECOND
STANDS_BACK = STEPS_PER_SECOND // 4  # steps before the hit by which it has lost all that time
HURRY = 0.35  # of its speed: the most that it adds to catch up
ROUNDING = 1e-5
SOFTENING = np.hanning(STEPS_PER_SECOND // 2 + 1)


class Encounter(NamedTuple):
    first: int
    last: int
    """Both are steps."""
    row: int
    other: int
    """The changed row that hits it."""


class Sidesteps:
    """Tries offsets of every size and direction, each eased in before the hit and out after it."""

    def __init__(
        self, take: Take, approved: Take, sizes: Sizes, stage: Stage, solids: Solids
    ) -> None:
        self._take, self._approved, self._sizes = take, approved, sizes
        self._clearance = Clearance(take, sizes, stage, solids)

    def make_way(self, encounter: Encounter) -> bool:
        """It writes in the Take's arrays. False if nothing is better than going on as it did."""
        if not self._is_hit(encounter):
            return False
        has_stepped = self._step_aside(encounter)
        return (self._is_hit(encounter) and self._wait(encounter)) or has_stepped

    def _is_hit(self, encounter: Encounter) -> bool:
        steps, (row, other) = (
            np.arange(encounter.first, encounter.last + 1),
            np.array(encounter[2:]),
        )
        return bool(overlapping(self._take, self._sizes, steps, row, other, HIT).any())

    def _wait(self, encounter: Encounter) -> bool:
        """Hang back on its own way, which needs no room beside it, and then catch up."""
        take, row = self._take, encounter.row
        steps, way = np.arange(take.clock.steps), take.position[:, row].astype(float)
        stops = encounter.first - STANDS_BACK
        lags = WAITS[:, None] * smoothstep((steps - stops) / (SMOOTHSTEP_PEAK * WAITS[:, None]) + 1)
        catches_up = SMOOTHSTEP_PEAK * WAITS[:, None] / HURRY
        lags *= smoothstep(1 - (steps - encounter.last - STANDS_BACK) / catches_up)
        lags = np.minimum(lags, steps)
        offsets = np.array([at_frames(way, steps - lag) - way for lag in lags])
        others = self._near(row, steps, length(offsets).max())
        costs = self._crowding(row, steps, others, offsets) + WAITS * STEP
        if take.present is not None:  # it must not enter or leave while it is behind
            comes_or_goes = np.diff(take.present[:, row], prepend=take.present[0, row])
            costs[(lags * comes_or_goes).any(axis=1)] = np.inf
        [staying] = self._crowding(row, steps, others, 0 * offsets[:1])
        if costs.min() >= staying:
            return False
        best = int(costs.argmin())
        take.position[:, row] += offsets[best]
        heading = take.heading[:, row]
        heading[:] = _within_limits(np.interp(steps - lags[best], steps, heading), heading)
        return True

    def _step_aside(self, encounter: Encounter) -> bool:
        row, radius = encounter.row, self._sizes.radius
        distances = SIZES * (radius[row] + radius[encounter.other])
        eases = np.maximum(SMOOTHSTEP_PEAK * distances / DRIFT / STEP, SHORTEST_EASE)
        first, last, longest = encounter.first - LEAD, encounter.last + LEAD, int(eases[-1]) + 1
        steps = np.arange(max(first - longest, 0), min(last + longest, self._take.clock.steps))
        outside = np.maximum(first - steps, steps - last)
        swells = distances[:, None] * smoothstep(1 - outside / eases[:, None])
        ways, dearness = self._ways(encounter)
        others = self._near(row, steps, distances[-1])
        crowding = np.array(
            [self._crowding(row, steps, others, swell[:, None] * ways[:, None]) for swell in swells]
        )
        costs = crowding + SIZES[:, None] * dearness
        [staying] = self._crowding(row, steps, others, np.zeros((1, len(steps), 3)))
        better = np.argsort(costs, axis=None)[: np.count_nonzero(costs < staying)]
        for choice in better[:MOST_TRIED].tolist():
            size, way = divmod(choice, len(ways))
            if self._move(row, steps, swells[size, :, None] * ways[way]):
                return True
        return False

    def _ways(self, encounter: Encounter) -> tuple[Floats, Floats]:
        """Directions to step in, and how much each shows."""
        take, at = self._take, (encounter.first, encounter.row)
        turns = np.linspace(0, 2 * np.pi, WAYS, endpoint=False)
        ways = np.column_stack([direction_of(take.heading[at] + turns), np.zeros(WAYS)])
        dearness = 1 + ALONG_COST * np.abs(np.cos(turns))
        if take.aloft is not None and take.aloft[at]:
            return np.vstack([ways, [(0, 0, 1), (0, 0, -1)]]), np.append(dearness, [1, 1])
        return ways, dearness

    def _near(self, row: int, steps: Ints, reach: float) -> Ints:
        position, radius = self._take.position[steps], self._sizes.radius
        apart = flat_distance(position, position[:, row, None]).min(axis=0)
        near = np.flatnonzero(apart < reach + CLEAR * (radius[row] + radius))
        return near[near != row]

    def _crowding(self, row: int, steps: Ints, others: Ints, offsets: Floats) -> Floats:
        """For each run of offsets: how much nearer than was approved it comes to the others."""
        pairs = self._sizes, steps[:, None], np.array([row]), others, HIT
        before = separation(self._approved, *pairs)
        after = separation(self._take, *pairs, offsets[:, :, None])
        hit, close = (np.maximum(np.minimum(before, most) - after, 0) for most in (HIT, CLEAR))
        is_hit = (separation(self._take, *pairs) < np.minimum(before, HIT)).any(axis=0)
        hit *= np.where(is_hit, 1, BYSTANDER_COST)
        return (HIT_COST * hit + CLOSE_COST * close).sum(axis=(1, 2))

    def _move(self, row: int, steps: Ints, offsets: Floats) -> bool:
        """False if the set is in the way."""
        aside = length(offsets) > 0
        rise = self._clearance.rise(row, steps[aside], offsets[aside])
        if rise is None:
            return False
        position, heading = self._take.position, self._take.heading
        forward = direction_of(heading[steps, row])
        drift = _velocity(offsets)
        onward = dot(_velocity(position[steps, row]) + drift, forward)
        turn = np.arctan2(dot(drift, left_of(forward)), np.maximum(onward, CREEP))
        turned = heading[:, row].copy()
        turned[steps] += _softened(turn)
        heading[:, row] = _within_limits(turned, heading[:, row])
        position[steps, row] += offsets
        position[steps[aside], row, 2] += _softened(rise)
        return True


def _within_limits(heading: Floats, before: Floats) -> Floats:
    """Turning no faster than a body can, or than this one did."""
    most = np.maximum(np.abs(np.diff(before)), TURN_RATE * STEP)
    too_fast = np.flatnonzero(np.abs(np.diff(heading)) > most + ROUNDING)
    heading = heading.copy()
    for step in range(too_fast[0], len(most)) if len(too_fast) else ():
        heading[step + 1] = approach(heading[step], heading[step + 1], most[step])
    return heading


def _velocity(points: Floats) -> Floats:
    return np.diff(points, axis=0, append=points[-1:])[:, :2] / STEP


def _softened(values: Floats) -> Floats:
    padded = np.pad(values, len(SOFTENING) // 2, "edge")
    return np.convolve(padded, SOFTENING / SOFTENING.sum(), "valid")
