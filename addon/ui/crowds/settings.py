"""A crowd's settings, and those of a character in its cast."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..options import FIXED

MOST_MEMBERS = 1_000_000
SHARE: dict[str, Any] = {**FIXED, "min": 0, "subtype": "FACTOR"}
HOLDS = [
    ("AUTO", "Automatic", "Upright if it is long, on the arm if it is flat, or else hanging", 0),
    ("UPRIGHT", "Upright", "In the right fist, as a spear, a sword or a flag is", 1),
    ("HANGING", "Hanging", "From the right hand, as a bag is", 2),
    ("ON_THE_ARM", "On the Arm", "On the left forearm, as a shield is", 3),
    ("ON_THE_BACK", "On the Back", "As a pack or a quiver is", 4),
]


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
    close_ups: IntProperty(
        name="Close-Ups",
        description="The most members at a time who get a performance of their own, when the "
        "camera shows them large or they are on stairs or slopes. Fewer play faster",
        default=48,
        min=0,
        max=200,
        **FIXED,
    )
    props: PointerProperty(
        name="Props",
        description="Things to carry. Each member draws one for each hand, and one for its back",
        type=bpy.types.Collection,
        **FIXED,
    )
    prop_share: FloatProperty(
        name="Carriers",
        description="The share of the members who carry props",
        default=1,
        max=1,
        **SHARE,
    )
    use_riders: BoolProperty(
        name="Riders", description="Seat a rider on each member, to make cavalry", **FIXED
    )
    riders: PointerProperty(
        name="Riders",
        description="The characters to draw riders from. With none, Offbook's people",
        type=bpy.types.Collection,
        **FIXED,
    )
    hold: EnumProperty(
        name="Hold", description="How a crowd's member carries this", items=HOLDS, **FIXED
    )
    cast_weight: FloatProperty(
        name="Weight",
        description="How often a crowd draws this character or prop, compared with the rest",
        default=1,
        min=0,
        soft_max=10,
        max=1e6,
        **FIXED,
    )
