"""Bends walkers' preferred velocities round something that they are to keep away from."""

from typing import NamedTuple

import numpy as np

from ..motion.bodies import NOBODY, Preferred
from ..world.arrays import (
    Floats,
    Ints,
    cross,
    direction_of,
    dot,
    fraction_along,
    left_of,
    length,
    unit_and_length,
)
from .state import Navigation

FORESIGHT = 1.2  # seconds in which it may use up the room that is left
RETREAT = 0.35  # metres a second, at the least, out of where it should not be
URGENT = 1.6  # times its speed
STEP_CLEAR = 0.6  # metres


class KeepOut(NamedTuple):
    """Some rows are to stay out of reach of a flat segment."""

    rows: Ints
    ends: Floats
    """The same two for all, or two for each."""
    velocities: Floats
    reach: float
    either_end: bool = False
    """Whether to cross it round the nearer end, and not always round the second."""
    open_side: int = 0
    """If there is room to pass only on its left, 1, and only on its right, -1."""


def keep_out(nav: Navigation, preferred: Preferred, zone: KeepOut) -> None:
    bodies, (rows, ends, velocities, reach, either_end, open_side) = nav.bodies, zone
    here = bodies.position[rows, :2]
    span = np.broadcast_to(ends[1] - ends[0], here.shape)
    share = fraction_along(here, ends[0], span)
    outward, distance = unit_and_length(here - ends[0] - share[:, None] * span)
    outward[distance == 0] = direction_of(bodies.heading[rows[distance == 0]])
    gap = distance - reach - bodies.radius[rows]
    motion = velocities[0] + share[:, None] * (velocities[1] - velocities[0])
    least = dot(motion, outward) - gap / FORESIGHT + RETREAT * (gap < 0)
    least = np.minimum(least, URGENT * bodies.speed[rows])
    bent = dot(preferred.velocity[rows], outward) < least
    rows, outward, least, share = rows[bent], outward[bent], least[bent], share[bent]

    wanted, tangent, span = preferred.velocity[rows], left_of(outward), span[bent]
    guide = np.where(((share > 0) & (share < 1))[:, None], span, wanted)
    if either_end:
        across = left_of(span) * (open_side or np.sign(cross(span, wanted))[:, None])
        guide = np.where((share < 1 / 2)[:, None], -span, span) + across
    onward = np.sqrt(np.maximum(length(wanted) ** 2 - least**2, 0))
    crossing = dot(wanted, outward) < 0
    aside = np.where(crossing, np.copysign(onward, dot(guide, tangent)), dot(wanted, tangent))
    # One who stands in its path steps aside, instead of being driven before it.
    driven = np.copysign(np.maximum(dot(motion[bent], outward), 0), -dot(motion[bent], tangent))
    aside = np.where(wanted.any(axis=1), aside, driven)
    preferred.velocity[rows] = outward * least[:, None] + tangent * aside[:, None]
    preferred.lane_inward[rows] = 0
    standing = rows[preferred.remaining[rows] == 0]
    preferred.remaining[rows] = np.maximum(preferred.remaining[rows], STEP_CLEAR)
    nav.paths.mark[standing] = bodies.position[standing]


def round_long_bodies(nav: Navigation, preferred: Preferred) -> None:
    """For members, whose solver would see only the middle of a long single character."""
    bodies = nav.bodies
    long = np.flatnonzero(bodies.spine[: len(nav.stage.characters)] > 0)
    for row in long[bodies.present[long]].tolist() if nav.stage.crowds else ():
        here, half = bodies.position[row], direction_of(bodies.heading[row]) * bodies.spine[row]
        reach = bodies.spine[row] + bodies.radius[row] + 2 * FORESIGHT * bodies.speed
        is_near = bodies.walking & (bodies.crowd != NOBODY) & (preferred.quarry != row)
        is_near &= (length(bodies.position - here) < reach) & preferred.velocity.any(axis=1)
        ends, velocities = here[:2] + np.array([-half, half]), bodies.velocity[[row, row]]
        zone = KeepOut(np.flatnonzero(is_near), ends, velocities, bodies.radius[row], True)
        keep_out(nav, preferred, zone)
