"""The Intelligent Camera: it watches for one to come near another, or to be far from it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from ...vocabulary.percepts import Moment, Replay, Scope, nearest
from ...vocabulary.things import NOTHING
from ...world.arrays import Ints, Mask
from ...world.messages import Level, Message
from ...world.stretches import as_slice
from ..brief import Watch
from ..footage import Footage
from ..idioms import Occasion
from ..naming import Names
from ..vocabulary import Rule
from .beat import Beat, Duty
from .crowds import party_of

EVENT = 2.6
NEAR, FAR_FROM_EVENT = 2.0, 10.0  # metres
LOOKS_EVERY = 0.25  # seconds
LINGERS, ONSET = 0.75, 1.5  # seconds
MOST_OBSERVERS = 200

Sighting = tuple[int, int]
"""Who it holds for, and the nearest of what it is near or far from."""


def event_beats(
    footage: Footage, names: Names, watches: list[Watch], messages: list[Message]
) -> Iterator[Beat | Duty]:
    if not watches:
        return
    lookouts = [_Lookout(footage, names, watch) for watch in watches]
    # The Stage's props have their own tracks, so the handovers need not be replayed.
    replay = Replay(footage.stage, replace(footage.take, handovers=()))
    every = footage.frames(LOOKS_EVERY)
    for frame in range(0, footage.count, every):
        moment = replay.moment(int(footage.steps[frame]))
        for lookout in lookouts:
            lookout.look(moment)
    for watch, lookout in zip(watches, lookouts, strict=True):
        if not any(lookout.sightings):
            text = f"{watch.where}: {lookout.phrase} never happens. Try another distance."
            messages.append(Message(Level.INFO, text))
        yield from lookout.beats(every)


class _Lookout:
    def __init__(self, footage: Footage, names: Names, watch: Watch) -> None:
        self._footage, self._watch = footage, watch
        self._watched = names.bodies(watch.who, watch.where)
        rows = np.flatnonzero(self._watched)
        self._rows = rows[:: -(-len(rows) // MOST_OBSERVERS)]
        self._wanted = names.mask(watch.whom, watch.where)
        self._one_by_one = names.is_of_individuals(watch.who)
        self._shuns_its_own = not self._one_by_one or names.is_any_group(watch.whom)
        by_group = names.is_any_group(watch.who) or names.is_any_group(watch.whom)
        self._party = _parties_of(footage, by_group)
        self._distance = watch.distance or (NEAR if watch.near else FAR_FROM_EVENT)
        self._relation = "is near" if watch.near else "is far from"
        self.phrase = f'"{watch.who} {self._relation} {watch.whom}"'
        self.sightings: list[Sighting | None] = []

    def look(self, moment: Moment) -> None:
        """It stays with the one that it is watching for as long as the event holds for that one."""
        rows = self._rows[moment.present[self._rows]]
        found, gap = np.full(len(rows), NOTHING), np.full(len(rows), np.inf)
        holds = np.zeros(len(rows), dtype=bool)
        for own, wanted in self._parties(moment, rows):
            found[own], gap[own] = nearest(moment, rows[own], wanted, Scope(hidden=False))
            near = gap[own] <= self._distance
            is_group = rows[own][0] >= self._footage.singles and not self._one_by_one
            holds[own] = near if self._watch.near else ~(near.any() if is_group else near)
        holds &= found != NOTHING
        if not holds.any():
            self.sightings.append(None)
            return
        last = self.sightings[-1] if self.sightings else None
        is_last = rows == (last[0] if last else NOTHING)
        best = np.where(holds, np.where(is_last, -1, gap), np.inf).argmin()
        self.sightings.append((int(rows[best]), int(found[best])))

    def beats(self, every: int) -> Iterator[Beat | Duty]:
        footage, start = self._footage, 0
        for _, alike in groupby(self.sightings, key=lambda each: each and each[0]):
            sightings = list(alike)
            frames = footage.around(range(start, start + every * len(sightings)), 0, LINGERS)
            start += every * len(sightings)
            if sightings[0] is None:
                continue
            row, found = sightings[0]
            reason = f"{footage.name(row)} {self._relation} {footage.name(found)}"
            other = found if self._watch.near and not footage.is_thing(found) else None
            is_group = row >= footage.singles and not self._one_by_one
            own = self._rows[self._party[self._rows] == self._party[row]]
            group = party_of(footage, own, frames) if is_group else ()
            yield Beat(Occasion.EVENT, frames, EVENT, reason, row, other, group)
            yield Duty(row, frames[: footage.frames(ONSET)], Rule.ACTION_SEEN)

    def _parties(self, moment: Moment, rows: Ints) -> Iterator[tuple[Mask, Mask]]:
        """The singles, and each group, with what they look for. A group is not near itself."""
        parties = self._party[rows]
        for party in np.unique(parties):
            wanted, own = self._wanted & moment.present, self._party == party
            if party != NOTHING and self._shuns_its_own:
                wanted[: len(own)] &= ~(own if self._one_by_one else own & self._watched)
            yield parties == party, wanted


def _parties_of(footage: Footage, by_group: bool) -> Ints:
    """By row: a number for each crowd, or for each of its named groups. Singles have none."""
    stage = footage.stage
    parties = np.array(stage.casting)
    parties[: footage.singles] = NOTHING
    for number, rows in enumerate(stage.groups.values() if by_group else (), len(stage.directed)):
        parties[as_slice(rows)] = number
    return parties
