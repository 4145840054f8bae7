"""Turns one character's foot places and gaze into small rotations to layer over its clips.

Rotations are in each bone's own axes, and apply after the clips' own.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..world.arrays import TINY, UP, Floats, dot, length, unit
from ..world.clips import ANKLE, HIP, KNEE, SOLE, Strides
from .clip_tables import WALK_LEVEL, look_up
from .performer import Performance
from .rotations import LEFT, about, between, compose, in_axes, inverse, rotate

HINGE_BIAS = 0.05  # how much a knee's usual axis counts against its present one


@dataclass(frozen=True)
class LegPoses:
    """Arrays of (steps, legs, ...)."""

    thigh: Floats
    shin: Floats
    foot: Floats  # for a foot that the shin carries
    free_foot: Floats  # for one that is moved by itself,
    ankle_shift: Floats  # and by this much, in the body's space


def at_half_steps(strides: Strides, performance: Performance) -> Performance:
    """The gait and the feet, twice as often.

    A running leg moves so far in a step that, between two keys, its foot would dip and slide.
    """
    fields = ("level", "gait_phase", "foot_tilt", "crouch")
    finer = replace(performance, **{name: _halved(getattr(performance, name)) for name in fields})
    soles = _at_each_step(strides.joints, performance)[:, :, SOLE]
    wanted = _halved(soles + performance.foot_shift[:, : strides.legs])
    return replace(finer, foot_shift=wanted - _at_each_step(strides.joints, finer)[:, :, SOLE])


def pose_legs(strides: Strides, performance: Performance) -> LegPoses:
    """Bend each knee and swing each thigh so that the sole is where the performance wants it."""
    joints = _at_each_step(strides.joints, performance)
    axes = _at_each_step(strides.leg_axes, performance)
    hip, knee, ankle, sole = (joints[:, :, joint] for joint in (HIP, KNEE, ANKLE, SOLE))

    tilt = about(-LEFT, performance.foot_tilt[:, : strides.legs])
    foot = sole - ankle
    ankle_shift = performance.foot_shift[:, : strides.legs] + foot - rotate(tilt, foot)
    wanted = ankle + ankle_shift - hip + performance.crouch[:, None, None] * UP

    thigh, shin = knee - hip, ankle - knee
    bend = bend_knees(thigh, shin, length(wanted), _usual_hinges(strides))
    swing = between(thigh + rotate(bend, shin), wanted)
    level_foot = compose(inverse(compose(swing, bend)), tilt)
    return LegPoses(
        thigh=in_axes(swing, axes[:, :, 0]),
        shin=in_axes(bend, axes[:, :, 1]),
        foot=in_axes(level_foot, axes[:, :, 2]),
        free_foot=in_axes(tilt, axes[:, :, 2]),
        ankle_shift=ankle_shift,
    )


def pose_neck(strides: Strides, performance: Performance) -> Floats:
    """The gaze, shared equally among the neck's bones: (steps, bones, 4)."""
    axes = _at_each_step(strides.neck_axes, performance)
    yaw, pitch = performance.gaze.T
    whole = compose(about(UP, yaw), about(-LEFT, pitch))
    angle = 2 * np.arctan2(length(whole[:, 1:]), whole[:, 0])
    share = about(unit(whole[:, 1:]), angle / max(axes.shape[1], 1))
    return in_axes(np.repeat(share[:, None], axes.shape[1], axis=1), axes)


def _halved(rows: Floats) -> Floats:
    doubled = np.repeat(rows, 2, axis=0)
    return (doubled[:-1] + doubled[1:]) / 2


def _at_each_step(table: Floats, performance: Performance) -> Floats:
    return look_up(table[None], 0, performance.level, performance.gait_phase)


def _usual_hinges(strides: Strides) -> Floats:
    walk = strides.joints[WALK_LEVEL]
    thigh, shin = walk[:, :, KNEE] - walk[:, :, HIP], walk[:, :, ANKLE] - walk[:, :, KNEE]
    return unit(np.cross(thigh, shin).sum(axis=0) + TINY * LEFT)


def bend_knees(thigh: Floats, shin: Floats, reach: Floats, usual: Floats) -> Floats:
    """The rotation of each shin that makes its leg so long. Straight knees bend the usual way."""
    normal = np.cross(unit(thigh), unit(shin))
    hinge = unit(normal * np.sign(dot(normal, usual))[..., None] + HINGE_BIAS * usual)
    # Only the parts across the hinge turn, so the law of cosines is applied to those.
    along = dot(thigh, hinge) * dot(shin, hinge)
    cosine, sine = dot(thigh, shin) - along, dot(np.cross(thigh, shin), hinge)
    wanted = (reach**2 - dot(thigh, thigh) - dot(shin, shin)) / 2 - along
    angle = np.arccos(np.clip(wanted / np.maximum(np.hypot(cosine, sine), TINY), -1, 1))
    return about(hinge, angle - np.arctan2(sine, cosine))
