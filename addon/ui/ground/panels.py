"""The Ground panel of a place or a piece of scenery."""

from typing import Any

from ...scene.roles import AREAS
from ..selection import active_holder
from ..widgets import SidebarPanel


class OFFBOOK_PT_ground(SidebarPanel):
    bl_label = "Ground"
    bl_parent_id = "OFFBOOK_PT_role"
    bl_order = 2

    @classmethod
    def poll(cls, context: Any) -> bool:
        holder, role = active_holder(context)
        return role in AREAS or (role == "SCENERY" and hasattr(holder.data, "materials"))

    def draw(self, context: Any) -> None:
        layout, (holder, role) = self.form(), active_holder(context)
        layout.use_property_decorate = True
        layout.prop(holder.offbook, "ground", text="In It" if role in AREAS else "On It")
        materials = dict.fromkeys(slot.material for slot in holder.material_slots if slot.material)
        if role == "SCENERY" and materials:
            layout.label(text="By material, wherever it is used:")
            for material in materials:
                layout.prop(material.offbook, "ground", text=material.name)


CLASSES = (OFFBOOK_PT_ground,)
