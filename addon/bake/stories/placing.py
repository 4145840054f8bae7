"""Puts things where a story's header says. Each remembers where the animator had it."""

import math
from typing import Any

import numpy as np
from mathutils import Vector

from ....core.minds.story.header import placings_in
from ....core.minds.story.syntax import Placement
from ....core.orders.interactions.furniture import floors_in, tops_for
from ....core.vocabulary.nouns import Nouns
from ....core.vocabulary.referents import Surroundings
from ....core.vocabulary.referents.relations import SIDES, offsets_and_gaps, spots_by
from ....core.vocabulary.things import NOTHING
from ....core.world.arrays import Floats, angle_of, flat_distance, shortest_turn, turned
from ....core.world.semantics import Sort
from ....core.world.stage import Shape, Target
from ...ownership import Transaction
from ...scene.read import depsgraph_of
from ...scene.roles import Roles
from ...scene.stories.reading import Stories, read_stories
from ...spatial.geometry import metres_per_unit, own_triangles
from ...spatial.stance import parent_space, stance_of

FLOOR_MARGIN = 0.7  # metres round whatever is stood on the floor
ON_A_TOP = 0.03
AT_ITS_FEET = 0.02  # of half a character's height, between its origin and its lowest point
ROW = np.array([(x, y, 0) for y in range(0, 12, 2) for x in (0, 2, -2, 4, -4, 6, -6)], dtype=float)
MOST_TRIED = 200
_PLACED = "offbook_placed"


class Placer:
    """Moves objects, and keeps its account of the scene up to date."""

    def __init__(self, scene: Any, stories: Stories | None, undo: Transaction) -> None:
        self._scene, self.undo, self.scale = scene, undo, metres_per_unit(scene)
        self.read_again(stories)

    def read_again(self, stories: Stories | None = None) -> None:
        self._roles, self.depsgraph = Roles(self._scene), depsgraph_of(self._scene)
        self.stories = stories or read_stories(self._scene, self._roles, self.depsgraph, self.scale)
        self.world = Surroundings(self.stories.semantics, Nouns(self.stories.script.kinds))

    def move(
        self, thing: int, base: Floats, front: float | None = None, for_good: bool = False
    ) -> None:
        """Unless it is for good, the next bake puts it back before it places it again."""
        world, obj = self.world, self.stories.objects[thing]
        obj = self._roles.root_of.get(obj, obj)
        can_turn = front is not None and obj.rotation_mode == "XYZ"
        turn = float(shortest_turn(front - world.front[thing])) if can_turn else 0.0
        origin = np.array(stance_of(obj).matrix.translation) * self.scale
        offset = base + turned(origin - _handle_of(world, thing, origin), turn) - origin
        world.move(thing, base)
        world.front[thing] += turn
        if obj.library is None:
            _shift(obj, offset / self.scale, turn, self.undo)
        if for_good:
            obj.pop(_PLACED, None)

    def lift_of(self, stand_in: int) -> float:
        """How far above its origin it was modelled, as what hangs on a wall is."""
        obj = self.stories.objects[stand_in]
        return obj.bound_box[0][2] * obj.scale.z * self.scale if obj.type == "MESH" else 0.0


def place_the_rest(placer: Placer, new: list[Any], settled: set[str]) -> None:
    """What goes by, on or in something else. With no room, new stand-ins are stood in rows."""
    world, stories = placer.world, placer.stories
    placings = placings_in(stories.script, world).items()
    asked = {
        k: own for k, own in placings if world.things[k].name not in settled and own[1] != NOTHING
    }
    loose = [k for k, obj in enumerate(stories.objects) if obj in new and k not in asked]
    loose = [k for k in loose if world.sort[k] != Sort.ROOM and world.things[k].name not in settled]
    world.present[[*asked, *loose]] = False
    world.present &= ~world.offstage
    exact = [k for k in asked if asked[k][0].offsets]
    rest = sorted(asked.keys() - set(exact), key=lambda k: _depth(k, asked))
    for thing in (*exact, *loose, *rest):
        placer.depsgraph.update()
        where, landmark = asked.get(thing, (None, NOTHING))
        top = stories.objects[landmark] if where else None
        points, margin = _candidates(
            world, thing, where, landmark, top, placer.depsgraph, placer.scale
        )
        base = _first_free(world, thing, landmark, points, margin)
        towards = (world.centre[landmark] - base)[:2]
        faces = where and world.things[thing].is_stand_in and world.sort[thing] == Sort.CHARACTER
        placer.move(
            thing, base, float(angle_of(towards)) if faces and towards.any() else None, not where
        )
        world.present[thing] = True
    placer.depsgraph.update()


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
                undo.change(obj, "location", record["from"])
                was, now = record.get("turns", (0, math.nan))
                if math.isclose(obj.rotation_euler.z, now):
                    _turn_to(obj, was, undo)


def _handle_of(world: Surroundings, thing: int, origin: Floats) -> Floats:
    """What it is placed by. A character's box shifts with its pose, and its origin does not."""
    base = world.base(thing).copy()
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
    if placement is None:
        return ROW, FLOOR_MARGIN
    if world.sort[landmark] == Sort.ROOM:
        return world.room(landmark).point_at(np.array([placement.offsets])), 0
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
    start, found = world.base(thing), points[0]
    for point in points[:: max(len(points) // MOST_TRIED, 1)]:
        world.move(thing, point)
        if (offsets_and_gaps(world, np.array([thing]), others)[1] >= margin).all():
            found = point
            break
    world.move(thing, start)
    return found


def _shift(obj: Any, offset: Floats, turn: float, undo: Transaction) -> None:
    before, was = list(obj.location), obj.rotation_euler.z
    undo.callback(setattr, obj, "location", before)
    obj.location += parent_space(obj).to_3x3().inverted_safe() @ Vector(offset.tolist())
    _turn_to(obj, was + turn, undo)
    turns = was, obj.rotation_euler.z
    obj[_PLACED] = {"name": obj.name, "from": before, "to": list(obj.location), "turns": turns}
    undo.callback(obj.pop, _PLACED, None)


def _turn_to(obj: Any, angle: float, undo: Transaction) -> None:
    undo.change(obj, "rotation_euler", (*obj.rotation_euler[:2], angle))
