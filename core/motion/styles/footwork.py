"""What the travel orders share with the styles: braking, cutting off, escaping and strolling."""

import numpy as np

from ...nav.ground import Ground
from ...nav.sight import walk_straight
from ...nav.surface import Surface
from ...world.arrays import (
    Floats,
    Ints,
    direction_of,
    dot,
    flat_distance,
    fraction_along,
    shifted,
    unit_and_length,
)
from ..bodies import Bodies

EASING = 0.6  # the share of its acceleration with which a body means to stop
LONGEST_LEAD = 1.5  # seconds
ESCAPE_DIRECTIONS = 16
ESCAPE_SECONDS = 3.0
STEADINESS = 0.15  # of a stretch's length, for carrying on the same way
SHYNESS = 0.06  # of a stretch's length, for each unit of distaste for the ground
STROLL_SECONDS = (2.0, 5.0)


def stopping_speed(bodies: Bodies, rows: Ints, distance: Floats) -> Floats:
    """The most speed from which a body can stop comfortably within a distance."""
    return np.sqrt(2 * EASING * bodies.acceleration[rows] * np.maximum(distance, 0))


def timely_speed(bodies: Bodies, rows: Ints, distance: Floats, seconds: Floats) -> Floats:
    """The speed that covers a distance and stops on time: infinite where none does."""
    braking = EASING * bodies.acceleration[rows]
    slack = seconds**2 - 2 * distance / braking
    possible = (slack > 0) & (seconds > 0)
    return np.where(possible, braking * (seconds - np.sqrt(np.abs(slack))), np.inf)


def pursuit_point(bodies: Bodies, rows: Ints, quarry: Floats, velocity: Floats) -> Floats:
    """Where to head so as to cut a quarry off."""
    toward, distance = unit_and_length(quarry[:, :2] - bodies.position[rows, :2])
    closing = bodies.top_speed[rows] + np.maximum(-dot(velocity, toward), 0)
    return shifted(quarry, velocity * np.minimum(distance / closing, LONGEST_LEAD)[:, None])


def escape_point(
    bodies: Bodies, surface: Surface, ground: Ground | None, rows: Ints, threats: Floats
) -> Floats:
    """The spot in plain sight that is furthest from a threat, without running past it."""
    turns = np.arange(ESCAPE_DIRECTIONS) * 2 * np.pi / ESCAPE_DIRECTIONS
    stretch = np.repeat(ESCAPE_SECONDS * bodies.top_speed[rows, None], len(turns), axis=1)
    ends = _open_stretches(bodies, surface, rows, np.broadcast_to(turns, stretch.shape), stretch)
    here, threats = bodies.position[rows, None], threats[:, None]
    spans = ends - here
    closest = here + spans * fraction_along(threats, here, spans)[..., None]
    merit = flat_distance(ends, threats) + 2 * flat_distance(closest, threats)
    merit += STEADINESS * flat_distance(ends, here) * np.cos(turns)
    if ground:
        distaste = ground.distaste(bodies.profile[rows], bodies.position[rows], ends)
        merit -= SHYNESS * stretch * distaste
    return ends[np.arange(len(rows)), merit.argmax(axis=1)]


def stroll_points(
    bodies: Bodies, surface: Surface, rows: Ints, chances: Floats
) -> tuple[Floats, Floats]:
    """Spots to wander to, one for each pair of chances, and how inviting each is, up to 1."""
    swing, far = np.split(chances, 2, axis=1)
    options = swing.shape[1]
    turns = ((np.arange(options) + swing) / options * 2 - 1) * np.pi
    stretch = bodies.speed[rows, None] * np.interp(far, (0, 1), STROLL_SECONDS)
    ends = _open_stretches(bodies, surface, rows, turns, stretch)
    openness = flat_distance(ends, bodies.position[rows, None]) / stretch
    return ends, openness * (2 + np.cos(turns)) / 3 * (1 + far) / 2


def _open_stretches(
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
