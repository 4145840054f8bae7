"""Decides at each step who follows the last bake, and who is simulated."""

from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ...motion.crowd import LOOK_EVERY
from ...orders.arbitration import Rank
from ...orders.order import STAND_BY
from ...orders.traits import INTERACTS
from ...orders.view import View
from ...world.arrays import Ints, Mask
from ...world.dealings import extras_in, leads_in
from ...world.journal import Column, Entry, no_entries
from ...world.work import Work
from . import reach, replaying
from .comparing import agree, unmatched
from .playheads import Playheads
from .record import ORDERS, Record

_TOLD = (*ORDERS, Entry.MANNER)


class Keeper:
    def __init__(self, view: View, record: Record) -> None:
        self.record, self.heads = record, Playheads(view, record)
        self.diverged_at = 0 if record.changes.can_be_noticed else None
        """The first step at which anything was otherwise. Until then nobody has cause to react."""
        stage, take = view.stage, record.take
        self._told = np.zeros((len(stage.characters), len(Column)), dtype=np.int32)
        """The entry of each single character's present order."""
        self._reacts = np.array([bool(c.table or c.program) for c in stage.directed])[stage.casting]
        self._is_lead, self._gives_way = leads_in(take, stage), extras_in(take, stage)
        self._gives_way[list(record.unyielding)] = False
        self._beats = sorted((beat.start, beat.key) for beat in take.beats if beat.key)
        self._ends = np.where(
            record.holds_for, *map(record.leaving_at, (record.last, record.until))
        )
        self._is_leaving = np.zeros(len(view.bodies), dtype=bool)
        """A member waits to be let go until it next looks round."""
        self._entries, self._aside = no_entries(), np.zeros(0, dtype=int)
        self.heads.move(view)
        view.things.sense(view.bodies, 0)

    def sense(self, view: View) -> None:
        """Call before the minds decide."""
        heads, record = self.heads, self.record
        rows = np.flatnonzero(heads.follows)
        then = heads.then(view, rows)
        is_over = (then >= self._ends[rows]) | self._is_leaving[rows] | view.bodies.tracked[rows]
        self._let_go(view, rows[is_over | record.invalid[np.minimum(then, record.last), rows]])
        self._entries = entries = self._due(view)
        # One who is to pass a point has got there when its next order is due.
        view.navigation.tell_the_way_left(np.flatnonzero(heads.follows), np.inf)
        view.navigation.tell_the_way_left(_of_kinds(entries, ORDERS)[:, Column.ROW], 0.0)

    def come_and_go(self, view: View) -> None:
        """Call before orders are settled."""
        if story := view.arbiter.layers.get(Rank.STORY):
            self._release(view, reach.miscued(view, self.record, self.heads, story))
        for layer in view.arbiter.layers.values():
            if layer.entrances or layer.exits or layer.meals:
                layer.excuse(self.heads.follows)
        if len(self._entries):
            self._release(view, replaying.eat(view, self._entries))

    def compare(self, view: View, told: Ints) -> None:
        """Call once orders are settled, with the journal's new entries."""
        heads, orders = self.heads, _of_kinds(told, ORDERS)
        orders = orders[orders[:, Column.ROW] < len(self._told)]
        self._told[orders[:, Column.ROW]] = orders
        self._watch_beats(view)
        expected = _of_kinds(self._entries, _TOLD)
        if len(told) or len(expected):
            own = told[heads.follows[told[:, Column.ROW]]]
            self._release(view, self._caused(unmatched(own, expected, view.bodies.position)))
        for entry in orders:
            row = int(entry[Column.ROW])
            if heads.follows[row]:
                heads.reserve_spot(view, row)
                self._bring_partner(view, row, view.step - heads.lag[row])
            elif not self._reacts[row]:
                self._pick_up_again(view, row, entry)
        if view.step >= self.record.until:
            self._spread(view)

    def act(self, view: View) -> Work[None]:
        """Call once those who are simulated have got on with their orders."""
        heads, entries = self.heads, self._due(view)
        replaying.keep_acting(view, heads.follows)
        if len(entries):
            failed = yield from replaying.interact(view, self.record, entries)
            self._release(view, np.array(failed, dtype=int))
            replaying.end_orders(view, entries[heads.follows[entries[:, Column.ROW]]])
        self._complain(view)

    @contextmanager
    def extras_aside(self, view: View) -> Iterator[None]:
        """Leads go as if the extras were not there, since those make way for them afterwards."""
        self._aside = rows = np.flatnonzero(self._making_way(view))
        view.bodies.impose(rows, present=False)
        yield
        self._aside, then = rows[:0], self.heads.then(view, rows)
        is_eaten = np.isfinite(view.things.destroyed_at[rows])
        view.bodies.impose(rows, present=self.record.was_present[then, rows] & ~is_eaten)

    def move(self, view: View) -> None:
        """Call once the step has been counted."""
        eaten = np.isfinite(view.things.destroyed_at[: len(view.bodies)]) & self.heads.follows
        if eaten.any():
            rows = np.flatnonzero(eaten)
            self.heads.release(
                view, rows[self.record.was_present[self.heads.then(view, rows), rows]]
            )
        self.heads.move(view)
        view.bodies.impose(self._aside, present=False)

    def finish(self, view: View) -> None:
        """Call after the last step. What is left to do is for the simulation to find."""
        entries, heads = self._due(view), self.heads
        self._complain(view)
        kept_until = heads.kept_until.copy()
        heads.release(view, np.flatnonzero(heads.follows))
        heads.kept_until = kept_until
        replaying.stall(view, entries)

    def _due(self, view: View) -> Ints:
        """The record's entries for the steps that its followers are at."""
        heads, found = self.heads, [no_entries()]
        for lag in set(heads.lag[: len(self._told)].tolist()) | {0}:
            then = view.step - lag
            if then <= self.record.last and len(entries := self.record.entries_at(then)):
                rows = entries[:, Column.ROW]
                found.append(entries[heads.follows[rows] & (heads.lag[rows] == lag)])
        return np.concatenate(found)

    def _watch_beats(self, view: View) -> None:
        logged, due = view.log.beats, bisect(self._beats, (view.step + 1, ""))
        if self.diverged_at is None and (
            len(logged) != due or (due and logged[-1].start == view.step)
        ):
            begun = sorted((beat.start, beat.key) for beat in logged)
            self.diverged_at = None if begun == self._beats[:due] else view.step

    def _caused(self, differing: Ints) -> Ints:
        """The rows of some entries. Before anything has changed, a whim is only rounding."""
        rows = differing[:, Column.ROW]
        if self.diverged_at is not None:
            return rows
        is_order = differing[:, Column.KIND] == Entry.TOLD
        return rows[is_order | ~self._reacts[rows]]

    def _pick_up_again(self, view: View, row: int, told: Ints) -> None:
        """Follow the record from where it was told the same, if that is from the same spot."""
        earlier = _of_kinds(self.record.entries_of(row), ORDERS)
        steps = earlier[agree(told, earlier, view.bodies.position[row]), Column.STEP]
        for then in sorted(steps.tolist(), key=lambda step: abs(step - view.step)):
            is_open = then < self._ends[row] and self.heads.fits(view, row, then)
            if is_open and self._bring_partner(view, row, then):
                self.heads.follow(view, row, then)
                return

    def _bring_partner(self, view: View, comer: int, then: int) -> bool:
        """Have any that it has follow the record from a step too, if that is idle as it was."""
        row = int(view.orders.about[comer])
        if not (INTERACTS[view.orders.verb[comer]] and 0 <= row < len(self._told)):
            return True
        heads, earlier = self.heads, _of_kinds(self.record.entries_of(row), ORDERS)
        if heads.follows[row] and heads.lag[row] == view.step - then:
            return True
        earlier = earlier[earlier[:, Column.STEP] <= then][-1:]
        is_idle = not view.orders.is_running[row] or view.orders.verb[row] == STAND_BY
        is_told_so = agree(self._told[row], earlier, view.bodies.position[row]).all()
        if not (is_idle and is_told_so and then < self._ends[row] and heads.fits(view, row, then)):
            return False
        heads.follow(view, row, then)
        return True

    def _spread(self, view: View) -> None:
        """Let go of those who depend on someone who is no longer as it was."""
        heads, record = self.heads, self.record
        if heads.follows.all() and not heads.lag.any():
            return
        for reached in (reach.minding_the_moved, reach.partners_out_of_step, reach.spared):
            self._release(view, reached(view, record, heads))
        if view.thinks:
            solid = ~self._making_way(view, is_led=True)
            self._release(view, reach.on_a_collision_course(view, record, heads, solid))
            self._release(view, reach.led_astray(view, record))
            self._release(view, reach.at_changed_doors(view, record, heads))
            self._release(view, reach.at_moved_furniture(view, record, heads))
            self._release(view, reach.in_the_way(view, heads))
            if reach.displaced(view, record, np.flatnonzero(view.bodies.tracked), view.step).any():
                self._diverge(view)

    def _making_way(self, view: View, is_led: bool = False) -> Mask:
        bodies, follows = view.bodies, self.heads.follows
        simulated = bodies.present & ~follows & ~bodies.tracked
        is_led |= bool((simulated & self._is_lead).any()) and not simulated[len(self._told) :].any()
        return follows & self._gives_way & bodies.present & ~bodies.is_held & is_led

    def _complain(self, view: View) -> None:
        heads = self.heads
        for complaint in self.record.take.complaints:
            row = complaint.character
            if heads.follows[row] and complaint.step == view.step - heads.lag[row]:
                replaying.complain_again(view, complaint)

    def _release(self, view: View, rows: Ints) -> None:
        """Before a join, they go where they went all the same."""
        if view.step >= self.record.until:
            self._let_go(view, rows)
        elif len(rows):
            self._ends[rows] = self.record.leaving_at(self.record.until)[rows]

    def _let_go(self, view: View, rows: Ints) -> None:
        if len(rows) and self.heads.follows[rows].any():
            self._diverge(view)
            is_ready = (rows < len(self._told)) | (view.step % LOOK_EVERY == 0)
            self._is_leaving[rows] = ~is_ready
            self._gives_way[rows[rows < len(self._told)]] = False
            self.heads.release(view, np.unique(rows[is_ready]))

    def _diverge(self, view: View) -> None:
        self.diverged_at = view.step if self.diverged_at is None else self.diverged_at


def _of_kinds(entries: Ints, kinds: tuple[Entry, ...]) -> Ints:
    """The kinds' numbers run on from one another."""
    if not len(entries):
        return entries
    kind = entries[:, Column.KIND]
    return entries[(kind >= min(kinds)) & (kind <= max(kinds))]
