"""Play, Keep and Stop, and what the mouse does while a preview runs."""

import time
from typing import Any

import bpy
import numpy as np
from bpy.app.handlers import persistent
from bpy.props import BoolProperty
from bpy_extras import view3d_utils
from mathutils import Vector
from mathutils.geometry import intersect_line_plane

from ...core.world.arrays import Floats, dot, length
from ...core.world.clock import STEP
from ...core.world.messages import OffbookError
from ..preview.borrowing import give_back
from ..preview.session import Session
from .baking import Running, redraw
from .refusing import may_refuse, may_refuse_in_messages
from .viewport import Drawing
from .widgets import SidebarPanel, has_agent, paragraph

MOST_STEPS_A_REDRAW = 6  # between two redraws; a slower scene plays in slow motion
LOOK_SECONDS = 0.2  # seconds between looks at the settings and the texts
SOONEST = 0.002
GRAB = 0.02  # radians from the pointer, beyond the body itself
POINTER_REACH = 1e4  # metres
HINT = "Drag a character to lead it, or move anything with G. Ctrl+click drops a crumb."


class _Player:
    """Runs the session against the clock. It lives as long as Blender does, and is never saved."""

    def __init__(self) -> None:
        self.session: Session | None = None
        self.problem = ""
        self._drawing = Drawing(self._draw)
        self._due = self._looked_at = 0.0

    def start(self, scene: Any) -> None:
        self.session, self.problem = Session(scene), ""
        Running.previews = True
        self._due = self._looked_at = time.monotonic()
        self._drawing.show(True)
        bpy.app.timers.register(_tick)

    def end(self, keeps: bool = False) -> None:
        session, self.session, Running.previews = self.session, None, False
        if session is None:
            return
        self._drawing.show(False)
        if bpy.app.timers.is_registered(_tick):
            bpy.app.timers.unregister(_tick)
        redraw(bpy.context)
        (session.keep if keeps else session.stop)()

    def play_a_while(self, session: Session) -> float:
        """Returns the seconds until the next step is due."""
        now = time.monotonic()
        if now > self._looked_at + LOOK_SECONDS:
            session.take_up_changes()
            self._looked_at = time.monotonic()
        steps = int((now - self._due) / STEP) + 1
        self._due = (
            max(self._due, now - MOST_STEPS_A_REDRAW * STEP)
            + min(steps, MOST_STEPS_A_REDRAW) * STEP
        )
        session.advance(min(steps, MOST_STEPS_A_REDRAW))
        session.show()
        redraw(bpy.context)
        return max(self._due - time.monotonic(), SOONEST)

    def _draw(self) -> None:
        if self.session and bpy.context.scene == self.session.scene:
            self.session.picture.draw()


PLAYER = _Player()


def _tick() -> float | None:
    if PLAYER.session is None:
        return None
    try:
        return PLAYER.play_a_while(PLAYER.session)
    except OffbookError as error:
        PLAYER.end()
        PLAYER.problem = str(error)
    except BaseException:
        PLAYER.end()
        raise
    return None


@persistent  # type: ignore[untyped-decorator]
def _stop(*_: Any) -> None:
    PLAYER.end()


@persistent  # type: ignore[untyped-decorator]
def _restore(*_: Any) -> None:
    """An undo step or a recovered file may date from the middle of a preview."""
    for scene in bpy.data.scenes:
        give_back(scene)


def handlers() -> list[tuple[Any, Any]]:
    lists = bpy.app.handlers
    before = lists.save_pre, lists.load_pre, lists.undo_pre, lists.redo_pre
    after = lists.load_post, lists.undo_post, lists.redo_post
    return [*((each, _stop) for each in before), *((each, _restore) for each in after)]


class OFFBOOK_OT_play(bpy.types.Operator):
    """Run the simulation in the viewport, with nothing baked. Changes take effect as it plays"""

    bl_idname = "offbook.play"
    bl_label = "Play"

    _held: int | None = None
    _level = 0.0

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.is_idle()

    @may_refuse_in_messages
    def execute(self, context: Any) -> Any:
        PLAYER.start(context.scene)
        return {"FINISHED"}

    def invoke(self, context: Any, event: Any) -> Any:
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        if self.execute(context) != {"FINISHED"}:
            return {"CANCELLED"}
        self._session = PLAYER.session
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> Any:
        session = PLAYER.session
        if session is None or session is not self._session:
            return {"CANCELLED", "PASS_THROUGH"}
        if event.type == "ESC" and event.value == "PRESS":
            PLAYER.end()
            return {"CANCELLED"}
        if event.type == "LEFTMOUSE" and event.value == "RELEASE":
            self._held = None
        is_press = event.type == "LEFTMOUSE" and event.value in {"PRESS", "DOUBLE_CLICK"}
        is_drag = event.type == "MOUSEMOVE" and self._held is not None
        ray = pointer_ray(context, event, session.reading.scale) if is_press or is_drag else None
        if ray is None:
            return {"PASS_THROUGH"}
        if is_drag:
            self._lead(session, *ray)
        elif event.ctrl:
            session.drop(_pointed_at(session, *ray, level=0.0))
        elif not self._grab(context, session, *ray):
            return {"PASS_THROUGH"}
        return {"RUNNING_MODAL"}

    def _grab(self, context: Any, session: Session, eye: Floats, way: Floats) -> bool:
        bodies = session.run_through.state.view.bodies
        offsets = bodies.position + np.outer(bodies.height / 2, (0, 0, 1)) - eye
        depth = dot(offsets, way)
        miss = length(offsets - np.outer(depth, way)) - np.maximum(bodies.radius, bodies.height / 2)
        angles = np.where(bodies.present & (depth > 0), miss / np.abs(depth), np.inf)
        if angles.min() > GRAB:
            return False
        self._held = int(angles.argmin())
        self._level = float(bodies.position[self._held, 2])
        for obj in context.selected_objects:
            obj.select_set(False)
        context.view_layer.objects.active = picked = session.object_of(self._held)
        if picked.visible_get():
            picked.select_set(True)
        return True

    def _lead(self, session: Session, eye: Floats, way: Floats) -> None:
        if self._held is not None:
            session.lead(self._held, _pointed_at(session, eye, way, self._level))


def pointer_ray(context: Any, event: Any, scale: float) -> tuple[Floats, Floats] | None:
    """In metres. None unless the pointer is over a 3D view itself, and not over its panels."""
    x, y = event.mouse_x, event.mouse_y
    under = [
        region
        for area in context.screen.areas
        for region in (area.regions if area.type == "VIEW_3D" else ())
        if 0 <= x - region.x < region.width and 0 <= y - region.y < region.height
    ]
    if [region.type for region in under] != ["WINDOW"]:
        return None
    where = under[0], under[0].data, (x - under[0].x, y - under[0].y)
    eye = np.array(view3d_utils.region_2d_to_origin_3d(*where)) * scale
    return eye, np.array(view3d_utils.region_2d_to_vector_3d(*where))


def _pointed_at(session: Session, eye: Floats, way: Floats, level: float) -> Floats:
    """The point of the still set that a ray meets, or else of a level plane."""
    tree = session.run_through.state.view.surface.solids.tree
    triangle, fraction = tree.first_hits(eye[None], (eye + POINTER_REACH * way)[None])
    if triangle[0] >= 0:
        return eye + POINTER_REACH * fraction[0] * way
    point = intersect_line_plane(Vector(eye), Vector(eye + way), (0, 0, level), (0, 0, 1))
    return eye if point is None else np.array(point)


class OFFBOOK_OT_stop(bpy.types.Operator):
    bl_idname = "offbook.stop"
    bl_label = "Stop"
    bl_options = {"UNDO"}

    keep: BoolProperty(name="Keep", description="Bake what was just seen", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.keep:
            return "Bake what was just seen, and end the shot where it stopped"
        return "Stop the preview, and put the scene back as it was"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.previews

    @may_refuse
    def execute(self, context: Any) -> Any:
        PLAYER.end(self.keep)
        return {"FINISHED"}


class OFFBOOK_PT_preview(SidebarPanel):
    bl_label = "Live Preview"
    bl_parent_id = "OFFBOOK_PT_bake"
    bl_options = {"HIDE_HEADER"}
    bl_order = 0

    @classmethod
    def poll(cls, context: Any) -> bool:
        return has_agent(context.scene)

    def draw(self, context: Any) -> None:
        layout, session = self.form(), PLAYER.session
        if session is None:
            layout.operator("offbook.play", text="Play Live", icon="PLAY")
            if PLAYER.problem:
                paragraph(context, layout, PLAYER.problem)
            return
        row = layout.row(align=True)
        row.operator("offbook.stop", text="Keep", icon="REC").keep = True
        row.operator("offbook.stop", icon="X")
        over = ", and at its limit" if session.run_through.is_over else ""
        layout.label(text=f"{session.seconds:.0f} s played{over}")
        paragraph(context, layout, session.notice or HINT)
        layout.prop(context.scene.offbook, "preview_drop")
        for message in list(session.run_through.state.view.log.messages.values())[-1:]:
            paragraph(context, layout.box(), message.text)


CLASSES = (OFFBOOK_OT_play, OFFBOOK_OT_stop, OFFBOOK_PT_preview)
