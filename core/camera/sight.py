"""What stands between a camera and its subject: the set, its moving parts, and other bodies.

Points come as arrays (..., samples, 3), with the frame of each sample beside them.
"""

import numpy as np

from ..world.arrays import (
    TINY,
    Floats,
    Ints,
    Mask,
    angle_of,
    direction_of,
    dot,
    fraction_along,
    left_of,
    length,
)
from ..world.scenery import Mover
from .figures import capsule
from .footage import Footage

SKY = 40.0  # metres within which a roof is looked for
INDOORS_EVERY = 0.5  # seconds
UPWARDS = SKY * np.array([(0, 0, 1), (0.7, 0, 1), (-0.7, 0, 1), (0, 0.7, 1), (0, -0.7, 1)])


class Sight:
    def __init__(self, footage: Footage) -> None:
        self._footage = footage
        scenery, brief = footage.stage.scenery, footage.brief
        self._set = brief.caster(scenery.triangles)
        self.bottom = float(scenery.triangles[..., 2].min(initial=np.inf))
        """The height of the lowest scenery."""
        self._glass = brief.caster(brief.glass) if len(brief.glass) else None
        self._movers = [_MovingPart(mover, footage) for mover in scenery.movers]
        self._bodies = _Bodies(footage)
        self._indoors: dict[int, Mask] = {}

    def reach(self, starts: Floats, ends: Floats, frames: Ints) -> Floats:
        """How much of each line is free of scenery, from 0 to 1."""
        starts, ends = np.broadcast_arrays(starts, ends)
        shape = starts.shape[:-1]
        starts, ends = starts.reshape(-1, 3), ends.reshape(-1, 3)
        free = self._set.first_hits(starts, ends)[1]
        steps = np.broadcast_to(self._footage.steps[frames], shape).ravel()
        for mover in self._movers:
            free = np.minimum(free, mover.reach(starts, ends, steps))
        return free.reshape(shape)

    def is_walled(self, starts: Floats, ends: Floats, frames: Ints) -> Mask:
        """Whether a camera could not go along each line."""
        walled = self.reach(starts, ends, frames) < 1
        if self._glass:
            starts, ends = (each.reshape(-1, 3) for each in np.broadcast_arrays(starts, ends))
            walled |= (self._glass.first_hits(starts, ends)[1] < 1).reshape(walled.shape)
        return walled

    def touches_set(self, points: Floats, frames: Ints, within: float) -> Mask:
        arms = within * _leading(np.eye(3), points)
        return np.asarray(self.is_walled(points - arms, points + arms, frames).any(axis=0))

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

    def is_roofed(self, points: Floats, frames: Ints) -> Mask:
        return self.reach(points, points + UPWARDS[0], frames) < 1

    def meets_body(
        self, starts: Floats, ends: Floats, frames: Ints, but: list[int], within: float = 0.0
    ) -> Mask:
        """Whether each line comes within a distance of anyone but the given rows."""
        starts, ends = np.broadcast_arrays(starts, ends)
        tails, heads = (each.reshape(-1, len(frames), 3) for each in (starts, ends))
        return self._bodies.meet(tails, heads, frames, but, within).reshape(starts.shape[:-1])

    def is_hidden(self, cameras: Floats, points: Floats, frames: Ints, but: list[int]) -> Mask:
        walled = self.reach(cameras, points, frames) < 1
        return walled | self.meets_body(cameras, points, frames, but)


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

    def reach(self, starts: Floats, ends: Floats, steps: Ints) -> Floats:
        near = np.flatnonzero(_gaps_to_points(starts, ends, self._centres[steps]) <= self._radius)
        free = np.ones(len(starts))
        if len(near):
            inverses = self._inverses[steps[near], :3]
            own = (
                np.einsum("nij,nj->ni", inverses[..., :3], points[near]) + inverses[..., 3]
                for points in (starts, ends)
            )
            free[near] = self._caster.first_hits(*own)[1]
        return free


class _Bodies:
    """Everyone as capsules: a measured body has one to a limb, and any other has just one."""

    def __init__(self, footage: Footage) -> None:
        self._footage = footage
        self._ends, self._girths = capsule(footage.radius, footage.height)
        self._reach = footage.radius.copy()
        """As seen from above."""
        self._middle = footage.height / 2
        self._bulk = np.maximum(footage.radius, footage.height / 2)
        """The radius of a ball about the middle that holds all of the body."""
        self._measured = np.zeros(len(self._reach), dtype=bool)
        self._limbs = _Limbs(footage)
        for row, figure in footage.brief.figures.items():
            girths, middle = figure.girths[:, None], np.array([0, 0, self._middle[row]])
            self._measured[row] = True
            self._reach[row] = (length(figure.limbs[..., :2]) + girths).max()
            self._bulk[row] = (length(figure.limbs - middle) + girths).max()
        paths = footage.take.position[..., :2]
        self._low = paths.min(axis=0) - self._reach[:, None]
        self._high = paths.max(axis=0) + self._reach[:, None]

    def meet(
        self, starts: Floats, ends: Floats, frames: Ints, but: list[int], within: float
    ) -> Mask:
        result = np.zeros(starts.shape[:2], dtype=bool)
        line, sample, row, feet = self._near(starts, ends, frames, but, within)
        starts, ends = ((each[line, sample] - feet).astype(np.float32) for each in (starts, ends))
        middles = self._middle[row, None] * np.array([0, 0, 1])
        met = _gaps_to_points(starts, ends, middles) < self._bulk[row] + within
        plain, measured = (np.flatnonzero(met & (self._measured[row] == so)) for so in (0, 1))
        if len(plain):
            gaps = _gaps(starts[plain], ends[plain], self._ends[row[plain]])
            met[plain] = gaps < self._girths[row[plain]] + within
        if len(measured):
            at = frames[sample[measured]]
            met[measured] = (
                self._limbs.gaps(starts[measured], ends[measured], row[measured], at) < within
            )
        result[line[met], sample[met]] = True
        return result

    def _near(
        self, starts: Floats, ends: Floats, frames: Ints, but: list[int], within: float
    ) -> tuple[Ints, Ints, Ints, Floats]:
        """The lines and bodies that are close as seen from above, and where those bodies stand."""
        flat_starts, flat_ends = starts[..., :2], ends[..., :2]
        low = np.minimum(flat_starts, flat_ends).min(axis=0) - within
        high = np.maximum(flat_starts, flat_ends).max(axis=0) + within
        passes = ((self._high >= low.min(axis=0)) & (self._low <= high.max(axis=0))).all(axis=1)
        passes[[row for row in but if row < len(passes)]] = False
        rows = np.flatnonzero(passes)
        feet, reach = self._footage.feet(frames, rows), self._reach[rows, None]
        boxed = (feet[..., :2] + reach >= low[:, None]) & (feet[..., :2] - reach <= high[:, None])
        sample, column = np.nonzero(boxed.all(axis=2) & self._footage.present(frames, rows))
        feet, row = feet[sample, column], rows[column]
        # Each line is taken to go on for ever, which costs far less and lets few more through.
        normal = left_of(direction_of(angle_of(flat_ends - flat_starts)))
        terms = np.dstack([normal, dot(normal, flat_starts)]).astype(np.float32)
        (a, b, c), (x, y, _) = terms.transpose(2, 0, 1), feet.T.astype(np.float32)
        aside = np.abs(a[:, sample] * x + b[:, sample] * y - c[:, sample])
        line, pair = np.nonzero(aside < (self._reach[row] + within).astype(np.float32))
        return line, sample[pair], row[pair], feet[pair]


class _Limbs:
    """The measured bodies in one array, so that any number of them are tested at once."""

    def __init__(self, footage: Footage) -> None:
        figures = footage.brief.figures
        self._any = next(iter(figures.values()), None)
        poses = 0 if self._any is None else len(self._any.posed)
        most = max((len(figure.girths) for figure in figures.values()), default=0)
        rows = max(figures, default=-1) + 1
        self._ends = np.zeros((rows, poses, most, 2, 3), dtype=np.float32)
        self._girths = np.full((rows, most), -np.inf, dtype=np.float32)
        for row, figure in figures.items():
            self._ends[row, :, : len(figure.girths)] = figure.limbs
            self._girths[row, : len(figure.girths)] = figure.girths

    def gaps(self, starts: Floats, ends: Floats, rows: Ints, frames: Ints) -> Floats:
        """From each line, given from the feet of its row, to the nearest of that one's limbs."""
        assert self._any is not None
        limbs = self._ends[rows, self._any.nearest_pose(frames)]
        return (_gaps(starts[:, None], ends[:, None], limbs) - self._girths[rows]).min(axis=1)


def _gaps_to_points(starts: Floats, ends: Floats, points: Floats) -> Floats:
    spans = ends - starts
    return length(starts + spans * fraction_along(points, starts, spans)[..., None] - points)


def _gaps(starts: Floats, ends: Floats, limbs: Floats) -> Floats:
    """The least distance between each line and the axis of its limb."""
    line, base = ends - starts, limbs[..., 0, :]
    axis, offset = limbs[..., 1, :] - base, starts - base
    along, across, shared = dot(line, line), dot(axis, axis), dot(line, axis)
    skew = np.maximum(along * across - shared**2, TINY)
    first = np.clip((shared * dot(axis, offset) - across * dot(line, offset)) / skew, 0, 1)
    on_limb = base + axis * fraction_along(starts + line * first[..., None], base, axis)[..., None]
    return _gaps_to_points(starts, ends, on_limb)
