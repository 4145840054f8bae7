"""Leads those in a style round whatever stands between them and their spots."""

import numpy as np

from ...motion.bodies import NOBODY, Preferred
from ...motion.crowd import LOOK_EVERY
from ...motion.styles.agents import Agents
from ...motion.styles.blending import Blended
from ...motion.styles.feelers import is_screened, open_way
from ...motion.styles.vectors import either, scaled
from ...nav.destination import on_ground
from ...nav.router import Walker
from ...nav.sight import walk_straight
from ...orders.view import Situation
from ...world.arrays import UP, Floats, Ints, flat_distance, length, unit_and_length
from ...world.work import Work
from ..fields.points import PointGuide
from ..paths import Mode
from ..roaming import REPLAN_AFTER
from ..routes.planning import plan_to_points

NEAR_ENOUGH = 1.5  # radii short of a spot that is against a wall


class Detours:
    """Single walkers have routes, crowds' members share fields, and those aloft feel their way."""

    def __init__(self, count: int) -> None:
        self.under_way = np.zeros(count, dtype=bool)
        self.shut_out = np.zeros(count, dtype=bool)
        """Its way leads no nearer."""
        self._routed_to = np.full((count, 3), np.nan)
        self._pilots: dict[Walker, PointGuide] = {}

    def drop(self, situation: Situation, rows: Ints) -> None:
        routed = rows[~np.isnan(self._routed_to[rows, 0])]
        situation.paths.stop(routed, situation.bodies.position)
        self._routed_to[routed] = np.nan
        self.under_way[rows] = self.shut_out[rows] = False

    def lead_walkers(
        self, situation: Situation, agents: Agents, blended: Blended, planned: Preferred
    ) -> Work[None]:
        """Amend their velocities. `planned` leads along the routes that they have."""
        is_single = situation.bodies.crowd[agents.rows] == NOBODY
        if is_single.any():
            self._follow_routes(situation, agents[is_single], blended, planned)
            if situation.thinks:
                yield from self._route(situation, agents[is_single], blended)
        members = agents[~is_single]
        while len(members) and situation.step % LOOK_EVERY == 0:
            walker = situation.walker(int(members.rows[0]))
            alike = situation.bodies.profile[members.rows] == walker.profile
            alike &= situation.bodies.route_radius[members.rows] == walker.radius
            yield from self._pilot(situation, walker, members[alike], blended)
            members = members[~alike]

    def _follow_routes(
        self, situation: Situation, agents: Agents, blended: Blended, planned: Preferred
    ) -> None:
        routed = agents[self.under_way[agents.rows]]
        rows = routed.rows
        way, most = unit_and_length(planned.velocity[rows])
        speed = np.maximum(length(blended.velocity[rows]), most)
        near_end = situation.paths.remaining[rows] < routed.look
        blended.velocity[rows, :2] = scaled(way, np.where(near_end, most, speed))
        self.shut_out[rows] = situation.paths.mode[rows] == Mode.STILL

    def _route(self, situation: Situation, agents: Agents, blended: Blended) -> Work[None]:
        rows, spots = agents.rows, _on_floor(situation, agents, blended.spot[agents.rows])
        profile, radius = situation.bodies.profile[rows], agents.radius
        reached, _ = walk_straight(situation.surface, profile, radius, agents.position, spots)
        seen = flat_distance(reached, spots) < NEAR_ENOUGH * radius + _slack(agents, spots)
        seen &= np.abs(reached - spots)[:, 2] < agents.height
        self.drop(situation, rows[seen])
        current = length(self._routed_to[rows] - blended.spot[rows]) < REPLAN_AFTER * radius
        due = ~seen & (~current | situation.paths.stale[rows])
        situation.paths.stale[rows] = False
        rows = rows[due]
        self._routed_to[rows] = blended.spot[rows]
        self.under_way[rows], self.shut_out[rows] = True, False
        yield from plan_to_points(situation, rows, spots[due])

    def _pilot(
        self, situation: Situation, walker: Walker, members: Agents, blended: Blended
    ) -> Work[None]:
        finder, rows = situation.wayfinders[walker], members.rows
        if walker not in self._pilots or self._pilots[walker].finder is not finder:
            self._pilots[walker] = PointGuide(finder, len(situation.bodies))
        pilot, spots = self._pilots[walker], _on_floor(situation, members, blended.spot[rows])
        insists = np.zeros(len(rows), dtype=bool)
        way, left = yield from pilot.head_for(
            situation, rows, spots, _slack(members, spots), insists
        )
        detours = pilot.detours[rows]
        self.under_way[rows], self.shut_out[rows] = detours, detours & (left == 0)
        speed = np.maximum(length(blended.velocity[rows]), members.speed) * (left > 0)
        blended.velocity[rows[detours], :2] = scaled(way, speed)[detours]


def lead_fliers(agents: Agents, blended: Blended) -> None:
    """Turn those whose spots are behind something near to the side that is open."""

    def way_round(some: Agents) -> Floats:
        spots = blended.spot[some.rows]
        way, distance = unit_and_length(spots - some.position)
        far = np.clip(distance - _slack(some, spots) - some.radius, 0, some.look)
        middles = some.position + scaled(UP, some.height / 2)
        blocked = is_screened(some, middles, middles + scaled(way, far))
        ways = np.zeros_like(way)
        ways[blocked] = open_way(some[blocked], way[blocked], far[blocked] + some.radius[blocked])
        return ways

    ways = agents.decide("way to the spot", agents.thinks(), way_round)
    wished = blended.velocity[agents.rows]
    blended.velocity[agents.rows] = either(length(ways) > 0, scaled(ways, length(wished)), wished)


def _slack(agents: Agents, spots: Floats) -> Floats:
    """How far short of a spot that is inside its target each must stop."""
    size = agents.target.radius * agents.target.solid
    return size * (flat_distance(spots, agents.target.position) < size)


def _on_floor(situation: Situation, agents: Agents, spots: Floats) -> Floats:
    """Spots that are far above or below their walkers, put on the floor that they are over."""
    profile = situation.bodies.profile[agents.rows]
    aside = np.abs(spots - agents.position)[:, 2] > agents.height / 2
    spots[~aside, 2] = agents.position[~aside, 2]
    for number in np.unique(profile[aside]).tolist():
        mine = aside & (profile == number)
        spots[mine] = on_ground(situation.surface, number, spots[mine])
    return spots
