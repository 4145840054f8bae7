"""The Export panel and its button."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ...core.world.messages import Message
from ...core.world.work import Work
from ..baked.store import take_fingerprint
from ..deliver.caveats import caveats
from ..deliver.formats import MOST_EXPORTED_MEMBERS, USUAL_MEMBERS, Choices, Format
from ..deliver.job import export_scene
from .baking import Running
from .changes import WATCH
from .director.operators import FileJob
from .options import RELATIVE
from .widgets import SidebarPanel, paragraph


class OFFBOOK_OT_export(FileJob, bpy.types.Operator):
    """Save the baked shot for another program"""

    bl_idname = "offbook.export"
    bl_label = "Export"

    filepath: StringProperty(
        name="File",
        description="Where to save it",
        subtype="FILE_PATH",
        options={"SKIP_SAVE", *RELATIVE},
    )
    format: EnumProperty(
        name="Format",
        description="The kind of file",
        items=[(each.name, each.label, each.purpose, each.number) for each in Format],
    )
    members: IntProperty(
        name="Members",
        description="The most crowd members to export. Each becomes a rigged character",
        default=USUAL_MEMBERS,
        min=0,
        max=MOST_EXPORTED_MEMBERS,
    )
    with_set: BoolProperty(name="Set", description="Also export every other mesh that renders")

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.is_idle() and context.mode in {"OBJECT", "POSE"}

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return Format[properties.format].purpose

    @property
    def ending(self) -> str:  # type: ignore[override]
        return Format[self.format].ending

    def draw(self, context: Any) -> None:
        """Beside the file browser, so that what will be left out is read before it is saved."""
        layout: Any = self.layout
        choices = self._choices()
        layout.label(text=choices.format.label, icon="EXPORT")
        if choices.format.has_geometry:
            layout.prop(self, "members")
            layout.prop(self, "with_set")
        for message in caveats(context.scene, choices, WATCH.answer(context.scene)):
            paragraph(context, layout.box(), message.text)

    def job(self, context: Any) -> Work[list[Message]]:
        self.done = f"Exported {Format[self.format].label}"
        messages = yield from export_scene(context.scene, self.filepath, self._choices())
        for message in messages:
            self.report({"WARNING"}, message.text)
        return messages

    def _choices(self) -> Choices:
        return Choices(Format[self.format], self.members, self.with_set)


class OFFBOOK_PT_export(SidebarPanel):
    bl_label = "Deliver"
    bl_order = 4
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        is_baked = bool(take_fingerprint(context.scene))
        if not is_baked:
            paragraph(context, layout, "Bake first, and then export the shot.")
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for kind in Format:
            cell = grid.row(align=True)
            cell.enabled = bool(context.scene.offbook.shots) if kind == Format.OTIO else is_baked
            cell.operator("offbook.export", text=kind.label).format = kind.name


CLASSES = (OFFBOOK_OT_export, OFFBOOK_PT_export)
