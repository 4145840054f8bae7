"""Where each placement may stand its camera, as angles round the subject."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Ints
from .optics import lenses_between
from .setups import Setup
from .vocabulary import Fragment, Placement, Size

# Degrees from the axis, which runs towards the other, or else the way that the subject goes or
# looks. Each has its cost, and is tried on both sides.
ALL_ROUND = {12: 0.08, 35: 0.0, 60: 0.02, 90: 0.06, 125: 0.1, 160: 0.12}
TURNS = {
    Placement.FIXED: ALL_ROUND,
    Placement.APEX: {90: 0.0, 72: 0.04, 108: 0.06, 52: 0.15, 128: 0.2},
    Placement.EXTERNAL: {0: 0.0, 6: 0.08, 14: 0.25},  # beyond what clears the shoulder
    Placement.INTERNAL: {24: 0.0, 34: 0.04, 14: 0.06, 46: 0.12, 60: 0.25},
    Placement.PARALLEL: {90: 0.0, 75: 0.02, 60: 0.1, 105: 0.12},
    Placement.POINT_OF_VIEW: {0: 0.0},
    Placement.ESTABLISHING: {90: 0.0, 62: 0.0, 118: 0.02, 40: 0.05, 140: 0.08, 18: 0.15},
    Placement.INSERT: {120: 0.0, 90: 0.0, 150: 0.04, 60: 0.08},
}
GO_BY_TURNS = {15: 0.03, 30: 0.0, 55: 0.02, 85: 0.1, 155: 0.12}
FOLLOW_TURNS = {0: 0.05, 14: 0.0, 166: 0.0, 180: 0.03}
THOROUGH_TURNS = dict.fromkeys(range(10, 180, 20), 0.0)

# Degrees above the subject's eyes.
RISES = {2: 0.0, 16: 0.1, 32: 0.3}
CLOSE_RISES = {0: 0.0, 9: 0.1}
INSERT_RISES = {8: 0.06, 22: 0.0, 40: 0.1}
ESTABLISHING_RISES = {3: 0.04, 12: 0.0, 24: 0.12, 36: 0.3}
OWN_RISES = {
    Placement.EXTERNAL: CLOSE_RISES,
    Placement.INTERNAL: CLOSE_RISES,
    Placement.INSERT: INSERT_RISES,
    Placement.ESTABLISHING: ESTABLISHING_RISES,
}
FROM_BELOW = {-11: 0.02}
THOROUGH_RISES = {-12: 0.25, 2: 0.0, 14: 0.08, 28: 0.2, 45: 0.35, 62: 0.55}

USUAL_LENS = (100.0, 85.0, 65.0, 50.0, 35.0, 30.0, 24.0)  # for each Size
PORTRAIT_LENS = 50.0  # under which a face that fills the frame is distorted
LENS_COST = 0.25  # for e times too long or too short
THOROUGH_SECTOR = 45  # degrees
MOST_KINDS = 256  # of setup, whose spots are remembered


class Spots(NamedTuple):
    side: Ints
    turn: Floats
    rise: Floats
    lens: Floats
    cost: Floats


def spots_for(setup: Setup, lens_range: tuple[float, float], aloft: bool) -> Spots:
    """Every combination of turn, height and lens that is worth a look."""
    kind = Setup(setup.size, setup.placement, setup.fragment, 0, None, (), range(0))
    return _spots(kind._replace(thorough=setup.thorough), tuple(lens_range), aloft)


@lru_cache(maxsize=MOST_KINDS)
def _spots(setup: Setup, lens_range: tuple[float, ...], aloft: bool) -> Spots:
    """They are the same whoever is filmed, and when."""
    turns, rises = _turns(setup), _rises(setup, aloft)
    lenses = _lenses(setup, lenses_between(*lens_range))
    sides = [1] if setup.placement == Placement.POINT_OF_VIEW else [1, -1]
    side, turn, rise, lens = (
        grid.ravel() for grid in np.meshgrid(sides, list(turns), list(rises), lenses)
    )
    cost = np.array([turns[a] + rises[b] for a, b in zip(turn, rise, strict=True)])
    cost += LENS_COST * np.abs(np.log(lens / USUAL_LENS[setup.size]))
    sector = turn // THOROUGH_SECTOR + 1 if setup.thorough else 1
    return Spots(side * sector, side * np.radians(turn), np.radians(rise), lens, cost)


def _turns(setup: Setup) -> dict[int, float]:
    if setup.fragment == Fragment.FOLLOW:
        return FOLLOW_TURNS
    if setup.thorough and setup.placement in {Placement.FIXED, Placement.ESTABLISHING}:
        return THOROUGH_TURNS
    if setup.fragment == Fragment.GO_BY and setup.placement == Placement.FIXED:
        return GO_BY_TURNS
    return TURNS[setup.placement]


def _rises(setup: Setup, aloft: bool) -> dict[int, float]:
    if setup.placement == Placement.POINT_OF_VIEW:
        return {0: 0.0}
    if setup.thorough:
        return THOROUGH_RISES
    usual = CLOSE_RISES if setup.size <= Size.MEDIUM_CLOSE_UP else RISES
    usual = OWN_RISES.get(setup.placement, usual)
    return usual | FROM_BELOW if aloft else usual


def _lenses(setup: Setup, allowed: Floats) -> Floats:
    """The usual one, and shorter ones for when there is no room to stand back."""
    if setup.placement in {Placement.EXTERNAL, Placement.POINT_OF_VIEW}:
        return allowed  # here the other's place settles the distance, and so the lens
    usual = int(np.abs(np.log(allowed / USUAL_LENS[setup.size])).argmin())
    if setup.size > Size.MEDIUM_CLOSE_UP:
        return allowed[np.unique([0, (usual + 1) // 2, usual])]
    least = min(int(np.searchsorted(allowed, PORTRAIT_LENS)), usual)
    return allowed[np.unique([max(least - 2, 0), max(least - 1, 0), least, usual])]
