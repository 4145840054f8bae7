"""Finds the few pairs of bodies that may soon meet, among the many that are near each other."""

import numpy as np

from ...world.arrays import TINY, Floats, Ints, dot, length
from ...world.clock import STEP
from ...world.pairs import close_pairs
from ..bodies import Bodies
from .fliers import Airborne, Fliers, middles, velocities
from .limits import rows_of

LOOK_EVERY = 4  # steps, since the search costs more than the steering
MEETING_FORESIGHT = 1.2  # seconds before a meeting at which two begin to dodge
BERTH = 1.35  # times the two girths: how far apart they mean to pass
SWERVE_MARGIN = 0.1  # seconds of their speeds, for what they may do before the next look
STRIDE_MARGIN = 0.03  # the same, for those who look each time that they steer
OUTSIZE = 2.0  # times the usual reach; larger ones would coarsen the search for all
FEW_PAIRS, FEW_BODIES = 40_000, 4  # so few that to try them all is quickest
PAIRS_EACH, PAIRS_IN_ALL = 1, 6000  # how many are looked at, where there is a choice


class Lookout:
    def __init__(self) -> None:
        self.pairs: Ints = np.zeros((2, 0), dtype=int)
        self._notice = 0.0
        """How many seconds ahead it looks. In a large flock, that is less."""

    def look(self, bodies: Bodies, fliers: Fliers, air: Airborne) -> None:
        everyone, reach = np.arange(len(bodies)), fliers.reach
        middle, velocity = middles(bodies, everyone), velocities(bodies, everyone)
        speed = length(velocity)
        speed[air.rows] = np.maximum(speed.take(air.rows), length(air.preferred))
        is_own, is_small = np.zeros((2, len(bodies)), dtype=bool)
        is_own[air.rows] = True
        is_small[air.rows] = reach.take(air.rows) <= OUTSIZE * reach.take(air.rows).mean()

        pairs = [self._among(np.flatnonzero(is_small), middle, reach, speed)]
        for others in (bodies.present & ~is_own, is_own & ~is_small):
            if others.any():
                found = _between(
                    middle, air.rows, np.flatnonzero(others), reach + MEETING_FORESIGHT * speed
                )
                pairs.append(
                    found[:, is_small[found[0]] | ~is_own[found[1]] | (found[0] < found[1])]
                )
        one, other = found = np.hstack(pairs)

        offset, closing = (_differences(each, one, other) for each in (middle, velocity))
        when = np.clip(-dot(offset, closing) / (dot(closing, closing) + TINY), 0, MEETING_FORESIGHT)
        unseen = SWERVE_MARGIN if air.seconds < LOOK_EVERY * STEP else STRIDE_MARGIN
        berth = np.maximum(BERTH * fliers.girth + fliers.spine / 2, reach) + unseen * speed
        miss = length(offset + closing * when[:, None])
        self.pairs = found[:, miss < berth.take(one) + berth.take(other)]

    def _among(self, rows: Ints, middle: Floats, reach: Floats, speed: Floats) -> Ints:
        allowed = max(PAIRS_EACH * len(rows), PAIRS_IN_ALL)
        notice = max(self._notice, LOOK_EVERY * STEP / 2)
        notice = MEETING_FORESIGHT if len(rows) ** 2 < 2 * allowed else notice
        distance = 2 * (reach.take(rows).max() + notice * speed.take(rows).mean())
        found = np.array(close_pairs(rows_of(middle, rows), distance))
        self._notice = min(
            notice * min(np.cbrt(allowed / (found.shape[1] + 1)), 2), MEETING_FORESIGHT
        )
        return rows.take(found)


def _differences(values: Floats, one: Ints, other: Ints) -> Floats:
    values = (values - values[0]).astype(np.float32)
    return rows_of(values, other) - rows_of(values, one)


def _between(middle: Floats, own: Ints, others: Ints, sight: Floats) -> Ints:
    """Pairs of one from each of two sets that are within their two sights."""
    if len(own) * len(others) <= FEW_PAIRS or min(len(own), len(others)) <= FEW_BODIES:
        apart = length(middle[own, None] - middle[others])
        one, other = np.nonzero(apart < sight[own, None] + sight[others])
        return np.array([own[one], others[other]])
    both = np.concatenate([own, others])
    pairs = np.sort(close_pairs(middle[both], sight[own].mean() + sight[others].max()), axis=0)
    return both[pairs[:, (pairs[0] < len(own)) & (pairs[1] >= len(own))]]
