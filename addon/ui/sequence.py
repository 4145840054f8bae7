"""The Sequence panel, which joins filmed scenes and exports them as one film."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty

from ...core.world.messages import OffbookError
from ...core.world.work import Work
from ..bake.filming.sequencer import filmed_scenes, laid_out, lay_out
from ..bake.filming.video import Quality
from ..deliver.sequence import export_edit
from ..scripts import made_scenes
from ..sequences import scene_strips
from .baking import Running
from .director.operators import VideoJob, quality_setting
from .options import FILE
from .refusing import may_refuse
from .widgets import SidebarPanel, paragraph


def is_an_edit(scene: Any) -> bool:
    return not scene.offbook.shots and bool(scene_strips(scene))


def scenes_to_join(scene: Any) -> list[Any]:
    """From a script, only its picked scenes: not old drafts, nor the scene that lent the set."""
    return [each for each in made_scenes(scene) if each.offbook.shots] or filmed_scenes()


class OffbookJoinedScene(bpy.types.PropertyGroup):
    """Its name is the scene's."""

    use: BoolProperty(name="Join", description="Put this scene in the edit", default=True)


class OFFBOOK_OT_join_scenes(bpy.types.Operator):
    """Make a new scene that plays filmed scenes in turn, with their cuts, sound and subtitles"""

    bl_idname = "offbook.join_scenes"
    bl_label = "Join Scenes"
    bl_options = {"UNDO"}

    scenes: CollectionProperty(
        name="Scenes",
        description="In their order. Unless given, a script's picked scenes, or all filmed ones",
        type=OffbookJoinedScene,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.is_idle() and bool(filmed_scenes())

    def invoke(self, context: Any, event: Any) -> Any:
        usual = scenes_to_join(context.scene)
        for scene in dict.fromkeys([*usual, *filmed_scenes()]):
            row = self.scenes.add()
            row.name, row.use = scene.name, scene in usual
        return context.window_manager.invoke_props_dialog(self, confirm_text="Join")

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        column = layout.column(align=True)
        for row in self.scenes:
            column.prop(row, "use", text=row.name)

    @may_refuse
    def execute(self, context: Any) -> Any:
        names = [row.name for row in self.scenes if row.use]
        if missing := [name for name in names if name not in bpy.data.scenes]:
            raise OffbookError(f'There is no scene "{missing[0]}". Check its name.')
        if self.scenes and not names:
            raise OffbookError("No scene is ticked. Tick those to join.")
        edit = lay_out([bpy.data.scenes[name] for name in names] or scenes_to_join(context.scene))
        self.report({"INFO"}, f'Open the scene "{edit.name}" in the Video Sequencer.')
        return {"FINISHED"}


class OFFBOOK_OT_export_sequence(VideoJob, bpy.types.Operator):
    """Save one video and one cut list, of this edit or else of every scene that is filmed"""

    bl_idname = "offbook.export_sequence"
    bl_label = "Export Sequence"

    filepath: StringProperty(name="File", description="An MP4 video", **FILE)
    quality: quality_setting(Quality.ANIMATIC)
    with_storyboard: BoolProperty(
        name="Storyboard", description="Also save pages with a picture of each shot", default=True
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.is_idle() and (is_an_edit(context.scene) or bool(filmed_scenes()))

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        super().draw(context)
        layout.prop(self, "with_storyboard")

    def edit_of(self, scene: Any) -> AbstractContextManager[Any]:
        return nullcontext(scene) if is_an_edit(scene) else laid_out(scenes_to_join(scene))

    def make(self, scene: Any) -> Work[Path]:
        how = Quality[self.quality], self.with_storyboard, self.size
        with self.edit_of(scene) as edit:
            return (yield from export_edit(edit, self.filepath, *how))


class OFFBOOK_PT_sequence(SidebarPanel):
    bl_label = "Sequence"
    bl_parent_id = "OFFBOOK_PT_export"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        count = len(scenes_to_join(context.scene))
        if is_an_edit(context.scene):
            paragraph(context, layout, "This edit is exported as it stands.")
        elif count:
            paragraph(context, layout, f"{count} scene{'s are' if count > 1 else ' is'} filmed.")
        else:
            paragraph(context, layout, "Tick Film and press Bake in each scene first.")
        column = layout.column(align=True)
        column.operator("offbook.join_scenes", icon="SEQUENCE")
        column.operator("offbook.export_sequence", icon="FILE_MOVIE")


CLASSES = (
    OffbookJoinedScene,
    OFFBOOK_OT_join_scenes,
    OFFBOOK_OT_export_sequence,
    OFFBOOK_PT_sequence,
)
