"""Getting on a mount, into a vehicle or aboard a deck, and off again."""

import numpy as np

from ...motion.bodies import NOBODY, STILL_SPEED
from ...navigation.aims import Aim, Course
from ...world.arrays import Floats, Ints, Mask, direction_of, flat_distance, length, shifted
from ...world.work import Work
from ..finishing import fail, finish
from ..interactions.approach import Spots, go_or_fail, stay
from ..interactions.interaction import Interaction, target_of
from ..order import HOME, Status
from ..riding import free_seat, get_on, seats_of, sides_of
from ..round_a_mount import way_round
from ..verb import Gaze, GoalItem, Needs, Verb
from ..view import View
from .sit import SIT

FAR_SIDE = 12.0  # metres of walking that it is worth to get on from the seat's own side
WITHIN_A_STEP = 0.6  # metres


def _approach(view: View, row: int) -> Work[None]:
    mounts = mounts_meant(view, row)
    if not len(mounts):
        _take_a_place(view, row)
    elif (mount := _choose(view, row, mounts)) != NOBODY:
        spot = yield from _go_beside(view, row, mount)
        if spot is not None:
            view.interactions.aim[row] = shifted(spot, direction_of(view.bodies.heading[mount]))


def _go_beside(view: View, row: int, mount: int) -> Work[Floats | None]:
    """To the seat's own side, or where there is no way round to that, to the other."""
    bodies, nav, spots = view.bodies, view.navigation, sides_of(view, row, mount)
    no_room = f"has no room to stand beside {view.target_name(row)}. Move that into the open."
    offered = Spots(spots, FAR_SIDE * np.arange(len(spots)))
    spot = yield from go_or_fail(view, row, offered, no_room)
    # Routes go round a parked vehicle, and one that moves will not be there.
    is_in_the_way = not bodies.is_vehicle[mount] and length(bodies.velocity[mount]) < STILL_SPEED
    if spot is None or bodies.kinematic[row] or not is_in_the_way:
        return spot
    gaps = flat_distance(spots, spot)
    if (waypoints := way_round(view, row, mount)) is None:
        side = gaps.argmax()
    elif len(waypoints):
        side = gaps.argmin()
        nav.block(row, np.vstack([*nav.aims.waypoints.get(row, ()), waypoints]), None)
    else:
        return spot
    return (yield from go_or_fail(view, row, Spots(spots[[side]], np.zeros(1)), no_room))


def mounts_meant(view: View, row: int) -> Ints:
    """The character that its order is about, or all the members of the crowd."""
    about, index = int(view.orders.about[row]), target_of(view, row)
    if index != HOME:
        return view.stage.rows_meant_by(index)
    return np.array([about] if about >= 0 else [], dtype=int)


def _choose(view: View, row: int, mounts: Ints) -> int:
    """The nearest that has a seat free, which is then kept for it. With none, the order fails."""
    bodies, riders, cannot = view.bodies, view.riders, f"cannot ride {view.target_name(row)}"
    if not seats_of(view, int(mounts[0])):
        fail(view, row, f'{cannot}, which has no back to sit on. Give it a child called "Seat".')
        return NOBODY
    mounts = mounts[bodies.present[mounts] & (riders.mount[mounts] == NOBODY) & (mounts != row)]
    gaps = flat_distance(bodies.position[mounts], bodies.position[row])
    for mount in mounts[np.argsort(gaps * (mounts != riders.bound_for[row]))].tolist():
        if (seat := free_seat(view, mount, row)) is not None:
            riders.bound_for[row], riders.seat[row], riders.is_begun = mount, seat, True
            return mount
    fail(view, row, f'{cannot}: every seat is taken. Add a mount, or a child called "Seat".')
    return NOBODY


def _take_a_place(view: View, row: int) -> None:
    """On a piece of the set. Transit has brought it aboard a deck, if there was a way."""
    index, cannot = target_of(view, row), f"cannot ride {view.target_name(row)}"
    target = None if index == HOME else view.stage.targets[index]
    decks = view.berths.decks if view.berths and target else []
    if target is None:
        fail(view, row, "has nothing to ride. Pick a mount, a vehicle or a seat as its Target.")
    elif any(deck.is_all_of(target) and k == view.bodies.deck[row] for k, deck in enumerate(decks)):
        finish(view, row, Status.DONE)
    elif target.track is not None:
        reason = (
            f"{cannot}: it never stops with a floor that can be stepped onto. Key it to stop "
            "beside one, or to have it sat on, set its Role to Hero."
        )
        fail(view, row, reason)
    else:
        view.orders.change_verb(row, SIT.number)
        stay(view, row, view.bodies.position[row])


def _is_awaited(view: View, rows: Ints) -> Mask:
    """For its last steps, one no longer keeps its distance from the mount."""
    nav, mounts = view.navigation, view.riders.bound_for[rows]
    is_near = flat_distance(view.bodies.position[rows], nav.paths.mark[rows]) < 2 * WITHIN_A_STEP
    nav.aim(rows, Aim(nav.aims.course[rows], quarry=np.where(is_near, mounts, NOBODY)))
    return mounts != NOBODY


def _get_on(view: View, row: int) -> None:
    """Unless the mount has gone on meanwhile, as one with keys of its own may."""
    mount = int(view.riders.bound_for[row])
    gaps = flat_distance(sides_of(view, row, mount), view.bodies.position[row])
    if gaps.min(initial=np.inf) < WITHIN_A_STEP:
        get_on(view, row, mount)


def _is_down(view: View, rows: Ints) -> Aim:
    """This gets a rider off, so once it runs there is nothing left to do."""
    finish(view, rows, Status.DONE)
    return Aim(Course.STAND)


_RIDE = GoalItem(
    40,
    "Get on a mount or into a vehicle, which then takes its orders; or aboard a boat or a lift",
    "AUTO",
    ("target", "start_frame", "duration", "speed"),
)
_MOUNTING = Interaction(_approach, _get_on, is_awaited=_is_awaited, is_for_one=False)
RIDE = Verb(170, "ride", _MOUNTING, gaze=Gaze.WHEN_NEAR, goal=_RIDE)
_DISMOUNT = GoalItem(41, "Stop the mount or the vehicle, and get off", "IMPORT", ("start_frame",))
DISMOUNT = Verb(171, "dismount", _is_down, needs=Needs.NOTHING, goal=_DISMOUNT)
