"""A flow field: the way to one destination from everywhere, for any number of walkers."""

import numpy as np

from ..world.arrays import Floats, Ints, flat_distance, shifted, unit_and_length
from ..world.work import Work
from .layers import EAST, NORTH, SIDES, SOUTH, WEST
from .router import Walker
from .sight import GRAZE
from .surface import Surface

LONGEST_SHIFT = 0.75  # cells by which a node may stand off its centre to fit a narrow gap
WALL_DISLIKE = 1.0  # how much longer a step feels when it brushes a wall
ELBOW_ROOM = 1.2  # radii
WORTH_IT = 0.02  # cells; a smaller gain is not passed on
ROUNDS_PER_BREATH = 100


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
    profile, radius = (np.full(len(nodes), value) for value in walker)
    clearance = surface.nodes["clearance"][nodes].astype(float)
    stands = centres.copy()
    tight = np.flatnonzero((clearance < radius) & (clearance > radius - LONGEST_SHIFT * cell))
    stands[tight] = surface.keep_clear(profile[tight], centres[tight], radius[tight])
    clearance[tight] = surface.settle(profile[tight], stands[tight])[1]
    fits = clearance >= radius - GRAZE * cell
    fits &= flat_distance(stands, centres) <= LONGEST_SHIFT * cell
    yield None

    # One more index than there are nodes stands for "no node", on both sides of the lookup.
    count = int(fits.sum())
    index_of = np.full(surface.nodes.size + 1, count, dtype=np.int32)
    index_of[nodes[fits]] = np.arange(count)
    neighbours = _neighbours(
        surface, walker, index_of, centres[fits], stands[fits], clearance[fits]
    )
    crowding = np.clip(1 - (clearance[fits] / walker.radius - 1) / ELBOW_ROOM, 0, 1)
    stride = cell * (1 + WALL_DISLIKE * crowding)
    seeds = index_of.take(
        surface.locate(np.full(len(spots), walker.profile), spots)[0], mode="clip"
    )
    distance = np.full(count + 1, np.inf)
    np.minimum.at(distance, seeds[seeds < count], costs[seeds < count])
    yield from _flood(distance, neighbours, stride, WORTH_IT * cell)
    return FlowField(index_of, distance, _downhill(distance, neighbours))


def _neighbours(
    surface: Surface, walker: Walker, index_of: Ints, centres: Floats, stands: Floats, room: Floats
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
        # Two nodes that each fit may still be on either side of a gap that is too narrow.
        tight = np.flatnonzero(np.minimum(room[here], room[there]) < walker.radius + cell / 2)
        halfway = (stands[here[tight]] + stands[there[tight]]) / 2
        profile, radius = (np.full(len(tight), value) for value in walker)
        clearance = surface.settle(profile, surface.keep_clear(profile, halfway, radius))[1]
        pinched = tight[clearance < radius - GRAZE * cell]
        here, there = np.delete(here, pinched), np.delete(there, pinched)
        neighbours[side, here], neighbours[back, there] = there, here
    return neighbours


def _flood(distance: Floats, neighbours: Ints, stride: Floats, worth_it: float) -> Work[None]:
    """Solve the eikonal equation outwards from the finite distances, a front at a time."""
    front = np.flatnonzero(np.isfinite(distance))
    rounds = 0
    while len(front):
        nodes = np.unique(neighbours[:, front])
        nodes = nodes[nodes < len(stride)]
        around, step = distance[neighbours[:, nodes]], stride[nodes]
        across_x = np.minimum(around[EAST], around[WEST])
        across_y = np.minimum(around[NORTH], around[SOUTH])
        lesser = np.minimum(across_x, across_y)
        lag = np.minimum(np.maximum(across_x, across_y) - lesser, step)
        offer = lesser + (lag + np.sqrt(2 * step**2 - lag**2)) / 2
        front = nodes[offer < distance[nodes] - worth_it]
        distance[nodes] = np.minimum(distance[nodes], offer)
        rounds += 1
        if rounds % ROUNDS_PER_BREATH == 0:
            yield None


def _downhill(distance: Floats, neighbours: Ints) -> Floats:
    level = np.where(np.isfinite(distance), distance, 0)
    fall = np.maximum(level - distance[neighbours], 0)
    along_x = np.where(fall[EAST] > fall[WEST], fall[EAST], -fall[WEST])
    along_y = np.where(fall[NORTH] > fall[SOUTH], fall[NORTH], -fall[SOUTH])
    return unit_and_length(np.column_stack([along_x, along_y]))[0]
