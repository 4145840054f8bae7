"""Ladders: the parts of the set that are called so, and lead from one floor to another."""

import re
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, left_of, shifted
from ...world.scenery import Scenery
from ..solids import Solids

NAME = re.compile(r"(?i:ladder)(?![a-z])")
SHORTEST = 1.2  # metres
END = 0.15  # of its height, from which the place of either end is taken
STAND_OFF = 0.65  # metres from it to where one gets on or off
UNDERFOOT = 0.6  # metres that its foot may be off the floor, and its top short of the other


class Ladder(NamedTuple):
    name: str
    ends: Floats
    """On its middle line, level with the lower floor and with the upper."""
    outward: Floats
    """To the side that is climbed."""

    @property
    def stops(self) -> Floats:
        """In front of its foot, and behind its top."""
        return shifted(self.ends, self.outward * STAND_OFF * np.array([[1], [-1]]))


def ladders_of(scenery: Scenery, solids: Solids) -> tuple[list[Ladder], list[str]]:
    """And the names of those that lead nowhere."""
    found: dict[int, Ladder | None] = {}
    for number, part in enumerate(scenery.parts):
        if NAME.search(part.name):
            points = scenery.triangles[scenery.part_of == number].reshape(-1, 3)
            if len(points) and np.ptp(points[:, 2]) > SHORTEST:
                found[number] = _ladder(part.name, points, solids)
    useless = [scenery.parts[number].name for number, each in found.items() if each is None]
    return [each for each in found.values() if each], useless


def _ladder(name: str, points: Floats, solids: Solids) -> Ladder | None:
    low, high = points[:, 2].min(), points[:, 2].max()
    band = END * (high - low)
    foot, top = (
        (own.min(axis=0) + own.max(axis=0)) / 2
        for own in (points[points[:, 2] < low + band], points[points[:, 2] > high - band])
    )

    def at(height: Floats) -> Floats:
        return foot + (top - foot) * (height[..., None] - foot[2]) / (top[2] - foot[2])

    across = np.linalg.eigh(np.cov((points - at(points[:, 2]))[:, :2].T))[1][:, -1]
    normal = left_of(across) * np.copysign(1, left_of(across) @ (foot - top)[:2])
    for outward in (normal, -normal):  # the side that its foot sticks out to comes first
        below, above = shifted(
            at(np.array([low, high])), outward * STAND_OFF * np.array([[1], [-1]])
        )
        [lower] = solids.floor_near(below[None], UNDERFOOT, UNDERFOOT)
        [upper] = solids.floor_near(above[None], high - low - SHORTEST, UNDERFOOT)
        if not np.isnan(lower + upper):
            return Ladder(name, at(np.array([lower, upper])), outward)
    return None
