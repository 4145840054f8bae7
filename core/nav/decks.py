"""Who stands on a deck, and where one can be stepped onto from the set."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..world.arrays import (
    UP,
    Floats,
    Mask,
    cross,
    dot,
    flat_distance,
    left_of,
    shifted,
    spread,
    transform,
    unit_and_length,
)
from ..world.decks import Deck, Dock, floor_of
from ..world.scenery import Scenery
from ..world.triangles import TriangleTree
from .passages import cut_passages
from .profile import STAIR_STEP
from .solids import Solids

UNDERFOOT = 0.3  # metres above or below the feet
FLUSH = 0.015  # metres by which a deck may lie under a floor, and still be what is stood on
SPACING = 0.2  # metres along a deck's edge
WIDEST_GAP = 0.45  # metres between a deck and the shore
INBOARD = 0.35  # metres
HEADROOM = 1.2  # metres
KNEES, CHEST = 0.4, 1.0  # metres
LEAST_WAY = 3  # spacings across
WIDEST_WAY = 1.6  # metres to either side of a landing's middle
SAME_SIDE = 0.7  # cosine
WELD = 1e-3  # metres


class Landing(NamedTuple):
    """A way on and off a deck at one dock, in the world."""

    ashore: Floats
    outward: Floats
    gangway: Floats
    """Triangles over any gap, which a stride would cross and the surface would not."""


class Boards:
    """What can be stood on aboard one deck."""

    def __init__(self, deck: Deck, scenery: Scenery) -> None:
        self.deck, self._passages = deck, scenery.passages
        parts = [np.full(len(triangles), part) for part, triangles in deck.fixed]
        self.solids = Solids(Scenery(deck.triangles, np.concatenate(parts), scenery.parts))
        """At its home."""

    def bear(
        self, pose: Floats, points: Floats, still: Solids | None, drop: Floats | float = UNDERFOOT
    ) -> Mask:
        """Whether the floor under each point is this deck's, when a matrix takes it from home."""
        own, (low, high) = transform(np.linalg.pinv(pose), points), self.deck.bounds
        drop = np.broadcast_to(drop, len(points))
        borne = (own > low - UNDERFOOT).all(axis=1) & (own[:, :2] < high[:2]).all(axis=1)
        rows = np.flatnonzero(borne & (own[:, 2] < high[2] + drop))
        borne[:] = False
        if len(rows):
            above = own[rows, 2] - self.solids.floor_near(own[rows], drop[rows], UNDERFOOT)
            borne[rows] = ~np.isnan(above)
            if still:
                ashore = points[rows, 2] - still.floor_near(points[rows], drop[rows], UNDERFOOT)
                borne[rows] &= ~(np.abs(ashore) + FLUSH < np.abs(above))
        return borne

    def landings(self, dock: Dock, still: Solids) -> list[Landing]:
        pose = self.deck.motion[dock.pose]
        edge = transform(pose, self._rim[0])
        outward = unit_and_length(self._rim[1] @ pose[:2, :2].T)[0]
        ashore = shifted(edge, outward * WIDEST_GAP)
        ashore[:, 2] = still.floor_near(ashore, STAIR_STEP, STAIR_STEP)
        rows = np.flatnonzero(~np.isnan(ashore[:, 2]))
        if len(rows):
            aboard = shifted(edge[rows], -outward[rows] * INBOARD)
            rows = rows[self._are_open(pose, aboard, ashore[rows], still)]
        landings = []
        while len(rows):
            alike = dot(outward[rows], outward[rows[0]]) > SAME_SIDE
            way = rows[alike & (flat_distance(edge[rows], edge[rows[0]]) < 2 * WIDEST_WAY)]
            rows = np.setdiff1d(rows, way)
            if len(way) >= LEAST_WAY:
                middle = way[flat_distance(edge[way], edge[way].mean(axis=0)).argmin()]
                gangway = _gangway(edge[way], ashore[way], outward[way], still)
                landings.append(Landing(ashore[middle], outward[middle], gangway))
        return landings

    def _are_open(self, pose: Floats, aboard: Floats, ashore: Floats, still: Solids) -> Mask:
        """Whether one could walk between each two points, were no door shut."""
        hull = TriangleTree(cut_passages(transform(pose, self.deck.triangles), self._passages)[0])
        lines = [(aboard + UP * height, ashore + UP * height) for height in (KNEES, CHEST)]
        lines += [(each + UP * UNDERFOOT, each + UP * HEADROOM) for each in (aboard, ashore)]
        is_open = hull.first_hits(ashore + UP * UNDERFOOT, ashore - UP * FLUSH)[0] < 0
        for tree in (hull, still.tree):
            for line in lines:
                is_open &= tree.first_hits(*line)[0] < 0
        return is_open

    @cached_property
    def _rim(self) -> tuple[Floats, Floats]:
        """Points along the edges of its floors, at home, and the way out at each."""
        floor = np.concatenate([floor_of(triangles) for _, triangles in self.deck.fixed])
        starts, ends, others = (np.roll(floor, k, axis=1).reshape(-1, 3) for k in range(3))
        middles = np.rint((starts + ends) / WELD).astype(np.int64)
        _, first, uses = np.unique(middles, axis=0, return_index=True, return_counts=True)
        starts, ends, others = (each[first[uses == 1]] for each in (starts, ends, others))
        along, size = unit_and_length((ends - starts)[:, :2])
        outward = -left_of(along) * np.sign(cross(along, others - starts))[:, None]
        counts = np.ceil(size / SPACING).astype(int)
        edge, rank = spread(counts)
        points = starts[edge] + (ends - starts)[edge] * ((rank + 0.5) / counts[edge])[:, None]
        return points, outward[edge]


def _gangway(edge: Floats, ashore: Floats, outward: Floats, still: Solids) -> Floats:
    beside = shifted(edge, outward * FLUSH)
    is_gap = np.isnan(still.floor_near(beside, STAIR_STEP, STAIR_STEP))
    edge, ashore, outward = edge[is_gap], ashore[is_gap], outward[is_gap]
    ends = np.stack([shifted(edge, -outward * SPACING / 2), ashore], axis=1)
    ends[..., 2] = ends[..., 2].min(axis=1, keepdims=True) - FLUSH / 3
    across = left_of(outward)[:, None] * SPACING * 0.6  # so that neighbours overlap
    corners = np.concatenate([shifted(ends, across), shifted(ends, -across)], axis=1)
    return corners[:, np.array([(0, 1, 3), (0, 3, 2)])].reshape(-1, 3, 3)
