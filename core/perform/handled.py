"""What happens to a prop between two handovers: it is sipped from or thrown, or it falls."""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import (
    UP,
    Floats,
    length,
    shortest_turn,
    smoothstep,
    turned,
    unit,
    unit_and_length,
)
from ..world.clock import STEP
from ..world.interactions import Handover, Manner, Use
from ..world.stacks import Placing
from ..world.stage import Target
from .rotations import about, level_axes, rotate
from .uses import after, extent

SIP = np.radians(48)
FROM_THE_LIPS = 0.75  # of the prop's width
TIPS_FROM = 0.55  # of the way there
CARRY_AHEAD, CARRY_BELOW = 0.42, 0.55  # of the arm's length, from between the shoulders
ARM_DOWN = 0.92  # of its length
UNDERARM, OVERARM, FROM_THE_CHEST = (-0.48, -0.42, -0.7), (-0.4, -0.55, 0.3), (0.35, 0, -0.7)
"""Where a prop is drawn back to, in arms' lengths from the shoulders: ahead, left and up."""
SWING, POISED = 5, 2  # steps before the release, and before that
FOLLOWS_FOR, FOLLOWS_BY = 2.5, 0.2  # steps, and metres at most


@dataclass(frozen=True, eq=False)
class Carrier:
    """A character at every step, as far as what it carries is concerned."""

    heading: Floats
    front: Floats
    """The point of its body before which it holds things."""
    mouth: Floats
    feet: Floats
    hand_aside: float = 0.0
    """How far to the right of the front a hand holds a small thing. Zero with no hands."""
    arm_length: float = 0.0
    palms: Floats | None = None
    """By step and side, of one whose arms are keyed already and cannot follow the prop."""

    @property
    def axes(self) -> Floats:
        return level_axes(self.heading)

    @property
    def hanging(self) -> Floats:
        """Between the palms, when the arms hang."""
        return self.from_shoulders(np.array([0, 0, -ARM_DOWN]))

    def from_shoulders(self, offset: Floats) -> Floats:
        """The point that is so many arms' lengths ahead, to the left and up from between them."""
        from_front = offset - np.array([CARRY_AHEAD, 0, -CARRY_BELOW])
        return np.asarray(self.front + self.axes @ from_front * self.arm_length)


@dataclass(frozen=True, eq=False)
class PropPath:
    base: Floats
    """Where the middle of its underside would be, if it were upright."""
    turn: Floats
    """Radians about the vertical, from how it stood at first."""
    tip: Floats
    """A turn about its middle after that: the axis, times the angle."""

    @classmethod
    def at_rest(cls, prop: Target, steps: int) -> "PropPath":
        return cls(np.tile(prop.position, (steps, 1)), np.zeros(steps), np.zeros((steps, 3)))

    def at(self, step: int) -> Placing:
        return Placing(self.base[step].copy(), float(self.turn[step]))

    def rest(self, step: int, base: Floats, turn: float) -> None:
        """Upright and still from a step on."""
        self.base[step:], self.turn[step:], self.tip[step:] = base, turn, 0

    def point(self, prop: Target, offset: Floats) -> Floats:
        """At each step, the point of the prop that was at first at an offset from its base."""
        middle = UP * prop.height / 2
        lever = turned(offset - middle, self.turn)
        return self.base + middle + rotate(about(*unit_and_length(self.tip)), lever)


def handle(path: PropPath, prop: Target, front: float, carrier: Carrier, uses: list[Use]) -> Floats:
    """Change the path of a prop that is carried in the right hand throughout.

    Returns, at each step, how far it has gone over to the left arm.
    """
    steps, axes = len(path.turn), carrier.axes
    in_hand, stowed = path.base.copy(), np.zeros(steps)
    for use in uses:
        if use.manner in {Manner.STOW, Manner.DRAW}:
            share, is_stowed = after(use, steps), use.manner == Manner.STOW
            offset = np.array([prop.radius / 2, max(carrier.hand_aside, prop.radius), use.amount])
            goal = carrier.front + axes @ offset if is_stowed else in_hand
            path.base[:] += (goal - path.base) * share[:, None]
            stowed += (is_stowed - stowed) * share
    for use in uses:
        if use.manner not in {Manner.EAT, Manner.DRINK, Manner.POUR}:
            continue
        share = extent(use, steps)
        tipped = np.clip((share - TIPS_FROM) / (1 - TIPS_FROM), 0, 1)[:, None] * axes[:, :, 1]
        if use.manner == Manner.POUR:
            goal = np.array(use.point)
            path.tip[:] += tipped * use.amount
            now = min(use.start, steps - 1)
            path.turn[:] += share * shortest_turn(carrier.heading[now] - front - path.turn[now])
        else:
            sips = use.manner == Manner.DRINK
            gap = min(prop.radius, prop.height) * FROM_THE_LIPS + prop.height / 4 * sips
            goal = carrier.mouth + axes[:, :, 0] * gap - UP * prop.height / 2
            path.tip[:] -= tipped * SIP * sips
        path.base[:] += (goal - path.base) * share[:, None]
    return stowed


def wind_up(
    path: PropPath, prop: Target, carrier: Carrier, throw: Use, release: Floats, has_both: bool
) -> None:
    """Draw a prop back, and swing it to where it is let go, at the speed that it flies off with."""
    steps = len(path.turn)
    swings, middle = throw.end - SWING, UP * prop.height / 2
    shoulders = carrier.from_shoulders(np.zeros(3))[min(swings, steps - 1)]
    is_high = (release + middle)[2] > shoulders[2] and carrier.arm_length
    style = FROM_THE_CHEST if has_both else OVERARM if is_high else UNDERARM
    back = carrier.from_shoulders(np.array(style)) - middle
    back += carrier.axes[:, :, 0] * prop.radius * has_both
    path.base[:] += (back - path.base) * after(throw._replace(end=swings - POISED), steps)[:, None]
    # A cubic Hermite curve from rest, which a tangent of over three times its chord would loop.
    chord = release - path.base
    way, speed = unit_and_length(np.array(throw.point) * SWING * STEP)
    tangent = way * np.minimum(speed, 3 * length(chord))[:, None]
    share = np.clip((np.arange(steps) - swings) / SWING, 0, 1)[:, None]
    path.base[:] += chord * smoothstep(share) + tangent * share**2 * (share - 1)


def follow_through(throw: Use, steps: int) -> Floats:
    """At each step, how far the hand has gone on from where it let go."""
    velocity, since = np.array(throw.point), np.maximum(np.arange(steps) - throw.end, 0)
    furthest = min(float(length(velocity)) * FOLLOWS_FOR * STEP, FOLLOWS_BY)
    return np.asarray(unit(velocity) * furthest * (1 - np.exp(-since / FOLLOWS_FOR))[:, None])


def let_be(path: PropPath, prop: Target, use: Use) -> None:
    """A prop that nobody holds flies, slides or swings, and then stays as it is."""
    steps, since, point = len(path.turn), slice(use.start, None), np.array(use.point)
    base, turn = path.at(use.start)
    eased = after(use, steps)[since]
    if use.manner == Manner.SWING:
        path.turn[since] = turn + (use.amount - turn) * eased
        path.base[since] = point + turned(prop.position - point, path.turn[since])
    elif use.manner == Manner.SLIDE:
        path.base[since] = base + (point - base) * eased[:, None]
    else:
        share = np.minimum(np.arange(steps - use.start) / max(use.end - use.start, 1), 1)
        climb = use.amount * (use.end - use.start) * STEP
        path.base[since] = base + (point - base) * share[:, None]
        path.base[since, 2] = base[2] + climb * share + (point[2] - base[2] - climb) * share**2


def ride(
    path: PropPath, prop: Target, under: PropPath, support: Target, was: Placing, step: int
) -> None:
    """From a step on, a prop goes with what it stands on, which was placed so until then."""
    base, turn = path.at(step)
    middle = UP * prop.height / 2
    offset = turned(base - was.base, -was.turn) + middle
    path.base[step:] = (under.point(support, offset) - middle)[step:]
    path.turn[step:] = turn + under.turn[step:] - was.turn
    path.tip[step:] = under.tip[step:]


def pin(path: PropPath, uses: list[Use], pickings: list[Handover]) -> None:
    """What is pinned up stays tipped until it is picked up."""
    steps = len(path.turn)
    for use in (use for use in uses if use.manner == Manner.PIN):
        share = after(use, steps)
        if taken := next((each for each in pickings if each.step > use.end), None):
            share *= 1 - after(use._replace(start=taken.step, end=taken.step + taken.reach), steps)
        path.tip[:] += np.array(use.point) * (use.amount * share)[:, None]
