"""Deadlock resolution: of two who cannot pass, one steps aside or backs out, and waits."""

from dataclasses import dataclass

import numpy as np

from ...motion.bodies import NOBODY
from ...motion.neighbours import NeighbourList
from ...nav.sight import in_sight_of_one
from ...world.arrays import (
    Floats,
    Mask,
    distances_along,
    dot,
    flat_distance,
    left_of,
    length,
    shifted,
    unit,
    unit_and_length,
)
from ...world.work import Work
from ..state import Navigation
from .ahead import way_ahead
from .planning import plan_to_points

STALLED_FOR = 0.5  # seconds, by a wall, before anyone is asked to move
STALLED_IN_THE_OPEN = 1.5  # the same where avoidance can mostly find a way round
LOCKED_FOR = 2.0  # the same for two whose ways only cross
LOCKED_IN_LANES = 20.0  # seconds; a long queue for a two-way door stands for less
BLOCKING_GAP = 1.0  # times the two radii
BLOCKS_WITHIN = 0.35  # cosine from its way
OPPOSED = -0.3  # cosine between two ways
FURTHEST_RETREAT = 120  # radii
SIDE_STEPS = np.array([-1.3, 1.3, -2.0, 2.0, -3.0, 3.0])  # times the two radii
REFUGE_BERTH = 1.15  # times the radii, from the way and from those who stand
SPARE_SECONDS = 4.0  # beyond the walk to a refuge and back, after which it gives up waiting
RETURN_AFTER = 1.0  # seconds of being left in peace


@dataclass(frozen=True, eq=False)
class _Refuge:
    spot: Floats
    beside: Floats
    along: Floats
    walk: float


class Deadlocks:
    def __init__(self, count: int) -> None:
        self._until = np.zeros(count)
        self._beside, self._along = np.zeros((count, 3)), np.zeros((count, 2))
        """The point of the other's way that each has stepped aside from, and its direction."""

    def resolve(self, nav: Navigation, neighbours: NeighbourList, directions: Floats) -> Work[None]:
        """Let go those who have been passed, and untangle those who are stuck."""
        self._release(nav)
        paths, movers = nav.paths, list[int]()
        for stuck, blocker in _blocked_pairs(nav, neighbours, directions):
            if stuck in movers or blocker in movers:
                continue
            if choice := _who_yields(nav, stuck, blocker):
                row, to, refuge = choice
                paths.spot[row], paths.yields_to[row], paths.claimed[row] = refuge.spot, to, False
                self._beside[row], self._along[row] = refuge.beside, refuge.along
                slower = min(nav.bodies.speed[[row, to]])
                self._until[row] = nav.now + 2 * refuge.walk / slower + SPARE_SECONDS
                nav.bodies.forget_stalling(np.array([stuck, blocker]))
                movers.append(row)
        paths.stale[movers] = True
        rows = np.flatnonzero((paths.yields_to != NOBODY) & paths.stale)
        paths.stale[rows] = False
        yield from plan_to_points(nav, rows, paths.spot[rows])

    def _release(self, nav: Navigation) -> None:
        bodies, paths = nav.bodies, nav.paths
        rows = np.flatnonzero(paths.yields_to != NOBODY)
        other = paths.yields_to[rows]
        touch = bodies.radius[rows] + bodies.radius[other]
        beyond = (bodies.position[other] - self._beside[rows])[:, :2]
        passed = (dot(beyond, self._along[rows]) > touch / 2) & (length(beyond) < 6 * touch)
        stopped = paths.is_still[other] | (paths.yields_to[other] != NOBODY)
        rows = rows[passed | stopped | (nav.now > self._until[rows])]
        paths.yields_to[rows], paths.stale[rows] = NOBODY, True
        paths.stop(rows, bodies.position)


def return_to_marks(nav: Navigation, idle: Mask) -> Work[None]:
    """Send back those who were standing somewhere and had to make way."""
    bodies, paths = nav.bodies, nav.paths
    at_ease = paths.is_still & (nav.now - paths.last_going > RETURN_AFTER)
    is_due = at_ease | paths.stale
    rows = np.flatnonzero(idle & (is_due | ~paths.is_still))
    rows = rows[~nav.is_on_mark(rows)]
    gaps = flat_distance(paths.mark[rows, None], bodies.position) - bodies.radius
    gaps[np.arange(len(rows)), rows] = gaps[:, ~bodies.present] = np.inf
    gaps[np.abs(paths.mark[rows, None, 2] - bodies.position[:, 2]) > bodies.height] = np.inf
    taken = gaps <= bodies.radius[rows, None]
    # One who is on the way back gives up when another comes to stand there, or it would circle.
    paths.stop(rows[(taken & paths.is_still & ~bodies.kinematic).any(axis=1)], bodies.position)
    rows = rows[is_due[rows] & ~taken.any(axis=1)]
    paths.stale[idle] = False
    yield from plan_to_points(nav, rows, paths.mark[rows])


def _blocked_pairs(
    nav: Navigation, neighbours: NeighbourList, directions: Floats
) -> list[list[int]]:
    """Each stuck character with the nearest in front of it who is standing or coming at it."""
    bodies = nav.bodies
    stuck_ones = np.flatnonzero(bodies.stalled[neighbours.rows] > STALLED_FOR)
    rows = neighbours.rows[stuck_ones]
    _, clearance = nav.surface.settle(bodies.profile[rows], bodies.position[rows])
    in_the_open = clearance > 2.5 * bodies.radius[rows]
    stuck_ones = stuck_ones[~in_the_open | (bodies.stalled[rows] > STALLED_IN_THE_OPEN)]
    rows, others = neighbours.rows[stuck_ones], neighbours.others[stuck_ones]
    toward, distance = unit_and_length(
        bodies.position[others, :2] - bodies.position[rows, None, :2]
    )
    touch = bodies.radius[rows, None] + bodies.radius[others]
    blocks = neighbours.real[stuck_ones] & (distance < touch * (1 + BLOCKING_GAP))
    blocks &= dot(toward, directions[rows, None]) > BLOCKS_WITHIN
    standing = nav.paths.is_still[others]
    opposed = dot(directions[others], directions[rows, None]) < OPPOSED
    # Two whose ways cross can also hold each other up, when each is in front of the other.
    locked = (dot(toward, directions[others]) < 0) & (bodies.stalled[others] > LOCKED_FOR)
    # Two who each have a lane will slip past, and to back out would be to go against one.
    in_lanes = bodies.in_lane[rows, None] | bodies.in_lane[others]
    in_lanes &= np.minimum(bodies.stalled[rows, None], bodies.stalled[others]) < LOCKED_IN_LANES
    blocks &= standing | ((opposed | locked) & ~in_lanes)
    # Among those who are gathering, a latecomer settles for where it is.
    target = nav.aims.target
    gathering = nav.paths.claimed[rows, None] & (target[others] == target[rows, None])
    blocks &= ~gathering | locked
    nearest = np.where(blocks, distance, np.inf).argmin(axis=1)
    pairs = np.column_stack([rows, others[np.arange(len(rows)), nearest]])
    stuck: list[list[int]] = pairs[blocks.any(axis=1)].tolist()
    return stuck


def _who_yields(nav: Navigation, stuck: int, blocker: int) -> tuple[int, int, _Refuge] | None:
    """The one who gives way, whom to, and where."""
    yields_to, rank = nav.paths.yields_to, nav.bodies.rank
    # Someone who is backing out clears the way on behalf of whoever it is backing out for.
    stuck_for, blocker_for = (
        int(yields_to[row]) if yields_to[row] != NOBODY else row for row in (stuck, blocker)
    )
    if stuck_for == blocker_for:
        parked = nav.paths.is_still[blocker] and blocker != blocker_for
        choices = [(blocker, blocker_for)] if parked else []
    elif nav.paths.is_still[blocker]:
        choices = [(blocker, stuck_for)]
    elif rank[stuck_for] != rank[blocker_for]:
        choices = [(stuck, blocker_for), (blocker, stuck_for)]
    elif (stuck_for != stuck) != (blocker_for != blocker):
        choices = [(blocker, stuck_for) if stuck_for != stuck else (stuck, blocker_for)]
    elif stuck_for != stuck:
        choices = [(blocker, stuck_for) if stuck_for < blocker_for else (stuck, blocker_for)]
    else:
        choices = [(stuck, blocker), (blocker, stuck)]
    offers = [(row, to, refuge) for row, to in choices if (refuge := _find_refuge(nav, row, to))]
    # A lead gives way only where the extra has nowhere to go.
    return min(offers, key=lambda offer: (-rank[offer[1]], offer[2].walk), default=None)


def _find_refuge(nav: Navigation, row: int, other: int) -> _Refuge | None:
    """The nearest spot that is off the other's way, and that the other is not in front of."""
    bodies, surface, paths = nav.bodies, nav.surface, nav.paths
    profile, radius = nav.walker(row)
    touch = radius + bodies.radius[other]
    way = way_ahead(nav, other, FURTHEST_RETREAT * radius)
    along = unit(np.gradient(way[:, :2], axis=0))
    first = int(flat_distance(way, bodies.position[row]).argmin())
    station = np.repeat(np.arange(first, len(way)), len(SIDE_STEPS))
    offsets = left_of(along[station]) * np.resize(SIDE_STEPS, len(station))[:, None] * touch
    # Where the other's way ends in the narrows, the only refuge is further on.
    station = np.append(station, [len(way) - 1] * len(SIDE_STEPS))
    onward = unit((way[-1] - way[max(len(way) - 4, 0)])[:2])
    offsets = np.vstack([offsets, np.abs(SIDE_STEPS)[:, None] * touch * onward])

    profiles = np.full(len(station), profile)
    spots, clearance = surface.settle(
        profiles, shifted(way[station], offsets), bodies.height[row] / 2
    )
    good = (clearance >= radius) & (
        flat_distance(spots[:, None], way).min(axis=1) >= REFUGE_BERTH * touch
    )
    good &= flat_distance(spots, bodies.position[other]) >= 2 * touch
    yielding = nav.paths.yields_to != NOBODY
    taken = (yielding | paths.is_still) & (np.arange(len(bodies)) != row)
    taken &= bodies.present
    taken &= length(bodies.position - bodies.position[row]) < FURTHEST_RETREAT * radius
    room = length(spots[:, None] - paths.spot[taken]) - bodies.radius[taken]
    good &= room.min(axis=1, initial=np.inf) >= REFUGE_BERTH * radius
    good[good] = in_sight_of_one(surface, profile, radius * 0.9, way[station[good]], spots[good])
    if not good.any():
        return None
    walk = (
        np.maximum(
            distances_along(way)[station] - distances_along(way)[first],
            flat_distance(spots, bodies.position[row]),
        )
        + length(offsets) / 2
    )
    best = np.where(good, walk, np.inf).argmin()
    return _Refuge(spots[best], way[station[best]], along[station[best]], float(walk[best]))
