"""Finds the members whom the cut shows large."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....core.camera import Shot
from ....core.camera.optics import Gate, Views
from ....core.perform.crowd.close_ups import looked_at, seen_large
from ....core.world.arrays import TINY, UP, Floats, Ints, angle_of
from ....core.world.clock import STEP
from ....core.world.packing import blocks
from ....core.world.take import Take
from ...baked.crowd_data import read_column
from ...baked.crowds import RECORD
from ...scene.filming.cameras import gate_of
from ...scene.timeline import may_move, playing, shot_clock
from ...scene.undeformed import undeformed
from ...spatial.geometry import metres_per_unit, world_matrix

MARGIN = 1.1  # of the frame, within which one is about to be seen
FAR = 1000  # times the width of what is seen


class Cut:
    """The director's shots, or else the scene's camera and those that its markers switch to."""

    def __init__(self, scene: Any, take: Take, shots: Sequence[tuple[Shot, Any]]) -> None:
        self._scene, self._take, self._views = scene, take, dict[int, tuple[Views, Gate]]()
        clock = take.clock
        steps = sorted({step for block in blocks(clock.steps) for step in looked_at(block)})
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
            with playing(scene), undeformed(scene, []):
                for step, (frame, camera) in moving.items():
                    scene.frame_set(frame)
                    self._look_through(step, camera)

    def large_among(self, members: Any, first_row: int) -> list[Ints]:
        """By block, of a crowd's members in the order of their spawning. Its record says who."""
        record = members[RECORD]
        spawns, heights = (read_column(record["members"], name) for name in ("id", "height"))
        order = np.argsort(spawns)
        rows, heights = first_row + spawns[order], heights[order] * record["scale"]
        return seen_large(self._take, rows, heights, self._sizes)

    def _sizes(self, step: int, places: Floats, heights: Floats) -> Floats:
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
