"""The surface in blocks of a few cells each way: coarse enough to flood again and again.

A block is what a body can walk over within one square, so a thin wall still parts two blocks, and
a gap that only just fits still joins them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..world.arrays import Floats, Ints, best_of_runs, flat_distance, run_starts, shifted, spread
from ..world.work import Work
from .footing import Footing
from .layers import BLOCKED, EAST, NORTH, SIDES, label_joined, label_patches
from .profile import TILE_CELLS
from .router import Walker
from .surface import Surface

BLOCK_CELLS = 4
FRINGE = 2  # cells beside a wall that count with the nearest block, for slimmer bodies
MOST_PER_SIDE = 2
NO_BLOCK = -1


@dataclass(frozen=True, eq=False)
class _Gates:
    """Where one block leads east or north into another."""

    here: Ints
    there: Ints
    axis: Ints
    low: Floats
    high: Floats
    """The ends of the opening, across the way through."""

    @classmethod
    def merged(cls, here: Ints, there: Ints, axis: Ints, low: Floats, high: Floats) -> "_Gates":
        key = (here.astype(np.int64) * (there.max(initial=0) + 1) + there) * 2 + axis
        order = np.argsort(key, kind="stable")
        starts = run_starts(key[order])
        first = order[starts]
        ends = np.minimum.reduceat(low[order], starts), np.maximum.reduceat(high[order], starts)
        return cls(here[first], there[first], axis[first], *ends)


@dataclass(frozen=True, eq=False)
class Piece:
    """One tile's blocks."""

    block_of: Ints
    """For each of its nodes."""
    middle: Floats
    cells: Ints
    cramped: Floats
    gates: _Gates


Pieces = dict[tuple[int, float], Piece]
"""By tile and radius."""


@dataclass(frozen=True, eq=False)
class Lattice:
    """Arrays by side have the sides in turn, twice over if any side has two openings."""

    size: float
    """Of a block's square."""
    block_of: Ints
    """For each node of the surface, and one more. Off the lattice it is the number of blocks."""
    middle: Floats
    """A point of each block at which the body fits."""
    area: Floats
    cramped: Floats
    neighbours: Ints
    """By side and block, with one more block that stands for none."""
    gate_low: Floats
    gate_high: Floats

    def __len__(self) -> int:
        return len(self.area)

    def __deepcopy__(self, memo: dict[int, object]) -> "Lattice":
        return self

    @cached_property
    def island(self) -> Ints:
        """The same for blocks that can be walked to from one another."""
        side, block = np.nonzero(self.neighbours < len(self))
        return label_joined(len(self) + 1, block, self.neighbours[side, block])

    def blocks_at(self, nodes: Ints) -> Ints:
        return self.block_of.take(nodes, mode="clip")


def build_lattice(
    surface: Surface, walker: Walker, low: Floats, high: Floats, known: Pieces
) -> Work[Lattice]:
    """The lattice over the tiles that a box touches."""
    places = surface.tiles_to_build(walker.profile, low, high)
    slots = []
    for place in places:
        [slot] = surface.tiles_at(np.array([walker.profile]), place[None]).tolist()
        if (slot, walker.radius) not in known:
            known[slot, walker.radius] = _piece(surface, walker, slot)
            yield None
        slots.append(slot)
    pieces = [known[slot, walker.radius] for slot in slots]
    *firsts, count = np.cumsum([0, *(len(piece.cells) for piece in pieces)]).tolist()
    block_of = np.full(surface.nodes.size + 1, count, dtype=np.int32)
    for slot, piece, first in zip(slots, pieces, firsts, strict=True):
        nodes = block_of[surface.first_nodes[slot] :][: len(piece.block_of)]
        nodes[:] = np.where(piece.block_of == NO_BLOCK, count, piece.block_of + first)
    gates = [piece.gates for piece in pieces]
    for axis in (EAST, NORTH):
        inner = places[:, axis] < places[:, axis].max()
        gates.append(_seams(surface, walker, np.array(slots)[inner], axis, block_of, count))
    cell = float(surface.cell[walker.profile])
    return Lattice(
        BLOCK_CELLS * cell,
        block_of,
        np.concatenate([piece.middle for piece in pieces]),
        np.concatenate([piece.cells for piece in pieces]) * cell**2,
        np.concatenate([piece.cramped for piece in pieces]),
        *_by_side(gates, [*firsts, 0, 0], count),
    )


def _piece(surface: Surface, walker: Walker, slot: int) -> Piece:
    tile = surface.tiles[slot]
    nodes = surface.first_nodes[slot] + np.arange(len(tile.column))
    footing = Footing.of(surface, walker, nodes, tile.centre)
    here, axis = np.nonzero(tile.links >= 0)
    there = tile.links[here, axis]
    is_open = footing.passable(surface, walker, here, there)
    i, j = np.divmod(tile.column, TILE_CELLS)
    square = i // BLOCK_CELLS * TILE_CELLS + j // BLOCK_CELLS
    within = square[here] == square[there]
    links = np.full(tile.links.shape, BLOCKED)
    links[here, axis] = np.where(is_open & within, there, BLOCKED)
    block_of = np.full(len(nodes), NO_BLOCK, dtype=np.int32)
    block = np.unique(label_patches(links)[footing.fits], return_inverse=True)[1]
    block_of[footing.fits] = block

    out = is_open & ~within
    ends = _opening(surface, walker, footing, here[out], there[out], axis[out])
    gates = _Gates.merged(block_of[here[out]], block_of[there[out]], axis[out], *ends)
    for _ in range(FRINGE):
        before = block_of.copy()
        for one, other in ((here, there), (there, here)):
            joins = (before[one] == NO_BLOCK) & (before[other] != NO_BLOCK)
            block_of[one[joins]] = before[other[joins]]

    cells = np.bincount(block)
    squeeze = footing.cramped(walker)[footing.fits]
    middle = _middles(block, footing.stands[footing.fits])
    return Piece(block_of, middle, cells, np.bincount(block, squeeze) / cells, gates)


def _middles(block: Ints, stands: Floats) -> Floats:
    """Of each block's standing points, the one nearest to their mean."""
    mean = np.column_stack([np.bincount(block, axis) / np.bincount(block) for axis in stands.T])
    order = np.argsort(block, kind="stable")
    return stands[order[best_of_runs(block[order], -flat_distance(stands, mean[block])[order])]]


def _opening(
    surface: Surface, walker: Walker, footing: Footing, here: Ints, there: Ints, axis: Ints
) -> tuple[Floats, Floats]:
    """Between which ends the body can cross from each node to its neighbour."""
    across = (footing.stands[here, 1 - axis] + footing.stands[there, 1 - axis]) / 2
    spare = np.minimum(footing.room[here], footing.room[there]) - walker.radius
    spare = np.clip(spare, 0, surface.cell[walker.profile] / 2)
    return across - spare, across + spare


def _seams(
    surface: Surface, walker: Walker, slots: Ints, axis: int, block_of: Ints, count: int
) -> _Gates:
    """The gates out of some tiles through one of their edges."""
    nodes, centres = [np.zeros(0, dtype=int)], [np.zeros((0, 3))]
    for slot in slots.tolist():
        tile = surface.tiles[slot]
        edge = np.flatnonzero(np.divmod(tile.column, TILE_CELLS)[axis] == TILE_CELLS - 1)
        nodes.append(surface.first_nodes[slot] + edge)
        centres.append(tile.centre[edge])
    near, points = np.concatenate(nodes), np.concatenate(centres)
    beyond = shifted(points, SIDES[axis] * surface.cell[walker.profile])
    far, beyond[:, 2] = surface.locate(np.full(len(near), walker.profile), beyond)
    both = np.concatenate([near, far])
    footing = Footing.of(surface, walker, both, np.concatenate([points, beyond]))
    blocks = block_of.take(both, mode="clip")
    here = np.flatnonzero(np.abs(beyond - points)[:, 2] <= surface.step[walker.profile])
    here = here[(blocks[here] < count) & (blocks[here + len(near)] < count)]
    here = here[footing.passable(surface, walker, here, here + len(near))]
    there, axes = here + len(near), np.full(len(here), axis)
    ends = _opening(surface, walker, footing, here, there, axes)
    return _Gates.merged(blocks[here], blocks[there], axes, *ends)


def _by_side(gates: list[_Gates], firsts: list[int], count: int) -> tuple[Ints, Floats, Floats]:
    """Each block's neighbours and the ends of its openings to them, widest first."""
    first = np.repeat(firsts, [len(each.here) for each in gates])
    here, there, axis, low, high = (
        np.concatenate(column) for column in zip(*(vars(g).values() for g in gates), strict=True)
    )
    block = np.concatenate([here + first, there + first])
    other, side = np.roll(block, len(here)), np.concatenate([axis, axis + 2])
    low, high = np.tile(low, 2), np.tile(high, 2)
    key = block * len(SIDES) + side
    order = np.argsort(key + 1 / (2 + high - low), kind="stable")
    _, rank = spread(np.diff(run_starts(key[order]), append=len(order)))
    order, rank = order[rank < MOST_PER_SIDE], rank[rank < MOST_PER_SIDE]
    shape = (rank.max(initial=0) + 1) * len(SIDES), count + 1
    neighbours, ends = np.full(shape, count), np.zeros((2, *shape), dtype=np.float32)
    at = rank * len(SIDES) + side[order], block[order]
    neighbours[at], ends[0][at], ends[1][at] = other[order], low[order], high[order]
    return neighbours, ends[0], ends[1]
