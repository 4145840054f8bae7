"""What each character looks at."""

import numpy as np

from ..motion.bodies import Bodies
from ..world.arrays import (
    Floats,
    Ints,
    best_of_runs,
    cross,
    direction_of,
    dot,
    flat_distance,
    left_of,
    length,
    unit_and_length,
)
from ..world.pairs import pairs_within
from ..world.stage import Shape
from .order import HOME, Verb
from .view import Situation

# Shares of a body's height.
GAZE_LEVEL = 0.92
NEARING = 2.0  # from what it is going to
PASSING = 1.5  # from a hero

HANDLING = (Verb.PICK_UP, Verb.PUT_DOWN, Verb.PUT_IN, Verb.PIN_UP, Verb.POUR, Verb.OPEN, Verb.CLOSE)
STROLL = 0.2  # metres a second between the two, below which nobody is passing
GLANCE_EVERY, GLANCE_FOR = 2.5, 0.8  # seconds
BEHIND = -0.3  # the cosine of the angle beyond which it takes a glance over the shoulder
LEFT_HANDED = 0.25  # so that a pursuer right behind does not make the head wag


def attend(situation: Situation) -> Floats:
    """The point that each looks at, or NaN. Its order's target matters more than a passer-by."""
    bodies, orders = situation.bodies, situation.orders
    points = _passing_heroes(bodies)
    watching = orders.running(Verb.FOLLOW, Verb.CHASE, Verb.FLEE, Verb.FACE, Verb.GIVE)
    paths = situation.paths
    # Only a few are ever near their targets, and the rest need not be looked at one by one.
    going = orders.running(Verb.GO_TO, *HANDLING) & (paths.remaining < 2 * NEARING * bodies.height)
    targets = np.where(watching | going, orders.target, HOME)
    for index in np.unique(targets[targets != HOME]).tolist():
        target, rows = situation.stage.targets[index], np.flatnonzero(targets == index)
        if target.shape not in (Shape.SOLID, Shape.CHARACTER):
            rows = rows[watching[rows]]
        if len(rows):
            sights = _sights(situation, index, rows)
            gap = flat_distance(sights, bodies.position[rows]) - target.radius
            seen = watching[rows] | (gap < NEARING * bodies.height[rows])
            points[rows[seen]] = sights[seen]
    _glance_back(situation, np.flatnonzero(orders.running(Verb.FLEE)), points)
    return points


def _eyes(bodies: Bodies, rows: Ints) -> Floats:
    eyes = bodies.position[rows]
    eyes[:, 2] += GAZE_LEVEL * bodies.height[rows]
    return eyes


def _sights(situation: Situation, index: int, rows: Ints) -> Floats:
    """The point of a target that each looks at: a face, or else as near to eye level as it has."""
    target = situation.stage.targets[index]
    if target.shape == Shape.CHARACTER:
        return _eyes(situation.bodies, np.full(len(rows), target.character))
    place = situation.base_of(index)
    # A marker on the floor stands for something there, and is not itself worth staring down at.
    low, high = place[2], np.inf
    if target.shape == Shape.SOLID:
        heights = target.triangles[..., 2] + place[2] - target.position[2]
        low, high = heights.min(), heights.max()
    sights = np.tile(place, (len(rows), 1))
    sights[:, 2] = np.clip(_eyes(situation.bodies, rows)[:, 2], low, high)
    return sights


def _passing_heroes(bodies: Bodies) -> Floats:
    """The face of the nearest that is moved by hand, while one goes by the other."""
    points = np.full((len(bodies), 3), np.nan)
    if not bodies.kinematic.any():
        return points
    me, other = pairs_within(bodies.position, PASSING * bodies.height.max())
    distance = length(bodies.position[other] - bodies.position[me])
    rise = np.abs(bodies.position[other, 2] - bodies.position[me, 2])
    noticed = bodies.kinematic[other] & ~bodies.kinematic[me] & (rise < bodies.height[me])
    noticed &= bodies.present[other]
    noticed &= distance < PASSING * bodies.height[me]
    noticed &= length(bodies.velocity[other] - bodies.velocity[me]) > STROLL
    me, other = me[noticed], other[noticed]
    nearest = best_of_runs(me, -distance[noticed])
    points[me[nearest]] = _eyes(bodies, other[nearest])
    return points


def _glance_back(situation: Situation, rows: Ints, points: Floats) -> None:
    """No neck turns right round, so now and then those who flee look over a shoulder."""
    bodies = situation.bodies
    facing = direction_of(bodies.heading[rows])
    towards, distance = unit_and_length((points - bodies.position)[rows, :2])
    # Each keeps its own time, so that a fleeing group does not look round as one.
    moment = (situation.now + bodies.identity[rows] / np.pi) % GLANCE_EVERY
    glancing = (dot(facing, towards) < BEHIND) & (moment < GLANCE_FOR)
    side = np.where(cross(facing, towards) > -LEFT_HANDED, distance, -distance)
    aside = bodies.position[rows, :2] + left_of(facing) * side[:, None]
    points[rows[glancing], :2] = aside[glancing]
