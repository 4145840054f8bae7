"""What stands between a camera and its subject: the set, its moving parts, and other bodies.

Points come as arrays (..., samples, 3), with the frame of each sample beside them.
"""

import numpy as np

from ..world.arrays import (
    TINY,
    UP,
    Floats,
    Ints,
    Mask,
    angle_of,
    length,
)
from ..world.scenery import Mover
from .bodies import Bodies
from .footage import Footage
from .fragments import COMPASS

SKY = 40.0  # metres within which a roof is looked for
INDOORS_EVERY, SET_EVERY = 0.5, 2.0  # seconds
ABOVE_THE_FURNITURE, ABOVE_THE_WALLS, ACROSS_A_ROOM = 1.9, 4.5, 15.0  # metres
ALL_ROUND = np.pad(COMPASS, ((0, 0), (0, 1)))
WALLED_IN = 0.5  # of the way round
FEW_LOOKS = 6
DOWNSTAGE, IN_PROFILE = 0.02, 0.15  # against the set's being open all down one side, which is 0.25
UPWARDS = SKY * np.array([(0, 0, 1), (0.7, 0, 1), (-0.7, 0, 1), (0, 0.7, 1), (0, -0.7, 1)])


class Sight:
    def __init__(self, footage: Footage) -> None:
        self._footage = footage
        scenery, brief = footage.stage.scenery, footage.brief
        self._set = brief.caster(scenery.triangles)
        self._glass = brief.caster(brief.glass) if len(brief.glass) else None
        self._movers = [_MovingPart(mover, footage) for mover in scenery.movers]
        self._bodies = Bodies(footage)
        self._sills = np.reshape([each.sill[:2] for each in brief.crossings], (-1, 2))
        self._outwards = np.reshape([each.outward for each in brief.crossings], (-1, 2))
        self._indoors: dict[int, Mask] = {}
        self._fronts: list[tuple[Floats, float]] = []
        self._sets: dict[int, tuple[Mask, Mask]] = {}

    def reach(self, starts: Floats, ends: Floats, frames: Ints) -> Floats:
        """How much of each line is free of scenery, from 0 to 1."""
        starts, ends = _paired(starts, ends)
        shape = starts.shape[:-1]
        free = self._set.first_hits(starts.reshape(-1, 3), ends.reshape(-1, 3))[1]
        return self._past_movers(free.reshape(shape), starts, ends, frames)

    def _past_movers(self, free: Floats, starts: Floats, ends: Floats, frames: Ints) -> Floats:
        for mover in self._movers:
            mover.shorten(free, starts, ends, self._footage.steps[frames])
        return free

    def is_walled(self, starts: Floats, ends: Floats, frames: Ints) -> Mask:
        """Whether a camera could not go along each line."""
        starts, ends = _paired(starts, ends)
        struck = self._past_movers(np.ones(starts.shape[:-1]), starts, ends, frames) < 1
        return struck | self._is_walled_for_good(starts, ends)

    def meets_nothing(self, starts: Floats, ends: Floats, frames: Ints) -> Mask:
        """For a flat list of lines, of which most are expected to meet the still set."""
        free = self._set.first_hits(starts, ends)[1] == 1
        if free.any() and (self._glass or self._movers):
            free[free] = ~self.is_walled(starts[free], ends[free], frames[free])
        return free

    def _is_walled_for_good(self, starts: Floats, ends: Floats) -> Mask:
        lines = starts.reshape(-1, 3), ends.reshape(-1, 3)
        walled = self._set.first_hits(*lines)[1] < 1
        if self._glass:
            walled |= self._glass.first_hits(*lines)[1] < 1
        return walled.reshape(starts.shape[:-1])

    def touches_set(self, points: Floats, frames: Ints, within: float) -> Mask:
        arms = within * _leading(np.eye(3), points)
        starts, ends = points - arms, points + arms
        if (points != points[..., :1, :]).any():
            return np.asarray(self.is_walled(starts, ends, frames).any(axis=0))
        # Where nothing moves the points, only a door can change the answer.
        walled = self._is_walled_for_good(starts[..., :1, :], ends[..., :1, :])
        struck = self._past_movers(np.ones(starts.shape[:-1]), starts, ends, frames) < 1
        return np.asarray((walled | struck).any(axis=0))

    def is_in_the_wings(self, points: Floats) -> Mask:
        """Beyond any wall of a Place through which a story has someone come on or go off."""
        beyond = (points[..., None, :2] - self._sills) * self._outwards
        return np.asarray((beyond.sum(axis=-1) > 0).any(axis=-1))

    def indoors(self, row: int) -> Mask:
        """By frame: whether a character is under a roof, and not merely a lamp or a branch."""
        if row not in self._indoors:
            every = self._footage.frames(INDOORS_EVERY)
            frames = np.arange(0, self._footage.count, every)
            heads = self._footage.figure(row).head[frames]
            covered = self.reach(heads, heads + _leading(UPWARDS, heads), frames) < 1
            inside = covered[0] & (covered[1:].sum(axis=0) >= len(UPWARDS) - 2)
            inside &= not self._footage.is_thing(row)  # it may be under its own top
            nearest = (np.arange(self._footage.count) + every // 2) // every
            self._indoors[row] = inside[np.minimum(nearest, len(frames) - 1)]
        return self._indoors[row]

    def set_about(self, row: int) -> tuple[Mask, Mask]:
        """By frame: whether a character has a floor, and walls round it with nothing above them."""
        if row not in self._sets:
            footage, every = self._footage, self._footage.frames(SET_EVERY)
            frames, figure = np.arange(0, footage.count, every), footage.figure(row)
            heads, feet = figure.head[frames], figure.feet[frames]
            has_floor = self.reach(heads, heads - UPWARDS[0], frames) < 1
            has_walls = ~self.is_roofed(heads, frames) & has_floor
            has_walls &= figure.build.height < ABOVE_THE_FURNITURE + 1
            at = np.flatnonzero(has_walls)
            at = at[self._walls(feet[at] + UP * ABOVE_THE_FURNITURE, frames[at]) >= WALLED_IN]
            at = at[self._walls(feet[at] + UP * ABOVE_THE_WALLS, frames[at]) < WALLED_IN / 4]
            nearest = np.minimum((np.arange(footage.count) + every // 2) // every, len(frames) - 1)
            self._sets[row] = has_floor[nearest], np.isin(nearest, at)
        return self._sets[row]

    def _walls(self, points: Floats, frames: Ints) -> Floats:
        """The share of the way round each point on which there is scenery."""
        ends = points + ACROSS_A_ROOM * _leading(ALL_ROUND, points)
        return np.asarray((self.reach(points, ends, frames) < 1).mean(axis=0))

    def front(self, row: int, frame: int) -> float:
        """The bearing on which a character's set is most open. It holds for all in sight of it."""
        footage, at = self._footage, np.array([frame])
        head = footage.figure(row).head[at]
        for point, bearing in self._fronts:
            if length(point - head) < ACROSS_A_ROOM and self.reach(point, head, at) == 1:
                return bearing
        frames = np.linspace(frame, footage.count - 1, FEW_LOOKS).astype(int)
        merit = DOWNSTAGE * -ALL_ROUND[:, 1]
        for figure in map(footage.figure, {row, *footage.principals}):
            heads = figure.head[frames]
            is_there = (length(heads - head) < ACROSS_A_ROOM) & (
                self.reach(heads, head, frames) == 1
            )
            free = self.reach(heads, heads + ACROSS_A_ROOM * _leading(ALL_ROUND, heads), frames)
            aside = np.abs(np.sin(angle_of(ALL_ROUND)[:, None] - figure.facing[frames]))
            own = ALL_ROUND @ ALL_ROUND.T @ free / len(ALL_ROUND) + IN_PROFILE * aside
            merit += own @ is_there / FEW_LOOKS
        self._fronts.append((head, float(angle_of(ALL_ROUND[merit.argmax()]))))
        return self._fronts[-1][1]

    def is_roofed(self, points: Floats, frames: Ints) -> Mask:
        return self.reach(points, points + UPWARDS[0], frames) < 1

    def meets_body(
        self, starts: Floats, ends: Floats, frames: Ints, but: list[int], within: float = 0.0
    ) -> Mask:
        """Whether each line comes within a distance of anyone but the given rows."""
        starts, ends = _paired(starts, ends)
        tails, heads = (each.reshape(-1, len(frames), 3) for each in (starts, ends))
        return self._bodies.meet(tails, heads, frames, but, within).reshape(starts.shape[:-1])

    def is_hidden(self, cameras: Floats, points: Floats, frames: Ints, but: list[int]) -> Mask:
        cameras, points = _paired(cameras, points)
        walled = self.reach(cameras, points, frames) < 1
        return walled | self.meets_body(cameras, points, frames, but)


def _paired(starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """With one shape. On small arrays, adding is far quicker than `np.broadcast_arrays`."""
    if starts.shape == ends.shape:
        return starts, ends
    nothing = 0 * (starts - ends)
    return starts + nothing, ends + nothing


def _leading(vectors: Floats, points: Floats) -> Floats:
    """Vectors on an axis of their own, before all the axes of some points."""
    return vectors.reshape(len(vectors), *[1] * (points.ndim - 1), 3)


class _MovingPart:
    """Rays are taken into the part's own space, so one caster serves for every frame."""

    def __init__(self, mover: Mover, footage: Footage) -> None:
        self._caster = footage.brief.caster(mover.triangles)
        self._inverses = mover.inverses
        low, high = mover.triangles.min(axis=(0, 1)), mover.triangles.max(axis=(0, 1))
        self._centres = mover.matrices[:, :3] @ np.append((low + high) / 2, 1)
        corners = (high - low) / 2 * np.array([(1, 1, 1), (1, 1, -1), (1, -1, 1), (-1, 1, 1)])
        self._radius = length(np.einsum("sij,cj->sci", mover.matrices[:, :3, :3], corners)).max()

    def shorten(self, free: Floats, starts: Floats, ends: Floats, steps: Ints) -> None:
        """Lower the free share of each line that it stands in. `steps` are by sample."""
        spans, offsets = ends - starts, self._centres[steps] - starts
        along, square = _dots(spans, offsets), _dots(spans, spans) + TINY
        share = np.minimum(np.maximum(along / square, 0.0), free)
        gaps = _dots(offsets, offsets) + share * (share * square - 2 * along)
        near = (gaps <= self._radius**2).nonzero()
        if len(near[0]):
            inverses = self._inverses[steps[near[-1]], :3]
            own = (
                np.einsum("nij,nj->ni", inverses[..., :3], points[near]) + inverses[..., 3]
                for points in (starts, ends)
            )
            free[near] = np.minimum(free[near], self._caster.first_hits(*own)[1])


def _dots(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...k,...k->...", first, second))
