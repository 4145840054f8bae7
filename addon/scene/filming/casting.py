"""Blender's own ray caster, which is ten times as quick as NumPy for a camera's long rays."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ....core.world.arrays import TINY, Floats
from ....core.world.scenery import fingerprint

WORTH_KEEPING, MOST_KEPT = 1000, 3  # triangles in a tree, and such trees

_trees: dict[bytes, Any] = {}


class FastCaster:
    def __init__(self, triangles: Floats) -> None:
        self._triangles = triangles

    def first_hits(self, starts: Floats, ends: Floats) -> tuple[object, Floats]:
        """Each segment's first hit, and the fraction of the way to it, or 1."""
        spans = ends - starts
        lengths = np.sqrt(np.einsum("nk,nk->n", spans, spans)) + TINY
        hits = list(map(self._tree.ray_cast, _rows(starts), _rows(spans), lengths.tolist()))
        distances = np.array([np.inf if hit[3] is None else hit[3] for hit in hits])
        return hits, np.minimum(distances / lengths, 1)

    @cached_property
    def _tree(self) -> Any:
        if len(self._triangles) < WORTH_KEEPING:
            return _tree_of(self._triangles)
        key = fingerprint(self._triangles)
        _trees[key] = _trees.pop(key, None) or _tree_of(self._triangles)
        if len(_trees) > MOST_KEPT:
            del _trees[next(iter(_trees))]
        return _trees[key]


def _tree_of(triangles: Floats) -> Any:
    corners = np.arange(3 * len(triangles)).reshape(-1, 3)
    points: Any = list(_rows(triangles.reshape(-1, 3)))
    return BVHTree.FromPolygons(points, list(_rows(corners)), all_triangles=True)


def _rows(array: Any) -> Iterator[Any]:
    """Zipping the columns spares Python a list for every row."""
    return zip(*array.T.tolist(), strict=True)
