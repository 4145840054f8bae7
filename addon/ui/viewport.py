"""Drawing in the viewport, and keeping what is drawn up to date as the scene is edited."""

import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import bpy
import gpu
import numpy as np
from bpy.app.handlers import persistent
from gpu_extras.batch import batch_for_shader

from ...core.world.arrays import Floats
from ...core.world.messages import OffbookError
from ...core.world.work import Work, finish
from ..scene.read import Reading, read_scene
from .baking import Running, redraw
from .measuring import Measuring, measuring

SETTLE = 0.3  # seconds with no edits before it looks again
SLICE = 0.04  # seconds of work between redraws

Colour = tuple[float, float, float, float]


class Shape(NamedTuple):
    shader: Any
    batch: Any
    colour: Colour
    width: float
    """Of lines, in pixels. Faces have none."""


def shape(kind: Any, points: Floats, colour: Colour, width: float = 0.0) -> Shape:
    """From points in the scene's units."""
    shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR" if width else "UNIFORM_COLOR")
    content: Any = {"pos": points.reshape(-1, 3).astype(np.float32)}
    return Shape(shader, batch_for_shader(shader, kind, content), colour, width)


def draw(shapes: Iterable[Shape], in_front: bool = False) -> None:
    region: Any = bpy.context.region
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("NONE" if in_front else "LESS_EQUAL")
    for shader, batch, colour, width in shapes:
        shader.uniform_float("color", colour)
        if width:
            shader.uniform_float("viewportSize", (region.width, region.height))
            shader.uniform_float("lineWidth", width)
        batch.draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


class Drawing:
    """Calls a painter whenever an editor is drawn, for as long as it is shown."""

    def __init__(
        self, paint: Callable[[], None], in_pixels: bool = False, space: str = "SpaceView3D"
    ) -> None:
        self._space = space
        self._paint, self._stage = paint, "POST_PIXEL" if in_pixels else "POST_VIEW"
        self._handle: Any = None

    @property
    def shown(self) -> bool:
        return self._handle is not None

    def show(self, shown: bool) -> None:
        space: Any = getattr(bpy.types, self._space)
        if shown and not self.shown:
            self._handle = space.draw_handler_add(self._paint, (), "WINDOW", self._stage)
        elif self.shown and not shown:
            space.draw_handler_remove(self._handle, "WINDOW")
            self._handle = None


class LiveOverlay:
    """Works something out from the scene whenever edits pause, a slice at a time, and draws it.

    It lives as long as Blender does, and is never saved.
    """

    def __init__(self) -> None:
        self.found: Any = None
        self.problem = ""
        self._changed_at: float | None = None
        self._work: Work[Any] | None = None
        self._shapes: list[Shape] = []
        self._drawing = Drawing(self._draw)
        # Blender knows these by their identities, which methods do not keep.
        self._on_edit = persistent(lambda *_: self._note_edit())
        self._timer: Callable[[], float | None] = self._work_a_while

    def find(self, reading: Reading) -> Work[Any]:
        raise NotImplementedError

    def shapes(self, found: Any) -> list[Shape]:
        raise NotImplementedError

    def is_wanted(self, context: Any) -> bool:
        """It hides itself once this is false."""
        return True

    def is_in_the_way(self, context: Any) -> bool:
        """It keeps up to date, but is not drawn, while this is true."""
        return False

    @property
    def shown(self) -> bool:
        return self._drawing.shown

    def show(self, shown: bool) -> None:
        if shown == self.shown:
            return
        self.found, self.problem, self._work, self._shapes = None, "", None, []
        self._drawing.show(shown)
        edits = bpy.app.handlers.depsgraph_update_post
        if shown:
            self._changed_at = 0.0
            edits.append(self._on_edit)
            bpy.app.timers.register(self._timer, persistent=True)
        else:
            edits.remove(self._on_edit)
            if bpy.app.timers.is_registered(self._timer):
                bpy.app.timers.unregister(self._timer)

    def _note_edit(self) -> None:
        if not Measuring.is_on:
            self._changed_at = time.monotonic()

    def _work_a_while(self) -> float | None:
        """Returns the seconds until it is next due, if ever."""
        context: Any = bpy.context
        if not self.is_wanted(context):
            self.show(False)
            redraw(context)
            return None
        if not Running.is_idle():  # a bake or a preview needs the router to itself
            self._work, self._changed_at = None, time.monotonic()
            return SETTLE
        try:
            if self._changed_at is not None and time.monotonic() > self._changed_at + SETTLE:
                self._work = self.find(self._read(context))
            deadline = time.monotonic() + SLICE
            while self._work and time.monotonic() < deadline:
                next(self._work)
            return SLICE / 4 if self._work else SETTLE / 2
        except StopIteration as stop:
            self.found, self.problem = stop.value, ""
        except OffbookError as error:
            self.found, self.problem = None, str(error)
        self._work, self._shapes = None, []
        redraw(context)
        return SETTLE / 2

    def _read(self, context: Any) -> Reading:
        with measuring(context):
            self._changed_at = None
            return finish(read_scene(context.scene, plays=False))

    def _draw(self) -> None:
        context: Any = bpy.context
        if self.found is None or not context.space_data.overlay.show_overlays:
            return
        if not self.is_in_the_way(context):
            self._shapes = self._shapes or self.shapes(self.found)
            draw(self._shapes)


class ToggleDrawing:
    """For an operator that shows and hides a Drawing."""

    drawing: Drawing | LiveOverlay

    def execute(self, context: Any) -> Any:
        self.drawing.show(not self.drawing.shown)
        redraw(context)
        return {"FINISHED"}
