"""Directions in space, for bodies that may be on the ground or off it."""

import numpy as np

from ...world.arrays import Floats, Mask


def zero_vectors(*shape: int) -> Floats:
    """Stored axis by axis, on which NumPy's arithmetic is several times faster."""
    return np.zeros((*shape, 3), order="F")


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
