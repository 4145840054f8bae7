"""Where a route might bend: just off the set's edges, and on a loose lattice in between."""

import numpy as np

from ...world.arrays import TINY, Floats, Ints, dot, length, spread, unit
from ...world.triangles import normals
from .airspace import Airspace
from .closest import cross_product

STAND_OFF = 1.6  # girths from an edge
COPLANAR = 0.995  # the cosine between two faces whose shared edge is no corner
WELD = 1e-4  # metres
MOST_TRIED = 12_000
MOST_OPEN, MOST_NARROW = 350, 350
LATTICE_POINTS = 150
CRAMPED = 0.9  # of the stand-off: a point with less room than this is in a gap
USELESS = 0.15  # girths of room
COARSER = 1.25
EDGE_HASH = np.array([73_856_093, 19_349_663, 83_492_791], dtype=np.int64)


def find_waypoints(
    airspace: Airspace, low: Floats, high: Floats, girth: float
) -> tuple[Floats, Floats]:
    """Points in a box, and the room that each has, up to the stand-off."""
    stand_off = STAND_OFF * girth
    points = _off_edges(airspace.triangles_within(low, high), low, high, girth)
    contacts = airspace.nearest(points, stand_off)
    # Beside a single surface, the way on from it is free. In a gap, it is not.
    beyond = airspace.nearest(contacts.point + contacts.normal * stand_off, stand_off)
    in_gap = (beyond.distance < CRAMPED * stand_off) & (dot(contacts.normal, beyond.normal) < -0.5)
    in_gap &= contacts.distance + beyond.distance > USELESS * girth
    narrow, wide = points[in_gap], points[~in_gap]
    chosen = [_thinned(narrow, girth, MOST_NARROW), _thinned(wide, girth, MOST_OPEN)]
    points, room = airspace.ease(np.vstack([*chosen, _lattice(low, high)]), stand_off)
    return points[room > USELESS * girth], room[room > USELESS * girth]


def _off_edges(triangles: Floats, low: Floats, high: Floats, girth: float) -> Floats:
    normal = np.repeat(normals(triangles)[0], 3, axis=0)
    starts, ends = triangles.reshape(-1, 3), triangles[:, [1, 2, 0]].reshape(-1, 3)
    kept = _corners(starts, ends, normal)
    starts, spans, normal = starts[kept], (ends - starts)[kept], normal[kept]
    outward = unit(cross_product(spans, normal))

    pace = 1 / np.where(np.abs(spans) < TINY, TINY, spans)
    at_low, at_high = (low - starts) * pace, (high - starts) * pace
    enter = np.maximum(np.minimum(at_low, at_high).max(axis=1), 0)
    share = np.maximum(np.minimum(np.maximum(at_low, at_high).min(axis=1), 1) - enter, 0)
    lengths = share * length(spans)
    spacing = max(2 * girth, 2 * lengths.sum() / MOST_TRIED)
    # An odd count, so that one is in the middle of a window's sill.
    counts = (2 * (lengths / spacing / 2).astype(int) + 1) * (share > 0)
    edge, rank = spread(counts)
    fraction = enter[edge] + share[edge] * (rank + 0.5) / counts[edge]
    on_edge = starts[edge] + spans[edge] * fraction[:, None]
    stride = STAND_OFF * girth / np.sqrt(2)
    points = [on_edge + (outward + side * normal)[edge] * stride for side in (1, -1)]
    return _thinned(np.vstack(points), girth / 2, MOST_TRIED)


def _corners(starts: Floats, ends: Floats, normal: Floats) -> Ints:
    """The edges, but for those that only divide a flat face."""
    codes = [np.rint(each / WELD).astype(np.int64) @ EDGE_HASH for each in (starts, ends)]
    lesser, greater = np.minimum(*codes), np.maximum(*codes)
    order = np.lexsort((greater, lesser))
    one, other = order[:-1], order[1:]
    twins = (lesser[one] == lesser[other]) & (greater[one] == greater[other])
    # The two sides of a sheet that is modelled twice face opposite ways, and do have an edge.
    facing = dot(normal[one], normal[other]) * np.where(codes[0][one] == codes[0][other], -1, 1)
    flat = twins & (facing > COPLANAR)
    kept = length(normal) > 0
    kept[one[flat]] = kept[other[flat]] = False
    return np.flatnonzero(kept)


def _thinned(points: Floats, spacing: float, most: int) -> Floats:
    """One point from each cell of the finest grid that leaves few enough."""
    while True:
        cells = np.floor(points / spacing).astype(np.int64) @ EDGE_HASH
        kept = np.unique(cells, return_index=True)[1]
        if len(kept) <= most:
            return points[np.sort(kept)]
        spacing *= max(COARSER, np.cbrt(len(kept) / most))


def _lattice(low: Floats, high: Floats) -> Floats:
    size = high - low
    counts = np.maximum(size / np.cbrt(size.prod() / LATTICE_POINTS), 2).astype(int)
    counts = np.minimum(counts, int(np.sqrt(LATTICE_POINTS)))
    cells = np.indices(tuple(counts)).reshape(3, -1).T
    return low + (cells + 0.5) / counts * size
