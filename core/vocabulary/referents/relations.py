"""How things stand to one another, by each landmark's own front, and where to stand by one."""

import numpy as np

from ...world.arrays import Floats, Ints, Mask, direction_of, left_of, length
from ...world.semantics import Sort
from ..things import NOTHING
from .surroundings import Surroundings

SIDES = {"in front of": (0, 1), "behind": (0, -1), "left of": (1, 1), "right of": (1, -1)}
"""The axis of a landmark's box that each lies along, and which way."""
CLOSE_BY = {"near", "at", "along", "around"}
RELATIONS = {*SIDES, *CLOSE_BY, "above", "on", "in", "under", "of", "from", "with", "nearest"}
_WITHIN_A_ROOM = {"in", "on", "at", "of", "from"}
TOUCHING = 0.06  # metres
CLEAR_OF_THE_FLOOR = 0.01
FLAT_AGAINST = 0.2  # metres: the thickest that a wall hanging or its board is, from the middle
STANDOFFS = np.array([0.3, 0.45, 0.65, 0.9, 1.2])  # metres from a landmark's side
WIDE_BERTH = 0.65
POINTS_AROUND = 8
INSIDE_THE_EDGE = 0.8  # of the way from a landmark's middle


def related(world: Surroundings, things: Ints, relation: str, landmarks: Ints) -> Mask:
    """By thing and landmark."""
    if relation in _WITHIN_A_ROOM and (world.sort[landmarks] == Sort.ROOM).all():
        return _in_rooms(world, things, landmarks)
    offset, gap = offsets_and_gaps(world, things, landmarks)
    half, own = world.half[landmarks][None], world.half[things][:, None]
    over = (np.abs(offset[..., :2]) <= half[..., :2] + TOUCHING / 2).all(axis=-1)
    lift = offset[..., 2] - own[..., 2] + half[..., 2]  # from the landmark's base to the thing's
    holder = world.holder[things][:, None]
    loose = holder == NOTHING
    stated = world.rests_on[things][:, None]
    stated = np.where(world.has_moved()[things][:, None] | ~loose, NOTHING, stated)

    def resting(holds: Mask) -> Mask:
        return np.where(stated == NOTHING, holds & loose, stated == landmarks)

    smaller = own[..., :2].max(axis=-1) <= half[..., :2].max(axis=-1) + TOUCHING
    raised = (lift > CLEAR_OF_THE_FLOOR) | (half[..., 2] < TOUCHING)
    upon = over & raised & (np.abs(lift - half[..., 2]) <= half[..., 2] + TOUCHING)
    hung = (half[..., :2].min(axis=-1) < FLAT_AGAINST) & (gap < TOUCHING) & (lift > 0) & smaller
    on = resting(upon | hung) | (world.seat[things][:, None] == landmarks)
    within = resting(over & smaller & (lift > -TOUCHING) & (lift < 2 * half[..., 2] - TOUCHING / 4))
    if relation == "on":
        holds = on
    elif relation == "above":
        holds = on | (over & loose & raised & (offset[..., 2] > 0) & (gap <= world.semantics.close))
    elif relation == "in":
        holds = within | (holder == landmarks) | (world.seat[things][:, None] == landmarks)
    elif relation == "under":
        holds = over & loose & ~on & (offset[..., 2] < 0) & (gap <= world.semantics.close)
    elif relation in {"of", "from"}:
        part = world.part_of[things][:, None] == landmarks
        owned = world.owner[things][:, None] == landmarks
        holds = on | within | (holder == landmarks) | (relation == "of") & (part | owned)
    elif relation == "with":
        holds = related(world, landmarks, "from", things).T
    else:
        holds = (gap <= world.semantics.close) & _share_a_room(world, things, landmarks)
        if relation in SIDES:
            axis, way = SIDES[relation]
            beyond = np.abs(offset[..., :2]) - half[..., :2]
            holds &= (offset[..., axis] * way > 0) & (beyond.argmax(axis=-1) == axis) & ~over
    if relation in _WITHIN_A_ROOM:
        is_room = world.sort[landmarks] == Sort.ROOM
        holds[:, is_room] = _in_rooms(world, things, landmarks[is_room])
    return holds & (things[:, None] != landmarks)


def offsets_and_gaps(world: Surroundings, things: Ints, landmarks: Ints) -> tuple[Floats, Floats]:
    """Of each thing's centre in each landmark's own axes, and between their boxes."""
    apart = world.centre[things][:, None] - world.centre[landmarks]
    cos, sin = np.cos(world.front[landmarks]), np.sin(world.front[landmarks])
    ahead = apart[..., 0] * cos + apart[..., 1] * sin
    aside = apart[..., 1] * cos - apart[..., 0] * sin
    offset = np.stack([ahead, aside, apart[..., 2]], axis=-1)
    turn = world.front[things][:, None] - world.front[landmarks]
    cos, sin = np.abs(np.cos(turn)), np.abs(np.sin(turn))
    deep, wide, tall = world.half[things].T[..., None]
    own = np.stack([deep * cos + wide * sin, deep * sin + wide * cos, tall + 0 * cos], axis=-1)
    return offset, length(np.maximum(np.abs(offset) - world.half[landmarks] - own, 0))


def support_of(world: Surroundings, index: int) -> tuple[str, int]:
    """What a thing is on or in, the smallest first: the relation and the landmark."""
    solids = np.flatnonzero((world.sort == Sort.SOLID) & world.present)
    solids = solids[np.argsort(world.half[solids].prod(axis=1))]
    containers = solids[world.names.of_kind("container")[solids]]
    for relation, landmarks in (("in", containers), ("on", solids)):
        found = landmarks[related(world, np.array([index]), relation, landmarks)[0]]
        if len(found):
            return relation, int(found[0])
    return "", NOTHING


def spots_by(world: Surroundings, relation: str, landmark: int) -> tuple[Floats, Floats]:
    """Points on one side of a landmark, and how many metres each is from the best."""
    axis, way = SIDES[relation]
    half = world.half[landmark]
    out, across = np.meshgrid(STANDOFFS, np.linspace(-1, 1, 7) * max(half[1 - axis], STANDOFFS[0]))
    offsets = np.zeros((out.size, 2))
    offsets[:, axis], offsets[:, 1 - axis] = way * (half[axis] + out.ravel()), across.ravel()
    ideal = STANDOFFS[2 if world.sort[landmark] == Sort.CHARACTER else 1]
    return _placed(world, landmark, offsets), np.abs(out.ravel() - ideal) + np.abs(across.ravel())


def spots_within(world: Surroundings, relation: str, landmark: int) -> tuple[Floats, Floats]:
    """Points `on`, `in` or `under` a landmark, and how many metres each is from its middle."""
    across = np.linspace(-INSIDE_THE_EDGE, INSIDE_THE_EDGE, 7)
    offsets = np.stack(np.meshgrid(across, across), axis=-1).reshape(-1, 2)
    offsets *= world.half[landmark, :2]
    points = _placed(world, landmark, offsets)
    if relation == "on":
        points[:, 2] += 2 * world.half[landmark, 2]
    return points, length(offsets)


def path_by(world: Surroundings, relation: str, landmark: int, start: Floats) -> Floats:
    """The points to walk through to go `along` or `around` a landmark, from the nearest."""
    half = world.half[landmark, :2]
    if world.sort[landmark] == Sort.ROOM:
        reach = np.maximum(half - 2 * WIDE_BERTH, half / 2)
    else:
        reach = half + WIDE_BERTH
    if relation == "around":
        compass = direction_of(np.arange(POINTS_AROUND) * 2 * np.pi / POINTS_AROUND)
        square = compass / np.abs(compass).max(axis=1, keepdims=True)
        ring = _placed(world, landmark, (compass + square) / 2 * reach)
        first = int(length(ring - start).argmin())
        return ring[(first + np.arange(POINTS_AROUND + 1)) % POINTS_AROUND]
    long = int(half.argmax())
    sides = np.zeros((4, 2, 2))
    sides[..., long] = np.array([[-1, 1], [1, -1]] * 2) * min(half[long], reach[long])
    sides[..., 1 - long] = np.array([[1], [1], [-1], [-1]]) * reach[1 - long]
    paths = _placed(world, landmark, sides.reshape(-1, 2)).reshape(4, 2, 3)
    return paths[length(paths[:, 0] - start).argmin()]


def _in_rooms(world: Surroundings, things: Ints, rooms: Ints) -> Mask:
    holds = np.zeros((len(things), len(rooms)), dtype=bool)
    for column, room in enumerate(rooms.tolist()):
        holds[:, column] = world.room(room).holds(world.footing(things)) & (things != room)
    return holds


def _placed(world: Surroundings, landmark: int, offsets: Floats) -> Floats:
    ahead = direction_of(np.array(world.front[landmark]))
    flat = offsets[:, :1] * ahead + offsets[:, 1:] * left_of(ahead)
    return world.base(landmark) + np.column_stack([flat, np.zeros(len(flat))])


def _share_a_room(world: Surroundings, things: Ints, landmarks: Ints) -> Mask:
    """Something beyond a wall is not close. A door or a window belongs to both its sides."""
    here, there = world.room_of(things)[:, None], world.room_of(landmarks)
    between = world.names.of_kind("door") | world.names.of_kind("window")
    between |= world.names.of_kind("wall") | (world.sort == Sort.ROOM)
    unknown = (here == NOTHING) | (there == NOTHING)
    return (here == there) | unknown | between[things][:, None] | between[landmarks]
