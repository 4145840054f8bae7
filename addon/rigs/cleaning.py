"""Takes out of a captured clip what belongs to the recording: a rest frame, and where it began."""

from typing import Any

import bpy
import numpy as np

from ...core.world.arrays import UP, Floats, length, unit
from .parts import Channel, name_in

PROBED_FRAMES = 6
LEAST_JUMP = 0.25  # of a rotation's channel in one frame: about 30°, in a quaternion
JUMP_RATIO = 5.0  # to the largest step in the frames that follow
STRAY_START = 0.35  # of the skeleton's size; a seated clip starts nearer than this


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


def from_the_origin(
    values: dict[Channel, Floats], parts: list[Any], upright: Any
) -> dict[Channel, Floats]:
    """A clip's channels, moved over the ground to begin where the skeleton rests."""
    values = dict(values)
    for channel, rows in values.items():
        part = parts[channel.part]
        if channel.property != "location" or not channel.path.startswith("pose.bones"):
            continue
        bones = part.data.bones
        bone = bones[bpy.utils.unescape_identifier(name_in(channel.path))]
        if 2 * len(bone.children_recursive) < len(bones):
            continue
        placed = upright @ parts[0].matrix_world.inverted_safe() @ part.matrix_world
        up = unit(np.array((placed @ bone.matrix_local).to_3x3().inverted_safe()) @ UP)
        aside = rows[0] - up * (rows[0] @ up)
        size = np.ptp([each.head_local for each in bones], axis=0).max()
        if length(aside) > STRAY_START * size:
            values[channel] = rows - aside
    return values
