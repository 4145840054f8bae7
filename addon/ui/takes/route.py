"""Rings the picked character in the viewport, and draws the way that it is taking."""

from typing import Any

import bpy
import numpy as np

from ....core.world.arrays import direction_of, shifted
from ...spatial.geometry import metres_per_unit
from ..baking import redraw
from ..viewport import Drawing, draw, shape
from .looking import explain

COLOUR = (0.2, 1.0, 0.45, 1.0)
WIDTH = 3.0  # pixels
RING = direction_of(np.linspace(0, 2 * np.pi, 25)) * 0.35  # metres
LIFT = np.array([0, 0, 0.03])


def _draw_route() -> None:
    context: Any = bpy.context
    if not context.space_data.overlay.show_overlays or (answer := explain(context)) is None:
        return
    if not len(answer.route):
        return
    scale, ring = metres_per_unit(context.scene), shifted(answer.route[0], RING)
    lines = ((line + LIFT) / scale for line in (answer.route, ring))
    draw([shape("LINE_STRIP", line, COLOUR, WIDTH) for line in lines], in_front=True)


ROUTE = Drawing(_draw_route)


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
