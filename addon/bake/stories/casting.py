"""Adds to the scene what a story's header declares, and takes it away again."""

from typing import Any

import bpy
from mathutils import Matrix, Vector

from ....core.minds.story.syntax import Declaration, Script
from ....core.vocabulary.nouns import Nouns, squashed
from ....core.world.messages import OffbookError
from ....core.world.semantics import Sort, Thing
from ....core.world.spelling import without_number
from ... import baked
from ...cast import build_character
from ...models.catalogue import mesh_for
from ...models.interiors import outline
from ...models.model import about
from ...ownership import Kind, Transaction, changed_with_data, owned, users_of
from ...rigs.record import performance_edited
from ...scene.stories.things import LAID_OUT
from .building import implied_by
from .stand_ins import kind_for, variants_for

COLLECTION = "Offbook Stand-Ins"
MOST_STAND_INS = 300
ROOM_SIZE, ROOM_MARGIN = 6.0, 1.5  # metres
FLOOR_THICKNESS, NARROWEST_FLOOR = 0.6, 2.5  # metres


def declared_in(script: Script, things: tuple[Thing, ...]) -> dict[str, Declaration]:
    """By plain name. A room that something is placed in by numbers need not be declared."""
    rooms = [Declaration(p.line, "room", p.landmark) for p in script.placements if p.offsets]
    room = _room_to_build(script, things)
    implied = implied_by(script, room) if room else []
    return {squashed(each.name): each for each in (*implied, *rooms, *script.declarations)}


def add_stand_ins(
    scene: Any, script: Script, things: tuple[Thing, ...], scale: float, undo: Transaction
) -> list[Any]:
    known = set[str]().union(*map(names_of, scene.objects))
    declared = declared_in(script, things)
    lacking = [each for name, each in declared.items() if name not in known]
    if len(lacking) > MOST_STAND_INS:
        raise OffbookError(
            f"The story declares {len(lacking):,} things that the scene lacks, and the limit is "
            f"{MOST_STAND_INS}. Model some of them, or use a crowd."
        )
    if not lacking:
        return []
    with undo.adding():
        return _add(scene, lacking, script, things, scale, undo)


def _room_to_build(script: Script, things: tuple[Thing, ...]) -> Declaration | None:
    """A story's one room, if it is built already, or if the scene has no Place and no floor."""
    nouns = Nouns(script.kinds)
    rooms = [each for each in script.declarations if "room" in nouns.kinds_of(each.noun)]
    if len(rooms) != 1 or any(each.offsets for each in script.placements):
        return None
    own = [
        thing for thing in things if squashed(without_number(thing.name)) == squashed(rooms[0].name)
    ]
    if own:
        return rooms[0] if own[0].has_walls and own[0].is_stand_in else None
    theirs = tuple(thing for thing in things if not thing.is_stand_in)
    has_a_set = any(t.sort == Sort.ROOM for t in theirs) or _floor_of_the_set(script, theirs)
    return None if has_a_set else rooms[0]


def _add(
    scene: Any,
    lacking: list[Declaration],
    script: Script,
    things: tuple[Thing, ...],
    scale: float,
    undo: Transaction,
) -> list[Any]:
    collection, nouns, added = undo.collection(COLLECTION), Nouns(script.kinds), []
    edges = [t.centre[0] + t.half[:2].max() for t in things if t.sort == Sort.ROOM]
    east, to_build = max(edges, default=0.0), _room_to_build(script, things)
    floor = None if edges else _floor_of_the_set(script, things)
    variants = variants_for(_company(scene, script, nouns), nouns)
    for declaration in lacking:
        name, noun = declaration.name, nouns.most_exact(declaration.noun, declaration.name)
        if (namesake := bpy.data.objects.get(name)) and not namesake.users_scene:
            undo.change(namesake, "name", f"Deleted {name}")  # something still points at it
        if kind := kind_for(noun, nouns):
            with bpy.context.temp_override(scene=scene):
                obj = build_character(kind, collection, variants[squashed(name)])
            obj.offbook.role = "AGENT"
            undo.add(obj.children[0], Kind.STAND_IN).name = f"{name} Body"
        elif declaration == to_build:
            obj = _linked(collection, outline(name, about(ROOM_SIZE), about(ROOM_SIZE)))
            obj.offbook.role, obj.display_type, obj.hide_render = "PLACE", "WIRE", True
            obj[LAID_OUT] = ""
        elif "room" in nouns.kinds_of(noun) and floor is not None:
            obj = _room_over(floor, name, collection, scale)
            floor = None
        elif "room" in nouns.kinds_of(noun):
            width, depth = _room_size(script, name)
            obj = _linked(collection, outline(name, (0, width), (0, depth)))
            obj.offbook.role, obj.location.x, east = "PLACE", east / scale, east + width
        else:
            obj = _linked(collection, mesh_for(nouns.kinds_of(noun)))
        undo.add(obj, Kind.STAND_IN)
        obj.name, obj.offbook.noun = name, noun
        obj.scale /= scale
        added.append(obj)
    return added


def _company(scene: Any, script: Script, nouns: Nouns) -> list[tuple[str, str]]:
    """Nouns and names. A script's whole cast comes first, so that all its scenes dress alike."""
    home = scene.offbook.script_home
    cast = [(row.kind.lower(), row.name) for row in (home.offbook.script.cast if home else ())]
    own = {each.name: each.noun for each in script.declarations}
    cast = [(own.get(name, noun), name) for noun, name in cast] + [(own[k], k) for k in own]
    return [(nouns.most_exact(noun, name), name) for noun, name in cast]


def stand_ins_in(scene: Any) -> list[Any]:
    """Without the characters' bodies."""
    ours = owned(scene, Kind.STAND_IN)
    return [obj for obj in ours if not (obj.parent in ours and obj.parent.type == "ARMATURE")]


def names_of(obj: Any) -> set[str]:
    """The plain names that it answers to. Blender numbers one that another scene has too."""
    return {squashed(obj.name), squashed(without_number(obj.name))}


def dismiss(stand_ins: list[Any], undo: Transaction) -> None:
    """Those that the animator has worked on stay in the scene. The rest leave it at once."""
    users = users_of(undo.scene, owned(undo.scene, Kind.STAND_IN) if stand_ins else ())
    for obj in stand_ins:
        parts = [part for part in (obj, *obj.children) if part in users]
        is_used = any(not undo.owns(user) for part in parts for user in users[part])
        is_polished = baked.is_edited(obj) or performance_edited(obj)
        is_changed = any(map(changed_with_data, parts))
        if is_used or is_polished or is_changed:
            undo.leave(obj)
            for part in parts:
                undo.release(part)
        else:
            undo.update(obj, "offbook.role", "IGNORE")
            undo.discard(parts)


def _floor_of_the_set(script: Script, things: tuple[Thing, ...]) -> Thing | None:
    """The widest flat thing. A story that places things by numbers lays out its own rooms."""
    flat = [t for t in things if t.half[2] < FLOOR_THICKNESS / 2 and t.sort != Sort.CROWD]
    floors = [t for t in flat if 2 * t.half[:2].min() >= NARROWEST_FLOOR]
    if any(each.offsets for each in script.placements):
        return None
    return max(floors, key=lambda thing: thing.half[0] * thing.half[1], default=None)


def _room_over(floor: Thing, name: str, collection: Any, scale: float) -> Any:
    """An outline that gives the set a name, and does not show in it."""
    depth, width = (2 * floor.half[:2]).tolist()
    room = _linked(collection, outline(name, (0, depth), (0, width)))
    to_corner = Matrix.Rotation(floor.front, 3, "Z") @ Vector(floor.half * (-1, -1, 1))
    room.location = (Vector(floor.centre) + to_corner) / scale
    room.rotation_euler.z, room.offbook.role = floor.front, "PLACE"
    room.display_type, room.hide_render = "WIRE", True
    return room


def _room_size(script: Script, name: str) -> tuple[float, float]:
    offsets = [p.offsets for p in script.placements if squashed(p.landmark) == squashed(name)]
    width, depth = (
        max([ROOM_SIZE, *(each[axis] + ROOM_MARGIN for each in offsets if each)]) for axis in (0, 1)
    )
    return width, depth


def _linked(collection: Any, mesh: Any) -> Any:
    obj = bpy.data.objects.new(mesh.name, mesh)
    collection.objects.link(obj)
    return obj
