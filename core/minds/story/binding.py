"""Ties the things that stories speak of to the simulation's rows, targets and entities."""

from collections.abc import Iterator

import numpy as np

from ...nav.destination import on_ground
from ...nav.router import Request
from ...orders.arbitration import Rank
from ...orders.view import View
from ...vocabulary.percepts.ledger import Ledger
from ...vocabulary.referents import Surroundings
from ...vocabulary.referents.rooms import Room
from ...vocabulary.things import NOTHING
from ...world.arrays import UP, Floats, Ints, flat_distance, resample
from ...world.semantics import Sort
from ...world.work import finish
from .moves import Move, Spots, Wings

MARK_CLEARANCE = 1.3  # radii round a mark, so that it can turn on it
PER_METRE_AMISS = 4.0  # metres of walking
MOST_SPOTS = 40
SAME_FLOOR = 0.4  # metres
IN_SIGHT, PER_METRE_CLIMBED = 3.0, 4.0  # metres amiss, of a spot in the wings


class SceneBinding:
    def __init__(self, view: View, world: Surroundings) -> None:
        self.view, self.world = view, world
        stage = view.stage
        targets = {target.name: k for k, target in reversed(list(enumerate(stage.targets)))}
        self.target = np.array([targets.get(thing.name, NOTHING) for thing in world.things] + [-1])
        """By thing. The last is for NOTHING."""
        self.rows: dict[int, Ints] = {
            world.index[character.name]: np.flatnonzero(stage.casting == number)
            for number, character in enumerate(stage.directed)
            if character.name in world.index
        }
        for name in stage.groups.keys() & world.index.keys():
            self.rows.setdefault(world.index[name], stage.group_rows(name))
        self._singles = np.array([k for k in self.rows if world.sort[k] == Sort.CHARACTER], int)
        self._single_rows = np.array([self.rows[k][0] for k in self._singles], dtype=int)
        self._was_in: dict[int, Ints] = {}
        self._ledger, self._entered = Ledger(), 0
        world.find_entrance = self._entrance

    @property
    def ledger(self) -> Ledger:
        """Kept up as events come, since it is asked for at every step."""
        events = self.view.log.events
        self._ledger.enter(events[self._entered :])
        self._entered = len(events)
        return self._ledger

    def entity(self, thing: int) -> int:
        if thing in self.rows:
            return self.row(thing)
        return int(self.view.things.of_targets(self.target[[thing]])[0])

    def row(self, thing: int) -> int:
        """The first of a crowd's."""
        return int(next(iter(self.rows.get(thing, ())), NOTHING))

    def watch_doorways(self) -> None:
        """Note the way by which each character comes into a room."""
        points = self.view.bodies.position[self._single_rows]
        for index in self.world.rooms:
            room = self.world.room(index)
            inside = np.flatnonzero(room.holds(points))
            for k in np.setdiff1d(inside, self._was_in.get(index, inside)).tolist():
                self.world.came_in[int(self._singles[k]), index] = room.way_in(points[k])
            self._was_in[index] = inside

    def catch_up(self) -> None:
        """Put everything where it really is, whatever earlier plans foresaw."""
        view, world = self.view, self.world
        bodies, things = view.bodies, view.things
        came_in, lift = dict(world.came_in), world.half * UP
        known = np.flatnonzero(self.target[:-1] >= 0)
        entities = things.first_target + self.target[known]
        starts = np.array([view.stage.targets[k].position for k in self.target[known]])
        world.centre[:] = world.first_centre
        world.centre[known] += things.position[entities] - starts.reshape(-1, 3)
        world.present[known] = things.present[entities] & np.isinf(things.destroyed_at[entities])
        present = bodies.present.copy()
        for rows in view.layer(Rank.STORY).exits:  # they go at the end of this step
            present[rows] = False
        for thing, rows in self.rows.items():
            here = rows[present[rows]]
            is_single = world.sort[thing] == Sort.CHARACTER
            is_whole = is_single and np.isinf(things.destroyed_at[rows[0]])
            world.offstage[thing] = is_whole and not len(here)
            here = rows if world.offstage[thing] else here
            world.present[thing] = len(here) > 0
            if len(here):
                world.centre[thing] = bodies.position[here].mean(axis=0) + lift[thing]
                world.front[thing] = bodies.heading[here[0]]
        walks = present[self._single_rows] & ~view.paths.is_still[self._single_rows]
        # One who follows the last bake is never told that it has stopped.
        walks &= (flat_distance(view.paths.spot, bodies.position) > bodies.radius)[
            self._single_rows
        ]
        world.is_under_way[self._singles] = walks
        world.bound_for[self._singles[walks]] = view.paths.spot[self._single_rows[walks]]
        ledger, who = self.ledger, {self.row(k): k for k in self.rows}
        world.holder[:] = world.seat[:] = NOTHING
        casting = view.stage.casting
        for name, row in ledger.holders.items():
            holder = who.get(row, who.get(int(np.searchsorted(casting, casting[row])), NOTHING))
            world.holder[world.index[name]] = holder
            world.centre[world.index[name]] = world.centre[holder]
        # A crowd's members sit too, but a story knows them only as a whole.
        for single, row in zip(self._singles.tolist(), self._single_rows.tolist(), strict=True):
            world.seat[single] = world.index.get(ledger.seats.get(row, ""), NOTHING)
        world.is_open[:] = [thing.name in ledger.opened for thing in world.things]
        world.is_open[world.part_of[world.is_open & (world.part_of != NOTHING)]] = True
        world.came_in = came_in

    def is_seated(self, row: int) -> bool:
        """Or kneeling, leaning or lying."""
        return self.view.interactions.is_settled(row)

    def point_of(self, thing: int) -> Floats:
        """The middle of something, as it is now."""
        things, entity = self.view.things, self.entity(thing)
        holder = self.ledger.holders.get(self.world.things[thing].name)
        entity = entity if holder is None else holder
        if entity == NOTHING:
            return self.world.centre[thing].copy()
        return things.position[entity] + np.array([0, 0, things.height[entity] / 2])

    def point_for(self, row: int, move: Move) -> Floats | None:
        if move.exits_to:
            return self.choose_in_the_wings(row, move.exits_to)
        return self.choose_spot(row, move.spots)

    def choose_spot(self, row: int, choices: tuple[Spots, ...]) -> Floats | None:
        """The best point that is free and can be walked to, in the first choice that has one."""
        bodies = self.view.bodies
        if bodies.aloft[row]:
            points, amiss = choices[0]
            return np.append(points[amiss.argmin(), :2], bodies.position[row, 2])
        others = np.flatnonzero(bodies.present[: len(self.view.stage.characters)])
        others = others[others != row]
        for spots, amiss in self._standing_room(row, choices):
            gaps = flat_distance(spots[:, None], self._resting_places(others))
            free = (gaps - bodies.radius[others] > MARK_CLEARANCE * bodies.radius[row]).all(axis=1)
            found = self._reached(row, bodies.position[row], spots[free], amiss[free])
            if found is not None:
                return found
        return None

    def choose_in_the_wings(
        self, row: int, wings: Wings, bound_for: tuple[Spots, ...] = ()
    ) -> Floats | None:
        """Out of sight if it can be, or far up the stairs, with a way to where it is bound."""
        view = self.view
        inside = (spots[amiss.argmin()] for spots, amiss in self._standing_room(row, bound_for))
        start = next(inside, view.bodies.position[row])
        for spots, amiss in self._standing_room(row, wings.choices):
            heads = spots + UP * view.bodies.height[row]
            is_seen = np.ones(len(spots), dtype=bool)
            is_seen[view.surface.solids.tree.hits(0 * heads + wings.seen_from, heads)[0]] = False
            amiss = amiss + IN_SIGHT * is_seen - PER_METRE_CLIMBED * spots[:, 2]
            if (found := self._reached(row, start, spots, amiss)) is not None:
                return found
        return None

    def _standing_room(self, row: int, choices: tuple[Spots, ...]) -> Iterator[Spots]:
        """Of each choice that has any."""
        surface, walker = self.view.surface, self.view.walker(row)
        for asked, amiss in choices:
            # What it is to stand by may hang on a wall, or stand on a table.
            points = on_ground(surface, walker.profile, asked)
            spots, clearance = surface.settle(np.full(len(points), walker.profile), points)
            free = clearance >= MARK_CLEARANCE * walker.radius
            free &= np.abs(spots[:, 2] - points[:, 2]) < SAME_FLOOR
            if free.any():
                yield spots[free], amiss[free]

    def _reached(self, row: int, start: Floats, spots: Floats, amiss: Floats) -> Floats | None:
        if not len(best := np.argsort(amiss, kind="stable")[:MOST_SPOTS]):
            return None
        costs = PER_METRE_AMISS * (amiss[best] - amiss[best].min())
        request = Request(self.view.walker(row), start.copy(), spots[best], costs)
        [way] = finish(self.view.router.find([request], get_near=False))
        return way.corners[-1] if way.reaches else None

    def _resting_places(self, rows: Ints) -> Floats:
        """Where each is standing, or has just been sent."""
        layer = self.view.layer(Rank.STORY)
        is_sent = layer.fresh[rows] & ~np.isnan(layer.point[rows, 0])
        return np.where(is_sent[:, None], layer.point[rows], self.view.paths.spot[rows])

    def _entrance(self, who: int, room: Room) -> Floats:
        view, row = self.view, self.row(who)
        start = self.world.base(who)
        request = Request.to_point(view.walker(row), start, room.middle)
        [way] = finish(view.router.find([request]))
        line = resample(way.corners, view.bodies.radius[row])
        return line[room.holds(line).argmax()]
