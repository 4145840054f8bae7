"""Stands a crowd in its formation, in the middle of its area and facing where it is to go."""

from dataclasses import replace

import numpy as np

from ...minds.goals.kinds import kind_of
from ...motion.bodies import Bodies
from ...nav.destination import destination_of, on_ground
from ...nav.router import Request, Router, Walker, Way
from ...navigation.ranks.patterns import Gaps, as_places, in_the_world, places_in
from ...navigation.ranks.ribbon import Ribbon, wheeling_radius
from ...navigation.ranks.ways import bearing_of, onward_from
from ...orders.verb import Ends, Gaze
from ...world.arrays import Floats, angle_of, distances_along, flat_distance, shifted, underside
from ...world.groups import Pattern
from ...world.stage import Crowd, Goal, Shape, Stage
from ...world.work import Work
from .room import Room
from .scattering import meets_anyone

ON_ITS_CURVE = 2.0  # metres, within which it faces along that
STRAIGHT = 0.01  # metres longer than the straight line
QUARTER = np.pi / 2
SQUARE = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]])


def form_up(
    stage: Stage, crowd: Crowd, bodies: Bodies, router: Router
) -> Work[tuple[Room, Floats, float]]:
    """The ground that it covers, those of its places that are clear, and the way that it faces."""
    formation = crowd.plan.formation
    middle = underside(crowd.triangles.min(axis=(0, 1)), crowd.triangles.max(axis=(0, 1)))
    if formation.pattern == Pattern.MESH:
        middle[:2] = np.mean(formation.vertices, axis=0)
    facing = _towards_its_goal(stage, crowd, middle)
    points, room = _laid_out(stage, crowd, middle, facing, router)
    if way := (yield from _way_round(stage, crowd, middle, room.walker, router)):
        places = as_places(points - middle, facing)
        ahead, half = -float(places[:, 0].min()), float(np.abs(places[:, 1]).max())
        ribbon = Ribbon.along(way.corners, router.surface, room.walker, half, is_drawn=False)
        bearing = bearing_of(ribbon.points, ahead + wheeling_radius(half) / 2)
        # In a street, it may fit only if it stands square to the crowd's area.
        quarters = round((bearing - crowd.plan.front) / QUARTER)
        facings = [bearing, crowd.plan.front + quarters * QUARTER]
    else:
        facings = [facing]
    options = []
    for facing in facings:
        points, room = _laid_out(stage, crowd, middle, facing, router)
        points = yield from room.clear(room.on_the_floor(points))
        options.append((room, points[~meets_anyone(room, points, bodies)], facing))
    return max(options, key=lambda option: len(option[1]))


def _laid_out(
    stage: Stage, crowd: Crowd, middle: Floats, facing: float, router: Router
) -> tuple[Floats, Room]:
    formation, count = crowd.plan.formation, crowd.rows - crowd.spare
    gaps = Gaps.of(crowd, formation)
    offsets = in_the_world(places_in(formation, count, gaps, facing), facing)
    points = shifted(middle, offsets - offsets.mean(axis=0))
    low, size = points.min(axis=0), np.ptp(points[:, :2], axis=0) + gaps.aside
    ground = shifted(low, SQUARE * size - gaps.aside / 2)
    return points, Room(stage, replace(crowd, triangles=ground, density=None), router.surface)


def _way_round(
    stage: Stage, crowd: Crowd, middle: Floats, walker: Walker, router: Router
) -> Work[Way | None]:
    """To its first goal, if that is not straight ahead."""
    goal = _first_goal(crowd)
    if goal is None or kind_of(goal).ends != Ends.ON_ARRIVAL:
        return None
    if (target := stage.targets[goal.targets[0]]).shape == Shape.CURVE:
        return None
    [start] = on_ground(router.surface, walker.profile, middle[None])
    there = destination_of(router.surface, walker, target, np.zeros(3))
    [way] = yield from router.find([Request(walker, start, there.spots, there.costs)], False)
    is_direct = distances_along(way.corners)[-1] < flat_distance(*way.corners[[0, -1]]) + STRAIGHT
    return way if way.reaches and not is_direct else None


def _first_goal(crowd: Crowd) -> Goal | None:
    return next((each for each in crowd.character.goals if each.targets), None)


def _towards_its_goal(stage: Stage, crowd: Crowd, middle: Floats) -> float:
    if (goal := _first_goal(crowd)) is None:
        return crowd.plan.front
    target = stage.targets[goal.targets[0]]
    way = target.position - middle
    if target.shape == Shape.CURVE:
        line = onward_from(target.line, middle, 1, 0)
        is_on_it = flat_distance(line[0], middle) < ON_ITS_CURVE and len(line) > 1
        way = line[1] - line[0] if is_on_it else line[0] - middle
    if not way[:2].any():
        return crowd.plan.front
    return float(angle_of(-way if kind_of(goal).verb.gaze == Gaze.OVER_THE_SHOULDER else way))
