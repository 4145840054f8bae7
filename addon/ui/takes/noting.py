"""Giving, removing and applying notes."""

from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty

from ....core.world.arrays import Floats, distances_along, interpolated
from ....core.world.messages import Message, OffbookError
from ....core.world.work import Work
from ...bake.job import baked_take, write_again
from ...scene.crowds.promoting import promoted
from ...scene.geometry import metres_per_unit
from ..baking import LongJob, Running
from ..selection import select_only
from .looking import baked_in, label_of, picked
from .settings import NOTE_KINDS

KNOT_SPACING = 1.5  # metres
KNOTS = (3, 40)  # the fewest and the most
SHORTEST_ROUTE = 0.1  # metres


class OFFBOOK_OT_add_note(bpy.types.Operator):
    bl_idname = "offbook.add_note"
    bl_label = "Add Note"
    bl_options = {"UNDO"}

    kind: EnumProperty(name="Note", description="What to change", items=NOTE_KINDS)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return next(text for name, _, text, *_ in NOTE_KINDS if name == properties.kind)

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Bake, and then pick a character")
        return Running.is_idle() and picked(context)[1] is not None

    def execute(self, context: Any) -> Any:
        scene, (holder, row) = context.scene, picked(context)
        baked, member = baked_in(scene), scene.offbook.picked_member
        if baked is None or row is None:
            return {"CANCELLED"}
        take, values = baked.take, {"kind": self.kind, "object": holder, "member": member}
        name = label_of(holder, member)
        try:
            if self.kind == "ROUTE":
                values["curve"] = _route_curve(scene, f"{name} Route", take.position[:, row])
                select_only(context, values["curve"])
            elif self.kind == "LOOK" and len(take.model):
                values["look"] = int(take.model[row]) + 2
            elif self.kind == "PROMOTE":
                values["stand_in"] = promoted(
                    scene, holder, member, int(take.model[row]), take.seed
                )
                values["stand_in"].name = name
        except OffbookError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        note = scene.offbook.notes.add()
        for setting, value in values.items():
            setattr(note, setting, value)
        scene.offbook.active_note = len(scene.offbook.notes) - 1
        return {"FINISHED"}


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
    """Write the take again with the notes as they now stand. Nothing is simulated again"""

    bl_idname = "offbook.apply_notes"
    bl_label = "Apply Notes"
    bl_options = {"UNDO"}
    done = "Notes applied"

    def job(self, context: Any) -> Work[list[Message]]:
        scene = context.scene
        return (yield from write_again(scene, baked_take(scene)))


CLASSES = (OFFBOOK_OT_add_note, OFFBOOK_OT_remove_note, OFFBOOK_OT_apply_notes)
