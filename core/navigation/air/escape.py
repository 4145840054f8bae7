"""Fliers' ways from a threat: to the best spot in plain sight, or out of a corner by a route."""

import numpy as np

from ...motion.flight.air import Air
from ...motion.flight.fliers import forward_of
from ...world.arrays import Floats, Ints, Mask, dot, length, unit
from ...world.stage import THINK_EVERY
from ...world.work import Work
from ..open_spots import FLIGHT_SECONDS, spots_aloft
from ..paths import Mode
from ..state import Navigation
from .planning import APPROACH, Planner

CHOOSE_EVERY = 2 * THINK_EVERY  # steps
STEADINESS = 0.25  # of a stretch's length, for carrying on the same way
CORNERED = 0.25  # of a stretch: no spot takes it further from the threat than this
SEARCH_EVERY = 4.0  # seconds between two searches for a way out


class Escape:
    def __init__(self, air: Air, planner: Planner, count: int) -> None:
        self._air, self._planner = air, planner
        self._searched_at = np.full(count, -np.inf)

    def guide(self, nav: Navigation, rows: Ints) -> Work[None]:
        paths, threats = nav.paths, nav.aims.point[rows]
        danger = nav.aims.distance[rows] - length(threats - nav.centre(rows))
        body = 2 * self._air.fliers.reach[rows]
        is_safe = (danger < -body) | ((danger < 0) & paths.is_still[rows])
        nav.stand(rows[is_safe & ~paths.is_still[rows]])
        has_way_out = (paths.mode[rows] == Mode.ROUTE) & (paths.remaining[rows] > body)
        has_way_out &= (
            length(paths.planned_for[rows] - threats) < CORNERED * nav.aims.distance[rows]
        )
        due = paths.stale[rows] | (~has_way_out & (nav.step % CHOOSE_EVERY == 0))
        if len(rows := rows[due & ~is_safe]):
            spots, gain = self._best_spots(nav, rows)
            stretch = FLIGHT_SECONDS * nav.bodies.top_speed[rows]
            is_cornered = gain < CORNERED * np.minimum(stretch, nav.aims.distance[rows])
            is_led = yield from self._lead_out(nav, rows, is_cornered)
            paths.go_straight(rows[~is_led], spots[~is_led])

    def _best_spots(self, nav: Navigation, rows: Ints) -> tuple[Floats, Floats]:
        """Far from the threat, by a way that does not lead past it; and how much further."""
        bodies, threats = nav.bodies, nav.aims.point[rows, None]
        spots, ways = spots_aloft(nav, rows, FLIGHT_SECONDS * bodies.top_speed[rows])
        here, ahead = (
            nav.centre(rows)[:, None],
            forward_of(bodies.heading[rows], bodies.pitch[rows]),
        )
        score = length(spots - threats) + length((spots + here) / 2 - threats)
        score += STEADINESS * dot(ways, ahead[:, None]) * length(spots - here)
        best = np.arange(len(rows)), score.argmax(axis=1)
        return spots[best], (length(spots - threats) - length(here - threats))[best]

    def _lead_out(self, nav: Navigation, rows: Ints, is_cornered: Mask) -> Work[Mask]:
        """Route the cornered to safety beyond whatever holds them in. Returns who has a way."""
        skies, aims, here = self._air.skies, nav.aims, nav.centre(rows)
        way = unit((here - aims.point[rows])[:, :2])
        far = aims.distance[rows] + 4 * self._air.fliers.reach[rows]
        ends = np.column_stack([aims.point[rows, :2] + way * far[:, None], here[:, 2]])
        tries = is_cornered & (nav.now - self._searched_at[rows] > SEARCH_EVERY)
        for volume in np.unique(skies.volume_of[rows[tries]]).tolist():
            mine = tries & (skies.volume_of[rows] == volume)
            tries[mine] = skies.contains(volume, ends[mine])
        if len(some := rows[tries]):
            self._searched_at[some], aims.explains[some] = nav.now, False
            nav.paths.planned_for[some] = aims.point[some]
            yield from self._planner.to_spots(
                nav, some, self._planner.eased(some, ends[tries], APPROACH)
            )
        return tries & nav.paths.reaches[rows]
