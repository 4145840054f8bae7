"""The grid editor's fields: a copy of one table's cells.

The text block is the table. Properties may have no update callbacks, so the panel compares the
fields with the text whenever it is drawn, and a timer writes back what has changed.
"""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ....core.minds.behavior.cells import HEAVIEST

HIDING = [
    ("USUAL", "As Usual", "Scenery hides things from see, and from no other percept", 0),
    ("yes", "Hides Things", "A thing behind scenery is not noticed", 1),
    ("no", "Hides Nothing", "A thing is noticed through scenery", 2),
]
MODES = [
    ("highest", "Highest", "Take the action with the highest score", 0),
    ("proportional", "Proportional", "Draw an action by chance, in proportion to its score", 1),
]


def _words(name: str, description: str) -> Any:
    return StringProperty(name=name, description=description)


class OffbookGridWeight(bpy.types.PropertyGroup):
    weight: FloatProperty(
        name="Weight",
        description="What this percept adds to this action's score while it holds",
        min=-HEAVIEST,
        max=HEAVIEST,
        soft_min=0,
        soft_max=1,
        step=5,
    )
    typed: _words("Weight", "This cell is not a number. Type one")
    is_number: BoolProperty()


class OffbookGridPercept(bpy.types.PropertyGroup):
    label: _words(
        "Percept",
        "A percept, such as see(dog), or one of your own, such as Danger = near(dog) or afraid",
    )
    range: _words("Range", "How far it notices things, in metres")
    view: _words("Field of View", "How wide it notices things, in degrees")
    hidden: EnumProperty(name="Scenery", description="Whether scenery hides things", items=HIDING)
    weights: CollectionProperty(type=OffbookGridWeight)


class OffbookGridEffect(bpy.types.PropertyGroup):
    rate: _words("Effect", "How much the drive changes in each second of this action, such as -0.2")


class OffbookGridAction(bpy.types.PropertyGroup):
    label: _words("Name", "What the action is called. Percepts that name it follow a new name")
    style: _words("Style", "How it moves: a style, several joined by +, or a route such as go to")
    animation: _words("Animation", "The purpose of the clip that it plays")
    sound: _words("Sound", "A sound in this file, heard when the action begins")
    target: _words(
        "Target", "The name or type of thing that it is about. If empty, what it noticed"
    )
    speed: _words("Speed", "Metres a second, a share of its own such as 50%, or run")
    distance: _words("Distance", "The style's own distance in metres, such as how far to flee")
    least_duration: _words("Least Duration", "Seconds for which it lasts, unless interrupted")
    consumes: _words("Consumes", "The type of prop or creature that it makes vanish, once in reach")
    interrupts: BoolProperty(
        name="Interrupts",
        description="With the highest score, it cuts in on other actions, goals and stories",
    )
    effects: CollectionProperty(type=OffbookGridEffect)


class OffbookGridDrive(bpy.types.PropertyGroup):
    starts: _words("Starts", "Its first level, from 0 to 1, or a range such as 0.2 to 0.6")
    rises: _words("Rises", "How much it rises in a second. Below zero, it fades")


class OffbookGridWord(bpy.types.PropertyGroup):
    """A choice in a menu."""


class OffbookGrid(bpy.types.PropertyGroup):
    mode: EnumProperty(name="Chooses", description="How scores become a choice", items=MODES)
    percepts: CollectionProperty(type=OffbookGridPercept)
    actions: CollectionProperty(type=OffbookGridAction)
    drives: CollectionProperty(type=OffbookGridDrive)
    active_percept: IntProperty(min=0)
    active_action: IntProperty(min=0)
    first_action: IntProperty(min=0)
    filling: StringProperty()
    styles: CollectionProperty(type=OffbookGridWord)
    clips: CollectionProperty(type=OffbookGridWord)
    nouns: CollectionProperty(type=OffbookGridWord)


def attach() -> None:
    """Not as the class's own `register`, with which Blender 4.2 crashes at exit."""
    manager: Any = bpy.types.WindowManager
    manager.offbook_grid = PointerProperty(type=OffbookGrid, options={"SKIP_SAVE", "HIDDEN"})


def detach() -> None:
    manager: Any = bpy.types.WindowManager
    del manager.offbook_grid


CLASSES = (
    OffbookGridWord,
    OffbookGridWeight,
    OffbookGridPercept,
    OffbookGridEffect,
    OffbookGridAction,
    OffbookGridDrive,
    OffbookGrid,
)
