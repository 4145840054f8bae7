"""Tree ferns and a forest floor. The same seed always grows the same plant."""

import math
from random import Random
from typing import Any

from ...addon.models.model import Model, circle, spread
from .plants import GOLDEN_ANGLE, GREENS

FRONDS, FROND_JOINTS = 11, 6


def fern(reach: float, trunk: float = 0.0, seed: int = 0) -> Any:
    """A rosette of fronds, on the ground or on top of a trunk."""
    model, chance = Model("Tree Fern" if trunk else "Fern"), Random(seed)
    if trunk:
        model.turned(
            "Walnut", [(reach / 9, 0), (reach / 14, trunk / 3), (reach / 16, trunk)], sides=7
        )
    for index in range(FRONDS):
        rise = reach * chance.uniform(0.35, 0.8)
        edges = [
            (
                reach * along,
                side * reach / 7 * math.sin(math.pi * along),
                rise * math.sin(2.4 * along),
            )
            for along in spread(0.02, 0.99, FROND_JOINTS)
            for side in (-1, 1)
        ]
        blades = [(k, k + 2, k + 3, k + 1) for k in range(0, len(edges) - 2, 2)]
        with model.moved((0, 0, trunk), index * GOLDEN_ANGLE):
            model.faces(chance.choice(GREENS), edges, blades)
    return model.mesh()


def clearing(radius: float, forest: float) -> Any:
    """Bare earth, with undergrowth all round it."""
    model = Model("Ground")
    for paint, reach, level in (("Oak", radius, 0.0), ("Shoot", forest, -0.02)):
        rim = [(x, y, level) for x, y in circle(reach, 14)]
        model.faces(paint, rim, [range(len(rim))])
    return model.mesh()
