"""Things that can be picked up. Each stands on its origin."""

import math
from typing import Any

from .model import Model, about, box, spread


def cup(paint: str = "Ivory") -> Any:
    model = Model("Cup")
    model.turned(paint, [(0.028, 0), (0.04, 0.03), (0.042, 0.09)])
    model.turned("Walnut", [(0.036, 0.09), (0.036, 0.091)])
    handle = [(0.04, 0, 0.075), (0.066, 0, 0.068), (0.064, 0, 0.04), (0.038, 0, 0.028)]
    model.rod(paint, handle, 0.005)
    return model.mesh()


def teapot(paint: str = "Ivory") -> Any:
    model = Model("Teapot")
    model.turned(paint, [(0.05, 0), (0.078, 0.05), (0.07, 0.11), (0.03, 0.14), (0.012, 0.16)])
    model.rod(paint, [(0, -0.06, 0.05), (0, -0.1, 0.08), (0, -0.125, 0.13)], 0.011)
    model.rod(paint, [(0, 0.06, 0.11), (0, 0.11, 0.1), (0, 0.07, 0.04)], 0.008)
    return model.mesh()


def bottle(paint: str = "Leaf") -> Any:
    model = Model("Bottle")
    model.turned(paint, [(0.036, 0), (0.036, 0.16), (0.013, 0.21), (0.013, 0.27)])
    return model.mesh()


def watering_can(paint: str = "Steel") -> Any:
    model = Model("Watering Can")
    model.turned(paint, [(0.075, 0), (0.068, 0.18)])
    model.rod(paint, [(0, -0.06, 0.04), (0, -0.17, 0.18)], 0.012)
    model.rod(paint, [(0, 0.06, 0.17), (0, 0.12, 0.14), (0, 0.07, 0.03)], 0.008)
    return model.mesh()


def plate(paint: str = "Ivory") -> Any:
    model = Model("Plate")
    model.turned(paint, [(0.06, 0), (0.1, 0.018)], sides=20)
    return model.mesh()


def cake() -> Any:
    model = Model("Cake")
    model.turned("Oak", [(0.04, 0), (0.05, 0.045)])
    model.turned("Ivory", [(0.052, 0.045), (0.03, 0.07)])
    model.ball("Red", (0, 0, 0.078), 0.011)
    return model.mesh()


def banana(paint: str = "Yellow") -> Any:
    model = Model("Banana")
    bow = [(0.11 * math.sin(a), 0.11 * math.cos(a) - 0.095, 0.017) for a in spread(-0.8, 0.8, 6)]
    model.rod(paint, bow, 0.017)
    return model.mesh()


def ball(name: str, paint: str, radius: float) -> Any:
    model = Model(name)
    model.ball(paint, (0, 0, radius * math.sin(1.4)), radius)
    return model.mesh()


def book(paint: str = "Clay") -> Any:
    model = Model("Book")
    model.box("Ivory", about(0.14), about(0.2), (0.004, 0.031))
    for cover in ((0, 0.004), (0.031, 0.035)):
        model.box(paint, about(0.15), about(0.21), cover)
    return model.mesh()


def block(name: str, paint: str, width: float, depth: float, height: float) -> Any:
    return box(name, paint, about(width), about(depth), (0, height))


def poster(paint: str = "Ochre") -> Any:
    """Lying face up, with its top at +Y."""
    model = Model("Poster")
    model.box(paint, about(0.3), about(0.42), (0, 0.003))
    model.turned("Red", [(0.09, 0.003), (0.09, 0.004)], (0, 0.07))
    for y in (-0.09, -0.14):
        model.box("Iron", about(0.22), about(0.02, y), (0.003, 0.004))
    return model.mesh()


def mouse(paint: str) -> Any:
    model = Model("Mouse")
    model.cushion(paint, about(0.06), about(0.11), (0, 0.035), 0.014)
    return model.mesh()
