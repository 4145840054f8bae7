"""Palms, trees and flowers. The same seed always grows the same plant."""

import math
from random import Random
from typing import Any

from mathutils import Vector

from ...addon.models.model import Model, spread

GOLDEN_ANGLE = 137.5
GREENS = ("Leaf", "Shoot", "Leaf")
POT_HEIGHT = 0.55
FRONDS, LEAFLETS = 15, 12


def potted_palm(height: float = 2.3, seed: int = 0) -> Any:
    model, chance = Model("Palm"), Random(seed)
    model.turned("Ivory", [(0.2, 0), (0.3, 0.2), (0.33, 0.42), (0.31, POT_HEIGHT)])
    model.turned("Walnut", [(0.27, POT_HEIGHT), (0.25, POT_HEIGHT + 0.01)])
    for index, youth in enumerate(spread(0, 1, FRONDS)):
        rise = (height - POT_HEIGHT) * (0.45 + 0.55 * youth) * chance.uniform(0.9, 1.1)
        with model.moved((0, 0, POT_HEIGHT), index * GOLDEN_ANGLE):
            _frond(model, GREENS[index % len(GREENS)], 0.85 - 0.35 * youth, rise)
    return model.mesh()


def _frond(model: Model, paint: str, reach: float, rise: float) -> None:
    """A stalk that arches along +X, with leaflets hanging from both its sides."""

    def stalk(share: float) -> Any:
        return Vector((0.05 + reach * share**2, 0, rise * math.sin(1.95 * share)))

    model.rod(paint, [stalk(share) for share in spread(0, 1, 7)], 0.008, sides=3)
    for share in spread(0.4, 0.98, LEAFLETS):
        root, next_root = stalk(share), stalk(share + 0.045)
        length = 0.1 + 0.22 * math.sin(math.pi * (share - 0.3) / 0.75)
        for side in (-1, 1):
            tip = next_root + Vector((0.45, side, -0.25)) * length
            model.faces(paint, [root, next_root, tip], [range(3)])


def tree(height: float = 5.0, seed: int = 0) -> Any:
    model, chance = Model("Tree"), Random(seed)
    model.turned("Walnut", [(height / 30, 0), (height / 45, height * 0.6)], sides=7)
    for index, level in enumerate(spread(0.58, 0.86, 9)):
        with model.moved(turn=index * GOLDEN_ANGLE):
            middle = (height * (0.95 - level) / 2, 0, height * level)
            model.ball(chance.choice(GREENS), middle, height * chance.uniform(0.12, 0.17), sides=7)
    return model.mesh()


def hedge(length: float, seed: int = 0) -> Any:
    """A row of bushes along X."""
    model, chance = Model("Hedge"), Random(seed)
    for x in spread(-length / 2, length / 2, round(length / 0.7)):
        model.ball(chance.choice(GREENS), (x, 0, 0.5), chance.uniform(0.7, 1.0), sides=7)
    return model.mesh()


def flowers(seed: int = 0) -> Any:
    """A large bouquet in a vase."""
    model, chance = Model("Flowers"), Random(seed)
    model.turned("Pine", [(0.1, 0), (0.2, 0.16), (0.19, 0.3), (0.09, 0.44), (0.12, 0.5)])
    for index, lean in enumerate(spread(0.1, 1.25, 44)):
        neck = Vector((0, 0, 0.45))
        stem = Vector((math.sin(lean), 0, math.cos(lean))) * chance.uniform(0.4, 0.62)
        with model.moved(turn=index * GOLDEN_ANGLE):
            model.rod("Leaf", [neck, neck + stem], 0.006, sides=3)
            model.ball(chance.choice(("Ivory", "Ivory", "Ochre", "Clay")), neck + stem, 0.055, 6)
            sides = [neck + stem * 0.6 + Vector((0.05, y, -0.04)) for y in (-0.06, 0.06)]
            tip = neck + stem + Vector((0.1, 0, -0.1))
            model.faces("Shoot", [neck, sides[0], tip, sides[1]], [range(4)])
    return model.mesh()
