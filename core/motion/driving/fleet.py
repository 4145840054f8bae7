"""Every vehicle's way, and how far and how fast it has come along it."""

import numpy as np

from ...world.arrays import TINY, Floats, Ints, Mask, direction_of, length
from ...world.clock import STEP
from ...world.stage import Stage
from ...world.vehicles import Chassis
from ..bodies import NOBODY, STILL_SPEED, Bodies
from ..dynamic_obstacles import STEPS_AHEAD_OF_FAST, DynamicObstacles
from .steering import BRAKING, SPACING, Of

ACCELERATION, HARDEST_BRAKING = 2.4, 9.0  # metres a second, each second
EASING_OFF = 0.9  # seconds in which it would make up what it lacks of the speed that it wants
REACTION = 0.9  # seconds that it leaves to the one in front
GIVE = 0.4  # metres
CREEPING = 1.6  # metres a second, at which it closes up to one that stands
FLYING_START = 4.5  # metres a second
FORESEEN = STEPS_AHEAD_OF_FAST + 12  # steps


class Fleet:
    """Its arrays are by vehicle. Stations are metres along a vehicle's own way."""

    def __init__(self, stage: Stage, bodies: Bodies) -> None:
        self.rows: Ints = np.flatnonzero(bodies.is_vehicle)
        self.chassis = [_chassis_of(stage, bodies, row) for row in self.rows.tolist()]
        self.length, self.width, self.rear_axle = np.array(self.chassis).T[:3]
        count = len(self.rows)
        self._ways, self._filled = np.zeros((2, len(Of) + 3)), 2
        self._first = np.zeros(count, dtype=int)
        self.has_way, self.runs_out = np.zeros((2, count), dtype=bool)
        """One that runs out does not brake for the end of its way."""
        self.station, self.end, self.speed, self.cruise = np.zeros((4, count))
        self.stop_at, self.leader_at, self.waiting_since = np.full((3, count), np.inf)
        """Where it must stop; where it would be up to the one in front; when it asked its turn."""
        self.leader_speed, self.clear_for = np.zeros((2, count))
        """The second is how many metres it can count on going."""
        self.held_by = np.full(count, NOBODY)
        """The body that is next in its way."""

    @property
    def last_stop(self) -> Floats:
        return np.where(self.runs_out, np.inf, self.end)

    def follow(self, number: int, way: Floats, bodies: Bodies) -> None:
        if self._filled + len(way) > len(self._ways):
            self._make_room(len(way))
        self._ways[self._filled : self._filled + len(way)] = way
        self._first[number], self._filled = self._filled, self._filled + len(way)
        goes = (way[0, :2] != way[-1, :2]).any() or len(way) > 2
        self.station[number], self.end[number] = 0, (len(way) - 1) * SPACING * goes
        self.has_way[number], self.speed[number] = True, length(bodies.velocity[self.rows[number]])

    def at(self, numbers: Ints, stations: Floats) -> Floats:
        """The rows of some vehicles' ways, in between those that are stored."""
        whole, share = np.divmod(np.minimum(stations, self.end[numbers]) / SPACING, 1)
        index = self._first[numbers] + whole.astype(int)
        before, after = self._ways[index], self._ways[np.minimum(index + 1, self._filled - 1)]
        return before + (after - before) * share[..., None]

    def wanted_speed(self, numbers: Ints) -> Floats:
        """Behind another, it is one from which it could stop if that did (Gipps 1981)."""
        station, lag = self.station[numbers], BRAKING * REACTION
        gap = np.maximum(self.leader_at[numbers] - station, 0)
        following = np.sqrt(lag**2 + self.leader_speed[numbers] ** 2 + 2 * BRAKING * gap) - lag
        following = np.maximum(following, np.minimum(np.sqrt(BRAKING * gap), CREEPING))
        left = np.maximum(np.minimum(self.stop_at, self.last_stop)[numbers] - station, 0)
        stopping = np.minimum(np.sqrt(2 * BRAKING * left), left / STEP)
        cornering = self.at(numbers, station)[:, Of.SPEED_LIMIT]
        cruise = np.maximum(self.cruise[numbers], self.speed[numbers] - BRAKING * STEP)
        return np.minimum.reduce([cruise, following, stopping, cornering])

    def start_flying(self, numbers: Ints) -> None:
        """At a speed from which each could stop for all that it has found in its way."""
        self.speed[numbers] = np.minimum(self.wanted_speed(numbers), FLYING_START)

    def advance(self, bodies: Bodies) -> None:
        numbers = np.flatnonzero(self.has_way)
        rows, speed, wanted = self.rows[numbers], self.speed[numbers], self.wanted_speed(numbers)
        gain = np.clip((self.cruise[numbers] - speed) / EASING_OFF, 0, ACCELERATION)
        speed = np.clip(wanted, speed - self._braking(numbers) * STEP, speed + gain * STEP)
        self.speed[numbers] = speed = speed * ((speed > STILL_SPEED) | (wanted > STILL_SPEED))
        self.station[numbers] = np.minimum(self.station[numbers] + speed * STEP, self.end[numbers])
        self.leader_at += self.leader_speed * STEP
        poses = self.at(numbers, self.station[numbers])
        is_kept_waiting = (speed == 0) & (self.cruise[numbers] > 0)
        bodies.impose(
            rows,
            position=poses[:, :3],
            heading=poses[:, Of.HEADING],
            velocity=direction_of(poses[:, Of.HEADING]) * speed[:, None],
            turning=poses[:, Of.CURVATURE] * speed,
            pitch=poses[:, Of.PITCH],
            bank=poses[:, Of.BANK],
            stalled=(bodies.stalled[rows] + STEP) * is_kept_waiting,
        )

    def _braking(self, numbers: Ints) -> Floats:
        """No harder than it need be, and it may use up some of the gap that it would leave."""
        station, squared = self.station[numbers], self.speed[numbers] ** 2
        ends = (
            self.last_stop[numbers],
            self.stop_at[numbers] + GIVE,
            self.leader_at[numbers] + 2 * GIVE,
        )
        losses = squared, squared, squared - self.leader_speed[numbers] ** 2
        needed = np.array(losses) / (2 * np.maximum(np.array(ends) - station, TINY))
        return np.clip(needed.max(axis=0), BRAKING, HARDEST_BRAKING)

    def as_obstacles(self, bodies: Bodies, shown: Mask, step: int) -> DynamicObstacles:
        """Where those on foot are to expect some of them, for the next few seconds."""
        numbers, seconds = np.flatnonzero(shown), STEP * np.arange(FORESEEN)[:, None]
        rows, has_way = self.rows[numbers], self.has_way[numbers]
        centre = bodies.position[rows] + np.zeros((FORESEEN, 1, 3))
        centre[..., :2] += bodies.velocity[rows] * seconds[..., None]
        heading = np.tile(bodies.heading[rows], (FORESEEN, 1))
        own = numbers[has_way]
        station, room = self.station[own], self.leader_at[own] + self.leader_speed[own] * seconds
        reached = np.minimum(
            station + self.speed[own] * seconds, np.minimum(self.stop_at[own], room)
        )
        poses = self.at(own, np.maximum(reached, station))
        centre[:, has_way], heading[:, has_way] = poses[..., :3], poses[..., Of.HEADING]
        half = np.tile(np.column_stack([self.length, self.width])[numbers] / 2, (FORESEEN, 1, 1))
        levels = centre[..., 2], centre[..., 2] + bodies.height[rows]
        return DynamicObstacles.foreseen(
            (centre[..., :2], direction_of(heading), half, *levels), step
        )

    def _make_room(self, more: int) -> None:
        """The ways that have been given up are dropped."""
        counts = np.maximum(np.rint(self.end / SPACING).astype(int) + 1, 2) * self.has_way
        kept = [self._ways[a : a + n] for a, n in zip(self._first, counts, strict=True)]
        self._first, self._filled = np.cumsum(counts) - counts, int(counts.sum())
        self._ways = np.vstack([*kept, np.zeros((self._filled + 2 * more, len(Of) + 3))])


def _chassis_of(stage: Stage, bodies: Bodies, row: int) -> Chassis:
    chassis = stage.character_at(row).chassis
    assert chassis
    if bodies.crowd[row] == NOBODY:
        return chassis
    model = stage.crowds[bodies.crowd[row]].models[bodies.model[row]]
    return (model.chassis or chassis).scaled(float(bodies.height[row] / model.height))
