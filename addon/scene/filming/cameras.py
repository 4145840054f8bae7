"""The scene's own film back, and what an existing camera sees."""

from typing import Any

import numpy as np

from ....core.camera.optics import Gate, Views
from ....core.world.arrays import angle_of, unit_and_length
from ... import actions
from ...spatial.geometry import metres_per_unit, world_matrix
from .sampling import Sampler

FULL_FRAME = "AUTO", 36.0, 24.0


def sensor_of(camera: Any) -> tuple[str, float, float]:
    """Its fit, width and height. With no camera, Blender's usual ones."""
    if camera is None or camera.type != "CAMERA":
        return FULL_FRAME
    return camera.data.sensor_fit, camera.data.sensor_width, camera.data.sensor_height


def gate_of(scene: Any, camera: Any) -> Gate:
    render = scene.render
    across = render.resolution_x * render.pixel_aspect_x
    aspect = across / (render.resolution_y * render.pixel_aspect_y)
    fit, width, height = sensor_of(camera)
    if fit == "VERTICAL":
        return Gate(height * aspect, height)
    if fit == "AUTO" and aspect < 1:
        return Gate(width * aspect, width)
    return Gate(width, width / aspect)


class WatchedCamera:
    def __init__(self, scene: Any, camera: Any, gate: Gate, scale: float, sampler: Sampler) -> None:
        self._sampler, self._scale = sampler, scale
        own = gate_of(scene, camera)
        self._as_our_lens = gate.height / own.height
        side = own.height if sensor_of(camera)[0] == "VERTICAL" else max(own.width, own.height)

        def look() -> list[float]:
            """A shifted lens is taken for a camera that is turned to the middle of its picture."""
            matrix, data = world_matrix(camera), camera.data
            axis = data.shift_x * side, data.shift_y * side, -data.lens
            return [
                *matrix.translation,
                *np.array(matrix.to_quaternion().to_matrix()) @ axis,
                data.lens,
            ]

        self._samples = sampler.watch(look, [camera])

    def views(self, frames: range) -> Views:
        """At some frames of the timeline. Call once the sampler has played."""
        track = self._sampler.by_frame(self._samples)
        track = track[np.clip(np.array(frames) - self._sampler.frames[0], 0, len(track) - 1)]
        sight, _ = unit_and_length(track[:, 3:6])
        lens = track[:, 6] * self._as_our_lens
        return Views(track[:, :3] * self._scale, angle_of(sight), np.arcsin(sight[:, 2]), lens)


def keyed_views(camera: Any, frames: range, gate: Gate, scene: Any) -> Views:
    """Of a camera that is just as the director made it. Its keys say all, so nothing is played."""
    tracks = {
        path: np.tile(getattr(camera, path), (len(frames), 1))
        for path in ("location", "rotation_euler")
    }
    animation = camera.animation_data
    for curve in actions.fcurves(animation.action) if animation and animation.action else ():
        tracks[curve.data_path][:, curve.array_index] = list(map(curve.evaluate, frames))
    tilt, _, turn = tracks["rotation_euler"].T
    lens = np.full(len(frames), camera.data.lens * gate.height / gate_of(scene, camera).height)
    position = tracks["location"] * metres_per_unit(scene)
    return Views(position, turn + np.pi / 2, tilt - np.pi / 2, lens)
