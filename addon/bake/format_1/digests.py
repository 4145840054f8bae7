"""The digests by which format 1 told that something was edited. They can never change."""

import hashlib
import json
from typing import Any

import numpy as np

from ... import actions, baked
from ...rigs.record import RECORD, keeper_of, our_tracks

FILMING = "offbook_filming"
HANDLE_SLACK = 1e-4
_STRIP = ("frame_start", "frame_end", "mute", "blend_type", "use_animated_influence")
_SETTINGS = {
    "CAMERA": (
        *("lens", "shift_x", "shift_y", "type", "clip_start", "clip_end"),
        *("sensor_fit", "sensor_width", "sensor_height"),
        *("dof.use_dof", "dof.aperture_fstop", "dof.focus_distance", "dof.focus_object"),
    ),
    "LIGHT": ("energy", "color", "type", "use_shadow"),
}
_OPTICS = {
    "PERSP": ("dof.aperture_blades", "dof.aperture_rotation", "dof.aperture_ratio"),
    "AREA": ("shape", "size", "size_y", "spread", "diffuse_factor", "specular_factor"),
}


def motion_edited(action: Any, is_active: bool) -> bool:
    digest, handles, paths = hashlib.sha256(), 0.0, baked.baked_paths(action)
    curves = [
        curve for curve in actions.fcurves(action) if curve.data_path in paths or not is_active
    ]
    for curve in sorted(curves, key=lambda c: (c.data_path, c.array_index)):
        keys, left, right = (_points(curve, name) for name in ("co", "handle_left", "handle_right"))
        easing = np.empty(len(curve.keyframe_points), dtype=np.int32)
        curve.keyframe_points.foreach_get("interpolation", easing)
        about = curve.data_path, curve.array_index, len(curve.modifiers), curve.extrapolation
        digest.update(repr((*about, curve.mute)).encode() + keys.tobytes() + easing.tobytes())
        handles += float(np.abs(left - keys)[1::2].sum() + np.abs(right - keys)[1::2].sum())
    stored = action[baked.MOTION]
    is_bent = abs(handles - stored["handles"]) > HANDLE_SLACK * (1 + handles)
    return bool(is_bent or digest.hexdigest() != stored["digest"])


def performance_edited(part: Any) -> bool:
    digest = hashlib.sha256()
    for track in our_tracks(part):
        digest.update(bytes([track.mute]))
        for strip in track.strips:
            keys = strip.action and _digest_curves(actions.fcurves(strip.action))
            settings = [getattr(strip, name) for name in _STRIP]
            digest.update(f"{settings}{keys}{_digest_curves(strip.fcurves)}".encode())
    return bool(digest.hexdigest() != json.loads(keeper_of(part)[RECORD])["digest"])


def equipment_edited(obj: Any) -> bool:
    played = (each.animation_data and each.animation_data.action for each in (obj, obj.data))
    curves = [curve for action in played if action for curve in actions.fcurves(action)]
    digest = hashlib.sha256()
    for curve in curves:
        points = curve.keyframe_points
        bend = sum((key.handle_right - key.co).length for key in points)
        easing = [key.interpolation for key in points], round(bend, 1)
        digest.update(repr((curve.data_path, len(curve.modifiers), easing)).encode())
        digest.update(_points(curve, "co").tobytes())
    keyed = {curve.data_path for curve in curves}
    values = [tuple(getattr(obj, p)) for p in ("location", "rotation_euler") if p not in keyed]
    values += [obj.data.path_resolve(path) for path in _SETTINGS[obj.type] if path not in keyed]
    digest.update(repr([*values, len(obj.constraints), obj.parent is None]).encode())
    optics = [obj.data.path_resolve(p) for p in _OPTICS.get(obj.data.type, ()) if p not in keyed]
    scale = () if "scale" in keyed else tuple(obj.scale)
    whole = digest.hexdigest() + hashlib.sha256(repr([*optics, scale]).encode()).hexdigest()
    return not whole.startswith(obj[FILMING])


def _digest_curves(curves: Any) -> str:
    digest = hashlib.sha256()
    for curve in curves:
        digest.update(f"{curve.data_path}{curve.array_index}{curve.mute}".encode())
        digest.update(bytes(len(curve.modifiers)) + _points(curve, "co").tobytes())
    return digest.hexdigest()


def _points(curve: Any, name: str) -> Any:
    values = np.empty(2 * len(curve.keyframe_points), dtype=np.float32)
    curve.keyframe_points.foreach_get(name, values)
    return values
