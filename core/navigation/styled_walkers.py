"""Keeps a walker's style natural: it skirts walls, and stands when it can get no nearer."""

import numpy as np

from ..motion.styles.agents import Agents
from ..motion.styles.blending import Blended
from ..motion.styles.feelers import open_way
from ..motion.styles.setting import Setting
from ..motion.styles.vectors import either, scaled
from ..world.arrays import FLAT, Ints, Mask, dot, flat_distance, length, unit_and_length
from .aims import Course
from .state import Navigation

CREEP = 0.1  # of its speed; any slower, and it stands
ON_THE_SPOT = 0.4  # radii
WAKE = 1.5  # radii that a resting walker or its spot must move
GIVE_UP_AFTER = 1.0  # seconds of getting nowhere, near the spot
GIVE_UP_WITHIN = 6.0  # radii; from further off it tries for longer
SIDLING = 0.2  # the share of its preferred speed that it makes good
SIDELONG = 0.2  # cosine; a way round a wall that is any further from the wish is not worth taking


class StyledWalkers:
    def __init__(self, count: int) -> None:
        self._rested_for, self._rested_at = np.full((2, count, 3), np.nan)
        self._way_round = np.zeros((count, 3))

    def forget(self, rows: Ints) -> None:
        self._way_round[rows] = 0

    def guide(self, nav: Navigation, setting: Setting, rows: Ints, blended: Blended) -> Ints:
        """Amend the velocities of some walkers. Returns those who are on their way to a spot."""
        blended.velocity[rows, 2] = 0
        aimed = ~np.isnan(blended.spot[rows, 0])
        if aimed.any():
            self._rest(nav, Agents(setting, rows[aimed]), blended)
        if not aimed.all():
            self._round_walls(Agents(setting, rows[~aimed]), blended)
        creeping = length(blended.velocity[rows]) < CREEP * setting.speed[rows]
        blended.velocity[rows[creeping]] = 0
        return rows[aimed & ~setting.resting[rows]]

    def _rest(self, nav: Navigation, agents: Agents, blended: Blended) -> None:
        """Stand those who are there, or shut out by walls or others, until something changes."""
        rows, resting, radius = agents.rows, agents.setting.resting, agents.radius
        spots = blended.spot[rows]
        moved = np.maximum(
            flat_distance(spots, self._rested_for[rows]),
            flat_distance(agents.position, self._rested_at[rows]),
        )
        resting[rows] &= moved < WAKE * radius
        radii_left = flat_distance(spots, agents.position) / radius
        patience = GIVE_UP_AFTER * np.maximum(radii_left / GIVE_UP_WITHIN, 1)
        paths = nav.paths
        detours = nav.aims.are(Course.TO_POINT)[rows] & ~paths.direct[rows] & ~paths.stale[rows]
        settles: Mask = (radii_left < ON_THE_SPOT) & ~detours
        settles |= nav.bodies.stalled[rows] > patience
        settles |= detours & paths.is_still[rows]
        # A latecomer would otherwise inch its way into a gathering, without ever stalling.
        is_late = np.isnan(self._rested_at[rows, 0]) & (radii_left < GIVE_UP_WITHIN)
        settles |= is_late & ~detours & (nav.bodies.headway[rows] < SIDLING)
        settles &= ~resting[rows] & (blended.stops[rows] | (length(agents.target.velocity) == 0))
        resting[rows[settles]] = True
        self._rested_for[rows[settles]] = spots[settles]
        self._rested_at[rows[settles]] = agents.position[settles]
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
