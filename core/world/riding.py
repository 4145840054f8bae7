"""Riding: the record of who was carried by what, and the places on a body where one can sit."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from .arrays import Floats, Ints, transform
from .clips import HIP, ClipSet
from .interactions import Act, Handover, Manner, Point, Sitting, Use, as_point

ASTRIDE, DRIVE = "astride", "at the wheel"
CLIMB_UP, CLIMB_DOWN = "up a ladder", "down a ladder"
GET_ON, GET_OFF = "swing up", "swing down"
"""The purposes of the clips that riders play. All keep the hips at their standing height."""
MOUNTING = 30  # steps to get on, or off
CLIMB_RISE, CLIMB_SECONDS = 0.6, 1.25  # of a cycle on a ladder; in metres, for an adult
CROTCH = 0.1  # legs below the hip joints

Placed = TypeVar("Placed", Handover, Sitting, Use, Act)
Frame = Callable[[int, int, Point | None], tuple[Floats, float] | None]
"""For a row, a step and any point: the matrix to another frame and its yaw, or None to stay."""

_AT_A_POINT = {Manner.POUR, Manner.FALL, Manner.SLIDE, Manner.GRIP, Manner.SWING}
_AT_A_POINT |= {Manner.TOUCH, Manner.POINT, Manner.GLANCE}
_ALONG_A_VECTOR = {Manner.THROW, Manner.PIN}


class Ride(NamedTuple):
    """A spell of being carried. With no deck, it takes no steps of its own meanwhile."""

    character: int
    start: int
    end: int
    """The first step at which it no longer is."""
    deck: str = ""
    """The key of the deck that it walks about on."""
    mount: int | None = None
    seat: int = 0
    """A place among its mount's seats."""
    is_left: bool = False
    """It gets down again, in the last steps."""


class Seat(NamedTuple):
    """On a mount or in a vehicle."""

    point: Point
    """Under a rider's hips, in metres forward, left and up from the ground under the body."""
    is_astride: bool = True

    def scaled(self, factor: float) -> "Seat":
        return self._replace(point=as_point(np.array(self.point) * factor))


def seat_height(clip_set: ClipSet | None) -> float:
    """From a rider's origin up to what it sits on. All but humanoids stand on that."""
    if not (clip_set and clip_set.strides and clip_set.is_person):
        return 0.0
    skeleton = clip_set.strides.skeleton
    return float(skeleton.rest[skeleton.legs[:, HIP], 2].mean() - CROTCH * skeleton.leg_length)


def seatedness(ride: Ride, steps: Ints) -> Floats:
    """From 0 beside a mount to 1 on its seat, at an even rate."""
    leaving = (ride.end - steps) / MOUNTING if ride.is_left else 1
    return np.clip(np.minimum((steps - ride.start) / MOUNTING, leaving), 0, 1)


def reframed(record: Placed, frame: Frame) -> Placed:
    """With its points in another frame."""
    if isinstance(record, Sitting):
        found = frame(record.character, record.sits, record.seat)
        return record._replace(seat=_moved(found[0], record.seat)) if found else record
    if isinstance(record, Handover):
        row = record.giver if record.taker is None else record.taker
        assert row is not None
        if not (found := frame(row, record.step, record.base)):
            return record
        turn = None if record.turn is None else record.turn + found[1]
        return record._replace(base=_moved(found[0], record.base), turn=turn)
    if isinstance(record, Act):
        found = frame(record.character, record.start, record.point)
        if not found:
            return record
        point = record.point and _moved(found[0], record.point)
        direction = record.direction and _turned(found[0], record.direction)
        return record._replace(point=point, direction=direction)
    is_placed = record.manner in _AT_A_POINT
    found = frame(record.character, record.start, record.point if is_placed else None)
    if found and (is_placed or record.manner in _ALONG_A_VECTOR):
        return record._replace(point=(_moved if is_placed else _turned)(found[0], record.point))
    return record


def _moved(matrix: Floats, point: Point) -> Point:
    return as_point(transform(matrix, np.array(point)))


def _turned(matrix: Floats, vector: Point) -> Point:
    return as_point(matrix[:3, :3] @ vector)
