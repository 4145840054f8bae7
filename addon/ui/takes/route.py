"""Rings the picked character in the viewport, and draws the way that it is taking."""

from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ....core.world.arrays import direction_of, shifted
from ...scene.geometry import metres_per_unit
from ..baking import redraw
from .looking import explain

COLOUR = (0.2, 1.0, 0.45, 1.0)
WIDTH = 3.0  # pixels
RING = direction_of(np.linspace(0, 2 * np.pi, 25)) * 0.35  # metres
LIFT = np.array([0, 0, 0.03])


class _Route:
    def __init__(self) -> None:
        self._handle: Any = None

    @property
    def shown(self) -> bool:
        return self._handle is not None

    def show(self, shown: bool) -> None:
        space: Any = bpy.types.SpaceView3D
        if shown and not self.shown:
            self._handle = space.draw_handler_add(self._draw, (), "WINDOW", "POST_VIEW")
        elif self.shown and not shown:
            space.draw_handler_remove(self._handle, "WINDOW")
            self._handle = None

    def _draw(self) -> None:
        context: Any = bpy.context
        if not context.space_data.overlay.show_overlays or (answer := explain(context)) is None:
            return
        if not len(answer.route):
            return
        shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("color", COLOUR)
        shader.uniform_float("viewportSize", (context.region.width, context.region.height))
        shader.uniform_float("lineWidth", WIDTH)
        for line in (answer.route, shifted(answer.route[0], RING)):
            points: Any = ((line + LIFT) / metres_per_unit(context.scene)).astype(np.float32)
            batch_for_shader(shader, "LINE_STRIP", {"pos": points}).draw(shader)


ROUTE = _Route()


class OFFBOOK_OT_toggle_route(bpy.types.Operator):
    """Ring the picked character in the viewport, and draw the way that it is taking"""

    bl_idname = "offbook.toggle_route"
    bl_label = "Show Route"
    bl_options = {"INTERNAL"}

    def execute(self, context: Any) -> Any:
        ROUTE.show(not ROUTE.shown)
        redraw(context)
        return {"FINISHED"}


CLASSES = (OFFBOOK_OT_toggle_route,)
