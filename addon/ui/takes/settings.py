"""The settings of notes and takes. Their names and numbers are stored in users' files."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ....core.world.notes import PINNED, NoteKind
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
        (NoteKind.RETIME, "Retime", "Begin one beat on a frame, or give it a length", "TIME"),
        (NoteKind.WAYPOINT, "Waypoint", "Send one beat's travel through a point", "EMPTY_AXIS"),
        (NoteKind.MARK, "Mark", "End one beat's travel on another spot", "PIVOT_CURSOR"),
    )
]
CHARACTER_NOTES = [item for item in NOTE_KINDS if item[-1] not in PINNED]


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
    beat: StringProperty(name="Beat", description="What the note knows its beat by", **FIXED)
    label: StringProperty(name="Beat", description="The beat that it is pinned to", **FIXED)
    first: IntProperty(name="Start Frame", description="When the beat begins", **FIXED)
    length: IntProperty(
        name="Length", description="In frames. At 0, it takes as long as it takes", min=0, **FIXED
    )
    leg: IntProperty(name="Leg", description="Which of the beat's orders it is about", **FIXED)
    tail: FloatProperty(name="Tail", description="Seconds after the beat's travel", **FIXED)
    overlaps: StringProperty(
        name="Overlaps", description="The beats that it need not wait for, one a line", **FIXED
    )
    location: FloatVectorProperty(
        name="Location", description="A point on the floor", subtype="TRANSLATION", **FIXED
    )
    is_turned: BoolProperty(
        name="Turn", description="Face a set way there, and not what it goes to", **FIXED
    )
    heading: FloatProperty(
        name="Facing", description="Anticlockwise from +X", subtype="ANGLE", **FIXED
    )


class OffbookBeat(bpy.types.PropertyGroup):
    character: PointerProperty(
        name="Character", description="Who plays it", type=bpy.types.Object, **FIXED
    )
    label: StringProperty(name="Beat", description="What it does", **FIXED)
    first: IntProperty(name="First", description="The frame on which it begins", **FIXED)
    last: IntProperty(name="Last", description="The frame on which it ends", **FIXED)
    line: IntProperty(name="Line", description="Of its story, or 0 if it is from none", **FIXED)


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
    beats: CollectionProperty(type=OffbookBeat, **HIDDEN)
    show_beats: BoolProperty(
        name="Beats",
        description="Show what everyone does as blocks in the Timeline, in place of its keys",
        default=True,
        **FIXED,
    )
    active_beat: IntProperty(name="Beat", description="The picked beat", default=-1, **HIDDEN)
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
        description="Keep this take, whatever else is edited. Bake then follows only notes and "
        "heroes' keys",
        **FIXED,
    )
    picked_member: IntProperty(
        name="Member",
        description="Which member of the active crowd the notes and Why are about",
        default=1,
        min=1,
        **HIDDEN,
    )
