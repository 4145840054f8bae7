"""What each single character looks at."""

import numpy as np

from ..motion.bodies import EYE_LEVEL, Bodies
from ..vocabulary.things import NOTHING
from ..world.arrays import (
    UP,
    Floats,
    Ints,
    best_of_runs,
    cross,
    direction_of,
    dot,
    flat_distance,
    groups_of,
    left_of,
    length,
    unit_and_length,
)
from ..world.pairs import pairs_between
from ..world.stage import Shape
from .traits import ESCAPES, where
from .verb import Gaze
from .view import View

# Shares of a body's height.
GAZE_LEVEL = 0.92
NEARING = 2.0  # from what it is going to
PASSING = 1.5  # from a hero

STROLL = 0.2  # metres a second between the two, below which nobody is passing
GLANCE_EVERY, GLANCE_FOR = 2.5, 0.8  # seconds
BEHIND = -0.3  # the cosine of the angle beyond which it takes a glance over the shoulder
LEFT_HANDED = 0.25  # so that a pursuer right behind does not make the head wag

_WHEN_NEAR = where(lambda verb: verb.gaze == Gaze.WHEN_NEAR)
_ALWAYS = where(lambda verb: verb.gaze == Gaze.ALWAYS)


def attend(view: View) -> Floats:
    """The point, or NaN. A mind's wish comes first, then its order's target, then a passer-by."""
    bodies, things, singles = view.bodies, view.things, slice(len(view.stage.characters))
    points, height = _passing_heroes(bodies, singles), bodies.height[singles]
    about, verb = view.orders.about[singles], view.orders.verb[singles]
    running = view.orders.is_running[singles] & (about != NOTHING)
    fleeing = running & ESCAPES[verb]
    watching = fleeing | (running & _ALWAYS[verb])
    # Only a few are ever near their targets, and the rest need not be looked at one by one.
    nearing = running & _WHEN_NEAR[verb]
    nearing &= view.paths.remaining[singles] < 2 * NEARING * height
    for rows in groups_of(np.flatnonzero(watching | nearing), about[:, None]):
        entity = int(about[rows[0]])
        target, sights = things.target(entity), _sights(view, entity, rows)
        gap = flat_distance(sights, bodies.position[rows]) - (target.radius if target else 0)
        is_worth_a_look = target is None or target.shape == Shape.SOLID
        seen = watching[rows] | (is_worth_a_look & (gap < NEARING * height[rows]))
        points[rows[seen]] = sights[seen]
    if fleeing.any():
        _glance_back(view, np.flatnonzero(fleeing), points)

    rows = np.flatnonzero(view.arbiter.gaze[singles] != NOTHING)
    points[rows] = things.position[view.arbiter.gaze[rows]]
    points[rows, 2] += EYE_LEVEL * things.height[view.arbiter.gaze[rows]]
    return points


def _eyes(bodies: Bodies, rows: Ints) -> Floats:
    return bodies.position[rows] + UP * GAZE_LEVEL * bodies.height[rows, None]


def _sights(view: View, entity: int, rows: Ints) -> Floats:
    """The point of a target that each looks at: a face, or else as near to eye level as it has."""
    if (target := view.things.target(entity)) is None:
        return _eyes(view.bodies, np.full(len(rows), entity))
    place = view.things.base_of(entity - view.things.first_target)
    # A marker on the floor stands for something there, and is not itself worth staring down at.
    low, high = place[2], np.inf
    if target.shape == Shape.SOLID:
        heights = target.triangles[..., 2] + place[2] - target.position[2]
        low, high = heights.min(), heights.max()
    sights = np.tile(place, (len(rows), 1))
    sights[:, 2] = np.clip(_eyes(view.bodies, rows)[:, 2], low, high)
    return sights


def _passing_heroes(bodies: Bodies, singles: slice) -> Floats:
    """The face of the nearest that is moved by hand, while one goes by the other."""
    here, is_held = bodies.position[singles], bodies.is_held
    points, heroes = np.full_like(here, np.nan), np.flatnonzero(is_held & bodies.present)
    if not len(heroes) or is_held[singles].all() or not bodies.velocity.any():
        return points
    me, hero = pairs_between(here, bodies.position[heroes], PASSING * bodies.height[singles].max())
    other = heroes[hero]
    distance = length(bodies.position[other] - bodies.position[me])
    rise = np.abs(bodies.position[other, 2] - bodies.position[me, 2])
    noticed = ~is_held[me] & (rise < bodies.height[me])
    noticed &= distance < PASSING * bodies.height[me]
    noticed &= length(bodies.velocity[other] - bodies.velocity[me]) > STROLL
    me, other = me[noticed], other[noticed]
    nearest = best_of_runs(me, -distance[noticed])
    points[me[nearest]] = _eyes(bodies, other[nearest])
    return points


def _glance_back(view: View, rows: Ints, points: Floats) -> None:
    """No neck turns right round, so now and then those who flee look over a shoulder."""
    bodies = view.bodies
    facing = direction_of(bodies.heading[rows])
    towards, distance = unit_and_length((points[rows] - bodies.position[rows])[:, :2])
    # Each keeps its own time, so that a fleeing group does not look round as one.
    moment = (view.now + bodies.identity[rows] / np.pi) % GLANCE_EVERY
    glancing = (dot(facing, towards) < BEHIND) & (moment < GLANCE_FOR)
    side = np.where(cross(facing, towards) > -LEFT_HANDED, distance, -distance)
    aside = bodies.position[rows, :2] + left_of(facing) * side[:, None]
    points[rows[glancing], :2] = aside[glancing]
