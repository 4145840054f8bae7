"""The snake of paper 003: a chain of points whose tension rounds corners while walls repel it."""

import numpy as np

from ..world.arrays import Floats, Ints, flat_distance, run_starts, spread, unit_and_length
from .router import Walker
from .surface import Surface

POINT_SPACING = 1.25  # radii between points
WALL_BERTH = 0.9  # radii that a walker likes to leave between itself and a wall
TENSION = 0.25
REPULSION = 0.5
LONGEST_MOVE = 0.25  # radii in one round, so that no point leaves its floor
ROUNDS = 14


def drape(surface: Surface, walkers: list[Walker], lines: list[Floats]) -> list[Floats]:
    """Walkable lines as closely spaced points on the ground."""
    if not lines:
        return []
    line, rank = spread(np.array([len(corners) for corners in lines]))
    corners = np.concatenate(lines)
    is_last = np.roll(rank, -1) == 0
    ends = np.where(is_last[:, None], corners, np.roll(corners, -1, axis=0))
    profile, radius = _columns(walkers, line)
    spacing = np.minimum(POINT_SPACING * radius, surface.height[profile] / 2)
    counts = np.maximum(np.ceil(flat_distance(corners, ends) / spacing), 1).astype(int)
    leg, rank = spread(counts)
    points = corners[leg] + (ends - corners)[leg] * (rank / counts[leg])[:, None]
    first = run_starts(leg)
    for along in range(1, counts.max()):  # each point finds its layer from the one before
        rows = first[counts > along] + along
        points[rows, 2] = points[rows - 1, 2]
        climb = surface.step[profile[leg[rows]]] + spacing[leg[rows]]
        points[rows] = surface.settle(profile[leg[rows]], points[rows], climb)[0]
    return np.split(points, run_starts(line[leg])[1:])


def smooth(surface: Surface, walkers: list[Walker], lines: list[Floats]) -> list[Floats]:
    """Draped lines with their corners rounded and room left beside the walls. The ends stay."""
    if not lines:
        return []
    line, rank = spread(np.array([len(points) for points in lines]))
    points = np.concatenate(lines)
    free = np.flatnonzero((rank > 0) & (np.roll(rank, -1) > 0))
    profile, radius = _columns(walkers, line[free])
    comfort = np.minimum(radius * (1 + WALL_BERTH), surface.reach[profile])
    for _ in range(ROUNDS):
        here = points[free]
        node, here[:, 2] = surface.locate(profile, here)
        pull = TENSION * (points[free - 1] + points[free + 1] - 2 * here)[:, :2]
        near = np.flatnonzero(surface.nodes["clearance"][node] < comfort + surface.cell[profile])
        direction, distance = unit_and_length(surface.away_from_walls(node[near], here[near]))
        crowding = np.maximum(comfort[near, None] - distance, 0)
        pushes = direction * crowding[..., None]
        # The strongest push each way, so that a wall in many pieces counts once.
        pull[near] += REPULSION * (pushes.max(axis=1, initial=0) + pushes.min(axis=1, initial=0))
        way, size = unit_and_length(pull)
        here[:, :2] += way * np.minimum(size, LONGEST_MOVE * radius)[:, None]
        here[near] = surface.keep_clear(profile[near], here[near], radius[near])
        points[free] = here
    return np.split(points, run_starts(line)[1:])


def _columns(walkers: list[Walker], line: Ints) -> tuple[Ints, Floats]:
    profile, radius = zip(*walkers, strict=True)
    return np.array(profile)[line], np.array(radius)[line]
