"""The panels for what a crowd's members carry, and for how they look up close."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ...core.world.messages import OffbookError
from ..models.arms import PROPS, add_props
from ..scene.crowds.actors import cast_of
from ..spatial.geometry import metres_per_unit
from .crowds.panels import CrowdPanel
from .refusing import may_refuse
from .selection import active_holder


class OFFBOOK_OT_add_crowd_prop(bpy.types.Operator):
    """Give the members of this crowd one of Offbook's props to carry"""

    bl_idname = "offbook.add_crowd_prop"
    bl_label = "Add Prop"
    bl_options = {"REGISTER", "UNDO"}

    kind: EnumProperty(
        name="Prop",
        description="What to carry",
        items=[
            (kind, kind.title(), f"A {kind.lower()}", number) for number, kind in enumerate(PROPS)
        ],
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a crowd")
        return active_holder(context)[1] == "CROWD"

    @may_refuse
    def execute(self, context: Any) -> Any:
        crowd = active_holder(context)[0]
        if (props := crowd.offbook.props) and (props.library or props.override_library):
            raise OffbookError(
                f'"{props.name}" is linked. Choose a collection of this file for Props.'
            )
        add_props(crowd, self.kind, metres_per_unit=metres_per_unit(context.scene))
        return {"FINISHED"}


class OFFBOOK_PT_crowd_props(CrowdPanel):
    bl_label = "Props"
    bl_parent_id = "OFFBOOK_PT_crowd"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_holder(context)[0].offbook
        layout.prop(settings, "props")
        layout.operator_menu_enum("offbook.add_crowd_prop", "kind", icon="ADD")
        if settings.props is None:
            return
        layout.prop(settings, "prop_share")
        for _, holder in cast_of(context.scene, settings.props):
            column = layout.column(align=True)
            column.prop(holder.offbook, "hold", text=holder.name)
            column.prop(holder.offbook, "cast_weight")


class OFFBOOK_PT_crowd_riders(CrowdPanel):
    bl_label = "Riders"
    bl_parent_id = "OFFBOOK_PT_crowd"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop(active_holder(context)[0].offbook, "use_riders", text="")

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_holder(context)[0].offbook
        layout.active = settings.use_riders
        layout.prop(settings, "riders", placeholder="Built-in")


class OFFBOOK_PT_crowd_up_close(CrowdPanel):
    bl_label = "Up Close"
    bl_parent_id = "OFFBOOK_PT_crowd"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        self.form().prop(active_holder(context)[0].offbook, "close_ups")


CLASSES = (
    OFFBOOK_OT_add_crowd_prop,
    OFFBOOK_PT_crowd_props,
    OFFBOOK_PT_crowd_riders,
    OFFBOOK_PT_crowd_up_close,
)
