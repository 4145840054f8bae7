"""The panels of a crowd, and of a character in its cast."""

from typing import Any

from ...baked.crowds import members_of
from ...scene.crowds.actors import cast_of
from ..selection import active_holder
from ..widgets import SidebarPanel, paragraph
from .starts import STARTS


class CrowdPanel(SidebarPanel):
    """Shown while a crowd, or its baked members, is active."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_holder(context)[1] == "CROWD"


class OFFBOOK_PT_crowd(CrowdPanel):
    bl_label = "Crowd"
    bl_parent_id = "OFFBOOK_PT_role"
    bl_order = 1

    @classmethod
    def unregister(cls) -> None:
        STARTS.show(False)

    def draw(self, context: Any) -> None:
        layout, crowd = self.form(), active_holder(context)[0]
        settings = crowd.offbook
        STARTS.show(STARTS.is_wanted(context))
        row = layout.row()
        row.active = settings.audience == "NONE" and settings.formation != "MESH"
        row.prop(settings, "count")
        if note := STARTS.note_for(crowd):
            paragraph(context, layout.box(), note)
        layout.prop(settings, "cast", placeholder="Built-in")
        layout.row().prop(settings, "locomotion")
        if crowd.type == "MESH":
            layout.prop_search(settings, "density_group", crowd, "vertex_groups")
        layout.prop(settings, "speed")
        if members_of(context.scene, crowd):
            row = layout.row(align=True)
            row.use_property_split = False
            icon = "LOCKED" if settings.lock_motion else "UNLOCKED"
            row.prop(settings, "lock_motion", toggle=True, icon=icon)
            row.operator("offbook.clear", text="Clear Selected").only_selected = True


class OFFBOOK_PT_crowd_cast(SidebarPanel):
    bl_label = "Cast Weights"
    bl_parent_id = "OFFBOOK_PT_crowd"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        holder = active_holder(context)[0]
        return holder is not None and holder.offbook.cast is not None

    def draw(self, context: Any) -> None:
        column = self.form().column(align=True)
        for _, holder in cast_of(context.scene, active_holder(context)[0].offbook.cast):
            column.prop(holder.offbook, "cast_weight", text=holder.name)


class OFFBOOK_PT_crowd_variety(CrowdPanel):
    bl_label = "Variety"
    bl_parent_id = "OFFBOOK_PT_crowd"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_holder(context)[0].offbook
        for name in ("size_variation", "pace_variation", "colour_variation"):
            layout.prop(settings, name)


CLASSES = (OFFBOOK_PT_crowd, OFFBOOK_PT_crowd_cast, OFFBOOK_PT_crowd_variety)
