"""Curls whatever fingers a hand has, from however its clips hold them."""

import numpy as np

from ...world.arrays import UP, Floats
from ..rotations import FORWARD, about, between, compose, from_vector, inverse, rotate, to_vector
from ..skeleton.slots import DIGITS, SIDES, finger
from .joints import OUTWARD, Joints

CLENCHED = np.radians([82, 100, 55])  # at each knuckle
LAST_FOLLOWS = 0.55  # of the middle knuckle's bend
# The way that the left thumb's first two bones point in the reference pose: spread, and tucked in.
THUMB_SPREAD = np.array([(0.7, -0.3, -0.65), (0.6, -0.15, -0.8)])
THUMB_TUCKED = np.array([(0.4, -0.6, -0.7), (-0.25, -0.7, -0.65)])


def finger_turns(base: Joints, curls: Floats, weight: Floats) -> dict[str, Floats]:
    """By slot: turns from the clips' pose, in the world, as if the hand itself had not turned."""
    slots, turns = base.build.skeleton.slots, {}
    for column, side in enumerate(SIDES):
        steps = np.flatnonzero(weight[:, column] > 0)
        hand, share = base.turn(f"Hand.{side}")[steps], weight[steps, column]
        for digit, name in enumerate(DIGITS if len(steps) else ()):
            own = [slot for slot in finger(name, side) if slot in slots]
            if not own:
                continue
            places = base.places[:, [slots.index(slot) for slot in own]][steps]
            bones = rotate(inverse(hand)[:, None], np.diff(places, axis=1))
            curl = curls[steps, column, digit] / share
            vectors = (_flexed if digit else _opposed)(bones, curl, OUTWARD[column])
            for slot, vector in zip(own, vectors, strict=False):
                turns[slot] = np.zeros((len(weight), 3))
                turns[slot][steps] = rotate(hand, vector * share[:, None])
    return {slot: from_vector(vector) for slot, vector in turns.items()}


def _flexed(bones: Floats, curl: Floats, outward: float) -> list[Floats]:
    """For each knuckle, a rotation vector in the hand's axes. `bones` lacks the fingertip's."""
    now = list(np.unwrap(np.arctan2(-outward * bones[..., 1], -bones[..., 2]), axis=1).T)
    while len(now) < len(CLENCHED):
        bends = np.diff([0 * curl, 0 * curl, *now], axis=0)
        now.append(bends.sum(axis=0) + LAST_FOLLOWS * bends[-1])
    wanted = np.outer(np.cumsum(CLENCHED), curl)
    return [np.outer(each, -outward * FORWARD) for each in wanted - np.array(now)]


def _opposed(bones: Floats, curl: Floats, outward: float) -> list[Floats]:
    wanted = THUMB_SPREAD + (THUMB_TUCKED - THUMB_SPREAD) * curl[:, None, None]
    turn, vectors = about(UP, 0 * curl), []
    for part in range(len(CLENCHED)):
        if part < bones.shape[1]:
            goal = wanted[:, part] * (1, outward, 1)
            turn = compose(between(rotate(turn, bones[:, part]), goal), turn)
        vectors.append(to_vector(turn))
    return vectors
