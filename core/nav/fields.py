"""Many flow fields over one lattice, in one table, so that all walkers are read at once."""

from collections.abc import Hashable
from copy import copy, deepcopy

import numpy as np

from ..world.arrays import TINY, Floats, Ints, Mask
from ..world.work import Work
from .flood import flood
from .lattice import Lattice
from .layers import SIDES

MOST_BYTES = 256 << 20
SLOTS = (24, 1024)
WALL_DISLIKE = 0.15  # how much longer a step feels when it brushes a wall
BEYOND_GATE = 0.5  # blocks past an opening at which a walker aims
NO_FIELD = -1


class Fields:
    """When the table is full, the field that was read longest ago gives up its slot."""

    def __init__(self, lattice: Lattice, costs: Floats) -> None:
        self.lattice = lattice
        shape = int(np.clip(MOST_BYTES // (8 * len(lattice) + 8), *SLOTS)), len(lattice) + 1
        self.felt = np.empty(shape, dtype=np.float32)
        """By slot and block: the cost of the way, with walls, bad ground and crowds counted."""
        self.metres = np.empty(shape, dtype=np.float32)
        self.serial = np.zeros(shape[0], dtype=int)
        """It changes when a slot is given to another field."""
        self._stride = (lattice.size * (costs + WALL_DISLIKE * lattice.cramped)).astype(np.float32)
        self._slots: dict[Hashable, int] = {}
        self._seeds: dict[int, tuple[Ints, Floats | float, float]] = {}
        self._read_at, self._reads = np.zeros(shape[0], dtype=int), 0

    def __deepcopy__(self, memo: dict[int, object]) -> "Fields":
        """Most of the table has never been written, and so takes no memory. Keep it so."""
        twin = memo[id(self)] = copy(self)
        for table in (self.felt, self.metres):
            copied = memo[id(table)] = np.empty_like(table)
            copied[self.serial > 0] = table[self.serial > 0]
        vars(twin).update(deepcopy(vars(self), memo))
        return twin

    def slot_of(self, key: Hashable) -> int:
        return self._slots.get(key, NO_FIELD)

    def add(
        self, key: Hashable, seeds: Ints, costs: Floats | float = 0.0, blocks: float = np.inf
    ) -> Work[int]:
        """A field that leads to the cheapest seed from so many blocks off. Returns its slot."""
        slot = int(self._read_at.argmin())
        self._slots = {other: at for other, at in self._slots.items() if at != slot} | {key: slot}
        self._seeds[slot] = seeds, costs, blocks * self.lattice.size
        self.serial[slot] += 1
        self._note_read(slot)
        yield from self._flood(slot, self.felt[slot], self._stride)
        self.metres[slot] = self.felt[slot]
        return slot

    def measure(self, slot: int, passable: Mask) -> Work[None]:
        """Make a field's `metres` true ones. Until then they are as they first felt."""
        stride = np.where(passable, np.float32(self.lattice.size), self._stride)
        yield from self._flood(slot, self.metres[slot], stride)

    def congest(self, slot: int, delay: Floats) -> Work[None]:
        """Work a field out again, with crowds making each block feel longer by a share."""
        if np.isinf(self._seeds[slot][2]):
            yield from self._flood(slot, self.felt[slot], self._stride + self.lattice.size * delay)

    def metres_left(self, slots: Ints, blocks: Ints) -> Floats:
        return self.metres.take(slots * self.metres.shape[1] + blocks)

    def directions(self, slots: Ints, blocks: Ints, points: Floats) -> Floats:
        """Downhill from each point, through the openings of its block. Zero at the bottom."""
        self._note_read(slots)
        lattice, first = self.lattice, slots * self.felt.shape[1]
        around = self.felt.take(lattice.neighbours.take(blocks, axis=1) + first)
        with np.errstate(invalid="ignore"):
            falls = np.fmax(self.felt.take(first + blocks) - around, 0)
        falls[np.isinf(falls)] = 0
        flat, total = points[:, :2].T, np.zeros((2, len(blocks)))
        for axis in range(2):
            side, fall = _steepest(falls, axis)
            gate = side * lattice.neighbours.shape[1] + blocks
            across = flat[1 - axis]
            opening = np.clip(across, lattice.gate_low.take(gate), lattice.gate_high.take(gate))
            aside = (opening - across) / (BEYOND_GATE * lattice.size)
            weight = fall / np.sqrt(1 + aside * aside)
            total[axis] += weight * SIDES[:, axis].take(side, mode="wrap")
            total[1 - axis] += weight * aside
        return (total / (np.sqrt(total[0] ** 2 + total[1] ** 2) + TINY)).T

    def _flood(self, slot: int, distance: Floats, stride: Floats) -> Work[None]:
        seeds, costs, furthest = self._seeds[slot]
        distance[:] = np.inf
        distance[seeds] = costs
        yield from flood(distance, self.lattice.neighbours, stride, self.lattice.size, furthest)

    def _note_read(self, slots: Ints | int) -> None:
        self._reads += 1
        self._read_at[slots] = self._reads


def _steepest(falls: Floats, axis: int) -> tuple[Ints, Floats]:
    """Of the sides along an axis, the one that falls most, and by how much."""
    side, fall = np.full(falls.shape[1], axis), falls[axis]
    for other in range(axis + 2, len(falls), 2):
        side[falls[other] > fall] = other
        fall = np.maximum(fall, falls[other])
    return side, fall
