"""Draws the walkable surface and the routes in the viewport."""

import bpy
import numpy as np

from ...core.sim.survey import Survey, survey
from ...core.world.work import Work
from ..bake.job import router_for
from ..scene.read import Reading
from ..spatial.geometry import metres_per_unit
from .selection import active_holder
from .viewport import LiveOverlay, Shape, ToggleDrawing, shape

GROUND_COLOUR = (0.1, 0.65, 0.9, 0.3)
ROUTE_COLOURS = {True: (1.0, 0.75, 0.1, 1.0), False: (1.0, 0.15, 0.1, 1.0)}
ROUTE_WIDTH = 3.0  # pixels
GROUND_LIFT, ROUTE_LIFT = np.array([[0, 0, 0.02], [0, 0, 0.1]])  # so as not to be lost in the floor
CELL_TRIANGLES = [0, 2, 3, 0, 3, 1]


class _Routes(LiveOverlay):
    def find(self, reading: Reading) -> Work[Survey]:
        holders = [member.holder for member in reading.members]
        active = active_holder(bpy.context)[0]
        focus = holders.index(active) if active in holders else -1
        return survey(reading.stage, router_for(reading.stage.scenery), focus)

    def shapes(self, found: Survey) -> list[Shape]:
        scale = metres_per_unit(bpy.context.scene)
        ground = found.ground[:, CELL_TRIANGLES] + GROUND_LIFT
        shapes = [shape("TRIS", ground / scale, GROUND_COLOUR)]
        for reaches, colour in ROUTE_COLOURS.items():
            lines = [line for line, gets_there in found.routes if gets_there == reaches]
            if lines:
                ends = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
                shapes.append(shape("LINES", (ends + ROUTE_LIFT) / scale, colour, ROUTE_WIDTH))
        return shapes


OVERLAY = _Routes()


class OFFBOOK_OT_toggle_overlay(ToggleDrawing, bpy.types.Operator):
    """Show where the active agent can walk, and everyone's routes. Red ones fall short"""

    bl_idname = "offbook.toggle_overlay"
    bl_label = "Show Routes"
    drawing = OVERLAY


CLASSES = (OFFBOOK_OT_toggle_overlay,)
