"""Enters in the journal what each row is told, in terms that outlast edits to the scene."""

import zlib

import numpy as np

from ..motion.bodies import NOBODY
from ..orders.arbitration import CROWD_RANKS, REACTIVE_RANKS
from ..orders.order import HOME, Origin
from ..orders.view import View
from ..vocabulary.things import NOTHING
from ..world.arrays import Floats, Ints
from ..world.clips import NO_CLIP
from ..world.clock import STEP
from ..world.journal import Entry, no_entries

HURRY_STEPS = 20  # to which a factor on speed is rounded
OWN_BUSINESS = 0
"""The digest of whatever a crowd tells its own members."""


class JournalWriter:
    def __init__(self, count: int) -> None:
        self._digests: dict[int, int] = {}
        """By an order's number."""
        self._is_told = np.zeros(count, dtype=bool)
        """A member's present order is not its crowd's own."""
        self._gesture = np.full(count, NO_CLIP)
        self._hurry: Floats = np.ones(count)

    def note(self, view: View, rows: Ints) -> Ints:
        """Call with those who have just taken up orders. Returns the step's entries."""
        entries = [self._note_orders(view, rows)] if len(rows) else []
        if len(view.log.purposes) or (view.bodies.hurry != self._hurry).any():
            entries.append(self._note_manners(view))
        return np.vstack(entries) if entries else no_entries()

    def _note_orders(self, view: View, rows: Ints) -> Ints:
        orders, arbiter = view.orders, view.arbiter
        is_told = ~arbiter.is_held_by(CROWD_RANKS, rows)
        is_told &= (view.bodies.crowd[rows] == NOBODY) | (arbiter.holder[rows] >= 0)
        is_news = is_told | self._is_told[rows]
        self._is_told[rows] = is_told
        rows, is_told = rows[is_news], is_told[is_news]
        numbers, which = np.unique(orders.index[rows], return_inverse=True)
        digests = np.array([self._digest(view, each) for each in numbers.tolist()], dtype=np.int32)
        steps_left = np.nan_to_num(orders.column("arrive", rows) / STEP - view.step)
        value = digests[which] ^ np.rint(steps_left).astype(np.int32)
        return view.log.journal.add(
            rows,
            np.where(arbiter.is_held_by(REACTIVE_RANKS, rows), Entry.CHOSE, Entry.TOLD),
            np.where(is_told, value, OWN_BUSINESS),
            np.where(is_told, orders.about[rows], NOTHING),
            np.where(is_told, view.things.of_targets(orders.prop[rows]), NOTHING),
            _points(view, rows) * is_told[:, None],
        )

    def _digest(self, view: View, number: int) -> int:
        """Of all in an order but what other columns say, with its numbers as names."""
        if number not in self._digests:
            order = view.orders.book[number]
            clip = view.log.purposes[order.clip] if order.clip != NO_CLIP else ""
            blend = view.styles.blends[order.blend] if order.blend >= 0 else ""
            plain = order._replace(target=HOME, arrive=0, clip=0, blend=0, origin=Origin())
            self._digests[number] = _digest_of((_rounded(plain), clip, blend))
        return self._digests[number]

    def _note_manners(self, view: View) -> Ints:
        gesture = np.full(len(self._gesture), NO_CLIP)
        for rank, layer in view.arbiter.layers.items():
            if rank not in CROWD_RANKS:
                np.copyto(gesture, layer.gesture, where=layer.gesture != NO_CLIP)
        hurry = view.bodies.hurry.copy()
        rows = np.flatnonzero((gesture != self._gesture) | (hurry != self._hurry))
        self._gesture, self._hurry = gesture, hurry
        if not len(rows):
            return no_entries()
        names = np.array([*map(_digest_of, view.log.purposes), 0], dtype=np.int32)
        value = names[gesture[rows]] ^ np.rint(hurry[rows] * HURRY_STEPS).astype(np.int32)
        return view.log.journal.add(rows, Entry.MANNER, value)


def _points(view: View, rows: Ints) -> Floats:
    """The point that came with each order, or else where its target is, unless that moves."""
    things, about, point = view.things, view.orders.about[rows], view.orders.point[rows]
    has_own = (point != things.position[rows]).any(axis=1)
    is_placed = (about >= things.first_target) & ~things.velocity[about].any(axis=1)
    return np.where(has_own[:, None], point, things.position[about] * is_placed[:, None])


def _rounded(value: object) -> object:
    """Blender's own numbers have seven digits."""
    if isinstance(value, tuple):
        return tuple(map(_rounded, value))
    return round(float(value), 3) + 0.0 if isinstance(value, int | float | np.number) else value


def _digest_of(value: object) -> int:
    return zlib.crc32(repr(value).encode()) >> 1
