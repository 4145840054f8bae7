"""How far it is from everywhere to the nearest of some starts: the eikonal equation on a grid."""

import numpy as np

from ..world.arrays import Floats, Ints
from ..world.work import Work

LEAST_SHARE_GAINED = 0.04  # of a usual stride; a smaller gain is not passed on
BAND = 3.0  # usual strides; what is further than this behind the nearest waits its turn
ROUNDS_PER_BREATH = 100


def flood(
    distance: Floats, neighbours: Ints, stride: Floats, usual: float, furthest: float = np.inf
) -> Work[None]:
    """Fill in `distance` outwards from its finite values, a front at a time.

    `neighbours` is by side and node, with sides along x and y in turn. Both have one more node
    than `stride`, what it costs to cross each, and that one stands for no node.
    """
    count = len(stride)
    around_each = np.ascontiguousarray(neighbours.T)
    pending = np.flatnonzero(np.isfinite(distance))
    is_pending, ticket = np.isfinite(distance), np.zeros(count + 1, dtype=np.intp)
    rounds = 0
    while len(pending):
        reached = distance.take(pending)
        if (nearest := reached.min()) > furthest:
            break
        due = reached <= nearest + BAND * usual
        front, pending = pending[due], pending[~due]
        is_pending[front] = False
        nodes = around_each.take(front, axis=0).ravel()
        # Of several tickets written for one node only one stays, which is quicker than a sort.
        tickets = np.arange(len(nodes))
        ticket[nodes], ticket[count] = tickets, -1
        nodes = nodes[ticket.take(nodes) == tickets]
        around = distance.take(around_each.take(nodes, axis=0).T)
        offer, known = _offer(around, stride.take(nodes)), distance.take(nodes)
        distance[nodes] = np.minimum(known, offer)
        fresh = nodes[(offer < known - LEAST_SHARE_GAINED * usual) & ~is_pending.take(nodes)]
        is_pending[fresh] = True
        pending = np.concatenate([pending, fresh])
        rounds += 1
        if rounds % ROUNDS_PER_BREATH == 0:
            yield None


def _offer(around: Floats, stride: Floats) -> Floats:
    across_x, across_y = around.reshape(len(around) // 2, 2, -1).min(axis=0)
    lesser = np.minimum(across_x, across_y)
    with np.errstate(invalid="ignore"):
        lag = np.fmin(np.abs(across_x - across_y), stride)
    return lesser + (lag + np.sqrt(2 * stride * stride - lag * lag)) / 2
