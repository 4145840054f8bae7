"""The settings of stories. Their names and numbers are stored in users' files, and never change."""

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

from ....core.minds.story.composing import FORMS, Form
from ....core.world.semantics import CLOSE, QUANTITIES
from ..options import FIXED, FOLDER, HIDDEN, LENGTH

COLOUR_NUMBERS = {"red": 1, "orange": 2, "yellow": 3, "green": 4, "cyan": 5, "blue": 6}
COLOUR_NUMBERS |= {"purple": 7, "pink": 8, "brown": 9, "white": 10, "grey": 11, "black": 12}
SHAPE_NUMBERS = {"round": 1, "square": 2, "rectangular": 3, "oval": 4}
DEGREE = "How far into that part of the room: strict, proximate or near. Empty tries each in turn"
PRONOUN_NUMBERS = {"he": 1, "she": 2, "they": 3, "it": 4}


def form_identifier(form: Form) -> str:
    return form.label.upper().replace(" ", "_")


def _choice(name: str, automatic: str, numbers: dict[str, int]) -> Any:
    items = [
        (word.upper(), word.title(), f"Stories call it '{word}'", n) for word, n in numbers.items()
    ]
    description = f"The {name.lower()} that stories know it by"
    items.insert(0, ("AUTO", "Automatic", automatic, 0))
    return EnumProperty(name=name, description=description, items=items, **FIXED)


def _quantity(words: str) -> Any:
    description = f"How many things '{words}' asks for"
    return IntProperty(
        name=words.title(), description=description, default=QUANTITIES[words], min=1, **FIXED
    )


def _cells(name: str, way: str) -> Any:
    description = (
        f"How many 1 m cells a corner, an end or a side reaches {way} the room. "
        "0 takes one for every 4 m"
    )
    return IntProperty(name=name, description=description, min=0, soft_max=10, **FIXED)


class OffbookStoryLine(bpy.types.PropertyGroup):
    """What the last check or bake found for one line. Its name is the line's text."""

    source: PointerProperty(type=bpy.types.Text)
    line: IntProperty()
    refers_to: StringProperty()
    """Names of objects, one to a line."""
    is_prose: BoolProperty()
    """It is not acted as typed, but as `reading` has it. That is empty if it is passed over."""
    reading: StringProperty()
    left_out: StringProperty()
    has_problem: BoolProperty()
    was_acted: BoolProperty()
    first_frame: IntProperty()
    last_frame: IntProperty()


def _field(name: str, description: str, default: str = "") -> Any:
    return StringProperty(name=name, description=description, default=default, **HIDDEN)


class OffbookDraft(bpy.types.PropertyGroup):
    """The sentence builder's fields."""

    when: _field("When", "Empty follows the line before. Or: Meanwhile, At frame 120")
    who: _field("Who", "The character or the crowd that does it")
    verb: EnumProperty(
        name="Does",
        description="What is done",
        items=[(form_identifier(f), f.label, f.pattern, number) for number, f in enumerate(FORMS)],
        **HIDDEN,
    )
    which: _field("Which", "Which ones, or how many", "the")
    look: _field("Look", "A colour or a shape, if it matters")
    thing: _field("Thing", "A noun, or an object's name")
    relation: _field("That Is", "How it stands to the landmark", "on")
    landmark: _field("Landmark", "What it is on, in or near, if that matters")
    landmark_which: _field("Which One", "Whether one landmark is meant, or any will do", "the")
    landmark_look: _field("Its Look", "The landmark's colour or shape, if it matters")
    second_relation: _field(
        "And Is", "How it stands to a second landmark. And: as to the first", "and"
    )
    second_landmark: _field("Second", "Another landmark, if one is not enough")
    area: _field("Found In", "The room or the part of a room that it is in, if that matters")
    degree: _field("How Exactly", DEGREE)
    place: _field("Where", "A thing, a room, or a part of a room")
    place_degree: _field("How Exactly", DEGREE)
    whom: _field("Whom", "Another character")
    words: _field("Words", "What is said")
    clip: _field("Clip", "One of the character's clips")
    seconds: FloatProperty(
        name="Seconds", description="How long", default=2, min=0, unit="TIME_ABSOLUTE", **HIDDEN
    )


class ThingSettings:
    colour: _choice(
        "Colour", "From its name, or the material that covers most of it", COLOUR_NUMBERS
    )
    shape: _choice("Shape", "From its name, or its outline seen from above", SHAPE_NUMBERS)
    pronoun: _choice("Pronoun", "Guessed from its name and its noun", PRONOUN_NUMBERS)
    owner: PointerProperty(
        name="Owner",
        description="Whose it is. If empty, a name such as Mia's Cup tells",
        type=bpy.types.Object,
        **FIXED,
    )
    rests_on: PointerProperty(
        name="On or In",
        description="What it starts on or in. If empty, its place in the set tells",
        type=bpy.types.Object,
        **FIXED,
    )
    region_width: _cells("Corner Width", "across")
    region_length: _cells("Corner Length", "along")


class StorySettings:
    recordings: StringProperty(
        name="Recordings",
        description="A folder of sound files, which go with the spoken lines in order of name",
        **FIXED | FOLDER,
    )
    use_subtitles: BoolProperty(
        name="Subtitles",
        description="Also make a scene that renders this one with what is said written over it",
        **FIXED,
    )
    close_to: FloatProperty(
        name="Near",
        description="The widest gap between things that are near, behind or beside each other",
        default=CLOSE,
        **LENGTH,
    )
    quantity_a_lot_of: _quantity("a lot of")
    quantity_many: _quantity("many")
    quantity_several: _quantity("several")
    quantity_a_few: _quantity("a few")
    quantity_a_couple: _quantity("a couple")
    quantity_any: _quantity("any")
    draft: PointerProperty(type=OffbookDraft)
    story_lines: CollectionProperty(type=OffbookStoryLine, **HIDDEN)
    active_story_line: IntProperty(name="Line", description="The line that is shown", **HIDDEN)
