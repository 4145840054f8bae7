"""Takes members to points of their own: straight when they can, or by a field shared with others
who are bound for somewhere near."""

import numpy as np

from ...motion.crowd import LOOK_EVERY
from ...nav.fields import NO_FIELD, Fields
from ...nav.sight import in_sight_of_one
from ...nav.wayfinder import Wayfinder
from ...world.arrays import Floats, Ints, Mask, flat_distance, groups_of, length, unit_and_length
from ...world.work import Work
from ..sighting import can_go_straight
from ..state import Navigation
from .access import Verdicts, inquire
from .waypoints import Waypoints

CHECK_EVERY = (6, 24)  # looks: near the point or held up, and otherwise
NEAR = 24  # blocks
MOVED = (2.0, 0.3)  # blocks, or this share of the distance, at which a point counts as a new one
NEIGHBOURHOOD = 4  # blocks each way, whose points share a field
LOCAL_FIELD = (16, 50)  # blocks: from how near a small field is tried, and how far it reaches
NEW_FIELDS = (6, 2)  # at most in one look: small ones, and whole ones
WITHIN_REACH = 2.5  # blocks


class PointGuide:
    """For the members of one size."""

    def __init__(self, finder: Wayfinder, count: int) -> None:
        self.finder = finder
        self.slot = np.full(count, NO_FIELD)
        self._serial, self._block = np.zeros((2, count), dtype=int)
        self._checked = np.zeros((count, 3))
        self._last_step = np.full(count, -2 * LOOK_EVERY)
        self._fields: Fields | None = None
        self._anchors: dict[tuple[int, ...], int] = {}
        self._verdicts: Verdicts = {}

    def head_for(self, nav: Navigation, rows: Ints, waypoints: Waypoints) -> Work[None]:
        """Note which way some go to their waypoints, and how far they have left."""
        points, slack = waypoints.point[rows], waypoints.slack[rows]
        way = yield from self._way(nav, rows, points, slack, waypoints.insists[rows])
        waypoints.guidance.head(rows, way[0])
        waypoints.left[rows], waypoints.slot[rows] = way[1], self.slot[rows]

    def _way(
        self, nav: Navigation, rows: Ints, points: Floats, slack: Floats, insists: Mask
    ) -> Work[tuple[Floats, Floats]]:
        here = nav.bodies.position[rows]
        direction, left = unit_and_length((points - here)[:, :2])
        due = self._due(nav, rows, points, left)
        self._check(nav, rows[due], points[due], slack[due])
        nav.paths.expect_a_way(rows[insists & nav.paths.direct[rows]])
        round_about = np.flatnonzero(~nav.paths.direct[rows])
        if not len(round_about):
            return direction, left
        rows, here, points = rows[round_about], here[round_about], points[round_about]
        while not (yield from self._assign(nav, rows, points, insists[round_about])):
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
        self._check(nav, rows[metres == 0], points[led][metres == 0], slack[ended], keep=True)
        straight = nav.paths.direct[rows] & (metres == 0)
        offsets = (points - here)[led][straight, :2]
        direction[index[straight]], left[index[straight]] = unit_and_length(offsets)
        return direction, left

    def _due(self, nav: Navigation, rows: Ints, points: Floats, distance: Floats) -> Mask:
        size, look = self.finder.block_size, nav.step // LOOK_EVERY
        pressing = (distance < NEAR * size) & ~nav.paths.direct[rows]
        pressing |= nav.bodies.stalled[rows] > 0
        due = (pressing & (look % CHECK_EVERY[0] == 0)) | (look % CHECK_EVERY[1] == 0)
        moved = length(points - self._checked[rows])
        due |= moved > np.maximum(MOVED[0] * size, MOVED[1] * distance)
        due |= self._last_step[rows] < nav.step - LOOK_EVERY
        self._last_step[rows] = nav.step
        return due | nav.paths.stale[rows]

    def _check(
        self, nav: Navigation, rows: Ints, points: Floats, slack: Floats, keep: bool = False
    ) -> None:
        if not len(rows):
            return
        seen = can_go_straight(nav, rows, points, slack)
        nav.paths.direct[rows], self._checked[rows] = seen, points
        self.slot[rows[seen] if keep else rows] = NO_FIELD

    def _assign(self, nav: Navigation, rows: Ints, points: Floats, insists: Mask) -> Work[bool]:
        """Give fields to those who lack them. False if it must start again on a larger lattice."""
        finder, here = self.finder, nav.bodies.position[rows]
        yield from finder.cover(np.vstack([here, points]))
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
        rows, points = rows[lacking], points[lacking]
        seeds = yield from self._seeds(nav, rows, points, insists[lacking])
        if seeds is None:
            return False
        near = flat_distance(points, here[lacking]) < LOCAL_FIELD[0] * finder.block_size
        yield from self._open(rows[near], seeds[near], LOCAL_FIELD[1], NEW_FIELDS[0])
        far = ~near | (self.slot[rows] == NO_FIELD)
        yield from self._open(rows[far], seeds[far], np.inf, NEW_FIELDS[1])
        return True

    def _seeds(
        self, nav: Navigation, rows: Ints, points: Floats, insists: Mask
    ) -> Work[Ints | None]:
        """The block that each one's field is to lead to."""
        finder, lattice = self.finder, self.finder.lattice
        seeds, island = finder.blocks_at(points), lattice.island[self._block[rows]]
        cut_off = lattice.island[seeds] != island
        nav.paths.expect_a_way(rows[insists])
        seeds[~cut_off] = self._shared(seeds[~cut_off], points[~cut_off])
        spots = np.column_stack([np.floor(points / (2 * lattice.size)), island]).astype(int)
        for mine in groups_of(np.flatnonzero(cut_off), spots):
            first = mine[0]
            nearest = finder.nearest_block(points[first], island[first])
            short = length(lattice.middle[nearest] - points[first]) > WITHIN_REACH * lattice.size
            if insists[first] and (short or seeds[first] < len(lattice)):
                case = island[first], lattice.island[seeds[first]]
                if case not in self._verdicts:
                    if not (verdict := (yield from inquire(nav, finder, rows[first]))):
                        return None
                    self._verdicts[case] = verdict
                self._verdicts[case].pass_on(nav, rows[mine])
                if self._verdicts[case].held_up:
                    nearest = finder.nearest_block(self._verdicts[case].nearest, island[first])
            seeds[mine] = nearest
        return seeds

    def _shared(self, seeds: Ints, points: Floats) -> Ints:
        """For each block, the first that was asked for near it, if its aim is in sight of that."""
        lattice, (profile, radius) = self.finder.lattice, self.finder.walker
        squares = np.floor(points / (NEIGHBOURHOOD * lattice.size)).astype(int)
        anchors = seeds.copy()
        for mine in groups_of(np.arange(len(seeds)), squares):
            anchors[mine] = self._anchors.setdefault(tuple(squares[mine[0]]), seeds[mine[0]])
        starts, ends = lattice.middle[anchors], lattice.middle[seeds]
        seen = in_sight_of_one(self.finder.surface, profile, radius, starts, ends)
        if self.finder.ground and len(seeds):
            seen &= self.finder.ground.suits(np.full(len(seeds), profile), starts, ends)
        return np.where(seen, anchors, seeds)

    def _open(self, rows: Ints, seeds: Ints, blocks: float, most_new: int) -> Work[None]:
        fields = self.finder.fields
        for mine in groups_of(np.arange(len(rows)), seeds[:, None]):
            key = "point", int(seeds[mine[0]]), blocks
            slot = fields.slot_of(key)
            if slot == NO_FIELD and most_new:
                most_new -= 1
                slot = yield from fields.add(key, seeds[mine[:1]], blocks=blocks)
            if slot != NO_FIELD:
                served = rows[mine]
                served = served[np.isfinite(fields.metres[slot, self._block[served]])]
                self.slot[served], self._serial[served] = slot, fields.serial[slot]
