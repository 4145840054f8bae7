"""Turns planned feet, a carriage and a gaze into one posture to lay over the clips."""

import numpy as np

from ..world.arrays import TINY, UP, Floats
from ..world.clips import ANKLE, HIP, KNEE, SOLE, Strides
from ..world.smoothing import smoothed
from .legs import Targets, crouch, pose_legs, slack
from .locomotion import Locomotion
from .path import Path
from .posture import Posture
from .rotations import LEFT, from_vector, rotate

WEIGHT_SHIFT = 0.62  # of the way to the foot that bears, in the slowest steps
SHIFTS_EARLY, SHIFT_EASE = 3, 3.2  # steps
CLIMBING_LEAN = 0.3  # radians for each unit of gradient
CLIMB_EASE = 6.0  # steps


def weight_shift(plan: Locomotion, path: Path, walk_speed: float) -> Floats:
    """In slow steps, two legs take the hips over one foot before they lift the other."""
    if plan.targets is None or plan.steps.planted.shape[1] != 2:
        return np.zeros((len(path.heading), 3))
    planted, aside = plan.steps.planted, plan.targets.sole[..., 1]
    bearing = (aside * planted).sum(axis=1) / np.maximum(planted.sum(axis=1), 1)
    off_centre = (bearing - aside.mean(axis=1)) * planted.any(axis=1)
    slow = np.clip(1 - path.speed / walk_speed, 0, 1)
    if plan.matched:
        slow *= 1 - plan.matched.influence
    shift = np.pad(off_centre * slow, (0, SHIFTS_EARLY))[SHIFTS_EARLY:]
    return np.outer(WEIGHT_SHIFT * smoothed(shift, SHIFT_EASE), LEFT)


def climbing_lean(path: Path) -> Floats:
    gradient = np.clip(path.velocity[:, 2] / np.maximum(path.speed, TINY), 0, 1) * path.is_moving
    return CLIMBING_LEAN * smoothed(gradient, CLIMB_EASE)


def hips_shift(strides: Strides, plan: Locomotion, shift: Floats, turns: Floats) -> Floats:
    """The hips' shift, raised over short steps, and lowered until every foot can reach."""
    if plan.targets is None or not strides.can_crouch:
        return np.zeros_like(shift)
    skeleton = strides.skeleton
    if len(skeleton.legs) == 2:
        rise = slack(plan.joints[:, skeleton.legs], plan.targets, skeleton.leg_length)
        shift = shift + np.outer(rise, UP)
    hips = _hips(strides, Posture(shift, from_vector(skeleton.lineage @ turns)), plan.joints)
    depth = crouch(plan.joints[:, skeleton.legs], hips, plan.targets, skeleton.leg_length)
    return shift - np.outer(depth, UP)


def pose(
    strides: Strides, joints: Floats, targets: Targets | None, shift: Floats, turns: Floats
) -> Posture:
    """`turns` is each joint's own, as a rotation vector."""
    skeleton = strides.skeleton
    posture = Posture(shift, from_vector(skeleton.lineage @ turns))
    if targets is not None:
        legs = pose_legs(
            strides, joints[:, skeleton.legs], _hips(strides, posture, joints), targets
        )
        posture.turns[:, skeleton.legs[:, SOLE]] = legs[:, :, ANKLE]
        posture.turns[:, skeleton.legs[:, [HIP, KNEE, ANKLE]]] = legs
    return posture


def faded(targets: Targets, soles: Floats, share: Floats) -> Targets:
    """The feet were placed for the gait's pose, so a clip played over it takes them back."""
    sole = soles + (targets.sole - soles) * share[:, None, None]
    return Targets(sole, *(each * share[:, None] for each in targets[1:]))


def _hips(strides: Strides, posture: Posture, joints: Floats) -> Floats:
    hips = joints[:, strides.skeleton.legs[:, HIP]]
    pelvis = joints[:, :1]
    return pelvis + posture.shift[:, None] + rotate(posture.turns[:, :1], hips - pelvis)
