"""One square of the walkable surface, built from the triangles in and just round it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Ints, Mask, fraction_along, length
from .layers import BLOCKED, EAST, NORTH, corner_heights, find_layers, label_patches
from .profile import TILE_CELLS, Profile
from .raster import rasterize
from .walls import Walls, find_walls, nearest_walls

GRID_ORIGIN = np.array([0.00437, 0.00613])
"""Off any round number, so that no modelled wall lies exactly between two cells."""


@dataclass(frozen=True, eq=False)
class Tile:
    """All in metres, in the world. Nodes are in order of column and height."""

    corner: Floats
    column: Ints
    centre: Floats
    floor: Floats
    """The true height at each centre, where that of stairs is smoothed."""
    links: Ints
    """The node to the east and the one to the north within the tile, or BLOCKED."""
    patch: Ints
    """The same for nodes that are joined within the tile."""
    walls: Walls
    heights_served: tuple[float, float]
    is_even: bool
    is_open: bool
    """No wall is within reach of any node."""


class Details(NamedTuple):
    """By node. The surface copies these into its own table, so a tile does not keep them."""

    corner_heights: Floats
    nearest_walls: Ints
    clearance: Floats
    """From the centre to the nearest wall, up to the profile's reach."""


def tile_bounds(profile: Profile, place: tuple[int, int]) -> tuple[Floats, Floats]:
    """The box that holds every triangle on which a tile depends."""
    corner = GRID_ORIGIN + np.array(place) * profile.tile_size
    apron = profile.apron * profile.cell
    return np.append(corner - apron, -np.inf), np.append(corner + profile.tile_size + apron, np.inf)


def build_tile(
    triangles: Floats, part: Ints, walkable: Mask, profile: Profile, place: tuple[int, int]
) -> tuple[Tile, Details]:
    """Build a tile from triangles, each with its part and whether that may be walked on."""
    origin = tile_bounds(profile, place)[0][:2]
    size = TILE_CELLS + 2 * profile.apron
    fragments = rasterize(triangles, origin, profile.cell, size)
    part, walkable = part[fragments.triangle], walkable[fragments.triangle]
    layers = find_layers(fragments, walkable, profile)
    walls = find_walls(fragments, part, walkable, layers, profile)

    cells = np.column_stack(np.divmod(layers.column, size))
    own_cells = cells - profile.apron
    own = np.logical_and(*((own_cells >= 0) & (own_cells < TILE_CELLS)).T)
    renumber = np.append(np.where(own, np.cumsum(own) - 1, BLOCKED), [BLOCKED, BLOCKED])
    nearest = nearest_walls(walls, layers.column[own], layers.middle[own], size, profile)
    heights = corner_heights(layers)[own]
    links = renumber[layers.links[own][:, [EAST, NORTH]]].astype(np.int32)

    def in_world(points: Floats) -> Floats:
        return points * [profile.cell, profile.cell, 1] + np.append(origin, 0)

    centre = in_world(np.column_stack([cells[own] + 0.5, heights @ np.full(4, 0.25)]))
    walls = Walls(in_world(walls.start), in_world(walls.end), walls.part, walls.previous)
    tile = Tile(
        corner=origin + profile.apron * profile.cell,
        column=(own_cells[own] @ np.array([TILE_CELLS, 1])).astype(np.int32),
        centre=centre,
        floor=layers.middle[own].astype(np.float32),
        links=links,
        patch=label_patches(links).astype(np.int32),
        walls=walls,
        heights_served=layers.heights_served,
        is_even=layers.is_even,
        is_open=not (nearest >= 0).any(),
    )
    clearance = _clearance(centre[:, :2], walls, nearest[:, 0], profile.reach + profile.cell)
    return tile, Details(heights, nearest, clearance)


def _clearance(points: Floats, walls: Walls, nearest: Ints, most: float) -> Floats:
    clearance = np.full(len(points), most)
    walled = nearest >= 0
    start = walls.start[nearest[walled], :2]
    span = walls.end[nearest[walled], :2] - start
    fraction = fraction_along(points[walled], start, span)
    clearance[walled] = length(start + span * fraction[:, None] - points[walled])
    return clearance
