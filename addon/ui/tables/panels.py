"""The Behavior Table and Emitter panels."""

from typing import Any

import bpy

from ....core.minds.behavior.cells import ROUTES
from ....core.minds.behavior.sheet import TableError
from ....core.minds.behavior.table import USUAL_LEAST_DURATION
from ....core.motion.styles import STYLES
from ....core.vocabulary.percepts import DRIVES, PERCEPTS
from ....core.world.presets import presets
from ....core.world.take import Decision
from ...scene.bodies import purpose_of
from ...scene.characters import noun_for
from ...scene.tables import checked
from ...scene.texts import contents_of
from ...scene.timeline import current_frame
from ..baking import Running
from ..selection import active_agent, active_holder
from ..widgets import SidebarPanel, paragraph
from . import files, operators
from . import grid as fields
from .drawing import LABEL_WIDTH, MARGINS, draw_grid
from .operators import active_table
from .syncing import Shown, grid_of, show
from .watching import decision_at

WIDE_CELL = 75  # pixels
MOST_NOUNS = 500


def _decision(context: Any) -> Decision | None:
    thinker = active_agent(context)
    decision = decision_at(context.scene, thinker)
    return (
        decision if decision and decision.reasons["table"] == thinker.offbook.table.name else None
    )


def _offer(collection: Any, names: list[str]) -> None:
    """Fill the list that a field's menu shows."""
    if collection.keys() != names:
        collection.clear()
        for name in names:
            collection.add().name = name


def _offer_choices(context: Any) -> None:
    grid, thinker = grid_of(context), active_agent(context)
    _offer(grid.styles, [*dict.fromkeys([*ROUTES, *STYLES])])
    _offer(grid.clips, sorted({purpose_of(clip) for clip in thinker.offbook.clips}))
    things = context.scene.objects[:MOST_NOUNS]
    things = [obj.offbook.emits or obj for obj in things if obj.offbook.role != "IGNORE"]
    _offer(grid.nouns, sorted({noun_for(obj) for obj in things if obj.type != "LIGHT"}))


class OFFBOOK_MT_table(bpy.types.Menu):
    bl_label = "Presets and Files"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for name in presets("tables"):
            layout.operator("offbook.new_table", text=name.replace("_", " ").title()).preset = name
        layout.separator()
        layout.operator("offbook.import_table", text="Import CSV...", icon="IMPORT")
        layout.operator("offbook.export_table", text="Export CSV...", icon="EXPORT")


class OFFBOOK_MT_table_percepts(bpy.types.Menu):
    bl_label = "Add Percept"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        row = layout.row()
        lists = {
            "Senses": [name for name, percept in PERCEPTS.items() if not percept.measures],
            "Numbers": [name for name, percept in PERCEPTS.items() if percept.measures],
            "Drives": [*DRIVES.values()],
        }
        for title, names in lists.items():
            column = row.column()
            column.operator_context = "INVOKE_DEFAULT"
            column.label(text=title)
            column.separator()
            for name in names:
                column.operator("offbook.add_table_percept", text=name.title()).percept = name
        column.operator("offbook.add_table_drive", text="New Drive...")
        column.separator()
        own = column.operator("offbook.add_table_percept", text="Percept of Your Own")
        own.percept = "Danger = near(dog) or afraid"


class OFFBOOK_OT_show_whole_table(bpy.types.Operator):
    """Show all the actions side by side"""

    bl_idname = "offbook.show_whole_table"
    bl_label = "Show Whole Table"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Any, event: Any) -> Any:
        wanted = 2 * LABEL_WIDTH + WIDE_CELL * len(grid_of(context).actions)
        self.width = min(wanted, context.window.width / context.preferences.system.ui_scale)
        return context.window_manager.invoke_popup(self, width=int(self.width))

    def draw(self, context: Any) -> None:
        grid = grid_of(context)
        show(grid, active_table(context))
        draw_grid(self.layout, grid, self.width + MARGINS, _decision(context))

    def check(self, context: Any) -> bool:
        return True

    def execute(self, context: Any) -> Any:
        return {"FINISHED"}


class OFFBOOK_PT_table(SidebarPanel):
    bl_label = "Behavior Table"
    bl_parent_id = "OFFBOOK_PT_direct"
    bl_order = 3
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_agent(context) is not None

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        text, grid = active_table(context), grid_of(context)
        row = layout.row(align=True)
        row.template_ID(active_agent(context).offbook, "table", new="offbook.new_table")
        row.menu("OFFBOOK_MT_table", text="" if text else "Presets", icon="PRESET")
        if text is None:
            return
        table = checked(contents_of(text))
        if problem := Shown.problem or (isinstance(table, TableError) and str(table)):
            box = layout.box()
            box.alert = True
            paragraph(context, box, problem)
        try:
            show(grid, text)
        except TableError:
            return
        _offer_choices(context)
        body = layout.column()
        body.enabled = text.library is None
        body.row().prop(grid, "mode", expand=True)
        decision = _decision(context)
        draw_grid(body, grid, context.region.width / context.preferences.system.ui_scale, decision)
        if decision:
            about = decision.reasons["target"]
            doing = f"{decision.choice} ({about})" if about else decision.choice
            when = "Now" if Running.previews else f"Frame {current_frame(context.scene)}"
            body.label(text=f"{when}: {doing}")
        row = body.row(align=True)
        row.menu("OFFBOOK_MT_table_percepts", text="Percept", icon="ADD")
        row.operator("offbook.add_table_action", text="Action", icon="ADD")


class GridPanel(SidebarPanel):
    bl_parent_id = "OFFBOOK_PT_table"
    listed = ""
    """The grid's list that must not be empty."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        text = active_table(context)
        is_shown = text and (Shown.name, Shown.body) == (text.name, contents_of(text))
        return bool(
            is_shown and text.library is None and len(getattr(grid_of(context), cls.listed))
        )

    def draw_name(self, item: Any, part: str, arrows: tuple[str, str]) -> None:
        layout: Any = self.layout
        row = layout.row(align=True)
        row.prop(item, "label", text="")
        for by, icon in zip((-1, 1), arrows, strict=True):
            button = row.operator("offbook.move_table_part", text="", icon=icon)
            button.part, button.by = part, by
        row.operator("offbook.remove_table_part", text="", icon="X").part = part


class OFFBOOK_PT_table_action(GridPanel):
    bl_label = "Action"
    listed = "actions"

    def draw(self, context: Any) -> None:
        grid = grid_of(context)
        action = grid.actions[grid.active_action]
        self.draw_name(action, "ACTION", ("TRIA_LEFT", "TRIA_RIGHT"))
        column = self.form().column()
        free = {"results_are_suggestions": True}
        column.prop_search(action, "style", grid, "styles", icon="MOD_PARTICLES", **free)
        column.prop_search(action, "animation", grid, "clips", icon="ACTION", **free)
        row = column.row(align=True)
        row.prop_search(action, "sound", bpy.data, "sounds", **free)
        row.operator("offbook.open_table_sound", text="", icon="FILEBROWSER")
        column.prop_search(action, "target", grid, "nouns", icon="TRACKER", **free)
        column.prop_search(action, "consumes", grid, "nouns", icon="PACKAGE", **free)
        column.prop(action, "least_duration", placeholder=f"{USUAL_LEAST_DURATION:g} s")
        column.prop(action, "speed", placeholder="Automatic, m/s")
        column.prop(action, "distance", placeholder="Automatic, m")
        for drive, effect in zip(grid.drives, action.effects, strict=True):
            column.prop(effect, "rate", text=drive.name.title(), placeholder="Change a second")
        column.prop(action, "interrupts")


class OFFBOOK_PT_table_percept(GridPanel):
    bl_label = "Percept"
    listed = "percepts"

    def draw(self, context: Any) -> None:
        grid = grid_of(context)
        percept = grid.percepts[grid.active_percept]
        self.draw_name(percept, "PERCEPT", ("TRIA_UP", "TRIA_DOWN"))
        column = self.form().column()
        column.prop(percept, "range", placeholder="As usual, m")
        column.prop(percept, "view", placeholder="As usual, degrees")
        column.prop(percept, "hidden")


class OFFBOOK_PT_table_drives(GridPanel):
    bl_label = "Drives"
    bl_options = {"DEFAULT_CLOSED"}
    listed = "drives"

    def draw(self, context: Any) -> None:
        layout = self.form()
        for drive in grid_of(context).drives:
            column = layout.column(align=True)
            column.prop(
                drive, "starts", text=f"{drive.name.title()} Starts", placeholder="As usual"
            )
            column.prop(drive, "rises", placeholder="As usual")


class OFFBOOK_PT_emitter(SidebarPanel):
    bl_label = "Emitter"
    bl_parent_id = "OFFBOOK_PT_role"
    bl_order = 4
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None and active_holder(context)[1] not in operators.THINKERS

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.object.offbook
        layout.prop(settings, "emits")
        if settings.emits:
            for name in ("emit_count", "emit_start", "emit_end", "emit_spread", "emit_falls"):
                layout.prop(settings, name)


CLASSES = (
    *fields.CLASSES,
    *operators.CLASSES,
    *files.CLASSES,
    OFFBOOK_MT_table,
    OFFBOOK_MT_table_percepts,
    OFFBOOK_OT_show_whole_table,
    OFFBOOK_PT_table,
    OFFBOOK_PT_table_action,
    OFFBOOK_PT_table_percept,
    OFFBOOK_PT_table_drives,
    OFFBOOK_PT_emitter,
)
