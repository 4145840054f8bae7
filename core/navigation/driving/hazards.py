"""All that a vehicle stops for, other than the vehicles that are simulated with it."""

import numpy as np

from ...motion.bodies import NOBODY, STILL_SPEED, Bodies
from ...motion.driving.corridors import Discs, outlines
from ...motion.driving.fleet import Fleet
from ...motion.dynamic_obstacles import DynamicObstacles
from ...world.arrays import Floats, Ints, direction_of, left_of, length, shifted
from ...world.clock import STEP

FORESEEN = (0.75, 1.5, 2.25)  # seconds
WIDEST_MOVER = 3.0  # metres, to either side. Anything wider is a deck, or the ground itself
CLEARANCE = (0.25, 1.5)  # metres: what is all below or above these is driven over or under


def hazards_of(
    fleet: Fleet, bodies: Bodies, people: Ints, movers: DynamicObstacles | None, step: int
) -> Discs:
    """Where each is, and where those that move will be."""
    half = np.column_stack([bodies.spine + bodies.radius, bodies.radius])[people]
    axis = direction_of(bodies.heading[people])
    keyed = np.flatnonzero(bodies.present[fleet.rows] & bodies.kinematic[fleet.rows])
    vehicles = outlines(fleet, bodies, keyed)
    found = Discs.joined(
        Discs.of_boxes(-2 - people, bodies.position[people], axis, half, bodies.velocity[people]),
        vehicles._replace(owner=-2 - fleet.rows[vehicles.owner]),
        *([_discs_of(movers, step, bodies.position[fleet.rows])] if movers else []),
    )
    moving, later = found.part(np.flatnonzero(length(found.velocity) > STILL_SPEED)), []
    for seconds in FORESEEN:
        middle = shifted(moving.middle, moving.velocity * seconds)
        later.append(moving._replace(middle=middle, advance=moving.advance + seconds))
    return Discs.joined(found, *later)


def _discs_of(movers: DynamicObstacles, step: int, vehicles: Floats) -> Discs:
    """Each is taken to be on the road of the nearest vehicle."""
    now = min(step, len(movers.centre) - 2)
    centre, half, axis = movers.centre[now], movers.half_size[now], movers.axis[now]
    road = vehicles[length(centre[:, None] - vehicles[:, :2]).argmin(axis=1), 2]
    counts = movers.present[now] & (half.min(axis=1) < WIDEST_MOVER)
    counts &= (movers.top[now] > road + CLEARANCE[0]) & (movers.bottom[now] < road + CLEARANCE[1])
    axis = np.where(half[:, :1] < half[:, 1:], left_of(axis), axis)
    velocity = (movers.centre[now + 1] - centre) / STEP
    boxes = np.column_stack([centre, road]), axis, np.sort(half)[:, ::-1], velocity
    return Discs.of_boxes(np.full(counts.sum(), NOBODY), *(each[counts] for each in boxes))
