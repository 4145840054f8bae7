"""What the walkable surface depends on in a body. Bodies that are alike share one surface."""

import math
from dataclasses import dataclass

TILE_BITS = 6
TILE_CELLS = 1 << TILE_BITS
ADULT_CELL = 0.125
SMALLEST_CELL = 1 / 64
CELLS_PER_GIRTH = 2 * math.sqrt(2)
"""A body's centre is never in a cell that a wall touches while its radius exceeds a diagonal."""
CELLS_PER_HEIGHT = 12
MOST_REFINEMENT = 4
CELLS_OF_FORESIGHT = 3
HEIGHT_LADDER = 1.5
RADIUS_CLASSES_PER_CELL = 5
LARGEST_RADIUS_CLASS = 0.025

STAIR_STEP = 0.28  # above any riser, below any seat
STEP_PER_HEIGHT = (0.12, 0.45)  # for giants, and for those too small for stairs


@dataclass(frozen=True)
class Profile:
    cell: float
    girth: float
    """The largest radius that it serves."""
    height: float
    step: float
    slope: float
    plane: float | None = None
    """The level of a floor that the scene lacks."""
    sees_movers: bool = True

    @classmethod
    def of(
        cls, radius: float, height: float, step: float, slope: float, plane: float | None = None
    ) -> "Profile":
        """The profile for a body. A step of zero is automatic."""
        coarsest = max(_power_of_two_below(radius / math.sqrt(2)), SMALLEST_CELL)
        # A wide, low body still needs cells fine enough to tell stairs from walls.
        for_stairs = max(_power_of_two_below(height / CELLS_PER_HEIGHT), ADULT_CELL)
        cell = max(min(coarsest, for_stairs), coarsest / MOST_REFINEMENT)
        least, most = (share * height for share in STEP_PER_HEIGHT)
        step = min(step or max(STAIR_STEP, least), most)
        step = round(max(step, cell * math.tan(slope) * 1.05), 2)
        # Layers are told apart by height alone, so they must be more than two steps apart.
        height = round(max(height, 2.1 * step), 3)
        return cls(cell, coarsest * CELLS_PER_GIRTH, height, step, round(slope, 3), plane)

    @property
    def shoulder(self) -> float:
        """Its height rounded down, so that similar bodies find the very same walls."""
        power = math.floor(math.log(self.height, HEIGHT_LADDER))
        return max(HEIGHT_LADDER**power, 2 * self.step)

    @property
    def reach(self) -> float:
        """How far from itself a cell knows the walls."""
        return self.girth + CELLS_OF_FORESIGHT * self.cell

    @property
    def apron(self) -> int:
        """How many cells beyond its edge a tile must look to know all walls within reach."""
        return math.ceil(self.reach / self.cell) + 1

    @property
    def tile_size(self) -> float:
        return TILE_CELLS * self.cell

    def route_radius(self, radius: float) -> float:
        """A radius rounded up a little, so that similar bodies share their graphs."""
        grain = min(self.cell / RADIUS_CLASSES_PER_CELL, LARGEST_RADIUS_CLASS)
        radius = max(radius, math.sqrt(2) * self.cell)
        return round(math.ceil(round(radius / grain, 3)) * grain, 6)


def _power_of_two_below(value: float) -> float:
    return 2.0 ** math.floor(math.log2(value))
