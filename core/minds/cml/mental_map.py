"""What a character has explored of the set."""

import math
from itertools import product

from ...vocabulary.percepts.senses import SIGHT
from .language import Vector
from .terrain import PATCH_CELLS, Grid, Patch

SIGHT_LINES = 32
PLACES_IN_SIGHT = 3  # places that are remembered along the length of its sight
CLEAR_OF_WALLS = 2.5  # radii


class MentalMap:
    """A flat map, at whatever level the character now is. The unexplored is taken to be open."""

    def __init__(self, radius: float, grids: tuple[Grid, Grid]) -> None:
        self.radius, self.sight = radius, SIGHT.range or 0
        self.walls, self.screens = grids
        self.explored: set[Patch] = set()
        self._places: dict[Patch, Vector] = {}
        self._visited: dict[Patch, float] = {}
        self._looked_from: Vector | None = None

    @property
    def _spacing(self) -> float:
        return self.sight / PLACES_IN_SIGHT

    @property
    def area(self) -> float:
        return len(self.explored) * (PATCH_CELLS * self.walls.cell) ** 2

    @property
    def places(self) -> tuple[Vector, ...]:
        """Spots, evenly spread, that it has had a clear way to."""
        return tuple(self._places.values())

    def look_round(self, here: Vector, now: float) -> None:
        column, row = self._block(here)
        self._visited |= {(column + i, row + j): now for i, j in product((-1, 0, 1), repeat=2)}
        stride = PATCH_CELLS * self.walls.cell / 2
        if self._looked_from is not None and abs(here - self._looked_from) < stride:
            return
        self._looked_from = here
        for line in range(SIGHT_LINES):
            angle = math.tau * line / SIGHT_LINES
            way = Vector((math.cos(angle), math.sin(angle), 0.0))
            seen = self.sight * self.screens.reach(here, here + way * self.sight, 0, None)
            # A little past where the line ends, so that the wall which ends it is on the map.
            for step in range(math.ceil(seen / stride) + 2):
                x, y, _ = here + way * (step * stride)
                self.explored.add(self.walls.patch_at(x, y))
            if line % 2 == 0:
                self._note_places(here, way, seen)

    def _note_places(self, here: Vector, way: Vector, seen: float) -> None:
        free = seen * self.walls.reach(here, here + way * seen, self.radius, self.explored)
        free -= CLEAR_OF_WALLS * self.radius
        while free > self._spacing / 2:
            spot = here + way * free
            self._places.setdefault(self._block(spot), spot)
            free -= self._spacing

    def _block(self, point: Vector) -> Patch:
        return math.floor(point[0] / self._spacing), math.floor(point[1] / self._spacing)

    def last_visit(self, point: Vector) -> float:
        return self._visited.get(self._block(point), -math.inf)

    def is_explored(self, point: Vector) -> bool:
        return self.walls.patch_at(point[0], point[1]) in self.explored

    def room(self, point: Vector) -> float:
        return self.walls.room(point[0], point[1], self.explored)

    def narrows(self, too_wide: float, level: float) -> tuple[Vector, ...]:
        """Points in the gaps that it fits and that a body of some radius does not."""
        return tuple(
            Vector((x, y, level))
            for patch in sorted(self.explored)
            for x, y in self.walls.narrows(patch, self.radius, too_wide)
        )

    def reach(self, start: Vector, end: Vector, radius: float) -> float:
        return self.walls.reach(start, end, radius, self.explored)

    def is_in_view(self, start: Vector, end: Vector) -> bool:
        return self.screens.reach(start, end, 0, self.explored) == 1
