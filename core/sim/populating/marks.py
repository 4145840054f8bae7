"""Lines that show where members start, which way they face and how large they are."""

from typing import NamedTuple

import numpy as np

from ...motion.bodies import Bodies
from ...world.arrays import UP, Floats, direction_of, shifted
from ...world.stage import Stage
from . import crowd_rows

ARROW = np.array([0.0, 2.4, -2.4])  # its corners, in radians from the heading
LIFT = 0.02  # of the height, so that it is not lost in the floor


class Marks(NamedTuple):
    lines: Floats
    """Pairs of ends: for each member, an arrowhead and a post as tall as it is."""
    placed: dict[str, tuple[int, int]]
    """By a crowd's name: how many are there at the start, and how many were wanted."""


def marks_of(stage: Stage, bodies: Bodies) -> Marks:
    rows = np.flatnonzero(bodies.present & (bodies.crowd >= 0) & ~bodies.tracked)
    feet, rise = bodies.position[rows], bodies.height[rows, None] * UP
    level = feet + rise * np.where(bodies.aloft[rows], 0.5, LIFT)[:, None]
    offsets = direction_of(bodies.heading[rows, None] + ARROW) * bodies.radius[rows, None, None]
    corners = shifted(level[:, None], offsets)
    arrows = np.stack([corners, np.roll(corners, 1, axis=1)], axis=2).reshape(-1, 2, 3)
    placed = {
        crowd.character.name: (int(bodies.present[span].sum()), crowd.rows - crowd.spare)
        for crowd, span in crowd_rows(stage)
        if crowd.kept is None
    }
    return Marks(np.concatenate([arrows, np.stack([feet, feet + rise], axis=1)]), placed)
