"""Triangle soup: finding the triangles in a box, casting rays, and cutting with planes."""

from collections.abc import Callable

import numpy as np

from .arrays import TINY, Floats, Ints, Mask, best_of_runs, dot, length, spread, unit_and_length

BRANCHES = 8
RANK_BITS = 10
MANY, LONG = 50_000, 16  # triangles, and times as long as the usual one
AT_ONCE = 512  # queries, whose boxes then stay in the processor's cache
ANY_HEIGHT = 1e4
EDGE_SLACK = 1e-7  # so that no ray slips between two neighbours
CUBE = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], dtype=float)
CUBE_SIDES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
CUBE_TRIANGLES = CUBE[[t for a, b, c, d in CUBE_SIDES for t in ((a, b, c), (a, c, d))]]


def normals(triangles: Floats) -> tuple[Floats, Floats]:
    """Unit normals and areas."""
    sides = triangles[:, 1:] - triangles[:, :1]
    direction, size = unit_and_length(np.cross(sides[:, 0], sides[:, 1]))
    return direction, size / 2


def corner_bounds(triangles: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest of each triangle's three corners."""
    a, b, c = triangles[:, 0], triangles[:, 1], triangles[:, 2]
    return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)


def edge_points(triangles: Floats, spacing: float) -> Floats:
    """Every corner, and points along every edge that are no further apart than the spacing."""
    starts = triangles.reshape(-1, 3)
    spans = np.roll(triangles, -1, axis=1).reshape(-1, 3) - starts
    counts = (length(spans) / spacing).astype(int) + 1
    edge, rank = spread(counts)
    return np.asarray(starts[edge] + spans[edge] * (rank / counts[edge])[:, None])


def random_points(
    triangles: Floats, running: Floats, chance: Floats
) -> tuple[Floats, Ints, Floats]:
    """A point for each three chances, its triangle, and the share that each corner has in it.

    `running` is the running total of the triangles' areas, or of whatever they are drawn by.
    """
    triangle = np.searchsorted(running[:-1], chance[:, 2] * running[-1], side="right")
    shares = np.diff(np.sort(chance[:, :2], axis=1), axis=1, prepend=0, append=1)
    return np.einsum("nc,nca->na", shares, triangles[triangle]), triangle, shares


def split(triangles: Floats, distance: Floats) -> tuple[Floats, Ints, Mask]:
    """Cut triangles where a distance, given at their corners, passes zero.

    Returns the pieces, the triangle that each came from, and which are on the positive side.
    """
    positive = distance > 0
    count = positive.sum(axis=1)
    whole = np.flatnonzero(count % 3 == 0)
    cut = np.flatnonzero(count % 3 != 0)
    lone_side = count[cut] == 1
    lone = np.argmax(positive[cut] == lone_side[:, None], axis=1)
    order = (lone[:, None] + np.arange(3)) % 3
    tip, b, c = triangles[cut[:, None], order].transpose(1, 0, 2)
    at_tip, at_b, at_c = distance[cut[:, None], order].T
    towards_b = tip + (b - tip) * (at_tip / (at_tip - at_b))[:, None]
    towards_c = tip + (c - tip) * (at_tip / (at_tip - at_c))[:, None]
    pieces = [(tip, towards_b, towards_c), (towards_b, b, c), (towards_b, c, towards_c)]
    return (
        np.concatenate([triangles[whole], *(np.stack(piece, axis=1) for piece in pieces)]),
        np.concatenate([whole, cut, cut, cut]),
        np.concatenate([count[whole] == 3, lone_side, ~lone_side, ~lone_side]),
    )


class TriangleTree:
    """A hierarchy of boxes over triangles, searched a level at a time for all queries at once."""

    def __init__(self, triangles: Floats) -> None:
        self.triangles = triangles
        low, high = corner_bounds(triangles)
        self._order = _along_z_curve(low + high)
        if len(low) > MANY:  # one long triangle among small ones would swell every box round them
            spans = length((high - low)[self._order, :2])
            self._order = self._order[np.argsort(spans > LONG * np.median(spans), kind="stable")]
        self._levels = [(low[self._order], high[self._order])]
        while len(self._levels[0][0]) > BRANCHES:
            low, high = self._levels[0]
            starts = np.arange(0, len(low), BRANCHES)
            parents = np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)
            self._levels.insert(0, parents)

    def within(self, low: Floats, high: Floats) -> Ints:
        """The triangles whose bounds touch a box."""

        def touches(_: Ints, box_low: Floats, box_high: Floats) -> Mask:
            return _on_every_axis((box_low <= high) & (box_high >= low))

        return np.sort(self.descend(1, touches)[1])

    def hits(self, starts: Floats, ends: Floats) -> tuple[Ints, Ints, Floats]:
        """Every crossing of a segment and a triangle, from either side, in order of segment.

        Returns the segment, the triangle and the fraction of the way along.
        """
        spans = ends - starts
        pace = 1 / np.where(np.abs(spans) < TINY, TINY, spans)

        def pierces(ray: Ints, low: Floats, high: Floats) -> Mask:
            start, rate = starts.take(ray, axis=0), pace.take(ray, axis=0)
            at_low, at_high = (low - EDGE_SLACK - start) * rate, (high + EDGE_SLACK - start) * rate
            enter = corner_bounds(np.minimum(at_low, at_high))[1]
            leave = corner_bounds(np.maximum(at_low, at_high))[0]
            return np.maximum(enter, 0) <= np.minimum(leave, 1)

        ray, triangle = self.descend(len(starts), pierces)
        hit, fraction = _cross_triangles(starts[ray], spans[ray], self.triangles[triangle])
        return ray[hit], triangle[hit], fraction[hit]

    def first_hits(self, starts: Floats, ends: Floats) -> tuple[Ints, Floats]:
        """The first triangle on each segment and the fraction of the way to it, or -1 and 1."""
        ray, triangle, fraction = self.hits(starts, ends)
        first = best_of_runs(ray, -fraction)
        triangles, fractions = np.full(len(starts), -1), np.ones(len(starts))
        triangles[ray[first]], fractions[ray[first]] = triangle[first], fraction[first]
        return triangles, fractions

    def covers(self, points: Floats) -> Mask:
        """Whether there is a triangle straight above or below each point."""
        up = np.array([0, 0, ANY_HEIGHT])
        return self.first_hits(points - up, points + up)[0] >= 0

    def descend(
        self, count: int, touches: Callable[[Ints, Floats, Floats], Mask]
    ) -> tuple[Ints, Ints]:
        """Pairs of a query and a triangle whose box it touches."""
        lots = np.array_split(np.arange(count), count // AT_ONCE + 1)
        queries, triangles = zip(*(self._descend(lot, touches) for lot in lots), strict=True)
        return np.concatenate(queries), np.concatenate(triangles)

    def _descend(
        self, query: Ints, touches: Callable[[Ints, Floats, Floats], Mask]
    ) -> tuple[Ints, Ints]:
        box = np.zeros(len(query), dtype=int)
        for low, high in self._levels:
            if not len(query):
                break
            query = np.repeat(query, BRANCHES)
            box = (box[:, None] * BRANCHES + np.arange(BRANCHES)).ravel()
            real = box < len(low)
            query, box = query[real], box[real]
            touched = touches(query, low.take(box, axis=0), high.take(box, axis=0))
            query, box = query[touched], box[touched]
        return query, self._order[box]


def _on_every_axis(holds: Mask) -> Mask:
    return holds[:, 0] & holds[:, 1] & holds[:, 2]


def _along_z_curve(centres: Floats) -> Ints:
    """An order that keeps neighbours together. It uses ranks, so a sky dome is harmless."""
    if not len(centres):
        return np.zeros(0, dtype=int)
    sample = centres[:: max(1, len(centres) >> (RANK_BITS + 2))]
    code = np.zeros(len(centres), dtype=np.int64)
    for axis in range(2):  # sets are wide and low, so height is left out
        rank = np.searchsorted(np.sort(sample[:, axis]), centres[:, axis])
        rank = (rank << RANK_BITS) // (len(sample) + 1)
        for bit in range(RANK_BITS):
            code |= ((rank >> bit) & 1) << (2 * bit + axis)
    return np.argsort(code, kind="stable")


def _cross_triangles(starts: Floats, spans: Floats, triangles: Floats) -> tuple[Mask, Floats]:
    """Möller and Trumbore's test."""
    corner = triangles[:, 0]
    side_u, side_v = triangles[:, 1] - corner, triangles[:, 2] - corner
    across = np.cross(spans, side_v)
    determinant = dot(side_u, across)
    parallel = np.abs(determinant) < TINY**2
    scale = 1 / np.where(parallel, 1, determinant)
    lever = np.cross(starts - corner, side_u)
    u, v = dot(starts - corner, across) * scale, dot(spans, lever) * scale
    fraction = dot(side_v, lever) * scale
    inside = (u >= -EDGE_SLACK) & (v >= -EDGE_SLACK) & (u + v <= 1 + EDGE_SLACK)
    return ~parallel & inside & (fraction >= 0) & (fraction <= 1), fraction
