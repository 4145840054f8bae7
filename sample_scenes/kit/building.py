"""Floors, walls, stairs, railings and pillars."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from mathutils import Vector

from ...addon.models.model import Model, Point, Span, about, box, spread

RISER, TREAD = 0.17, 0.29
WALL_THICKNESS = 0.3
DADO_HEIGHT = 0.9
DOOR_HEIGHT = 2.5
RAIL_HEIGHT = 1.0
BALUSTER_SPACING = 0.16
DECK_THICKNESS = 0.4


class Arch(NamedTuple):
    """An opening in a wall: a window, or a doorway if its sill is on the floor."""

    middle: float
    width: float
    top: float
    sill: float = DADO_HEIGHT


def tiled_floor(x: Span, y: Span, tile: float = 1.0) -> Any:
    """A chequered floor whose top is at height zero."""
    model = Model("Floor")
    columns = spread(*x, round((x[1] - x[0]) / tile) + 1)
    rows = spread(*y, round((y[1] - y[0]) / tile) + 1)
    for column, (left, right) in enumerate(pairwise(columns)):
        for row, (near, far) in enumerate(pairwise(rows)):
            corners = [(left, near, 0), (right, near, 0), (right, far, 0), (left, far, 0)]
            model.faces("Marble" if (row + column) % 2 else "Travertine", corners, [range(4)])
    return model.mesh()


def slab(name: str, paint: str, x: Span, y: Span) -> Any:
    return box(name, paint, x, y, (-0.2, 0))


def deck(x: Span, y: Span) -> Any:
    """An upper floor with a strip of carpet, whose top is at height zero."""
    model = Model("Mezzanine")
    model.box("Ivory", x, y, (-DECK_THICKNESS, -0.06))
    model.box("Brass", x, (y[0] - 0.01, y[0]), (-0.3, -0.27))
    model.box("Oak", x, (y[0] - 0.04, y[1]), (-0.06, 0))
    model.box("Clay", x, about(1.4, sum(y) / 2), (0, 0.008))
    return model.mesh()


def wall(x: Span, height: float, arches: Sequence[Arch] = (), dado: float = DADO_HEIGHT) -> Any:
    """A plastered wall along X, panelled up to the dado. Give its arches from left to right."""
    model = Model("Wall")
    jambs = [side for arch in arches for side in about(arch.width, arch.middle)]
    edges = [x[0], *jambs, x[1]]
    for pier in zip(edges[::2], edges[1::2], strict=True):
        model.box("Plaster", pier, (0, WALL_THICKNESS), (0, height))
        _panelling(model, pier, dado)
    for arch in arches:
        with model.moved((arch.middle, 0)):
            _arch(model, arch, height)
    return model.mesh()


def _panelling(model: Model, x: Span, height: float) -> None:
    model.box("Pine", x, (-0.02, 0), (0, height))
    model.box("Pine", x, (-0.05, -0.02), (0, 0.18))
    model.box("Pine", x, (-0.06, -0.02), (height - 0.08, height))
    for stile in spread(x[0] + 0.04, x[1] - 0.04, round((x[1] - x[0]) / 0.8) + 2):
        model.box("Pine", about(0.08, stile), (-0.045, -0.02), (0.18, height - 0.08))


def _arch(model: Model, arch: Arch, wall_height: float) -> None:
    radius = arch.width / 2
    spring = arch.top - radius

    def curve(size: float, y: float, count: int = 17) -> list[Point]:
        angles = spread(0, math.pi, count)
        return [(size * math.cos(angle), y, spring + size * math.sin(angle)) for angle in angles]

    corners = [(-radius, 0, wall_height), (radius, 0, wall_height)]
    model.prism("Plaster", [*curve(radius, 0), *corners], (0, WALL_THICKNESS, 0))
    outside, inside = radius + 0.14, radius - 0.01
    surround = [(outside, 0, arch.sill), *curve(outside, 0), (-outside, 0, arch.sill)]
    reveal = [(inside, 0, arch.sill), *curve(inside, 0), (-inside, 0, arch.sill)]
    model.prism("Ivory", [*surround, *reversed(reveal)], (0, -0.07, 0))
    if arch.sill:
        model.box("Plaster", about(arch.width), (0, WALL_THICKNESS), (0, arch.sill - 0.01))
        model.box("Ivory", about(2 * outside), (-0.1, 0.2), (arch.sill - 0.04, arch.sill + 0.02))
        _panelling(model, about(arch.width), arch.sill - 0.05)

    depth, lowest = WALL_THICKNESS / 2, arch.sill or DOOR_HEIGHT
    frame = [(radius, depth, arch.sill), *curve(radius, depth), (-radius, depth, arch.sill)]
    model.rod("Iron", frame, 0.05)
    model.rod("Iron", curve(radius / 3, depth), 0.022)
    for z in spread(lowest, spring, round((spring - lowest) / 0.9) + 1):
        model.rod("Iron", [(-radius, depth, z), (radius, depth, z)], 0.028)
    for x in (-radius / 3, radius / 3):
        model.rod("Iron", [(x, depth, lowest), (x, depth, spring)], 0.022)
    for spoke in zip(curve(radius / 3, depth, 5), curve(radius, depth, 5), strict=True):
        model.rod("Iron", spoke, 0.02)


def open_doors(width: float) -> Any:
    """A pair of glazed doors for an arch in a wall, swung outwards."""
    model = Model("Entrance Doors")
    leaf = width / 2 - 0.06
    for side in (-1, 1):
        with model.moved((side * leaf, WALL_THICKNESS), 90 - side * 12):
            for stile in (0.05, leaf - 0.05):
                model.box("Walnut", about(0.1, stile), about(0.05), (0, DOOR_HEIGHT))
            for rail in ((0, 0.4), (1.0, 1.06), (DOOR_HEIGHT - 0.12, DOOR_HEIGHT)):
                model.box("Walnut", (0.1, leaf - 0.1), about(0.05), rail)
            model.box("Brass", about(0.03, leaf - 0.05), about(0.14), (0.85, 1.35))
    return model.mesh()


def stairs(risers: int, width: float) -> Any:
    """A straight, carpeted flight that climbs along +Y and reaches its full height at y = 0."""
    model = Model("Stairs")
    for step in range(1, risers):
        front, top = (step - risers) * TREAD, step * RISER
        back = front + TREAD
        model.box("Ivory", about(width), (front, back), (0, top))
        model.box("Clay", about(width - 0.8), (front - 0.008, back), (top - RISER, top + 0.008))
        edge = [(x, front - 0.02, top - RISER + 0.02) for x in about(width - 0.7)]
        model.rod("Brass", edge, 0.012)
    top = risers * RISER
    model.box("Clay", about(width - 0.8), (-0.05, 0.9), (top - RISER, top + 0.007))
    return model.mesh()


def railing(path: Sequence[Point]) -> Any:
    """A handrail on balusters over a path, level or sloping, with a post at every corner."""
    model = Model("Railing")
    up = Vector((0, 0, RAIL_HEIGHT))
    feet = [Vector(point) for point in path]
    model.rod("Walnut", [foot + up for foot in feet], 0.045, sides=8)
    model.rod("Brass", [foot + up * 0.82 for foot in feet], 0.014)
    for start, end in pairwise(feet):
        count = round((end - start).xy.length / BALUSTER_SPACING)
        for share in spread(0, 1, count + 1)[1:-1]:
            foot = start.lerp(end, share)
            model.rod("Iron", [foot - up * RISER, foot + up], 0.011, sides=4)
    for foot in feet:
        with model.moved(foot):
            model.box("Walnut", about(0.13), about(0.13), (-RISER, RAIL_HEIGHT + 0.08))
            model.ball("Brass", (0, 0, RAIL_HEIGHT + 0.15), 0.075)
    return model.mesh()


def pillar(height: float) -> Any:
    model = Model("Pillar")
    model.box("Ivory", about(0.58), about(0.58), (0, 0.32))
    model.turned("Brass", [(0.26, 0.32), (0.26, 0.38), (0.22, 0.42)])
    model.turned("Ivory", [(0.22, 0.42), (0.19, height - 0.3)])
    model.turned("Brass", [(0.2, height - 0.3), (0.21, height - 0.2), (0.28, height - 0.1)])
    model.box("Ivory", about(0.6), about(0.6), (height - 0.1, height))
    return model.mesh()
