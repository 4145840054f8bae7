"""What the panel says about changes since the bake, and when the scene is read to find out.

Reading plays the timeline, so it cannot share the window with the animator. It is done unasked
only when it is over in a moment and disturbs nothing. Otherwise the panel offers a button.
"""

import time
from collections.abc import Callable
from contextlib import closing
from typing import Any, NamedTuple

import bpy
from bpy.app.handlers import persistent

from ...core.world.messages import Message
from ...core.world.work import Work
from ..bake.changes import find_change, is_assumed, remembered, source_size
from ..baked.store import take_fingerprint
from ..rigs.study import studies_kept
from ..scene.slips import view_layer_of
from .baking import LongJob, Running, redraw
from .measuring import Measuring, measuring

SETTLE = 0.7  # seconds with no edits before it looks
MOMENT = 0.25  # seconds for which it may hold up the window
MOST_WATCHED_TRIANGLES = 200_000  # a larger set cannot be read in a moment
SIMULATED = {"CLOTH", "SOFT_BODY", "PARTICLE_SYSTEM", "FLUID", "DYNAMIC_PAINT"}


class _Selection(NamedTuple):
    picked: list[object]
    among: int


class _Watch:
    """Keeps the last answer until there is an edit. It is never saved."""

    def __init__(self) -> None:
        self._answers: dict[int, str | None] = {}
        """By the scene's id in this session."""
        self._too_slow: set[int] = set()
        self._edited_at = 0.0
        self._selection = _Selection([], 0)
        self._texts: object = None
        # Blender knows a timer by its identity, which a method does not keep.
        self._timer: Callable[[], float | None] = self.look

    def answer(self, scene: Any) -> str | None:
        """What has changed, or None if that is not known. Drawing may ask: it reads nothing."""
        if not bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.register(self._timer, first_interval=SETTLE)
        return self._answers.get(scene.session_uid)

    def settle(self, scene: Any, answer: str | None) -> None:
        view_layer_of(scene).update()  # so that the work just done is not taken for an edit
        self._answers = {scene.session_uid: answer}
        self._selection, self._texts = _selection_of(bpy.context), _texts()

    def note_updates(self, depsgraph: Any) -> None:
        if Measuring.is_on or not (self._answers or bpy.app.timers.is_registered(self._timer)):
            return  # with nothing known and nobody asking, there is nothing to spoil
        before, self._selection = self._selection, _selection_of(bpy.context)
        moves = any(u.is_updated_transform or u.is_updated_geometry for u in depsgraph.updates)
        # Blender reports a click on another object just as it does a new frame rate or a deletion.
        is_click = before.picked != self._selection.picked and before.among == self._selection.among
        if moves or not is_click:
            self.note_edit()

    def note_edit(self) -> None:
        self._answers, self._edited_at = {}, time.monotonic()

    def note_undo(self) -> None:
        self.note_edit()

    def stop(self) -> None:
        if bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.unregister(self._timer)
        self._too_slow.clear()
        self.note_undo()

    def look(self) -> float | None:
        """Returns the seconds until it is next due, if ever. Only drawing sets it going."""
        context: Any = bpy.context
        scene = context.scene
        if (texts := _texts()) != self._texts:  # Blender does not report typing
            self._texts = texts
            self.note_edit()
            redraw(context)
        if self._answers.get(scene.session_uid) is not None or not self._may_read(context):
            return None
        if time.monotonic() < self._edited_at + SETTLE or _is_busy(context):
            return SETTLE
        if (answer := self._read_for_a_moment(context)) is None:
            return SETTLE
        self.settle(scene, answer)
        redraw(context)
        return None

    def _may_read(self, context: Any) -> bool:
        scene, size = context.scene, source_size(context.scene)
        is_light = size is not None and size <= MOST_WATCHED_TRIANGLES
        if not is_light or scene.session_uid in self._too_slow or context.mode != "OBJECT":
            return False
        return not _has_physics(scene)

    def _read_for_a_moment(self, context: Any) -> str | None:
        scene, studied = context.scene, studies_kept()
        deadline = time.monotonic() + MOMENT
        with measuring(context), closing(find_change(scene)) as work:
            try:
                while time.monotonic() < deadline:
                    next(work)
            except StopIteration as stop:
                return str(stop.value)
        if studies_kept() == studied:  # a rig is studied only once, so that was no fair trial
            self._too_slow.add(scene.session_uid)
        return None


WATCH = _Watch()


def _selection_of(context: Any) -> _Selection:
    objects, bone = context.view_layer.objects, getattr(context, "active_bone", None)
    selected = [obj.session_uid for obj in (*objects.selected, objects.active) if obj]
    return _Selection([*selected, bone and bone.name], len(objects))


def _texts() -> object:
    return [(text.name, hash(text.as_string())) for text in bpy.data.texts]


def _is_busy(context: Any) -> bool:
    """Whether something is playing, rendering or being dragged."""
    windows = context.window_manager.windows
    is_dragging = any(
        "TRANSFORM_OT" in operator.bl_idname or "ANIM_OT" in operator.bl_idname
        for window in windows
        for operator in window.modal_operators
    )
    is_playing = any(window.screen.is_animation_playing for window in windows)
    is_rendering = bool(bpy.app.is_job_running("RENDER"))
    return is_dragging or is_playing or is_rendering or not Running.is_idle()


def _has_physics(scene: Any) -> bool:
    """A simulation that is not baked starts again when the timeline jumps."""
    modifiers = (modifier for obj in scene.objects for modifier in obj.modifiers)
    return bool(scene.rigidbody_world) or any(
        modifier.type in SIMULATED or len(getattr(modifier, "bakes", ())) for modifier in modifiers
    )


def draw_changes(layout: Any, scene: Any) -> None:
    """Always one line, so that the buttons below stay under the pointer."""
    changed = WATCH.answer(scene)
    if changed is None:
        layout.operator("offbook.check_changes", icon="FILE_REFRESH")
    elif changed:
        layout.label(text=f"Changed: {changed}", icon="ERROR")
    else:
        since = "the first check" if is_assumed(scene) else "the bake"
        layout.label(text=f"No change since {since}", icon="CHECKMARK")


class OFFBOOK_OT_check_changes(LongJob, bpy.types.Operator):
    """Read the scene again, and name something that has changed since the bake"""

    bl_idname = "offbook.check_changes"
    bl_label = "Check for Changes"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.is_idle() and bool(take_fingerprint(context.scene))

    def job(self, context: Any) -> Work[list[Message]]:
        scene = context.scene
        changed = yield from find_change(scene)
        WATCH.settle(scene, changed)
        self.done = f"Changed: {changed}" if changed else "No change found"
        return []


@persistent  # type: ignore[untyped-decorator]
def _note_updates(_: Any, depsgraph: Any) -> None:
    WATCH.note_updates(depsgraph)


@persistent  # type: ignore[untyped-decorator]
def _note_undo(*_: Any) -> None:
    WATCH.note_undo()


@persistent  # type: ignore[untyped-decorator]
def _note_new_file(*_: Any) -> None:
    WATCH.stop()


def handlers() -> list[tuple[Any, Any]]:
    lists = bpy.app.handlers
    return [
        (lists.depsgraph_update_post, _note_updates),
        (lists.undo_post, _note_undo),
        (lists.redo_post, _note_undo),
        (lists.load_post, _note_new_file),
        (remembered, WATCH.settle),
    ]


CLASSES = (OFFBOOK_OT_check_changes,)
