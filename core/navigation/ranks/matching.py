"""Who takes which place. Keeping the sum of squared distances low keeps ways from crossing.

Unless each stands on a place already, both sets are halved again and again, as for a k-d tree.
Then pairs swap while that helps.
"""

import numpy as np

from ...world.arrays import Floats, Ints, dot, length, run_starts, spread
from ...world.pairs import close_pairs, pairs_between

NEIGHBOURLY = 2.6  # times the usual gap, within which two may swap
MOST_ROUNDS = 60
WORTH_IT = 1e-3  # square metres


def match(points: Floats, places: Floats, gap: float) -> Ints:
    """For each flat point, one of as many places, which are about a gap apart."""
    points, places = points - points.mean(axis=0), places - places.mean(axis=0)
    chosen = np.empty(len(points), dtype=int)
    own, theirs = pairs_between(points, places, gap / 2)
    is_on = length(points[own] - places[theirs]) < gap / 2
    own, theirs = own[is_on], theirs[is_on]
    if not len(np.unique(own)) == len(np.unique(theirs)) == len(own) == len(points):
        own, theirs = _halved(points, places)
    chosen[own] = theirs
    near, near_places = (close_pairs(each, NEIGHBOURLY * gap) for each in (points, places))
    for _ in range(MOST_ROUNDS):
        holder = np.argsort(chosen)
        one, other = (np.append(a, holder[b]) for a, b in zip(near, near_places, strict=True))
        gain = dot(points[one] - points[other], places[chosen[other]] - places[chosen[one]])
        swaps = np.flatnonzero(gain > WORTH_IT)
        if not len(swaps):
            break
        swaps = swaps[np.argsort(gain[swaps], kind="stable")]
        best = np.full(len(points), -1)
        best[np.column_stack([one[swaps], other[swaps]]).ravel()] = swaps.repeat(2)
        swaps = swaps[(best[one[swaps]] == swaps) & (best[other[swaps]] == swaps)]
        chosen[one[swaps]], chosen[other[swaps]] = chosen[other[swaps]], chosen[one[swaps]]
    return chosen


def _halved(points: Floats, places: Floats) -> tuple[Ints, Ints]:
    """An order for each, in which the halves of one lie as those of the other do."""
    count = len(points)
    orders, part = [np.arange(count), np.arange(count)], np.zeros(count, dtype=int)
    while len(starts := run_starts(part)) < count:
        sets = [each[order] for each, order in zip((points, places), orders, strict=True)]
        spans = [np.maximum.reduceat(s, starts) - np.minimum.reduceat(s, starts) for s in sets]
        sizes = np.diff(starts, append=count)
        part, rank = spread(sizes)
        axis = (spans[0] * spans[1]).argmax(axis=1)[part]
        for number, each in enumerate(sets):
            orders[number] = orders[number][np.lexsort((each[np.arange(count), axis], part))]
        part = 2 * part + (2 * rank >= sizes[part])
    return orders[0], orders[1]
