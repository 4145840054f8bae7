"""How fast each member may go along its chosen line, and whom it may touch meanwhile."""

from dataclasses import dataclass

import numpy as np

from ...world.arrays import Floats, Ints, Mask, best_of_runs, run_starts
from ..limits import SLOWEST
from .agent_arrays import AgentArrays, at
from .anticipation import View

MEMBERS_GAP = 0.45  # seconds behind the one in front, which gives measured flows through doors
SHOULDERS = 0.88  # of the two radii: how closely one will brush past another
FELLOWS = 0.0  # cosine between two ways, above which one follows the other
KEEPING_UP = 0.3  # of the speed of the one in front, which it counts on
NUDGING = (0.6, 2.0)  # seconds of getting nowhere, from none of the nudge to all of it
NUDGE_SPEED = 0.22  # metres a second, for an adult
PRESSING_URGE = 2.0  # times the nudge, for one whose turn it is
SKIRTING = 0.6  # metres a second, for an adult, round someone who is standing
CAUGHT_AFTER = 1.0  # seconds of getting nowhere
IN_REACH = 0.15  # of the two radii: a gap that a shove could close before the next look


@dataclass(frozen=True, eq=False)
class InLine:
    """Pairs of a member and someone close by who is on its chosen line, in order of the member."""

    me: Ints
    other: Ints
    x: Floats
    y: Floats
    """From the one to the other."""
    along_x: Floats
    along_y: Floats
    free: Floats
    """How far it can go before they touch."""
    fellows: Mask
    """They are going the same way."""
    leads: Mask
    """Of two fellows who are making for one gap, it is the one in front."""


def in_line(agents: AgentArrays, view: View, line_x: Floats, line_y: Floats) -> InLine:
    c, me, other = agents, view.me, view.other
    x, y = at(c.x, other) - at(c.x, me), at(c.y, other) - at(c.y, me)
    along_x, along_y = at(line_x, me), at(line_y, me)
    ahead, aside = x * along_x + y * along_y, along_x * y - along_y * x
    touch = at(c.radius, me) + at(c.radius, other)
    kept = np.flatnonzero((ahead > 0) & (np.abs(aside) < SHOULDERS * touch))
    me, other = at(me, kept), at(other, kept)
    x, y, along_x, along_y = at(x, kept), at(y, kept), at(along_x, kept), at(along_y, kept)
    ahead, aside, touch = at(ahead, kept), at(aside, kept), at(touch, kept)
    free = np.maximum(ahead - np.sqrt(touch * touch - aside * aside), 0)
    my_x, my_y, their_x, their_y = (at(v, k) for k in (me, other) for v in (c.way_x, c.way_y))
    fellows = my_x * their_x + my_y * their_y > FELLOWS
    leads = fellows & (x * (my_x + their_x) + y * (my_y + their_y) < 0)
    return InLine(me, other, x, y, along_x, along_y, free, fellows, leads)


def headway(agents: AgentArrays, line: InLine, pressing: Ints) -> tuple[Floats, Mask]:
    """The most speed that leaves room to stop, and who is held up by someone standing."""
    c, me, other = agents, line.me, line.other
    receding = at(c.velocity_x, other) * line.along_x + at(c.velocity_y, other) * line.along_y
    limit = line.free / (MEMBERS_GAP * np.sqrt(at(c.space, me))) + KEEPING_UP * np.maximum(
        receding, 0
    )
    limit[line.leads | (at(c.rows, other) == at(c.quarry, me))] = np.inf
    urge = np.clip((at(c.stalled, me) - NUDGING[0]) / (NUDGING[1] - NUDGING[0]), 0, 1)
    urge[np.isin(me, pressing, kind="table")] = PRESSING_URGE
    nudges = ~line.fellows & ~at(c.kinematic, other)
    limit = np.maximum(limit, NUDGE_SPEED * urge * at(c.size, me) * nudges)

    most, is_blocked = np.full(c.members, np.inf, dtype=np.float32), np.zeros(c.members, dtype=bool)
    starts = run_starts(me)
    most[at(me, starts)] = np.minimum.reduceat(limit, starts)
    is_blocked[me[(at(c.preferred_speed, other) == 0) & (line.free < 2 * at(c.radius, me))]] = True
    return most, is_blocked


def skirting(agents: AgentArrays, line: InLine, lost: Floats) -> tuple[Floats, Floats]:
    """A velocity round the nearest who is standing in the way, for the speed lost to them.

    One who is caught between two who cannot give way keeps to the right of both.
    """
    c = agents
    pairs = np.flatnonzero((at(c.preferred_speed, line.other) == 0) & (at(lost, line.me) > 0))
    me, x, y, free = line.me[pairs], line.x[pairs], line.y[pairs], line.free[pairs]
    on_right = x * line.along_y[pairs] - y * line.along_x[pairs]
    is_caught = c.kinematic[line.other[pairs]] & (c.stalled[me] > CAUGHT_AFTER)
    is_caught &= free < c.radius[me]
    best = best_of_runs(me, np.where(is_caught, 2 + np.tanh(on_right), -free))
    me, x, y = me[best], x[best], y[best]
    speed = np.minimum(lost[me], SKIRTING * c.size[me]) / (np.hypot(x, y) + SLOWEST)
    leftward = np.copysign(speed, np.where(is_caught, -1, on_right)[best])
    round_x, round_y = np.zeros((2, agents.members), dtype=np.float32)
    round_x[me], round_y[me] = -y * leftward, x * leftward
    return round_x, round_y


def may_touch(agents: AgentArrays, view: View, seconds: float) -> tuple[Ints, Ints]:
    """Each pair, once, that could be in contact within some time."""
    c, me, other = agents, view.me, view.other
    x, y = at(c.x, other) - at(c.x, me), at(c.y, other) - at(c.y, me)
    distance = np.sqrt(x * x + y * y)
    closing = x * (at(c.velocity_x, me) - at(c.velocity_x, other))
    closing += y * (at(c.velocity_y, me) - at(c.velocity_y, other))
    gap = distance - (1 + IN_REACH) * (at(c.radius, me) + at(c.radius, other))
    near = np.flatnonzero(gap * distance <= np.maximum(closing, 0) * seconds)
    me, other = at(me, near), at(other, near)
    pairs = np.sort(np.minimum(me, other) * len(c.rows) + np.maximum(me, other))
    one, another = np.divmod(pairs.take(run_starts(pairs)), len(c.rows))
    return one, another
