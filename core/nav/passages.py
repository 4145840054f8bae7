"""Passages: boxes cut out of the set, down to the floor that runs through them."""

import numpy as np

from ..world.arrays import Floats, Ints, transform
from ..world.triangles import corner_bounds, normals, split

KEPT_FLOOR_RISE = 0.7  # the upward part of a normal, from which a face may be floor
SILL_GRAIN = 0.02
ABOVE_SILL = 0.05
HIGHEST_SILL = 0.5
"""In the box's own space, where its top is 1. Anything higher is a lintel or a ceiling."""


def cut_passages(triangles: Floats, passages: tuple[Floats, ...]) -> tuple[Floats, Ints]:
    """What is left of the triangles, and the triangle that each piece came from."""
    source = np.arange(len(triangles))
    for box in passages:
        triangles, origin = _cut(triangles, box)
        source = source[origin]
    return triangles, source


def _cut(triangles: Floats, box: Floats) -> tuple[Floats, Ints]:
    to_box = np.linalg.inv(box)
    low, high = corner_bounds(transform(to_box, triangles))
    touching = ((low < 1) & (high > -1)).all(axis=1)
    kept, origins = [triangles[~touching]], [np.flatnonzero(~touching)]
    inside, origin = triangles[touching], np.flatnonzero(touching)
    for axis in range(3):
        for sign in (-1, 1):
            beyond = sign * transform(to_box, inside)[:, :, axis] - 1
            pieces, parent, outside = split(inside, beyond)
            kept.append(pieces[outside])
            origins.append(origin[parent[outside]])
            inside, origin = pieces[~outside], origin[parent[~outside]]
    pieces, parent, above = split(inside, inside[:, :, 2] - _sill(inside, box) - ABOVE_SILL)
    return np.concatenate([*kept, pieces[~above]]), np.concatenate(
        [*origins, origin[parent[~above]]]
    )


def _sill(inside: Floats, box: Floats) -> float:
    """The highest level in the box that has much floor, since a slab's underside has as much."""
    normal, area = normals(inside)
    level = inside[:, :, 2].mean(axis=1)
    half_height = np.abs(box[2, :3]).sum()
    floor = (np.abs(normal[:, 2]) > KEPT_FLOOR_RISE) & (
        level < box[2, 3] + HIGHEST_SILL * half_height
    )
    if not floor.any():
        return float(box[2, 3] - half_height - 2 * ABOVE_SILL)
    _, which = np.unique(np.round(level[floor] / SILL_GRAIN), return_inverse=True)
    areas = np.bincount(which, area[floor])
    chosen = which == np.flatnonzero(areas >= areas.max() / 2)[-1]
    return float(inside[floor][chosen][:, :, 2].max())
