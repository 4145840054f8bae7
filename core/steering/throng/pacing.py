"""How fast each member may go along its chosen line, and whom it may touch meanwhile."""

import numpy as np

from ...world.arrays import Floats, Ints, Mask, run_starts
from .company import Company, at
from .looking import View

TIME_GAP = 0.45  # seconds behind the one in front
SHOULDERS = 0.88  # of the two radii: how closely one will brush past another
SAME_WAY = 0.0  # cosine
KEEPING_UP = 0.3  # of the speed of the one in front, which it counts on
NUDGE = (0.6, 2.0)  # seconds of getting nowhere, from none of the nudge to all of it
NUDGE_SPEED = 0.22  # metres a second, for an adult
IN_REACH = 0.25  # of the two radii


def headway(company: Company, view: View, line_x: Floats, line_y: Floats) -> tuple[Floats, Mask]:
    """The most speed that leaves room to stop, and who is held up by someone standing."""
    c, me, other = company, view.me, view.other
    x, y = at(c.x, other) - at(c.x, me), at(c.y, other) - at(c.y, me)
    along_x, along_y = at(line_x, me), at(line_y, me)
    ahead, aside = x * along_x + y * along_y, along_x * y - along_y * x
    touch = at(c.radius, me) + at(c.radius, other)
    in_line = np.flatnonzero((ahead > 0) & (np.abs(aside) < SHOULDERS * touch))
    me, other, x, y, along_x, along_y, ahead, aside, touch = (
        at(values, in_line) for values in (me, other, x, y, along_x, along_y, ahead, aside, touch)
    )
    free = np.maximum(ahead - np.sqrt(touch * touch - aside * aside), 0)
    receding = at(c.velocity_x, other) * along_x + at(c.velocity_y, other) * along_y
    limit = free / (TIME_GAP * np.sqrt(at(c.space, me))) + KEEPING_UP * np.maximum(receding, 0)

    my_x, my_y, their_x, their_y = (at(v, k) for k in (me, other) for v in (c.way_x, c.way_y))
    fellows = my_x * their_x + my_y * their_y > SAME_WAY
    # Of two who are making for one gap, only the one behind holds back.
    limit[fellows & (x * (my_x + their_x) + y * (my_y + their_y) < 0)] = np.inf
    nudge = np.interp(at(c.stalled, me), NUDGE, (0, NUDGE_SPEED)) * at(c.size, me)
    limit = np.maximum(limit, nudge * (~fellows & ~at(c.given, other)))

    most, hemmed = np.full(c.members, np.inf, dtype=np.float32), np.zeros(c.members, dtype=bool)
    starts = run_starts(me)
    most[at(me, starts)] = np.minimum.reduceat(limit, starts)
    hemmed[me[(at(c.wished, other) == 0) & (free < touch)]] = True
    return most, hemmed


def may_touch(company: Company, view: View, seconds: float) -> tuple[Ints, Ints]:
    """Each pair, once, that could be in contact within some time."""
    c, me, other = company, view.me, view.other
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
