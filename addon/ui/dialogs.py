"""What the file dialogs have in common."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty

from ...core.world.files import AUTOMATIC, ENCODINGS, read_text

AUTOMATIC_ITEM = AUTOMATIC, "Automatic", "Unicode, or else a guess at Western, Cyrillic or Japanese"


class SaveDialog:
    """Blender's file browser warns of an existing file by the name in its field."""

    filepath: str
    ending: str

    check_existing: BoolProperty(
        description="Warn before saving over a file", default=True, options={"HIDDEN"}
    )

    def check(self, context: Any) -> bool:
        """Called at each change of the name, so that the field holds the one that is written."""
        typed = self.filepath
        if bpy.path.basename(typed):
            self.filepath = bpy.path.ensure_ext(typed, self.ending)
        return self.filepath != typed

    def choose_file(self, context: Any, name: str) -> Any:
        self.filepath = self.filepath or name
        self.check(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class OpenTextDialog:
    encoding: EnumProperty(
        name="Encoding",
        description="How the file was saved. Set it if letters come out wrong",
        items=[AUTOMATIC_ITEM, *((code, label, code) for code, label in ENCODINGS.items())],
        options={"SKIP_SAVE"},
    )

    def read(self, path: Path, largest: int, wanted: str) -> tuple[str, str]:
        """The text, and any warning that goes with it."""
        text = read_text(path, largest, wanted, self.encoding)
        return text.body, text.doubt(path.name, "Encoding beside the file browser")
