"""Keeps fliers off the set: they foresee it and turn away, and it stops them if they do not.

Each remembers how much room it had when it last looked, so one in open air asks nothing.
"""

import numpy as np

from ...nav.air.airspace import NO_PART, Contacts
from ...nav.air.skies import Skies
from ...world.arrays import Floats, Ints, Mask, dot, length, unit_and_length
from ...world.stage import STEP
from .fliers import AHEAD, MOVER, NEAREST, WISHED, Airborne, Fliers, vectors

FORESIGHT = 0.7  # seconds
WALL_SECONDS = np.array([0.25, FORESIGHT, 0.4, 0.4])[:, None]  # by the kind of wall
LOOK_EVERY = 4  # steps
HORIZON = 4.0  # times as far as it foresees
STALE_SHARE = 0.5  # of the gap to the nearest wall, after which it looks again
FEELER = 1.25  # girths
SWERVING = 0.96  # the cosine between its wish and its way, below which it looks along both
ELBOW_ROOM = 0.6  # girths that a roamer leaves, and
ELBOW_SECONDS = 0.12  # of its speed
SHYING = 0.3  # of its wished speed: the most at which it backs off a wall
NOSING = 0.5  # girths
GENTLY = 0.6  # of its braking
FLOOR = 0.7  # the upward part of the normal of what can be landed on
TOUCHDOWN = 2.5  # girths a second
PUSHES = 3
SKIN = 1e-3  # of the hull
WEDGED = 0.03
WORK_FREE = 1.0  # girths a second, out of a wall that it is in already
LONGEST_MOVE = 0.7  # girths between two looks at the walls
MOST_SUBSTEPS = 12


def sense_walls(air: Airborne, fliers: Fliers, skies: Skies, step: int) -> tuple[Floats, Ints]:
    """Returns at least how much room each middle has, and who has a wall to think of."""
    rows, reach = air.rows, air.hull + air.spine
    speed = np.maximum(length(air.wish), length(air.velocity))
    look = reach * (1 + ELBOW_ROOM) + speed * np.maximum(FORESIGHT, speed / air.braking)
    had, moved = fliers.room.take(rows), length(air.middle - fliers.sensed_at.take(rows, axis=0))
    due = np.flatnonzero((had - moved < look) & (moved > STALE_SHARE * (had - reach)))
    if len(due):
        found = skies.nearest(rows[due], air.middle[due], HORIZON * look[due])
        fliers.sensed_at[rows[due]], fliers.room[rows[due]] = air.middle[due], found.distance
        had[due], moved[due] = found.distance, 0
        _remember(fliers, NEAREST, rows[due], found)
    room = had - moved
    is_near = room < look
    if step % LOOK_EVERY == 0:
        _feel_ahead(air, fliers, skies, np.flatnonzero(is_near & (speed > 0)), look, room)
    fliers.wall_offset[MOVER] = -np.inf
    if skies.moving.layers:
        found = skies.moving.nearest(air.middle, HORIZON * look)
        _remember(fliers, MOVER, rows, found)
        fliers.mover_speed[rows] = dot(skies.velocity_at(found), found.normal)
        is_near |= found.part != NO_PART
        room = np.minimum(room, found.distance)
    return room, np.flatnonzero(is_near)


class Walls:
    """The planes that some fliers know of, and how fast each may be closed on."""

    def __init__(self, air: Airborne, fliers: Fliers, near: Ints) -> None:
        rows, hull = air.rows[near], air.hull[near]
        self.near, self.normal = near, fliers.wall_normal[:, rows]
        self.gap = dot(self.normal, air.middle[near]) - fliers.wall_offset[:, rows] - hull
        # A plane is a poor likeness of a window frame, so one that is led to a spot may nose in.
        is_led = np.isfinite(air.remaining[near]) & (air.remaining[near] > 0)
        self.gap -= air.spine[near] * np.abs(dot(self.normal, air.forward[near]))
        self.gap[:MOVER] = np.maximum(self.gap[:MOVER], np.where(is_led, NOSING * hull, -np.inf))
        self.is_ground = air.lands[near] & (self.normal[..., 2] > FLOOR)
        self._touchdown = TOUCHDOWN * hull * self.is_ground
        self._braking = GENTLY * air.braking[near]
        self._oncoming = fliers.mover_speed[rows]
        self.allowed = self.closing_speed(0.0)

    def closing_speed(self, margin: Floats | float) -> Floats:
        gap = self.gap - np.where(self.is_ground, 0, margin)
        seconds = np.where(self.is_ground, WALL_SECONDS[NEAREST], WALL_SECONDS)
        allowed = np.minimum(gap / seconds, np.sqrt(2 * self._braking * np.maximum(gap, 0)))
        allowed[MOVER] -= self._oncoming
        return allowed + self._touchdown

    def slide(self, velocity: Floats) -> None:
        """Take from velocities as much as would close on a wall too fast."""
        mine, allowed = velocity[self.near], self.allowed.copy()
        allowed[:MOVER] = np.maximum(allowed[:MOVER], 0)
        for normal, most in zip(self.normal[::-1], allowed[::-1], strict=True):
            mine += normal * np.maximum(-dot(mine, normal) - most, 0)[:, None]
        velocity[self.near] = mine

    def steer(self, air: Airborne) -> None:
        """Turn wishes aside. One with no spot to make for keeps its speed, and goes elsewhere."""
        near = self.near
        wish, speed = air.wish[near], length(air.wish[near])
        roams = np.isinf(air.remaining[near])
        allowed = self.closing_speed(roams * (ELBOW_ROOM * air.hull[near] + ELBOW_SECONDS * speed))
        allowed[:MOVER] = np.maximum(allowed[:MOVER], -SHYING * speed * roams)
        away, turned = np.zeros_like(wish), wish.copy()
        for normal, most in zip(self.normal[::-1], allowed[::-1], strict=True):
            away += normal * np.maximum(-dot(wish, normal) - most, 0)[:, None]
            turned += normal * np.maximum(-dot(turned, normal) - most, 0)[:, None]
        away, excess = unit_and_length(away)
        lost = np.maximum(speed - length(turned), 0) * (roams & ~air.lands[near])
        # What is run at by a mover steps aside, and is not just driven before it.
        lost = np.where(allowed[MOVER] < dot(-wish, self.normal[MOVER]), excess, lost)
        x, y, _ = air.forward[near].T
        facing = vectors(x + y / 5, y - x / 5, np.zeros(len(near)))  # a little to the right
        along = unit_and_length(facing - away * dot(facing, away)[:, None])[0]
        air.wish[near] = turned + unit_and_length(along + away / 2)[0] * lost[:, None]


def keep_out(
    air: Airborne, skies: Skies, room: Floats, moves: Floats, forward: Floats
) -> tuple[Floats, Mask]:
    """Where the middles get to, and who is wedged and cannot so much as turn."""
    middle, wedged = air.middle + moves, np.zeros(len(moves), dtype=bool)
    distance = length(moves)
    near = np.flatnonzero(room - distance < air.hull + air.spine)
    if not len(near):
        return middle, wedged
    counts = np.clip(np.ceil(distance[near] / (LONGEST_MOVE * air.hull[near])), 1, np.inf)
    parts = moves[near] / counts[:, None]
    middle[near] = air.middle[near]
    for substep in range(min(int(counts.max()), MOST_SUBSTEPS)):
        going = (counts > substep) & ~wedged[near]
        some = near[going]
        middle[some], wedged[some] = _slide(air, skies, some, middle[some], parts[going], forward)
    return middle, wedged


def _slide(
    air: Airborne, skies: Skies, some: Ints, before: Floats, moves: Floats, forward: Floats
) -> tuple[Floats, Mask]:
    rows, hull, spine = air.rows[some], air.hull[some], air.spine[some, None]
    middle, half = before + moves, forward[some] * spine
    found = skies.sweep(rows, middle - half, middle + half, hull)
    wedged = np.zeros(len(some), dtype=bool)
    tight = np.flatnonzero(found.distance < hull * (1 - SKIN))
    if not len(tight):
        return middle, wedged
    was_half = air.forward[some[tight]] * spine[tight]
    had = hull.copy()
    had[tight] = skies.sweep(
        rows[tight], before[tight] - was_half, before[tight] + was_half, hull[tight]
    ).distance
    is_hit = skies.velocity_at(found).any(axis=1)
    least = np.where(is_hit, hull, np.minimum(hull, had + WORK_FREE * STEP * hull))
    for _ in range(PUSHES):
        middle[tight] += found.normal[tight] * np.maximum(least - found.distance, 0)[tight, None]
        ends = middle[tight] - half[tight], middle[tight] + half[tight]
        found.put(tight, skies.sweep(rows[tight], *ends, hull[tight]))
        tight = tight[found.distance[tight] < least[tight] * (1 - SKIN)]
        if not len(tight):
            break
    wedged = found.distance < np.minimum(hull * (1 - WEDGED), had)
    return np.where(wedged[:, None], before, middle), wedged


def _feel_ahead(
    air: Airborne, fliers: Fliers, skies: Skies, near: Ints, look: Floats, room: Floats
) -> None:
    fliers.wall_offset[WISHED : AHEAD + 1] = -np.inf
    wished, wished_speed = unit_and_length(air.wish[near])
    ahead, speed = unit_and_length(air.velocity[near])
    swerves = (dot(wished, ahead) < SWERVING) & (speed > 0)
    reach = air.hull[near] + air.spine[near]
    far = np.minimum(look[near] * (wished_speed > 0), air.remaining[near])
    stopping = air.spine[near] + speed * (WALL_SECONDS[AHEAD] + speed / (2 * air.braking[near]))
    spans = np.vstack([wished * far[:, None], (ahead * stopping[:, None])[swerves]])
    some = np.concatenate([near, near[swerves]])
    kind = np.repeat([WISHED, AHEAD], [len(near), int(swerves.sum())])
    # Thinner than the room that it has, so that a wall alongside does not hide one ahead.
    radius = np.minimum(FEELER * air.hull[some], np.maximum(0.9 * room[some], air.hull[some] / 2))
    radius = np.where(np.isinf(air.remaining[some]), radius, np.minimum(radius, air.hull[some] / 2))
    useful = length(spans) + np.concatenate([reach, reach[swerves]]) > room[some]
    some, starts = some[useful], air.middle[some[useful]]
    found = skies.cast(air.rows[some], starts, starts + spans[useful], radius[useful])
    _remember(fliers, kind[useful], air.rows[some], found)


def _remember(fliers: Fliers, kind: Ints | int, rows: Ints, found: Contacts) -> None:
    fliers.wall_normal[kind, rows] = found.normal
    offset = dot(found.point, found.normal)
    fliers.wall_offset[kind, rows] = np.where(found.part == NO_PART, -np.inf, offset)
