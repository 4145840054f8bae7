"""The next stretch of a walker's way."""

import numpy as np

from ...motion.bodies import NOBODY
from ...nav.fields import NO_FIELD
from ...nav.surface import NOWHERE
from ...world.arrays import Floats, Ints, direction_of, resample, shifted
from ..paths import Mode
from ..state import Navigation


def way_ahead(nav: Navigation, row: int, metres: float) -> Floats:
    """As points about a radius apart."""
    bodies, paths = nav.bodies, nav.paths
    here, radius, spot = bodies.position[row], bodies.radius[row], paths.spot[row]
    count = int(min(metres, paths.remaining[row]) / radius) + 2
    if paths.mode[row] == Mode.ROUTE:
        return paths.routes.point(np.full(count, row), np.arange(count) * radius)
    if paths.mode[row] == Mode.FIELD:
        return np.concatenate(down_fields(nav, np.array([row]), count)[0])
    if bodies.crowd[row] != NOBODY and not paths.direct[row]:  # its field may lead any way
        spot = shifted(here, direction_of(bodies.heading[row]) * count * radius)
    return resample(np.array([here, spot]), radius)[:count]


def down_fields(nav: Navigation, rows: Ints, strides: int) -> tuple[Floats, Floats]:
    """By stride and row, the points that their flow fields lead through; and how far each ends."""
    trail = np.repeat(nav.bodies.position[None, rows], strides + 1, axis=0)
    left, shared = np.full(len(rows), np.inf), [nav.paths.shared[row] for row in rows.tolist()]
    for walker, key in dict.fromkeys(shared):
        finder, mine = nav.wayfinders[walker], np.flatnonzero([s == (walker, key) for s in shared])
        slots, profile = (
            np.full(len(mine), n) for n in (finder.fields.slot_of(key), walker.profile)
        )
        if slots[0] == NO_FIELD:
            continue
        left[mine] = finder.fields.metres_left(slots, finder.blocks_at(trail[0, mine]))
        for stride in range(strides):
            here = trail[stride, mine]
            direction = finder.fields.directions(slots, finder.blocks_at(here), here)
            there = shifted(here, direction * nav.bodies.radius[rows[mine], None])
            nodes, level = nav.surface.locate(profile, there)
            there[:, 2] = np.where(nodes == NOWHERE, here[:, 2], level)
            trail[stride + 1, mine] = there
    return trail, left
