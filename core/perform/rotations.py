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
    return unit(_joined(1 + dot(start, end), *_crossed(_parts(start), _parts(end))))


def compose(second: Floats, first: Floats) -> Floats:
    (a, b, c, d), (w, x, y, z) = _parts(second), _parts(first)
    return _joined(
        a * w - b * x - c * y - d * z,
        a * x + b * w + c * z - d * y,
        a * y - b * z + c * w + d * x,
        a * z + b * y - c * x + d * w,
    )


def inverse(rotation: Floats) -> Floats:
    return rotation * np.array([1, -1, -1, -1])


def rotate(rotation: Floats, vectors: Floats) -> Floats:
    (w, *axis), own = _parts(rotation), _parts(vectors)
    twice = [2 * each for each in _crossed(axis, own)]
    again = _crossed(axis, twice)
    return _joined(*(own[k] + w * twice[k] + again[k] for k in range(3)))


def in_axes(rotation: Floats, axes: Floats) -> Floats:
    """The same rotation, as seen by a bone whose axes are the columns of a matrix."""
    own = (dot(axes[..., column], rotation[..., 1:]) for column in range(3))
    return unit(_joined(*np.broadcast_arrays(rotation[..., 0], *own)))


def from_axes(axes: Floats) -> Floats:
    """Of matrices whose columns are at right angles, by Shepperd's method."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = (_parts(axes[..., row, :]) for row in range(3))
    x, y, z = zy - yz, xz - zx, yx - xy
    products = _joined(
        *(1 + xx + yy + zz, x, y, z),
        *(x, 1 + xx - yy - zz, xy + yx, xz + zx),
        *(y, xy + yx, 1 - xx + yy - zz, yz + zy),
        *(z, xz + zx, yz + zy, 1 - xx - yy + zz),
    ).reshape(-1, 4, 4)
    largest = np.diagonal(products, axis1=1, axis2=2).argmax(axis=1)
    rows = products[np.arange(len(products)), largest].astype(float)
    return shortest(unit(rows)).reshape(*axes.shape[:-2], 4)


def to_axes(rotation: Floats) -> Floats:
    w, x, y, z = _parts(rotation)
    cells = _joined(
        *(0.5 - y * y - z * z, x * y - w * z, x * z + w * y),
        *(x * y + w * z, 0.5 - x * x - z * z, y * z - w * x),
        *(x * z - w * y, y * z + w * x, 0.5 - x * x - y * y),
    )
    return 2 * cells.reshape(*rotation.shape[:-1], 3, 3)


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


def determinant(axes: Floats) -> Floats:
    x, y, z = _crossed(_parts(axes[..., 0]), _parts(axes[..., 1]))
    return x * axes[..., 0, 2] + y * axes[..., 1, 2] + z * axes[..., 2, 2]


def _parts(vectors: Floats) -> list[Floats]:
    """NumPy is several times quicker on these than along so short an axis."""
    return [vectors[..., axis] for axis in range(vectors.shape[-1])]


def _crossed(a: list[Floats], b: list[Floats]) -> list[Floats]:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def _joined(*parts: Floats) -> Floats:
    """Each part stays together in memory, for the next that takes them apart."""
    whole = np.array(parts)
    return whole.transpose(*range(1, whole.ndim), 0)
