"""Bends a humanoid over its clips: the trunk leans, the feet stay put, and the hands reach.

All is in the world's axes. A turn is how a bone has turned from where the clips have it.
"""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import UP, Floats, length, unit
from .legs import bend_knees
from .props import SIDES
from .rotations import NO_TURN, about, between, compose, rotate

PALM_BEYOND_WRIST = 0.33  # of the forearm
HIPS_SHARE = 0.65  # of a lean; the spine does the rest
LEANS = np.radians(np.linspace(0, 70, 15))
CROUCHES = np.linspace(0, 0.68, 18)  # of the leg's length
FORWARDS = np.linspace(0, 0.21, 4)  # likewise, as the weight goes onto the toes
TWISTS = np.radians(np.linspace(-40, 40, 5))  # which put one shoulder forward
UPRIGHT_LEAN = np.radians(23)
FORWARD_EFFORT, TWIST_EFFORT = 4.0, 4.0
CROUCH_EFFORT = 4.0  # against the square of a lean in radians
BACK_FOR_LEAN, BACK_FOR_CROUCH = 0.1, 0.16  # the hips go back, to keep the weight over the feet
KNEES_APART = 0.8  # radians each, for a drop of the leg's length in a full lean
EASY_STRETCH = 0.96  # of the arm's length
SHORTFALL_EFFORT = 300.0  # a metre
UNMOVED = 1e-6  # metres


@dataclass(frozen=True, eq=False)
class Joints:
    """Arrays whose first axis is the steps. Limbs are (steps, left and right, 3 joints, 3)."""

    hips: Floats
    spine: Floats
    mouth: Floats
    arms: Floats
    legs: Floats
    left: Floats
    """The direction of the body's left."""

    @property
    def leg_length(self) -> float:
        return float(length(np.diff(self.legs[0, 0], axis=0)).sum())

    @property
    def arm_length(self) -> float:
        upper, lower = length(np.diff(self.arms[0, 0], axis=0))
        return float(upper + lower * (1 + PALM_BEYOND_WRIST))

    @property
    def palms(self) -> Floats:
        """By step and side."""
        _, elbow, wrist = np.moveaxis(self.arms, 2, 0)
        return wrist + PALM_BEYOND_WRIST * (wrist - elbow)

    def at(self, steps: list[int]) -> "Joints":
        return Joints(*(array[steps] for array in vars(self).values()))


@dataclass(frozen=True, eq=False)
class Bend:
    """Of the trunk, at each step."""

    lean: Floats
    twist: Floats
    shift: Floats
    """Of the hips."""

    def turns(self, joints: Joints) -> tuple[Floats, Floats]:
        """Of the hips and of the spine."""
        spine = compose(about(joints.left, self.lean), about(UP, self.twist))
        return about(joints.left, HIPS_SHARE * self.lean), spine

    def shoulders(self, joints: Joints) -> Floats:
        hips, spine = self.turns(joints)
        waist = joints.hips + self.shift + rotate(hips, joints.spine - joints.hips)
        return waist[:, None] + rotate(spine[:, None], joints.arms[:, :, 0] - joints.spine[:, None])


def bend_to_reach(joints: Joints, step: int, palms: Floats, used: Floats, seated: bool) -> Bend:
    """The least lean, twist and crouch that bring some palms within reach: a Bend of one row."""
    afoot = (each[:1] if seated else each for each in (CROUCHES, FORWARDS))
    lean, twist, crouch, forward = (each.ravel() for each in np.meshgrid(LEANS, TWISTS, *afoot))
    # Only what is low is worth bowing for.
    if not (palms[used > 0, 2] < joints.hips[step, 2]).any():
        lean = np.minimum(lean, UPRIGHT_LEAN)
    trials = joints.at([step] * len(lean))
    back = (BACK_FOR_LEAN * lean + BACK_FOR_CROUCH * crouch - forward) * (not seated)
    # Hips that go back must sink a little too, or the feet would be dragged after them.
    drop = np.maximum(crouch, 1 - np.sqrt(1 - back**2))
    shift = (np.cross(UP, trials.left) * back[:, None] - UP * drop[:, None]) * joints.leg_length
    stretch = length(palms - Bend(lean, twist, shift).shoulders(trials)) * used
    shortfall = np.maximum(stretch.max(axis=1) - EASY_STRETCH * joints.arm_length, 0)
    effort = lean**2 + CROUCH_EFFORT * crouch + FORWARD_EFFORT * forward**2
    effort += TWIST_EFFORT * twist**2
    best = [np.argmin(effort + SHORTFALL_EFFORT * shortfall)]
    return Bend(lean[best], twist[best], shift[best])


def plant_legs(joints: Joints, bend: Bend) -> tuple[Floats, Floats]:
    """The turns of the thighs and shins that leave the ankles where the clips have them."""
    hip, knee, ankle = np.moveaxis(joints.legs, 2, 0)
    pivot, turn = joints.hips[:, None], bend.turns(joints)[0][:, None]
    moved = pivot + bend.shift[:, None] + rotate(turn, hip - pivot)
    thighs, shins = _reach(knee - hip, ankle - knee, ankle - moved, joints.left[:, None])
    # In a deep stoop the knees part, to let the trunk down between them.
    depth = -bend.shift[:, 2] / joints.leg_length * bend.lean / LEANS[-1]
    part = about(unit(moved - ankle), KNEES_APART * depth[:, None] * SIDES)
    return compose(part, thighs), compose(part, shins)


def reach_arms(joints: Joints, bend: Bend, palms: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The turns of the upper arms and forearms. With no weight, an arm hangs as in the clips."""
    shoulder, elbow, wrist = np.moveaxis(joints.arms, 2, 0)
    upper, lower = elbow - shoulder, (wrist - elbow) * (1 + PALM_BEYOND_WRIST)
    hanging = upper + lower
    wanted = hanging + (palms - bend.shoulders(joints) - hanging) * weights[..., None]
    return _reach(upper, lower, wanted, -joints.left[:, None])


def _reach(upper: Floats, lower: Floats, wanted: Floats, hinge: Floats) -> tuple[Floats, Floats]:
    bend = bend_knees(upper, lower, length(wanted), hinge)
    swing = between(upper + rotate(bend, lower), wanted)
    # A limb that is to end where it did is left exactly as it was.
    unmoved = (length(wanted - upper - lower) < UNMOVED)[..., None]
    return np.where(unmoved, NO_TURN, swing), np.where(unmoved, NO_TURN, compose(swing, bend))
