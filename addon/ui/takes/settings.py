"""The settings of notes and takes. Their names and numbers are stored in users' files."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ....core.world.notes import NoteKind
from ..options import FIXED, HIDDEN

NOTE_KINDS = [
    (kind.name, label, description, icon, kind.value)
    for kind, label, description, icon in (
        (NoteKind.REMOVE, "Remove", "Take it out of the shot", "X"),
        (NoteKind.LOOK, "Swap Look", "Have another model play it", "USER"),
        (NoteKind.DELAY, "Delay", "Have it do all that it does later, or earlier", "TIME"),
        (NoteKind.SHIFT, "Shift", "Move its whole route", "TRANSFORM_ORIGINS"),
        (NoteKind.ROUTE, "Redraw", "Turn its route into a curve that you can edit", "CURVE_PATH"),
        (NoteKind.PROMOTE, "Promote", "Give a crowd's member a rig and keys of its own", "SOLO_ON"),
    )
]


class OffbookNote(bpy.types.PropertyGroup):
    enabled: BoolProperty(name="Use", description="Apply this note", default=True, **FIXED)
    kind: EnumProperty(name="Note", description="What to change", items=NOTE_KINDS, **FIXED)
    object: PointerProperty(
        name="Who", description="An agent or a crowd", type=bpy.types.Object, **FIXED
    )
    member: IntProperty(
        name="Member", description="Its number in the crowd", default=1, min=1, **FIXED
    )
    frames: IntProperty(
        name="Frames", description="How much later. Below 0 is earlier", default=24, **FIXED
    )
    offset: FloatVectorProperty(
        name="Offset", description="How far to move it", subtype="TRANSLATION", **FIXED
    )
    curve: PointerProperty(
        name="Curve",
        description="The route that it takes instead, with the same timing",
        type=bpy.types.Object,
        **FIXED,
    )
    look: IntProperty(
        name="Look", description="Which of the crowd's cast plays it", default=1, min=1, **FIXED
    )
    stand_in: PointerProperty(
        name="Played By",
        description="An agent that takes over its motion, and has no part of its own",
        type=bpy.types.Object,
        **FIXED,
    )


class OffbookTake(bpy.types.PropertyGroup):
    name: StringProperty(name="Name", description="What the take is called", **FIXED)
    data: StringProperty(**HIDDEN)


class OffbookFound(bpy.types.PropertyGroup):
    seed: IntProperty(name="Seed", description="The seed that gives this take", **FIXED)


class TakeSettings:
    search_for: StringProperty(
        name="Must Happen",
        description="What the take must show, in a story's words, with semicolons between",
        **FIXED,
    )
    search_count: IntProperty(
        name="Seeds to Try",
        description="How many takes to simulate, from the scene's seed upwards",
        default=10,
        min=1,
        max=10_000,
        soft_max=100,
        **FIXED,
    )
    found: CollectionProperty(type=OffbookFound, **HIDDEN)
    active_found: IntProperty(name="Seed", description="The seeds tried, best first", **HIDDEN)
    notes: CollectionProperty(
        name="Notes", description="Changes to single characters", type=OffbookNote, **FIXED
    )
    active_note: IntProperty(name="Note", description="The note shown below", **HIDDEN)
    takes: CollectionProperty(
        name="Takes", description="Bakes that are kept in the file", type=OffbookTake, **FIXED
    )
    active_take: IntProperty(name="Take", description="The take to switch to", **HIDDEN)
    approved: BoolProperty(
        name="Approved",
        description="Keep this take. Bake then moves only those whom a note or a re-keyed hero "
        "would hit",
        **FIXED,
    )
    picked_member: IntProperty(
        name="Member",
        description="Which member of the active crowd the notes and Why are about",
        default=1,
        min=1,
        **HIDDEN,
    )
