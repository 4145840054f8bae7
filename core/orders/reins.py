"""A rider's orders: its mount carries out those that are travel, and it gets off for the rest."""

import numpy as np

from ..motion.bodies import NOBODY, STILL_SPEED
from ..world.arrays import Ints, Mask, length
from ..world.clock import STEP
from ..world.parts import track_of
from ..world.take import Happened
from .arbitration import NO_MIND, Rank
from .finishing import fail, finish
from .order import STAND_BY, Order, Status
from .riding import get_off, sides_of
from .traits import INTERACTS, where
from .verb import Ends
from .verbs import DISMOUNT, RIDE, VERBS
from .verbs.ride import mounts_meant
from .view import View

NEAR_ENOUGH, PATIENCE = 5.0, 3.0  # radii; seconds
PARKED = 0.1  # metres that keys may still take a mount

_ARRIVES = where(lambda verb: verb.ends in (Ends.ON_ARRIVAL, Ends.ON_A_CATCH))


def take_the_reins(view: View) -> None:
    """Call once orders are settled. A mount takes up what it is told at the next step."""
    riders, orders = view.riders, view.orders
    if not riders.is_begun:
        return
    rows, layer = riders.rows, view.layer(Rank.RIDER)
    view.arbiter.drop_gestures(rows)
    riders.bound_for[~RIDE.running(view)] = NOBODY
    riders.has_told[rows] &= ~view.navigation.aims.is_fresh[rows]
    _report(view, rows[riders.has_told[rows] & orders.is_running[rows]])

    is_seated = (riders.up_at[rows] <= view.step) & np.isinf(riders.down_at[rows])
    has_order = orders.is_running[rows] & (view.arbiter.holder[rows] != NO_MIND)
    is_travel = ~INTERACTS[orders.verb[rows]] & (orders.verb[rows] != DISMOUNT.number)
    steers = (riders.seat[rows] == 0) & ~view.bodies.tracked[riders.mount[rows]]
    passes_on = is_seated & has_order & is_travel & steers
    has_business = is_seated & has_order & ~passes_on & (orders.verb[rows] != STAND_BY)
    halting = [row for row in rows[has_business].tolist() if _attend(view, row)]

    held = np.concatenate([riders.mount[[*rows[~is_seated], *halting]], riders.bound_for])
    held = np.unique(held[held != NOBODY])
    is_held = np.isin(riders.mount[rows], held)
    riders.has_told[rows[~passes_on | is_held]] = False
    told = rows[passes_on & ~is_held & ~riders.has_told[rows]]
    layer.give(riders.mount[told], orders.index[told], orders.about[told], point=orders.point[told])
    riders.has_told[told], riders.near_for[told] = True, 0
    layer.give(held[~layer.has_given(held, Order(STAND_BY))], Order(STAND_BY))
    ruled = np.concatenate([held, riders.mount[rows[passes_on]]])
    layer.release(np.setdiff1d(np.flatnonzero(layer.wants), ruled))


def _report(view: View, rows: Ints) -> None:
    """An order ends for a rider as it has for its mount."""
    mounts = view.riders.mount[rows]
    status, bodies = view.layer(Rank.RIDER).status[mounts], view.bodies
    view.navigation.tell_the_way_left(rows, view.paths.remaining[mounts])
    arrives: Mask = _ARRIVES[view.orders.verb[rows]]
    # Those who got there first have got off, and stand in the way with their mounts.
    is_near = view.paths.remaining[mounts] < NEAR_ENOUGH * bodies.radius[mounts]
    view.riders.near_for[rows] = (view.riders.near_for[rows] + STEP) * is_near
    is_kept_out = arrives & (view.riders.near_for[rows] > PATIENCE)
    status = np.where(is_kept_out & (bodies.crowd[mounts] != NOBODY), Status.DONE, status)
    finish(view, rows[(status == Status.DONE) & arrives], Status.DONE, event=Happened.ARRIVED)
    finish(view, rows[(status == Status.DONE) & ~arrives], Status.DONE)
    finish(view, rows[status == Status.FAILED], Status.FAILED)


def _attend(view: View, row: int) -> bool:
    """To an order that its mount cannot carry out. Returns whether that must stop."""
    riders, verb = view.riders, VERBS[view.orders.verb[row]]
    if np.isfinite(view.interactions.done_at[row]):
        return False
    if verb is RIDE and riders.mount[row] in mounts_meant(view, row):
        if not (seconds := view.orders[row].seconds):
            finish(view, row, Status.DONE)
            return False
        riders.leaves_at[row] = min(riders.leaves_at[row], view.step + round(seconds / STEP))
        if view.step < riders.leaves_at[row]:
            return False
        view.orders.change_verb(row, DISMOUNT.number)
    elif (interaction := verb.interaction) and interaction.is_done_in_place:
        if interaction.seated(view, row):
            return False
    elif not (interaction or verb is DISMOUNT or _is_at_its_stop(view, row)):
        return False
    _get_off_when_still(view, row)
    return True


def _is_at_its_stop(view: View, row: int) -> bool:
    """A passenger, who has somewhere to go and no say, waits for the journey to end."""
    mount, orders = int(view.riders.mount[row]), view.orders
    if track := view.bodies.tracked[mount] and track_of(view.stage.character_at(mount)):
        return bool(np.ptp(track.position[view.step :, :2], axis=0).max() < PARKED)
    is_idle = not orders.is_running[mount] or orders.verb[mount] == STAND_BY
    return bool(view.riders.has_travelled[row] and is_idle)


def _get_off_when_still(view: View, row: int) -> None:
    bodies, mount = view.bodies, int(view.riders.mount[row])
    if length(bodies.velocity[mount]) > STILL_SPEED:
        return
    spots = sides_of(view, row, mount)[: 0 if bodies.aloft[mount] else None]
    if not len(spots):
        name = view.name(mount)
        fail(view, row, f"has no ground to get off {name} onto. Stop it where there is room.")
        return
    ground = view.wayfinders.ground
    is_safe = ground.allows(int(bodies.profile[row]), spots) if ground else np.ones(1, dtype=bool)
    get_off(view, row, spots[is_safe.argmax()])
