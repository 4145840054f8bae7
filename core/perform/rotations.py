"""Rotations as (w, x, y, z) quaternions over any leading axes."""

import numpy as np

from ..world.arrays import Floats, dot, unit, unit_and_length

FORWARD, LEFT = np.eye(3)[:2]
NO_TURN = np.array([1.0, 0, 0, 0])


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


def from_axes(axes: Floats) -> Floats:
    """Of matrices whose columns are at right angles, by Shepperd's method."""
    trace = np.trace(axes, axis1=-2, axis2=-1)
    flipped = np.swapaxes(axes, -1, -2)
    products = np.empty((*trace.shape, 4, 4))
    products[..., 0, 0] = 1 + trace
    products[..., 0, 1:] = products[..., 1:, 0] = (axes - flipped)[..., (2, 0, 1), (1, 2, 0)]
    products[..., 1:, 1:] = axes + flipped + (1 - trace)[..., None, None] * np.eye(3)
    largest = np.diagonal(products, axis1=-2, axis2=-1).argmax(axis=-1)
    return shortest(unit(np.take_along_axis(products, largest[..., None, None], -2)[..., 0, :]))


def to_axes(rotation: Floats) -> Floats:
    return np.swapaxes(rotate(rotation[..., None, :], np.eye(3)), -1, -2)


def shortest(rotation: Floats) -> Floats:
    """The same rotation, the short way round."""
    return np.where(rotation[..., :1] < 0, -rotation, rotation)


def to_vector(rotation: Floats) -> Floats:
    """Along its axis, and as long as its angle."""
    rotation = shortest(rotation)
    axis, sine = unit_and_length(rotation[..., 1:])
    return axis * 2 * np.arctan2(sine, rotation[..., 0])[..., None]


def from_vector(vector: Floats) -> Floats:
    return about(*unit_and_length(vector))


def body_axes(heading: Floats, pitch: Floats) -> Floats:
    """Matrices whose columns are forward, left and up. Positive pitch lifts the nose."""
    cos, sin = np.cos(heading), np.sin(heading)
    level, rise = np.cos(pitch), np.sin(pitch)
    rows = [cos * level, -sin, -cos * rise, sin * level, cos, -sin * rise, rise, 0 * cos, level]
    return np.stack(rows, axis=-1).reshape(*heading.shape, 3, 3)


def level_axes(heading: Floats | float) -> Floats:
    """The same for a body that is not pitched."""
    return body_axes(np.asarray(heading), np.zeros_like(heading))
