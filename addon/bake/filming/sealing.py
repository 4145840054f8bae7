"""How Offbook knows a camera or a lamp that it made, and whether it has been touched since."""

import hashlib
from typing import Any

import numpy as np

from ... import actions

TAG = "offbook_filming"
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
HANDLE_DIGITS = 1  # Blender rounds handles afresh whenever it tidies a curve


def is_ours(block: Any) -> bool:
    return block is not None and TAG in block and not block.library


def seal(obj: Any) -> None:
    obj[TAG] = _fingerprint(obj)


def is_edited(obj: Any) -> bool:
    """A stored seal may be only the first part of the fingerprint, and answers for that part."""
    return not _fingerprint(obj).startswith(obj[TAG])


def curves_of(obj: Any) -> list[Any]:
    """Its own, and its data's."""
    played = (each.animation_data and each.animation_data.action for each in (obj, obj.data))
    return [curve for action in played if action for curve in actions.fcurves(action)]


def _fingerprint(obj: Any) -> str:
    digest, curves = hashlib.sha256(), curves_of(obj)
    for curve in curves:
        keys = np.empty(2 * len(curve.keyframe_points), dtype=np.float32)
        curve.keyframe_points.foreach_get("co", keys)
        points = curve.keyframe_points
        bend = sum((key.handle_right - key.co).length for key in points)
        easing = [key.interpolation for key in points], round(bend, HANDLE_DIGITS)
        digest.update(repr((curve.data_path, len(curve.modifiers), easing)).encode())
        digest.update(keys.tobytes())
    keyed = {curve.data_path for curve in curves}
    values = [tuple(getattr(obj, p)) for p in ("location", "rotation_euler") if p not in keyed]
    values += [obj.data.path_resolve(path) for path in _SETTINGS[obj.type] if path not in keyed]
    digest.update(repr([*values, len(obj.constraints), obj.parent is None]).encode())
    optics = [obj.data.path_resolve(p) for p in _OPTICS.get(obj.data.type, ()) if p not in keyed]
    scale = () if "scale" in keyed else tuple(obj.scale)
    return digest.hexdigest() + hashlib.sha256(repr([*optics, scale]).encode()).hexdigest()
