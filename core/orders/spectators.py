"""What an order means to a member in its own seat: to stay, to stand, to sit, or to file out."""

import numpy as np

from ..world.arrays import Mask
from .finishing import finish
from .interactions.filing import leave, walk_the_rows, without_the_shut_in
from .interactions.own_seats import carry_on, rise, sit_down
from .order import Status
from .seat_state import Phase
from .traits import STAYS_PUT
from .verbs.sit import STAND_UP
from .verbs.take_seat import TAKE_SEAT
from .view import View


def attend_to_spectators(view: View, told: Mask) -> None:
    """`told` is who is in a row of seats, and has an order to get on with."""
    orders, seats = view.orders, view.interactions.own_seats
    carry_on(view)
    if len(rows := np.flatnonzero(told | seats.makes_way)):
        verb, heeds = orders.verb[rows], ~seats.makes_way[rows]
        stays = heeds & STAYS_PUT[verb]
        sits, stands = (heeds & (verb == each.number) for each in (TAKE_SEAT, STAND_UP))
        is_seated, is_up = seats.are(Phase.SEATED)[rows], seats.are(Phase.STANDING)[rows]
        is_done = (sits & is_seated) | (stands & is_up) | (stays & ~orders.column("keeps_on", rows))
        finish(view, rows[is_done], Status.DONE)
        sit_down(view, rows[sits & is_up])
        rise(view, rows[stands & is_seated])

        going = without_the_shut_in(view, rows[~(stays | sits | stands)])
        leave(view, going[(seats.are(Phase.STANDING) | seats.are(Phase.ENTERING))[going]])
        rise(view, going[seats.are(Phase.SEATED)[going]])
    walk_the_rows(view)
