"""Operators that change a table's rows and columns. Each rewrites the text, so it can be undone."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ....core.minds.behavior import editing
from ....core.minds.behavior.labels import Setting, setting_of
from ....core.minds.behavior.reading import OTHER_RISE, USUAL_RISES
from ....core.minds.behavior.sheet import Sheet, read_sheet, write_sheet
from ....core.vocabulary.percepts import DRIVES, PERCEPTS, About
from ....core.world.messages import OffbookError
from ....core.world.spelling import plain
from ...scene.texts import contents_of
from ..refusing import may_refuse
from ..selection import active_agent
from .syncing import Shown, commit, grid_of, show

THINKERS = {"AGENT", "CROWD"}
PARTS = [("PERCEPT", "Percept", "The chosen row", 0), ("ACTION", "Action", "The chosen column", 1)]


def active_table(context: Any) -> Any:
    thinker = active_agent(context)
    return thinker and thinker.offbook.table


class TableEdit(bpy.types.Operator):
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an agent or a crowd with a table that is not linked")
        return bool(text := active_table(context)) and text.library is None

    def edit(self, sheet: Sheet, grid: Any) -> None:
        raise NotImplementedError

    @may_refuse
    def execute(self, context: Any) -> Any:
        text, grid = active_table(context), grid_of(context)
        commit(grid)
        show(grid, text)
        sheet = read_sheet(contents_of(text))
        self.edit(sheet, grid)
        text.from_string(write_sheet(sheet))
        Shown.problem = ""
        return {"FINISHED"}


class OFFBOOK_OT_add_table_action(TableEdit):
    """Add a column for something that the creature can do"""

    bl_idname = "offbook.add_table_action"
    bl_label = "Add Action"

    name: StringProperty(name="Name", description="What to call it", default="Action")

    def edit(self, sheet: Sheet, grid: Any) -> None:
        editing.add_action(sheet, self.name)
        grid.active_action = grid.first_action = len(sheet.actions) - 1


class OFFBOOK_OT_add_table_percept(TableEdit):
    """Add a row for something that the creature can notice"""

    bl_idname = "offbook.add_table_percept"
    bl_label = "Add Percept"

    percept: StringProperty(name="Percept", description="As it is written in the table")
    word: StringProperty(
        name="Of", description="The name or type to put in its brackets", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        known = PERCEPTS.get(properties.percept)
        return known.description if known else cls.__doc__ or ""

    def invoke(self, context: Any, event: Any) -> Any:
        known = PERCEPTS.get(self.percept)
        if known is None or known.about == About.NOTHING:
            return self.execute(context)
        title = f"Add {self.percept}( )"
        return context.window_manager.invoke_props_dialog(self, title=title, confirm_text="Add")

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        grid = grid_of(context)
        choices = {"doing": (grid, "actions"), "drive": (grid, "drives")}
        choices |= dict.fromkeys(("event", "after"), (context.scene, "timeline_markers"))
        source = choices.get(self.percept, (grid, "nouns"))
        layout.prop_search(self, "word", *source, results_are_suggestions=True)

    def edit(self, sheet: Sheet, grid: Any) -> None:
        word = f'"{self.word}"' if set(self.word) & set("(),") else self.word
        label = f"{self.percept}({word})" if word else self.percept or "always"
        if self.percept in PERCEPTS and PERCEPTS[self.percept].measures:
            label += " > 0.5"
        editing.add_percept(sheet, label)
        grid.active_percept = len(editing.percept_rows(sheet)) - 1


class OFFBOOK_OT_add_table_drive(TableEdit):
    """Add a drive: a level that rises with time, falls with actions, and can be felt"""

    bl_idname = "offbook.add_table_drive"
    bl_label = "Add Drive"

    name: StringProperty(name="Name", description="What to call it", default="boredom")

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def edit(self, sheet: Sheet, grid: Any) -> None:
        label = setting_of(Setting.RISES.value.format(self.name))
        if label is None:
            raise OffbookError(f'"{self.name}" cannot name a drive. Use letters and spaces.')
        row = editing.setting_row(sheet, Setting.RISES, label.drive)
        if not any(row.cells):
            row.cells[0] = f"{USUAL_RISES.get(label.drive, OTHER_RISE):g}"
        feeling = DRIVES.get(label.drive, label.drive)
        if feeling not in (plain(each.label) for each in sheet.rows):
            editing.add_percept(sheet, feeling)


class OFFBOOK_OT_remove_table_part(TableEdit):
    """Remove it from the table"""

    bl_idname = "offbook.remove_table_part"
    bl_label = "Remove"

    part: EnumProperty(name="Part", description="What to remove", items=PARTS)

    def edit(self, sheet: Sheet, grid: Any) -> None:
        if self.part == "ACTION":
            editing.remove_action(sheet, grid.active_action)
        elif len(grid.percepts):
            editing.remove_percept(sheet, grid.active_percept)


class OFFBOOK_OT_move_table_part(TableEdit):
    """Move it by one place. Of new actions with equal scores, the leftmost is taken"""

    bl_idname = "offbook.move_table_part"
    bl_label = "Move"

    part: EnumProperty(name="Part", description="What to move", items=PARTS)
    by: IntProperty(name="By", description="Places to the right, or down", min=-1, max=1)

    def edit(self, sheet: Sheet, grid: Any) -> None:
        if self.part == "ACTION" and 0 <= grid.active_action + self.by < len(grid.actions):
            editing.move_action(sheet, grid.active_action, grid.active_action + self.by)
            grid.active_action += self.by
        if self.part == "PERCEPT" and 0 <= grid.active_percept + self.by < len(grid.percepts):
            editing.move_percept(sheet, grid.active_percept, grid.active_percept + self.by)
            grid.active_percept += self.by


class OFFBOOK_OT_choose_table_part(bpy.types.Operator):
    """Show its settings below"""

    bl_idname = "offbook.choose_table_part"
    bl_label = "Choose"
    bl_options = {"INTERNAL"}

    field: StringProperty()
    index: IntProperty()
    tooltip: StringProperty()

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return str(properties.tooltip)

    def execute(self, context: Any) -> Any:
        if self.field in ("active_percept", "active_action", "first_action"):
            setattr(grid_of(context), self.field, self.index)
        return {"FINISHED"}


CLASSES = (
    OFFBOOK_OT_add_table_action,
    OFFBOOK_OT_add_table_percept,
    OFFBOOK_OT_add_table_drive,
    OFFBOOK_OT_remove_table_part,
    OFFBOOK_OT_move_table_part,
    OFFBOOK_OT_choose_table_part,
)
