"""Puts baked motion on an object and takes it off. Every change says how to undo it."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ...core.world.curves import Keys
from .. import actions, baked

GROUP = "Offbook"


def write_motion(obj: Any, channels: dict[str, Keys], undo: ExitStack) -> None:
    """Replace an object's baked motion. The old action stays in the file until `tidy`."""
    before = {path: baked.unbaked(obj, path) for path in channels}
    had_animation = baked.had_animation(obj)
    remove_motion(obj, undo)
    action = actions.new_action(_name_for(obj))
    undo.callback(bpy.data.actions.remove, action)
    for path, keys in channels.items():
        undo.callback(setattr, obj, path, list(getattr(obj, path)))
        for index, (values, slopes) in enumerate(zip(keys.values.T, keys.slopes.T, strict=True)):
            kept = slice(None) if np.ptp(values) > 0 else slice(1)
            curve = actions.new_fcurve(action, path, index, GROUP)
            actions.set_keys(curve, keys.frames[kept], values[kept], slopes[kept])
    baked.seal(action, before, had_animation)

    if obj.animation_data is None:
        obj.animation_data_create()
        undo.callback(obj.animation_data_clear)
    animation = obj.animation_data
    # As the active action, the keys show in the timeline, ready to edit.
    if animation.action is None and animation.action_blend_type == "REPLACE":
        actions.assign(animation, action)
        undo.callback(setattr, animation, "action", None)
    else:
        track = _add_track(animation, action)
        undo.callback(animation.nla_tracks.remove, track)


def remove_motion(obj: Any, undo: ExitStack) -> None:
    """Stop an object playing its baked motion, and put its transform back."""
    for user, track in baked.motion_users(obj):
        action = user.action
        if track is None:
            if own := baked.own_keys_of(action):
                own.name = f"{obj.name}Action"
                undo.callback(bpy.data.actions.remove, own)
            undo.callback(actions.assign, user, action, actions.slot_of(user))
            actions.assign(user, own)
        else:
            undo.callback(_add_track, obj.animation_data, action)
            track.strips.remove(user)
            if not track.strips:
                obj.animation_data.nla_tracks.remove(track)
        for path, values in baked.values_to_restore(action).items():
            undo.callback(setattr, obj, path, list(getattr(obj, path)))
            setattr(obj, path, values)


def tidy(objects: list[Any]) -> None:
    """Delete motion that nothing plays, and give the new actions the names that frees."""
    bpy.data.batch_remove([a for a in bpy.data.actions if baked.is_motion(a) and not a.users])
    for obj in objects:
        if action := baked.motion_of(obj):
            action.name = _name_for(obj)


def _name_for(obj: Any) -> str:
    return f"{obj.name} Motion (Offbook)"


def _add_track(animation: Any, action: Any) -> Any:
    active = animation.nla_tracks.active
    track = animation.nla_tracks.new()
    track.name = baked.TRACK_NAME
    strip = track.strips.new(baked.TRACK_NAME, int(action.frame_range[0]), action)
    actions.assign(strip, action)
    if active is not None:
        animation.nla_tracks.active = active
    return track
