"""Keeps fliers off the set: they foresee it and turn away, and it stops them if they do not.

Each remembers how much room it had when it last looked, so one in open air asks nothing.
"""

import numpy as np

from ...nav.air.airspace import NO_PART, Contacts
from ...nav.air.skies import Skies
from ...world.arrays import Floats, Ints, Mask, dot, length, unit_and_length
from .fliers import AHEAD, MOVER, NEAREST, PREFERRED, Airborne, Fliers
from .limits import (
    FLOOR,
    LAST_MOMENT,
    WALL_FORESIGHT,
    closing_speed,
    nosing_in,
    turn_aside,
    wall_margin,
)

WALL_SECONDS = np.array([LAST_MOMENT, WALL_FORESIGHT, 0.4, 1.2])[:, None]  # by the kind of wall
SENSING_RANGE = 4.0  # times as far as it foresees, so that in open air it seldom asks again
STALE_SHARE = 0.5  # of the gap to the nearest wall, after which it looks again
FEELER_WIDTH = 1.25  # girths, so that a roamer notices what it would only just miss
SWERVING = 0.96  # the cosine from its way to its preferred way, below which it looks along both
WALL_PUSHES = 3  # one for each wall of a corner
WALL_SKIN = 1e-3  # of the hull: a depth that is left alone, so that the pushing ends
WEDGED = 0.03  # of the hull: a depth, after pushing, at which the move is undone
WORK_FREE = 1.0  # girths a second, out of a wall that it is in already
LONGEST_MOVE = 0.7  # girths between two looks at the walls, so that it cannot skip one
MOST_SUBSTEPS = 64  # a bound on the work for a tiny, fast body


def sense_walls(
    air: Airborne, fliers: Fliers, skies: Skies, sight: Floats, feels: bool
) -> tuple[Floats, Ints]:
    """Returns at least how much room each middle has, and who has a wall to think of."""
    rows = air.rows
    had, moved = fliers.room.take(rows), length(air.middle - fliers.sensed_at.take(rows, axis=0))
    due = np.flatnonzero(
        (had - moved < sight) & (moved > STALE_SHARE * (had - air.reach)) & (moved > 0)
    )
    if len(due):
        found = skies.nearest_wall(rows[due], air.middle[due], SENSING_RANGE * sight[due])
        fliers.sensed_at[rows[due]], fliers.room[rows[due]] = air.middle[due], found.distance
        had[due], moved[due] = found.distance, 0
        _remember(fliers, NEAREST, rows[due], found)
    room = had - moved
    is_near = room < sight
    if feels:
        fliers.wall_offset[PREFERRED][rows] = fliers.wall_offset[AHEAD][rows] = -np.inf
        if len(near := np.flatnonzero(is_near)):
            _feel_ahead(air, fliers, skies, near, sight, room)
    fliers.wall_offset[MOVER][rows] = -np.inf
    if skies.moving.layers:
        found = skies.moving.nearest(air.middle, SENSING_RANGE * sight)
        _remember(fliers, MOVER, rows, found)
        fliers.mover_speed[rows] = dot(skies.velocity_at(found), found.normal)
        is_near |= found.part != NO_PART
        room = np.minimum(room, found.distance)
    return room, np.flatnonzero(is_near)


class Walls:
    """The planes that some fliers know of. Arrays are by the kind of wall, and then by flier."""

    def __init__(self, air: Airborne, fliers: Fliers, near: Ints) -> None:
        rows, hull = air.rows[near], air.hull[near]
        self.near, self.normal = near, fliers.wall_normal[:, rows]
        self.true_gap = dot(self.normal, air.middle[near]) - fliers.wall_offset[:, rows] - hull
        self.true_gap -= air.spine[near] * np.abs(dot(self.normal, air.forward[near]))
        self._gap = self.true_gap.copy()
        self._gap[:MOVER] = nosing_in(air, near, self._gap[:MOVER])
        self._is_ground = air.lands[near] & (self.normal[..., 2] > FLOOR)
        self._oncoming = fliers.mover_speed[rows]
        self._known = np.flatnonzero(np.isfinite(self._gap).any(axis=1))[::-1]

    def steer(self, air: Airborne) -> None:
        """Turn preferred velocities aside."""
        preferred = air.preferred[self.near]
        allowed = self._allowed(air, *wall_margin(air, self.near, length(preferred)))
        allowed[NEAREST, air.is_led[self.near]] = np.inf  # its way is known to be clear of that
        excess = np.maximum(-dot(preferred, self.normal) - allowed, 0)
        if excess.any():
            away = (self.normal * excess[..., None]).sum(axis=0)
            # What is run at by a mover steps aside, and is not just driven before it.
            turn_aside(air, self.near, self._cut(preferred, allowed), away, excess[MOVER])

    def slide(self, air: Airborne, velocity: Floats) -> None:
        """Take from velocities as much as would close on a wall too fast."""
        velocity[self.near] = self._cut(velocity[self.near], self._allowed(air, 0.0, 0.0))

    def _allowed(self, air: Airborne, margin: Floats | float, shying: Floats | float) -> Floats:
        gap = self._gap - margin * ~self._is_ground
        allowed = closing_speed(air, self.near, gap, self._is_ground, WALL_SECONDS)
        allowed[:MOVER] = np.maximum(allowed[:MOVER], -shying)
        allowed[MOVER] -= self._oncoming
        return allowed

    def _cut(self, velocity: Floats, allowed: Floats) -> Floats:
        for kind in self._known:
            normal = self.normal[kind]
            velocity = (
                velocity + normal * np.maximum(-dot(velocity, normal) - allowed[kind], 0)[:, None]
            )
        return velocity


def keep_out(air: Airborne, skies: Skies, room: Floats, moves: Floats, forward: Floats) -> Mask:
    """Change moves so that nobody enters the set. Returns who is wedged, and cannot even turn."""
    wedged, distance = np.zeros(len(moves), dtype=bool), length(moves)
    near = np.flatnonzero(room - distance < air.reach)
    if not skies.moving.layers:
        near = near[(distance[near] > 0) | (forward[near] != air.forward[near]).any(axis=1)]
    if not len(near):
        return wedged
    counts = np.maximum(np.ceil(distance[near] / (LONGEST_MOVE * air.hull[near])), 1)
    # Most of those who go far in a step have nothing in their way.
    far, middle = np.flatnonzero(counts > 2), air.middle[near]
    if len(far):
        ends = middle[far] + moves[near[far]]
        met = skies.sweep(air.rows[near[far]], middle[far], ends, air.hull[near[far]])
        counts[far[met.part == NO_PART]] = 1
    parts = moves[near] / counts[:, None]
    for substep in range(min(int(counts.max()), MOST_SUBSTEPS)):
        going = (counts > substep) & ~wedged[near]
        some = near[going]
        middle[going], wedged[some] = _slide(air, skies, some, middle[going], parts[going], forward)
    moves[near] = middle - air.middle[near]
    return wedged


def _slide(
    air: Airborne, skies: Skies, some: Ints, before: Floats, moves: Floats, forward: Floats
) -> tuple[Floats, Mask]:
    rows, hull, spine = air.rows[some], air.hull[some], air.spine[some, None]
    middle, half = before + moves, forward[some] * spine
    found = skies.sweep(rows, middle - half, middle + half, hull)
    wedged = np.zeros(len(some), dtype=bool)
    tight = np.flatnonzero(found.distance < hull * (1 - WALL_SKIN))
    if not len(tight):
        return middle, wedged
    was_half = air.forward[some[tight]] * spine[tight]
    had = hull.copy()
    had[tight] = skies.sweep(
        rows[tight], before[tight] - was_half, before[tight] + was_half, hull[tight]
    ).distance
    is_hit = skies.velocity_at(found).any(axis=1)
    least = np.where(is_hit, hull, np.minimum(hull, had + WORK_FREE * air.seconds * hull))
    for _ in range(WALL_PUSHES):
        middle[tight] += found.normal[tight] * np.maximum(least - found.distance, 0)[tight, None]
        ends = middle[tight] - half[tight], middle[tight] + half[tight]
        found.put(tight, skies.sweep(rows[tight], *ends, hull[tight]))
        tight = tight[found.distance[tight] < least[tight] * (1 - WALL_SKIN)]
        if not len(tight):
            break
    wedged = found.distance < np.minimum(hull * (1 - WEDGED), had)
    return np.where(wedged[:, None], before, middle), wedged


def _feel_ahead(
    air: Airborne, fliers: Fliers, skies: Skies, near: Ints, look: Floats, room: Floats
) -> None:
    preferred, preferred_speed = unit_and_length(air.preferred[near])
    ahead, speed = unit_and_length(air.velocity[near])
    swerves = (dot(preferred, ahead) < SWERVING) & (speed > 0)
    reach = air.reach[near]
    far = np.minimum(look[near] * (preferred_speed > 0), air.remaining[near])
    stopping = air.spine[near] + speed * (WALL_SECONDS[AHEAD] + speed / (2 * air.braking[near]))
    spans = np.vstack([preferred * far[:, None], (ahead * stopping[:, None])[swerves]])
    some = np.concatenate([near, near[swerves]])
    kind = np.repeat([PREFERRED, AHEAD], [len(near), int(swerves.sum())])
    # Thinner than the room that it has, so that a wall alongside does not hide one ahead.
    radius = np.minimum(
        FEELER_WIDTH * air.hull[some], np.maximum(0.9 * room[some], air.hull[some] / 2)
    )
    radius = np.where(np.isinf(air.remaining[some]), radius, np.minimum(radius, air.hull[some] / 2))
    useful = length(spans) + np.concatenate([reach, reach[swerves]]) > room[some]
    useful &= length(spans) > 0
    if not useful.any():
        return
    some, starts = some[useful], air.middle[some[useful]]
    found = skies.cast_at_walls(air.rows[some], starts, starts + spans[useful], radius[useful])
    _remember(fliers, kind[useful], air.rows[some], found)


def _remember(fliers: Fliers, kind: Ints | int, rows: Ints, found: Contacts) -> None:
    fliers.wall_normal[kind, rows] = found.normal
    offset = dot(found.point, found.normal)
    fliers.wall_offset[kind, rows] = np.where(found.part == NO_PART, -np.inf, offset)
