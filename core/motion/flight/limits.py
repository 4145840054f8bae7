"""How fast a flier may close on a wall, and how it turns from one."""

import numpy as np

from ...world.arrays import Floats, Ints, Mask, dot, length, unit
from .fliers import Airborne, vectors

FORESIGHT = 0.7  # seconds
LAST_MOMENT = 0.25  # seconds from a wall
ELBOW_ROOM = 0.6  # girths that a roamer leaves, and
ELBOW_SECONDS = 0.12  # of its speed
SHYING = 0.3  # of its wished speed: the most at which it backs off a wall
GENTLY = 0.6  # of its braking
NOSING = 0.5  # girths that one who is led to a spot may always close as if it had
FLOOR = 0.7  # the upward part of the normal of what can be landed on
TOUCHDOWN = 2.5  # girths a second
RIGHTWARD = 0.2  # how much it leans that way, to choose a side


def sight_of(air: Airborne) -> Floats:
    """How far from its middle each must know the walls."""
    speed = np.maximum(length(air.wish), length(air.velocity))
    return air.reach * (1 + ELBOW_ROOM) + speed * np.maximum(FORESIGHT, speed / air.braking)


def closing_speed(
    air: Airborne, some: Ints, gap: Floats, is_ground: Mask, seconds: Floats | float
) -> Floats:
    """By wall and flier. It is negative where one should back off."""
    seconds = np.where(is_ground, LAST_MOMENT, seconds) if is_ground.any() else seconds
    stopping = np.sqrt(2 * GENTLY * air.braking.take(some) * np.maximum(gap, 0))
    return np.minimum(gap / seconds, stopping) + TOUCHDOWN * air.hull.take(some) * is_ground


def elbow_room(air: Airborne, some: Ints, speed: Floats) -> tuple[Floats, Floats]:
    """The margin that each keeps from walls, and the most speed at which it backs off to it."""
    roams = np.isinf(air.remaining.take(some))
    margin = ELBOW_ROOM * air.hull.take(some) + ELBOW_SECONDS * speed
    return margin * roams, SHYING * speed * roams


def turn_aside(air: Airborne, some: Ints, turned: Floats, away: Floats, least: Floats) -> None:
    """Take on wishes that walls have cut short. A roamer keeps its speed, and goes elsewhere."""
    roams = np.isinf(air.remaining.take(some)) & ~air.lands.take(some)
    lost = np.maximum((length(rows_of(air.wish, some)) - length(turned)) * roams, least)
    away = unit(away)
    x, y, _ = rows_of(air.forward, some).T
    facing = vectors(x + RIGHTWARD * y, y - RIGHTWARD * x, np.zeros(len(some)))
    along = unit(facing - away * dot(facing, away)[:, None])
    air.wish[some] = turned + unit(along + away / 2) * lost[:, None]


def rows_of(values: Floats, some: Ints) -> Floats:
    """Some of many vectors, still stored by axis."""
    return values.T.take(some, axis=1).T
