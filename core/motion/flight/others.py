"""Keeps fliers clear of each other, and of walkers and heroes."""

import numpy as np

from ...nav.air.closest import between_segments
from ...world.arrays import TINY, Floats, Ints, dot, length, limit_length, unit, unit_and_length
from ..bodies import Bodies, Preferred
from .fliers import Airborne, Fliers, capsules, middles, vectors, velocities
from .limits import rows_of
from .lookout import BERTH, MEETING_FORESIGHT

DODGE_SECONDS = 0.5  # the least in which it means to get out of the way
HARDEST_DODGE = 0.7  # of its speed, so that it still gets on
PASSING_BIAS = 0.15  # of the berth, to the right, so that two who meet head on take sides
TILT_OF_RIGHT = 1 / 9  # so that two who meet straight up and down have a side to take
PASSING_LEVELS = 5  # by which two choose who goes over, so that a closing ring of them opens
OVER_OR_UNDER = 0.125  # of the bias, for each level between them
CLOSING_SECONDS = 0.3  # the least in which two may use up the gap between them
CUSHION = 0.25  # of the two girths, which they try to keep between them
PRESSED = 0.75  # of the two girths; to turn from one further off would be to flee it, not dodge it
LEAST_SWING = 0.1  # of the turn that it wants, so that nobody is locked in by its neighbours
SOFTNESS = 0.16  # of the two girths: an overlap that is left alone
PARTING_SLACK = 0.01  # of the two girths, so that parting them comes to an end
PARTING_ROUNDS = 8  # each passes a shove on to one more neighbour
UNMOVED = 0.04  # metres a second, so that of two who are still either can be pushed


class Encounters:
    """Pairs that may soon meet, the first of each being one of the airborne.

    Arrays are by side, first or second, and then by pair.
    """

    def __init__(self, bodies: Bodies, fliers: Fliers, air: Airborne, pairs: Ints) -> None:
        place = np.full(len(bodies), len(air.rows))
        place[air.rows] = np.arange(len(air.rows))
        kept = (place.take(pairs[0]) < len(air.rows)) & bodies.present.take(pairs[1])
        self._rows, self._count = pairs.compress(kept, axis=1), len(air.rows)
        self._all: Ints = np.arange(self._rows.shape[1])
        self._places = place.take(self._rows)
        self._among_airborne = np.minimum(self._places, self._count - 1)
        self._is_other = np.flatnonzero(self._places[1] == self._count)
        levels = bodies.identity.take(self._rows) % PASSING_LEVELS
        self._levels_above = levels[0] - levels[1]
        rows = self._rows.ravel()
        girth, spine = capsules(bodies, fliers, rows)
        girth, self._spine = girth.reshape(2, -1), _by_side(spine)
        self._girths, self._velocity = girth.sum(axis=0), _by_side(velocities(bodies, rows))
        self._readiness = fliers.flying(bodies).take(self._rows) / girth**2
        first, second = _by_side(middles(bodies, rows))
        self._offset = second - first
        self._toward, distance, self._nearest = _between_spines(self._offset, *self._spine)
        self._gap = distance - self._girths

    def dodge(self, air: Airborne, preferred: Preferred) -> Floats:
        """What to add to preferred velocities, to miss whoever they would soon lead into."""
        wanted = self._both(air.preferred, self._velocity[1])
        # Halfway between what they do and what they want, so that a dodge does not undo itself.
        course = [(want + real) / 2 for want, real in zip(wanted, self._velocity, strict=True)]
        offset, closing = self._offset, course[0] - course[1]
        when = dot(offset, closing) / (dot(closing, closing) + TINY)
        remaining = np.append(air.remaining, np.inf).take(self._places)
        lasts = remaining / (np.array([length(each) for each in course]) + TINY)
        soon = np.clip(when, 0, np.minimum(MEETING_FORESIGHT, lasts.max(axis=0)))
        berth = BERTH * self._girths
        bias = unit(vectors(closing[:, 1], -closing[:, 0], closing[:, 2] * TILT_OF_RIGHT))
        bias[:, 2] += OVER_OR_UNDER * self._levels_above
        passing = offset - closing * np.maximum(when, 0)[:, None]
        aside = unit(bias * (PASSING_BIAS * berth)[:, None] - passing)
        berth += np.abs(dot(self._spine[0], aside)) + np.abs(dot(self._spine[1], aside))
        lack = np.maximum(berth - length(offset - closing * soon[:, None]), 0) * (when > 0)
        swerve = aside * (2 * lack / np.maximum(when, DODGE_SECONDS))[:, None]

        heeds = preferred.quarry.take(self._rows) != self._rows[::-1]
        swerves = self._summed(self._all, swerve, self._shares(self._all, wanted) * heeds)
        return limit_length(swerves, HARDEST_DODGE * np.maximum(length(air.preferred), air.cruise))

    def room_to_swing(self, air: Airborne, forward: Floats) -> Floats:
        """How much of a turn each can make without sweeping its nose or tail into another."""
        turned = self._both(forward * air.spine[:, None], self._spine[1])
        room = np.maximum(self._gap + SOFTNESS * self._girths, 0) * (air.seconds / CLOSING_SECONDS)
        share = np.ones(self._count + 1)
        for side, sign in enumerate((1, -1)):
            swept = sign * self._nearest[side] * dot(turned[side] - self._spine[side], self._toward)
            tight = np.flatnonzero(swept > room)
            np.minimum.at(share, self._places[side, tight], room[tight] / swept[tight])
        return np.maximum(share[:-1], LEAST_SWING)

    def hold_back(self, velocity: Floats, within: float = np.inf) -> None:
        """Take from velocities as much as would close too fast on someone within so many girths."""
        own = self._both(velocity, self._velocity[1])
        approach = dot(own[0] - own[1], self._toward)
        allowed = (self._gap - CUSHION * self._girths) / CLOSING_SECONDS
        pairs = np.flatnonzero(
            (np.maximum(approach, 0) > allowed) & (self._gap < within * self._girths)
        )
        if not len(pairs):
            return
        own, approach = [rows_of(each, pairs) for each in own], approach[pairs]
        cosine = approach / np.maximum(length(own[0] - own[1]), TINY)
        # Two who will pass each other need not slow down for it.
        miss = np.sqrt(np.maximum(1 - cosine**2, 0)) * (1 + self._gap[pairs] / self._girths[pairs])
        squarely = np.clip((BERTH - miss) / (BERTH - 1), 0, 1) ** 2
        excess = np.maximum(approach * squarely - allowed[pairs], 0)
        pushes = rows_of(self._toward, pairs) * -excess[:, None]
        velocity += self._summed(pairs, pushes, self._shares(pairs, own))

    def part(self, air: Airborne, moves: Floats, forward: Floats) -> None:
        """Change moves so that no two bodies end up in each other, or pass through on the way."""
        turned = self._both(forward * air.spine[:, None], self._spine[1])
        swing = length(turned[0] - self._spine[0]) + length(turned[1] - self._spine[1])
        self._spine = turned
        own = self._both(moves, self._velocity[1] * air.seconds)
        closing, pairs = own[0] - own[1], self._all
        for _ in range(PARTING_ROUNDS):
            approach = dot(rows_of(closing, pairs), rows_of(self._toward, pairs))
            pairs = pairs[self._gap[pairs] < swing[pairs] + np.maximum(approach, 0)]
            if len(pairs):
                pairs, pushes = self._overlaps(pairs, rows_of(closing, pairs))
            if not len(pairs):
                break
            shares = self._shares(pairs, [rows_of(each, pairs) for each in self._velocity], UNMOVED)
            shoves = self._summed(pairs, pushes, shares)
            moves += shoves
            # Only the pairs of those who are pushed need another look.
            is_pushed = np.bincount(self._places[:, pairs].ravel(), minlength=self._count + 1) > 0
            pairs = np.flatnonzero(is_pushed.take(self._places).any(axis=0))
            first, second = self._among_airborne.take(pairs, axis=1)
            is_airborne = self._places[1].take(pairs) < self._count
            closing[pairs] += shoves[first] - shoves[second] * is_airborne[:, None]

    def _overlaps(self, pairs: Ints, closing: Floats) -> tuple[Ints, Floats]:
        """The pairs that some moves would put in each other, and the push that would part them."""
        offset, girths = rows_of(self._offset, pairs), self._girths[pairs]
        nearest = dot(offset, closing) / (dot(closing, closing) + TINY)
        # Only those that would pass each other are judged before the end of the move.
        passes = (nearest > 0) & (nearest < 1) & (length(closing) > girths / 2)
        share = np.where(passes, nearest, 1)
        spines = (rows_of(spine, pairs) for spine in self._spine)
        toward, distance, _ = _between_spines(offset - closing * share[:, None], *spines)
        gap = distance - girths
        # Two that would cross are put back on the sides that they came from.
        before = rows_of(self._toward, pairs)
        crossed = (dot(toward, before) < 0) & (gap < 0)
        toward[crossed], gap[crossed] = before[crossed], -girths[crossed]
        deep = gap < -SOFTNESS * girths
        # Only the excess is taken out, or two who press together would be flung apart in turns.
        excess = gap + (SOFTNESS - PARTING_SLACK) * girths
        return pairs[deep], toward[deep] * (excess / np.maximum(share, 0.5))[deep, None]

    def _both(self, of_airborne: Floats, of_seconds: Floats) -> list[Floats]:
        """A vector for each side. A second who is not one of the airborne keeps its own."""
        both = [rows_of(of_airborne, side) for side in self._among_airborne]
        both[1][self._is_other] = of_seconds[self._is_other]
        return both

    def _shares(self, pairs: Ints, velocity: list[Floats], least: float = TINY) -> Floats:
        """The small and the quick give way to the large and the still."""
        speeds = np.array([length(each) for each in velocity]) + least
        readiness = speeds * self._readiness.take(pairs, axis=1)
        return readiness / readiness.sum(axis=0)

    def _summed(self, pairs: Ints, pushes: Floats, shares: Floats) -> Floats:
        """For each who is airborne: its share of pushes that point away from a pair's second."""
        signed, places = shares * np.array([[1], [-1]]), self._places.take(pairs, axis=1).ravel()
        sums = [np.bincount(places, (signed * axis).ravel(), self._count + 1) for axis in pushes.T]
        return np.array(sums, dtype=float).T[:-1]


def _by_side(values: Floats) -> list[Floats]:
    half = len(values) // 2
    return [values[:half], values[half:]]


def _between_spines(offset: Floats, mine: Floats, theirs: Floats) -> tuple[Floats, Floats, Floats]:
    """The way from one to the other, how far it is, and where on each, from -1 at the tail to 1."""
    nearest = 2 * np.array(between_segments(-mine, 2 * mine, offset - theirs, 2 * theirs)) - 1
    offset = offset + theirs * nearest[1, :, None] - mine * nearest[0, :, None]
    offset[:, 2] += 2 * TINY  # two in the very same place must part somehow
    return *unit_and_length(offset), nearest
