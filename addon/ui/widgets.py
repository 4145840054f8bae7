"""What the sidebar's panels are built from."""

import textwrap
from typing import Any

import bpy

LETTER_WIDTH = 6.2  # pixels, on average
PANEL_MARGINS, LIST_MARGINS = 60, 90
LINE_SPACING = 0.75


def wrapped(context: Any, text: str, margins: float = PANEL_MARGINS) -> list[str]:
    width = context.region.width / context.preferences.system.ui_scale - margins
    return textwrap.wrap(text, max(int(width / LETTER_WIDTH), 10))


def paragraph(context: Any, layout: Any, text: str) -> None:
    column = layout.column(align=True)
    column.scale_y = LINE_SPACING
    for line in wrapped(context, text):
        column.label(text=line)


def list_button(context: Any, layout: Any, operator: str, text: str, icon: str = "NONE") -> Any:
    """A list's row. Blender would centre the text, and cut the middle out of a long one."""
    first, *rest = wrapped(context, text, LIST_MARGINS) or [""]
    row = layout.row()
    row.alignment = "LEFT"
    return row.operator(operator, text=first + "\u2026" * bool(rest), icon=icon, emboss=False)


def has_agent(scene: Any) -> bool:
    things = (*scene.objects, *scene.collection.children_recursive)
    return any(thing.offbook.role in {"AGENT", "CROWD"} for thing in things)


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Offbook"
    bl_order = 3

    def form(self) -> Any:
        """The layout, with names in a column of their own and no buttons for keys."""
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        return layout


class RowList(bpy.types.UIList):
    """Blender insists on all these arguments, and a row needs few of them."""

    def draw_item(
        self,
        context: Any,
        layout: Any,
        data: Any,
        item: Any,
        icon: Any,
        active_data: Any,
        active_property: Any,
        index: Any = 0,
        flt_flag: Any = 0,
    ) -> None:
        self.draw_row(context, layout, item, index)

    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        raise NotImplementedError
