"""Searching for a take."""

from typing import Any

import bpy

from ....core.world.messages import Message, OffbookError
from ....core.world.work import Work
from ...bake.searching import bake_seed, search_scene
from ..baking import LongJob
from ..widgets import SidebarPanel, paragraph


class OFFBOOK_OT_search(LongJob, bpy.types.Operator):
    """Try many seeds, rank them by what must happen, and bake the best"""

    bl_idname = "offbook.search"
    bl_label = "Search"
    bl_options = {"UNDO"}

    def job(self, context: Any) -> Work[list[Message]]:
        messages = yield from search_scene(context.scene)
        self.done = f"Baked the best. {context.scene.offbook.found[0].name}"
        return messages


class OFFBOOK_OT_bake_found(LongJob, bpy.types.Operator):
    """Bake the selected seed"""

    bl_idname = "offbook.bake_found"
    bl_label = "Bake This One"
    bl_options = {"UNDO", "INTERNAL"}
    done = "Baked"

    def job(self, context: Any) -> Work[list[Message]]:
        settings = context.scene.offbook
        if settings.active_found >= len(settings.found):
            raise OffbookError("No seed is selected. Press Search first.")
        return (yield from bake_seed(context.scene, settings.found[settings.active_found].seed))


class OFFBOOK_PT_search(SidebarPanel):
    bl_label = "Search"
    bl_parent_id = "OFFBOOK_PT_takes"

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        layout.prop(
            settings, "search_for", text="", placeholder="Mia is in the kitchen by frame 200"
        )
        layout.prop(settings, "search_count")
        layout.operator("offbook.search", icon="VIEWZOOM")
        if settings.active_found < len(settings.found):
            layout.template_list("UI_UL_list", "found", settings, "found", settings, "active_found")
            paragraph(context, layout, settings.found[settings.active_found].name)
            layout.operator("offbook.bake_found")


CLASSES = (OFFBOOK_OT_search, OFFBOOK_OT_bake_found, OFFBOOK_PT_search)
