"""The Clips panel, and the operators that fill its list and copy its character."""

from collections import Counter
from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty

from ...core.perform.library.classing import GESTURE, KINDS
from ...core.world.clips import RUN, TRANSITIONS, WALK
from ...core.world.messages import OffbookError
from ..bake.clearing import unbake_copies
from ..rigs import Choice, add_clips, find_clips, make_copies, measure
from ..rigs.clip_files import SUFFIXES
from ..rigs.copies import MOST_COPIES
from ..scene.bodies import purpose_of
from ..spatial.geometry import metres_per_unit
from .library import OFFBOOK_PT_library, draw_class
from .options import FOLDER
from .refusing import may_refuse
from .selection import active_agent, active_root
from .skeleton import may_be_humanoid
from .widgets import RowList, SidebarPanel, paragraph

TRAVELLING = (WALK, RUN)
USUAL_COPIES = 5


def _list_choices(root: Any, settings: Any, choices: list[Choice]) -> None:
    """Put choices in the list, each in the place of any row that has its purpose.

    Starts, stops and turns add up, and so do the second and later of one kind of gait.
    """
    replaced = set(TRANSITIONS)
    for choice in choices:
        same = (clip for clip in settings.clips if purpose_of(clip) == choice.purpose)
        clip = (choice.purpose not in replaced and next(same, None)) or settings.clips.add()
        replaced.add(choice.purpose)
        if clip.action != choice.action:
            clip.purpose, clip.action, clip.speed = choice.purpose, choice.action, 0
    _measure_speeds(root, settings)


def _measure_speeds(root: Any, settings: Any) -> None:
    """Measuring is too slow for a redraw, so the list keeps the answers."""
    figure = measure(root, [Choice(purpose_of(clip), clip.action) for clip in settings.clips])
    for clip in {purpose_of(clip): clip for clip in reversed(settings.clips)}.values():
        if clip.action and (measured := figure.clip_set.clip(purpose_of(clip))):
            clip.measured_speed, clip.measured_for = measured.speed, _measured_for(root, clip)


def _measured_for(root: Any, clip: Any) -> str:
    """What a measured speed depends on, to tell when it is out of date."""
    size = max(root.matrix_world.to_scale(), key=abs)
    return f"{purpose_of(clip)} {clip.action.name} {size:.3g} {root.users_scene[0].render.fps}"


class _ClipOperator(bpy.types.Operator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an agent that is local or overridden, in Object Mode")
        agent = active_agent(context)
        return agent is not None and agent.library is None and context.mode == "OBJECT"

    @may_refuse
    def execute(self, context: Any) -> Any:
        self.act(context, active_root(context), active_agent(context).offbook)
        return {"FINISHED"}

    def act(self, context: Any, root: Any, settings: Any) -> None:
        raise NotImplementedError


class OFFBOOK_OT_guess_clips(_ClipOperator):
    """List the actions that fit this character, by what each seems to be for"""

    bl_idname = "offbook.guess_clips"
    bl_label = "Guess Clips"

    def act(self, context: Any, root: Any, settings: Any) -> None:
        listed = {purpose_of(clip) for clip in settings.clips if clip.action}
        guesses = find_clips(root)
        if not guesses and not listed:
            self.report({"INFO"}, f'No action fits "{root.name}". Use Add Clips.')
        _list_choices(root, settings, [each for each in guesses if each.purpose not in listed])


class OFFBOOK_OT_measure_clips(_ClipOperator):
    """Show how fast the walk and the run cover the ground. A bake always measures them afresh"""

    bl_idname = "offbook.measure_clips"
    bl_label = "Measure Speed"

    def act(self, context: Any, root: Any, settings: Any) -> None:
        _measure_speeds(root, settings)


class OFFBOOK_OT_add_clip(_ClipOperator):
    """Add a row to the list, in which to choose an action and say what it is for"""

    bl_idname = "offbook.add_clip"
    bl_label = "Add Clip"

    def act(self, context: Any, root: Any, settings: Any) -> None:
        # A list of one empty row would take the place of all the guesses.
        if not settings.clips:
            _list_choices(root, settings, find_clips(root))
        settings.clips.add()
        settings.active_clip = len(settings.clips) - 1


class OFFBOOK_OT_remove_clip(_ClipOperator):
    """Take the selected clip off the list. Its action stays in the file"""

    bl_idname = "offbook.remove_clip"
    bl_label = "Remove Clip"

    def act(self, context: Any, root: Any, settings: Any) -> None:
        if not 0 <= settings.active_clip < len(settings.clips):
            raise OffbookError("Select the clip to remove.")
        try:
            settings.clips.remove(settings.active_clip)
        except TypeError as error:
            raise OffbookError(
                "This clip is listed in the linked file. Remove it there, or empty its Action."
            ) from error
        settings.active_clip = max(0, min(settings.active_clip, len(settings.clips) - 1))


class OFFBOOK_OT_add_clips(_ClipOperator):
    """Add the clips in some BVH, FBX, glTF or .blend files, or in a whole folder"""

    bl_idname = "offbook.add_clips"
    bl_label = "Add Clips"

    directory: StringProperty(
        name="Folder", description="The folder that holds the files", **FOLDER
    )
    files: CollectionProperty(
        name="Files",
        description="Those in the folder to add. With none, all are",
        type=bpy.types.OperatorFileListElement,
        options={"HIDDEN", "SKIP_SAVE"},
    )
    filter_glob: StringProperty(default=";".join(f"*{s}" for s in SUFFIXES), options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> Any:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any, root: Any, settings: Any) -> None:
        if not self.directory:
            raise OffbookError("Choose the files to add, or their folder.")
        guesses = [] if settings.clips else find_clips(root)
        files = [
            Path(bpy.path.abspath(self.directory), file.name) for file in self.files if file.name
        ]
        added = add_clips(root, files or [self.directory])
        taken = {choice.purpose for choice in added}
        _list_choices(root, settings, [g for g in guesses if g.purpose not in taken] + added)
        counts = Counter(each.purpose if each.purpose in KINDS else GESTURE for each in added)
        kinds = ", ".join(f"{count} {kind}" for kind, count in counts.items())
        self.report({"INFO"}, f"Added clips: {kinds}. They are listed under Cast > Clips.")


class OFFBOOK_OT_make_copies(_ClipOperator):
    """Make more agents like this one, in rows beside it. Each has its own goals and pace"""

    bl_idname = "offbook.make_copies"
    bl_label = "Make Copies"
    bl_options = {"REGISTER", "UNDO"}

    count: IntProperty(
        name="Copies",
        description="How many new agents to make",
        default=USUAL_COPIES,
        min=1,
        max=MOST_COPIES,
        soft_max=100,
    )

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def act(self, context: Any, root: Any, settings: Any) -> None:
        unbake_copies(context.scene, make_copies(root, self.count))
        context.view_layer.update()


class OFFBOOK_UL_clips(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        layout.alert = not (item.purpose and item.action)
        split = layout.split(factor=0.4)
        split.label(text=item.purpose.title() or "(no purpose)")
        split.label(text=item.action.name if item.action else "(no action)", icon="ACTION")


class OFFBOOK_PT_clips(SidebarPanel):
    bl_label = "Clips"
    bl_parent_id = "OFFBOOK_PT_role"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        agent = active_agent(context)
        return agent is not None and agent.offbook.role != "CROWD"

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_agent(context).offbook
        if settings.clips:
            row = layout.row()
            row.template_list(
                "OFFBOOK_UL_clips", "", settings, "clips", settings, "active_clip", rows=4
            )
            buttons = row.column(align=True)
            buttons.operator("offbook.add_clip", text="", icon="ADD")
            buttons.operator("offbook.remove_clip", text="", icon="REMOVE")
        else:
            paragraph(context, layout, "Bake guesses the clips. List them to see or change them.")
            layout.operator("offbook.add_clip", icon="ADD")
        if 0 <= settings.active_clip < len(settings.clips):
            _draw_clip(context, layout.column(), settings.clips[settings.active_clip])
        row = layout.row(align=True)
        row.operator("offbook.guess_clips", icon="VIEWZOOM")
        row.operator("offbook.add_clips", icon="FILE_FOLDER")
        if may_be_humanoid(context):
            layout.prop(settings, "individuality")
        layout.operator("offbook.make_copies", icon="DUPLICATE")


def _draw_clip(context: Any, layout: Any, clip: Any) -> None:
    draw_class(layout, clip, in_library=False)
    layout.prop(clip, "purpose")
    layout.prop(clip, "action")
    layout.template_ID(clip, "sound", open="sound.open_mono", text="Sound")
    if purpose_of(clip) not in TRAVELLING or clip.action is None:
        return
    layout.prop(clip, "speed")
    if clip.measured_for == _measured_for(active_root(context), clip):
        speed = clip.measured_speed * metres_per_unit(context.scene)
        layout.label(text=f"Measured: {speed:.2f} m/s")
    else:
        layout.operator("offbook.measure_clips")


CLASSES = (
    OFFBOOK_OT_guess_clips,
    OFFBOOK_OT_measure_clips,
    OFFBOOK_OT_add_clip,
    OFFBOOK_OT_remove_clip,
    OFFBOOK_OT_add_clips,
    OFFBOOK_OT_make_copies,
    OFFBOOK_UL_clips,
    OFFBOOK_PT_clips,
    OFFBOOK_PT_library,
)
