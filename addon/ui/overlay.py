"""Draws the walkable surface and the routes in the viewport, and keeps them up to date."""

import time
from collections.abc import Hashable
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.app.handlers import persistent
from gpu_extras.batch import batch_for_shader

from ...core.sim.survey import Survey, survey
from ...core.world.messages import OffbookError
from ...core.world.work import Work, finish
from ..bake.job import router_for
from ..rigs import RigCache
from ..scene.read import read_scene
from .baking import Running, redraw
from .selection import active_holder

GROUND_COLOUR = (0.1, 0.65, 0.9, 0.3)
ROUTE_COLOURS = {True: (1.0, 0.75, 0.1, 1.0), False: (1.0, 0.15, 0.1, 1.0)}
ROUTE_WIDTH = 3.0  # pixels
LIFT = 0.02  # metres above the floor, so that it is not lost in it
CELL_TRIANGLES = [0, 2, 3, 0, 3, 1]
SETTLE = 0.3  # seconds with no edits before it looks again
SLICE = 0.04


class _Overlay:
    """Lives as long as Blender does, and is never saved."""

    def __init__(self) -> None:
        self.shown = False
        self.problem = ""
        self.changed_at: float | None = None
        self.reading = False
        self._work: Work[Survey] | None = None
        self._scale = 1.0
        self._survey: Survey | None = None
        self._batches: list[tuple[Any, Any, tuple[float, ...]]] = []
        self._handle: Any = None
        self._studies: dict[Hashable, Any] = {}

    @property
    def busy(self) -> bool:
        return self.shown and (self._work is not None or self.changed_at is not None)

    def show(self, shown: bool) -> None:
        if shown == self.shown:
            return
        self.shown, self.problem = shown, ""
        self._work, self._survey, self._batches, self._studies = None, None, [], {}
        space: Any = bpy.types.SpaceView3D
        if shown:
            self.changed_at = 0.0
            self._handle = space.draw_handler_add(self._draw, (), "WINDOW", "POST_VIEW")
            bpy.app.handlers.depsgraph_update_post.append(_note_change)
            bpy.app.timers.register(_tick, persistent=True)
        else:
            space.draw_handler_remove(self._handle, "WINDOW")
            bpy.app.handlers.depsgraph_update_post.remove(_note_change)
            if bpy.app.timers.is_registered(_tick):
                bpy.app.timers.unregister(_tick)

    def work_a_while(self) -> None:
        if not Running.is_idle():  # a bake or a preview needs the router to itself
            self._work, self.changed_at = None, time.monotonic()
            return
        if not self.busy:
            return
        try:
            if self.changed_at is not None and time.monotonic() > self.changed_at + SETTLE:
                self._start()
            deadline = time.monotonic() + SLICE
            while self._work and time.monotonic() < deadline:
                next(self._work)
            return
        except StopIteration as stop:
            self._survey, self.problem = stop.value, ""
        except OffbookError as error:
            self._survey, self.problem = None, str(error)
        self._work, self._batches = None, []
        redraw(bpy.context)

    def _start(self) -> None:
        context: Any = bpy.context
        self.changed_at, self.reading = None, True
        try:
            reading = finish(read_scene(context.scene, plays=False, cache=RigCache(self._studies)))
        finally:
            context.view_layer.update()  # so that measuring is not taken for an edit
            self.reading = False
        holders = [member.holder for member in reading.members]
        active = active_holder(context)[0]
        focus = holders.index(active) if active in holders else -1
        self._scale = reading.scale
        self._work = survey(reading.stage, router_for(reading.stage.scenery), focus)

    def _draw(self) -> None:
        context: Any = bpy.context
        space, region = context.space_data, context.region
        if self._survey is None or not space.overlay.show_overlays:
            return
        self._batches = self._batches or self._build_batches(self._survey)
        gpu.state.blend_set("ALPHA")
        gpu.state.depth_test_set("LESS_EQUAL")
        for shader, batch, colour in self._batches:
            shader.uniform_float("color", colour)
            if colour != GROUND_COLOUR:
                shader.uniform_float("viewportSize", (region.width, region.height))
                shader.uniform_float("lineWidth", ROUTE_WIDTH)
            batch.draw(shader)
        gpu.state.depth_test_set("NONE")
        gpu.state.blend_set("NONE")

    def _build_batches(self, found: Survey) -> list[tuple[Any, Any, tuple[float, ...]]]:
        def batch(
            shader_name: str, kind: Any, points: Any, lift: float, colour: tuple[float, ...]
        ) -> Any:
            shader: Any = gpu.shader.from_builtin(shader_name)
            points = ((points.reshape(-1, 3) + np.array([0, 0, lift])) / self._scale).astype(
                np.float32
            )
            return shader, batch_for_shader(shader, kind, {"pos": points}), colour

        batches = [
            batch("UNIFORM_COLOR", "TRIS", found.ground[:, CELL_TRIANGLES], LIFT, GROUND_COLOUR)
        ]
        for reaches, colour in ROUTE_COLOURS.items():
            lines = [line for line, gets_there in found.routes if gets_there == reaches]
            if lines:
                ends = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
                batches.append(batch("POLYLINE_UNIFORM_COLOR", "LINES", ends, 5 * LIFT, colour))
        return batches


OVERLAY = _Overlay()


def _tick() -> float:
    OVERLAY.work_a_while()
    return SLICE / 4 if OVERLAY.busy else SETTLE


@persistent  # type: ignore[untyped-decorator]
def _note_change(*_: Any) -> None:
    if not OVERLAY.reading:
        OVERLAY.changed_at = time.monotonic()


class OFFBOOK_OT_toggle_overlay(bpy.types.Operator):
    """Show where the active agent can walk, and everyone's routes. Red ones fall short"""

    bl_idname = "offbook.toggle_overlay"
    bl_label = "Show Routes"

    def execute(self, context: Any) -> Any:
        OVERLAY.show(not OVERLAY.shown)
        redraw(context)
        return {"FINISHED"}


CLASSES = (OFFBOOK_OT_toggle_overlay,)
