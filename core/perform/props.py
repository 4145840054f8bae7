"""Where each prop is at every step, and where its holders' hands should be.

The prop's path comes first and the hands follow it, so it cannot jump when it changes hands.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..world.arrays import TINY, UP, Floats, length, shortest_turn, smoothstep
from ..world.interactions import Handover, Manner, Use
from ..world.stage import Target
from .handled import Carrier, PropPath, handle, let_be
from .rotations import level_axes
from .uses import after

LIFT = 0.04  # metres by which a prop rises clear of what it stood on
DWELL = 2  # steps for which it is held still as it changes hands
ONE_HANDED = 0.11  # metres from its middle to its side, at most
PALM = 0.015  # metres from the hand's bone to its skin
SHARED, YIELDS = 0.99, 0.005
"""Of two claims on the left hand, the heavier wins. These put a pile before a second hand."""
LETTING_GO = 10  # steps
ON_THE_PROP, HANGING = 0.02, 0.15  # metres from a keyed palm to where it should be
SIDES = np.array([1.0, -1.0])


@dataclass(frozen=True, eq=False)
class Grasp:
    """One spell of holding a prop, as arrays of (steps, hands, ...)."""

    palms: Floats
    weights: Floats
    """From 0, where the clips have the hand, to 1 on the prop."""
    normals: Floats
    """The way that each palm faces."""
    girth: float = 0.0
    """The radius of what the fingers close round, in metres."""


def nearness(handover: Handover, steps: int) -> Floats:
    """At each step: 1 as the prop changes hands, easing to 0 before and after."""
    apart = np.abs(np.arange(steps) - handover.step)
    return smoothstep((handover.reach - apart) / (handover.reach - DWELL))


def grip_on(prop: Target, turn: float, heading: float) -> tuple[Floats, Floats]:
    """From a prop's base to each palm, in the holder's space, and which of the two are used."""
    half_width = _half_size(prop, heading - turn)[1]
    # Each palm closes in from its side until it meets the prop.
    middles = np.tile(prop.position + UP * prop.height / 2, (2, 1))
    left = level_axes(heading - turn)[:, 1]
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
        if given.turn is not None:
            turns[-1] += float(shortest_turn(np.array(given.turn - turns[-1])))
    return turns


def carry(
    prop: Target,
    front: float,
    handovers: list[Handover],
    uses: list[Use],
    headings: Floats,
    carriers: dict[int, Carrier],
) -> tuple[PropPath, list[tuple[int, Grasp]]]:
    """One prop's path through its handovers and uses, and each holder's grasp of it."""
    steps = len(headings)
    path, spells = PropPath.at_rest(prop, steps), []
    turns = turns_at(handovers, headings)
    for number, taken in enumerate(handovers):
        since, turn = slice(taken.step, None), turns[number]
        if taken.taker is None:
            path.base[since], path.turn[since] = taken.base, turn
            continue
        carrier, given = carriers[taken.taker], next(iter(handovers[number + 1 :]), None)
        heading = float(carrier.heading[min(taken.step, steps - 1)])
        carried = _carried(prop, carrier, heading - turn)
        held = PropPath(carried, turn + carrier.heading - heading, np.zeros((steps, 3)))
        own = [use for use in uses if taken.step <= use.end and use.character == taken.taker]
        own = [use for use in own if given is None or use.start < given.step]
        stowed = handle(held, prop, front, carrier, own)
        for handover in filter(None, (taken, given)):
            near = nearness(handover, steps)[:, None]
            held.base[:] += (np.array(handover.base) - held.base) * near
            held.base[:] += UP * LIFT * 4 * near * (1 - near)
        if given is not None and given.turn is not None:
            amiss = turns[number + 1] - held.turn[min(given.step, steps - 1)]
            held.turn[:] += amiss * nearness(given, steps)
        for whole, part in zip(vars(path).values(), vars(held).values(), strict=True):
            whole[since] = part[since]
        spells.append((taken, given, grip_on(prop, turn, heading), stowed, own))
    pickings = [Use(0, "", h.step, h.step + h.reach) for h in handovers if h.giver is None]
    let_be(path, prop, uses, pickings)
    grasps = []
    for taken, given, grip, stowed, own in spells:
        assert taken.taker is not None
        grasp = _grasp(path, carriers[taken.taker], taken, given, grip)
        grasp = _with_uses(grasp, stowed, own)
        grasps.append((taken.taker, grasp))
        _follow_hands(path, grasp, carriers[taken.taker], taken, given)
    return path, grasps


def _follow_hands(
    path: PropPath, grasp: Grasp, carrier: Carrier, taken: Handover, given: Handover | None
) -> None:
    """Where keyed hands are not on a prop that they hold, the prop goes to them."""
    if (palms := carrier.palms) is None:
        return
    steps, spell = len(palms), slice(taken.step, given.step if given else None)
    weights = (grasp.weights / np.maximum(grasp.weights.sum(axis=1, keepdims=True), TINY))[
        ..., None
    ]
    gap = ((palms - grasp.palms) * weights).sum(axis=1)
    share = smoothstep((length(gap) - ON_THE_PROP) / ON_THE_PROP)
    # Between two hands that hang, a crate would be inside the body.
    is_two_handed = grasp.weights.min(axis=1)
    share *= 1 - is_two_handed * smoothstep((length(gap) - HANGING) / HANGING)
    # A prop is beside the palm, where for an arm that hangs the thigh is. There it goes in front.
    aside = ((grasp.palms - path.base[:, None]) * weights).sum(axis=1) * (1, 1, 0)
    in_front = aside + carrier.axes[:, :, 0] * length(aside)[:, None]
    in_hand = path.base + gap + in_front * smoothstep(-gap[:, 2:] / HANGING - 1 / 2)
    for handover in filter(None, (taken, given)):
        in_hand += (np.array(handover.base) - in_hand) * nearness(handover, steps)[:, None]
    path.base[spell] += ((in_hand - path.base) * share[:, None])[spell]


def _with_uses(grasp: Grasp, stowed: Floats, uses: list[Use]) -> Grasp:
    """The left hand takes over what is stowed, and no hand holds what has been eaten."""
    left, right = grasp.weights.T
    # What lies higher in a pile yields the hand to what is under it.
    height = max((use.amount for use in uses if use.manner == Manner.STOW), default=0)
    weights = np.column_stack([left * (1 - stowed) * SHARED, right * (1 - stowed)])
    weights[:, 0] += right * stowed * (1 - YIELDS * min(height, 1))
    for use in (use for use in uses if use.manner == Manner.EAT and not use.amount):
        weights *= 1 - after(use._replace(start=use.end - LETTING_GO), len(stowed))[:, None]
    return replace(grasp, weights=weights)


def _half_size(prop: Target, heading: float) -> Floats:
    """Along and across a heading, as the prop stood at first."""
    corners = prop.triangles.reshape(-1, 3) - prop.position
    axes = level_axes(heading)
    return np.asarray(np.abs(corners @ axes).max(axis=0, initial=0)[:2])


def _carried(prop: Target, carrier: Carrier, heading: float) -> Floats:
    half_depth, half_width = _half_size(prop, heading)
    aside = max(carrier.hand_aside - half_width, 0) if half_width <= ONE_HANDED else 0
    offset = np.array([half_depth, -aside, -prop.height / 2])
    return np.asarray(carrier.front + carrier.axes @ offset)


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
    palms = base[:, None] + np.einsum("sij,hj->shi", carrier.axes, offsets)
    normals = -SIDES[:, None] * carrier.axes[:, None, :, 1]
    return Grasp(palms, weight[:, None] * used, normals, abs(float(offsets[1, 1])) - PALM)
