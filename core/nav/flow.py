"""A flow field: the way to one destination from everywhere, for any number of walkers."""

import numpy as np

from ..world.arrays import Floats, Ints, shifted, unit
from ..world.work import Work
from .flood import flood
from .footing import Footing
from .layers import EAST, NORTH, SIDES, SOUTH, WEST
from .router import Walker
from .surface import Surface

WALL_DISLIKE = 1.0  # how much longer a step feels when it brushes a wall


class FlowField:
    def __init__(self, index_of: Ints, distance: Floats, direction: Floats) -> None:
        self._index_of, self._distance, self._direction = index_of, distance, direction

    def read(self, nodes: Ints) -> tuple[Floats, Floats]:
        """Which way to go from each node and how far it feels: infinite off the field."""
        index = self._index_of.take(nodes, mode="clip")
        return self._direction[index], self._distance[index]


def build_field(
    surface: Surface, walker: Walker, spots: Floats, costs: Floats, low: Floats, high: Floats
) -> Work[FlowField]:
    """The field that leads to the cheapest spot, over the ground within a box."""
    cell = float(surface.cell[walker.profile])
    for place in surface.tiles_within(walker.profile, low, high):
        surface.tiles_at(np.array([walker.profile]), place[None])
        yield None
    nodes, centres = surface.nodes_within(walker.profile, low, high)
    footing = Footing.of(surface, walker, nodes, centres)
    fits = footing.fits
    yield None

    # One more index than there are nodes stands for "no node", on both sides of the lookup.
    count = int(fits.sum())
    index_of = np.full(surface.nodes.size + 1, count, dtype=np.int32)
    index_of[nodes[fits]] = np.arange(count)
    footing = Footing(footing.stands[fits], footing.room[fits], fits[fits])
    neighbours = _neighbours(surface, walker, index_of, centres[fits], footing)
    stride = cell * (1 + WALL_DISLIKE * footing.cramped(walker))
    seeds = index_of.take(
        surface.locate(np.full(len(spots), walker.profile), spots)[0], mode="clip"
    )
    distance = np.full(count + 1, np.inf)
    np.minimum.at(distance, seeds[seeds < count], costs[seeds < count])
    yield from flood(distance, neighbours, stride, cell)
    return FlowField(index_of, distance, _downhill(distance, neighbours))


def _neighbours(
    surface: Surface, walker: Walker, index_of: Ints, centres: Floats, footing: Footing
) -> Ints:
    count, cell = len(centres), surface.cell[walker.profile]
    neighbours = np.full((len(SIDES), count + 1), count, dtype=np.int32)
    for side, back, axis in ((EAST, WEST, 0), (NORTH, SOUTH, 1)):
        here = np.flatnonzero(centres[:, axis] < centres[:, axis].max(initial=-np.inf) - cell / 2)
        profile = np.full(len(here), walker.profile)
        nodes, ground = surface.locate(profile, shifted(centres[here], SIDES[side] * cell))
        there = index_of.take(nodes, mode="clip")
        joined = (there < count) & (np.abs(ground - centres[here, 2]) <= surface.step[profile])
        here, there = here[joined], there[joined]
        passable = footing.passable(surface, walker, here, there)
        here, there = here[passable], there[passable]
        neighbours[side, here], neighbours[back, there] = there, here
    return neighbours


def _downhill(distance: Floats, neighbours: Ints) -> Floats:
    level = np.where(np.isfinite(distance), distance, 0)
    fall = np.maximum(level - distance[neighbours], 0)
    along_x = np.where(fall[EAST] > fall[WEST], fall[EAST], -fall[WEST])
    along_y = np.where(fall[NORTH] > fall[SOUTH], fall[NORTH], -fall[SOUTH])
    return unit(np.column_stack([along_x, along_y]))
