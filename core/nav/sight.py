"""Walking in straight lines over the surface, through its layers, many lines at once."""

import numpy as np

from ..world.arrays import Floats, Ints, Mask, unit_and_length
from .surface import NOWHERE, Surface
from .tile import GRID_ORIGIN

SHORTEST_STRIDE = 0.6  # cells
HALF_DIAGONAL = 0.71
GRAZE = 0.04  # cells by which a line may scrape a wall


def walk_straight(
    surface: Surface, profile: Ints, radius: Floats, starts: Floats, ends: Floats
) -> tuple[Floats, Mask]:
    """Where bodies get to by heading straight for the ends, and which went all the way."""
    direction, distance = unit_and_length(ends[:, :2] - starts[:, :2])
    cell = surface.cell[profile]
    longest = surface.height[profile] / 2  # any further, and a slope could lead to another layer
    made_good, level = np.zeros(len(starts)), starts[:, 2].copy()
    arrived = np.zeros(len(starts), dtype=bool)
    # One row for each quantity, so that the lines still being walked are kept in a single step.
    lines = np.array(
        [*surface.in_cells(profile, starts), *(direction.T / cell), distance, radius, cell, longest]
    )
    rows, walked, stride = np.arange(len(starts)), np.zeros(len(starts)), np.zeros(len(starts))
    while len(rows):
        start_x, start_y, way_x, way_y, distance, radius, cell, longest = lines
        x, y = start_x + way_x * walked, start_y + way_y * walked
        height, room = _room(surface, profile[rows], x, y, level[rows], radius, cell)
        on_floor = np.abs(height - level[rows]) <= surface.step[profile[rows]] + stride + cell
        # A body that starts pressed against a wall may still walk away from it.
        clear = (on_floor & (room >= -GRAZE * cell)) | (walked == 0)
        moved = clear & on_floor
        made_good[rows[moved]], level[rows[moved]] = walked[moved], height[moved]
        arrived[rows[clear & (walked >= distance)]] = True
        stride = np.maximum(np.minimum(room, longest), SHORTEST_STRIDE * cell)
        onward = (clear & (walked < distance)).nonzero()[0]
        walked = np.minimum(walked + stride, distance)[onward]
        rows, lines, stride = rows[onward], lines.take(onward, axis=1), stride[onward]
    return np.column_stack([starts[:, :2] + direction * made_good[:, None], level]), arrived


def _room(
    surface: Surface,
    profile: Ints,
    x: Floats,
    y: Floats,
    level: Floats,
    radius: Floats,
    cell: Floats,
) -> tuple[Floats, Floats]:
    """The floor's level at points given in cells, and at least how much room a body has there."""
    node = surface.nodes_at(profile, x, y, level)
    room = surface.nodes["clearance"].take(node) - radius - HALF_DIAGONAL * cell
    doubtful = ((room < 0) & (room > -2 * HALF_DIAGONAL * cell) & (node != NOWHERE)).nonzero()[0]
    if len(doubtful):
        size = cell[doubtful]
        x, y = x[doubtful] * size + GRID_ORIGIN[0], y[doubtful] * size + GRID_ORIGIN[1]
        room[doubtful] = surface.wall_distance(node[doubtful], x, y) - radius[doubtful]
    return surface.nodes["level"].take(node), room


def in_sight(surface: Surface, profile: Ints, radius: Floats, starts: Floats, ends: Floats) -> Mask:
    """Whether each body can walk straight to its end, and be on the same floor as it."""
    reached, arrived = walk_straight(surface, profile, radius, starts, ends)
    return arrived & (
        np.abs(reached[:, 2] - ends[:, 2]) <= surface.step[profile] + surface.cell[profile]
    )


def in_sight_of_one(
    surface: Surface, profile: int, radius: float, starts: Floats, ends: Floats
) -> Mask:
    """The same for one body, along each of several lines."""
    return in_sight(surface, np.full(len(ends), profile), np.full(len(ends), radius), starts, ends)
