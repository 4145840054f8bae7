"""Exact distances from points and segments to all that bounds a flier: set, movers and volume."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...world.arrays import (
    TINY,
    Floats,
    Ints,
    Mask,
    best_of_runs,
    dot,
    length,
    unit,
    unit_and_length,
)
from ...world.triangles import TriangleTree, corner_bounds
from .closest import between_segments_and_triangles, cross_product, on_triangles

NO_PART, VOLUME = -1, -2
QUERIES_AT_ONCE = 2000  # which bounds the memory that they take
EASING_STRIDES = (0.6, 0.4, 0.25, 0.12, 0.06, 0.03)  # of the room that is wanted
ON_SURFACE = 1e-6

BoxTest = Callable[[Ints, Floats, Floats], Mask]


class Layer(NamedTuple):
    tree: TriangleTree
    part_of: Ints

    @classmethod
    def of(cls, pieces: list[tuple[Floats, int]]) -> "Layer":
        """From triangles and the part that they belong to."""
        triangles = np.concatenate([np.zeros((0, 3, 3)), *(each for each, _ in pieces)])
        parts = np.array([part for _, part in pieces], dtype=int)
        return cls(TriangleTree(triangles), np.repeat(parts, [len(each) for each, _ in pieces]))


class Contacts(NamedTuple):
    """For each query. With nothing in reach: the reach, no normal and NO_PART."""

    distance: Floats
    point: Floats
    normal: Floats
    """From the point, towards open space."""
    part: Ints

    @classmethod
    def none(cls, starts: Floats, reach: Floats) -> "Contacts":
        count = len(starts)
        return cls(reach.copy(), starts.copy(), np.zeros((count, 3)), np.full(count, NO_PART))

    def put(self, rows: Ints, others: "Contacts") -> None:
        for column, values in zip(self, others, strict=True):
            column[rows] = values


@dataclass(frozen=True, eq=False)
class Airspace:
    layers: tuple[Layer, ...]

    def nearest(self, points: Floats, reach: Floats | float) -> Contacts:
        """The closest surface to each point."""
        reach = np.zeros(len(points)) + reach
        found = Contacts.none(points, reach)
        for query, triangles, part in self._candidates(len(points), _near_points(points, reach)):
            closest = on_triangles(points[query], triangles)
            normal, distance = unit_and_length(points[query] - closest)
            best = best_of_runs(query, -distance)
            best = best[distance[best] < reach[query[best]]]
            normal = _or_face_normal(normal[best], distance[best], triangles[best])
            found.put(query[best], Contacts(distance[best], closest[best], normal, part[best]))
        return found

    def sweep(self, starts: Floats, ends: Floats, reach: Floats | float) -> Contacts:
        """The closest surface to each segment."""
        return self._along(starts, ends, reach, first=False)

    def cast(self, starts: Floats, ends: Floats, radius: Floats | float) -> Contacts:
        """The first surface that a ball would touch on its way along each segment."""
        return self._along(starts, ends, radius, first=True)

    def is_clear(self, starts: Floats, ends: Floats, radius: Floats | float) -> Mask:
        """Whether a ball can go straight from each start to its end."""
        clear = self.in_sight(starts, ends)  # far cheaper, and it settles most that cannot
        radius = (np.zeros(len(starts)) + radius)[clear]
        clear[clear] = self.sweep(starts[clear], ends[clear], radius).part == NO_PART
        return clear

    def in_sight(self, starts: Floats, ends: Floats) -> Mask:
        seen = np.ones(len(starts), dtype=bool)
        for layer in self.layers:
            for first in range(0, len(starts), QUERIES_AT_ONCE):
                batch = slice(first, first + QUERIES_AT_ONCE)
                seen[batch][layer.tree.hits(starts[batch], ends[batch])[0]] = False
        return seen

    def ease(self, points: Floats, wanted: Floats | float) -> tuple[Floats, Floats]:
        """Points moved off the surfaces until they have some room, or are in the middle of a gap.

        Returns them with the room that they have, up to what was wanted.
        """
        wanted = np.zeros(len(points)) + wanted
        points, contacts = points.copy(), self.nearest(points, wanted)
        best, room = points.copy(), contacts.distance.copy()
        rows = np.arange(len(points))
        for stride in EASING_STRIDES:
            lack = wanted[rows] - contacts.distance
            tight = lack > ON_SURFACE
            rows, lack, normal = rows[tight], lack[tight], contacts.normal[tight]
            points[rows] += normal * np.minimum(lack, stride * wanted[rows])[:, None]
            contacts = self.nearest(points[rows], wanted[rows])
            better = contacts.distance > room[rows]
            best[rows[better]], room[rows[better]] = points[rows[better]], contacts.distance[better]
        return best, room

    def triangles_within(self, low: Floats, high: Floats) -> Floats:
        found = [layer.tree.triangles[layer.tree.within(low, high)] for layer in self.layers]
        return np.concatenate([np.zeros((0, 3, 3)), *found])

    def _along(self, starts: Floats, ends: Floats, within: Floats | float, first: bool) -> Contacts:
        reach, spans = np.zeros(len(starts)) + within, ends - starts
        found = Contacts.none(starts, reach)
        touches = _near_segments(starts, spans, reach)
        for query, triangles, part in self._candidates(len(starts), touches):
            start, span = starts[query], spans[query]
            fraction, closest = between_segments_and_triangles(start, span, triangles)
            offset = start + span * fraction[:, None] - closest
            distance = length(offset)
            near = distance < reach[query]
            best = best_of_runs(query, -np.where(near, fraction if first else distance, np.inf))
            best = best[near[best]]
            offset, distance, span = offset[best], distance[best], span[best]
            if first:  # the ball touches before its middle has come closest
                early = np.sqrt(reach[query[best]] ** 2 - distance**2) * (fraction[best] < 1)
                offset = offset - unit(span) * early[:, None]
            normal = _or_face_normal(unit(offset), distance, triangles[best])
            away = (distance < ON_SURFACE) & (dot(normal, start[best] - closest[best]) < 0)
            normal[away] *= -1
            found.put(query[best], Contacts(distance, closest[best], normal, part[best]))
        return found

    def _candidates(self, count: int, touches: BoxTest) -> Iterator[tuple[Ints, Floats, Ints]]:
        """In batches, and in order of query: the query, a triangle near it, and its part."""
        for first in range(0, count if self.layers else 0, QUERIES_AT_ONCE):

            def in_batch(query: Ints, low: Floats, high: Floats, first: int = first) -> Mask:
                return touches(query + first, low, high)

            pairs = []
            for tree, part_of in self.layers:
                query, triangle = tree.descend(min(QUERIES_AT_ONCE, count - first), in_batch)
                pairs.append((query + first, tree.triangles[triangle], part_of[triangle]))
            query, triangles, part = (np.concatenate(each) for each in zip(*pairs, strict=True))
            if len(query):
                order = np.argsort(query, kind="stable")
                yield query[order], triangles[order], part[order]


def _near_points(points: Floats, reach: Floats) -> BoxTest:
    bound = reach**2

    def touches(query: Ints, low: Floats, high: Floats) -> Mask:
        at = points[query]
        below, above = low - at, at - high
        outside = np.maximum(np.maximum(below, above), 0)
        # Something touches each face of a box, so the nearest face's furthest corner bounds it.
        below, above = below * below, above * above
        far = np.maximum(below, above)
        saved = corner_bounds(far - np.minimum(below, above))[1]
        np.minimum.at(bound, query, far[:, 0] + far[:, 1] + far[:, 2] - saved + TINY)
        return dot(outside, outside) <= bound[query]

    return touches


def _near_segments(starts: Floats, spans: Floats, reach: Floats) -> BoxTest:
    pace = 1 / np.where(np.abs(spans) < TINY, TINY, spans)

    def touches(query: Ints, low: Floats, high: Floats) -> Mask:
        start, margin, scale = starts[query], reach[query, None], pace[query]
        at_low, at_high = (low - margin - start) * scale, (high + margin - start) * scale
        enter = corner_bounds(np.minimum(at_low, at_high))[1]
        leave = corner_bounds(np.maximum(at_low, at_high))[0]
        return np.maximum(enter, 0) <= np.minimum(leave, 1)

    return touches


def _or_face_normal(normal: Floats, distance: Floats, triangles: Floats) -> Floats:
    """What lies on a surface has no direction from it. It is given the upper side."""
    on_it = distance < ON_SURFACE
    if on_it.any():
        sides = triangles[on_it, 1:] - triangles[on_it, :1]
        face = unit(cross_product(sides[:, 0], sides[:, 1]))
        normal[on_it] = np.where(face[:, 2:] < 0, -face, face)
    return normal
