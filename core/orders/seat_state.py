"""The seats that members have to themselves, and how far each is with getting in or out."""

from enum import IntEnum

import numpy as np

from ..nav.router import Walker
from ..nav.surface import Surface
from ..vocabulary.things import NOTHING
from ..world.arrays import Ints, Mask
from .seat_rows import Files, Places


class Phase(IntEnum):
    AWAY = 0
    """From here on it is held, since no navigator knows the way along a row."""
    SEATED = 1
    RISING = 2
    SITTING_DOWN = 3
    STANDING = 4
    ENTERING = 5
    LEAVING = 6


class OwnSeats:
    def __init__(self, count: int) -> None:
        flat, points = np.zeros(0), np.zeros((0, 3))
        self.places = Places(points, points, flat, flat.astype(object), flat.astype(bool))
        self.is_reserved = np.zeros(0, dtype=bool)
        """By seat. The others are left empty."""
        self._in_rows = np.zeros(0, dtype=bool)
        self._files: Files | None = None
        self.seat = np.full(count, NOTHING)
        """By row, as are the rest: its place among the seats."""
        self.phase = np.full(count, Phase.AWAY, dtype=np.int8)
        self.since, self.until = np.zeros((2, count), dtype=np.int32)
        """The steps between which it rises or sits down."""
        self.station, self.kept_waiting = np.zeros((2, count))
        self.makes_way = np.zeros(count, dtype=bool)
        """It steps out into the aisle, for one who sat further in."""

    @property
    def is_in(self) -> Mask:
        return self.phase != Phase.AWAY.value

    @property
    def is_in_between(self) -> Mask:
        return self.are(Phase.RISING) | self.are(Phase.SITTING_DOWN)

    def are(self, phase: Phase) -> Mask:
        return self.phase == phase.value

    def add(self, places: Places, in_rows: bool) -> Ints:
        """Before the first step. Returns the seats' numbers."""
        first, count = len(self.is_reserved), len(places.feet)
        self.places = Places._make(map(np.concatenate, zip(self.places, places, strict=True)))
        self.is_reserved = np.append(self.is_reserved, np.zeros(count, dtype=bool))
        self._in_rows = np.append(self._in_rows, np.full(count, in_rows))
        return first + np.arange(count)

    def reserve(self, rows: Ints, seats: Ints) -> None:
        self.seat[rows], self.is_reserved[seats] = seats, True

    def files(self, surface: Surface, walker: Walker) -> Files:
        """Found when first needed, so a stand that nobody leaves needs no walkable surface."""
        if self._files is None:
            self._files = Files(self.places, self._in_rows, surface, walker)
        return self._files
