"""Keeps fliers clear of each other, and of walkers and heroes."""

import numpy as np

from ...nav.air.closest import between_segments
from ...world.arrays import TINY, Floats, Ints, dot, length, limit_length, unit_and_length
from ...world.stage import STEP
from ..bodies import Bodies, Wishes
from ..pairs import close_pairs
from .fliers import Airborne, Fliers, forward_of, middles, vectors

LOOK_EVERY = 4  # steps
FORESIGHT = 1.2  # seconds
SOONEST = 0.3  # seconds in which it means to get out of the way
BERTH = 1.35  # times the two girths
KEEP_RIGHT = 0.15  # of the berth
CLOSING_SECONDS = 0.3
SWERVE_MARGIN = 0.1  # seconds of their speeds, for what they may do before the next look
LARGE = 2.0  # times the usual size
FEW_PAIRS = 40_000  # so few that to try them all is quickest
PAIRS_EACH, PAIRS_IN_ALL = 2, 6000  # how many are looked at
SOFTNESS = 0.04  # of the two girths: an overlap that is left alone
PARTING_ROUNDS = 3


class Encounters:
    """The pairs that may soon meet. The first of each is aloft."""

    def __init__(self, bodies: Bodies, fliers: Fliers, air: Airborne, step: int) -> None:
        if step % LOOK_EVERY == 0:
            fliers.pairs = _find_pairs(bodies, fliers, air)
        self._place = np.full(len(bodies), len(air.rows))
        self._place[air.rows] = np.arange(len(air.rows))
        one, other = fliers.pairs
        kept = (self._place[one] < len(air.rows)) & bodies.present[other]
        self._rows = np.array([one[kept], other[kept]])
        self._places = self._place[self._rows]
        self._flies = self._places < len(air.rows)
        self._count = len(air.rows)

        rows = self._rows.ravel()
        shape = 2, len(rows) // 2, 3
        girth, spine = _capsules(bodies, fliers, rows)
        self._girth, self._spine = girth.reshape(shape[:2]), spine.reshape(shape)
        self._middle = middles(bodies, rows).reshape(shape)
        self._velocity = _velocities(bodies, rows).reshape(shape)

    def dodge(self, air: Airborne, wishes: Wishes) -> None:
        """Turn wishes aside from whoever they would soon lead into."""
        if not self._rows.size:
            return
        wish = self._either(air.wish, self._velocity)
        # Halfway between what they do and what they want, so that a dodge does not undo itself.
        course = (wish + self._velocity) / 2
        offset, closing = self._middle[1] - self._middle[0], course[0] - course[1]
        when = dot(offset, closing) / (dot(closing, closing) + TINY)
        lasts = self._either(air.remaining, np.inf) / (length(course) + TINY)
        soon = np.clip(when, 0, np.minimum(FORESIGHT, lasts.max(axis=0)))
        miss = offset - closing * soon[:, None]
        berth = BERTH * self._girth.sum(axis=0)
        right = unit_and_length(vectors(closing[:, 1], -closing[:, 0], closing[:, 2] / 9))[0]
        passing = offset - closing * np.maximum(when, 0)[:, None]
        aside = unit_and_length(right * (KEEP_RIGHT * berth)[:, None] - passing)[0]
        berth = berth + np.abs(dot(self._spine, aside)).sum(axis=0)
        lack = np.maximum(berth - length(miss), 0) * (when > 0)
        swerve = aside * (2 * lack / np.maximum(when, SOONEST))[:, None]

        heeds = wishes.quarry[self._rows] != self._rows[::-1]
        shares = self._shares(length(wish))
        swerves = self._summed(swerve, shares * heeds)
        air.wish += limit_length(swerves, np.maximum(length(air.wish), air.cruise))

    def hold_back(self, velocity: Floats) -> None:
        """Take from velocities as much as would close on someone too fast."""
        if not self._rows.size:
            return
        toward, gap = self._gaps(self._middle)
        own = self._either(velocity, self._velocity)
        closing, girths = own[0] - own[1], self._girth.sum(axis=0)
        excess = dot(closing, toward) - gap / CLOSING_SECONDS
        # Two who will pass each other need not slow down for it.
        sine = np.sqrt(np.maximum(1 - dot(unit_and_length(closing)[0], toward) ** 2, 0))
        excess *= np.clip((BERTH - sine * (gap + girths) / girths) / (BERTH - 1), 0, 1) ** 2
        velocity += self._summed(
            -toward * np.maximum(excess, 0)[:, None], self._shares(length(own))
        )

    def part(self, air: Airborne, moves: Floats) -> None:
        """Change moves so that no two bodies end up in each other."""
        shares = self._shares(length(self._velocity) + STEP)
        for _ in range(PARTING_ROUNDS if self._rows.size else 0):
            toward, gap = self._gaps(self._middle + self._either(moves, 0.0))
            overlap = np.maximum(-gap - SOFTNESS * self._girth.sum(axis=0), 0)
            if not overlap.any():
                break
            moves += self._summed(-toward * overlap[:, None], shares)

    def _gaps(self, middle: Floats) -> tuple[Floats, Floats]:
        tails, spans = middle - self._spine, 2 * self._spine
        mine, theirs = between_segments(tails[0], spans[0], tails[1], spans[1])
        offset = tails[1] + spans[1] * theirs[:, None] - tails[0] - spans[0] * mine[:, None]
        offset[:, 2] += TINY  # two in the very same place must part somehow
        toward, distance = unit_and_length(offset)
        return toward, distance - self._girth.sum(axis=0)

    def _either(self, of_airborne: Floats, of_others: Floats | float) -> Floats:
        """For both of each pair, from one array or the other."""
        flies = self._flies if of_airborne.ndim == 1 else self._flies[..., None]
        return np.where(flies, of_airborne[np.minimum(self._places, self._count - 1)], of_others)

    def _shares(self, speeds: Floats) -> Floats:
        """The small and the quick give way to the large and the still."""
        readiness = (speeds + TINY) / self._girth**2 * self._flies
        return readiness / readiness.sum(axis=0)

    def _summed(self, pushes: Floats, shares: Floats) -> Floats:
        """For each who is aloft: its share of pushes that point away from a pair's second."""
        places, signed = self._places.ravel(), shares * np.array([[1], [-1]])
        sums = [np.bincount(places, (signed * axis).ravel(), self._count + 1) for axis in pushes.T]
        return vectors(*(each[:-1] for each in sums))


def _capsules(bodies: Bodies, fliers: Fliers, rows: Ints) -> tuple[Floats, Floats]:
    """Each body's radius, and the way from its middle to one end. A walker's is upright."""
    aloft, radius = bodies.aloft[rows], bodies.radius[rows]
    spread = np.where(bodies.given[rows], 1, fliers.spread[rows])
    spine = forward_of(bodies.heading[rows], bodies.pitch[rows])
    spine *= (fliers.spine[rows] * spread * aloft)[:, None]
    spine[:, 2] += np.maximum(bodies.height[rows] / 2 - radius, 0) * ~aloft
    return radius + (fliers.girth[rows] - radius) * spread * aloft, spine


def _velocities(bodies: Bodies, rows: Ints) -> Floats:
    flat = bodies.velocity.take(rows, axis=0)
    return vectors(flat[:, 0], flat[:, 1], bodies.climb.take(rows))


def _find_pairs(bodies: Bodies, fliers: Fliers, air: Airborne) -> tuple[Ints, Ints]:
    everyone = np.arange(len(bodies))
    middle, velocity, reach = middles(bodies, everyone), _velocities(bodies, everyone), fliers.reach
    speed, flying = length(velocity), fliers.flying(bodies)
    speed[air.rows] = np.maximum(speed[air.rows], length(air.wish))
    small = flying & (reach <= LARGE * np.median(reach[air.rows]))

    rows = np.flatnonzero(small)
    allowed = max(PAIRS_EACH * len(rows), PAIRS_IN_ALL)
    notice = FORESIGHT if len(rows) ** 2 < 2 * allowed else max(fliers.notice, LOOK_EVERY * STEP)
    first, second = close_pairs(middle[rows], 2 * (reach[rows].max() + notice * speed[rows].mean()))
    fliers.notice = min(notice * min(np.cbrt(allowed / (len(first) + 1)), 2), FORESIGHT)
    pairs = [(rows[first], rows[second])]
    for own, others in ((air.rows, bodies.present & ~flying), (air.rows, flying & ~small)):
        if others.any():
            sight = reach + FORESIGHT * speed
            one, other = _between(middle, own, np.flatnonzero(others), sight)
            once = small[one] | ~flying[other] | (one < other)
            pairs.append((one[once], other[once]))
    one, other = (np.concatenate(side) for side in zip(*pairs, strict=True))

    offset = middle.take(other, axis=0) - middle.take(one, axis=0)
    closing = velocity.take(one, axis=0) - velocity.take(other, axis=0)
    when = np.clip(dot(offset, closing) / (dot(closing, closing) + TINY), 0, FORESIGHT)
    berth = BERTH * reach + SWERVE_MARGIN * speed
    threatens = length(offset - closing * when[:, None]) < berth[one] + berth[other]
    return one[threatens], other[threatens]


def _between(middle: Floats, own: Ints, others: Ints, sight: Floats) -> tuple[Ints, Ints]:
    """Pairs of one from each of two sets that are within their two sights."""
    if len(own) * len(others) <= FEW_PAIRS or min(len(own), len(others)) <= 2 * PAIRS_EACH:
        apart = length(middle[own, None] - middle[others])
        one, other = np.nonzero(apart < sight[own, None] + sight[others])
        return own[one], others[other]
    both = np.concatenate([own, others])
    pairs = np.sort(close_pairs(middle[both], sight[own].mean() + sight[others].max()), axis=0)
    one, other = pairs[:, (pairs[0] < len(own)) & (pairs[1] >= len(own))]
    return both[one], both[other]
