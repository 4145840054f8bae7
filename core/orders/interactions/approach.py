"""Finds somewhere to stand within reach of a point, and sets a character off for it."""

from dataclasses import dataclass

import numpy as np

from ...motion.bodies import EYE_LEVEL
from ...nav.router import Request
from ...navigation.paths import Mode
from ...navigation.routes.planning import fall_short, smoothed
from ...world.arrays import Floats, Mask, angle_of, best_of_runs, flat_distance, length
from ...world.interactions import front_of
from ...world.stage import Target
from ...world.work import Work
from ..view import Situation
from .state import fail

EASY_REACH, LONGEST_REACH, HIGHEST_REACH = 0.27, 0.48, 1.1  # of the height
LEAST_LEEWAY = 0.2  # of the height, between the nearest and the furthest place to stand
ELBOW_ROOM = 1.05  # radii
PER_METRE_AMISS = 12.0  # metres of walking that it is worth to stand a metre better
SOMEONE_THERE = 20.0  # metres of walking
SECTORS = 12
GRAZE = 0.02  # metres by which a line of sight may end inside something
CLOSE_BY = 2.0  # heights


@dataclass(frozen=True, eq=False)
class Spots:
    points: Floats
    costs: Floats


def length_ahead(situation: Situation, row: int) -> float:
    """From a character's middle to its chest, or to its nose."""
    return front_of(situation.stage.character_at(row))[0]


def spots_to_handle(
    situation: Situation, row: int, base: Floats, prop: Target | None = None
) -> Spots:
    """From where a point can be reached, or a prop that stands on it."""
    height, (radius, tall) = situation.bodies.height[row], (0.0, 0.0)
    if prop is not None:
        radius, tall = prop.radius, prop.height
    best = max(EASY_REACH * height, ELBOW_ROOM * length_ahead(situation, row) + radius)
    furthest = max(LONGEST_REACH * height, best + LEAST_LEEWAY * height)
    return spots_round(situation, row, base + np.array([0, 0, tall / 2]), best, furthest)


def spots_round(
    situation: Situation, row: int, point: Floats, best: float, furthest: float
) -> Spots:
    """Standing room in sight of a point, and if possible at the best distance from it."""
    surface, (profile, radius) = situation.surface, situation.walker(row)
    height = situation.bodies.height[row]
    low = point - np.array([furthest, furthest, HIGHEST_REACH * height])
    high = point + np.array([furthest, furthest, surface.step[profile]])
    nodes, points = surface.nodes_within(profile, low, high, 1)
    distance = flat_distance(points, point)
    fits = surface.nodes["clearance"][nodes] >= ELBOW_ROOM * radius
    fits &= (distance >= best - surface.cell[profile]) & (distance <= furthest)
    points = points[fits & (points[:, 2] >= low[2])]
    points = points[in_view(situation, row, points, np.broadcast_to(point, points.shape))]
    if not len(points):
        return Spots(points, np.zeros(0))
    costs = PER_METRE_AMISS * np.abs(flat_distance(points, point) - best)
    costs += crowding(situation, row, points)

    # The best in each direction on each level, since a table's top is standing room too.
    sector = np.round(angle_of(points - point) * SECTORS / (2 * np.pi)).astype(int) % SECTORS
    level = ((points[:, 2] - points[:, 2].min()) / surface.step[profile]).astype(int)
    group = level * SECTORS + sector
    order = np.argsort(group, kind="stable")
    chosen = order[best_of_runs(group[order], -costs[order])]
    return Spots(points[chosen], costs[chosen])


def in_view(situation: Situation, row: int, spots: Floats, things: Floats) -> Mask:
    """Whether each thing could be seen from its spot, or for a high one, from level with it."""
    eyes = spots + np.array([0, 0, EYE_LEVEL * situation.bodies.height[row]])
    eyes[:, 2] = np.maximum(eyes[:, 2], things[:, 2])
    _, fraction = situation.surface.solids.tree.first_hits(eyes, things)
    return (1 - fraction) * length(things - eyes) <= GRAZE


def crowding(situation: Situation, row: int, points: Floats) -> Floats:
    """The cost of each point for being where another stands, or is about to."""
    bodies, paths = situation.bodies, situation.paths
    places = np.where((paths.mode == Mode.STILL)[:, None], bodies.position, paths.spot)
    gaps = length(points[:, None] - places) - ELBOW_ROOM * (bodies.radius + bodies.radius[row])
    gaps[:, row] = np.inf
    return SOMEONE_THERE * ((gaps < 0) & bodies.present).any(axis=1)


def go_or_fail(situation: Situation, row: int, spots: Spots, complaint: str) -> Work[bool]:
    """Whether it has set off. If not, its order fails: with the complaint, or a better reason."""
    if situation.bodies.kinematic[row]:  # its own keys take it there, or not
        if len(spots.points):
            gaps = flat_distance(spots.points, situation.bodies.position[row])
            situation.errands.mark[row] = spots.points[gaps.argmin()]
        return True
    going = (yield from _set_off(situation, row, spots)) if len(spots.points) else None
    if not going:
        fail(situation, row, complaint if going is None else "")
    return bool(going)


def _set_off(situation: Situation, row: int, spots: Spots) -> Work[bool | None]:
    """Whether there is a way to a spot, or will be once a door has opened.

    Where there is none, it says why and returns False. None means that the only spots are on top
    of furniture, which is the caller's to put into words.
    """
    errands, here = situation.errands, situation.bodies.position[row].copy()
    request = Request(situation.walker(row), here, spots.points, spots.costs - spots.costs.min())
    [way] = yield from situation.router.find([request])
    errands.reaches[row], errands.held_up[row] = True, False
    if way.reaches:
        [line] = smoothed(situation, [request], [way])
    elif _is_on_furniture(situation, row, spots.points - way.corners[-1]):
        return None
    elif (to_wait := (yield from fall_short(situation, row, request, way))) is not None:
        line = to_wait
    else:
        return False
    situation.paths.go_by_routes(np.array([row]), [line])
    # With this as its mark, it comes back by itself after making way for someone.
    errands.mark[row], situation.paths.stale[row] = line[-1], False
    return True


def _is_on_furniture(situation: Situation, row: int, offsets: Floats) -> bool:
    bodies = situation.bodies
    raised = offsets[:, 2] > situation.surface.step[bodies.profile[row]]
    return bool(raised.all() and length(offsets[:, :2]).min() < CLOSE_BY * bodies.height[row])
