"""Turns a recording of a mesh into still triangles and rigid movers.

Loose parts that move alike are fitted together by the Kabsch algorithm, so a rigged car or door
is exact. What truly bends is exact whenever it rests, and fills the right box in between.
"""

from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from .arrays import (
    TINY,
    Floats,
    Ints,
    Mask,
    direction_of,
    interpolated,
    length,
    run_starts,
    spread,
    transform,
)
from .scenery import SHORTEST_REST, STILL, Mover

FIT_TOLERANCE = 0.02  # metres by which a fit may be out
SWAY = 0.5, 0.15  # metres, or a share of its height: a restless thing that goes no further stays
SLIGHT_SWAY = 0.1  # metres, within which one pose stands for all
RESTLESS = 0.95  # of the shot
SWEPT_POSES = 8
MOST_RIGID_GROUPS = 48  # that one deforming part is followed as
GROUP_CELL = 2.0  # metres, for the loose parts that are left over
TRIAL_POSES = 8
SPRAWLS_FROM = 6.0  # metres across, when a box says too little of a shape
YAWS = np.radians(np.arange(0, 90, 3))
VANISHED = 1e-6


class Mesh(NamedTuple):
    points: Floats
    corners: Ints

    @property
    def triangles(self) -> Floats:
        return self.points[self.corners].astype(float)


@dataclass(frozen=True, eq=False)
class Looks:
    """When something was looked at, in steps that need not be whole."""

    moments: Floats
    steps: int

    def held(self) -> Ints:
        """At each step, the last look."""
        return np.searchsorted(self.moments, np.arange(self.steps) + TINY, side="right") - 1

    def blended(self, values: Floats) -> Floats:
        if len(values) == self.steps and self.moments[-1] == self.steps - 1:
            return values
        steps = np.arange(self.steps, dtype=float)
        flat = interpolated(values.reshape(len(values), -1), self.moments, steps)
        return flat.reshape(self.steps, *values.shape[1:])


@dataclass(eq=False)
class Followed:
    still: list[Floats] = field(default_factory=list)
    movers: list[Mover] = field(default_factory=list)
    swaying: dict[int, Mover] = field(default_factory=dict)
    """By a place in `still`: what that stands for, if it sways."""

    def add(self, triangles: Floats, matrices: Floats, shown: Mask) -> None:
        """A rigid piece in its own space, with its matrix and whether it is there at each step."""
        shown = shown & (np.abs(matrices[:, :3, :3]).max(axis=(1, 2)) > VANISHED)
        if not (len(triangles) and shown.any()):
            return
        mover = Mover(0, triangles, matrices, shown)
        if shown.all() and np.ptp(matrices, axis=0).max() <= STILL:
            self.still.append(mover.triangles_at(0))
        elif (sway := _sway_of(mover)) is not None:
            self.swaying[len(self.still)] = mover
            self.still.append(swept(mover) if sway > SLIGHT_SWAY else mover.triangles_at(0))
        else:
            self._add_mover(mover)

    def _add_mover(self, mover: Mover) -> None:
        """Pieces that move as one, as an asset's do, make one mover."""
        widest = np.abs(np.linalg.det(mover.matrices)).argmax()
        for index, other in list(enumerate(self.movers))[-MOST_RIGID_GROUPS:]:
            if np.array_equal(other.present, mover.present):
                into_other = np.linalg.pinv(other.matrices[widest]) @ mover.matrices[widest]
                if np.abs(other.matrices @ into_other - mover.matrices).max() < FIT_TOLERANCE / 20:
                    triangles = np.vstack([other.triangles, transform(into_other, mover.triangles)])
                    self.movers[index] = Mover(0, triangles, other.matrices, other.shown)
                    return
        self.movers.append(mover)


def swept(mover: Mover) -> Floats:
    """All the room that it takes up over the shot."""
    steps = np.linspace(0, len(mover.matrices) - 1, SWEPT_POSES).astype(int)
    return np.concatenate([mover.triangles_at(step) for step in steps])


def is_restless(mover: Mover) -> bool:
    return bool(mover.present.all() and mover.moving.mean() > RESTLESS)


def _sway_of(mover: Mover) -> float | None:
    """How far it goes, if it only sways on the spot, as a tree does in the wind."""
    if not is_restless(mover):
        return None
    low, high = mover.triangles.min(axis=(0, 1)), mover.triangles.max(axis=(0, 1))
    corners = np.array(list(product(*zip(low, high, strict=True), [1])))
    paths = corners @ mover.matrices[:, :3].transpose(0, 2, 1)
    sway = float(length(paths - paths[0]).max())
    return sway if sway < _most_sway(paths[0]) else None


def _most_sway(points: Floats) -> float:
    return max(SWAY[0], SWAY[1] * float(np.ptp(points[:, 2])))


def follow(
    poses: list[Mesh], pose_of: Ints, matrices: Floats, looks: Looks, into: Followed
) -> None:
    """At each look, `pose_of` is which pose the mesh had, or -1, and `matrices` is where it was."""
    shown, world = (pose_of >= 0)[looks.held()], looks.blended(matrices)
    if len(poses) == 1:
        into.add(poses[0].triangles, world, shown)
        return
    # From here on, all is measured in the world as the object stands at one look.
    stance = matrices[np.abs(np.linalg.det(matrices)).argmax()]
    pose_of = np.maximum(np.maximum.accumulate(pose_of), 0)
    recording = _Recording(pose_of, world @ np.linalg.pinv(stance), shown, looks, into)
    first = poses[0]
    if all(p.corners is first.corners and len(p.points) == len(first.points) for p in poses):
        points = np.array([transform(stance, p.points).astype(np.float32) for p in poses])
        recording.add_deformed(points, first.corners)
    else:
        recording.add_rebuilt([transform(stance, pose.triangles) for pose in poses])


@dataclass(frozen=True, eq=False)
class _Recording:
    pose_of: Ints
    """By look."""
    motion: Floats
    """Of the object itself, by step."""
    shown: Mask
    looks: Looks
    into: Followed

    def add_deformed(self, points: Floats, corners: Ints) -> None:
        """The points are by pose."""
        travel, changes = np.zeros((2, points.shape[1]))
        for before, after in pairwise(points):
            travel = np.maximum(travel, length(after - points[0]))
            changes += (after != before).any(axis=1)
        is_restless = changes > RESTLESS * (len(self.pose_of) - 1)
        stays = (travel < FIT_TOLERANCE) | (is_restless & (travel < _most_sway(points[0])))
        is_still = stays[corners].all(axis=1)
        sways = is_still & (travel[corners].max(axis=1) > SLIGHT_SWAY)
        others = points[np.linspace(0, len(points) - 1, SWEPT_POSES).astype(int)[1:]]
        still = [points[0][corners[is_still]], *(each[corners[sways]] for each in others)]
        self.into.add(np.concatenate(still).astype(float), self.motion, self.shown)
        for group in _rigid_groups(points, corners[~is_still]):
            used, own = np.unique(group, return_inverse=True)
            self._add_group(points[:, used].astype(float), own.reshape(-1, 3))

    def add_rebuilt(self, shapes: list[Floats]) -> None:
        """For a mesh whose faces come and go. Those that it always has are rigid."""
        keys = [_keys_of(shape) for shape in shapes]
        lasting = keys[0]
        for each in keys[1:]:
            lasting = lasting[np.isin(lasting, each)]
        self.into.add(shapes[0][np.isin(keys[0], lasting)], self.motion, self.shown)
        shapes = [shape[~np.isin(own, lasting)] for shape, own in zip(shapes, keys, strict=True)]
        clouds = [shape.reshape(-1, 3) for shape in shapes]
        if any(map(len, clouds)):
            base = max(filter(len, clouds), key=_bulk)
            fits = [_box_fit(base, cloud if len(cloud) else base) for cloud in clouds]
            self._add_reshaping(shapes, base.reshape(-1, 3, 3), np.array(fits))

    def _add_group(self, points: Floats, corners: Ints) -> None:
        widest = max(points, key=_bulk)
        base = widest @ _squaring_turn(widest)
        turns = _rigid_fits(base, points)
        if _misfit(base, turns, points).max() < FIT_TOLERANCE:
            self.into.add(base[corners], self._by_step(turns), self.shown)
            return
        if self._heaves(points):
            poses = points[np.linspace(0, len(points) - 1, SWEPT_POSES).astype(int)]
            self.into.add(poses[:, corners].reshape(-1, 3, 3), self.motion, self.shown)
            return
        # Something that is only stretched should not be made to turn.
        for frames in (np.broadcast_to(_rigid_fits(base, widest[None]), turns.shape), turns):
            unturned = map(transform, np.linalg.inv(frames), points)
            fits = frames @ np.array([_box_fit(base, each) for each in unturned])
            if _misfit(base, fits, points).max() < FIT_TOLERANCE:
                self.into.add(base[corners], self._by_step(fits), self.shown)
                return
        self._add_reshaping([each[corners] for each in points], base[corners], fits)

    def _heaves(self, points: Floats) -> bool:
        """Whether it is wide, and never rests or goes anywhere, as the sea."""
        across = float(length(np.ptp(points[0], axis=0)[:2]))
        travel = max(float(length(pose - points[0]).max()) for pose in points)
        changes = sum(not np.array_equal(before, after) for before, after in pairwise(points))
        is_restless = changes > RESTLESS * (len(self.pose_of) - 1)
        return is_restless and across > SPRAWLS_FROM and travel < SWAY[1] * across

    def _add_reshaping(self, shapes: list[Floats], base: Floats, fits: Floats) -> None:
        """Each shape that it rests in, and one mover for all the times between."""
        differs = [not np.array_equal(a, b) for a, b in pairwise(shapes)]
        pose = self.pose_of[self.looks.held()]
        starts = run_starts(np.cumsum([False, *differs])[pose])
        lengths = np.diff(starts, append=len(pose))
        rests = np.repeat(lengths >= SHORTEST_REST, lengths)
        held = np.where(rests, np.repeat(pose[starts], lengths), -1)
        if length(np.ptp(base, axis=(0, 1))[:2]) > SPRAWLS_FROM:
            # It changes in jumps instead, each held for long enough to be part of the surface.
            _, since = spread(np.diff(run_starts(rests.astype(int)), append=len(pose)))
            held = np.where(rests, held, pose[np.arange(len(pose)) - since % SHORTEST_REST])
        for number in np.unique(held[held >= 0]).tolist():
            self.into.add(shapes[number], self.motion, self.shown & (held == number))
        exists = np.array([len(shape) > 0 for shape in shapes])[pose]
        self.into.add(base, self._by_step(fits), self.shown & exists & (held < 0))

    def _by_step(self, fits: Floats) -> Floats:
        return self.motion @ self.looks.blended(fits[self.pose_of])


def _rigid_groups(points: Floats, corners: Ints) -> list[Ints]:
    """Triangles' corners, split into sets of loose parts that move as one."""
    trials = points[np.linspace(0, len(points) - 1, TRIAL_POSES).astype(int)].astype(float)
    island = _islands(corners, points.shape[1])
    groups: list[Ints] = []
    while len(corners) and len(groups) < MOST_RIGID_GROUPS:
        of_triangle, used = island[corners[:, 0]], np.unique(corners)
        largest = np.bincount(of_triangle).argmax()
        own = trials[:, used[island[used] == largest]]
        misfit = _misfit(trials[0, used], _rigid_fits(own[0], own), trials[:, used])
        joins = ~np.isin(of_triangle, island[used[misfit > FIT_TOLERANCE]]) | (
            of_triangle == largest
        )
        groups.append(corners[joins])
        corners = corners[~joins]
    cells = np.floor(points[0, island[corners[:, 0]]] / GROUP_CELL)
    cell = np.unique(cells, axis=0, return_inverse=True)[1].ravel()
    return groups + [corners[cell == number] for number in np.unique(cell)]


def _islands(corners: Ints, count: int) -> Ints:
    """For each point, the lowest that it is connected to: union-find, with pointer jumping."""
    island = np.arange(count)
    while (island[corners] != island[corners[:, :1]]).any():
        roots = island[corners]
        np.minimum.at(island, roots, roots.min(axis=1, keepdims=True))
        while (island != island[island]).any():
            island = island[island]
    return island


def _rigid_fits(base: Floats, poses: Floats) -> Floats:
    """For each pose, the turn and shift that bring the base nearest to it."""
    middle, middles = base.mean(axis=0), poses.mean(axis=1)
    left, _, right = np.linalg.svd((poses - middles[:, None]).transpose(0, 2, 1) @ (base - middle))
    left[:, :, 2] *= np.sign(np.linalg.det(left @ right))[:, None]
    fits = np.tile(np.eye(4), (len(poses), 1, 1))
    fits[:, :3, :3] = left @ right
    fits[:, :3, 3] = middles - fits[:, :3, :3] @ middle
    return fits


def _misfit(base: Floats, fits: Floats, poses: Floats) -> Floats:
    """For each point, the furthest that it is out."""
    worst = np.zeros(len(base))
    for fit, pose in zip(fits, poses, strict=True):
        worst = np.maximum(worst, length(transform(fit, base) - pose))
    return worst


def _box_fit(base: Floats, points: Floats) -> Floats:
    """The scale and shift that give the base the bounds of some points."""
    size = np.ptp(base, axis=0)
    scale = np.where(
        size > FIT_TOLERANCE, np.ptp(points, axis=0) / np.maximum(size, FIT_TOLERANCE), 1
    )
    fit = np.diag([*scale, 1])
    ends, own_ends = (each.min(axis=0) + each.max(axis=0) for each in (points, base))
    fit[:3, 3] = (ends - scale * own_ends) / 2
    return fit


def _squaring_turn(points: Floats) -> Floats:
    """About the vertical, so that the box round the points is as tight as it can be."""
    turns = [np.array([[x, -y, 0], [y, x, 0], [0, 0, 1]]) for x, y in direction_of(YAWS)]
    return min(turns, key=lambda turn: _bulk(points @ turn))


def _bulk(points: Floats) -> float:
    return float((np.ptp(points, axis=0) + FIT_TOLERANCE).prod())


def _keys_of(triangles: Floats) -> Ints:
    """A number for each triangle, the same wherever its corners are the same, in any order."""
    cells = np.rint(triangles / (FIT_TOLERANCE / 20)).astype(np.int64)
    corners = cells @ np.array([73_856_093, 19_349_663_001, 83_492_791_000_003], dtype=np.int64)
    return np.asarray((corners * (corners >> 17)).sum(axis=1))
