"""Guides everyone aloft: straight, or along routes on the air's roadmap."""

import numpy as np

from ...motion.bodies import Bodies, Preferred
from ...motion.flight.air import Air
from ...nav.air.airspace import NO_PART
from ...vocabulary.things import NOTHING
from ...world.arrays import (
    Floats,
    Ints,
    Mask,
    direction_of,
    length,
    transform,
    unit_and_length,
)
from ...world.work import Work
from ..aims import Course, Guidance
from ..curves import note_changed_curves
from ..pacing import stopping_speed
from ..paths import Mode
from ..state import Navigation
from .escape import Escape
from .launching import needing_wings
from .planning import BESIDE_SOLID, LEAST_LOOK_ALOFT, LOOK_AHEAD_ALOFT, Planner

THERE_ALOFT = 0.2  # girths from the spot
NEAR_ENOUGH = 6.0  # times its reach, for one that can get no nearer
STUCK_ALOFT = 1.0  # seconds of getting nowhere
RETRY_EVERY = 48  # steps
REPLAN_AFTER = 8.0  # girths that a point has moved from where the route leads
LAST_SECONDS = 0.2  # in which it eases onto its spot
ADRIFT = 1.5  # girths
FINAL_APPROACH = 5.0  # girths from a perch
HOVERING = 0.02  # of its speed
GLIDING, SINKING = 0.6, 0.22  # of its speed, forwards and down
LONGEST_DESCENT = 200.0  # metres
PRESSING = 2.0  # girths a second, so that it does come down on its perch


class AirNavigator:
    def __init__(self, air: Air, count: int) -> None:
        self._air, self._planner = air, Planner(air, count)
        self._escape = Escape(air, self._planner, count)

    def flying(self, nav: Navigation) -> Mask:
        return self._air.fliers.flying(nav.bodies)

    def take_off(self, nav: Navigation) -> None:
        """Have those on the ground take off if their aims need it, and note what has moved."""
        air, aims, paths = self._air, nav.aims, nav.paths
        if air.sense_movers(nav.stage, nav.step, nav.surface):
            paths.stale |= nav.bodies.aloft
        bound = aims.are(Course.TO_TARGET) | aims.are(Course.ALONG_CURVE)
        for rows, motion in air.carried:
            rows = rows[~bound[rows]]
            for points in (paths.spot, paths.mark, aims.point):
                points[rows] = transform(motion, points[rows])
        if volumes := air.skies.volumes_to_replan(nav.step):
            paths.stale |= bound & np.isin(air.skies.volume_of, volumes)
        self._planner.perches &= ~aims.is_fresh
        if len(rows := needing_wings(nav, air.fliers.walks & nav.bodies.walking)):
            air.fliers.set_aloft(nav.bodies, rows, True)
            nav.stand(rows)
            nav.replan(rows)

    def touch_down(self, nav: Navigation, preferred: Preferred) -> Ints:
        """Returns those who have landed on their perches."""
        rows = self._air.touch_down(nav.bodies, nav.surface, preferred.lands)
        perched = rows[self._planner.perches[rows]]
        self._planner.perches[rows] = False
        nav.stand(rows)
        nav.replan(rows)
        return perched

    def guide(
        self, nav: Navigation, fliers: Mask, guidance: Guidance, preferred: Preferred
    ) -> Work[None]:
        aims, paths = nav.aims, nav.paths
        going, tracing = (fliers & aims.are(c) for c in (Course.TO_TARGET, Course.ALONG_CURVE))
        yield from self._renew_ways(nav, going, tracing)
        rows = np.flatnonzero(fliers & aims.are(Course.STRAIGHT))
        paths.go_straight(rows, aims.point[rows])
        if len(rows := np.flatnonzero(fliers & aims.are(Course.TO_POINT))):
            yield from self._head_for_points(nav, rows)
        if len(rows := np.flatnonzero(fliers & aims.are(Course.AWAY))):
            yield from self._escape.guide(nav, rows)
        if len(rows := np.flatnonzero(fliers & aims.are(Course.STAND))):
            _keep_places(nav, rows)
        paths.stale[fliers] = False
        if len(rows := np.flatnonzero(fliers & ~paths.is_still)):
            self._steer(nav, rows, guidance, preferred)
            paths.curve_left[tracing] = paths.remaining[tracing]
            self._arrive(nav, rows[aims.course[rows] < Course.TO_POINT.value], guidance)

    def glide_down(self, nav: Navigation, preferred: Preferred) -> None:
        """One that can stand does not hover when it is safe or its style is still."""
        bodies, aims = nav.bodies, nav.aims
        may_land = self._air.fliers.walks & (aims.is_styled | aims.are(Course.AWAY))
        rows = np.flatnonzero(may_land & self.flying(nav))
        rows = rows[(length(preferred.velocity[rows]) == 0) & (preferred.climb[rows] == 0)]
        if not len(rows):
            return
        feet = bodies.position[rows]
        drop = feet[:, 2] - nav.surface.floor_near(feet, LONGEST_DESCENT, bodies.height[rows] / 2)
        rows, drop = rows[~np.isnan(drop)], drop[~np.isnan(drop)]
        speed = np.minimum(GLIDING * bodies.speed[rows], drop / LAST_SECONDS)
        preferred.velocity[rows] = direction_of(bodies.heading[rows]) * speed[:, None]
        preferred.climb[rows], preferred.remaining[rows] = -SINKING * bodies.speed[rows], np.inf
        preferred.lands[rows] = True

    def _renew_ways(self, nav: Navigation, going: Mask, tracing: Mask) -> Work[None]:
        note_changed_curves(nav, tracing)
        stale = nav.paths.stale
        if nav.step % RETRY_EVERY == 0:
            stale = stale | (nav.bodies.stalled > STUCK_ALOFT)
        if len(rows := np.flatnonzero(going & stale)):
            yield from self._planner.to_targets(nav, rows)
        for row in np.flatnonzero(tracing & stale).tolist():
            yield from self._planner.along_curve(nav, row)

    def _head_for_points(self, nav: Navigation, rows: Ints) -> Work[None]:
        aims, paths = nav.aims, nav.paths
        if len(due := rows[paths.stale[rows] | nav.thinks]):
            seen, points = self._is_in_sight(nav, due), aims.point[due]
            outdated = length(paths.planned_for[due] - points) > REPLAN_AFTER * nav.girth(due)
            outdated |= paths.stale[due] | (paths.mode[due] != Mode.ROUTE)
            paths.expect_a_way(due[seen])
            paths.go_straight(due[seen], points[seen])
            if len(lost := due[~seen & outdated]):
                paths.planned_for[lost], self._planner.perches[lost] = aims.point[lost], False
                spots = self._planner.eased(lost, aims.point[lost], BESIDE_SOLID)
                yield from self._planner.to_spots(nav, lost, spots)
        paths.direct[rows] = (paths.mode[rows] != Mode.ROUTE) & paths.reaches[rows]
        rows = rows[paths.direct[rows]]
        paths.go_straight(rows, aims.point[rows] + aims.lead[rows])

    def _is_in_sight(self, nav: Navigation, rows: Ints) -> Mask:
        skies, girth = self._air.skies, nav.girth(rows)
        here, points = nav.centre(rows), nav.aims.point[rows]
        toward, distance = unit_and_length(points - here)
        short = nav.aims.distance[rows] + girth + nav.spine(rows)
        near_enough = here + toward * np.maximum(distance - short, 0)[:, None]
        room = skies.nearest(rows, here, girth).distance
        met = skies.cast(rows, near_enough, points, girth / 100).part
        # A target that is part of the set does not hide itself.
        names = {nav.things.name(each) for each in set(nav.aims.target[rows].tolist()) - {NOTHING}}
        own = [k for k, part in enumerate(nav.stage.scenery.parts) if part.name in names]
        return skies.is_clear(rows, here, near_enough, 0.9 * room) & np.isin(met, [NO_PART, *own])

    def _steer(self, nav: Navigation, rows: Ints, guidance: Guidance, preferred: Preferred) -> None:
        bodies, aims, paths, routes = nav.bodies, nav.aims, nav.paths, self._planner.routes
        here, ahead, girth = nav.centre(rows), paths.spot[rows], nav.girth(rows)
        left, most = length(ahead - here), np.full(len(rows), np.inf)
        if len(mine := np.flatnonzero(paths.mode[rows] == Mode.ROUTE)):
            routed = rows[mine]
            look = LOOK_AHEAD_ALOFT * _speeds(bodies, routed)
            look = np.maximum(look, LEAST_LOOK_ALOFT * self._air.fliers.reach[routed])
            routes.advance(routed, here[mine], look)
            ahead[mine], left[mine] = routes.lead(routed, here[mine], look)
            to_bend, bend_speed = routes.next_corner(routed)
            slowing = stopping_speed(bodies, routed, to_bend - look / 2)
            most[mine] = np.hypot(bend_speed, slowing)
        direction, distance = unit_and_length(ahead - here)
        stops = aims.brakes[rows] | ~paths.direct[rows]
        guidance.head(rows, direction)
        guidance.most_speed[rows] = np.where(stops, np.minimum(most, left / LAST_SECONDS), most)
        guidance.horizon[rows] = np.where(aims.course[rows] >= Course.STRAIGHT, np.inf, distance)
        paths.remaining[rows] = left
        preferred.lands[rows] = lands = self._planner.perches[rows] & (
            left < FINAL_APPROACH * girth
        )
        preferred.climb[rows] -= PRESSING * girth * (lands & (left < girth / 2))

    def _arrive(self, nav: Navigation, rows: Ints, guidance: Guidance) -> None:
        paths, left = nav.paths, nav.paths.remaining[rows]
        there = (left < THERE_ALOFT * nav.girth(rows)) & ~self._planner.perches[rows]
        is_stuck = nav.bodies.stalled[rows] > STUCK_ALOFT
        is_stuck |= (nav.now - paths.nearer_at[rows] > STUCK_ALOFT) & ~self._planner.perches[rows]
        rows = rows[there | (is_stuck & (left < NEAR_ENOUGH * self._air.fliers.reach[rows]))]
        paths.stop(rows, nav.bodies.position)
        guidance.arrived[rows], self._planner.perches[rows] = True, False


def _keep_places(nav: Navigation, rows: Ints) -> None:
    """Those with nowhere to go hover where they came to rest, and return if they are pushed."""
    bodies, paths = nav.bodies, nav.paths
    rows = rows[_speeds(bodies, rows) < HOVERING * bodies.speed[rows]]
    unmarked = rows[np.isnan(paths.mark[rows, 0])]
    paths.mark[unmarked] = bodies.position[unmarked]
    if nav.step % RETRY_EVERY == 0:
        back = paths.mark[rows] - bodies.position[rows]
        astray = length(back) > ADRIFT * nav.girth(rows)
        paths.go_straight(rows[astray], (nav.centre(rows) + back)[astray])


def _speeds(bodies: Bodies, rows: Ints) -> Floats:
    return np.hypot(length(bodies.velocity[rows]), bodies.climb[rows])
