"""Who is near whom among many points: a uniform grid, held as the points sorted by cell."""

from collections.abc import Callable, Sequence

import numpy as np

from .arrays import Floats, Ints, Mask

SLICES = 4  # cells are this many times thinner along a strip, so that it holds fewer who are far
MOST_CELLS_EACH = 24  # for each point; with more, a table of them all is slower than a search
# Half of the strips that surround a strip, so that each pair is found once. By number of axes.
_HALF_ROUND = {2: ((1,),), 3: ((1, 0), (-1, 1), (0, 1), (1, 1))}
FEW_PAIRS = 4096  # which are quicker to try all at once than to sort into a grid


class Grid:
    """Cells lie in strips along the first axis, so the points of a stretch of one are a run.

    Points are known by their place in `order`, which keeps neighbours together.
    """

    def __init__(self, axes: Sequence[Floats], strip: float) -> None:
        """`axes` has the coordinates of at least one point, and `strip` is a strip's width."""
        self._strip, self._low = strip, [float(axis.min()) for axis in axes]
        keys = np.zeros(len(axes[0]), dtype=np.int64)
        self._strides = [1]
        for number, (axis, low) in enumerate(zip(axes, self._low, strict=True)):
            slices = 1 if number else SLICES
            cells = ((axis - low) / (strip / slices)).astype(np.int64)
            keys += cells * self._strides[-1]
            # Empty cells at the end keep a look past either side out of the next strip.
            self._strides.append(self._strides[-1] * (int(cells.max()) + slices + 1))
        self.order = np.argsort(keys, kind="stable")
        self._keys = keys.take(self.order)
        self._first_in: Callable[[Ints], Ints] = self._keys.searchsorted
        if self._strides[-1] < MOST_CELLS_EACH * len(keys):
            self._first_in = np.bincount(keys + 1, minlength=self._strides[-1] + 1).cumsum().take

    def within(self, x: Floats, y: Floats, radius: Floats) -> tuple[Ints, Ints]:
        """Pairs of a circle and a point that is in it or just outside, in order of circle."""
        circle, first, end = self.runs_within(x, y, radius)
        run, point = ranges(first, end)
        return circle.take(run), point

    def runs_within(self, x: Floats, y: Floats, radius: Floats) -> tuple[Ints, Ints, Ints]:
        """The same as runs of points, each with its circle, first and end. The grid is flat."""
        _, columns, cells = self._strides
        x, y = (x - self._low[0]) / (self._strip / SLICES), (y - self._low[1]) / self._strip
        radius, rows = radius / self._strip, cells // columns
        circle, row = ranges(_cell(y - radius, rows), _cell(y + radius + 1, rows))
        beside = np.maximum(np.abs(row.astype(y.dtype) + 0.5 - y.take(circle)) - 0.5, 0)
        half = np.sqrt(np.maximum(radius.take(circle) ** 2 - beside**2, 0)) * SLICES
        x, row = x.take(circle), row * columns
        first = self._first_in(row + _cell(x - half, columns))
        return circle, first, self._first_in(row + _cell(x + half + 1, columns))

    def runs_ahead(self) -> list[tuple[Ints, Ints]]:
        """For each point, runs of later ones, among them all that are within a strip's width."""
        keys, across = self._keys, self._strides[1:-1]
        runs: list[tuple[Ints, Ints]] = [
            (np.arange(1, len(keys) + 1), self._first_in(keys + SLICES + 1))
        ]
        for strip in _HALF_ROUND[len(self._low)]:
            middle = keys + sum(step * stride for step, stride in zip(strip, across, strict=True))
            runs.append((self._first_in(middle - SLICES), self._first_in(middle + SLICES + 1)))
        return runs


def close_pairs(points: Floats, distance: float) -> tuple[Ints, Ints]:
    """Each pair within a distance, once. The points may be flat or in space."""
    if len(points) < 2:
        return _no_pairs()
    axes = np.ascontiguousarray(points.T[::-1])
    axes = axes - axes.min(axis=1, keepdims=True)
    grid = Grid(list(axes), distance)
    axes = axes[:, grid.order].astype(np.float32)
    found = [_close_in(axes, first, end, distance) for first, end in grid.runs_ahead()]
    one, other = (np.concatenate(side) for side in zip(*found, strict=True))
    return grid.order[one], grid.order[other]


def close_across(first: Floats, second: Floats, distance: float) -> tuple[Ints, Ints]:
    """Each pair within a distance that has a point from either set, by their places in those."""
    one, other = np.sort(close_pairs(np.vstack([first, second]), distance), axis=0)
    across = (one < len(first)) & (other >= len(first))
    return one[across], other[across] - len(first)


def pairs_between(askers: Floats, points: Floats, distance: float) -> tuple[Ints, Ints]:
    """Each asker in turn with every point within a distance, seen from above, and a few more."""
    if not len(points):
        return _no_pairs()
    if len(askers) * len(points) <= FEW_PAIRS:
        x, y = (askers[:, axis, None] - points[:, axis] for axis in (0, 1))
        near = np.nonzero(x * x + y * y <= distance * distance)
        return near[0], near[1]
    grid = Grid((points[:, 0], points[:, 1]), distance)
    asker, point = grid.within(askers[:, 0], askers[:, 1], np.full(len(askers), distance))
    return asker, grid.order[point]


def in_bounds(askers: Floats, points: Floats, margin: float) -> Mask:
    """Which points are within a margin of the box round some askers, seen from above."""
    low, high = askers.min(axis=0) - margin, askers.max(axis=0) + margin
    x, y = points[:, 0], points[:, 1]
    return (x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1])


def ranges(first: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Every number from each first up to its end, after which range it is from."""
    ends = np.cumsum(end - first)
    total = int(ends[-1]) if len(ends) else 0
    # Several times quicker than np.repeat, with runs this short.
    owner = np.cumsum(np.bincount(ends, minlength=total + 1)[:total])
    return owner, np.arange(total) + (end - ends).take(owner)


def _close_in(axes: Floats, first: Ints, end: Ints, distance: float) -> tuple[Ints, Ints]:
    one, other = ranges(first, end)
    squared = sum((axis.take(other) - axis.take(one)) ** 2 for axis in axes)
    close = np.flatnonzero(squared < distance**2)
    return one.take(close), other.take(close)


def _cell(places: Floats, count: int) -> Ints:
    return np.minimum(np.maximum(places, 0), count).astype(np.intp)


def _no_pairs() -> tuple[Ints, Ints]:
    return np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.intp)
