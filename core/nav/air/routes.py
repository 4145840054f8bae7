"""Finds ways through the air from many starts to one goal, or says what bars them."""

from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, Mask, best_of_runs, length, unit
from ...world.work import Work
from .airspace import NO_PART, Airspace
from .roadmap import NO_NODE, Roadmap
from .waypoints import STAND_OFF

SEARCH_MARGIN = 0.35  # of the distance, round the start and the goal
LEAST_MARGIN = 12  # girths
ATTEMPTS = 5
WIDENING = 0.6  # of a region's size, on each side
FINE_ENOUGH = 1.3
SLACK = 0.97  # of the room at its ends, which a shortcut must keep
TIGHT = 1.5  # girths of room
GAP_SEARCHES = (0.7, 0.5, 0.15, 0.04)  # of the room found so far
MOST_NODES_SKIPPED = 12  # by one shortcut


class Barrier(NamedTuple):
    part: int
    gap: float
    """The width of the widest opening found, or zero."""


class AirWay(NamedTuple):
    corners: Floats
    """From the start to the goal, or to as near as the body can get."""
    barrier: Barrier | None = None


def find_ways(roadmap: Roadmap, starts: Floats, goal: Floats, comfort: float) -> Work[list[AirWay]]:
    """`comfort` is the room that a body likes to have, where there is that much."""
    airspace, ends = roadmap.airspace, np.vstack([starts, goal])
    # A body that is pressed against a wall may still fly away from it.
    radius = SLACK * airspace.nearest(ends, roadmap.girth).distance
    margin = max(SEARCH_MARGIN * length(starts - goal).max(), LEAST_MARGIN * roadmap.girth)
    if not roadmap.covers(ends.min(axis=0), ends.max(axis=0)):
        yield from roadmap.grow(ends.min(axis=0) - margin, ends.max(axis=0) + margin)
    for attempt in range(ATTEMPTS):
        point, node, distance = roadmap.entries(ends, radius)
        last = point == len(starts)
        cost, onward = roadmap.flood(node[last], distance[last])
        entry, total = _cheapest(point, node, distance + cost[node], len(ends))
        lost = np.flatnonzero(np.isinf(total[:-1]))
        if not len(lost) or attempt == ATTEMPTS - 1:
            break
        first = point == lost[0]
        reached = np.isfinite(roadmap.flood(node[first], distance[first])[0])
        sides = (reached, starts[lost[0]]), (np.isfinite(cost), goal)
        if not (yield from _look_closer(roadmap, sides)):
            break

    lines = [
        _trace(roadmap, start, at, onward, goal) for start, at in zip(starts, entry, strict=False)
    ]
    barriers: list[Barrier | None] = [None] * len(starts)
    while len(lost):
        yield None
        mine = point == lost[0]
        reached = np.isfinite(roadmap.flood(node[mine], distance[mine])[0])
        alike = np.union1d(lost[:1], np.intersect1d(lost, point[reached[node]]))
        near = _nearest_to(roadmap, reached, starts[lost[0]], goal)
        barrier = _barrier(
            roadmap, reached, np.isfinite(cost), roadmap.points[near], ends[lost[0]], goal
        )
        fallback, back = roadmap.flood(near, np.zeros(len(near)))
        entry, _ = _cheapest(point, node, distance + fallback[node], len(ends))
        for k in alike.tolist():
            lines[k], barriers[k] = _trace(roadmap, starts[k], entry[k], back, None), barrier
        lost = np.setdiff1d(lost, alike)
    lines = _straightened(airspace, lines, roadmap.girth, comfort)
    return [AirWay(line, barrier) for line, barrier in zip(lines, barriers, strict=True)]


def _cheapest(point: Ints, node: Ints, offers: Floats, count: int) -> tuple[Ints, Floats]:
    best = best_of_runs(point, -offers)
    best = best[np.isfinite(offers[best])]
    entry, total = np.full(count, NO_NODE), np.full(count, np.inf)
    entry[point[best]], total[point[best]] = node[best], offers[best]
    return entry, total


def _look_closer(roadmap: Roadmap, sides: tuple[tuple[Mask, Floats], ...]) -> Work[bool]:
    """Map the smaller of two parts that do not meet: finely if it is a room, or else widely."""
    clouds = [np.vstack([roadmap.points[reached], end]) for reached, end in sides]
    cloud = min(clouds, key=lambda each: float(length(np.ptp(each, axis=0))))
    low, high = cloud.min(axis=0), cloud.max(axis=0)
    margin = np.maximum(WIDENING * (high - low), LEAST_MARGIN * roadmap.girth)
    rim = (STAND_OFF + 1) * 2 * roadmap.girth + margin / LEAST_MARGIN
    for extra in (margin, rim):
        if not roadmap.covers(low - extra, high + extra, FINE_ENOUGH):
            yield from roadmap.grow(low - extra, high + extra)
            return True
    return False


def _trace(roadmap: Roadmap, start: Floats, node: int, onward: Ints, end: Floats | None) -> Floats:
    points = [start]
    while node != NO_NODE:
        points.append(roadmap.points[node])
        node = onward[node]
    return np.array([*points, points[-1] if end is None else end])


def _nearest_to(roadmap: Roadmap, reached: Mask, start: Floats, goal: Floats) -> Ints:
    """The node to wait at, or none if the start is as near as any."""
    nodes = np.flatnonzero(reached)
    distance = length(roadmap.points[nodes] - goal)
    nearest = np.argsort(distance)[:1]
    return nodes[nearest[distance[nearest] < length(start - goal)]]


def _barrier(
    roadmap: Roadmap, reached: Mask, at_goal: Mask, near: Floats, start: Floats, goal: Floats
) -> Barrier:
    link = roadmap.narrowest(reached, at_goal)
    if link != NO_NODE:
        return Barrier(int(roadmap.part[link]), _width_of_gap(roadmap, link))
    for origin in (*near, start):
        part = roadmap.airspace.cast(origin[None], goal[None], SLACK * roadmap.girth).part[0]
        if part != NO_PART:
            return Barrier(int(part), 0.0)
    return Barrier(NO_PART, 0.0)


def _width_of_gap(roadmap: Roadmap, link: int) -> float:
    """A link need not go through the very middle of its gap, so others are tried beside it."""
    airspace, girth = roadmap.airspace, roadmap.girth
    start, end = roadmap.points[[roadmap.tail[link], roadmap.head[link]]]
    tightest = airspace.sweep(start[None], end[None], girth)
    middle, half = (
        tightest.point + tightest.normal * tightest.distance,
        unit(end - start) * girth,
    )
    across = np.linalg.svd(half[None])[2][1:]
    grid = np.mgrid[-1:1:5j, -1:1:5j].reshape(2, -1).T @ across
    room = tightest.distance
    for share in GAP_SEARCHES:
        tried = middle + grid * share * room.max()
        room = airspace.sweep(tried - half, tried + half, girth).distance
        middle = tried[room.argmax()]
    return 2 * float(max(room.max(), roadmap.room[link]))


def _straightened(
    airspace: Airspace, lines: list[Floats], girth: float, comfort: float
) -> list[Floats]:
    """Leave out the corners that can be flown past, and give the rest more room."""
    lines = _without_needless_corners(airspace, lines, STAND_OFF * girth)
    points, ends = np.vstack(lines), np.cumsum([len(line) for line in lines])
    inner = np.setdiff1d(np.arange(len(points)), np.concatenate([[0], ends, ends - 1]))
    for share in (1, 0.5):
        for moved in (inner[inner % 2 == 0], inner[inner % 2 == 1]):
            eased, _ = airspace.ease(points[moved], max(share * comfort, girth))
            gains = np.ones(len(moved), dtype=bool)
            for other in (points[moved - 1], points[moved + 1]):
                had = airspace.sweep(points[moved], other, comfort).distance
                gains &= airspace.is_clear(eased, other, np.maximum(SLACK * had, girth * SLACK))
            points[moved[gains]] = eased[gains]
    return np.split(points, ends[:-1])


def lined_up(airspace: Airspace, line: Floats, girth: float, run_up: float) -> Floats:
    """A line whose tight legs are longer at both ends, so that a long body takes them straight."""
    tight = max(TIGHT * girth, run_up / 4)
    line, room = line.copy(), airspace.sweep(line[:-1], line[1:], tight).distance
    for leg in np.flatnonzero(room < tight).tolist():
        for corner, other in ((leg, leg + 1), (leg + 1, leg)):
            beyond = 2 * corner - other
            if not 0 <= beyond < len(line) or room[min(corner, beyond)] < SLACK * room[leg]:
                continue
            way = unit(line[corner] - line[other])
            tried = line[corner] + way * run_up * np.array([[1.0], [0.5]])
            fits = airspace.is_clear(tried, line[[corner, corner]], SLACK * room[leg])
            fits &= airspace.is_clear(
                tried, line[[beyond, beyond]], room[min(corner, beyond)] * SLACK
            )
            if fits.any():
                line[corner] = tried[fits][0]
    return line


def _without_needless_corners(
    airspace: Airspace, lines: list[Floats], wanted: float
) -> list[Floats]:
    points, ends = np.vstack(lines), np.cumsum([len(line) for line in lines], dtype=np.int64)
    room = SLACK * airspace.nearest(points, wanted).distance
    at, last = np.append(0, ends[:-1]), ends - 1
    kept = np.zeros(len(points), dtype=bool)
    kept[at] = True
    while len(at):
        ahead = np.minimum(at[:, None] + np.arange(1, MOST_NODES_SKIPPED + 1), last[:, None])
        pairs, index = np.unique(at[:, None] * len(points) + ahead, return_inverse=True)
        tail, head = np.divmod(pairs, len(points))
        clear = airspace.is_clear(points[tail], points[head], np.minimum(room[tail], room[head]))
        at = np.maximum((ahead * clear[index].reshape(ahead.shape)).max(axis=1), at + 1)
        kept[at] = True
        at, last = at[at < last], last[at < last]
    return [line[keep] for line, keep in zip(lines, np.split(kept, ends[:-1]), strict=True)]
