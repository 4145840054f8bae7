"""The Open Sample button."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from . import SAMPLES


class OFFBOOK_OT_open_sample(bpy.types.Operator):
    """Add a sample to this file as a new scene, ready to bake. Your own scenes stay as they are"""

    bl_idname = "offbook.open_sample"
    bl_label = "Open Sample"
    bl_options = {"UNDO"}

    sample: EnumProperty(
        name="Sample", items=[(s.identifier, s.label, s.description, s.number) for s in SAMPLES]
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.mode == "OBJECT")

    def execute(self, context: Any) -> Any:
        sample = next(sample for sample in SAMPLES if sample.identifier == self.sample)
        scene = bpy.data.scenes.new(sample.label)
        sample.build(scene)
        (context.window or context.window_manager.windows[0]).scene = scene
        if context.area and context.area.type == "VIEW_3D":
            context.space_data.region_3d.view_perspective = "CAMERA"
        return {"FINISHED"}
