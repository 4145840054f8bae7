"""Those going the same way take turns: whoever is behind holds back, as in a zip."""

import numpy as np

from ..world.arrays import TINY, Floats, cross, direction_of, dot, length, unit
from .bodies import Bodies, Preferred
from .neighbours import Neighbours

SAME_WAY = 0.3  # cosine
TIME_GAP = 0.5  # seconds behind the one in front
MERGE_SECONDS = 1.5
ABREAST = 0.25  # of the two radii; nearer level than this, identity decides who goes first
NUDGE_AFTER = 3.0  # seconds, in case everyone is waiting for someone else
NUDGE = 0.15  # of its speed


def queuing_speed(bodies: Bodies, preferred: Preferred, neighbours: Neighbours) -> Floats:
    """The most speed at which each body leaves room for those who go before it."""
    others = neighbours.rows
    way = unit(preferred.velocity)
    offset = neighbours.offsets(bodies.position)
    touch = bodies.radius[:, None] + bodies.radius[others]
    lead = dot(offset, unit(way[:, None] + way[others]))
    senior = bodies.identity[others] < bodies.identity[:, None]
    goes_first = np.where(np.abs(lead) < ABREAST * touch, senior, lead > 0)
    goes_first &= bodies.rank[others] >= bodies.rank[:, None]
    goes_first &= neighbours.real & (dot(way[:, None], way[others]) > SAME_WAY)

    forward = direction_of(bodies.heading)[:, None]
    in_line = (dot(offset, forward) > 0) & (np.abs(cross(forward, offset)) < touch)
    closing = (way[:, None] - way[others]) * bodies.speed[:, None, None]
    when = np.clip(dot(offset, closing) / (dot(closing, closing) + TINY), 0, MERGE_SECONDS)
    merging = (when > 0) & (length(offset - closing * when[..., None]) < touch)
    limits = np.maximum(length(offset) - touch, 0) / TIME_GAP
    speed = np.where(goes_first & (in_line | merging), limits, np.inf).min(axis=1)
    return np.maximum(speed, NUDGE * bodies.speed * (bodies.stalled > NUDGE_AFTER))
