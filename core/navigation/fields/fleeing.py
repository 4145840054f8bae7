"""Members who flee one threat share a field that leads away from it, through doors if need be."""

import numpy as np

from ...nav.fields import NO_FIELD
from ...nav.wayfinder import Wayfinder
from ...orders.view import Situation
from ...world.arrays import Floats, Ints, length, unit
from ...world.chance import draw
from ...world.work import Work
from ..paths import Mode
from ..roaming import safe_distance
from .courses import Courses

BEYOND_SAFE = 1.6  # so that the first to be safe do not stop in the way of the rest
WORTH = 2.5  # metres that it will run to end up one further off
MOVED = 3  # blocks that a threat may move before its field is made again
MOST_THREATS = 4
FEWEST_SHARERS = 4
WIDEST = 120  # blocks from a threat, for which the lattice is grown


def flee(situation: Situation, finder: Wayfinder, rows: Ints, courses: Courses) -> Work[None]:
    bodies = situation.bodies
    threats, safe = situation.whereabouts(rows)[0], safe_distance(situation, rows)
    here = bodies.position[rows]
    nerves = draw(situation.stage.seed, bodies.identity[rows], "nerves")[:, 0]
    running = (situation.paths.mode[rows] != Mode.STILL) & (bodies.stalled[rows] == 0)
    left = safe * (1 + (BEYOND_SAFE - 1) * nerves * running) - length(threats - here)
    rows, threats, safe, here, left = (v[left > 0] for v in (rows, threats, safe, here, left))
    courses.left[rows] = left + bodies.radius[rows]
    courses.direction[rows] = unit((here - threats)[:, :2])

    square = MOVED * finder.block_size
    cases = np.column_stack([np.round(threats / square), np.ceil(safe / square)]).astype(int)
    cases, which, counts = np.unique(cases, axis=0, return_inverse=True, return_counts=True)
    for case in np.argsort(-counts, kind="stable")[:MOST_THREATS].tolist():
        if counts[case] >= FEWEST_SHARERS:
            mine = np.flatnonzero(which.ravel() == case)
            reach = BEYOND_SAFE * safe[mine].max()
            span = min(reach, WIDEST * finder.block_size)
            around = np.clip(threats[mine[0]] + [[-span], [span]], *finder.bounds)
            yield from finder.cover(np.vstack([here[mine], around]))
            slot = yield from _field(finder, ("threat", *cases[case]), threats[mine[0]], reach)
            slots, blocks = np.full(len(mine), slot), finder.blocks_at(here[mine])
            courses.direction[rows[mine]] = finder.fields.directions(slots, blocks, here[mine])


def _field(finder: Wayfinder, key: tuple[object, ...], threat: Floats, reach: float) -> Work[int]:
    slot = finder.fields.slot_of(key)
    if slot == NO_FIELD:
        peril = WORTH * np.maximum(reach - length(finder.lattice.middle - threat), 0)
        blocks = np.flatnonzero(finder.is_allowed)
        slot = yield from finder.fields.add(key, blocks, peril[blocks])
    return slot
