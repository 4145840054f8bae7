"""Giving, removing and applying notes."""

from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty, IntProperty

from ....core.takes.noting import route_of
from ....core.world.arrays import Floats, distances_along, interpolated
from ....core.world.messages import Message, OffbookError
from ....core.world.work import Work
from ...bake.job import baked_take, write_again
from ...scene.crowds.promoting import promoted
from ...spatial.geometry import metres_per_unit
from ..baking import LongJob, Running
from ..refusing import may_refuse
from ..selection import select_character, select_only
from .looking import Baked, baked_in, label_of, picked, why_kept
from .route import ROUTE
from .settings import CHARACTER_NOTES, NOTE_KINDS

KNOT_SPACING = 1.5  # metres
KNOTS = (3, 40)  # the fewest and the most
SHORTEST_ROUTE = 0.1  # metres


class OFFBOOK_OT_add_note(bpy.types.Operator):
    bl_idname = "offbook.add_note"
    bl_label = "Add Note"
    bl_options = {"UNDO"}

    kind: EnumProperty(name="Note", description="What to change", items=CHARACTER_NOTES)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return next(text for name, _, text, *_ in NOTE_KINDS if name == properties.kind)

    @classmethod
    def poll(cls, context: Any) -> bool:
        if why_kept(context):
            cls.poll_message_set("A hero or a locked character takes no notes")
            return False
        cls.poll_message_set("Bake, and then pick a character")
        return Running.is_idle() and picked(context)[1] is not None

    @may_refuse
    def execute(self, context: Any) -> Any:
        scene, (holder, row) = context.scene, picked(context)
        baked, settings = baked_in(scene), scene.offbook
        if baked is None or row is None:
            return {"CANCELLED"}
        member = settings.picked_member if holder.offbook.role == "CROWD" else 1
        given = [(each.kind, each.object, each.member) for each in settings.notes]
        if (self.kind, holder, member) in given:
            settings.active_note = given.index((self.kind, holder, member))
            note = settings.notes[settings.active_note]
            note.enabled = True
            note.look += self.kind == "LOOK"
        else:
            values = _first_values(scene, self.kind, holder, member, baked, row)
            note, settings.active_note = settings.notes.add(), len(given)
            note.kind, note.object, note.member = self.kind, holder, member
            for setting, value in values.items():
                setattr(note, setting, value)
        if made := note.curve or note.stand_in:
            context.view_layer.update()  # or the layer would not know of it yet
            select_only(context, made)
        return {"FINISHED"}


def _first_values(
    scene: Any, kind: str, holder: Any, member: int, baked: Baked, row: int
) -> dict[str, Any]:
    """A new note's settings. It makes the curve or the character that the note needs."""
    take, name = baked.take, label_of(holder, member)
    if kind == "ROUTE":
        return {"curve": _route_curve(scene, f"{name} Route", route_of(take, row))}
    if kind == "LOOK" and len(take.model):
        return {"look": int(take.model[row]) + 2}  # the next, and counted from 1
    if kind == "PROMOTE":
        root = promoted(scene, holder, member, int(take.model[row]), take.seed)
        root.name = name
        root.location.xy = route_of(take, row)[baked.step(scene), :2] / metres_per_unit(scene)
        return {"stand_in": root}
    return {}


def _route_curve(scene: Any, name: str, route: Floats) -> Any:
    along = distances_along(route)
    if along[-1] < SHORTEST_ROUTE:
        raise OffbookError("It stands still, so it has no route to redraw. Shift it instead.")
    stations = np.linspace(0, along[-1], int(np.clip(along[-1] / KNOT_SPACING + 1, *KNOTS)))
    knots = interpolated(route, along, stations)
    data: Any = bpy.data.curves.new(name, "CURVE")
    data.dimensions = "3D"
    points = data.splines.new("BEZIER").bezier_points
    points.add(len(knots) - 1)
    for point, knot in zip(points, knots / metres_per_unit(scene), strict=True):
        point.co = knot
        point.handle_left_type = point.handle_right_type = "AUTO"
    curve: Any = bpy.data.objects.new(name, data)
    curve.offbook.role, curve.show_in_front = "IGNORE", True
    scene.collection.objects.link(curve)
    return curve


class OFFBOOK_OT_show_note(bpy.types.Operator):
    """Show this note's settings, and pick its character"""

    bl_idname = "offbook.show_note"
    bl_label = "Show Note"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(min=0)

    def execute(self, context: Any) -> Any:
        settings = context.scene.offbook
        settings.active_note, note = self.index, settings.notes[self.index]
        beats = [(beat.name, beat.character) for beat in settings.beats]
        if (note.beat, note.object) in beats and note.beat:
            settings.active_beat = beats.index((note.beat, note.object))
        if shown := (note.enabled and note.stand_in) or note.object:
            select_character(context, shown, note.member)
            ROUTE.show(not note.beat)
        return {"FINISHED"}


class OFFBOOK_OT_remove_note(bpy.types.Operator):
    """Remove the selected note. Its curve or its promoted character stays in the scene"""

    bl_idname = "offbook.remove_note"
    bl_label = "Remove Note"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene.offbook.active_note < len(context.scene.offbook.notes))

    def execute(self, context: Any) -> Any:
        settings = context.scene.offbook
        settings.notes.remove(settings.active_note)
        settings.active_note = max(settings.active_note - 1, 0)
        return {"FINISHED"}


class OFFBOOK_OT_apply_notes(LongJob, bpy.types.Operator):
    """Bake the notes as they now stand, and leave any other edits for later"""

    bl_idname = "offbook.apply_notes"
    bl_label = "Apply Notes"
    bl_options = {"UNDO"}
    done = "Notes applied"

    def job(self, context: Any) -> Work[list[Message]]:
        scene = context.scene
        return (yield from write_again(scene, baked_take(scene)))


CLASSES = (
    OFFBOOK_OT_add_note,
    OFFBOOK_OT_show_note,
    OFFBOOK_OT_remove_note,
    OFFBOOK_OT_apply_notes,
)
