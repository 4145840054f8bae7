"""A vehicle that has stood for a while with nowhere to go is part of the set."""

from collections.abc import Hashable

import numpy as np

from ...motion.bodies import Bodies
from ...motion.driving.fleet import Fleet
from ...nav.solids import RestingMover
from ...nav.walls import LEDGE
from ...world.arrays import Mask, turned
from ...world.clock import STEP
from ...world.triangles import CUBE_TRIANGLES

PARKS_AFTER = 0.5  # seconds
INSET = 0.9  # of its outline, so that its riders can stand close


class Parking:
    def __init__(self, count: int) -> None:
        self._idle_for = np.full(count, PARKS_AFTER)
        self.is_parked = np.zeros(count, dtype=bool)
        self.resting: dict[Hashable, RestingMover] = {}

    def note(self, fleet: Fleet, bodies: Bodies, is_idle: Mask) -> bool:
        """Call once a step. Returns whether any has parked or set off."""
        self._idle_for = (self._idle_for + STEP) * is_idle
        were_parked, self.is_parked = self.is_parked, self._idle_for >= PARKS_AFTER
        if (self.is_parked == were_parked).all():
            return False
        before, self.resting = self.resting, {}
        for number in np.flatnonzero(self.is_parked).tolist():
            key = "vehicle", number, bodies.position[fleet.rows[number]].tobytes()
            self.resting[key] = before.get(key) or _as_scenery(fleet, bodies, number)
        return True


def _as_scenery(fleet: Fleet, bodies: Bodies, number: int) -> RestingMover:
    row = fleet.rows[number]
    size = np.array([fleet.length[number] * INSET, fleet.width[number] * INSET, bodies.height[row]])
    box = turned((CUBE_TRIANGLES + np.array([0, 0, 1])) * size / 2, bodies.heading[row])
    return RestingMover.at(box + bodies.position[row], LEDGE, ())
