"""Many single walkers with one target share a flow field, until they are nearly there."""

import numpy as np

from ...nav.fields import NO_FIELD
from ...world.arrays import Ints, flat_distance, groups_of
from ...world.work import Work
from ..paths import Mode
from ..state import Navigation
from .planning import request_for, route_to_targets

FIELD_SHARERS = 24
MOST_FIELD_TILES = 256


def plan_to_targets(nav: Navigation, rows: Ints) -> Work[None]:
    """Find ways to targets that stand still."""
    aims = nav.aims
    nav.paths.expect_a_way(rows)
    nav.give_up_slots(rows)
    # A field's distances are too rough for arriving on time.
    may_share = rows[(aims.target[rows] >= nav.things.first_target) & np.isnan(aims.deadline[rows])]
    if aims.waypoints or aims.marks:
        may_share = np.setdiff1d(may_share, [*aims.waypoints, *aims.marks])
    if len(may_share) >= FIELD_SHARERS and not nav.wayfinders.ground:
        for _, alike in nav.by_walker(may_share):
            for party in groups_of(alike, aims.target[:, None]):
                if len(party) >= FIELD_SHARERS:
                    rows = np.setdiff1d(rows, (yield from _share_field(nav, party)))
    yield from route_to_targets(nav, rows)


def _share_field(nav: Navigation, rows: Ints) -> Work[Ints]:
    """One field over the party and its furthest walker's way. Returns those who are on it."""
    paths, here = nav.paths, nav.bodies.position[rows]
    request = request_for(nav, rows[flat_distance(here, nav.destination(rows[0]).middle).argmax()])
    [way] = yield from nav.router.find([request], get_near=False)
    points, finder = np.vstack([here, way.corners, request.spots]), nav.wayfinders[request.walker]
    tiles = nav.surface.tiles_within(request.walker.profile, points.min(axis=0), points.max(axis=0))
    if not way.reaches or len(tiles) > MOST_FIELD_TILES:
        return rows[:0]
    yield from finder.cover(points)
    key, seeds = ("spots", request.spots.tobytes()), finder.blocks_at(request.spots)
    if (slot := finder.fields.slot_of(key)) == NO_FIELD:
        seeds, cheapest = np.unique(seeds[order := request.costs.argsort()], return_index=True)
        costs, is_on = request.costs[order][cheapest], seeds < len(finder.lattice)
        slot = yield from finder.fields.add(key, seeds[is_on], costs[is_on])
    left = finder.fields.metres[slot, finder.blocks_at(here)]
    rows, left = rows[np.isfinite(left)], left[np.isfinite(left)]
    paths.mode[rows], paths.remaining[rows] = Mode.FIELD, left
    paths.shared |= dict.fromkeys(rows.tolist(), (request.walker, key))
    return rows
