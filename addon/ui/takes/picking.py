"""Picking a character with a click."""

from typing import Any

import bpy
import numpy as np

from ....core.world.arrays import dot, length
from ...spatial.geometry import metres_per_unit
from ..baking import LOOKING_AROUND, redraw
from ..preview import pointer_ray
from ..selection import select_character
from .looking import baked_in
from .route import ROUTE

BODY_LEVELS = np.linspace(0, 1.6, 9)  # metres above the feet, at which it may be clicked
BODY_WIDTH = 0.15  # metres
DEPTH_COST = 1e-3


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


CLASSES = (OFFBOOK_OT_pick_character,)
