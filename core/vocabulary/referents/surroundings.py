"""The things of a scene as they are at one moment."""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from ...world.arrays import UP, Floats, Ints, Mask, flat_distance, length
from ...world.semantics import Semantics, Sort
from ..nouns import Nouns
from ..things import NOTHING
from .naming import Names
from .rooms import Room

ANKLE = 0.1  # metres above its base at which a thing is tested for being in a room
_UNCHANGING = {"semantics", "things", "names", "index", "areas", "_rooms"}


class Surroundings:
    """Arrays by thing. A rehearsal changes them as it goes, and a bake keeps them up to date."""

    def __init__(self, semantics: Semantics, nouns: Nouns) -> None:
        things = semantics.things
        self.semantics, self.things, self.names = semantics, things, Names(things, nouns)
        self.index = {thing.name: index for index, thing in enumerate(things)}
        self.sort = np.array([thing.sort for thing in things], dtype=int)
        self.first_centre = np.array([thing.centre for thing in things]).reshape(-1, 3)
        self.centre = self.first_centre.copy()
        self.half = np.array([thing.half for thing in things]).reshape(-1, 3)
        self.front = np.array([thing.front for thing in things], dtype=float)
        self.owner = self._indices([thing.owner for thing in things])
        self.part_of = self._indices([thing.part_of for thing in things])
        self.rests_on = self._indices([thing.rests_on for thing in things])
        self.holder = np.full(len(things), NOTHING)
        self.seat = np.full(len(things), NOTHING)
        """What each character is sitting on."""
        for sitter, seat in semantics.seated:
            self.seat[self.index[sitter]] = self.index[seat]
        self.claimed_by = np.full(len(things), NOTHING)
        """Who is on the way to take it or to sit on it."""
        self.present = np.ones(len(things), dtype=bool)
        self.offstage = np.array([thing.name in semantics.offstage for thing in things], dtype=bool)
        self.gone: set[int] = set()
        """Those who have left, or are on their way out."""
        self.last_opening: dict[int, tuple[int, Floats, Floats]] = {}
        """By character: the way by which it last came on or went off."""
        self.bound_for = np.full_like(self.centre, np.nan)
        """Where each character is on its way to stand, or last was."""
        self.is_under_way = np.zeros(len(things), dtype=bool)
        self.areas: dict[int, Any] = {}
        """By room: its playing area, once that has been worked out."""
        self.is_open = np.zeros(len(things), dtype=bool)
        self.thrown_to: dict[int, int] = {}
        """By thing: who is to catch it, or has just done so."""
        self.loads: dict[int, tuple[Ints, Floats]] = {}
        """By a thing that is carried: what stood on it, and their offsets from its centre."""
        self.came_in: dict[tuple[int, int], int] = {}
        """By character and room: the room's axis along which it entered."""
        self.find_entrance: Callable[[int, Room], Floats] = lambda who, _: self.base(who)
        """Where a character who is outside a room would come in."""
        self._located_at = np.full_like(self.centre, np.nan)
        self._located_in = np.full(len(things), NOTHING)
        self._rooms: dict[int, Room] = {}

    def __len__(self) -> int:
        return len(self.things)

    def snapshot(self) -> dict[str, Any]:
        """Of all that a plan may change, for `restore`."""
        return {name: copy(own) for name, own in vars(self).items() if name not in _UNCHANGING}

    def restore(self, snapshot: dict[str, Any]) -> None:
        vars(self).update({name: copy(own) for name, own in snapshot.items()})

    @cached_property
    def rooms(self) -> list[int]:
        """The smallest first, so that a room within a room is found before it."""
        rooms = np.flatnonzero(self.sort == Sort.ROOM)
        return list(rooms[np.argsort(self.half[rooms, :2].prod(axis=1))].tolist())

    @cached_property
    def cast(self) -> list[int]:
        return list(np.flatnonzero(self.sort == Sort.CHARACTER).tolist())

    @cached_property
    def is_scripted(self) -> bool:
        """Whether the scene is played as on a stage, so that all beyond its room is offstage."""
        has_one_room = len(self.rooms) == 1 and self.things[self.rooms[0]].is_stand_in
        return has_one_room or bool(self.semantics.offstage)

    def name(self, index: int) -> str:
        """Quoted, unless it is a character's."""
        name = self.things[index].name
        return name if self.sort[index] == Sort.CHARACTER else f'"{name}"'

    def room(self, index: int) -> Room:
        if index not in self._rooms:
            self._rooms[index] = Room(self.things[index])
        return self._rooms[index]

    def base(self, index: int | Ints) -> Floats:
        return self.centre[index] - self.half[index] * UP

    def footing(self, indices: Ints) -> Floats:
        return self.base(indices) + np.array([0, 0, ANKLE])

    def room_of(self, indices: Ints) -> Ints:
        if (self._located_at[indices] != self.centre[indices]).any():
            moved = np.flatnonzero((self._located_at != self.centre).any(axis=1))
            self._located_at[moved], self._located_in[moved] = self.centre[moved], NOTHING
            for room in self._rooms_round(moved):
                self._located_in[moved[self.room(room).holds(self.footing(moved))]] = room
        return self._located_in[indices]

    def _rooms_round(self, indices: Ints) -> list[int]:
        """Those that some things might be in, the largest first."""
        rooms = np.array(self.rooms[::-1], dtype=int)
        gaps = flat_distance(self.centre[indices][:, None], self.centre[rooms])
        return list(rooms[(gaps <= length(self.half[rooms])).any(axis=0)].tolist())

    def held_by(self, who: int) -> list[int]:
        return list(np.flatnonzero((self.holder == who) & self.present).tolist())

    def has_moved(self) -> Mask:
        return (self.centre != self.first_centre).any(axis=1)

    def nearest_first(self, indices: Ints, to: int) -> Ints:
        gaps = flat_distance(self.centre[indices], self.centre[to])
        return indices[np.argsort(gaps, kind="stable")]

    def ahead_in(self, who: int, room: int) -> int:
        """The axis of a room that is `far` for a character."""
        plan = self.room(room)
        if not plan.holds(self.footing(np.array([who])))[0]:
            return plan.way_in(self.find_entrance(who, plan))
        return self.came_in.get((who, room), plan.axis_along(self.things[who].front))

    def move(self, index: int, base: Floats) -> None:
        """Stand something on a point, with all that it holds, and note any room that it enters."""
        before = self.footing(np.array([index]))
        self.centre[index] = base + self.half[index] * UP
        self.centre[self.holder == index] = self.centre[index]
        if self.sort[index] != Sort.CHARACTER:
            return
        both = np.vstack([before, self.footing(np.array([index]))])
        for room in self._rooms_round(np.array([index])):
            was_in, is_in = self.room(room).holds(both)
            if is_in and not was_in:
                self.came_in[index, room] = self.room(room).way_in(before[0])

    def _indices(self, names: list[str]) -> Ints:
        return np.array([self.index.get(name, NOTHING) for name in names], dtype=int)
