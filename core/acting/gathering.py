"""Those who are nearly there claim a spot of their own, so that a group gathers round its goal."""

import numpy as np

from ..nav.sight import in_sight
from ..world.arrays import Floats, Ints, Mask, flat_distance, length, shifted
from ..world.work import Work
from .journeys import Mode
from .planning import plan_to_points
from .situation import Situation

CLAIM_FROM = 9.0  # radii, beyond the size of the group that is there already
GROUP_SPREAD = 1.6  # radii of a group, for each root of its number
SPACING = 1.25  # times the two radii
LATTICE = 0.5  # radii
CONVENIENCE = 0.7  # what a metre more to walk counts for, beside the destination's own costs
MOST_TRIED = 400


def claim_spots(situation: Situation, going: Mask) -> Work[None]:
    """For those on their way to targets that stand still."""
    bodies, journeys, errands = situation.bodies, situation.journeys, situation.errands
    target = situation.orders["target"]
    company = np.bincount(target + 1, errands.claimed)[target + 1]
    extent = bodies.radius * (CLAIM_FROM + GROUP_SPREAD * np.sqrt(company))
    rows = np.flatnonzero(going & ~errands.claimed & (journeys.remaining < extent))
    moved = []
    for row in rows[np.argsort(journeys.remaining[rows], kind="stable")].tolist():
        flowing = journeys.mode[row] == Mode.FIELD
        if flowing:
            journeys.spot[row] = journeys.ahead(row, bodies, situation.surface, np.inf)[-1]
        if flowing or not _is_free(situation, row, journeys.spot[row, None])[0]:
            journeys.spot[row] = _best_free_spot(situation, row, extent[row])
            moved.append(row)
        errands.claimed[row] = True
    # Once one has had to stand aside, all who share its goal are a group.
    errands.among_others[rows] = False
    errands.among_others |= errands.claimed & np.isin(target, target[moved])
    rows = np.array(moved, dtype=int)
    yield from plan_to_points(situation, rows, journeys.spot[rows])


def _standers(situation: Situation, row: int) -> tuple[Ints, Floats]:
    """Who else is standing or about to, and where."""
    bodies, journeys = situation.bodies, situation.journeys
    still = journeys.mode == Mode.STILL
    striding = bodies.given & (length(bodies.velocity) > 0)
    others = np.flatnonzero((still | situation.errands.claimed) & ~striding)
    others = others[others != row]
    return others, np.where(still[others, None], bodies.position[others], journeys.spot[others])


def _is_free(situation: Situation, row: int, spots: Floats, spacing: float = 1.02) -> Mask:
    bodies = situation.bodies
    others, places = _standers(situation, row)
    needed = spacing * (bodies.radius[others] + bodies.radius[row])
    near = flat_distance(places, spots[0]) < needed + flat_distance(spots, spots[0]).max()
    near &= np.abs(places[:, 2] - spots[0, 2]) < bodies.height[row]
    return (flat_distance(spots[:, None], places[near]) >= needed[near]).all(axis=1)


def _best_free_spot(situation: Situation, row: int, extent: float) -> Floats:
    surface, (profile, radius) = situation.surface, situation.walker(row)
    anchor, here = situation.journeys.spot[row], situation.bodies.position[row]
    count = int(extent / (LATTICE * radius))
    offsets = np.mgrid[-count : count + 1, -count : count + 1].reshape(2, -1).T * LATTICE * radius
    spots = shifted(anchor, offsets)
    spots = spots[_is_free(situation, row, spots, SPACING)]
    if situation.errands.reaches[row]:
        cost = situation.destination(row).cost_of(spots)
    else:
        cost = 2 * flat_distance(spots, anchor)
    spots = spots[np.argsort(cost + CONVENIENCE * flat_distance(spots, here), kind="stable")]
    each = np.ones(min(len(spots), MOST_TRIED), dtype=int)
    spots, clearance = surface.settle(
        each * profile, spots[:MOST_TRIED], situation.bodies.height[row] / 2
    )
    good = in_sight(surface, each * profile, each * radius, each[:, None] * anchor, spots)
    good &= clearance >= radius
    return spots[good.argmax()] if good.any() else here.copy()
