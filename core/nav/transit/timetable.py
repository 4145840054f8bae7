"""The stops at which one can be taken somewhere, and the quickest journey by them."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, length, shifted, unit
from ...world.berths import ASHORE, Berths
from ...world.clock import STEP
from ...world.escalators import Escalator
from ...world.riding import CLIMB_RISE, CLIMB_SECONDS
from ..decks import Landing
from ..solids import Solids
from .ladders import Ladder

SAME_STOP = 0.5  # metres
APRON = 1.1  # metres from where one stands on an escalator to the floor before or after it
KERB = 0.6  # metres of height between the two
BOARDING, ALIGHTING = 2.5, 1.5  # seconds of a deck's stay that each needs
BOTHER = {Ladder: 12.0, Escalator: -6.0, int: 4.0}
"""The seconds of walking that it is worth to avoid each. An `int` is a deck."""


class Stop(NamedTuple):
    point: Floats
    outward: Floats
    """Away from what is boarded there."""
    way: Ladder | Escalator | int
    """A deck is known by its number."""
    leads_to: int | None = None
    """The stop at the far end of a ladder or an escalator."""


class Leg(NamedTuple):
    """The first thing to do about a journey."""

    stop: int
    dock: int = -1
    """Of a deck, at which to board it; or to leave it, for one who is aboard."""
    is_aboard: bool = False


class Journey(NamedTuple):
    """In seconds from now, by stop. A way that cannot be walked takes for ever."""

    to_stops: Floats
    between_stops: Floats
    from_stops: Floats
    on_foot: float
    deck: int
    goals_deck: int
    may_use: tuple[type, ...]


class Timetable:
    def __init__(
        self,
        ways: list[Ladder | Escalator],
        berths: Berths | None,
        landings: list[list[list[Landing]]],
        solids: Solids,
    ) -> None:
        self.stops: list[Stop] = []
        self._docks = berths.docks if berths else []
        self._calls = [
            [sorted({self._stop_for(deck, each) for each in own}) for own in docks]
            for deck, docks in enumerate(landings)
        ]
        """By deck and dock: its stops."""
        for way in ways:
            self.stops += _stops_of(way, len(self.stops), solids)

    def __deepcopy__(self, memo: dict[int, object]) -> "Timetable":
        return self

    def plan(self, journey: Journey, step: int) -> tuple[bool, Leg | None]:
        """Whether there is any way, and how it begins unless that is only by walking."""
        order, seen = count(), set()
        queue: list[tuple[float, int, float, int | None, bool, Leg | None]] = []

        def offer(
            cost: float, at: float, stop: int | None, has_got_off: bool, leg: Leg | None
        ) -> None:
            if np.isfinite(cost):
                heapq.heappush(queue, (cost, next(order), at, stop, has_got_off, leg))

        if journey.deck == ASHORE:
            offer(journey.on_foot, 0, None, False, None)
            for stop, seconds in enumerate(journey.to_stops.tolist()):
                offer(seconds, seconds, stop, False, None)
        for dock, stop, at in self._exits(journey.deck, step, 0.0):
            offer(at, at, stop, True, Leg(stop, dock, is_aboard=True) if at else None)
        while queue:
            cost, _, at, number, has_got_off, leg = heapq.heappop(queue)
            if number is None:
                return True, leg
            if (number, has_got_off) in seen:
                continue
            seen.add((number, has_got_off))
            if has_got_off:
                offer(cost + journey.from_stops[number], at, None, False, leg)
                for other, seconds in enumerate(journey.between_stops[number].tolist()):
                    offer(cost + seconds, at + seconds, other, False, leg)
            elif isinstance(way := self.stops[number].way, journey.may_use):
                for first, then, to in self._rides(number, step, at, journey.goals_deck):
                    offer(
                        cost + max(then - at + BOTHER[type(way)], 0), then, to, True, leg or first
                    )
        return False, None

    def _rides(
        self, number: int, step: int, at: float, goals_deck: int
    ) -> Iterator[tuple[Leg, float, int | None]]:
        """From a stop: how, until when, and to which other, or with none, to the goal."""
        _, _, way, leads_to = self.stops[number]
        if not isinstance(way, int):
            if leads_to is not None:
                yield Leg(number), at + _seconds_on(way), leads_to
            return
        for dock, (steps, _) in enumerate(self._docks[way]):
            ready = max(at, (steps.start - step) * STEP) + BOARDING
            if number in self._calls[way][dock] and ready <= (steps.stop - step) * STEP:
                if way == goals_deck:
                    yield Leg(number, dock), ready, None
                for _, stop, then in self._exits(way, step, ready):
                    yield Leg(number, dock), then, stop
                return

    def _exits(self, deck: int, step: int, at: float) -> Iterator[tuple[int, int, float]]:
        """For one who is aboard from some time: the docks and stops to leave at, and when."""
        for dock, (steps, _) in enumerate(self._docks[deck] if deck != ASHORE else ()):
            then = max(at, (steps.start - step) * STEP)
            if then + ALIGHTING <= (steps.stop - step) * STEP:
                yield from ((dock, stop, then) for stop in self._calls[deck][dock])

    def _stop_for(self, deck: int, landing: Landing) -> int:
        for number, stop in enumerate(self.stops):
            if stop.way == deck and length(stop.point - landing.ashore) < SAME_STOP:
                return number
        self.stops.append(Stop(landing.ashore, landing.outward, deck))
        return len(self.stops) - 1


def _seconds_on(way: Ladder | Escalator) -> float:
    if isinstance(way, Escalator):
        return way.seconds
    return float(np.ptp(way.ends[:, 2]) / CLIMB_RISE * CLIMB_SECONDS)


def _stops_of(way: Ladder | Escalator, first: int, solids: Solids) -> list[Stop]:
    if isinstance(way, Ladder):
        foot, top = way.stops
        return [Stop(foot, way.outward, way, first + 1), Stop(top, -way.outward, way, first)]
    outward = unit(np.diff(way.ends[:, :2], axis=0)) * np.array([[-1], [1]])
    points = shifted(way.ends, outward * APRON)
    points[:, 2] = solids.floor_near(points, KERB, KERB)
    if np.isnan(points).any():
        return []
    return [Stop(points[0], outward[0], way, first + 1), Stop(points[1], outward[1], way)]
