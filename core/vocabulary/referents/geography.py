"""Stage geography: upstage and downstage, the actor's left and right, and the ways off."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, Mask, direction_of, dot, flat_distance, left_of, unit
from ...world.semantics import Sort, Thing
from ..things import NOTHING
from .rooms import Room
from .surroundings import Surroundings

OUTDOORS = ("street", "outside", "garden", "yard", "corridor", "hall", "hallway")
_SIDES = {"left": 1, "stageleft": 1, "right": -1, "stageright": -1}
_DEPTHS = {"upstage": 1, "up": 1, "rear": 1, "back": 1, "downstage": -1, "down": -1, "front": -1}
_CENTRES = {"centre", "center"}
_PADDING = {"stage", "hand", "side", "wall"}
OFF_CENTRE = 0.55  # of the way from the middle to a wall, where `upstage` or `left` is
TO_ONE_SIDE = 0.25  # of that way, beyond which a thing is on that side
LOWEST_DOOR, THICKEST_DOOR = 1.4, 0.6  # metres
AT_THE_EDGE = 1.0  # metres outside a room, within which a door is one of its own
LOWEST_WALL, SHORTEST_WALL = 1.9, 2.4  # metres
SMALLEST_AREA, LARGEST_AREA = 6.0, 24.0  # metres across, where no Place is marked
BOX_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


class StageWay(NamedTuple):
    """Each is 1, 0 or -1, or None where the words do not say."""

    left: int | None = None
    up: int | None = None

    @classmethod
    def of(cls, said: Iterable[str]) -> "StageWay | None":
        """From words such as `upstage left`. None if any other word is among them."""
        words = set(said) - _PADDING
        sides, depths = (
            [table[word] for word in words if word in table] for table in (_SIDES, _DEPTHS)
        )
        if not words or words - {*_SIDES, *_DEPTHS, *_CENTRES} or max(len(sides), len(depths)) > 1:
            return None
        unsaid = 0 if words & _CENTRES else None
        return cls(next(iter(sides), unsaid), next(iter(depths), unsaid))

    @property
    def vector(self) -> Floats:
        return np.array([self.left or 0, self.up or 0], dtype=float)


class Opening(NamedTuple):
    """A door or a doorway, or with no thing, the middle of one side of the playing area."""

    thing: int
    sill: Floats
    outward: Floats
    """Flat."""


class PlayingArea:
    """The floor on which a scene is played. Its own coordinates run to the left and upstage."""

    def __init__(self, world: Surroundings, place: int) -> None:
        """With no Place, it is the part of the set that the cast are in."""
        self.world, self.place = world, place
        self.room = room = Room(_unmarked(world)) if place == NOTHING else world.room(place)
        is_built = place != NOTHING and world.things[place].has_walls
        audience = world.things[place].front if is_built else world.semantics.audience
        downstage = room.axes[room.axis_along(audience)]
        self.axes = np.array([left_of(downstage), -downstage])
        self.middle = room.point_at(room.size[None] / 2)[0]
        self.half = np.abs(self.axes @ room.axes[:2].T) @ room.size / 2
        self.points = room.points[room.inside]

    @classmethod
    def round(cls, world: Surroundings, who: int) -> "PlayingArea":
        """Where someone is, or for one who is in no room, where the scene is going on."""
        people = np.array(world.cast if who == NOTHING else [who, *world.cast], dtype=int)
        rooms = world.room_of(people)
        is_there = ~world.offstage[people] & (rooms != NOTHING)
        indoors = [room for room in world.rooms[::-1] if not world.names.is_a(room, *OUTDOORS)]
        likely = [*rooms[is_there].tolist(), *indoors, *world.rooms[::-1], NOTHING]
        if likely[0] not in world.areas:
            world.areas[likely[0]] = cls(world, likely[0])
        area: PlayingArea = world.areas[likely[0]]
        return area

    def own(self, points: Floats) -> Floats:
        """In metres from the middle."""
        return (points - self.middle)[..., :2] @ self.axes.T

    def point_at(self, own: Floats) -> Floats:
        flat = self.middle[:2] + own @ self.axes
        return np.concatenate([flat, np.full((*flat.shape[:-1], 1), self.middle[2])], axis=-1)

    def holds(self, things: Ints) -> Mask:
        return self.room.holds(self.world.footing(things))

    def point_for(self, way: StageWay, start: Floats) -> Floats:
        """What the words leave unsaid stays about as it is."""
        reach = OFF_CENTRE * self.half
        is_said = np.array([way.left is not None, way.up is not None])
        kept = np.clip(self.own(start), -reach, reach)
        return self.point_at(np.where(is_said, way.vector * reach, kept))

    def lying(self, things: Ints, way: StageWay) -> Ints:
        """Those of some things that are in a direction, the furthest that way first."""
        shares = self.own(self.world.centre[things]) / self.half
        along = shares @ unit(way.vector) if way.vector.any() else -np.abs(shares[:, 0])
        least = TO_ONE_SIDE if way.vector.any() else -OFF_CENTRE
        return things[along > least][np.argsort(-along[along > least], kind="stable")]

    def side(self, way: StageWay) -> Opening:
        axis = 0 if way.left or not way.up else 1
        outward = np.eye(2)[axis] * (way.vector[axis] or 1)
        return Opening(NOTHING, self.point_at(outward * self.half), outward @ self.axes)

    def opening(self, thing: int) -> Opening:
        world = self.world
        sill, half = np.append(world.centre[thing, :2], world.base(thing)[2]), world.half[thing]
        own = self.own(sill)
        across = self.axes[int((np.abs(own) - self.half).argmax())]
        if 0 < 2 * half[:2].min() < THICKEST_DOOR:
            across = direction_of(np.array(world.front[thing] + half[:2].argmin() * np.pi / 2))
        is_outward = dot(across, (sill - self.middle)[:2]) >= 0
        return Opening(thing, sill, across if is_outward else -across)

    @cached_property
    def doors(self) -> Ints:
        """With the doorways, but not those of cupboards or of other rooms."""
        world, names = self.world, self.world.names
        doors = np.flatnonzero(names.of_kind("door") | names.of_kind("doorway"))
        is_a_way = (2 * world.half[doors, 2] > LOWEST_DOOR) | (world.sort[doors] == Sort.MARK)
        is_a_way &= ~np.append(names.of_kind("container"), False)[world.part_of[doors]]
        is_a_way &= (np.abs(self.own(world.centre[doors])) < self.half + AT_THE_EDGE).all(axis=1)
        is_a_way &= np.abs(world.base(doors)[:, 2] - self.middle[2]) < LOWEST_DOOR
        return doors[is_a_way]


def _unmarked(world: Surroundings) -> Thing:
    """Within the walls round the cast, or else on their floor, or else among the furniture."""
    cast = np.array(world.cast, dtype=int)
    bases = world.first_centre - world.half * (0, 0, 1)
    middle = np.median(bases[cast], axis=0) if len(cast) else np.zeros(3)
    size = 2 * world.half
    is_near = (world.sort <= Sort.MARK) & (size[:, :2].max(axis=1) < LARGEST_AREA)
    is_near &= flat_distance(bases, middle) < LARGEST_AREA / 2
    is_wall = (size[:, 2] > LOWEST_WALL) & (size[:, :2].max(axis=1) > SHORTEST_WALL)
    walls = np.flatnonzero(is_near & is_wall)
    front = float(world.front[walls[0]]) if len(walls) else -np.pi / 2
    axes = direction_of(front + np.array([0, np.pi / 2]))
    for things in (walls, np.append(np.flatnonzero(is_near), cast)):
        flat = np.vstack([middle[:2], _corners(world, things)]) @ axes.T
        if np.ptp(flat, axis=0).min() > SHORTEST_WALL:
            half = np.ptp(flat, axis=0) / 2
            break
    else:
        half = np.maximum(np.ptp(flat, axis=0), SMALLEST_AREA) / 2
    centre = np.append((flat.min(axis=0) + flat.max(axis=0)) / 2 @ axes, middle[2])
    corners = centre + np.pad(BOX_CORNERS * half @ axes, ((0, 0), (0, 1)))
    area = Thing("", Sort.ROOM, centre, np.append(half, 0), front)
    return replace(area, outline=corners[[[0, 1, 2], [0, 2, 3]]])


def _corners(world: Surroundings, things: Ints) -> Floats:
    """Flat, of their boxes as they began."""
    ahead = direction_of(world.front[things])[:, None]
    offsets = BOX_CORNERS * world.half[things, None, :2]
    corners = offsets[..., :1] * ahead + offsets[..., 1:] * left_of(ahead)
    return (world.first_centre[things, None, :2] + corners).reshape(-1, 2)
