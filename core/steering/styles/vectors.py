"""Directions in space, for bodies that may be on the ground or off it."""

import numpy as np

from ...world.arrays import Floats, Mask, unit_and_length

UP = np.array([0.0, 0.0, 1.0])
FLAT = np.array([1.0, 1.0, 0.0])


def zero_vectors(*shape: int) -> Floats:
    """Stored axis by axis, on which NumPy's arithmetic is several times faster."""
    return np.zeros((*shape, 3), order="F")


def unit(vectors: Floats) -> Floats:
    return unit_and_length(vectors)[0]


def scaled(vectors: Floats, sizes: Floats) -> Floats:
    return vectors * sizes[..., None]


def level_way(angles: Floats) -> Floats:
    """Level directions, anticlockwise from +X."""
    ways, rough = zero_vectors(*angles.shape), angles.astype(np.float32)
    ways[..., 0], ways[..., 1] = np.cos(rough), np.sin(rough)
    return ways


def leftward(vectors: Floats) -> Floats:
    """Level vectors, a quarter turn anticlockwise from these."""
    x, y = vectors[..., 0], vectors[..., 1]
    return np.stack([-y, x, np.zeros_like(x)], axis=-1)


def either(choice: Mask, these: Floats, those: Floats | float) -> Floats:
    """Row by row: the first vector where the choice holds, and otherwise the second."""
    return np.where(choice[..., None], these, those)


def ramp(values: Floats, start: Floats | float, end: Floats | float) -> Floats:
    """0 up to the start, rising to 1 at the end."""
    return np.clip((values - start) / (end - start), 0, 1)
