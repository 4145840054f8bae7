"""Where each prop is at every step, and where its holders' hands should be.

The prop's path comes first and the hands follow it, so it cannot jump when it changes hands.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..world.arrays import Floats
from ..world.business import Handover
from ..world.stage import Target
from .arrays import UP, body_axes, smoothstep

LIFT = 0.04  # metres by which a prop rises clear of what it stood on
DWELL = 2  # steps for which it is held still as it changes hands
ONE_HANDED = 0.11  # metres from its middle to its side, at most
PALM = 0.015  # metres from the hand's bone to its skin
SIDES = np.array([1.0, -1.0])


@dataclass(frozen=True, eq=False)
class Carrier:
    """A character at every step, as far as what it carries is concerned."""

    heading: Floats
    front: Floats
    """The point of its body before which it holds things."""
    hand_aside: float = 0.0
    """How far to the right of that a hand holds a small thing. Zero with no hands."""


@dataclass(frozen=True, eq=False)
class PropPath:
    base: Floats
    turn: Floats
    """Radians about the vertical, from how it stood at first. It always stays upright."""


@dataclass(frozen=True, eq=False)
class Grasp:
    """One spell of holding a prop, as arrays of (steps, hands, ...)."""

    palms: Floats
    weights: Floats
    """From 0, where the clips have the hand, to 1 on the prop."""


def nearness(handover: Handover, steps: int) -> Floats:
    """At each step: 1 as the prop changes hands, easing to 0 before and after."""
    apart = np.abs(np.arange(steps) - handover.step)
    return smoothstep((handover.reach - apart) / (handover.reach - DWELL))


def grip_on(prop: Target, turn: float, heading: float) -> tuple[Floats, Floats]:
    """From a prop's base to each palm, in the holder's space, and which of the two are used."""
    half_width = _half_size(prop, heading - turn)[1]
    # Each palm closes in from its side until it meets the prop.
    middles = np.tile(prop.position + UP * prop.height / 2, (2, 1))
    left = body_axes(np.array(heading - turn), np.array(0.0))[:, 1]
    outside = SIDES * (half_width + PALM)
    hit, fraction = prop.footprint.first_hits(middles + outside[:, None] * left, middles)
    aside = np.where(hit < 0, outside, outside * (1 - fraction) + SIDES * PALM)
    offsets = np.column_stack([np.zeros(2), aside, np.full(2, prop.height / 2)])
    return offsets, np.array([half_width > ONE_HANDED, True], dtype=float)


def turns_at(handovers: list[Handover], headings: Floats) -> list[float]:
    """How far one prop has turned by each of its handovers. Headings are by step and character."""
    turns, last = [0.0], len(headings) - 1
    for taken, given in pairwise(handovers):
        start, end = min(taken.step, last), min(given.step, last)
        holder = taken.taker
        turned = 0.0 if holder is None else headings[end, holder] - headings[start, holder]
        turns.append(turns[-1] + float(turned))
    return turns


def carry(
    prop: Target, handovers: list[Handover], headings: Floats, carriers: dict[int, Carrier]
) -> tuple[PropPath, list[tuple[int, Grasp]]]:
    """One prop's path through its handovers, and each holder's grasp of it."""
    steps = len(headings)
    path = PropPath(np.tile(prop.position, (steps, 1)), np.zeros(steps))
    spells = []
    following = [*handovers[1:], None]
    for taken, given, turn in zip(handovers, following, turns_at(handovers, headings), strict=True):
        since = slice(taken.step, None)
        if taken.taker is None:
            path.base[since], path.turn[since] = taken.base, turn
            continue
        carrier = carriers[taken.taker]
        heading = float(carrier.heading[min(taken.step, steps - 1)])
        base = _carried(prop, carrier, heading - turn)
        for handover in filter(None, (taken, given)):
            near = nearness(handover, steps)[:, None]
            base += (np.array(handover.base) - base) * near + UP * LIFT * 4 * near * (1 - near)
        path.base[since] = base[since]
        path.turn[since] = turn + carrier.heading[since] - heading
        spells.append((taken.taker, taken, given, grip_on(prop, turn, heading)))
    return path, [
        (row, _grasp(path, carriers[row], taken, given, grip)) for row, taken, given, grip in spells
    ]


def _half_size(prop: Target, heading: float) -> Floats:
    """Along and across a heading, as the prop stood at first."""
    corners = prop.triangles.reshape(-1, 3) - prop.position
    axes = body_axes(np.array(heading), np.array(0.0))
    return np.asarray(np.abs(corners @ axes).max(axis=0, initial=0)[:2])


def _carried(prop: Target, carrier: Carrier, heading: float) -> Floats:
    half_depth, half_width = _half_size(prop, heading)
    aside = max(carrier.hand_aside - half_width, 0) if half_width <= ONE_HANDED else 0
    offset = np.array([half_depth, -aside, -prop.height / 2])
    return np.asarray(carrier.front + _axes(carrier) @ offset)


def _grasp(
    path: PropPath,
    carrier: Carrier,
    taken: Handover,
    given: Handover | None,
    grip: tuple[Floats, Floats],
) -> Grasp:
    steps, (offsets, used) = np.arange(len(path.turn)), grip
    weight = np.where(steps < taken.step, nearness(taken, len(steps)), 1)
    # Before and after its spell, a hand is on its way to or from where the prop changes hands.
    base = np.where((steps < taken.step)[:, None], taken.base, path.base)
    if given is not None:
        weight = np.where(steps > given.step, nearness(given, len(steps)), weight)
        base = np.where((steps > given.step)[:, None], given.base, base)
    palms = base[:, None] + np.einsum("sij,hj->shi", _axes(carrier), offsets)
    return Grasp(palms, weight[:, None] * used)


def _axes(carrier: Carrier) -> Floats:
    return body_axes(carrier.heading, np.zeros_like(carrier.heading))
