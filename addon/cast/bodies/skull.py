"""The form of the full head, and a sketch of the features that are drawn on it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ....core.world.arrays import Floats, Ints, smoothstep

EYE_X, EYE_Z = 0.038, 1.629
BROW_Z, BROW_INNER, BROW_OUTER = 1.656, 0.012, 0.062
MOUTH_Z = 1.558
JAW_HINGE = (0, 0.02, 1.58)

# Each row of the head: its height, its half width, and where its front and its back are.
HEIGHTS, _WIDTHS, _FRONTS, _BACKS = np.array(
    [
        (1.503, 0.024, -0.076, -0.03),
        (1.511, 0.042, -0.09, 0.0),
        (1.527, 0.059, -0.096, 0.035),
        (1.543, 0.069, -0.099, 0.056),
        (1.558, 0.075, -0.101, 0.07),
        (1.573, 0.079, -0.102, 0.079),
        (1.587, 0.082, -0.1025, 0.085),
        (1.601, 0.0835, -0.1025, 0.088),
        (1.615, 0.084, -0.1025, 0.09),
        (1.629, 0.084, -0.1025, 0.09),
        (1.643, 0.084, -0.1025, 0.09),
        (1.658, 0.0835, -0.102, 0.088),
        (1.68, 0.081, -0.1, 0.082),
        (1.702, 0.072, -0.091, 0.068),
        (1.722, 0.053, -0.07, 0.044),
        (1.734, 0.024, -0.038, 0.016),
    ]
).T
_JAW_SHARES = np.interp(HEIGHTS, (1.52, 1.615), (1, 0))
_SQUARENESS = 2.4  # the exponent of a superellipse, which flattens the face
_STEEPEST = 0.93  # of the half width: nothing slides round the head further out than this


class Sketch:
    """Vertices, each with its share in some named regions, and the faces between them."""

    def __init__(self, jaw_width: float) -> None:
        self._widths = _WIDTHS * (1 + (jaw_width - 1) * _JAW_SHARES)
        self._points: list[Floats] = []
        self._regions: list[tuple[str, Ints, ArrayLike]] = []
        self._count = 0
        self.faces: list[list[int]] = []
        self.paints: list[str] = []

    def rows(self, across: Floats, facing: Floats) -> Floats:
        """Points round each row, given as shares of its width, at its front (1) or back (-1)."""
        middles, depths = (_FRONTS + _BACKS) / 2, (_BACKS - _FRONTS) / 2
        y = middles[:, None] - np.outer(depths, facing * _bulge(across))
        x, z = np.outer(self._widths, across), np.broadcast_to(HEIGHTS[:, None], y.shape)
        return np.stack([x, y, z], axis=-1)

    def front(self, x: Floats, z: Floats) -> Floats:
        """The y of the face's surface."""
        width, front, back = (np.interp(z, HEIGHTS, of) for of in (self._widths, _FRONTS, _BACKS))
        bulge = _bulge(np.minimum(np.abs(x) / width, _STEEPEST))
        return np.asarray((front + back) / 2 - (back - front) / 2 * bulge)

    def add(self, points: Floats, **regions: ArrayLike) -> Ints:
        rows = self._count + np.arange(len(points))
        self._count += len(points)
        self._points.append(points)
        self._regions += [(name, rows, shares) for name, shares in regions.items()]
        return rows

    def draw(self, x: ArrayLike, z: ArrayLike, lift: ArrayLike, **regions: ArrayLike) -> Ints:
        """Add points as seen from the front, standing out from the face by `lift`."""
        x, z, lift = np.broadcast_arrays(x, z, lift)
        return self.add(np.column_stack([x, self.front(x, z) - lift, z]), **regions)

    def face(self, corners: Sequence[int] | Ints, paint: str) -> None:
        self.faces.append([int(corner) for corner in corners])
        self.paints.append(paint)

    def strip(self, lower: Ints, upper: Ints, paint: str | Sequence[str]) -> None:
        """Quads between two lines of points that run from left to right as one sees them."""
        self.faces += np.column_stack([lower[:-1], lower[1:], upper[1:], upper[:-1]]).tolist()
        self.paints += [paint] * (len(lower) - 1) if isinstance(paint, str) else paint

    def bridge(self, outer: Ints, inner: Ints, paint: str | Sequence[str]) -> None:
        """Quads between two loops that run anticlockwise."""
        self.strip(np.append(outer, outer[0]), np.append(inner, inner[0]), paint)

    def fan(self, loop: Ints, centre: Ints, paint: str) -> None:
        self.faces += np.column_stack([loop, np.roll(loop, -1), centre.repeat(len(loop))]).tolist()
        self.paints += [paint] * len(loop)

    def points(self) -> Floats:
        return np.concatenate(self._points)

    def regions(self) -> dict[str, Floats]:
        regions: dict[str, Floats] = defaultdict(lambda: np.zeros(self._count))
        for name, rows, shares in self._regions:
            regions[name][rows] = shares
        return regions


def ramp(values: Floats, start: float, end: float) -> Floats:
    """Eases from 0 at `start` to 1 at `end`."""
    return smoothstep((values - start) / (end - start))


def _bulge(across: Floats) -> Floats:
    return np.asarray((1 - np.abs(across) ** _SQUARENESS) ** (1 / _SQUARENESS))
