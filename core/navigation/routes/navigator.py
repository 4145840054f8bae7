"""Guides single walkers along routes of their own."""

import numpy as np

from ...motion.bodies import NOBODY, Bodies
from ...motion.neighbours import NeighbourList
from ...nav.sight import in_sight
from ...world.arrays import (
    UP,
    Floats,
    Ints,
    Mask,
    dot,
    flat_distance,
    length,
    shifted,
    unit,
    unit_and_length,
)
from ...world.work import Work
from ..aims import Course, Guidance
from ..curves import note_changed_curves
from ..escape import escape
from ..paths import Mode
from ..sighting import can_go_straight
from ..state import Navigation
from .ahead import down_fields
from .curves import plan_curve
from .deadlock import Deadlocks, return_to_marks
from .planning import plan_to_points, route_to_targets
from .sharing import plan_to_targets
from .slots import claim_spots
from .waypoints import pass_waypoints

THERE = 0.15  # radii from the spot
OVERSHOT = 0.6  # radii from the spot, at which it is not worth turning back
SETTLE_WITHIN = 3.0  # radii; from further off it tries for longer
SETTLE_AFTER = 1.5  # seconds of getting no nearer to a spot in a group
REPLAN_AFTER = 5.0  # radii that a point has moved from where the route leads
LOOK_AHEAD = 0.4  # seconds along the route
LEAST_LOOK_AHEAD = 2.0  # radii
REJOIN = 3.0  # metres further ahead for each metre off the route
TOLERANT_RADIUS = 0.6  # of a body, for asking whether it has lost sight of its way
NEARLY_STRAIGHT = 1.15
NOSE_LEVEL = 0.6  # of its height
FIELD_STRIDES = 3  # radii that one on a flow field looks ahead


class RouteNavigator:
    def __init__(self, count: int) -> None:
        self._deadlocks = Deadlocks(count)
        self._extra_look = np.zeros(count)

    def guide(
        self, nav: Navigation, walkers: Mask, neighbours: NeighbourList, guidance: Guidance
    ) -> Work[None]:
        aims, paths = nav.aims, nav.paths
        attentive = walkers & (paths.yields_to == NOBODY)
        going, tracing = (attentive & aims.are(c) for c in (Course.TO_TARGET, Course.ALONG_CURVE))
        self._extra_look[paths.stale] = 0
        yield from _renew_ways(nav, going, tracing)
        pass_waypoints(nav)
        going[list(aims.waypoints)] = False
        yield from claim_spots(nav, going)
        yield from _take_up_points(nav, attentive)
        if nav.thinks:
            yield from return_to_marks(nav, attentive & aims.are(Course.STAND))

        directions = self._advance(nav, walkers)
        paths.curve_left[tracing] = paths.remaining[tracing]
        may_stop = walkers & (aims.brakes | ~attentive) & ~(aims.is_styled & paths.direct)
        guidance.arrived |= _arrive(nav, may_stop, directions) & attentive
        if nav.thinks:
            self._check_sight(nav, walkers)
            yield from self._deadlocks.resolve(nav, neighbours, directions)
        rows = np.flatnonzero(walkers)
        guidance.head(rows, directions[rows])

    def _advance(self, nav: Navigation, walkers: Mask) -> Floats:
        """Note how far each has got, and return the direction in which it should go."""
        bodies, paths = nav.bodies, nav.paths
        ahead, going = paths.spot.copy(), np.flatnonzero(walkers & ~paths.is_still)
        paths.remaining[walkers] = 0
        paths.remaining[going] = flat_distance(ahead[going], bodies.position[going])
        if len(rows := going[paths.mode[going] == Mode.ROUTE]):
            here, look = bodies.position[rows], _look_ahead(bodies, rows)
            paths.routes.advance(rows, here, look)
            look += self._extra_look[rows]
            ahead[rows], paths.remaining[rows] = paths.routes.lead(rows, here, look)
        if len(rows := going[paths.mode[going] == Mode.FIELD]):
            trail, paths.remaining[rows] = down_fields(nav, rows, FIELD_STRIDES)
            ahead[rows] = trail[-1]
            paths.stale[rows] |= np.isinf(paths.remaining[rows])
        if len(rows := going[bodies.spine[going] > 0]):
            paths.remaining[rows] -= _nose_room(nav, rows)
        directions = np.zeros((len(ahead), 2))
        directions[going] = unit(ahead[going, :2] - bodies.position[going, :2])
        return directions

    def _check_sight(self, nav: Navigation, walkers: Mask) -> None:
        """Those pushed off a route rejoin it gently if they can, and are stale if they cannot."""
        bodies, paths = nav.bodies, nav.paths
        rows = np.flatnonzero(walkers & (paths.mode == Mode.ROUTE))
        off = flat_distance(paths.routes.point(rows), bodies.position[rows])
        self._extra_look[rows] = 0
        strayed = (off > bodies.radius[rows] / 2) | (bodies.stalled[rows] > 0)
        rows, off = rows[strayed], off[strayed]
        look, twice = _look_ahead(bodies, rows), np.tile(rows, 2)
        ends = paths.routes.point(twice, np.concatenate([look + REJOIN * off, look]))
        radius = bodies.radius[twice] * np.repeat([1, TOLERANT_RADIUS], len(rows))
        seen = in_sight(nav.surface, bodies.profile[twice], radius, bodies.position[twice], ends)
        far, near = seen.reshape(2, -1)
        self._extra_look[rows] = REJOIN * off * far
        paths.stale[rows] |= ~far & ~near


def _nose_room(nav: Navigation, rows: Ints) -> Floats:
    """How far short of its spot a long body must stop, for what is beyond that."""
    bodies, paths = nav.bodies, nav.paths
    reach, room = (bodies.spine + bodies.radius)[rows], np.zeros(len(rows))
    onward, left = unit_and_length((paths.spot[rows] - bodies.position[rows])[:, :2])
    is_near = (paths.remaining[rows] < NEARLY_STRAIGHT * left) & (
        left < 2 * reach + bodies.speed[rows]
    )
    if len(near := np.flatnonzero(is_near & nav.aims.are(Course.TO_TARGET)[rows])):
        starts = paths.spot[rows[near]] + UP * NOSE_LEVEL * bodies.height[rows[near], None]
        ends = shifted(starts, onward[near] * reach[near, None])
        room[near] = reach[near] * (1 - nav.surface.solids.tree.first_hits(starts, ends)[1])
    return np.minimum(room, paths.remaining[rows])


def _look_ahead(bodies: Bodies, rows: Ints) -> Floats:
    speed = length(bodies.velocity[rows])
    return np.maximum(LOOK_AHEAD * speed, LEAST_LOOK_AHEAD * bodies.radius[rows])


def _renew_ways(nav: Navigation, going: Mask, tracing: Mask) -> Work[None]:
    note_changed_curves(nav, tracing)
    paths = nav.paths
    rows, on_curves = np.flatnonzero(going & paths.stale), np.flatnonzero(tracing & paths.stale)
    paths.stale[going | tracing] = False
    if len(rows):
        yield from plan_to_targets(nav, rows)
    for row in on_curves.tolist():
        yield from plan_curve(nav, row)


def _take_up_points(nav: Navigation, walkers: Mask) -> Work[None]:
    """For all whose aims are about a point."""
    aims, paths = nav.aims, nav.paths
    walkers = walkers & (aims.course >= Course.TO_POINT.value)
    if not walkers.any():
        return
    paths.stop(np.flatnonzero(walkers & aims.are(Course.FREE)), nav.bodies.position)
    rows: Ints = np.flatnonzero(walkers & aims.are(Course.STRAIGHT))
    paths.go_straight(rows, aims.point[rows])
    due = walkers & (paths.stale | nav.thinks)
    for walker, rows in nav.by_walker(np.flatnonzero(due & aims.are(Course.AWAY))):
        direction, left = yield from escape(nav, walker, rows)
        paths.go_straight(rows, shifted(nav.bodies.position[rows], direction * left[:, None]))
        nav.stand(rows[left == 0])
    if len(rows := np.flatnonzero(due & aims.are(Course.TO_POINT))):
        yield from _look_for_points(nav, rows)
    rows = np.flatnonzero(walkers & aims.are(Course.TO_POINT) & paths.direct)
    paths.go_straight(rows, aims.point[rows] + aims.lead[rows])
    paths.stale[walkers] = False


def _look_for_points(nav: Navigation, rows: Ints) -> Work[None]:
    """Straight at a point in plain sight; otherwise by a route, renewed as the point moves."""
    aims, paths, points = nav.aims, nav.paths, nav.aims.point[rows]
    seen = can_go_straight(nav, rows, points, aims.distance[rows])
    if aims.waypoints:
        seen &= ~np.isin(rows, list(aims.waypoints))
    outdated = length(paths.planned_for[rows] - points) > REPLAN_AFTER * nav.bodies.radius[rows]
    outdated |= paths.stale[rows] | paths.direct[rows]
    paths.direct[rows] = seen
    paths.expect_a_way(rows[seen])
    rows = rows[~seen & outdated]
    paths.planned_for[rows], styled = aims.point[rows], aims.is_styled[rows]
    yield from plan_to_points(nav, rows[styled], aims.point[rows[styled]])
    yield from route_to_targets(nav, rows[~styled])


def _arrive(nav: Navigation, may_stop: Mask, directions: Floats) -> Mask:
    bodies, paths = nav.bodies, nav.paths
    radii_left = paths.remaining / bodies.radius
    is_past = (dot(bodies.velocity, directions) < 0) | (bodies.stalled > 0)
    there = (radii_left < THERE) | ((radii_left < OVERSHOT) & is_past)
    patience = SETTLE_AFTER * np.maximum(radii_left / SETTLE_WITHIN, 1)
    there |= paths.claimed & paths.among_others & (bodies.stalled > patience)
    there &= may_stop & ~paths.is_still & (paths.mode != Mode.FIELD.value)
    paths.stop(np.flatnonzero(there), bodies.position)
    return there
