"""A change to a pose, and the forward kinematics that follow from it."""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import Floats
from ..world.clips import Skeleton
from .rotations import NO_TURN, rotate


@dataclass(frozen=True, eq=False)
class Posture:
    """How far the hips shift, and how each joint turns in all, from some pose at each step."""

    shift: Floats  # (steps, 3)
    turns: Floats  # (steps, joints, 4), in the same axes as the shift

    @classmethod
    def of(cls, skeleton: Skeleton, shift: Floats, turns: dict[str, Floats]) -> "Posture":
        """From the turns of some slots. The others go with their parents."""
        columns: list[Floats] = []
        for slot, parent in zip(skeleton.slots, skeleton.parents, strict=True):
            carried = columns[parent] if columns else np.tile(NO_TURN, (len(shift), 1))
            columns.append(turns.get(slot, carried))
        return cls(shift, np.stack(columns, axis=1))

    def moves(self, skeleton: Skeleton, joints: Floats) -> Floats:
        """How far each joint goes from where that pose has it: (steps, joints, 3)."""
        parents = np.maximum(skeleton.parents, 0)
        bones = joints - joints[..., parents, :]
        return self.shift[:, None] + skeleton.lineage @ (
            rotate(self.turns[:, parents], bones) - bones
        )

    def in_axes(self, axes: Floats, scale: float) -> "Posture":
        """In another space, in which this one's axes are the columns of a matrix."""
        turns = np.concatenate([self.turns[..., :1], _times(self.turns[..., 1:], axes)], axis=-1)
        return Posture(self.shift @ axes.T * scale, turns)


def _times(vectors: Floats, axes: Floats) -> Floats:
    """As one product, and not one for each step."""
    return (vectors.reshape(-1, 3) @ axes.T).reshape(vectors.shape)
