"""Forward kinematics for an armature whose bones simply follow their parents.

It gives what Blender would, for many poses at once and without evaluating a scene.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ...core.perform.rotations import about, compose, to_axes
from ...core.world.arrays import Floats, Ints, unit
from .parts import bone_path

_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
_AXES = dict(zip("XYZ", np.eye(3), strict=True))


@dataclass(frozen=True, eq=False)
class Kinematics:
    """By bone, in the order of the pose."""

    paths: list[tuple[str, str, str]]
    """Of its location, its rotation and its scale."""
    modes: list[str]
    is_connected: list[bool]
    parents: Ints
    depths: Ints
    offsets: Floats
    """From its parent, at rest."""

    @classmethod
    def of(cls, armature: Any) -> "Kinematics | None":
        """None if anything but keys and parents has a say in its pose."""
        data, bones = armature.data, list(armature.pose.bones)
        is_driven = data.animation_data or is_held(armature)
        if is_driven or data.pose_position != "POSE" or not (bones and all(map(_is_plain, bones))):
            return None
        numbers = {bone.name: number for number, bone in enumerate(bones)}
        parents = np.array([numbers[bone.parent.name] if bone.parent else -1 for bone in bones])
        rest = np.array([*(bone.bone.matrix_local for bone in bones), np.eye(4)])
        names = [("location", rotation_property(bone.rotation_mode), "scale") for bone in bones]
        return cls(
            [
                (bone_path(bone.name, a), bone_path(bone.name, b), bone_path(bone.name, c))
                for bone, (a, b, c) in zip(bones, names, strict=True)
            ],
            [bone.rotation_mode for bone in bones],
            [bone.bone.use_connect for bone in bones],
            parents,
            _depths(parents),
            np.linalg.inv(rest[parents]) @ rest[:-1],
        )

    def held(self, armature: Any) -> dict[str, Floats]:
        """By path, a row with what the bones now hold."""
        values = {}
        for bone, paths in zip(armature.pose.bones, self.paths, strict=True):
            for path in paths:
                values[path] = np.array([getattr(bone, path.rpartition(".")[2])[:]])
        return values

    def matrices(self, values: dict[str, Floats], placed: Floats) -> Floats:
        """In the world, by pose and bone. Every path has a row for each pose, or one for all.

        `placed` is the armature's own matrix in each pose.
        """
        # Poses go along the last axis, where NumPy is several times quicker than on small matrices.
        world = np.zeros((4, 4, len(self.paths) + 1, len(placed)))
        world[3, 3], world[:, :, -1] = 1, np.moveaxis(placed, 0, -1)
        offsets = self.offsets[:, :3].transpose(1, 2, 0)[..., None]
        local = _product(offsets, self._bases(values, len(placed)))
        for depth in range(self.depths.max() + 1):
            own = np.flatnonzero(self.depths == depth)
            world[:3, :, own] = _product(world[:3].take(self.parents[own], 2), local.take(own, 2))
        return world[:, :, :-1].transpose(3, 2, 0, 1)

    def _bases(self, values: dict[str, Floats], count: int) -> Floats:
        """Each bone's own transform, by row, column, bone and pose."""
        locations, turns, scales = (np.zeros((each, len(self.paths), count)) for each in (3, 4, 3))
        for bone, (location, rotation, scale) in enumerate(self.paths):
            locations[:, bone] = 0 if self.is_connected[bone] else values[location].T
            turns[:, bone] = quaternions_of(self.modes[bone], values[rotation]).T
            scales[:, bone] = values[scale].T
        axes = to_axes(unit(turns.transpose(1, 2, 0))).transpose(2, 3, 0, 1)
        return np.concatenate([axes * scales, locations[:, None]], axis=1)


def is_held(obj: Any) -> bool:
    """Whether a constraint, a driver or physics may move an object or its bones."""
    drivers = obj.animation_data and obj.animation_data.drivers
    return bool(obj.constraints or drivers or obj.rigid_body)


def rotation_property(mode: str) -> str:
    return _ROTATIONS.get(mode, "rotation_euler")


def quaternions_of(mode: str, rows: Floats) -> Floats:
    """From the values of a rotation mode's property. They need not have unit length."""
    if mode == "QUATERNION":
        return rows
    if mode == "AXIS_ANGLE":
        return about(unit(rows[:, 1:]), rows[:, 0])
    turns = (about(_AXES[axis], rows[:, "XYZ".index(axis)]) for axis in reversed(mode))
    return reduce(compose, turns)


def transforms(locations: Floats, turns: Floats, scales: Floats) -> Floats:
    matrices = np.zeros((*turns.shape[:-1], 4, 4))
    matrices[..., :3, :3] = to_axes(unit(turns)) * scales[..., None, :]
    matrices[..., :3, 3], matrices[..., 3, 3] = locations, 1
    return matrices


def _product(outer: Floats, inner: Floats) -> Floats:
    """Of affine matrices, with their rows and columns along the first two axes."""
    product = outer[:, :1] * inner[0] + outer[:, 1:2] * inner[1] + outer[:, 2:3] * inner[2]
    product[:, 3] += outer[:, 3]
    return product


def _is_plain(pose_bone: Any) -> bool:
    bone = pose_bone.bone
    inherits = bone.use_inherit_rotation and bone.inherit_scale == "FULL"
    return bool(inherits and bone.use_local_location and not pose_bone.constraints)


def _depths(parents: Ints) -> Ints:
    depths, above = np.zeros(len(parents), dtype=int), parents
    while (above >= 0).any():
        depths += above >= 0
        above = np.where(above >= 0, parents[above], -1)
    return depths
