"""Cuts triangles into fragments, one for each cell of a square grid that they touch."""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import Floats, Ints, Mask, spread
from ..world.triangles import corner_bounds, normals

NO_RISE = 1e-3  # a normal with less height than this has no plane that gives heights
LEAST_RUN = 1e-6  # stands in for the zero run of an edge that lies along the grid
CELL_CORNERS = np.array([[0, 1, 1, 0], [0, 0, 1, 1]], dtype=np.float32)[:, :, None]
WHOLE = -1
WHOLE_OUTLINE = np.pad(CELL_CORNERS, ((0, 0), (6, 0), (0, 0)), constant_values=np.nan)
CELL_INSET = 0.01  # cells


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
    partial: Ints
    """Its place in `outlines`, or WHOLE."""
    outlines: Floats
    """Of those that cover only part of a cell: by axis, point and fragment, from its corner."""

    def outline(self, fragments: Ints) -> tuple[Floats, Floats]:
        """The x and y of ten points for each, in no order. Unused ones are NaN."""
        x, y = self.outlines[:, :, self.partial[fragments]]
        i, j = np.divmod(self.column[fragments], self.size)
        return x + i.astype(np.float32), y + j.astype(np.float32)


def rasterize(triangles: Floats, corner: Floats, cell: float, size: int) -> Fragments:
    """The fragments in a grid of `size` by `size` cells whose least corner is given."""
    normal, _ = normals(triangles)
    local = (triangles - np.append(corner, 0)) / np.array([cell, cell, 1])
    triangle, i, j = _cells_touched(local, size)
    has_plane = np.abs(normal[:, 2]) > NO_RISE
    gradient = -cell * normal[:, :2] / np.where(has_plane, normal[:, 2], 1)[:, None]
    rise_x, rise_y = gradient.T.take(triangle, axis=1)
    first_x, first_y, first_z = local[:, 0].T.take(triangle, axis=1)
    middle = first_z + rise_x * (i + 0.5 - first_x) + rise_y * (j + 0.5 - first_y)
    tilt = (np.abs(rise_x) + np.abs(rise_y)) / 2
    low, high = ((middle + sign * tilt).astype(np.float32) for sign in (-1, 1))

    # Most fragments of a floor are whole cells, and need no cutting.
    covers_middle = has_plane.take(triangle) & _covers_cell(local, triangle, i, j)
    cut = np.flatnonzero(~covers_middle)
    corners = np.ascontiguousarray(local.transpose(2, 1, 0))[:, :, triangle[cut]]
    corners[0] -= i[cut]
    corners[1] -= j[cut]
    corner_x, corner_y = CELL_CORNERS - 0.5
    plane = middle[cut] + rise_x[cut] * corner_x + rise_y[cut] * corner_y
    plane[:, ~has_plane[triangle[cut]]] = np.nan
    outlines, heights, covers_middle[cut] = _cut_to_cell(corners.astype(np.float32), plane)
    low[cut], high[cut] = np.fmin.reduce(heights), np.fmax.reduce(heights)
    partial = np.full(len(triangle), WHOLE)
    partial[cut] = np.arange(len(cut))

    real = np.flatnonzero(~np.isnan(low))
    return Fragments(
        size=size,
        column=(i * size + j)[real],
        triangle=triangle[real],
        low=low[real].astype(float),
        high=high[real].astype(float),
        middle=middle[real],
        covers_middle=covers_middle[real],
        flatness=np.abs(normal[:, 2])[triangle[real]],
        partial=partial[real],
        outlines=np.concatenate([outlines, WHOLE_OUTLINE], axis=2),
    )


def _covers_cell(triangles: Floats, triangle: Ints, i: Ints, j: Ints) -> Mask:
    """Whether each cell is well inside every edge of its triangle."""
    run, rise, _ = (np.roll(triangles, -1, axis=1) - triangles).T
    way_round = np.sign(run[0] * rise[1] - rise[0] * run[1])
    run, rise = run * way_round, rise * way_round
    x, y, _ = triangles.T
    spare = (np.abs(run) + np.abs(rise)) * (0.5 + CELL_INSET)
    at_origin = run * (0.5 - y) - rise * (0.5 - x) - spare
    inside = np.ones(len(triangle), dtype=bool)
    for edge in range(3):
        across = run[edge].take(triangle) * j - rise[edge].take(triangle) * i
        inside &= at_origin[edge].take(triangle) + across > 0
    return inside


def _cut_to_cell(corners: Floats, plane: Floats) -> tuple[Floats, Floats, Mask]:
    """The outline of each triangle in the unit cell, its heights, and whether it has the middle.

    Measured from its own cell, a triangle is exact enough in float32. `plane` is its height at
    the cell's corners.
    """
    x, y, z = corners
    edge_x, edge_y, edge_z = _edges_in_cell(x, y, z)
    corner_x, corner_y = CELL_CORNERS
    covered = _covers(x, y, corner_x, corner_y) & ~np.isnan(plane)
    unless_outside = np.where(covered, np.float32(0), np.float32(np.nan))
    outlines = np.concatenate([[edge_x, edge_y], CELL_CORNERS + unless_outside], axis=1)
    heights = np.concatenate([edge_z, plane.astype(np.float32) + unless_outside])
    centre = np.full((1, 1), 0.5, dtype=np.float32)
    return outlines, heights, _covers(x, y, centre, centre)[0]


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
    run[run == 0] = LEAST_RUN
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
