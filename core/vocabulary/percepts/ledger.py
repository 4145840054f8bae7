"""Who holds what, who sits where and what is open, read from events, and the percepts of those."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ...world.arrays import Ints, Mask
from ...world.take import Event, Happened
from .conditions import Scope
from .moment import Moment
from .registry import About, built_in


@dataclass
class Ledger:
    """Things are named, and characters are rows."""

    holders: dict[str, int] = field(default_factory=dict)
    seats: dict[int, str] = field(default_factory=dict)
    opened: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, events: Iterable[Event], until: float = np.inf) -> "Ledger":
        ledger = cls()
        ledger.enter(event for event in events if event.seconds <= until)
        return ledger

    def enter(self, events: Iterable[Event]) -> None:
        for _, row, kind, name in events:
            if kind in {Happened.PICKED_UP, Happened.WAS_GIVEN, Happened.CAUGHT}:
                self.holders[name] = row
            elif kind in {Happened.PUT_DOWN, Happened.THREW, Happened.ATE}:
                self.holders.pop(name, None)
            elif kind == Happened.SAT_DOWN:
                self.seats[row] = name
            elif kind == Happened.STOOD_UP:
                self.seats.pop(row, None)
            elif kind == Happened.OPENED:
                self.opened.add(name)
            elif kind == Happened.CLOSED:
                self.opened.discard(name)


def _names(moment: Moment, word: str) -> set[str]:
    return {moment.things.name(entity) for entity in np.flatnonzero(moment.called(word)).tolist()}


@built_in("holding", About.THING)
def holding(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """It is carrying this prop"""
    holders, names = Ledger.of(moment.events, moment.now).holders, _names(moment, word)
    return np.isin(rows, [row for name, row in holders.items() if name in names])


@built_in("seated", About.ANYTHING)
def seated(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """It is sitting, on this seat if one is named"""
    seats, names = Ledger.of(moment.events, moment.now).seats, _names(moment, word)
    return np.isin(rows, [row for row, name in seats.items() if not word or name in names])


@built_in("open", About.THING)
def is_open(moment: Moment, rows: Ints, word: str, scope: Scope) -> Mask:
    """Someone has opened this door, or a door of this cupboard"""
    opened, things = Ledger.of(moment.events, moment.now).opened, moment.stage.semantics.named
    wholes = {things[name].part_of for name in opened if name in things}
    return np.full(len(rows), not _names(moment, word).isdisjoint(opened | wholes))
