"""Turns a crowd's rows of a Take into the keys and events that are stored for them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, Mask
from ...world.packing import (
    BLOCK,
    ODOMETER,
    Keys,
    among,
    blocks,
    changes_in,
    columns_of,
    gathered,
    moves_in,
    pack,
    put_among,
)
from ...world.take import Take
from .events import Events
from .slopes import Slopes
from .troupe import FORESIGHT, Troupe

EXACT_IN_A_FLOAT = 1 << 24
"""Math nodes count exactly up to here, so no table may have more points."""
LEAST_KEYS = 12  # for each member in a chunk, since all have one at each of its ends


class Chunk(NamedTuple):
    """A run of steps, by member. It ends with the step that the next begins with."""

    first: int
    keys: Keys
    slopes: Floats | None
    """At each key."""
    plays: Events


class Played(NamedTuple):
    steps: range
    cycles: Ints
    """Each member's, as the block begins."""
    changes: list[Events]
    chunk: Chunk | None
    """If one ends here."""


class Chunker:
    """Members are known by their places among its rows, which are in order."""

    def __init__(
        self, take: Take, own: Take, rows: Ints, troupes: Sequence[Troupe], slopes: Slopes
    ) -> None:
        """`take` says where they are drawn, and `own` how they move by themselves."""
        self._take, self._own, self._rows, self._slopes = take, own, rows, slopes
        self._troupes = [(troupe, np.searchsorted(rows, troupe.rows)) for troupe in troupes]
        self._span, self._everyone = slice(rows[0], rows[-1] + 1), np.arange(len(rows))
        self.channels = [*columns_of(take), ODOMETER]
        self._odometer = np.zeros(len(rows), dtype=np.float32)
        self._playing = Events.of(self._everyone, 0)

    def played(self, places: Ints, most_keys: int) -> Iterator[Played]:
        """Each block in turn. In its chunks, members are known by some other places."""
        count, last = len(self._rows), self._take.clock.steps - 1
        room = min(max(most_keys, LEAST_KEYS * count), EXACT_IN_A_FLOAT - (BLOCK + 2) * count)
        self._play(range(1))
        keys, plays, first, was_busy = list[Keys](), list[Events](), 0, np.ones(count, dtype=bool)
        for steps in blocks(last + 1):
            if steps.start == first:
                plays = [Events._make(each.copy() for each in self._playing)]
            cycles = self._playing.values[:, 0].astype(int)
            odometers, changes = self._play(steps[1:])
            plays += changes
            is_busy = self._moves(self._take, steps) | (odometers != odometers[0]).any(axis=0)
            is_busy |= self._slopes.changes_in(steps)
            # One who has just come to rest needs a key to say so.
            keyed, was_busy = np.flatnonzero(is_busy | was_busy), is_busy
            keys += pack(self._values(steps, keyed, odometers), self.channels, keyed, steps.start)
            chunk, end = None, steps[-1]
            if end == last or max(_count(keys), _count(plays)) > room:
                chunk = self._chunk(first, end, keys, plays, places)
                keys, first, was_busy = [], end, np.ones(count, dtype=bool)
            yield Played(steps, cycles, changes, chunk)

    def _play(self, steps: range) -> tuple[Floats, list[Events]]:
        """The odometers by step, from the one before these, and the changes of cycle."""
        own, before = self._own, range(steps.start - 1, steps.stop)
        stirs = self._moves(own, range(steps.start - 2, steps.stop + FORESIGHT))
        for column in (own.clip, own.present, own.aloft):
            stirs |= changes_in(column, before, self._span)[self._rows - self._span.start]
        odometers, changes = np.tile(self._odometer, (len(before), 1)), []
        for troupe, members in self._troupes:
            active, advanced, events = troupe.play(steps, stirs[members])
            put_among(odometers[1:], members[active], advanced)
            changes += [each._replace(member=members[each.member]) for each in events]
        for member, step, values in changes:
            self._playing.step[member], self._playing.values[member] = step, values
        self._odometer = odometers[-1]
        return odometers, changes

    def _moves(self, take: Take, steps: range) -> Mask:
        return moves_in(take, steps, self._span)[self._rows - self._span.start]

    def _values(self, steps: range, members: Ints, odometers: Floats) -> Floats:
        motion = gathered(self._take, steps, self._rows[members])
        return np.concatenate([motion, among(odometers, members)[None]])

    def _chunk(
        self, first: int, end: int, keys: list[Keys], plays: list[Events], places: Ints
    ) -> Chunk:
        values = self._values(range(end, end + 1), self._everyone, self._odometer[None])[:, 0]
        whole = Keys.joined([*keys, Keys.at(end, self._everyone, values, np.zeros_like(values))])
        keys.clear()
        whole = whole.where(np.argsort(places[whole.member], kind="stable"))
        slopes = self._slopes.at(whole.member, whole.step)
        plays = [each._replace(member=places[each.member]) for each in plays]
        return Chunk(
            first, whole._replace(member=places[whole.member]), slopes, Events.in_order(plays)
        )


def _count(parts: Sequence[Keys] | Sequence[Events]) -> int:
    return sum(len(each.member) for each in parts)
