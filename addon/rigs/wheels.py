"""A vehicle's wheels: the objects or the bones that are called so, and the poses that turn them."""

import math
from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix, Vector

from ...core.perform.names import words
from ...core.world.arrays import Floats, unflipped
from ..spatial.stance import placed_within
from .parts import Channel, bone_path, parts_of

WHEEL_WORDS, NOT_ON_THE_ROAD = {"wheel", "tyre", "tire"}, {"steering", "spare", "arch", "well"}


class Wheel(NamedTuple):
    part: int
    """Its place among the vehicle's parts: the object itself, or the bone's armature."""
    bone: str
    hub: Floats
    """In the root's own space."""
    is_front: bool
    """By its name."""
    lever: float = 0.0
    """From its origin to its hub."""


def wheels_of(root: Any) -> list[Wheel]:
    """Bones, if any are wheels. What hangs on a wheel turns with it."""
    parts, bones, objects = parts_of(root), [], []
    for index, part in enumerate(parts):
        for bone in part.data.bones if part.type == "ARMATURE" else ():
            if _is_wheel(bone):
                hub = placed_within(part, root) @ bone.head_local
                bones.append(Wheel(index, bone.name, np.array(hub), "front" in words(bone.name)))
        if index and _is_wheel(part, root):
            hub = _middle_of(part, root)
            lever = math.dist(hub, _above(part, root) @ part.location)
            objects.append(Wheel(index, "", hub, "front" in words(part.name), lever))
    return bones or objects


def turning(root: Any, wheel: Wheel, turns: Floats) -> dict[Channel, Floats]:
    """The values that turn a wheel about its hub, by 3 by 3 matrices in the root's own space."""
    part = parts_of(root)[wheel.part]
    if wheel.bone:
        axes = np.array(
            (placed_within(part, root) @ part.data.bones[wheel.bone].matrix_local).to_3x3()
        )
        mode = part.pose.bones[wheel.bone].rotation_mode
        path, values = _in_mode(np.linalg.inv(axes) @ turns @ axes, mode)
        return {Channel(wheel.part, bone_path(wheel.bone, path)): values}
    above = _above(part, root)
    axes, lever = np.array(above.to_3x3()), np.array(above @ part.location) - wheel.hub
    shift = (turns @ lever - lever) @ np.linalg.inv(axes).T
    mode = "QUATERNION" if part.rotation_mode == "AXIS_ANGLE" else part.rotation_mode
    path, values = _in_mode(np.linalg.inv(axes) @ turns @ axes, mode)
    return {
        Channel(wheel.part, "delta_location"): shift,
        Channel(wheel.part, f"delta_{path}"): values,
    }


def rolled_and_steered(roll: Floats, steering: Floats, to_world: Any, heading: float) -> Floats:
    """Matrices in the space of a root that stands at a matrix, and faces a way."""
    own = Matrix.Rotation(-heading, 3, "Z") @ to_world.to_3x3()
    back, pairs = own.inverted_safe(), zip(roll.tolist(), steering.tolist(), strict=True)
    turns = (Matrix.Rotation(aside, 3, "Z") @ Matrix.Rotation(on, 3, "Y") for on, aside in pairs)
    return np.array([back @ turn @ own for turn in turns])


def _in_mode(matrices: Floats, mode: str) -> tuple[str, Floats]:
    turns = [Matrix(each).to_quaternion() for each in matrices.tolist()]
    if mode == "QUATERNION":
        return "rotation_quaternion", unflipped(np.array(turns))
    if mode == "AXIS_ANGLE":
        return "rotation_axis_angle", np.array([(each.angle, *each.axis) for each in turns])
    eulers = [turns[0].to_euler(mode)]
    for turn in turns[1:]:
        eulers.append(turn.to_euler(mode, eulers[-1]))
    return "rotation_euler", np.array(eulers)


def _is_wheel(thing: Any, root: Any = None) -> bool:
    """An object or a bone, unless it hangs on another that is."""

    def is_named(each: Any) -> bool:
        own = set(words(each.name))
        return bool(own & WHEEL_WORDS and not own & NOT_ON_THE_ROAD)

    above = thing.parent
    while above is not None and above != root and not is_named(above):
        above = above.parent
    return is_named(thing) and above in (None, root)


def _above(part: Any, root: Any) -> Any:
    """From the space that a part's own transform is in, to the root's."""
    return placed_within(part.parent, root) @ part.matrix_parent_inverse


def _middle_of(part: Any, root: Any) -> Floats:
    """Its origin need not be at its hub."""
    meshes = (each for each in (part, *part.children_recursive) if each.type == "MESH")
    rotation = (
        part.rotation_quaternion if part.rotation_mode == "QUATERNION" else part.rotation_euler
    )
    unturned = Matrix.LocRotScale(part.location, rotation, part.scale)  # by a bake, that is
    placed = _above(part, root) @ unturned
    own = [placed_within(mesh, part) @ Vector(each) for mesh in meshes for each in mesh.bound_box]
    corners = np.array([placed @ each for each in own] or [placed.translation])
    return np.asarray((corners.min(axis=0) + corners.max(axis=0)) / 2)
