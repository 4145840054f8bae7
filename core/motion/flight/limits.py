"""How fast a flier may close on a wall, and how it turns from one."""

import numpy as np

from ...world.arrays import Floats, Ints, Mask, dot, length, unit
from .fliers import Airborne, vectors

WALL_FORESIGHT = 0.7  # seconds from a wall at which it begins to turn away
LAST_MOMENT = 0.25  # seconds from a wall at which it brakes
WALL_MARGIN = 0.6  # girths that a roamer leaves, so that it does not scrape along
WALL_MARGIN_SECONDS = 0.12  # of its speed, on top of that
SHYING = 0.3  # of its preferred speed: the most at which it backs off a wall
WALL_BRAKING = 0.6  # of its braking, which leaves some to turn with
NOSING = 0.5  # girths that one who is led to a spot may always close as if it had
FLOOR = 0.7  # the upward part of the normal of what can be landed on: a slope of 45°
TOUCHDOWN = 2.5  # girths a second, so that a landing comes to an end
RIGHTWARD = 0.2  # radians that it leans that way, to choose a side of a wall dead ahead


def sight_of(air: Airborne) -> Floats:
    """How far from its middle each must know the walls."""
    speed = np.maximum(length(air.preferred), length(air.velocity))
    return air.reach * (1 + WALL_MARGIN) + speed * np.maximum(WALL_FORESIGHT, speed / air.braking)


def closing_speed(
    air: Airborne, some: Ints, gap: Floats, is_ground: Mask, seconds: Floats | float
) -> Floats:
    """By wall and flier. It is negative where one should back off."""
    seconds = np.where(is_ground, LAST_MOMENT, seconds) if is_ground.any() else seconds
    stopping = np.sqrt(2 * WALL_BRAKING * air.braking.take(some) * np.maximum(gap, 0))
    return np.minimum(gap / seconds, stopping) + TOUCHDOWN * air.hull.take(some) * is_ground


def nosing_in(air: Airborne, some: Ints, gap: Floats) -> Floats:
    """A plane is a poor likeness of a window frame, so one that is led to a spot may nose in."""
    return np.maximum(gap, np.where(air.is_led.take(some), NOSING * air.hull.take(some), -np.inf))


def wall_margin(air: Airborne, some: Ints, speed: Floats) -> tuple[Floats, Floats]:
    """The margin that each keeps from walls, and the most speed at which it backs off to it."""
    roams = np.isinf(air.remaining.take(some))
    margin = WALL_MARGIN * air.hull.take(some) + WALL_MARGIN_SECONDS * speed
    return margin * roams, SHYING * speed * roams


def turn_aside(air: Airborne, some: Ints, turned: Floats, away: Floats, least: Floats) -> None:
    """Take on preferred velocities that walls have cut. A roamer keeps its speed, and turns."""
    roams = np.isinf(air.remaining.take(some)) & ~air.lands.take(some)
    lost = np.maximum((length(rows_of(air.preferred, some)) - length(turned)) * roams, least)
    away = unit(away)
    x, y, _ = rows_of(air.forward, some).T
    facing = vectors(x + RIGHTWARD * y, y - RIGHTWARD * x, np.zeros(len(some)))
    along = unit(facing - away * dot(facing, away)[:, None])
    air.preferred[some] = turned + unit(along + away / 2) * lost[:, None]


def rows_of(values: Floats, some: Ints) -> Floats:
    """Some of many vectors, still stored by axis."""
    return values.T.take(some, axis=1).T
