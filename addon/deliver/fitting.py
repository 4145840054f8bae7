"""Expresses any moving surface in what every format has: rigid bones, linear skin, shape keys."""

from typing import NamedTuple

import numpy as np

from ...core.perform.crowd.skinning import Weights
from ...core.world.arrays import Floats

DAMPING = 1e-7  # keeps a vertex whose bones cancel each other out from flying off
MATRICES_AT_ONCE = 200_000
OWNERSHIP = 4  # the power of a weight by which a vertex speaks for its bone
NEGLIGIBLE = 0.1  # of the tolerance. Smaller offsets are left out, so that keys can be sparse.


class Skeleton(NamedTuple):
    """Parents come before their children."""

    names: list[str]
    parents: list[int | None]
    rest: Floats
    lengths: Floats


class Morphs(NamedTuple):
    base: Floats
    offsets: Floats
    """By key and vertex."""
    values: Floats
    """By frame and key, from 0 to 1, since many readers clamp them there."""


def nearest_rotation(axes: Floats) -> Floats:
    left, _, right = np.linalg.svd(axes)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    return left @ right


def rigid(matrices: Floats) -> Floats:
    result = np.array(matrices, dtype=float)
    result[..., :3, :3] = nearest_rotation(result[..., :3, :3])
    return result


def turn_and_size(matrices: Floats) -> tuple[Floats, Floats]:
    """A mirror is a negative size along X. Shear is lost."""
    axes = matrices[..., :3, :3]
    sizes = np.linalg.norm(axes, axis=-2)
    sizes[..., 0] *= np.sign(np.linalg.det(axes))
    return nearest_rotation(axes / sizes[..., None, :]), sizes


def unsheared(matrices: Floats) -> Floats:
    turns, sizes = turn_and_size(matrices)
    result = matrices.copy()
    result[..., :3, :3] = turns * sizes[..., None, :]
    return result


def unskinned(shapes: Floats, weights: Weights, skeleton: Skeleton, poses: Floats) -> Floats:
    """By pose: where points must be at rest, for a linear skin to put them in some shapes."""
    sets, which = np.unique(np.column_stack(weights), axis=0, return_inverse=True)
    bones, shares = np.hsplit(sets, 2)
    moves = (poses @ np.linalg.inv(skeleton.rest))[:, :, :3]
    found, batch = np.empty_like(shapes), max(MATRICES_AT_ONCE // len(shapes[0]), 1)
    for own in (slice(first, first + batch) for first in range(0, len(shapes), batch)):
        blend = np.einsum("vi,pvirc->pvrc", shares, moves[own][:, bones.astype(int)])
        axes = blend[..., :3]
        across = axes.swapaxes(-1, -2)
        undoing = np.linalg.solve(across @ axes + DAMPING * np.eye(3), across)
        shifts = (undoing @ blend[..., 3:])[..., 0].astype(shapes.dtype).take(which.ravel(), axis=1)
        undoing = undoing.astype(shapes.dtype).take(which.ravel(), axis=1)
        found[own] = np.einsum("pvrc,pvc->pvr", undoing, shapes[own]) - shifts
    return found


def poses_for(shapes: Floats, bound: Floats, weights: Weights, skeleton: Skeleton) -> Floats:
    """By frame: the bones that best carry the points `bound` at rest to each of some shapes."""
    moves = np.tile(np.eye(4), (len(shapes), len(skeleton.names), 1, 1))
    for bone, parent in enumerate(skeleton.parents):
        say = (weights.shares * (weights.bones == bone)).sum(axis=1) ** OWNERSHIP
        own = np.flatnonzero(say)
        if len(own) >= 3:
            say = say[own] / say.sum()
            before, points = say @ bound[own], shapes.take(own, axis=1).transpose(0, 2, 1)
            # These sum to nothing, so the points need not be taken from their own middle.
            spread = say[:, None] * (bound[own] - before)
            turns, after = nearest_rotation(points @ spread), points @ say
            moves[:, bone, :3, :3], moves[:, bone, :3, 3] = turns, after - turns @ before
        elif parent is not None:
            moves[:, bone] = moves[:, parent]
    return moves @ skeleton.rest


def morphs_for(shapes: Floats, within: float) -> Morphs:
    """Principal components of the shapes, until no vertex on any frame is further off than this."""
    base = shapes.mean(axis=0, dtype=float)
    left = (shapes - base).astype(np.float32)
    moving = np.flatnonzero(np.abs(left).max(axis=0).max(axis=1) > NEGLIGIBLE * within)
    left = left.take(moving, axis=1).reshape(len(shapes), -1)
    offsets, values = [], []
    for direction in np.linalg.eigh((left @ left.T).astype(float))[1].T[::-1]:
        misses = left.reshape(-1, 3)
        if np.einsum("vc,vc->v", misses, misses).max(initial=0) <= within**2:
            break
        component = (direction.astype(np.float32) @ left).reshape(-1, 3)
        for sign in (1, -1):
            played = np.maximum(sign * direction, 0).astype(np.float32)
            offset = sign * played.max() * component
            offset[np.linalg.norm(offset, axis=1) < NEGLIGIBLE * within] = 0
            if offset.any():
                offsets.append(offset)
                values.append(played / played.max())
                left -= np.outer(values[-1], offset)
    whole = np.zeros((len(offsets), *base.shape), dtype=np.float32)
    whole[:, moving] = np.reshape(offsets, (len(offsets), len(moving), 3))
    return Morphs(base, whole, np.reshape(values, (len(values), len(shapes))).T)
