"""Exact walls and ledges round the floors of a heightfield.

The cells say where a floor ends. Each side of a cell at which it does is moved onto the furthest
point of the triangles that end it, and the points are joined up and thinned into segments.
"""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import (
    Floats,
    Ints,
    Mask,
    best_of_runs,
    cross,
    fraction_along,
    length,
    spread,
    thin,
    unit_and_length,
)
from .layers import BLOCKED, FLUSH, SIDES, Layers, members_of_columns
from .profile import Profile
from .raster import Fragments

LEDGE = -1
WALL_TOLERANCE = 0.06  # cells by which a thinned wall may miss the true one
OWN_FLOOR = 0.9  # of a body's height
SQUARELY = 0.9  # cosine
SECTORS = 8
WALLS_PER_NODE = 4
RANKS_PER_CELL = 1024


@dataclass(frozen=True, eq=False)
class Walls:
    """Segments with the floor on their left. Across the grid in cells; heights in metres."""

    start: Floats
    end: Floats
    part: Ints
    """What makes it, or LEDGE."""
    previous: Ints
    """The segment that leads into it, or -1."""


@dataclass(frozen=True, eq=False)
class _Faces:
    """The sides of nodes at which the floor ends, in order round each outline."""

    node: Ints
    side: Ints
    outline: Ints


def find_walls(
    fragments: Fragments, part: Ints, walkable: Mask, layers: Layers, profile: Profile
) -> Walls:
    faces = _trace(layers.links)
    if not len(faces.node):
        nothing = np.zeros(0, dtype=int)
        return Walls(np.zeros((0, 3)), np.zeros((0, 3)), nothing, nothing)
    outward = SIDES[faces.side].astype(float)
    face, blocker = _blockers(faces, fragments, walkable, layers, profile)
    points, maker = np.zeros((len(outward), 2)), np.full(len(outward), LEDGE)
    walled, points_on_walls, fragment = _furthest(face, blocker, -outward, fragments)
    points[walled], maker[walled] = points_on_walls, part[fragment]

    ledges = np.setdiff1d(np.arange(len(outward)), walled)
    floors = np.argsort(layers.floor_of, kind="stable")
    ledge, floor = members_of_columns(layers.floor_of[floors], faces.node[ledges])
    points[ledges] = _furthest(ledges[ledge], floors[floor], outward, fragments)[1]

    corners = _corners_between(points, faces, face, blocker, fragments)
    flat = np.stack([points, corners], axis=1).reshape(-1, 2)
    line = np.column_stack([flat, np.repeat(layers.middle[faces.node], 2)])
    return _segments(line, np.repeat(faces.outline, 2), np.repeat(maker, 2), faces, profile)


def nearest_walls(walls: Walls, column: Ints, height: Floats, size: int, profile: Profile) -> Ints:
    """For each node, the nearest few walls within reach, each in another direction, or -1."""
    reach = profile.reach / profile.cell + 1
    wall, node = _nodes_round_walls(walls, column, size, reach)
    # Walls on other storeys are ruled out first, since that is quick.

    middle, rise = (walls.start + walls.end)[:, 2] / 2, np.abs(walls.end - walls.start)[:, 2] / 2
    most = min(profile.step + reach * profile.cell, OWN_FLOOR * profile.shoulder)
    level = np.abs(height[node] - middle[wall]) <= rise[wall] + most
    wall, node = wall[level], node[level]
    start, span = walls.start.take(wall, axis=0), (walls.end - walls.start).take(wall, axis=0)
    centre = (np.column_stack(np.divmod(column, size)) + 0.5).take(node, axis=0)
    nearest = start + span * fraction_along(centre, start[:, :2], span[:, :2])[:, None]
    offset = centre - nearest[:, :2]
    distance = length(offset)
    # A wall belongs to its own floor: one under a staircase must not stop those on top.
    climb = np.minimum(profile.step + distance * profile.cell, OWN_FLOOR * profile.shoulder)
    behind = cross(span, offset) < -np.maximum(1, SQUARELY * distance) * length(span[:, :2])
    felt = (distance <= reach) & (np.abs(height[node] - nearest[:, 2]) <= climb) & ~behind

    sector = np.round(np.arctan2(offset[felt, 1], offset[felt, 0]) * SECTORS / (2 * np.pi))
    count, none = max(len(walls.part), 1), np.iinfo(np.int64).max
    rank = (distance[felt] * RANKS_PER_CELL).astype(np.int64) * count + wall[felt]
    best = np.full(len(column) * SECTORS, none)
    np.minimum.at(best, node[felt] * SECTORS + sector.astype(int) % SECTORS, rank)
    best = np.sort(best.reshape(-1, SECTORS), axis=1)[:, :WALLS_PER_NODE]
    return np.where(best == none, -1, best % count)


def _trace(links: Ints) -> _Faces:
    """Follow every outline with the floor on the left. A closed one repeats its first face."""
    node, side = np.nonzero(links == BLOCKED)
    face_at = np.full((len(links) + 2, len(SIDES)), -1)  # the spare rows answer for no node
    face_at[node, side] = np.arange(len(node))
    onward, backward = (side + 1) % len(SIDES), (side - 1) % len(SIDES)
    ahead = links[node, onward]
    round_corner = np.where(ahead >= 0, links[np.maximum(ahead, 0), side], -1)
    choices = [face_at[node, onward], face_at[ahead, side], face_at[round_corner, backward]]
    following = np.select([choice >= 0 for choice in choices], choices, -1)

    is_follower = np.zeros(len(node), dtype=bool)
    is_follower[following[following >= 0]] = True
    next_face, seen = following.tolist(), [False] * len(node)
    order: list[int] = []
    outline: list[int] = []
    for first in np.argsort(is_follower, kind="stable").tolist():
        face = first
        while face >= 0 and not seen[face]:
            seen[face] = True
            order.append(face)
            face = next_face[face]
        if face == first and len(order) > len(outline):
            order.append(first)
        outline.extend([first] * (len(order) - len(outline)))
    return _Faces(node[order], side[order], np.array(outline, dtype=int))


def _blockers(
    faces: _Faces, fragments: Fragments, walkable: Mask, layers: Layers, profile: Profile
) -> tuple[Ints, Ints]:
    """Pairs each face with the fragments beyond it that a body would walk into."""
    beyond = layers.column[faces.node] + SIDES[faces.side] @ np.array([fragments.size, 1])
    order = np.argsort(fragments.column, kind="stable")
    face, index = members_of_columns(fragments.column[order], beyond)
    fragment, floor = order[index], layers.top[faces.node[face]]
    too_high = np.where(walkable[fragment], floor + profile.step, floor - FLUSH)
    blocks = fragments.high[fragment] > too_high
    blocks &= fragments.low[fragment] < floor + profile.shoulder
    return face[blocks], fragment[blocks]


def _furthest(
    face: Ints, fragment: Ints, direction: Floats, fragments: Fragments
) -> tuple[Ints, Floats, Ints]:
    """The faces that have fragments; for each, their furthest point and whose it is."""
    x, y = fragments.outline(fragment)
    way_x, way_y = direction[face].T.astype(np.float32)
    return _best_points(face, fragment, x, y, x * way_x + y * way_y)


def _best_points(
    face: Ints, fragment: Ints, x: Floats, y: Floats, score: Floats
) -> tuple[Ints, Floats, Ints]:
    score = np.fmax(score, -np.inf)  # which also replaces NaN
    pair = best_of_runs(face, score.max(axis=0))
    pair = pair[np.isfinite(score[:, pair]).any(axis=0)]
    point = score[:, pair].argmax(axis=0)
    return face[pair], np.column_stack([x[point, pair], y[point, pair]]), fragment[pair]


def _corners_between(
    points: Floats, faces: _Faces, face: Ints, blocker: Ints, fragments: Fragments
) -> Floats:
    """For each face, a corner that juts out between its point and the next, or else its point."""
    continues = np.append(faces.outline[1:] == faces.outline[:-1], False)
    way, span = unit_and_length(np.roll(points, -1, axis=0) - points)
    gap, fragment = np.concatenate([face, face - 1]), np.concatenate([blocker, blocker])
    order = np.argsort(gap, kind="stable")
    order = order[continues[gap[order]] & (span[gap[order]] > WALL_TOLERANCE)]
    gap, fragment = gap[order], fragment[order]

    x, y = fragments.outline(fragment)
    from_x, from_y = points[gap].T.astype(np.float32)
    way_x, way_y = way[gap].T.astype(np.float32)
    along = (x - from_x) * way_x + (y - from_y) * way_y
    jut = (y - from_y) * way_x - (x - from_x) * way_y
    counts = (along > 0) & (along < span[gap]) & (jut > WALL_TOLERANCE / 2)
    found, jutting, _ = _best_points(gap, fragment, x, y, np.where(counts, jut, np.nan))
    corners = points.copy()
    corners[found] = jutting
    return corners


def _segments(line: Floats, outline: Ints, maker: Ints, faces: _Faces, profile: Profile) -> Walls:
    begins = np.diff(outline, prepend=-1) != 0
    ends = np.roll(begins, -1)

    def error(before: Ints, after: Ints) -> Floats:
        start, span = line[before], line[after] - line[before]
        fraction = fraction_along(line[:, :2], start[:, :2], span[:, :2])
        miss = line - start - span * fraction[:, None]
        return np.maximum(
            length(miss[:, :2]) / WALL_TOLERANCE, np.abs(miss[:, 2]) / profile.step * 2
        )

    kept = np.flatnonzero(thin(begins | ends, error))
    within = ~ends[kept[:-1]]
    start, end = kept[:-1][within], kept[1:][within]
    previous = np.arange(len(start)) - 1
    first, last = np.flatnonzero(begins[start]), np.flatnonzero(ends[end])
    name = np.repeat(faces.node * len(SIDES) + faces.side, 2)
    previous[first] = np.where(name[start[first]] == name[end[last]], last, -1)
    return Walls(line[start], line[end], maker[(start + end) // 2], previous)


def _nodes_round_walls(walls: Walls, column: Ints, size: int, reach: float) -> tuple[Ints, Ints]:
    """Pairs each wall with the nodes in its bounds, grown by the reach."""
    ends = np.stack([walls.start[:, :2], walls.end[:, :2]])
    low = np.clip(ends.min(axis=0) - reach, 0, size - 1).astype(int)
    high = np.clip(ends.max(axis=0) + reach, 0, size - 1).astype(int)
    wall, rank = spread(high[:, 0] - low[:, 0] + 1)
    row = (low[wall, 0] + rank) * size
    first = np.searchsorted(column, row + low[wall, 1])
    strip, rank = spread(np.searchsorted(column, row + high[wall, 1], side="right") - first)
    return wall[strip], first[strip] + rank
