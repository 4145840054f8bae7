"""Aims, which verbs give to the navigators, and the guidance that those give back."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..motion.bodies import NOBODY, Bodies, Preferred
from ..vocabulary.things import NOTHING
from ..world.arrays import Floats, Ints, Mask


class Course(IntEnum):
    """All that a navigator knows how to do."""

    STAND = 0
    """Keep to its mark."""
    TO_TARGET = 1
    """Take an arrival slot at a target that stands still, or with none, go to the origin."""
    ALONG_CURVE = 2
    TO_POINT = 3
    """Head for a point that may move, round whatever is in the way."""
    STRAIGHT = 4
    """Head for a point that is known to be in plain sight."""
    AWAY = 5
    """Get clear of a point."""
    FREE = 6
    """Take the aim's velocity as it is."""
    ALONG_LANES = 7
    """Drive about. It is only for vehicles."""


class Aim(NamedTuple):
    """What some rows are to do. Each field has one value for all, or one for each row.

    One that is left out stays as it was. Points are in space: of the feet for a walker, and of
    the middle for one who is aloft.
    """

    course: Ints | int = Course.STAND
    point: Floats | None = None
    distance: Floats | None = None
    """Short of the point at which to stop, from it to be safe, or to either side of a curve."""
    lead: Floats | None = None
    """From the point to where it heads while the way is straight, so as to cut it off."""
    speed: Floats | None = None
    brakes: Mask | bool | None = None
    """Whether to slow down for the point."""
    heading: Floats | None = None
    """Which way to face when not going anywhere."""
    quarry: Ints | int | None = None
    """A body that it need not avoid."""
    is_exact: bool | None = None
    """It must stand on its very mark, so even a crowd's member has a route of its own."""
    in_ranks: Mask | bool | None = None
    """A formation goes to a point as one. It always does to a target, and along a curve."""
    preferred: Preferred | None = None
    """By the row of every body: how a style would move. It holds while the way is straight."""


class Aims:
    """Every row's aim, and what its order settled for as long as it lasts."""

    def __init__(self, bodies: Bodies) -> None:
        count, positions = len(bodies), bodies.position
        self.course = np.full(count, Course.STAND, dtype=np.int8)
        self.point, self.lead = positions.copy(), np.zeros((count, 3))
        self.distance, self.speed = np.zeros(count), bodies.speed.copy()
        self.brakes = np.ones(count, dtype=bool)
        self.heading = np.full(count, np.nan)
        self.quarry = np.full(count, NOBODY)
        self.is_exact, self.is_styled, self.is_fresh = np.zeros((3, count), dtype=bool)
        self.in_ranks = np.zeros(count, dtype=bool)
        self.preferred = Preferred.none(count)

        self.target = np.full(count, NOTHING)
        """An entity. It outlasts the order, since latecomers look for who came before."""
        self.origin = positions.copy()
        """It stands in for a target where there is none."""
        self.asked_speed = np.zeros(count)
        self.deadline = np.full(count, np.nan)
        self.laps = np.ones(count, dtype=int)
        self.flies, self.explains = np.zeros((2, count), dtype=bool)
        self.waypoints: dict[int, Floats] = {}
        """By row: those that a single walker has yet to pass."""
        self.marks: dict[int, Floats] = {}
        """By row: where it is to stand, in place of where its target would have it."""

    def set(self, rows: Ints, aim: Aim) -> None:
        own = slice(None) if len(rows) == len(self.course) else rows
        for name, value in zip(aim._fields[:-1], aim[:-1], strict=True):
            if value is not None:
                getattr(self, name)[own] = value
        if aim.preferred:
            self.preferred.take_from(aim.preferred, own)
            self.is_styled[own] = True

    def are(self, course: Course) -> Mask:
        return self.course == course.value


class Brief(NamedTuple):
    """What an order settles about the travel of some rows. Each field is by row."""

    target: Ints
    origin: Floats
    asked_speed: Floats
    """Zero is its own."""
    deadline: Floats
    """The second at which to arrive, or NaN."""
    laps: Ints
    flies: Mask
    """One that can fly takes off."""
    explains: Mask
    """Where there is no way, it is worth finding out why."""


class Guidance:
    """By row: where the navigators send each at this step."""

    def __init__(self, count: int) -> None:
        self.direction = np.zeros((count, 3), order="F")
        self.most_speed = np.full(count, np.inf)
        self.horizon = np.full(count, np.nan)
        """How far ahead it minds others, if that is not the rest of its way."""
        self.arrived = np.zeros(count, dtype=bool)
        """It is at the end of its way, whether or not that led all the way there."""

    def head(self, rows: Ints, directions: Floats) -> None:
        for axis in range(directions.shape[1]):  # several times quicker than whole rows
            self.direction[:, axis][rows] = directions[:, axis]
