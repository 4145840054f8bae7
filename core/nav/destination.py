"""Where a body should stand to be at a point, beside a solid, or inside a place."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..world.arrays import (
    Floats,
    Ints,
    Mask,
    angle_of,
    best_of_runs,
    direction_of,
    flat_distance,
    length,
    run_starts,
    shifted,
    spread,
    underside,
)
from ..world.stage import CHEST_LEVEL, Shape, Target
from ..world.triangles import TriangleTree
from .router import Walker
from .surface import Surface

ARMS_REACH = 1.0  # metres, beyond the body, from which something counts as reached
ARRIVAL_GAP = 0.7  # radii between a body and the solid that it has gone to
PER_METRE_SHORT = 4.0  # metres of walking that it is worth to stand a metre nearer
PER_METRE_FROM_MIDDLE = 1.2
OUTSIDE_PLACE = 20.0
RIM_POINTS = 8  # round a body, to tell how much of it is in a place
TRIED_PER_SECTOR = 4
MOST_OUTLINE_POINTS = 200
MOST_CELLS_ACROSS = 64
UNDER_FLOOR = 0.5  # metres that a goal may lie under its floor
LONGEST_DROP = 30.0
THINNEST_WALL = 0.02


@dataclass(frozen=True, eq=False)
class Destination:
    spots: Floats
    costs: Floats
    cost_of: Callable[[Floats], Floats]
    """How many metres of walking it is worth to avoid standing at each of some points."""
    middle: Floats


def destination_of(surface: Surface, walker: Walker, target: Target, offset: Floats) -> Destination:
    """The destination for a target that has moved by an offset from where it began."""
    triangles = target.triangles + offset
    if target.shape == Shape.PLACE and (inside := _inside(surface, walker, triangles)):
        return inside
    if target.shape == Shape.SOLID and (beside := _beside(surface, walker, triangles)):
        return beside
    return at_point(surface, walker, target.position + offset)


def at_point(surface: Surface, walker: Walker, point: Floats) -> Destination:
    """The point itself where a body fits there; otherwise anywhere within reach of it."""
    [ground] = on_ground(surface, walker.profile, point[None])
    profile, radius = np.array([walker.profile]), np.array([walker.radius])
    spots, clearance = surface.settle(profile, ground[None])

    is_open = clearance[0] >= min(2 * walker.radius, surface.reach[walker.profile])

    def cost_of(points: Floats) -> Floats:
        return PER_METRE_SHORT * flat_distance(points, ground)

    floor = np.append(ground[:2], ground[2] - surface.height[walker.profile] * CHEST_LEVEL)
    near = _standing_room(surface, walker, floor, ground, ARMS_REACH + walker.radius)
    # On a table there is room too, so the floor round about must be on offer as well.
    if is_open and (near[:, 2] >= ground[2] - surface.step[walker.profile]).all():
        return Destination(spots, np.zeros(1), cost_of, ground)
    nudged, clearance = surface.settle(profile, surface.keep_clear(profile, spots, radius))
    near = np.vstack([nudged[clearance >= walker.radius - 1e-3], near])
    near = near[flat_distance(near, ground) <= ARMS_REACH + walker.radius]
    seen = np.tile(ground + np.array([0, 0, surface.step[walker.profile]]), (len(near), 1))
    near = near[_can_see(surface, walker, near, seen)]
    if not len(near):
        return Destination(ground[None], np.zeros(1), cost_of, ground)
    on_its_level = np.abs(near[:, 2] - ground[2]) <= surface.step[walker.profile]
    return _best_round(near, cost_of, ground, on_its_level)


def on_ground(surface: Surface, profile: int, points: Floats) -> Floats:
    """Points dropped onto the floor under them, or raised out of a hill."""
    plane = surface.profiles[profile].plane
    floor = surface.floor_near(points, LONGEST_DROP, UNDER_FLOOR)
    if plane is not None:
        floor = np.fmax(floor, plane)
    buried = np.isnan(floor)
    if buried.any():
        floor[buried] = surface.floor_near(points[buried], 0, LONGEST_DROP)
    return np.column_stack([points[:, :2], np.where(np.isnan(floor), points[:, 2], floor)])


def _beside(surface: Surface, walker: Walker, triangles: Floats) -> Destination | None:
    height = surface.height[walker.profile]
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    base = on_ground(surface, walker.profile, underside(low, high)[None])[0]
    # A tree is reached at its trunk, not at the edge of its crown.
    outline = _outline(triangles[triangles[:, :, 2].min(axis=1) < max(base[2], low[2]) + height])
    wanted = walker.radius * (1 + ARRIVAL_GAP)
    footprint = TriangleTree(triangles)

    def cost_of(points: Floats) -> Floats:
        gap = flat_distance(points[:, None], outline).min(axis=1)
        return PER_METRE_SHORT * np.abs(gap - wanted) + footprint.covers(points) * wanted

    lowest = np.append(low[:2], min(base[2], low[2]) - height * CHEST_LEVEL)
    near = _standing_room(surface, walker, lowest, high, ARMS_REACH + walker.radius)
    near = near[near[:, 2] < high[2] - THINNEST_WALL]
    gaps = flat_distance(near[:, None], outline)
    within_reach = gaps.min(axis=1) <= ARMS_REACH + walker.radius
    near, gaps = near[within_reach], gaps[within_reach]
    # Rays are dear, so only the likeliest few in each direction are tried.
    likely = _first_in_each_direction(near - base, np.abs(gaps.min(axis=1) - wanted))
    near, gaps = near[likely], gaps[likely]
    eye_level = np.clip(near[:, 2] + height * CHEST_LEVEL, low[2], high[2])
    near = near[
        _can_see(surface, walker, near, np.column_stack([outline[gaps.argmin(axis=1)], eye_level]))
    ]
    if not len(near):
        return None
    # Spots in or on the solid are seldom reachable, and must not crowd out the others.
    doubtful = footprint.covers(near) | (
        near[:, 2] > near[:, 2].min() + surface.step[walker.profile]
    )
    return _best_round(near, cost_of, (low + high) / 2, doubtful)


def _inside(surface: Surface, walker: Walker, triangles: Floats) -> Destination | None:
    height = surface.height[walker.profile]
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    middle = on_ground(surface, walker.profile, underside(low, high)[None])[0]
    footprint = TriangleTree(triangles)
    rim = direction_of(np.arange(RIM_POINTS) * 2 * np.pi / RIM_POINTS) * walker.radius

    def cost_of(points: Floats) -> Floats:
        around = shifted(points[:, None], rim).reshape(-1, 3)
        share_outside = 1 - footprint.covers(around).reshape(-1, RIM_POINTS).mean(axis=1)
        return PER_METRE_FROM_MIDDLE * flat_distance(points, middle) + OUTSIDE_PLACE * share_outside

    lowest = np.append(low[:2], min(middle[2], low[2]) - height / 2)
    highest = np.append(high[:2], max(middle[2] + height / 2, high[2] - height / 2))
    near = _standing_room(surface, walker, lowest, highest, 0)
    near = near[footprint.covers(near)]
    if not len(near):
        return None
    raised = near[:, 2] > np.median(near[:, 2]) + surface.step[walker.profile]
    inner = _best_round(near, cost_of, middle, raised)
    # The middle may be shut off, so the edge of the place will do as well.
    outer = _best_round(near, lambda points: -flat_distance(points, middle), middle, raised)
    spots = np.vstack([inner.spots, outer.spots])
    return Destination(spots, cost_of(spots) - cost_of(spots).min(), cost_of, middle)


def _standing_room(
    surface: Surface, walker: Walker, low: Floats, high: Floats, margin: float
) -> Floats:
    """A lattice of points at which the body fits, in and round a box."""
    grow = np.array([margin, margin, surface.step[walker.profile]])
    cells = (high - low + 2 * grow)[:2].max() / surface.cell[walker.profile]
    every = int(max(2, cells / MOST_CELLS_ACROSS))
    nodes, centres = surface.nodes_within(walker.profile, low - grow, high + grow, every)
    return centres[surface.nodes["clearance"][nodes] >= walker.radius * 1.1]


def _best_round(
    points: Floats, cost_of: Callable[[Floats], Floats], middle: Floats, kind: Mask
) -> Destination:
    """The cheapest point of each kind in each direction from the middle."""
    group = 2 * _sector(points - middle) + kind
    order = np.argsort(group, kind="stable")
    costs = cost_of(points)
    best = order[best_of_runs(group[order], -costs[order])]
    return Destination(points[best], costs[best] - costs[best].min(), cost_of, middle)


def _first_in_each_direction(offsets: Floats, misfit: Floats) -> Ints:
    """Of points round a middle, those that fit best in each sector and on each level."""
    group = _sector(offsets) + RIM_POINTS * np.round(offsets[:, 2] / UNDER_FLOOR).astype(int)
    order = np.lexsort((misfit, group))
    _, rank = spread(np.diff(run_starts(group[order]), append=len(order)))
    return order[rank < TRIED_PER_SECTOR]


def _sector(offsets: Floats) -> Ints:
    return np.round(angle_of(offsets) * RIM_POINTS / (2 * np.pi)).astype(int) % RIM_POINTS


def _can_see(surface: Surface, walker: Walker, spots: Floats, things: Floats) -> Mask:
    """Near is not enough: a spot in the next room is near too."""
    eyes = spots + np.array([0, 0, surface.height[walker.profile] * CHEST_LEVEL])
    _, fraction = surface.solids.tree.first_hits(eyes, things)
    return (1 - fraction) * length(things - eyes) <= THINNEST_WALL


def _outline(triangles: Floats) -> Floats:
    """Points along the triangles' edges, seen from above, thinned on a grid."""
    starts = triangles[:, :, :2].reshape(-1, 2)
    spans = np.roll(triangles[:, :, :2], -1, axis=1).reshape(-1, 2) - starts
    grain = max(np.ptp(starts, axis=0).sum() / MOST_OUTLINE_POINTS * 4, THINNEST_WALL)
    counts = np.ceil(length(spans) / grain).astype(int) + 1
    edge, rank = spread(counts)
    points = starts[edge] + spans[edge] * (rank / counts[edge])[:, None]
    i, j = ((points - points.min(axis=0)) / grain).astype(int).T
    return points[np.unique(i * (j.max() + 1) + j, return_index=True)[1]]
