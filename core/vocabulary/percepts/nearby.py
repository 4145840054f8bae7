"""Which things are within each observer's scope, without comparing everyone with everything."""

from collections.abc import Iterator

import numpy as np

from ...motion.bodies import EYE_LEVEL
from ...world.arrays import (
    Floats,
    Ints,
    Mask,
    best_of_runs,
    dot,
    length,
    run_starts,
    spread,
)
from ...world.pairs import Grid, ranges
from ...world.sight import OWN_SURFACE
from ..things import NOTHING
from .conditions import Scope
from .moment import Moment

PAIRS_AT_ONCE = 200_000
FEW_PAIRS = 4_000  # fewer than this are quicker to compare than to sort into a grid
SINGLES_LOOKS, MEMBERS_LOOKS = 24, 3
"""How many of the nearest things an observer tries to see past the scenery."""
OUTSIZED = 4.0  # times the usual size, from which a thing is kept out of the grid
LEAST_REACH = 0.05  # metres, so that things on one spot still have a grid
LOOK_AT = 0.75  # of the height
ABOVE_FLOOR = 0.02

Pairs = tuple[Ints, Ints, Floats]
"""Places among the observers, entities, and the gaps between the two."""


def gaps(moment: Moment, observers: Ints, things: Ints) -> Floats:
    """The clear distance between two entities' bodies."""
    offset = moment.middle.take(things, axis=0) - moment.middle.take(observers, axis=0)
    halves = moment.half.take(things, axis=0) + moment.half.take(observers, axis=0)
    outside = np.maximum(np.abs(offset) - halves, 0)
    flat = length(outside[:, :2]) - moment.rounding[things] - moment.rounding[observers]
    return np.sqrt(np.maximum(flat, 0) ** 2 + outside[:, 2] ** 2)


def nearest(moment: Moment, observers: Ints, wanted: Mask, scope: Scope) -> tuple[Ints, Floats]:
    """For each observer, the nearest wanted entity in scope and its gap, or NOTHING and inf."""
    found, gap = np.full(len(observers), NOTHING), np.full(len(observers), np.inf)
    things = np.flatnonzero(wanted)
    for who, what, apart in _nearest_few(moment, observers, things, scope, 1):
        found[who], gap[who] = what, apart
    if not scope.hidden:
        return found, gap

    # Most see the nearest, and need no second look.
    hopeful = np.flatnonzero(found != NOTHING)
    balked = hopeful[~_in_sight(moment, observers[hopeful], found[hopeful])]
    found[balked], gap[balked] = NOTHING, np.inf
    is_single = observers[balked] < len(moment.stage.characters)
    for some, few in ((balked[is_single], SINGLES_LOOKS), (balked[~is_single], MEMBERS_LOOKS)):
        for who, what, apart in _nearest_few(moment, observers[some], things, scope, few):
            seen = np.flatnonzero(_in_sight(moment, observers[some[who]], what))
            best = seen[run_starts(who[seen])]
            found[some[who[best]]], gap[some[who[best]]] = what[best], apart[best]
    return found, gap


def count(moment: Moment, observers: Ints, wanted: Mask, scope: Scope) -> Ints:
    """How many wanted entities each observer has in scope."""
    total = np.zeros(len(observers), dtype=int)
    reach = np.inf if scope.range is None else scope.range
    for who, what, _ in _within(moment, observers, np.flatnonzero(wanted), scope, reach):
        seen = _in_sight(moment, observers[who], what) if scope.hidden else slice(None)
        total += np.bincount(who[seen], minlength=len(observers))
    return total


def within_scope(moment: Moment, observers: Ints, wanted: Mask, scope: Scope) -> tuple[Ints, Ints]:
    """Every wanted entity that an observer has in scope: its place among them, and the entity."""
    reach = np.inf if scope.range is None else scope.range
    found = [np.zeros((2, 0), dtype=int)]
    for who, what, _ in _within(moment, observers, np.flatnonzero(wanted), scope, reach):
        seen = _in_sight(moment, observers[who], what) if scope.hidden else slice(None)
        found.append(np.array([who[seen], what[seen]]))
    who, what = np.concatenate(found, axis=1)
    return who, what


def _nearest_few(
    moment: Moment, observers: Ints, things: Ints, scope: Scope, few: int
) -> Iterator[Pairs]:
    """Each observer's few nearest, in order. Only those who have too few look further afield."""
    if not (len(things) and len(observers)):
        return
    limit = np.inf if scope.range is None else scope.range
    everything = np.ptp(moment.middle[np.concatenate([observers, things])], axis=0).sum()
    spacing = np.ptp(moment.middle[things, :2], axis=0).max() / np.sqrt(len(things))
    reach, looking = max(float(spacing), LEAST_REACH), np.arange(len(observers))
    while len(looking):
        is_last = reach >= min(limit, everything) or len(looking) * len(things) <= FEW_PAIRS
        reach = limit if is_last else reach
        served = np.full(len(looking), is_last)
        for who, what, apart in _within(moment, observers[looking], things, scope, reach):
            had = np.bincount(who, minlength=len(looking))
            served |= had >= few
            if few == 1:  # which needs no sorting
                keep = best_of_runs(who, -apart)
            else:
                keep = np.lexsort((what, apart, who))[served[who] & (spread(had)[1] < few)]
            yield looking[who[keep]], what[keep], apart[keep]
        looking, reach = looking[~served], 2 * reach


def _within(
    moment: Moment, observers: Ints, things: Ints, scope: Scope, reach: float
) -> Iterator[Pairs]:
    """All pairs within a reach and in view, in batches that never part one observer's."""
    for who, what in _candidates(moment, observers, things, reach):
        apart = gaps(moment, observers[who], what)
        close = np.flatnonzero((apart <= reach) & (observers[who] != what))
        if scope.field_of_view is not None and scope.field_of_view < 2 * np.pi:
            close = close[_in_view(moment, observers[who[close]], what[close], scope.field_of_view)]
        yield who[close], what[close], apart[close]


def _candidates(
    moment: Moment, observers: Ints, things: Ints, reach: float
) -> Iterator[tuple[Ints, Ints]]:
    """Pairs that may be within reach, in batches."""
    who: Ints = np.arange(len(observers))
    if len(observers) * len(things) <= FEW_PAIRS or not np.isfinite(reach):
        listed, first, end = things, np.zeros_like(who), np.full_like(who, len(things))
    else:
        listed, who, first, end = _runs_near(moment, observers, things, reach)
    batch = np.cumsum(np.bincount(who, end - first, len(observers))) // PAIRS_AT_ONCE
    for some in np.split(np.arange(len(who)), run_starts(batch[who])[1:]):
        run, place = ranges(first[some], end[some])
        yield who[some][run], listed[place]


def _runs_near(
    moment: Moment, observers: Ints, things: Ints, reach: float
) -> tuple[Ints, Ints, Ints, Ints]:
    """The things in the grid's order, and runs of them: each one's observer, first and end."""
    size, own_size = (
        length(moment.half[each, :2]) + moment.rounding[each] for each in (things, observers)
    )
    outsized = size > OUTSIZED * np.median(size) + LEAST_REACH
    ordinary, radius = things[~outsized], reach + size[~outsized].max() + own_size
    x, y = moment.middle[:, 0], moment.middle[:, 1]
    grid = Grid((x[ordinary], y[ordinary]), max(float(radius.max()), LEAST_REACH))
    runs = np.array(grid.runs_within(x[observers], y[observers], radius))
    if outsized.any():
        last = np.broadcast_arrays(np.arange(len(observers)), len(ordinary), len(things))
        runs = np.column_stack([runs, np.array(last)])
        runs = runs[:, np.argsort(runs[0], kind="stable")]
    who, first, end = runs
    return np.concatenate([ordinary[grid.order], things[outsized]]), who, first, end


def _in_view(moment: Moment, observers: Ints, things: Ints, field_of_view: float) -> Mask:
    """What has no heading looks all round."""
    here = moment.middle.take(observers, axis=0)
    way = (_nearest_points(moment, here, things) - here)[:, :2]
    ahead = dot(way, moment.forward.take(observers, axis=0))
    return ~(ahead < np.cos(field_of_view / 2) * length(way))


def _nearest_points(moment: Moment, points: Floats, things: Ints) -> Floats:
    middle, half = moment.middle.take(things, axis=0), moment.half.take(things, axis=0)
    return np.minimum(np.maximum(points, middle - half), middle + half)


def _in_sight(moment: Moment, observers: Ints, things: Ints) -> Mask:
    """Whether the line from each observer's eyes to its thing is free of scenery."""
    eyes, aims = moment.middle[observers], moment.middle[things]
    eyes[:, 2] += (2 * EYE_LEVEL - 1) * moment.half[observers, 2]
    aims[:, 2] += (2 * LOOK_AT - 1) * moment.half[things, 2] + ABOVE_FLOOR
    ray, fraction = moment.sight.hits(eyes, aims)
    points = eyes[ray] + (aims - eyes)[ray] * fraction[:, None]
    blocks = np.ones(len(ray), dtype=bool)
    for ends in (observers[ray], things[ray]):  # a piece of scenery does not hide itself
        on_it = length(points - _nearest_points(moment, points, ends)) < OWN_SURFACE
        blocks &= ~(on_it & (ends >= moment.bodies))
    return np.bincount(ray[blocks], minlength=len(observers)) == 0
