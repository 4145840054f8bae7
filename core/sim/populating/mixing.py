"""Deals out models and shades so that nobody stands beside a twin."""

import numpy as np

from ...world.arrays import TINY, Floats, Ints, Mask, length
from ...world.chance import draw
from ...world.pairs import close_pairs
from ...world.stage import Crowd

NEIGHBOURHOOD = 1.5  # times the usual distance between neighbours
FARTHEST, IN_A_STAND = 4.0, 1.0  # times the size of a body
FEW = 32
SHADES = 12
SHARPNESS = 4  # a twin at half the distance is 16 times as bad
TIE_BREAK = 1e-3


def cast_members(crowd: Crowd, seed: int, places: Floats) -> Ints:
    """Each row's model, drawn by weight. The first rows are at `places`.

    Models of equal weight are then swapped to part twins, which leaves the shares as they were.
    """
    weights = np.array([model.weight for model in crowd.models])
    chance = draw(seed, crowd.identities, "model")[:, 0]
    models = np.searchsorted(np.cumsum(weights)[:-1], chance * weights.sum(), side="right")
    drawn = models[: len(places)]
    allowed = weights[drawn, None] == weights
    preference = (np.arange(len(weights)) - drawn[:, None]) % len(weights)
    drawn[:] = _unlike(crowd, places, allowed, TIE_BREAK * preference / len(weights))
    return models


def shade_members(crowd: Crowd, seed: int, identities: Ints, places: Floats) -> Floats:
    """For members of one model: three numbers from -1 to 1, unlike those of their neighbours.

    The first of them are at `places`.
    """
    chance = draw(seed, identities, "shade", 3)
    shade = (chance[:, 0] * SHADES).astype(int)
    preference = (np.arange(SHADES) - shade[: len(places), None]) % SHADES
    allowed = np.ones((len(places), SHADES), dtype=bool)
    shade[: len(places)] = _unlike(crowd, places, allowed, TIE_BREAK * preference / SHADES)
    hue = (shade + chance[:, 1]) / SHADES
    # Next-door hues are hard to tell apart, so they differ in brightness too.
    brightness = (shade % 3 + chance[:, 2]) / 3
    return 2 * np.column_stack([hue, chance[:, 2], brightness]) - 1


def _unlike(crowd: Crowd, places: Floats, allowed: Mask, costs: Floats) -> Ints:
    """In order of spawning, each takes the choice least like those of earlier neighbours."""
    costs = np.where(allowed, costs, np.inf)
    if allowed.sum() == len(allowed):
        return costs.argmin(axis=1)
    body = crowd.character
    farthest = IN_A_STAND if crowd.plan.audience else FARTHEST
    farthest *= max(body.height, 2 * body.radius, body.length)
    earlier, later = _neighbours(places, farthest)
    likeness = (farthest / np.maximum(length(places[later] - places[earlier]), TINY)) ** SHARPNESS
    choices = np.full(len(places), -1)
    while (choices < 0).any():
        is_ready = choices < 0
        is_ready[later] = False
        choices[is_ready] = costs[is_ready].argmin(axis=1)
        known = is_ready[earlier]
        np.add.at(costs, (later[known], choices[earlier[known]]), likeness[known])
        earlier, later, likeness = earlier[~known], later[~known], likeness[~known]
    return choices


def _neighbours(places: Floats, farthest: float) -> Ints:
    """Pairs of an earlier member and a later, which those who come later still cannot change."""
    found = [np.sort(close_pairs(places[:FEW], farthest), axis=0)]
    known = FEW
    while known < len(places):
        spans = np.sort(np.ptp(places[:known], axis=0))[::-1]
        spacing = max((np.prod(spans[:axes]) / known) ** (1 / axes) for axes in (1, 2, 3))
        reach = min(NEIGHBOURHOOD * float(spacing), farthest)
        pairs = np.sort(close_pairs(places[: 2 * known], reach), axis=0)
        found.append(pairs[:, pairs[1] >= known])
        known *= 2
    return np.concatenate(found, axis=1)
