"""Routes on flat floors, against a brute-force graph that shares no code with the router."""

import heapq

import numpy as np
import pytest
from support.shapes import block, box, floor, scenery, turned

from offbook.core.nav.profile import Profile
from offbook.core.nav.router import Request, Router, Walker
from offbook.core.nav.snake import drape, smooth
from offbook.core.nav.wayfinder import Wayfinder
from offbook.core.world.work import finish


def walker_for(router, radius, height=1.75):
    profile = Profile.of(radius, height, 0, np.radians(45))
    return Walker(router.surface.number_of(profile), profile.route_radius(radius))


def way_between(router, radius, start, end):
    request = Request.to_point(
        walker_for(router, radius), np.array(start, float), np.array(end, float)
    )
    return finish(router.find([request]))[0]


def length_of(line):
    return np.linalg.norm(np.diff(line, axis=0), axis=1).sum()


class Room:
    """Random rectangles, with exact distances to them."""

    def __init__(self, rng):
        count = 16
        self.centres = np.column_stack([rng.uniform(-7, 7, (count, 2)), np.ones(count)])
        self.sizes = np.column_stack(
            [rng.uniform(0.5, 5, count), rng.uniform(0.02, 1.5, count), np.full(count, 2)]
        )
        self.angles = rng.uniform(0, np.pi, count)
        self.boxes = list(zip(self.centres, self.sizes, self.angles, strict=True))

    def distance(self, points):
        nearest = np.inf
        for centre, size, angle in self.boxes:
            outside = np.abs(turned(points - centre, -angle))[..., :2] - size[:2] / 2
            nearest = np.minimum(nearest, np.linalg.norm(np.maximum(outside, 0), axis=-1))
        return nearest

    def corners(self):
        signs = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) / 2
        return np.array([turned(signs * s, a) + c * (1, 1, 0) for c, s, a in self.boxes])

    def clear(self, start, ends, radius):
        """Whether segments keep a radius from every edge of every rectangle."""
        corners = self.corners()[:, :, :2] @ (1, 1j)
        a, b = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
        p, q = start[:2] @ (1, 1j), (ends[:, :2] @ (1, 1j))[:, None]
        along = np.clip(((a - p) * np.conj(q - p)).real / np.maximum(abs(q - p) ** 2, 1e-12), 0, 1)
        grazes = abs(p + along * (q - p) - a) < radius

        def side(u, v, w):
            return (np.conj(v - u) * (w - u)).imag > 0

        crosses = (side(p, q, a) != side(p, q, b)) & (side(a, b, p) != side(a, b, q))
        return ~(grazes | crosses).any(axis=1)

    def shortest(self, start, end, radius):
        spokes = np.array([turned([1, 0, 0], k * np.pi / 16) for k in range(32)])
        arcs = (self.corners().reshape(-1, 1, 3) + spokes * radius / np.cos(np.pi / 32)).reshape(
            -1, 3
        )
        points = np.vstack([start, end, arcs[self.distance(arcs) >= radius]])
        cost, queue = np.full(len(points), np.inf), [(0.0, 0.0, 0)]
        to_go = np.linalg.norm(points - end, axis=1)
        while queue:
            _, so_far, here = heapq.heappop(queue)
            if here == 1:
                return so_far
            if so_far > cost[here]:
                continue
            offers = so_far + np.linalg.norm(points - points[here], axis=1)
            better = np.flatnonzero(offers < cost - 1e-9)
            for k in better[self.clear(points[here], points[better], radius - 1e-6)]:
                cost[k] = offers[k]
                heapq.heappush(queue, (offers[k] + to_go[k], offers[k], k))
        return np.inf


def random_trips(seed, count=5):
    rng = np.random.default_rng(seed)
    room, radius = Room(rng), rng.choice([0.2, 0.22, 0.25, 0.4])
    router = Router(scenery(floor(14), *(box(*b) for b in room.boxes)))
    points = np.column_stack([rng.uniform(-8, 8, (80, 2)), np.zeros(80)])
    trips = points[room.distance(points) > radius + 0.05][: 2 * count].reshape(-1, 2, 3)
    return room, radius, router, trips


@pytest.mark.parametrize("seed", range(12))
def test_a_route_is_within_3_percent_of_the_shortest_and_keeps_off_the_walls(seed):
    room, radius, router, trips = random_trips(seed)
    for start, end in trips:
        way, exact = way_between(router, radius, start, end), room.shortest(start, end, radius)
        if not way.reaches or length_of(way.corners) > 1.03 * exact:
            # Only gaps with less than 10 cm to spare may be refused.
            roomy = room.shortest(start, end, radius + 0.05)
            assert roomy > 1.03 * exact or roomy == np.inf
            assert (length_of(way.corners) if way.reaches else np.inf) <= 1.03 * roomy
        along = np.linspace(way.corners[:-1], way.corners[1:], 200)
        assert room.distance(along).min() >= radius - 0.02


@pytest.mark.parametrize("seed", range(3))
def test_the_snake_rounds_corners_and_keeps_off_the_walls(seed):
    room, radius, router, trips = random_trips(seed)
    walker = walker_for(router, radius)
    for start, end in trips:
        corners = way_between(router, radius, start, end).corners
        [line] = smooth(router.surface, [walker], drape(router.surface, [walker], [corners]))
        steps = np.diff(line[:, :2], axis=0) @ (1, 1j)
        assert np.abs(np.angle(steps[1:] / steps[:-1])).max(initial=0) < np.radians(50)
        assert room.distance(line).min() >= radius - 0.02
        assert length_of(line) < 1.05 * length_of(corners) + 0.6
        np.testing.assert_allclose(line[[0, -1]], corners[[0, -1]])


def wall_with_gap(width, depth, angle, shift):
    halves = [block(-depth / 2, side * width / 2, depth / 2, side * 9) for side in (-1, 1)]
    ground = block(-4, -4, 4, 4, -0.2, 0)
    router = Router(scenery(*(turned(piece, angle) + shift for piece in (ground, *halves))))
    return router, turned([-3, 1.5, 0], angle) + shift, turned([3, -2, 0], angle) + shift


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize(("spare", "passable"), [(0.10, True), (-0.04, False)])
def test_a_gap_10_cm_wider_than_the_body_is_passable_at_any_angle(seed, spare, passable):
    rng = np.random.default_rng(seed)
    radius, depth = rng.choice([0.12, 0.18, 0.201, 0.25, 0.34, 0.6]), rng.choice([0, 0.1, 3])
    angle = seed * np.pi / 4 if seed < 8 else rng.uniform(0, 2 * np.pi)
    shift = np.append(rng.uniform(-1, 1, 2), 0)
    router, start, end = wall_with_gap(2 * radius + spare, depth, angle, shift)
    assert way_between(router, radius, start, end).reaches == passable

    walker = walker_for(router, radius)
    finder = Wayfinder(router.surface, walker, None)
    finish(finder.cover(np.array([shift - 6, shift + 6])))
    here, there = finder.blocks_at(np.array([start, end]))
    slot = finish(finder.fields.add("end", np.array([there])))
    assert np.isfinite(finder.fields.metres[slot, here]) == passable


def test_a_goal_shut_in_on_a_vast_plain_is_given_up_without_mapping_the_plain():
    walls = [
        block(8, -2, 8.1, 2),
        block(12, -2, 12.1, 2),
        block(8, -2, 12, -2.1),
        block(8, 2, 12, 2.1),
    ]
    router = Router(scenery(floor(2000), *walls))
    way = way_between(router, 0.25, (0, 0, 0), (9, 0, 0))
    assert not way.reaches
    np.testing.assert_allclose(way.corners[-1], (7.75, 0, 0), atol=0.05)
    assert len(router.surface.tiles) < 60
