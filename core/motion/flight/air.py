"""The air and the water, and all who can move in them."""

import numpy as np

from ...nav.air.skies import Skies
from ...nav.surface import Surface
from ...world.arrays import Floats, Ints, Mask, dot, limit_length, transform
from ...world.stage import Stage
from ...world.tracks import Locomotion
from ..bodies import Bodies, Preferred
from .fliers import NEAREST, Fliers, middles
from .flight import Flight
from .limits import FLOOR

TOUCHING = 0.06  # of its height


class Air:
    def __init__(self, stage: Stage, bodies: Bodies, surface: Surface) -> None:
        self.fliers, self.skies = Fliers(stage, bodies), Skies(stage, surface.solids)
        self._flights = Flight.all_of(bodies, self.fliers)
        self.carried: list[tuple[Ints, Floats]] = []
        """Those whom a volume took along in the last step, and the matrix that moved them."""
        self.sense_movers(stage, 0, surface)

    @classmethod
    def of(cls, stage: Stage, bodies: Bodies, surface: Surface) -> "Air | None":
        """If anybody can fly or swim."""
        all_walk = ((bodies.locomotion == Locomotion.WALK.value) | bodies.kinematic).all()
        return None if all_walk else cls(stage, bodies, surface)

    def resurface(self, stage: Stage, step: int, surface: Surface) -> None:
        self.skies, self.fliers.sensed_at[:] = Skies(stage, surface.solids), np.inf
        self.sense_movers(stage, step, surface)

    def sense_movers(self, stage: Stage, step: int, surface: Surface) -> bool:
        """Returns whether what stands still has changed."""
        if has_changed := self.skies.sense(stage, step, surface.resting):
            self.fliers.sensed_at[:] = np.inf
        return has_changed

    def advance(self, bodies: Bodies, preferred: Preferred, step: int) -> None:
        """Bring everyone aloft up to a step. A volume takes along those inside, as a tank does."""
        for flight in self._flights:
            flight.advance(bodies, self.fliers, self.skies, preferred, step - 1)
        self.carried = []
        for volume, motion in self.skies.follow_volumes(step).items():
            rows = np.flatnonzero((self.skies.volume_of == volume) & self.fliers.flying(bodies))
            here = middles(bodies, rows)
            bodies.position[rows] += transform(motion, here) - here
            self.fliers.sensed_at[rows] = np.inf
            self.carried.append((rows, motion))

    def touch_down(self, bodies: Bodies, surface: Surface, landing: Mask) -> Ints:
        """Those who mean to land, and have met ground with room to stand, become walkers."""
        fliers = self.fliers
        rows = np.flatnonzero(landing & fliers.walks & fliers.flying(bodies))
        if not len(rows):
            return rows
        normal, height = fliers.wall_normal[NEAREST, rows], bodies.height[rows]
        gap = dot(normal, bodies.position[rows]) - fliers.wall_offset[NEAREST, rows]
        gap -= (1 - normal[:, 2]) * height / 2
        rows = rows[(normal[:, 2] > FLOOR) & (gap < TOUCHING * height)]
        feet, room = surface.settle(bodies.profile[rows], bodies.position[rows])
        fits = room >= bodies.radius[rows] - 1e-3
        rows = rows[fits]
        bodies.position[rows] = feet[fits]
        fliers.set_aloft(bodies, rows, False)
        bodies.velocity[rows] = limit_length(bodies.velocity[rows], bodies.top_speed[rows])
        return rows
