"""Finds somewhere to stand within reach of a point, and sets a character off for it."""

from dataclasses import dataclass

import numpy as np

from ...motion.bodies import EYE_LEVEL
from ...nav.router import Request
from ...navigation.routes.planning import walk_to_mark
from ...world.arrays import (
    Floats,
    Mask,
    angle_of,
    best_of_runs,
    direction_of,
    dot,
    flat_distance,
    length,
    unit_and_length,
)
from ...world.stage import Target, front_of
from ...world.work import Work
from ..finishing import fail
from ..view import View

EASY_REACH, LONGEST_REACH, HIGHEST_REACH = 0.27, 0.48, 1.1  # of the height
ARMS_IN_A_HEIGHT = 3.6  # at most, in a person of usual proportions
LEAST_LEEWAY = 0.2  # of the height, between the nearest and the furthest place to stand
STANDING_CLEARANCE = 1.05  # radii
PER_METRE_AMISS = 12.0  # metres of walking that it is worth to stand a metre better
PER_METRE_OFF_MARK = 40.0  # the same, to stand a metre nearer to where a note asks
SOMEONE_THERE = 20.0  # metres of walking
SECTORS = 12
GRAZE = 0.02  # metres by which a line of sight may end inside something
CLOSE_BY = 2.0  # heights
SEATED_REACH, LOWEST_SEATED = 0.6, 0.2  # of the height: from the hips, and above the floor
BEFORE = 0.15  # the cosine of the widest angle from straight ahead that a sitter reaches at


@dataclass(frozen=True, eq=False)
class Spots:
    points: Floats
    costs: Floats


def length_ahead(view: View, row: int) -> float:
    """From a character's middle to its chest, or to its nose."""
    return front_of(view.stage.character_at(row))[0]


def reaching_height(view: View, row: int) -> float:
    """Its height or, if its arms are short, that of a person who has such arms."""
    clip_set, height = view.stage.character_at(row).clip_set, float(view.bodies.height[row])
    return min(height, ARMS_IN_A_HEIGHT * clip_set.arm_length) if clip_set else height


def spots_to_handle(view: View, row: int, base: Floats, prop: Target | None = None) -> Spots:
    """From where a point can be reached, or a prop that stands on it."""
    height, (radius, tall) = view.bodies.height[row], (0.0, 0.0)
    if prop is not None:
        radius, tall = prop.radius, prop.height
    best = max(
        EASY_REACH * reaching_height(view, row),
        STANDING_CLEARANCE * length_ahead(view, row) + radius,
    )
    furthest = max(LONGEST_REACH * height, best + LEAST_LEEWAY * height)
    return spots_round(view, row, base + np.array([0, 0, tall / 2]), best, furthest)


def spots_round(view: View, row: int, point: Floats, best: float, furthest: float) -> Spots:
    """Standing room in sight of a point, and if possible at the best distance from it."""
    surface, (profile, radius) = view.surface, view.walker(row)
    height = view.bodies.height[row]
    low = point - np.array([furthest, furthest, HIGHEST_REACH * height])
    high = point + np.array([furthest, furthest, surface.step[profile]])
    nodes, points = surface.nodes_within(profile, low, high, 1)
    distance = flat_distance(points, point)
    fits = surface.nodes["clearance"][nodes] >= STANDING_CLEARANCE * radius
    fits &= (distance >= best - surface.cell[profile]) & (distance <= furthest)
    points = points[fits & (points[:, 2] >= low[2])]
    points = points[in_view(view, row, points, np.broadcast_to(point, points.shape))]
    if not len(points):
        return Spots(points, np.zeros(0))
    costs = PER_METRE_AMISS * np.abs(flat_distance(points, point) - best)
    costs += crowding(view, row, points)

    # The best in each direction on each level, since a table's top is standing room too.
    sector = np.round(angle_of(points - point) * SECTORS / (2 * np.pi)).astype(int) % SECTORS
    level = ((points[:, 2] - points[:, 2].min()) / surface.step[profile]).astype(int)
    group = level * SECTORS + sector
    order = np.argsort(group, kind="stable")
    chosen = order[best_of_runs(group[order], -costs[order])]
    return Spots(points[chosen], costs[chosen])


def in_view(view: View, row: int, spots: Floats, things: Floats) -> Mask:
    """Whether each thing could be seen from its spot, or for a high one, from level with it."""
    eyes = spots + np.array([0, 0, EYE_LEVEL * view.bodies.height[row]])
    eyes[:, 2] = np.maximum(eyes[:, 2], things[:, 2])
    seen = ~view.sight.hides(eyes, things, GRAZE)
    if seen.any():
        return seen
    # A keyed lid may be open by the time that it gets there, and it can reach into a passage.
    _, fraction = view.surface.solids.tree.first_hits(eyes, things)
    return (1 - fraction) * length(things - eyes) <= GRAZE


def crowding(view: View, row: int, points: Floats) -> Floats:
    """The cost of each point for being where another stands, or is about to."""
    bodies, paths = view.bodies, view.paths
    places = np.where(paths.is_still[:, None], bodies.position, paths.spot)
    gaps = length(points[:, None] - places) - STANDING_CLEARANCE * (
        bodies.radius + bodies.radius[row]
    )
    gaps[:, row] = np.inf
    return SOMEONE_THERE * ((gaps < 0) & bodies.present).any(axis=1)


def go_or_fail(view: View, row: int, spots: Spots, complaint: str) -> Work[Floats | None]:
    """The spot that it has set off for. With none, it fails, with this complaint or a better."""
    here, mark = view.bodies.position[row].copy(), view.navigation.aims.marks.get(row)
    if view.bodies.kinematic[row]:  # its keys or its last bake take it there, or not
        gaps = flat_distance(spots.points, here if mark is None else mark)
        return spots.points[gaps.argmin()] if len(gaps) else here
    if len(spots.points):
        costs = spots.costs
        if mark is not None:
            costs = costs + PER_METRE_OFF_MARK * flat_distance(spots.points, mark)
        start = view.navigation.last_leg_from(row)
        request = Request(view.walker(row), start, spots.points, costs - costs.min())
        [way] = yield from view.router.find([request])
        if way.reaches or not _is_on_furniture(view, row, spots.points - way.corners[-1]):
            if (yield from walk_to_mark(view.navigation, row, request, way)):
                return view.paths.mark[row]
            complaint = ""
    fail(view, row, complaint)
    return None


def stay(view: View, row: int, aim: Floats) -> None:
    """For what needs no going anywhere."""
    view.interactions.aim[row] = aim
    view.navigation.settle_here(np.array([row]))


def can_reach_seated(view: View, row: int, points: Floats, stretch: float = 1.0) -> Mask:
    bodies, points = view.bodies, points.reshape(-1, 3)
    way, distance = unit_and_length((points - view.interactions.hips[row])[:, :2])
    before = dot(way, direction_of(bodies.heading[row])) > BEFORE
    high_enough = points[:, 2] - bodies.position[row, 2] > LOWEST_SEATED * bodies.height[row]
    return before & high_enough & (distance < stretch * SEATED_REACH * bodies.height[row])


def _is_on_furniture(view: View, row: int, offsets: Floats) -> bool:
    bodies = view.bodies
    raised = offsets[:, 2] > view.surface.step[bodies.profile[row]]
    return bool(raised.all() and length(offsets[:, :2]).min() < CLOSE_BY * bodies.height[row])
