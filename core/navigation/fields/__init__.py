"""Carries out the travel orders of crowds' members, all at once, each time that they look round."""

import numpy as np

from ...motion import styles
from ...motion.bodies import Preferred
from ...nav.router import Walker
from ...nav.wayfinder import Wayfinder
from ...orders.order import HOME, Status, Verb
from ...orders.view import Situation
from ...world.arrays import Floats, Ints, Mask, flat_distance, length
from ...world.work import Work
from .. import roaming
from ..pacing import has_restless_target, headings_at_rest, keep_time, ordered_speed
from ..paths import Mode
from ..routes.deadlock import RETURN_AFTER
from .arrival import Arrival
from .congestion import Congestion
from .courses import Courses
from .curves import CurveGuide
from .fleeing import flee
from .points import PointGuide

THERE = 0.55  # radii from its aim
ALL_BUT_THERE = 3.0
PATIENCE = (1.0, 0.15)  # seconds behind someone standing, plus more for each radius still to go
OFF_MARK = (2.5, 14.0)  # radii: from where it goes back after stepping aside, up to where it stays
NEXT_STROLL = 0.8  # seconds before the end of a stretch


class Marshal:
    """Directs the members of one size."""

    def __init__(self, finder: Wayfinder, count: int) -> None:
        self._finder = finder
        self._host, self._pilot = Arrival(finder, count), PointGuide(finder, count)
        self._tracer, self._congestion = CurveGuide(count), Congestion(finder)

    def direct(
        self, situation: Situation, members: Mask, restless: Mask, hemmed: Mask, courses: Courses
    ) -> Work[None]:
        orders, errands, paths = situation.orders, situation.errands, situation.paths
        running = members & orders.is_running

        def told(verb: Verb) -> Mask:
            return running & (orders.verb == verb.value)

        going, tracing = told(Verb.GO_TO) & ~restless, told(Verb.FOLLOW_PATH)
        pursuing = told(Verb.FOLLOW) | told(Verb.CHASE) | (told(Verb.GO_TO) & restless)
        homing = going & (orders.target == HOME)
        courses.insists |= homing | pursuing
        placed = np.flatnonzero(going & ~homing & errands.claimed)
        courses.aim_at(placed, paths.spot[placed])
        courses.aim_at(np.flatnonzero(homing), errands.home[homing])
        if len(rows := np.flatnonzero(going & ~homing & ~errands.claimed)):
            yield from self._host.lead(situation, rows, hemmed, courses)
        if len(rows := np.flatnonzero(told(Verb.FLEE))):
            yield from flee(situation, self._finder, rows, courses)
        if len(rows := np.flatnonzero(told(Verb.WANDER))):
            _wander(situation, rows, courses)
        if len(pursuers := np.flatnonzero(pursuing)):
            self._sight_quarry(situation, pursuers, courses)
        self._tracer.leave(members & (~tracing | (paths.stale & (paths.mode == Mode.STILL))))
        errands.reaches[tracing], errands.held_up[tracing] = True, False
        beyond = np.zeros(len(members))
        if len(rows := np.flatnonzero(tracing)):
            beyond[rows] = self._tracer.trace(situation, rows, self._pilot.detours, courses)

        if len(rows := np.flatnonzero(members & courses.aimed)):
            courses.direction[rows], courses.left[rows] = yield from self._pilot.head_for(
                situation, rows, courses.aim[rows], courses.slack[rows], courses.insists[rows]
            )
            courses.left[rows] += beyond[rows]
            courses.slot[rows] = self._pilot.slot[rows]
            _arrive(situation, rows[(going | tracing)[rows]], hemmed, courses)
        if len(pursuers):
            self._pursue(situation, pursuers, courses)
        yield from self._congestion.renew(situation, courses.slot[members])

    def _sight_quarry(self, situation: Situation, rows: Ints, courses: Courses) -> None:
        points, velocity, size = situation.whereabouts(rows)
        cuts_off = (situation.orders.verb[rows] == Verb.CHASE) & ~self._pilot.detours[rows]
        leads = styles.pursuit_point(situation.bodies, rows, points, velocity)
        courses.aim_at(rows, np.where(cuts_off[:, None], leads, points), size)

    def _pursue(self, situation: Situation, rows: Ints, courses: Courses) -> None:
        direct = ~self._pilot.detours[rows]
        speed, close = roaming.keep_up(situation, rows, direct, courses.left[rows])
        courses.speed[rows] = np.minimum(courses.speed[rows], speed)
        # The quarry moves on, so there is no braking for where it is now.
        courses.left[rows] += courses.speed[rows] ** 2 / situation.bodies.acceleration[rows]
        closes_in = rows[situation.orders.verb[rows] != Verb.FOLLOW]
        courses.quarry[closes_in] = situation.things.of_targets(situation.orders.target[closes_in])
        courses.there[rows] = close & (situation.orders.verb[rows] != Verb.FOLLOW)


class Marshals(dict[Walker, Marshal]):
    def carry_out(
        self, situation: Situation, members: Mask, hemmed: Mask, preferred: Preferred
    ) -> Work[None]:
        """Write the members' wishes. `hemmed` is who has someone standing in its way."""
        bodies, orders, paths = situation.bodies, situation.orders, situation.paths
        courses, restless = Courses(ordered_speed(situation)), has_restless_target(situation)
        idle = members & (~orders.is_running | orders.running(Verb.WAIT, Verb.FACE))
        _return_to_marks(situation, np.flatnonzero(idle), courses)
        undirected = members.copy()
        while undirected.any():
            walker = situation.walker(int(undirected.argmax()))
            alike = undirected & (bodies.profile == walker.profile)
            alike &= bodies.route_radius == walker.radius
            if walker not in self:
                self[walker] = Marshal(situation.wayfinders[walker], len(bodies))
            yield from self[walker].direct(situation, alike, restless, hemmed, courses)
            undirected &= ~alike
        _set_off(situation, members, idle, courses, preferred)
        paths.stale &= ~members
        if idle.any():
            at_rest = headings_at_rest(situation, idle, courses.direction)
            np.copyto(preferred.heading, at_rest, where=idle)


def _set_off(
    situation: Situation, members: Mask, idle: Mask, courses: Courses, preferred: Preferred
) -> None:
    """End the orders that are over, and turn the other courses into wishes."""
    bodies, paths, errands = situation.bodies, situation.paths, situation.errands
    ended = courses.there & ~errands.held_up
    situation.end_orders(np.flatnonzero(ended & errands.reaches), Status.DONE)
    situation.end_orders(np.flatnonzero(ended & ~errands.reaches), Status.FAILED)
    moving = members & ~courses.there & (courses.left > 0)
    paths.stop(np.flatnonzero(members & ~moving & (paths.mode != 0)), bodies.position)
    np.copyto(paths.mode, Mode.STRAIGHT.value, where=moving)
    np.copyto(paths.remaining, courses.left, where=moving)
    aimed = np.flatnonzero(moving & courses.aimed)
    paths.spot[aimed] = courses.aim[aimed]
    np.copyto(errands.mark, bodies.position, where=(members & ~idle)[:, None])

    keep_time(
        situation, np.flatnonzero(moving & ~np.isnan(situation.orders["arrive"])), courses.speed
    )
    everyone = np.arange(len(bodies))
    speed = (
        np.minimum(courses.speed, styles.stopping_speed(bodies, everyone, courses.left)) * moving
    )
    for axis in range(2):
        np.copyto(preferred.velocity[:, axis], courses.direction[:, axis] * speed, where=members)
    np.copyto(preferred.quarry, courses.quarry, where=members)
    np.copyto(preferred.remaining, courses.left * moving, where=members)


def _arrive(situation: Situation, rows: Ints, hemmed: Mask, courses: Courses) -> None:
    bodies = situation.bodies
    radii_left = courses.left[rows] / bodies.radius[rows]
    gives_up = bodies.stalled[rows] > PATIENCE[0] + PATIENCE[1] * radii_left
    gives_up &= hemmed[rows] | (radii_left < ALL_BUT_THERE)
    there = (radii_left < THERE) | (courses.left[rows] < courses.near_enough[rows])
    courses.there[rows] = there | gives_up


def _wander(situation: Situation, rows: Ints, courses: Courses) -> None:
    bodies, paths = situation.bodies, situation.paths
    courses.aim_at(rows, paths.spot[rows])
    spent = paths.remaining[rows] < NEXT_STROLL * bodies.speed[rows]
    rows = rows[paths.stale[rows] | spent | (bodies.stalled[rows] > 0)]
    if len(rows):
        spots, lost = roaming.next_strolls(situation, rows)
        spots[lost] = situation.whereabouts(rows[lost])[0]
        courses.aim_at(rows, spots)


def _return_to_marks(situation: Situation, rows: Ints, courses: Courses) -> None:
    """Those who were standing somewhere and have stepped aside go back, if they can."""
    bodies, errands = situation.bodies, situation.errands
    radii: Floats = flat_distance(bodies.position[rows], errands.mark[rows]) / bodies.radius[rows]
    rows, radii = rows[radii > THERE], radii[radii > THERE]
    stays = (radii > OFF_MARK[1]) | (bodies.stalled[rows] > 0)
    situation.stand(rows[stays])
    at_ease = (situation.now - errands.last_going[rows] > RETURN_AFTER) & (radii > OFF_MARK[0])
    at_ease &= length(bodies.velocity[rows]) == 0
    rows = rows[~stays & (at_ease | (situation.paths.mode[rows] != Mode.STILL))]
    courses.aim_at(rows, errands.mark[rows])
