"""Where a walker can get to in a straight line, and which such way best escapes a threat."""

import numpy as np

from ...nav.ground import Ground
from ...nav.sight import walk_straight
from ...nav.surface import Surface
from ...world.arrays import (
    Floats,
    Ints,
    direction_of,
    flat_distance,
    fraction_along,
    shifted,
)
from ..bodies import Bodies

ESCAPE_DIRECTIONS = 16
ESCAPE_SECONDS = 3.0
STEADINESS = 0.15  # of a stretch's length, for carrying on the same way
SHYNESS = 0.06  # of a stretch's length, for each unit of distaste for the ground


def escape_point(
    bodies: Bodies, surface: Surface, ground: Ground | None, rows: Ints, threats: Floats
) -> Floats:
    """The spot in plain sight that is furthest from a threat, without running past it."""
    turns = np.arange(ESCAPE_DIRECTIONS) * 2 * np.pi / ESCAPE_DIRECTIONS
    stretch = np.repeat(ESCAPE_SECONDS * bodies.top_speed[rows, None], len(turns), axis=1)
    ends = open_stretches(bodies, surface, rows, np.broadcast_to(turns, stretch.shape), stretch)
    here, threats = bodies.position[rows, None], threats[:, None]
    spans = ends - here
    closest = here + spans * fraction_along(threats, here, spans)[..., None]
    merit = flat_distance(ends, threats) + 2 * flat_distance(closest, threats)
    merit += STEADINESS * flat_distance(ends, here) * np.cos(turns)
    if ground:
        distaste = ground.distaste(bodies.profile[rows], bodies.position[rows], ends)
        merit -= SHYNESS * stretch * distaste
    return ends[np.arange(len(rows)), merit.argmax(axis=1)]


def open_stretches(
    bodies: Bodies, surface: Surface, rows: Ints, turns: Floats, stretch: Floats
) -> Floats:
    """How far each body gets at several turns from its heading, stopping short of any wall."""
    each = np.repeat(rows, turns.shape[1])
    direction = direction_of(bodies.heading[each] + turns.ravel())
    starts, radius = bodies.position[each], bodies.radius[each]
    ends = shifted(starts, direction * stretch.reshape(-1, 1))
    ends, _ = walk_straight(surface, bodies.profile[each], radius, starts, ends)
    back = np.minimum(flat_distance(ends, starts), 2 * radius)
    ends = shifted(ends, -direction * back[:, None])
    ends, _ = surface.settle(bodies.profile[each], ends, surface.step[bodies.profile[each]] + back)
    return ends.reshape(*turns.shape, 3)
