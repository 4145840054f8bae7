"""Who sits on whom, and who is on the way to somewhere by a lift, a ladder or a ferry."""

import numpy as np

from ..motion.bodies import NOBODY
from ..world.arrays import Ints


class Riders:
    """By row. Times are steps."""

    def __init__(self, count: int) -> None:
        self.mount = np.full(count, NOBODY)
        self.bound_for = np.full(count, NOBODY)
        """The mount that it is going up to."""
        self.seat = np.zeros(count, dtype=int)
        """On either, as a place among its seats."""
        self.rows: Ints = np.zeros(0, dtype=int)
        """Those who have a mount."""
        self.is_begun = False
        """Most scenes have no riders, and should not pay for them at every step."""
        self.saddle, self.beside = np.zeros((2, count, 3))
        """In its mount's own space: its origin when it is up, and where it gets on or off."""
        self.is_astride = np.zeros(count, dtype=bool)
        self.up_at, self.down_at, self.leaves_at = np.full((3, count), np.inf)
        """When it is in its seat; when on the ground again; and when its time up there is over."""
        self.entry = np.zeros(count, dtype=int)
        """Its place among the log's rides."""
        self.has_told = np.zeros(count, dtype=bool)
        """Its mount has its present order."""
        self.near_for = np.zeros(count)
        """Seconds for which its mount has been about to arrive."""
        self.has_travelled = np.zeros(count, dtype=bool)
        self.in_transit = np.zeros(count, dtype=bool)
        """Its order waits while it makes a connection."""
        self.sits_tight = np.zeros(count, dtype=bool)
        """Its stop is still to come, so it need not get up."""

    def set_mount(self, row: int, mount: int) -> None:
        self.mount[row], self.bound_for[row], self.is_begun = mount, NOBODY, True
        self.rows = np.flatnonzero(self.mount != NOBODY)
