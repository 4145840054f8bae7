"""Who is aboard which deck, and where that puts them in the world."""

from copy import copy

import numpy as np

from ..nav.decks import Boards
from ..nav.solids import Solids
from ..world.arrays import Floats, Ints, approach, transform
from ..world.berths import ASHORE, Berths
from ..world.clock import STEP, STEPS_PER_SECOND
from ..world.interactions import Point
from ..world.log import Log
from ..world.riding import Ride, reframed
from ..world.scenery import STILL
from .bodies import Bodies

FINDS_ITS_FEET = 8  # steps over which one who boards takes up a deck's bobbing
BEGUN_AT_THE_DOCK = 2 * STEPS_PER_SECOND  # steps by which a deed may follow its planning
UNMOVED = 20 * STILL


class Aboard:
    """With no decks it does nothing, and everyone is in the world already."""

    def __init__(self, count: int, berths: Berths | None = None) -> None:
        self.berths = berths
        decks = berths.decks if berths else []
        self.poses = [(deck.motion[0], float(deck.yaw[0])) for deck in decks]
        """Where the simulation now has each deck, as `Berths.pose_at` gives it."""
        self._last_deck = np.full(count, ASHORE)
        """The one whose motion it still shows some of."""
        self._share = np.zeros(count)
        self._since = np.zeros(count, dtype=int)
        self._rides: list[Ride] = []
        self._before, self._paces = np.full((count, 2), np.nan), np.zeros((count, 2))

    def look(self, bodies: Bodies, boards: list[Boards], still: Solids, step: int) -> None:
        """Note who has stepped on or off the decks that are in the set."""
        assert self.berths
        rows = np.flatnonzero(bodies.present & ~bodies.aloft & ~bodies.is_carried)
        decks = self.berths.deck_at(bodies.position[rows])
        for number, (pose, _) in enumerate(self.poses):
            if not np.array_equal(pose, self.berths.lifts[number]):
                free = np.flatnonzero(decks == ASHORE)
                decks[free[boards[number].bear(pose, bodies.position[rows[free]], still)]] = number
        self.put(bodies, rows, decks, step)
        self.put_off(bodies, np.flatnonzero(~bodies.present), step + 1)

    def put(self, bodies: Bodies, rows: Ints, decks: Ints, step: int) -> None:
        assert self.berths
        is_new = bodies.deck[rows] != decks
        rows, decks = rows[is_new], decks[is_new]
        self._rides += self._spells(bodies, rows, step)
        bodies.deck[rows], self._since[rows] = decks, step
        boarding = rows[decks != ASHORE]
        self._share[boarding] *= self._last_deck[boarding] == bodies.deck[boarding]
        self._last_deck[boarding] = bodies.deck[boarding]

    def put_off(self, bodies: Bodies, rows: Ints, step: int) -> None:
        """At once, where one who walks off takes a moment to lose its bobbing."""
        self.put(bodies, rows, np.full(len(rows), ASHORE), step)
        self._share[rows] = 0

    def move_deck(self, bodies: Bodies, deck: int, pose: tuple[Floats, float]) -> Ints:
        """Take a deck and its passengers to a dock or to its berth. Returns their rows."""
        rows, (was, yaw) = np.flatnonzero(bodies.deck == deck), self.poses[deck]
        bodies.carry(rows, pose[0] @ np.linalg.pinv(was), pose[1] - yaw)
        self.poses[deck], self._before[rows] = pose, bodies.position[rows, :2]
        self._share[self._last_deck == deck], self._share[rows] = 0, 1
        return rows

    def take_in(
        self, bodies: Bodies, rows: Ints, boards: list[Boards], still: Solids, step: int
    ) -> None:
        """For those whom keys or a record have just put somewhere in the world."""
        assert self.berths
        decks, now = np.full(len(rows), ASHORE), self.berths.clamped(step)
        for number, (deck, (pose, yaw)) in enumerate(
            zip(self.berths.decks, self.poses, strict=True)
        ):
            is_on = boards[number].bear(deck.motion[now], bodies.position[rows], still)
            own = rows[is_on & (decks == ASHORE)]
            decks[is_on & (decks == ASHORE)] = number
            bodies.carry(own, pose @ deck.inverse[now], yaw - deck.yaw[now])
        self.put(bodies, rows, decks, step)
        self._share[rows] = decks != ASHORE

    def settle(self, bodies: Bodies) -> None:
        """Call once a step."""
        self._paces = np.nan_to_num(bodies.position[:, :2] - self._before) / STEP
        self._before = bodies.position[:, :2].copy()
        self._share[:] = approach(self._share, 1.0 * (bodies.deck != ASHORE), 1 / FINDS_ITS_FEET)

    def in_the_world(self, bodies: Bodies, step: int) -> tuple[Floats, Floats]:
        """Everybody's position and heading."""
        if self.berths is None:
            return bodies.position, bodies.heading
        position, heading = bodies.position.copy(), bodies.heading.copy()
        now, berthed = self.berths.clamped(step), self.berths.deck_at(position)
        decks = np.where(berthed == ASHORE, self._last_deck, berthed)
        shares = np.where(berthed == ASHORE, self._share, 1)
        for number, deck in enumerate(self.berths.decks):
            for is_berthed in (True, False):
                pose, yaw = (self.berths.lifts[number], 0.0) if is_berthed else self.poses[number]
                rows = np.flatnonzero((decks == number) & ((berthed != ASHORE) == is_berthed))
                rows = rows[shares[rows] > 0]
                there = transform(deck.motion[now] @ np.linalg.pinv(pose), position[rows])
                position[rows] += (there - position[rows]) * shares[rows, None]
                heading[rows] += (deck.yaw[now] - yaw) * shares[rows]
        return position, heading

    def seen(self, points: Floats, step: int) -> Floats:
        """Points of the simulation, in the world."""
        return self.berths.in_the_world(points, step) if self.berths else points

    def pace(self, rows: Ints) -> Floats:
        """The flat velocity with which some came to where they are."""
        return self._paces[rows]

    def restated(self, log: Log, bodies: Bodies, step: int) -> Log:
        """A copy, with its points in the world, and with the spells that were spent aboard."""
        if self.berths is None:
            return log
        rides = [*self._rides, *self._spells(bodies, np.arange(len(bodies)), step + 1)]
        frame, twin = _ToTheWorld(self.berths, rides), copy(log)
        for kind in ("sittings", "handovers", "uses", "acts"):
            setattr(twin, kind, [reframed(each, frame) for each in getattr(log, kind)])
        twin.rides = [*log.rides, *rides]
        return twin

    def _spells(self, bodies: Bodies, rows: Ints, end: int) -> list[Ride]:
        """Of those who are aboard, unless their deck has stood still meanwhile."""
        assert self.berths
        rides, has_moved = [], dict[tuple[int, int], bool]()
        for row in rows[bodies.deck[rows] != ASHORE].tolist():
            number, start = int(bodies.deck[row]), int(self._since[row])
            deck = self.berths.decks[number]
            if (number, start) not in has_moved:
                poses = deck.motion[min(start, len(deck.motion) - 1) : max(end, start + 1)]
                has_moved[number, start] = np.ptp(poses, axis=0).max() > UNMOVED
            if has_moved[number, start]:
                rides.append(Ride(row, start, end, deck.key))
        return rides


class _ToTheWorld:
    """The `Frame` for what was logged in the simulation."""

    def __init__(self, berths: Berths, rides: list[Ride]) -> None:
        self._berths, self._rides = berths, dict[int, list[Ride]]()
        for ride in rides:
            self._rides.setdefault(ride.character, []).append(ride)

    def __call__(self, row: int, step: int, point: Point | None) -> tuple[Floats, float] | None:
        berths, now = self._berths, self._berths.clamped(step)
        if point and (number := int(berths.deck_at(np.array(point)))) != ASHORE:
            return berths.from_berth(number, now), float(berths.decks[number].yaw[now])
        ride = next(
            (each for each in self._rides.get(row, ()) if each.start <= step < each.end), None
        )
        if ride is None or step <= 0:
            return None
        number = [deck.key for deck in berths.decks].index(ride.deck)
        deck, dock = berths.decks[number], berths.dock_at(number, now)
        if point is None and dock is None:
            return berths.from_berth(number, now), float(deck.yaw[now])
        if dock := dock or berths.dock_at(number, now - BEGUN_AT_THE_DOCK):
            turn = float(deck.yaw[now] - deck.yaw[dock.pose])
            return deck.motion[now] @ deck.inverse[dock.pose], turn
        return None
