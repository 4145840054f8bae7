"""The notes on beats, for scripts and for what is dragged."""

from typing import Any, cast

import bpy
import numpy as np
from bpy.props import FloatProperty, FloatVectorProperty, IntProperty

from ....core.world.messages import Message
from ....core.world.work import Work
from ...bake.beats import add_waypoint, move_mark, retime_beat
from ..baking import LongJob


def _index() -> Any:
    return IntProperty(name="Beat", description="Its place among the scene's beats, from 0")


def _location() -> Any:
    return FloatVectorProperty(
        name="Location", description="A point on the floor", subtype="TRANSLATION"
    )


class OFFBOOK_OT_retime_beat(LongJob, bpy.types.Operator):
    """Pin a beat to some frames, and bake what that changes"""

    bl_idname = "offbook.retime_beat"
    bl_label = "Retime Beat"
    bl_options = {"UNDO"}
    done, lists_refusal = "Retimed", False

    index: _index()
    first: IntProperty(name="First", description="The frame on which it is to begin")
    last: IntProperty(name="Last", description="The frame on which it is to end")

    def job(self, context: Any) -> Work[list[Message]]:
        return retime_beat(context.scene, self.index, self.first, self.last)


class OFFBOOK_OT_type_frames(bpy.types.Operator):
    """Type the frames on which the beat is to begin and end, and bake what that changes"""

    bl_idname = "offbook.type_frames"
    bl_label = "Set Frames"
    bl_options = {"INTERNAL"}

    index: IntProperty(options={"HIDDEN"})
    first: IntProperty(name="First", description="The frame on which it is to begin")
    last: IntProperty(name="Last", description="Leave it, to move the beat and keep its length")

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def execute(self, context: Any) -> Any:
        beat, operators = context.scene.offbook.beats[self.index], cast(Any, bpy.ops).offbook
        last = self.last + (self.first - beat.first) * (self.last == beat.last)
        operators.retime_beat("INVOKE_DEFAULT", index=self.index, first=self.first, last=last)
        return {"FINISHED"}


class OFFBOOK_OT_add_waypoint(LongJob, bpy.types.Operator):
    """Send a beat's travel through a point, and bake what that changes"""

    bl_idname = "offbook.add_waypoint"
    bl_label = "Add Waypoint"
    bl_options = {"UNDO"}
    done, lists_refusal = "Rerouted", False

    index: _index()
    location: _location()
    moved: IntProperty(default=-1, options={"HIDDEN", "SKIP_SAVE"})

    def job(self, context: Any) -> Work[list[Message]]:
        return add_waypoint(context.scene, self.index, np.array(self.location), self.moved)


class OFFBOOK_OT_move_mark(LongJob, bpy.types.Operator):
    """Have a beat's travel end on another spot, and bake what that changes"""

    bl_idname = "offbook.move_mark"
    bl_label = "Move Mark"
    bl_options = {"UNDO"}
    done, lists_refusal = "Mark moved", False

    index: _index()
    location: _location()
    heading: FloatProperty(
        name="Facing",
        description="Anticlockwise from +X. Unless it is given, it faces what it goes to",
        subtype="ANGLE",
        options={"SKIP_SAVE"},
    )

    def job(self, context: Any) -> Work[list[Message]]:
        heading = self.heading if self.properties.is_property_set("heading") else None
        return move_mark(context.scene, self.index, np.array(self.location), heading)


CLASSES = (
    OFFBOOK_OT_retime_beat,
    OFFBOOK_OT_type_frames,
    OFFBOOK_OT_add_waypoint,
    OFFBOOK_OT_move_mark,
)
