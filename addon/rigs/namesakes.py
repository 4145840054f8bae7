"""Copies a clip, bone for bone, to the skeleton that it was made for, of whatever creature."""

from typing import Any

import numpy as np

from ...core.perform.library.reference import Recording
from ...core.perform.rotations import from_axes, to_axes
from ...core.world.arrays import Floats, length
from .anatomy import rotations
from .keying import rotation_rows
from .motion import continuous
from .parts import Channel, bone_path
from .sources import LEAST_FIT

SAME_REST = 0.02  # of its size: the furthest that a joint of the same skeleton is out


def transfer(
    recording: Recording, armature: Any, can_retarget: bool
) -> dict[Channel, Floats] | None:
    """Importers differ in bone axes, units and prefixes, so it goes by where the joints are.

    None for another skeleton, and for a mere likeness that can be retargeted instead.
    """
    bones = recording.bones
    own = {_unprefixed(bone.name): bone for bone in armature.pose.bones}
    pairs = {k: own[name] for k, name in enumerate(map(_unprefixed, bones.names)) if name in own}
    if len(pairs) < max(LEAST_FIT * min(len(bones.names), len(own)), 1):
        return None
    theirs, ours = bones.heads[list(pairs)], np.array([b.bone.head_local for b in pairs.values()])
    fit = _best_fit(theirs, ours)
    misses = length(theirs @ fit[:3, :3].T + fit[:3, 3] - ours)
    is_driven = any(bone.bone.use_deform and bone.constraints for bone in pairs.values())
    if can_retarget and (is_driven or misses.max() > SAME_REST * np.ptp(ours, axis=0).max()):
        return None
    changes = {}
    for index, bone in pairs.items():
        change = np.tile(np.eye(4), (len(recording.heads), 1, 1))
        change[:, :3, :3] = to_axes(recording.turns[:, index])
        change[:, :3, 3] = recording.heads[:, index] - change[:, :3, :3] @ bones.heads[index]
        changes[bone] = fit @ change @ np.linalg.inv(fit)
    values: dict[Channel, Floats] = {}
    for bone, change in changes.items():
        carried = next((changes[up] for up in bone.parent_recursive if up in changes), np.eye(4))
        rest = np.array(bone.bone.matrix_local)
        values |= _keys(bone, np.linalg.inv(carried @ rest) @ change @ rest)
    return values


def _best_fit(theirs: Floats, ours: Floats) -> Floats:
    """The turn, scale and shift that best lay one skeleton's joints on another's (Kabsch)."""
    source, target = theirs - theirs.mean(axis=0), ours - ours.mean(axis=0)
    left, _, right = np.linalg.svd(target.T @ source)
    turn = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
    fit = np.eye(4)
    if source.any():
        fit[:3, :3] = turn * np.linalg.norm(target) / np.linalg.norm(source)
    fit[:3, 3] = ours.mean(axis=0) - fit[:3, :3] @ theirs.mean(axis=0)
    return fit


def _keys(bone: Any, matrices: Floats) -> dict[Channel, Floats]:
    name, turns = rotation_rows(bone.rotation_mode, from_axes(rotations(matrices)))
    rotation = Channel(0, bone_path(bone.name, name))
    location = Channel(0, bone_path(bone.name, "location"))
    return {location: matrices[:, :3, 3], rotation: continuous(rotation, turns)}


def _unprefixed(bone_name: str) -> str:
    return bone_name.rpartition(":")[2]
