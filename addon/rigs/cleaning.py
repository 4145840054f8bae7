"""Takes out of a captured clip what belongs to the recording, and not to the movement."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.world.arrays import TINY, UP, Floats, length, unit
from .parts import Channel, name_in

PROBED_FRAMES = 6
LEAST_JUMP = 0.25  # of a rotation's channel in one frame: about 30°, in a quaternion
JUMP_RATIO = 5.0  # to the largest step in the frames that follow
STRAY_START = 0.35  # of the skeleton's size; a seated clip starts nearer than this

STRIDE_SECONDS = (0.5, 1.6)  # from a sprint to a stroll
ROUGH_SEAM = 2.0  # times the best that a loop could have

Channels = dict[Channel, Floats]


def opens_with_rest_frame(curves: list[Any], first: float, frames: float) -> bool:
    """Whether the pose jumps after the first frame, as from the T-pose that calibrates a take."""
    turning = [curve for curve in curves if "rotation" in curve.data_path]
    if frames < 2 * PROBED_FRAMES or not turning:
        return False
    times = first + np.arange(PROBED_FRAMES)
    # Sizes alone, since a quaternion may change its sign and a half turn its direction.
    values = np.abs([[curve.evaluate(time) for time in times] for curve in turning])
    steps = np.abs(np.diff(values, axis=1))
    is_jump = steps[:, 0] > np.maximum(LEAST_JUMP, JUMP_RATIO * steps[:, 1:].max(axis=1))
    return (
        len({curve.data_path for curve, jumps in zip(turning, is_jump, strict=True) if jumps}) > 1
    )


def best_loop(values: Channels, seconds: float) -> tuple[float, float] | None:
    """The phases between which a long take of a gait makes its smoothest stride.

    None for a clip that was made to loop as it is.
    """
    angles = [rows for channel, rows in values.items() if channel.property == "rotation_euler"]
    poses = [rows for channel, rows in values.items() if channel.property == "rotation_quaternion"]
    poses += [circular(rows) / 2 for rows in angles for circular in (np.cos, np.sin)]
    if seconds <= STRIDE_SECONDS[1] or not poses:
        return None
    pose, last = np.hstack(poses), len(poses[0]) - 1
    shortest, longest = (round(each / seconds * last) for each in STRIDE_SECONDS)
    choices = []
    for lag in range(max(shortest, 2), longest + 1):
        seam = length(pose[lag:] - pose[:-lag])
        # Against the swing in between, or standing still would make the best loop.
        roughness = seam / (length(pose[lag // 2 :][: len(seam)] - pose[:-lag]) + TINY)
        start = int(roughness.argmin())
        choices.append((roughness[start], seam[start], start, start + lag))
    _, best_seam, start, end = min(choices)
    is_rough = length(pose[-1] - pose[0]) > max(ROUGH_SEAM * best_seam, LEAST_JUMP)
    return (start / last, end / last) if is_rough else None


class _Carrier(NamedTuple):
    """The location of a bone that carries most of a skeleton."""

    channel: Channel
    up: Floats
    """In the bone's own space."""
    size: float
    depth: float
    """How far below the armature's origin the skeleton rests."""


def from_the_origin(values: Channels, parts: list[Any], upright: Any, is_cut: bool) -> Channels:
    """A clip's channels, moved over the ground to begin where the skeleton rests.

    Unless it was cut from a longer one, a small offset is taken to be meant.
    """
    values = dict(values)
    for channel, up, size, _ in _carriers(values, parts, upright):
        start = values[channel][0]
        aside = start - up * (start @ up)
        if is_cut or length(aside) > STRAY_START * size:
            values[channel] = values[channel] - aside
    return values


def on_the_floor_of(own: Channels, lent: Channels, parts: list[Any], upright: Any) -> Channels:
    """A BVH skeleton rests with its hips on the floor, so a lent clip is raised as its own are."""
    lent = dict(lent)
    for channel, up, size, depth in _carriers(own, parts, upright):
        if channel in lent and own[channel][0] @ up > STRAY_START * size:
            lent[channel] = lent[channel] + up * depth
    return lent


def _carriers(values: Channels, parts: list[Any], upright: Any) -> list[_Carrier]:
    found = []
    for channel in values:
        if channel.property != "location" or not channel.path.startswith("pose.bones"):
            continue
        part = parts[channel.part]
        bones = part.data.bones
        bone = bones[bpy.utils.unescape_identifier(name_in(channel.path))]
        if 2 * len(bone.children_recursive) < len(bones):
            continue
        placed = upright @ parts[0].matrix_world.inverted_safe() @ part.matrix_world
        up = unit(np.array(placed.to_3x3().inverted_safe()) @ UP)
        joints = np.array([end for each in bones for end in (each.head_local, each.tail_local)])
        own_up = up @ np.array(bone.matrix_local.to_3x3())
        size, depth = np.ptp(joints, axis=0).max(), max(-(joints @ up).min(), 0)
        found.append(_Carrier(channel, own_up, float(size), float(depth)))
    return found
