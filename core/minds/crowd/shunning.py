"""Bends walkers' wishes round something that they are to keep away from."""

import numpy as np

from ...motion.bodies import Preferred
from ...orders.view import Situation
from ...world.arrays import (
    Floats,
    Ints,
    direction_of,
    dot,
    fraction_along,
    left_of,
    length,
    unit_and_length,
)

FORESIGHT = 1.2  # seconds in which it may use up the room that is left
RETREAT = 0.35  # metres a second, at the least, out of where it should not be
URGENT = 1.6  # times its speed
STEP_CLEAR = 0.6  # metres


def shun(
    situation: Situation,
    preferred: Preferred,
    rows: Ints,
    ends: Floats,
    velocities: Floats,
    reach: Floats | float,
) -> None:
    """Keep some rows out of reach of a flat segment. To cross it, they go round its second end."""
    bodies = situation.bodies
    here, span = bodies.position[rows, :2], ends[1] - ends[0]
    share = fraction_along(here, ends[0], span) if span.any() else np.zeros(len(rows))
    outward, distance = unit_and_length(here - ends[0] - share[:, None] * span)
    outward[distance == 0] = direction_of(bodies.heading[rows[distance == 0]])
    gap = distance - reach - bodies.radius[rows]
    motion = velocities[0] + share[:, None] * (velocities[1] - velocities[0])
    least = dot(motion, outward) - gap / FORESIGHT + RETREAT * (gap < 0)
    least = np.minimum(least, URGENT * bodies.speed[rows])
    bent = dot(preferred.velocity[rows], outward) < least
    rows, outward, least, share = rows[bent], outward[bent], least[bent], share[bent]

    wished, tangent = preferred.velocity[rows], left_of(outward)
    guide = np.where(((share > 0) & (share < 1))[:, None], span, wished)
    onward = np.sqrt(np.maximum(length(wished) ** 2 - least**2, 0))
    crossing = dot(wished, outward) < 0
    aside = np.where(crossing, np.copysign(onward, dot(guide, tangent)), dot(wished, tangent))
    # One who stands in its path steps aside, instead of being driven before it.
    driven = np.copysign(np.maximum(dot(motion[bent], outward), 0), -dot(motion[bent], tangent))
    aside = np.where(wished.any(axis=1), aside, driven)
    preferred.velocity[rows] = outward * least[:, None] + tangent * aside[:, None]
    standing = rows[preferred.remaining[rows] == 0]
    preferred.remaining[rows] = np.maximum(preferred.remaining[rows], STEP_CLEAR)
    situation.errands.mark[standing] = bodies.position[standing]
