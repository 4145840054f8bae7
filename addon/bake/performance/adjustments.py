"""The small turns and shifts that plant the feet and aim the head, as values to key."""

from dataclasses import replace

import numpy as np

from ....core.perform import Performance
from ....core.perform.posing import at_half_steps, pose_legs, pose_neck
from ....core.world.arrays import UP, Floats
from ....core.world.clips import Strides
from ...rigs import Figure
from ...rigs.controls import Mover
from ...rigs.keying import rotation_rows
from ...rigs.parts import Channel

UNSEEN = 1e-4  # metres, or about a hundredth of a degree


def adjustments(figure: Figure, performance: Performance) -> dict[Channel, Floats]:
    """Evenly spaced rows from the first step to the last, for each channel that needs any."""
    strides = figure.clip_set.strides
    if strides is None:
        return {}
    controls = figure.study.controls
    if controls.hips is None:
        performance = replace(performance, crouch=np.zeros_like(performance.crouch))
    turns, shifts = _leg_adjustments(figure, strides, performance)
    if performance.gaze.any():
        turns += zip(controls.neck, pose_neck(strides, performance).swapaxes(0, 1), strict=True)

    values = {}
    for index, rotations in turns:
        if index is not None and np.abs(rotations[:, 1:]).max() > UNSEEN:
            node = controls.nodes[index]
            values[node.rotation] = rotation_rows(node.rotation_mode, rotations)[1]
    for mover, shift in shifts:
        if mover is not None and np.abs(shift).max() > UNSEEN:
            in_study = shift @ figure.study.space.axes.T / figure.metres
            values[controls.nodes[mover.node].channel("location")] = in_study @ mover.to_location.T
    return values


def _leg_adjustments(
    figure: Figure, strides: Strides, performance: Performance
) -> tuple[list[tuple[int | None, Floats]], list[tuple[Mover | None, Floats]]]:
    controls = figure.study.controls
    if not controls.legs:
        return [], []
    if (performance.level > 1).any():
        performance = at_half_steps(strides, performance)
    poses = pose_legs(strides, performance)
    turns: list[tuple[int | None, Floats]] = []
    shifts: list[tuple[Mover | None, Floats]] = [(controls.hips, -performance.crouch[:, None] * UP)]
    for column, leg in enumerate(controls.legs.values()):
        foot = poses.foot if leg.mover is None else poses.free_foot
        turns += [(leg.thigh, poses.thigh[:, column]), (leg.shin, poses.shin[:, column])]
        turns.append((leg.foot, foot[:, column]))
        shifts.append((leg.mover, poses.ankle_shift[:, column]))
    return turns, shifts
