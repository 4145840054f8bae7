"""A* over the tiles' graphs. It relaxes a whole graph at a time, since each is one small matrix."""

import heapq
import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..world.arrays import Floats, Ints, length
from .graph import INNER, Graph, Graphs

LEAST_GAIN = 0.015  # metres; a smaller gain is not passed on
NO_PARENT = -1

Links = dict[Graph, tuple[Floats, Ints]]
"""How some spots join the graphs: for each vertex, the least cost to a spot, and which spot."""


@dataclass(eq=False)
class _Visit:
    cost: Floats
    estimate: Floats
    parent: Ints
    parent_graph: NDArray[np.object_]


class Search:
    """The cheapest way from any of the entries to any of the exits."""

    def __init__(
        self,
        graphs: Graphs,
        profile: int,
        radius: float,
        entries: Links,
        exits: Links,
        exit_spots: Floats,
        cost_to_beat: float = np.inf,
    ) -> None:
        self._graphs, self._profile, self._radius = graphs, profile, radius
        self._exits = exits
        self._centre = exit_spots.mean(axis=0)
        self._extent = length(exit_spots - self._centre).max()
        self._visits: dict[Graph, _Visit] = {}
        self._queue: list[tuple[float, int, Graph, int]] = []
        self._waiting: set[tuple[Graph, int]] = set()
        self._tickets = itertools.count()
        self._best_cost = cost_to_beat
        self._best: tuple[Graph, int] | None = None
        for graph, (costs, _) in entries.items():
            vertices = np.arange(len(costs))
            self._enter(graph, vertices, costs, graph, np.full(len(costs), NO_PARENT))

    @property
    def found(self) -> bool:
        return bool(np.isfinite(self._best_cost))

    @property
    def horizon(self) -> float:
        """No way still to be found is cheaper than this."""
        return self._queue[0][0] if self._queue else np.inf

    @property
    def finished(self) -> bool:
        return self.horizon >= self._best_cost

    def advance(self) -> None:
        """Cross the most promising edge of a tile."""
        _, _, graph, side = heapq.heappop(self._queue)
        if (graph, side) not in self._waiting:
            return
        self._waiting.remove((graph, side))
        for crossing in self._graphs.crossings(graph, side, self._profile, self._radius):
            costs = self._visits[graph].cost[crossing.here] + crossing.lengths
            self._enter(crossing.graph, crossing.there, costs, graph, crossing.here)

    def way(self) -> tuple[Floats, int] | None:
        """The best way's vertices and the spot it leads to, if it beat the cost given."""
        if self._best is None:
            return None
        graph, vertex = self._best
        spot = int(self._exits[graph][1][vertex])
        points = []
        while vertex != NO_PARENT:
            points.append(graph.vertices.points[vertex])
            visit = self._visits[graph]
            graph, vertex = visit.parent_graph[vertex], int(visit.parent[vertex])
        return np.array(points[::-1]), spot

    def reached(self) -> tuple[Floats, Floats]:
        """Every vertex that it has got to, and at what cost."""
        points = np.concatenate([np.zeros((0, 3)), *(g.vertices.points for g in self._visits)])
        costs = np.concatenate([np.zeros(0), *(visit.cost for visit in self._visits.values())])
        return points[np.isfinite(costs)], costs[np.isfinite(costs)]

    def _visit(self, graph: Graph) -> _Visit:
        if graph not in self._visits:
            points = graph.vertices.points
            estimate = np.maximum(length(points - self._centre) - self._extent, 0)
            count = len(points)
            self._visits[graph] = _Visit(
                np.full(count, np.inf, dtype=np.float32),
                estimate,
                np.full(count, NO_PARENT),
                np.full(count, graph, dtype=object),
            )
        return self._visits[graph]

    def _enter(
        self, graph: Graph, vertices: Ints, costs: Floats, source: Graph, parents: Ints
    ) -> None:
        visit = self._visit(graph)
        gains = np.flatnonzero(costs < visit.cost[vertices] - LEAST_GAIN)
        if not len(gains):
            return
        before = visit.cost.copy()
        gains = gains[np.argsort(-costs[gains], kind="stable")]  # so the cheapest is written last
        fresh = vertices[gains]
        visit.cost[fresh], visit.parent[fresh] = costs[gains], parents[gains]
        visit.parent_graph[fresh] = source
        while len(fresh):
            offers = graph.lengths.take(fresh, axis=0)
            offers += visit.cost[fresh, None]
            cheapest = offers.min(axis=0)
            better = np.flatnonzero(cheapest < visit.cost - LEAST_GAIN)
            visit.cost[better] = cheapest[better]
            visit.parent[better] = fresh[offers[:, better].argmin(axis=0)]
            visit.parent_graph[better] = graph
            fresh = better
        self._note_gains(graph, np.flatnonzero(visit.cost < before))

    def _note_gains(self, graph: Graph, gained: Ints) -> None:
        visit = self._visits[graph]
        if graph in self._exits:
            totals = visit.cost + self._exits[graph][0]
            if totals.min() < self._best_cost - LEAST_GAIN:
                self._best_cost, self._best = float(totals.min()), (graph, int(totals.argmin()))
        sides, promise = graph.vertices.side[gained], visit.cost[gained] + visit.estimate[gained]
        for side in sorted(set(sides.tolist()) - {INNER}):
            self._waiting.add((graph, side))
            best = float(promise[sides == side].min())
            heapq.heappush(self._queue, (best, next(self._tickets), graph, side))
