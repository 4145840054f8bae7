"""Plain rooms and what stands in them. Furniture faces -Y."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from .furniture import SEAT_HEIGHT
from .model import Model, Span, about

TABLE_TOP, WORKTOP, SHELF = 0.74, 0.92, 1.2
PARTITION, DOORWAY, LINTEL = 0.12, 1.1, 2.1
CUPBOARD_WIDTH, CUPBOARD_DEPTH, CUPBOARD_HEIGHT = 0.6, 0.36, 1.75


def partition(x: Span, height: float, doorways: Sequence[float] = ()) -> Any:
    """A wall along X, with doorways at these middles."""
    model = Model("Wall")
    edges = [x[0], *(side for middle in doorways for side in about(DOORWAY, middle)), x[1]]
    for pier in zip(edges[::2], edges[1::2], strict=True):
        model.box("Plaster", pier, about(PARTITION), (0, height))
        model.box("Pine", pier, about(PARTITION + 0.02), (0, min(0.85, height - 0.02)))
    for middle in doorways if height > LINTEL else ():
        model.box("Plaster", about(DOORWAY, middle), about(PARTITION), (LINTEL, height))
    return model.mesh()


def outline(name: str, x: Span, y: Span) -> Any:
    """For a Place."""
    model = Model(name)
    model.faces("Linen", [(*corner, 0) for corner in product(x, y)], [(0, 2, 3, 1)])
    return model.mesh()


def door_leaf(width: float = DOORWAY, span: Span = (0.01, LINTEL), knob: float = 1.0) -> Any:
    """Hinged at the origin."""
    model = Model("Door")
    model.box("Oak", (0.01, width - 0.01), about(0.04), span)
    for y in (-0.04, 0.04):
        model.ball("Brass", (width - 0.08, y, knob), 0.025)
    return model.mesh()


def window(width: float = 1.6) -> Any:
    model = Model("Window")
    model.box("Lamplight", about(width), (-0.02, 0), (1.0, 2.3))
    for x in (*about(width), 0):
        model.box("Ivory", about(0.06, x), (-0.05, 0), (1.0, 2.3))
    for z in (1.0, 1.85, 2.3):
        model.box("Ivory", about(width + 0.06), (-0.055, 0), about(0.06, z))
    return model.mesh()


def chair(paint: str = "Oak") -> Any:
    model = Model("Chair")
    model.box(paint, about(0.44), about(0.44), (SEAT_HEIGHT - 0.04, SEAT_HEIGHT))
    model.box(paint, about(0.44), (0.19, 0.22), (0.62, 0.88))
    for x, y in product(about(0.38), about(0.4)):
        model.rod("Iron", [(x, y, 0), (x, y, 0.86 if y > 0 else SEAT_HEIGHT - 0.04)], 0.014)
    return model.mesh()


def pedestal_table(paint: str = "Ivory", radius: float = 0.4) -> Any:
    model = Model("Round Table")
    model.turned("Iron", [(0.18, 0), (0.03, 0.04), (0.03, TABLE_TOP - 0.03)], sides=8)
    model.turned(paint, [(radius, TABLE_TOP - 0.03), (radius, TABLE_TOP)], sides=28)
    return model.mesh()


def table(paint: str = "Oak", width: float = 0.8, depth: float = 0.8) -> Any:
    model = Model("Table")
    model.box(paint, about(width), about(depth), (TABLE_TOP - 0.04, TABLE_TOP))
    for x, y in product(about(width - 0.1), about(depth - 0.1)):
        model.rod("Iron", [(x, y, 0), (x, y, TABLE_TOP - 0.04)], 0.018, sides=4)
    return model.mesh()


def worktop(width: float, paint: str = "Walnut") -> Any:
    model = Model("Counter")
    model.box(paint, about(width - 0.06), about(0.54), (0, WORKTOP - 0.04))
    model.box("Marble", about(width), about(0.6), (WORKTOP - 0.04, WORKTOP))
    return model.mesh()


def cupboard() -> Any:
    """Open at the front, above the worktop's height. Hang a `door_leaf` there."""
    model = Model("Cupboard")
    x, y = about(CUPBOARD_WIDTH), about(CUPBOARD_DEPTH)
    model.box("Sage", x, y, (0, SHELF))
    model.box("Sage", x, y, (CUPBOARD_HEIGHT - 0.02, CUPBOARD_HEIGHT))
    model.box("Sage", x, (y[1] - 0.02, y[1]), (SHELF, CUPBOARD_HEIGHT - 0.02))
    for side in about(CUPBOARD_WIDTH - 0.02):
        model.box("Sage", about(0.02, side), (y[0], y[1] - 0.02), (SHELF, CUPBOARD_HEIGHT - 0.02))
    return model.mesh()


def open_box(name: str, paint: str, side: float, height: float) -> Any:
    model = Model(name)
    model.box(paint, about(side), about(side), (0, 0.02))
    for turn in range(0, 360, 90):
        with model.moved(turn=turn):
            model.box(
                paint, (-side / 2, side / 2 - 0.02), (side / 2 - 0.02, side / 2), (0.02, height)
            )
    return model.mesh()


def noticeboard() -> Any:
    """Its back is at y = 0."""
    model = Model("Noticeboard")
    model.box("Walnut", about(1.3), (-0.03, 0), (1.0, 1.9))
    model.box("Oak", about(1.2), (-0.035, -0.03), (1.05, 1.85))
    return model.mesh()


def pot_plant(paint: str = "Leaf") -> Any:
    model = Model("Plant")
    model.turned("Clay", [(0.13, 0), (0.19, 0.36)], sides=10)
    model.ball(paint, (0, 0, 0.66), 0.2)
    for turn in range(0, 360, 72):
        with model.moved(turn=turn):
            model.ball(paint, (0.13, 0, 0.5), 0.14, sides=8)
    return model.mesh()


def coffee_machine() -> Any:
    model = Model("Coffee Machine")
    model.box("Steel", about(0.5), (-0.02, 0.2), (0, 0.42))
    model.box("Steel", about(0.5), (-0.16, -0.02), (0.26, 0.42))
    model.box("Iron", about(0.5), (-0.2, -0.02), (0, 0.04))
    return model.mesh()


def copier() -> Any:
    model = Model("Copy Machine")
    model.box("Steel", about(0.7), about(0.6), (0, 0.9))
    model.box("Iron", about(0.72), about(0.62), (0.9, 0.96))
    for z in (0.2, 0.45):
        model.box("Ivory", about(0.6), (-0.31, -0.3), (z, z + 0.2))
    return model.mesh()


def monitor() -> Any:
    model = Model("Monitor")
    model.box("Iron", about(0.2), about(0.14), (0, 0.015))
    model.box("Iron", about(0.04), (0.01, 0.03), (0, 0.2))
    model.box("Iron", about(0.5), about(0.025), (0.12, 0.43))
    return model.mesh()
