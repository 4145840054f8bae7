"""A visibility graph for each patch of each tile, joined to its neighbours at the tile's edges."""

import math
from dataclasses import dataclass

import numpy as np

from ..world.arrays import (
    Floats,
    Ints,
    Mask,
    best_of_runs,
    cross,
    direction_of,
    dot,
    length,
    unit,
    unit_and_length,
)
from .layers import SIDES
from .profile import TILE_CELLS
from .sight import in_sight
from .surface import Surface
from .tile import Tile

SPARE = 0.008  # metres between a vertex and where a body would touch the wall
BULGE = 0.015  # the most that the polygon round a corner stands out from the true arc
TANGENT_SLACK = 0.1
LEAST_BEND = 0.02  # a wall that bends less than this has no corner
TWINS = 1.5  # radii
GLUE_EVERY = 8  # cells
EDGE_GRAIN = 0.03  # metres between the points at which a tile's edge is tried
INSET = 0.01  # cells
INNER = -1


@dataclass(frozen=True, eq=False)
class Vertices:
    points: Floats
    outward: Floats
    """From the corner that it rounds. Zero for a glue point."""
    side: Ints
    """The edge of the tile that a glue point is on, or INNER."""
    tangent_limit: float

    def useful(self, vertex: Ints, others: Floats, radius: float) -> Mask:
        """A shortest way only ever grazes a corner, so other lines need no test."""
        direction, distance = unit_and_length(others[:, :2] - self.points[vertex, :2])
        grazes = np.abs(dot(direction, self.outward[vertex])) <= self.tangent_limit
        return grazes | (distance < 2 * radius)


@dataclass(frozen=True, eq=False)
class Graph:
    vertices: Vertices
    lengths: Floats
    """Between each two vertices; infinite where there is no edge."""


@dataclass(frozen=True, eq=False)
class Crossing:
    """Pairs of glue points that face each other across a tile's edge."""

    graph: Graph
    here: Ints
    there: Ints
    lengths: Floats


class Graphs:
    """Builds graphs when a search first comes to them, and keeps them as long as their tiles."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self._vertices: dict[tuple[int, float], tuple[Vertices, Ints]] = {}
        self._graphs: dict[tuple[int, float, int], Graph] = {}
        self._crossings: dict[tuple[Graph, int, int], list[Crossing]] = {}

    def __len__(self) -> int:
        return len(self._graphs)

    def forget_crossings(self) -> None:
        """Call when tiles may have new neighbours."""
        self._crossings.clear()

    def at(self, node: int, profile: int, radius: float) -> Graph:
        slot = int(self.surface.nodes["tile"][node])
        patch = int(self.surface.tiles[slot].patch[node - self.surface.first_nodes[slot]])
        if (slot, radius) not in self._vertices:
            self._vertices[slot, radius] = _find_vertices(self.surface, slot, profile, radius)
        if (slot, radius, patch) not in self._graphs:
            every, patches = self._vertices[slot, radius]
            own = patches == patch
            vertices = Vertices(
                every.points[own], every.outward[own], every.side[own], every.tangent_limit
            )
            is_open = self.surface.tiles[slot].is_open
            lengths = _find_edges(self.surface, vertices, profile, radius, is_open)
            self._graphs[slot, radius, patch] = Graph(vertices, lengths)
        return self._graphs[slot, radius, patch]

    def crossings(self, graph: Graph, side: int, profile: int, radius: float) -> list[Crossing]:
        if (graph, side, profile) not in self._crossings:
            self._crossings[graph, side, profile] = self._cross(graph, side, profile, radius)
        return self._crossings[graph, side, profile]

    def _cross(self, graph: Graph, side: int, profile: int, radius: float) -> list[Crossing]:
        surface = self.surface
        glue = np.flatnonzero(graph.vertices.side == side)
        points = graph.vertices.points[glue]
        beyond = points + np.append(SIDES[side] * 2 * INSET * surface.cell[profile], 0)
        nodes, ground = surface.locate(np.full(len(glue), profile), beyond)
        nodes = nodes[np.abs(ground - points[:, 2]) <= surface.step[profile]]
        crossings = []
        for other in dict.fromkeys(self.at(node, profile, radius) for node in nodes.tolist()):
            facing = np.flatnonzero(other.vertices.side == (side + 2) % len(SIDES))
            gaps = length(points[:, None] - other.vertices.points[facing])
            here, there = np.nonzero(gaps < radius)  # too close for a wall to be between
            crossings.append(Crossing(other, glue[here], facing[there], gaps[here, there]))
        return crossings


def _find_vertices(
    surface: Surface, slot: int, profile: int, radius: float
) -> tuple[Vertices, Ints]:
    """A tile's vertices, and the patch that each is in."""
    tile, cell = surface.tiles[slot], surface.cell[profile]
    standoff = radius + SPARE * min(1, 8 * cell)
    facets = max(8, math.ceil(math.pi / math.acos(standoff / (standoff + BULGE))))
    corners, outward = _round_corners(tile, facets, standoff / math.cos(math.pi / facets))
    in_cells = (corners[:, :2] - tile.corner) / cell
    inside = ((in_cells > INSET) & (in_cells < TILE_CELLS - INSET)).all(axis=1)
    climb = surface.step[profile] + radius
    corners, clearance = surface.settle(np.full(inside.sum(), profile), corners[inside], climb)
    fits = np.flatnonzero(clearance >= radius)
    fits = fits[_outermost(corners[fits], outward[inside][fits], TWINS * radius)]

    glue, side = _glue_points(surface, tile, profile, standoff)
    points = np.concatenate([corners[fits], glue])
    vertices = Vertices(
        points,
        np.concatenate([outward[inside][fits], np.zeros((len(glue), 2))]),
        np.concatenate([np.full(len(fits), INNER), side]),
        math.sin(math.pi / facets) + TANGENT_SLACK,
    )
    nodes, _ = surface.locate(np.full(len(points), profile), points)
    return vertices, tile.patch[nodes - surface.first_nodes[slot]]


def _round_corners(tile: Tile, facets: int, distance: float) -> tuple[Floats, Floats]:
    """Points on a regular polygon round each corner that juts out, on its open side."""
    walls = tile.walls
    onward = unit((walls.end - walls.start)[:, :2])
    back = np.where((walls.previous >= 0)[:, None], -onward[walls.previous], 0)
    juts = (cross(back, onward) > LEAST_BEND) | (dot(back, onward) >= 0)
    loose_end = ~np.isin(np.arange(len(onward)), walls.previous)
    corners = np.concatenate([walls.start[juts], walls.end[loose_end]])
    arms = (
        np.concatenate([onward[juts], -onward[loose_end]]),
        np.concatenate([back[juts], np.zeros((loose_end.sum(), 2))]),
    )
    spokes = direction_of((np.arange(facets) + 0.5) * 2 * np.pi / facets)
    leaning = np.maximum(*(arm @ spokes.T for arm in arms))
    corner, spoke = np.nonzero(leaning <= math.sin(math.pi / facets) + LEAST_BEND)
    points = corners[corner]
    points[:, :2] += spokes[spoke] * distance
    return points, spokes[spoke]


def _outermost(points: Floats, outward: Floats, apart: float) -> Ints:
    """Something round has many corners. Of neighbours that face the same way, one will do."""
    keys = np.column_stack([np.floor(points / apart), outward.round(3)])
    group = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    order = np.argsort(group, kind="stable")
    return order[best_of_runs(group[order], dot(points[order, :2], outward[order]))]


def _glue_points(
    surface: Surface, tile: Tile, profile: int, standoff: float
) -> tuple[Floats, Ints]:
    """Points along the tile's edges: evenly spaced, and at both ends of each free stretch."""
    cell = surface.cell[profile]
    per_cell = max(4, round(cell / EDGE_GRAIN))
    cells = np.column_stack(np.divmod(tile.column, TILE_CELLS))
    next_cells = cells[:, None] + SIDES
    node, side = np.nonzero(((next_cells < 0) | (next_cells >= TILE_CELLS)).any(axis=2))
    node, side = np.repeat(node, per_cell), np.repeat(side, per_cell)
    rank = np.arange(len(node)) % per_cell
    along = np.abs(SIDES[side, ::-1])
    offset = SIDES[side] * (0.5 - INSET) + along * ((rank + 0.5) / per_cell - 0.5)[:, None]
    points = tile.centre[node]
    points[:, :2] += offset * cell
    station = (cells[node] * along).sum(axis=1) * per_cell + rank
    profiles = np.full(len(points), profile)
    points, clearance = surface.settle(profiles, points)

    wanted = station % (GLUE_EVERY * per_cell) == GLUE_EVERY * per_cell // 2
    for way in (-1, 1):
        in_tile = (station + way >= 0) & (station + way < TILE_CELLS * per_cell)
        beside = points.copy()
        beside[:, :2] += along * (in_tile * way * cell / per_cell)[:, None]
        wanted |= surface.settle(profiles, beside)[1] < standoff
    wanted &= clearance >= standoff
    return points[wanted], side[wanted]


def _find_edges(
    surface: Surface, vertices: Vertices, profile: int, radius: float, is_open: bool
) -> Floats:
    points = vertices.points
    a, b = np.triu_indices(len(points), 1)
    useful = vertices.useful(a, points[b], radius)
    a, b = a[useful], b[useful]
    useful = vertices.useful(b, points[a], radius)
    a, b = a[useful], b[useful]
    if not is_open:
        clear = in_sight(
            surface, np.full(len(a), profile), np.full(len(a), radius), points[a], points[b]
        )
        a, b = a[clear], b[clear]
    lengths = np.full((len(points), len(points)), np.inf, dtype=np.float32)
    lengths[a, b] = lengths[b, a] = length(points[a] - points[b])
    return lengths
