"""The stretches that a beat travels, and where along them a point lies."""

from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, distances_along, length
from ..world.beats import NO_LEG, Beat
from ..world.take import Take

SHORTEST = 0.3  # metres


class Leg(NamedTuple):
    number: int
    """Among its beat's orders."""
    line: Floats
    heading: float
    """As it ends."""


def legs_of(take: Take, beat: Beat) -> list[Leg]:
    """Those on which a single character goes anywhere on foot."""
    row, legs = beat.character, []
    if beat.leg == NO_LEG or row >= len(take.identities):
        return []
    for number, (start, end) in enumerate(zip(beat.legs, [*beat.legs[1:], beat.end], strict=True)):
        line = take.position[start : end + 1, row].astype(float)
        flies = take.aloft is not None and take.aloft[start : end + 1, row].any()
        if distances_along(line)[-1] >= SHORTEST and not flies:
            legs.append(Leg(number, line, float(take.heading[end, row])))
    return legs


def nearest_leg(legs: list[Leg], point: Floats) -> Leg:
    return min(legs, key=lambda leg: float(length(leg.line - point).min()))


def place_among(leg: Leg, waypoints: Floats, point: Floats) -> int:
    """How many of a leg's waypoints come before a new one, for the shortest way through all."""
    stops = np.vstack([leg.line[0], waypoints, leg.line[-1]])
    gaps = length(stops - point)
    return int((gaps[:-1] + gaps[1:] - length(np.diff(stops, axis=0))).argmin())
