"""The Program panel, its inspector and its operators."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ....core.minds.cml.briefing import label_of
from ....core.minds.cml.language import CmlError, Parameter, ParameterKind, show
from ....core.minds.cml.thinker import MIND
from ....core.world.presets import presets
from ....core.world.take import Decision
from ...scene.programs import field_of, parameters_of, setting_for
from ...scene.timeline import clock_of, current_frame
from ...spatial.geometry import metres_per_unit
from ..selection import active_holder
from ..tables.watching import decision_at
from ..widgets import SidebarPanel, paragraph
from .settings import add_missing_settings
from .whereabouts import DRAWING, OFFBOOK_OT_show_whereabouts

BLANK = """// Say what it knows with "initially" and "occurrence", and what it wants in main.
parameter Thing place "Where to go";

proc main() {
    goTo(place);
}
"""
LABEL_SHARE = 0.4
MOST_LINES = 8  # of each of the inspector's lists


def active_agent(context: Any) -> Any:
    holder, role = active_holder(context)
    return holder if role == "AGENT" else None


def has_a_program(context: Any) -> bool:
    return bool((agent := active_agent(context)) and agent.offbook.program)


def _preset_text(preset: str) -> Any:
    """Characters share a preset's text for as long as nobody has changed it."""
    name, body = presets("programs")[preset]
    text: Any = bpy.data.texts.get(name)
    if text is None or text.as_string() != body:
        text = bpy.data.texts.new(name)
        text.from_string(body)
        text.cursor_set(0)
    return text


def give_preset(agent: Any, preset: str, scale: float = 1.0) -> None:
    agent.offbook.program = _preset_text(preset)
    # Two presets may use one name for different things.
    agent.offbook.program_settings.clear()
    add_missing_settings(agent.offbook, scale)


class ProgramOperator(bpy.types.Operator):
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an agent that is not linked")
        return bool(agent := active_agent(context)) and agent.library is None


class OFFBOOK_OT_new_program(ProgramOperator):
    """Give the selected agents a new program, to change as you like"""

    bl_idname = "offbook.new_program"
    bl_label = "New Program"

    preset: StringProperty(
        name="Preset",
        description="The program to start from, such as hunt. If empty, an almost blank one",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        preset = presets("programs").get(properties.preset)
        return preset.body.splitlines()[0].strip("/ .") if preset else str(cls.__doc__)

    def execute(self, context: Any) -> Any:
        known, active = presets("programs"), active_agent(context)
        if self.preset and self.preset not in known:
            self.report({"ERROR"}, f'There is no preset "{self.preset}". Use {", ".join(known)}.')
            return {"CANCELLED"}
        scale = metres_per_unit(context.scene)
        if not self.preset:
            active.offbook.program = bpy.data.texts.new(f"{active.name}.cml")
            active.offbook.program.from_string(BLANK)
            add_missing_settings(active.offbook, scale)
            return {"FINISHED"}
        selected = (obj for obj in context.selected_objects if obj.offbook.role == "AGENT")
        for agent in {active, *(obj for obj in selected if obj.library is None)}:
            give_preset(agent, self.preset, scale)
        return {"FINISHED"}


class OFFBOOK_OT_show_program_parameters(ProgramOperator):
    """Make a field for each parameter that the program has gained"""

    bl_idname = "offbook.show_program_parameters"
    bl_label = "Show Parameters"

    about: StringProperty(options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return properties.about or str(cls.__doc__)

    def execute(self, context: Any) -> Any:
        settings = active_agent(context).offbook
        try:
            if settings.program:
                add_missing_settings(settings, metres_per_unit(context.scene))
        except CmlError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class OFFBOOK_MT_programs(bpy.types.Menu):
    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for name in presets("programs"):
            layout.operator("offbook.new_program", text=name.title()).preset = name


class OFFBOOK_PT_program(SidebarPanel):
    bl_label = "Program"
    bl_parent_id = "OFFBOOK_PT_direct"
    bl_order = 4
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_agent(context) is not None

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        settings = active_agent(context).offbook
        row = layout.row(align=True)
        row.template_ID(settings, "program", new="offbook.new_program")
        row.menu("OFFBOOK_MT_programs", text="" if settings.program else "Presets", icon="PRESET")
        try:
            parameters = parameters_of(settings.program) if settings.program else []
        except CmlError as error:
            box = layout.box()
            box.alert = True
            paragraph(context, box, str(error))
            return
        for parameter in parameters:
            _draw_parameter(layout, settings, parameter)


def _draw_parameter(layout: Any, settings: Any, parameter: Parameter) -> None:
    """Its name is a button only so that it can have the program's own words as a tooltip."""
    row, operator = layout.split(factor=LABEL_SHARE), OFFBOOK_OT_show_program_parameters.bl_idname
    label = row.row()
    label.alignment = "RIGHT"
    label.operator(operator, text=label_of(parameter), emboss=False).about = parameter.description
    setting, field = setting_for(settings, parameter), row.row()
    if setting is None:
        field.alert = parameter.required
        field.operator(operator, text="Set" if parameter.required else show(parameter.default))
        return
    names_something = parameter.kind in (ParameterKind.THING, ParameterKind.GROUP)
    is_empty = names_something and not getattr(setting, field_of(parameter))
    field.alert = parameter.required and is_empty
    field.prop(setting, field_of(parameter), text="")


class OFFBOOK_PT_program_thoughts(SidebarPanel):
    bl_label = "Plan and Beliefs"
    bl_parent_id = "OFFBOOK_PT_program"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return has_a_program(context)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        agent = active_agent(context)
        decision = decision_at(context.scene, agent, MIND)
        if decision is None or decision.reasons["program"] != agent.offbook.program.name:
            paragraph(context, layout, "Bake to see what it plans and believes on each frame.")
            return
        layout.operator("offbook.show_whereabouts", icon="OVERLAY", depress=DRAWING.shown)
        for title, lines in thoughts(context.scene, decision).items():
            if lines:
                layout.label(text=title)
                box = layout.box().column(align=True)
                for line in lines[:MOST_LINES]:
                    paragraph(context, box, line)
                if len(lines) > MOST_LINES:
                    box.label(text=f"and {len(lines) - MOST_LINES} more")


def thoughts(scene: Any, decision: Decision) -> dict[str, list[str]]:
    """What the inspector says, under its headings."""
    reasons, now = decision.reasons, clock_of(scene).seconds(current_frame(scene))
    doing = f"Now: {decision.choice}" if decision.choice else "Nothing to do: goals and table act"
    things = [
        f"{name}: {'in view' if seen is None else f'known {max(now - seen, 0):.0f} s ago'} "
        f"at {show(tuple(position), 1)}"
        for name, position, seen in reasons["things"]
    ]
    return {
        f"Plan {reasons['plans']}": [doing, *reasons["then"], *reasons["trouble"].splitlines()],
        "Knows Of": things,
        "Believes": [*reasons["fluents"], f"Has explored {reasons['explored']:,} m²"],
    }


CLASSES = (
    OFFBOOK_OT_new_program,
    OFFBOOK_OT_show_program_parameters,
    OFFBOOK_OT_show_whereabouts,
    OFFBOOK_MT_programs,
    OFFBOOK_PT_program,
    OFFBOOK_PT_program_thoughts,
)
