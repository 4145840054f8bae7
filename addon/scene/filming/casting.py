"""Blender's own ray caster, which is ten times as quick as NumPy for a camera's long rays."""

import numpy as np
from mathutils.bvhtree import BVHTree

from ....core.world.arrays import Floats, Ints, unit_and_length


class FastCaster:
    def __init__(self, triangles: Floats) -> None:
        corners = np.arange(3 * len(triangles)).reshape(-1, 3)
        points = triangles.reshape(-1, 3).tolist()
        self._tree = BVHTree.FromPolygons(points, corners.tolist(), all_triangles=True)

    def first_hits(self, starts: Floats, ends: Floats) -> tuple[Ints, Floats]:
        """The first triangle on each segment and the fraction of the way to it, or -1 and 1."""
        ways, lengths = unit_and_length(ends - starts)
        cast = np.flatnonzero(lengths > 0)
        rays = (each[cast].tolist() for each in (starts, ways, lengths))
        hits = [(n, *hit[2:]) for n, hit in enumerate(map(self._tree.ray_cast, *rays)) if hit[0]]
        triangles, fractions = np.full(len(starts), -1), np.ones(len(starts))
        if hits:
            found, triangle, distance = np.array(hits).T
            rows = cast[found.astype(int)]
            triangles[rows], fractions[rows] = triangle, distance / lengths[rows]
        return triangles, fractions
