"""Operators that give roles and goals."""

from typing import Any

import bpy
from bpy.props import EnumProperty, FloatVectorProperty
from bpy_extras import view3d_utils
from mathutils import Vector
from mathutils.geometry import intersect_line_plane

from ..scene.roles import CHARACTER_ROLES, Roles
from ..scene.settings import copy_settings
from ..spatial.geometry import metres_per_unit
from .baking import LOOKING_AROUND
from .overrides import edit_rows
from .properties import GOAL_ITEMS, ROLES
from .selection import active_agent, selected_holders

MARKER_SIZE = 0.3  # metres
USUAL_WAIT = 2.0  # seconds
SEE_THROUGH = {"PASSAGE", "PLACE", "CROSSING", "LANE", "IGNORE", *CHARACTER_ROLES}
MOST_SKIPS = 32
PAST_THE_HIT = 1e-3


class OFFBOOK_OT_set_role(bpy.types.Operator):
    """Give one role to everything that is selected"""

    bl_idname = "offbook.set_role"
    bl_label = "Set Role of Selected"
    bl_options = {"REGISTER", "UNDO"}

    role: EnumProperty(name="Role", description="The part that they play", items=ROLES)

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.selected_objects)

    def execute(self, context: Any) -> Any:
        for obj in selected_holders(context, as_characters=self.role in CHARACTER_ROLES):
            obj.offbook.role = self.role
        return {"FINISHED"}


class OFFBOOK_OT_walk_here(bpy.types.Operator):
    """Make the selection agents, and click on the floor where they should go next"""

    bl_idname = "offbook.walk_here"
    bl_label = "Walk Here"
    bl_options = {"REGISTER", "UNDO"}

    location: FloatVectorProperty(name="Location", description="Where to go", subtype="TRANSLATION")

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select the object that should walk, in Object Mode")
        return bool(context.selected_objects) and context.mode == "OBJECT"

    def execute(self, context: Any) -> Any:
        agents = selected_holders(context, as_characters=True)
        if not agents:
            self.report(
                {"ERROR"}, "Linked objects cannot be agents. Make a library override first."
            )
            return {"CANCELLED"}
        marker = bpy.data.objects.new(
            f"{agents[0].name} Goal" if len(agents) == 1 else "Goal", None
        )
        marker.location, marker.empty_display_type = self.location, "PLAIN_AXES"
        marker.empty_display_size = MARKER_SIZE / metres_per_unit(context.scene)
        context.scene.collection.objects.link(marker)
        for agent in agents:
            if agent.offbook.role != "CROWD":
                agent.offbook.role = "AGENT"
            goals = agent.offbook.goals
            unfinished = len(goals) and goals[-1].kind == "GO_TO" and goals[-1].target is None
            (goals[-1] if unfinished else goals.add()).target = marker
            agent.offbook.active_goal = len(goals) - 1
        return {"FINISHED"}

    def invoke(self, context: Any, event: Any) -> Any:
        if context.area is None or context.area.type != "VIEW_3D":
            return self.execute(context)
        context.window.cursor_modal_set("EYEDROPPER")
        context.area.header_text_set("Click on the floor where it should go. Esc cancels.")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> Any:
        if event.type in {"ESC", "RIGHTMOUSE"}:
            self.cancel(context)
            return {"CANCELLED"}
        if (
            event.type == "LEFTMOUSE"
            and event.value == "PRESS"
            and (spot := _under_mouse(context, event))
        ):
            self.cancel(context)
            self.location = spot
            return self.execute(context)
        return {"PASS_THROUGH"} if event.type in LOOKING_AROUND else {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        context.window.cursor_modal_restore()
        context.area.header_text_set(None)


def _under_mouse(context: Any, event: Any) -> Any:
    """The point of the set that was clicked, or else of the plane that the selection stands on."""
    region = next(region for region in context.area.regions if region.type == "WINDOW")
    view, mouse = region.data, (event.mouse_x - region.x, event.mouse_y - region.y)
    eye = view3d_utils.region_2d_to_origin_3d(region, view, mouse)
    direction = view3d_utils.region_2d_to_vector_3d(region, view, mouse)
    roles, start = Roles(context.scene), eye
    for _ in range(MOST_SKIPS):
        hit, point, _, _, obj, _ = context.scene.ray_cast(
            context.evaluated_depsgraph_get(), start, direction
        )
        if not hit:
            break
        if not obj.original.select_get() and roles.role(obj.original) not in SEE_THROUGH:
            return point
        start = point + direction * PAST_THE_HIT * max(1, point.length)
    obj = context.selected_objects[0]
    feet = min((obj.matrix_world @ Vector(corner)).z for corner in obj.bound_box)
    return intersect_line_plane(eye, eye + direction, Vector((0, 0, feet)), Vector((0, 0, 1)))


class _GoalOperator(bpy.types.Operator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        agent = active_agent(context)
        return agent is not None and agent.library is None


class OFFBOOK_OT_add_goal(_GoalOperator):
    """Add a goal to the end of the list"""

    bl_idname = "offbook.add_goal"
    bl_label = "Add Goal"

    kind: EnumProperty(name="Goal", items=GOAL_ITEMS)

    def execute(self, context: Any) -> Any:
        settings = active_agent(context).offbook
        goal = settings.goals.add()
        goal.kind = self.kind
        if self.kind == "WAIT":
            goal.duration = round(USUAL_WAIT * context.scene.render.fps)
        settings.active_goal = len(settings.goals) - 1
        return {"FINISHED"}


class OFFBOOK_OT_remove_goal(_GoalOperator):
    """Remove the selected goal"""

    bl_idname = "offbook.remove_goal"
    bl_label = "Remove Goal"

    def execute(self, context: Any) -> Any:
        settings = active_agent(context).offbook
        if not 0 <= settings.active_goal < len(settings.goals):
            return {"CANCELLED"}
        if not edit_rows(self, settings.goals.remove, settings.active_goal):
            return {"CANCELLED"}
        settings.active_goal = max(0, min(settings.active_goal, len(settings.goals) - 1))
        return {"FINISHED"}


class OFFBOOK_OT_move_goal(_GoalOperator):
    """Do the selected goal earlier or later"""

    bl_idname = "offbook.move_goal"
    bl_label = "Move Goal"

    direction: EnumProperty(
        name="Direction", items=[("UP", "Up", "Earlier", 0), ("DOWN", "Down", "Later", 1)]
    )

    def execute(self, context: Any) -> Any:
        settings = active_agent(context).offbook
        place = settings.active_goal + (1 if self.direction == "DOWN" else -1)
        if not 0 <= place < len(settings.goals):
            return {"CANCELLED"}
        if not edit_rows(self, settings.goals.move, settings.active_goal, place):
            return {"CANCELLED"}
        settings.active_goal = place
        return {"FINISHED"}


class OFFBOOK_OT_copy_goals(_GoalOperator):
    """Make the other selected objects agents, with the same goals as the active one"""

    bl_idname = "offbook.copy_goals"
    bl_label = "Copy Goals to Selected"

    def execute(self, context: Any) -> Any:
        source = active_agent(context)
        for obj in selected_holders(context, as_characters=True):
            if obj == source or not edit_rows(self, obj.offbook.goals.clear):
                continue
            if obj.offbook.role != "CROWD":
                obj.offbook.role = "AGENT"
            for goal in source.offbook.goals:
                copy_settings(goal, obj.offbook.goals.add())
        return {"FINISHED"}


CLASSES = (
    OFFBOOK_OT_set_role,
    OFFBOOK_OT_walk_here,
    OFFBOOK_OT_add_goal,
    OFFBOOK_OT_remove_goal,
    OFFBOOK_OT_move_goal,
    OFFBOOK_OT_copy_goals,
)
