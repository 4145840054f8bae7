"""Marks where crowds' members will start, for as long as a crowd is the active object."""

import time
from collections.abc import Hashable
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.app.handlers import persistent
from gpu_extras.batch import batch_for_shader

from ....core.sim.populating.marks import Marks, marks_of
from ....core.sim.state import begin
from ....core.world.messages import OffbookError
from ....core.world.work import Work, finish
from ...bake.crowds.records import members_of
from ...bake.job import router_for
from ...rigs import RigCache
from ...scene.read import Reading, read_scene
from ..baking import Running, redraw
from ..overlay import OVERLAY, SETTLE, SLICE

COLOUR = (1.0, 0.35, 0.75, 1.0)
LINE_WIDTH = 2.0  # pixels


class _Starts:
    """Lives as long as Blender does, and is never saved."""

    def __init__(self) -> None:
        self.changed_at: float | None = None
        self._problem = ""
        self._marks: Marks | None = None
        self._work: Work[Marks] | None = None
        self._batch: Any = None
        self._handle: Any = None
        self._studies: dict[Hashable, Any] = {}

    def wake(self, active: Any) -> None:
        if self._handle is None and _is_crowd(active):
            space: Any = bpy.types.SpaceView3D
            self._handle = space.draw_handler_add(self._draw, (), "WINDOW", "POST_VIEW")
            self.changed_at = 0.0
            bpy.app.handlers.depsgraph_update_post.append(_note_change)
            bpy.app.timers.register(_tick, persistent=True)

    def sleep(self) -> None:
        if self._handle is not None:
            bpy.types.SpaceView3D.draw_handler_remove(self._handle, "WINDOW")
            bpy.app.handlers.depsgraph_update_post.remove(_note_change)
            if bpy.app.timers.is_registered(_tick):
                bpy.app.timers.unregister(_tick)
            self._handle = self._marks = self._work = self._batch = None
            self._problem, self._studies = "", {}

    def note_for(self, crowd: Any) -> str:
        """What the panel should say under the Count."""
        placed, wanted = self._marks.placed.get(crowd.name, (0, 0)) if self._marks else (0, 0)
        return self._problem or (f"Only {placed:,} fit." if placed < wanted else "")

    def work_a_while(self) -> float | None:
        """Returns the seconds until it is next due, if ever."""
        context: Any = bpy.context
        if not context.view_layer or not _is_crowd(context.view_layer.objects.active):
            self.sleep()
            redraw(context)
            return None
        if not Running.is_idle():  # a bake or a preview needs the router to itself
            self._work, self.changed_at = None, time.monotonic()
            return SETTLE
        try:
            if self.changed_at is not None and time.monotonic() > self.changed_at + SETTLE:
                self._work = _marking(self._read(context))
            deadline = time.monotonic() + SLICE
            while self._work and time.monotonic() < deadline:
                next(self._work)
            return SLICE / 4 if self._work else SETTLE / 2
        except StopIteration as stop:
            self._marks, self._problem = stop.value, ""
        except OffbookError as error:
            self._marks, self._problem = None, str(error)
        self._work = self._batch = None
        redraw(context)
        return SETTLE / 2

    def _read(self, context: Any) -> Reading:
        self.changed_at, OVERLAY.reading = None, True
        try:
            return finish(read_scene(context.scene, plays=False, cache=RigCache(self._studies)))
        finally:
            context.view_layer.update()  # so that measuring is not taken for an edit
            OVERLAY.reading = False

    def _draw(self) -> None:
        context: Any = bpy.context
        if not (self._marks and context.space_data.overlay.show_overlays and Running.is_idle()):
            return
        if not len(self._marks.lines) or context.screen.is_animation_playing:
            return
        scene = context.scene
        if scene.frame_current > scene.frame_start and members_of(scene, context.object):
            return  # the members have moved on, and the marks would only hide them
        shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        if self._batch is None:
            ends: Any = self._marks.lines.reshape(-1, 3).astype(np.float32)
            self._batch = batch_for_shader(shader, "LINES", {"pos": ends})
        gpu.state.blend_set("ALPHA")
        gpu.state.depth_test_set("LESS_EQUAL")
        shader.uniform_float("color", COLOUR)
        shader.uniform_float("viewportSize", (context.region.width, context.region.height))
        shader.uniform_float("lineWidth", LINE_WIDTH)
        self._batch.draw(shader)
        gpu.state.depth_test_set("NONE")
        gpu.state.blend_set("NONE")


STARTS = _Starts()


def _is_crowd(obj: Any) -> bool:
    if obj is None or obj.offbook.role != "AUTO":
        return obj is not None and obj.offbook.role == "CROWD"
    return any(collection.offbook.role == "CROWD" for collection in obj.users_collection)


def _marking(reading: Reading) -> Work[Marks]:
    state = yield from begin(reading.stage, router_for(reading.stage.scenery))
    marks = marks_of(reading.stage, state.situation.bodies)
    return marks._replace(lines=marks.lines / reading.scale)


def _tick() -> float | None:
    return STARTS.work_a_while()


@persistent  # type: ignore[untyped-decorator]
def _note_change(*_: Any) -> None:
    if not OVERLAY.reading:
        STARTS.changed_at = time.monotonic()
