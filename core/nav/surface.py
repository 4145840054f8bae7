"""The walkable surface: tiles for every profile, built when first touched, queried as arrays."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..world.arrays import (
    TINY,
    Floats,
    Ints,
    fraction_along,
    limit_length,
    resample,
    run_starts,
    unit_and_length,
)
from ..world.messages import OffbookError
from ..world.scenery import Scenery
from .profile import TILE_BITS, TILE_CELLS, Profile
from .solids import RestingMover, Solids
from .tile import GRID_ORIGIN, Details, Tile, build_tile, tile_bounds
from .walls import WALLS_PER_NODE

MOST_TILES = 4096  # about 2 GB
MEMBERS_A_TILE = 48  # who earn one more, since a crowd's memory is checked with its ground
LOOKS_PER_TILE = 4  # along a line, so that few tiles whose corners it cuts are missed
NOWHERE = 0
"""The node for a column with no floor, and the wall that is no wall."""
OUT_OF_THE_WORLD = 1e7  # metres off, where the node and the wall that stand for none are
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
        self._most_tiles = MOST_TILES
        self._built: dict[object, list[int]] = {}
        self._keys, self._slots = np.array([np.iinfo(np.int64).max]), np.array([-1])
        self._columns = _Table(first=np.zeros(0, dtype=np.int32))
        self.nodes = _Table(
            heights=np.full((1, 4), -OUT_OF_THE_WORLD, dtype=np.float32),
            level=np.array([-OUT_OF_THE_WORLD], dtype=np.float32),
            next_layer=np.array([np.inf], dtype=np.float32),
            clearance=np.zeros(1, dtype=np.float32),
            walls=np.zeros((1, WALLS_PER_NODE), dtype=np.int32),
            tile=np.array([-1], dtype=np.int16),
            is_even=np.zeros(1, dtype=bool),
        )
        self.walls = _Table(
            line=np.array([[OUT_OF_THE_WORLD, OUT_OF_THE_WORLD, 0, 0]]), part=np.array([-1])
        )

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

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        """Of all that stands still just now."""
        lows, highs = zip(self.solids.bounds, *((m.low, m.high) for m in self.resting), strict=True)
        return np.min(lows, axis=0), np.max(highs, axis=0)

    def floor_near(self, points: Floats, below: Floats | float, above: Floats | float) -> Floats:
        """As the solids answer, with the movers that are at rest."""
        return self.solids.floor_near(points, below, above, self.resting)

    def places(self, profile: Ints, points: Floats) -> Ints:
        """Which tile each point is in, counted along x and y."""
        return (
            np.floor(np.column_stack(self.in_cells(profile, points))).astype(np.int64) // TILE_CELLS
        )

    def tiles_at(self, profile: Ints, places: Ints) -> Ints:
        """Indices into `tiles`."""
        return self._tiles_at(profile, places[:, 0], places[:, 1])

    def allow_for(self, members: int) -> None:
        """A crowd that fits in memory may have the ground to stand on."""
        self._most_tiles = min(MOST_TILES + members // MEMBERS_A_TILE, np.iinfo(np.int16).max)

    def check_room(self, profile: Ints, places: Ints) -> None:
        """Refuse tiles that are sure to be too many, before any of them is built."""
        if len(places) > self._most_tiles:
            # Bodies with cells of one size may share their tiles.
            distinct = np.unique(np.column_stack([self.cell[profile], places]), axis=0)
            if len(distinct) > self._most_tiles:
                raise self._too_much_ground(self.profiles[profile[0]])

    def check_room_along(self, profile: int, start: Floats, end: Floats) -> None:
        """Refuse a way that has ground under it for more tiles than there may be."""
        size = self.profiles[profile].tile_size
        if np.abs(end - start)[:2].sum() < (MOST_TILES - 2) * size:
            return
        end = start + limit_length(end - start, 2 * MOST_TILES * size)
        line = resample(np.array([start, end]), size / LOOKS_PER_TILE)
        if self.profiles[profile].plane is None:
            line = line[self.solids.tree.covers(line)]
        profiles = np.full(len(line), profile)
        self.check_room(profiles, self.places(profiles, line))

    def _tiles_at(self, profile: Ints, along_x: Ints, along_y: Ints) -> Ints:
        keys = (((profile.astype(np.int64) << PLACE_BITS) + along_x) << PLACE_BITS) + along_y
        found = np.searchsorted(self._keys, keys)
        missing = np.flatnonzero(self._keys[found] != keys)
        if len(missing):
            new, first = np.unique(keys[missing], return_index=True)
            self.check_room(profile[missing], np.column_stack([along_x, along_y])[missing])
            slots = [
                self._tile(profile[k], (int(along_x[k]), int(along_y[k]))) for k in missing[first]
            ]
            where = np.searchsorted(self._keys, new)
            self._keys = np.insert(self._keys, where, new)
            self._slots = np.insert(self._slots, where, slots)
            found = np.searchsorted(self._keys, keys)
        return self._slots[found]

    def nodes_at(self, profile: Ints, cell_x: Floats, cell_y: Floats, height: Floats) -> Ints:
        """The node in the layer nearest to each height, at points given in cells."""
        i, j = np.floor(cell_x).astype(np.int64), np.floor(cell_y).astype(np.int64)
        tile = self._tiles_at(profile, i >> TILE_BITS, j >> TILE_BITS)
        column = (i & (TILE_CELLS - 1)) * TILE_CELLS + (j & (TILE_CELLS - 1))
        node = self._columns["first"].take(tile * TILE_CELLS**2 + column).astype(np.intp)
        while (higher := self.nodes["next_layer"].take(node) < height).any():
            node += higher
        return node

    def nodes_under(self, profile: Ints, points: Floats) -> Ints:
        return self.nodes_at(profile, *self.in_cells(profile, points), points[:, 2])

    def locate(self, profile: Ints, points: Floats) -> tuple[Ints, Floats]:
        """The node in the layer nearest to each point, and the height of the ground there."""
        cell_x, cell_y = self.in_cells(profile, points)
        node = self.nodes_at(profile, cell_x, cell_y, points[:, 2])
        u, v = cell_x - np.floor(cell_x), cell_y - np.floor(cell_y)
        south_west, north_west, south_east, north_east = self.nodes["heights"].take(node, axis=0).T
        west = south_west + (north_west - south_west) * v
        east = south_east + (north_east - south_east) * v
        return node, west + (east - west) * u

    def tiles_within(self, profile: int, low: Floats, high: Floats) -> Ints:
        """The places of the tiles that a box touches."""
        first, last = self.places(np.full(2, profile), np.array([low, high]))
        return np.mgrid[first[0] : last[0] + 1, first[1] : last[1] + 1].reshape(2, -1).T

    def tiles_to_build(self, profile: int, low: Floats, high: Floats) -> Ints:
        """The same for one who will need them all. Too many are refused."""
        first, last = self.places(np.full(2, profile), np.array([low, high]))
        if np.prod(last - first + 1, dtype=float) > self._most_tiles:
            raise self._too_much_ground(self.profiles[profile])
        return self.tiles_within(profile, low, high)

    def whole_tiles(self, profile: int, box: Floats) -> Floats:
        """A flat box, as its two corners, grown to just inside the edges of its tiles."""
        size = self.profiles[profile].tile_size
        places = np.floor((box - GRID_ORIGIN) / size)
        return GRID_ORIGIN + (places + np.array([[TINY], [1 - TINY]])) * size

    def nodes_within(
        self, profile: int, low: Floats, high: Floats, every: int = 1
    ) -> tuple[Ints, Floats]:
        """The nodes in a box and their centres, taking one cell in `every` each way."""
        places = self.tiles_to_build(profile, low, high)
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
        line = self.walls["line"].take(wall, axis=0)
        start, span = line[..., :2], line[..., 2:]
        flat = points[:, None, :2]
        return flat - start - span * fraction_along(flat, start, span)[..., None]

    def wall_distance(self, node: Ints, x: Floats, y: Floats) -> Floats:
        """To the nearest of each node's walls. Written by axis, for speed."""
        wall = self.nodes["walls"].take(node, axis=0).T
        start_x, start_y, span_x, span_y = (
            self.walls["line"].take(wall, axis=0).transpose(2, 0, 1).copy()
        )
        x, y = x - start_x, y - start_y
        along = (x * span_x + y * span_y) / (span_x * span_x + span_y * span_y + TINY)
        along = np.minimum(np.maximum(along, 0), 1)
        x, y = x - span_x * along, y - span_y * along
        return np.sqrt((x * x + y * y).min(axis=0))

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
        distance = self.wall_distance(node[walled], points[walled, 0], points[walled, 1])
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

    def in_cells(self, profile: Ints, points: Floats) -> tuple[Floats, Floats]:
        cell = self.cell[profile]
        return (points[:, 0] - GRID_ORIGIN[0]) / cell, (points[:, 1] - GRID_ORIGIN[1]) / cell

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
        if len(self.tiles) >= self._most_tiles:
            raise self._too_much_ground(profile)
        triangles, part, walkable = self.solids.gather(low, high, resting, profile.plane)
        built.append(self._add(*build_tile(triangles, part, walkable, profile, place)))
        return built[-1]

    def _add(self, tile: Tile, details: Details) -> int:
        slot, starts = len(self.tiles), run_starts(tile.column)
        first = np.full(TILE_CELLS**2, NOWHERE)
        first[tile.column[starts]] = self.nodes.size + starts
        self._columns.extend(first=first)
        height = tile.centre[:, 2]
        next_layer = (height + np.roll(height, -1)) / 2
        next_layer[starts - 1] = np.inf
        nearest = details.nearest_walls
        self.tiles.append(tile)
        self.first_nodes.append(self.nodes.size)
        self.nodes.extend(
            heights=details.corner_heights,
            level=height,
            next_layer=next_layer,
            clearance=details.clearance,
            walls=np.where(nearest >= 0, nearest + self.walls.size, NOWHERE),
            tile=np.full(len(height), slot),
            is_even=np.full(len(height), tile.is_even),
        )
        start, end = tile.walls.start[:, :2], tile.walls.end[:, :2]
        self.walls.extend(line=np.hstack([start, end - start]), part=tile.walls.part)
        return slot

    def _too_much_ground(self, profile: Profile) -> OffbookError:
        return OffbookError(
            f"The characters would need more than {self._most_tiles * profile.tile_size**2:,.0f} "
            "m² of ground. Bring their goals nearer, or check the scale of the set."
        )
