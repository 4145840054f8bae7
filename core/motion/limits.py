"""Locomotion limits: a walker turns towards its chosen velocity, and speeds up as it can.

The crowd solver shares `next_turning`, `stride`, `accelerated` and `note_progress`, which is why
they take vectors by axis and keep the precision that they are given.
"""

from typing import NamedTuple

import numpy as np

from ..nav.surface import Surface
from ..world.arrays import (
    TINY,
    Floats,
    Ints,
    Mask,
    angle_of,
    cross,
    direction_of,
    dot,
    length,
    limit_length,
    shortest_turn,
    unit,
    unit_and_length,
)
from ..world.clock import STEP
from .bodies import Bodies, Preferred
from .neighbours import Neighbours
from .queuing import queuing_speed

SLOWEST = 1e-3  # metres a second: the least that is divided by
HARD_BRAKING = 1.6  # times the acceleration: bodies stop more sharply than they start
SIDEWAYS_SPEED = 0.16  # of its speed: the most that it can make without turning
HEADING_GAIN = 6.0  # radians a second for each radian still to turn
TURN_ONSET = 0.18  # seconds to reach the full rate of turn
CALM_TURN = 0.56  # of its rate of turn, for a person in no hurry
HEADING_TOLERANCE = 0.004  # radians, so that one who stands does not creep round
FINAL_SHUFFLE = 0.6  # radii from its spot, within which a body no longer turns towards it
FOLLOWING_GAP = 0.45  # seconds behind someone
WALL_SECONDS = 0.2  # in which it may use up the gap to a wall
SQUEEZE = 0.12  # of the two radii, once patience has run out
SQUEEZE_AFTER = 1.5  # seconds of getting nowhere
QUEUING_BELOW = 0.35  # of its speed: held to less, it is waiting its turn
YIELD_ROUNDS = 2  # two, for a corner or a pair of neighbours


class Stalling(NamedTuple):
    """When a walker counts as getting nowhere."""

    memory: float
    """Seconds over which its headway is averaged."""
    below: float
    """That headway, as a share of its preferred speed."""
    recovery: float
    """Seconds of stalling that it forgets in each second of getting on."""


SINGLES_STALLING = Stalling(memory=0.5, below=0.3, recovery=3)


def walk(
    bodies: Bodies, preferred: Preferred, chosen: Floats, neighbours: Neighbours, surface: Surface
) -> None:
    """Set each simulated body's heading and velocity for this step."""
    free = neighbours.steered
    most_speed = queuing_speed(bodies, preferred, neighbours)
    # Someone waiting their turn faces the way they want to go, and does not cast about.
    waiting = most_speed < QUEUING_BELOW * bodies.speed
    chosen = np.where(waiting[:, None], preferred.velocity, chosen)
    chosen[free] = _off_walls(bodies, surface, np.flatnonzero(free), chosen[free])
    _turn(bodies, preferred, chosen, free)
    aside = preferred.steps_aside[:, None]
    wanted = np.where(aside, chosen, _stride(bodies, _slowed_to_turn(bodies, chosen)))
    wanted = limit_length(wanted, most_speed)
    wanted = _keep_distance(bodies, neighbours, wanted)
    wanted[free] = _off_walls(bodies, surface, np.flatnonzero(free), wanted[free])
    (x, y), (wanted_x, wanted_y) = (
        bodies.velocity.T,
        np.where(aside, wanted, _stride(bodies, wanted)).T,
    )
    velocity = accelerated(x, y, wanted_x, wanted_y, bodies.acceleration)
    bodies.velocity[free] = np.column_stack(velocity)[free]


def next_turning(
    error: Floats, turning: Floats, speed: Floats, acceleration: Floats, turn_rate: Floats
) -> Floats:
    """Radians a second, for headings that are off by `error`."""
    error = error * (np.abs(error) >= HEADING_TOLERANCE)
    # At speed, the body can turn no faster than its path can bend.
    fastest = np.minimum(turn_rate, HARD_BRAKING * acceleration / np.maximum(speed, SLOWEST))
    change = clamped(HEADING_GAIN * error, fastest) - turning
    return turning + clamped(change, turn_rate * (STEP / TURN_ONSET))


def stride(
    heading: Floats, x: Floats, y: Floats, sideways: Floats, backwards: Floats
) -> tuple[Floats, Floats]:
    """The part of a velocity that legs can make: forwards, with a small step any other way."""
    cos, sin = np.cos(heading), np.sin(heading)
    ahead, aside = np.maximum(x * cos + y * sin, -backwards), clamped(y * cos - x * sin, sideways)
    return ahead * cos - aside * sin, ahead * sin + aside * cos


def accelerated(
    x: Floats, y: Floats, wanted_x: Floats, wanted_y: Floats, acceleration: Floats
) -> tuple[Floats, Floats]:
    """A velocity after one step of changing towards another."""
    change_x, change_y = wanted_x - x, wanted_y - y
    slowing = change_x * x + change_y * y < 0
    most = STEP * np.where(slowing, HARD_BRAKING * acceleration, acceleration)
    share = most / np.maximum(np.sqrt(change_x**2 + change_y**2), most + TINY)
    return x + change_x * share, y + change_y * share


def note_progress(
    bodies: Bodies, rows: Ints, share: Floats, going: Mask, seconds: float, rule: Stalling
) -> None:
    """Keep count of who is getting nowhere. `share` is of its preferred speed, over some time."""
    headway = bodies.headway.take(rows)
    headway += (np.where(going, share, 1) - headway) * (seconds / rule.memory)
    change = np.where(headway < rule.below, seconds, -rule.recovery * seconds)
    bodies.headway[rows] = headway
    bodies.stalled[rows] = np.maximum(bodies.stalled.take(rows) + change, 0) * going


def note_headway(bodies: Bodies, preferred: Preferred) -> None:
    direction, speed = unit_and_length(preferred.velocity)
    share = clamped(dot(bodies.velocity, direction) / np.maximum(speed, SLOWEST), 1)
    note_progress(bodies, np.arange(len(bodies)), share, speed > 0, STEP, SINGLES_STALLING)


def touching_distance(bodies: Bodies, neighbours: Neighbours) -> Floats:
    """How near each pair may come. People in a jam turn their shoulders to get by."""
    patience = np.minimum(bodies.stalled / SQUEEZE_AFTER, 1)
    squeeze = SQUEEZE * np.maximum(patience[:, None], patience[neighbours.rows])
    return (bodies.radius[:, None] + bodies.radius[neighbours.rows]) * (1 - squeeze)


def _turn(bodies: Bodies, preferred: Preferred, chosen: Floats, free: Mask) -> None:
    going = length(chosen) > SIDEWAYS_SPEED * bodies.speed / 2
    going &= (preferred.remaining > FINAL_SHUFFLE * bodies.radius) | (preferred.remaining == 0)
    aim = np.where(going & ~preferred.steps_aside, angle_of(chosen), preferred.heading)
    error = np.nan_to_num(shortest_turn(aim - bodies.heading))
    speed = length(bodies.velocity)
    turn_rate = np.where(preferred.is_calm, CALM_TURN, 1) * bodies.turn_rate
    turning = next_turning(error, bodies.turning, speed, bodies.acceleration, turn_rate)
    bodies.turning[free] = turning[free]
    bodies.heading[free] += turning[free] * STEP


def _stride(bodies: Bodies, velocity: Floats) -> Floats:
    shuffle = SIDEWAYS_SPEED * bodies.speed
    x, y = velocity.T
    return np.column_stack(stride(bodies.heading, x, y, shuffle, shuffle / 2))


def _slowed_to_turn(bodies: Bodies, velocity: Floats) -> Floats:
    forward = direction_of(bodies.heading)
    lost = dot(velocity, forward) * (1 - np.abs(dot(unit(velocity), forward)))
    return velocity - forward * lost[:, None]


def clamped(values: Floats, most: Floats | float) -> Floats:
    return np.minimum(np.maximum(values, -most), most)


def _keep_distance(bodies: Bodies, neighbours: Neighbours, velocity: Floats) -> Floats:
    """Take off as much as would close on someone too fast to stop."""
    toward, distance = unit_and_length(neighbours.offsets(bodies))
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
    allowed = np.maximum(gap, 0) / WALL_SECONDS
    for _ in range(YIELD_ROUNDS):
        excess = np.maximum(-dot(velocity[:, None], outward) - allowed, 0)
        worst = np.arange(len(velocity)), excess.argmax(axis=1)
        velocity = velocity + outward[worst] * excess[worst][:, None]
    return velocity
