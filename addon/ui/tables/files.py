"""Operators that bring tables and their sounds in and out."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy_extras.io_utils import ImportHelper

from ....core.minds.behavior import editing
from ....core.minds.behavior.labels import Setting
from ....core.minds.behavior.reading import read_table
from ....core.minds.behavior.sheet import MOST_LETTERS, Sheet, read_sheet, write_sheet
from ....core.world.messages import OffbookError
from ....core.world.saving import saving
from ...bake.filming.booth import output_path
from ...presets import table_from_preset
from ...scene.tables import checked
from ...scene.texts import contents_of
from ..dialogs import OpenTextDialog, SaveDialog
from ..options import FILE
from ..refusing import may_refuse
from ..selection import active_agent, selected_holders
from .operators import THINKERS, TableEdit, active_table
from .syncing import commit, grid_of

BLANK = ",Wander,Rest\nalways,0.5,0.5\nStyle,wander,still\nMode,proportional\n"
MOST_BYTES_A_LETTER = 4
MOVES_BY = {"fly": {"WALK", "FLY"}, "swim": {"SWIM"}}


class TableSource(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an agent or a crowd")
        return active_agent(context) is not None

    def give(self, context: Any, text: Any) -> None:
        """To the active agent or crowd, and to the others that are selected."""
        selected = selected_holders(context, as_characters=False)
        others = [obj for obj in selected if obj.offbook.role in THINKERS]
        for obj in (active_agent(context), *others):
            obj.offbook.table = text


class OFFBOOK_OT_new_table(TableSource):
    """Give the selected agents and crowds a new table, to change as you like"""

    bl_idname = "offbook.new_table"
    bl_label = "New Table"

    preset: StringProperty(
        name="Preset",
        description="The table to start from, such as pigeon. If empty, an almost blank one",
        options={"SKIP_SAVE"},
    )

    @may_refuse
    def execute(self, context: Any) -> Any:
        if self.preset:
            text = table_from_preset(self.preset)
        else:
            text = bpy.data.texts.new(f"{active_agent(context).name} Table")
            text.from_string(BLANK)
        self.give(context, text)
        _suit_crowd(active_agent(context), text)
        return {"FINISHED"}


def _suit_crowd(obj: Any, text: Any) -> None:
    """A crowd with no cast would be people, whatever creature the preset is for."""
    settings = obj.offbook
    if settings.role == "CROWD" and not (settings.cast or settings.locomotion):
        clips = {action.clip for action in read_table(contents_of(text)).actions}
        ways = [ways for clip, ways in MOVES_BY.items() if clip in clips]
        settings.locomotion = ways[0] if ways else set()


class OFFBOOK_OT_import_table(OpenTextDialog, TableSource, ImportHelper):  # type: ignore[misc]
    """Read a table that a spreadsheet has saved as CSV, for the selected agents and crowds"""

    bl_idname = "offbook.import_table"
    bl_label = "Import Table"

    filepath: StringProperty(name="File", description="The file to read", **FILE)
    filter_glob: StringProperty(default="*.csv;*.tsv;*.txt", options={"HIDDEN"})

    @may_refuse
    def execute(self, context: Any) -> Any:
        path = Path(bpy.path.abspath(_file_of(self)))
        try:
            typed, doubt = self.read(path, MOST_BYTES_A_LETTER * (MOST_LETTERS + 1), "CSV")
            body = write_sheet(read_sheet(typed))
        except OffbookError as error:
            raise OffbookError(f'"{path.name}" could not be imported. {error}') from error
        text = bpy.data.texts.new(path.stem)
        text.from_string(body)
        self.give(context, text)
        if isinstance(mistake := checked(body), OffbookError):
            self.report({"WARNING"}, f"The table has a mistake to mend in the grid. {mistake}")
        if doubt:
            self.report({"WARNING"}, doubt)
        return {"FINISHED"}


class OFFBOOK_OT_export_table(SaveDialog, bpy.types.Operator):
    """Save the table as CSV, to open in a spreadsheet"""

    bl_idname = "offbook.export_table"
    bl_label = "Export Table"
    ending = ".csv"

    filepath: StringProperty(name="File", description="Where to save it", **FILE)
    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an agent or a crowd that has a table")
        return bool(active_table(context))

    def invoke(self, context: Any, event: Any) -> Any:
        return self.choose_file(context, bpy.path.clean_name(active_table(context).name))

    @may_refuse
    def execute(self, context: Any) -> Any:
        commit(grid_of(context))
        body = write_sheet(read_sheet(contents_of(active_table(context))))
        with saving(output_path(self.filepath)) as drafts:
            # Without a byte order mark, Excel garbles accents.
            drafts.main.write_text(body, encoding="utf-8-sig")
        return {"FINISHED"}


class OFFBOOK_OT_open_table_sound(TableEdit, ImportHelper):  # type: ignore[misc]
    """Open a sound file for this action"""

    bl_idname = "offbook.open_table_sound"
    bl_label = "Open Sound"

    filter_glob: StringProperty(default="*.wav;*.ogg;*.mp3;*.flac;*.aif*", options={"HIDDEN"})

    def edit(self, sheet: Sheet, grid: Any) -> None:
        path = Path(bpy.path.abspath(_file_of(self)))
        if not path.is_file():
            raise OffbookError(f'There is no file "{path.name}". Choose a sound file.')
        sound: Any = bpy.data.sounds.load(_file_of(self), check_existing=True)
        sound.use_fake_user = True  # only the table's text refers to it
        editing.setting_row(sheet, Setting.SOUND).cells[grid.active_action] = sound.name


def _file_of(operator: Any) -> str:
    return str(operator.filepath)


CLASSES = (
    OFFBOOK_OT_new_table,
    OFFBOOK_OT_import_table,
    OFFBOOK_OT_export_table,
    OFFBOOK_OT_open_table_sound,
)
