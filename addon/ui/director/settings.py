"""The director's settings. Names and enum numbers here can never change."""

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

from ....core.camera import Taste
from ....core.camera.shots import HALFWAY
from ....core.camera.vocabulary import BROKEN, Fragment, Placement, Size, Term
from ..options import FIXED, HIDDEN, LENGTH, LIST

USUAL = Taste()
LENS: dict[str, Any] = {**FIXED, "min": 8, "max": 600, "subtype": "DISTANCE_CAMERA"}


def items_of(kind: type[Term]) -> list[tuple[str, str, str, int]]:
    return [(term.name, term.label.capitalize(), "", term.value) for term in kind]


class OffbookShot(bpy.types.PropertyGroup):
    first: IntProperty(name="First Frame", description="Where the shot begins", **FIXED)
    last: IntProperty(name="Last Frame", description="The last frame that it shows", **FIXED)
    camera: PointerProperty(
        name="Camera", description="What it is seen through", type=bpy.types.Object, **FIXED
    )
    subject: StringProperty(name="Subject", description="Whom it is of", **FIXED)
    other: StringProperty(name="Other", description="Whom the subject is dealing with", **FIXED)
    size: EnumProperty(name="Size", description="How close it is", items=items_of(Size), **FIXED)
    placement: EnumProperty(
        name="Placement", description="Where the camera is", items=items_of(Placement), **FIXED
    )
    fragment: EnumProperty(
        name="Move", description="How the camera moves", items=items_of(Fragment), **FIXED
    )
    reason: StringProperty(name="Reason", description="Why the director chose it", **FIXED)
    broken: EnumProperty(
        name="Broken Rules",
        description="The rules that could not be kept",
        items=[(rule.name, text, "", 1 << rule.value) for rule, text in BROKEN.items()],
        **{**FIXED, "options": {"ENUM_FLAG"}},
    )
    locked: BoolProperty(
        name="Lock Shot", description="Keep this shot when the scene is filmed again", **FIXED
    )
    key: PointerProperty(type=bpy.types.Object, **HIDDEN)
    fill: PointerProperty(type=bpy.types.Object, **HIDDEN)
    rim: PointerProperty(type=bpy.types.Object, **HIDDEN)
    by_marker: BoolProperty(**HIDDEN)
    ties: StringProperty(**HIDDEN)
    turned_down: StringProperty(**HIDDEN)
    is_sized: BoolProperty(**HIDDEN)
    digest: StringProperty(**HIDDEN)
    telling: FloatProperty(default=HALFWAY, min=0, max=1, **HIDDEN)


class OffbookCameraEvent(bpy.types.PropertyGroup):
    who: StringProperty(
        name="When",
        description='A character, a crowd or a noun. "agent" is any character, "group" any crowd',
        **FIXED,
    )
    relation: EnumProperty(
        name="Is",
        description="What the camera waits for",
        items=[
            ("NEAR", "Near", "Within the distance", 0),
            ("FAR", "Far From", "Further off than the distance", 1),
        ],
        **FIXED,
    )
    whom: StringProperty(
        name="What",
        description='A character, a crowd, a place or a noun, or "agent", "group" or "place"',
        **FIXED,
    )
    distance: FloatProperty(
        name="Distance", description="Between the two. 0 is 2 m for near, 10 m for far", **LENGTH
    )


class FilmedSettings:
    """Of an object."""

    importance: FloatProperty(
        name="Importance",
        description="How much the director cares about it. At 0 it is filmed only when it speaks",
        default=1.0,
        min=0,
        soft_max=3,
        max=10,
        **FIXED,
    )


class DirectorSettings:
    """Of a scene."""

    use_director: BoolProperty(
        name="Director", description="Choose cameras and cuts whenever the scene is baked", **FIXED
    )
    film_style: EnumProperty(
        name="Style",
        description="How the scene is covered and cut",
        items=[
            ("CLASSICAL", "Classical", "A master, matched singles and inserts, on a tripod", 0),
            ("HANDHELD", "Handheld", "Closer and quicker, from a camera that sways and follows", 1),
            ("MULTI_CAMERA", "Multi-Camera", "A row of cameras on the set's open side", 2),
        ],
        **FIXED,
    )
    shot_length: FloatProperty(
        name="Pace",
        description="The usual length of a shot",
        default=USUAL.shot_length,
        min=1.5,
        soft_max=8,
        max=20,
        precision=2,
        subtype="TIME_ABSOLUTE",
        unit="TIME_ABSOLUTE",
        **FIXED,
    )
    closeness: FloatProperty(
        name="Closeness",
        description="From -1, which makes every shot a size wider, to 1, a size closer",
        min=-1,
        max=1,
        **FIXED,
    )
    camera_movement: FloatProperty(
        name="Movement",
        description="At 0 the camera never moves. At 1 it pans, tracks and follows when it can",
        default=USUAL.movement,
        min=0,
        max=1,
        subtype="FACTOR",
        **FIXED,
    )
    shortest_lens: FloatProperty(
        name="Shortest Lens", description="The widest to use", default=USUAL.lenses[0], **LENS
    )
    longest_lens: FloatProperty(
        name="Longest Lens", description="The narrowest to use", default=USUAL.lenses[1], **LENS
    )
    use_lights: BoolProperty(
        name="Light the Shots",
        description="Add a key, a fill and a rim to each shot. Your own lights stay as they are",
        **FIXED,
    )
    camera_script: PointerProperty(
        name="Idioms",
        description="A text with your own idioms, and events to watch for",
        type=bpy.types.Text,
        **FIXED,
    )
    camera_program: PointerProperty(
        name="Program",
        description="A camera that reasons, in CML. It films the talk in place of the idioms",
        type=bpy.types.Text,
        **FIXED,
    )
    camera_events: CollectionProperty(
        name="Events", description="What the camera looks out for", type=OffbookCameraEvent, **LIST
    )
    active_camera_event: IntProperty(name="Event", description="The event shown below", **HIDDEN)
    shots: CollectionProperty(
        name="Shots", description="The last filming, in order", type=OffbookShot, **LIST
    )
    dormant_shots: CollectionProperty(type=OffbookShot, **HIDDEN)
    continuity: StringProperty(**HIDDEN)
    active_shot: IntProperty(name="Shot", description="The shot shown below", **HIDDEN)
    own_camera: PointerProperty(type=bpy.types.Object, **HIDDEN)


CLASSES = (OffbookShot, OffbookCameraEvent)
