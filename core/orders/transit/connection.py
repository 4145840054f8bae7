"""One walker's next connection: it goes to the stop, waits there, gets on, and stays aboard."""

import numpy as np

from ...motion.aboard import Aboard
from ...nav.decks import Boards
from ...nav.transit.ladders import Ladder
from ...nav.transit.timetable import BOARDING, Leg, Stop
from ...navigation.aims import Aim, Brief, Course
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, Ints, angle_of, flat_distance, length, shortest_turn
from ...world.berths import ASHORE
from ...world.clock import STEP
from ..verb import ordered_speed
from ..view import View
from .standing import spot_aboard, waiting_spot

THERE, AT_THE_STOP = 0.3, 0.55  # metres
GIVES_UP = 1.5  # seconds of getting no nearer to where it would stand
FACING = 0.3  # radians
SETTLING = 4  # steps after a deck docks, before it is part of the set
LETS_OFF = 3 * BOARDING  # seconds of a stay that must be left, to let others off first


class Connection:
    def __init__(self, row: int, leg: Leg, stop: Stop) -> None:
        self.row, self.leg, self.stop = row, leg, stop
        self.is_sent = self.is_standing = False
        self.is_called = False
        """It has left its place in the queue."""

    def call(self, view: View, spot: Floats) -> None:
        self.is_called = True
        self._send(view, spot)

    def board(self, view: View, aboard: Aboard, boards: Boards, others: Ints) -> None:
        """If its deck is there and has room. The others have been sent to spots of their own."""
        bodies, deck = view.bodies, self.stop.way
        assert view.berths and isinstance(deck, int)
        steps = view.berths.docks[deck][self.leg.dock].steps
        if self.is_called or self.leg.is_aboard or view.step < steps.start + SETTLING:
            return
        is_aboard = bodies.deck == deck
        is_leaving = is_aboard & ~view.riders.in_transit & ~view.paths.is_still
        must_wait = is_leaving.any() and (steps.stop - view.step) * STEP > LETS_OFF
        way = flat_distance(bodies.position[self.row], self.stop.point)
        if must_wait or way > LETS_OFF * bodies.speed[self.row]:
            return
        is_aboard[others] = False  # their spots count, and not where they are on the way there
        taken = [view.navigation.aims.point[others], bodies.position[is_aboard & ~is_leaving]]
        pose = aboard.poses[deck][0]
        spot = spot_aboard(view, self.row, self.stop, boards, pose, np.vstack(taken))
        if spot is not None:
            self.call(view, spot)

    def keep_its_place(self, view: View, aboard: Aboard, others: Ints) -> None:
        bodies, nav, row = view.bodies, view.navigation, self.row
        if not self.is_sent and self.leg.is_aboard:
            self._send(view, bodies.position[row].copy())
        elif not self.is_sent:
            self._send(view, waiting_spot(view, row, self.stop, nav.aims.point[others]))
        left, stalled = (
            flat_distance(bodies.position[row], nav.aims.point[row]),
            bodies.stalled[row],
        )
        is_there = left < THERE / 2 or (left < THERE and (nav.paths.is_still[row] or stalled > 0))
        is_balked = stalled > GIVES_UP and (bodies.deck[row] != ASHORE or not self.is_called)
        if not self.is_standing and (is_there or is_balked):
            self.is_standing = True
            nav.stand(np.array([row]))
        if self.is_standing:
            heading = np.array([self._heading(view, aboard)])
            nav.aim(np.array([row]), Aim(Course.STAND, heading=heading))

    def is_ready(self, view: View, aboard: Aboard) -> bool:
        """To get onto a ladder or an escalator."""
        bodies, row = view.bodies, self.row
        turn = abs(shortest_turn(self._heading(view, aboard) - bodies.heading[row]))
        is_there = self.is_called and length(bodies.position[row] - self.stop.point) < AT_THE_STOP
        return bool(is_there and (turn < FACING or not isinstance(self.stop.way, Ladder)))

    def _heading(self, view: View, aboard: Aboard) -> Floats:
        """Towards what it waits for, or aboard, towards where it will get off."""
        _, outward, way, _ = self.stop
        if isinstance(way, Ladder) and self.is_called:
            return angle_of(-way.outward)
        if not (isinstance(way, int) and (self.leg.is_aboard or self.is_called)):
            return angle_of(-outward)
        assert view.berths
        docked = view.berths.decks[way].yaw[view.berths.docks[way][self.leg.dock].pose]
        return np.asarray(angle_of(outward) - docked + aboard.poses[way][1])

    def _send(self, view: View, spot: Floats) -> None:
        nav, rows, spots = view.navigation, np.array([self.row]), spot[None]
        no, once, whenever = np.zeros(1, dtype=bool), np.ones(1, dtype=int), np.full(1, np.nan)
        asked = nav.aims.asked_speed[rows]
        nav.begin(rows, Brief(np.full(1, NOTHING), spots, asked, whenever, once, no, no), no)
        aim = Aim(Course.TO_POINT, spots, np.zeros(1), speed=ordered_speed(view, rows))
        nav.aim(rows, aim._replace(is_exact=self.is_called))
        view.bodies.forget_stalling(rows)
        self.is_sent, self.is_standing = True, False
