"""Linear blend skinning, in a model's own space: in metres, facing +X, and on the origin."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, dot, length
from ..rotations import compose, from_axes, inverse, to_axes

NO_JOINT = -1


class Weights(NamedTuple):
    """Both by vertex and influence, with the strongest first."""

    bones: Ints
    shares: Floats

    def where(self, vertices: Ints) -> "Weights":
        return Weights(self.bones[vertices], self.shares[vertices])


class Posed(NamedTuple):
    """A model in one snapshot."""

    bones: Floats
    """Matrices of three rows, which take points from where they are bound."""
    corrections: Floats | None = None
    """By vertex, whatever its bones do not account for, such as shape keys."""


@dataclass(frozen=True, eq=False)
class Skin:
    """Its vertices follow handles: first its bones, and then some blends of those."""

    points: Floats
    weights: Weights
    blends: Weights
    """Of bones, as dual quaternions. They stand in for Preserve Volume."""
    joint_of: Ints
    """For each bone, the joint of the model's Skeleton that it goes with, or NO_JOINT."""
    joint_bones: Ints
    """For each joint, its own bone."""
    joint_points: Floats

    def handles(self, bones: Floats) -> Floats:
        """From the bones' matrices, by snapshot."""
        return np.concatenate([bones, _blended(bones, self.blends)], axis=1)

    def joints(self, bones: Floats) -> Floats:
        return moved(bones[..., self.joint_bones, :, :], self.joint_points)

    def surfaces(self, snapshots: list[Posed]) -> Floats:
        """Its points in each."""
        surfaces = np.zeros((len(snapshots), *self.points.shape), dtype=np.float32)
        handles = self.handles(np.array([each.bones for each in snapshots])).astype(np.float32)
        for own, shares in zip(*(each.T for each in self.weights), strict=True):
            for handle in np.unique(own[shares > 0]):
                vertices = np.flatnonzero((own == handle) & (shares > 0))
                weighed = np.vstack([self.points[vertices].T, np.ones(len(vertices))])
                weighed = (weighed * shares[vertices]).astype(np.float32)
                surfaces[:, vertices] += (handles[:, handle] @ weighed).swapaxes(1, 2)
        for surface, (_, corrections) in zip(surfaces, snapshots, strict=True):
            surface += 0 if corrections is None else corrections
        return surfaces


def moved(matrices: Floats, points: Floats) -> Floats:
    """Each point by its own matrix."""
    return np.asarray((matrices[..., :3] @ points[..., None])[..., 0] + matrices[..., 3])


def squared(matrices: Floats) -> Floats:
    """With their fourth rows."""
    last = np.broadcast_to((0.0, 0, 0, 1), (*matrices.shape[:-2], 1, 4))
    return np.concatenate([matrices, last], axis=-2)


def _blended(bones: Floats, blends: Weights) -> Floats:
    """By dual quaternion linear blending (Kavan and others, 2007)."""
    own = bones[:, blends.bones]
    if not own.size:
        return own[:, :, 0]
    turns = from_axes(own[..., :3] / np.linalg.norm(own[..., :3], axis=-2, keepdims=True))
    turns = turns * np.where(dot(turns, turns[:, :, :1]) < 0, -1, 1)[..., None]
    shifts = compose(np.concatenate([0 * own[..., :1, 3], own[..., 3]], axis=-1), turns)
    turn, shift = ((each * blends.shares[..., None]).sum(axis=2) for each in (turns, shifts))
    size = length(turn)[..., None]
    place = compose(shift / size, inverse(turn / size))[..., 1:]
    return np.concatenate([to_axes(turn / size), place[..., None]], axis=-1)
