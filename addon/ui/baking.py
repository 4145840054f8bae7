"""The Bake and Clear buttons."""

import time
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty

from ...core.world.messages import Level, Message, OffbookError
from ...core.world.work import Progress, Work, finish
from ..bake.clearing import Clearing
from ..bake.job import bake_scene
from ..scene.roles import Roles
from .refusing import may_refuse, refuse

SLICE = (0.08, 0.5)  # the least and most seconds of work between two redraws
WORK_PER_REDRAW = 4
TIMER_SECONDS = 0.001  # so that work goes on as soon as Blender has redrawn
MOST_LOSSES = 4  # that Clear lists when it asks
LOOKING_AROUND = {
    "MIDDLEMOUSE",
    "WHEELUPMOUSE",
    "WHEELDOWNMOUSE",
    "TRACKPADPAN",
    "TRACKPADZOOM",
    "MOUSEMOVE",
}


class Running:
    """How far the bake that the button started has got, and whether a preview is playing."""

    progress: Progress | None = None
    previews = False

    @classmethod
    def is_idle(cls) -> bool:
        return cls.progress is None and not cls.previews


def redraw(context: Any) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            if area.type in {"VIEW_3D", "DOPESHEET_EDITOR"}:
                area.tag_redraw()


class LongJob:
    """For an operator whose work shows its progress, and stops on Esc."""

    done: str
    """What it reports when it has finished."""
    stopped = "Stopped. Nothing was changed."
    lists_refusal = True
    """In place of the last bake's messages."""
    report: Callable[[Any, str], None]
    _work: Work[list[Message]]

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.is_idle()

    def job(self, context: Any) -> Work[list[Message]]:
        raise NotImplementedError

    def execute(self, context: Any) -> Any:
        try:
            return self._succeed(finish(self.job(context)))
        except OffbookError as error:
            return refuse(self, context, error, self.lists_refusal)

    def invoke(self, context: Any, event: Any) -> Any:
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self._work, self._paused_at = self.job(context), time.monotonic()
        self._timer = context.window_manager.event_timer_add(TIMER_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        Running.progress = Progress("Starting", 0)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> Any:
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, self.stopped)
            return {"CANCELLED"}
        if event.type != "TIMER":
            # The scene must not be edited under the bake, but the view may move.
            return {"PASS_THROUGH"} if event.type in LOOKING_AROUND else {"RUNNING_MODAL"}
        try:
            self._work_a_while(context)
        except StopIteration as stop:
            self.cancel(context)
            return self._succeed(stop.value)
        except OffbookError as error:
            self.cancel(context)
            return refuse(self, context, error, self.lists_refusal)
        except BaseException:
            self.cancel(context)
            raise
        return {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        Running.progress = None
        context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)
        redraw(context)
        self._work.close()

    def _work_a_while(self, context: Any) -> None:
        # A heavy viewport is redrawn less often, or the bake would spend its time on that.
        redrawing = time.monotonic() - self._paused_at
        deadline = time.monotonic() + min(max(WORK_PER_REDRAW * redrawing, SLICE[0]), SLICE[1])
        while time.monotonic() < deadline:
            if progress := next(self._work):
                Running.progress = progress
                esc = "It cannot be stopped." if progress.blocks else "Esc stops."
                context.workspace.status_text_set(
                    f"{progress.doing}: {progress.fraction:.0%}. {esc}"
                )
                if progress.blocks:  # so that it is read before the window freezes
                    break
        redraw(context)
        self._paused_at = time.monotonic()

    def _succeed(self, messages: list[Message]) -> Any:
        warnings = sum(message.level != Level.INFO for message in messages)
        if warnings:
            self.report({"WARNING"}, f"{self.done}, with {warnings} warning{'s' * (warnings > 1)}.")
        else:
            self.report({"INFO"}, f"{self.done}.")
        return {"FINISHED"}


class OFFBOOK_OT_bake(LongJob, bpy.types.Operator):
    bl_idname = "offbook.bake"
    bl_label = "Bake"
    bl_options = {"UNDO"}
    done = "Baked"

    afresh: BoolProperty(
        name="Afresh", description="Keep nothing of the last bake", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.afresh:
            return "Bake Afresh: work out everyone's motion and the cut again, keeping nothing"
        return "Work out what every agent does, and write it as keys. What no edit reaches is kept"

    def job(self, context: Any) -> Work[list[Message]]:
        return bake_scene(context.scene, afresh=self.afresh)


class OFFBOOK_OT_clear(bpy.types.Operator):
    """Remove what Offbook baked, and put the characters back where they started"""

    bl_idname = "offbook.clear"
    bl_label = "Clear"
    bl_options = {"UNDO"}

    only_selected: BoolProperty(
        name="Only Selected", description="Leave the other characters baked", options={"SKIP_SAVE"}
    )
    discard_edits: BoolProperty(
        name="Discard Edits",
        description="Also remove what was changed by hand, is locked or approved, or is shared",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Running.is_idle()

    def invoke(self, context: Any, event: Any) -> Any:
        losses = self._clearing(context).losses()
        if not losses:
            return self.execute(context)
        self.discard_edits = True
        lines = [loss.text for loss in losses[:MOST_LOSSES]]
        lines += [f"And {len(losses) - MOST_LOSSES} more."] * (len(losses) > MOST_LOSSES)
        return context.window_manager.invoke_confirm(
            self,
            event,
            title="Clear This Too?",
            message="\n".join(lines),
            confirm_text="Clear",
            icon="WARNING",
        )

    @may_refuse
    def execute(self, context: Any) -> Any:
        self._clearing(context).carry_out(self.discard_edits)
        return {"FINISHED"}

    def _clearing(self, context: Any) -> Clearing:
        if not self.only_selected:
            return Clearing(context.scene)
        roots = Roles(context.scene).root_of
        chosen = dict.fromkeys(roots.get(obj, obj) for obj in context.selected_objects)
        return Clearing(context.scene, list(chosen))


CLASSES = (OFFBOOK_OT_bake, OFFBOOK_OT_clear)
