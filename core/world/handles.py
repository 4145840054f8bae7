"""Finds a prop's handle: a part that is marked as one, or the bar round a hole in its outline."""

from typing import NamedTuple

import numpy as np

from .arrays import UP, Floats, Ints, Mask, angle_of, direction_of, flat_distance, length
from .triangles import TriangleTree, edge_points

CELLS = 56  # across a silhouette
AZIMUTHS = direction_of(np.radians(np.arange(0, 180, 2.5)))
TOPMOST = 0.92  # of the height
SMALLEST_HOLE = 1e-4  # square metres
THICKEST_BAR = 0.06  # metres
THINNEST_GRIP = 0.008  # metres in radius
LARGEST_BY_THE_SIDE = 0.45  # metres long, beyond which a handle at its side will not lift a thing
OFF_CENTRE = 0.35  # of the radius
BY_THE_HAND = np.radians(-120)  # from its holder's heading to a handle at the side


class Handle(NamedTuple):
    offset: Floats
    """From the prop's base to the middle of the bar, as the prop stood at first."""
    girth: float
    """The radius of the bar."""
    is_on_top: bool
    angle: float
    """Along a bar that is on top, and out to one that is at the side."""

    @property
    def carried_turn(self) -> float:
        """What the prop is turned by, beyond its holder's heading."""
        return float((0 if self.is_on_top else BY_THE_HAND) - self.angle)


def marked_handle(part: Floats, base: Floats, radius: float) -> Handle:
    """From the triangles of a part that the animator calls the handle."""
    points = part.reshape(-1, 3) - base
    middle = _middle(points)
    is_on_top = bool(length(middle[:2]) < OFF_CENTRE * radius)
    # The middle of a loop is its hole, so the hand takes the outer half.
    outwards = points[:, 2] if is_on_top else flat_distance(points, np.zeros(2))
    bar = points[outwards >= (outwards.min() + outwards.max()) / 2]
    girth = np.clip(np.ptp(bar, axis=0).min() / 2, THINNEST_GRIP, THICKEST_BAR / 2)
    angle = angle_of(_longest_way(points) if is_on_top else middle)
    return Handle(_middle(bar), float(girth), is_on_top, float(angle))


def handle_in(shape: TriangleTree, base: Floats) -> Handle | None:
    """A bail or a suitcase's handle is on top, and a cup's is at the side."""
    if not len(shape.triangles):
        return None
    size = float(np.ptp(shape.triangles, axis=(0, 1)).max())
    points = edge_points(shape.triangles, max(size, THINNEST_GRIP) / CELLS / 2) - base
    top = points[points[:, 2] >= TOPMOST * points[:, 2].max()]
    views = [(_longest_way(top), True), (_longest_way(points), False)]
    for way, is_on_top in views if size <= LARGEST_BY_THE_SIDE else views[:1]:
        if (bar := _bar(shape, base, points, np.append(way, 0), is_on_top)) is None:
            continue
        middle, girth = bar
        is_central = length(middle[:2]) < OFF_CENTRE * length(points[:, :2]).max()
        if is_central == is_on_top:
            return Handle(middle, girth, is_on_top, float(angle_of(way if is_on_top else middle)))
    return None


def _bar(
    shape: TriangleTree, base: Floats, points: Floats, way: Floats, is_on_top: bool
) -> tuple[Floats, float] | None:
    """The middle and the radius of what closes a hole, above it or on its outer side."""
    axes = np.array([way, UP])
    flat = points @ axes.T
    cell = max(float(np.ptp(flat, axis=0).max()), THINNEST_GRIP) / CELLS
    corner = flat.min(axis=0) - 1.5 * cell
    cells = ((flat - corner) / cell).astype(int)
    solid = np.zeros(cells.max(axis=0) + 2, dtype=bool)
    solid[cells[:, 0], cells[:, 1]] = True
    # Edges catch a wire that rays would miss. Rays tell a face from a hole among the edges.
    enclosed = np.argwhere(~solid & ~_connected(~solid, (0, 0)))
    middles = base + (corner + (enclosed + 0.5) * cell) @ axes
    depth = np.cross(way, UP) * length(points).max()
    is_open = shape.first_hits(middles - depth, middles + depth)[0] < 0
    hole = _only_hole(enclosed[is_open], solid.shape)
    if len(hole) * cell**2 < SMALLEST_HOLE:
        return None
    outwards = int(is_on_top)
    sign = 1 if is_on_top or corner[0] + hole[:, 0].mean() * cell > 0 else -1
    line = round(hole[:, 1 - outwards].mean())
    rim = (sign * hole[hole[:, 1 - outwards] == line, outwards]).max()
    bar = points[(cells[:, 1 - outwards] == line) & (sign * cells[:, outwards] > rim)]
    if not len(bar) or (thickness := float(np.ptp(bar, axis=0).max())) > THICKEST_BAR:
        return None
    return _middle(bar), max(thickness / 2, THINNEST_GRIP)


def _only_hole(cells: Ints, shape: tuple[int, ...]) -> Ints:
    """The hole that has most of some cells. A thing with two alike is for two hands."""
    left = np.zeros(shape, dtype=bool)
    left[cells[:, 0], cells[:, 1]] = True
    while left.sum() > len(cells) * 2 / 3:
        hole = _connected(left, tuple(np.argwhere(left)[0]))
        if hole.sum() > len(cells) * 2 / 3:
            return np.argwhere(hole)
        left &= ~hole
    return cells[:0]


def _connected(region: Mask, seed: tuple[int, ...]) -> Mask:
    """A flood fill."""
    filled, count = np.zeros_like(region), 0
    filled[seed] = True
    while count < (count := int(filled.sum())):
        wider = np.pad(filled, 1)
        filled |= region & (wider[2:, 1:-1] | wider[:-2, 1:-1] | wider[1:-1, 2:] | wider[1:-1, :-2])
    return filled


def _longest_way(points: Floats) -> Floats:
    return np.asarray(AZIMUTHS[np.ptp(points[:, :2] @ AZIMUTHS.T, axis=0).argmax()])


def _middle(points: Floats) -> Floats:
    return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)
