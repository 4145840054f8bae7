"""Seats, tables, lamps and luggage."""

import math
from itertools import pairwise, product
from typing import Any

from .model import Model, about, circle, spread

SEAT_HEIGHT = 0.45  # what the cast sits on
SEAT_WIDTH = 0.68
TABLE_HEIGHT = 0.78
COUNTER_HEIGHT = 1.05


def sofa(paint: str, seats: int = 3) -> Any:
    """With one seat, it is an armchair."""
    model = Model("Sofa" if seats > 1 else "Armchair")
    inner = about(seats * SEAT_WIDTH)
    model.cushion(paint, inner, (-0.38, 0.4), (0.14, 0.32), 0.02)
    model.cushion(paint, about(seats * SEAT_WIDTH + 0.2), (0.28, 0.44), (0.14, 0.8))
    for seat in pairwise(spread(*inner, seats + 1)):
        model.cushion(paint, seat, (-0.42, 0.2), (0.3, SEAT_HEIGHT))
        model.cushion(paint, seat, (0.12, 0.32), (SEAT_HEIGHT - 0.02, 0.88), 0.07)
    for side in (-1, 1):
        arm = side * (inner[1] + 0.08)
        model.cushion(paint, about(0.18, arm), (-0.41, 0.42), (0.14, 0.63), 0.06)
        for y in about(0.66):
            model.turned("Walnut", [(0.02, 0), (0.035, 0.16)], (arm, y), sides=6)
        if seats > 1:
            pillow = about(0.38, arm - side * 0.32)
            model.cushion("Linen", pillow, (-0.02, 0.13), (SEAT_HEIGHT, 0.78), 0.065)
    return model.mesh()


def coffee_table() -> Any:
    model = Model("Coffee Table")
    model.cushion("Walnut", about(1.25), about(0.62), (0.36, 0.42), 0.02)
    for x, y in product(about(1.05), about(0.44)):
        model.rod("Brass", [(x * 1.08, y * 1.08, 0), (x, y, 0.37)], 0.018)
    with model.moved((-0.25, 0), 15):
        model.box("Ivory", about(0.34), about(0.25), (0.42, 0.45))
        model.box("Pine", about(0.28), about(0.2), (0.45, 0.48))
    model.turned("Brass", [(0.06, 0.42), (0.13, 0.46), (0.15, 0.51)], (0.3, 0.02))
    return model.mesh()


def round_table(radius: float) -> Any:
    model = Model("Round Table")
    under = TABLE_HEIGHT - 0.05
    stem = [(0.55, 0), (0.55, 0.05), (0.2, 0.14), (0.14, 0.4), (0.3, under)]
    model.turned("Walnut", [(share * radius, z) for share, z in stem])
    model.turned("Walnut", [(radius - 0.03, under), (radius, TABLE_HEIGHT)], sides=32)
    return model.mesh()


def counter(width: float) -> Any:
    """A reception desk, reeded on the guests' side, with a lamp at each end and a bell."""
    model = Model("Reception Desk")
    under = COUNTER_HEIGHT - 0.06
    model.box("Brass", about(width - 0.04), about(0.62), (0, 0.1))
    model.box("Oak", about(width), about(0.66), (0.1, under))
    for x in spread(*about(width - 0.08), round(width / 0.1)):
        model.rod("Oak", [(x, -0.33, 0.1), (x, -0.33, under)], 0.04)
    model.cushion("Ivory", about(width + 0.12), about(0.84), (under, COUNTER_HEIGHT), 0.015)
    with model.moved((0, 0, COUNTER_HEIGHT)):
        model.turned("Brass", [(0.07, 0), (0.055, 0.05), (0.01, 0.08)], (0.6, -0.2))
        model.box("Pine", about(0.5, -0.4), about(0.32), (0, 0.03))
        for x in about(width - 0.5):
            with model.moved((x, 0)):
                _lamp(model, height=0.55, shade=0.17)
    return model.mesh()


def floor_lamp() -> Any:
    model = Model("Floor Lamp")
    _lamp(model, height=1.7, shade=0.26)
    return model.mesh()


def _lamp(model: Model, height: float, shade: float) -> None:
    brim = height - 1.25 * shade
    model.turned("Brass", [(shade * 0.6, 0), (shade * 0.6, 0.02), (0.016, 0.05), (0.016, brim)])
    model.turned("Lamplight", [(shade, brim), (shade * 0.65, height)])


def chandelier(drop: float) -> Any:
    """Two rings of globes, which hang this far below the origin."""
    model = Model("Chandelier")
    model.rod("Brass", [(0, 0, 0), (0, 0, 1.0 - drop)], 0.015)
    for radius, globes, z in ((0.85, 12, -drop + 0.3), (0.45, 6, -drop)):
        hoop = [(x, y, z) for x, y in circle(radius, 24)]
        model.rod("Brass", [*hoop, hoop[0]], 0.022)
        for x, y in circle(radius, 3):
            model.rod("Brass", [(x, y, z), (0, 0, 1.0 - drop)], 0.007)
        for x, y in circle(radius, globes):
            model.ball("Lamplight", (x, y, z + 0.1), 0.09)
    return model.mesh()


def rug(width: float, depth: float, paint: str, border: str) -> Any:
    model = Model("Rug")
    for layer, (colour, inset) in enumerate(((paint, 0), (border, 0.3), (paint, 0.46)), start=1):
        model.box(colour, about(width - inset), about(depth - inset), (0, 0.003 * layer))
    return model.mesh()


def round_rug(radius: float, paint: str, border: str) -> Any:
    model = Model("Round Rug")
    rings = ((paint, 1), (border, 0.92), (paint, 0.89), (border, 0.56), (paint, 0.55))
    for layer, (colour, share) in enumerate(rings, start=1):
        model.turned(colour, [(radius * share, 0), (radius * share, 0.002 * layer)], sides=48)
    return model.mesh()


def luggage_cart() -> Any:
    model = Model("Luggage Cart")
    model.cushion("Clay", about(1.2), about(0.66), (0.14, 0.22), 0.03)
    for x, y in product(about(0.96), about(0.5)):
        model.rod("Iron", [(x, y - 0.02, 0.07), (x, y + 0.02, 0.07)], 0.07, sides=10)
    for y in about(0.54):
        angles = spread(0, math.pi, 11)
        bow = [(0.55 * math.cos(angle), y, 1.4 + 0.4 * math.sin(angle)) for angle in angles]
        model.rod("Brass", [(0.55, y, 0.2), *bow, (-0.55, y, 0.2)], 0.022)
    cases = (("Walnut", 0.95, (0.22, 0.58)), ("Ochre", 0.78, (0.58, 0.84)))
    for paint, length, z in (*cases, ("Pine", 0.55, (0.84, 1.04))):
        model.cushion(paint, about(length), about(0.48), z, 0.03)
        for strap in about(length * 0.55):
            model.box("Linen", about(0.04, strap), about(0.49), (z[0] + 0.02, z[1] + 0.003))
    return model.mesh()
