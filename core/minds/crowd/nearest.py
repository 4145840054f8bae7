"""Which of several places is the shortest walk away."""

import numpy as np

from ...nav.lattice import Lattice
from ...orders.view import View
from ...world.arrays import Floats, Ints, flat_distance, fraction_along, length
from ...world.work import finish
from .doors import spots_at

CUT_OFF = 1e5  # metres, for a place with no way to it
WIDE_BERTH = 4.0  # metres from what it runs from
DREAD = 4.0  # metres that it will go further, for each that it need not come closer


class Nearest:
    def __init__(self) -> None:
        self._lattice: Lattice | None = None
        self._metres: dict[int, Floats] = {}
        self._spots: dict[int, Floats] = {}

    def choose(self, view: View, rows: Ints, targets: Ints, source: Floats | None) -> Ints:
        """For each row, a place among the targets. Few will pass a source to get to one."""
        things, here = view.things, view.bodies.position[rows]
        places = things.position[things.of_targets(targets)]
        metres = length(places - here[:, None])
        if (afoot := np.flatnonzero(~view.bodies.aloft[rows])).size:
            walks = self._walks(view, rows[afoot], targets.tolist())
            metres[afoot] = np.where(np.isfinite(walks), walks, CUT_OFF + metres[afoot])
        if source is not None:
            spans = places - here[:, None]
            passes = here[:, None] + fraction_along(source, here[:, None], spans)[..., None] * spans
            metres += DREAD * np.maximum(WIDE_BERTH - flat_distance(passes, source), 0)
        return metres.argmin(axis=1)

    def _walks(self, view: View, rows: Ints, targets: list[int]) -> Floats:
        """As the last of the rows would walk it, who is a member if any is."""
        finder, here = (
            view.wayfinders[view.walker(rows[-1])],
            view.bodies.position[rows],
        )
        for index in set(targets) - self._spots.keys():
            self._spots[index] = spots_at(view, index, int(rows[-1]))
        finish(finder.cover(np.vstack([here, *(self._spots[index] for index in targets)])))
        if finder.lattice is not self._lattice:
            self._lattice, self._metres = finder.lattice, {}
        for index in sorted(set(targets) - self._metres.keys()):
            self._metres[index] = np.full(len(finder.lattice) + 1, np.inf)
            seeds = finder.blocks_at(self._spots[index]) if len(self._spots[index]) else rows[:0]
            if len(seeds := np.unique(seeds[seeds < len(finder.lattice)])):
                slot = finish(finder.fields.add(("nearest", index), seeds))
                self._metres[index] = finder.fields.metres[slot].copy()
        blocks = finder.blocks_at(here)
        return np.column_stack([self._metres[index][blocks] for index in targets])
