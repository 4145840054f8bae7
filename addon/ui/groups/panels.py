"""The panels of a crowd's pastimes, doors and groups, and of the scene's events."""

from typing import Any

import bpy

from ..crowds.panels import CrowdPanel
from ..preview import PLAYER
from ..widgets import RowList, SidebarPanel, has_agent, paragraph
from . import operators
from .operators import active_crowd, active_in
from .settings import NATURES, RESPONSES

ICONS = {identifier: icon for identifier, _, _, icon, _ in (*NATURES, *RESPONSES)}
LABELS = {identifier: label for identifier, label, *_ in RESPONSES}
EDIT_ICONS = {"ADD": "ADD", "REMOVE": "REMOVE", "UP": "TRIA_UP", "DOWN": "TRIA_DOWN"}
REACTION_SETTINGS = {
    "GO_TO": ("target", "places", "leaves", "duration"),
    "FLEE": ("target", "distance", "duration"),
    "LOOK": ("target", "duration"),
    "PLAY": ("clip", "duration"),
    "FEEL": ("emotion",),
    "STAND": ("duration",),
    "SIT": ("duration",),
    "WAVE": ("laps",),
    "FORM": (),
}
PATTERN_SETTINGS = {
    "NONE": (),
    "GRID": ("files", "formation_spacing"),
    "LINE": ("ranks", "formation_spacing"),
    "COLUMN": ("files", "formation_spacing"),
    "WEDGE": ("formation_spacing",),
    "CIRCLE": ("ranks", "formation_spacing"),
    "MESH": ("formation_mesh",),
}


def _edit_button(layout: Any, noun: str, edit: str, text: str = "") -> Any:
    button = layout.operator("offbook.edit_direction", text=text, icon=EDIT_ICONS[edit])
    button.items, button.edit = noun.upper(), edit
    return button


def _draw_list(
    layout: Any, owner: Any, noun: str, is_ordered: bool = False, called: str = ""
) -> Any:
    """Returns the chosen item."""
    if not getattr(owner, f"{noun}s"):
        _edit_button(layout, noun, "ADD", f"Add {called or noun.title()}")
        return None
    row = layout.row()
    row.template_list(
        "OFFBOOK_UL_direction", noun, owner, f"{noun}s", owner, f"active_{noun}", rows=3
    )
    buttons = row.column(align=True)
    for edit in list(EDIT_ICONS)[: None if is_ordered else 2]:
        _edit_button(buttons, noun, edit)
    return active_in(owner, noun)


def _draw_settings(layout: Any, owner: Any, *names: str) -> None:
    for name in names:
        layout.prop(owner, name)


def _draw_formation(layout: Any, owner: Any) -> None:
    _draw_settings(layout, owner, "formation", *PATTERN_SETTINGS[owner.formation])


def _draw_team(layout: Any, owner: Any) -> None:
    row = layout.row(heading="Team Colour")
    row.prop(owner, "use_team_colour", text="")
    swatch = row.row()
    swatch.active = owner.use_team_colour
    swatch.prop(owner, "team_colour", text="")


class OFFBOOK_UL_direction(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        if self.list_id == "group":
            layout.prop(item, "name", text="", emboss=False, icon=ICONS[item.nature])
        elif self.list_id == "event":
            layout.prop(item, "name", text="", emboss=False, icon="LIGHT_SUN")
        else:
            layout.label(text=LABELS[item.kind], icon=ICONS[item.kind])


class CrowdPart(CrowdPanel):
    bl_parent_id = "OFFBOOK_PT_crowd"
    bl_options = {"DEFAULT_CLOSED"}


class AfootPart(CrowdPart):
    """It means nothing to an audience."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and active_crowd(context).offbook.audience == "NONE"


class OFFBOOK_PT_audience(CrowdPart):
    bl_label = "Audience"

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_crowd(context).offbook
        layout.prop(settings, "audience")
        if settings.audience == "NONE":
            return
        layout.prop(settings, "seats", placeholder="This Object")
        if settings.audience != "FACES":
            layout.prop(settings, "seat_spacing")
        _draw_settings(layout, settings, "empty_seats", "watches", "starts_seated")
        _draw_team(layout, settings)
        layout.prop(settings, "team_share")
        if (section := _draw_list(layout, settings, "group", called="Section")) is not None:
            layout.prop(section, "area")
            _draw_team(layout, section)


class OFFBOOK_PT_formation(AfootPart):
    bl_label = "Formation"

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_crowd(context).offbook
        _draw_formation(layout, settings)
        layout.prop(settings, "in_step")
        _draw_team(layout, settings)
        if settings.use_team_colour:
            layout.prop(settings, "team_share")


class OFFBOOK_PT_street(AfootPart):
    bl_label = "Street Life"

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_crowd(context).offbook
        layout.operator("offbook.make_street", icon="PRESET")
        _draw_settings(layout.column(align=True), settings, "chatting", "phoning", "sitting")
        walking = 100 - settings.chatting - settings.phoning - settings.sitting
        if walking < 0:
            layout.label(text="Over 100%: these are scaled down", icon="ERROR")
        else:
            layout.label(text=f"The other {walking:.0f}% walk")
        _draw_settings(layout, settings, "accompanied", "seats", "emotion")


class OFFBOOK_PT_doors(CrowdPart):
    bl_label = "Coming and Going"

    def draw(self, context: Any) -> None:
        layout, crowd, scene = self.form(), active_crowd(context), context.scene.offbook
        streams = (
            crowd.type == "CURVE" and crowd.offbook.audience == crowd.offbook.formation == "NONE"
        )
        names = ("stream_width", "oncoming") if streams else ("entrances", "exits")
        _draw_settings(layout, crowd.offbook, *names, "entry_rate")
        layout.separator()
        layout.prop(scene, "crowd_camera")
        if scene.crowd_camera:
            _draw_settings(layout, scene, "lens_room", "clear_heroes")


class OFFBOOK_PT_groups(AfootPart):
    bl_label = "Groups"

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_crowd(context).offbook
        if (group := _draw_list(layout, settings, "group")) is None:
            return
        _draw_settings(layout, group, "size", "nature", "origin")
        layout.prop(group, "leader", text="Guide" if group.nature == "GUIDED" else "Leader")
        if group.leader is None and group.nature != "GUIDED":
            for index, stop in enumerate(group.stops):
                row = layout.row(align=True)
                row.prop(stop, "target", text=f"Stop {index + 1}")
                _edit_button(row, "stop", "REMOVE").index = index
            _edit_button(layout, "stop", "ADD", "Add Stop")
            if not group.stops:
                layout.prop(settings, "places")
            layout.prop(group, "stay")


class OFFBOOK_PT_group_habits(SidebarPanel):
    bl_label = "Habits"
    bl_parent_id = "OFFBOOK_PT_groups"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_in(getattr(active_crowd(context), "offbook", None), "group") is not None

    def draw(self, context: Any) -> None:
        layout, settings = self.form(), active_crowd(context).offbook
        group = active_in(settings, "group")
        _draw_settings(layout, group, "emotion", "together", "spreads", "changes_goal")
        layout.prop_search(group, "follows", settings, "groups", results_are_suggestions=True)
        _draw_settings(layout, group, "attraction", "reach", "repulsion", "berth", "split_frame")
        _draw_team(layout, group)


class OFFBOOK_PT_events(SidebarPanel):
    bl_label = "Events"
    bl_parent_id = "OFFBOOK_PT_direct"
    bl_order = 5
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return has_agent(context.scene) or bool(bpy.data.texts)

    def draw(self, context: Any) -> None:
        layout, scene = self.form(), context.scene
        if (event := _draw_list(layout, scene.offbook, "event")) is None:
            return
        layout.prop(event, "who", placeholder="Everyone")
        layout.prop(event, "when")
        if event.when == "FRAME":
            layout.prop(event, "frame")
        elif event.when == "MARKER":
            layout.prop_search(event, "marker", scene, "timeline_markers")
        elif event.when == "PERCEPT":
            layout.prop(event, "condition", placeholder="see(dog, 6)")
            layout.prop(event, "spreads")
        _draw_settings(layout, event, "duration", "source", "ripple", "delay")
        layout.label(text="Reactions, in order:")
        if (reaction := _draw_list(layout, event, "reaction", is_ordered=True)) is not None:
            for name in ("kind", *REACTION_SETTINGS[reaction.kind]):
                row = layout.row()
                row.active = not (name == "target" and reaction.kind == "GO_TO" and reaction.places)
                row.prop(reaction, name)
            if reaction.kind == "FORM":
                _draw_formation(layout, reaction)


class OFFBOOK_PT_event_scripts(SidebarPanel):
    bl_label = "Scripts and Modules"
    bl_parent_id = "OFFBOOK_PT_events"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout = self.form()
        layout.operator("offbook.load_crowd_script", icon="TEXT")
        layout.prop(context.scene.offbook, "modules")


class OFFBOOK_PT_fire(SidebarPanel):
    bl_label = "Fire Events"
    bl_parent_id = "OFFBOOK_PT_bake"
    bl_options = {"HIDE_HEADER"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return PLAYER.session is not None and bool(context.scene.offbook.events)

    def draw(self, context: Any) -> None:
        layout = self.form()
        paragraph(context, layout, "Fire an event:")
        column = layout.column(align=True)
        for event in context.scene.offbook.events:
            column.operator(
                "offbook.fire_event", text=event.name, icon="LIGHT_SUN"
            ).event = event.name


CLASSES = (
    *operators.CLASSES,
    OFFBOOK_UL_direction,
    OFFBOOK_PT_audience,
    OFFBOOK_PT_formation,
    OFFBOOK_PT_street,
    OFFBOOK_PT_doors,
    OFFBOOK_PT_groups,
    OFFBOOK_PT_group_habits,
    OFFBOOK_PT_events,
    OFFBOOK_PT_event_scripts,
    OFFBOOK_PT_fire,
)
