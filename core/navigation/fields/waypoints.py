"""Where every member is making for, as it is worked out in one look."""

import numpy as np

from ...nav.fields import NO_FIELD
from ...world.arrays import Floats, Ints
from ..aims import Guidance

STANDING_ROOM = 3.3  # radii from one to the next in a gathering


class Waypoints:
    def __init__(self, guidance: Guidance) -> None:
        count = len(guidance.arrived)
        self.guidance = guidance
        self.left = np.zeros(count)
        """Metres."""
        self.slot = np.full(count, NO_FIELD)
        self.is_set = np.zeros(count, dtype=bool)
        """It has a point of its own."""
        self.point = np.zeros((count, 3))
        self.slack = np.zeros(count)
        """How far short of that it means to stop."""
        self.near_enough = np.zeros(count)
        """How far off it counts as there, since others are making for the same point."""
        self.insists = np.zeros(count, dtype=bool)
        """The point is its target, so it must be told if there is no way."""

    def set(self, rows: Ints, points: Floats, slack: Floats | float = 0.0) -> None:
        self.is_set[rows], self.point[rows], self.slack[rows] = True, points, slack
