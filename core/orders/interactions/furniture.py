"""Reads a solid's shape for where a prop could stand on it, and where someone could sit."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...world.arrays import UP, Floats, direction_of, left_of, run_starts, shifted, spread
from ...world.stage import Target
from ...world.triangles import TriangleTree

FINEST_GRAIN = 0.025  # metres between the points at which a top is sounded
MOST_ACROSS = 60
LEVEL = 0.02  # metres of unevenness in a top
RIM = direction_of(np.arange(8) * np.pi / 4)
MARGIN = 0.05  # metres between a prop and an edge, where the top is large enough
CUSHION = 0.06  # metres of unevenness in a seat
BACKREST = 0.25  # metres above the seat, at least
OFF_CENTRE = 0.25  # of the seat's depth, for something tall to be behind it
SQUARING_ANGLES = np.radians(np.arange(0, 90, 2.5))
SITTING_DEPTH = 0.2  # metres from the front edge to the hips
SITTING_WIDTH = 0.6
TUCKED, LEG_ROOM = 0.53, 0.65  # metres from a table: too near to sit down, and far enough
HIGHEST_TABLE = 0.6  # metres above a seat
HOLLOW = 0.04  # metres below its top, at least
Sounder = Callable[[Target, Floats], Floats]


@dataclass(frozen=True, eq=False)
class Seats:
    """A row for each place to sit."""

    hips: Floats
    edges: Floats
    """The point of the seat's front edge that is before the hips."""
    fronts: Floats
    """Flat directions."""


def tops_for(solid: Target, radius: float) -> Floats:
    """The points of a solid's top on which something so wide could stand."""
    return _level_parts(solid, radius, _heights)


def floors_in(solid: Target, radius: float) -> Floats:
    """The same for its inside: the bottom of a box, or the top shelf of a cupboard."""
    return _level_parts(solid, radius, _inner_heights)


def _level_parts(solid: Target, radius: float, sounder: Sounder) -> Floats:
    points = _sound(solid, sounder)
    for needed in (radius + MARGIN, radius / 2):
        rim = shifted(points[:, None], RIM * needed).reshape(-1, 3)
        heights = sounder(solid, rim).reshape(len(points), len(RIM))
        level = (np.abs(heights - points[:, 2:]) < LEVEL).all(axis=1)
        if level.any():
            break
    return points[level]


def seats_on(solid: Target) -> Seats | None:
    """The largest level part is the seat. It faces away from its backrest, or else every way."""
    points = _sound(solid, _heights)
    if not len(points):
        return None
    heights = np.sort(points[:, 2])
    company = np.searchsorted(heights, heights + CUSHION) - np.arange(len(heights))
    lowest = heights[company.argmax()]
    seat = points[(points[:, 2] >= lowest) & (points[:, 2] < lowest + CUSHION)]
    height = float(np.median(seat[:, 2]))
    hips, edges, fronts = [], [], []
    for front in _fronts(solid, seat[:, :2], height):
        ahead, aside = seat[:, :2] @ front, seat[:, :2] @ left_of(front)
        count = max(int(np.ptp(aside) / SITTING_WIDTH), 1)
        depth = min(SITTING_DEPTH, np.ptp(ahead) / 2)
        for across in aside.min() + np.ptp(aside) * (np.arange(count) + 0.5) / count:
            edge = front * ahead.max() + left_of(front) * across
            hips.append([*(edge - front * depth), height])
            edges.append([*edge, height])
            fronts.append(front)
    return Seats(np.array(hips), np.array(edges), np.array(fronts))


def room_before(edge: Floats, front: Floats, solids: TriangleTree) -> float:
    """From a seat's front edge to a table. It is negative under one, and infinite with none."""
    ahead = np.arange(-2 * SITTING_DEPTH, 2 * LEG_ROOM, FINEST_GRAIN)
    aside = np.linspace(-SITTING_DEPTH, SITTING_DEPTH, 3)
    points = shifted(edge, ahead[:, None, None] * front + aside[:, None] * left_of(front))
    points = points.reshape(-1, 3)
    is_covered = solids.first_hits(points + UP * HIGHEST_TABLE, points + UP * CUSHION)[0] >= 0
    return float(np.repeat(ahead, len(aside))[is_covered].min(initial=np.inf))


def squared_sides(points: Floats) -> Floats:
    """The four flat directions of the smallest rectangle round some flat points."""
    points, axes = points.reshape(-1, 2), direction_of(SQUARING_ANGLES)
    areas = np.ptp(points @ axes.T, axis=0) * np.ptp(points @ left_of(axes).T, axis=0)
    return direction_of(SQUARING_ANGLES[areas.argmin()] + np.arange(4) * np.pi / 2)


def _fronts(solid: Target, seat: Floats, height: float) -> Floats:
    sides = squared_sides(seat)
    corners = solid.triangles.reshape(-1, 3)
    tall = corners[corners[:, 2] > height + BACKREST, :2]
    if not len(tall):
        return sides
    # The top of a backrest is higher than any arms.
    tall = corners[corners[:, 2] > (height + BACKREST + corners[:, 2].max()) / 2, :2]
    away = _middle(seat @ sides.T) - _middle(tall @ sides.T)
    depths = np.maximum(np.ptp(seat @ sides.T, axis=0), FINEST_GRAIN)
    share = away / depths
    return sides[[share.argmax()]] if share.max() > OFF_CENTRE else sides


def _middle(values: Floats) -> Floats:
    return (values.min(axis=0) + values.max(axis=0)) / 2


def _sound(solid: Target, sounder: Sounder) -> Floats:
    """A lattice of points on the solid, as seen from above."""
    if not len(solid.triangles):
        return np.zeros((0, 3))
    low, high = solid.triangles.min(axis=(0, 1)), solid.triangles.max(axis=(0, 1))
    counts = np.clip((high - low)[:2] / FINEST_GRAIN, 1, MOST_ACROSS).astype(int)
    shares = (np.mgrid[: counts[0], : counts[1]].reshape(2, -1).T + 0.5) / counts
    points = shifted(low, shares * (high - low)[:2])
    points[:, 2] = sounder(solid, points)
    return points[~np.isnan(points[:, 2])]


def _heights(solid: Target, points: Floats) -> Floats:
    """Of the solid's top over each point, or NaN."""
    top, bottom, starts, ends = _plumb_lines(solid, points)
    _, fraction = solid.footprint.first_hits(starts, ends)
    return np.where(fraction < 1, top + (bottom - top) * fraction, np.nan)


def _inner_heights(solid: Target, points: Floats) -> Floats:
    """Of the highest surface under each point that is entered from the air, bar the top."""
    top, bottom, starts, ends = _plumb_lines(solid, points)
    ray, _, fraction = solid.footprint.hits(starts, ends)
    # A ray down the edge between two triangles meets both.
    ray, depth = np.unique([ray, np.round(fraction * (top - bottom), 4)], axis=1)
    ray = ray.astype(int)
    _, rank = spread(np.diff(run_starts(ray), append=len(ray)))
    is_underside = (rank > 0) & np.append(ray[1:] != ray[:-1], True)[: len(ray)]
    entered = (rank % 2 == 0) & (depth > LEVEL + HOLLOW) & ~is_underside
    heights = np.full(len(points), np.nan)
    heights[ray[entered][::-1]] = top - depth[entered][::-1]
    return heights


def _plumb_lines(solid: Target, points: Floats) -> tuple[float, float, Floats, Floats]:
    """The levels just over and under a solid, and each point raised and lowered to them."""
    top, bottom = solid.position[2] + solid.height + LEVEL, solid.position[2] - LEVEL
    starts, ends = points.copy(), points.copy()
    starts[:, 2], ends[:, 2] = top, bottom
    return top, bottom, starts, ends
