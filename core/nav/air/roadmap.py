"""A graph of straight ways between waypoints, for one size of body. It grows where it is needed."""

import numpy as np

from ...world.arrays import TINY, Floats, Ints, Mask, best_of_runs, dot, length
from ...world.work import Work
from .airspace import Airspace
from .waypoints import STAND_OFF, find_waypoints

DIRECTIONS = 27
NODES_AT_A_TIME = 200
TIGHTNESS_COST = 1.5  # a way that only just fits counts as this much longer, on top
NO_NODE = -1


class Roadmap:
    """Links too narrow for the body are kept too: they tell which gap stands in its way."""

    def __init__(self, airspace: Airspace, girth: float) -> None:
        self.airspace, self.girth = airspace, girth
        self.points = np.zeros((0, 3))
        self.regions: list[tuple[Floats, Floats]] = []
        self.tail, self.head = np.zeros((2, 0), dtype=int)
        """Each link is listed both ways, in order of its tail."""
        self.room: Floats = np.zeros(0)
        self.part = np.zeros(0, dtype=int)
        """At each link's tightest: how far off the nearest surface is, and whose it is."""

    def covers(self, low: Floats, high: Floats, finer_than: float = np.inf) -> bool:
        """Whether a box has been mapped, as part of one that was not too many times larger."""
        return any(
            (near <= low).all()
            and (far >= high).all()
            and length(far - near) <= finer_than * length(high - low)
            for near, far in self.regions
        )

    def grow(self, low: Floats, high: Floats) -> Work[None]:
        points, _ = find_waypoints(self.airspace, low, high, self.girth)
        known, count = len(self.points), len(self.points) + len(points)
        everything, links = np.vstack([self.points, points]), [np.zeros(0, dtype=int)]
        for first in range(known, count, NODES_AT_A_TIME):
            yield None
            tail, head = neighbours_of(everything[first : first + NODES_AT_A_TIME], everything)
            links.append(np.minimum(tail + first, head) * count + np.maximum(tail + first, head))
        tail, head = np.divmod(np.unique(np.concatenate(links)), max(count, 1))
        seen = (tail != head) & self.airspace.in_sight(everything[tail], everything[head])
        tail, head = tail[seen], head[seen]
        yield None
        contacts = self.airspace.sweep(everything[tail], everything[head], STAND_OFF * self.girth)
        tails = np.concatenate([self.tail, tail, head])
        order = np.argsort(tails, kind="stable")
        self.points, self.tail = everything, tails[order]
        self.head = np.concatenate([self.head, head, tail])[order]
        self.room = np.concatenate([self.room, contacts.distance, contacts.distance])[order]
        self.part = np.concatenate([self.part, contacts.part, contacts.part])[order]
        self.regions.append((low, high))

    def entries(self, points: Floats, radius: Floats) -> tuple[Ints, Ints, Floats]:
        """Pairs of a point and a node that it can go straight to, and how far that is."""
        pairs = [
            (first, *neighbours_of(points[first : first + NODES_AT_A_TIME], self.points))
            for first in range(0, len(points), NODES_AT_A_TIME)
        ]
        point = np.concatenate([first + tail for first, tail, _ in pairs])
        node = np.concatenate([head for _, _, head in pairs])
        clear = self.airspace.is_clear(points[point], self.points[node], radius[point])
        point, node = point[clear], node[clear]
        return point, node, length(points[point] - self.points[node])

    def flood(self, nodes: Ints, costs: Floats) -> tuple[Floats, Ints]:
        """From every node: the cost to the cheapest of some nodes, and the next node that way."""
        fits = self.room >= self.girth
        tail, head = self.tail[fits], self.head[fits]
        tightness = (STAND_OFF - self.room[fits] / self.girth) / (STAND_OFF - 1)
        size = length(self.points[tail] - self.points[head]) + TINY
        size *= 1 + TIGHTNESS_COST * tightness
        cost, onward = np.full(len(self.points), np.inf), np.full(len(self.points), NO_NODE)
        cost[nodes] = costs
        while len(gains := np.flatnonzero(cost[head] + size < cost[tail])):
            offers = cost[head[gains]] + size[gains]
            best = best_of_runs(tail[gains], -offers)
            cost[tail[gains[best]]], onward[tail[gains[best]]] = offers[best], head[gains[best]]
        return cost, onward

    def narrowest(self, start: Mask, end: Mask) -> int:
        """The tightest link on the roomiest way between two sets of nodes, or NO_NODE."""
        room, link = np.where(start, np.inf, 0), np.full(len(start), NO_NODE)
        while True:
            offers = np.minimum(room[self.head], self.room)
            gains = np.flatnonzero(offers > room[self.tail])
            if not len(gains):
                return int(link[end][room[end].argmax()]) if end.any() else NO_NODE
            best = gains[best_of_runs(self.tail[gains], offers[gains])]
            tighter = self.room[best] < room[self.head[best]]
            link[self.tail[best]] = np.where(tighter, best, link[self.head[best]])
            room[self.tail[best]] = offers[best]


def neighbours_of(points: Floats, nodes: Floats) -> tuple[Ints, Ints]:
    """Pairs of a point and its nearest node in each of 26 directions."""
    offsets = (nodes - points[:, None]).astype(np.float32)
    sizes = np.abs(offsets)
    longest = np.maximum(np.maximum(sizes[..., 0], sizes[..., 1]), sizes[..., 2])
    steps = np.rint(offsets / (longest[..., None] + np.float32(TINY))).astype(np.int32) + 1
    direction = steps[..., 0] * 9 + steps[..., 1] * 3 + steps[..., 2]
    slot = direction + DIRECTIONS * np.arange(len(points))[:, None]
    distance = dot(offsets, offsets)
    least = np.full(len(points) * DIRECTIONS, np.inf, dtype=np.float32)
    np.minimum.at(least, slot.ravel(), distance.ravel())
    point, node = np.nonzero(distance == least[slot])
    return point, node
