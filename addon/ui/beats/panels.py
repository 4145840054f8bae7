"""The picked beat's panel, and what puts beats in the Timeline and the viewport."""

from typing import Any

import bpy

from ...bake.beats import why_fixed
from ..widgets import SidebarPanel, paragraph
from . import dragging, operators, path, steering, timeline
from .lanes import beats_in, picked_beat, wait_of

HOW = "Click a block in the Timeline to pick a beat. Drag it to move it, or an end to stretch it."
PATH = "In the viewport, drag its path, its end mark or the mark's arrow."
KEYMAPS = (
    ("Dopesheet", "DOPESHEET_EDITOR", "offbook.drag_block"),
    ("3D View", "VIEW_3D", "offbook.drag_path"),
)
_bound: list[tuple[Any, Any]] = []


class OFFBOOK_PT_beat(SidebarPanel):
    bl_label = "Beat"
    bl_parent_id = "OFFBOOK_PT_direct"
    bl_order = 0

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene.offbook.beats)

    def draw_header_preset(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop(context.scene.offbook, "show_beats", text="", icon="NLA")

    def draw(self, context: Any) -> None:
        layout, scene = self.form(), context.scene
        if (picked := picked_beat(scene)) is None:
            paragraph(context, layout, HOW)
            return
        index, beat = picked
        item = scene.offbook.beats[index]
        name = item.character.name if item.character else ""
        where = f"Line {beat.line}, frames" if beat.line else "Frames"
        words = [f"{name}: {item.label}", f"{where} {item.first} to {item.last}"]
        words += [f"Waits {wait}"] if (wait := wait_of(scene, beats_in(scene), beat)) else []
        reason = why_fixed(scene, beat, item.character)
        for text in (*words, reason or PATH * bool(path.picked_route(context))):
            paragraph(context, layout, text)
        if not reason:
            retime = layout.operator("offbook.type_frames", text="Set Frames", icon="TIME")
            retime.index, retime.first, retime.last = index, item.first, item.last


def attach() -> None:
    timeline.TIMELINE.show(not bpy.app.background)
    path.DRAWING.show(not bpy.app.background)
    bpy.types.DOPESHEET_HT_header.append(timeline.draw_toggle)
    manager: Any = bpy.context.window_manager
    for name, space, operator in KEYMAPS if not bpy.app.background else ():
        keymap = manager.keyconfigs.addon.keymaps.new(name=name, space_type=space)
        _bound.append((keymap, keymap.keymap_items.new(operator, "LEFTMOUSE", "PRESS")))


def detach() -> None:
    while _bound:
        keymap, item = _bound.pop()
        keymap.keymap_items.remove(item)
    bpy.types.DOPESHEET_HT_header.remove(timeline.draw_toggle)
    path.DRAWING.show(False)
    timeline.TIMELINE.show(False)


CLASSES = (*operators.CLASSES, *dragging.CLASSES, *steering.CLASSES, OFFBOOK_PT_beat)
