"""Which nodes of a tile lie in a place, or on certain faces."""

import numpy as np

from ..world.arrays import Floats, Ints, Mask
from ..world.triangles import corner_bounds
from .layers import members_of_columns
from .profile import TILE_CELLS, Profile
from .raster import Fragments, rasterize
from .tile import Tile

ON_THE_FACE = 0.002  # metres between a floor and the painted face that it is
NEAR_ENOUGH = 0.6  # of the height, for a place that floats over its floor or is sunk in it


def in_place(tile: Tile, profile: Profile, triangles: Floats) -> Mask:
    """Whether a body on each node is within a box, or on or under a flat outline."""
    low, high = np.full((2, len(tile.column)), [[np.inf], [-np.inf]])
    if found := _fragments_over(tile, profile, triangles):
        fragments, node, fragment = found
        np.minimum.at(low, node, fragments.low[fragment])
        np.maximum.at(high, node, fragments.high[fragment])
    slack = NEAR_ENOUGH * profile.height
    # A box that is as tall as a room must not reach the storey above.
    sunk = np.where(high > low + slack, -profile.step, slack)
    return (tile.floor >= low - slack) & (tile.floor <= high + sunk)


def on_faces(tile: Tile, profile: Profile, triangles: Floats) -> Mask:
    """Whether the floor of each node is one of the triangles, and not something laid over them."""
    painted = np.zeros(len(tile.column), dtype=bool)
    if found := _fragments_over(tile, profile, triangles):
        fragments, node, fragment = found
        painted[node[np.abs(fragments.middle[fragment] - tile.floor[node]) < ON_THE_FACE]] = True
    return painted


def _fragments_over(
    tile: Tile, profile: Profile, triangles: Floats
) -> tuple[Fragments, Ints, Ints] | None:
    """The fragments, and pairs of a node and a fragment over or under its centre."""
    low, high = corner_bounds(triangles[:, :, :2])
    near = ((low <= tile.corner + profile.tile_size) & (high >= tile.corner)).all(axis=1)
    if not near.any():
        return None
    fragments = rasterize(triangles[near], tile.corner, profile.cell, TILE_CELLS)
    over = np.flatnonzero(fragments.covers_middle)
    index, node = members_of_columns(tile.column, fragments.column[over])
    return fragments, node, over[index]
