"""Reads skeletons and skin weights from evaluated objects."""

from typing import Any

import numpy as np

from ...core.perform.crowd.skinning import Weights
from ...core.world.arrays import Floats
from ..bake.crowds.binding import weights_of
from .fitting import Skeleton, rigid


def armature_of(obj: Any) -> Any:
    rigs = (m.object for m in obj.modifiers if m.type == "ARMATURE" and m.show_viewport)
    return next((rig for rig in rigs if rig and any(b.use_deform for b in rig.data.bones)), None)


def skeleton_of(armature: Any) -> Skeleton:
    """The bones that deform, and those that they hang from. Controls are left behind."""
    deforming = [bone for bone in armature.data.bones if bone.use_deform]
    lines = (each for bone in deforming for each in (*reversed(bone.parent_recursive), bone))
    bones = list(dict.fromkeys(lines))
    return Skeleton(
        [bone.name for bone in bones],
        [bones.index(bone.parent) if bone.parent else None for bone in bones],
        rigid(np.array([bone.matrix_local for bone in bones])),
        np.array([bone.length for bone in bones]),
    )


def pose_of(armature: Any, skeleton: Skeleton) -> Floats:
    bones = armature.pose.bones
    return np.array([bones[name].matrix for name in skeleton.names], dtype=np.float32)


def weights_on(obj: Any, skeleton: Skeleton) -> Weights:
    """A vertex with no weights goes with the bone that its object hangs from, or the first."""
    numbers = {name: number for number, name in enumerate(skeleton.names)}
    return weights_of(obj, numbers, numbers.get(obj.parent_bone, 0))
