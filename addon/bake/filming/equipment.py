"""Makes the cameras and the lamps. Each shot has its own, so no cut smears under motion blur."""

from typing import Any

import bpy
import numpy as np

from ....core.camera import Shot
from ....core.camera.shots import Lamp
from ....core.world.arrays import Floats, angle_of, length
from ....core.world.curves import fit_keys
from ... import actions
from ...ownership import Kind, Transaction, shared_with
from ...scene.filming.cameras import sensor_of
from ...spatial.geometry import metres_per_unit
from .listing import equipment_in

COLLECTION = "Offbook Shots"
GROUP = "Offbook"
PLACE_WITHIN, FOCUS_WITHIN = 0.001, 0.01  # metres
TURN_WITHIN = 1e-4  # radians
CLIP_START, CLIP_END = 0.05, 2000.0  # metres that a camera sees
F_STOP = 4.0
DRAWN_SIZE = 0.25  # metres
KEY_WATTS = 9.0  # at one metre
LAMP_COLOURS = {"Key": (1.0, 0.94, 0.86), "Fill": (0.86, 0.92, 1.0), "Rim": (1.0, 1.0, 1.0)}
LAMP_SPREAD = np.radians(140)


class Equipment:
    """It sets up the last film's spare cameras and lamps again before it makes new ones."""

    def __init__(self, scene: Any, model: Any, spare: list[Any], undo: Transaction) -> None:
        self._model, self._scale, self._undo = model, metres_per_unit(scene), undo
        self._spare = list(spare)
        # A linked copy of a scene begins with the same cameras and lamps as the original.
        shared = shared_with(scene, equipment_in(scene))
        self._taken = {home for obj in shared for home in obj.users_collection}
        self._keyed: set[Any] = set()

    def camera(self, shot: Shot, earlier: Any = None) -> Any:
        views, scale = shot.views, self._scale
        assert views is not None and shot.focus is not None
        camera = self._take_spare("CAMERA", earlier) or self._new(bpy.data.cameras.new("Shot"))
        fit, width, height = sensor_of(self._model)
        settings = {
            "sensor_fit": fit,
            "sensor_width": width,
            "sensor_height": height,
            "lens": views.lens[0],
            "clip_start": CLIP_START / scale,
            "clip_end": CLIP_END / scale,
            "display_size": DRAWN_SIZE / scale,
            "dof.use_dof": True,
            "dof.aperture_fstop": F_STOP,
        }
        self._update(camera.data, settings)
        self._place(camera, shot, views.position, views.yaw, views.pitch)
        focus = shot.focus[:, None] / scale
        self._key(camera.data, "dof.focus_distance", shot, focus, FOCUS_WITHIN / scale)
        self._drop_old_keys(camera)
        return camera

    def lamp(self, shot: Shot, lamp: Lamp) -> Any:
        sight, scale = lamp.target - lamp.position, self._scale
        obj = self._take_spare("LIGHT") or self._new(bpy.data.lights.new(lamp.job, "AREA"))
        settings = {
            "shape": "DISK",
            "size": lamp.width / scale,
            "spread": LAMP_SPREAD,
            "color": LAMP_COLOURS[lamp.job],
            "energy": KEY_WATTS * lamp.brightness * float(length(sight[0]) / scale) ** 2,
        }
        self._update(obj.data, settings)
        self._update(obj, {"visible_camera": False})
        pitch = np.arctan2(sight[:, 2], length(sight[:, :2]))
        self._place(obj, shot, lamp.position, angle_of(sight), pitch)
        frames = np.array([shot.first - 1, shot.first, shot.last + 1])
        for path in ("hide_render", "hide_viewport"):
            curve = actions.new_fcurve(self._action_of(obj), path, 0, GROUP)
            actions.set_keys(curve, frames, np.array([1, 0, 1]), interpolation="CONSTANT")
        return obj

    def _take_spare(self, kind: str, wanted: Any = None) -> Any:
        fitting = [obj for obj in self._spare if obj.type == kind]
        if not fitting:
            return None
        found = wanted if wanted in fitting else fitting[0]
        self._spare.remove(found)
        return found

    def _new(self, data: Any) -> Any:
        obj = bpy.data.objects.new(data.name, self._undo.add(data))
        self._undo.add(obj, Kind.CAMERA if obj.type == "CAMERA" else Kind.LAMP)
        self._undo.collection(COLLECTION, avoiding=self._taken).objects.link(obj)
        return obj

    def _update(self, block: Any, settings: dict[str, Any]) -> None:
        for path, value in settings.items():
            self._undo.update(block, path, value)

    def _place(self, obj: Any, shot: Shot, position: Floats, yaw: Floats, pitch: Floats) -> None:
        turns = np.column_stack([np.pi / 2 + pitch, np.zeros(len(yaw)), np.unwrap(yaw) - np.pi / 2])
        self._key(obj, "location", shot, position / self._scale, PLACE_WITHIN / self._scale)
        self._key(obj, "rotation_euler", shot, turns, TURN_WITHIN)

    def _key(self, block: Any, path: str, shot: Shot, values: Floats, tolerance: float) -> None:
        """What does not change gets no keys, so that the animator can simply move it."""
        first = values[0].tolist() if values.shape[1] > 1 else float(values[0, 0])
        self._undo.update(block, path, first)
        if np.ptp(values, axis=0).max() > tolerance:
            keys = fit_keys(np.array(shot.frames, dtype=float), values, tolerance)
            for index in range(values.shape[1]):
                curve = actions.new_fcurve(self._action_of(block), path, index, GROUP)
                actions.set_keys(curve, keys.frames, keys.values[:, index], keys.slopes[:, index])

    def _action_of(self, block: Any) -> Any:
        if block not in self._keyed:
            self._keyed.add(block)
            earlier = _played_by(block)
            name = earlier.name if earlier else "Shot (Offbook)"
            self._play(block, self._undo.action(name, earlier, block.id_type))
        return block.animation_data.action

    def _drop_old_keys(self, obj: Any) -> None:
        for block in {obj, obj.data} - self._keyed:
            self._play(block, None)

    def _play(self, block: Any, action: Any) -> None:
        self._undo.callback(_set_action, block, _played_by(block))
        _set_action(block, action)


def retime(obj: Any, was: range, now: range, undo: Transaction) -> None:
    """Stretch its keys from one shot's frames to another's."""
    if was == now:
        return
    stretch = (len(now) - 1) / max(len(was) - 1, 1)
    for action in filter(None, map(_played_by, (obj, obj.data))):
        undo.amend(action)
        for curve in actions.fcurves(action):
            for key in curve.keyframe_points:
                for point in (key.co, key.handle_left, key.handle_right):
                    inside = min(max(point.x, was[0]), was[-1])
                    point.x += now[0] + (inside - was[0]) * stretch - inside
            curve.update()


def rename(obj: Any, name: str, undo: Transaction) -> None:
    names = {obj: name, obj.data: name}
    names[_played_by(obj)] = f"{name} Move (Offbook)"
    names[_played_by(obj.data)] = f"{name} Focus (Offbook)"
    for block in filter(undo.owns, names):
        undo.name(block, names[block])


def _played_by(block: Any) -> Any:
    return block.animation_data.action if block.animation_data else None


def _set_action(block: Any, action: Any) -> None:
    if action is None:
        block.animation_data_clear()
    else:
        actions.assign(block.animation_data_create(), action)
