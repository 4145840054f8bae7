"""The wave that runs round a stand, clockwise as most do (Farkas, Helbing and Vicsek 2002)."""

import numpy as np

from ...orders.view import View
from ...world.arrays import TINY, Floats, Ints, angle_of, direction_of, dot, left_of, length
from ...world.clips import NO_CLIP
from ...world.clock import STEP
from ...world.crowds import CLIP_DELAY
from .words import WAVING

ONE_WAY = 0.95  # how well the headings of a straight stand agree
LASTS = WAVING.keys.seconds + CLIP_DELAY * STEP
REST = 1.0  # seconds between two laps, at least


class Wave:
    def __init__(self, view: View, rows: Ints, source: Floats | None, speed: float) -> None:
        """At a speed of zero, it is everywhere at once."""
        bodies = view.bodies
        metres, lap = _round_the_stand(bodies.position[rows], bodies.heading[rows], source)
        self._delay = np.zeros(len(bodies))
        self._delay[rows] = metres / speed if speed else 0
        self._period = max(lap / speed if speed else 0, LASTS + REST)

    def seconds(self, rows: Ints, laps: int) -> Floats:
        """Until each has played its part for the last time."""
        return self._delay[rows] + (laps - 1) * self._period + LASTS

    def gestures(self, view: View, rows: Ints, begun: Floats) -> Ints:
        """Of some who have been waiting for it since some seconds."""
        since = view.now - begun - self._delay[rows]
        is_up = (since >= 0) & (since % self._period < LASTS)
        return np.where(is_up, view.log.purpose(WAVING.name), NO_CLIP)


def _round_the_stand(
    points: Floats, heading: Floats, source: Floats | None
) -> tuple[Floats, float]:
    """How far each is from a source, or else from the stand's end, and the length of a lap."""
    count, flat = len(points), points[:, :2]
    sides = left_of(direction_of(heading))
    starts = flat if source is None else np.vstack([flat, source[:2]])
    if length(side := sides.mean(axis=0)) > ONE_WAY:
        along = dot(starts, side)
        lap = float(np.ptp(along[:count])) + TINY
        along = np.clip(along - along[:count].min(), 0, lap - TINY)
        return (along[:count] - (0 if source is None else along[-1] % (lap - TINY / 2))) % lap, lap
    focus = np.linalg.lstsq(sides, dot(sides, flat), rcond=None)[0]
    angles, radius = -angle_of(starts - focus), float(length(flat - focus).mean())
    ordered = np.sort(angles[:count])
    after_the_gap = ordered[np.diff(ordered, prepend=ordered[-1] - 2 * np.pi).argmax()]
    turned = (angles[:count] - (after_the_gap if source is None else angles[-1])) % (2 * np.pi)
    return turned * radius, float(turned.max()) * radius
