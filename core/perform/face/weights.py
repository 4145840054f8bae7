"""Weights for ARKit's shapes, by step."""

from collections.abc import Mapping

import numpy as np

from ...world.arrays import Floats
from ..skeleton.face import both_sides

Weights = dict[str, Floats]
Expression = Mapping[str, float]
"""A shape that comes in a pair may be named without its side, for both."""


def shown(expression: Expression, amount: Floats) -> Weights:
    """An expression, as strongly as some amounts say at each step."""
    if not amount.any():
        return {}
    return {
        shape: weight * amount for name, weight in expression.items() for shape in both_sides(name)
    }


def summed(*layers: Weights) -> Weights:
    total: Weights = {}
    for layer in layers:
        for shape, values in layer.items():
            total[shape] = np.minimum(total.get(shape, 0) + values, 1)
    return total


def scaled(weights: Weights, shapes: tuple[str, ...], factor: Floats) -> Weights:
    """With a factor on those whose names begin as any of some others do."""
    return {
        shape: values * factor if shape.startswith(shapes) else values
        for shape, values in weights.items()
    }
