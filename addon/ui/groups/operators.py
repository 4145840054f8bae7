"""Operators for groups and events."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ....core.world.messages import OffbookError
from ....core.world.stage import Text
from ...scene.groups.making import load_script, make_street
from ...scene.texts import contents_of, garbling
from ...scene.timeline import current_frame
from ..overrides import edit_rows
from ..preview import PLAYER
from ..refusing import may_refuse_in_messages
from ..selection import active_holder

LISTS = [
    (name, name.title(), "", k) for k, name in enumerate(("GROUP", "STOP", "EVENT", "REACTION"))
]
EDITS = [(name, name.title(), "", k) for k, name in enumerate(("ADD", "REMOVE", "UP", "DOWN"))]


def active_crowd(context: Any) -> Any:
    holder, role = active_holder(context)
    return holder if role == "CROWD" else None


def active_in(owner: Any, noun: str) -> Any:
    """The chosen one of a list of groups, events or reactions, or None."""
    items: Any = getattr(owner, f"{noun}s", ())
    index = getattr(owner, f"active_{noun}", 0)
    return items[index] if 0 <= index < len(items) else None


class OFFBOOK_OT_edit_direction(bpy.types.Operator):
    bl_idname = "offbook.edit_direction"
    bl_label = "Edit List"
    bl_options = {"UNDO", "INTERNAL"}

    items: EnumProperty(name="List", description="The list to change", items=LISTS)
    edit: EnumProperty(name="Edit", description="What to do to it", items=EDITS)
    index: IntProperty(name="Stop", description="Which stop to remove", min=0)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        noun, edit = properties.items.lower(), properties.edit.lower()
        moves = edit in ("up", "down")
        return f"Move the {noun} {edit}" if moves else f"{edit.title()} one {noun}"

    def execute(self, context: Any) -> Any:
        noun, owner = self.items.lower(), self._owner(context)
        if owner is None:
            return {"CANCELLED"}
        items, index = getattr(owner, f"{noun}s"), getattr(owner, f"active_{noun}", self.index)
        if self.edit == "ADD":
            index = len(items)
            _begin(context, noun, items.add())
        elif not 0 <= index < len(items):
            return {"CANCELLED"}
        elif self.edit == "REMOVE":
            if not edit_rows(self, items.remove, index):
                return {"CANCELLED"}
        else:
            was, index = (
                index,
                min(max(index + (-1 if self.edit == "UP" else 1), 0), len(items) - 1),
            )
            if not edit_rows(self, items.move, was, index):
                return {"CANCELLED"}
        if noun != "stop":
            setattr(owner, f"active_{noun}", max(min(index, len(items) - 1), 0))
        return {"FINISHED"}

    def _owner(self, context: Any) -> Any:
        crowd, scene = getattr(active_crowd(context), "offbook", None), context.scene.offbook
        owners = {"GROUP": crowd, "STOP": active_in(crowd, "group"), "EVENT": scene}
        return owners.get(self.items, active_in(scene, "event"))


def _begin(context: Any, noun: str, item: Any) -> None:
    scene = context.scene
    if noun in ("group", "event"):
        taken = {group.name for obj in scene.objects for group in obj.offbook.groups}
        taken |= {event.name for event in scene.offbook.events}
        names = (f"{noun.title()} {number + 1}" for number in range(len(taken) + 1))
        item.name = next(name for name in names if name not in taken)
    if noun == "event":
        item.frame = current_frame(scene)


class OFFBOOK_OT_fire_event(bpy.types.Operator):
    """Make this event happen now, in the live preview"""

    bl_idname = "offbook.fire_event"
    bl_label = "Fire"

    event: StringProperty(name="Event", description="The event's name")

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Press Play Live first")
        return PLAYER.session is not None

    def execute(self, context: Any) -> Any:
        if PLAYER.session:
            PLAYER.session.run_through.fire(self.event)
        return {"FINISHED"}


class OFFBOOK_OT_make_street(bpy.types.Operator):
    """Mix walkers, talkers, callers and sitters, with a way in and out at each end of the crowd"""

    bl_idname = "offbook.make_street"
    bl_label = "Street Preset"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a crowd")
        return active_crowd(context) is not None

    def execute(self, context: Any) -> Any:
        make_street(context.scene, active_crowd(context))
        return {"FINISHED"}


class OFFBOOK_OT_load_crowd_script(bpy.types.Operator):
    """Make groups, events and places from a crowd script, for the active crowd or a new one"""

    bl_idname = "offbook.load_crowd_script"
    bl_label = "Load Crowd Script"
    bl_options = {"REGISTER", "UNDO"}

    script: StringProperty(name="Script", description="The text block with the groups and events")
    places: StringProperty(name="Places", description="The text block with the places, if any")

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for name in ("script", "places"):
            layout.prop_search(self, name, bpy.data, "texts")

    @may_refuse_in_messages
    def execute(self, context: Any) -> Any:
        texts: Any = bpy.data.texts
        names = list(dict.fromkeys([self.script, self.places or self.script]))
        if any(name not in texts for name in names):
            raise OffbookError("Pick the script's text block. Open it in the Text Editor first.")
        bodies = [Text(name, contents_of(texts[name])) for name in names]
        crowd = load_script(context.scene, active_crowd(context), bodies)
        context.view_layer.objects.active = crowd
        for name in names:
            if message := garbling(texts[name]):
                self.report({"WARNING"}, message.text)
        return {"FINISHED"}


CLASSES = (
    OFFBOOK_OT_edit_direction,
    OFFBOOK_OT_fire_event,
    OFFBOOK_OT_make_street,
    OFFBOOK_OT_load_crowd_script,
)
