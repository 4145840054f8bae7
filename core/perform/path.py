"""One character's way through a Take, as its legs must walk it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..world.arrays import UP, Floats, Mask, length
from ..world.clock import STEP
from ..world.stretches import mask_of, runs
from .rotations import about, rotate

Ground = Callable[[Floats], Floats]
"""The height of the ground near points (n, 3), or NaN where there is none."""

MARGIN = 30  # steps added at each end, so that a shot can open and close in mid-stride
STILL_SPEED = 0.02  # of the walk's speed
STILL_TURN = 0.25  # radians a second
UNDER_WAY = 0.15  # of the walk's speed, at an end of the shot
JUMP = 15.0  # times the walk's speed: it was put there
# Lengths are strides.
TURN_EFFORT = 0.3  # that a radian of turning is worth
ASIDE_EFFORT = 3.5  # times as much as going forward, since one foot cannot pass the other
FIDGET = 0.025  # is taken up by the legs, without a step
ASTRAY = 0.12  # of creeping, after which the feet catch up


@dataclass(frozen=True, eq=False)
class Path:
    """At each step, from MARGIN before the Take's first to MARGIN after its last."""

    position: Floats
    heading: Floats
    velocity: Floats
    """Forward, left and up."""
    turn_rate: Floats
    is_afoot: Mask
    is_new: Mask
    """It has just been put here, or has landed, so its feet have no places to keep."""
    is_moving: Mask
    effort: Floats
    """The strides that it has covered so far, with its turning counted in."""

    @property
    def speed(self) -> Floats:
        return length(self.velocity[:, :2])

    @classmethod
    def of(
        cls, position: Floats, heading: Floats, aloft: Mask, walk: float, stride: float
    ) -> "Path":
        """`walk` is the speed of the character's walk, and `stride` the length of its cycle."""
        position = np.concatenate(
            [_run_up(position, walk), position, _run_up(position[::-1], walk)[::-1]]
        )
        heading, is_afoot = padded(heading.astype(float)), padded(~aloft)
        moves, turns = (np.diff(each, axis=0, prepend=each[:1]) for each in (position, heading))
        is_new = (length(moves) > JUMP * walk * STEP) | (np.abs(turns) > np.pi / 2)
        is_new |= ~is_afoot | ~np.roll(is_afoot, 1)
        moves, turns = moves * ~is_new[:, None], turns * ~is_new
        own = rotate(about(UP, -heading), moves)[:, :2]
        efforts = length(own * (1, ASIDE_EFFORT)) / stride + TURN_EFFORT * np.abs(turns)
        going = length(moves[:, :2]) > STILL_SPEED * walk * STEP
        bouts = runs(going | (np.abs(turns) > STILL_TURN * STEP))
        is_moving = mask_of(
            (b for b in bouts if efforts[b.start : b.stop].sum() > FIDGET), len(turns)
        )
        crept = np.cumsum(efforts * ~is_moving)
        crept -= np.maximum.accumulate(crept * is_moving)
        is_moving |= np.diff(crept // ASTRAY, prepend=0) > 0
        velocity = rotate(about(UP, -heading), _centred(moves)) / STEP
        rates = velocity, _centred(turns) / STEP
        return cls(position, heading, *rates, is_afoot, is_new, is_moving, np.cumsum(efforts))


def padded(values: NDArray[Any]) -> NDArray[Any]:
    return np.pad(values, [(MARGIN, MARGIN)] + [(0, 0)] * (values.ndim - 1), mode="edge")


def _run_up(position: Floats, walk: float) -> Floats:
    """Where it would have been before, had it gone on as it begins."""
    first, second, third = position[np.minimum(np.arange(3), len(position) - 1)].astype(float)
    move = second - first
    speeds = length(np.array([move, 2 * move - (third - second)])) / STEP
    is_under_way = speeds.min() > UNDER_WAY * walk and speeds.max() < JUMP * walk
    return first + np.arange(-MARGIN, 0)[:, None] * move * is_under_way


def _centred(changes: Floats) -> Floats:
    return (changes + np.concatenate([changes[1:], changes[-1:]])) / 2
