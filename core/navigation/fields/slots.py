"""Spots in a place, spread to fit however many are coming to it."""

import numpy as np

from ...motion.bodies import NOBODY, Bodies
from ...nav.lattice import Lattice
from ...nav.layers import label_joined
from ...world.arrays import Floats, Ints, Mask, best_of_runs, direction_of, dot, flat_distance
from ...world.chance import draw
from ...world.pairs import close_across

UNEVENNESS = 0.4  # of the spacing
ROOMY = 1.7  # times the closest spacing, from which one can walk between those who stand
CONVENIENCE = 0.6  # what a metre more to walk counts for, beside a metre further in
MOST_CONSIDERED = 2000
STOREY = 4  # blocks of height


class Place:
    """It may be in several parts, such as all the exits of a hall."""

    def __init__(self, points: Floats, blocks: Ints, area: float, lattice: Lattice) -> None:
        self._points, self._blocks, self._area, self._lattice = points, blocks, area, lattice
        inside = np.zeros(len(lattice) + 1, dtype=bool)
        inside[blocks] = True
        side, block = np.nonzero(inside & inside[lattice.neighbours])
        self._part = label_joined(len(inside), block, lattice.neighbours[side, block])
        self._spacing, self._laid_for = np.inf, 0
        self._gone = 0
        """How many have left again. An exit or a stop on the way never fills up."""
        self._spots: Floats = np.zeros((0, 3))
        self._spot_part: Ints = np.zeros(0, dtype=int)
        self._holder, self._depth = np.zeros(0, dtype=int), np.zeros(0)

    def lay_out(self, count: int, closest: float, holders: Ints, held: Floats, seed: int) -> None:
        """Make sure of spots for a number of people, of whom some hold theirs already."""
        if count <= self._laid_for or self._spacing <= closest:
            return
        self._laid_for = max(count, 2 * self._laid_for)
        self._spacing = max(np.sqrt(self._area / self._laid_for), closest)
        chosen = self._staggered(seed)
        self._spots, self._spot_part = self._points[chosen], self._part[self._blocks[chosen]]
        self._holder, self._depth = np.full(len(chosen), NOBODY), np.full(len(chosen), np.inf)
        spot, holder = close_across(self._spots, held, closest)
        self._holder[spot] = holders[holder]

    def claim(
        self, bodies: Bodies, rows: Ints, blocks: Ints, holds: Mask, closest: float
    ) -> Floats:
        """Spots for those who have just come in, or NaN where there is none.

        In a place that will be full, the first go furthest in, so that nobody has to push past.
        """
        gone = (self._holder != NOBODY) & ~holds[self._holder]
        self._holder[gone], self._gone = NOBODY, self._gone + int(gone.sum())
        fills_up = self._gone <= np.count_nonzero(self._holder != NOBODY) / 2
        tight = fills_up and self._spacing < ROOMY * closest
        spots = np.full((len(rows), 3), np.nan)
        here, facing = bodies.position[rows], direction_of(bodies.heading[rows])
        free = np.flatnonzero(self._holder == NOBODY)
        for index, row in enumerate(rows.tolist()):
            near = free[index % (len(free) // MOST_CONSIDERED + 1) :]
            near = near[:: len(free) // MOST_CONSIDERED + 1]
            near = near[(self._spot_part[near] == self._part[blocks[index]])]
            near = near[self._holder[near] == NOBODY]
            if len(near):
                walk = flat_distance(self._spots[near], here[index])
                self._depth[near] = np.minimum(self._depth[near], walk)
                ahead = dot((self._spots[near] - here[index])[:, :2], facing[index])
                best = near[
                    (tight * np.minimum(self._depth[near], ahead) - CONVENIENCE * walk).argmax()
                ]
                self._holder[best], spots[index] = row, self._spots[best]
        return spots

    def _staggered(self, seed: int) -> Ints:
        """The points nearest to those of a rough pattern like brickwork."""
        x, y = ((self._points - self._points.min(axis=0))[:, :2] / self._spacing).T
        row = y.astype(np.int64)
        x = x + row % 2 / 2
        level = (self._points[:, 2] / (STOREY * self._lattice.size) + 0.5).astype(np.int64)
        brick = ((level - level.min()) * (row.max() + 1) + row) * int(x.max() + 1) + x.astype(int)
        bricks, which = np.unique(brick, return_inverse=True)
        jitter = UNEVENNESS * (draw(seed, bricks, "spot", 2) - 0.5)[which]
        miss = np.hypot(x % 1 - 0.5 - jitter[:, 0], y % 1 - 0.5 - jitter[:, 1])
        order = np.argsort(which, kind="stable")
        return order[best_of_runs(which[order], -miss[order])]
