"""The last bake, as something to follow: where it still holds, and what happened at each step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...motion.bodies import Bodies
from ...motion.crowd import LOOK_EVERY
from ...orders.order import Status
from ...orders.traits import where
from ...orders.verb import Ends
from ...world.arrays import Floats, Ints, Mask
from ...world.clock import STEPS_PER_SECOND
from ...world.journal import Column, Entry
from ...world.parts import parts_in
from ...world.set_pieces import in_set_pieces
from ...world.stage import Stage
from ...world.take import OrderLog, Take
from .basis import BODY, SCENERY, TARGET, WAY, WORLD, Differences, swept_box

BERTH = 0.35  # metres beyond its radius, within which a thing has shaped a walker's way
SEEN_COMING = 2 * STEPS_PER_SECOND
NEVER_ENDS = where(lambda verb: verb.ends == Ends.NEVER)
UNDERFOOT = 0.3  # metres
ORDERS = (Entry.TOLD, Entry.CHOSE)
ENDINGS = (Entry.ARRIVED, Entry.FINISHED, Entry.FAILED, Entry.PERFORMED)
STOPS = (*ORDERS, *ENDINGS)


@dataclass(frozen=True, eq=False)
class Record:
    stage: Stage
    take: Take
    """With the Stage's rows and targets."""
    known: Mask
    """The rows that it has motion for."""
    journal: Ints
    changes: Differences
    until: int = 0
    """All before this step is kept, whatever has changed."""
    unyielding: frozenset[int] = frozenset()
    """Rows that have been found to have no room to make way."""

    def __deepcopy__(self, memo: dict[int, object]) -> "Record":
        return self

    @property
    def last(self) -> int:
        return self.take.clock.steps - 1

    def leaving_at(self, step: int) -> Ints:
        """By row: when it is left to itself, if due then. A member sets out as it looks round."""
        end = min(step, self.last)
        if end >= self.stage.clock.steps - 1:
            return np.full(len(self.known), end)
        look = min(end + -end % LOOK_EVERY, self.last - self.last % LOOK_EVERY)
        return np.where(np.arange(len(self.known)) < len(self.stage.characters), end, look)

    def entries_at(self, step: int) -> Ints:
        return self.journal[self._bounds[step] : self._bounds[step + 1]]

    def entries_of(self, row: int) -> Ints:
        order, bounds = self._by_row
        return self.journal[order[bounds[row] : bounds[row + 1]]]

    def next_step(self, row: int, step: int, kinds: tuple[Entry, ...]) -> int:
        """Of a row's first entry of some kinds after a step, or else the last step."""
        own = self.entries_of(row)
        later = own[(own[:, Column.STEP] > step) & np.isin(own[:, Column.KIND], kinds)]
        return int(later[0, Column.STEP]) if len(later) else self.last

    def velocity(self, steps: Ints | int, rows: Ints | int) -> Floats:
        """With which some came to where they are at some steps. One who enters has none."""
        take, before = self.take, np.maximum(steps - 1, 0)
        move = take.position[steps, rows] - take.position[before, rows]
        return move * self.was_present[before, rows][..., None] * STEPS_PER_SECOND

    @cached_property
    def was_present(self) -> Mask:
        present = self.take.present
        return np.ones(self.take.heading.shape, dtype=bool) if present is None else present

    @cached_property
    def holds_for(self) -> Mask:
        """By row: it is the same character, with the same start."""
        # In traffic, one who is a moment late changes who has the right of way.
        if WORLD in self.changes.keys or self.stage.has_vehicles:
            return np.zeros_like(self.known)
        has = self.changes.has
        is_new = [has(BODY, c.identity) or has(WAY, c.identity) for c in self.stage.directed]
        holds = self.known & ~np.array(is_new)[self.stage.casting] & ~in_set_pieces(self.stage)
        # Where a passenger or a mount goes depends on more than its journal tells.
        riders = (row for each in self.take.rides for row in (each.character, each.mount))
        holds[[row for row in riders if row is not None]] = False
        return holds

    @property
    def is_followed_at_first(self) -> Mask:
        if self.until:
            return self.known & ~in_set_pieces(self.stage)
        return self.holds_for & ~self.invalid[0]

    @cached_property
    def invalid(self) -> Mask:
        """By step and row: its order is about a changed thing, leads past one, or was keyed."""
        invalid = np.zeros(self.was_present.shape, dtype=bool)
        journal, kind = self.journal, self.journal[:, Column.KIND]
        changed = [self.changes.has(TARGET, each.identity) for each in self.stage.targets]
        is_changed = np.array([*[False] * len(self.known), *changed, False])
        is_void = is_changed[journal[:, [Column.ABOUT, Column.PROP]]].any(axis=1)
        if any(key.startswith(SCENERY) for key in self.changes.keys):
            is_void |= (kind == Entry.FAILED) | (kind == Entry.STALLED)
            for each in self.take.complaints:
                invalid[min(each.step, self.last), each.character] = True
        invalid[journal[is_void, Column.STEP], journal[is_void, Column.ROW]] = True
        has_keys = self._bodies.tracked
        has_keys[list(parts_in(self.stage))] = True
        for step, row in journal[kind == Entry.KEYED, : Column.KIND].tolist():
            invalid[step:, row] |= not has_keys[row]
        invalid = self._whole_orders(invalid)
        if len(self.changes.boxes):
            passes = self._whole_orders(self._near(self.changes.boxes, self._bodies.radius + BERTH))
            invalid |= np.where(self._aimless(), self._about_to_meet_a_change(), passes)
        invalid[: self.until] = False
        return invalid

    @cached_property
    def is_time_dependent(self) -> Mask:
        """By step and row: its order took it near something that moves, so it cannot be put off."""
        boxes = np.array([swept_box(mover) for mover in self.stage.scenery.movers])
        near = self._near(boxes.reshape(-1, 2, 3), self._bodies.radius + BERTH)
        near |= any(np.ptp(zone.going) > 0 or zone.track for zone in self.stage.ground)
        moves = [each.track is not None or each.line_track for each in self.stage.targets]
        is_moving = np.array([*[False] * len(self.known), *map(bool, moves), False])
        chasing = self.journal[is_moving[self.journal[:, Column.ABOUT]]]
        near[chasing[:, Column.STEP], chasing[:, Column.ROW]] = True
        return self._whole_orders(near)

    @cached_property
    def meetings(self) -> Ints:
        """For each time that one went up to another: the two, and the first and last step."""
        journal = self.journal
        approaches = journal[journal[:, Column.KIND] == Entry.APPROACHED]
        about = approaches[:, Column.ABOUT]
        approaches = approaches[(about >= 0) & (about < len(self.known))]
        found = [
            (row, other, step, self.next_step(row, step - 1, ENDINGS))
            for row, other, step in approaches[:, [Column.ROW, Column.ABOUT, Column.STEP]].tolist()
        ]
        return np.array(found, dtype=int).reshape(-1, 4)

    def _aimless(self) -> Mask:
        """By step and row: its order never ends, so it has no route to plan again."""
        log = self.take.orders
        is_running = log[:, OrderLog.STATUS] == Status.RUNNING
        log = log[is_running & np.isin(log[:, OrderLog.VERB], np.flatnonzero(NEVER_ENDS))]
        begins = np.zeros(self.was_present.shape, dtype=bool)
        begins[np.maximum(log[:, OrderLog.STEP] - 1, 0), log[:, OrderLog.ROW]] = True
        return self._whole_orders(begins)

    def _about_to_meet_a_change(self) -> Mask:
        """By step and row: it will soon touch what is new, or stand on what has gone."""
        changes, radius = self.changes, self._bodies.radius
        meets = np.cumsum(self._near(changes.new_boxes, radius) | self._near(changes.boxes, 0), 0)
        soon = meets[np.minimum(np.arange(len(meets)) + SEEN_COMING, self.last)]
        return soon > np.vstack([0 * meets[:1], meets[:-1]])

    def _near(self, boxes: Floats, reach: Floats | float) -> Mask:
        near, bodies = np.zeros(self.was_present.shape, dtype=bool), self._bodies
        x, y, z = np.moveaxis(self.take.position, -1, 0)
        for low, high in boxes:
            inside = (x > low[0] - reach) & (x < high[0] + reach)
            inside &= (y > low[1] - reach) & (y < high[1] + reach)
            near |= inside & (z + bodies.height > low[2]) & (z - UNDERFOOT < high[2])
        return near & self.was_present

    def _whole_orders(self, marked: Mask) -> Mask:
        """With all the steps of any order that has one marked."""
        rows = np.flatnonzero(marked.any(axis=0))
        if not len(rows):
            return marked
        begins = ~np.roll(self.was_present, 1, axis=0)
        told = self.journal[np.isin(self.journal[:, Column.KIND], ORDERS)]
        begins[0] = begins[told[:, Column.STEP], told[:, Column.ROW]] = True
        orders = np.cumsum(begins[:, rows].T).reshape(len(rows), -1).T
        marked[:, rows] = np.isin(orders, orders[marked[:, rows]])
        return marked

    @cached_property
    def _bodies(self) -> Bodies:
        return Bodies.of(self.stage)

    @cached_property
    def _bounds(self) -> Ints:
        return np.searchsorted(self.journal[:, Column.STEP], np.arange(self.take.clock.steps + 1))

    @cached_property
    def _by_row(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.journal[:, Column.ROW], kind="stable")
        return order, np.searchsorted(
            self.journal[order, Column.ROW], np.arange(len(self.known) + 1)
        )
