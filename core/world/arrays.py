"""Names for the arrays that the engines pass round, and small operations on them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

TINY = 1e-9
UP = np.array([0.0, 0.0, 1.0])
FLAT = np.array([1.0, 1.0, 0.0])
"""Multiplies a vector to leave its level part."""


def dot(a: Floats, b: Floats) -> Floats:
    """Dot products along the last axis."""
    total = a[..., 0] * b[..., 0]
    for axis in range(1, a.shape[-1]):  # several times faster than sum() on so short an axis
        total += a[..., axis] * b[..., axis]
    return total


def cross(a: Floats, b: Floats) -> Floats:
    """Seen from above: positive where b points to the left of a."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def flat_distance(a: Floats, b: Floats) -> Floats:
    """Distance as seen from above."""
    return length(a[..., :2] - b[..., :2])


def unit_and_length(vectors: Floats) -> tuple[Floats, Floats]:
    """Directions and lengths. A zero vector has a zero direction."""
    size = length(vectors)
    return vectors / np.maximum(size, TINY)[..., None], size


def unit(vectors: Floats) -> Floats:
    return unit_and_length(vectors)[0]


def limit_length(vectors: Floats, most: Floats | float) -> Floats:
    direction, size = unit_and_length(vectors)
    return direction * np.minimum(size, most)[..., None]


def left_of(vectors: Floats) -> Floats:
    """Flat vectors turned a quarter turn anticlockwise."""
    return np.stack([-vectors[..., 1], vectors[..., 0]], axis=-1)


def direction_of(angles: Floats) -> Floats:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def angle_of(vectors: Floats) -> Floats:
    return np.arctan2(vectors[..., 1], vectors[..., 0])


def shortest_turn(angles: Floats) -> Floats:
    """The same angles, within half a turn of zero."""
    return (angles + np.pi) % (2 * np.pi) - np.pi


def approach(value: Floats, goal: Floats, most: Floats | float) -> Floats:
    """Move towards a goal by no more than a given amount."""
    return value + np.clip(goal - value, -most, most)


def smoothstep(fraction: Floats) -> Floats:
    fraction = np.clip(fraction, 0, 1)
    return fraction * fraction * (3 - 2 * fraction)


def ramp(values: Floats, start: Floats | float, end: Floats | float) -> Floats:
    """0 up to the start, rising to 1 at the end."""
    return np.clip((values - start) / (end - start), 0, 1)


def shifted(points: Floats, offsets: Floats) -> Floats:
    """Points in space moved by flat offsets, broadcasting the two."""
    flat = points[..., :2] + offsets
    height = np.broadcast_to(points[..., 2:], (*flat.shape[:-1], 1))
    return np.concatenate([flat, height], axis=-1)


def turned(vectors: Floats, angles: Floats | float) -> Floats:
    """Vectors in space, turned anticlockwise about the vertical. The two are broadcast."""
    flat, cos, sin = vectors[..., :2], np.cos(angles)[..., None], np.sin(angles)[..., None]
    return shifted(vectors * UP, flat * cos + left_of(flat) * sin)


def underside(low: Floats, high: Floats) -> Floats:
    """The middle of the bottom of a box."""
    return np.append((low + high)[:2] / 2, low[2])


def unflipped(rows: Floats) -> Floats:
    """Quaternions or axes, each on the same side as the one before, so that none spins round."""
    flips = np.where(dot(rows[1:], rows[:-1]) < 0, -1, 1)
    return rows * np.cumprod(np.append(1, flips))[:, None]


def fraction_along(points: Floats, starts: Floats, spans: Floats) -> Floats:
    """How far along each segment, from 0 to 1, it comes nearest to its point."""
    return np.clip(dot(points - starts, spans) / np.maximum(dot(spans, spans), TINY), 0, 1)


def distances_along(line: Floats) -> Floats:
    """How far each point of a polyline is from its start, as seen from above."""
    return np.concatenate([[0.0], np.cumsum(flat_distance(line[1:], line[:-1]))])


def stations_of(line: Floats) -> Floats:
    """How far each point of a polyline is from its start, through space."""
    return np.append(0.0, np.cumsum(length(np.diff(line, axis=0)), dtype=float))


def is_loop(line: Floats) -> bool:
    """Whether a polyline ends where it begins."""
    return bool(np.allclose(line[0], line[-1]))


def interpolated(rows: Floats, given: Floats, wanted: Floats) -> Floats:
    """Rows known at the given stations or times, at the wanted ones. Held beyond the ends."""
    return np.column_stack([np.interp(wanted, given, column) for column in rows.T])


def resample(line: Floats, spacing: float) -> Floats:
    """A polyline with the same ends and even gaps no longer than the spacing."""
    along = distances_along(line)
    stations = np.linspace(0, along[-1], int(along[-1] / spacing) + 2)
    return interpolated(line, along, stations)


def transform(matrix: Floats, points: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """For counts [2, 3]: the owners [0, 0, 1, 1, 1] and the ranks [0, 1, 0, 1, 2]."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def run_starts(groups: Ints) -> Ints:
    """Where each run of equal values begins."""
    begins = np.ones(len(groups), dtype=bool)
    begins[1:] = groups[1:] != groups[:-1]
    return begins.nonzero()[0]


def best_of_runs(groups: Ints, scores: Floats) -> Ints:
    """The index of the highest score in each run of equal groups: the first, in a tie."""
    starts = run_starts(groups)
    if not len(starts):
        return starts
    highest = np.maximum.reduceat(scores, starts)
    sizes = np.append(starts[1:], len(groups)) - starts
    winners = (scores == highest.repeat(sizes)).nonzero()[0]
    return winners[run_starts(groups[winners])]


def thin(keep: Mask, error: Callable[[Ints, Ints], Floats]) -> Mask:
    """Douglas and Peucker's thinning, for many lines at once.

    `keep` marks the samples that must stay, with both ends of every line. `error` gets the kept
    sample before and after each sample, and says how badly the two stand in for it: 1 is the most
    allowed.
    """
    keep = keep.copy()
    while True:
        kept = np.flatnonzero(keep)
        span = np.cumsum(keep) - 1
        errors = np.where(keep, 0, error(kept[span], kept[np.minimum(span + 1, len(kept) - 1)]))
        worst = best_of_runs(span, errors)
        worst = worst[errors[worst] > 1]
        if not len(worst):
            return keep
        keep[worst] = True


def groups_of(index: Ints, keys: NDArray[Any]) -> list[Ints]:
    """Some indices, sorted into those whose rows of keys are the same."""
    if not len(index):
        return []
    index = index[np.lexsort(keys[index].T)]
    return np.split(index, np.flatnonzero(np.diff(keys[index], axis=0).any(axis=1)) + 1)
