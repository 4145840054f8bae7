"""Things that can be picked up. Each stands on its origin."""

import math
from typing import Any

from .model import Model, Span, about, box, spread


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


def lathed(paint: str, *profile: Span) -> Any:
    """A glass, a jar, a bowl or a bucket, from its (radius, height) at each level."""
    model = Model("Vessel")
    model.turned(paint, profile)
    return model.mesh()


def pan() -> Any:
    model = Model("Pan")
    model.turned("Steel", [(0.09, 0), (0.1, 0.09)])
    model.rod("Iron", [(0.1, 0, 0.075), (0.25, 0, 0.09)], 0.011)
    return model.mesh()


def soft(paint: str, width: float, depth: float, height: float) -> Any:
    """A loaf, a cushion, or something folded."""
    model = Model("Bundle")
    model.cushion(paint, about(width), about(depth), (0, height), height * 0.4)
    return model.mesh()


def case(paint: str, width: float, depth: float, height: float) -> Any:
    """With a handle on top: a bag, a suitcase or a basket."""
    model = Model("Bag")
    model.cushion(paint, about(width), about(depth), (0, height), 0.02)
    grip = [(-0.06, 0, height), (-0.05, 0, height + 0.06), (0.05, 0, height + 0.06)]
    model.rod("Iron", [*grip, (0.06, 0, height)], 0.009)
    return model.mesh()


def implement(paint: str, length: float, head: str, head_size: tuple[float, float]) -> Any:
    """Lying along X: a handle, and a blade or a head that is so long and so wide."""
    model = Model("Implement")
    neck = length / 2 - head_size[0]
    model.rod(paint, [(-length / 2, 0, 0.01), (neck, 0, 0.01)], 0.01)
    model.box(head, (neck, length / 2), about(head_size[1]), (0.002, 0.018))
    return model.mesh()


def staff(paint: str, height: float, foot: float) -> Any:
    """Upright, with a crook: a stick, an umbrella or a broom."""
    model = Model("Stick")
    model.turned(paint, [(foot, 0), (0.014, height * 0.45)], sides=8)
    crook = [
        (0, 0, height * 0.45),
        (0, 0, height - 0.04),
        (0.04, 0, height),
        (0.09, 0, height - 0.04),
    ]
    model.rod("Walnut", crook, 0.013)
    return model.mesh()


def gun() -> Any:
    model = Model("Gun")
    model.rod("Iron", [(-0.12, 0.03, 0.015), (0.06, 0.03, 0.015)], 0.014)
    model.rod("Walnut", [(0.05, 0.03, 0.015), (0.09, -0.06, 0.015)], 0.015)
    return model.mesh()


def hat() -> Any:
    model = Model("Hat")
    model.turned("Iron", [(0.16, 0), (0.16, 0.01), (0.095, 0.015), (0.085, 0.12)])
    model.turned("Clay", [(0.097, 0.015), (0.094, 0.04)])
    return model.mesh()


def lit(paint: str, height: float, shade: float) -> Any:
    """A candle, or a lamp for a table."""
    model = Model("Lamp")
    brim = height - 1.3 * shade
    model.turned("Brass", [(0.06, 0), (0.015, 0.03)], sides=10)
    model.turned(paint, [(0.015, 0.03), (0.015, brim)], sides=8)
    model.turned("Lamplight", [(shade, brim), (shade * 0.55, height)], sides=12)
    return model.mesh()


def flowers() -> Any:
    model = Model("Flowers")
    for turn in range(0, 360, 72):
        with model.moved(turn=turn):
            model.rod("Leaf", [(0.015, 0, 0), (0, 0, 0.1), (0.06, 0, 0.3)], 0.005)
            model.ball("Red" if turn % 144 else "Yellow", (0.06, 0, 0.32), 0.035, sides=6)
    return model.mesh()


def cage() -> Any:
    model = Model("Cage")
    model.turned("Brass", [(0.13, 0), (0.13, 0.03)])
    for turn in range(0, 360, 30):
        with model.moved(turn=turn):
            bar = [(0.125, 0, 0.03), (0.125, 0, 0.24), (0.08, 0, 0.32), (0, 0, 0.35)]
            model.rod("Brass", bar, 0.004, sides=4)
    return model.mesh()


def telephone() -> Any:
    model = Model("Phone")
    model.cushion("Iron", about(0.14), about(0.16), (0, 0.07), 0.02)
    model.rod(
        "Iron", [(-0.1, 0.02, 0.06), (-0.08, 0.02, 0.1), (0.08, 0.02, 0.1), (0.1, 0.02, 0.06)], 0.02
    )
    return model.mesh()
