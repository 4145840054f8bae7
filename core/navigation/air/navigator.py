"""Carries out the travel orders of everyone aloft, and says how each would like to move."""

import numpy as np

from ...motion.bodies import Preferred
from ...motion.flight.fliers import middles
from ...orders.order import Status, Verb
from ...orders.view import Situation
from ...world.arrays import (
    Floats,
    Ints,
    Mask,
    angle_of,
    direction_of,
    length,
    shortest_turn,
    unit_and_length,
)
from ...world.work import Work
from ..pacing import end_errands
from ..routes.curves import on_changed_curves
from . import roaming
from .courses import EASING
from .planning import plan_path, plan_to_targets
from .state import LATE, Air, whereabouts

THERE = 0.2  # girths from the spot
NEAR_ENOUGH = 4.0  # times its reach, for one that can get no nearer
GIVE_UP_AFTER = 1.0  # seconds
RETRY_EVERY = 48  # steps
LAST_SECONDS = 0.2  # in which it eases onto its spot
SLOWEST_PACE = 0.5  # of its speed; with more time in hand it sets off later
OFF_MARK = 1.5  # girths
FINAL_APPROACH = 5.0  # girths from a perch
FACING = np.radians(1.5)
CREEP = 0.02  # of its speed
GLIDING, SINKING = 0.6, 0.22  # of its speed, forwards and down
LONGEST_DESCENT = 200.0  # metres
PRESSING = 2.0  # girths a second, so that it does come down on its perch


def direct_fliers(situation: Situation, air: Air, preferred: Preferred) -> Work[None]:
    """Styles have made their wishes already."""
    bodies, orders, courses = situation.bodies, situation.orders, air.courses
    flying = air.fliers.flying(bodies)
    styled = flying & orders.running(Verb.STYLE)
    if (styled & air.fliers.walks).any():
        _come_down_if_still(situation, preferred, np.flatnonzero(styled & air.fliers.walks))
    flying &= ~styled
    if not flying.any():
        return
    restless = _has_restless_target(situation, air, flying)
    going = flying & orders.running(Verb.GO_TO) & ~restless
    tracing = flying & orders.running(Verb.FOLLOW_PATH)
    pursuing = flying & orders.running(Verb.FOLLOW, Verb.CHASE, Verb.GO_TO) & ~going
    fleeing, wandering = flying & orders.running(Verb.FLEE), flying & orders.running(Verb.WANDER)
    idle = flying & ~(going | tracing | pursuing | fleeing | wandering)

    hurried = orders.running(Verb.FOLLOW, Verb.CHASE, Verb.FLEE)
    speed = np.where(hurried, bodies.top_speed, bodies.speed * bodies.hurry)
    speed = np.where(orders["speed"] > 0, orders["speed"], speed)
    yield from _renew_ways(situation, air, going, tracing)
    roaming.wander(situation, air, np.flatnonzero(wandering))
    if fleeing.any():
        safe = roaming.flee(situation, air, np.flatnonzero(fleeing))
        air.hover(situation, safe[courses.going[safe]])
        _come_down_if_still(situation, preferred, safe[air.fliers.walks[safe]])
    if pursuing.any():
        yield from _pursue(situation, air, np.flatnonzero(pursuing), speed, preferred)
    if idle.any():
        _rest(situation, air, np.flatnonzero(idle), preferred)

    rows = np.flatnonzero(flying & courses.going)
    if not len(rows):
        return
    stops = ~(pursuing & ~courses.routed)[rows]
    _steer(situation, air, rows, speed[rows], stops, preferred)
    preferred.remaining[(wandering | fleeing) & courses.going] = np.inf
    _arrive(situation, air, rows[(going | tracing | idle)[rows]], going | tracing)


def _has_restless_target(situation: Situation, air: Air, flying: Mask) -> Mask:
    """Whether each row's target is a character, or is moving on its track."""
    things, rows = situation.things, np.flatnonzero(flying)
    entity = things.of_targets(situation.orders.target[rows])
    restless = np.zeros(len(flying), dtype=bool)
    is_body = entity < things.first_target
    restless[rows] = (entity >= 0) & (is_body | things.velocity[entity].any(axis=1))
    air.courses.stale |= flying & (restless != air.target_moving)
    air.target_moving = restless
    return restless


def _renew_ways(situation: Situation, air: Air, going: Mask, tracing: Mask) -> Work[None]:
    stale = air.courses.stale
    stale |= on_changed_curves(situation, tracing)
    if situation.step % RETRY_EVERY == 0:
        stale |= situation.bodies.stalled > GIVE_UP_AFTER
    rows, on_paths = np.flatnonzero(going & stale), np.flatnonzero(tracing & stale)
    stale[going | tracing] = False
    if len(rows):
        yield from plan_to_targets(situation, air, rows)
    for row in on_paths.tolist():
        yield from plan_path(situation, air, row)


def _pursue(
    situation: Situation, air: Air, rows: Ints, speed: Floats, preferred: Preferred
) -> Work[None]:
    needed, close = yield from roaming.pursue(situation, air, rows)
    speed[rows] = np.minimum(speed[rows], needed)
    preferred.quarry[rows] = situation.quarry_of(rows)
    _finish(situation, air, rows[close & (situation.orders.verb[rows] != Verb.FOLLOW)])


def _rest(situation: Situation, air: Air, rows: Ints, preferred: Preferred) -> None:
    """Those with nowhere to go keep their places, and face what they are told to."""
    bodies, orders, courses = situation.bodies, situation.orders, air.courses
    here = middles(bodies, rows)
    stopped = _speeds(situation, rows) < CREEP * bodies.speed[rows]
    unmarked = stopped & np.isnan(courses.spot[rows, 0])
    courses.spot[rows[unmarked]] = here[unmarked]
    astray = stopped & (length(courses.spot[rows] - here) > OFF_MARK * air.fliers.girth[rows])
    if situation.step % RETRY_EVERY == 0:
        courses.going[rows[astray]] = True

    rows = rows[orders.running(Verb.FACE)[rows]]
    preferred.heading[rows] = angle_of(whereabouts(situation, rows)[0] - bodies.position[rows])
    facing = np.abs(shortest_turn(preferred.heading[rows] - bodies.heading[rows])) < FACING
    orders.status[rows[facing & ~orders["holds"][rows]]] = Status.DONE


def _steer(
    situation: Situation, air: Air, rows: Ints, speed: Floats, stops: Mask, preferred: Preferred
) -> None:
    bodies, courses, girth = situation.bodies, air.courses, air.fliers.girth[rows]
    here, acceleration = middles(bodies, rows), bodies.acceleration[rows]
    aims, most = courses.advance(
        rows, here, _speeds(situation, rows), air.fliers.reach[rows], acceleration
    )
    remaining = courses.remaining[rows]
    stopping = np.minimum(np.sqrt(2 * EASING * acceleration * remaining), remaining / LAST_SECONDS)
    speed = np.minimum(_timely(situation, rows, remaining, speed), most)
    speed = np.where(stops, np.minimum(speed, stopping), speed)
    direction, distance = unit_and_length(aims - here)
    preferred.velocity[rows] = direction[:, :2] * speed[:, None]
    preferred.climb[rows] = direction[:, 2] * speed
    preferred.remaining[rows] = np.where(speed > 0, distance, 0)
    lands = courses.perches[rows] & (remaining < FINAL_APPROACH * girth)
    preferred.lands[rows] = lands
    preferred.climb[rows] -= PRESSING * girth * (lands & (remaining < girth / 2))
    situation.paths.remaining[rows] = remaining
    situation.paths.spot[rows] = courses.spot[rows]


def _timely(situation: Situation, rows: Ints, distance: Floats, speed: Floats) -> Floats:
    """The speeds, but for those who are to arrive on a frame: the speed that stops them on time."""
    bodies, errands, orders = situation.bodies, situation.errands, situation.orders
    left = orders["arrive"][rows] - situation.now
    timed = np.flatnonzero(~np.isnan(left) & orders.is_running[rows])
    rows, left, speed = rows[timed], left[timed], speed.copy()
    braking = EASING * bodies.acceleration[rows]
    slack = left**2 - 2 * distance[timed] / braking
    needed = np.where((slack > 0) & (left > 0), braking * (left - np.sqrt(np.abs(slack))), np.inf)
    errands.under_way[rows] |= needed >= SLOWEST_PACE * speed[timed]
    limit = np.where(orders["speed"][rows] > 0, speed[timed], bodies.top_speed[rows])
    speed[timed] = np.minimum(needed, limit) * errands.under_way[rows]
    return speed


def _arrive(situation: Situation, air: Air, rows: Ints, on_errand: Mask) -> None:
    courses, remaining = air.courses, air.courses.remaining[rows]
    there = (remaining < THERE * air.fliers.girth[rows]) & ~courses.perches[rows]
    stuck = situation.bodies.stalled[rows] > GIVE_UP_AFTER
    there |= stuck & (remaining < NEAR_ENOUGH * air.fliers.reach[rows])
    if not there.any():
        return
    rows = rows[there]
    courses.stop(rows)
    _finish(situation, air, rows[on_errand[rows] & ~situation.errands.held_up[rows]])


def _finish(situation: Situation, air: Air, rows: Ints) -> None:
    end_errands(situation, rows, LATE)
    air.courses.stop(rows)
    air.hover(situation, rows[~situation.errands.claimed[rows]])


def _come_down_if_still(situation: Situation, preferred: Preferred, rows: Ints) -> None:
    """One that can stand has no need to hover, if there is ground to glide down to."""
    bodies = situation.bodies
    rows = rows[(length(preferred.velocity[rows]) == 0) & (preferred.climb[rows] == 0)]
    floor = situation.surface.floor_near(
        bodies.position[rows], LONGEST_DESCENT, bodies.height[rows] / 2
    )
    rows, floor = rows[~np.isnan(floor)], floor[~np.isnan(floor)]
    speed = np.minimum(
        GLIDING * bodies.speed[rows], (bodies.position[rows, 2] - floor) / LAST_SECONDS
    )
    preferred.velocity[rows] = direction_of(bodies.heading[rows]) * speed[:, None]
    preferred.climb[rows], preferred.remaining[rows] = -SINKING * bodies.speed[rows], np.inf
    preferred.lands[rows] = True


def _speeds(situation: Situation, rows: Ints) -> Floats:
    return np.hypot(length(situation.bodies.velocity[rows]), situation.bodies.climb[rows])
