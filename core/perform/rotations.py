"""Rotations as (w, x, y, z) quaternions over any leading axes."""

import numpy as np

from ..world.arrays import Floats, dot, unit

FORWARD, LEFT = np.eye(3)[:2]


def about(axis: Floats, angle: Floats) -> Floats:
    half = angle[..., None] / 2
    return np.concatenate([np.cos(half), axis * np.sin(half)], axis=-1)


def between(start: Floats, end: Floats) -> Floats:
    """The shortest rotation from one direction to another."""
    start, end = unit(start), unit(end)
    return unit(np.concatenate([1 + dot(start, end)[..., None], np.cross(start, end)], axis=-1))


def compose(second: Floats, first: Floats) -> Floats:
    scalar = second[..., :1] * first[..., :1] - dot(second[..., 1:], first[..., 1:])[..., None]
    vector = second[..., :1] * first[..., 1:] + first[..., :1] * second[..., 1:]
    return np.concatenate([scalar, vector + np.cross(second[..., 1:], first[..., 1:])], axis=-1)


def inverse(rotation: Floats) -> Floats:
    return rotation * np.array([1, -1, -1, -1])


def rotate(rotation: Floats, vectors: Floats) -> Floats:
    twice = 2 * np.cross(rotation[..., 1:], vectors)
    return vectors + rotation[..., :1] * twice + np.cross(rotation[..., 1:], twice)


def in_axes(rotation: Floats, axes: Floats) -> Floats:
    """The same rotation, as seen by a bone whose axes are the columns of a matrix."""
    vector = np.einsum("...ij,...i->...j", axes, rotation[..., 1:])
    return unit(np.concatenate([rotation[..., :1], vector], axis=-1))


def body_axes(heading: Floats, pitch: Floats) -> Floats:
    """Matrices whose columns are forward, left and up. Positive pitch lifts the nose."""
    cos, sin = np.cos(heading), np.sin(heading)
    level, rise = np.cos(pitch), np.sin(pitch)
    rows = [cos * level, -sin, -cos * rise, sin * level, cos, -sin * rise, rise, 0 * cos, level]
    return np.stack(rows, axis=-1).reshape(*heading.shape, 3, 3)


def level_axes(heading: Floats | float) -> Floats:
    """The same for a body that is not pitched."""
    return body_axes(np.asarray(heading), np.zeros_like(heading))
