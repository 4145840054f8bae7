"""Puts baked motion on an object and takes it off."""

from typing import Any

import bpy
import numpy as np

from ...core.perform.memo import digest_of
from ...core.world.curves import Keys
from .. import actions, baked, ownership
from ..ownership import Transaction, keyed_paths
from ..rigs.record import TRACK_PREFIX
from ..scene.props import CARRIERS

GROUP = "Offbook"


def write_motion(
    obj: Any, channels: dict[str, Keys], undo: Transaction, carriers: list[int] | None = None
) -> None:
    """Replace an object's baked motion, in the same action where that harms nothing.

    `carriers` are the identities of those who hold a prop.
    """
    name, action = f"{obj.name} Motion (Offbook)", baked.motion_of(obj)
    content = digest_of(channels, carriers)
    if not (undo.holds(action, content) and keyed_paths(action) == channels.keys()):
        action = _replace_motion(obj, name, channels, undo)
        undo.filled(action, content)
        if carriers is not None:
            action[CARRIERS] = carriers
    undo.name(action, name)
    if any(track is not None for _, track in baked.motion_users(obj)):
        let_all_tracks_play(obj.animation_data, undo)


def _replace_motion(obj: Any, name: str, channels: dict[str, Keys], undo: Transaction) -> Any:
    before = {path: baked.unbaked(obj, path) for path in channels}
    had_animation, earlier = baked.had_animation(obj), baked.motion_of(obj)
    _put_back(obj, undo)
    action = undo.action(name, earlier)
    if action != earlier:
        remove_motion(obj, undo)
    for path, keys in channels.items():
        _key_channel(obj, action, path, keys, undo)
    baked.remember(action, before, had_animation)

    if obj.animation_data is None:
        obj.animation_data_create()
        undo.callback(obj.animation_data_clear)
    animation = obj.animation_data
    if action != earlier:
        _play(animation, action, undo)
    for strip, track in baked.motion_users(obj):
        if track is not None:
            first, last = action.frame_range
            fit_strip(strip, first, last, undo)
    return action


def _key_channel(obj: Any, action: Any, path: str, keys: Keys, undo: Transaction) -> None:
    undo.callback(setattr, obj, path, list(getattr(obj, path)))
    for index, (values, slopes) in enumerate(zip(keys.values.T, keys.slopes.T, strict=True)):
        # A hold needs keys only at its ends, and one that lasts to the end only at its start.
        is_held = (values[1:] == values[:-1]) & (slopes[1:] == 0) & (slopes[:-1] == 0)
        kept = np.append(True, ~(is_held & np.append(is_held[1:], True)))
        curve = actions.new_fcurve(action, path, index, GROUP)
        actions.set_keys(curve, keys.frames[kept], values[kept], slopes[kept])


def fit_strip(strip: Any, first: float, last: float, undo: Transaction) -> None:
    """Have a strip play so much of its action, in the timeline's own frames."""
    undo.callback(_span, strip, strip.action_frame_start, strip.action_frame_end)
    _span(strip, first, last)
    if strip.name.startswith(TRACK_PREFIX):  # and not one that the animator pushed down
        undo.seal_part(strip.action, baked.STRIP, strip)


def let_all_tracks_play(animation: Any, undo: Transaction) -> None:
    for track in (each for each in animation.nla_tracks if each.is_solo):
        undo.callback(setattr, track, "is_solo", True)
    actions.end_solo(animation)
    undo.change(animation, "use_nla", True)


def remove_motion(obj: Any, undo: Transaction) -> None:
    """Stop an object playing its baked motion, and put its transform back."""
    _put_back(obj, undo)
    for user, track in baked.motion_users(obj):
        action, animation = user.action, obj.animation_data
        if track is None:
            if own := baked.own_keys_of(action):
                own.name = f"{obj.name}Action"
                undo.callback(bpy.data.actions.remove, own)
                undo.amend(action).discard(ownership.ADDED_CURVES)  # they are safe in `own`
            undo.callback(actions.assign, user, action, actions.slot_of(user))
            actions.assign(user, own)
        else:
            undo.callback(_add_track, animation, action)
            track.strips.remove(user)
            if not track.strips:
                track.is_solo = False
                animation.nla_tracks.remove(track)
        _set_aside(action, animation, undo)


def _set_aside(action: Any, animation: Any, undo: Transaction) -> None:
    """What the animator has put by, or made by copying, outlasts the bake that it came from."""
    is_stashed = any(s.action == action for track in animation.nla_tracks for s in track.strips)
    if not (undo.owns(action) or action.users):
        undo.change(action, "use_fake_user", True)
    elif is_stashed or action.use_fake_user:
        undo.release(action)


def _put_back(obj: Any, undo: Transaction) -> None:
    for user, _ in baked.motion_users(obj):
        for path, values in baked.values_to_restore(user.action).items():
            undo.change(obj, path, values)


def _play(animation: Any, action: Any, undo: Transaction) -> None:
    # As the active action, the keys show in the timeline, ready to edit.
    if animation.action is None and animation.action_blend_type == "REPLACE":
        actions.assign(animation, action)
        undo.callback(setattr, animation, "action", None)
    else:
        track = _add_track(animation, action)
        undo.callback(animation.nla_tracks.remove, track)


def _span(strip: Any, first: float, last: float) -> None:
    # Each end is clamped by the other, so whichever way they move, one must be set twice.
    strip.action_frame_end, strip.action_frame_start = last, first
    strip.action_frame_end, strip.frame_start_ui = last, first


def _add_track(animation: Any, action: Any) -> Any:
    active = animation.nla_tracks.active
    track = animation.nla_tracks.new()
    track.name = baked.TRACK_NAME
    strip = track.strips.new(baked.TRACK_NAME, int(action.frame_range[0]), action)
    strip.name = baked.TRACK_NAME
    actions.assign(strip, action)
    if active is not None:
        animation.nla_tracks.active = active
    return track
