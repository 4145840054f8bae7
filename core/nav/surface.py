"""The walkable surface: tiles for every profile, built when first touched, queried as arrays."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..world.arrays import Floats, Ints, fraction_along, length, run_starts, unit_and_length
from ..world.messages import OffbookError
from ..world.scenery import Scenery
from .profile import TILE_CELLS, Profile
from .solids import RestingMover, Solids
from .tile import GRID_ORIGIN, Tile, build_tile, tile_bounds
from .walls import WALLS_PER_NODE

MOST_TILES = 4096
NOWHERE = 0
"""The node for a column with no floor, and the wall that is no wall."""
FAR = 1e7
PLACE_BITS = 24
PUSHES = 3


class _Table:
    """Named columns that grow together."""

    def __init__(self, **first_rows: NDArray[Any]) -> None:
        self._columns = first_rows
        self.size = len(next(iter(first_rows.values())))

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._columns[name]

    def extend(self, **rows: NDArray[Any]) -> None:
        end = self.size + len(next(iter(rows.values())))
        for name, column in self._columns.items():
            if end > len(column):
                grown = np.zeros((2 * end, *column.shape[1:]), dtype=column.dtype)
                grown[: self.size] = column[: self.size]
                self._columns[name] = grown
            self._columns[name][self.size : end] = rows[name]
        self.size = end


class Surface:
    """Every query takes, with its points, the number of the profile to answer each for."""

    def __init__(self, scenery: Scenery) -> None:
        self.fingerprint = scenery.fingerprint
        self.solids = Solids(scenery)
        self.profiles: list[Profile] = []
        self.tiles: list[Tile] = []
        self.first_nodes: list[int] = []
        self.cell, self.step, self.height, self.reach = np.zeros((4, 0))
        self.resting: list[RestingMover] = []
        self._built: dict[object, list[int]] = {}
        self._keys, self._slots = np.array([np.iinfo(np.int64).max]), np.array([-1])
        self._columns = _Table(first=np.zeros(0, dtype=np.int32))
        self.nodes = _Table(
            heights=np.full((1, 4), -FAR, dtype=np.float32),
            next_layer=np.array([np.inf], dtype=np.float32),
            clearance=np.zeros(1, dtype=np.float32),
            walls=np.zeros((1, WALLS_PER_NODE), dtype=np.int32),
            tile=np.array([-1], dtype=np.int16),
        )
        self.walls = _Table(start=np.full((1, 2), FAR), span=np.zeros((1, 2)), part=np.array([-1]))

    def number_of(self, profile: Profile) -> int:
        if profile not in self.profiles:
            self.profiles.append(profile)
            measures = [(p.cell, p.step, p.height, p.reach) for p in self.profiles]
            self.cell, self.step, self.height, self.reach = np.array(measures).T
        return self.profiles.index(profile)

    def set_resting(self, resting: list[RestingMover]) -> None:
        """Say which movers are at rest. Only tiles that hold a new pose will be built again."""
        self.resting = resting
        self._keys, self._slots = self._keys[-1:], self._slots[-1:]

    def places(self, profile: Ints, points: Floats) -> Ints:
        """Which tile each point is in, counted along x and y."""
        return np.floor(self._in_cells(profile, points)).astype(np.int64) // TILE_CELLS

    def tiles_at(self, profile: Ints, places: Ints) -> Ints:
        """Indices into `tiles`."""
        shifted = places + (1 << (PLACE_BITS - 1))
        keys = (((profile.astype(np.int64) << PLACE_BITS) + shifted[:, 0]) << PLACE_BITS) + shifted[
            :, 1
        ]
        found = np.searchsorted(self._keys, keys)
        missing = np.flatnonzero(self._keys[found] != keys)
        if len(missing):
            new, first = np.unique(keys[missing], return_index=True)
            slots = [self._tile(profile[k], tuple(places[k].tolist())) for k in missing[first]]
            where = np.searchsorted(self._keys, new)
            self._keys = np.insert(self._keys, where, new)
            self._slots = np.insert(self._slots, where, slots)
            found = np.searchsorted(self._keys, keys)
        return self._slots[found]

    def locate(self, profile: Ints, points: Floats) -> tuple[Ints, Floats]:
        """The node in the layer nearest to each point, and the height of the ground there."""
        in_cells = self._in_cells(profile, points)
        whole = np.floor(in_cells)
        cells = whole.astype(np.int64)
        places = cells // TILE_CELLS
        i, j = (cells - places * TILE_CELLS).T
        tile = self.tiles_at(profile, places)
        node = self._columns["first"][(tile * TILE_CELLS + i) * TILE_CELLS + j]
        while (higher := self.nodes["next_layer"][node] < points[:, 2]).any():
            node += higher
        u, v = (in_cells - whole).T
        south_west, north_west, south_east, north_east = self.nodes["heights"].take(node, axis=0).T
        west = south_west + (north_west - south_west) * v
        east = south_east + (north_east - south_east) * v
        return node, west + (east - west) * u

    def tiles_within(self, profile: int, low: Floats, high: Floats) -> Ints:
        """The places of the tiles that a box touches."""
        first, last = self.places(np.full(2, profile), np.array([low, high]))
        return np.mgrid[first[0] : last[0] + 1, first[1] : last[1] + 1].reshape(2, -1).T

    def nodes_within(
        self, profile: int, low: Floats, high: Floats, every: int = 1
    ) -> tuple[Ints, Floats]:
        """The nodes in a box and their centres, taking one cell in `every` each way."""
        places = self.tiles_within(profile, low, high)
        nodes, centres = [], []
        for slot in self.tiles_at(np.full(len(places), profile), places).tolist():
            tile = self.tiles[slot]
            taken = np.flatnonzero(
                (tile.column % every == 0) & (tile.column // TILE_CELLS % every == 0)
            )
            x, y, z = tile.centre[taken].T
            inside = (x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1])
            taken = taken[inside & (z >= low[2]) & (z <= high[2])]
            nodes.append(self.first_nodes[slot] + taken)
            centres.append(tile.centre[taken])
        return np.concatenate(nodes), np.concatenate(centres)

    def away_from_walls(self, node: Ints, points: Floats) -> Floats:
        """To each point from the closest point of each of its node's walls."""
        wall = self.nodes["walls"].take(node, axis=0)
        start, span = self.walls["start"].take(wall, axis=0), self.walls["span"].take(wall, axis=0)
        flat = points[:, None, :2]
        return flat - start - span * fraction_along(flat, start, span)[..., None]

    def settle(
        self, profile: Ints, points: Floats, climb: Floats | float | None = None
    ) -> tuple[Floats, Floats]:
        """Points put on the ground, and how far each is from a wall, up to the profile's reach.

        Where there is no ground within `climb` (by default, a step) the point stays and gets zero.
        """
        node, ground = self.locate(profile, points)
        near = np.abs(ground - points[:, 2]) <= (self.step[profile] if climb is None else climb)
        clearance = np.where(near, self.reach[profile], 0)
        walled = np.flatnonzero(near & (self.nodes["walls"][node, 0] != NOWHERE))
        for distance in length(self.away_from_walls(node[walled], points[walled])).T:
            clearance[walled] = np.minimum(clearance[walled], distance)
        settled = points.copy()
        settled[near, 2] = ground[near]
        return settled, clearance

    def keep_clear(self, profile: Ints, points: Floats, radius: Floats) -> Floats:
        """Points moved the least way that puts them a radius from the walls, if there is room."""
        node, _ = self.locate(profile, points)
        points = points.copy()
        rows = np.flatnonzero(self.nodes["clearance"][node] < radius + self.cell[profile])
        for _ in range(PUSHES):
            away = self.away_from_walls(node[rows], points[rows])
            direction, distance = unit_and_length(away)
            nearest = np.arange(len(rows)), distance.argmin(axis=1)
            depth = radius[rows] - distance[nearest]
            deep = depth > 0
            rows = rows[deep]
            if not len(rows):
                break
            points[rows, :2] += direction[nearest][deep] * depth[deep, None]
        return points

    def _in_cells(self, profile: Ints, points: Floats) -> Floats:
        return (points[:, :2] - GRID_ORIGIN) / self.cell[profile][:, None]

    def _tile(self, number: int, place: tuple[int, int]) -> int:
        profile = self.profiles[number]
        low, high = tile_bounds(profile, place)
        resting = [m for m in self.resting if profile.sees_movers and m.touches(low, high)]
        alike = replace(profile, height=profile.shoulder, sees_movers=True)
        built = self._built.setdefault((alike, place, tuple(m.key for m in resting)), [])
        for slot in built:
            shortest, tallest = self.tiles[slot].heights_served
            if shortest < profile.height <= tallest:
                return slot
        if len(self.tiles) >= MOST_TILES:
            raise OffbookError(
                f"The characters would need more than {MOST_TILES * profile.tile_size**2:,.0f} m² "
                "of ground. Bring their goals nearer, or check the scale of the set."
            )
        triangles, part, walkable = self.solids.gather(low, high, resting, profile.plane)
        built.append(self._add(build_tile(triangles, part, walkable, profile, place)))
        return built[-1]

    def _add(self, tile: Tile) -> int:
        slot, starts = len(self.tiles), run_starts(tile.column)
        first = np.full(TILE_CELLS**2, NOWHERE)
        first[tile.column[starts]] = self.nodes.size + starts
        self._columns.extend(first=first)
        height = tile.centre[:, 2]
        next_layer = (height + np.roll(height, -1)) / 2
        next_layer[starts - 1] = np.inf
        self.tiles.append(tile)
        self.first_nodes.append(self.nodes.size)
        self.nodes.extend(
            heights=tile.corner_heights,
            next_layer=next_layer,
            clearance=tile.clearance,
            walls=np.where(tile.nearest_walls >= 0, tile.nearest_walls + self.walls.size, NOWHERE),
            tile=np.full(len(height), slot),
        )
        start, end = tile.walls.start[:, :2], tile.walls.end[:, :2]
        self.walls.extend(start=start, span=end - start, part=tile.walls.part)
        return slot
