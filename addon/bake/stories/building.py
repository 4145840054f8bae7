"""Builds a stage set for a story's one room, where the scene has no set of its own."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.minds.story.syntax import Declaration, Script
from ....core.sets.layout import Layout
from ....core.sets.pieces import Spot, needs_of
from ....core.vocabulary.nouns import Nouns, words_of
from ....core.world.arrays import direction_of, left_of
from ...models import interiors, shells
from ...models.model import about
from ...ownership import Kind, Transaction, key_of, owned

PART = "part of a set"
"""Begins the key of a stand-in that is made with the room, and is declared by no line."""
IN_LINE = 0.9  # the cosine of the angle between a door and its wall
HEDGE_LENGTH = 3.2  # metres
GROUNDS = {"street": "Paving", "courtyard": "Paving", "terrace": "Paving", "beach": "Linen"}


class Side(NamedTuple):
    name: str
    heading: float
    """Of its face."""


class Sun(NamedTuple):
    name: str
    strength: float
    turn: tuple[float, float, float]
    casts_shadows: bool


SIDES = Side("Rear", -math.pi / 2), Side("Left", math.pi), Side("Right", 0.0)
SUNS = (
    Sun("Key Sun", 2.2, (0.7, 0, -0.5), casts_shadows=True),
    Sun("Fill Sun", 1.0, (1.25, 0, 0.7), casts_shadows=False),
    Sun("Back Sun", 0.7, (1.1, 0, -2.2), casts_shadows=False),
)


def is_exterior(noun: str) -> bool:
    return "exterior" in Nouns().kinds_of(noun)


def implied_by(script: Script, room: Declaration) -> list[Declaration]:
    """The doors, seats and tops that a set needs, though no line declares them."""
    nouns = Nouns(script.kinds)
    kinds = [nouns.kinds_of(nouns.most_exact(each.noun, each.name)) for each in script.declarations]
    return [Declaration(room.line, *need) for need in needs_of(kinds, is_exterior(room.noun))]


def build_shell(
    room: Any,
    layout: Layout,
    doors: list[Spot],
    has_a_facade: bool,
    scale: float,
    undo: Transaction,
) -> None:
    """Out of doors there is a wall only if something needs one, and hedges hide the wings."""
    x, y = (about(metres) for metres in layout.size.tolist())
    is_outside, wanted = is_exterior(room.offbook.noun), set[Any]()
    with undo.adding():
        undo.update(room, "data", interiors.outline(room.name, x, y))
        paint = next((GROUNDS[word] for word in words_of(room.name) if word in GROUNDS), "Lawn")
        name, mesh = (
            ("Ground", shells.ground(paint)) if is_outside else ("Floor", shells.floor(x, y))
        )
        wanted.add(_part(room, name, mesh, (0, 0), 0, scale, undo))
        for side in SIDES:
            ahead = direction_of(np.array(side.heading))
            at = tuple(-ahead * layout.size / 2)
            for name, mesh in _along(side, layout, doors, is_outside, has_a_facade):
                turn = side.heading + math.pi / 2
                wanted.add(_part(room, f"{side.name} {name}", mesh, at, turn, scale, undo))
    if not any(obj.type == "LIGHT" and not undo.owns(obj) for obj in undo.scene.objects):
        wanted.update(_sun(room, sun, undo) for sun in SUNS)
    undo.discard(set(parts_of_the_set(undo)) - wanted)
    for obj in set(parts_of_the_set(undo)) - wanted:
        undo.update(obj, "offbook.role", "IGNORE")


def parts_of_the_set(undo: Transaction) -> list[Any]:
    return [obj for obj in owned(undo.scene, Kind.STAND_IN) if key_of(obj).startswith(PART)]


def _along(
    side: Side, layout: Layout, doors: list[Spot], is_outside: bool, has_a_facade: bool
) -> Iterator[tuple[str, Any]]:
    is_rear = side is SIDES[0]
    along = left_of(direction_of(np.array(side.heading)))
    span = about(abs(float(along @ layout.size)))
    if is_rear:  # it closes the corners
        span = about(layout.size[0] + 2 * (shells.PASSAGE + 2 * interiors.PARTITION))
    if is_outside and not is_rear:
        yield "Hedge", shells.hedge(about(HEDGE_LENGTH))
    elif has_a_facade or not is_outside:
        own = [
            float(along @ door[:2])
            for door in doors
            if math.cos(door.heading - side.heading) > IN_LINE
        ]
        paints = ("Clay", "Paving") if is_outside else ("Plaster", "Sage")
        yield "Wall", shells.wall(span, own, *paints)
        yield "Wings", shells.passage(span)


def _part(
    room: Any,
    name: str,
    mesh: Any,
    at: tuple[float, ...],
    turn: float,
    scale: float,
    undo: Transaction,
) -> Any:
    obj = undo.find(Kind.STAND_IN, f"{PART} {name}") or _new(room, name, mesh, undo)
    undo.update(obj, "data", mesh)
    undo.update(
        obj,
        "location",
        [room.location.x + at[0] / scale, room.location.y + at[1] / scale, room.location.z],
    )
    undo.update(obj, "rotation_euler", (0, 0, turn))
    undo.update(obj, "scale", (1 / scale,) * 3)
    return obj


def _sun(room: Any, sun: Sun, undo: Transaction) -> Any:
    if obj := undo.find(Kind.STAND_IN, f"{PART} {sun.name}"):
        return obj
    light = undo.add(bpy.data.lights.new(sun.name, "SUN"))
    light.energy, light.use_shadow, light.angle = sun.strength, sun.casts_shadows, math.radians(12)
    obj = _new(room, sun.name, light, undo)
    obj.rotation_euler, obj.location.z = sun.turn, 2 * shells.HEIGHT
    return obj


def _new(room: Any, name: str, data: Any, undo: Transaction) -> Any:
    obj = undo.add(bpy.data.objects.new(name, data), Kind.STAND_IN, f"{PART} {name}")
    room.users_collection[0].objects.link(obj)
    return obj
