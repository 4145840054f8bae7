"""Those going the same way take turns: whoever is behind holds back, as in a zip."""

import numpy as np

from ..world.arrays import TINY, Floats, cross, direction_of, dot, length, unit
from .bodies import Bodies, Preferred
from .neighbours import Neighbours

SAME_QUEUE = 0.3  # cosine between two ways
QUEUE_GAP = 0.5  # seconds behind the one in front
MERGE_SECONDS = 1.5  # how far ahead two ways that join count as one queue
LEVEL_PEGGING = 0.25  # of the two radii; nearer level than this, identity decides who is first
NUDGE_AFTER = 3.0  # seconds, in case everyone is waiting for someone else
QUEUE_CREEP = 0.15  # of its speed, after that


def queuing_speed(bodies: Bodies, preferred: Preferred, neighbours: Neighbours) -> Floats:
    """The most speed at which each body leaves room for those who go before it."""
    others = neighbours.rows
    way = unit(preferred.velocity)
    offset = neighbours.offsets(bodies)
    touch = bodies.radius[:, None] + bodies.radius[others]
    lead = dot(offset, unit(way[:, None] + way[others]))
    senior = bodies.identity[others] < bodies.identity[:, None]
    goes_first = np.where(np.abs(lead) < LEVEL_PEGGING * touch, senior, lead > 0)
    goes_first &= bodies.rank[others] >= bodies.rank[:, None]
    goes_first &= neighbours.real & (dot(way[:, None], way[others]) > SAME_QUEUE)

    forward = direction_of(bodies.heading)[:, None]
    in_line = (dot(offset, forward) > 0) & (np.abs(cross(forward, offset)) < touch)
    closing = (way[:, None] - way[others]) * bodies.speed[:, None, None]
    when = np.clip(dot(offset, closing) / (dot(closing, closing) + TINY), 0, MERGE_SECONDS)
    merging = (when > 0) & (length(offset - closing * when[..., None]) < touch)
    limits = np.maximum(length(offset) - touch, 0) / QUEUE_GAP
    speed = np.where(goes_first & (in_line | merging), limits, np.inf).min(axis=1)
    return np.maximum(speed, QUEUE_CREEP * bodies.speed * (bodies.stalled > NUDGE_AFTER))
