"""Finds the points that are shut inside a pillar, a building or a rock.

A mesh is hollow, so there is floor and elbow room in there. Normals cannot be trusted, and one
object may hold a whole street, so each connected shell is judged by how often rays cross it.
"""

import numpy as np

from ...nav.layers import label_joined
from ...nav.solids import Solids
from ...world.arrays import FLAT, TINY, UP, Floats, Ints, Mask, direction_of, length, shifted
from ...world.triangles import TriangleTree, corner_bounds

WELD = 1e-4  # metres
A_ROOM = 0.8  # a shell that spans this much of a crowd's area is where the crowd is meant to be
RAYS = direction_of(np.arange(4) * np.pi / 2 + 0.2)  # askew, to miss the edges of square sets


class Shells:
    def __init__(self, solids: Solids, low: Floats, high: Floats, margin: Floats) -> None:
        """Of the parts that come within a margin of a crowd's bounds."""
        parts = np.unique(solids.part_of[solids.tree.within(low - margin, high + margin)])
        triangles = solids.tree.triangles[np.isin(solids.part_of, parts)]
        shell = connected(triangles)
        count = int(shell.max(initial=-1)) + 1
        self._low, self._high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
        lows, highs = corner_bounds(triangles)
        np.minimum.at(self._low, shell, lows)
        np.maximum.at(self._high, shell, highs)

        shared = np.minimum(self._high, high) - np.maximum(self._low, low)
        covered = np.prod(np.maximum(shared[:, :2], 0), axis=1)
        is_thing = (covered > 0) & (covered < A_ROOM * max(float(np.prod((high - low)[:2])), TINY))
        self._things = np.flatnonzero(is_thing)
        self._shell = shell[is_thing[shell]]
        self._tree = TriangleTree(triangles[is_thing[shell]])
        # A triangle twice the size of each shell's plan covers it.
        corner, size = self._low[self._things], (self._high - self._low)[self._things]
        legs = 2 * size[:, None] * np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
        self._plans = TriangleTree((corner[:, None] + legs) * FLAT)

    def enclose(self, points: Floats) -> Mask:
        flat = points * FLAT
        point, plan, _ = self._plans.hits(flat - UP, flat + UP)
        shell = self._things[plan]
        within = ((points[point] > self._low[shell]) & (points[point] < self._high[shell])).all(1)
        point, shell = point[within], shell[within]
        for ray in RAYS:
            reach = length(self._high[shell] - self._low[shell])[:, None]
            pair, triangle, _ = self._tree.hits(points[point], shifted(points[point], ray * reach))
            crossings = np.bincount(
                pair[self._shell[triangle] == shell[pair]], minlength=len(point)
            )
            point, shell = point[crossings % 2 == 1], shell[crossings % 2 == 1]
        return np.isin(np.arange(len(points)), point)


def is_closed(triangles: Floats) -> bool:
    """Whether a mesh has an inside: no edge of it is a rim."""
    corners = _corner_numbers(triangles)
    edges = np.sort(np.stack([corners, np.roll(corners, 1, axis=1)], axis=-1).reshape(-1, 2))
    edges = edges[edges[:, 0] != edges[:, 1]]
    _, uses = np.unique(edges[:, 0] * corners.size + edges[:, 1], return_counts=True)
    is_flat = np.ptp(triangles, axis=(0, 1)).min() < WELD
    return bool((uses % 2 == 0).all()) and not is_flat


def _corner_numbers(triangles: Floats) -> Ints:
    """The same number for corners that are in the same place."""
    cells = np.rint(triangles.reshape(-1, 3) / WELD).astype(np.int64)
    order = np.lexsort(cells.T)
    is_new = (np.diff(cells[order], axis=0, prepend=cells[order[:1]]) != 0).any(axis=1)
    numbers = np.empty(len(cells), dtype=np.int64)
    numbers[order] = np.cumsum(is_new)
    return numbers.reshape(-1, 3)


def connected(triangles: Floats) -> Ints:
    """The same number for triangles that a chain of shared corners joins."""
    corners = _corner_numbers(triangles)
    count = int(corners.max(initial=-1)) + 1
    return label_joined(count, corners[:, :2].ravel(), corners[:, 1:].ravel())[corners[:, 0]]
