"""Puts things where a story's header says. Each remembers where the animator had it."""

from contextlib import suppress
from typing import Any

import numpy as np
from mathutils import Vector

from ....core.minds.story.header import placed
from ....core.minds.story.syntax import Placement
from ....core.orders.interactions.furniture import floors_in, tops_for
from ....core.vocabulary.nouns import Nouns
from ....core.vocabulary.referents import Refusal, Surroundings
from ....core.vocabulary.referents.relations import SIDES, offsets_and_gaps, spots_by
from ....core.world.arrays import Floats, angle_of, flat_distance
from ....core.world.semantics import Sort
from ....core.world.stage import Shape, Target
from ...ownership import Transaction
from ...scene.roles import Roles
from ...scene.stories.reading import Stories
from ...spatial.geometry import own_triangles
from ...spatial.stance import parent_space, stance_of

FLOOR_MARGIN = 0.7  # metres round whatever is stood on the floor
ON_A_TOP = 0.03
AT_ITS_FEET = 0.02  # of half a character's height, between its origin and its lowest point
ROW = np.array([(x, y, 0) for y in range(0, 12, 2) for x in (0, 2, -2, 4, -4, 6, -6)], dtype=float)
MOST_TRIED = 200
_PLACED = "offbook_placed"


def place_all(
    stories: Stories, roles: Roles, new: list[Any], depsgraph: Any, scale: float, undo: Transaction
) -> None:
    """New stand-ins that the header does not place are given free floor."""
    world = Surroundings(stories.semantics, Nouns(stories.script.kinds))
    asked: dict[int, tuple[Placement, int]] = {}
    for placement in stories.script.placements:
        with suppress(Refusal):  # the story's own messages report it
            thing, landmark = placed(placement, world)
            if landmark >= 0:
                asked[thing] = placement, landmark
    loose = [k for k, obj in enumerate(stories.objects) if obj in new and k not in asked]
    loose = [k for k in loose if world.sort[k] != Sort.ROOM]
    world.present[[*asked, *loose]] = False
    exact = [k for k in asked if asked[k][0].offsets]
    rest = sorted(asked.keys() - set(exact), key=lambda k: _depth(k, asked))
    for thing in (*exact, *loose, *rest):
        where, landmark = asked.get(thing, (None, next(iter(world.rooms[::-1]), -1)))
        top = stories.objects[landmark] if where else None
        points, margin = _candidates(world, thing, where, landmark, top, depsgraph, scale)
        obj = roles.root_of.get(stories.objects[thing], stories.objects[thing])
        was = _handle_of(world, thing, obj, scale)
        world.move(thing, _first_free(world, thing, landmark, points, margin))
        world.present[thing] = True
        if obj.library is None:
            _shift(obj, (world.base(thing) - was) / scale, undo)
        if where is None:
            obj.pop(_PLACED, None)  # no later bake finds it free floor, so none may put it back
        if obj in new and world.sort[thing] == Sort.CHARACTER and landmark >= 0:
            towards = world.centre[landmark] - world.centre[thing]
            obj.rotation_euler.z = float(angle_of(towards)) + np.pi / 2 if towards[:2].any() else 0
        depsgraph.update()


def put_back(objects: list[Any], undo: Transaction) -> None:
    """Whatever the animator has moved since stays where it is, and so does a duplicate."""
    names = {obj.name for obj in objects}
    for obj in objects:
        if _PLACED in obj and obj.library is None:
            record = obj[_PLACED].to_dict()
            undo.callback(obj.__setitem__, _PLACED, record)
            del obj[_PLACED]
            is_duplicate = record.get("name") in names - {obj.name}
            if np.allclose(obj.location, record["to"]) and not is_duplicate:
                undo.callback(setattr, obj, "location", list(obj.location))
                obj.location = record["from"]


def _handle_of(world: Surroundings, thing: int, obj: Any, scale: float) -> Floats:
    """What it is placed by. A character's box shifts with its pose, and its origin does not."""
    base, origin = world.base(thing).copy(), np.array(stance_of(obj).matrix.translation) * scale
    is_within = flat_distance(origin, base) < world.half[thing, :2].max()
    if world.sort[thing] == Sort.CHARACTER and is_within:
        base[:2] = origin[:2]
        if abs(origin[2] - base[2]) < AT_ITS_FEET * world.half[thing, 2]:
            base[2] = origin[2]
    return base


def _depth(thing: int, asked: dict[int, tuple[Placement, int]]) -> int:
    """How many others must be placed before it."""
    chain = [thing]
    while chain[-1] in asked and asked[chain[-1]][1] not in chain:
        chain.append(asked[chain[-1]][1])
    return len(chain)


def _candidates(
    world: Surroundings,
    thing: int,
    placement: Placement | None,
    landmark: int,
    obj: Any,
    depsgraph: Any,
    scale: float,
) -> tuple[Floats, float]:
    """Points for its base, the best first, and the room that it wants round it."""
    if landmark < 0:
        return ROW, FLOOR_MARGIN
    if world.sort[landmark] == Sort.ROOM:
        room = world.room(landmark)
        if placement and placement.offsets:
            return room.point_at(np.array([placement.offsets])), 0
        points = room.points[room.inside]
        return points[np.argsort(flat_distance(points, room.middle), kind="stable")], FLOOR_MARGIN
    assert placement is not None
    base = world.base(landmark)
    if world.sort[landmark] == Sort.MARK:
        return base[None], 0
    if placement.relation == "at" or world.sort[thing] == Sort.CHARACTER:
        sides = [spots_by(world, side, landmark) for side in SIDES]
        return np.concatenate([points[np.argsort(amiss)] for points, amiss in sides]), ON_A_TOP
    solid = Target("", Shape.SOLID, base, own_triangles(obj, depsgraph, scale))
    finder = floors_in if placement.relation == "in" else tops_for
    points = finder(solid, float(world.half[thing, :2].max())) if obj.type == "MESH" else base[:0]
    if not len(points):
        return (base + world.half[landmark] * (0, 0, 1 if placement.relation == "in" else 2))[
            None
        ], 0
    return points[np.argsort(flat_distance(points, base), kind="stable")], ON_A_TOP


def _first_free(
    world: Surroundings, thing: int, landmark: int, points: Floats, margin: float
) -> Floats:
    others = np.flatnonzero(world.present & np.isin(world.sort, (Sort.SOLID, Sort.CHARACTER)))
    tops = world.centre[others, 2] + world.half[others, 2]
    others = others[(tops > points[0, 2] + ON_A_TOP / 10) & (others != landmark)]
    others = others[world.half[others, :2].min(axis=1) < FLOOR_MARGIN * 3]  # not a whole building
    for point in points[:: max(len(points) // MOST_TRIED, 1)]:
        world.move(thing, point)
        if (offsets_and_gaps(world, np.array([thing]), others)[1] >= margin).all():
            return point
    return points[0]


def _shift(obj: Any, offset: Floats, undo: Transaction) -> None:
    before = list(obj.location)
    undo.callback(setattr, obj, "location", before)
    obj.location += parent_space(obj).to_3x3().inverted_safe() @ Vector(offset.tolist())
    obj[_PLACED] = {"name": obj.name, "from": before, "to": list(obj.location)}
    undo.callback(obj.pop, _PLACED, None)
