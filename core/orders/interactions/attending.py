"""Moves everyone's business on by a step. Each walks up, turns, and then does the thing."""

import numpy as np

from ...motion.bodies import NOBODY, Preferred
from ...navigation.paths import Mode
from ...navigation.routes.deadlock import OFF_MARK
from ...vocabulary.things import NOTHING
from ...world.arrays import Ints, Mask, angle_of, flat_distance, length, shortest_turn
from ...world.stage import STEPS_PER_SECOND
from ...world.work import Work
from ..order import Status, Verb
from ..view import Situation
from . import doors, handling, seating, using
from .meetings import gives_to_followed
from .seated import do_seated
from .state import Interactions

GOING = {
    Verb.PICK_UP: handling.go_to_pick_up,
    Verb.PUT_DOWN: handling.go_to_put_down,
    Verb.GIVE: handling.go_to_give,
    Verb.SIT: seating.go_to_sit,
    Verb.PUT_IN: handling.go_to_put_down,
    Verb.PIN_UP: using.go_to_pin_up,
    Verb.EAT: using.stay_to_use,
    Verb.DRINK: using.stay_to_use,
    Verb.POUR: using.go_to_pour,
    Verb.OPEN: doors.go_to_door,
    Verb.CLOSE: doors.go_to_door,
}
DOING = {
    Verb.PICK_UP: handling.pick_up,
    Verb.PUT_DOWN: handling.put_down,
    Verb.GIVE: handling.give,
    Verb.SIT: seating.sit_down,
    Verb.PUT_IN: handling.put_down,
    Verb.PIN_UP: using.pin_up,
    Verb.EAT: using.consume,
    Verb.DRINK: using.consume,
    Verb.POUR: using.pour,
    Verb.OPEN: doors.work_door,
    Verb.CLOSE: doors.work_door,
}
IS_BUSINESS = np.isin(np.arange(max(Verb) + 1), list(GOING))
FACING = np.radians(3)
AT_REST = 0.03  # of its speed
THINK_AGAIN = 2 * STEPS_PER_SECOND
KEEP_UP = STEPS_PER_SECOND // 2  # steps between new ways to someone who is moving
HAIL_FROM = 1.5  # heights of the way still to go


def do_business(situation: Situation, interactions: Interactions) -> Work[None]:
    """Call once orders are given, and before they are taken up."""
    orders = situation.orders
    if situation.step == 0:
        interactions.doors = doors.doors_of(situation.stage)
    if _has_none(situation, interactions):
        return
    has_business = _has_business(situation) & ~gives_to_followed(situation, interactions)
    interactions.approaching &= ~orders.fresh & has_business
    interactions.done_at[orders.fresh] = np.inf
    _finish_what_is_due(situation, interactions)
    engaged = has_business & orders.is_running & ~orders.fresh & ~situation.bodies.kinematic
    if not engaged.any():
        return
    engaged &= situation.errands.yields_to == NOBODY
    needs_a_way = ~interactions.approaching | _has_lost_its_way(situation, interactions)
    for row in np.flatnonzero(engaged & needs_a_way).tolist():
        yield from GOING[orders.verb[row]](situation, interactions, row)
        interactions.approaching[row] = orders.status[row] == Status.RUNNING
        interactions.planned_at[row] = situation.step
    for row in np.flatnonzero(engaged & _turn_and_be_ready(situation, interactions)).tolist():
        # An earlier row may just have begun to give this one something.
        if not situation.bodies.kinematic[row] and _is_awaited(situation, interactions, row):
            interactions.approaching[row] = False
            DOING[orders.verb[row]](situation, interactions, row)


def pause_for_gifts(situation: Situation, interactions: Interactions, preferred: Preferred) -> None:
    """Whoever is about to be given something stops and turns. Its own order waits meanwhile.

    So does whoever comes to a shut door.
    """
    if _has_none(situation, interactions):
        return
    bodies = situation.bodies
    doors.open_doors_in_the_way(situation, interactions, preferred)
    givers, takers = _gifts(situation, interactions)
    near = situation.paths.remaining[givers] < HAIL_FROM * bodies.height[givers]
    hailing = (
        near
        & situation.errands.reaches[givers]
        & _can_take(situation, interactions, givers, takers)
    )
    # Of two who would give each other something, the first goes on.
    hailing &= ~np.isin(takers, givers) | (givers < takers)
    givers, takers = givers[hailing], takers[hailing]
    preferred.velocity[takers], preferred.remaining[takers] = 0, 0
    preferred.heading[takers] = angle_of(bodies.position[givers] - bodies.position[takers])


def _has_none(situation: Situation, interactions: Interactions) -> bool:
    """Most crowds handle nothing, and should not pay for it at every step."""
    is_begun = interactions.doors or interactions.handovers or interactions.sittings
    return not is_begun and GOING.keys().isdisjoint(situation.orders.book["verb"].tolist())


def _finish_what_is_due(situation: Situation, interactions: Interactions) -> None:
    orders, now = situation.orders, situation.step
    released = interactions.busy_until <= now
    interactions.busy_until[released] = np.inf
    situation.bodies.kinematic[released & ~interactions.seated & ~interactions.followed] = False
    done = np.flatnonzero(interactions.done_at <= now)
    interactions.done_at[done] = np.inf
    situation.end_orders(done, Status.DONE)

    has_more_to_do = (orders.status == Status.RUNNING) & (orders.verb != Verb.WAIT)
    restless = (has_more_to_do & np.isinf(interactions.done_at)) | (interactions.rises_at <= now)
    for row in np.flatnonzero(
        interactions.seated & restless & np.isinf(interactions.busy_until)
    ).tolist():
        if not (orders.status[row] == Status.RUNNING and do_seated(situation, interactions, row)):
            seating.stand_up(situation, interactions, row)
    risen = orders.running(Verb.STAND_UP) & ~situation.bodies.kinematic
    situation.end_orders(np.flatnonzero(risen), Status.DONE)


def _has_business(situation: Situation) -> Mask:
    return situation.orders.is_running & IS_BUSINESS[situation.orders.verb]


def _can_take(situation: Situation, interactions: Interactions, givers: Ints, takers: Ints) -> Mask:
    """An order that names its prop has the taker make room for it."""
    return (interactions.holds[takers] == NOTHING) | (situation.orders.focus[givers] >= 0)


def _gifts(situation: Situation, interactions: Interactions) -> tuple[Ints, Ints]:
    """Those who are on their way to give something, and to whom."""
    givers = np.flatnonzero(interactions.approaching & situation.orders.running(Verb.GIVE))
    targets = situation.orders.target[givers].tolist()
    return givers, np.array([situation.stage.targets[k].character for k in targets], dtype=int)


def _is_on_mark(situation: Situation) -> Mask:
    bodies = situation.bodies
    return flat_distance(bodies.position, situation.errands.mark) < OFF_MARK * bodies.radius


def _has_lost_its_way(situation: Situation, interactions: Interactions) -> Mask:
    paths, waited = situation.paths, situation.step - interactions.planned_at
    stranded = (paths.mode == Mode.STILL) & ~_is_on_mark(situation)
    lost = paths.stale | ((stranded | (situation.bodies.stalled > 0)) & (waited >= THINK_AGAIN))
    givers, takers = _gifts(situation, interactions)
    moved = _has_moved(situation, interactions, givers, takers)
    lost[givers] |= moved & (waited[givers] >= KEEP_UP)
    return lost


def _has_moved(
    situation: Situation, interactions: Interactions, givers: Ints, takers: Ints
) -> Mask:
    gone = flat_distance(interactions.whereabouts(situation)[takers], interactions.aim[givers])
    return gone > situation.bodies.radius[takers] / 2


def _turn_and_be_ready(situation: Situation, interactions: Interactions) -> Mask:
    """Have each face its aim, or turn its back on a seat. Returns those who stand so."""
    bodies, errands = situation.bodies, situation.errands
    turn_back = np.pi * (situation.orders.verb == Verb.SIT)
    stand = np.where(turn_back[:, None] > 0, errands.mark, bodies.position)
    wanted = angle_of(interactions.aim - stand) + turn_back
    errands.rest_heading[interactions.approaching] = wanted[interactions.approaching]
    ready = interactions.approaching & errands.reaches & (situation.paths.mode == Mode.STILL)
    ready &= _is_on_mark(situation) & (length(bodies.velocity) < AT_REST * bodies.speed)
    return ready & (np.abs(shortest_turn(wanted - bodies.heading)) < FACING)


def _is_awaited(situation: Situation, interactions: Interactions, row: int) -> bool:
    """For a gift, whether the other is ready too. One whose hands are full refuses it at once."""
    bodies = situation.bodies
    givers, takers = _gifts(situation, interactions)
    mine = givers == row
    if not mine.any():
        return True
    other = takers[mine][0]
    if np.isfinite(interactions.busy_until[other]):
        return False
    if (
        not _can_take(situation, interactions, givers[mine], takers[mine])[0]
        or interactions.seated[other]
    ):
        return not _has_moved(situation, interactions, givers[mine], takers[mine])[0]
    turn = angle_of(bodies.position[row] - bodies.position[other]) - bodies.heading[other]
    still = length(bodies.velocity[other]) < AT_REST * bodies.speed[other]
    moved = _has_moved(situation, interactions, givers[mine], takers[mine])[0]
    return bool(still and not moved and np.abs(shortest_turn(turn)) < FACING)
