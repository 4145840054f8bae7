"""The set round a character at its own level, as grids that a search can ask quickly.

A search asks about one line at a time, hundreds of times, which is the slowest way to use the
batched queries. So each patch of ground is asked of them once, and kept as distances to walls.
"""

import math
from array import array
from collections.abc import Callable, Container, Sequence
from itertools import product

import numpy as np

from ...orders.view import View
from ...world.arrays import Floats, Mask, direction_of, fraction_along, length, transform
from ...world.triangles import TriangleTree

Patch = tuple[int, int]
PATCH_BITS = 5
PATCH_CELLS = 1 << PATCH_BITS
CELLS_TO_A_RADIUS = 3
MOST_ROOM = 12  # cells; further walls are not looked for
EYE_LEVEL = 0.8  # of the height
SEGMENTS_AT_ONCE = 256
BLEND_LEVEL = 1.35  # sizes are rounded to its powers
NO_TRIANGLES = np.zeros((0, 3, 3))
NARROWS_APART = 8  # cells
HALF_CIRCLE = direction_of(np.linspace(0, np.pi, 6, endpoint=False))


class Grid(dict[Patch, Sequence[float]]):
    """By patch: how far each cell's middle is from the nearest wall."""

    def __init__(self, cell: float, level: float, measure: Callable[[Floats], Floats]) -> None:
        self.cell, self._level, self._measure = cell, level, measure
        self._narrows: dict[tuple[Patch, float, float], list[list[float]]] = {}

    def __missing__(self, patch: Patch) -> Sequence[float]:
        cells = np.indices((PATCH_CELLS, PATCH_CELLS)).reshape(2, -1).T
        flat = (cells + np.array(patch) * PATCH_CELLS + 0.5) * self.cell
        points = np.column_stack([flat, np.full(len(flat), self._level)])
        self[patch] = array("f", self._measure(points).astype(np.float32).tobytes())
        return self[patch]

    def patch_at(self, x: float, y: float) -> Patch:
        return math.floor(x / self.cell) >> PATCH_BITS, math.floor(y / self.cell) >> PATCH_BITS

    def room(self, x: float, y: float, known: Container[Patch] | None) -> float:
        """What is not among the `known` patches is taken to be open."""
        i, j = math.floor(x / self.cell), math.floor(y / self.cell)
        patch = i >> PATCH_BITS, j >> PATCH_BITS
        if known is not None and patch not in known:
            return MOST_ROOM * self.cell
        return self[patch][(i % PATCH_CELLS) * PATCH_CELLS + j % PATCH_CELLS]

    def narrows(self, patch: Patch, least: float, most: float) -> list[list[float]]:
        """Points with some room, midway between a wall on one side and a wall on the other."""
        if (patch, least, most) not in self._narrows:
            room = np.array(self[patch]).reshape(PATCH_CELLS, PATCH_CELLS)
            cells = np.argwhere((room >= least) & (room < most))
            cells = cells[np.argsort(-room[tuple(cells.T)], kind="stable")]
            points = (np.array(patch) * PATCH_CELLS + cells + 0.5) * self.cell
            narrow = self._are_between_walls(points, room[tuple(cells.T)])
            _, roomiest = np.unique(cells[narrow] // NARROWS_APART, axis=0, return_index=True)
            self._narrows[patch, least, most] = points[narrow][np.sort(roomiest)].tolist()
        return self._narrows[patch, least, most]

    def _are_between_walls(self, points: Floats, room: Floats) -> Mask:
        across = HALF_CIRCLE[:, None] * room[:, None]
        one_side, other = (self._rooms(points + way * across) < room / 2 for way in (1, -1))
        return np.count_nonzero(one_side & other, axis=0) > 0

    def _rooms(self, points: Floats) -> Floats:
        patches, cells = np.divmod(np.floor(points / self.cell).astype(int), PATCH_CELLS)
        index, rooms = cells @ (PATCH_CELLS, 1), np.zeros(points.shape[:-1])
        columns, rows = patches[..., 0], patches[..., 1]
        for column, row in product(np.unique(columns).tolist(), np.unique(rows).tolist()):
            inside = (columns == column) & (rows == row)
            if inside.any():
                rooms[inside] = np.asarray(self[column, row])[index[inside]]
        return rooms

    def reach(
        self,
        start: Sequence[float],
        end: Sequence[float],
        radius: float,
        known: Container[Patch] | None,
    ) -> float:
        """What share of a straight line a disc can go. It may always move away from a wall."""
        x, y, cell = start[0], start[1], self.cell
        across, along = end[0] - x, end[1] - y
        distance = math.hypot(across, along)
        room = self.room(x, y, known)
        needed = max(min(radius, room - cell), 0.75 * cell)
        gone = 0.0
        while gone < distance:
            further = min(gone + max(room - needed, cell), distance)
            share = further / distance
            room = self.room(x + across * share, y + along * share, known)
            if room < needed:
                return gone / distance
            gone = further
        return 1.0


def girth(view: View, entity: int) -> float:
    """Half the width of gap that a thing needs. Aloft, a body is as wide as it is high."""
    things, aloft = view.things, view.bodies.aloft
    is_aloft = entity < len(aloft) and aloft[entity]
    return float(max(things.radius[entity], things.height[entity] / 2 * is_aloft))


class Terrain:
    """Shared by all who plan. Each believes only the patches that it has explored."""

    def __init__(self) -> None:
        self._grids: dict[object, Grid] = {}
        self._resting: tuple[bytes, ...] = ()
        self._movers = self._screens = TriangleTree(NO_TRIANGLES)

    def grids(self, view: View, row: int) -> tuple[Grid, Grid]:
        """Of what stops a character's body, and of what stops its sight."""
        surface, bodies = view.surface, view.bodies
        self._follow_movers(view)
        # Rounded, so that those of a size share grids, and neither a slope nor bobbing in the
        # water makes a new one at each step.
        height = _blend_level(float(bodies.height[row]))
        cell = _blend_level(float(bodies.radius[row]) / CELLS_TO_A_RADIUS)
        feet = round(float(bodies.position[row, 2]) / height) * height
        screens = surface.solids.opaque, self._screens
        sight = self._section(None, cell, feet + EYE_LEVEL * height, screens)
        if bodies.aloft[row]:
            volume = view.stage.character_at(row).volume_at(view.step)
            walls = surface.solids.tree, self._movers
            return self._section(volume, cell, feet + height / 2, walls), sight
        profile = int(bodies.profile[row])

        def on_foot(points: Floats) -> Floats:
            return surface.settle(np.full(len(points), profile), points, np.inf)[1]

        return self._grids.setdefault((profile, cell, feet), Grid(cell, feet, on_foot)), sight

    def _follow_movers(self, view: View) -> None:
        movers = view.surface.resting
        leaves = view.sight.leaves
        resting = (*(mover.key for mover in movers), *(leaf.matrix.tobytes() for leaf in leaves))
        if resting != self._resting:
            walls = [NO_TRIANGLES, *(mover.triangles for mover in movers)]
            screens = [NO_TRIANGLES, *(mover.whole for mover in movers)]
            screens += [transform(leaf.matrix, leaf.door.triangles) for leaf in leaves]
            self._resting, self._movers = resting, TriangleTree(np.concatenate(walls))
            self._screens = TriangleTree(np.concatenate(screens))
            self._grids.clear()

    def _section(
        self, volume: Floats | None, cell: float, level: float, trees: tuple[TriangleTree, ...]
    ) -> Grid:
        most = MOST_ROOM * cell
        bounds = NO_TRIANGLES if volume is None else volume

        def to_walls(points: Floats) -> Floats:
            margin = np.array([most, most, 0])
            low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
            near = [bounds, *(tree.triangles[tree.within(low, high)] for tree in trees)]
            return _distances(points[:, :2], _cut(np.concatenate(near), level), most)

        return self._grids.setdefault(
            (bounds.tobytes(), cell, level, trees), Grid(cell, level, to_walls)
        )


def _blend_level(size: float) -> float:
    return BLEND_LEVEL ** round(math.log(size, BLEND_LEVEL))


def _cut(triangles: Floats, level: float) -> Floats:
    """The flat segments in which triangles cross a level."""
    starts, ends = triangles, np.roll(triangles, 1, axis=1)
    crosses = (starts[..., 2] > level) != (ends[..., 2] > level)
    starts, ends = starts[crosses], ends[crosses]
    share = (level - starts[:, 2:]) / (ends[:, 2:] - starts[:, 2:])
    return (starts + (ends - starts) * share)[:, :2].reshape(-1, 2, 2)


def _distances(points: Floats, segments: Floats, most: float) -> Floats:
    nearest = np.full(len(points), most)
    for first in range(0, len(segments), SEGMENTS_AT_ONCE):
        start, end = segments[first : first + SEGMENTS_AT_ONCE].transpose(1, 0, 2)
        offset, span = points[:, None] - start, end - start
        share = fraction_along(points[:, None], start, span)
        nearest = np.minimum(nearest, length(offset - span * share[..., None]).min(axis=1))
    return nearest
