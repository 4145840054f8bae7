"""A room of any outline and at any angle, and its corners, ends, sides and middle."""

import math
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, Mask, angle_of, direction_of, left_of, length
from ...world.semantics import Thing
from ...world.triangles import TriangleTree

GRAIN, MOST_ACROSS = 0.25, 160  # metres between samples; samples
CELLS_PER_REGION_CELL = 4
DEGREES = ("strict", "proximate", "near")
BEYOND = len(DEGREES)
"""The degree of the cell just outside a region, for when all of it is blocked."""
OUTSIDE = BEYOND + 1
STOREY, SUNK = 2.4, 0.3  # metres above and below a flat room that are in it
MOST_EDGES = 64
PARTS = {"corner": "corner", "end": "end", "side": "side", "middle": "middle"}
PARTS |= {"centre": "middle", "center": "middle", "back": "side"}
QUARTER_TURNS = {"far": 0, "left": 1, "near": 2, "right": 3}


class Region(NamedTuple):
    part: str
    degree: int | None = None
    ways: tuple[str, ...] = ()
    """Of `far`, `left`, `near` and `right`."""

    @classmethod
    def of(cls, words: tuple[str, ...]) -> "Region | None":
        """From words such as `strict far right corner`."""
        *before, last = words or ("",)
        if last not in PARTS:
            return None
        before = [word for word in before if word != "hand"] + ["far"] * (last == "back")
        degree = None
        # Before `middle`, or before another depth, `near` says how strictly and not where.
        is_depth = before[:1] == ["near"] and PARTS[last] != "middle"
        is_depth &= not {"near", "far"} & set(before[1:])
        if before and before[0] in DEGREES and not is_depth:
            degree = DEGREES.index(before.pop(0))
        turns = [QUARTER_TURNS.get(word, -1) for word in before]
        most = {"corner": 2, "middle": 0}.get(PARTS[last], 1)
        if -1 in turns or len(turns) > most or len({turn % 2 for turn in turns}) < len(turns):
            return None
        return cls(PARTS[last], degree, tuple(before))


def region_cells(metres: float) -> int:
    """How many 1 m cells a region takes of a room so wide."""
    return max(math.ceil(round(metres, 3) / CELLS_PER_REGION_CELL), 1)


class Room:
    """Sampled on a grid along its own walls. Wall k is the one met going along axis k."""

    def __init__(self, thing: Thing) -> None:
        assert thing.outline is not None
        triangles = thing.outline
        corners = triangles.reshape(-1, 3)
        self.angle = _squarest_angle(triangles)
        self.axes = direction_of(self.angle + np.arange(4) * np.pi / 2)
        flat = corners[:, :2] @ self.axes[:2].T
        self.origin, self.size = flat.min(axis=0), np.maximum(np.ptp(flat, axis=0), GRAIN)
        self.floor, top = float(corners[:, 2].min()), float(corners[:, 2].max())
        self.ceiling = max(top, self.floor + STOREY)
        self._counts = np.clip(np.round(self.size / GRAIN), 1, MOST_ACROSS).astype(int)
        self._grain = self.size / self._counts
        grid = np.mgrid[: self._counts[0], : self._counts[1]].reshape(2, -1).T
        self.points = self.point_at((grid + 0.5) * self._grain)
        self.inside = TriangleTree(triangles).covers(self.points)
        self._to_walls = _distances_to_walls(self.inside.reshape(self._counts), self._grain)
        self.long_axis = int(self.size[1] >= self.size[0])
        asked = thing.region_cells if self.long_axis else thing.region_cells[::-1]
        cells = [own or region_cells(size) for own, size in zip(asked, self.size, strict=True)]
        self.cells = np.minimum(cells, np.maximum(self.size // 2, 1))
        self.middle = self._find_middle()

    def point_at(self, offsets: Floats) -> Floats:
        """Points on the floor, from metres along the room's two axes."""
        flat = (self.origin + offsets) @ self.axes[:2]
        return np.column_stack([flat, np.full(len(flat), self.floor)])

    def holds(self, points: Floats) -> Mask:
        sample, within = self._samples(points)
        level = (points[:, 2] > self.floor - SUNK) & (points[:, 2] < self.ceiling)
        return within & level & self.inside[sample]

    def way_in(self, point: Floats) -> int:
        """The axis that leads away from the wall nearest to a point."""
        inner = np.flatnonzero(self.inside)
        nearest = inner[length(self.points[inner, :2] - point[:2]).argmin()]
        return (int(self._to_walls[nearest].argmin()) + 2) % 4

    def axis_along(self, heading: float) -> int:
        return round((heading - self.angle) / (np.pi / 2)) % 4

    def degrees_at(self, points: Floats, region: Region, ahead: int) -> Ints:
        """How loosely each point is in a region, for someone who came in along an axis."""
        degrees = self._degrees(region, ahead)[self._samples(points)[0]]
        return np.where(self.holds(points), degrees, OUTSIDE)

    def spots(self, region: Region, ahead: int) -> list[tuple[Floats, Floats]]:
        """For each degree in turn: its points, and how many metres each is from the best."""
        degrees = self._degrees(region, ahead)
        amiss = self._amiss(region, ahead)
        first = region.degree or 0
        wanted = [*range(first, BEYOND), *range(first - 1, -1, -1), BEYOND]
        masks = [self.inside & (degrees == degree) for degree in wanted]
        return [(self.points[mask], amiss[mask]) for mask in masks if mask.any()]

    def _samples(self, points: Floats) -> tuple[Ints, Mask]:
        cell = np.floor((points[:, :2] @ self.axes[:2].T - self.origin) / self._grain).astype(int)
        clipped = np.clip(cell, 0, self._counts - 1)
        return clipped[:, 0] * self._counts[1] + clipped[:, 1], (cell == clipped).all(axis=1)

    def _offsets(self, region: Region, ahead: int) -> Floats:
        """Of each sample, along both axes, from the walls or the middle that make a region."""
        if region.part == "middle":
            return np.abs((self.points - self.middle)[:, :2] @ self.axes[:2].T)
        offsets = np.minimum(self._to_walls[:, :2], self._to_walls[:, 2:])
        walls = [(ahead + QUARTER_TURNS[way]) % 4 for way in region.ways]
        for wall in walls:
            offsets[:, wall % 2] = self._to_walls[:, wall]
        if region.part != "corner":
            across = self.long_axis if region.part == "end" else 1 - self.long_axis
            offsets[:, 1 - (walls[0] % 2 if walls else across)] = 0
        return offsets

    def _degrees(self, region: Region, ahead: int) -> Ints:
        cell, reach = np.floor(self._offsets(region, ahead)), self.cells
        if region.part == "middle":
            reach = np.clip(self.size // 2 - reach, 1, reach)
        degrees = np.where(cell < reach, len(DEGREES) * cell // reach, BEYOND + (cell > reach))
        return np.asarray(degrees.max(axis=1), dtype=int)

    def _amiss(self, region: Region, ahead: int) -> Floats:
        amiss = length(self._offsets(region, ahead))
        from_middle = (self.points - self.middle)[:, :2]
        for way in region.ways:  # an L has two far left corners, and the further is meant
            along = from_middle @ self.axes[(ahead + QUARTER_TURNS[way]) % 4]
            amiss += along.max() - along
        if region.part in {"end", "side"}:
            free = self._offsets(region, ahead).max(axis=0).argmin()
            amiss += np.abs(from_middle @ self.axes[free]) / 2
        return amiss

    def _find_middle(self) -> Floats:
        """The centre of the floor, or where that is in a wall, the roomiest point near it."""
        points, room = self.points[self.inside], self._to_walls[self.inside].min(axis=1)
        if not len(points):
            return self.points.mean(axis=0)
        if self.inside.all():
            return points.mean(axis=0)
        return points[(length(points - points.mean(axis=0)) - 2 * room).argmin()]


def _squarest_angle(triangles: Floats) -> float:
    """Of the directions of the longest edges, the one that gives the smallest box."""
    edges = (np.roll(triangles, 1, axis=1) - triangles)[..., :2].reshape(-1, 2)
    angles = angle_of(edges[np.argsort(-length(edges))[:MOST_EDGES]])
    angles = (angles + np.pi / 4) % (np.pi / 2) - np.pi / 4
    axes, corners = direction_of(angles), triangles[..., :2].reshape(-1, 2)
    areas = np.ptp(corners @ axes.T, axis=0) * np.ptp(corners @ left_of(axes).T, axis=0)
    return float(angles[areas.argmin()])


def _distances_to_walls(inside: Mask, grain: Floats) -> Floats:
    """For each sample and each of the four axes, how far the room goes on."""

    def run_up_to(mask: Mask, axis: int) -> Floats:
        count = np.cumsum(mask, axis=axis)
        run: Floats = count - np.maximum.accumulate(np.where(mask, 0, count), axis=axis)
        return np.asarray((run - 0.5) * grain[axis])

    behind = [run_up_to(inside, axis) for axis in (0, 1)]
    ahead = [np.flip(run_up_to(np.flip(inside, axis), axis), axis) for axis in (0, 1)]
    return np.maximum(np.stack([*ahead, *behind], axis=-1).reshape(-1, 4), 0)
