"""The layered heightfield: where in each column of cells a body can stand."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..world.arrays import Floats, Ints, Mask, best_of_runs, run_starts, spread
from .profile import Profile
from .raster import Fragments

EAST, NORTH, WEST, SOUTH = range(4)
SIDES = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
BLOCKED = -1
OFF_GRID = -2

FLUSH = 0.02  # an obstacle this far under the floor's top still spoils it
SLOPE_SLACK = 1e-3
SMALLEST_RISER = 0.03
STAIR_BLURS = 3
LEVEL_WITHIN = 1e-5  # metres between neighbouring floors, which is only rounding


@dataclass(frozen=True, eq=False)
class Layers:
    """A node is one floor in one column. They are in order of column and height."""

    column: Ints
    top: Floats
    """The highest point of the floor in its cell."""
    middle: Floats
    links: Ints
    """The node that a step to each side leads to, or BLOCKED, or OFF_GRID."""
    floor_of: Ints
    """For each fragment, the node whose floor it is, or -1."""
    heights_served: tuple[float, float]
    """Any body taller than the first and no taller than the second gets these same layers."""

    @cached_property
    def is_even(self) -> bool:
        """Whether every floor is level, with no slope, step or kerb."""
        rises = (_neighbours(self.middle, self.links, side) - self.middle for side in (EAST, NORTH))
        return all(np.abs(rise).max(initial=0) < LEVEL_WITHIN for rise in rises)


def find_layers(fragments: Fragments, walkable: Mask, profile: Profile) -> Layers:
    """Stack the fragments, and take as a floor each gentle top with headroom above it."""
    order, headroom = _stack(fragments)
    pile = np.cumsum(headroom >= profile.height) - 1
    high = fragments.high[order]
    tops = high[best_of_runs(pile, high)]
    gentle = fragments.flatness[order] >= math.cos(profile.slope) - SLOPE_SLACK
    is_floor = gentle & walkable[order] & (high >= tops[pile] - profile.step)

    stands = np.zeros(len(tops), dtype=bool)
    stands[pile[is_floor]] = True
    stands[pile[~walkable[order] & (high >= tops[pile] - FLUSH)]] = False
    is_floor &= stands[pile]
    floors = order[is_floor]
    node = (np.cumsum(stands) - 1)[pile[is_floor]]
    floor_of = np.full(len(order), -1)
    floor_of[floors] = node

    # The height comes from the highest fragment under the cell's centre, when there is one.
    merit = fragments.middle[floors] + fragments.covers_middle[floors] * profile.height
    chosen = floors[best_of_runs(node, merit)]
    column, top = fragments.column[chosen], tops[stands]
    return Layers(
        column=column,
        top=top,
        middle=np.clip(fragments.middle[chosen], top - profile.step, top),
        links=_link(column, top, fragments.size, profile.step),
        floor_of=floor_of,
        heights_served=(
            float(headroom[headroom < profile.height].max(initial=2 * profile.step)),
            float(headroom[headroom >= profile.height].min(initial=np.inf)),
        ),
    )


def members_of_columns(sorted_columns: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Pairs each wanted column with every index that has it."""
    first = np.searchsorted(sorted_columns, wanted)
    asker, rank = spread(np.searchsorted(sorted_columns, wanted, side="right") - first)
    return asker, first[asker] + rank


def label_patches(links: Ints) -> Ints:
    """Numbers the nodes from zero so that those joined by links have the same number."""
    node, side = np.nonzero(links[:, [EAST, NORTH]] >= 0)
    return label_joined(len(links), node, links[node, side])


def label_joined(count: int, a: Ints, b: Ints) -> Ints:
    """Numbers things from zero so that each of `a` has the same number as its `b`."""
    label = np.arange(count)
    while len(a):
        label[np.maximum(a, b)] = np.minimum(a, b)
        while not np.array_equal(label, jumped := label[label]):
            label = jumped
        apart = label[a] != label[b]
        a, b = label[a[apart]], label[b[apart]]
    return (np.cumsum(label == np.arange(count)) - 1)[label]


def corner_heights(layers: Layers) -> Floats:
    """Heights at the corners of each node, by x and then y, with stairs smoothed into ramps."""
    if layers.is_even:
        return np.repeat(layers.middle[:, None], len(SIDES), axis=1)
    height = _smooth_stairs(layers.middle, layers.links)
    edges = _at_edges(height, layers.links, WEST, EAST)
    return np.column_stack(
        [h for edge in edges for h in _at_edges(edge, layers.links, SOUTH, NORTH)]
    )


def _stack(fragments: Fragments) -> tuple[Ints, Floats]:
    """Fragments in order of column and height, and the clear space under each."""
    lift = fragments.column * (2 * np.abs(fragments.high).max(initial=0) + 1)
    lift += fragments.column * 2 * np.abs(fragments.low).max(initial=0)
    order = np.argsort(lift + fragments.low, kind="stable")
    # Lifting each column above the last lets one running maximum serve them all.
    highest_yet = np.maximum.accumulate((lift + fragments.high)[order])
    headroom = (lift + fragments.low)[order] - np.roll(highest_yet, 1)
    headroom[run_starts(fragments.column[order])] = np.inf
    return order, headroom


def _link(column: Ints, top: Floats, size: int, step: float) -> Ints:
    links = np.full((len(column), len(SIDES)), BLOCKED)
    i, j = np.divmod(column, size)
    counts = np.bincount(column, minlength=size * (size + 1))
    firsts = np.cumsum(counts) - counts
    for side, stride, place in ((EAST, size, i), (NORTH, 1, j)):
        back = (side + 2) % len(SIDES)
        node, rank = spread(counts.take(column + stride))
        other = firsts.take(column.take(node) + stride) + rank
        joined = np.abs(top[node] - top[other]) <= step
        links[node[joined], side] = other[joined]
        links[other[joined], back] = node[joined]
        links[place == size - 1, side] = OFF_GRID
        links[place == 0, back] = OFF_GRID
    return links


def _neighbours(values: Floats, links: Ints, side: int) -> Floats:
    """The neighbour's value, or the node's own where it has none."""
    return np.where(links[:, side] >= 0, values[np.maximum(links[:, side], 0)], values)


def _smooth_stairs(height: Floats, links: Ints) -> Floats:
    # A riser bends the floor up and at once down again. The foot of a ramp bends it only once.
    stairs = np.zeros(len(height), dtype=bool)
    for ahead, behind in ((EAST, WEST), (NORTH, SOUTH)):
        bend = _neighbours(height, links, ahead) + _neighbours(height, links, behind) - 2 * height
        bend[(np.abs(bend) < SMALLEST_RISER) | (links < 0).any(axis=1)] = 0
        for side in (ahead, behind):
            stairs |= bend * _neighbours(bend, links, side) < 0
    if not stairs.any():
        return height
    around = links[stairs]
    stairs[around[around >= 0]] = True
    for _ in range(STAIR_BLURS):
        for ahead, behind in ((EAST, WEST), (NORTH, SOUTH)):
            both = _neighbours(height, links, ahead) + _neighbours(height, links, behind)
            height = np.where(stairs, height / 2 + both / 4, height)
    return height


def _at_edges(values: Floats, links: Ints, behind: int, ahead: int) -> tuple[Floats, Floats]:
    """Values halfway to two opposite neighbours. With one missing, the slope carries on."""
    down = _neighbours(values, links, behind) - values
    up = _neighbours(values, links, ahead) - values
    return (
        values + np.where(links[:, behind] >= 0, down, -up) / 2,
        values + np.where(links[:, ahead] >= 0, up, -down) / 2,
    )
