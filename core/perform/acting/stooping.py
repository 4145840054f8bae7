"""The least lean, twist and crouch that bring a point within reach, by trying them all."""

from typing import NamedTuple

import numpy as np

from ...world.arrays import UP, Floats, length
from ..rotations import about, compose, level_axes, rotate
from .joints import Joints
from .trunk import Trunk

HIPS_SHARE = 0.65  # of a lean; the spine does the rest
LEANS = np.radians(np.linspace(0, 70, 15))
CROUCHES = np.linspace(0, 0.68, 18)  # of the leg's length
FORWARDS = np.linspace(0, 0.21, 4)  # likewise, as the weight goes onto the toes
TWISTS = np.radians(np.linspace(-40, 40, 5))  # which put one shoulder forward
UPRIGHT_LEAN, SEATED_LEAN = np.radians([23, 35])
FORWARD_EFFORT, TWIST_EFFORT = 4.0, 4.0
CROUCH_EFFORT = 4.0  # against the square of a lean in radians
BACK_FOR_LEAN, BACK_FOR_CROUCH = 0.1, 0.16  # the hips go back, to keep the weight over the feet
KNEES_APART = 46  # degrees each, for a drop of the leg's length in a full lean
EASY_STRETCH = 0.94  # of the arm's length
SHORTFALL_EFFORT = 300.0  # a metre


class Stoop(NamedTuple):
    lean: float
    twist: float
    shift: Floats
    knees: float

    def add_to(self, trunk: Trunk, steps: slice, weight: Floats) -> None:
        lean, twist = np.degrees(self.lean), np.degrees(self.twist)
        trunk.hips[steps, 0] += weight * lean * HIPS_SHARE
        trunk.spine[steps] += np.outer(weight, (lean * (1 - HIPS_SHARE), 0, twist))
        trunk.shift[steps] += np.outer(weight, self.shift)
        trunk.knees[steps] += weight * self.knees


def shortfall(joints: Joints, palms: Floats) -> Floats:
    """By step and side: how far out of easy reach."""
    return np.maximum(length(palms - joints.shoulders) - EASY_STRETCH * joints.build.arm_length, 0)


def stoop_to_reach(joints: Joints, trunk: Trunk, step: int, palms: Floats, used: Floats) -> Stoop:
    """`palms` and `used` are by side. A sitter can shift to the front of its seat."""
    is_afoot, is_seated = trunk.is_afoot(step), trunk.seated[step] > 1 / 2
    build, (ahead, left, _) = joints.build, level_axes(joints.heading[step]).T
    hips, shoulders = joints.places[step, 0], joints.shoulders[step]
    waist = (joints.place("Spine")[step] + joints.place("Chest")[step]) / 2
    tried = LEANS, TWISTS, CROUCHES if is_afoot else 0.0, FORWARDS if is_afoot or is_seated else 0.0
    lean, twist, crouch, forward = (each.ravel() for each in np.meshgrid(*tried))
    # Only what is low is worth bowing for.
    furthest = SEATED_LEAN if is_seated else UPRIGHT_LEAN
    furthest = LEANS[-1] if (palms[used > 0, 2] < hips[2]).any() else furthest
    stooped = np.radians(max(trunk.hips[step, 0], 0)) / HIPS_SHARE
    lean = np.minimum(lean, max(furthest - stooped, 0))
    back = (BACK_FOR_LEAN * lean + BACK_FOR_CROUCH * crouch) * is_afoot - forward
    # Hips that go back must sink a little too, or the feet would be dragged after them.
    drop = np.maximum(crouch, 1 - np.sqrt(1 - back**2)) * is_afoot
    shift = -(np.outer(back, ahead) + np.outer(drop, UP)) * build.leg_length
    bowed = hips + shift + rotate(about(left, HIPS_SHARE * lean), waist - hips)
    chest = compose(about(left, lean), about(UP, twist))
    stretch = length(palms - bowed[:, None] - rotate(chest[:, None], shoulders - waist)) * used
    short = np.maximum(stretch.max(axis=1) - EASY_STRETCH * build.arm_length, 0)
    effort = lean**2 + CROUCH_EFFORT * crouch + FORWARD_EFFORT * forward**2
    best = np.argmin(effort + TWIST_EFFORT * twist**2 + SHORTFALL_EFFORT * short)
    # In a deep stoop the knees part, to let the trunk down between them.
    knees = KNEES_APART * drop[best] * lean[best] / LEANS[-1]
    return Stoop(lean[best], twist[best], shift[best], knees)
