"""How large the cut shows whoever stands somewhere, at each step."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....core.camera import Shot
from ....core.camera.optics import Gate, Views
from ....core.world.arrays import TINY, UP, Floats, angle_of
from ....core.world.clock import STEP, Clock
from ...scene.filming.cameras import gate_of
from ...scene.timeline import may_move, playing, shot_clock
from ...spatial.geometry import metres_per_unit, world_matrix

MARGIN = 1.1  # of the frame, within which one is about to be seen
FAR = 1000  # times the width of what is seen


class Cut:
    """The director's shots, or else the scene's camera and those that its markers switch to."""

    def __init__(
        self, scene: Any, clock: Clock, steps: Sequence[int], shots: Sequence[tuple[Shot, Any]]
    ) -> None:
        """It is known only at some steps."""
        self._scene, self._views = scene, dict[int, tuple[Views, Gate]]()
        moving: dict[int, tuple[int, Any]] = {}
        for step in steps:
            frame = max(round(clock.frame(step * STEP)), shot_clock(scene).first_frame)
            own = (each for each in shots if frame in each[0].frames)
            shot, camera = next(own, (None, _camera_at(scene, frame)))
            if camera is None or camera.type != "CAMERA":
                continue
            if shot and shot.views:
                self._views[step] = shot.views[frame - shot.first], gate_of(scene, camera)
            elif may_move(camera) or camera.data.animation_data:
                moving[step] = frame, camera
            else:
                self._look_through(step, camera)
        if moving:
            with playing(scene):
                for step, (frame, camera) in moving.items():
                    scene.frame_set(frame)
                    self._look_through(step, camera)

    def __bool__(self) -> bool:
        return bool(self._views)

    def sizes(self, step: int, places: Floats, heights: Floats) -> Floats:
        """Shares of the picture's height, which are 0 for those who are out of it."""
        if step not in self._views:
            return np.zeros(len(places))
        view, gate = self._views[step]
        across, up, depth = view.project(places + np.outer(heights / 2, UP), gate)
        size = heights / (2 * np.maximum(depth, TINY) * gate.slope(view.lens))
        is_seen = (np.abs(across) < MARGIN + size / 2 / gate.aspect) & (np.abs(up) < MARGIN + size)
        return np.where(is_seen, size, 0)

    def _look_through(self, step: int, camera: Any) -> None:
        matrix, data = np.array(world_matrix(camera).normalized()), camera.data
        scale, sight = metres_per_unit(self._scene), -matrix[:3, 2]
        position, lens = matrix[:3, 3] * scale, data.lens
        if data.type == "ORTHO":  # which is a long lens, a long way off
            lens, position = (
                data.sensor_width * FAR,
                position - sight * FAR * data.ortho_scale * scale,
            )
        view = Views(position, angle_of(sight), np.arcsin(sight[2].clip(-1, 1)), np.array(lens))
        self._views[step] = view, gate_of(self._scene, camera)


def _camera_at(scene: Any, frame: int) -> Any:
    marked = sorted((m for m in scene.timeline_markers if m.camera), key=lambda m: m.frame)
    passed = [marker for marker in marked if marker.frame <= frame] or marked[:1]
    return passed[-1].camera if passed else scene.camera
