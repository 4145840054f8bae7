"""The settings that live in the .blend. Names and enum numbers here can never change."""

import math
from typing import Any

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

from ...core.acting import ACTIONS
from ...core.acting.action import BODY_PARTS, Kind
from ...core.minds.goals.kinds import GOAL_KINDS
from ...core.perform.skeleton.slots import label_of
from ...core.world.feelings import CALM, FEELINGS, PLAIN
from ...core.world.messages import Level, Remedy
from ...core.world.tracks import Locomotion
from ...core.world.walks import WALKS
from ..rigs.skeleton_map import PICKABLE, setting_of
from .crowds.set_pieces import FightSettings
from .crowds.settings import CrowdSettings
from .director import settings as director
from .ground.settings import GroundSettings, OffbookMaterial
from .groups import settings as groups
from .options import FIXED, HIDDEN, LENGTH, LIST, SPEED
from .programs.settings import OffbookProgramSetting, ProgramSettings
from .scripts import settings as scripts
from .stories.blocking import BlockingSettings
from .stories.settings import OffbookDraft, OffbookStoryLine, StorySettings, ThingSettings
from .stories.speech_settings import OffbookRecording, OffbookVoice, SpeechSettings
from .tables.settings import EmitterSettings
from .takes.settings import OffbookBeat, OffbookFound, OffbookNote, OffbookTake, TakeSettings

ROLES = [
    ("AUTO", "Automatic", "Its parent's or collection's role, or else scenery", "RADIOBUT_OFF", 0),
    ("SCENERY", "Scenery", "Walked on where it can be, walked round elsewhere", "HOME", 1),
    ("OBSTACLE", "Obstacle", "Walked round and never walked on", "MESH_CONE", 2),
    ("PASSAGE", "Passage", "A box in which scenery does not block", "MESH_CUBE", 3),
    ("IGNORE", "Ignore", "Characters take no notice of it", "GHOST_DISABLED", 4),
    ("AGENT", "Agent", "Finds its own way to its goals", "OUTLINER_OB_ARMATURE", 5),
    ("HERO", "Hero", "Animated by hand. It is never changed, and agents make way", "SOLO_ON", 6),
    ("CROWD", "Crowd", "An area or a volume, filled with many characters", "COMMUNITY", 7),
    ("PLACE", "Place", "An area that characters can go into", "MESH_PLANE", 8),
    ("PROP", "Prop", "Can be picked up and carried, and is in nobody's way", "PACKAGE", 9),
    ("LANE", "Lane", "A curve that vehicles drive along, the way that it runs", "CURVE_PATH", 20),
    (
        "CROSSING",
        "Crossing",
        "An area where people cross the lanes, and vehicles stop",
        "ALIGN_JUSTIFY",
        21,
    ),
]
GOAL_ITEMS = [
    (identifier, kind.name.title(), kind.item.description, kind.item.icon, kind.item.number)
    for identifier, kind in GOAL_KINDS.items()
]
FORWARD_AXES = [
    ("AUTO", "Automatic", "The way its walk goes, or else -Y", 0),
    ("NEGATIVE_Y", "-Y", "As Blender's own characters face", 1),
    ("Y", "+Y", "Towards +Y", 2),
    ("X", "+X", "Towards +X", 3),
    ("NEGATIVE_X", "-X", "Towards -X", 4),
]
LOCOMOTION = [
    ("WALK", "Walk", "It goes on the ground", Locomotion.WALK.value),
    ("FLY", "Fly", "It goes through the air", Locomotion.FLY.value),
    ("SWIM", "Swim", "It goes through water", Locomotion.SWIM.value),
    (
        "DRIVE",
        "Drive",
        "It goes on wheels, keeps to lanes, and does nothing else",
        Locomotion.DRIVE.value,
    ),
]
WALK_ITEMS = [
    (name.upper(), name.title(), f"At {walk.pace:.0%} of its usual speed", number)
    for number, (name, walk) in enumerate(WALKS.items())
]
FEELING_ITEMS = [
    (name.upper(), name.title(), f"Its face, posture, walk and speech are {name}", number)
    for number, name in enumerate((CALM, *FEELINGS))
]
ACTION_ITEMS = [
    item
    for heading, kinds in {
        "Gestures": (Kind.GESTURE,),
        "Touching": (Kind.TOUCH,),
        "Whole Body": (Kind.WHOLE_BODY, Kind.POSTURE),
        "With a Partner": (Kind.PAIR, Kind.BESIDE),
    }.items()
    for item in (
        ("", heading, ""),
        *(
            (name.upper().replace(" ", "_"), name.title(), action.description, action.number)
            for name, action in sorted(ACTIONS.items())
            if action.kind in kinds
        ),
    )
]
BODY_PART_ITEMS = [
    (
        part.upper() or "AUTO",
        part.title() or "Automatic",
        f"The hand goes on the {part or 'usual place'}",
        number,
    )
    for number, part in enumerate(BODY_PARTS)
]
REMEDY_VALUES = 7


class OffbookGoal(FightSettings, bpy.types.PropertyGroup):
    kind: EnumProperty(name="Goal", description="What to do", items=GOAL_ITEMS, **FIXED)
    target: PointerProperty(
        name="Target", description="What the goal is about", type=bpy.types.Object, **FIXED
    )
    stops: PointerProperty(
        name="Stops",
        description="Objects to visit in order of name, instead of the target",
        type=bpy.types.Collection,
        **FIXED,
    )
    start_frame: IntProperty(
        name="Start Frame",
        description="Wait for this frame before starting. 0 starts when the goal before ends",
        **FIXED,
    )
    arrive_frame: IntProperty(
        name="Arrive Frame",
        description="Pace the walk to arrive on this frame. 0 arrives when it gets there",
        **FIXED,
    )
    duration: IntProperty(
        name="Duration",
        description="How many frames to keep it up. 0 goes on until the next goal's Start Frame",
        min=0,
        **FIXED,
    )
    distance: FloatProperty(
        name="Distance",
        description="How far behind to follow, or how far to flee or wander. 0 suits its size",
        **LENGTH,
    )
    speed: FloatProperty(
        name="Speed", description="For this goal alone. 0 is the agent's own", **SPEED
    )
    style: StringProperty(
        name="Style", description="How to move: a style's name, or several joined by +", **FIXED
    )
    action: EnumProperty(
        name="Action", description="What it acts", items=ACTION_ITEMS, default="SHRUG", **FIXED
    )
    body_part: EnumProperty(
        name="Body Part",
        description="Where the hand goes on the target's body or, with no target, on its own",
        items=BODY_PART_ITEMS,
        **FIXED,
    )
    laps: IntProperty(
        name="Laps",
        description="How many times to go round a closed curve",
        default=1,
        min=1,
        max=1000,
        **FIXED,
    )


class OffbookHandRange(bpy.types.PropertyGroup):
    start_frame: IntProperty(name="Start Frame", description="When your keys take over", **FIXED)
    end_frame: IntProperty(name="End Frame", description="When they hand back", **FIXED)
    blend: IntProperty(
        name="Blend",
        description="Frames before and after, over which the two motions are mixed",
        default=12,
        min=1,
        max=240,
        **FIXED,
    )


class OffbookClip(bpy.types.PropertyGroup):
    purpose: StringProperty(
        name="Purpose",
        description="What it is played for: idle, walk, run, sit, talk, or a word of your own",
        **FIXED,
    )
    action: PointerProperty(
        name="Action",
        description="The animation to play. It is never changed",
        type=bpy.types.Action,
        **FIXED,
    )
    speed: FloatProperty(
        name="Speed",
        description="How fast the clip covers the ground. 0 measures it from the feet",
        **SPEED,
    )
    sound: PointerProperty(
        name="Sound",
        description="Heard from the character each time that the clip starts or comes round",
        type=bpy.types.Sound,
        **FIXED,
    )
    measured_speed: FloatProperty(**HIDDEN)
    measured_for: StringProperty(**HIDDEN)


class OffbookSkeleton(bpy.types.PropertyGroup):
    __annotations__ = {
        setting_of(slot): StringProperty(
            name=label_of(slot), description="The bone that is this part of the body", **FIXED
        )
        for slot in PICKABLE
    } | {"found": StringProperty(**HIDDEN)}


class OffbookObject(
    ThingSettings,
    director.FilmedSettings,
    CrowdSettings,
    groups.GroupSettings,
    GroundSettings,
    EmitterSettings,
    ProgramSettings,
    bpy.types.PropertyGroup,
):
    role: EnumProperty(
        name="Role", description="The part that this object plays", items=ROLES, **FIXED
    )
    radius: FloatProperty(
        name="Radius", description="Half the body's width. 0 measures it", **LENGTH
    )
    height: FloatProperty(
        name="Height", description="The headroom it needs. 0 measures it", **LENGTH
    )
    speed: FloatProperty(
        name="Speed",
        description="How fast it goes. 0 takes it from its walk or its size, and lets it hurry",
        **SPEED,
    )
    walk: EnumProperty(
        name="Walk", description="The manner in which a humanoid walks", items=WALK_ITEMS, **FIXED
    )
    feeling: EnumProperty(
        name="Feeling",
        description="What a humanoid feels whenever nothing has stirred it",
        items=FEELING_ITEMS,
        **FIXED,
    )
    feeling_strength: FloatProperty(
        name="Strength",
        description="How much its feeling shows",
        subtype="FACTOR",
        default=PLAIN,
        min=0,
        max=1,
        **FIXED,
    )
    individuality: FloatProperty(
        name="Individuality",
        description="How much its walk and idle are its own. 0 plays its clips as they are",
        subtype="FACTOR",
        default=1,
        min=0,
        max=1,
        **FIXED,
    )
    skeleton: PointerProperty(
        name="Skeleton", description="On an armature: its map", type=OffbookSkeleton, **FIXED
    )
    forward: EnumProperty(
        name="Forward",
        description="Which way the model faces before it is turned",
        items=FORWARD_AXES,
        **FIXED,
    )
    step_height: FloatProperty(
        name="Step Height",
        description="The highest step it climbs, up to 45% of its height. 0 suits its size",
        **LENGTH,
    )
    max_slope: FloatProperty(
        name="Max Slope",
        description="The steepest ground it walks on",
        subtype="ANGLE",
        default=math.radians(45),
        min=math.radians(1),
        max=math.radians(65),
        **FIXED,
    )
    locomotion: EnumProperty(
        name="Moves By",
        description="The ways in which it gets about. With none chosen, its clips decide",
        items=LOCOMOTION,
        **{**FIXED, "options": {"ENUM_FLAG"}},
    )
    turning_circle: FloatProperty(
        name="Turning Circle",
        description="The width of the tightest circle that it can drive. Zero goes by its wheels",
        **LENGTH,
    )
    volume: PointerProperty(
        name="Stay Inside",
        description="A closed mesh that it does not fly or swim out of",
        type=bpy.types.Object,
        **FIXED,
    )
    noun: StringProperty(
        name="Noun",
        description="What tables and stories call it. If empty, that comes from its name",
        **FIXED,
    )
    table: PointerProperty(
        name="Table", description="The behavior table that it acts by", type=bpy.types.Text, **FIXED
    )
    story: PointerProperty(
        name="Story", description="This character's own lines", type=bpy.types.Text, **FIXED
    )
    program: PointerProperty(
        name="Program", description="The CML program that it plans by", type=bpy.types.Text, **FIXED
    )
    lock_motion: BoolProperty(
        name="Lock Motion",
        description="Keep its baked motion through later bakes. The others react to it",
        **FIXED,
    )
    goals: CollectionProperty(
        name="Goals", description="What it does, in order", type=OffbookGoal, **LIST
    )
    hand_ranges: CollectionProperty(
        name="By Hand", description="When it follows your own keys", type=OffbookHandRange, **LIST
    )
    active_goal: IntProperty(name="Goal", description="The goal shown below", **HIDDEN)
    clips: CollectionProperty(
        name="Clips",
        description="The actions that it plays. With none listed, they are guessed",
        type=OffbookClip,
        **LIST,
    )
    active_clip: IntProperty(name="Clip", description="The clip shown below", **HIDDEN)
    identity: IntProperty(**HIDDEN)
    identity_name: StringProperty(**HIDDEN)


class OffbookCollection(bpy.types.PropertyGroup):
    role: EnumProperty(
        name="Role",
        description="The role of its objects whose own is Automatic",
        items=ROLES,
        **FIXED,
    )


class OffbookMessage(bpy.types.PropertyGroup):
    level: EnumProperty(
        items=[(level.name, level.name.title(), "", level.value) for level in Level]
    )
    text: StringProperty()
    object: PointerProperty(type=bpy.types.Object)
    member: IntProperty()
    frame: IntProperty()
    has_frame: BoolProperty()
    source: PointerProperty(type=bpy.types.Text)
    line: IntProperty()
    remedy: EnumProperty(
        items=[("NONE", "", "", 0), *((r.name, r.name, "", r.value) for r in Remedy)]
    )
    remedy_values: FloatVectorProperty(size=REMEDY_VALUES)


class OffbookScene(
    StorySettings,
    BlockingSettings,
    SpeechSettings,
    scripts.ScriptSettings,
    TakeSettings,
    director.DirectorSettings,
    groups.EventSettings,
    bpy.types.PropertyGroup,
):
    seed: IntProperty(
        name="Seed", description="Another number gives other random choices", min=0, **FIXED
    )
    story: PointerProperty(
        name="Story", description="What happens, in English", type=bpy.types.Text, **FIXED
    )
    preview_drop: PointerProperty(
        name="Drop",
        description="The prop that Ctrl+click drops in the live preview. If empty, what an "
        "emitter scatters, or else a crumb of feed",
        type=bpy.types.Object,
        **FIXED,
    )
    pre_roll: IntProperty(
        name="Pre-roll",
        description="Frames to act before the shot starts, so that it opens with everyone moving",
        min=0,
        soft_max=250,
        **FIXED,
    )
    messages: CollectionProperty(type=OffbookMessage, **HIDDEN)
    active_message: IntProperty(name="Message", description="The message shown below", **HIDDEN)
    blemishes: CollectionProperty(type=OffbookMessage, **HIDDEN)
    active_blemish: IntProperty(name="Blemish", **HIDDEN)
    format: IntProperty(**HIDDEN)


CLASSES = (
    OffbookDraft,
    OffbookStoryLine,
    OffbookVoice,
    OffbookRecording,
    OffbookProgramSetting,
    OffbookFound,
    OffbookNote,
    OffbookBeat,
    OffbookTake,
    *director.CLASSES,
    *groups.CLASSES,
    *scripts.CLASSES,
    OffbookGoal,
    OffbookHandRange,
    OffbookClip,
    OffbookSkeleton,
    OffbookObject,
    OffbookCollection,
    OffbookMaterial,
    OffbookMessage,
    OffbookScene,
)
OWNERS: dict[Any, Any] = {
    bpy.types.Object: OffbookObject,
    bpy.types.Collection: OffbookCollection,
    bpy.types.Material: OffbookMaterial,
    bpy.types.Scene: OffbookScene,
}


def attach() -> None:
    for owner, group in OWNERS.items():
        owner.offbook = PointerProperty(type=group, override={"LIBRARY_OVERRIDABLE"})


def detach() -> None:
    for owner in OWNERS:
        del owner.offbook
