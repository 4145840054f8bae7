"""Order arbitration by fixed priority, as in subsumption (Brooks 1986).

Each mind writes what it wants in a layer of its own. On each channel the highest one wins, and the
lower resumes afterwards.
"""

from collections.abc import Callable
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from ..motion.bodies import Bodies
from ..navigation.formations import PartyPlaces
from ..navigation.keep_out import KeepOut
from ..vocabulary.things import NOTHING, Things
from ..world.arrays import Floats, Ints, Mask
from ..world.clips import NO_CLIP
from ..world.groups import Formation
from .order import STAND_BY, Order, Orders, Status

NO_MIND = -1
AS_ORDERED = -2
"""As an entity: the target in the order's own record."""


class Rank(IntEnum):
    """Whose layer it is, from the lowest up."""

    TABLE = 0
    GOALS = auto()
    CROWD_DOORS = auto()
    CROWD = auto()
    ARMY = auto()
    PROGRAM = auto()
    STORY = auto()
    TABLE_INTERRUPTION = auto()
    EVENT = auto()
    GROUP_GUIDE = auto()
    MODULE = auto()
    NOTE = auto()
    POINTER = auto()
    MEETING = auto()
    RIDER = auto()
    HAND_OFF = auto()


CROWD_RANKS = (Rank.CROWD_DOORS, Rank.CROWD, Rank.GROUP_GUIDE)
"""A crowd's own doings, which come of where its members are."""
REACTIVE_RANKS = (Rank.TABLE, Rank.PROGRAM, Rank.TABLE_INTERRUPTION)


class Entrance(NamedTuple):
    rows: Ints
    position: Floats
    heading: Floats


class Layer:
    """What one mind wants of each row."""

    def __init__(self, orders: Orders) -> None:
        count, self._orders = len(orders.index), orders
        self.wants = np.zeros(count, dtype=bool)
        """It has given an order, and keeps the travel channel until it releases it."""
        self.index = np.full(count, STAND_BY)
        self.about, self.prop = np.full(count, AS_ORDERED), np.full(count, NOTHING)
        self.point = np.full((count, 3), np.nan)
        self.status = np.full(count, Status.RUNNING, dtype=np.int8)
        """An order that waits for a higher mind is still running."""
        self.fresh = np.zeros(count, dtype=bool)
        self.gesture = np.full(count, NO_CLIP, dtype=np.int16)
        """The hands channel: the purpose of a clip to play, whatever the order."""
        self.gaze = np.full(count, NOTHING, dtype=np.int32)
        """The gaze channel: an entity to look at."""
        self.scales: Floats | None = None
        """In two rows: what speed and personal space are multiplied by."""
        self.parties: PartyPlaces | None = None
        self.formations: dict[int, Formation] = {}
        """By crowd."""
        self.keep_out: list[KeepOut] = []
        self.entrances: list[Entrance] = []
        self.exits: list[Ints] = []
        self.meals: list[tuple[Ints, Ints]] = []

    def give(
        self,
        rows: Ints,
        order: Order | Ints | int,
        about: Ints | int = AS_ORDERED,
        prop: int = NOTHING,
        point: Floats | float = np.nan,
    ) -> None:
        """Give an order, or several by their numbers.

        `about` is an entity in place of the order's own target. `point` is what HOME means: by
        default, where the row stands when it begins.
        """
        self.index[rows] = self._orders.number(order) if isinstance(order, Order) else order
        self.about[rows], self.prop[rows], self.point[rows] = about, prop, point
        self.status[rows] = Status.RUNNING
        self.wants[rows] = self.fresh[rows] = True

    def release(self, rows: Ints) -> None:
        """Hand the travel channel back to the minds below."""
        self.wants[rows] = self.fresh[rows] = False

    def has_given(self, rows: Ints, order: Order) -> Mask:
        return self.wants[rows] & (self.index[rows] == self._orders.number(order))

    def scale_speed_and_space(
        self, rows: Ints, hurry: Floats | float, space: Floats | float = 1.0
    ) -> None:
        if self.scales is None:
            self.scales = np.ones((2, len(self.wants)))
        self.scales[0, rows], self.scales[1, rows] = hurry, space

    def enter(self, rows: Ints, position: Floats, heading: Floats) -> None:
        """Ask for some to appear. This and the next two are done before orders are settled."""
        self.entrances.append(Entrance(rows, position, heading))

    def leave(self, rows: Ints) -> None:
        self.exits.append(rows)

    def consume(self, rows: Ints, entities: Ints) -> None:
        self.meals.append((rows, entities))

    def excuse(self, excused: Mask) -> None:
        """Drop what has been asked of some rows by those three."""
        self.entrances = [
            Entrance(rows[stays], position[stays], heading[stays])
            for rows, position, heading in self.entrances
            for stays in [~excused[rows]]
        ]
        self.exits = [rows[~excused[rows]] for rows in self.exits]
        self.meals = [(rows[~excused[rows]], food[~excused[rows]]) for rows, food in self.meals]


class Arbiter:
    def __init__(self, orders: Orders) -> None:
        count, self._orders = len(orders.index), orders
        self.layers: dict[Rank, Layer] = {}
        self.holder = np.full(count, NO_MIND, dtype=np.int8)
        """The rank whose order each row is carrying out."""
        self.gesture = np.full(count, NO_CLIP, dtype=np.int16)
        self.gaze = np.full(count, NOTHING, dtype=np.int32)

    def layer(self, rank: Rank) -> Layer:
        """Made when first asked for, so that a mind that is not in the scene costs nothing."""
        if rank not in self.layers:
            self.layers = dict(sorted({**self.layers, rank: Layer(self._orders)}.items()))
        return self.layers[rank]

    def is_held_by(self, ranks: tuple[Rank, ...], rows: Ints) -> Mask:
        is_one = np.zeros(len(Rank) + 1, dtype=bool)
        is_one[list(ranks)] = True
        return is_one[self.holder[rows]]

    def carry_points(self, carried: Callable[[Floats], Floats]) -> None:
        """An order's point goes with the deck that it is on, whoever is bound for it."""
        for points in (self._orders.point, *(layer.point for layer in self.layers.values())):
            points[:] = carried(points)

    def report(self) -> None:
        """Tell each mind how the orders that it holds are going."""
        status = self._orders.status
        for rank, layer in self.layers.items():
            news = (self.holder == int(rank)) & ~layer.fresh & (layer.status != status)
            if news.any():
                layer.status[news] = status[news]

    def settle_gestures(self) -> None:
        self.gesture[:], self.gaze[:] = NO_CLIP, NOTHING
        for layer in self.layers.values():
            for won, asked in ((self.gesture, layer.gesture), (self.gaze, layer.gaze)):
                if asked.max(initial=NOTHING) >= 0:
                    np.copyto(won, asked, where=asked >= 0)

    def drop_gestures(self, rows: Ints) -> None:
        """A clip for the whole body would take a rider out of its seat."""
        self.gesture[rows] = NO_CLIP

    def settle(self, bodies: Bodies, things: Things, busy: Mask) -> None:
        """Pass on the winners' orders. Whoever is `busy` first finishes reaching or sitting."""
        orders, simulated = self._orders, ~bodies.tracked
        winner = np.full(len(self.holder), NO_MIND, dtype=np.int8)
        for rank, layer in self.layers.items():
            if rank != Rank.STORY:  # nothing else has anything to tell one who follows its keys
                layer.wants &= simulated
                layer.fresh &= simulated
            winner += layer.wants * (np.int8(rank) - winner)
        if busy.any():
            np.copyto(winner, self.holder, where=busy & (winner > self.holder) & orders.is_running)
        changed = winner != self.holder
        if not (changed.any() or any(layer.fresh.any() for layer in self.layers.values())):
            return
        # An order that has ended stays, since those who gather later look for who came before.
        orders.give(np.flatnonzero(changed & (winner == NO_MIND) & orders.is_running), STAND_BY)
        for rank, layer in self.layers.items():
            if len(rows := np.flatnonzero((winner == int(rank)) & (changed | layer.fresh))):
                _pass_on(layer, rows, orders, things)
        self.holder = winner


def _pass_on(layer: Layer, rows: Ints, orders: Orders, things: Things) -> None:
    ended = layer.status[rows] != Status.RUNNING
    orders.give(rows[ended], STAND_BY)
    orders.status[rows[ended]] = layer.status[rows[ended]]

    rows = rows[~ended]
    orders.give(rows, layer.index[rows])
    own = things.of_targets(orders.column("target", rows))
    orders.about[rows] = np.where(layer.about[rows] == AS_ORDERED, own, layer.about[rows])
    unplaced = rows[np.isnan(layer.point[rows, 0])]
    layer.point[unplaced] = things.position[unplaced]
    orders.prop[rows], orders.point[rows] = layer.prop[rows], layer.point[rows]
    layer.fresh[rows] = False
