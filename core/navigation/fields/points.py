"""Takes members to points of their own: straight when they can, or by a field shared with others
who are bound for somewhere near."""

import numpy as np

from ...motion.crowd import LOOK_EVERY
from ...nav.fields import NO_FIELD, Fields
from ...nav.sight import in_sight_of_one, walk_straight
from ...nav.wayfinder import Wayfinder
from ...orders.view import Situation
from ...world.arrays import Floats, Ints, Mask, flat_distance, length, unit_and_length
from ...world.work import Work
from .access import Verdicts, inquire

CHECK_EVERY = (6, 24)  # looks: near the point or held up, and otherwise
NEAR = 24  # blocks
MOVED = (2.0, 0.3)  # blocks, or this share of the distance, at which a point counts as a new one
NEIGHBOURHOOD = 4  # blocks each way, whose points share a field
LOCAL_FIELD = (16, 50)  # blocks: from how near a small field is tried, and how far it reaches
NEW_FIELDS = (6, 2)  # at most in one look: small ones, and whole ones
WITHIN_REACH = 2.5  # blocks
SHORT_OF_WALL = 1.5  # radii


class PointGuide:
    """For the members of one size."""

    def __init__(self, finder: Wayfinder, count: int) -> None:
        self.finder = finder
        self.slot = np.full(count, NO_FIELD)
        self.detours = np.zeros(count, dtype=bool)
        """It cannot go straight."""
        self._serial, self._block = np.zeros((2, count), dtype=int)
        self._checked = np.zeros((count, 3))
        self._last_step = np.full(count, -2 * LOOK_EVERY)
        self._fields: Fields | None = None
        self._anchors: dict[tuple[int, ...], int] = {}
        self._verdicts: Verdicts = {}

    def head_for(
        self, situation: Situation, rows: Ints, aims: Floats, slack: Floats, insists: Mask
    ) -> Work[tuple[Floats, Floats]]:
        """Which way each goes, and how far it has left.

        To come within `slack` of its aim will do. Those who insist are told when there is no way.
        """
        here = situation.bodies.position[rows]
        direction, left = unit_and_length((aims - here)[:, :2])
        due = self._due(situation, rows, aims, left)
        self._check(situation, rows[due], aims[due], slack[due])
        _note_reach(situation, rows[insists & ~self.detours[rows]])
        round_about = np.flatnonzero(self.detours[rows])
        if not len(round_about):
            return direction, left
        rows, here, aims = rows[round_about], here[round_about], aims[round_about]
        while not (yield from self._assign(situation, rows, aims, insists[round_about])):
            pass
        led = self.slot[rows] != NO_FIELD
        rows, index = rows[led], round_about[led]
        fields, slots, blocks = self.finder.fields, self.slot[rows], self._block[rows]
        direction[index] = fields.directions(slots, blocks, here[led])
        metres = fields.metres_left(slots, blocks)
        self.slot[rows[np.isinf(metres)]] = NO_FIELD
        left[index] = np.where(metres > 0, np.maximum(left[index], np.minimum(metres, 1e6)), 0)
        # At the end of a shared field, the point itself should be in sight.
        ended = index[metres == 0]
        self._check(situation, rows[metres == 0], aims[led][metres == 0], slack[ended], keep=True)
        straight = ~self.detours[rows] & (metres == 0)
        offsets = (aims - here)[led][straight, :2]
        direction[index[straight]], left[index[straight]] = unit_and_length(offsets)
        return direction, left

    def _due(self, situation: Situation, rows: Ints, aims: Floats, distance: Floats) -> Mask:
        size, look = self.finder.block_size, situation.step // LOOK_EVERY
        pressing = (distance < NEAR * size) & self.detours[rows]
        pressing |= situation.bodies.stalled[rows] > 0
        due = (pressing & (look % CHECK_EVERY[0] == 0)) | (look % CHECK_EVERY[1] == 0)
        moved = length(aims - self._checked[rows])
        due |= moved > np.maximum(MOVED[0] * size, MOVED[1] * distance)
        due |= self._last_step[rows] < situation.step - LOOK_EVERY
        self._last_step[rows] = situation.step
        return due

    def _check(
        self, situation: Situation, rows: Ints, aims: Floats, slack: Floats, keep: bool = False
    ) -> None:
        if not len(rows):
            return
        bodies, ground = situation.bodies, self.finder.ground
        here, profile, radius = bodies.position[rows], bodies.profile[rows], bodies.radius[rows]
        reached, arrived = walk_straight(situation.surface, profile, radius, here, aims)
        seen = arrived | (flat_distance(reached, aims) < slack + SHORT_OF_WALL * radius)
        seen &= np.abs(reached[:, 2] - aims[:, 2]) < bodies.height[rows] / 2
        if ground and seen.any():
            seen[seen] = ground.suits(profile[seen], here[seen], reached[seen])
        self.detours[rows], self._checked[rows] = ~seen, aims
        self.slot[rows[seen] if keep else rows] = NO_FIELD

    def _assign(self, situation: Situation, rows: Ints, aims: Floats, insists: Mask) -> Work[bool]:
        """Give fields to those who lack them. False if it must start again on a larger lattice."""
        finder, here = self.finder, situation.bodies.position[rows]
        yield from finder.cover(np.vstack([here, aims]))
        if finder.fields is not self._fields:
            self._fields, self._anchors, self._verdicts = finder.fields, {}, {}
            self.slot[:] = NO_FIELD
        self._block[rows] = finder.blocks_at(here)
        slots = self.slot[rows]
        lacking = (slots == NO_FIELD) | (finder.fields.serial[slots] != self._serial[rows])
        self.slot[rows[lacking]] = NO_FIELD
        lacking &= self._block[rows] < len(finder.lattice)
        if not lacking.any():
            return True
        rows, aims = rows[lacking], aims[lacking]
        seeds = yield from self._seeds(situation, rows, aims, insists[lacking])
        if seeds is None:
            return False
        near = flat_distance(aims, here[lacking]) < LOCAL_FIELD[0] * finder.block_size
        yield from self._open(rows[near], seeds[near], LOCAL_FIELD[1], NEW_FIELDS[0])
        far = ~near | (self.slot[rows] == NO_FIELD)
        yield from self._open(rows[far], seeds[far], np.inf, NEW_FIELDS[1])
        return True

    def _seeds(
        self, situation: Situation, rows: Ints, aims: Floats, insists: Mask
    ) -> Work[Ints | None]:
        """The block that each one's field is to lead to."""
        finder, lattice = self.finder, self.finder.lattice
        seeds, island = finder.blocks_at(aims), lattice.island[self._block[rows]]
        cut_off = lattice.island[seeds] != island
        _note_reach(situation, rows[insists])
        seeds[~cut_off] = self._shared(seeds[~cut_off], aims[~cut_off])
        spots = np.column_stack([np.floor(aims / (2 * lattice.size)), island]).astype(int)
        for mine in _groups(np.flatnonzero(cut_off), spots):
            first = mine[0]
            nearest = finder.nearest_block(aims[first], island[first])
            short = length(lattice.middle[nearest] - aims[first]) > WITHIN_REACH * lattice.size
            if insists[first] and (short or seeds[first] < len(lattice)):
                case = island[first], lattice.island[seeds[first]]
                if case not in self._verdicts:
                    if not (verdict := (yield from inquire(situation, finder, rows[first]))):
                        return None
                    self._verdicts[case] = verdict
                self._verdicts[case].pass_on(situation, rows[mine])
                if self._verdicts[case].held_up:
                    nearest = finder.nearest_block(self._verdicts[case].nearest, island[first])
            seeds[mine] = nearest
        return seeds

    def _shared(self, seeds: Ints, aims: Floats) -> Ints:
        """For each block, the first that was asked for near it, if its aim is in sight of that."""
        lattice, (profile, radius) = self.finder.lattice, self.finder.walker
        squares = np.floor(aims / (NEIGHBOURHOOD * lattice.size)).astype(int)
        anchors = seeds.copy()
        for mine in _groups(np.arange(len(seeds)), squares):
            anchors[mine] = self._anchors.setdefault(tuple(squares[mine[0]]), seeds[mine[0]])
        starts, ends = lattice.middle[anchors], lattice.middle[seeds]
        seen = in_sight_of_one(self.finder.surface, profile, radius, starts, ends)
        if self.finder.ground and len(seeds):
            seen &= self.finder.ground.suits(np.full(len(seeds), profile), starts, ends)
        return np.where(seen, anchors, seeds)

    def _open(self, rows: Ints, seeds: Ints, blocks: float, most_new: int) -> Work[None]:
        fields = self.finder.fields
        for mine in _groups(np.arange(len(rows)), seeds[:, None]):
            key = "point", int(seeds[mine[0]]), blocks
            slot = fields.slot_of(key)
            if slot == NO_FIELD and most_new:
                most_new -= 1
                slot = yield from fields.add(key, seeds[mine[:1]], blocks=blocks)
            if slot != NO_FIELD:
                served = rows[mine]
                served = served[np.isfinite(fields.metres[slot, self._block[served]])]
                self.slot[served], self._serial[served] = slot, fields.serial[slot]


def _note_reach(situation: Situation, rows: Ints) -> None:
    situation.errands.reaches[rows], situation.errands.held_up[rows] = True, False


def _groups(index: Ints, keys: Ints) -> list[Ints]:
    """Some indices, sorted into those whose rows of keys are the same."""
    if not len(index):
        return []
    index = index[np.lexsort(keys[index].T)]
    return np.split(index, np.flatnonzero(np.diff(keys[index], axis=0).any(axis=1)) + 1)
