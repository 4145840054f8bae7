"""What an object or a material means to those who would walk on it."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ....core.world.ground import Going

GOINGS = [
    (going.name, going.name.title(), description, icon, going.value)
    for going, description, icon in (
        (Going.ORDINARY, "Walked on like any other ground", "BLANK1"),
        (Going.PREFERRED, "Walkers go up to three times as far to keep to it", "CHECKMARK"),
        (Going.AVOIDED, "Walkers go up to six times as far to keep off it", "ERROR"),
        (Going.FORBIDDEN, "Nobody steps onto it. If it is keyed to open, they wait", "CANCEL"),
    )
]


def _ground(description: str) -> Any:
    return EnumProperty(
        name="Ground", description=description, items=GOINGS, override={"LIBRARY_OVERRIDABLE"}
    )


class GroundSettings:
    ground: _ground(
        "How walkers treat the ground in this place, or on this object. It can be keyed"
    )


class OffbookMaterial(bpy.types.PropertyGroup):
    ground: _ground("How walkers treat floors that have this material. It can be keyed")
