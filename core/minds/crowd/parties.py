"""Who is with whom, among all the rows, and how those who walk together keep together."""

import numpy as np

from ...nav.sight import walk_straight
from ...navigation.formations import MOST_FASTER, MOST_SLOWER, PartyPlaces, placed
from ...orders.arbitration import Rank
from ...orders.view import View
from ...world.arrays import (
    Floats,
    Ints,
    Mask,
    direction_of,
    flat_distance,
    length,
    shifted,
    unit_and_length,
)
from .roster import NO_GROUP, Pastime, Roster, formation
from .words import TRAILING

GAP = 3.1  # radii between neighbours in a party
FORESIGHT = 1.2  # seconds
IN_PLACE = 2.5  # radii
MILLING = 0.25  # of its speed, under which what it trails is not going anywhere
TRAILING_SPEED = 1.15


class Parties:
    """Its arrays are by row. A single character is a party of one."""

    def __init__(self, view: View) -> None:
        stage, count = view.stage, len(view.bodies)
        self.head, self.size = np.arange(count), np.ones(count, dtype=int)
        self.rank, self.group = np.zeros(count, dtype=int), np.full(count, NO_GROUP)
        self.pastime = np.full(count, Pastime.WALK)
        self.looseness = np.ones(count)
        """What the gaps in its party are multiplied by. At zero it does not keep together."""
        self.pace = np.ones(count)
        """What its wished speed is multiplied by, while it trails something."""
        self._anchor, self._was_moving = np.zeros((count, 3)), np.zeros(count, dtype=bool)
        self._to_point = view.orders.number(TRAILING)
        for number, crowd in enumerate(stage.crowds):
            if crowd.kept is None:
                rows, roster = view.bodies.crowd == number, Roster(crowd, stage.seed)
                self.head[rows] = roster.head + rows.argmax() if crowd.rows else 0
                self.rank[rows], self.size[rows] = roster.rank, roster.size
                self.group[rows], self.pastime[rows] = roster.group, roster.pastime

    def form(self, rows: Ints) -> None:
        """Make a party of some rows, headed by the first."""
        self.head[rows], self.rank[rows], self.size[rows] = rows[0], np.arange(len(rows)), len(rows)

    def places(self, view: View, rows: Ints) -> Floats:
        """In its party: metres ahead of the head, and to the left."""
        gap = (
            GAP * view.bodies.radius[rows] * np.sqrt(view.bodies.space[rows]) * self.looseness[rows]
        )
        return formation(self.rank[rows], self.size[rows]) * gap[:, None]

    def trail(self, view: View, rows: Ints, anchor: Floats, velocity: Floats) -> None:
        """Send each to its place about an anchor, as far as the walls let the party spread."""
        bodies, layer = view.bodies, view.layer(Rank.CROWD)
        velocity = velocity * (length(velocity) > MILLING * bodies.speed[rows])[:, None]
        way, speed = unit_and_length(velocity)
        way = np.where(speed[:, None] > 0, way, direction_of(bodies.heading[self.head[rows]]))
        spots = shifted(anchor, placed(self.places(view, rows), way))
        profile, radius = bodies.profile[rows], bodies.radius[rows]
        aims = shifted(spots, velocity * FORESIGHT)
        afoot = ~bodies.aloft[rows]
        aims[afoot] = walk_straight(
            view.surface, profile[afoot], radius[afoot], anchor[afoot], aims[afoot]
        )[0]
        left = flat_distance(aims, bodies.position[rows])
        wanted = np.maximum(left / FORESIGHT / bodies.speed[rows], 1 - MOST_SLOWER)
        self.pace[rows] = np.minimum(wanted, TRAILING_SPEED + MOST_FASTER * (speed > 0))
        is_mine = layer.wants[rows] & (layer.index[rows] == self._to_point)
        has_moved = flat_distance(anchor, self._anchor[rows]) > IN_PLACE * radius
        sent = ~is_mine | has_moved | (speed > 0) | self._was_moving[rows]
        self._anchor[rows[sent]], self._was_moving[rows] = anchor[sent], speed > 0
        layer.give(rows[sent], self._to_point, point=aims[sent])

    def stop_trailing(self, view: View, rows: Mask) -> None:
        layer = view.layer(Rank.CROWD)
        layer.release(np.flatnonzero(rows & (layer.index == self._to_point)))

    def formation(self, view: View) -> PartyPlaces:
        """Those who trail have points of their own, and only set their pace."""
        is_trailing = view.layer(Rank.CROWD).has_given(np.arange(len(self.head)), TRAILING)
        is_trailing &= view.arbiter.holder <= Rank.CROWD
        size = np.where(is_trailing | (self.looseness == 0), 1, self.size)
        rows, places = np.flatnonzero(size > 1), np.zeros((len(size), 2))
        places[rows] = self.places(view, rows)
        return PartyPlaces(self.head, size, places, np.where(is_trailing, self.pace, 1))
