"""Where each body is going just now, by which way, and how it is getting on."""

from collections.abc import Hashable
from enum import IntEnum

import numpy as np

from ..motion.bodies import NOBODY, Bodies
from ..nav.router import Walker
from ..world.arrays import Floats, Ints, Mask
from .following import Follower

DETOUR = 1.4  # how much longer than the straight line a way not yet found is taken to be


class Mode(IntEnum):
    STILL = 0
    STRAIGHT = 1
    ROUTE = 2
    FIELD = 3


class Paths:
    """Its arrays are by row."""

    def __init__(self, bodies: Bodies) -> None:
        count = len(bodies)
        self.mode = np.full(count, Mode.STILL, dtype=np.int8)
        self.spot = bodies.position.copy()
        """Where it is going, or standing."""
        self.remaining = np.zeros(count)
        self.stale = np.zeros(count, dtype=bool)
        """It needs a new way."""
        self.direct = np.zeros(count, dtype=bool)
        """Nothing is between it and its aim's point."""
        self.planned_for = np.zeros((count, 3))
        """Where that point was when the way round to it was found."""
        self.reaches = np.ones(count, dtype=bool)
        """Its way leads all the way there."""
        self.held_up = np.zeros(count, dtype=bool)
        """It is waiting for a mover to clear its way."""
        self.claimed = np.zeros(count, dtype=bool)
        """Its spot is its arrival slot: others will stand elsewhere."""
        self.among_others = np.zeros(count, dtype=bool)
        """Its target's own slot was taken, so it is one of a group."""
        self.has_set_off = np.zeros(count, dtype=bool)
        """For one with a deadline, which may leave it time to wait."""

        self.started_late = np.zeros(count, dtype=bool)
        """Even with nobody in its way, it could not have met the deadline."""

        self.least_left = np.full(count, np.inf)
        self.nearer_at = np.zeros(count)
        """When it last got nearer to its spot than ever. One who circles that is never stalled."""

        self.mark = bodies.position.copy()
        """Where it stands when it has nowhere to go."""
        self.rest_heading = bodies.heading.copy()
        self.last_going = np.zeros(count)
        """The second at which it last moved."""
        self.at_rest_until = np.zeros(count)
        """The second from which a person gathers speed."""
        self.steps_aside = np.zeros(count, dtype=bool)
        """Its way is so short that it goes without turning."""
        self.yields_to = np.full(count, NOBODY)
        """The one for whom it has stepped aside."""

        self.routes = Follower(count, axes=2)
        self.curves: dict[int, tuple[Floats, Floats]] = {}
        """The points of a curve being followed, and how far from the route's end each is."""
        self.curve_left = np.zeros(count)
        self.shared: dict[int, tuple[Walker, Hashable]] = {}
        """For a single walker on a flow field: whose size it is for, and its key."""

    @property
    def is_still(self) -> Mask:
        return self.mode == Mode.STILL.value

    def stop(self, rows: Ints, positions: Floats) -> None:
        self.mode[rows], self.spot[rows], self.remaining[rows] = Mode.STILL, positions[rows], 0

    def go_straight(self, rows: Ints, spots: Floats) -> None:
        self.mode[rows], self.spot[rows] = Mode.STRAIGHT, spots

    def go_by_routes(self, rows: Ints, lines: list[Floats], follower: Follower) -> None:
        follower.follow(rows.tolist(), lines, self.mode == Mode.ROUTE.value)
        self.mode[rows], self.remaining[rows] = Mode.ROUTE, follower.end[rows]
        self.spot[rows], self.least_left[rows] = [line[-1, :3] for line in lines], np.inf

    def expect_a_way(self, rows: Ints | int) -> None:
        # How near it got to the end of a way that fell short says nothing of the next.
        self.least_left[rows] = np.where(self.reaches[rows], self.least_left[rows], np.inf)
        self.reaches[rows], self.held_up[rows] = True, False
