"""Keeps account of the space that is taken, and of the floor that must stay clear."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, direction_of
from .pieces import Piece, Spot

UNDERFOOT, HEADROOM = 0.05, 2.0  # metres above the floor, between which a way must be clear
GRAIN, WALKERS_RADIUS = 0.08, 0.24  # metres
NARROWEST_WAY = 0.6  # metres
TOUCHING = 1e-6  # metres
PER_METRE_OVERLAPPING = 1000.0


class Offers(NamedTuple):
    """Places for one piece."""

    points: Floats
    """Of the middle of its underside."""
    headings: Floats
    costs: Floats

    @classmethod
    def joined(cls, offers: Sequence["Offers"]) -> "Offers":
        return cls(*(np.concatenate(column) for column in zip(*offers, strict=True)))


def boxes_of(piece: Piece, points: Floats, headings: Floats) -> Floats:
    """By point: the lowest and the highest corner of an upright box round a piece there."""
    ahead = np.abs(direction_of(headings))
    half = (ahead * piece.depth + ahead[:, ::-1] * piece.width) / 2
    low = np.column_stack([points[:, :2] - half, points[:, 2]])
    high = np.column_stack([points[:, :2] + half, points[:, 2] + piece.height])
    return np.stack([low, high], axis=1)


def box_of(piece: Piece, spot: Spot) -> Floats:
    return np.asarray(boxes_of(piece, np.array([spot[:3]]), np.array([spot.heading]))[0])


def ways_round(boxes: Floats, margin: float) -> Floats:
    """The space that someone needs to walk all round each box."""
    ways = boxes + np.array([[-margin, -margin, 0], [margin, margin, 0]])
    ways[..., 2] = UNDERFOOT, HEADROOM
    return ways


def ways_before(piece: Piece, points: Floats, headings: Floats, depth: float) -> Floats:
    """The space that someone needs to stand before a piece."""
    middles = points[:, :2] + direction_of(headings) * (piece.depth + depth) / 2
    floor = piece._replace(depth=depth, width=max(piece.width, NARROWEST_WAY))
    return ways_round(boxes_of(floor, np.pad(middles, ((0, 0), (0, 1))), headings), 0)


def overlaps(boxes: Floats, others: Floats) -> Floats:
    """By box: how many metres deep it is in the others, in all."""
    depth = np.minimum(boxes[:, None, 1] - others[:, 0], others[:, 1] - boxes[:, None, 0])
    return np.asarray(np.maximum(depth.min(axis=-1) - TOUCHING, 0).sum(axis=1))


class FloorPlan:
    def __init__(self, half: Floats, taken: Floats) -> None:
        self.half, self.taken = half, taken.reshape(-1, 2, 3)
        self.clear = np.zeros((0, 2, 3))
        self.is_crowded = False
        """Something had to go where it does not fit."""

    def misfit(self, boxes: Floats, *ways: Floats) -> Floats:
        """By box, in metres. Its ways may cross other ways, but nothing solid."""
        solid = overlaps(boxes, np.concatenate([self.taken, self.clear])) + self.outside(boxes)
        return solid + sum(overlaps(way, self.taken) for way in ways)

    def outside(self, boxes: Floats) -> Floats:
        beyond = np.abs(boxes[..., :2]).max(axis=1) - self.half - TOUCHING
        return np.asarray(np.maximum(beyond, 0).sum(axis=1))

    def best(self, offers: Offers, misfit: Floats) -> int:
        chosen = int((offers.costs + PER_METRE_OVERLAPPING * (misfit + (misfit > 0))).argmin())
        self.is_crowded |= bool(misfit[chosen] > 0)
        return chosen

    def take(self, box: Floats) -> None:
        self.taken = np.concatenate([self.taken, box[None]])

    def keep_clear(self, box: Floats) -> None:
        self.clear = np.concatenate([self.clear, box[None]])

    def are_joined(self, points: Floats) -> bool:
        """Whether someone can walk from the first to each of the others, by a flood fill."""
        stations = [np.arange(GRAIN / 2 - reach, reach, GRAIN) for reach in self.half.tolist()]
        grid = np.stack(np.meshgrid(*stations, indexing="ij"), axis=-1)
        is_free = self.elbow_room(grid.reshape(-1, 2)).reshape(grid.shape[:2]) > WALKERS_RADIUS
        is_free &= (np.abs(grid) < self.half - WALKERS_RADIUS).all(axis=-1)
        cells = np.clip((points[:, :2] + self.half) / GRAIN, 0, np.array(is_free.shape) - 1)
        x, y = cells.astype(int).T
        reached, count = np.zeros_like(is_free), 0
        reached[x[0], y[0]] = True
        while count < reached.sum():
            count = reached.sum()
            for axis in (0, 1):
                reached |= is_free & (np.roll(reached, 1, axis) | np.roll(reached, -1, axis))
        return bool(reached[x, y].all())

    def elbow_room(self, points: Floats) -> Floats:
        """How far each point is from all that is taken, along the floor."""
        low, high = self.taken[:, 0, :2], self.taken[:, 1, :2]
        beyond = np.maximum(np.maximum(low - points[:, None, :2], points[:, None, :2] - high), 0)
        return np.asarray(np.hypot(*np.moveaxis(beyond, -1, 0)).min(axis=1, initial=np.inf))
