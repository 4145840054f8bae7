"""The things of a town square."""

from typing import Any

from ...addon.models.furniture import SEAT_HEIGHT
from ...addon.models.model import Model, about, spread


def fountain(radius: float) -> Any:
    model = Model("Fountain")
    rim = [(radius, 0), (radius, 0.36), (radius + 0.06, 0.4), (radius + 0.06, 0.48)]
    model.turned("Marble", [*rim, (radius - 0.2, 0.48), (radius - 0.2, 0.3)], sides=24)
    model.turned("Sage", [(radius - 0.19, 0.3), (radius - 0.19, 0.38)], sides=24)
    stem = [(0.34, 0.3), (0.3, 0.55), (0.14, 0.7), (0.12, 1.15), (0.62, 1.38), (0.66, 1.46)]
    model.turned("Marble", [*stem, (0.1, 1.42), (0.07, 1.8)])
    model.ball("Brass", (0, 0, 1.9), 0.13)
    return model.mesh()


def bench(width: float = 1.8) -> Any:
    model = Model("Bench")
    for y in spread(-0.17, 0.17, 4):
        model.box("Oak", about(width), about(0.095, y), (SEAT_HEIGHT - 0.04, SEAT_HEIGHT))
    for z in spread(0.58, 0.84, 3):
        model.box("Oak", about(width), (0.24, 0.275), about(0.1, z))
    for x in about(width - 0.3):
        model.rod("Iron", [(x, -0.19, 0), (x, -0.19, 0.39), (x, 0.29, 0.39)], 0.022)
        model.rod("Iron", [(x, 0.29, 0), (x, 0.29, 0.88)], 0.022)
    return model.mesh()


def street_lamp() -> Any:
    model = Model("Street Lamp")
    model.turned("Iron", [(0.14, 0), (0.11, 0.5), (0.05, 0.65), (0.035, 2.9), (0.1, 2.98)], sides=8)
    model.ball("Ivory", (0, 0, 3.14), 0.19)
    return model.mesh()


def crumb() -> Any:
    model = Model("Crumb")
    model.turned("Ochre", [(0.014, 0), (0.022, 0.012), (0.01, 0.026)], sides=5)
    return model.mesh()
