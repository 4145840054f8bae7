"""Finds how each bone of a rig at rest is turned from the reference skeleton's own pose.

That is what lets a T-pose, an A-pose and a capture's zero pose all play the same motion.
"""

import numpy as np

from ...world.arrays import UP, Floats, dot, length, unit
from ..rotations import FORWARD, LEFT, about, between, compose, from_axes, inverse, rotate
from .mapping import Slots, is_at_ease
from .slots import ARM, LEG, PARENTS, SIDES, TRUNK, nearest

SQUARE = 0.97  # the cosine within which a body's up and left are taken to be the world's axes
BEND_COUNTS = 3.0  # a joint that rests bent shows its own hinge
AGREES = 0.5  # the cosine within which that hinge is believed
STRAIGHT_KNEE = 0.02  # how much the pelvis says about a hinge, against the sine of its bend
UPRIGHT_SHIN = 8  # a power of the cosine: a foot is flat while its shin is upright
ANKLE_ABOVE_TOE = np.radians(27)


def calibrate(slots: Slots, heads: Floats, turns: Floats | None) -> dict[str, Floats]:
    """A quaternion for each slot. `turns` is (frames, bones, 4), from rest, if it ever moves."""
    rest = {slot: heads[bone] for slot, bone in slots.items()}
    if is_at_ease(slots, heads) or turns is None:
        neutral = _from_rest(rest)
    else:
        moving = {slot: turns[:, bone] for slot, bone in slots.items()}
        neutral = _from_motion(rest, moving)
    if turns is not None:
        for side in SIDES:
            neutral |= _level_foot(slots, neutral, turns, side)
    return {slot: neutral[nearest(slot, neutral)] for slot in slots}


def _from_rest(rest: dict[str, Floats]) -> dict[str, Floats]:
    up = _squared(rest["Head"] - (rest["Foot.L"] + rest["Foot.R"]) / 2)
    body = _frame(up, _squared(rest["Thigh.L"] - rest["Thigh.R"]))
    neutral = {"Hips": body}
    for side in SIDES:
        neutral[f"Foot.{side}"] = body
        for limb, bends in ((ARM, -1), (LEG, 1)):
            top, middle, end = (f"{part}.{side}" for part in limb)
            upper, lower = unit(rest[middle] - rest[top]), unit(rest[end] - rest[middle])
            hinge = rotate(between(-rotate(body, UP), upper), rotate(body, LEFT))
            bend = bends * np.cross(upper, lower)
            hinge = hinge + BEND_COUNTS * bend * (dot(unit(bend), hinge) > AGREES)
            neutral |= {top: _frame(-upper, hinge), middle: _frame(-lower, hinge)}
    return neutral


def _from_motion(rest: dict[str, Floats], turns: dict[str, Floats]) -> dict[str, Floats]:
    """A bone's length gives one of its axes, and the way that it moves gives another."""

    def played(slot: str, vector: Floats) -> Floats:
        return rotate(turns[slot], vector)

    def at_rest(slot: str, vectors: Floats) -> Floats:
        return np.asarray(rotate(inverse(turns[slot]), vectors).mean(axis=0))

    left = played("Hips", unit(rest["Thigh.L"] - rest["Thigh.R"]))
    # On the whole, the spine is taken to be straight, and the head to be held up.
    trunk = [slot for slot in TRUNK if slot in rest]
    starts = [(rest["Thigh.L"] + rest["Thigh.R"]) / 2, *(rest[slot] for slot in trunk[1:])]
    parts = zip(trunk, np.diff(starts, axis=0), strict=False)
    spine = unit(sum((played(slot, part) for slot, part in parts), np.zeros(3)))
    held_up = spine + UP * np.maximum(spine[:, 2:], 0)
    neutral = {
        slot: _frame(at_rest(slot, held_up if slot == "Head" else spine), at_rest(slot, left))
        for slot in trunk
    }
    for side in SIDES:
        for limb, bends in ((ARM, -1), (LEG, 1)):
            top, middle, end = (f"{part}.{side}" for part in limb)
            upper, lower = unit(rest[middle] - rest[top]), unit(rest[end] - rest[middle])
            hinge = bends * np.cross(played(top, upper), played(middle, lower))
            hinge = hinge + STRAIGHT_KNEE * left
            neutral[top] = _frame(-upper, at_rest(top, hinge))
            neutral[middle] = _frame(-lower, at_rest(middle, hinge))
        shin, foot, toe = (f"{part}.{side}" for part in ("Shin", "Foot", "Toe"))
        shin_up = played(shin, rotate(neutral[shin], UP))
        up = at_rest(foot, shin_up * np.abs(shin_up[:, 2:]) ** UPRIGHT_SHIN)
        neutral[foot] = _frame(up, at_rest(foot, played(shin, rotate(neutral[shin], LEFT))))
        if toe in rest:
            across = np.cross(up, rest[toe] - rest[foot])
            along = _frame(np.cross(rest[toe] - rest[foot], across), across)
            neutral[foot] = compose(along, about(LEFT, np.array(-ANKLE_ABOVE_TOE)))
    # The rest are taken to be at ease, on the whole.
    for slot in (slot for slot in PARENTS if slot in rest and slot not in neutral):
        above = nearest(PARENTS[slot], rest)
        up, aside = (played(above, rotate(neutral[above], axis)) for axis in (UP, LEFT))
        neutral[slot] = _frame(at_rest(slot, up), at_rest(slot, aside))
    return neutral


def _level_foot(
    slots: Slots, neutral: dict[str, Floats], turns: Floats, side: str
) -> dict[str, Floats]:
    """A capture that rests with its legs apart has its feet rolled with them."""
    shin, foot = f"Shin.{side}", f"Foot.{side}"
    relative = compose(inverse(turns[:, slots[foot]]), turns[:, slots[shin]])
    left = rotate(relative, rotate(neutral[shin], LEFT)).mean(axis=0)
    forward = rotate(neutral[foot], FORWARD)
    return {foot: _frame(np.cross(forward, left), np.cross(np.cross(forward, left), forward))}


def _frame(up: Floats, left: Floats) -> Floats:
    """The turn that takes the reference's up to one vector, and its left towards another."""
    up, forward = unit(up), unit(np.cross(left, up))
    return from_axes(np.column_stack([forward, np.cross(up, forward), up]))


def _squared(direction: Floats) -> Floats:
    direction = unit(direction)
    axis = direction.round()
    return axis if length(axis) == 1 and axis @ direction > SQUARE else direction
