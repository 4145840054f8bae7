"""A plain drawing-room that has whatever things and people a labelled direction asks for."""

import math
from itertools import count, cycle

import bpy
from story_staging import person, room, thing

from offbook.addon.models import furniture, interiors

WIDTH, DEPTH, HEIGHT, WALL, DOORWAY = 9.0, 8.0, 2.6, 0.1, 1.0
TABLE, TABLE_TOP = (4.5, 3.0), 0.76
OPEN_BOX, BOX_FLOOR = (0.5, 0.45), 0.05
DOORS = ((4.5, DEPTH, 0), (0, 4.0, 90), (WIDTH, 4.0, 90))
"""Each one's middle and turn. The first leads to the hall."""
BEYOND = ((0, DEPTH, WIDTH, DEPTH + 4), (-6, 0, 0, DEPTH), (WIDTH, 0, WIDTH + 6, DEPTH))
AT_THE_TABLE = ((3.3, 3.0, 90), (5.7, 3.0, -90), (4.5, 2.1, 180), (4.5, 3.9, 0))
BY_THE_WALLS = ((1.8, 7.4, 0), (7.2, 7.4, 0), (0.6, 1.8, 90), (8.4, 1.8, -90), (0.6, 6.0, 90))
BY_THE_WALLS += ((8.4, 6.0, -90), (2.6, 0.6, 180), (6.4, 0.6, 180))
MARKS = ((2.8, 5.2, 0), (6.2, 5.2, 180), (2.2, 3.9, 0), (6.9, 3.9, 180), (3.6, 6.2, -90))
SIZES = {
    "sideboard cabinet stove fireplace fire hearth piano sink dresser": (1.2, 0.5, 0.9),
    "bookcase shelf shelves wardrobe closet whatnot etagere": (1.0, 0.4, 1.7),
    "bench": (1.5, 0.4, 0.45),
    "bed car wagon cart": (2.0, 1.0, 0.5),
    "footstool stool step steps stairs trunk tub": (0.5, 0.5, 0.4),
    "rug hearthrug carpet mat": (1.4, 1.0, 0.01),
    "tree post pillar stand": (0.3, 0.3, 2.0),
}
SIZE_OF = {noun: size for nouns, size in SIZES.items() for noun in nouns.split()}
MODELS = {
    **dict.fromkeys(("chair", "armchair", "rocker", "seat"), interiors.chair),
    **dict.fromkeys(("sofa", "settee", "couch", "ottoman"), lambda: furniture.sofa("Clay")),
    **dict.fromkeys(("table", "desk", "workbench", "counter"), interiors.table),
    "cupboard": interiors.cupboard,
}
ON_A_WALL = {"window", "curtain", "curtains", "mirror", "wall", "hook", "peg", "pane"}


def build(cast: list[str], things: list[str]) -> None:
    """`Name/she@hall` begins in the hall, `Name#` is a room, and `Name@in` is in the last thing."""
    rooms = [name[:-1] for name in things if name.endswith("#") and name != "Hall#"]
    doors = [name for name in things if _noun(name) in {"door", "doors", "doorway"}]
    _house(["Hall", *rooms], doors or ["Door"])
    _furnish([name for name in things if name not in doors and not name.endswith("#")])
    for number, (member, (x, y, facing)) in enumerate(zip(cast, cycle(MARKS), strict=False)):
        name, _, pronoun = member.removesuffix("@hall").partition("/")
        at = (2.5 + number, DEPTH + 2) if member.endswith("@hall") else (x, y)
        person(name, at, facing, variant=number).offbook.pronoun = pronoun.upper()


def _noun(name: str) -> str:
    return name.partition("@")[0].replace("-", " ").split()[-1].lower()


def _model(name: str, mesh: object, x: float, y: float, turn: float) -> None:
    obj = bpy.data.objects.new(name, mesh)
    obj.location, obj.rotation_euler.z = (x, y, 0), math.radians(turn)
    bpy.context.scene.collection.objects.link(obj)


def _house(rooms: list[str], doors: list[str]) -> None:
    thing("Floor", (WIDTH / 2, DEPTH / 2 + 2, -WALL), (WIDTH + 12, DEPTH + 4, WALL))
    outlines = ((0, 0, WIDTH, DEPTH), *BEYOND)
    for name, (x, y, far_x, far_y) in zip(["Room", *rooms], outlines, strict=False):
        room(name, [(x, y), (far_x, y), (far_x, far_y), (x, far_y)])
    for number, (x, y, turn) in enumerate(DOORS):
        gap = DOORWAY * (number < max(len(rooms), len(doors)))
        length = ((DEPTH if turn else WIDTH) - gap) / 2
        for side in (-1, 1):
            off = side * (gap + length) / 2
            thing("Wall", (x, y + off) if turn else (x + off, y), (length, WALL, HEIGHT), turn=turn)
        if number < len(doors) and _noun(doors[number]) != "doorway":
            thing(doors[number], (x, y), (DOORWAY - 0.04, 0.04, 2.0), turn=turn)
        elif number < len(doors):
            _model(doors[number], None, x, y, turn)


def _furnish(things: list[str]) -> None:
    _model("Table", interiors.table("Oak", 1.4, 0.8), *TABLE, 0)
    chairs, walls, hung, laid = cycle(AT_THE_TABLE), cycle(BY_THE_WALLS), count(), count()
    last = (*TABLE, TABLE_TOP)
    for entry, following in zip(things, [*things[1:], ""], strict=False):
        (name, _, where), noun = entry.partition("@"), _noun(entry)
        if following.endswith("@in") and where != "in" and name != "Table":
            x, y, turn = next(walls)  # so that a hand can get at what is inside
            _model(name, interiors.open_box(name, "Oak", *OPEN_BOX), x, y, turn)
            last = x, y, BOX_FLOOR
        elif name == "Table":
            last = (*TABLE, TABLE_TOP)
        elif noun in MODELS:
            x, y, turn = next(chairs if noun == "chair" and where != "corner" else walls)
            _model(name, MODELS[noun](), x, y, turn)
            last = x, y, TABLE_TOP
        elif noun in SIZE_OF:
            x, y, turn = next(walls)
            thing(name, (x, y), SIZE_OF[noun], turn=turn)
            last = x, y, SIZE_OF[noun][2]
        elif noun in ON_A_WALL:
            thing(name, (3.2 + 2.6 * (next(hung) % 2), DEPTH - WALL, 0.9), (1.2, 0.06, 1.3))
        elif where == "hang":
            thing(name, (*TABLE, 2.1), (0.3, 0.3, 0.3))
        else:
            number = next(laid)
            x, y, z = last if where in {"in", "on"} else (*TABLE, TABLE_TOP)
            across = (0, 0.2, -0.2, 0.4, -0.4)[number % 5] * (0.5 if where else 1)
            thing(name, (x + across, y, z), (0.1, 0.08, 0.1))
