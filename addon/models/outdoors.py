"""What stands out of doors. A vehicle is side on to -Y."""

import math
from itertools import product
from typing import Any

from .model import Model, about, spread


def tree() -> Any:
    model = Model("Tree")
    model.turned("Walnut", [(0.24, 0), (0.15, 0.5), (0.12, 2.4)], sides=8)
    model.ball("Leaf", (0, 0, 3.2), 0.9)
    for turn in range(0, 360, 120):
        with model.moved(turn=turn):
            model.ball("Shoot", (0.45, 0, 2.75), 0.55, sides=8)
    return model.mesh()


def clump(paint: str, radius: float) -> Any:
    """A bush, or a rock."""
    model = Model("Clump")
    for x, share in ((0, 1), (-0.8, 0.7), (0.8, 0.6)):
        model.ball(paint, (x * radius, 0, share * radius * math.sin(1.4)), share * radius, sides=8)
    return model.mesh()


def fence() -> Any:
    model = Model("Fence")
    for x in spread(-1.2, 1.2, 13):
        model.box("Ivory", about(0.09, x), about(0.025), (0, 1.05))
    for z in (0.3, 0.8):
        model.box("Ivory", about(2.5), (0.012, 0.05), about(0.07, z))
    return model.mesh()


def post(paint: str, radius: float, top: str) -> Any:
    """A pillar, or a street lamp."""
    model = Model("Post")
    model.turned(paint, [(1.6 * radius, 0), (radius, 0.25), (radius, 2.6)], sides=12)
    model.turned(top, [(radius, 2.6), (radius + 0.1, 2.9), (radius, 2.95)], sides=12)
    return model.mesh()


def fountain() -> Any:
    model = Model("Fountain")
    model.turned("Paving", [(0.7, 0), (0.75, 0.45)], sides=20)
    model.turned("Cyan", [(0.65, 0.45), (0.65, 0.455)], sides=20)
    model.turned("Paving", [(0.12, 0.45), (0.08, 1.0), (0.32, 1.12)], sides=12)
    return model.mesh()


def car(paint: str, length: float, height: float) -> Any:
    model = Model("Car")
    model.cushion(paint, about(length), about(1.7), (0.25, 0.9), 0.12)
    model.cushion("Slate", about(length * 0.55, 0.2), about(1.5), (0.8, height - 0.05), 0.1)
    model.cushion(paint, about(length * 0.52, 0.2), about(1.45), (height - 0.1, height), 0.04)
    for x, y in product(about(length * 0.62), about(1.6)):
        model.rod("Iron", [(x, y - 0.1, 0.33), (x, y + 0.1, 0.33)], 0.33, sides=14)
    return model.mesh()


def bicycle() -> Any:
    model = Model("Bicycle")
    for x in about(1.1):
        rim = [
            (x + 0.33 * math.cos(a), 0, 0.35 + 0.33 * math.sin(a)) for a in spread(0, math.tau, 15)
        ]
        model.rod("Iron", rim, 0.02)
    hub, crank, saddle, head = (0.55, 0, 0.35), (0.1, 0, 0.3), (0.25, 0, 0.9), (-0.4, 0, 0.9)
    model.rod("Red", [crank, hub, saddle, crank, head, saddle], 0.018)
    model.rod(
        "Steel",
        [(-0.55, 0, 0.35), (-0.38, 0, 1.05), (-0.38, 0.2, 1.05), (-0.38, -0.2, 1.05)],
        0.015,
    )
    return model.mesh()


def boat() -> Any:
    model = Model("Boat")
    gunwale = [(-1.4, 0, 0), (-0.6, -0.55, 0), (1.2, -0.5, 0), (1.2, 0.5, 0), (-0.6, 0.55, 0)]
    model.prism("Oak", gunwale, (0, 0, 0.42))
    model.rod("Ivory", [(x, y, 0.44) for x, y, _ in (*gunwale, gunwale[0])], 0.04)
    return model.mesh()
