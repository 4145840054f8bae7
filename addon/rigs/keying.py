"""Writes arrays as keys."""

from dataclasses import replace
from typing import Any

import numpy as np
from mathutils import Euler, Quaternion

from ...core.world.arrays import Floats, unit
from .. import actions
from .motion import QUATERNION, Motion
from .parts import name_in

ON_THE_LINE = 2e-6  # a key this near the line between its neighbours says nothing
UNSEEN = 1e-4
LEAST_W = 0.7  # of a quaternion: up to a right angle, the rest interpolate well without it


def write_motion(name: str, motion: Motion, part: int, id_type: str = "OBJECT") -> Any:
    """A new action that holds one part's channels, from frame 0."""
    action = actions.new_action(name, id_type)
    key_motion(action, motion, part)
    return action


def key_motion(action: Any, motion: Motion, part: int) -> None:
    for channel, rows in motion.values.items():
        if channel.part == part:
            write_channel(action, channel.path, np.linspace(0, motion.frames, len(rows)), rows)


def write_channel(action: Any, path: str, frames: Floats, rows: Floats) -> None:
    group = name_in(path) or "Object Transforms"
    for index, values in enumerate(rows.T):
        write_curve(actions.new_fcurve(action, path, index, group), frames, values)


def write_added(action: Any, path: str, frames: Floats, rows: Floats) -> None:
    """For a Combine strip, which needs no curve that adds nothing, and normalises quaternions."""
    group, columns = name_in(path) or "Object Transforms", np.abs(rows).max(axis=0) > UNSEEN
    if path.endswith(QUATERNION) and np.abs(rows[:, 0]).min() > LEAST_W:
        rows, columns[0] = rows / rows[:, :1], False
    for index in np.flatnonzero(columns).tolist():
        write_curve(actions.new_fcurve(action, path, index, group), frames, rows[:, index])


def write_curve(curve: Any, frames: Floats, values: Floats) -> None:
    """Fill an empty curve from even samples, leaving out those that lie on a straight line."""
    kept = np.ones(len(values), dtype=bool)
    kept[1:-1] = np.abs(values[2:] - 2 * values[1:-1] + values[:-2]) > ON_THE_LINE
    if np.abs(np.interp(frames, frames[kept], values[kept]) - values).max() > 100 * ON_THE_LINE:
        kept[:] = True
    if curve.id_data.override_library:
        actions.set_linear_keys_singly(curve, frames[kept], values[kept])
    else:
        actions.set_keys(curve, frames[kept], values[kept])


def in_rotation_modes(motion: Motion, parts: list[Any]) -> Motion:
    """A bone that has been switched to Euler angles takes no notice of a clip's quaternions."""
    values = {}
    for channel, rows in motion.values.items():
        owner = channel.path.removesuffix(f".{QUATERNION}")
        if owner != channel.path:
            mode = parts[channel.part].path_resolve(owner).rotation_mode
            name, converted = rotation_rows(mode, rows)
            if (wanted := channel._replace(path=f"{owner}.{name}")) not in motion.values:
                values[wanted] = converted
                continue
        values[channel] = rows
    return replace(motion, values=values)


def quaternion_of(mode: str, value: Floats) -> Floats:
    if mode == "QUATERNION":
        return unit(value)
    if mode == "AXIS_ANGLE":
        return np.array(Quaternion(value[1:].tolist(), value[0]))
    return np.array(Euler(value.tolist(), mode).to_quaternion())


def rotation_rows(mode: str, rotations: Any) -> tuple[str, Floats]:
    """The property that holds rotations in a rotation mode, and quaternions as its values."""
    if mode == "QUATERNION":
        return "rotation_quaternion", np.array(rotations)
    turns = [Quaternion(rotation) for rotation in rotations]
    if mode == "AXIS_ANGLE":
        return "rotation_axis_angle", np.array([(turn.angle, *turn.axis) for turn in turns])
    return "rotation_euler", np.unwrap([turn.to_euler(mode) for turn in turns], axis=0)
