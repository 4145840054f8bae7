"""An object's baked motion, and what it must remember in order to take that away again.

All of it is kept on the action, which is always local data and which follows a duplicate.
"""

from typing import Any

from .. import actions, ownership

TRACK_NAME = "Offbook Motion"
STRIP = "strip"
"""The label, in the action's seal, of the strip that plays it."""
MOTION = "offbook_motion"


def turning_channel(obj: Any) -> str:
    """The property that turns an object. Blender has no delta for axis and angle."""
    channels = {"QUATERNION": "delta_rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
    return channels.get(obj.rotation_mode, "delta_rotation_euler")


def is_motion(action: Any) -> bool:
    """Whether it is baked motion or a copy of some, whoever owns it."""
    return action is not None and MOTION in action


def baked_paths(action: Any) -> set[str]:
    """What Offbook keyed in an action. Anything else in it, the animator has keyed since."""
    return set(action[MOTION]["before"].keys()) if is_motion(action) else set()


def own_keys_of(action: Any) -> Any:
    """A new action with what the animator has keyed in a baked one, or None if that is nothing."""
    paths = baked_paths(action)
    if all(curve.data_path in paths for curve in actions.fcurves(action)):
        return None
    own = action.copy()
    disown(own)
    actions.remove_fcurves(own, paths)
    return own


def motion_users(obj: Any) -> list[tuple[Any, Any]]:
    """What plays an object's baked motion: its animation data, or a strip with its track.

    A muted track of the animator's own only stashes an action.
    """
    animation = obj.animation_data
    if animation is None:
        return []
    strips = [
        (strip, track)
        for track in animation.nla_tracks
        for strip in track.strips
        if not track.mute or strip.name.startswith(TRACK_NAME)
    ]
    return [(user, track) for user, track in [(animation, None), *strips] if is_motion(user.action)]


def motion_of(obj: Any) -> Any:
    return next((user.action for user, _ in motion_users(obj)), None)


def unbaked(obj: Any, name: str) -> list[float]:
    """A property's value as the animator left it."""
    action = motion_of(obj)
    stored = action[MOTION]["before"] if action else {}
    return list(stored.get(name, getattr(obj, name)))


def had_animation(obj: Any) -> bool:
    """Whether it had animation data before it was first baked."""
    action = motion_of(obj)
    return bool(action[MOTION]["had_animation"] if action else obj.animation_data)


def remember(action: Any, before: dict[str, list[float]], had_animation_data: bool) -> None:
    action[MOTION] = {"before": before, "had_animation": had_animation_data}


def disown(action: Any) -> None:
    """Make an action plain keys, of which Offbook knows nothing."""
    for name in [name for name in action.keys() if name.startswith("offbook_")]:  # noqa: SIM118
        del action[name]


def values_to_restore(action: Any) -> dict[str, list[float]]:
    return {name: list(values) for name, values in action[MOTION]["before"].items()}


def is_edited(obj: Any) -> bool:
    """Whether the animator has changed its baked keys, or how they are played."""
    users = motion_users(obj)
    return len(users) > 1 or any(_is_edited(*each) for each in users)


def _is_edited(user: Any, track: Any) -> bool:
    changed = ownership.changes(user.action)
    if track is None:  # keys on other channels of the active action are kept by `own_keys_of`
        return ownership.keys_changed(changed)
    if ownership.keys_changed(changed, or_added=True) or track.mute:
        return True
    # A strip that the animator pushed down is not in the seal.
    is_retimed = user.frame_start != user.action_frame_start or user.scale != 1
    return is_retimed or bool(ownership.part_changes(user.action, STRIP, user))
