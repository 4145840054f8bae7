"""Bends single characters' shortest ways to keep to good ground, by the crowds' own fields."""

import numpy as np

from ..world.arrays import Floats, flat_distance, length, shifted
from ..world.work import Work
from .fields import NO_FIELD
from .wayfinder import Wayfinder

STRIDE = 0.5  # blocks
MOST_STRIDES = 20_000


def over_good_ground(finder: Wayfinder, corners: Floats) -> Work[Floats]:
    """A way with the same ends as a shortest one. It is that one where there is no better."""
    surface, (profile, radius) = finder.surface, finder.walker
    profiles = np.full(len(corners) - 1, profile)
    if finder.ground is None or finder.ground.suits(profiles, corners[:-1], corners[1:]).all():
        return corners
    yield from finder.cover(corners)
    fields, (start, end) = finder.fields, finder.blocks_at(corners[[0, -1]])
    if end == len(finder.lattice) or finder.lattice.island[start] != finder.lattice.island[end]:
        return corners
    key = "point", int(end), np.inf
    if (slot := fields.slot_of(key)) == NO_FIELD:
        slot = yield from fields.add(key, np.array([end]))
    trail, slots, profiles, radii = (
        [corners[:1]],
        np.array([slot]),
        profiles[:1],
        np.array([radius]),
    )
    stride = STRIDE * finder.block_size
    while len(trail) < MOST_STRIDES:
        here = trail[-1]
        block = finder.blocks_at(here)
        if block[0] == end or length(here[0] - corners[-1]) < stride:
            return np.vstack([*trail, corners[-1]])
        onward = shifted(here, stride * fields.directions(slots, block, here))
        onward = surface.keep_clear(profiles, onward, radii)
        trail.append(surface.settle(profiles, onward, surface.step[profile] + stride)[0])
        if flat_distance(trail[-1], here)[0] < stride / 100:
            break
    return corners
