"""Who is with whom, among all the rows, and how those who walk together keep together."""

import numpy as np

from ...motion.bodies import Preferred
from ...nav.sight import walk_straight
from ...orders.arbitration import Rank
from ...orders.order import HOME, Order, Verb
from ...orders.view import Situation
from ...world.arrays import (
    Floats,
    Ints,
    Mask,
    direction_of,
    dot,
    flat_distance,
    left_of,
    length,
    shifted,
    unit,
    unit_and_length,
)
from .roster import NO_GROUP, Pastime, Roster, formation

OWN = Rank.PROGRAM
"""The slate of a crowd's plan. It is free for that, since members have no programs."""
GAP = 3.1  # radii between neighbours in a party
CLOSING = 0.7  # metres a second for each metre out of place
MOST_FASTER, MOST_SLOWER, MOST_ASIDE = 0.3, 0.5, 0.35  # of its pace
WAITING = 0.15  # of a head's pace, for each metre that its party lags
OUT_OF_TOUCH = 8.0  # metres from its place in the party
UNHINDERED = 0.6  # the headway under which it minds its own way, and not its place
FORESIGHT = 1.2  # seconds
IN_PLACE = 2.5  # radii
MILLING = 0.25  # of its speed, under which what it trails is not going anywhere
TRAILING_SPEED = 1.15


class Parties:
    """Its arrays are by row. A single character is a party of one."""

    def __init__(self, situation: Situation) -> None:
        stage, count = situation.stage, len(situation.bodies)
        self.head, self.size = np.arange(count), np.ones(count, dtype=int)
        self.rank, self.group = np.zeros(count, dtype=int), np.full(count, NO_GROUP)
        self.pastime = np.full(count, Pastime.WALK)
        self.looseness = np.ones(count)
        """What the gaps in its party are multiplied by. At zero it does not keep together."""
        self.pace = np.ones(count)
        """What its wished speed is multiplied by, while it trails something."""
        self._anchor, self._was_moving = np.zeros((count, 3)), np.zeros(count, dtype=bool)
        self._to_point = situation.orders.define_one(Order(Verb.GO_TO))
        for number, crowd in enumerate(stage.crowds):
            if crowd.kept is None:
                rows, roster = situation.bodies.crowd == number, Roster(crowd, stage.seed)
                self.head[rows] = roster.head + rows.argmax() if crowd.rows else 0
                self.rank[rows], self.size[rows] = roster.rank, roster.size
                self.group[rows], self.pastime[rows] = roster.group, roster.pastime

    def form(self, rows: Ints) -> None:
        """Make a party of some rows, headed by the first."""
        self.head[rows], self.rank[rows], self.size[rows] = rows[0], np.arange(len(rows)), len(rows)

    def offsets(self, situation: Situation, rows: Ints, way: Floats) -> Floats:
        """From its head to its place in the party, when that goes a way."""
        bodies = situation.bodies
        gap = GAP * bodies.radius[rows] * np.sqrt(bodies.space[rows]) * self.looseness[rows]
        ahead, aside = (formation(self.rank[rows], self.size[rows]) * gap[:, None]).T
        return way * ahead[:, None] + left_of(way) * aside[:, None]

    def trail(self, situation: Situation, rows: Ints, anchor: Floats, velocity: Floats) -> None:
        """Send each to its place about an anchor, as far as the walls let the party spread."""
        bodies, slate = situation.bodies, situation.slates[OWN]
        velocity = velocity * (length(velocity) > MILLING * bodies.speed[rows])[:, None]
        way, speed = unit_and_length(velocity)
        way = np.where(speed[:, None] > 0, way, direction_of(bodies.heading[self.head[rows]]))
        spots = shifted(anchor, self.offsets(situation, rows, way))
        profile, radius = bodies.profile[rows], bodies.radius[rows]
        aims = shifted(spots, velocity * FORESIGHT)
        afoot = ~bodies.aloft[rows]
        aims[afoot] = walk_straight(
            situation.surface, profile[afoot], radius[afoot], anchor[afoot], aims[afoot]
        )[0]
        left = flat_distance(aims, bodies.position[rows])
        wanted = np.maximum(left / FORESIGHT / bodies.speed[rows], 1 - MOST_SLOWER)
        self.pace[rows] = np.minimum(wanted, TRAILING_SPEED + MOST_FASTER * (speed > 0))
        is_mine = slate.wants[rows] & (slate.index[rows] == self._to_point)
        has_moved = flat_distance(anchor, self._anchor[rows]) > IN_PLACE * radius
        sent = ~is_mine | has_moved | (speed > 0) | self._was_moving[rows]
        self._anchor[rows[sent]], self._was_moving[rows] = anchor[sent], speed > 0
        slate.give(rows[sent], self._to_point, HOME, point=aims[sent])

    def stop_trailing(self, situation: Situation, rows: Mask) -> None:
        slate = situation.slates[OWN]
        slate.release(np.flatnonzero(rows & (slate.index == self._to_point)))

    def keep_together(self, situation: Situation, preferred: Preferred) -> None:
        """Those with one destination each find their own way, and lean towards their places."""
        bodies, orders = situation.bodies, situation.orders
        is_trailing = orders.index == self._to_point
        preferred.velocity[is_trailing] *= self.pace[is_trailing, None]
        going = bodies.walking & (self.size > 1) & (self.looseness > 0) & ~is_trailing
        going &= orders.running(Verb.GO_TO, Verb.FOLLOW_PATH) & preferred.velocity.any(axis=1)
        rows = np.flatnonzero(
            going & going[self.head] & (orders.target == orders.target[self.head])
        )
        if not len(rows):
            return
        head = self.head[rows]
        way, speed = unit_and_length(preferred.velocity[rows])
        spots = shifted(
            bodies.position[head],
            self.offsets(situation, rows, direction_of(bodies.heading[head])),
        )
        error = (spots - bodies.position[rows])[:, :2]
        error *= (length(error) < OUT_OF_TOUCH + np.sqrt(self.size[rows]))[:, None]
        behind, aside = dot(error, way), dot(error, left_of(way))
        usual, lag = (_party_means(head, each) for each in (bodies.speed[rows], behind))
        speed *= usual / bodies.speed[rows]
        faster = np.where(rows == head, -WAITING * np.maximum(lag, 0), CLOSING * behind / usual)
        leaning = np.clip(CLOSING * aside / usual, -MOST_ASIDE, MOST_ASIDE)
        leaning *= bodies.headway[rows] > UNHINDERED
        speed *= 1 + np.clip(faster, -MOST_SLOWER, MOST_FASTER)
        way = unit(way + left_of(way) * leaning[:, None])
        preferred.velocity[rows] = way * speed[:, None]


def _party_means(head: Ints, values: Floats) -> Floats:
    return np.bincount(head, values)[head] / np.bincount(head)[head]
