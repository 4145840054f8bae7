"""Picking a character with a click, and asking it why."""

from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ....core.sim.takes.why import Why, why
from ....core.world.arrays import direction_of, dot, length, shifted
from ...scene.geometry import metres_per_unit
from ..baking import LOOKING_AROUND, redraw
from ..preview import pointer_ray
from ..selection import select_character
from .looking import baked_in, picked, why_kept

COLOUR = (0.2, 1.0, 0.45, 1.0)
WIDTH = 3.0  # pixels
RING = direction_of(np.linspace(0, 2 * np.pi, 25)) * 0.35  # metres
LIFT = np.array([0, 0, 0.03])
BODY_LEVELS = np.linspace(0, 1.6, 9)  # metres above the feet, at which it may be clicked
BODY_WIDTH = 0.15  # metres
DEPTH_COST = 1e-3


def explain(context: Any) -> Why | None:
    scene, (holder, row) = context.scene, picked(context)
    if row is None or (baked := baked_in(scene)) is None:
        return None
    answer = why(baked.take, lambda entity: baked.name(scene, entity), row, baked.step(scene))
    ranges, frame = holder.offbook.hand_ranges, scene.frame_current
    by_hand = any(each.start_frame <= frame <= each.end_frame for each in ranges)
    if given := why_kept(context) or ("Your keys" if by_hand else ""):
        return Why(given, "None. The others make way for it", [], answer.route)
    return answer


class _Route:
    """Rings the picked character, and draws the way that it is taking."""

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


class OFFBOOK_OT_pick_character(bpy.types.Operator):
    """Click on any character, a crowd's members included, to give it a note or ask it why"""

    bl_idname = "offbook.pick_character"
    bl_label = "Pick"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Bake first")
        return baked_in(context.scene) is not None

    def invoke(self, context: Any, event: Any) -> Any:
        context.window.cursor_modal_set("EYEDROPPER")
        context.workspace.status_text_set("Click on a character. Esc cancels.")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> Any:
        if event.type in {"ESC", "RIGHTMOUSE"}:
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "LEFTMOUSE" and event.value == "PRESS":
            ray = pointer_ray(context, event, metres_per_unit(context.scene))
            if ray and pick(context, *ray):
                self.cancel(context)
                return {"FINISHED"}
        return {"PASS_THROUGH"} if event.type in LOOKING_AROUND else {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        context.window.cursor_modal_restore()
        context.workspace.status_text_set(None)
        redraw(context)


def pick(context: Any, eye: Any, way: Any) -> bool:
    """Make active the character that is nearest to a ray, which is given in metres."""
    scene = context.scene
    if (baked := baked_in(scene)) is None:
        return False
    take, step = baked.take, baked.step(scene)
    aloft = np.zeros(take.heading.shape[1]) if take.aloft is None else take.aloft[step]
    offsets = np.repeat(take.position[step, :, None] - eye, len(BODY_LEVELS), axis=1)
    offsets[..., 2] += np.outer(1 - aloft, BODY_LEVELS)
    depth = dot(offsets, way)
    # Of two under the pointer, the one in front is meant.
    miss = np.maximum(length(offsets - depth[..., None] * way), BODY_WIDTH) + DEPTH_COST * depth
    miss = np.where(depth > 0, miss, np.inf).min(axis=1)
    if take.present is not None:
        miss[~take.present[step]] = np.inf
    owner, member = baked.who(scene, int(miss.argmin()))
    if owner is None or np.isinf(miss.min()):
        return False
    select_character(context, owner, member)
    ROUTE.show(True)
    return True


CLASSES = (OFFBOOK_OT_toggle_route, OFFBOOK_OT_pick_character)
