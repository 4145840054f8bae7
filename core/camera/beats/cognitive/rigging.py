"""The cameras and lamps that a program places for itself."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....world.arrays import Floats, dot, length, unit
from ....world.smoothing import resampled
from ...footage import Footage
from ...optics import Views, aimed

JUMP = 0.25  # of the distance to what it looks at, in one tick
SWING = np.cos(np.radians(25))  # in one tick


class Stand(NamedTuple):
    """The camera during one tick."""

    frames: range
    look_from: Floats
    look_at: Floats
    lens: float
    reason: str
    """The action that put it there, and any actors that it named."""


class PlacedShot(NamedTuple):
    frames: range
    views: Views
    look_at: Floats
    """By frame."""
    reason: str


class LampKey(NamedTuple):
    frames: range
    position: Floats
    target: Floats
    brightness: float


@dataclass
class Rig:
    shots: list[PlacedShot] = field(default_factory=list)
    lamps: dict[str, list[LampKey]] = field(default_factory=dict)
    """By job: one for each tick in which it is placed, in order."""

    def add_camera(self, footage: Footage, stands: list[Stand]) -> None:
        """A small step from one tick to the next is a move, and anything else is a cut."""
        cuts = [k for k, pair in enumerate(pairwise(stands), start=1) if _is_a_cut(*pair)]
        edges = [0, *cuts, len(stands)] if stands else []
        self.shots += [_shot(footage, stands[first:stop]) for first, stop in pairwise(edges)]


def _is_a_cut(before: Stand, after: Stand) -> bool:
    if (before.frames.stop, before.lens, before.reason) != (after.frames.start, *after[-2:]):
        return True
    sight, next_sight = before.look_at - before.look_from, after.look_at - after.look_from
    jumps = length(after.look_from - before.look_from) > JUMP * length(sight)
    return bool(jumps or dot(unit(sight), unit(next_sight)) < SWING)


def _shot(footage: Footage, stands: list[Stand]) -> PlacedShot:
    frames = range(stands[0].frames.start, stands[-1].frames.stop)
    ends = np.array([(stand.look_from, stand.look_at) for stand in stands])
    given = np.array([stand.frames.start for stand in stands], dtype=float)
    position, look_at = resampled(ends, given, np.array(frames, dtype=float)).swapaxes(0, 1)
    centre = np.zeros(len(frames))
    views = aimed(position, look_at, centre, centre, centre + stands[0].lens, footage.gate)
    return PlacedShot(frames, views, look_at, stands[0].reason)
