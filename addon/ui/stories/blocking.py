"""How a story is blocked. The settings' names are stored in users' files, and never change."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty

from ..options import FIXED
from ..widgets import SidebarPanel


class BlockingSettings:
    restlessness: FloatProperty(
        name="Restlessness",
        description="How often people sit, rise and shift of their own accord during long talk. "
        "At 0, they move only when a line says so",
        min=0,
        max=1,
        subtype="FACTOR",
        **FIXED,
    )
    use_story_length: BoolProperty(
        name="End With Story",
        description="Each bake sets the scene's last frame to where the story ends",
        **FIXED,
    )


class OFFBOOK_PT_story_blocking(SidebarPanel):
    bl_label = "Blocking"
    bl_parent_id = "OFFBOOK_PT_story"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout = self.form()
        layout.prop(context.scene.offbook, "restlessness")
        layout.prop(context.scene.offbook, "use_story_length")
