"""A script's breakdown. Its names and numbers are stored in users' files, and never change."""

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

from ..options import FIXED, HIDDEN

KINDS = [
    ("PERSON", "Person", "An adult, where the script does not say which", "USER", 0),
    ("MAN", "Man", "Directions call him 'he'", "USER", 1),
    ("WOMAN", "Woman", "Directions call her 'she'", "USER", 2),
    ("CHILD", "Child", "A child, where the script does not say which", "USER", 3),
    ("BOY", "Boy", "Directions call him 'he'", "USER", 4),
    ("GIRL", "Girl", "Directions call her 'she'", "USER", 5),
    ("DOG", "Dog", "A dog", "MONKEY", 6),
    ("VOICE", "Voice", "Is heard, and has no body", "SPEAKER", 7),
    ("NONE", "Left Out", "Is not in the scenes. Any speeches become notes", "X", 8),
]


def _own_object(description: str) -> Any:
    return PointerProperty(name="Object", description=description, type=bpy.types.Object, **FIXED)


def _active(name: str) -> Any:
    return IntProperty(name=name, description=f"The {name.lower()} shown below", **HIDDEN)


class OffbookScriptScene(bpy.types.PropertyGroup):
    """Its name is its heading."""

    is_picked: BoolProperty(
        name="Picked", description="Make, bake and join this scene", default=True, **FIXED
    )
    scene: PointerProperty(type=bpy.types.Scene, **HIDDEN)
    play: StringProperty(**HIDDEN)
    place: StringProperty(**HIDDEN)
    people: StringProperty(**HIDDEN)
    seconds: FloatProperty(**HIDDEN)
    sample: StringProperty(**HIDDEN)


class _Listed:
    play: StringProperty(**HIDDEN)
    scenes: StringProperty(**HIDDEN)
    """The numbers of those that it is in."""
    found: StringProperty(**HIDDEN)
    """Its settings as they were before any correction."""


class OffbookScriptRole(_Listed, bpy.types.PropertyGroup):
    kind: EnumProperty(name="Is", description="What body it has, if any", items=KINDS, **FIXED)
    same_as: StringProperty(
        name="Same As", description="Another of the cast, if this is only their other name", **FIXED
    )
    object: _own_object("Your character that plays it. If empty, a built-in one stands in")
    speeches: IntProperty(**HIDDEN)


class OffbookScriptPlace(_Listed, bpy.types.PropertyGroup):
    is_exterior: BoolProperty(
        name="Exterior", description="Its stand-in is out of doors, with no walls", **FIXED
    )
    object: _own_object(
        "A Place of yours, or the floor of your set. The scene that has it gives the set. "
        "If empty, a plain one stands in"
    )


class OffbookScriptProp(_Listed, bpy.types.PropertyGroup):
    is_used: BoolProperty(name="Used", description="Put it in the scenes that name it", **FIXED)
    noun: StringProperty(name="Noun", description="What it is, which chooses its stand-in", **FIXED)
    object: _own_object("Your model of it. If empty, a plain one stands in")


class OffbookScript(bpy.types.PropertyGroup):
    """Its name is the file's."""

    source: StringProperty(**HIDDEN)
    scenes: CollectionProperty(type=OffbookScriptScene, **HIDDEN)
    cast: CollectionProperty(type=OffbookScriptRole, **HIDDEN)
    places: CollectionProperty(type=OffbookScriptPlace, **HIDDEN)
    props: CollectionProperty(type=OffbookScriptProp, **HIDDEN)
    active_scenes: _active("Scene")
    active_cast: _active("Role")
    active_places: _active("Place")
    active_props: _active("Prop")


class ScriptSettings:
    """Of a scene."""

    script: PointerProperty(type=OffbookScript)
    script_home: PointerProperty(type=bpy.types.Scene, **HIDDEN)
    """In a scene that a script made: the one that holds the breakdown."""


CLASSES = (
    OffbookScriptScene,
    OffbookScriptRole,
    OffbookScriptPlace,
    OffbookScriptProp,
    OffbookScript,
)
