"""Searching a program's choices for a plan, or for all of them."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

from .steps import NO_ACTIONS, Frontier, Join, Point, Trail
from .values import Action

Plan = tuple[Action, ...]


def actions_of(trail: Trail) -> Plan:
    actions = []
    while trail[0]:
        _, action, trail = trail
        actions.append(action)
    return tuple(reversed(actions))


def first_plan(frontier: Frontier, start: Point, budget: int, breadth: bool) -> Plan | None:
    now = frontier.now
    later = frontier.later = [] if breadth else now
    frontier.wants_shortest = breadth
    now.append(start)
    while now:
        step, variables, caller, state, trail = now.pop()
        step.run(frontier, variables, caller, state, trail)
        if frontier.finished:
            return actions_of(frontier.finished)
        if frontier.situations > budget:
            break
        if not now and later:
            now += reversed(later)
            later.clear()
    return None


class PlanGraph:
    """Every point that a program can reach, and the actions that lead between them."""

    def __init__(self, frontier: Frontier, start: Point, budget: int) -> None:
        self.is_whole = True
        """Whether the budget was enough for all that has been asked of it."""
        self.has_loops = False
        """Whether plans were left out for coming back to a point that they had been at."""
        self._budget = budget
        self._ends: set[int] = set()
        self._ways: list[list[tuple[Action, int]]] = []
        self._explore(frontier, start)
        self._drop_dead_ends()

    def plans(self, breadth: bool) -> Iterator[Plan]:
        """Each once, however many ways the program has of making it."""
        pending: deque[tuple[tuple[int, ...], Trail, Any]] = deque([((0,), NO_ACTIONS, None)])
        met: set[int] = set()
        for _ in range(self._budget):
            if not pending:
                return
            points, trail, visited = pending.popleft() if breadth else pending.pop()
            if not met.isdisjoint(points) and _is_among(set(points), visited):
                self.has_loops = True
                continue
            if self._ends.intersection(points):
                yield actions_of(trail)
            following: defaultdict[Action, dict[int, None]] = defaultdict(dict)
            for point in points:
                for action, reached in self._ways[point]:
                    following[action][reached] = None
            met.update(points)
            visited = (set(points), visited)
            longer = [
                (tuple(reached), (trail[0] + 1, action, trail), visited)
                for action, reached in following.items()
            ]
            pending += longer if breadth else reversed(longer)
        self.is_whole &= not pending

    def _explore(self, frontier: Frontier, start: Point) -> None:
        points, numbers = [start], {_identity(start): 0}
        for number, point in enumerate(points):
            self._ways.append([])
            if len(points) > self._budget:
                self.is_whole = False
                continue
            frontier.now, frontier.later, frontier.seen = [point], [], {}
            frontier.finished, frontier.idle = None, 0
            while frontier.now:
                step, variables, caller, state, trail = frontier.now.pop()
                step.run(frontier, variables, caller, state, trail)
            if frontier.finished:
                self._ends.add(number)
            for reached in frontier.later:
                key = _identity(reached)
                if key not in numbers:
                    numbers[key] = len(points)
                    points.append(reached)
                self._ways[number].append((reached[4][1], numbers[key]))

    def _drop_dead_ends(self) -> None:
        sources = defaultdict(list)
        for point, ways in enumerate(self._ways):
            for _, reached in ways:
                sources[reached].append(point)
        alive, pending = set(self._ends), list(self._ends)
        while pending:
            fresh = set(sources[pending.pop()]) - alive
            alive |= fresh
            pending += fresh
        self._ways = [[way for way in ways if way[1] in alive] for ways in self._ways]


def _identity(point: Point) -> object:
    step, variables, caller, state, _ = point
    if isinstance(step, Join):
        step = step.then
    return step, variables[: step.scope.size], caller, state


def _is_among(points: set[int], visited: Any) -> bool:
    while visited is not None:
        if visited[0] == points:
            return True
        visited = visited[1]
    return False
