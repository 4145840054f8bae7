"""The clip library's preferences and panel, and the preview and the class of any clip."""

import time
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    StringProperty,
)

from ...core.perform.library.classing import GESTURE, KINDS, gesture_purpose
from ...core.perform.library.cleaning import playable
from ...core.perform.names import plain_name
from ...core.world.messages import OffbookError
from ...core.world.work import finish
from ..cast.timing import frame_rate_of, stretch
from ..rigs import Choice, RigCache, find_clips, measure
from ..rigs.importing import cut_again
from ..rigs.keying import in_rotation_modes
from ..rigs.library import ADD_ON, index_library, kept_in, load, prefer, preferences
from ..rigs.motion import Motion, read_motion
from ..rigs.parts import animated, parts_of, read_property, write_property
from ..rigs.sources import clip_sources, own_sources
from ..scene.bodies import purpose_of
from .overrides import edit_rows
from .refusing import may_refuse, refuse
from .selection import active_agent, active_root
from .widgets import RowList, SidebarPanel, paragraph

KIND_ITEMS = [
    (kind.upper().replace(" ", "_"), kind.title(), f'Use it as a "{kind}" clip', number)
    for number, kind in enumerate((*KINDS, GESTURE))
]
LOOKING = ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE", "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "TIMER")
IN_LIBRARY: dict[str, Any] = {"description": "The library's selected clip, and not the character's"}


def class_of(clip: Any) -> str:
    return purpose_of(clip) if purpose_of(clip) in KINDS else GESTURE


def draw_class(layout: Any, clip: Any, in_library: bool) -> None:
    row = layout.row(align=True)
    menu = row.operator_menu_enum("offbook.set_clip_class", "kind", text=class_of(clip).title())
    menu.in_library = row.operator("offbook.preview_clip", icon="PLAY").in_library = in_library


def _selected_clip(context: Any, in_library: bool) -> tuple[Any, Any]:
    agent = active_agent(context)
    settings = preferences() if in_library else agent and agent.offbook
    if not (settings and 0 <= settings.active_clip < len(settings.clips)):
        raise OffbookError("Select a clip in the list.")
    return settings, settings.clips[settings.active_clip]


class OffbookLibraryClip(bpy.types.PropertyGroup):
    purpose: StringProperty(
        name="Purpose", description="What it is played for. Empty leaves it out"
    )
    found: StringProperty()
    source: StringProperty()
    key: StringProperty()
    kind: StringProperty()
    unsteadiness: FloatProperty()
    problem: StringProperty()


class OffbookPreferences(bpy.types.AddonPreferences):
    bl_idname = ADD_ON

    library: StringProperty(
        name="Clip Library",
        description="A folder of BVH, FBX, glTF or .blend clips, from which every humanoid borrows",
        subtype="DIR_PATH",
    )
    piper: StringProperty(
        name="Piper",
        description="The speech program, if Record Voices does not find it by itself",
        subtype="FILE_PATH",
    )
    piper_voices: StringProperty(
        name="Piper Voices",
        description="A folder of Piper's .onnx voices, each with its .json. If empty, it is "
        "piper-voices in your home folder",
        subtype="DIR_PATH",
    )
    indexed: StringProperty()
    corrections: StringProperty(default="{}")
    clips: CollectionProperty(type=OffbookLibraryClip)
    active_clip: IntProperty(name="Clip", description="The clip shown below")

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        _draw_library(context, layout)
        layout.prop(self, "piper")
        layout.prop(self, "piper_voices")


class OFFBOOK_OT_index_library(bpy.types.Operator):
    """Read the library's new and changed files now. Bake does this too"""

    bl_idname = "offbook.index_library"
    bl_label = "Index Library"

    @may_refuse
    def execute(self, context: Any) -> Any:
        finish(index_library(retries=True))
        return {"FINISHED"}


class OFFBOOK_OT_set_clip_class(bpy.types.Operator):
    """Say what the selected clip does. An idle, a walk or a run becomes the one that is looped"""

    bl_idname = "offbook.set_clip_class"
    bl_label = "Class"
    bl_options = {"UNDO"}

    kind: EnumProperty(name="Class", description="What the clip does", items=KIND_ITEMS)
    in_library: BoolProperty(**IN_LIBRARY, options={"HIDDEN", "SKIP_SAVE"})

    @may_refuse
    def execute(self, context: Any) -> Any:
        settings, clip = _selected_clip(context, self.in_library)
        kind = self.kind.lower().replace("_", " ")
        action = None if self.in_library else clip.action
        name = action.name if action else clip.name
        was = purpose_of(clip)
        clip.purpose = gesture_purpose(name, plain_name(name)) if kind == GESTURE else kind
        if action and purpose_of(clip) != was:
            cut_again(active_root(context), action, clip.purpose)
        elif self.in_library:
            prefer(clip.name)
        first = [purpose_of(each) for each in settings.clips].index(purpose_of(clip))
        if first != settings.active_clip and edit_rows(
            self, settings.clips.move, settings.active_clip, first
        ):
            settings.active_clip = first
        return {"FINISHED"}


class OFFBOOK_OT_preview_clip(bpy.types.Operator):
    """Play the selected clip on the active agent, until you click or press a key"""

    bl_idname = "offbook.preview_clip"
    bl_label = "Preview"

    in_library: BoolProperty(**IN_LIBRARY, options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an agent, in Object Mode")
        return active_agent(context) is not None and context.mode == "OBJECT"

    def invoke(self, context: Any, event: Any) -> Any:
        try:
            self._motion = _motion_to_preview(context, self.in_library)
        except OffbookError as error:
            return refuse(self, context, error)
        self._parts, self._ending = animated(parts_of(active_root(context))), ExitStack()
        for part, path in self._motion.values:
            held = np.asarray(read_property(self._parts[part], path))
            self._ending.callback(write_property, self._parts[part], path, held)
        manager, self._rate = context.window_manager, frame_rate_of(context.scene)
        timer = manager.event_timer_add(1 / self._rate, window=context.window)
        self._ending.callback(manager.event_timer_remove, timer)
        self._ending.callback(context.workspace.status_text_set, None)
        context.workspace.status_text_set("Previewing a clip. Click or press any key to stop.")
        self._began = time.monotonic()
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> Any:
        if event.value == "PRESS" and not event.type.startswith(LOOKING):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "TIMER":
            phase = (time.monotonic() - self._began) * self._rate / self._motion.frames % 1
            for (part, path), (value,) in self._motion.at(np.array([phase])).items():
                write_property(self._parts[part], path, value.tolist())
        return {"PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        self._ending.close()


def _motion_to_preview(context: Any, in_library: bool) -> Motion:
    root, (_, clip) = active_root(context), _selected_clip(context, in_library)
    choices = [
        Choice(purpose_of(each), each.action) for each in active_agent(context).offbook.clips
    ]
    study = measure(root, choices or find_clips(root)).study
    fps, parts, cache = frame_rate_of(context.scene), parts_of(root), RigCache()
    if in_library and study.humanoid and clip.key:
        return study.humanoid.play(playable(load(kept_in(clip)), purpose_of(clip)), fps)
    action = None if in_library else clip.action
    if not (sources := action and clip_sources(parts, own_sources(parts, cache), action, cache)):
        raise OffbookError(f'That clip does not fit "{root.name}". Choose another.', root.name)
    motion = in_rotation_modes(read_motion(sources, study.base), parts)
    return Motion(motion.frames * stretch(action, fps), motion.values)


class OFFBOOK_UL_library(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        split = layout.split(factor=0.4)
        split.label(text=item.purpose.title() or "(not used)")
        split.label(text=item.name, icon="ERROR" if item.problem else "NONE")


class OFFBOOK_PT_library(SidebarPanel):
    bl_label = "Library"
    bl_parent_id = "OFFBOOK_PT_clips"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(preferences())

    def draw(self, context: Any) -> None:
        _draw_library(context, self.layout)


def _draw_library(context: Any, layout: Any) -> None:
    settings = preferences()
    layout.label(text="Clip Library, for every file")
    layout.prop(settings, "library", text="")
    if not settings.library:
        return
    layout.operator("offbook.index_library", icon="FILE_REFRESH")
    if settings.indexed != settings.library:
        return
    layout.template_list("OFFBOOK_UL_library", "", settings, "clips", settings, "active_clip")
    if 0 <= settings.active_clip < len(settings.clips):
        clip = settings.clips[settings.active_clip]
        if clip.problem:
            paragraph(context, layout, clip.problem)
        else:
            draw_class(layout, clip, in_library=True)
            layout.prop(clip, "purpose")


CLASSES = (
    OffbookLibraryClip,
    OffbookPreferences,
    OFFBOOK_OT_index_library,
    OFFBOOK_OT_set_clip_class,
    OFFBOOK_OT_preview_clip,
    OFFBOOK_UL_library,
)
