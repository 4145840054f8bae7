"""The gradient of the ground under each member, along its heading and to its left.

A shared pose is sheared by it. That keeps the body upright and puts the soles on the ground, and it
lays one who has fallen along the ground.
"""

from collections.abc import Iterator

import numpy as np

from ...world.arrays import Floats, Ints, Mask, direction_of, left_of
from ...world.packing import BLOCK, blocks, changes_in
from ...world.take import Take
from ..footprints import ground_near
from ..path import Ground

ELSEWHERE, SITS, STANDS, LIES = range(-2, 2)
STANCE = 0.17  # of its height, each way from its origin
LYING, LEAST_LYING = 0.85, 0.1  # of its height: how far behind its origin it lies, and to the side
STEEPEST, STEEPEST_LYING = 0.4, 1.0
LEVEL = 0.02  # a gradient that nobody would see
SAME_HEIGHT = 0.002  # metres


class Slopes:
    """Known at the ends of blocks. It casts no rays for those who keep to one level."""

    def __init__(self, count: int) -> None:
        self._ends: list[Floats] = [np.zeros((count, 2), dtype=np.float16)]
        """An array is shared for as long as nothing in it changes."""
        self._unshared: set[int] = set()
        self._last = 0
        self.is_uneven: list[Mask] = []
        """By block: whether each stands or walks on ground that is not level."""
        self._lies: list[Mask] = []

    def survey(
        self, take: Take, rows: Ints, heights: Floats, stances: Ints, ground: Ground
    ) -> Iterator[None]:
        """`stances` says of each of the Take's clips whether one SITS, STANDS or LIES in it.

        Its last is for no clip. Those of no height are left level.
        """
        span, self._last = slice(rows[0], rows[-1] + 1), take.clock.steps - 1
        slope, was = self._ends.pop(), np.full(len(rows), ELSEWHERE)
        climbs = [
            self._climbs(take, steps, span)[rows - rows[0]] for steps in blocks(self._last + 1)
        ]
        for end, step in enumerate(np.minimum(np.arange(len(climbs) + 1) * BLOCK, self._last)):
            yield None
            stance = 0 * was if take.clip is None else stances[take.clip[max(step, 1), rows]]
            is_off = heights == 0
            is_off |= False if take.present is None else ~take.present[step, rows]
            is_off |= False if take.aloft is None else take.aloft[step, rows]
            stance[is_off] = ELSEWHERE
            place = take.position[step, rows]
            is_hilly = len(rows) < BLOCK or np.ptp(place[:, 2]) > SAME_HEIGHT
            is_tilted = (slope[:, 0] != 0) | (slope[:, 1] != 0)
            # Before a seat, the ground is taken to be level.
            is_stale = is_tilted | (stance == LIES) | (is_hilly & (was != SITS))
            is_stale &= stance != was
            is_stale |= np.any(climbs[max(end - 1, 0) : end + 1], axis=0)
            if is_tilted.any():
                before = range(step - BLOCK, step + 1)
                moved = changes_in(take.position, before, span) | changes_in(
                    take.heading, before, span
                )
                is_stale |= is_tilted & moved[rows - rows[0]]
            if is_stale.any():
                slope, own = slope.copy(), np.flatnonzero(is_stale & (stance >= STANDS))
                slope[is_stale] = 0
                where = place[own].astype(float), take.heading[step, rows[own]], heights[own]
                slope[own] = _gradients(ground, *where, stance[own] == LIES)
            self._ends.append(slope)
            self._lies.append(stance == LIES)
            if end:
                is_sloping = is_tilted | (slope[:, 0] != 0) | (slope[:, 1] != 0)
                self.is_uneven.append((climbs[end - 1] | is_sloping) & (stance == STANDS))
            was = stance

    def level(self, member: int, steps: range) -> None:
        """Leave one unsheared between two steps, since its legs are bent instead."""
        first, last = steps.start // BLOCK, -(-steps[-1] // BLOCK)
        for end in range(first + (steps.start > 0), last + (steps[-1] == self._last)):
            if (
                end < len(self._lies)
                and self._ends[end][member].any()
                and not self._lies[end][member]
            ):
                if end not in self._unshared:
                    self._unshared.add(end)
                    self._ends[end] = self._ends[end].copy()
                self._ends[end][member] = 0

    def changes_in(self, steps: range) -> Mask | bool:
        ends = self._ends[steps.start // BLOCK :][:2]
        return len(ends) == 2 and ends[0] is not ends[1] and (ends[0] != ends[1]).any(axis=1)

    def at(self, member: Ints, step: Ints) -> Floats | None:
        """None if all is level."""
        if len(self._ends) == 1:
            return None
        first, last = int(step.min()) // BLOCK, -(-int(step.max()) // BLOCK)
        if not any(each.any() for each in self._ends[first : last + 1]):
            return None
        ends = np.array(self._ends[first : last + 1])
        block = np.minimum(step // BLOCK, last - 1)
        share = (step - block * BLOCK) / np.minimum(BLOCK, self._last - block * BLOCK)
        before, after = (ends[block - first + k, member].astype(np.float32) for k in range(2))
        return np.asarray(before + (after - before) * share[:, None])

    @staticmethod
    def _climbs(take: Take, steps: range, span: slice) -> Mask:
        heights = take.position[steps.start : steps.stop : len(steps) - 1, span, 2]
        return np.asarray(np.abs(heights[1] - heights[0]) > SAME_HEIGHT)


def _gradients(
    ground: Ground, place: Floats, heading: Floats, height: Floats, lies: Mask
) -> Floats:
    if not len(place):
        return np.zeros((0, 2))
    forward = direction_of(heading)
    ways = np.stack([forward, left_of(forward)], axis=1)
    reach = np.repeat(STANCE * height[:, None], 2, axis=1)
    reach[lies] = np.outer(height[lies], (LYING / 2, LEAST_LYING))
    # One who lies is measured about its middle, and from there to its head and its feet.
    middle = place[:, :2] - forward * (reach[:, 0] * lies)[:, None]
    spots = middle[:, None] + np.concatenate([ways, -ways], axis=1) * np.tile(reach, 2)[..., None]
    rises = ground_near(ground, spots, place, float(height.max()) / 2) - place[:, 2:]
    ahead, behind = rises[:, :2] / reach, -rises[:, 2:] / reach
    # Beside a kerb or a drop, the two sides disagree, and it stands level.
    gradient = np.where(ahead * behind > 0, (ahead + behind) / 2, 0).clip(-STEEPEST, STEEPEST)
    gradient[lies] = ((ahead + behind)[lies] / 2).clip(-STEEPEST_LYING, STEEPEST_LYING)
    return np.where(np.abs(gradient) > LEVEL, gradient, 0)
