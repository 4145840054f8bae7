"""Keys that scale to nothing whatever was consumed. They are part of the object's baked motion."""

from contextlib import ExitStack
from typing import Any

import numpy as np

from ...core.world.curves import Keys
from ...core.world.stage import STEP
from ...core.world.take import Take
from .. import actions, baked
from ..scene.read import Reading
from .motion import GROUP, write_motion

CUT = 0.004
"""Seconds. A slow shrinking would send a thing flying to its origin, which may be far off."""
SIZE = "delta_scale"


def write_vanishing(reading: Reading, take: Take, moved: list[Any], undo: ExitStack) -> list[Any]:
    """`moved` are those whose motion this bake has written. Returns the others that it keys."""
    first_target, others = len(reading.stage.casting), []
    for entity, step in take.destroyed:
        if entity < len(reading.members):
            obj = reading.members[entity].root
        elif entity - first_target in reading.props:
            obj = reading.props[entity - first_target].root
        else:
            continue
        seconds = max(step, 1) * STEP - np.array([CUT, 0])
        sizes = np.array([baked.unbaked(obj, SIZE), np.zeros(3)])
        keys = Keys(np.array([take.clock.frame(each) for each in seconds]), sizes, np.zeros((2, 3)))
        if obj in moved:
            _add_to_motion(obj, keys, undo)
        else:
            write_motion(obj, {SIZE: keys}, undo)
            others.append(obj)
    return others


def _add_to_motion(obj: Any, keys: Keys, undo: ExitStack) -> None:
    action = baked.motion_of(obj)
    before = {**baked.values_to_restore(action), SIZE: keys.values[0].tolist()}
    undo.callback(setattr, obj, SIZE, list(obj.delta_scale))
    for axis in range(3):
        curve = actions.new_fcurve(action, SIZE, axis, GROUP)
        actions.set_keys(curve, keys.frames, keys.values[:, axis], keys.slopes[:, axis])
    baked.seal(action, before, baked.had_animation(obj))
