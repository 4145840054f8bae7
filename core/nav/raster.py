"""Cuts triangles into fragments, one for each cell of a square grid that they touch."""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import Floats, Ints, Mask, spread
from ..world.triangles import corner_bounds, normals

UPRIGHT = 1e-3  # a normal with less height than this has no plane that gives heights
NUDGE = 1e-6  # stands in for the zero run of an edge that lies along the grid
CELL_CORNERS = np.array([[0, 1, 1, 0], [0, 0, 1, 1]], dtype=np.float32)[:, :, None]


@dataclass(frozen=True, eq=False)
class Fragments:
    """Across the grid, lengths are in cells. Heights are in metres."""

    size: int
    """Cells along each side."""
    column: Ints
    triangle: Ints
    low: Floats
    high: Floats
    middle: Floats
    """The height of its plane at the cell's centre."""
    covers_middle: Mask
    flatness: Floats
    """The cosine of its slope, whichever way its normal points."""
    x: Floats
    y: Floats
    """Its outline, as (10, fragments) points in no order. Unused ones are NaN."""


def rasterize(triangles: Floats, corner: Floats, cell: float, size: int) -> Fragments:
    """The fragments in a grid of `size` by `size` cells whose least corner is given."""
    normal, _ = normals(triangles)
    local = (triangles - np.append(corner, 0)) / np.array([cell, cell, 1])
    triangle, i, j = _cells_touched(local, size)
    # From here on each fragment is measured from its own cell, where float32 is exact enough.
    corners = np.ascontiguousarray(local.transpose(2, 1, 0))[:, :, triangle]
    corners[0] -= i
    corners[1] -= j
    x, y, z = corners.astype(np.float32)
    edge_x, edge_y, edge_z = _edges_in_cell(x, y, z)

    has_plane = np.abs(normal[:, 2]) > UPRIGHT
    gradient = -cell * normal[:, :2] / np.where(has_plane, normal[:, 2], 1)[:, None]
    rise_x, rise_y = gradient[triangle].T
    base = corners[2, 0] - rise_x * corners[0, 0] - rise_y * corners[1, 0]
    corner_x, corner_y = CELL_CORNERS
    covered = _covers(x, y, corner_x, corner_y) & has_plane[triangle]
    unless_outside = np.where(covered, np.float32(0), np.float32(np.nan))
    corner_z = (base + rise_x * corner_x + rise_y * corner_y).astype(np.float32) + unless_outside

    heights = np.concatenate([edge_z, corner_z])
    low, high = np.fmin.reduce(heights), np.fmax.reduce(heights)
    real = ~np.isnan(low)
    centre = np.full((1, 1), 0.5, dtype=np.float32)
    return Fragments(
        size=size,
        column=(i * size + j)[real],
        triangle=triangle[real],
        low=low[real].astype(float),
        high=high[real].astype(float),
        middle=(base + (rise_x + rise_y) / 2)[real],
        covers_middle=_covers(x, y, centre, centre)[0, real],
        flatness=np.abs(normal[triangle[real], 2]),
        x=(np.concatenate([edge_x, corner_x + unless_outside]) + i.astype(np.float32))[:, real],
        y=(np.concatenate([edge_y, corner_y + unless_outside]) + j.astype(np.float32))[:, real],
    )


def _cells_touched(triangles: Floats, size: int) -> tuple[Ints, Ints, Ints]:
    """Scans by rows, so that a long diagonal sliver costs its length and not its bounds."""
    low, high = corner_bounds(triangles[:, :, 0])
    triangle, i = _whole_numbers_between(low, high, size)
    x, y = triangles[triangle, :, 0].T - i, triangles[triangle, :, 1].T
    enter, leave = _inside_unit_band(x)
    enter, leave = np.maximum(enter, 0), np.minimum(leave, 1)
    rise = np.where(enter <= leave, np.roll(y, -1, axis=0) - y, np.nan)
    ends = np.concatenate([y + rise * enter, y + rise * leave])
    row, j = _whole_numbers_between(np.fmin.reduce(ends), np.fmax.reduce(ends), size)
    return triangle[row], i[row], j


def _whole_numbers_between(low: Floats, high: Floats, size: int) -> tuple[Ints, Ints]:
    first = np.floor(np.fmin(np.maximum(low, 0), size)).astype(int)
    last = np.floor(np.fmax(np.minimum(high, size - 1), -1)).astype(int)
    owner, rank = spread(np.maximum(last - first + 1, 0))
    return owner, first[owner] + rank


def _inside_unit_band(values: Floats) -> tuple[Floats, Floats]:
    """Between which fractions of each edge a coordinate is from 0 to 1."""
    run = np.roll(values, -1, axis=0) - values
    run[run == 0] = NUDGE
    at_zero, at_one = -values / run, (1 - values) / run
    return np.minimum(at_zero, at_one), np.maximum(at_zero, at_one)


def _edges_in_cell(x: Floats, y: Floats, z: Floats) -> list[Floats]:
    """Both ends of the part of each edge that is in the unit cell."""
    enter_x, leave_x = _inside_unit_band(x)
    enter_y, leave_y = _inside_unit_band(y)
    enter = np.maximum(np.maximum(enter_x, enter_y), 0)
    leave = np.minimum(np.minimum(leave_x, leave_y), 1)
    fractions = np.where(enter <= leave, np.stack([enter, leave]), np.float32(np.nan))
    return [(v + (np.roll(v, -1, axis=0) - v) * fractions).reshape(6, -1) for v in (x, y, z)]


def _covers(x: Floats, y: Floats, point_x: Floats, point_y: Floats) -> Mask:
    run, rise = np.roll(x, -1, axis=0) - x, np.roll(y, -1, axis=0) - y
    a, b, c = (run[k] * (point_y - y[k]) - rise[k] * (point_x - x[k]) for k in range(3))
    return (np.minimum(np.minimum(a, b), c) >= 0) | (np.maximum(np.maximum(a, b), c) <= 0)
