"""Importing a script, and making and baking its scenes."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ....core.world.messages import Level, Message
from ....core.world.work import Work, finish
from ...baked.store import tell
from ...scripts import (
    LARGEST_FILE,
    WANTED,
    bake_script,
    home_of,
    made_scenes,
    make_scenes,
    store_breakdown,
)
from ..baking import LongJob, Running
from ..dialogs import OpenTextDialog
from ..options import FILE
from ..refusing import may_refuse
from ..stories.operators import show_text


def show_scene(context: Any, scene: Any) -> None:
    if context.window:
        context.window.scene = scene
    if scene.offbook.story:
        show_text(context, scene.offbook.story)


def _make(operator: Any, context: Any) -> None:
    messages = finish(make_scenes(home_of(context.scene)))
    scenes = made_scenes(context.scene)
    shown = context.scene if context.scene in scenes else scenes[0]
    show_scene(context, shown)
    tell(shown, messages)
    operator.report({"INFO"}, f"{len(scenes)} scene{'s' * (len(scenes) > 1)} ready to bake.")
    for message in messages:
        operator.report({Level(message.level).name}, message.text)


class _WhenIdle:
    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.is_idle()


class OFFBOOK_OT_import_script(_WhenIdle, OpenTextDialog, bpy.types.Operator):
    """Read a screenplay or a stage play, and list its scenes, cast, places and props"""

    bl_idname = "offbook.import_script"
    bl_label = "Import Script"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(default="*.fountain;*.spmd;*.fdx;*.txt;*.md", options={"HIDDEN"})
    filepath: StringProperty(
        name="File", description="Fountain, Final Draft's FDX, or plain text", **FILE
    )
    make_scenes: BoolProperty(
        name="Make Scenes",
        description="Make its scenes at once, without a look at the breakdown first",
        default=True,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Any, event: Any) -> Any:
        self.make_scenes = False
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    @may_refuse
    def execute(self, context: Any) -> Any:
        file, home = Path(bpy.path.abspath(self.filepath)), home_of(context.scene)
        text, doubt = self.read(file, LARGEST_FILE, WANTED)
        finish(store_breakdown(home, text, file.stem))
        if self.make_scenes:
            for row in home.offbook.script.scenes:
                row.is_picked = True
            _make(self, context)
        if doubt:
            self.report({"WARNING"}, doubt)
        return {"FINISHED"}


class OFFBOOK_OT_make_script_scenes(_WhenIdle, bpy.types.Operator):
    """Make a scene, with its story, for each that is picked. What you did in one already is kept"""

    bl_idname = "offbook.make_script_scenes"
    bl_label = "Make Scenes"
    bl_options = {"UNDO"}

    @may_refuse
    def execute(self, context: Any) -> Any:
        _make(self, context)
        return {"FINISHED"}


class OFFBOOK_OT_bake_script(LongJob, bpy.types.Operator):
    """Bake each picked scene of the script in turn"""

    bl_idname = "offbook.bake_script"
    bl_label = "Bake Scenes"
    bl_options = {"UNDO"}
    done = "Baked the scenes"
    lists_refusal = False

    def job(self, context: Any) -> Work[list[Message]]:
        return bake_script(context.scene)


class OFFBOOK_OT_pick_script_scenes(bpy.types.Operator):
    """Tick the script's scenes"""

    bl_idname = "offbook.pick_script_scenes"
    bl_label = "Pick Scenes"
    bl_options = {"UNDO", "INTERNAL"}

    which: EnumProperty(
        name="Which",
        description="The scenes to tick",
        items=[
            ("ALL", "All", "Every scene", 0),
            ("NONE", "None", "No scene", 1),
            (
                "PLAY",
                "This Play",
                "Those of the same play as the highlighted scene, and no others",
                2,
            ),
        ],
    )

    def execute(self, context: Any) -> Any:
        script = home_of(context.scene).offbook.script
        plays = [row.play for row in script.scenes[script.active_scenes : script.active_scenes + 1]]
        for row in script.scenes:
            row.is_picked = self.which == "ALL" or (self.which == "PLAY" and row.play in plays)
        return {"FINISHED"}


class OFFBOOK_OT_show_script_scene(_WhenIdle, bpy.types.Operator):
    """Go to this scene"""

    bl_idname = "offbook.show_script_scene"
    bl_label = "Show Scene"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(options={"HIDDEN"})

    def execute(self, context: Any) -> Any:
        script = home_of(context.scene).offbook.script
        if not (0 <= self.index < len(script.scenes) and script.scenes[self.index].scene):
            return {"CANCELLED"}
        script.active_scenes = self.index
        show_scene(context, script.scenes[self.index].scene)
        return {"FINISHED"}


CLASSES = (
    OFFBOOK_OT_import_script,
    OFFBOOK_OT_make_script_scenes,
    OFFBOOK_OT_bake_script,
    OFFBOOK_OT_pick_script_scenes,
    OFFBOOK_OT_show_script_scene,
)
