"""Escalators and moving walkways, which are known by how they move.

One is either many treads that follow one another, or a whole flight that slides on and jumps back.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, best_of_runs, dot, length, transform, unit
from .clock import STEP
from .scenery import Mover, Scenery
from .triangles import TriangleTree

SPEEDS = (0.1, 1.6)  # metres a second
STEADY = 0.8  # the share of the shot for which it goes at such a speed
TREAD = (0.15, 0.5, 2.0)  # metres: its shorter side at least, and its longer at least and at most
FEWEST_TREADS = 5
IN_LINE, NEIGHBOURS = 0.25, 1.0  # metres between two treads: sideways, and in all
SHORTEST = 2.0  # metres
GRAIN = 0.2  # metres
INBOARD = 0.35  # metres from either end, between which one stands
GLIMPSE = 8  # steps
LONGEST_JUMP = 1.5  # metres


class Escalator(NamedTuple):
    name: str
    ends: Floats
    """Where one begins and stops standing on it."""
    tracks: Floats
    """By tread and step: the middle of its top. A sliding flight has none."""
    velocity: Floats
    """Of a sliding flight."""
    flight: Mover | None = None

    def ride_from(self, step: int) -> Floats | None:
        """By step, for one who is on it then. None if no tread is there to be stood on."""
        onward, span = unit(np.diff(self.ends[:, :2], axis=0)[0]), np.diff(self.ends, axis=0)[0]
        if self.flight:
            steps = np.arange(float(length(span[:2]) / length(self.velocity[:2])) / STEP)
            start = _top_of(self.flight, min(step, len(self.flight.matrices) - 1), self.ends[0])
            return None if start is None else start + steps[:, None] * self.velocity * STEP
        step = min(step, self.tracks.shape[1] - 2)
        gaps = length(self.tracks[:, step] - self.ends[0])
        gaps[dot((self.tracks[:, step + 1] - self.tracks[:, step])[:, :2], onward) <= 0] = np.inf
        if gaps.min() > INBOARD:
            return None
        track = self.tracks[gaps.argmin(), step:]
        is_over = dot((track - self.ends[1])[:, :2], onward) >= 0
        is_over[:-1] |= length(np.diff(track, axis=0)) > SPEEDS[1] * STEP
        return track[: max(int(np.append(is_over, True).argmax()), 1) + 1]

    @property
    def seconds(self) -> float:
        return float(length(np.diff(self.ends, axis=0)[0]) / length(self.velocity))


def escalators_of(scenery: Scenery) -> list[Escalator]:
    steady = [each for each in scenery.movers if scenery.walkable[each.part] and _runs(each)]
    found = [_sliding(scenery, each) for each in steady if is_a_sliding_flight(each)]
    treads = [each for each in steady if _is_a_tread(each)]
    if len(treads) >= FEWEST_TREADS:
        tracks = np.array([_track_of(each) for each in treads])
        for group in _flights(tracks):
            found.append(_of_treads(scenery.parts[treads[group[0]].part].name, tracks[group]))
    return [each for each in found if each is not None]


def is_a_sliding_flight(mover: Mover) -> bool:
    moves = np.diff(mover.matrices[:, :3, 3], axis=0)
    if not len(moves) or np.ptp(mover.matrices, axis=0).max() > LONGEST_JUMP:
        return False
    usual = np.median(moves, axis=0)
    is_usual = length(moves - usual) < length(usual) / 10
    jumps_back = (dot(moves, usual) < -dot(usual, usual)).any()
    return bool(is_usual.mean() > STEADY and usual[:2].any() and jumps_back and _runs(mover))


def _runs(mover: Mover) -> bool:
    speed = length(np.diff(_track_of(mover), axis=0)) / STEP
    return bool(mover.present.all() and ((speed > SPEEDS[0]) & (speed < SPEEDS[1])).mean() > STEADY)


def _is_a_tread(mover: Mover) -> bool:
    short, long = np.sort(
        np.ptp(mover.triangles, axis=(0, 1))[:2] * length(mover.matrices[0, :3, :2].T)
    )
    return bool(short > TREAD[0] and TREAD[1] < long < TREAD[2])


def _track_of(mover: Mover) -> Floats:
    low, high = mover.triangles.min(axis=(0, 1)), mover.triangles.max(axis=(0, 1))
    track = mover.matrices[:, :3] @ np.append((low + high) / 2, 1)
    track[:, 2] += np.abs(mover.matrices[:, 2, :3]) @ (high - low) / 2
    return track


def _flights(tracks: Floats) -> list[Ints]:
    """The treads that are in line with one another."""
    here = tracks[:, 0]
    onward = unit(np.median(np.diff(tracks[:, :GLIMPSE, :2], axis=1), axis=1))
    offsets = here[:, None] - here
    aside = np.abs(offsets[..., 0] * onward[:, 1] - offsets[..., 1] * onward[:, 0])
    joined = (length(offsets) < NEIGHBOURS) & (aside < IN_LINE)
    labels = np.arange(len(tracks))
    while ((least := np.where(joined | joined.T, labels, len(labels)).min(axis=1)) < labels).any():
        labels = least
    groups = (np.flatnonzero(labels == each) for each in np.unique(labels))
    return [group for group in groups if len(group) >= FEWEST_TREADS]


def _of_treads(name: str, tracks: Floats) -> Escalator | None:
    """Where they come back underneath, it goes by the upper ones."""
    every = max(tracks.shape[1] // 100, 1)
    points, moves = (
        each[:, ::every].reshape(-1, 3) for each in (tracks[:, :-1], np.diff(tracks, axis=1))
    )
    points, moves = (each[length(moves) < SPEEDS[1] * STEP] for each in (points, moves))
    axis = np.linalg.eigh(np.cov(points[:, :2].T))[1][:, -1]
    order = np.argsort(along := points[:, :2] @ axis)
    tops = order[best_of_runs((along[order] // GRAIN).astype(int), points[order, 2])]
    inner = tops[(along[tops] > along.min() + INBOARD) & (along[tops] < along.max() - INBOARD)]
    if np.ptp(along) < SHORTEST or not len(inner):
        return None
    velocity = np.median(moves[inner], axis=0) / STEP
    if length(velocity[:2]) < SPEEDS[0]:
        return None
    return Escalator(
        name, points[inner[[0, -1]]][:: int(np.copysign(1, velocity[:2] @ axis))], tracks, velocity
    )


def _sliding(scenery: Scenery, flight: Mover) -> Escalator | None:
    velocity = np.median(np.diff(flight.matrices[:, :3, 3], axis=0), axis=0) / STEP
    onward, places = unit(velocity[:2]), flight.matrices[:, :2, 3] @ unit(velocity[:2])
    ends = []
    for step, side in ((places.argmax(), -1), (places.argmin(), 1)):
        points = transform(flight.matrices[step], flight.triangles).reshape(-1, 3)
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        middle[:2] += onward * side * (np.ptp(points[:, :2] @ onward) / 2 - GRAIN)
        ends.append(_top_of(flight, int(step), middle))
    if ends[0] is None or ends[1] is None or (ends[1] - ends[0])[:2] @ onward < SHORTEST:
        return None
    return Escalator(
        scenery.parts[flight.part].name, np.array(ends), np.zeros((0, 0, 3)), velocity, flight
    )


def _top_of(mover: Mover, step: int, point: Floats) -> Floats | None:
    triangles = mover.triangles_at(step)
    top, bottom = (
        np.append(point[:2], z) for z in (triangles[..., 2].max() + 1, triangles[..., 2].min() - 1)
    )
    [hit], [share] = TriangleTree(triangles).first_hits(top[None], bottom[None])
    return None if hit < 0 else top + (bottom - top) * share
