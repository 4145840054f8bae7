"""Whether the set leaves a character room to be a little to one side of where a Take has it."""

from collections.abc import Iterator

import numpy as np

from ..nav.solids import Solids
from ..world.arrays import Floats, Ints, Mask, direction_of, shifted
from ..world.stage import Stage
from ..world.take import Take
from ..world.triangles import TriangleTree
from .meetings import Sizes

SPOKES = direction_of(np.linspace(0, 2 * np.pi, 16, endpoint=False))
LEVELS = np.array([0.25, 0.75])  # of its height
FOOTING = 0.16  # of its height: how far up or down it finds ground, which is about a step
LOOK_EVERY = 2  # steps


class Clearance:
    """It only minds what is worse than where the character was, so a tight spot is no refusal."""

    def __init__(self, take: Take, sizes: Sizes, stage: Stage, solids: Solids) -> None:
        self._take, self._sizes, self._stage, self._solids = take, sizes, stage, solids
        self._movers = [(TriangleTree(each.triangles), each) for each in stage.scenery.movers]

    def rise(self, row: int, steps: Ints, offsets: Floats) -> Floats | None:
        """How much higher the ground is at each offset. None if there is no room at some."""
        old = self._take.position[steps, row].astype(float)
        new, some = old + offsets, slice(None, None, LOOK_EVERY)
        for tree, to_own in self._barriers(row, steps[some]):
            was, now = (self._touches(tree, to_own, row, old[some], at[some]) for at in (old, new))
            if (now & ~was).any():
                return None
        before, after = self._ground(row, old), self._ground(row, new)
        walks = ~np.isnan(before)
        if self._take.aloft is not None:
            walks &= ~self._take.aloft[steps, row]
        return None if np.isnan(after[walks]).any() else np.where(walks, after - before, 0)

    def _barriers(self, row: int, steps: Ints) -> Iterator[tuple[TriangleTree, Floats]]:
        """Each with the matrices from the world to its own space, by step."""
        as_it_is = np.tile(np.eye(4), (len(steps), 1, 1))
        yield self._solids.tree, as_it_is
        if (volume := self._stage.character_at(row).volume) is not None:
            yield TriangleTree(volume), as_it_is
        for tree, mover in self._movers:
            yield tree, mover.inverses[steps]

    def _touches(
        self, tree: TriangleTree, to_own: Floats, row: int, old: Floats, new: Floats
    ) -> Mask:
        """By step: whether it meets anything on the way to a point, or with its body there."""
        rim = shifted(new[:, None], SPOKES * self._sizes.radius[row])
        ends = np.concatenate([rim, old[:, None]], axis=1)
        lifts = np.outer(LEVELS * self._sizes.height[row], (0, 0, 1))[:, None, None]
        rays = np.stack(np.broadcast_arrays(new[:, None] + lifts, ends + lifts))
        rays = rays @ to_own[:, :3, :3].transpose(0, 2, 1) + to_own[:, None, :3, 3]
        triangle, _ = tree.first_hits(*rays.reshape(2, -1, 3))
        return np.count_nonzero((triangle >= 0).reshape(rays.shape[1:-1]), axis=(0, 2)) > 0

    def _ground(self, row: int, feet: Floats) -> Floats:
        """Its height, or NaN where there is none to stand on."""
        reach, solids = np.array([0, 0, FOOTING * self._sizes.height[row]]), self._solids
        triangle, fraction = solids.tree.first_hits(feet + reach, feet - reach)
        stands = triangle >= 0
        stands[stands] = self._stage.scenery.walkable[solids.part_of[triangle[stands]]]
        return np.where(stands, feet[:, 2] + reach[2] * (1 - 2 * fraction), np.nan)
