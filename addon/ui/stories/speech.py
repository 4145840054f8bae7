"""The Speech panel: scratch voices, the animator's own recordings, and subtitles."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ....core.world.messages import Message, OffbookError
from ....core.world.spelling import in_natural_order, nearest_spelling, plain
from ....core.world.work import Work, share
from ...bake import voices
from ...bake.job import bake_scene
from ...baked.store import take_fingerprint, tell
from ...scene.stories.recordings import SUFFIXES
from ..baking import LongJob, Running
from ..options import FILE
from ..refusing import may_refuse
from ..widgets import RowList, SidebarPanel, paragraph

RECORDING_SHARE = 0.3
MENU_ROWS = 25
ONCE: dict[str, Any] = {"options": {"SKIP_SAVE"}}


def _scenes_with_stories() -> list[Any]:
    scenes: Any = bpy.data.scenes
    return [scene for scene in scenes if scene.offbook.story and not scene.library]


class OFFBOOK_OT_record_voices(LongJob, bpy.types.Operator):
    """Record the new and changed lines with Piper or eSpeak NG, and bake again if it is baked"""

    bl_idname = "offbook.record_voices"
    bl_label = "Record Voices"
    bl_options = {"UNDO"}
    done = "Recorded"

    all_scenes: BoolProperty(name="All Scenes", description="Every scene with a story", **ONCE)
    recast: BoolProperty(name="Recast", description="Choose every voice afresh", **ONCE)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.recast:
            return "Recast: choose every voice afresh from those installed, and record the lines"
        return f"{cls.__doc__}{', in every scene' * properties.all_scenes}"

    def job(self, context: Any) -> Work[list[Message]]:
        home = context.scene
        scenes = list(dict.fromkeys([home, *_scenes_with_stories() * self.all_scenes]))
        baked = [scene for scene in scenes if take_fingerprint(scene)]
        recorded = RECORDING_SHARE if baked else 1
        messages = yield from share(voices.record_voices(scenes, self.recast), 0, recorded)
        if not any(scene.offbook.voices or scene.offbook.own_recordings for scene in scenes):
            self.done = "No line needs a voice"
        self.stopped = "Stopped. The lines are recorded: press Bake to hear them."
        notices, each = list(messages), (1 - recorded) / max(len(baked), 1)
        for place, scene in enumerate(baked):
            start = recorded + place * each
            messages += yield from share(bake_scene(scene), start, start + each)
        tell(home, notices)
        return messages


class OFFBOOK_OT_choose_voice(bpy.types.Operator):
    """Give this part another voice in every scene. Press Record Voices to hear it"""

    bl_idname = "offbook.choose_voice"
    bl_label = "Choose Voice"
    bl_options = {"UNDO"}

    part: StringProperty(name="Part", description="The speaker's name", **ONCE)
    voice: StringProperty(name="Voice", description="The name of an installed voice", **ONCE)

    def invoke(self, context: Any, event: Any) -> Any:
        names, part = [each.name for each in voices.installed_voices()], self.part
        if self.voice or not names:
            return self.execute(context)

        def draw(menu: Any, _: Any) -> None:
            columns = menu.layout.column_flow(columns=len(names) // MENU_ROWS + 1)
            for name in sorted(names, key=in_natural_order):
                choice = columns.operator("offbook.choose_voice", text=name)
                choice.part, choice.voice = part, name

        context.window_manager.popup_menu(draw, title=f"Voice of {part}")
        return {"CANCELLED"}

    @may_refuse
    def execute(self, context: Any) -> Any:
        names = [each.name for each in voices.installed_voices()]
        parts = [row.name for row in context.scene.offbook.voices]
        if not names:
            raise OffbookError(voices.HOW_TO_GET_ONE)
        if self.voice not in names:
            remedy = nearest_spelling(self.voice, names, "Choose one under Story > Speech.")
            raise OffbookError(f'There is no voice "{self.voice}".{remedy}')
        if plain(self.part) not in map(plain, parts):
            remedy = nearest_spelling(self.part, parts, "Press Record Voices first.")
            raise OffbookError(f'"{self.part}" has no recorded lines.{remedy}')
        voices.choose_voice(self.part, self.voice)
        return {"FINISHED"}


class OFFBOOK_OT_attach_recording(bpy.types.Operator):
    """Give a sound file to the line picked in the story's list. A copy is kept in the .blend"""

    bl_idname = "offbook.attach_recording"
    bl_label = "Attach Recording"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(
        default=";".join(f"*{each}" for each in sorted(SUFFIXES)), options={"HIDDEN"}
    )
    filepath: StringProperty(name="File", description="The recording", **FILE)
    line: IntProperty(
        name="Line", description="Of the scene's story. 0 is the one picked in the list", **ONCE
    )
    speech: IntProperty(
        name="Speech", description="Which, if the line has several", default=1, min=1, **ONCE
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.is_idle()

    def invoke(self, context: Any, event: Any) -> Any:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    @may_refuse
    def execute(self, context: Any) -> Any:
        scene, picked = context.scene, _picked_line(context.scene)
        text, number = scene.offbook.story, self.line
        if not number and picked:
            text, number = picked.source, picked.line
        if not (text and number):
            raise OffbookError("No line is picked. Press Check, and click a line in the list.")
        file = Path(bpy.path.abspath(self.filepath))
        voices.attach_recording(scene, file, text.name, number, self.speech)
        self.report({"INFO"}, f"Attached to line {number}. Press Bake to hear it.")
        return {"FINISHED"}


class OFFBOOK_OT_detach_recording(bpy.types.Operator):
    """Take this recording off its line"""

    bl_idname = "offbook.detach_recording"
    bl_label = "Detach Recording"
    bl_options = {"UNDO"}

    index: IntProperty(name="Recording", description="Its place in the list, from 0", min=0, **ONCE)

    @may_refuse
    def execute(self, context: Any) -> Any:
        rows = context.scene.offbook.own_recordings
        if self.index >= len(rows):
            raise OffbookError(f"The list has {len(rows)} recordings. Choose one of those.")
        rows.remove(self.index)
        return {"FINISHED"}


class OFFBOOK_OT_attach_folder(bpy.types.Operator):
    """Attach each of the folder's files to its line, so that adding a line shifts none of them"""

    bl_idname = "offbook.attach_folder"
    bl_label = "Attach to Their Lines"
    bl_options = {"UNDO"}

    @may_refuse
    def execute(self, context: Any) -> Any:
        count = voices.attach_folder(context.scene)
        self.report({"INFO"}, f"{count} recordings are attached, and kept in the .blend.")
        return {"FINISHED"}


def _picked_line(scene: Any) -> Any:
    rows, place = scene.offbook.story_lines, scene.offbook.active_story_line
    return rows[place] if 0 <= place < len(rows) else None


class OFFBOOK_UL_own_recordings(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        layout.label(text=f"{item.part}: {item.words}", icon="SOUND")
        layout.operator("offbook.detach_recording", text="", icon="X", emboss=False).index = index


class OFFBOOK_PT_story_speech(SidebarPanel):
    bl_label = "Speech"
    bl_parent_id = "OFFBOOK_PT_story"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        row = layout.row(align=True)
        row.operator("offbook.record_voices", icon="PLAY_SOUND")
        if len(_scenes_with_stories()) > 1:
            row.operator("offbook.record_voices", text="All Scenes").all_scenes = True
        if settings.voices:
            row.operator("offbook.record_voices", text="", icon="FILE_REFRESH").recast = True
        column = layout.column(align=True)
        for part in settings.voices:
            split = column.split(factor=0.35, align=True)
            split.label(text=part.name)
            split.operator("offbook.choose_voice", text=part.voice).part = part.name
        layout.prop(settings, "use_subtitles")


class OFFBOOK_PT_own_recordings(SidebarPanel):
    bl_label = "Your Recordings"
    bl_parent_id = "OFFBOOK_PT_story_speech"

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        if picked := _picked_line(context.scene):
            text = f"Attach to Line {picked.line}"
            layout.operator("offbook.attach_recording", text=text, icon="FILE_SOUND")
        else:
            paragraph(context, layout, "To attach one, press Check and click its line.")
        if settings.own_recordings:
            lists = settings, "own_recordings", settings, "active_own_recording"
            layout.template_list("OFFBOOK_UL_own_recordings", "", *lists, rows=3)
        layout.prop(settings, "recordings")
        if settings.recordings:
            layout.operator("offbook.attach_folder", icon="LINKED")


CLASSES = (
    OFFBOOK_OT_record_voices,
    OFFBOOK_OT_choose_voice,
    OFFBOOK_OT_attach_recording,
    OFFBOOK_OT_detach_recording,
    OFFBOOK_OT_attach_folder,
    OFFBOOK_UL_own_recordings,
    OFFBOOK_PT_story_speech,
    OFFBOOK_PT_own_recordings,
)
