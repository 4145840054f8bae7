"""Keeps a walker's style natural: it goes round walls, and stands when it can get no nearer."""

import numpy as np

from ...nav.destination import on_ground
from ...nav.sight import walk_straight
from ...steering.bodies import Wishes
from ...steering.styles.agents import Agents
from ...steering.styles.blending import Blended
from ...steering.styles.feelers import open_way
from ...steering.styles.setting import Setting
from ...steering.styles.vectors import FLAT, either, scaled
from ...world.arrays import Floats, Ints, Mask, dot, flat_distance, length, unit_and_length
from ...world.work import Work
from ..journeys import Mode
from ..planning import plan_to_points
from ..situation import Situation

CREEP = 0.1  # of its speed; any slower, and it stands
ON_THE_SPOT = 0.4  # radii
NEAR_ENOUGH = 1.5  # radii short of a spot that is against a wall
WAKE = 1.5  # radii that a resting walker or its spot must move
REPLAN_AFTER = 5.0  # radii
GIVE_UP_AFTER = 1.0  # seconds of getting nowhere, near the spot
GIVE_UP_WITHIN = 6.0  # radii; from further off it tries for longer
SIDELONG = 0.2  # cosine; a way round a wall that is any further from the wish is not worth taking


class Afoot:
    def __init__(self, count: int) -> None:
        self._routed_to, self._rested_for, self._rested_at = np.full((3, count, 3), np.nan)
        self._way_round = np.zeros((count, 3))

    def forget(self, rows: Ints) -> None:
        self._routed_to[rows], self._way_round[rows] = np.nan, 0

    def guide(
        self, situation: Situation, setting: Setting, rows: Ints, blended: Blended, planned: Wishes
    ) -> Work[None]:
        """Amend the velocities of some walkers. `planned` leads along the routes that they have."""
        blended.velocity[rows, 2] = 0
        aimed = ~np.isnan(blended.spot[rows, 0])
        self._drop_routes(situation, rows[~aimed])
        if aimed.any():
            agents = Agents(setting, rows[aimed])
            self._follow_routes(situation, agents, blended, planned)
            self._rest(situation, agents, blended)
            if situation.thinks:
                yield from self._route(situation, agents[~setting.resting[agents.rows]], blended)
        if not aimed.all():
            self._round_walls(Agents(setting, rows[~aimed]), blended)
        creeping = length(blended.velocity[rows]) < CREEP * setting.speed[rows]
        blended.velocity[rows[creeping]] = 0

    def _drop_routes(self, situation: Situation, rows: Ints) -> None:
        rows = rows[~np.isnan(self._routed_to[rows, 0])]
        situation.journeys.stop(rows, situation.bodies.position)
        self._routed_to[rows] = np.nan

    def _route(self, situation: Situation, agents: Agents, blended: Blended) -> Work[None]:
        """Give routes to those who cannot walk straight to their spots."""
        rows, spots = agents.rows, _on_floor(situation, agents, blended.spot[agents.rows])
        profile = situation.bodies.profile[rows]
        reached, _ = walk_straight(
            situation.surface, profile, agents.radius, agents.position, spots
        )
        size = agents.target.radius * agents.target.solid * blended.touches[rows]
        size *= flat_distance(spots, agents.target.position) < size
        seen = flat_distance(reached, spots) < NEAR_ENOUGH * agents.radius + size
        seen &= np.abs(reached - spots)[:, 2] < agents.height
        self._drop_routes(situation, rows[seen])
        current = length(self._routed_to[rows] - blended.spot[rows]) < REPLAN_AFTER * agents.radius
        due = ~seen & (~current | situation.journeys.stale[rows])
        situation.journeys.stale[rows] = False
        self._routed_to[rows[due]] = blended.spot[rows[due]]
        yield from plan_to_points(situation, rows[due], spots[due])

    def _follow_routes(
        self, situation: Situation, agents: Agents, blended: Blended, planned: Wishes
    ) -> None:
        routed = ~np.isnan(self._routed_to[agents.rows, 0])
        rows = agents.rows[routed]
        way, most = unit_and_length(planned.velocity[rows])
        speed = np.maximum(length(blended.velocity[rows]), most)
        near_end = situation.journeys.remaining[rows] < agents.look[routed]
        blended.velocity[rows, :2] = scaled(way, np.where(near_end, most, speed))

    def _rest(self, situation: Situation, agents: Agents, blended: Blended) -> None:
        """Stand those who are there, or shut out by walls or others, until something changes."""
        rows, resting, radius = agents.rows, agents.setting.resting, agents.radius
        spots = blended.spot[rows]
        moved = np.maximum(
            flat_distance(spots, self._rested_for[rows]),
            flat_distance(agents.position, self._rested_at[rows]),
        )
        resting[rows] &= moved < WAKE * radius
        radii_left = flat_distance(spots, agents.position) / radius
        routed = ~np.isnan(self._routed_to[rows, 0])
        patience = GIVE_UP_AFTER * np.maximum(radii_left / GIVE_UP_WITHIN, 1)
        settles: Mask = (radii_left < ON_THE_SPOT) & ~routed
        settles |= situation.bodies.stalled[rows] > patience
        settles |= routed & (situation.journeys.mode[rows] == Mode.STILL)
        settles &= ~resting[rows] & (blended.stops[rows] | (length(agents.target.velocity) == 0))
        resting[rows[settles]] = True
        self._rested_for[rows[settles]] = spots[settles]
        self._rested_at[rows[settles]] = agents.position[settles]
        self._drop_routes(situation, rows[settles])
        blended.velocity[rows[resting[rows]]] = 0
        blended.done[rows] |= resting[rows] & blended.stops[rows] & blended.ends[rows]

    def _round_walls(self, agents: Agents, blended: Blended) -> None:
        rows = agents.rows
        way, speed = unit_and_length(blended.velocity[rows])
        if agents.thinks():
            going = speed > 0
            self._way_round[rows] = 0
            far = np.maximum(agents.look * speed / agents.speed, 2 * agents.radius)
            self._way_round[rows[going]] = open_way(agents[going], way[going], far[going])
        way_round = self._way_round[rows]
        blocked = length(way_round) > 0
        worthwhile = blended.roams[rows] | (dot(way_round, way) > SIDELONG)
        blended.velocity[rows] = scaled(
            either(blocked, way_round * FLAT, way), speed * (worthwhile | ~blocked)
        )


def _on_floor(situation: Situation, agents: Agents, spots: Floats) -> Floats:
    """Spots that are far above or below their walkers, put on the floor that they are over."""
    profile = situation.bodies.profile[agents.rows]
    aside = np.abs(spots - agents.position)[:, 2] > agents.height / 2
    spots[~aside, 2] = agents.position[~aside, 2]
    for number in np.unique(profile[aside]).tolist():
        mine = aside & (profile == number)
        spots[mine] = on_ground(situation.surface, number, spots[mine])
    return spots
