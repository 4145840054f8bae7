"""The order pipeline: from the layers to each row's aim, and from arrival to an order's end."""

from functools import reduce

import numpy as np

from ..motion.bodies import NOBODY, Control
from ..navigation.aims import Brief, Course
from ..vocabulary.things import NOTHING
from ..world.arrays import Ints, Mask, groups_of, length, smoothstep
from ..world.clips import NO_CLIP
from ..world.clock import STEP
from ..world.interactions import SIT
from ..world.work import Work
from .arbitration import Rank
from .battles.waging import wage
from .blocking import block, face_as_blocked
from .finishing import arrive, complain, finish
from .interactions.acts import leave_posture
from .interactions.doors import open_doors_in_the_way
from .interactions.interaction import Interaction
from .order import Status
from .presence import change_presence
from .spectators import attend_to_spectators
from .traits import INTERACTS, STAYS_PUT, where
from .verb import ordered_speed
from .verbs import VERBS
from .verbs.chase import CHASE
from .verbs.fight import FIGHT
from .verbs.ride import RIDE
from .verbs.sit import stand_up
from .verbs.wait import WAIT
from .view import View

REFUSED_ALOFT = (
    "cannot handle things or sit while it flies or swims. Have it land first, or remove the goal."
)
REFUSED_TO_VEHICLES = "is a vehicle, so it cannot handle things, sit or ride. Remove the goal."
_IN_PLACE = where(lambda verb: bool(verb.interaction and verb.interaction.is_done_in_place))
_FOR_ONE = where(lambda verb: bool(verb.interaction and verb.interaction.is_for_one))


def settle(view: View) -> Ints:
    """Do what the layers ask for, on every channel. Returns the rows that have new orders."""
    change_presence(view)
    view.arbiter.settle_gestures()
    view.arbiter.settle(view.bodies, view.things, np.isfinite(view.interactions.busy_until))
    layers = view.arbiter.layers.values()
    if scales := [s.scales for s in layers if s.scales is not None]:
        view.bodies.scale_speed_and_space(*reduce(np.multiply, scales))
    view.navigation.form({k: each for layer in layers for k, each in layer.formations.items()})
    if len(rows := np.flatnonzero(view.orders.fresh)):
        _take_up(view, rows)
    if (len(rows) or view.thinks) and view.bodies.whole_spine.any():
        view.bodies.draw_in(_at_close_quarters(view))
    if len(rows) or view.thinks:
        is_timed = ~np.isnan(view.navigation.aims.deadline)
        view.bodies.set_ranks((view.arbiter.holder == Rank.STORY.value) | is_timed)
    return rows


def carry_out(view: View) -> Work[None]:
    """Have each verb give its rows their aims."""
    orders, nav = view.orders, view.navigation
    if view.interactions.is_begun:
        _move_interactions_on(view)
    if view.interactions.battles.every:
        wage(view, FIGHT.running(view))
    free = orders.is_running & view.bodies.present & ~view.bodies.kinematic
    free &= ~view.riders.in_transit
    for number in view.orders.verbs_in_book:
        verb, told = VERBS[number], free & (orders.verb == number)
        if told.any():
            told &= verb.due(view) | nav.aims.is_fresh
        if not len(rows := np.flatnonzero(told)):
            continue
        if isinstance(verb.run, Interaction):
            aim = yield from verb.run.attend(view, rows)
            nav.aim(rows, aim._replace(speed=ordered_speed(view, rows)))
        else:
            nav.aim(rows, verb.run(view, rows))
        if len(ended := rows[orders.status.take(rows) != Status.RUNNING.value]):
            nav.end(ended)
    open_doors_in_the_way(view)


def conclude(view: View, arrived: Ints) -> None:
    """Say what the navigators found, and end the orders of those who have got to the end."""
    for row, reason, fix in view.navigation.take_obstructions():
        target = view.target_name(row)
        roams = view.navigation.aims.course[row] == Course.ALONG_LANES
        words = f"cannot drive on: {reason}" if roams else f"cannot reach {target}: {reason}"
        complain(view, row, ("unreachable", target), words, fix)
    if len(arrived := arrived[view.orders.is_running[arrived]]):
        arrive(view, arrived)
        face_as_blocked(view, arrived)


def _at_close_quarters(view: View) -> Mask:
    """Who handles things, has dealings or hunts, and the other parties to that."""
    orders = view.orders
    is_close = orders.is_running & INTERACTS[orders.verb] & ~RIDE.running(view)
    is_close |= CHASE.running(view)
    partners = orders.about[is_close]
    is_close[partners[(partners >= 0) & (partners < len(is_close))]] = True
    return is_close


def _take_up(view: View, rows: Ints) -> None:
    orders = view.orders
    orders.fresh[rows] = False
    speed, deadline, laps, flies, is_trial = (
        orders.column(name, rows) for name in ("speed", "arrive", "laps", "flies", "is_trial")
    )
    brief = Brief(orders.about[rows], orders.point[rows], speed, deadline, laps, flies, ~is_trial)
    aloft = view.bodies.aloft[rows]
    delegates = _FOR_ONE[orders.verb[rows]] & ~aloft & (view.bodies.crowd[rows] != NOBODY)
    view.navigation.begin(rows, brief, keeps_slot=STAYS_PUT[orders.verb[rows]] | delegates)
    block(view, rows[rows < len(view.stage.characters)])
    view.interactions.approaching[rows], view.interactions.done_at[rows] = False, np.inf
    view.interactions.attempts[rows], view.interactions.pulls[rows] = 0, False

    finish(view, rows[INTERACTS[orders.verb[rows]] & aloft], Status.FAILED, REFUSED_ALOFT)
    drives = view.bodies.is_vehicle[rows]
    finish(view, rows[INTERACTS[orders.verb[rows]] & drives], Status.FAILED, REFUSED_TO_VEHICLES)
    for party in groups_of(rows[delegates], view.bodies.crowd[:, None]):
        acts = party == _deputy(view, party)
        view.navigation.give_up_slots(party[acts])
        finish(view, party[~acts], Status.DONE)


def _deputy(view: View, party: Ints) -> int:
    """The member who handles things for a crowd: whoever is at it already, or else the nearest."""
    bodies, interactions = view.bodies, view.interactions
    is_busy = interactions.approaching | np.isfinite(interactions.done_at)
    is_at_it = (interactions.holds != NOTHING) | (is_busy & _FOR_ONE[view.orders.verb])
    is_at_it &= bodies.present & (bodies.crowd == bodies.crowd[party[0]])
    if is_at_it.any():
        return int(is_at_it.argmax())
    gaps = length(view.navigation.whereabouts(party).point - bodies.position[party])
    return int(party[gaps.argmin()])


def _move_interactions_on(view: View) -> None:
    """End what is over. One who sits does what it can from there, and gets up for the rest."""
    orders, interactions, now = view.orders, view.interactions, view.step
    is_in = interactions.own_seats.is_in
    _glide(view)
    released = np.flatnonzero(interactions.busy_until <= now)
    interactions.busy_until[released] = np.inf
    standing = released[~(interactions.seated | interactions.is_down)[released]]
    view.bodies.release_control(standing[~is_in[standing]], Control.INTERACTION)
    interactions.posture[standing] = NO_CLIP
    if len(sitters := released[interactions.seated[released] & is_in[released]]):
        interactions.posture[sitters] = view.log.purpose(SIT)
    done = np.flatnonzero(interactions.done_at <= now)
    interactions.done_at[done] = np.inf
    finish(view, done, Status.DONE)

    has_more = orders.is_running & (orders.verb != WAIT.number) & np.isinf(interactions.done_at)
    restless = has_more | (interactions.rises_at <= now)
    restless &= (interactions.seated | interactions.is_down | is_in) & np.isinf(
        interactions.busy_until
    )
    restless &= ~(interactions.own_seats.is_in_between | interactions.battles.is_beaten)
    restless &= ~view.riders.sits_tight
    spectators = restless & is_in
    spectators[spectators] = ~_IN_PLACE[orders.verb[spectators]]
    for row in np.flatnonzero(restless & ~spectators).tolist():
        interaction = VERBS[orders.verb[row]].interaction
        is_named = orders.prop[row] != NOTHING and interactions.seated[row]
        may_stay = has_more[row] and interaction and (is_named or interaction.is_done_in_place)
        if may_stay and interaction and interaction.seated(view, row):
            continue
        if is_in[row]:
            spectators[row] = True
            continue
        # When its time in a posture is up, a sitter sits on.
        rises = interactions.seated[row] and (has_more[row] or row not in interactions.postures)
        leave_posture(view, row)
        if rises:
            stand_up(view, row)
    if is_in.any():
        attend_to_spectators(view, spectators & view.bodies.present)


def _glide(view: View) -> None:
    for row, glide in list(view.interactions.glides.items()):
        steps = np.array([view.step + 1, view.step + 2]) - glide.start
        share, next_share = smoothstep(steps / (glide.end - glide.start))
        view.bodies.impose(
            row,
            position=glide.position + glide.offset * share,
            velocity=glide.offset[:2] * (next_share - share) / STEP,
            heading=glide.heading + glide.turn * share,
        )
        if view.step + 1 >= glide.end:
            del view.interactions.glides[row]
