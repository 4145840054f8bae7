"""Two-bone inverse kinematics for the arms, with a swivel angle and a wrist (Tolani 2000).

Effectors are blended as the joints' own angles, so that a hand goes from one to the next in an arc.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...acting.keyframes import Shape
from ...world.arrays import TINY, UP, Floats, dot, length, shortest_turn, unit, unit_and_length
from ...world.smoothing import dilated, smoothed
from ..legs import MOST_BEND
from ..rotations import (
    FORWARD,
    LEFT,
    about,
    between,
    compose,
    from_axes,
    from_vector,
    inverse,
    rotate,
    to_vector,
)
from .joints import OUTWARD, Joints

STRAIGHTEST = 0.998
MOST_WRIST_BEND = np.radians(80)
PALM_DOWN, PALM_UP = np.radians([-160, 115])  # the range of the left forearm's twist
FOREARM_TWISTS = 0.5  # of that, which spares the skin of the wrist
FLIP, UNWINDS = np.radians(20), 3.0  # in one step; steps
FINGERS_RISE = 0.6  # where the palm faces along the forearm
MID_RANGE = about(-LEFT, np.radians([60.0, 75.0, 0.0]))
"""Angles are taken from here, so that none is near half a turn."""


class Effector(NamedTuple):
    """Of one hand, in the world, at some steps."""

    weight: Floats
    point: Floats
    palm: Floats
    shape: Shape
    fingers: Floats | None = None
    elbow: float = 20.0
    pole: Floats | None = None
    """The way from the shoulder to the elbow, in place of that angle."""


class Arms:
    """By step and side: the angles of the shoulder, the elbow and the wrist, and the fingers."""

    def __init__(self, joints: Joints) -> None:
        self._joints = joints
        steps = len(joints.heading)
        self._angles = _angles(joints.turn("Chest")[:, None], joints.turns[:, joints.build.arms])
        self._is_placed = np.zeros((steps, 2), dtype=bool)
        self.curls, self.curled = np.zeros((steps, 2, 5)), np.zeros((steps, 2))
        """The first is already multiplied by the second, which is its weight over the clips."""

    def place(self, steps: slice, side: int, effectors: Sequence[Effector]) -> None:
        """Over all that was placed before. The weights add up to 1 at most."""
        self.move(steps, side, effectors)
        self.shape(steps, side, [(each.shape, each.weight) for each in effectors])

    def move(self, steps: slice, side: int, effectors: Sequence[Effector]) -> None:
        """The same, but for the fingers."""
        joints, before = self._joints.during(steps), self._angles[steps, side].copy()
        for effector in effectors:
            if len(shown := np.flatnonzero(effector.weight > 0)):
                own = joints.during(shown.tolist())
                turns = _solve(own, side, _at(effector, shown))
                change = _angles(own.turn("Chest"), turns) - before[shown]
                self._angles[steps, side][shown] += change * effector.weight[shown, None, None]
                self._is_placed[steps, side][shown] = True

    def shape(self, steps: slice, side: int, shapes: Sequence[tuple[Shape, Floats]]) -> None:
        total = sum(weight for _, weight in shapes)
        self.curls[steps, side] *= np.reshape(1 - total, (-1, 1))
        self.curls[steps, side] += sum(np.outer(weight, shape.curls) for shape, weight in shapes)
        self.curled[steps, side] += (1 - self.curled[steps, side]) * total

    def posed(self) -> Joints:
        joints = self._joints.body()
        for side, arm in enumerate(joints.build.arms):
            steps = np.flatnonzero(self._is_placed[:, side])
            turn = joints.turn("Chest")[steps]
            own = compose(MID_RANGE, from_vector(self._angles[steps, side]))
            for part, joint in enumerate(arm):
                if part:
                    above = arm[part - 1]
                    bone = self._joints.places[steps, joint] - self._joints.places[steps, above]
                    change = compose(turn, inverse(self._joints.turns[steps, above]))
                    joints.places[steps, joint] = joints.places[steps, above] + rotate(change, bone)
                turn = joints.turns[steps, joint] = compose(turn, own[:, part])
        return joints


def _at(effector: Effector, steps: np.ndarray) -> Effector:
    return Effector._make(
        each[steps] if isinstance(each, np.ndarray) else each for each in effector
    )


def _angles(chest: Floats, turns: Floats) -> Floats:
    parents = np.concatenate(
        [np.broadcast_to(chest[..., None, :], turns[..., :1, :].shape), turns[..., :-1, :]], axis=-2
    )
    return to_vector(compose(inverse(compose(parents, MID_RANGE)), turns))


def _solve(joints: Joints, side: int, effector: Effector) -> Floats:
    """The turns of the upper arm, the forearm and the hand: (steps, 3, 4)."""
    upper, lower, palm = joints.build.arm_parts
    chest, shoulder, outward = joints.turn("Chest"), joints.shoulders[:, side], OUTWARD[side]
    tip, swivel = palm * effector.shape.tip, np.radians(effector.elbow) * outward

    def arm_to(point: Floats, beyond: float) -> tuple[Floats, Floats, Floats]:
        pole = effector.pole
        if pole is None:
            pole = _swivelled(chest, unit(point - shoulder), swivel)
        return _two_bones(point - shoulder, upper, lower + beyond, pole)

    # At full stretch the wrist straightens, since the place matters more than the angle.
    (line, distance), longest = (
        unit_and_length(effector.point - shoulder),
        STRAIGHTEST * (upper + lower),
    )
    widest = np.arccos(
        ((distance**2 + tip**2 - longest**2) / (2 * distance * tip + TINY)).clip(-1, 1)
    )
    _, forearm, _ = arm_to(effector.point, tip)
    for _ in range(2):
        fingers = _within(_fingers(effector, forearm, rotate(chest, UP + FORWARD)), line, widest)
        upper_arm, forearm, hinge = arm_to(effector.point - fingers * tip, 0)
    straight = _along(forearm, hinge)
    wanted = compose(inverse(straight), _along(fingers, -outward * effector.palm))
    middle = (PALM_DOWN + PALM_UP) / 2
    twist = middle + shortest_turn(2 * outward * np.arctan2(wanted[:, 3], wanted[:, 0]) - middle)
    twist = outward * np.clip(twist, PALM_DOWN, PALM_UP)
    bend = rotate(inverse(straight), to_vector(between(forearm, fingers)))
    bend, twist = _steadied(bend), _steadied(twist[:, None])[:, 0]
    hand = compose(compose(straight, from_vector(bend)), about(UP, twist))
    turned = compose(straight, about(UP, FOREARM_TWISTS * twist))
    return np.stack([_along(upper_arm, hinge), turned, hand], axis=1)


def _steadied(angles: Floats) -> Floats:
    """A wrist that passes a singularity would flip. There it takes its time."""
    has_flipped = length(np.diff(angles, axis=0, prepend=angles[:1])) > FLIP
    if not has_flipped.any():
        return angles
    near = smoothed(dilated(has_flipped.astype(float), round(2 * UNWINDS)), 1).clip(0, 1)
    return angles + (smoothed(angles, UNWINDS) - angles) * near[:, None]


def _fingers(effector: Effector, forearm: Floats, onward: Floats) -> Floats:
    """The way that they point, as far as the wrist bends."""
    wanted, palm = effector.fingers, unit(effector.palm)
    if wanted is None:
        wanted = forearm + onward * FINGERS_RISE * dot(forearm, palm)[:, None] ** 2
        wanted = wanted - palm * dot(wanted, palm)[:, None]
    return _within(wanted, forearm, MOST_WRIST_BEND)


def _within(wanted: Floats, middle: Floats, widest: Floats | float) -> Floats:
    """The nearest direction in a cone."""
    axis, angle = unit_and_length(to_vector(between(middle, wanted)))
    return rotate(about(axis, np.minimum(angle, widest)), middle)


def _swivelled(chest: Floats, line: Floats, swivel: float) -> Floats:
    """The way that the elbow points. With no swivel, a level arm's hangs."""
    hanging = rotate(between(rotate(chest, FORWARD), line), rotate(chest, -UP))
    return rotate(about(line, np.full(len(line), swivel)), hanging)


def _two_bones(
    reach: Floats, upper: float, lower: float, pole: Floats
) -> tuple[Floats, Floats, Floats]:
    """The directions of the two, and their hinge."""
    line, distance = unit_and_length(reach)
    nearest = np.sqrt(upper**2 + lower**2 + 2 * upper * lower * np.cos(MOST_BEND))
    distance = np.clip(distance, nearest, STRAIGHTEST * (upper + lower))[:, None]
    pole = unit(pole - line * dot(pole, line)[:, None])
    cosine = (upper**2 + distance**2 - lower**2) / (2 * upper * distance)
    first = line * cosine + pole * np.sqrt(np.maximum(1 - cosine**2, 0))
    return first, unit(line * distance - first * upper), np.cross(line, pole)


def _along(bone: Floats, left: Floats) -> Floats:
    """The turn of a bone that hangs in the reference pose, when it points this way."""
    forward = unit(np.cross(bone, left) + TINY)
    return from_axes(np.stack([forward, np.cross(forward, bone), -bone], axis=-1))
