"""A crowd's settings, and those of a character in its cast."""

from typing import Any

import bpy
from bpy.props import FloatProperty, IntProperty, PointerProperty, StringProperty

from ..options import FIXED

MOST_MEMBERS = 1_000_000
SHARE: dict[str, Any] = {**FIXED, "min": 0, "subtype": "FACTOR"}


class CrowdSettings:
    count: IntProperty(
        name="Count",
        description="How many members start in it. Raising this leaves the others where they are",
        default=100,
        min=0,
        soft_max=10_000,
        max=MOST_MEMBERS,
        **FIXED,
    )
    cast: PointerProperty(
        name="Cast",
        description="The characters to draw from. With none, Offbook's people, birds or fish",
        type=bpy.types.Collection,
        **FIXED,
    )
    density_group: StringProperty(
        name="Density",
        description="A vertex group: the more weight is painted, the more members start there",
        **FIXED,
    )
    size_variation: FloatProperty(
        name="Size",
        description="How much larger or smaller than its model a member may be, as a share",
        default=0.08,
        max=0.5,
        **SHARE,
    )
    pace_variation: FloatProperty(
        name="Pace",
        description="How much faster or slower than the rest a member may be, as a share",
        default=0.15,
        max=0.5,
        **SHARE,
    )
    colour_variation: FloatProperty(
        name="Colour",
        description="How far members' colours stray from the cast's, in Material Preview and "
        "renders. Skin keeps its hue. At 0 they wear the cast's own materials",
        default=0.5,
        max=1,
        **SHARE,
    )
    cast_weight: FloatProperty(
        name="Weight",
        description="How often a crowd draws this character, compared with the rest of its cast",
        default=1,
        min=0,
        soft_max=10,
        max=1e6,
        **FIXED,
    )
