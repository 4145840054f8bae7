"""How a walker's body answers a chosen velocity: it turns first, and keeps within its limits."""

import numpy as np

from ..nav.surface import Surface
from ..world.arrays import (
    Floats,
    Ints,
    Mask,
    angle_of,
    cross,
    direction_of,
    dot,
    left_of,
    length,
    limit_length,
    shortest_turn,
    unit,
    unit_and_length,
)
from ..world.stage import STEP
from .bodies import Bodies, Preferred
from .neighbours import Neighbours
from .queuing import queuing_speed

BRAKING = 1.6  # times the acceleration
SIDESTEP = 0.16  # of its speed
TURN_GAIN = 6.0  # a second
TURN_RESPONSE = 0.18  # seconds to reach the full rate of turn
SETTLED_ANGLE = 0.004
LAST_STEP = 0.6  # radii from its spot, within which a body no longer turns towards it
FOLLOWING_GAP = 0.45  # seconds behind someone
WALL_GAP = 0.2  # seconds from a wall
SQUEEZE = 0.12  # of the two radii, once patience has run out
SQUEEZE_AFTER = 1.5  # seconds
WAITING = 0.35  # of its speed
YIELD_ROUNDS = 2
HEADWAY_MEMORY = 0.5  # seconds
STALLED_BELOW = 0.3


def walk(
    bodies: Bodies, preferred: Preferred, chosen: Floats, neighbours: Neighbours, surface: Surface
) -> None:
    """Set each simulated body's heading and velocity for this step."""
    free = neighbours.steered
    most_speed = queuing_speed(bodies, preferred, neighbours)
    # Someone waiting their turn faces the way they want to go, and does not cast about.
    waiting = most_speed < WAITING * bodies.speed
    chosen = np.where(waiting[:, None], preferred.velocity, chosen)
    chosen[free] = _off_walls(bodies, surface, np.flatnonzero(free), chosen[free])
    _turn(bodies, preferred, chosen, free)
    wanted = limit_length(_stride(bodies, chosen), most_speed)
    wanted = _keep_distance(bodies, neighbours, wanted)
    wanted[free] = _off_walls(bodies, surface, np.flatnonzero(free), wanted[free])
    change = _stride(bodies, wanted, slow_to_turn=False) - bodies.velocity
    slowing = dot(change, bodies.velocity) < 0
    most = bodies.acceleration * np.where(slowing, BRAKING, 1) * STEP
    bodies.velocity[free] += limit_length(change, most)[free]


def note_headway(bodies: Bodies, preferred: Preferred) -> None:
    """Keep count of who is getting nowhere."""
    direction, wished = unit_and_length(preferred.velocity)
    share = np.where(wished > 0, dot(bodies.velocity, direction) / np.maximum(wished, 1e-3), 1)
    bodies.headway += (np.clip(share, -1, 1) - bodies.headway) * STEP / HEADWAY_MEMORY
    stuck = bodies.headway < STALLED_BELOW
    bodies.stalled[:] = np.where(
        stuck, bodies.stalled + STEP, np.maximum(bodies.stalled - 3 * STEP, 0)
    )
    bodies.stalled[wished == 0] = 0


def touching_distance(bodies: Bodies, neighbours: Neighbours) -> Floats:
    """How near each pair may come. People in a jam turn their shoulders to get by."""
    patience = np.minimum(bodies.stalled / SQUEEZE_AFTER, 1)
    squeeze = SQUEEZE * np.maximum(patience[:, None], patience[neighbours.rows])
    return (bodies.radius[:, None] + bodies.radius[neighbours.rows]) * (1 - squeeze)


def _turn(bodies: Bodies, preferred: Preferred, chosen: Floats, free: Mask) -> None:
    going = length(chosen) > SIDESTEP * bodies.speed / 2
    going &= (preferred.remaining > LAST_STEP * bodies.radius) | (preferred.remaining == 0)
    aim = np.where(going, angle_of(chosen), preferred.heading)
    error = np.nan_to_num(shortest_turn(aim - bodies.heading))
    error[np.abs(error) < SETTLED_ANGLE] = 0
    # At speed, the body can turn no faster than its path can bend.
    cornering = bodies.acceleration * BRAKING / np.maximum(length(bodies.velocity), 1e-3)
    fastest = np.minimum(bodies.turn_rate, cornering)
    rate = np.clip(TURN_GAIN * error, -fastest, fastest)
    most = bodies.turn_rate * STEP / TURN_RESPONSE
    bodies.turning[free] += np.clip(rate - bodies.turning, -most, most)[free]
    bodies.heading[free] += bodies.turning[free] * STEP


def _stride(bodies: Bodies, velocity: Floats, slow_to_turn: bool = True) -> Floats:
    """The part of a velocity that legs can make: forwards, with a small step any other way."""
    forward = direction_of(bodies.heading)
    ahead, aside = dot(velocity, forward), cross(forward, velocity)
    if slow_to_turn:
        ahead *= np.abs(dot(unit(velocity), forward))
    shuffle = SIDESTEP * bodies.speed
    ahead, aside = np.maximum(ahead, -shuffle / 2), np.clip(aside, -shuffle, shuffle)
    return forward * ahead[:, None] + left_of(forward) * aside[:, None]


def _keep_distance(bodies: Bodies, neighbours: Neighbours, velocity: Floats) -> Floats:
    """Take off as much as would close on someone too fast to stop."""
    toward, distance = unit_and_length(neighbours.offsets(bodies.position))
    touch = touching_distance(bodies, neighbours)
    theirs = bodies.velocity[neighbours.rows]
    receding = dot(theirs, toward)
    # Nobody backs away from a walker, who will stop, but a hero will not stop.
    receding = np.where(
        bodies.kinematic[neighbours.rows],
        receding,
        np.maximum(receding, -length(velocity)[:, None] / 2),
    )
    allowed = receding + np.maximum(distance - touch, 0) / FOLLOWING_GAP
    allowed = np.where(bodies.kinematic[neighbours.rows], allowed, np.maximum(allowed, 0))
    everyone = np.arange(len(bodies))
    for _ in range(YIELD_ROUNDS):
        course = unit(velocity[:, None] - theirs)
        miss = np.abs(cross(course, toward)) * distance
        squarely = np.clip((touch - miss) / (touch / 4) + 0.5, 0, 1) * neighbours.real
        excess = np.maximum(dot(velocity[:, None], toward) - allowed, 0) * squarely
        worst = everyone, excess.argmax(axis=1)
        velocity = velocity - toward[worst] * excess[worst][:, None]
    return velocity


def _off_walls(bodies: Bodies, surface: Surface, rows: Ints, velocity: Floats) -> Floats:
    node = surface.nodes_under(bodies.profile[rows], bodies.position[rows])
    outward, distance = unit_and_length(surface.away_from_walls(node, bodies.position[rows]))
    return along_walls(velocity, outward, distance - bodies.radius[rows, None])


def along_walls(velocity: Floats, outward: Floats, gap: Floats) -> Floats:
    """Slide along a wall instead of walking into it. The last two are by body and wall."""
    allowed = np.maximum(gap, 0) / WALL_GAP
    for _ in range(YIELD_ROUNDS):
        excess = np.maximum(-dot(velocity[:, None], outward) - allowed, 0)
        worst = np.arange(len(velocity)), excess.argmax(axis=1)
        velocity = velocity + outward[worst] * excess[worst][:, None]
    return velocity
