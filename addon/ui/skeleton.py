"""The Skeleton panel, which lists a humanoid's map, and its drawing on the character."""

from typing import Any

import blf
import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ...core.perform.skeleton.face import SHAPES, face_shapes
from ...core.perform.skeleton.slots import BODY, PARENTS, REQUIRED, TRUNK, label_of, nearest
from ..rigs import find_clips, measure
from ..rigs.parts import animated, parts_of
from ..rigs.skeleton_map import PICKABLE, Found, main_armature, setting_of, store_map, stored_map
from ..rigs.study import forget_studies
from .refusing import may_refuse
from .selection import active_agent, active_root
from .viewport import Drawing, ToggleDrawing, draw, shape
from .widgets import SidebarPanel, paragraph

COLOURS = {"L": (0.3, 0.65, 1.0, 1.0), "R": (1.0, 0.45, 0.35, 1.0), "": (1.0, 0.85, 0.2, 1.0)}
LINE_WIDTH, LABEL_SIZE, LABEL_GAP = 3.0, 11, 8  # pixels
UNLABELLED = ("Shoulder", "Toe")
NOT_YET = "Bake finds which bone is which. Press Find Bones to see or change that now."
NO_HUMANOID = "It was not taken for a humanoid. If it is one, pick the bones that are marked."


def active_armature(context: Any) -> Any:
    agent = active_agent(context)
    if agent is None or agent.offbook.role == "CROWD":
        return None
    return main_armature(parts_of(active_root(context)))


def may_be_humanoid(context: Any) -> bool:
    armature = active_armature(context)
    return bool(armature and (armature.offbook.skeleton.hips or not stored_map(armature).digest))


def _draw_map() -> None:
    """The active agent's map, over its bones as they are posed."""
    context: Any = bpy.context
    if (armature := active_armature(context)) is None:
        return
    points = _on_screen(context, armature)
    size = context.preferences.system.ui_scale
    middle = points["Hips"][0] if "Hips" in points else 0
    blf.size(0, LABEL_SIZE * size)
    for slot, point in points.items():
        part, _, side = slot.partition(".")
        if above := nearest(PARENTS[slot], points):
            line = np.pad([points[above], point], ((0, 0), (0, 1)))
            draw([shape("LINES", line, COLOURS[side], LINE_WIDTH)], in_front=True)
        if slot in BODY and part not in UNLABELLED:
            label = label_of(slot)
            is_leftward = side and point[0] < middle
            extent: Any = blf.dimensions(0, label)
            aside = -extent[0] - LABEL_GAP if is_leftward else LABEL_GAP
            blf.color(0, *COLOURS[side])
            blf.position(0, point[0] + aside, point[1], 0)
            blf.draw(0, label)


def _on_screen(context: Any, armature: Any) -> dict[str, Any]:
    points, view = dict[str, Any](), (context.region, context.region_data)
    for slot in PICKABLE:
        if bone := armature.pose.bones.get(getattr(armature.offbook.skeleton, setting_of(slot))):
            points[slot] = location_3d_to_region_2d(*view, armature.matrix_world @ bone.head)
    return {slot: point[:] for slot, point in points.items() if point is not None}


DRAWING = Drawing(_draw_map, in_pixels=True)


class OFFBOOK_OT_find_bones(bpy.types.Operator):
    """Work out which bone is which part of the body. Any that you have picked are forgotten"""

    bl_idname = "offbook.find_bones"
    bl_label = "Find Bones"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a rigged agent that is local or overridden, in Object Mode")
        armature = active_armature(context)
        return armature is not None and armature.library is None and context.mode == "OBJECT"

    @may_refuse
    def execute(self, context: Any) -> Any:
        armature, root = active_armature(context), active_root(context)
        store_map(armature, Found("", {}), keeps_picks=False)
        forget_studies()
        found = measure(root, find_clips(root)).study.found
        assert found is not None
        store_map(armature, found)
        return {"FINISHED"}


class OFFBOOK_OT_show_skeleton(ToggleDrawing, bpy.types.Operator):
    """Draw the skeleton map on the active agent, with its left in blue and its right in red"""

    bl_idname = "offbook.show_skeleton"
    bl_label = "Show"
    drawing = DRAWING


class OFFBOOK_PT_skeleton(SidebarPanel):
    bl_label = "Skeleton"
    bl_parent_id = "OFFBOOK_PT_role"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_armature(context) is not None

    def draw(self, context: Any) -> None:
        layout, armature = self.form(), active_armature(context)
        found = stored_map(armature)
        row = layout.row(align=True)
        row.operator("offbook.find_bones", icon="VIEWZOOM")
        if not found.digest:
            paragraph(context, layout, NOT_YET)
            return
        row.operator("offbook.show_skeleton", icon="OVERLAY", depress=DRAWING.shown)
        if not found.bones:
            paragraph(context, layout, NO_HUMANOID)
        _draw_slots(layout, armature, TRUNK)
        for side in ("L", "R"):
            _draw_slots(layout, armature, [slot for slot in BODY if slot.endswith(f".{side}")])
        header, body = layout.panel("offbook_small_bones", default_closed=True)
        header.label(text="Face and Fingers")
        if body:
            _draw_slots(body, armature, PICKABLE[len(BODY) :])
            parts = parts_of(active_root(context))
            names = (
                name
                for keys in animated(parts)[len(parts) :]
                for name in keys.key_blocks.keys()[1:]
            )
            body.label(text=f"Face shapes: {len(face_shapes(names))} of ARKit's {len(SHAPES)}")


def _draw_slots(layout: Any, armature: Any, slots: Any) -> None:
    column, settings = layout.column(align=True), armature.offbook.skeleton
    for slot in slots:
        row = column.row(align=True)
        row.alert = (
            slot in REQUIRED and getattr(settings, setting_of(slot)) not in armature.data.bones
        )
        row.prop_search(settings, setting_of(slot), armature.data, "bones")


CLASSES = (OFFBOOK_OT_find_bones, OFFBOOK_OT_show_skeleton, OFFBOOK_PT_skeleton)
