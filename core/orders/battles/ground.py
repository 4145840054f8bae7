"""Room on a battlefield: for two to stand face to face, and for one to fall."""

import numpy as np

from ...motion.bodies import NOBODY
from ...nav.sight import in_sight, walk_straight
from ...world.arrays import (
    Floats,
    Ints,
    angle_of,
    direction_of,
    dot,
    flat_distance,
    left_of,
    length,
    shifted,
    turned,
    unit,
)
from ...world.pairs import pairs_between
from ..interactions.surfaces import LYING
from ..view import View

APART = 0.62  # of their mean height
ROOMY = 1.3  # times the two radii, at least
SHIFTS = np.array([(on, by) for on in np.arange(-3, 4) * 0.6 for by in np.arange(-2, 3) * 0.5])
"""Of the spot midway between two, along the way from one to the other and across it."""
SWIVELS = np.radians([0, -35, 35])
TURNING_AWAY, OVER_THE_FALLEN = 3.0, 10.0  # the cost of each metre aside or back, and in metres
ELBOW_ROOM, OFF_THE_FALLEN, TREADS = 3.2, 2.0, 1.5  # radii
ON_THE_WAY = np.array([0.35, 0.7])  # shares of the way to a mark, at which the ground is looked at
ALONG_THE_FALLEN = np.linspace(0, LYING[-1], 4)  # of the height
TRUNK_AND_HEAD = np.linspace(LYING[0], 0.9, 5)  # of the height
LYING_WIDTH = 3.0  # radii, with its arms
FALLS = np.radians(np.arange(-120, 121, 15))
ON_SOMEONE, ON_THE_FALLEN, ON_A_WALL = 10.0, 6.0, 50.0  # radians that it would turn, not to fall so
A_SLOPE = 0.8  # metres up or down, within which ground counts


def lying_points(view: View, rows: Ints, heading: Floats, shares: Floats) -> Floats:
    """By row and share of its height: along each, were it to lie with its feet that way."""
    behind = -direction_of(heading) * view.bodies.height[rows, None]
    return shifted(view.bodies.position[rows, None], behind[:, None] * shares[:, None])


def marks_for(view: View, ones: Ints, others: Ints) -> Floats:
    """By pair, where each of the two is to stand. NaN where there is no room."""
    bodies, count = view.bodies, len(ones)
    pairs = np.column_stack([ones, others])
    here = bodies.position[pairs]
    way = unit((here[:, 1] - here[:, 0])[:, :2])
    apart = np.maximum(
        APART * bodies.height[pairs].mean(axis=1), ROOMY * bodies.radius[pairs].sum(axis=1)
    )
    shifts = way[:, None] * SHIFTS[:, :1] + left_of(way)[:, None] * SHIFTS[:, 1:]
    to_go = (flat_distance(here[:, 0], here[:, 1]) - apart)[:, None, None] * way[:, None] / 2
    shifts = np.hstack([shifts, to_go, -to_go])  # with which one of the two stays where it is
    middles = shifted(here.mean(axis=1)[:, None], shifts)
    halves = turned(np.pad(way * apart[:, None] / 2, ((0, 0), (0, 1)))[:, None], SWIVELS)
    sides = np.array([[-1], [1]]) * halves[:, None, :, None]
    options = (middles[:, :, None, None] + sides).reshape(count, -1, 2, 3)
    owners = np.broadcast_to(pairs[:, None], options.shape[:3]).ravel()
    points, clearance = view.surface.settle(bodies.profile[owners], options.reshape(-1, 3), A_SLOPE)
    radius = float(bodies.radius[pairs].mean())
    is_free = clearance >= ROOMY * bodies.radius[owners]
    fallen = _the_fallen(view)
    is_free &= _near(points, fallen, OFF_THE_FALLEN * radius) == 0
    is_free &= _standing_near(view, points, np.repeat(pairs, options.shape[1], axis=0), radius) == 0
    moves = (options - here[:, None])[..., :2]
    onward = dot(moves, way[:, None, None] * np.array([[1], [-1]]))
    passed = shifted(here[:, None, :, None], moves[..., None, :] * ON_THE_WAY[:, None])
    trodden = _near(passed.reshape(-1, 3), fallen, TREADS * radius).reshape(passed.shape[:-1])
    costs = OVER_THE_FALLEN * trodden.any(axis=-1)
    costs = costs + TURNING_AWAY * (length(moves) - onward) + length(moves) ** 2 / apart.mean()
    costs = np.where(is_free.reshape(costs.shape), costs, np.inf).sum(axis=2)
    marks = points.reshape(options.shape)[np.arange(count), costs.argmin(axis=1)]

    rows, flat = pairs.ravel(), marks.reshape(-1, 3)
    sizes = bodies.profile[rows], bodies.radius[rows]
    fits = in_sight(view.surface, *sizes, here.reshape(-1, 3), flat).reshape(count, 2).all(axis=1)
    fits &= np.isfinite(costs.min(axis=1))
    one, other = (each // 2 for each in within(flat, flat, ELBOW_ROOM * radius))
    fits[other[(one < other) & fits[one]]] = False
    return np.where(fits[:, None, None], marks, np.nan)


def turns_to_fall(view: View, rows: Ints) -> Floats:
    """By how much each is to spin as it goes over backwards, to land on clear ground."""
    bodies, turns = view.bodies, np.zeros(len(rows))
    standing = bodies.position[bodies.present & ~view.interactions.battles.is_beaten]
    fallen = _the_fallen(view, but=rows)
    for place, row in enumerate(rows.tolist()):
        each, width = np.full(len(FALLS), row), LYING_WIDTH * float(bodies.radius[row])
        points = lying_points(view, each, bodies.heading[row] + FALLS, TRUNK_AND_HEAD)
        costs = np.abs(FALLS) + ON_A_WALL * _in_the_scenery(view, row, points[:, -1])
        costs += ON_SOMEONE * _overlap(points, standing, width)
        costs += ON_THE_FALLEN * _overlap(points, fallen, width)
        turns[place], fallen = FALLS[costs.argmin()], np.vstack([fallen, points[costs.argmin()]])
    return turns


def _in_the_scenery(view: View, row: int, heads: Floats) -> Floats:
    """By place for its head: the metres of it that would not fit."""
    bodies, each = view.bodies, np.full(len(heads), row)
    sizes = bodies.profile[each], bodies.radius[each]
    reached, _ = walk_straight(view.surface, *sizes, bodies.position[each], heads)
    return flat_distance(reached, heads)


def _overlap(bodies: Floats, others: Floats, width: float) -> Floats:
    """By body, which is some points: the shares of a width by which they lie on others."""
    points = bodies.reshape(-1, 3)
    one, other = within(points, others, width)
    depth = 1 - length(points[one] - others[other]) / width
    return np.bincount(one // bodies.shape[1], depth, len(bodies)).astype(float)


def _the_fallen(view: View, but: Ints | None = None) -> Floats:
    """With those who are about to fall. One who is still spinning counts as it will lie."""
    bodies, interactions = view.bodies, view.interactions
    rows = np.flatnonzero(interactions.battles.is_beaten)
    rows = rows if but is None else np.setdiff1d(rows, but)
    as_it_lies = angle_of(bodies.position[rows] - interactions.hips[rows])
    heading = np.where(interactions.is_down[rows], as_it_lies, bodies.heading[rows])
    return lying_points(view, rows, heading, ALONG_THE_FALLEN).reshape(-1, 3)


def _standing_near(view: View, points: Floats, pairs: Ints, radius: float) -> Ints:
    """How many others stand by each point, or are on their way to. `pairs` is by two points."""
    bodies, battles = view.bodies, view.interactions.battles
    rows = np.flatnonzero(bodies.present & ~battles.is_beaten)
    places = np.where(
        battles.partner[rows, None] == NOBODY, bodies.position[rows], battles.mark[rows]
    )
    point, place = within(points, places, ELBOW_ROOM * radius)
    is_another = (rows[place, None] != pairs[point // 2]).all(axis=1)
    # One who has no partner will give a little ground.
    is_another &= (battles.partner[rows[place]] != NOBODY) | (
        length(points[point] - places[place]) < OFF_THE_FALLEN * radius
    )
    return np.bincount(point[is_another], minlength=len(points))


def _near(points: Floats, others: Floats, distance: float) -> Ints:
    return np.bincount(within(points, others, distance)[0], minlength=len(points))


def within(points: Floats, others: Floats, distance: float) -> tuple[Ints, Ints]:
    one, other = pairs_between(points, others, distance)
    is_near = length(points[one] - others[other]) < distance
    return one[is_near], other[is_near]
