"""Learn Table, and its panel."""

from typing import Any

import bpy

from ....core.world.messages import Message
from ....core.world.work import Work
from ...bake.learning import learn_table
from ...scene.texts import contents_of
from ..baking import LongJob, Running
from ..widgets import SidebarPanel, paragraph
from .panels import active_agent, has_a_program


class OFFBOOK_OT_learn_table(LongJob, bpy.types.Operator):
    """Watch this agent's program in varied trials, and write a behavior table that does likewise.
    Selected crowds that have no table get it"""

    bl_idname = "offbook.learn_table"
    bl_label = "Learn Table"
    bl_options = {"UNDO"}
    lists_refusal = False

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an agent that has a program, and is not linked")
        return Running.is_idle() and has_a_program(context) and not active_agent(context).library

    def job(self, context: Any) -> Work[list[Message]]:
        agent = active_agent(context)
        selected = [obj.offbook for obj in context.selected_objects if obj.library is None]
        lesson = yield from learn_table(context.scene, agent)
        text = agent.offbook.learned_table
        for settings in selected:
            if settings.role == "CROWD" and settings.table is None:
                settings.table = text
        for warning in lesson.warnings:
            self.report({"WARNING"}, warning.text)
        self.done = f'Wrote "{text.name}". {lesson.report}'
        return lesson.warnings


class OFFBOOK_PT_learn_table(SidebarPanel):
    bl_label = "Learn Table"
    bl_parent_id = "OFFBOOK_PT_program"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return has_a_program(context)

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_agent(context).offbook
        layout.prop(settings, "learn_trials")
        layout.prop(settings, "learn_seconds")
        if Running.progress:
            layout.progress(factor=Running.progress.fraction, text=Running.progress.doing)
        else:
            layout.operator("offbook.learn_table", icon="SPREADSHEET")
        if text := settings.learned_table:
            box = layout.box()
            box.label(text=text.name, icon="TEXT")
            for line in contents_of(text).splitlines():
                if (comment := line.strip('"')).startswith("#"):
                    paragraph(context, box, comment.lstrip("# "))


CLASSES = (OFFBOOK_OT_learn_table, OFFBOOK_PT_learn_table)
