"""Decks: the movers that have a floor to stand on, each with all that goes along with it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from .arrays import UP, Floats, Mask, length, transform, turned, unit
from .clock import STEPS_PER_SECOND
from .escalators import is_a_sliding_flight
from .scenery import STILL, Mover, Scenery
from .smoothing import dilated
from .stage import Shape, Target
from .stretches import as_slice, runs
from .triangles import normals

LEVEL = 0.9  # the upward part of a floor's normal, at least
NARROWEST_FLOOR, SMALLEST_FLOOR = 0.6, 0.5  # metres each way, and square metres
UPRIGHT = np.cos(np.radians(20))
SAMPLED_STEPS = 12
RIGID = 0.01  # metres by which a piece may shift on its deck
LOOSE, OVERHANG = 2.5, 1.0  # metres that a door may slide, and lie outside the floor
ON_BOARD = 0.05  # metres by which a target may shift on a deck
HULL = 0.6  # of a deck's reach from its middle: a target so large is the deck itself
AT_ANCHOR = np.array([0.3, 0.3, 0.6])  # metres of bobbing, at most
BOBS_FOR = STEPS_PER_SECOND  # steps before and after, over which that is judged


class Dock(NamedTuple):
    """A while for which a deck stands still, or only bobs."""

    steps: range
    pose: int
    """The step whose pose stands for all."""


@dataclass(frozen=True, eq=False)
class Deck:
    """Its **home** is where it starts, with any passing tilt taken out."""

    key: str
    """What a stored Take knows it by."""
    name: str
    pieces: dict[int, Mover]
    """By their places among the movers and then the spinners. The first has the floor."""
    motion: Floats
    """From its home to the world, at each step."""

    @cached_property
    def inverse(self) -> Floats:
        return np.linalg.pinv(self.motion)

    @cached_property
    def yaw(self) -> Floats:
        """By step, never wrapped."""
        return np.unwrap(yaw_of(self.motion))

    @cached_property
    def at_home(self) -> dict[int, Floats]:
        """Each piece's matrix by step, were the deck to stay there."""
        return {k: _steadied(self.inverse @ each.matrices) for k, each in self.pieces.items()}

    @cached_property
    def fixed(self) -> list[tuple[int, Floats]]:
        """The part and the triangles, at home, of each piece that is no door."""
        return [
            (piece.part, transform(matrices[0], piece.triangles))
            for piece, matrices in zip(self.pieces.values(), self.at_home.values(), strict=True)
            if piece.present.all() and not np.ptp(matrices, axis=0).any()
        ]

    @cached_property
    def triangles(self) -> Floats:
        return np.concatenate([triangles for _, triangles in self.fixed])

    @cached_property
    def bounds(self) -> Floats:
        return np.array([self.triangles.min(axis=(0, 1)), self.triangles.max(axis=(0, 1))])

    @cached_property
    def docks(self) -> list[Dock]:
        began = next(iter(self.pieces.values())).rest_began
        rests = [np.flatnonzero(began == step).tolist() for step in np.unique(began[began >= 0])]
        docks = [Dock(range(steps[0], steps[-1] + 1), steps[0]) for steps in rests]
        corners = np.array(list(product(*self._floor_bounds.T, [1])))
        paths = corners @ self.motion[:, :3].transpose(0, 2, 1)
        for steps in _bobbing(paths):
            if (began[as_slice(steps)] < 0).all():
                own = paths[as_slice(steps)]
                usual = length(own - np.median(own, axis=0)).max(axis=1).argmin()
                docks.append(Dock(steps, steps.start + int(usual)))
        return sorted(docks, key=lambda dock: dock.steps.start)

    def track_at_home(self, target: Target) -> Floats | None:
        if target.track is None:
            return None
        points = np.column_stack([target.track, np.ones(len(target.track))])
        return np.einsum("sij,sj->si", self.inverse[:, :3], points)

    def is_fixed_to(self, target: Target) -> bool:
        track = self.track_at_home(target)
        return track is not None and bool(length(np.ptp(track, axis=0)) < ON_BOARD)

    def is_all_of(self, target: Target) -> bool:
        """Whether a target is the deck itself, and not something aboard."""
        reach = float(length(np.ptp(self.bounds[:, :2], axis=0))) / 2
        is_large = target.shape != Shape.PLACE and target.radius > HULL * reach
        return target.name == self.name or (is_large and self.is_fixed_to(target))

    @property
    def is_always_docked(self) -> bool:
        return [len(dock.steps) for dock in self.docks] == [len(self.motion)]

    @cached_property
    def _floor_bounds(self) -> Floats:
        floor = floor_of(self.fixed[0][1])
        floor = floor if len(floor) else self.triangles
        return np.array([floor.min(axis=(0, 1)), floor.max(axis=(0, 1))])


def yaw_of(matrices: Floats) -> Floats:
    """How far matrices turn about the vertical, however they also tilt."""
    sine, cosine = matrices[..., 1, 0] - matrices[..., 0, 1], matrices[..., 0, 0]
    return np.arctan2(sine, cosine + matrices[..., 1, 1])


def floor_of(triangles: Floats) -> Floats:
    """The level faces, less the undersides of whatever has tops."""
    normal, area = normals(triangles)
    tops, bottoms = normal[:, 2] > LEVEL, normal[:, 2] < -LEVEL
    if not (tops.any() and bottoms.any()):
        return triangles[tops | bottoms]
    # A mirrored mesh is inside out, so the heights say which are which.
    heights = [np.average(triangles[own, 0, 2], weights=area[own]) for own in (tops, bottoms)]
    volume = (normal * area[:, None] * (triangles[:, 0] - triangles[0, 0])).sum()
    is_inside_out = volume < 0 and heights[0] < heights[1]
    return triangles[bottoms if is_inside_out else tops]


def decks_of(scenery: Scenery) -> list[Deck]:
    """The largest floor takes with it all that keeps its place there."""
    movers = (*scenery.movers, *scenery.spinners)
    areas = [_floor_area(each) if scenery.walkable[each.part] else 0.0 for each in movers]
    if not any(areas):
        return []
    steps = np.linspace(0, len(movers[0].matrices) - 1, SAMPLED_STEPS).astype(int)
    middles = np.array([_middles(each)[steps] for each in movers])
    is_free, seen, decks = np.ones(len(movers), dtype=bool), Counter[str](), []
    for index in np.argsort(areas, kind="stable")[::-1].tolist():
        if not (areas[index] and is_free[index]):
            continue
        floor, motion = movers[index], _from_home(movers[index])
        is_free[index] = False
        others = np.flatnonzero(is_free & _go_along(floor, motion[steps], middles))
        is_free[others] = False
        name = scenery.parts[floor.part].name
        pieces = {k: movers[k] for k in (index, *others.tolist())}
        decks.append(Deck(f"{name}|{seen[name]}", name, pieces, motion))
        seen[name] += 1
    return decks


def _floor_area(mover: Mover) -> float:
    """Zero for what nobody could be carried on."""
    if not (mover.present.all() and mover.moving.any()) or is_a_sliding_flight(mover):
        return 0.0
    floor = floor_of(mover.triangles_at(0))
    area = float(normals(floor)[1].sum())
    if area < SMALLEST_FLOOR:
        return 0.0
    flat = floor[..., :2].reshape(-1, 2)
    axes = np.linalg.eigh(np.cov(flat.T))[1]
    return area * bool(np.ptp(flat @ axes, axis=0).min() >= NARROWEST_FLOOR)


def _middles(mover: Mover) -> Floats:
    middle = (mover.triangles.min(axis=(0, 1)) + mover.triangles.max(axis=(0, 1))) / 2
    return mover.matrices[:, :3] @ np.append(middle, 1)


def _from_home(floor: Mover) -> Floats:
    since_the_start = floor.matrices @ np.linalg.pinv(floor.matrices[0])
    ups = unit(since_the_start[:, :3, 2])
    usual = int(length(ups - ups[ups[:, 2] > UPRIGHT].mean(axis=0)).argmin())
    # Home is that pose, brought back upright to where the deck starts.
    middles, yaw = _middles(floor), float(yaw_of(since_the_start[usual]))
    back = np.eye(4)
    back[:3, :3] = turned(np.eye(3), -yaw).T
    back[:3, 3] = middles[0] - back[:3, :3] @ middles[usual]
    return floor.matrices @ np.linalg.pinv(back @ floor.matrices[usual])


def _go_along(floor: Mover, motion: Floats, middles: Floats) -> Mask:
    """Of movers whose middles are given at some steps: those fixed to a floor, and its doors."""
    inverse = np.linalg.pinv(motion)
    at_home = np.einsum("sij,msj->msi", inverse[:, :3, :3], middles) + inverse[:, :3, 3]
    shift, travel = (length(np.ptp(each, axis=1)) for each in (at_home, middles))
    whole = floor.triangles_at(0)
    low, high = whole.min(axis=(0, 1)) - OVERHANG, whole.max(axis=(0, 1)) + OVERHANG
    is_over = ((at_home > low) & (at_home < high + UP * LOOSE)).all(axis=(1, 2))
    is_fixed = (shift < RIGID) & (is_over | (travel > RIGID))
    return is_fixed | (is_over & (shift < np.minimum(LOOSE, travel / 2)))


def _steadied(matrices: Floats) -> Floats:
    """Without the rounding that is left when one motion is taken out of another."""
    if np.ptp(matrices, axis=0).max() < RIGID:
        return np.broadcast_to(matrices[0], matrices.shape)
    moves = np.abs(np.diff(matrices, axis=0, prepend=matrices[:1])).max(axis=(1, 2)) > 20 * STILL
    return matrices[np.maximum.accumulate(np.arange(len(matrices)) * moves)]


def _bobbing(paths: Floats) -> list[range]:
    """The stretches in which points, given by step, go nowhere."""
    swing = dilated(paths, BOBS_FOR) + dilated(-paths, BOBS_FOR)
    is_calm = dilated(np.where((swing < AT_ANCHOR).all(axis=(1, 2)), 1.0, 0.0), BOBS_FOR) > 0
    # What creeps along is calm at every moment too.
    return [
        steps
        for steps in runs(is_calm)
        if (np.ptp(paths[as_slice(steps)], axis=0) < 2 * AT_ANCHOR).all()
    ]
