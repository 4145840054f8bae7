"""What there is to stand on and walk into: the still set, and the movers that are at rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..world.arrays import Floats, Ints, Mask, best_of_runs
from ..world.scenery import Mover, Scenery, fingerprint
from ..world.triangles import TriangleTree, normals
from .passages import cut_passages
from .walls import LEDGE

LEAST_FLOOR_RISE = 0.3  # the upward part of the normal of any face that could be stood on
LEVEL_BIAS = 1e-4  # of a slab's two faces, equally near, the upper is the floor


@dataclass(frozen=True, eq=False)
class RestingMover:
    triangles: Floats
    whole: Floats
    """With no passages cut out."""
    part: int
    low: Floats
    high: Floats
    key: bytes
    """The same whenever the same thing rests in the same pose."""

    @classmethod
    def of(cls, mover: Mover, step: int, passages: tuple[Floats, ...]) -> "RestingMover":
        return cls.at(mover.triangles_at(step), mover.part, passages)

    @classmethod
    def at(cls, whole: Floats, part: int, passages: tuple[Floats, ...]) -> "RestingMover":
        triangles, _ = cut_passages(whole, passages)
        key = fingerprint(triangles, np.array(part))
        return cls(triangles, whole, part, whole.min(axis=(0, 1)), whole.max(axis=(0, 1)), key)

    @cached_property
    def tree(self) -> TriangleTree:
        return TriangleTree(self.triangles)

    def touches(self, low: Floats, high: Floats) -> bool:
        return bool((self.low <= high).all() and (self.high >= low).all())


class Solids:
    """The still set with its passages cut out, ready for rays and tiles."""

    def __init__(self, scenery: Scenery) -> None:
        triangles, source = cut_passages(scenery.triangles, scenery.passages)
        self.tree = TriangleTree(triangles)
        self.bounds = _bounds(scenery)
        self.part_of = scenery.part_of[source]
        self._walkable = np.append(scenery.walkable, True)  # the last is for a made-up floor
        self._uncut = scenery.triangles if scenery.passages else None

    @cached_property
    def opaque(self) -> TriangleTree:
        """What stops sight. A passage lets bodies through a shut door, but nobody sees through."""
        return self.tree if self._uncut is None else TriangleTree(self._uncut)

    def gather(
        self, low: Floats, high: Floats, resting: list[RestingMover], plane: float | None
    ) -> tuple[Floats, Ints, Mask]:
        """The triangles in a box, with their parts and whether they may be walked on."""
        inside = self.tree.within(low, high)
        triangles = [self.tree.triangles[inside], *(mover.triangles for mover in resting)]
        parts = [self.part_of[inside], *(np.full(len(m.triangles), m.part) for m in resting)]
        if plane is not None:
            (x, y), size = low[:2] - 1, 3 * (high[0] - low[0] + 1)
            triangles.append(
                np.array([[[x, y, plane], [x + size, y, plane], [x, y + size, plane]]])
            )
            parts.append(np.array([LEDGE]))
        part = np.concatenate(parts)
        return np.concatenate(triangles), part, self._walkable[part]

    def floor_near(
        self,
        points: Floats,
        below: Floats | float,
        above: Floats | float,
        resting: Sequence[RestingMover] = (),
    ) -> Floats:
        """The height of the level ground nearest to each point, within a range of it, or NaN."""
        starts, ends = points.copy(), points.copy()
        starts[:, 2] += above
        ends[:, 2] -= below
        low, high = ends.min(axis=0, initial=np.inf), starts.max(axis=0, initial=-np.inf)
        layers = [(self.tree, self.part_of)]
        layers += [
            (m.tree, np.full(len(m.triangles), m.part)) for m in resting if m.touches(low, high)
        ]
        found = []
        for tree, part_of in layers:
            ray, triangle, fraction = tree.hits(starts, ends)
            level = np.abs(normals(tree.triangles[triangle])[0][:, 2]) > LEAST_FLOOR_RISE
            level &= self._walkable[part_of[triangle]]
            found.append((ray[level], fraction[level]))
        ray, fraction = (np.concatenate(column) for column in zip(*found, strict=True))
        order = np.argsort(ray, kind="stable")
        ray, fraction = ray[order], fraction[order]
        height = starts[ray, 2] + (ends - starts)[ray, 2] * fraction
        nearest = best_of_runs(ray, -np.abs(height - points[ray, 2] - LEVEL_BIAS))
        floor = np.full(len(points), np.nan)
        floor[ray[nearest]] = height[nearest]
        return floor


def _bounds(scenery: Scenery) -> tuple[Floats, Floats]:
    corners = scenery.triangles.reshape(-1, 3)
    return corners.min(axis=0, initial=np.inf), corners.max(axis=0, initial=-np.inf)
