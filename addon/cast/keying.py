"""Writes clips as actions, and stashes them in a rig's NLA."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Quaternion, Vector

from ...core.world.arrays import Floats
from .. import actions
from .clip import Clip
from .posing import Posture, solve
from .skeleton import Skeleton
from .timing import TAG, frame_rate_of, tag_for

__all__ = ["TAG", "is_as_built", "stash_clips"]

STILL = 1e-6
AS_BUILT = "offbook_cast_keys"


def is_as_built(action: Any) -> bool:
    """Whether it is a built-in clip, and its keys are known not to have been edited."""
    return AS_BUILT in action and action[AS_BUILT] == actions.digest_curves(actions.fcurves(action))


def stash_clips(rig: Any, label: str, skeleton: Skeleton, clips: Sequence[Clip]) -> None:
    """Give the rig a muted track for each clip, reusing the actions that the file already has."""
    frame_rate = frame_rate_of(bpy.context.scene)
    made: dict[Any, Any] = {
        action.get(TAG): action for action in bpy.data.actions if action.library is None
    }
    animation = rig.animation_data_create()
    for clip in clips:
        name = f"{label} {clip.name}"
        tag = tag_for(name, frame_rate)
        action = made.get(tag)
        if action is None:
            # The same clip may be there already, timed for another frame rate.
            taken = name in bpy.data.actions
            action = actions.new_action(f"{name} @{frame_rate:.4g}" if taken else name)
            action[TAG] = tag
            frames = clip.key_times() * frame_rate
            _key_bones(action, rig, frames, solve(clip, skeleton), skeleton)
            action[AS_BUILT] = actions.digest_curves(actions.fcurves(action))
        actions.stash(animation, action).lock = True


def _key_bones(
    action: Any, rig: Any, frames: Floats, postures: list[Posture], skeleton: Skeleton
) -> None:
    """Key all of the skeleton, still or not, so that no clip inherits a pose from another."""
    for bone in (each for each in rig.data.bones if each.name in skeleton.bones):
        rest = bone.matrix_local.to_quaternion()
        to_bone = rest.inverted()
        turns = [
            to_bone @ posture.turns.get(bone.name, Quaternion()) @ rest for posture in postures
        ]
        # q and -q are one rotation, but only like signs interpolate and blend.
        turns = [turn if turn.w >= 0 else -turn for turn in turns]
        _key_channel(action, bone.name, "rotation_quaternion", frames, np.array(turns))
        if bone.name in skeleton.movable:
            moves = [to_bone @ posture.moves.get(bone.name, Vector()) for posture in postures]
            _key_channel(action, bone.name, "location", frames, np.array(moves))


def _key_channel(action: Any, bone: str, channel: str, frames: Floats, rows: Floats) -> None:
    for index, values in enumerate(rows.T):
        curve = actions.new_fcurve(action, f'pose.bones["{bone}"].{channel}', index, bone)
        kept = [0, -1] if np.ptp(values) < STILL else slice(None)
        actions.set_keys(curve, frames[kept], values[kept])
