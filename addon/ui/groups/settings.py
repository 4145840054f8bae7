"""The settings of a crowd's groups and doors, and of the scene's events."""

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

from ....core.world.groups import Emotion, Nature, Response
from ..crowds.set_pieces import (
    PERCENT,
    AudienceSettings,
    FormationSettings,
    PatternSettings,
    TeamSettings,
)
from ..options import FIXED, HIDDEN, LENGTH, LIST, SPEED

FRAMES: dict[str, Any] = {**FIXED, "min": 0}
NATURES = [
    (nature.name, nature.name.title(), description, icon, nature.value)
    for nature, description, icon in (
        (Nature.AUTONOMOUS, "Goes its way, and reacts to events", "COMMUNITY"),
        (Nature.PROGRAMMED, "Keeps to its stops, and heeds only events that name it", "TRACKER"),
        (Nature.GUIDED, "Follows an object that you key or drag, whatever happens", "VIEW_PAN"),
    )
]
EMOTIONS = [
    (emotion.name, label, description, emotion.value)
    for emotion, label, description in (
        (Emotion.CALM, "Calm", "Its usual pace and personal space"),
        (Emotion.HAPPINESS, "Happy", "A little brisker, and closer together"),
        (Emotion.SADNESS, "Sad", "A trudge at half the pace, keeping apart"),
        (Emotion.ANGER, "Angry", "A fast stride, with a wide berth"),
        (Emotion.FEAR, "Afraid", "A run, shoulder to shoulder"),
        (Emotion.HURRY, "In a Hurry", "A fast stride, taking small gaps"),
    )
]
RESPONSES = [
    (response.name, label, description, icon, response.value)
    for response, label, description, icon in (
        (Response.GO_TO, "Go To", "Go to a target, or to the nearest of several", "TRACKER"),
        (Response.FLEE, "Flee", "Run away from something", "BACK"),
        (Response.LOOK, "Look", "Stop, and turn to something", "HIDE_OFF"),
        (Response.PLAY, "Play a Clip", "Stop, and play a clip", "ACTION"),
        (Response.FEEL, "Change Emotion", "For as long as the event lasts", "HEART"),
        (Response.STAND, "Stand Up", "Get up, and stay by the seat", "TRIA_UP_BAR"),
        (Response.SIT, "Sit Down", "Take the seat that it had", "TRIA_DOWN_BAR"),
        (
            Response.WAVE,
            "Wave",
            "Leap up in turn, round the stand from the Source",
            "FORCE_HARMONIC",
        ),
        (Response.FORM, "Change Formation", "For as long as the event lasts", "MESH_GRID"),
    )
]
WHENS = [
    ("FRAME", "On a Frame", "It comes on one frame", 0),
    ("MARKER", "At a Marker", "It comes at each timeline marker of a name", 1),
    ("PERCEPT", "On Noticing", "It comes when somebody notices something", 2),
    ("FIRED", "When Fired", "It comes only from its button in the live preview, or a module", 3),
]


def _object(name: str, description: str) -> Any:
    return PointerProperty(name=name, description=description, type=bpy.types.Object, **FIXED)


def _collection(name: str, description: str) -> Any:
    return PointerProperty(name=name, description=description, type=bpy.types.Collection, **FIXED)


class OffbookStop(bpy.types.PropertyGroup):
    target: _object("Stop", "An empty, a solid or a place to go to, or a curve to walk along")


class OffbookGroup(TeamSettings, bpy.types.PropertyGroup):
    name: StringProperty(
        name="Name", description="What events, stories and the director call it", **FIXED
    )
    size: IntProperty(
        name="Members", description="How many of the crowd are in it", default=6, min=1, **FIXED
    )
    area: _object(
        "Area", "In an audience: a plane or a box. The seats over or under it are its own"
    )
    nature: EnumProperty(name="Control", description="What it obeys", items=NATURES, **FIXED)
    origin: _object("Start At", "Where it starts. If empty, anywhere in the crowd")
    stops: CollectionProperty(
        name="Stops", description="Where it goes, in order", type=OffbookStop, **LIST
    )
    stay: IntProperty(
        name="Stay",
        description="Frames at each stop, and at what attracts it",
        default=72,
        **FRAMES,
    )
    leader: _object("Leader", "A character or an object to follow. If empty, a member leads")
    follows: StringProperty(
        name="Follows", description="The name of another group to keep behind", **FIXED
    )
    attraction: _object("Attracted To", "Once within Range, it gathers round this for a while")
    repulsion: _object("Repelled By", "It curves round this")
    reach: FloatProperty(
        name="Range", description="From how far it notices what attracts it", default=5, **LENGTH
    )
    berth: FloatProperty(
        name="Distance", description="How far it keeps from what repels it", default=3, **LENGTH
    )
    together: BoolProperty(
        name="Walk Together", description="Keep one pace and one shape", default=True, **FIXED
    )
    spreads: BoolProperty(
        name="Spread Out", description="Take the room that there is, and fill a place", **FIXED
    )
    changes_goal: BoolProperty(
        name="Change Goal", description="Go where the first group that it meets is going", **FIXED
    )
    split_frame: IntProperty(
        name="Split Frame",
        description="Half of it parts on this frame, and takes the stops from the last. 0 is never",
        **FIXED,
    )
    emotion: EnumProperty(
        name="Emotion",
        description="How it feels between events",
        items=[("CROWD", "As the Crowd", "It feels as the rest of its crowd does", 100), *EMOTIONS],
        default="CROWD",
        **FIXED,
    )


class OffbookReaction(PatternSettings, bpy.types.PropertyGroup):
    kind: EnumProperty(name="Reaction", description="What they do", items=RESPONSES, **FIXED)
    target: _object("Target", "What it is about. If empty, the event's Source")
    places: _collection("Nearest Of", "Places of which each party goes to its nearest")
    leaves: BoolProperty(
        name="Then Leave", description="Crowd members vanish there, once out of view", **FIXED
    )
    duration: IntProperty(
        name="Duration",
        description="Frames before the next reaction. 0 is automatic, and lets the last one run on",
        **FRAMES,
    )
    distance: FloatProperty(
        name="Distance", description="How far to flee. 0 is automatic", **LENGTH
    )
    clip: StringProperty(
        name="Clip", description="The clip's purpose, such as wave", default="wave", **FIXED
    )
    emotion: EnumProperty(
        name="Emotion", description="What they feel", items=EMOTIONS, default="FEAR", **FIXED
    )
    laps: IntProperty(
        name="Laps", description="How many times it goes round", default=1, min=1, **FIXED
    )


class OffbookEvent(bpy.types.PropertyGroup):
    name: StringProperty(name="Name", description="What tables and stories call it", **FIXED)
    who: StringProperty(
        name="Who",
        description="Groups, crowds, characters or nouns, between commas. If empty, everyone",
        **FIXED,
    )
    when: EnumProperty(name="When", description="What brings it on", items=WHENS, **FIXED)
    frame: IntProperty(name="Frame", description="The frame on which it comes", default=1, **FIXED)
    marker: StringProperty(name="Marker", description="A timeline marker's name", **FIXED)
    condition: StringProperty(
        name="Notices", description="A condition as in a table, such as see(dog, 6)", **FIXED
    )
    spreads: BoolProperty(
        name="Word Spreads",
        description="Once one notices it, all react. Otherwise only those who notice do",
        default=True,
        **FIXED,
    )
    duration: IntProperty(
        name="Duration", description="Frames until they carry on. 0 is to the end", **FRAMES
    )
    source: _object("Source", "Where it happens. The reaction ripples out from here")
    ripple: FloatProperty(
        name="Ripple",
        description="How fast the news spreads from the Source. At 0 it is everywhere at once",
        default=12,
        **SPEED,
    )
    delay: IntProperty(
        name="Delay",
        description="Frames that one takes to react, on average. Each has its own",
        default=10,
        **FRAMES,
    )
    reactions: CollectionProperty(
        name="Reactions", description="What they do, in order", type=OffbookReaction, **LIST
    )
    active_reaction: IntProperty(name="Reaction", description="The one shown below", **HIDDEN)


class GroupSettings(AudienceSettings, FormationSettings, TeamSettings):
    groups: CollectionProperty(
        name="Groups", description="Named parts of the crowd", type=OffbookGroup, **LIST
    )
    active_group: IntProperty(name="Group", description="The group shown below", **HIDDEN)
    places: _collection("Shared Places", "Shared out among the groups that have no stops")
    emotion: EnumProperty(
        name="Emotion", description="How its members feel between events", items=EMOTIONS, **FIXED
    )
    accompanied: FloatProperty(
        name="In Company", description="The share of walkers who go in twos and threes", **PERCENT
    )
    chatting: FloatProperty(name="Chatting", description="The share who stand and talk", **PERCENT)
    phoning: FloatProperty(
        name="On the Phone", description="The share who stand and make a call", **PERCENT
    )
    sitting: FloatProperty(
        name="Sitting", description="The share who sit, as far as there are Seats", **PERCENT
    )
    seats: _collection(
        "Seats",
        "Benches and chairs for those who sit, or an audience's faces or rows",
    )
    entrances: _collection("Entrances", "Places or empties at which members appear")
    exits: _collection("Exits", "Places or empties that members make for, and vanish at")
    entry_rate: FloatProperty(
        name="Per Minute",
        description="How many enter each minute. At 0, one enters for each who leaves",
        min=0,
        max=600_000,
        soft_max=2000,
        precision=0,
        step=1000,
        **FIXED,
    )
    stream_width: FloatProperty(
        name="Width", description="Of the stream along this curve", default=3, **LENGTH
    )
    oncoming: FloatProperty(
        name="Oncoming", description="The share who walk the curve from its end", **PERCENT
    )


class EventSettings:
    events: CollectionProperty(
        name="Events", description="What characters and crowds react to", type=OffbookEvent, **LIST
    )
    active_event: IntProperty(name="Event", description="The event shown below", **HIDDEN)
    crowd_camera: PointerProperty(
        name="Camera",
        description="Crowds keep out of its lens, and appear and vanish only where it cannot see",
        type=bpy.types.Object,
        **FIXED,
    )
    lens_room: FloatProperty(
        name="Room", description="How far members keep from the camera", default=1.5, **LENGTH
    )
    clear_heroes: BoolProperty(
        name="Keep Heroes Clear",
        description="Members pass behind the heroes, and not between them and the camera",
        **FIXED,
    )
    modules: StringProperty(
        name="Modules",
        description="Names of the modules to run, between commas. A script registers them",
        **FIXED,
    )


CLASSES = (OffbookStop, OffbookGroup, OffbookReaction, OffbookEvent)
