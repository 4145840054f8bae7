"""The settings of an audience, of a formation, of a team's colours and of a fight."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
)

from ....core.world.groups import Outcome, Pattern, Terms
from ..options import FIXED, LENGTH

PERCENT: dict[str, Any] = {**FIXED, "min": 0, "max": 100, "subtype": "PERCENTAGE", "precision": 0}
SEATS_FROM = [
    ("NONE", "No Audience", "Its members start on their feet, in its area", 0),
    ("OBJECTS", "Objects", "One on each chair, instance or empty, and several on a bench", 1),
    ("FACES", "Faces", "One on each face of a mesh", 2),
    ("ROWS", "Rows", "Side by side along each spline of a curve", 3),
]
PATTERNS = [
    (pattern.name, label, description, pattern.value)
    for pattern, label, description in (
        (Pattern.NONE, "None", "Each goes its own way"),
        (Pattern.GRID, "Grid", "A block of ranks and files"),
        (Pattern.LINE, "Line", "Side by side"),
        (Pattern.COLUMN, "Column", "A few abreast, one rank behind another"),
        (Pattern.WEDGE, "Wedge", "A triangle, point first"),
        (Pattern.CIRCLE, "Circle", "A ring, which faces outwards when it stands"),
        (Pattern.MESH, "Mesh", "One on each vertex of a mesh"),
    )
]
OUTCOMES = [
    ("OPEN", "Open", "As the enemy's goal says, or else the larger side wins", Outcome.OPEN.value),
    ("WINS", "Wins", "The enemy routs", Outcome.WINS.value),
    ("LOSES", "Loses", "It routs", Outcome.LOSES.value),
]


class TeamSettings:
    use_team_colour: BoolProperty(
        name="Team Colour", description="Dress its members in one colour", **FIXED
    )
    team_colour: FloatVectorProperty(
        name="Team Colour",
        description="What its members wear",
        subtype="COLOR",
        default=(0.6, 0.02, 0.02),
        min=0,
        max=1,
        **FIXED,
    )


class AudienceSettings:
    audience: EnumProperty(
        name="Seats From",
        description="Fill seats instead of an area. There is a member for each, whatever the Count",
        items=SEATS_FROM,
        **FIXED,
    )
    seat_spacing: FloatProperty(
        name="Seat Width",
        description="From one member to the next, along a row or a bench",
        default=0.6,
        **LENGTH,
    )
    empty_seats: FloatProperty(
        name="Empty", description="The share of the seats that nobody takes", **PERCENT
    )
    watches: PointerProperty(
        name="Watches",
        description="What they follow with head and chest. Seats with no back face it",
        type=bpy.types.Object,
        **FIXED,
    )
    starts_seated: BoolProperty(
        name="Start Seated",
        description="Otherwise they file in, from its Entrances or else from its own area",
        default=True,
        **FIXED,
    )
    team_share: FloatProperty(
        name="Worn By",
        description="The share of a team who wear its colour",
        default=100,
        **PERCENT,
    )


class PatternSettings:
    """A crowd's, and those of a reaction that changes them."""

    formation: EnumProperty(
        name="Formation", description="How they stand and march", items=PATTERNS, **FIXED
    )
    files: IntProperty(
        name="Abreast",
        description="How many are in each rank. 0 suits their number",
        min=0,
        **FIXED,
    )
    ranks: IntProperty(name="Ranks", description="How many deep it is", default=1, min=1, **FIXED)
    formation_spacing: FloatProperty(
        name="Spacing", description="From one member to the next. 0 suits their size", **LENGTH
    )
    formation_mesh: PointerProperty(
        name="Mesh",
        description="Whose vertices they stand on, as seen from above. If empty, the crowd's own",
        type=bpy.types.Object,
        **FIXED,
    )


class FormationSettings(PatternSettings):
    in_step: BoolProperty(
        name="In Step", description="All put the same foot down at the same time", **FIXED
    )


class FightSettings:
    """A goal's."""

    outcome: EnumProperty(
        name="Outcome", description="How it ends for this side", items=OUTCOMES, **FIXED
    )
    decided_frame: IntProperty(
        name="By Frame",
        description="The frame on which the losers break. 0 is 12 seconds after the first blow",
        **FIXED,
    )
    losers_fall: FloatProperty(
        name="Losers Fall",
        description="The share of the losers who fall, as far as they can be reached in time",
        default=100 * Terms.losses[1],
        **PERCENT,
    )
    winners_fall: FloatProperty(
        name="Winners Fall",
        description="The share of the winners who fall",
        default=100 * Terms.losses[0],
        **PERCENT,
    )
