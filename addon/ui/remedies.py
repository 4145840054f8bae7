"""The buttons on messages."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import bpy
from bpy.props import BoolProperty, IntProperty
from mathutils import Matrix

from ...core.sim.overruns import action_ends
from ...core.world.messages import Message, OffbookError, Remedy
from ...core.world.work import Work
from ..bake.job import router_for
from ..bake.stories import staged
from ..scene.read import read_scene
from ..scene.roles import Roles
from ..scene.settings import copy_settings
from ..scene.timeline import rendered_frame
from ..spatial.geometry import metres_per_unit
from .baking import LongJob
from .selection import select_character, select_only
from .takes.route import ROUTE

UNDER_THE_SILL = 0.1  # metres, so that the box surely holds the floor


def _add_passage(context: Any, _: Any, values: Sequence[float]) -> None:
    x, y, z, heading, depth, width, height = values
    unit = metres_per_unit(context.scene)
    box: Any = bpy.data.objects.new("Passage", None)
    box.empty_display_type, box.offbook.role = "CUBE", "PASSAGE"
    box.location = [each / unit for each in (x, y, z + (height - UNDER_THE_SILL) / 2)]
    box.scale = [each / 2 / unit for each in (depth, width, height + UNDER_THE_SILL)]
    box.rotation_euler.z = heading
    context.scene.collection.objects.link(box)
    context.view_layer.update()
    select_only(context, box)


def _extend_range(context: Any, _: Any, values: Sequence[float]) -> None:
    scene = context.scene
    scene.frame_end = max(scene.frame_end, rendered_frame(scene, round(values[0])))
    if values[1]:  # that was only an estimate
        operators: Any = bpy.ops
        operators.offbook.fit_range("EXEC_DEFAULT" if bpy.app.background else "INVOKE_DEFAULT")


def _fit_to_set(context: Any, _: Any, values: Sequence[float]) -> None:
    """The agents grow and the unit shrinks, so the set, cameras and keys stay as they are."""
    times, scene = values[0], context.scene
    scale = metres_per_unit(scene) / times
    if scene.unit_settings.system == "NONE":
        scene.unit_settings.system = "METRIC"
    scene.unit_settings.scale_length = scale
    roles = Roles(scene)
    for root, holder in roles.characters.items():
        if roles.role(root) != "AGENT":
            continue
        root.scale *= times
        for name in ("radius", "height", "speed", "step_height"):
            setattr(holder.offbook, name, getattr(holder.offbook, name) * times)
        for goal in holder.offbook.goals:
            goal.speed, goal.distance = goal.speed * times, goal.distance * times


def _set_arrival(_: Any, obj: Any, values: Sequence[float]) -> None:
    number, frame = round(values[0]), round(values[1])
    if obj is not None and number < len(obj.offbook.goals):
        obj.offbook.goals[number].arrive_frame = frame


def _make_override(context: Any, instance: Any, _: Sequence[float]) -> None:
    """The rig takes the place, the name and the settings of the empty that showed it."""
    if instance is None or instance.instance_collection is None:
        return
    scene, linked, name = context.scene, instance.instance_collection, instance.name
    own = linked.override_hierarchy_create(
        scene, context.view_layer, reference=instance, do_fully_editable=True
    )
    context.view_layer.update()
    rig = next(obj for obj in own.all_objects if obj.type == "ARMATURE")
    root = Roles(scene).whole_of(rig)
    placing = instance.matrix_world @ Matrix.Translation(-linked.instance_offset)
    for top in [obj for obj in own.all_objects if obj.parent is None]:
        top.matrix_world = placing @ top.matrix_world
    copy_settings(instance.offbook, root.offbook)
    instance.user_remap(root)
    bpy.data.objects.remove(instance)
    root.name = name
    select_only(context, root)


class Button(NamedTuple):
    label: str
    apply: Callable[[Any, Any, Sequence[float]], None]


BUTTONS = {
    Remedy.ADD_PASSAGE: Button("Add Passage", _add_passage),
    Remedy.EXTEND_RANGE: Button("Extend Frame Range", _extend_range),
    Remedy.FIT_TO_SET: Button("Scale Agents to Set", _fit_to_set),
    Remedy.SET_ARRIVAL: Button("Use Earliest Frame", _set_arrival),
    Remedy.MAKE_OVERRIDE: Button("Make Override", _make_override),
}


class OFFBOOK_OT_fix(bpy.types.Operator):
    """Apply the remedy that this message offers. Then bake again"""

    bl_idname = "offbook.fix"
    bl_label = "Fix"
    bl_options = {"UNDO"}

    index: IntProperty(name="Message", description="Its place in the scene's messages", min=0)

    def execute(self, context: Any) -> Any:
        messages = context.scene.offbook.messages
        if self.index >= len(messages) or messages[self.index].remedy not in Remedy.__members__:
            self.report({"ERROR"}, "That message offers no fix.")
            return {"CANCELLED"}
        message = messages[self.index]
        remedy, values = message.remedy, tuple(message.remedy_values)
        button = BUTTONS[Remedy[remedy]]
        button.apply(context, message.object, values)
        # One Passage answers everyone who was stopped by the same door.
        for other in messages:
            same_goal = remedy != Remedy.SET_ARRIVAL.name or other.object == message.object
            if other.remedy == remedy and tuple(other.remedy_values) == values and same_goal:
                other.level, other.remedy = "INFO", "NONE"
                other.text = f"Done: {button.label}. Bake again to see the result."
        return {"FINISHED"}


class OFFBOOK_OT_fit_range(LongJob, bpy.types.Operator):
    """Simulate until everyone has finished, and end the shot there"""

    bl_idname = "offbook.fit_range"
    bl_label = "Extend Frame Range"
    bl_options = {"UNDO", "INTERNAL"}
    done, lists_refusal = "Extended", False

    def job(self, context: Any) -> Work[list[Message]]:
        scene = context.scene
        with staged(scene, keeps=False):
            stage = (yield from read_scene(scene)).stage
        frame = yield from action_ends(stage, router_for(stage.scenery))
        if frame is None:
            raise OffbookError("Some never finish. Bake, and see under Review who is stuck.")
        scene.frame_end = max(rendered_frame(scene, frame), scene.frame_start)
        return []


def show_line(context: Any, text: Any, line: int) -> None:
    """In any Text Editor that is open."""
    text.cursor_set(max(line - 1, 0))
    for area in context.screen.areas if context.screen else ():
        if area.type == "TEXT_EDITOR":
            area.spaces.active.text, area.spaces.active.top = text, max(line - 3, 0)


class OFFBOOK_OT_show_message(bpy.types.Operator):
    """Select this message's object and go to its frame"""

    bl_idname = "offbook.show_message"
    bl_label = "Show"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(min=0)
    is_blemish: BoolProperty(options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        settings = context.scene.offbook
        listed = settings.blemishes if properties.is_blemish else settings.messages
        whole = [each.text for each in listed[properties.index : properties.index + 1]]
        return "\n".join([*whole, str(cls.__doc__)])

    def execute(self, context: Any) -> Any:
        settings = context.scene.offbook
        setattr(settings, "active_blemish" if self.is_blemish else "active_message", self.index)
        message = (settings.blemishes if self.is_blemish else settings.messages)[self.index]
        if message.source is not None:
            show_line(context, message.source, message.line)
        if message.object is not None:
            select_character(context, message.object, message.member)
        if message.member:  # or nothing would show which it is
            ROUTE.show(True)
        if message.has_frame:
            context.scene.frame_set(rendered_frame(context.scene, message.frame))
        return {"FINISHED"}


CLASSES = (OFFBOOK_OT_fix, OFFBOOK_OT_fit_range, OFFBOOK_OT_show_message)
