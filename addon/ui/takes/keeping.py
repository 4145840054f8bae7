"""Saving and switching takes, baking from a frame, and Review."""

from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from ....core.world.messages import Message, OffbookError
from ....core.world.work import Work
from ...bake.job import bake_scene
from ...bake.takes import review_bake, save_take, switch_take
from ...scene.timeline import current_frame
from ..baking import LongJob
from ..refusing import may_refuse


class OFFBOOK_OT_save_take(bpy.types.Operator):
    """Keep the present bake in the file, to come back to"""

    bl_idname = "offbook.save_take"
    bl_label = "Save Take"
    bl_options = {"UNDO"}

    name: StringProperty(name="Name", description="What to call it", options={"SKIP_SAVE"})

    @may_refuse
    def execute(self, context: Any) -> Any:
        save_take(context.scene, self.name)
        return {"FINISHED"}


def _has_take(context: Any) -> bool:
    return bool(context.scene.offbook.active_take < len(context.scene.offbook.takes))


class OFFBOOK_OT_remove_take(bpy.types.Operator):
    """Delete the selected take from the file"""

    bl_idname = "offbook.remove_take"
    bl_label = "Remove Take"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _has_take(context)

    def execute(self, context: Any) -> Any:
        settings = context.scene.offbook
        settings.takes.remove(settings.active_take)
        settings.active_take = max(settings.active_take - 1, 0)
        return {"FINISHED"}


class OFFBOOK_OT_switch_take(LongJob, bpy.types.Operator):
    """Put the selected take in place of the present bake. Save that first, if you want it"""

    bl_idname = "offbook.switch_take"
    bl_label = "Switch to Take"
    bl_options = {"UNDO"}
    done = "Switched"

    name: StringProperty(
        name="Name", description="Which take. If empty, the selected one", options={"SKIP_SAVE"}
    )

    def job(self, context: Any) -> Work[list[Message]]:
        scene, takes = context.scene, context.scene.offbook.takes
        index = takes.find(self.name) if self.name else scene.offbook.active_take
        if not 0 <= index < len(takes):
            raise OffbookError("There is no such take. Press Save Take to keep the present bake.")
        return (yield from switch_take(scene, takes[index]))


class OFFBOOK_OT_bake_from(LongJob, bpy.types.Operator):
    """Bake again from the current frame, and keep all that comes before it"""

    bl_idname = "offbook.bake_from"
    bl_label = "Bake From Frame"
    bl_options = {"UNDO"}
    done = "Baked"

    frame: IntProperty(
        name="Frame", description="By default, the current one", options={"SKIP_SAVE"}
    )

    def job(self, context: Any) -> Work[list[Message]]:
        is_given = self.properties.is_property_set("frame")
        return bake_scene(context.scene, self.frame if is_given else current_frame(context.scene))


class OFFBOOK_OT_review(LongJob, bpy.types.Operator):
    """List the bake's overlaps, stuck characters, sliding feet and missed arrivals"""

    bl_idname = "offbook.review"
    bl_label = "Review"
    bl_options = {"UNDO"}
    done = "Reviewed"

    def job(self, context: Any) -> Work[list[Message]]:
        return review_bake(context.scene)


CLASSES = (
    OFFBOOK_OT_save_take,
    OFFBOOK_OT_remove_take,
    OFFBOOK_OT_switch_take,
    OFFBOOK_OT_bake_from,
    OFFBOOK_OT_review,
)
