"""Finds where a creature can be sat on: the hollow of its back, between its legs."""

import numpy as np

from ...core.world.arrays import UP, Floats
from ...core.world.interactions import as_point
from ...core.world.riding import Seat
from ...core.world.triangles import TriangleTree

STATIONS = np.array([0, 0.04, -0.04, 0.08, -0.08, 0.12, 0.16, 0.2])
"""Forward from midway between its feet, as shares of how far apart those are."""
OFF_THE_SEAM = 1e-3  # of its height
SAME_LEVEL = 0.004  # of its height


def back_of(triangles: Floats, feet: Floats) -> tuple[Seat, ...]:
    """Both are in the body's own space. With no feet, it is sat on in the middle."""
    height = float(triangles[..., 2].max())
    ahead = feet[:, 0] if len(feet) else np.zeros(1)
    stations = (ahead.min() + ahead.max()) / 2 + STATIONS * np.ptp(ahead)
    tops = np.column_stack(
        [stations, np.tile((OFF_THE_SEAM * height, 2 * height), (len(stations), 1))]
    )
    hit, share = TriangleTree(triangles).first_hits(tops, tops - UP * 2 * height)
    levels = np.where(hit >= 0, 2 * height * (1 - share), np.inf)
    if np.isinf(levels).all():
        return ()
    best = int((levels <= levels.min() + SAME_LEVEL * height).argmax())
    return (Seat(as_point(np.array([stations[best], 0, levels[best]]))),)
