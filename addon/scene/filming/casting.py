"""Blender's own ray caster, which is ten times as quick as NumPy for a camera's long rays."""

import numpy as np
from mathutils.bvhtree import BVHTree

from ....core.world.arrays import TINY, Floats, Ints


class FastCaster:
    def __init__(self, triangles: Floats) -> None:
        corners = np.arange(3 * len(triangles)).reshape(-1, 3)
        points = triangles.reshape(-1, 3).tolist()
        self._tree = BVHTree.FromPolygons(points, corners.tolist(), all_triangles=True)

    def first_hits(self, starts: Floats, ends: Floats) -> tuple[Ints, Floats]:
        """The first triangle on each segment and the fraction of the way to it, or -1 and 1."""
        if not len(starts):
            return np.zeros(0, dtype=int), np.zeros(0)
        spans = ends - starts
        lengths = np.sqrt(np.einsum("nk,nk->n", spans, spans)) + TINY
        # Zipped columns spare Python a list for every ray.
        rays = (zip(*each.T.tolist(), strict=True) for each in (starts, spans))
        _, _, triangles, distances = zip(
            *map(self._tree.ray_cast, *rays, lengths.tolist()), strict=True
        )
        fractions = np.fmin(np.array(distances, dtype=float) / lengths, 1)  # a miss is None
        return np.array([-1 if each is None else each for each in triangles]), fractions
