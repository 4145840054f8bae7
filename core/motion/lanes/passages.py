"""The keep-right rule, from the nearest wall on either hand.

A walker keeps right of the middle of a passage, or a lane's width from a wall on its left. So a
queue for a door leaves the way out of it free.
"""

from dataclasses import dataclass

import numpy as np

from ...nav.surface import NOWHERE, Surface
from ...world.arrays import (
    Floats,
    Ints,
    Mask,
    best_of_runs,
    cross,
    direction_of,
    dot,
    left_of,
    length,
    run_starts,
    unit_and_length,
)
from ...world.pairs import pairs_between
from ..bodies import Bodies

_PROBE_REACH = np.array([0, 0.8, 0.8, 0.8, 0.8, 0.8, 1.8, 1.8])  # lane widths
WALL_PROBES = _PROBE_REACH[:, None] * direction_of(np.radians([0, 0, 45, -45, 100, -100, 80, -80]))
"""Forward and leftward. The surface knows only the walls near a point, so several are asked."""
PILLAR = 1.5  # lane widths across: lanes flow round anything smaller
NO_WALL = 100.0  # lane widths
TWO_LANES = 3.6  # lane widths: a passage up to this wide is simply halved
WALLS_FACING = 1.8  # the length of the difference of two walls' normals: 2 in a corridor
IN_A_CORNER = 0.3  # the same, where the two are nearly one wall and their middle is ill defined
A_GAP = 0.8  # the same, from which they are the two sides of a gap
TWO_ABREAST = 3.9  # radii, with shoulders turned
ALONGSIDE = 0.8  # sine of the angle from its way to a wall that it is walking along
BY_A_WALL = 1.5  # lane widths
OPENING_OUT = 0.2  # the sum of the sines by which two walls fall away, at a passage's mouth
QUEUE_SIGHT = 6.0  # radii
QUEUE_BERTH = 1.1  # times the two radii
NOT_LEAVING = 0.2  # cosine between someone's way and the way out
NOT_BEHIND = 0.3  # cosine between its way and the direction from someone


@dataclass(frozen=True, eq=False)
class Passages:
    """For those of some walkers who are near a wall."""

    index: Ints
    inward: Floats
    room: Floats
    """Across the edge of its lane, and how far inside that it is. Infinite with no left wall."""
    narrow: Mask
    """There is room for only one lane each way."""
    single_file: Mask
    """Two cannot pass here."""
    lane: Floats
    """How far to its left is the middle of the lane for its way, if it is along a wall, or NaN."""
    by_right_wall: Mask
    """It is in that lane."""
    way_out: Floats
    """For one who is coming out of a passage, or zero."""


def find_passages(
    bodies: Bodies, surface: Surface, rows: Ints, way: Floats, lane_width: Floats
) -> Passages:
    index, (from_left, from_right), (left, right) = _nearest_walls(
        bodies, surface, rows, way, lane_width
    )
    radius, way, lane_width = bodies.radius[rows[index]], way[index], lane_width[index]
    has_left, has_right = (each < NO_WALL * lane_width for each in (left, right))
    width = length(from_left * left[:, None] - from_right * right[:, None])
    width[~has_left | ~has_right] = np.inf

    # The middle is where both walls are as far, which carries on out of a passage's mouth.
    rightward, facing = unit_and_length(from_left - from_right)
    past_middle = (left - right) / np.maximum(facing, IN_A_CORNER)
    past_middle -= np.clip(width / 2 - radius, 0, radius)
    past_lane = np.where(has_left, left - lane_width, np.inf)
    narrow = left + right < TWO_LANES * lane_width
    halved = has_left & has_right & ((past_middle > past_lane) | (narrow & (facing > WALLS_FACING)))
    room = np.where(halved, past_middle, past_lane)

    lane = np.where(right < left, lane_width / 2 - right, left - 1.5 * lane_width)
    nearest = np.where((right < left)[:, None], from_right, from_left)
    alongside = np.abs(cross(way, nearest)) > ALONGSIDE
    alongside &= np.minimum(left, right) < BY_A_WALL * lane_width
    onward = np.where(has_left[:, None], left_of(rightward), way)
    leaving = dot(from_left * has_left[:, None] + from_right, onward) > OPENING_OUT
    leaving &= (right < BY_A_WALL * lane_width) & (dot(onward, way) > 0)
    return Passages(
        index=index,
        inward=np.where(halved[:, None], rightward, from_left),
        room=room,
        narrow=narrow,
        single_file=(facing > A_GAP) & (width > 2 * radius) & (width < TWO_ABREAST * radius),
        lane=np.where(alongside, lane, np.nan),
        by_right_wall=alongside & (right < lane_width),
        way_out=onward * leaving[:, None],
    )


def round_queues(
    bodies: Bodies, rows: Ints, way: Floats, near: Ints, passages: Passages
) -> tuple[Ints, Floats, Floats]:
    """Those who come out of a passage keep its queue on their left, as they would a wall.

    `near` is the passages' places in `rows`. Returns the places of those who have someone to go
    round, the direction from that one, and the room that is left.
    """
    own = np.flatnonzero(passages.way_out.any(axis=1))
    if not len(own):
        return own, np.zeros((0, 2)), np.zeros(0)
    here, radius = bodies.position.take(rows, axis=0), bodies.radius[rows]
    pair, other = pairs_between(here[near[own]], here, QUEUE_SIGHT * radius[near[own]].max())
    me, passage = near[own[pair]], own[pair]
    away, distance = unit_and_length((here[me] - here[other])[:, :2])
    gap = distance - QUEUE_BERTH * (radius[me] + radius[other])
    queues = dot(way[other], passages.way_out[passage]) < NOT_LEAVING
    queues &= ~np.isin(other, near[own]) & (dot(away, way[me]) < NOT_BEHIND)
    queues &= np.abs(here[me, 2] - here[other, 2]) < bodies.height[rows[me]]
    queues &= distance < QUEUE_SIGHT * radius[me]
    queues &= gap < passages.room[passage].clip(0) + radius[me]
    pairs = np.flatnonzero(queues)
    pairs = pairs[best_of_runs(me[pairs], -gap[pairs])]
    return me[pairs], away[pairs], gap[pairs]


def _nearest_walls(
    bodies: Bodies, surface: Surface, rows: Ints, way: Floats, lane_width: Floats
) -> tuple[Ints, Floats, Floats]:
    """Who is near a wall; and for the left and the right, the way from it and its distance."""
    here, profile = bodies.position.take(rows, axis=0), bodies.profile[rows]
    x, y = surface.in_cells(profile, here)
    way_x, way_y = way.T * (lane_width / surface.cell[profile])
    ahead, aside = WALL_PROBES.T[..., None]
    x, y = (x + ahead * way_x - aside * way_y).T, (y + ahead * way_y + aside * way_x).T
    walker = np.repeat(np.arange(len(rows)), len(WALL_PROBES))
    node = surface.nodes_at(profile[walker], x.ravel(), y.ravel(), here[walker, 2])
    walled = np.flatnonzero(surface.nodes["walls"][node, 0] != NOWHERE)
    walker, node = walker[walled], node[walled]
    level = np.abs(surface.nodes["level"][node] - here[walker, 2]) < lane_width[walker]
    walker, node = walker[level], node[level]
    large = _extent(surface, walker, node) > PILLAR * lane_width[walker]
    walker, node = walker[large], node[large]

    outward, distance = unit_and_length(surface.away_from_walls(node, here[walker]))
    on_left = cross(outward, way[walker, None]) > 0
    sided = np.where([on_left, ~on_left], distance, np.inf).reshape(2, -1)
    walker = np.repeat(walker, distance.shape[1])
    nearest = np.array([best_of_runs(walker, -each) for each in sided])
    index = walker[nearest[0]]
    distance = np.minimum(np.take_along_axis(sided, nearest, 1), NO_WALL * lane_width[index])
    return index, outward.reshape(-1, 2)[nearest], distance


def _extent(surface: Surface, walker: Ints, node: Ints) -> Floats:
    """For each of a walker's nodes, the diagonal of a box round the walls of them all."""
    wall = surface.nodes["walls"].take(node, axis=0)
    line = surface.walls["line"].take(np.where(wall == NOWHERE, wall[:, :1], wall).T, axis=0)
    ends = np.concatenate([line[..., :2], line[..., :2] + line[..., 2:]])
    starts = run_starts(walker)
    low = np.minimum.reduceat(ends.min(axis=0), starts)
    high = np.maximum.reduceat(ends.max(axis=0), starts)
    return length(high - low).repeat(np.diff(starts, append=len(walker)))
