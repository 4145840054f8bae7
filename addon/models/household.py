"""The furniture and fixtures that scripts name. What hangs has its back at y = 0."""

import math
from itertools import product
from typing import Any

from .furniture import SEAT_HEIGHT
from .interiors import TABLE_TOP, WORKTOP
from .model import Model, Span, about, spread

BOOK_PAINTS = ("Clay", "Pine", "Ochre", "Blue", "Linen")


def rocking_chair() -> Any:
    model = Model("Rocking Chair")
    model.box("Walnut", about(0.5), about(0.46), (SEAT_HEIGHT - 0.04, SEAT_HEIGHT))
    model.box("Walnut", about(0.5), (0.23, 0.27), (0.62, 1.12))
    for x in about(0.54):
        bow = [(x, y, 0.02 + 0.6 * (y - 0.08) ** 2) for y in spread(-0.24, 0.48, 7)]
        model.rod("Walnut", bow, 0.02)
        model.rod("Walnut", [(x, -0.2, 0.06), (x, -0.2, 0.66), (x, 0.24, 0.66)], 0.018)
        model.rod("Walnut", [(x, 0.2, 0.03), (x, 0.26, 1.16)], 0.018)
    return model.mesh()


def stool() -> Any:
    model = Model("Stool")
    model.box("Oak", about(0.38), about(0.38), (SEAT_HEIGHT - 0.04, SEAT_HEIGHT))
    _legs(model, "Oak", 0.3, 0.3, SEAT_HEIGHT - 0.04)
    return model.mesh()


def bench() -> Any:
    model = Model("Bench")
    model.box("Oak", about(1.5), about(0.44), (SEAT_HEIGHT - 0.04, SEAT_HEIGHT))
    model.box("Oak", about(1.5), (0.19, 0.23), (0.58, 0.88))
    for x, y in product(about(1.36), about(0.4)):
        model.rod("Iron", [(x, y, 0), (x, y, 0.86 if y > 0 else SEAT_HEIGHT - 0.04)], 0.022)
    return model.mesh()


def bed() -> Any:
    model = Model("Bed")
    model.box("Walnut", about(1.1), about(2.0), (0.1, 0.3))
    model.box("Walnut", about(1.1), (1.0, 1.05), (0, 1.0))
    model.cushion("Ivory", about(1.06), about(1.96), (0.3, SEAT_HEIGHT + 0.03), 0.04)
    model.box("Clay", about(1.09), (-0.99, 0.4), (0.32, SEAT_HEIGHT + 0.04))
    model.cushion("Ivory", about(0.6), (0.6, 0.94), (SEAT_HEIGHT, SEAT_HEIGHT + 0.09), 0.04)
    _legs(model, "Walnut", 1.0, 1.9, 0.1)
    return model.mesh()


def cabinet(paint: str, width: float, depth: float, height: float, fronts: tuple[int, int]) -> Any:
    """With so many doors or drawers across and up."""
    model = Model("Cabinet")
    model.box(paint, about(width), about(depth), (0, height))
    across, up = (width - 0.04) / fronts[0], (height - 0.12) / fronts[1]
    for column, row in product(range(fronts[0]), range(fronts[1])):
        x, z = (column - (fronts[0] - 1) / 2) * across, 0.08 + (row + 0.5) * up
        face = -depth / 2
        model.box("Iron", about(across - 0.02, x), (face - 0.003, face), about(up - 0.02, z))
        model.box(paint, about(across - 0.05, x), (face - 0.012, face), about(up - 0.05, z))
        model.ball("Brass", (x * 0.3 if up > across else x, face - 0.02, z), 0.02, sides=6)
    return model.mesh()


def shelves() -> Any:
    """Books fill all but the top one, which a child can reach."""
    model = Model("Shelves")
    model.box("Walnut", about(1.1), (0.14, 0.16), (0, 0.92))
    for x in about(1.08):
        model.box("Walnut", about(0.03, x), about(0.32), (0, 0.92))
    for z in spread(0.05, 0.92, 3):
        model.box("Walnut", about(1.1), about(0.32), (z - 0.03, z))
    for number, (z, x) in enumerate(product(spread(0.05, 0.92, 3)[:-1], spread(-0.46, 0.3, 9))):
        paint = BOOK_PAINTS[number % len(BOOK_PAINTS)]
        model.box(paint, about(0.08, x), (-0.1, 0.13), (z, z + 0.24 + 0.03 * (number % 3)))
    return model.mesh()


def desk() -> Any:
    model = Model("Desk")
    model.box("Walnut", about(1.35), about(0.7), (TABLE_TOP - 0.04, TABLE_TOP))
    for x in about(0.98):
        model.box("Walnut", about(0.32, x), about(0.62), (0, TABLE_TOP - 0.04))
    return model.mesh()


def stove() -> Any:
    model = Model("Stove")
    model.box("Iron", about(0.9), about(0.6), (0.14, 0.82))
    model.box("Steel", about(0.96), about(0.64), (0.82, 0.85))
    model.box("Steel", (-0.02, 0.38), (-0.315, -0.3), (0.24, 0.72))
    model.box("Ember", (-0.36, -0.12), (-0.31, -0.3), (0.42, 0.66))
    model.rod("Iron", [(0, 0.22, 0.85), (0, 0.22, 2.3)], 0.08, sides=10)
    _legs(model, "Iron", 0.8, 0.5, 0.14)
    return model.mesh()


def fireplace() -> Any:
    model = Model("Fireplace")
    for x in about(1.15):
        model.box("Marble", about(0.3, x), about(0.34), (0, 0.85))
    model.box("Marble", about(1.45), about(0.34), (0.85, 1.12))
    model.box("Walnut", about(1.6), about(0.4), (1.12, 1.17))
    model.box("Iron", about(0.85), (0.1, 0.17), (0, 0.85))
    _flames(model)
    return model.mesh()


def campfire() -> Any:
    model = Model("Campfire")
    for turn in range(0, 360, 40):
        with model.moved(turn=turn):
            model.ball("Paving", (0.36, 0, 0.09), 0.09, sides=6)
    _flames(model)
    return model.mesh()


def sink() -> Any:
    model = Model("Sink")
    model.box("Sage", about(0.86), about(0.52), (0, WORKTOP - 0.2))
    _tub(model, about(0.9), about(0.56), (WORKTOP - 0.2, WORKTOP))
    model.rod("Steel", [(0, 0.25, WORKTOP), (0, 0.25, 1.12), (0, 0.1, 1.12), (0, 0.1, 1.06)], 0.015)
    return model.mesh()


def bath() -> Any:
    model = Model("Bath")
    _tub(model, about(1.7), about(0.75), (0.1, 0.58))
    _legs(model, "Brass", 1.4, 0.55, 0.1)
    return model.mesh()


def piano() -> Any:
    model = Model("Piano")
    model.box("Iron", about(1.45), (-0.05, 0.3), (0, 1.25))
    model.box("Iron", about(1.45), (-0.3, -0.05), (0.62, 0.72))
    model.box("Ivory", about(1.3), (-0.29, -0.1), (0.72, 0.74))
    for x in spread(-0.6, 0.6, 17):
        model.box("Iron", about(0.03, x), (-0.21, -0.1), (0.74, 0.755))
    for x in about(1.36):
        model.box("Iron", about(0.06, x), (-0.28, -0.22), (0, 0.62))
    return model.mesh()


def hatstand() -> Any:
    model = Model("Hatstand")
    model.turned("Walnut", [(0.2, 0), (0.03, 0.08), (0.025, 1.8)], sides=8)
    for turn in range(0, 360, 90):
        with model.moved(turn=turn):
            model.rod("Walnut", [(0, 0, 1.55), (0.14, 0, 1.6), (0.19, 0, 1.72)], 0.014)
    return model.mesh()


def stairs() -> Any:
    """They rise along the wall."""
    model = Model("Stairs")
    for step, x in enumerate(spread(-1.1, 0.9, 8), start=1):
        model.box("Oak", (x, 1.5), about(0.95), ((step - 1) * 0.18, step * 0.18))
    model.rod("Walnut", [(-1.05, -0.46, 0.18), (-1.05, -0.46, 1.1), (1.45, -0.46, 2.5)], 0.025)
    model.rod("Walnut", [(1.45, -0.46, 1.44), (1.45, -0.46, 2.5)], 0.025)
    return model.mesh()


def framed(frame: str, picture: str, width: float, height: float) -> Any:
    model = Model("Picture")
    model.box(frame, about(width), (-0.03, 0), about(height, 1.75))
    model.box(picture, about(width - 0.1), (-0.034, -0.03), about(height - 0.1, 1.75))
    return model.mesh()


def portrait() -> Any:
    model = Model("Portrait")
    model.box("Brass", about(0.6), (-0.03, 0), about(0.76, 1.75))
    model.box("Pine", about(0.5), (-0.034, -0.03), about(0.66, 1.75))
    _disc(model, "Linen", 0.1, 1.86, -0.038)
    model.box("Clay", about(0.32), (-0.037, -0.034), (1.42, 1.73))
    return model.mesh()


def wall_clock() -> Any:
    model = Model("Clock")
    _disc(model, "Walnut", 0.2, 2.0, -0.04)
    _disc(model, "Ivory", 0.17, 2.0, -0.045)
    model.rod("Iron", [(0, -0.05, 2.14), (0, -0.05, 2.0), (0.09, -0.05, 1.96)], 0.008)
    return model.mesh()


def curtain() -> Any:
    model = Model("Curtain")
    for x in spread(-0.4, 0.4, 9):
        model.rod("Clay", [(x, -0.06, 0.6), (x, -0.06, 2.4)], 0.055)
    model.rod("Brass", [(-0.5, -0.06, 2.42), (0.5, -0.06, 2.42)], 0.02)
    return model.mesh()


def _disc(model: Model, paint: str, radius: float, height: float, face: float) -> None:
    angles = spread(0, math.tau, 17)[:-1]
    outline = [(radius * math.cos(a), face, height + radius * math.sin(a)) for a in angles]
    model.prism(paint, outline, (0, -face, 0))


def _legs(model: Model, paint: str, width: float, depth: float, height: float) -> None:
    for x, y in product(about(width), about(depth)):
        model.rod(paint, [(x, y, 0), (x, y, height)], 0.025)


def _tub(model: Model, x: Span, y: Span, z: Span) -> None:
    model.box("Ivory", x, y, (z[0], z[0] + 0.03))
    for edge in (x[0], x[1] - 0.05):
        model.box("Ivory", (edge, edge + 0.05), y, (z[0] + 0.03, z[1]))
    for edge in (y[0], y[1] - 0.05):
        model.box("Ivory", (x[0] + 0.05, x[1] - 0.05), (edge, edge + 0.05), (z[0] + 0.03, z[1]))


def _flames(model: Model) -> None:
    model.rod("Walnut", [(-0.28, -0.04, 0.06), (0.28, 0.02, 0.06)], 0.06)
    for x, height in ((-0.14, 0.32), (0, 0.48), (0.15, 0.36)):
        model.turned("Ember", [(0.06, 0.1), (0.09, 0.18), (0.005, height)], (x, 0), sides=6)
