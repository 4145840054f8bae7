"""Writes a Take's stage business: the props' keys, and the poses of those who hold them or sit."""

from contextlib import ExitStack
from typing import Any

import numpy as np

from ...core.perform.business import act_out, busy_steps
from ...core.world.arrays import Floats
from ...core.world.take import Take
from ...core.world.work import Work
from .. import baked
from ..scene.props import CARRIERS
from ..scene.read import Reading
from .channels import channels_of
from .motion import write_motion
from .postures import Humanoid, watch, write_posture


def write_business(
    scene: Any, reading: Reading, take: Take, frames: Floats, undo: ExitStack
) -> Work[list[Any]]:
    """Call once the characters' own motion is written. Returns the props that were moved."""
    humanoids = {
        row: humanoid
        for row, steps in busy_steps(take, reading.stage).items()
        if (humanoid := Humanoid.of(reading.members[row], steps))
    }
    yield from watch(scene, list(humanoids.values()), frames)
    joints = {
        row: humanoid.joints(take.heading[:, row], reading.scale)
        for row, humanoid in humanoids.items()
    }
    paths, postures = act_out(reading.stage, take, joints)
    for row, posture in postures.items():
        write_posture(humanoids[row], posture, frames, reading.scale, undo)
        yield None
    level = np.zeros(len(frames))
    for index, path in paths.items():
        prop = reading.props[index]
        channels = channels_of(prop, path.base, path.turn, level, take.clock, reading.scale)
        write_motion(prop.root, channels, undo)
        takers = {each.taker for each in take.handovers if each.prop == index}
        carriers = [take.identities[row] for row in takers if row is not None]
        baked.motion_of(prop.root)[CARRIERS] = carriers
        yield None
    return [reading.props[index].root for index in paths]
