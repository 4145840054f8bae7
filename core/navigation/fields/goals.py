"""A target that stands still, as a crowd goes to it: one field, and room for all who come."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from ...nav.coverage import in_place
from ...nav.lattice import Lattice
from ...nav.wayfinder import Wayfinder
from ...world.arrays import Floats, Ints, Mask
from ...world.stage import Shape
from ...world.work import Work
from ..state import Navigation
from .access import Verdicts
from .slots import Place

MOST_GATHERED = 1 << 18  # blocks


@dataclass(eq=False)
class FieldGoal:
    key: Hashable
    seeds: Ints
    islands: Mask
    """Which have a way to it."""
    place: Place | None
    verdicts: Verdicts = field(default_factory=dict)
    """By the island of those who have no way to it."""
    passers: float = 0.0
    """How many have lately arrived, whether or not they stayed."""
    _metres: Floats | None = None
    _area: Floats | None = None

    @classmethod
    def on(cls, lattice: Lattice, key: Hashable, blocks: Ints, place: Place | None) -> "FieldGoal":
        islands = np.zeros(lattice.island[-1] + 1, dtype=bool)
        islands[lattice.island[blocks]] = True
        islands[-1] = True  # whoever is off the lattice is only so for a moment
        return cls(key, np.unique(blocks), islands, place)

    def slot(self, finder: Wayfinder) -> Work[int]:
        slot = finder.fields.slot_of(self.key)
        if slot < 0:
            slot = yield from finder.fields.add(self.key, self.seeds)
            yield from finder.measure(slot)
        return slot

    def extent(self, finder: Wayfinder, slot: int, area: float) -> float:
        """How far from it a gathering reaches that covers an area."""
        if not area or not len(self.seeds):
            return 0.0
        if self._metres is None or self._area is None:
            metres = finder.fields.metres[slot, :-1]
            order = np.argsort(metres, kind="stable")[:MOST_GATHERED]
            order = order[np.isfinite(metres[order])]
            self._metres, self._area = metres[order], np.cumsum(finder.lattice.area[order])
        return float(np.interp(area, self._area, self._metres))


def bounds_of(nav: Navigation, index: int) -> Floats:
    target = nav.stage.targets[index]
    points = np.vstack([target.position, target.triangles.reshape(-1, 3)])
    points = points[1:] if target.shape == Shape.PLACE and len(points) > 1 else points
    return np.array([points.min(axis=0), points.max(axis=0)]) + nav.things.offset_of(index)


def goal_of(nav: Navigation, finder: Wayfinder, row: int, key: Hashable) -> FieldGoal:
    """For a member's target, which the lattice must cover."""
    index, lattice = int(nav.aims.target[row]) - nav.things.first_target, finder.lattice
    if nav.stage.targets[index].shape == Shape.PLACE:
        nodes, points = _nodes_in(nav, finder, index)
        blocks = lattice.blocks_at(nodes)
        fits = nav.surface.nodes["clearance"][nodes] >= finder.walker.radius
        fits &= blocks < len(lattice)
        if fits.any():
            area = fits.sum() * nav.surface.cell[finder.walker.profile] ** 2
            place = Place(points[fits], blocks[fits], area, lattice)
            return FieldGoal.on(lattice, key, blocks[fits], place)
    blocks = finder.blocks_at(nav.destination(row).spots)
    return FieldGoal.on(lattice, key, blocks[blocks < len(lattice)], None)


def _nodes_in(nav: Navigation, finder: Wayfinder, index: int) -> tuple[Ints, Floats]:
    surface, profile = nav.surface, finder.walker.profile
    triangles = nav.stage.targets[index].triangles + nav.things.offset_of(index)
    places = surface.tiles_to_build(profile, *bounds_of(nav, index))
    nodes, points = [], []
    for slot in surface.tiles_at(np.full(len(places), profile), places).tolist():
        inside = np.flatnonzero(in_place(surface.tiles[slot], surface.profiles[profile], triangles))
        nodes.append(surface.first_nodes[slot] + inside)
        points.append(surface.tiles[slot].centre[inside])
    return np.concatenate(nodes), np.concatenate(points)
