"""A formation under way. A guide moves along its ribbon, and each member pursues its own place.

It narrows for what is ahead: the rear waits until its places come by. Once its front is clear it
halts there, and the column comes up to form again.
"""

from typing import NamedTuple

import numpy as np

from ...motion.crowd import LOOK_SECONDS
from ...world.arrays import Floats, Mask, approach, flat_distance, length, limit_length, ramp
from .matching import match
from .patterns import Gaps, narrowed
from .ribbon import Ribbon

LEAD = 0.6  # seconds ahead of itself at which a member aims
FURTHEST_AIM = 3.0  # metres along the ribbon
GATHERING = 0.8  # metres a second that the guide gains or loses in one
OUTER_PACE, CATCHING_UP, COMING_UP = 1.15, 1.4, 1.15  # times the pace
STRAGGLING = (0.6, 3.0)  # metres out of place, from which the guide slows, and all but stops
STRAGGLERS, SLOWEST = 90, 0.15  # the percentile that it minds, and the share that it keeps
NARROWS_FROM = (2.5, 1.3)  # metres before a gate, plus so many for each that it is too wide
WIDENS_AFTER = 0.8  # metres past a gate for each of its half width
SCRAPE = 0.1  # metres by which it may be too wide
CENTRE_FIRST = 0.45  # metres further back that one counts as, for each that it is off the line
PEELING = 1.3  # metres along for each metre across, in which one goes over to its place
WAITS_FOR = 3.0  # metres that the column's rear has to make up, at which the front has halted
IN_PLACE, OUT_OF_PLACE = 0.07, 0.17  # metres: at which one stops, and sets off again
NO_WAIT, A_STEP_BACK = 0.3, 1.2  # metres


class Steering(NamedTuple):
    """By member."""

    aim: Floats
    velocity: Floats
    heading: Floats
    amiss: Floats
    """Metres from its place. One who waits for that to come by has none."""


class March:
    """Its arrays are by member."""

    def __init__(
        self, ribbon: Ribbon, head: float, places: Floats, gaps: Gaps, near: Floats
    ) -> None:
        """`near` is about the station that each is at."""
        self.ribbon, self.head, self.station, self.speed = ribbon, head, near, 0.0
        self.places = self.full = places
        """As they are now, and with all the room that it wants."""
        self._gaps = gaps
        self._aside: Floats = np.zeros(len(places))
        self._column: Floats | None = None
        """The places that they had in a narrow, until all have come up out of that."""
        self._column_head, self._lag = head, 0.0
        self._is_placed = np.zeros(len(places), dtype=bool)

    @property
    def left(self) -> float:
        return self.ribbon.length - self.head

    @property
    def is_over(self) -> bool:
        return self.left <= 0 and self._column is None

    @property
    def rear(self) -> float:
        return float(min(self.station.min(), self.head - self.places[:, 0].max()))

    def divert(self, ribbon: Ribbon, dropped: float) -> None:
        """Onto one that begins so many metres further on."""
        self.ribbon, self.station = ribbon, self.station - dropped
        self.head, self._column_head = self.head - dropped, self._column_head - dropped

    def reform(self, places: Floats, gaps: Gaps) -> None:
        self._gaps, self._column = gaps, None
        self.places = self.full = self._queued(places)

    def steer(self, positions: Floats, pace: float) -> Steering:
        """Call at each look."""
        ribbon = self.ribbon
        self.station, self._aside = ribbon.locate(positions, self.station)
        self._fit_the_room()
        now, aside = self._due(0)
        amiss = flat_distance(ribbon.at(now, aside), positions)
        waits = self._waits(now)
        amiss[waits] = 0
        self._set_speed(pace, float(np.percentile(amiss, STRAGGLERS)))

        soon, aside = self._due(LEAD)
        keeps_still = waits & (self.station - soon > np.abs(aside - self._aside))
        station = np.where(waits, np.maximum(soon, self.station), soon)
        station = np.minimum(station, self.station + FURTHEST_AIM)
        aim = ribbon.at(station, ribbon.within_room(station, aside))
        aim[keeps_still] = positions[keeps_still]
        aim[:, 2] += positions[:, 2] - ribbon.at(self.station)[:, 2]
        offset = (aim - positions)[:, :2]
        near_enough = np.where(self._is_placed, OUT_OF_PLACE, IN_PLACE)
        self._is_placed = (length(offset) < near_enough) & ((soon == now) | keeps_still)
        velocity = limit_length(offset / LEAD, CATCHING_UP * max(pace, self.speed))
        velocity[self._is_placed] = 0
        self.head, self._column_head = self._heads(LOOK_SECONDS)
        return Steering(aim, velocity, ribbon.heading_at(self.station), amiss)

    def _waits(self, due: Floats) -> Mask:
        """Who is ahead of its place, and need not go back since that will come by."""
        is_coming = self._due(LEAD)[0] > due
        waits = self.station - due > np.where(is_coming, NO_WAIT, A_STEP_BACK)
        if self.places is self.full:
            waits &= self.station < self.ribbon.length - self.places[:, 0] + NO_WAIT
        return waits

    def _queued(self, places: Floats) -> Floats:
        """Dealt out so that those nearest the line go first, if they are narrower."""
        standing = np.column_stack([self.head - self.station, self._aside])
        if np.abs(places[:, 1]).max() < np.abs(self._aside).max() - self._gaps.aside:
            standing[:, 0] += CENTRE_FIRST * np.abs(self._aside)
        return places[match(standing, places, self._gaps.aside)]

    def _heads(self, seconds: float) -> tuple[float, float]:
        """Where the front and the column's head will be."""
        way = self.speed * seconds
        share = 1 if self._column is None else max(1 - self._lag / WAITS_FOR, 0) / COMING_UP
        return min(self.head + way * share, self.ribbon.length), self._column_head + way

    def _due(self, seconds: float) -> tuple[Floats, Floats]:
        """Each one's station, and how far to the left it is to be."""
        head, column_head = self._heads(seconds)
        station, aside = head - self.places[:, 0], self.places[:, 1]
        if self._column is not None:
            behind = np.maximum(station - (column_head - self._column[:, 0]), 0)
            across = self._column[:, 1] - aside
            aside = aside + across * ramp(behind, 0, PEELING * np.abs(across) + NO_WAIT)
            station = station - behind
        return station, self.ribbon.within_room(station, aside)

    def _set_speed(self, pace: float, straggling: float) -> None:
        station, aside = self._due(0)
        onward = self.ribbon.at(station + 1, aside)
        stretch = float(flat_distance(onward, self.ribbon.at(station, aside)).max())
        wanted = pace * min(OUTER_PACE / stretch, 1 if self._column is None else COMING_UP)
        wanted *= 1 - (1 - SLOWEST) * float(
            np.clip(np.interp(straggling, STRAGGLING, (0, 1)), 0, 1)
        )
        speed = float(approach(np.array(self.speed), np.array(wanted), GATHERING * LOOK_SECONDS))
        if self._column is None:
            speed = min(speed, float(np.sqrt(2 * GATHERING * max(self.left, 0))))
        self.speed = speed

    def _fit_the_room(self) -> None:
        if self._column is not None:
            self._lag = float(
                (self.head - self.places[:, 0] - self._column_head + self._column[:, 0]).max()
            )
            self._column = self._column if self._lag > 0 else None
        wanted, has = (float(np.abs(each[:, 1]).max()) for each in (self.full, self.places))
        is_narrow = self.places is not self.full
        ahead, room = (
            self.ribbon.stations - self.head,
            np.minimum(self.ribbon.left, self.ribbon.right),
        )
        tight = (room < wanted - SCRAPE) & (
            ahead < NARROWS_FROM[0] + NARROWS_FROM[1] * (wanted - room)
        )
        clears_in = WIDENS_AFTER * wanted * (self.left > 0)
        tight &= ahead > (
            -self.full[:, 0].max() - clears_in if is_narrow else -self.full[:, 0].max()
        )
        if tight.any() and room[tight].min() < has - SCRAPE:
            places, is_a_column = narrowed(self.full, float(room[tight].min()), self._gaps)
            self.places, self._column = self._queued(places) if is_a_column else places, None
        elif is_narrow and not tight.any():
            self._column, self._column_head, self._lag = self.places, self.head, WAITS_FOR
            self.places = self.full = self.full[match(self.places, self.full, self._gaps.aside)]
