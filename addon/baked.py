"""How Offbook knows the motion that it wrote, and what it must remember to take it away again.

All of it is kept on the action, which is always local data and which follows a duplicate.
"""

import hashlib
from typing import Any

import numpy as np

from . import actions

TRACK_NAME = "Offbook Motion"

_TAG = "offbook_motion"
_HANDLE_SLACK = 1e-4  # Blender rounds aligned handles afresh whenever it tidies a curve


def turning_channel(obj: Any) -> str:
    """The property that turns an object. Blender has no delta for axis and angle."""
    channels = {"QUATERNION": "delta_rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
    return channels.get(obj.rotation_mode, "delta_rotation_euler")


def is_motion(action: Any) -> bool:
    return action is not None and _TAG in action


def baked_paths(action: Any) -> set[str]:
    """What Offbook keyed in an action. Anything else in it, the animator has keyed since."""
    return set(action[_TAG]["before"].keys()) if is_motion(action) else set()


def own_keys_of(action: Any) -> Any:
    """A new action with what the animator has keyed in a baked one, or None if that is nothing."""
    paths = baked_paths(action)
    if all(curve.data_path in paths for curve in actions.fcurves(action)):
        return None
    own = action.copy()
    del own[_TAG]
    actions.remove_fcurves(own, paths)
    return own


def motion_users(obj: Any) -> list[tuple[Any, Any]]:
    """What plays an object's baked motion: its animation data, or a strip with its track."""
    animation = obj.animation_data
    if animation is None:
        return []
    strips = [(strip, track) for track in animation.nla_tracks for strip in track.strips]
    return [(user, track) for user, track in [(animation, None), *strips] if is_motion(user.action)]


def motion_of(obj: Any) -> Any:
    return next((user.action for user, _ in motion_users(obj)), None)


def unbaked(obj: Any, name: str) -> list[float]:
    """A property's value as the animator left it."""
    action = motion_of(obj)
    stored = action[_TAG]["before"] if action else {}
    return list(stored.get(name, getattr(obj, name)))


def had_animation(obj: Any) -> bool:
    """Whether it had animation data before it was first baked."""
    action = motion_of(obj)
    return bool(action[_TAG]["had_animation"] if action else obj.animation_data)


def seal(action: Any, before: dict[str, list[float]], had_animation_data: bool) -> None:
    """Mark a finished action as Offbook's."""
    digest, handles = _fingerprint(action, set(before))
    action[_TAG] = {
        "before": before,
        "had_animation": had_animation_data,
        "digest": digest,
        "handles": handles,
    }


def disown(action: Any) -> None:
    """Make an action the animator's own."""
    del action[_TAG]


def values_to_restore(action: Any) -> dict[str, list[float]]:
    return {name: list(values) for name, values in action[_TAG]["before"].items()}


def is_edited(obj: Any) -> bool:
    """Whether the animator has changed its baked keys, or moved or retimed their strip."""
    for user, track in motion_users(obj):
        # Keys on other channels of the active action are not edits: `own_keys_of` keeps them.
        paths = (
            {c.data_path for c in actions.fcurves(user.action)}
            if track
            else baked_paths(user.action)
        )
        digest, handles = _fingerprint(user.action, paths)
        record = user.action[_TAG]
        bent = abs(handles - record["handles"]) > _HANDLE_SLACK * (1 + handles)
        if bent or digest != record["digest"]:
            return True
        if track and (user.frame_start != user.action_frame_start or user.scale != 1):
            return True
    return False


def _fingerprint(action: Any, paths: set[str]) -> tuple[str, float]:
    digest, handles = hashlib.sha256(), 0.0
    curves = [curve for curve in actions.fcurves(action) if curve.data_path in paths]
    for curve in sorted(curves, key=lambda c: (c.data_path, c.array_index)):
        points = curve.keyframe_points
        keys, left, right = np.empty((3, len(points) * 2), dtype=np.float32)
        for name, values in (("co", keys), ("handle_left", left), ("handle_right", right)):
            points.foreach_get(name, values)
        easing = np.empty(len(points), dtype=np.int32)
        points.foreach_get("interpolation", easing)
        about = (
            curve.data_path,
            curve.array_index,
            len(curve.modifiers),
            curve.extrapolation,
            curve.mute,
        )
        digest.update(repr(about).encode() + keys.tobytes() + easing.tobytes())
        handles += float(np.abs(left - keys)[1::2].sum() + np.abs(right - keys)[1::2].sum())
    return digest.hexdigest(), handles
