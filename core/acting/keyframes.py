"""Pose-to-pose animation that fits any humanoid, since hands and feet are placed and not turned.

Angles are degrees of (pitch, roll, yaw): positive bows, tilts to the left and turns to the left.
A hand's or a foot's vectors are (forward, outward, up), so that one serves for either side.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, smoothstep
from ..world.clock import STEP

Triple = tuple[float, float, float]
ZERO = (0.0, 0.0, 0.0)
AHEAD, BACK, OUT, IN = (1.0, 0, 0), (-1.0, 0, 0), (0, 1.0, 0), (0, -1.0, 0)
ABOVE, BELOW = (0, 0, 1.0), (0, 0, -1.0)
SWAY_FADE = 0.15  # seconds
ON_ITS_BACK = -45  # degrees of the hips' pitch, beyond which a body is lying

# What a hand is placed from, if not from a landmark of the skin.
SHOULDER = "shoulder joint"
FLOOR = "floor"
"""Under the hips."""
CLASP = "clasp"
"""Where it meets the partner's hand."""
TARGET = "target"
"""The thing or the part that the act names. Vectors are (along, outward, off) its surface."""


class Shape(NamedTuple):
    """Of a hand: how far each digit is curled, from 0 to 1, and what it touches with."""

    curls: tuple[float, float, float, float, float]
    tip: float = 1.0
    """In distances from the wrist to the middle of the palm. Beyond 1, it is not the palm."""


OPEN = Shape((0, 0.02, 0.02, 0.04, 0.06))
LOOSE = Shape((0.2, 0.14, 0.2, 0.26, 0.32))
GRIP = Shape((0.6, 0.45, 0.5, 0.55, 0.6))
PINCH = Shape((0.75, 0.45, 0.55, 0.8, 0.9), tip=1.6)
FIST = Shape((1, 1, 1, 1, 1), tip=1.35)
INDEX = Shape((0.9, 0, 1, 1, 1), tip=2.05)


class Hand(NamedTuple):
    at: str = SHOULDER
    offset: Triple = ZERO
    """In arm lengths, along the chest's axes."""
    palm: Triple | None = None
    """The way that it faces. With none, it lies on the surface that it is at."""
    shape: Shape = LOOSE
    fingers: Triple | None = None
    """The way that they point. With none, the wrist is as straight as the palm allows."""
    elbow: float = 20.0
    """Degrees outward from hanging."""
    is_theirs: bool = False
    """The landmark is the partner's."""

    @property
    def reaches_out(self) -> bool:
        """Whether it goes to something other than its own body."""
        return self.is_theirs or self.at in (CLASP, TARGET)


class Pose(NamedTuple):
    """What is laid over the clips. A hand that it does not place is left to them."""

    shift: Triple = ZERO
    """Of the hips, in leg lengths: forward, left and up."""
    hips: Triple = ZERO
    spine: Triple = ZERO
    head: Triple = ZERO
    shoulders: Triple = ZERO
    """Degrees forward, outward and up."""
    left_foot: Triple = ZERO
    right_foot: Triple = ZERO
    """In leg lengths. A foot that moves over the floor is lifted for it."""
    left_ankle: Triple = ZERO
    right_ankle: Triple = ZERO
    carried: Triple = ZERO
    """How far a prop in its hands is moved, in arm lengths."""
    knees: float = 0.0
    """Degrees apart."""
    close: float = 0.0
    """From 0 to 1: how far it has stepped up to its partner."""
    onto: float = 0.0
    """Likewise, how far its hips are on the act's point."""
    along: float = 0.0
    """Likewise, how far its body has turned to the act's direction, and its feet gone with it."""
    left: Hand | None = None
    right: Hand | None = None
    face: Mapping[str, float] = {}
    """By ARKit's names. One without its side sets both."""

    def with_hands(self, hand: Hand) -> "Pose":
        return self._replace(left=hand, right=hand)

    def with_feet(self, foot: Triple, ankle: Triple = ZERO) -> "Pose":
        return self._replace(left_foot=foot, right_foot=foot, left_ankle=ankle, right_ankle=ankle)


REST = Pose()


class Sway(NamedTuple):
    """A sine on one of a Pose's vectors, or on a hand's offset, while the hold lasts."""

    field: str
    amount: Triple
    hertz: float
    lag: float = 0.0
    """In periods."""


def both_hands(amount: Triple, hertz: float, lag: float = 0.0) -> tuple[Sway, Sway]:
    """`lag` is the left's behind the right's."""
    return Sway("right", amount, hertz), Sway("left", amount, hertz, lag)


@dataclass(frozen=True, eq=False)
class Keyframes:
    poses: dict[float, Pose]
    """By their seconds, from 0."""
    hold: tuple[float, float] | None = None
    """Two like poses. What is between them repeats for as long as the act is to last."""
    sways: tuple[Sway, ...] = ()
    stand_off: float = 0.0
    """Arms from the thing that it is done at, if further than one would stand to handle that."""

    @classmethod
    def held(cls, pose: Pose, seconds: float, *sways: Sway, ease: float = 0.6) -> "Keyframes":
        """Into one pose, and out of it."""
        leaves = seconds - ease
        return cls({0: REST, ease: pose, leaves: pose, seconds: REST}, (ease, leaves), sways)

    @property
    def seconds(self) -> float:
        return max(self.poses)

    @property
    def entry_steps(self) -> int:
        return round((self.hold[0] if self.hold else self.seconds) / STEP)

    @property
    def exit_steps(self) -> int:
        return round((self.seconds - self.hold[1]) / STEP) if self.hold else 0

    def times(self, steps: int) -> tuple[Floats, Floats]:
        """For an act of so many steps: the keys' time at each, and how much the sways show."""
        now, seconds = np.arange(steps + 1) * STEP, steps * STEP
        first, last = self.hold or (0, self.seconds)
        held = seconds - first - (self.seconds - last)
        if self.hold is None or held <= 0:
            times = now * self.seconds / max(seconds, STEP)
            return times, smoothstep(np.minimum(times - first, last - times) / SWAY_FADE)
        rounds = max(round(held / (last - first)), 1)
        looped = first + (now - first) / held * rounds % 1 * (last - first)
        times = np.select(
            [now < first, now < first + held], [now, looped], now - seconds + self.seconds
        )
        return times, smoothstep(np.minimum(now - first, first + held - now) / SWAY_FADE)
