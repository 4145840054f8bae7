"""Brings members to targets that stand still, and has them gather round or spread out inside."""

from collections.abc import Hashable

import numpy as np

from ...motion.crowd import LOOK_SECONDS
from ...nav.fields import Fields
from ...nav.wayfinder import Wayfinder
from ...world.arrays import Ints, Mask, length
from ...world.work import Work
from ..state import Navigation
from .access import inquire
from .goals import FieldGoal, bounds_of, goal_of
from .waypoints import STANDING_ROOM, Waypoints

PASSING_SECONDS = 4.0  # for which one who has come and gone still takes up room
BACK_OF_GATHERING = (1.5, 8.0)  # times its extent, plus radii
QUEUE_PATIENCE = 1.5  # seconds behind those who are there
MOST_NEWCOMERS = 64  # to one place in one look
MOST_INQUIRIES = 6  # about one target


class Arrival:
    """For the members of one size."""

    def __init__(self, finder: Wayfinder, count: int) -> None:
        self.finder = finder
        self._goals: dict[Hashable, FieldGoal] = {}
        self._fields: Fields | None = None
        self._guest_of = np.full(count, -1)
        """The target at which it has a spot, while it has claimed one."""

    def lead(
        self, nav: Navigation, rows: Ints, is_blocked: Mask, waypoints: Waypoints
    ) -> Work[None]:
        """For members who have no spot yet. Those who get one are given it as their waypoint."""
        targets = nav.aims.target[rows] - nav.things.first_target
        indices = np.flatnonzero(np.bincount(targets)).tolist()
        parties = {index: rows[targets == index] for index in indices}
        while (found := (yield from self._goals_for(nav, rows, parties))) is None:
            pass
        goals, blocks = found
        finder, slots = self.finder, np.zeros(max(indices) + 1, dtype=int)
        for index, party in parties.items():
            slots[index] = yield from goals[index].slot(finder)
            waypoints.left[party] = finder.fields.metres[slots[index]].take(blocks.take(party))
            self._receive(nav, goals[index], slots[index], party, blocks, is_blocked, waypoints)
        here = nav.bodies.position.take(rows, axis=0)
        waypoints.slot[rows] = slots[targets]
        waypoints.guidance.head(rows, finder.fields.directions(slots[targets], blocks[rows], here))

    def _goals_for(
        self, nav: Navigation, rows: Ints, parties: dict[int, Ints]
    ) -> Work[tuple[dict[int, FieldGoal], Ints] | None]:
        """Each party's goal and every row's block, or None if the lattice has had to grow."""
        finder, here = self.finder, nav.bodies.position.take(rows, axis=0)
        keys = {index: ("target", index, *nav.things.offset_of(index)) for index in parties}
        new = [bounds_of(nav, k) for k, key in keys.items() if key not in self._goals]
        yield from finder.cover(np.vstack([here, *new]) if new else here)
        if finder.fields is not self._fields:
            self._fields, self._goals = finder.fields, {}
        blocks = np.zeros(len(nav.bodies), dtype=int)
        blocks[rows] = finder.blocks_at(here)
        for index, party in parties.items():
            if keys[index] not in self._goals:
                self._goals[keys[index]] = goal_of(nav, finder, party[0], keys[index])
            goal, island = self._goals[keys[index]], finder.lattice.island.take(blocks[party])
            cut_off = ~goal.islands.take(island)
            for each in set(island[cut_off].tolist()) - goal.verdicts.keys():
                if len(goal.verdicts) < MOST_INQUIRIES:
                    verdict = yield from inquire(nav, finder, party[island == each][0])
                    if verdict is None:
                        return None
                    goal.verdicts[each] = verdict
        return {index: self._goals[key] for index, key in keys.items()}, blocks

    def _receive(
        self,
        nav: Navigation,
        goal: FieldGoal,
        slot: int,
        party: Ints,
        blocks: Ints,
        is_blocked: Mask,
        waypoints: Waypoints,
    ) -> None:
        bodies, paths, radius = nav.bodies, nav.paths, self.finder.walker.radius
        index, left = nav.aims.target[party[0]], waypoints.left[party]
        paths.expect_a_way(party)
        self._turn_away(nav, goal, party[np.isinf(left)], blocks, waypoints)
        guests = paths.claimed & (self._guest_of == index) & bodies.present
        spacing = STANDING_ROOM * radius * np.sqrt(bodies.space[party[0]])
        standing = np.count_nonzero(guests & nav.paths.is_still)
        goal.passers *= 1 - LOOK_SECONDS / PASSING_SECONDS
        extent = goal.extent(self.finder, slot, max(standing, goal.passers) * spacing**2)
        there = left <= extent
        behind = left < BACK_OF_GATHERING[0] * extent + BACK_OF_GATHERING[1] * radius
        there |= (
            behind & is_blocked[party] & (bodies.stalled[party] > QUEUE_PATIENCE) & (standing > 0)
        )
        if goal.place and (inside := np.flatnonzero(left == 0)).size:
            holders, newcomers = np.flatnonzero(guests), party[inside[:MOST_NEWCOMERS]]
            count, held = len(holders) + len(party), nav.paths.spot[holders]
            goal.place.lay_out(count, spacing, holders, held, nav.stage.seed)
            spots = goal.place.claim(bodies, newcomers, blocks[newcomers], guests, spacing)
            placed = ~np.isnan(spots[:, 0])
            paths.claimed[newcomers], self._guest_of[newcomers] = True, index
            waypoints.set(newcomers[placed], spots[placed])
            there[inside] = False
            there[inside[:MOST_NEWCOMERS]] = ~placed
        elif not goal.place:
            goal.passers += np.count_nonzero(there)
        # There is a little way to go yet in the last block, so nobody slows to a creep before it.
        waypoints.left[party] = np.maximum(left - extent, 0) + radius
        waypoints.guidance.arrived[party[there]] = paths.claimed[party[there]] = True
        self._guest_of[party[there]] = index

    def _turn_away(
        self, nav: Navigation, goal: FieldGoal, rows: Ints, blocks: Ints, waypoints: Waypoints
    ) -> None:
        """Those with no way there go as near as they can. One who is off the lattice tries on."""
        if not len(rows):
            return
        island = self.finder.lattice.island[blocks[rows]]
        nav.paths.reaches[rows] = False
        waypoints.set(rows, nav.bodies.position[rows])
        for each, verdict in goal.verdicts.items():
            party = rows[island == each]
            verdict.pass_on(nav, party)
            waypoints.set(party, verdict.nearest)
            nearest_first = np.argsort(length(nav.bodies.position[party] - verdict.nearest))
            spread = STANDING_ROOM * self.finder.walker.radius * np.sqrt(np.arange(len(party)))
            waypoints.near_enough[party[nearest_first]] = spread
        astray = rows[blocks[rows] == len(self.finder.lattice)]
        if len(astray):
            nav.paths.held_up[astray] = True
            waypoints.set(astray, nav.whereabouts(astray).point)
