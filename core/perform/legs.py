"""Two-bone inverse kinematics for the legs, and the crouch that lets them reach."""

from typing import NamedTuple

import numpy as np

from ..world.arrays import TINY, UP, Floats, dot, length, unit
from ..world.clips import ANKLE, HIP, KNEE, SOLE, Strides
from ..world.smoothing import dilated, smoothed
from .gait_tables import WALK_LEVEL
from .rotations import LEFT, about, between, compose, rotate

HINGE_BIAS = 0.05  # how much a knee's usual axis counts against its present one
MOST_BEND = np.radians(150)  # of a knee or an elbow
MOST_TWIST = np.radians(55)  # of a foot from the way that the body faces
KNEE_FOLLOWS = 0.7  # of that twist
STRAIGHTEST = 0.992  # of the leg's length: any nearer, and the knee would snap
DEEPEST_CROUCH = 0.4
DEEPEST_ON_ALL_FOURS = 0.15  # any lower, and an animal seems to crawl
HIGHEST_RISE = 0.08
CROUCH_EASE = 1.4  # steps


class Targets(NamedTuple):
    """By step and leg, in the body's space."""

    sole: Floats
    twist: Floats
    tilt: Floats  # radians, toes up
    bearing: Floats

    def feet(self) -> Floats:
        """The turn of each foot."""
        twist = np.clip(self.twist, -MOST_TWIST, MOST_TWIST)
        return compose(about(UP, twist), about(-LEFT, self.tilt))

    def ankles(self, legs: Floats) -> Floats:
        return self.sole - rotate(self.feet(), legs[:, :, SOLE] - legs[:, :, ANKLE])


def crouch(legs: Floats, hips: Floats, targets: Targets, size: float) -> Floats:
    """How far hips that are here must sink. `legs` is the clips' joints: (steps, legs, 4, 3)."""
    reach = targets.ankles(legs) - hips
    tallest = np.sqrt(np.maximum(_longest(legs) ** 2 - length(reach[..., :2]) ** 2, 0))
    # A foot in mid-swing need not reach its place, so it does not pull the body down.
    needed = ((-reach[..., 2] - tallest) * targets.bearing).max(axis=1)
    deepest = DEEPEST_ON_ALL_FOURS if legs.shape[1] > 2 else DEEPEST_CROUCH
    return smoothed(dilated(np.clip(needed, 0, deepest * size), round(CROUCH_EASE)), CROUCH_EASE)


def slack(legs: Floats, targets: Targets, size: float) -> Floats:
    """How far the hips can rise, in steps shorter than the clip's, with the knees no straighter."""
    reach, own = targets.ankles(legs) - legs[:, :, HIP], legs[:, :, ANKLE] - legs[:, :, HIP]
    tallest = np.sqrt(np.maximum(length(own) ** 2 - length(reach[..., :2]) ** 2, 0))
    spare = np.clip(tallest + reach[..., 2], 0, HIGHEST_RISE * size)
    spare += (1 - targets.bearing) * HIGHEST_RISE * size
    return smoothed(spare.min(axis=1) * targets.bearing.max(axis=1), 2 * CROUCH_EASE)


def pose_legs(strides: Strides, legs: Floats, hips: Floats, targets: Targets) -> Floats:
    """The turns of the thighs, shins and feet that put the soles in place: (steps, legs, 3, 4)."""
    thigh, shin = legs[:, :, KNEE] - legs[:, :, HIP], legs[:, :, ANKLE] - legs[:, :, KNEE]
    wanted = targets.ankles(legs) - hips
    bend = bend_knees(thigh, shin, length(wanted), _usual_hinges(strides))
    twist = about(-unit(wanted), KNEE_FOLLOWS * np.clip(targets.twist, -MOST_TWIST, MOST_TWIST))
    swing = compose(twist, between(thigh + rotate(bend, shin), wanted))
    return np.stack([swing, compose(swing, bend), targets.feet()], axis=2)


def bend_knees(thigh: Floats, shin: Floats, reach: Floats, usual: Floats) -> Floats:
    """The rotation of each shin that makes its leg so long. Straight knees bend the usual way."""
    normal = np.cross(unit(thigh), unit(shin))
    hinge = unit(normal * np.sign(dot(normal, usual))[..., None] + HINGE_BIAS * usual)
    # Only the parts across the hinge turn, so the law of cosines is applied to those.
    along = dot(thigh, hinge) * dot(shin, hinge)
    cosine, sine = dot(thigh, shin) - along, dot(np.cross(thigh, shin), hinge)
    wanted = (reach**2 - dot(thigh, thigh) - dot(shin, shin)) / 2 - along
    angle = np.arccos(np.clip(wanted / np.maximum(np.hypot(cosine, sine), TINY), -1, 1))
    own = np.arctan2(sine, cosine)
    return about(hinge, np.minimum(angle, np.maximum(own, MOST_BEND)) - own)


def _longest(legs: Floats) -> Floats:
    straight = length(np.diff(legs[:, :, :SOLE], axis=2)).sum(axis=2)
    return np.maximum(STRAIGHTEST * straight, length(legs[:, :, ANKLE] - legs[:, :, HIP]))


def _usual_hinges(strides: Strides) -> Floats:
    walk = strides.joints[WALK_LEVEL][:, strides.skeleton.legs]
    thigh, shin = walk[:, :, KNEE] - walk[:, :, HIP], walk[:, :, ANKLE] - walk[:, :, KNEE]
    return unit(np.cross(thigh, shin).sum(axis=0) + TINY * LEFT)
