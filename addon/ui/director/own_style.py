"""The buttons for the animator's own idioms and events."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ....core.camera.idioms import STYLES
from ....core.world.presets import presets

IDIOMS_HEAD = """\
# An idiom here takes the place of the built-in one of the same name. Delete those that you leave
# as they are. To watch for an event, add a line such as:  When Mia near Door within 3 m
"""


class OFFBOOK_OT_copy_camera_preset(bpy.types.Operator):
    """Copy what is built in to a new text, to change in the Text Editor"""

    bl_idname = "offbook.copy_camera_preset"
    bl_label = "Copy Preset"
    bl_options = {"UNDO"}

    kind: EnumProperty(
        name="Kind",
        description="What to copy",
        items=[
            ("IDIOMS", "Idioms", "The idioms of the chosen style", 0),
            ("PROGRAM", "Cognitive Camera", "A camera that reasons about who is talking", 1),
        ],
    )

    def execute(self, context: Any) -> Any:
        settings = context.scene.offbook
        if self.kind == "IDIOMS":
            text = settings.camera_script = bpy.data.texts.new("Idioms")
            bodies = [IDIOMS_HEAD, presets(STYLES)[settings.film_style.lower()].body]
        else:
            text = settings.camera_program = bpy.data.texts.new("Cognitive Camera")
            bodies = [presets("cameras")["cognitive_camera"].body]
        text.from_string("\n".join(bodies))
        text.cursor_set(0)
        return {"FINISHED"}


class OFFBOOK_OT_add_camera_event(bpy.types.Operator):
    """Have the camera go to someone who comes near something, or is far from it"""

    bl_idname = "offbook.add_camera_event"
    bl_label = "Add Event"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> Any:
        settings = context.scene.offbook
        settings.camera_events.add().who = "agent"
        settings.active_camera_event = len(settings.camera_events) - 1
        return {"FINISHED"}


class OFFBOOK_OT_remove_camera_event(bpy.types.Operator):
    """Stop watching for this event"""

    bl_idname = "offbook.remove_camera_event"
    bl_label = "Remove Event"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        settings = context.scene.offbook
        return 0 <= settings.active_camera_event < len(settings.camera_events)

    def execute(self, context: Any) -> Any:
        settings = context.scene.offbook
        settings.camera_events.remove(settings.active_camera_event)
        settings.active_camera_event = max(settings.active_camera_event - 1, 0)
        return {"FINISHED"}


CLASSES = (
    OFFBOOK_OT_copy_camera_preset,
    OFFBOOK_OT_add_camera_event,
    OFFBOOK_OT_remove_camera_event,
)
