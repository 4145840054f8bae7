"""Walkers' ways from a threat: straight off, or down a flow field that rises towards it."""

import numpy as np

from ..nav.fields import NO_FIELD
from ..nav.router import Walker
from ..world.arrays import Floats, Ints, groups_of, length, shifted, unit
from ..world.chance import draw
from ..world.work import Work
from .sighting import can_go_straight
from .state import Navigation

BEYOND_SAFE = 1.6  # of the safe distance, so that the first to be safe leave room for the rest
WORTH = 2.5  # metres that it will run to end up one further off
MOVED = 3  # blocks that a threat may move before its field is made again
NEW_FIELDS = 4  # at most in one look
MANY = 16  # who flee one threat, for whom a field is cheaper than looking for walls
WIDEST = 120  # blocks from a threat, for which the lattice is grown


def escape(nav: Navigation, walker: Walker, rows: Ints) -> Work[tuple[Floats, Floats]]:
    """Which way each goes, and how far it has left. One who is safe or cornered has none."""
    bodies, threats, safe = nav.bodies, nav.aims.point[rows], nav.aims.distance[rows]
    here, finder = bodies.position[rows], nav.wayfinders[walker]
    nerves = draw(nav.stage.seed, bodies.identity[rows], "nerves")[:, 0]
    running = ~nav.paths.is_still[rows] & (bodies.stalled[rows] == 0)
    left = safe * (1 + (BEYOND_SAFE - 1) * nerves * running) - length(threats - here)
    left = (left + bodies.radius[rows]) * (left > 0)
    direction = unit((here - threats)[:, :2])

    square, new_fields = MOVED * finder.block_size, NEW_FIELDS
    cases = np.column_stack([np.round(threats / square), np.ceil(safe / square)]).astype(int)
    parties = sorted(groups_of(np.flatnonzero(left), cases), key=len, reverse=True)
    blocked = np.ones(len(rows), dtype=bool)
    if few := [party for party in parties if len(party) < MANY]:
        some = np.concatenate(few)
        ends = shifted(here[some], direction[some] * left[some, None])
        blocked[some] = ~can_go_straight(nav, rows[some], ends, np.zeros(len(some)))
    for party in (party[blocked[party]] for party in parties):
        if not (len(party) and new_fields):
            continue
        threat, reach = threats[party[0]], BEYOND_SAFE * safe[party].max()
        span = min(reach, WIDEST * finder.block_size)
        around = np.clip(threat + np.array([[-span], [span]]), *finder.bounds)
        yield from finder.cover(np.vstack([here[party], around]))
        key = ("threat", *cases[party[0]].tolist())
        if (slot := finder.fields.slot_of(key)) == NO_FIELD:
            peril = WORTH * np.maximum(reach - length(finder.lattice.middle - threat), 0)
            seeds, new_fields = np.flatnonzero(finder.is_allowed), new_fields - 1
            slot = yield from finder.fields.add(key, seeds, peril[seeds])
        slots, blocks = np.full(len(party), slot), finder.blocks_at(here[party])
        direction[party] = finder.fields.directions(slots, blocks, here[party])
    return direction, left * direction.any(axis=1)
