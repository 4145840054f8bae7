"""A crowd's comings and goings. Members appear and vanish only out of view."""

import numpy as np

from ...motion.crowd import LOOK_SECONDS
from ...orders.arbitration import Layer, Rank
from ...orders.order import Status
from ...orders.view import View
from ...world.arrays import Floats, Ints, Mask, angle_of, flat_distance, length, spread
from ...world.chance import draw
from ...world.crowds import SPAWN_BITS
from ...world.groups import NO_TARGET, Plan
from ...world.messages import Level
from ...world.pairs import close_across, close_pairs
from .doors import Door, doors_of
from .lens import in_view
from .parties import Parties
from .roster import NO_GROUP, Pastime

NO_DOOR = -1
REST = 1.0  # seconds for which a row stays absent before it comes back as somebody new
ENTRY_GAP = 2.8  # radii between a newcomer and anyone else
BACKLOG = 5.0  # seconds of newcomers who may be waiting for room
PATIENCE = 4.0  # seconds without a way in, before saying so
MOST_AT_ONCE = 64  # parties through one door in one look


def is_there(view: View, rank: Rank, rows: Ints) -> Mask:
    """Who has got where a layer sent it. A walker has on stepping into a place."""
    layer, paths = view.layer(rank), view.paths
    is_inside = paths.claimed[rows] & paths.reaches[rows] & ~view.bodies.aloft[rows]
    is_under_way = (view.arbiter.holder[rows] == rank) & ~layer.fresh[rows]
    return is_under_way & ((layer.status[rows] == Status.DONE) | is_inside)


def vanish(view: View, layer: Layer, rows: Ints) -> Mask:
    """Have those leave whom the camera does not see. Returns which."""
    bodies = view.bodies
    gone = ~in_view(view, bodies.position[rows], bodies.radius[rows], bodies.height[rows])
    layer.leave(rows[gone])
    return gone


class Flow:
    """Its arrays are by member of one crowd."""

    def __init__(self, view: View, parties: Parties, number: int) -> None:
        self._parties, self._number = parties, number
        self.rows = rows = np.flatnonzero(view.bodies.crowd == number)
        self._doors = doors_of(view, self._plan(view), int(rows[0]))
        self._orders = np.array([door.order for door in self._doors])
        self._full = int(view.bodies.present[rows].sum())
        self._bound_for = np.full(len(rows), NO_DOOR)
        self._last_seen = np.full(len(rows), -np.inf)
        self._turn = np.zeros(len(rows), dtype=np.int64)
        """The same throughout a party, so that all of it chooses one exit."""
        self._owed, self._shut_for = 0.0, 0.0
        self._choose_exits(view, rows, np.full(len(rows), NO_DOOR))
        rows = rows[(parties.pastime[rows] == Pastime.WALK) & view.bodies.present[rows]]
        self._enter(view, rows, view.bodies.position[rows])

    def decide(self, view: View, free: Mask, admits: bool) -> None:
        """`free` is who has nothing else to do, and so makes for a door."""
        bodies, layer, rows = view.bodies, view.layer(Rank.CROWD_DOORS), self.rows
        self._last_seen[bodies.present[rows]] = view.now
        bound = layer.wants[rows]
        self._see_off(view, rows[bound & (view.arbiter.holder[rows] == Rank.CROWD_DOORS)])
        layer.release(rows[bound & ~(free & bodies.present)[rows]])
        if admits:
            self._admit(view)
        order = self._orders[self._bound_for]
        is_in = self._last_seen == view.now
        sent = free[rows] & is_in & (self._bound_for != NO_DOOR)
        sent &= ~layer.wants[rows] | (layer.index[rows] != order)
        layer.give(rows[sent], order[sent])

    def _plan(self, view: View) -> Plan:
        return view.stage.crowds[self._number].plan

    def _see_off(self, view: View, rows: Ints) -> None:
        """Those who get to a door in full view go on to another."""
        layer = view.layer(Rank.CROWD_DOORS)
        rows = rows[view.bodies.present[rows] & ~layer.fresh[rows]]
        failed = rows[layer.status[rows] == Status.FAILED]
        rows = rows[is_there(view, Rank.CROWD_DOORS, rows)]
        seen = rows[~vanish(view, layer, rows)]
        seen = seen[layer.status[seen] == Status.DONE]
        if len(seen):
            door = self._doors[self._bound_for[seen[0] - self.rows[0]]]
            text = (
                f'The camera sees "{door.name}", so members of "{view.name(seen[0])}" cannot '
                "vanish there. Move it out of view or behind scenery."
            )
            view.say(("seen door", door.name), Level.WARNING, seen[0], text)
        again = np.concatenate([seen, failed])
        self._turn[again - self.rows[0]] += 1
        self._choose_exits(view, again, self._bound_for[again - self.rows[0]])

    def _choose_exits(self, view: View, rows: Ints, but: Ints) -> None:
        exits = np.flatnonzero([door.lets_out for door in self._doors])
        if not len(exits) or not len(rows):
            return
        heads, plan = view.bodies.identity[self._parties.head[rows]], self._plan(view)
        turns = self._turn[rows - self.rows[0]] << SPAWN_BITS
        chance = draw(view.stage.seed, heads + turns, "exit", len(exits))
        if plan.curve != NO_TARGET:
            chance[:, 1] = 1 - plan.oncoming
        chance[exits == but[:, None]] = -1
        self._bound_for[rows - self.rows[0]] = exits[chance.argmax(axis=1)]

    def _admit(self, view: View) -> None:
        bodies, plan, parties, rows = (
            view.bodies,
            self._plan(view),
            self._parties,
            self.rows,
        )
        entrances = np.flatnonzero([door.lets_in for door in self._doors])
        if plan.rate:
            self._owed = min(self._owed + plan.rate * LOOK_SECONDS, 1 + plan.rate * BACKLOG)
        else:
            self._owed = self._full - bodies.present[rows].sum()
        if self._owed <= 0 or not len(entrances):
            return
        is_out = (view.now - self._last_seen >= REST) & (parties.group[rows] == NO_GROUP)
        is_out &= np.isinf(view.things.destroyed_at[rows])
        whole = np.bincount(parties.head[rows] - rows[0], is_out, len(rows)) == parties.size[rows]
        heads = rows[whole][np.argsort(self._last_seen[whole], kind="stable")]
        heads = heads[np.cumsum(parties.size[heads]) - parties.size[heads] / 2 <= self._owed]
        chance = draw(view.stage.seed, bodies.identity[heads], "entry", 1, view.step)[:, 0]
        chosen = entrances[(chance * len(entrances)).astype(int)]
        if plan.curve != NO_TARGET:
            chosen = (chance < plan.oncoming).astype(int)
        came = sum(
            self._let_in(view, door, heads[chosen == door][:MOST_AT_ONCE])
            for door in np.unique(chosen).tolist()
        )
        self._owed -= came
        self._shut_for = 0.0 if came or not len(heads) else self._shut_for + LOOK_SECONDS
        if self._shut_for > PATIENCE:
            text = (
                f'Nobody can enter "{view.name(rows[0])}": its entrances are in the camera\'s '
                "view, blocked or off the floor. Move one out of view, onto clear ground."
            )
            view.say("no way in", Level.WARNING, rows[0], text)

    def _let_in(self, view: View, door: int, heads: Ints) -> int:
        parties = self._parties
        party, rank = spread(parties.size[heads])
        rows = heads[party] + rank
        spots = _free_spots(view, self._doors[door], rows)
        fits = np.cumsum(parties.size[heads])[party] <= len(spots)
        rows, spots = rows[fits], _side_by_side(spots, rank[fits])
        self._last_seen[rows - self.rows[0]] = view.now
        self._turn[rows - self.rows[0]] = view.step
        self._choose_exits(view, rows, np.full(len(rows), door))
        self._enter(view, rows, spots)
        return len(rows)

    def _enter(self, view: View, rows: Ints, spots: Floats) -> None:
        """Each facing the way that it is bound."""
        plan, heading = self._plan(view), view.bodies.heading[rows]
        for number, door in enumerate(self._doors):
            mine = self._bound_for[rows - self.rows[0]] == number
            if plan.curve != NO_TARGET:
                way = _tangents(view.stage.targets[plan.curve].line, spots[mine])
                heading[mine] = angle_of(way if number else -way)
            elif len(door.spots):
                heading[mine] = angle_of(door.spots.mean(axis=0) - spots[mine])
        view.layer(Rank.CROWD_DOORS).enter(rows, spots, heading)


def _free_spots(view: View, door: Door, rows: Ints) -> Floats:
    """Those that are on its best ground, out of view, and clear of everyone and of each other."""
    bodies = view.bodies
    if not len(door.spots):
        return door.spots
    radius, height = bodies.radius[rows].max(), bodies.height[rows].max()
    chance = draw(view.stage.seed, np.arange(len(door.spots)), "spot", 1, view.step)
    spots = door.spots[np.argsort(chance[:, 0], kind="stable")]
    if (ground := view.wayfinders.ground) and not bodies.aloft[rows[0]]:
        zones = ground.zones_at(np.full(len(spots), bodies.profile[rows[0]]), spots)
        spots = spots[~ground.forbidden[zones] & (ground.costs[zones] == ground.costs[zones].min())]
    middle = door.spots.mean(axis=0)
    reach = length(door.spots - middle).max() + ENTRY_GAP * radius
    others = bodies.position[bodies.present & (length(bodies.position - middle) < reach)]
    others = np.vstack(
        [others, *(each.position for each in view.layer(Rank.CROWD_DOORS).entrances)]
    )
    spots = np.delete(spots, close_across(others, spots, ENTRY_GAP * radius)[1], 0)
    spots = np.delete(spots, np.max(close_pairs(spots, ENTRY_GAP * radius), axis=0), 0)
    return spots[~in_view(view, spots, *np.full((len(spots), 2), (radius, height)).T)]


def _side_by_side(spots: Floats, rank: Ints) -> Floats:
    """A spot for each newcomer: the next one for a head, and the nearest to it for the rest."""
    chosen: list[Floats] = []
    for behind in rank.tolist():
        best = int(flat_distance(spots, chosen[-behind]).argmin()) if behind else 0
        chosen.append(spots[best])
        spots = np.delete(spots, best, axis=0)
    return np.array(chosen).reshape(-1, 3)


def _tangents(line: Floats, points: Floats) -> Floats:
    best, tangents = np.full(len(points), np.inf), np.zeros((len(points), 3))
    for start, span in zip(line, np.diff(line, axis=0), strict=False):
        distance = length(points - start - span / 2)
        tangents[distance < best], best = span, np.minimum(best, distance)
    return tangents
