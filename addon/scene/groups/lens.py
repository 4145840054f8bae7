"""The camera that crowds mind."""

from typing import Any

import numpy as np

from ....core.world.groups import Lens
from ...spatial.geometry import world_matrix
from ..characters import Member
from ..roles import Roles
from ..timeline import Timeline, may_move


class WatchedLens:
    def __init__(
        self,
        scene: Any,
        roles: Roles,
        members: list[Member],
        timeline: Timeline,
        depsgraph: Any,
        scale: float,
    ) -> None:
        self._settings, self._scale, render = scene.offbook, scale, scene.render
        camera = scene.offbook.crowd_camera
        is_usable = roles.crowds and camera in roles.objects and camera.type == "CAMERA"
        self._camera = camera if is_usable else None
        if not is_usable:
            return

        def projection() -> Any:
            inner = camera.evaluated_get(depsgraph).calc_matrix_camera(
                depsgraph,
                x=render.resolution_x,
                y=render.resolution_y,
                scale_x=render.pixel_aspect_x,
                scale_y=render.pixel_aspect_y,
            )
            return inner @ world_matrix(camera).normalized().inverted_safe()

        self._placed = timeline.follow(camera)
        moves = may_move(camera) or bool(camera.data.animation_data)
        self._projection = timeline.watch(projection, moves)
        heroes = [row for row, member in enumerate(members) if roles.role(member.root) == "HERO"]
        self._heroes = tuple(heroes) if scene.offbook.clear_heroes else ()

    def lens(self) -> Lens | None:
        """Call once the timeline has played."""
        if self._camera is None:
            return None
        scale = self._scale
        projection = self._projection * np.array([1, 1, 1, scale])
        room = self._settings.lens_room * scale
        return Lens(
            self._camera.name, self._placed[:, :3, 3] * scale, projection, room, self._heroes
        )
