"""Makes the cameras and the lamps. Each shot has its own, so no cut smears under motion blur."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.camera import Shot
from ....core.camera.shots import Lamp
from ....core.world.arrays import Floats, angle_of, length
from ....core.world.curves import fit_keys
from ... import actions
from ...scene.filming.cameras import sensor_of
from ...scene.geometry import metres_per_unit
from .sealing import TAG, curves_of, is_edited, is_ours, seal

COLLECTION = "Offbook Shots"
GROUP = "Offbook"
PLACE_WITHIN, FOCUS_WITHIN = 0.001, 0.01  # metres
TURN_WITHIN = 1e-4  # radians
NEAREST, FURTHEST = 0.05, 2000.0  # metres that a camera sees
F_STOP = 4.0
KEY_WATTS = 9.0  # at one metre
LAMP_COLOURS = {"Key": (1.0, 0.94, 0.86), "Fill": (0.86, 0.92, 1.0), "Rim": (1.0, 1.0, 1.0)}
LAMP_SPREAD = np.radians(140)


class Equipment:
    """All that it makes goes again if the filming fails."""

    def __init__(self, scene: Any, model: Any, foreign: set[Any], undo: ExitStack) -> None:
        """It keeps out of the collections that hold `foreign`, other scenes' equipment."""
        self._scene, self._model, self._scale = scene, model, metres_per_unit(scene)
        self._taken = {home for obj in foreign for home in obj.users_collection}
        self._made: list[Any] = []
        undo.callback(lambda: bpy.data.batch_remove(self._made))

    def camera(self, shot: Shot) -> Any:
        views, scale = shot.views, self._scale
        assert views is not None and shot.focus is not None
        data = self._keep(bpy.data.cameras.new("Shot"))
        data.sensor_fit, data.sensor_width, data.sensor_height = sensor_of(self._model)
        data.lens, data.clip_start, data.clip_end = views.lens[0], NEAREST / scale, FURTHEST / scale
        data.display_size = 0.25 / scale
        data.dof.use_dof, data.dof.aperture_fstop = True, F_STOP
        camera = self._placed(data, shot, views.position, views.yaw, views.pitch)
        self._key(
            data, "dof.focus_distance", shot, shot.focus[:, None] / scale, FOCUS_WITHIN / scale
        )
        seal(camera)
        return camera

    def lamp(self, shot: Shot, lamp: Lamp) -> Any:
        sight, scale = lamp.target - lamp.position, self._scale
        data = self._keep(bpy.data.lights.new(lamp.job, "AREA"))
        data.shape, data.size, data.spread = "DISK", lamp.width / scale, LAMP_SPREAD
        data.color = LAMP_COLOURS[lamp.job]
        data.energy = KEY_WATTS * lamp.brightness * float(length(sight[0]) / scale) ** 2
        pitch = np.arctan2(sight[:, 2], length(sight[:, :2]))
        obj = self._placed(data, shot, lamp.position, angle_of(sight), pitch)
        obj.visible_camera = False
        frames = np.array([shot.first - 1, shot.first, shot.last + 1])
        for path in ("hide_render", "hide_viewport"):
            curve = actions.new_fcurve(self._action_of(obj), path, 0, GROUP)
            actions.set_keys(curve, frames, np.array([1, 0, 1]), interpolation="CONSTANT")
        seal(obj)
        return obj

    def _keep(self, block: Any) -> Any:
        block[TAG] = ""
        self._made.append(block)
        return block

    def _placed(self, data: Any, shot: Shot, position: Floats, yaw: Floats, pitch: Floats) -> Any:
        obj = self._keep(bpy.data.objects.new(data.name, data))
        self._collection().objects.link(obj)
        turns = np.column_stack([np.pi / 2 + pitch, np.zeros(len(yaw)), np.unwrap(yaw) - np.pi / 2])
        self._key(obj, "location", shot, position / self._scale, PLACE_WITHIN / self._scale)
        self._key(obj, "rotation_euler", shot, turns, TURN_WITHIN)
        return obj

    def _key(self, block: Any, path: str, shot: Shot, values: Floats, tolerance: float) -> None:
        """What does not change gets no keys, so that the animator can simply move it."""
        within, _, name = path.rpartition(".")
        holder = block.path_resolve(within) if within else block
        setattr(holder, name, values[0].tolist() if values.shape[1] > 1 else float(values[0, 0]))
        if np.ptp(values, axis=0).max() > tolerance:
            keys = fit_keys(np.array(shot.frames, dtype=float), values, tolerance)
            for index in range(values.shape[1]):
                curve = actions.new_fcurve(self._action_of(block), path, index, GROUP)
                actions.set_keys(curve, keys.frames, keys.values[:, index], keys.slopes[:, index])

    def _action_of(self, block: Any) -> Any:
        if block.animation_data is None:
            action = self._keep(actions.new_action("Shot (Offbook)", block.id_type))
            actions.assign(block.animation_data_create(), action)
        return block.animation_data.action

    def _collection(self) -> Any:
        root = self._scene.collection
        ours = filter(is_ours, root.children_recursive)
        found = next((each for each in ours if each not in self._taken), None)
        if found is None:
            found = self._keep(bpy.data.collections.new(COLLECTION))
            root.children.link(found)
        return found


def retime(obj: Any, was: range, now: range) -> None:
    """Stretch its keys from one shot's frames to another's."""
    if was == now:
        return
    untouched, stretch = not is_edited(obj), (len(now) - 1) / max(len(was) - 1, 1)
    for curve in curves_of(obj):
        for key in curve.keyframe_points:
            for point in (key.co, key.handle_left, key.handle_right):
                inside = min(max(point.x, was[0]), was[-1])
                point.x += now[0] + (inside - was[0]) * stretch - inside
        curve.update()
    if untouched:
        seal(obj)


def rename(obj: Any, name: str) -> None:
    obj.name = obj.data.name = name
    for block, part in ((obj, "Move"), (obj.data, "Focus")):
        if block.animation_data and is_ours(action := block.animation_data.action):
            action.name = f"{name} {part} (Offbook)"


def strike(objects: list[Any]) -> None:
    """Delete cameras and lamps, with their data and keys, and their collection once it is empty."""
    blocks = [block for obj in objects for block in (obj, obj.data)]
    played = {block.animation_data.action for block in blocks if block.animation_data}
    data, homes = {obj.data for obj in objects}, {c for o in objects for c in o.users_collection}
    bpy.data.batch_remove(objects)
    for freed in (data, played - {None}):
        bpy.data.batch_remove([block for block in freed if not block.users])
    bpy.data.batch_remove([c for c in homes if is_ours(c) and not (c.objects or c.children)])
