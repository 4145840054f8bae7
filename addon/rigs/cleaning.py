"""Takes out of a captured clip what belongs to the recording, and not to the movement."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.perform.library.cleaning import best_loop
from ...core.world.arrays import TINY, UP, Floats, length, unit
from .motion import EULER, Motion, Pose
from .parts import Channel, name_in

STIFF = 0.1  # a clip that turns nothing further than this walks on IK controls
STRAY_START = 0.35  # of the skeleton's size; a seated clip starts nearer than this


def clean(motion: Motion, is_gait: bool, fps: float, parts: list[Any], upright: Any) -> Motion:
    """A gait is cut to one stride. Unless a clip is cut, a small offset is taken to be meant."""
    poses = _poses(motion) if is_gait and motion.values else None
    loop = None if poses is None else best_loop(poses, motion.frames / fps)
    if poses is not None and loop:
        motion = motion.between(*(frame / (len(poses) - 1) for frame in loop))
    values = dict(motion.values)
    for channel, up, size in _carriers(values, parts, upright):
        start = values[channel][0]
        aside = start - up * (start @ up)
        if loop or length(aside) > STRAY_START * size:
            values[channel] = values[channel] - aside
    return Motion(motion.frames, values)


def _poses(motion: Motion) -> Floats:
    """Locations count for their swing alone, without their travel or their unit."""
    columns, shifts = list[Floats](), list[Floats]()
    for channel, rows in motion.values.items():
        if channel.property == EULER:
            columns += [np.cos(rows) / 2, np.sin(rows) / 2]
        elif channel.property == "location":
            shifts.append(rows - np.linspace(rows[0], rows[-1], len(rows)))
        else:
            columns.append(rows)
    if shifts and not any(np.ptp(rows, axis=0).max() > STIFF for rows in columns):
        columns += [rows / (np.ptp(shifts, axis=1).max() + TINY) for rows in shifts]
    return np.hstack(columns)


class _Carrier(NamedTuple):
    """The location of a bone that carries most of a skeleton."""

    channel: Channel
    up: Floats
    """In the bone's own space."""
    size: float


def _carriers(values: Pose, parts: list[Any], upright: Any) -> list[_Carrier]:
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
        found.append(_Carrier(channel, own_up, float(np.ptp(joints, axis=0).max())))
    return found
