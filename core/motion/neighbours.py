"""Who is near whom, from a sorted grid."""

from dataclasses import dataclass, replace

import numpy as np

from ..world.arrays import TINY, Floats, Ints, Mask, direction_of, dot, length, run_starts, spread
from ..world.pairs import in_bounds, pairs_between
from .bodies import NOBODY, Bodies
from .outlines import between

MOST_NEIGHBOURS = 10  # as in RVO2; further ones hardly change a choice
NOTICE_SECONDS = 3.5  # of its own walking
MEMBER_NOTICE = 1.5  # the same for a crowd's members, who are many, and who mind it in turn
FORWARD_ATTENTION = 0.3  # someone ahead counts as this much nearer, someone behind as further
SHARED_HEIGHT = 0.1  # metres by which two bodies must overlap in height to meet
CROSSING = 0.85  # cosine, below which two ways cross and do not merely merge
NEAR_MISS = 2.5  # times the two radii, within which a passing counts as a meeting


@dataclass(frozen=True, eq=False)
class NeighbourList:
    """Some bodies, and for each the neighbours who might be asked to make way."""

    rows: Ints
    others: Ints
    real: Mask


@dataclass(frozen=True, eq=False)
class Neighbours:
    """For each body, those that matter most to it. Spare places hold its own row."""

    rows: Ints
    real: Mask
    oncoming: Ints
    """For each body, how many others will soon cross or meet its way."""
    steered: Mask
    """The bodies that it is for. The rest are only there to be minded."""

    def only(self, walking: Mask) -> "Neighbours":
        return replace(self, steered=self.steered & walking)

    def among(self, rows: Ints) -> "NeighbourList":
        """The same for steered bodies alone, by their rows in a whole that these are part of."""
        real = self.real & self.steered[self.rows]
        return NeighbourList(rows[self.steered], rows[self.rows[self.steered]], real[self.steered])

    def offsets(self, bodies: Bodies) -> Floats:
        return between(bodies, np.arange(len(bodies))[:, None], self.rows)


def within_notice(bodies: Bodies, steered: Mask) -> Ints:
    """The rows of all single characters, and of any members who are near those to be steered."""
    wanted = steered | (bodies.crowd == NOBODY)
    afoot = bodies.present & ~bodies.aloft & ~wanted
    if afoot.any():
        askers = np.flatnonzero(steered)
        reach = MEMBER_NOTICE * bodies.speed[askers] + bodies.radius[askers]
        reach = reach.max() + bodies.radius[afoot].max() + 2 * bodies.spine.max()
        here = bodies.position[askers]
        members = np.flatnonzero(afoot & in_bounds(here, bodies.position, reach))
        wanted[members[pairs_between(here, bodies.position[members], reach)[1]]] = True
    return np.flatnonzero(wanted)


def find_neighbours(bodies: Bodies, steered: Mask) -> Neighbours:
    notice = NOTICE_SECONDS * np.maximum(bodies.speed, length(bodies.velocity))
    furthest = notice.max() + 2 * (bodies.radius + bodies.spine).max()
    here = np.flatnonzero(bodies.present & ~bodies.aloft)
    askers = np.flatnonzero(steered)
    me, other = pairs_between(bodies.position[askers], bodies.position[here], furthest)
    me, other = askers[me], here[other]
    x, y = bodies.position[:, 0], bodies.position[:, 1]
    near = (x[other] - x[me]) ** 2 + (y[other] - y[me]) ** 2 < furthest**2
    near &= me != other
    me, other = me[near], other[near]
    feet, head = bodies.position[:, 2], bodies.position[:, 2] + bodies.height
    shared = np.minimum(head[me], head[other]) - np.maximum(feet[me], feet[other])
    offset = between(bodies, me, other)
    distance = length(offset)
    gap = distance - bodies.radius[me] - bodies.radius[other]
    # On a slope, two who will meet may not yet be level with each other.
    level = shared + np.maximum(gap, 0) / 3 > np.minimum(SHARED_HEIGHT, bodies.height[me] / 4)
    noticed = level & (gap < np.maximum(notice[me], notice[other] * bodies.kinematic[other]))
    me, other, gap = me[noticed], other[noticed], gap[noticed]
    meets = _will_meet(bodies, me, other, offset[noticed]) & (bodies.crowd[other] == NOBODY)
    meets &= bodies.rank[other] >= bodies.rank[me]
    oncoming = np.bincount(me[meets], minlength=len(bodies))
    ahead = dot(offset[noticed], direction_of(bodies.heading)[me]) / (distance[noticed] + 1e-6)
    urgency = np.where(
        bodies.kinematic[other], gap / NOTICE_SECONDS, gap * (1 - FORWARD_ATTENTION * ahead)
    )

    order = np.argsort(me * (4 * furthest) + urgency, kind="stable")
    me, other = me[order], other[order]
    _, rank = spread(np.diff(run_starts(me), append=len(me)))
    kept = rank < MOST_NEIGHBOURS
    own = np.arange(len(bodies))[:, None]
    rows = np.repeat(own, min(MOST_NEIGHBOURS, rank.max(initial=0) + 1), axis=1)
    rows[me[kept], rank[kept]] = other[kept]
    return Neighbours(rows, rows != own, oncoming, steered)


def _will_meet(bodies: Bodies, me: Ints, other: Ints, offset: Floats) -> Mask:
    mine, theirs = bodies.velocity[me], bodies.velocity[other]
    closing = mine - theirs
    when = dot(offset, closing) / (dot(closing, closing) + TINY)
    miss = length(offset - closing * when[:, None])
    crosses = dot(mine, theirs) < CROSSING * length(mine) * length(theirs)
    close = miss < NEAR_MISS * (bodies.radius[me] + bodies.radius[other])
    return crosses & close & (when > 0) & (when < 2 * NOTICE_SECONDS)
