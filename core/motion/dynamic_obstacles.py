"""Movers while they move: each is an upright box that characters foresee and keep out of."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..world.arrays import Floats, Ints, Mask, dot, left_of, length, unit_and_length
from ..world.berths import ASHORE
from ..world.clock import STEP
from ..world.scenery import Mover
from .bodies import Bodies

STEPS_AHEAD = np.array([2, 5, 8, 12, 16, 20, 25, 30, 36, 44])
FAST = 4.0  # metres a second
STEPS_AHEAD_OF_FAST = 84  # time to cross a lane, or to think better of it
LONGEST_GAP = (3.0, 6)  # between two looks at a fast mover: in metres, and in steps
WARNING = 12  # steps for which its place is kept clear, before something appears
NO_DECK = ASHORE - 1
_BY_STEP = ("centre", "axis", "half_size", "bottom", "top", "moving", "present")


@dataclass(frozen=True, eq=False)
class DynamicObstacles:
    """Arrays by step and mover."""

    centre: Floats
    axis: Floats
    half_size: Floats
    bottom: Floats
    top: Floats
    moving: Mask
    present: Mask
    deck: Ints
    """By mover: the deck that it is a piece of, to whose passengers it is no obstacle."""
    start: int = 0
    """The step of the arrays' first rows."""

    @classmethod
    def of(
        cls, movers: tuple[Mover, ...], decks: dict[int, int] | None = None
    ) -> "DynamicObstacles | None":
        if not movers:
            return None
        boxes = (np.stack(column, axis=1) for column in zip(*map(_box, movers), strict=True))
        centre, axis, half_size, bottom, top = boxes
        present = np.stack([mover.present for mover in movers], axis=1)
        coming = _about_to_appear(present, np.array([mover.part for mover in movers]))
        moving = np.stack([mover.moving for mover in movers], axis=1) | coming
        deck = np.array([(decks or {}).get(k, NO_DECK) for k in range(len(movers))])
        return cls(centre, axis, half_size, bottom, top, moving, present | coming, deck)

    @classmethod
    def foreseen(cls, boxes: tuple[Floats, ...], start: int) -> "DynamicObstacles":
        """From the first five fields, for some that are in the way whether or not they move."""
        centre, axis, half_size, bottom, top = boxes
        always, deck = np.ones(top.shape, dtype=bool), np.full(top.shape[1], NO_DECK)
        return cls(centre, axis, half_size, bottom, top, always, always, deck, start)

    def along_with(self, others: "DynamicObstacles | None") -> "DynamicObstacles | None":
        """For the steps that these have."""
        if others is None or not len(self.deck):
            return self if len(self.deck) else others
        steps = others._row_of(self.start + np.arange(len(self.top)))
        both: dict[str, Any] = {
            name: np.hstack([getattr(others, name)[steps], getattr(self, name)])
            for name in _BY_STEP
        }
        return replace(self, **both, deck=np.append(others.deck, self.deck))

    def _row_of(self, steps: Ints) -> Ints:
        return np.minimum(steps - self.start, len(self.moving) - 1)

    @cached_property
    def steps_ahead(self) -> Ints:
        """The moments at which a walker asks where the movers will be."""
        furthest = length(np.diff(self.centre, axis=0))[self.present[1:]].max(initial=0)
        if furthest < FAST * STEP:
            return STEPS_AHEAD
        gap = int(np.clip(LONGEST_GAP[0] / furthest, 2, LONGEST_GAP[1]))
        return np.arange(2, STEPS_AHEAD_OF_FAST, gap)

    def near(self, bodies: Bodies, rows: Ints, steps: Ints, margin: Floats) -> tuple[Ints, Ints]:
        """Pairs of an index into `rows` and a mover that comes within its margin at some step."""
        steps = self._row_of(steps)
        movers = np.flatnonzero(self.moving[steps].any(axis=0))
        at = np.ix_(steps, movers)
        extent = length(self.half_size[at])[..., None]
        low, high = (self.centre[at] - extent).min(axis=0), (self.centre[at] + extent).max(axis=0)
        flat = bodies.position[rows, None, :2]
        outside = length(np.maximum(np.maximum(low - flat, flat - high), 0))
        is_near = outside < (margin + bodies.radius[rows])[:, None]
        body, mover = np.nonzero(is_near & (bodies.deck[rows, None] != self.deck[movers]))
        return body, movers[mover]

    def in_the_way(self, now: int, step: Ints, mover: Ints, feet: Floats, head: Floats) -> Mask:
        """Whether at a step it is at a height to touch a body, and no part of today's surface."""
        at = self._row_of(step), mover
        return (
            (self.moving[at] | self.moving[now - self.start, mover])
            & self.present[at]
            & (self.top[at] > feet)
            & (self.bottom[at] < head)
        )

    def distance(self, step: Ints, mover: Ints, points: Floats) -> tuple[Floats, Floats]:
        """From a box to flat points, negative inside it, and the way out."""
        at = self._row_of(step), mover
        axis, offset = self.axis[at], points - self.centre[at]
        local = np.stack([dot(offset, axis), dot(offset, left_of(axis))], axis=-1)
        beyond = np.abs(local) - self.half_size[at]
        deepest = np.maximum(beyond[..., 0], beyond[..., 1])
        way, outside = unit_and_length(np.maximum(beyond, 0))
        way = np.where((deepest > 0)[..., None], way, beyond == deepest[..., None])
        way = np.copysign(way, local)
        return outside + np.minimum(deepest, 0), axis * way[..., :1] + left_of(axis) * way[..., 1:]


def _about_to_appear(present: Mask, parts: Ints) -> Mask:
    """Not those that only take over from another shape of the same part."""
    coming = np.zeros_like(present)
    for before, mover in np.argwhere(present[1:] & ~present[:-1]).tolist():
        gone = present[before] & ~present[before + 1]
        if not gone[parts == parts[mover]].any():
            coming[max(before + 1 - WARNING, 0) : before + 1, mover] = True
    return coming


def _box(mover: Mover) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    low, high = mover.triangles.min(axis=(0, 1)), mover.triangles.max(axis=(0, 1))
    turn = mover.matrices[:, :3, :3]
    centre = turn @ ((low + high) / 2) + mover.matrices[:, :3, 3]
    arms = (turn * (high - low) / 2).transpose(0, 2, 1)
    direction, size = unit_and_length(arms[:, :, :2])
    axis = direction[np.arange(len(arms)), size.argmax(axis=1)]
    half = [np.abs(dot(arms[:, :, :2], way[:, None])).sum(axis=1) for way in (axis, left_of(axis))]
    rise = np.abs(arms[:, :, 2]).sum(axis=1)
    level = centre[:, 2]
    return centre[:, :2], axis, np.column_stack(half), level - rise, level + rise
