"""Picking and blending the style of a Style goal."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ....core.motion.styles import STYLES, Blend, UnknownStyle, blend_text, parse_blend
from ...scene.styles import read_style
from ...scene.targets import Unusable
from ..refusing import may_refuse
from ..selection import active_agent

BLENDED_WEIGHT = 0.5
HEADINGS = {
    "Roam": ("still", "wander", "explore", "forage", "hop", "flow field", "path following"),
    "Approach": ("seek", "arrival", "pursuit", "offset pursuit", "leader following", "shadow"),
    "Keep Station": ("docking", "interpose", "orbit", "queuing", "wall following", "containment"),
    "Avoid": ("flee", "evasion", "hide", "obstacle avoidance", "unaligned collision avoidance"),
    "Flock": ("flocking", "separation", "cohesion", "alignment"),
    "Fly": ("take off", "glide", "land"),
}
HEADINGS_IN_A_COLUMN = 2


def _active_goal(context: Any) -> Any:
    agent = active_agent(context)
    if agent is None or not 0 <= agent.offbook.active_goal < len(agent.offbook.goals):
        return None
    return agent.offbook.goals[agent.offbook.active_goal]


def _blend_of(goal: Any) -> Blend:
    with suppress(UnknownStyle):
        return parse_blend(goal.style)
    return ()


class OFFBOOK_OT_pick_style(bpy.types.Operator):
    """Set the style of the selected goal"""

    bl_idname = "offbook.pick_style"
    bl_label = "Pick Style"
    bl_options = {"UNDO", "INTERNAL"}

    style: StringProperty(name="Style", description="The style's name")
    blend: BoolProperty(name="Blend In", description="Add it to the styles that the goal has")

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _active_goal(context) is not None

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        style = STYLES.get(properties.style)
        return style.description if style else ""

    @may_refuse
    def execute(self, context: Any) -> Any:
        goal = _active_goal(context)
        kept = _blend_of(goal) if self.blend else ()
        added = (self.style, BLENDED_WEIGHT if kept else 1.0)
        goal.style = blend_text(parse_blend(blend_text((*kept, added))))
        return {"FINISHED"}


def _draw_menu(layout: Any, blend: bool) -> None:
    added = tuple(name for name, style in STYLES.items() if not style.built_in)
    headings = {**HEADINGS, "From Scripts": added} if added else HEADINGS
    layout.label(text="Styles")  # a search shows the first label before each result
    row = layout.row()
    for number, (heading, names) in enumerate(headings.items()):
        if number % HEADINGS_IN_A_COLUMN == 0:
            column = row.column()
        column.label(text=heading)
        column.separator()
        for name in names:
            button = column.operator("offbook.pick_style", text=name.title())
            button.style, button.blend = name, blend
        column.separator(factor=2)


class OFFBOOK_MT_pick_style(bpy.types.Menu):
    """Choose how it moves. Type to search"""

    bl_label = "Pick Style"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, context: Any) -> None:
        _draw_menu(self.layout, blend=False)


class OFFBOOK_MT_blend_style(bpy.types.Menu):
    """Mix in another style, whose weight you can then change in the Style field. Type to search"""

    bl_label = "Blend In"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, context: Any) -> None:
        _draw_menu(self.layout, blend=True)


def draw_style(layout: Any, goal: Any, paragraph: Callable[[Any, str], None]) -> None:
    """The menus, and what the style does or what is wrong with it."""
    row = layout.row(align=True)
    row.menu("OFFBOOK_MT_pick_style")
    row.menu("OFFBOOK_MT_blend_style")
    box = layout.box()
    try:
        for name, _ in parse_blend(read_style(goal)):
            paragraph(box, f"{name.title()}: {STYLES[name].description}.")
    except Unusable as problem:
        box.alert = True
        paragraph(box, str(problem)[0].upper() + str(problem)[1:])


CLASSES = (OFFBOOK_OT_pick_style, OFFBOOK_MT_pick_style, OFFBOOK_MT_blend_style)
