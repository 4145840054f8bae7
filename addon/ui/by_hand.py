"""The frame ranges in which an agent follows the animator's own keys."""

from typing import Any

import bpy
from bpy.props import IntProperty

from ..scene.timeline import current_frame
from .overrides import edit_rows
from .selection import active_holder
from .widgets import SidebarPanel, paragraph

USUAL_LENGTH = 48  # frames


class OFFBOOK_OT_add_hand_range(bpy.types.Operator):
    """Have this agent follow your own keys for a while, from the current frame"""

    bl_idname = "offbook.add_hand_range"
    bl_label = "Add Range"
    bl_options = {"UNDO", "INTERNAL"}

    def execute(self, context: Any) -> Any:
        added, frame = (
            active_holder(context)[0].offbook.hand_ranges.add(),
            current_frame(context.scene),
        )
        added.start_frame, added.end_frame = frame, frame + USUAL_LENGTH
        return {"FINISHED"}


class OFFBOOK_OT_remove_hand_range(bpy.types.Operator):
    """Give these frames back to the simulation"""

    bl_idname = "offbook.remove_hand_range"
    bl_label = "Remove Range"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(min=0)

    def execute(self, context: Any) -> Any:
        ranges = active_holder(context)[0].offbook.hand_ranges
        return {"FINISHED"} if edit_rows(self, ranges.remove, self.index) else {"CANCELLED"}


class OFFBOOK_PT_by_hand(SidebarPanel):
    bl_label = "By Hand"
    bl_parent_id = "OFFBOOK_PT_goals"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_holder(context)[1] == "AGENT"

    def draw(self, context: Any) -> None:
        layout, ranges = self.form(), active_holder(context)[0].offbook.hand_ranges
        if not ranges:
            paragraph(context, layout, "Frames in which it follows your own keys, not its goals.")
        for index, each in enumerate(ranges):
            row = layout.row()
            column = row.column(align=True)
            for name in ("start_frame", "end_frame", "blend"):
                column.prop(each, name)
            row.operator("offbook.remove_hand_range", text="", icon="X").index = index
        layout.operator("offbook.add_hand_range", icon="ADD")


CLASSES = (OFFBOOK_OT_add_hand_range, OFFBOOK_OT_remove_hand_range, OFFBOOK_PT_by_hand)
