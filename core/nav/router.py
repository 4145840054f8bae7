"""Finds shortest ways over the walkable surface, for many requests at once."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..world.arrays import (
    TINY,
    Floats,
    Ints,
    Mask,
    flat_distance,
    length,
    limit_length,
    shifted,
    spread,
    unit_and_length,
)
from ..world.scenery import Scenery
from ..world.work import Work
from .graph import SPARE, Graph, Graphs
from .search import Links, Search
from .sight import in_sight, walk_straight
from .solids import RestingMover
from .surface import MOST_TILES, NOWHERE, Surface

DOUBT_AFTER = 40  # crossings; from then on, also search from the goal in case it is shut in
DETOUR_TO_GET_NEAR = (1.5, 15.0)  # times the straight distance, plus metres
NEAREST_VERTICES = 96
NEAREST_SLIDES = 40
WALK_WEIGHT = 0.25  # it is not worth walking round the house to stand a metre nearer
HEIGHT_WEIGHT = 2.0  # a metre below the goal feels further than a metre beside it
MOST_VERTICES_SKIPPED = 5  # by one shortcut


class Walker(NamedTuple):
    """A body as the router sees it."""

    profile: int
    radius: float


@dataclass(frozen=True, eq=False)
class Request:
    walker: Walker
    start: Floats
    spots: Floats
    """Any of these will do."""
    costs: Floats
    """How many metres of walking it is worth to avoid each."""

    @classmethod
    def to_point(cls, walker: Walker, start: Floats, end: Floats) -> "Request":
        return cls(walker, start, end[None], np.zeros(1))


@dataclass(frozen=True, eq=False)
class Way:
    """Straight lines from the start to a spot, or to as near as a body can get."""

    corners: Floats
    reaches: bool
    sharp: tuple[int, ...] = ()
    """The places of corners that are not to be rounded."""

    @property
    def legs(self) -> list[Floats]:
        """From one of those to the next."""
        ends = [0, *self.sharp, len(self.corners) - 1]
        return [self.corners[first : last + 1] for first, last in pairwise(ends)]


class Router:
    """Holds the surface and its graphs, which outlive a bake while the set stays the same."""

    def __init__(self, scenery: Scenery) -> None:
        self.surface = Surface(scenery)
        self.graphs = Graphs(self.surface)

    def serves(self, scenery: Scenery) -> bool:
        """Whether it is for this set, and has room left to grow."""
        has_room = len(self.surface.tiles) < MOST_TILES // 2
        return has_room and self.surface.fingerprint == scenery.fingerprint

    def set_resting(self, resting: list[RestingMover]) -> None:
        self.surface.set_resting(resting)
        self.graphs.forget_crossings()

    def find(self, requests: list[Request], get_near: bool = True) -> Work[list[Way]]:
        """The shortest way for each. With none, a way to the nearest point, if that is wanted."""
        if not requests:
            return []
        for request in requests:
            nearest = request.spots[length(request.spots - request.start).argmin()]
            self.surface.check_room_along(request.walker.profile, request.start, nearest)
        requests = self._off_the_walls(requests)
        straight = self._straight_costs(requests)
        ways = [_straight_way(r, costs) for r, costs in zip(requests, straight, strict=True)]
        hard = [k for k, r in enumerate(requests) if straight[k].min() > _least_cost(r) + SPARE]
        starts = [Request.to_point(r.walker, r.start, r.start) for r in (requests[k] for k in hard)]
        links = yield from self.link(starts + [requests[k] for k in hard])
        detours = {}
        for k, entries, exits in zip(hard, links[: len(hard)], links[len(hard) :], strict=True):
            request = requests[k]
            search = yield from self.search(request, entries, exits, straight[k].min())
            if found := search.way():
                ways[k] = Way(np.vstack([request.start, found[0], request.spots[found[1]]]), True)
            elif get_near and not search.found:
                nearest = yield from self._nearest_point(request, search)
                detours[k] = Request.to_point(request.walker, request.start, nearest)
        ways = self._cut_corners(requests, ways)
        near_ways = yield from self.find(list(detours.values()), get_near=False)
        for k, way in zip(detours, near_ways, strict=True):
            ways[k] = Way(way.corners, False)
        return ways

    def link(self, requests: list[Request]) -> Work[list[Links]]:
        """Join each request's spots to the vertices in sight of them."""
        lines: list[tuple[int, int, Graph]] = []
        vertices, starts, ends = [], [], []
        for k, request in enumerate(requests):
            profile, radius = request.walker
            nodes, _ = self.surface.locate(np.full(len(request.spots), profile), request.spots)
            for spot in np.flatnonzero(nodes != NOWHERE).tolist():
                graph = self.graphs.at(nodes[spot], profile, radius)
                every = np.arange(len(graph.vertices.points))
                useful = every[graph.vertices.useful(every, request.spots[spot, None], radius)]
                lines.append((k, spot, graph))
                vertices.append(useful)
                starts.append(np.broadcast_to(request.spots[spot], (len(useful), 3)))
                ends.append(graph.vertices.points[useful])
            yield None
        links: list[Links] = [{} for _ in requests]
        clear = self._in_sight([requests[k].walker for k, _, _ in lines], starts, ends)
        for (k, spot, graph), useful, seen in zip(lines, vertices, clear, strict=True):
            count, vertex = len(graph.vertices.points), useful[seen]
            costs, spots = links[k].setdefault(
                graph, (np.full(count, np.inf), np.zeros(count, int))
            )
            offer = length(graph.vertices.points[vertex] - requests[k].spots[spot])
            offer += requests[k].costs[spot]
            better = offer < costs[vertex]
            costs[vertex[better]], spots[vertex[better]] = offer[better], spot
        return links

    def search(
        self, request: Request, entries: Links, exits: Links, cost_to_beat: float = np.inf
    ) -> Work[Search]:
        """Search until the best way is known, or that there is none."""
        forward = Search(self.graphs, *request.walker, entries, exits, request.spots, cost_to_beat)
        backward = None
        crossings = 0
        while not forward.finished:
            forward.advance()
            crossings += 1
            if crossings >= DOUBT_AFTER and not forward.found:
                backward = backward or Search(
                    self.graphs, *request.walker, exits, entries, request.start[None]
                )
                if not backward.found:
                    if backward.finished:
                        break
                    backward.advance()
            yield None
        return forward

    def _in_sight(
        self, walkers: list[Walker], starts: list[Floats], ends: list[Floats]
    ) -> list[Mask]:
        """Tests groups of lines, each for its own walker, in one go."""
        if not walkers:
            return []
        counts = [len(group) for group in starts]
        profile = np.repeat([walker.profile for walker in walkers], counts)
        radius = np.repeat([walker.radius for walker in walkers], counts)
        clear = in_sight(
            self.surface, profile, radius, np.concatenate(starts), np.concatenate(ends)
        )
        return np.split(clear, np.cumsum(counts)[:-1])

    def _off_the_walls(self, requests: list[Request]) -> list[Request]:
        profile = np.array([r.walker.profile for r in requests])
        radius = np.array([r.walker.radius for r in requests])
        starts = self.surface.keep_clear(profile, np.array([r.start for r in requests]), radius)
        return [
            Request(r.walker, s, r.spots, r.costs) for r, s in zip(requests, starts, strict=True)
        ]

    def _straight_costs(self, requests: list[Request]) -> list[Floats]:
        starts = [np.broadcast_to(r.start, r.spots.shape) for r in requests]
        clear = self._in_sight([r.walker for r in requests], starts, [r.spots for r in requests])
        return [
            np.where(seen, length(r.spots - r.start) + r.costs, np.inf)
            for r, seen in zip(requests, clear, strict=True)
        ]

    def _cut_corners(self, requests: list[Request], ways: list[Way]) -> list[Way]:
        """Drop the glue points, and any other vertex, that a body can walk straight past."""
        bent = [k for k, way in enumerate(ways) if len(way.corners) > 2]
        lines = [_without_twins(ways[k].corners, requests[k].walker.radius / 8) for k in bent]
        jumps = [_jumps(len(line)) for line in lines]
        clear = self._in_sight(
            [requests[k].walker for k in bent],
            [line[jump[:, 0]] for line, jump in zip(lines, jumps, strict=True)],
            [line[jump[:, 1]] for line, jump in zip(lines, jumps, strict=True)],
        )
        ways = list(ways)
        for k, line, jump, seen in zip(bent, lines, jumps, clear, strict=True):
            ways[k] = Way(_shortest_through(line, jump[seen].tolist()), True)
        return ways

    def _nearest_point(self, request: Request, search: Search) -> Work[Floats]:
        """Walk at the goal from the nearest vertices, and slide along whatever is in the way."""
        goal = request.spots[request.costs.argmin()]
        times, plus = DETOUR_TO_GET_NEAR
        while search.horizon < times * length(goal - request.start) + plus:
            search.advance()
            yield None

        def remoteness(points: Floats) -> Floats:
            return length((points - goal) * [1, 1, HEIGHT_WEIGHT])

        points, walks = search.reached()
        points, walks = np.vstack([request.start, points]), WALK_WEIGHT * np.append(0, walks)
        best = np.argsort(remoteness(points) + walks, kind="stable")[:NEAREST_VERTICES]
        points, walks = points[best], walks[best]

        profile, radius = (np.full(len(points), value) for value in request.walker)
        radius += SPARE
        points, _ = walk_straight(
            self.surface, profile, radius, points, np.tile(goal, (len(points), 1))
        )
        for _ in range(NEAREST_SLIDES):
            points = self._slide_towards(goal, profile, radius, points)
        return points[(remoteness(points) + walks).argmin()]

    def _slide_towards(self, goal: Floats, profile: Ints, radius: Floats, points: Floats) -> Floats:
        """One stride nearer for each, along the wall where one is in the way."""
        toward, distance = unit_and_length(goal[:2] - points[:, :2])
        probe = np.minimum(radius / 8, distance)
        slid = self.surface.keep_clear(profile, shifted(points, toward * probe[:, None]), radius)
        # The share of the probe that survives says how far along the wall the goal is.
        along = (slid - points)[:, :2] * (distance / np.maximum(probe, TINY))[:, None]
        tried = self.surface.keep_clear(
            profile, shifted(points, limit_length(along, radius / 2)), radius
        )
        tried, clearance = self.surface.settle(profile, tried)
        better = (clearance >= radius - SPARE / 2) & (flat_distance(tried, goal) < distance)
        return np.where(better[:, None], tried, points)


def _least_cost(request: Request) -> float:
    return float((length(request.spots - request.start) + request.costs).min())


def _straight_way(request: Request, costs: Floats) -> Way:
    if np.isfinite(costs.min()):
        return Way(np.array([request.start, request.spots[costs.argmin()]]), True)
    return Way(np.array([request.start, request.start]), False)


def _without_twins(line: Floats, apart: float) -> Floats:
    keep = np.append(flat_distance(line[1:], line[:-1]) > apart, True)
    keep[0] = True
    return line[keep]


def _jumps(count: int) -> Ints:
    """Pairs of vertices with a few others between them, in order of the first."""
    first, rank = spread(np.clip(count - 2 - np.arange(count), 0, MOST_VERTICES_SKIPPED))
    return np.column_stack([first, first + 2 + rank])


def _shortest_through(line: Floats, jumps: list[list[int]]) -> Floats:
    steps = sorted([*jumps, *([k, k + 1] for k in range(len(line) - 1))])
    sizes = length(np.diff(line[np.array(steps)], axis=1))[:, 0].tolist()
    cost, came_from = [0.0] + [np.inf] * (len(line) - 1), [0] * len(line)
    for (start, end), size in zip(steps, sizes, strict=True):
        if cost[start] + size < cost[end]:
            cost[end], came_from[end] = cost[start] + size, start
    kept = [len(line) - 1]
    while kept[-1]:
        kept.append(came_from[kept[-1]])
    return line[kept[::-1]]
