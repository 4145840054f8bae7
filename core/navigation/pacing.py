"""What all travel orders share: taking them up, their pace, their end, and which way to face."""

import numpy as np

from ..motion import styles
from ..motion.bodies import NOBODY
from ..orders.order import Status, Verb
from ..orders.view import Situation
from ..world.arrays import Floats, Ints, Mask, angle_of, flat_distance, length, shortest_turn
from ..world.stage import STEP
from ..world.take import Happened
from .complaints import too_late
from .paths import Mode
from .routes import deadlock as courtesy

SLOWEST_PACE = 0.5  # of its speed; with more time in hand it sets off later
LATE = 2.5 * STEP
LAST_INCH = 3 * STEP  # what stopping just short of the spot saves
FACING = np.radians(1.5)
CREEP = 0.05  # of its speed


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
        (situation.paths.mode[rows] != Mode.STILL) & (errands.yields_to[rows] == NOBODY)
    ]
    situation.stand(travelling)
    situation.paths.stale[rows] = True
    errands.under_way[rows] = errands.content[rows] = False
    errands.claimed[rows] &= situation.orders.verb[rows] == Verb.WAIT
    for row in errands.paths.keys() & set(rows.tolist()):
        del errands.paths[row]


def has_restless_target(situation: Situation) -> Mask:
    """Whether each row's target is a character, or is moving on its track."""
    now = min(situation.step, situation.stage.clock.steps - 2)
    restless = np.zeros(len(situation.stage.targets) + 1, dtype=bool)  # the last is for HOME
    for index in situation.stage.movable_targets:
        track = situation.stage.targets[index].track
        restless[index] = track is None or (track[now] != track[now + 1]).any()
    was, is_now = situation.errands.target_moving, restless[situation.orders.target]
    situation.paths.stale |= was != is_now
    situation.errands.target_moving = is_now
    return is_now


def keep_time(situation: Situation, rows: Ints, speed: Floats) -> None:
    """Pace those who are to arrive on a frame."""
    bodies, errands = situation.bodies, situation.errands
    left = situation.orders["arrive"][rows] - situation.now + LAST_INCH
    needed = styles.timely_speed(bodies, rows, situation.paths.remaining[rows], left)
    errands.under_way[rows] |= needed >= SLOWEST_PACE * speed[rows]
    limit = np.where(situation.orders["speed"][rows] > 0, speed[rows], bodies.top_speed[rows])
    speed[rows] = np.minimum(needed, limit) * errands.under_way[rows]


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


def end_errands(situation: Situation, rows: Ints, leeway: float) -> None:
    """For those at the end of their ways: done where that led all the way, and failed where not."""
    reaches = situation.errands.reaches[rows]
    finish_orders(situation, rows[reaches], Status.DONE, leeway)
    finish_orders(situation, rows[~reaches], Status.FAILED)


def finish_orders(situation: Situation, rows: Ints, status: Status, leeway: float = 0.0) -> None:
    """Single characters' are recorded. One who is more than `leeway` seconds late says so."""
    orders, is_done = situation.orders, status == Status.DONE
    for row in rows[rows < len(situation.stage.characters)].tolist():
        situation.record(row, Happened.ARRIVED if is_done else Happened.FAILED)
        if is_done and situation.now > orders.book["arrive"][orders.index[row]] + leeway:
            too_late(situation, row, situation.now)
    situation.end_orders(rows, status)
