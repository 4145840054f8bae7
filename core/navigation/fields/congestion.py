"""Keeps the busiest fields up with the crowds, so that people go round a jam or to another door."""

import numpy as np

from ...nav.fields import NO_FIELD, Fields
from ...nav.layers import EAST, NORTH, SIDES, SOUTH, WEST
from ...nav.wayfinder import Wayfinder
from ...world.arrays import Floats, Ints
from ...world.work import Work
from ..state import Navigation

FEWEST_USERS = 6
LEAST_AGE = 1.0  # seconds
ALLOWANCE = (0.12, 2000)  # blocks that may be flooded in a look: for each user, and besides
STANDING = 2.0  # square metres of ground that someone standing makes feel twice as long
JAMMED = 4.0  # the same for someone who is getting nowhere
FLOWING = 0.15  # a delay that goes unnoticed, or a stream would snake about to avoid itself
BLURS = 14
FORGETTING = 6.0  # seconds


class Congestion:
    def __init__(self, finder: Wayfinder) -> None:
        self.finder = finder
        self._fields: Fields | None = None
        self._delay, self._measured_at = np.zeros(0, dtype=np.float32), -np.inf
        self._renewed_at, self._allowance = np.zeros(0), 0.0

    def renew(self, nav: Navigation, slots: Ints) -> Work[None]:
        """Work out again the field that has waited longest, as often as its users can afford."""
        slots = slots[slots != NO_FIELD]
        if len(slots) < FEWEST_USERS:
            return
        fields, now = self.finder.fields, nav.now
        blocks = len(fields.lattice)
        if fields is not self._fields:
            self._start(fields)
        self._allowance = min(
            self._allowance + ALLOWANCE[0] * len(slots) + ALLOWANCE[1], 2 * blocks
        )
        busy = np.flatnonzero(np.bincount(slots) >= FEWEST_USERS)
        busy = busy[self._renewed_at[busy] <= now - LEAST_AGE]
        if self._allowance < blocks or not len(busy):
            return
        slot = int(busy[self._renewed_at[busy].argmin()])
        self._allowance, self._renewed_at[slot] = self._allowance - blocks, now
        kept = np.exp((self._measured_at - now) / FORGETTING)
        self._delay += (1 - kept) * (self._measure(nav) - self._delay)
        self._measured_at = now
        yield from fields.congest(slot, self._delay)

    def _measure(self, nav: Navigation) -> Floats:
        """By what share the people in each block make it take longer."""
        bodies, lattice = nav.bodies, self.finder.lattice
        rows = np.flatnonzero(bodies.present & ~bodies.aloft)
        rows = rows[self.finder.covers(bodies.position.take(rows, axis=0))]
        slowness = 1 / np.maximum(bodies.headway[rows], 1 / (1 + JAMMED)) - 1
        # Stripes are the quickest way through counterflow, and a way round would cut across them.
        slowness[bodies.in_stripe[rows]] = 0
        still = (nav.paths.remaining[rows] == 0) & ~bodies.velocity[rows].any(axis=1)
        blocks = self.finder.blocks_at(bodies.position.take(rows, axis=0))
        room = (bodies.radius[rows] / self.finder.walker.radius) ** 2
        weight = np.where(still, STANDING, slowness) * room * (2 * lattice.size) ** 2
        delay = self._blurred(np.bincount(blocks, weight, len(lattice) + 1)[:-1]) / self._area
        return np.maximum(delay - FLOWING, 0)

    def _blurred(self, values: Floats | Ints) -> Floats:
        values = values.astype(np.float32)
        for _ in range(BLURS):
            for before, after in self._around:
                values = (
                    values + values.take(before, mode="wrap") + values.take(after, mode="wrap")
                ) / 3
        return values

    def _start(self, fields: Fields) -> None:
        lattice = fields.lattice
        self._fields, self._measured_at = fields, -np.inf
        self._delay = np.zeros(len(lattice), dtype=np.float32)
        self._renewed_at = np.full(len(fields.serial), -np.inf)
        around = lattice.neighbours[: len(SIDES), :-1]
        around = np.where(around < len(lattice), around, np.arange(len(lattice)))
        self._around = [around[[EAST, WEST]], around[[NORTH, SOUTH]]]
        self._area = self._blurred(lattice.area)
