"""Which nodes of the surface a body can stand on, and which it can pass between."""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import Floats, Ints, Mask, flat_distance
from .router import Walker
from .sight import GRAZE
from .surface import Surface

LONGEST_SHIFT = 0.75  # cells by which a node may stand off its centre to fit a narrow gap
CRAMPED_WITHIN = 1.2  # radii between a body and a wall, under which the place feels cramped


@dataclass(frozen=True, eq=False)
class Footing:
    stands: Floats
    """Where on each node the body would stand."""
    room: Floats
    """From there to the nearest wall."""
    fits: Mask

    @classmethod
    def of(cls, surface: Surface, walker: Walker, nodes: Ints, centres: Floats) -> "Footing":
        cell = float(surface.cell[walker.profile])
        room, stands = surface.nodes["clearance"][nodes].astype(float), centres.copy()
        tight = (room < walker.radius) & (room > walker.radius - LONGEST_SHIFT * cell)
        fits = room >= walker.radius
        if tight.any():
            stands[tight], room[tight] = _squeezed_in(surface, walker, centres[tight])
            near = flat_distance(stands[tight], centres[tight]) <= LONGEST_SHIFT * cell
            fits[tight] = near & (room[tight] >= walker.radius - GRAZE * cell)
        return cls(stands, room, fits)

    def cramped(self, walker: Walker) -> Floats:
        """From 0, in the open, to 1, brushing a wall."""
        return np.clip(1 - (self.room / walker.radius - 1) / CRAMPED_WITHIN, 0, 1)

    def passable(self, surface: Surface, walker: Walker, here: Ints, there: Ints) -> Mask:
        """Two neighbours that each fit may still be on either side of a gap that is too narrow."""
        cell = surface.cell[walker.profile]
        passable = self.fits[here] & self.fits[there]
        least = np.minimum(self.room[here], self.room[there])
        tight = np.flatnonzero(passable & (least < walker.radius + cell / 2))
        if len(tight):
            halfway = (self.stands[here[tight]] + self.stands[there[tight]]) / 2
            room = _squeezed_in(surface, walker, halfway)[1]
            passable[tight] = room >= walker.radius - GRAZE * cell
        return passable


def _squeezed_in(surface: Surface, walker: Walker, points: Floats) -> tuple[Floats, Floats]:
    profile, radius = (np.full(len(points), value) for value in walker)
    points = surface.keep_clear(profile, points, radius)
    return points, surface.settle(profile, points)[1]
