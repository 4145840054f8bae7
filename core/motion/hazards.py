"""Changes of course for what is not a body: forbidden ground, and dynamic obstacles."""

import numpy as np

from ..nav.ground import Ground
from ..world.arrays import (
    Floats,
    Ints,
    Mask,
    direction_of,
    left_of,
    length,
    shifted,
    unit,
    unit_and_length,
)
from .avoidance import obstacle_cost
from .bodies import Bodies, Preferred
from .dynamic_obstacles import DynamicObstacles

KERB = (1.2, 0.45)  # radii, plus seconds of its speed: how far ahead it minds the ground
KERB_BERTH = 1.6  # radii to either side at which it minds an edge
OFF_KERB = direction_of(
    np.radians([-20, 20])
)  # the turns away from one on the left and on the right
_TURNS = direction_of(np.radians([0, -25, 25, -50, 50]))
ALONG_EDGE = np.vstack([_TURNS[1:], 0.45 * _TURNS])
"""Forward and leftward, in the order in which they are tried."""
EVASIONS = np.array([[1, 0], [0.5, 0], [0, 0], [1.7, 0], [0.7, -0.7], [0.7, 0.7], [0, -1], [0, 1]])
EVASIONS = np.vstack([EVASIONS, [[-1, 0]]])
"""Forward and leftward, as shares of its speed."""
EVASION_COST = np.array([0, 0.3, 0.4, 0.9, 0.7, 0.75, 1.2, 1.25, 1.5])  # in the same order
EVASION_COST_AT_REST = 0.5 * length(EVASIONS)


def mind_ground(bodies: Bodies, ground: Ground, rows: Ints, chosen: Floats) -> Ints:
    """Turn velocities along the edge of forbidden ground, or stop them at it.

    Returns the zone that has stopped each, or zero.
    """
    barred_by = np.zeros(len(rows), dtype=int)
    if not ground.forbidden.any():
        return barred_by
    here, profile = bodies.position[rows], bodies.profile[rows]
    _shy_of_edges(bodies, ground, rows, chosen)
    way, speed = unit_and_length(chosen)
    probe = way * (KERB[0] * bodies.radius[rows] + KERB[1] * speed)[:, None]
    stopped = np.flatnonzero(ground.trespasses(profile, here, shifted(here, probe)))
    barred_by[stopped] = ground.zones_at(profile[stopped], shifted(here[stopped], probe[stopped]))
    wanted, chosen[stopped] = chosen.copy(), 0
    stopped = stopped[~ground.opens[barred_by[stopped]]]
    for turn in ALONG_EDGE:
        if not len(stopped):
            break
        ahead = shifted(here[stopped], _turned(probe[stopped], turn))
        free = ~ground.trespasses(profile[stopped], here[stopped], ahead)
        chosen[stopped[free]], barred_by[stopped[free]] = _turned(wanted[stopped[free]], turn), 0
        stopped = stopped[~free]
    return barred_by


def _shy_of_edges(bodies: Bodies, ground: Ground, rows: Ints, chosen: Floats) -> None:
    """Bear away from an edge alongside, so that the whole body keeps off the road."""
    here, profile = bodies.position[rows], bodies.profile[rows]
    aside = left_of(unit(chosen)) * (KERB_BERTH * bodies.radius[rows, None])
    left, right = (ground.trespasses(profile, here, shifted(here, way)) for way in (aside, -aside))
    chosen[left & ~right] = _turned(chosen[left & ~right], OFF_KERB[0])
    chosen[right & ~left] = _turned(chosen[right & ~left], OFF_KERB[1])


def _turned(vectors: Floats, turn: Floats) -> Floats:
    return turn[0] * vectors + turn[1] * left_of(vectors)


def keep_off(bodies: Bodies, ground: Ground, rows: Ints, before: Floats) -> None:
    """Take back as much of any move as has ended on forbidden ground, as a wall would."""
    if not ground.forbidden.any():
        return
    back = ground.trespasses(bodies.profile[rows], before, bodies.position[rows])
    rows, before = rows[back], before[back]
    for axis in (0, 1):  # the ground's edges run along the cells
        slid = bodies.position[rows]
        slid[:, axis] = before[:, axis]
        free = ~ground.trespasses(bodies.profile[rows], before, slid)
        bodies.position[rows[free]], bodies.velocity[rows[free], axis] = slid[free], 0
        rows, before = rows[~free], before[~free]
    bodies.position[rows], bodies.velocity[rows] = before, 0


def mind_obstacles(
    bodies: Bodies,
    preferred: Preferred,
    obstacles: DynamicObstacles,
    step: int,
    rows: Ints,
    chosen: Floats,
) -> Mask:
    """Change the velocities that would meet a dynamic obstacle. Returns whose were."""
    threatened = obstacle_cost(bodies, preferred, obstacles, step, rows, chosen[:, None])[:, 0] > 0
    rows = rows[threatened]
    if not len(rows):
        return threatened
    forward, speed = unit_and_length(chosen[threatened])
    idle = speed == 0
    forward[idle] = direction_of(bodies.heading[rows[idle]])
    options = EVASIONS[:, :1] * forward[:, None] + EVASIONS[:, 1:] * left_of(forward)[:, None]
    options *= np.maximum(speed, bodies.speed[rows])[:, None, None]
    cost = obstacle_cost(bodies, preferred, obstacles, step, rows, options)
    cost += np.where(idle[:, None], EVASION_COST_AT_REST, EVASION_COST)
    chosen[threatened] = options[np.arange(len(rows)), cost.argmin(axis=1)]
    return threatened
