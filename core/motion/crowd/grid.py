"""Who is within each of many circles, from points sorted into strips of small cells."""

import numpy as np

from ...world.arrays import Floats, Ints

CELLS_PER_STRIP_WIDTH = 4
MOST_CELLS_PER_POINT = 64
FEW_CELLS = 1 << 14


class Grid:
    """Points are known by their place in `order`, which keeps neighbours together."""

    def __init__(self, x: Floats, y: Floats, strip: float) -> None:
        self._x, self._y = float(x.min()), float(y.min())
        width, depth = float(x.max()) - self._x, float(y.max()) - self._y
        most_cells = MOST_CELLS_PER_POINT * len(x) + FEW_CELLS
        self._strip = max(strip, (CELLS_PER_STRIP_WIDTH * width * depth / most_cells) ** 0.5)
        self._cell = self._strip / CELLS_PER_STRIP_WIDTH
        column = ((x - self._x) / self._cell).astype(np.intp)
        row = ((y - self._y) / self._strip).astype(np.intp)
        self._columns, self._rows = int(column.max()) + 1, int(row.max()) + 1
        cell = row * self._columns + column
        self.order = np.argsort(cell, kind="stable")
        self._first = np.zeros(self._rows * self._columns + 1, dtype=np.intp)
        np.cumsum(np.bincount(cell, minlength=len(self._first) - 1), out=self._first[1:])

    def within(self, x: Floats, y: Floats, radius: Floats) -> tuple[Ints, Ints]:
        """Pairs of a circle and a point that is in it or just outside, in order of circle."""
        x, y = (x - self._x) / self._cell, (y - self._y) / self._strip
        radius = radius / self._strip
        lowest = np.clip(y - radius, 0, self._rows).astype(np.intp)
        circle, row = _ranges(lowest, np.clip(y + radius + 1, 0, self._rows).astype(np.intp))
        beside = np.maximum(np.abs(row.astype(np.float32) + 0.5 - y.take(circle)) - 0.5, 0)
        half = np.sqrt(np.maximum(radius.take(circle) ** 2 - beside**2, 0)) * CELLS_PER_STRIP_WIDTH
        x, row = x.take(circle), row * self._columns
        first = self._first.take(row + np.clip(x - half, 0, self._columns).astype(np.intp))
        end = self._first.take(row + np.clip(x + half + 1, 0, self._columns).astype(np.intp))
        strip, point = _ranges(first, end)
        return circle.take(strip), point


def _ranges(first: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Every number from each first up to its end, and which range it is from."""
    ends = np.cumsum(end - first)
    total = int(ends[-1]) if len(ends) else 0
    # Several times quicker than np.repeat, with runs this short.
    owner = np.cumsum(np.bincount(ends, minlength=total + 1)[:total])
    return owner, np.arange(total) + (end - ends).take(owner)
