"""Finds the places to sit in furniture, on faces and along rows, and which way each faces."""

from typing import NamedTuple

import numpy as np

from ...orders.interactions.furniture import SITTING_DEPTH, seats_on
from ...world.arrays import (
    TINY,
    UP,
    Floats,
    Ints,
    Mask,
    angle_of,
    best_of_runs,
    direction_of,
    distances_along,
    dot,
    flat_distance,
    interpolated,
    is_loop,
    left_of,
    length,
    run_starts,
    shifted,
    shortest_turn,
    spread,
    underside,
    unit,
)
from ...world.stage import Shape, Target
from ...world.triangles import TriangleTree, normals
from .shells import connected

LEVEL = 0.85  # the least that the normal of a seat's surface rises
DEPTHS = (0.24, 1.0)  # metres, of a seat's surface
FILLED = 0.5  # of the rectangle round it
THINNEST, HEADROOM = 0.004, 0.7  # metres above a seat, between which there is nothing
BACKREST_LEVELS = (0.3, 0.12)  # metres above a seat, in the order in which they are tried
BACKREST_REACH = 0.22  # metres beyond its edge
ROUND_ABOUT = direction_of(np.arange(8) * np.pi / 4)
LOPSIDED = 0.7  # how much the ways to what stands round a seat must add up to, for a backrest
SQUARED = 0.5  # how well a surface's edges must agree, for it to have sides
OBLONG = 1.5
LEDGE = 0.8  # of the depth of the seats that have backs: a shallower top is the top of a back
RAKED = 0.08  # the least slope of a stand
QUARTER = np.pi / 2


class Found(NamedTuple):
    """By seat."""

    middle: Floats
    """Of its surface."""
    heading: Floats
    sides: Ints
    """How many ways it might face, evenly round from that heading."""
    forward: Floats
    """From its middle to the hips."""

    @classmethod
    def at(cls, middle: Floats, heading: Floats, sides: Ints | int) -> "Found":
        count = len(middle)
        return cls(middle, heading, np.broadcast_to(sides, count), np.zeros(count))

    @classmethod
    def joined(cls, parts: list["Found"]) -> "Found":
        return cls(*map(np.concatenate, zip(NO_SEATS, *parts, strict=True)))

    def copied(self, matrices: Floats) -> "Found":
        """For each of some matrices that take its furniture elsewhere."""
        axes = matrices[:, :3, :3].swapaxes(1, 2)
        middle = self.middle @ axes + matrices[:, None, :3, 3]
        heading = angle_of(direction_of(self.heading) @ axes[:, :2]).ravel()
        sides, forward = np.tile(self.sides, len(matrices)), np.tile(self.forward, len(matrices))
        return Found(middle.reshape(-1, 3), heading, sides, forward)

    def by_majority(self, wished: Floats, row: Ints) -> Floats:
        """Headings that put all the seats of a row on the side that most of them wish for."""
        votes = np.bincount(row, np.cos(wished - self.heading))
        return self.heading + np.pi * (votes[row] < 0)

    def facing(self, wished: Floats) -> tuple[Floats, Floats]:
        """Hips and headings, with each turned as near to a heading as its sides allow."""
        turn = 2 * np.pi / self.sides
        heading = self.heading + np.rint(shortest_turn(wished - self.heading) / turn) * turn
        return shifted(self.middle, direction_of(heading) * self.forward[:, None]), heading


NO_SEATS = Found.at(np.zeros((0, 3)), np.zeros(0), 1)


def in_furniture(triangles: Floats, spacing: float) -> Found:
    """Of a chair, a bench, or any number of them in one mesh."""
    found = _on_level_surfaces(triangles, spacing)
    return found if len(found.middle) else _on_slats(triangles)


def on_faces(middles: Floats, face_normals: Floats, edges: Floats) -> Found:
    """One on each face that is not a side or an underside. `edges` has one of each face's."""
    face_normals = unit(face_normals)
    rise = face_normals[:, 2] * (1 if (face_normals[:, 2] > LEVEL / 2).any() else -1)
    downhill = face_normals[:, :2] * np.sign(face_normals[:, 2:])
    slopes = length(downhill) > RAKED
    heading = np.where(slopes, angle_of(downhill), angle_of(edges))
    kept = rise > LEVEL / 2
    return Found.at(middles[kept], heading[kept], np.where(slopes, 1, 4)[kept])


def along_row(line: Floats, spacing: float) -> Found:
    along = distances_along(line)
    count = max(int(along[-1] / spacing + TINY), 1)
    pitch = along[-1] / count if is_loop(line) else spacing
    stations = along[-1] / 2 + (np.arange(count) - (count - 1) / 2) * pitch
    before, middle, after = (
        interpolated(line, along, stations + k * pitch / 2) for k in (-1, 0, 1)
    )
    return Found.at(middle, angle_of(after - before) + QUARTER, 2)


def outlook(middles: Floats, watched: Floats | None, front: Floats) -> Floats:
    """The heading that each seat would like: down its stand, or else to what is watched."""
    centre, count = middles.mean(axis=0), len(middles)
    offsets = middles - centre
    slope = np.linalg.lstsq(offsets[:, :2], offsets[:, 2], rcond=None)[0]
    unevenness = np.std(offsets[:, 2] - offsets[:, :2] @ slope)
    if length(slope) > RAKED and unevenness < np.std(offsets[:, 2]) / 2:
        return np.full(count, angle_of(-slope))
    if watched is None:
        return angle_of(-offsets) if unevenness > min(BACKREST_LEVELS) else front
    way = (watched - centre)[:2]
    is_beyond_them_all = dot(way, way) > dot(offsets[:, :2], way).max()
    return np.full(count, angle_of(way)) if is_beyond_them_all else angle_of(watched - middles)


def _on_level_surfaces(triangles: Floats, spacing: float) -> Found:
    direction, area = normals(triangles)
    level = np.flatnonzero((np.abs(direction[:, 2]) > LEVEL) & (area > TINY))
    if not len(level):
        return NO_SEATS
    patch = connected(triangles[level])
    level, patch = level[np.argsort(patch, kind="stable")], np.sort(patch)
    heading, is_squared = _grain(triangles[level], patch)
    middle, sizes = _rectangles(triangles[level], patch, heading)
    covered = np.bincount(patch, area[level])
    middle[:, 2] = _levels(triangles[level], patch, middle)
    depth, tree = sizes.min(axis=1), TriangleTree(triangles)
    is_seat = (depth > DEPTHS[0]) & (depth < DEPTHS[1]) & (covered > FILLED * sizes.prod(axis=1))
    tops = middle[is_seat] + UP * THINNEST
    is_seat[is_seat] = tree.first_hits(tops, tops + UP * HEADROOM)[0] < 0
    middle, sizes, depth = middle[is_seat], sizes[is_seat], depth[is_seat]
    heading, is_squared = heading[is_seat], is_squared[is_seat]

    away = _away_from_backrests(tree, middle, heading, depth)
    has_a_back = length(away) > LOPSIDED
    turns = np.rint(shortest_turn(angle_of(away) - heading) / QUARTER).astype(int)
    turns = np.where(has_a_back, turns, sizes.argmin(axis=1))
    heading = np.where(has_a_back & ~is_squared, angle_of(away), heading + turns * QUARTER)
    depth, width = np.where(turns[:, None] % 2, sizes[:, ::-1], sizes).T
    sides = np.select([has_a_back, width > OBLONG * depth], [1, 2], 4)
    counts = np.maximum((width / spacing + TINY).astype(int), 1)
    if has_a_back.any():
        counts *= has_a_back | (depth > LEDGE * np.median(depth[has_a_back]))
    own, place = spread(counts)
    aside = width[own] * ((place + 1 / 2) / counts[own] - 1 / 2)
    middle = shifted(middle[own], left_of(direction_of(heading[own])) * aside[:, None])
    return Found(middle, heading[own], sides[own], np.maximum(depth[own] / 2 - SITTING_DEPTH, 0))


def _grain(triangles: Floats, patch: Ints) -> tuple[Floats, Mask]:
    """By patch: the heading of one of its sides, and whether it has any."""
    edges = (np.roll(triangles, 1, axis=1) - triangles)[..., :2]
    weight = dot(edges, edges)
    weight[np.arange(len(weight)), weight.argmax(axis=1)] = 0  # a quad's diagonal
    votes = (direction_of(4 * angle_of(edges)) * weight[..., None]).sum(axis=1)
    total = np.add.reduceat(votes, run_starts(patch))
    return angle_of(total) / 4, length(total) > SQUARED * np.bincount(patch, weight.sum(axis=1))


def _rectangles(triangles: Floats, patch: Ints, heading: Floats) -> tuple[Floats, Floats]:
    """By patch: its middle, and its sizes along a heading and across it."""
    ahead, starts = direction_of(heading), run_starts(patch)
    axes = np.stack([ahead, left_of(ahead)], axis=1)
    local = triangles[..., :2] @ axes[patch].swapaxes(1, 2)
    low = np.minimum.reduceat(local.min(axis=1), starts)
    high = np.maximum.reduceat(local.max(axis=1), starts)
    flat = ((low + high)[:, None] / 2 @ axes)[:, 0]
    return np.column_stack([flat, np.zeros(len(flat))]), high - low


def _levels(triangles: Floats, patch: Ints, middle: Floats) -> Floats:
    """By patch: the height at its middle of the triangle that is nearest to that."""
    nearest = best_of_runs(patch, -flat_distance(triangles.mean(axis=1), middle[patch]))
    corner, normal = triangles[nearest, 0], normals(triangles[nearest])[0]
    return corner[:, 2] - dot((middle - corner)[:, :2], normal[:, :2]) / normal[:, 2]


def _away_from_backrests(
    tree: TriangleTree, middle: Floats, heading: Floats, depth: Floats
) -> Floats:
    ways = direction_of(heading[:, None] + angle_of(ROUND_ABOUT))
    reach = ways * (depth / 2 + BACKREST_REACH)[:, None, None]
    away = np.zeros((len(middle), 2))
    for level in BACKREST_LEVELS:
        unknown = np.flatnonzero(length(away) <= LOPSIDED)
        starts = np.repeat(middle[unknown] + UP * level, len(ROUND_ABOUT), axis=0)
        hit = tree.first_hits(starts, shifted(starts, reach[unknown].reshape(-1, 2)))[0] >= 0
        away[unknown] = -(ways[unknown] * hit.reshape(-1, len(ROUND_ABOUT), 1)).sum(axis=1)
    return away


def _on_slats(triangles: Floats) -> Found:
    """Sounded from above, as for one who is told to sit on it."""
    if not len(triangles):
        return NO_SEATS
    base = underside(triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1)))
    seats = seats_on(Target("", Shape.SOLID, base, triangles))
    if seats is None:
        return NO_SEATS
    company = (seats.fronts @ seats.fronts.T > SQUARED).sum(axis=1)
    front = unit(seats.fronts[company.argmax()])
    own = seats.fronts @ front > SQUARED
    if length(seats.edges - seats.hips)[own].max() < DEPTHS[0] / 2:
        return NO_SEATS
    hips = seats.hips[own]
    forward = (hips - seats.hips.mean(axis=0))[:, :2] @ front
    sides = np.full(len(hips), 1 if len(hips) == len(seats.hips) else 2)
    middle = shifted(hips, -front * forward[:, None])
    return Found(middle, np.full(len(hips), angle_of(front)), sides, forward)
