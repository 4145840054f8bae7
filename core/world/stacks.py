"""Props that stand on other props, as cups do on a tray, and go wherever those go."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from .arrays import UP, Floats, flat_distance, turned
from .stage import Target

RESTING = 0.02  # metres between a prop and what it stands on, at most
RAISED = 0.0005  # metres above the underside of that, at least


class Placing(NamedTuple):
    base: Floats
    turn: float
    """Radians about the vertical, from how it stood at first."""


def stands_on(base: Floats, support: Target, placing: Placing) -> bool:
    """Whether something whose base is at a point is on a prop, or inside it."""
    offset = base - placing.base
    is_over = flat_distance(base, placing.base) < support.radius
    if not (is_over and RAISED < offset[2] < support.height + RESTING):
        return False
    point = support.position + turned(offset, -placing.turn)
    reach = UP * (support.height + 2 * RESTING)
    fractions = support.footprint.hits((point - reach)[None], (point + reach)[None])[2]
    heights = (2 * fractions - 1) * reach[2]
    is_inside = (heights < 0).any() and (heights > 0).any()
    return bool(is_inside or (np.abs(heights) < RESTING).any())


def loads_of(
    index: int, placing: Placing, loose: Mapping[int, Placing], targets: tuple[Target, ...]
) -> list[int]:
    """Which of some loose props stand on one, or on those in turn."""
    supports = [(index, placing)]
    for support, own in supports:
        found = {each for each, _ in supports}
        supports += [
            (other, where)
            for other, where in loose.items()
            if other not in found and stands_on(where.base, targets[support], own)
        ]
    return [each for each, _ in supports[1:]]
