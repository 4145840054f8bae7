"""Carries out single characters' travel orders for one step: how each would like to move."""

import numpy as np

from ..steering import styles
from ..steering.bodies import NOBODY, Wishes
from ..steering.neighbours import Acquaintances
from ..world.arrays import Floats, Ints, Mask, angle_of, dot, flat_distance, length, shortest_turn
from ..world.stage import STEP, Shape
from ..world.take import Event
from ..world.work import Work
from . import courtesy, roaming
from .complaints import too_late
from .gathering import claim_spots
from .journeys import Mode
from .orders import HOME, Status, Verb
from .paths import plan_path
from .planning import plan_to_targets
from .situation import Situation

THERE = 0.15  # radii from the spot
OVERSHOT = 0.6  # radii from the spot, at which it is not worth turning back
SETTLE_WITHIN = 3.0  # radii; from further off it tries for longer
SETTLE_AFTER = 1.5  # seconds of getting no nearer to a spot in a group
SLOWEST_PACE = 0.5  # of its speed; with more time in hand it sets off later
LATE = 2.5 * STEP
LAST_INCH = 3 * STEP  # what stopping just short of the spot saves
FACING = np.radians(1.5)
CREEP = 0.05  # of its speed


def carry_out(
    situation: Situation, walkers: Mask, neighbours: Acquaintances, wishes: Wishes
) -> Work[None]:
    bodies, orders, journeys = situation.bodies, situation.orders, situation.journeys
    attentive = walkers & (situation.errands.yields_to == NOBODY)
    restless = has_restless_target(situation)
    going = attentive & orders.running(Verb.GO_TO) & ~restless
    tracing = attentive & orders.running(Verb.FOLLOW_PATH)
    pursuing = attentive & (
        orders.running(Verb.FOLLOW, Verb.CHASE) | (orders.running(Verb.GO_TO) & restless)
    )
    fleeing, wandering = (
        attentive & orders.running(Verb.FLEE),
        attentive & orders.running(Verb.WANDER),
    )
    styled = orders.running(Verb.STYLE)
    idle = attentive & ~(going | tracing | pursuing | fleeing | wandering | styled)

    speed = ordered_speed(situation)
    yield from _renew_ways(situation, going, tracing)
    yield from claim_spots(situation, going)
    roaming.flee(situation, np.flatnonzero(fleeing))
    yield from roaming.wander(situation, np.flatnonzero(wandering))
    if pursuing.any():
        yield from _pursue(situation, np.flatnonzero(pursuing), speed, wishes)
    if situation.thinks:
        yield from courtesy.return_to_marks(situation, idle)

    directions = journeys.advance(bodies, situation.surface, walkers)
    situation.errands.path_left[tracing] = journeys.remaining[tracing]
    keep_time(situation, np.flatnonzero((going | tracing) & ~np.isnan(orders["arrive"])), speed)
    _arrive(situation, going | tracing, ~pursuing & walkers, directions)
    if situation.thinks:
        journeys.check_sight(bodies, situation.surface)
        yield from courtesy.give_way(situation, neighbours, directions)

    everyone = np.arange(len(bodies))
    speed = np.minimum(speed, styles.stopping_speed(bodies, everyone, journeys.remaining))
    wishes.velocity = directions * speed[:, None]
    wishes.remaining = np.where(speed > 0, journeys.remaining, 0)
    wishes.heading = headings_at_rest(situation, idle, directions * (speed > 0)[:, None])


def ordered_speed(situation: Situation) -> Floats:
    bodies, orders = situation.bodies, situation.orders
    eager, asked = orders.running(Verb.FOLLOW, Verb.CHASE, Verb.FLEE), orders["speed"]
    speed = np.where(asked > 0, asked, np.where(eager, bodies.top_speed, bodies.speed))
    # Hurry makes a walker run, but adds nothing to what is a run already.
    return np.minimum(speed * bodies.hurry, np.maximum(speed, bodies.speed * bodies.hurry))


def take_up_fresh_orders(situation: Situation) -> None:
    errands, rows = situation.errands, np.flatnonzero(situation.orders.fresh)
    situation.orders.fresh[rows] = False
    travelling = rows[
        (situation.journeys.mode[rows] != Mode.STILL) & (errands.yields_to[rows] == NOBODY)
    ]
    situation.stand(travelling)
    situation.journeys.stale[rows] = True
    errands.under_way[rows] = errands.content[rows] = False
    errands.claimed[rows] &= situation.orders["verb"][rows] == Verb.WAIT
    for row in errands.paths.keys() & set(rows.tolist()):
        del errands.paths[row]


def has_restless_target(situation: Situation) -> Mask:
    """Whether each row's target is a character, or is moving on its track."""
    now = min(situation.step, situation.stage.clock.steps - 2)
    restless = np.zeros(len(situation.stage.targets) + 1, dtype=bool)  # the last is for HOME
    for index in situation.stage.movable_targets:
        track = situation.stage.targets[index].track
        restless[index] = track is None or (track[now] != track[now + 1]).any()
    was, is_now = situation.errands.target_moving, restless[situation.orders["target"]]
    situation.journeys.stale |= was != is_now
    situation.errands.target_moving = is_now
    return is_now


def _renew_ways(situation: Situation, going: Mask, tracing: Mask) -> Work[None]:
    stale = situation.journeys.stale
    rows, on_paths = np.flatnonzero(going & stale), np.flatnonzero(tracing & stale)
    stale[going | tracing] = False
    if len(rows):
        yield from plan_to_targets(situation, rows)
    for row in on_paths.tolist():
        yield from plan_path(situation, row)


def _pursue(situation: Situation, rows: Ints, speed: Floats, wishes: Wishes) -> Work[None]:
    needed, close = yield from roaming.pursue(situation, rows)
    speed[rows] = np.minimum(speed[rows], needed)
    for index in np.unique(situation.orders["target"][rows]).tolist():
        target = situation.stage.targets[index]
        if target.shape == Shape.CHARACTER:
            wishes.quarry[rows[situation.orders["target"][rows] == index]] = target.character
    ended = rows[close & (situation.orders["verb"][rows] != Verb.FOLLOW)]
    _finish(situation, ended[situation.errands.reaches[ended]], Status.DONE)
    _finish(situation, ended[~situation.errands.reaches[ended]], Status.FAILED)


def keep_time(situation: Situation, rows: Ints, speed: Floats) -> None:
    """Pace those who are to arrive on a frame."""
    bodies, errands = situation.bodies, situation.errands
    left = situation.orders["arrive"][rows] - situation.now + LAST_INCH
    needed = styles.timely_speed(bodies, rows, situation.journeys.remaining[rows], left)
    errands.under_way[rows] |= needed >= SLOWEST_PACE * speed[rows]
    limit = np.where(situation.orders["speed"][rows] > 0, speed[rows], bodies.top_speed[rows])
    speed[rows] = np.minimum(needed, limit) * errands.under_way[rows]


def _arrive(situation: Situation, on_errand: Mask, may_stop: Mask, directions: Floats) -> None:
    bodies, journeys, errands = situation.bodies, situation.journeys, situation.errands
    radii_left = journeys.remaining / bodies.radius
    there = (radii_left < THERE) | (
        (radii_left < OVERSHOT) & ((dot(bodies.velocity, directions) < 0) | (bodies.stalled > 0))
    )
    patience = SETTLE_AFTER * np.maximum(radii_left / SETTLE_WITHIN, 1)
    there |= errands.claimed & errands.among_others & (bodies.stalled > patience)
    there &= may_stop & (journeys.mode != Mode.STILL) & (journeys.mode != Mode.FIELD)
    ended = there & on_errand & ~errands.held_up
    _finish(situation, np.flatnonzero(ended & errands.reaches), Status.DONE)
    _finish(situation, np.flatnonzero(ended & ~errands.reaches), Status.FAILED)
    journeys.stop(np.flatnonzero(there), bodies.position)


def _finish(situation: Situation, rows: Ints, status: Status) -> None:
    for row in rows.tolist():
        order = situation.orders.book[situation.orders.index[row]]
        index = situation.orders.target[row]
        target = "" if index == HOME else situation.stage.targets[index].name
        kind = "arrived" if status == Status.DONE else "failed"
        situation.events.append(Event(situation.now, row, kind, target))
        if status == Status.DONE and situation.now > order["arrive"] + LATE:
            too_late(situation, row, situation.now)
    situation.end_orders(rows, status)


def headings_at_rest(situation: Situation, idle: Mask, directions: Floats) -> Floats:
    """Which way each faces when it is not moving: its way, its target, or as it first stood."""
    bodies, errands, orders = situation.bodies, situation.errands, situation.orders
    moving = length(bodies.velocity) > CREEP * bodies.speed
    errands.last_going[moving] = situation.now
    settled = idle & ~moving & (bodies.turning == 0) & np.isnan(errands.rest_heading)
    errands.rest_heading[settled] = bodies.heading[settled]

    rows = np.flatnonzero(idle & orders.running(Verb.FACE))
    if len(rows):
        errands.rest_heading[rows] = angle_of(
            situation.whereabouts(rows)[0] - bodies.position[rows]
        )
        facing = np.abs(shortest_turn(errands.rest_heading - bodies.heading)[rows]) < FACING
        orders.status[rows[facing & ~orders["holds"][rows]]] = Status.DONE
    on_mark = flat_distance(bodies.position, errands.mark) < courtesy.OFF_MARK * bodies.radius
    headings = np.where(idle & on_mark & ~moving, errands.rest_heading, np.nan)
    return np.where(length(directions) > 0, angle_of(directions), headings)
