"""Has the layout engine find places for stand-ins, and for those who are only put in a room."""

from typing import Any

import numpy as np

from ....core.minds.story.header import placings_in, stage_way_in
from ....core.minds.story.openings import main_first
from ....core.sets.floor_plan import HEADROOM, UNDERFOOT
from ....core.sets.layout import Existing, Layout, lay_out_a_room, lay_out_in
from ....core.sets.offers import OFF_THE_WALL
from ....core.sets.pieces import Piece, Site, Spot, has_a_top, site_of
from ....core.vocabulary.nouns import Nouns
from ....core.vocabulary.referents.geography import PlayingArea, StageWay
from ....core.vocabulary.things import NOTHING
from ....core.world.arrays import UP, angle_of, direction_of, shifted
from ....core.world.fingerprints import fingerprint_of
from ....core.world.semantics import Sort
from ...models.interiors import PARTITION
from ...scene.stories.things import LAID_OUT
from .building import build_shell, is_exterior, parts_of_the_set
from .placing import Placer

INSIDE_THE_DOOR = 0.6  # metres
WIDEST_OBSTACLE = 0.8  # of the room, both ways: anything larger is the room itself
MOST_OBSTACLES = 300
NOTCH = 0.75  # metres


def furnish(placer: Placer, new: list[Any]) -> set[str]:
    """Returns the names of all that needs no more placing."""
    settled = _Furnisher(placer, new, set()).furnish_a_stage_set()
    return _Furnisher(placer, new, settled).furnish_the_rest()


class _Furnisher:
    def __init__(self, placer: Placer, new: list[Any], settled: set[str]) -> None:
        self._placer, self._world = placer, placer.world
        world, stories = placer.world, placer.stories
        self._nouns = Nouns(stories.script.kinds)
        self._new = [k for k, obj in enumerate(stories.objects) if obj in new]
        self._near: dict[int, int] = {}
        self._ways: dict[int, StageWay] = {}
        self._rooms: dict[int, int] = {}
        for thing, (placement, landmark) in placings_in(stories.script, world).items():
            if way := stage_way_in(placement, world):
                self._ways[thing] = way
            elif landmark != NOTHING:
                is_a_room = world.sort[landmark] == Sort.ROOM and not placement.offsets
                (self._rooms if is_a_room else self._near)[thing] = landmark
        self._settled = {world.index[name] for name in settled}
        self._settled |= set(np.flatnonzero(world.offstage).tolist())

    def furnish_the_rest(self) -> set[str]:
        world = self._world
        loose = [k for k in self._new if k not in self._near and world.sort[k] != Sort.ROOM]
        usual = PlayingArea.round(world, NOTHING).place
        wanted = dict.fromkeys(loose if world.rooms else (), usual) | dict.fromkeys(
            self._ways, usual
        )
        for thing, room in self._rooms.items():
            # One who has been stood in the room is on a mark already.
            is_there = thing not in self._new and world.room_of(np.array([thing]))[0] == room
            wanted |= {} if is_there else {thing: room}
        wanted = {thing: room for thing, room in wanted.items() if thing not in self._settled}
        for room in dict.fromkeys(wanted.values()):
            area = PlayingArea(world, room)
            things = [thing for thing in wanted if wanted[thing] == room]
            layout = lay_out_in(2 * area.half, *self._pieces(area, things))
            self._move(area, things, layout)
        self._wait_offstage()
        return {world.things[k].name for k in (*self._settled, *wanted, *self._rooms)}

    def furnish_a_stage_set(self) -> set[str]:
        """Afresh whenever what is declared has changed, but round what the animator has moved."""
        world, placer = self._world, self._placer
        room = next(
            (k for k in world.rooms if world.things[k].has_walls and world.things[k].is_stand_in),
            None,
        )
        if room is None:
            return set()
        obj, area = placer.stories.objects[room], PlayingArea(world, room)
        parts = set(parts_of_the_set(placer.undo))
        ours = [k for k, each in enumerate(world.things) if each.is_stand_in and k != room]
        ours = [k for k in ours if placer.stories.objects[k] not in parts]
        ours = [k for k in ours if k not in self._near or self._is_furniture(k)]
        ours = self._in_order([k for k in ours if not world.offstage[k]], area)
        self._settled |= set(ours)
        hints = [(world.things[k].name, self._ways.get(k), self._name_by(k)) for k in ours]
        key = str(fingerprint_of([hints, len(parts)]).digest)
        settled = {world.things[k].name for k in ours}
        if obj[LAID_OUT] == key:
            return settled
        moved = [k for k in ours if "location" in placer.undo.amend(placer.stories.objects[k])]
        things = [k for k in ours if k not in moved]
        is_outside = is_exterior(obj.offbook.noun)
        pieces, existing = self._pieces(area, things, ignored=parts)
        layout = lay_out_a_room(pieces, existing, is_outside)
        spots = [_in_its_wall(*pair) for pair in zip(pieces, layout.spots, strict=True)]
        self._move(area, things, layout._replace(spots=spots), for_good=True)
        placings = [*zip(pieces, spots, strict=True), *existing]
        doors = [spot for piece, spot in placings if piece.site == Site.DOOR]
        has_a_facade = any(each.site in (Site.DOOR, Site.WINDOW, Site.HUNG) for each in pieces)
        build_shell(obj, layout, doors, has_a_facade, placer.scale, placer.undo)
        placer.undo.callback(obj.__setitem__, LAID_OUT, obj[LAID_OUT])
        obj[LAID_OUT] = str(fingerprint_of([hints, len(parts_of_the_set(placer.undo))]).digest)
        placer.read_again()
        return settled

    def _wait_offstage(self) -> None:
        """By the door, which is where the others look if they hear a voice."""
        world = self._world
        for who in np.flatnonzero(world.offstage).tolist():
            area = PlayingArea.round(world, who)
            if world.things[who].is_stand_in or area.holds(np.array([who]))[0]:
                doors = main_first(area)
                opening = area.opening(doors[0]) if doors else area.side(StageWay(left=1))
                self._placer.move(who, shifted(opening.sill, -opening.outward * INSIDE_THE_DOOR))

    def _in_order(self, things: list[int], area: PlayingArea) -> list[int]:
        """As they were declared, but the main door first."""
        world = self._world
        declared = [each.name for each in self._placer.stories.script.declarations]
        order = {
            k: number for number, name in enumerate(declared) for k in world.names.exactly(name)
        }
        main = main_first(area, np.array([k for k in things if world.names.is_a(k, "door")]))[:1]
        return sorted(things, key=lambda k: (k not in main, order.get(k, len(declared))))

    def _is_furniture(self, thing: int) -> bool:
        return self._piece(thing).site < Site.TABLEWARE

    def _name_by(self, thing: int) -> str:
        return self._world.things[self._near[thing]].name if thing in self._near else ""

    def _pieces(
        self, area: PlayingArea, things: list[int], ignored: Any = ()
    ) -> tuple[list[Piece], list[Existing]]:
        world, floor = self._world, area.middle[2]
        others = np.flatnonzero(np.isin(world.sort, (Sort.SOLID, Sort.CHARACTER)) & ~world.offstage)
        low, high = world.base(others)[:, 2] - floor, (world.centre + world.half)[others, 2] - floor
        is_in_the_way = (high > UNDERFOOT) & (low < HEADROOM)
        is_in_the_way &= world.half[others, :2].min(axis=1) < WIDEST_OBSTACLE * area.half.min()
        to_come = {*things, *self._near.keys() - self._settled, *set(self._new) - self._settled}
        nearest = world.nearest_first(others[is_in_the_way], things[0] if things else NOTHING)
        kept = [k for k in nearest.tolist() if k not in to_come]
        kept = [k for k in kept if self._placer.stories.objects[k] not in ignored][:MOST_OBSTACLES]
        numbers = {thing: number for number, thing in enumerate([*things, *kept])}
        pieces = [
            self._piece(k)._replace(near=numbers.get(self._near.get(k, NOTHING), NOTHING))
            for k in things
        ]
        existing = [Existing(self._piece(k), self._spot(area, k)) for k in kept]
        return pieces, [*existing, *_notches(area)]

    def _piece(self, thing: int) -> Piece:
        world = self._world
        kinds = self._nouns.kinds_of(world.names.noun_of(thing))
        kinds = ["character"] if world.sort[thing] == Sort.CHARACTER else kinds
        depth, width, height = (2 * world.half[thing]).tolist()
        lift = self._placer.lift_of(thing) if world.things[thing].is_stand_in else 0.0
        named = StageWay.of(word for word in world.names.labels[thing][:-1] if word != "front")
        site = site_of(kinds, max(width, depth, height), lift)
        way = self._ways.get(thing, None if site == Site.PERSON else named)
        return Piece(site, width, depth, height, lift, has_a_top(kinds), "seat" in kinds, way=way)

    def _spot(self, area: PlayingArea, thing: int) -> Spot:
        base, ahead = self._world.base(thing), direction_of(np.array(self._world.front[thing]))
        x, y = area.own(base).tolist()
        return Spot(x, y, float(base[2] - area.middle[2]), float(angle_of(area.axes @ ahead)))

    def _move(
        self, area: PlayingArea, things: list[int], layout: Layout, for_good: bool = False
    ) -> None:
        for thing, spot in zip(things, layout.spots, strict=True):
            base = area.point_at(np.array(spot[:2])) + UP * spot.z
            front = float(angle_of(direction_of(np.array(spot.heading)) @ area.axes))
            is_loose = thing in self._new and thing not in {*self._ways, *self._rooms}
            self._placer.move(thing, base, front, for_good or is_loose)


def _in_its_wall(piece: Piece, spot: Spot) -> Spot:
    """The layout stands a door against its wall."""
    if piece.site != Site.DOOR:
        return spot
    x, y = spot[:2] - direction_of(np.array(spot.heading)) * (
        (piece.depth + PARTITION) / 2 + OFF_THE_WALL
    )
    return spot._replace(x=float(x), y=float(y))


def _notches(area: PlayingArea) -> list[Existing]:
    """What lies within the bounds of a room that is no rectangle, but outside it."""
    outside = area.own(area.room.points[~area.room.inside])
    corners = np.unique(np.floor(outside / NOTCH), axis=0)[:MOST_OBSTACLES]
    block = Piece(Site.WALL, NOTCH, NOTCH, HEADROOM)
    return [Existing(block, Spot(x, y, 0, 0)) for x, y in ((corners + 0.5) * NOTCH).tolist()]
