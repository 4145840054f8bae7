"""The sidebar tab."""

from functools import partial
from typing import Any

from ...core.acting import ACTIONS
from ...core.minds.goals.kinds import GOAL_KINDS
from ...core.orders.verb import Needs
from ...core.world.messages import Remedy
from ...core.world.spelling import noun_of
from .. import baked
from ..baked.store import take_fingerprint
from ..scene.goals import kind_set
from ..scene.roles import CHARACTER_ROLES
from .baking import Running
from .changes import draw_changes
from .overlay import OVERLAY
from .properties import ROLES
from .remedies import BUTTONS
from .selection import active_agent, active_holder, active_root
from .skeleton import may_be_humanoid
from .styles import draw_style
from .widgets import LINE_SPACING, RowList, SidebarPanel, has_agent, list_button, paragraph, wrapped

LEVEL_ICONS = {"INFO": "INFO", "WARNING": "ERROR", "ERROR": "CANCEL"}
ROLE_LABELS = {identifier: label for identifier, label, *_ in ROLES}
FIRST_STEPS = "Select an object or add a character. Press Walk Here, click on the floor, and Bake."


class OFFBOOK_PT_bake(SidebarPanel):
    bl_label = "Offbook"
    bl_order = 0

    def draw(self, context: Any) -> None:
        layout = self.form()
        row = layout.row(align=True)
        row.operator_menu_enum("offbook.add_character", "kind", text="Character", icon="ADD")
        row.operator_menu_enum("offbook.open_sample", "sample", text="Sample", icon="SCENE_DATA")
        row = layout.row(align=True)
        row.operator("offbook.walk_here", icon="EYEDROPPER")
        row.operator("offbook.toggle_overlay", text="Routes", icon="OVERLAY", depress=OVERLAY.shown)
        if OVERLAY.shown and OVERLAY.problem:
            paragraph(context, layout, OVERLAY.problem)
        row = layout.row(align=True)
        row.scale_y = 1.5
        if Running.progress:
            row.progress(factor=Running.progress.fraction, text=Running.progress.doing)
            layout.label(text="Press Esc to stop")
        else:
            split = row.split(factor=0.72, align=True)
            bake = "Bake (Approved)" if context.scene.offbook.approved else "Bake"
            buttons = split.row(align=True)
            buttons.operator("offbook.bake", text=bake, icon="PLAY")
            if take_fingerprint(context.scene) and not context.scene.offbook.approved:
                buttons.operator("offbook.bake", text="Afresh").afresh = True
            split.operator("offbook.clear")
            if take_fingerprint(context.scene):
                draw_changes(layout, context.scene)
            elif not has_agent(context.scene):
                paragraph(context, layout, FIRST_STEPS)


class OFFBOOK_UL_messages(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        is_blemish = self.list_id == "blemishes"
        text = f"{item.frame}: {item.text}" if is_blemish and item.has_frame else item.text
        show = list_button(context, layout, "offbook.show_message", text, LEVEL_ICONS[item.level])
        show.index, show.is_blemish = index, is_blemish


class OFFBOOK_PT_messages(SidebarPanel):
    bl_label = "Messages"
    bl_parent_id = "OFFBOOK_PT_bake"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return len(context.scene.offbook.messages) > 0

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), context.scene.offbook
        index = min(settings.active_message, len(settings.messages) - 1)
        if len(settings.messages) > 1:
            layout.template_list(
                "OFFBOOK_UL_messages",
                "",
                settings,
                "messages",
                settings,
                "active_message",
                rows=2,
                maxrows=4,
            )
        message, box = settings.messages[index], layout.box()
        column = box.column(align=True)
        column.scale_y = LINE_SPACING
        for line in wrapped(context, message.text):
            row = column.row()
            row.alignment = "LEFT"
            row.operator("offbook.show_message", text=line, emboss=False).index = index
        if message.remedy in Remedy.__members__:
            label = BUTTONS[Remedy[message.remedy]].label
            box.operator("offbook.fix", text=label, icon="CHECKMARK").index = index


class OFFBOOK_PT_role(SidebarPanel):
    bl_label = "Cast"
    bl_order = 1

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None

    def draw(self, context: Any) -> None:
        layout, (holder, role) = self.form(), active_holder(context)
        layout.prop(holder.offbook, "role", text=holder.name)
        if holder.offbook.role == "AUTO":
            split = layout.split(factor=0.4)
            split.separator()
            split.label(text=f"Acts as {ROLE_LABELS[role]}")
        for collection in holder.users_collection:
            if collection != context.scene.collection:
                layout.prop(collection.offbook, "role", text=f"All of {collection.name}")
        if len(context.selected_objects) > 1:
            layout.operator_menu_enum("offbook.set_role", "role")
        if role == "AGENT":
            layout.prop(holder.offbook, "speed")
            if may_be_humanoid(context) and "DRIVE" not in holder.offbook.locomotion:
                layout.prop(holder.offbook, "walk")
                layout.prop(holder.offbook, "feeling")
                if holder.offbook.feeling != "CALM":
                    layout.prop(holder.offbook, "feeling_strength")
        if role != "IGNORE":
            layout.prop(holder.offbook, "noun", placeholder=noun_of(holder.name))
        if role == "AGENT" and baked.motion_of(active_root(context)):
            row = layout.row(align=True)
            row.use_property_split = False
            row.prop(
                holder.offbook,
                "lock_motion",
                toggle=True,
                icon="LOCKED" if holder.offbook.lock_motion else "UNLOCKED",
            )
            row.operator("offbook.clear", text="Clear Selected").only_selected = True


class OFFBOOK_PT_body(SidebarPanel):
    bl_label = "Body"
    bl_parent_id = "OFFBOOK_PT_role"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_holder(context)[1] in {*CHARACTER_ROLES, "CROWD"}

    def draw(self, context: Any) -> None:
        layout, (holder, role) = self.form(), active_holder(context)
        layout.label(text="Zero is automatic")
        names = ("radius", "height", "forward", "step_height", "max_slope")
        for name in names[:2] if role == "HERO" else names:
            layout.prop(holder.offbook, name)
        if role != "CROWD":  # a crowd has it beside its Cast
            layout.row().prop(holder.offbook, "locomotion")
        if role != "HERO" and "DRIVE" in holder.offbook.locomotion:
            layout.prop(holder.offbook, "turning_circle")
        elif role != "HERO" and holder.offbook.locomotion != {"WALK"}:
            layout.prop(holder.offbook, "volume")


class OFFBOOK_PT_direct(SidebarPanel):
    """Its sub-panels are the ways to say what happens, and to change it."""

    bl_label = "Direct"
    bl_order = 2

    def draw(self, context: Any) -> None:
        pass


class OFFBOOK_UL_goals(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        kind = kind_set(item)
        stops = "stops" in kind.item.settings and item.stops
        subject = stops or (kind.needs != Needs.NOTHING and item.target)
        layout.alert = not subject and kind.needs not in (Needs.NOTHING, Needs.TARGET_OR_NOT)
        label = (("style" in kind.item.settings and item.style) or kind.name).title()
        about = subject.name if subject else "(no target)" if layout.alert else ""
        layout.label(text=f"{index + 1}. {label} {about}", icon=kind.item.icon)


class OFFBOOK_PT_goals(SidebarPanel):
    bl_label = "Goals"
    bl_parent_id = "OFFBOOK_PT_direct"
    bl_order = 1

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_agent(context) is not None

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_agent(context).offbook
        row = layout.row()
        row.template_list(
            "OFFBOOK_UL_goals", "", settings, "goals", settings, "active_goal", rows=4
        )
        buttons = row.column(align=True)
        buttons.operator_menu_enum("offbook.add_goal", "kind", text="", icon="ADD")
        buttons.operator("offbook.remove_goal", text="", icon="REMOVE")
        buttons.separator()
        buttons.operator("offbook.move_goal", text="", icon="TRIA_UP").direction = "UP"
        buttons.operator("offbook.move_goal", text="", icon="TRIA_DOWN").direction = "DOWN"
        if 0 <= settings.active_goal < len(settings.goals):
            goal, column = settings.goals[settings.active_goal], layout.column()
            for name in ("kind", *GOAL_KINDS[goal.kind].item.settings):
                if name != "body_part" or ACTIONS[kind_set(goal).name].parts:
                    column.prop(goal, name)
                if name == "style":
                    draw_style(column, goal, partial(paragraph, context))
        if len(context.selected_objects) > 1:
            layout.operator("offbook.copy_goals")


class OFFBOOK_PT_shot(SidebarPanel):
    bl_label = "Shot"
    bl_parent_id = "OFFBOOK_PT_bake"
    bl_order = 4
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout = self.form()
        layout.prop(context.scene.offbook, "pre_roll")
        layout.prop(context.scene.offbook, "seed")


CLASSES = (
    OFFBOOK_UL_messages,
    OFFBOOK_UL_goals,
    OFFBOOK_PT_bake,
    OFFBOOK_PT_messages,
    OFFBOOK_PT_role,
    OFFBOOK_PT_body,
    OFFBOOK_PT_direct,
    OFFBOOK_PT_goals,
    OFFBOOK_PT_shot,
)
