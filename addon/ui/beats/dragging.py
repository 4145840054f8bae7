"""Clicking and dragging blocks in the Timeline."""

from typing import Any

import bpy

from ....core.takes.retiming import following, nearest_timing
from ...bake.beats import frame_at, step_at, why_fixed, why_not_met
from ...scene.timeline import rendered_frame
from ..baking import Running, redraw
from ..remedies import show_line
from ..selection import select_character
from ..takes.looking import baked_in
from .lanes import beats_in
from .sheet import Grip, Sheet, is_shown
from .timeline import Dragged

HINT = "Release to bake it. Esc cancels."


class Drag:
    """For an operator that follows the pointer from a press to its release."""

    _pressed_at: tuple[int, int]
    _has_moved: bool

    def begin(self, context: Any, event: Any) -> Any:
        self._pressed_at, self._has_moved = (event.mouse_x, event.mouse_y), False
        context.window_manager.modal_handler_add(self)
        redraw(context)
        return {"RUNNING_MODAL"}

    def follow(self, context: Any, event: Any) -> None:
        raise NotImplementedError

    def drop(self, context: Any) -> None:
        raise NotImplementedError

    def let_go(self) -> None:
        raise NotImplementedError

    def modal(self, context: Any, event: Any) -> Any:
        if event.type == "MOUSEMOVE":
            x, y = self._pressed_at
            travelled = max(abs(event.mouse_x - x), abs(event.mouse_y - y))
            self._has_moved |= travelled > context.preferences.inputs.drag_threshold_mouse
            if self._has_moved:
                context.workspace.status_text_set(HINT)
                self.follow(context, event)
                context.area.tag_redraw()
        is_dropped = event.type == "LEFTMOUSE" and event.value == "RELEASE"
        if not (is_dropped or event.type in {"ESC", "RIGHTMOUSE"}):
            return {"RUNNING_MODAL"}
        self.cancel(context)
        if is_dropped and self._has_moved:
            self.drop(context)
        return {"FINISHED"} if is_dropped else {"CANCELLED"}

    def cancel(self, context: Any) -> None:
        self.let_go()
        context.workspace.status_text_set(None)
        redraw(context)


class OFFBOOK_OT_drag_block(Drag, bpy.types.Operator):
    """Pick a beat or a shot. Drag it to move it, or drag an end to stretch it"""

    bl_idname = "offbook.drag_block"
    bl_label = "Drag Beat"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.region is not None and is_shown(context) and Running.is_idle()

    def invoke(self, context: Any, event: Any) -> Any:
        sheet, (x, y) = Sheet(context), (event.mouse_region_x, event.mouse_region_y)
        if not sheet.box.holds(x, y):
            return {"PASS_THROUGH"}
        # The keys that the lanes hide must not be picked by mistake.
        if (hit := sheet.hit(x, y)) is None:
            context.scene.offbook.active_beat = -1
            redraw(context)
            return {"FINISHED"}
        self._hit, self._grabbed_at, self._sheet = hit, sheet.frame_at(x), sheet
        self._frames = hit.block.first, hit.block.last
        if hit.lane.character is not None:
            show_beat(context, hit.block.place, goes_there=False)
        Dragged.is_held = True
        return self.begin(context, event)

    def modal(self, context: Any, event: Any) -> Any:
        outcome, (lane, block, _) = super().modal(context, event), self._hit
        if outcome == {"FINISHED"} and not self._has_moved:
            if lane.character is None:
                _operators().go_to_shot(index=block.place)
            else:
                show_beat(context, block.place)
        return outcome

    def follow(self, context: Any, event: Any) -> None:
        lane, block, grip = self._hit
        shift = round(self._sheet.frame_at(event.mouse_region_x) - self._grabbed_at)
        first = block.first + shift * (grip != Grip.END)
        last = block.last + shift * (grip != Grip.START)
        if lane.character is None:
            self._follow_cut(block.last + shift if grip == Grip.END else first)
        else:
            self._follow_beat(context.scene, first, last)

    def drop(self, context: Any) -> None:
        (lane, block, grip), (first, last) = self._hit, self._frames
        if (first, last) == (block.first, block.last):
            return
        if lane.character is None:
            _operators().move_cut(
                "INVOKE_DEFAULT", index=block.place + (grip == Grip.END), frame=first
            )
        else:
            _operators().retime_beat("INVOKE_DEFAULT", index=block.place, first=first, last=last)

    def let_go(self) -> None:
        Dragged.is_held = False

    def _follow_beat(self, scene: Any, first: int, last: int) -> None:
        (lane, block, _), baked = self._hit, baked_in(scene)
        assert baked is not None
        take, beat = baked.take, baked.take.beats[block.place]
        if reason := why_fixed(scene, beat, lane.character):
            Dragged.reason = reason
            return
        clock = take.clock
        first = min(first, clock.last_frame - 1, block.last if last == block.last else first)
        self._frames = first, max(last, first)
        timing = nearest_timing(take.beats, beat, *(step_at(clock, each) for each in self._frames))
        Dragged.beats = {
            place: (frame_at(clock, start), frame_at(clock, end))
            for place, (start, end) in following(take.beats, beat, timing).items()
        }
        frames = "Frames {} to {}".format(*Dragged.beats[block.place])
        Dragged.reason = why_not_met(scene, take, beat, timing) or frames

    def _follow_cut(self, frame: int) -> None:
        lane, block, grip = self._hit
        later = block.place + (grip == Grip.END)
        if 0 < later < len(lane.blocks):
            before, after = lane.blocks[later - 1 : later + 1]
            frame = min(max(frame, before.first + 1), after.last - 1)
            Dragged.shots = {later - 1: (before.first, frame), later: (frame, after.last)}
            Dragged.reason = f"Cut on frame {frame}"
            self._frames = (frame, frame) if frame != after.first else (block.first, block.last)


def show_beat(context: Any, index: int, goes_there: bool = True) -> None:
    """Pick it and its character, and bring up its line or its goal."""
    scene = context.scene
    beat, item = beats_in(scene)[index], scene.offbook.beats[index]
    scene.offbook.active_beat = index
    if item.character:
        select_character(context, item.character, 0)
        if 0 <= beat.goal < len(item.character.offbook.goals):
            item.character.offbook.active_goal = beat.goal
    if goes_there:
        if text := bpy.data.texts.get(beat.source):
            show_line(context, text, beat.line)
        scene.frame_set(rendered_frame(scene, item.first))
    redraw(context)


def _operators() -> Any:
    operators: Any = bpy.ops
    return operators.offbook


CLASSES = (OFFBOOK_OT_drag_block,)
