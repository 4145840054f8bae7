"""What each member makes of those ahead: how dense they are, and how to pass them."""

from dataclasses import dataclass

import numpy as np

from ...world.arrays import Floats, Ints, run_starts
from ..avoidance import BUMP_REACTION
from ..limits import SLOWEST
from .agent_arrays import AgentArrays, at

WATCHED_AHEAD = 0.45  # of its sight, from a member to the middle of what it watches
BATCH = 2048  # members at a time, so that the arrays of pairs stay in the processor's cache
CLOSE_BY = 0.3  # of the two radii, beyond what it will walk in the time gap
CLOSE_SECONDS = 0.6  # that time gap, with a look to spare
SAME_FLOOR = 0.8  # of a body's height: any further above or below, and two cannot meet
OUTSIDER_NOTICE = 2.5  # seconds of the travel of someone who is not a member

MEMBERS_SPACE = 0.3  # of the two radii together; crowds stand closer than singles
MORE_FOR_HERO = 0.4  # of the same
PASSING_BIAS = 0.12  # of the two radii: how far off centre a meeting must be to pass on the left
SIDESTEP_HORIZON = 4.0  # seconds, beyond which a meeting is ignored
SIDESTEP_SHARE = 0.8  # of what two who meet need: over half, in case the other does less
DEFERRING_SHARE = np.float32(1.5)  # the same for a hero or a lead, with some to spare
TOO_CLOSE = 0.6  # of the two radii together: the gap within which neighbours drift apart
SPREADING = 0.35  # how strongly it drifts from the side that is more crowded
FILING = 1.2  # the same, from the side where more are coming at it
ONCOMING_DISCOUNT = 0.8  # how much less those coming the other way slow it: they will soon be gone
BEARING_RIGHT = 0.12  # a drift to the right, which breaks the tie when they are dead ahead
DRIFTING_APART = 0.8  # metres a second for each metre too close


@dataclass(frozen=True, eq=False)
class View:
    density: Floats
    """In two rows: of all whom it sees, and of those who slow it."""
    dodge_x: Floats
    dodge_y: Floats
    """What it would add to its velocity so as to pass everyone."""
    me: Ints
    other: Ints
    """Pairs of a member and anyone close by, in order of the member."""


def look(agents: AgentArrays) -> View:
    count, c = agents.members, agents
    ahead = WATCHED_AHEAD * c.sight
    middle_x, middle_y = c.x + ahead * c.way_x, c.y + ahead * c.way_y
    storeyed = bool(np.ptp(c.z) > SAME_FLOOR * c.height.min())
    watchers, watched = _watching_outsiders(agents)
    totals, close = np.zeros((4, count), dtype=np.float32), []
    for first in range(0, count, BATCH):
        batch = slice(first, min(first + BATCH, count))
        me, other = c.grid.within(middle_x[batch], middle_y[batch], c.sight[batch])
        me += first
        mine = (watchers >= first) & (watchers < batch.stop)
        if mine.any():
            me, other = np.append(me, watchers[mine]), np.append(other, watched[mine])
            order = np.argsort(me, kind="stable")
            me, other = at(me, order), at(other, order)
        if storeyed:
            rise = at(c.z, other) - at(c.z, me)
            level = np.flatnonzero(
                (rise < SAME_FLOOR * at(c.height, me)) & (-rise < SAME_FLOOR * at(c.height, other))
            )
            me, other = at(me, level), at(other, level)
        totals[:, batch], near = _weigh(agents, me, other, batch)
        close.append((at(me, near), at(other, near)))
    density, (dodge_x, dodge_y) = totals[:2], totals[2:]
    density *= (2 / np.pi) * (c.size / c.sight)[:count] ** 2
    return View(density, dodge_x, dodge_y, *map(np.concatenate, zip(*close, strict=True)))


def _watching_outsiders(agents: AgentArrays) -> tuple[Ints, Ints]:
    """Heroes and single agents may be large or fast, so each finds the members who must mind it."""
    c, outside = agents, slice(agents.members, None)
    if len(c.rows) == c.members:
        return np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.intp)
    lead_x, lead_y = (OUTSIDER_NOTICE / 2 * v[outside] for v in (c.velocity_x, c.velocity_y))
    reach = np.hypot(lead_x, lead_y) + c.radius[outside] + c.sight[: c.members].max()
    outsider, member = c.grid.within(c.x[outside] + lead_x, c.y[outside] + lead_y, reach)
    return member, outsider + c.members


def _weigh(agents: AgentArrays, me: Ints, other: Ints, batch: slice) -> tuple[list[Floats], Ints]:
    """For each of a batch, the weight of those it sees and its dodge; and the close pairs.

    The pairs come in order of the member.
    """
    c = agents
    x, y = at(c.x, other) - at(c.x, me), at(c.y, other) - at(c.y, me)
    way_x, way_y, pace = at(c.way_x, me), at(c.way_y, me), at(c.pace, me)
    sight, touch = at(c.sight, me), at(c.radius, me) + at(c.radius, other)
    squared, ahead = x * x + y * y, x * way_x + y * way_y
    off_centre = (squared - 2 * WATCHED_AHEAD * sight * ahead) / sight**2
    weight = np.maximum(1 - WATCHED_AHEAD**2 - off_centre, 0)
    if np.ptp(c.rank):  # a lead counts on extras to clear its way
        weight *= at(c.rank, other) >= at(c.rank, me)

    closing_x = way_x * pace - at(c.expected_x, other)
    closing_y = way_y * pace - at(c.expected_y, other)
    approach, miss = x * closing_x + y * closing_y, closing_x * y - closing_y * x
    rate = np.sqrt(closing_x * closing_x + closing_y * closing_y)
    seen = (weight > 0) | (other >= c.members)
    widest = 1 + PASSING_BIAS + MEMBERS_SPACE * float(c.space[batch].max())
    widest += MORE_FOR_HERO * (len(c.rows) > c.members)
    meeting = np.flatnonzero(seen & (approach > 0) & (np.abs(miss) < widest * touch * rate))
    rate = at(rate, meeting) + SLOWEST
    approach, miss = at(approach, meeting) / rate, at(miss, meeting) / rate
    dodge = _sidestep(
        c, at(me, meeting), at(other, meeting), at(touch, meeting), approach, miss, rate
    )
    reach = touch * (1 + CLOSE_BY) + CLOSE_SECONDS * pace
    near = np.flatnonzero((squared < reach * reach) & (me != other))

    elbow = _elbow(c, at(me, near), at(x, near), at(y, near), at(touch, near))
    # It drifts to where it is less crowded, and above all to where fewer are coming the other way.
    against = np.maximum(-way_x * at(c.way_x, other) - way_y * at(c.way_y, other), 0) * weight
    oncoming = weight * (closing_x * way_x + closing_y * way_y)
    pressure = (SPREADING * pace * weight + FILING * oncoming) * (way_x * y - way_y * x) / sight
    pressure += BEARING_RIGHT * np.maximum(oncoming - weight * pace, 0)

    crowding, against, pressure = _totals(me, batch, weight, against, pressure)
    [leftward] = _totals(at(me, near), batch, elbow)
    leftward -= pressure * ~c.in_lane[batch] * (c.size[batch] / c.sight[batch]) ** 2
    dodge /= rate
    dodge_x, dodge_y = _totals(
        at(me, meeting), batch, -dodge * at(closing_y, meeting), dodge * at(closing_x, meeting)
    )
    return [
        crowding,
        crowding - ONCOMING_DISCOUNT * against,
        dodge_x - leftward * c.way_y[batch],
        dodge_y + leftward * c.way_x[batch],
    ], near


def _totals(me: Ints, batch: slice, *columns: Floats) -> Floats:
    """By column and member of a batch, the sums over its pairs."""
    starts = run_starts(me)
    own = at(me, starts) - batch.start
    totals = np.zeros((len(columns), batch.stop - batch.start), dtype=np.float32)
    for total, column in zip(totals, columns, strict=True):
        total[own] = np.add.reduceat(column, starts)
    return totals


def _sidestep(
    c: AgentArrays,
    me: Ints,
    other: Ints,
    touch: Floats,
    approach: Floats,
    miss: Floats,
    rate: Floats,
) -> Floats:
    """How fast to move to the left of the course on which two are closing, so as to clear."""
    is_hero = at(c.kinematic, other)
    comfort = touch * (1 + MEMBERS_SPACE * at(c.space, me) + np.float32(MORE_FOR_HERO) * is_hero)
    miss = miss + PASSING_BIAS * touch
    gap = np.maximum(approach - touch, 0)
    seconds = gap / rate
    needed = np.maximum(comfort - np.abs(miss), 0) / (seconds + BUMP_REACTION)
    # Someone who is standing leaves it to a member of its rank to go round, but to nobody else.
    defers = is_hero | (at(c.rank, other) > at(c.rank, me))
    minds = (defers | (other >= c.members)) & (at(c.preferred_speed, me) == 0)
    minds |= gap < at(c.remaining, me)
    minds &= at(c.rows, other) != at(c.quarry, me)
    urgency = np.maximum(1 - seconds / SIDESTEP_HORIZON, 0) * minds
    return -np.copysign(needed * urgency * np.where(defers, DEFERRING_SHARE, SIDESTEP_SHARE), miss)


def _elbow(c: AgentArrays, me: Ints, x: Floats, y: Floats, touch: Floats) -> Floats:
    """How fast to drift left, away from someone who is too close for comfort."""
    distance = np.sqrt(x * x + y * y) + SLOWEST
    on_left = (at(c.way_x, me) * y - at(c.way_y, me) * x) / distance
    crowding = np.maximum(touch * (1 + TOO_CLOSE * at(c.space, me)) - distance, 0)
    return -DRIFTING_APART * crowding * on_left * np.minimum(at(c.pace, me), 1)
