"""Where the animator put a character, whatever a bake has since done to it."""

import math
from dataclasses import dataclass
from typing import Any

from mathutils import Euler, Matrix, Quaternion, Vector

from ...core.world.messages import OffbookError
from .. import baked
from .geometry import world_matrix


@dataclass(frozen=True, eq=False)
class Stance:
    """In Blender's units."""

    location: Any
    rotation: Any
    delta_rotation: Any
    matrix: Any
    """In the world."""


def stance_of(obj: Any) -> Stance:
    rotation, delta, basis = _unbaked(obj)
    matrix = parent_space(obj) @ basis
    if min(map(abs, matrix.to_scale())) == 0:
        raise OffbookError(f"{obj.name} has a scale of zero. Give it a size.", obj.name)
    return Stance(obj.location.copy(), rotation, delta, matrix)


def placed_within(part: Any, root: Any) -> Any:
    """A part's matrix in its root's space, with every bone at rest and no bake's keys."""
    matrix = Matrix()
    while part != root:
        matrix = part.matrix_parent_inverse @ _unbaked(part)[2] @ matrix
        if part.parent_type == "BONE" and (bone := part.parent.data.bones.get(part.parent_bone)):
            matrix = bone.matrix_local @ Matrix.Translation((0, bone.length, 0)) @ matrix
        part = part.parent
    return matrix


def _unbaked(obj: Any) -> tuple[Any, Any, Any]:
    """Its own rotation, its delta rotation, and its whole transform under its parent."""
    if obj.rotation_mode == "QUATERNION":
        rotation = obj.rotation_quaternion.normalized()
        delta = Quaternion(baked.unbaked(obj, "delta_rotation_quaternion")).normalized()
    elif obj.rotation_mode == "AXIS_ANGLE":
        angle, *axis = baked.unbaked(obj, "rotation_axis_angle")
        rotation, delta = Quaternion(axis, angle), Quaternion()
    else:
        rotation = obj.rotation_euler.to_quaternion()
        delta = Euler(baked.unbaked(obj, "delta_rotation_euler"), obj.rotation_mode).to_quaternion()
    place = obj.location + Vector(baked.unbaked(obj, "delta_location"))
    size = obj.scale * Vector(baked.unbaked(obj, "delta_scale"))
    return rotation, delta, Matrix.LocRotScale(place, delta @ rotation, size)


def parent_space(obj: Any) -> Any:
    """From the space that an object's own transform is in, to the world."""
    if obj.parent is None:
        return Matrix()
    if obj.parent_type == "OBJECT":
        return world_matrix(obj.parent) @ obj.matrix_parent_inverse
    return obj.matrix_world @ obj.matrix_basis.inverted_safe()


def turn_of(matrix: Any) -> float:
    """How far a matrix turns about the vertical, however it also tilts, scales or mirrors."""
    if matrix.is_negative:
        matrix = matrix @ Matrix.Diagonal((-1, 1, 1, 1))
    rotation = matrix.to_quaternion()
    return 2 * math.atan2(rotation.z, rotation.w)
