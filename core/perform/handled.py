"""What is done with a prop between two handovers: it is stowed, sipped from, poured or pinned."""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import UP, Floats, shortest_turn
from ..world.interactions import Manner, Use
from ..world.stage import Target
from .rotations import about, level_axes, rotate
from .uses import after, extent

SIP = np.radians(48)
FROM_THE_LIPS = 0.75  # of the prop's width
TIPS_FROM = 0.55  # of the way there


@dataclass(frozen=True, eq=False)
class Carrier:
    """A character at every step, as far as what it carries is concerned."""

    heading: Floats
    front: Floats
    """The point of its body before which it holds things."""
    mouth: Floats
    hand_aside: float = 0.0
    """How far to the right of the front a hand holds a small thing. Zero with no hands."""
    palms: Floats | None = None
    """By step and side, of one whose arms are keyed already and cannot follow the prop."""

    @property
    def axes(self) -> Floats:
        return level_axes(self.heading)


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


def let_be(path: PropPath, prop: Target, uses: list[Use], pickings: list[Use]) -> None:
    """A prop that nobody holds falls, swings, or stays pinned until it is picked up."""
    steps = len(path.turn)
    for use in uses:
        share = after(use, steps)
        lifted = next((after(each, steps) for each in pickings if each.start > use.end), 0 * share)
        if use.manner == Manner.FALL and use.start < steps:
            fallen = np.clip((np.arange(steps) - use.start) / (use.end - use.start), 0, 1) ** 2
            rests = np.arange(steps) < next((p.start for p in pickings if p.start > use.end), steps)
            path.base[:] += (np.array(use.point) - path.base[use.start]) * (fallen * rests)[:, None]
        elif use.manner == Manner.PIN:
            path.tip[:] += np.array(use.point) * (use.amount * share * (1 - lifted))[:, None]
        elif use.manner == Manner.SWING:
            path.turn[:] += (use.amount - path.turn) * share
            hinge = np.array(use.point)
            path.base[:] = hinge + rotate(about(UP, path.turn), prop.position - hinge)
