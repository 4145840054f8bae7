"""When one that can both walk and fly takes off, and when it has landed."""

import numpy as np

from ...motion.bodies import Preferred
from ...motion.flight.fliers import NEAREST
from ...motion.flight.limits import FLOOR
from ...nav.sight import walk_straight
from ...orders.attention import HANDLING
from ...orders.order import Status, Verb
from ...orders.view import Situation
from ...world.arrays import Ints, Mask, dot, flat_distance, length, limit_length
from ...world.messages import Level
from ...world.stage import Shape
from ..pacing import finish_orders
from .roaming import safe_distance
from .slots import LOW_OVER_GROUND, top_of
from .state import LATE, Air, whereabouts

LONGEST_WALK = 12.0  # heights
STARTLED = 0.5  # of the distance at which it feels safe
TOUCHING = 0.06  # of its height
BUSINESS = (*HANDLING, Verb.GIVE, Verb.SIT)


def choose_ways(situation: Situation, air: Air) -> None:
    """Take up new orders, and have those on the ground take off if their orders need it."""
    bodies, orders, fliers = situation.bodies, situation.orders, air.fliers
    air.sense_movers(situation)
    fresh = np.flatnonzero(orders.fresh & fliers.able)
    if len(fresh):
        moving = air.courses.going[fresh] | (orders.verb[fresh] != Verb.WAIT)
        air.hover(situation, fresh[moving & bodies.aloft[fresh]])
        air.courses.stale[fresh] = True
        for row in air.paths.keys() & set(fresh.tolist()):
            del air.paths[row]
        _refuse_business(situation, fresh[(bodies.aloft & orders.running(*BUSINESS))[fresh]])

    standing = fliers.walks & bodies.walking
    if standing.any():
        _launch(situation, air, np.flatnonzero(standing & orders.fresh & orders["flies"]))
        pursuing = orders.running(Verb.FOLLOW, Verb.CHASE) & (orders.fresh | situation.thinks)
        going = pursuing | (orders.running(Verb.GO_TO) & orders.fresh)
        tracing = orders.running(Verb.FOLLOW_PATH) & orders.fresh
        for wanted, needs_wings in (
            (going, _is_out_of_walking_reach),
            (tracing, _has_path_in_the_air),
            (orders.running(Verb.FLEE), _is_startled),
        ):
            if len(rows := np.flatnonzero(standing & wanted)):
                _launch(situation, air, rows[needs_wings(situation, air, rows)])


def take_off(situation: Situation, air: Air, preferred: Preferred) -> None:
    """Whoever wishes to climb, and can."""
    rows = np.flatnonzero(air.fliers.walks & (preferred.climb > 0) & situation.bodies.walking)
    _launch(situation, air, rows)


def move_fliers(situation: Situation, air: Air, preferred: Preferred) -> None:
    """Bring everyone aloft up to the present step."""
    for flight in air.flights:
        flight.advance(situation.bodies, air.fliers, air.skies, preferred, situation.step - 1)
    air.follow_volumes(situation)
    _touch_down(situation, air, preferred)


def _touch_down(situation: Situation, air: Air, preferred: Preferred) -> None:
    """Those who mean to land, and whose feet have met ground with room to stand, are walkers."""
    bodies, fliers = situation.bodies, air.fliers
    rows = np.flatnonzero(preferred.lands & fliers.walks & fliers.flying(bodies))
    if not len(rows):
        return
    normal, height = fliers.wall_normal[NEAREST, rows], bodies.height[rows]
    gap = dot(normal, bodies.position[rows]) - fliers.wall_offset[NEAREST, rows]
    gap -= (1 - normal[:, 2]) * height / 2
    rows = rows[(normal[:, 2] > FLOOR) & (gap < TOUCHING * height)]
    if not len(rows):
        return
    feet, room = situation.surface.settle(bodies.profile[rows], bodies.position[rows])
    fits = room >= bodies.radius[rows] - 1e-3
    rows = rows[fits]
    bodies.position[rows] = feet[fits]
    fliers.set_aloft(bodies, rows, False)
    bodies.velocity[rows] = limit_length(bodies.velocity[rows], bodies.top_speed[rows])
    arrived = air.courses.perches[rows] & situation.orders.is_running[rows]
    air.courses.stop(rows)
    situation.stand(rows)
    situation.paths.stale[rows] = True
    finish_orders(situation, rows[arrived], Status.DONE, LATE)


def _launch(situation: Situation, air: Air, rows: Ints) -> None:
    if len(rows):
        situation.stand(rows)
        air.fliers.set_aloft(situation.bodies, rows, True)
        air.hover(situation, rows)
        air.courses.stale[rows] = True


def _is_out_of_walking_reach(situation: Situation, air: Air, rows: Ints) -> Mask:
    """A goal's own Speed, if it is one that can be run, asks for a walk however long."""
    bodies, asked = situation.bodies, situation.orders["speed"][rows]
    here, there, height = bodies.position[rows], top_of(situation, rows), bodies.height[rows]
    floor = situation.surface.floor_near(there, LOW_OVER_GROUND * height, height)
    is_level = np.abs(np.where(np.isnan(floor), there[:, 2], floor) - here[:, 2]) < height
    strolls = (asked > 0) & (asked <= bodies.top_speed[rows]) & (is_level | ~np.isnan(floor))
    distance = flat_distance(here, there) - situation.orders["distance"][rows]
    near = np.flatnonzero(is_level & ~strolls & (distance < LONGEST_WALK * height))
    walks, radius = strolls.copy(), bodies.route_radius[rows[near]]
    reached, _ = walk_straight(
        situation.surface, bodies.profile[rows[near]], radius, here[near], there[near]
    )
    size = whereabouts(situation, rows[near])[2]
    walks[near] = flat_distance(reached, there[near]) <= size + 2 * radius
    return ~walks


def _has_path_in_the_air(situation: Situation, air: Air, rows: Ints) -> Mask:
    targets, height = situation.orders.target[rows], situation.bodies.height[rows].max()
    in_the_air = np.zeros(len(rows), dtype=bool)
    for index in np.unique(targets).tolist():
        target = situation.stage.targets[index]
        if target.shape == Shape.CURVE:
            floor = situation.surface.floor_near(
                target.line_at(situation.step), LOW_OVER_GROUND * height, height
            )
            in_the_air[targets == index] = np.isnan(floor).any()
    return in_the_air


def _is_startled(situation: Situation, air: Air, rows: Ints) -> Mask:
    distance = length(top_of(situation, rows) - situation.bodies.position[rows])
    return distance < STARTLED * safe_distance(situation, air, rows)


def _refuse_business(situation: Situation, rows: Ints) -> None:
    for row in rows.tolist():
        text = (
            f"{situation.name(row)} cannot handle things or sit while it flies or swims. "
            "Have it land first, or remove the goal."
        )
        situation.say("business aloft", Level.WARNING, row, text)
    finish_orders(situation, rows, Status.FAILED)
