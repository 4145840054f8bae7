"""Skeletons as tables, and the armatures made from them.

Space is the armature's: the character faces -Y, its left is +X, and the floor is z = 0.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import bpy
from mathutils import Vector

Triple = tuple[float, float, float]
LEFT, RIGHT = ".L", ".R"
ROOT = "Hips"


class Bone(NamedTuple):
    name: str
    parent: str | None
    head: Triple
    tail: Triple
    hinge: Triple = (1, 0, 0)


class Leg(NamedTuple):
    """Four bones in a chain. `heel` is where the sole ends, for those who put their heels down."""

    thigh: str
    shin: str
    foot: str
    toe: str
    heel: Triple | None = None


@dataclass(frozen=True)
class Skeleton:
    """Bones, parents first, and the legs among them."""

    bones: dict[str, Bone]
    legs: tuple[Leg, ...]
    movable: tuple[str, ...] = (ROOT,)  # the bones that clips move as well as turn


def mirror_point(point: Triple) -> Triple:
    return (-point[0], point[1], point[2])


def mirror_name(name: str) -> str:
    return name.replace(LEFT, RIGHT)


def symmetric_skeleton(bones: Iterable[Bone], legs: Iterable[Leg] = ()) -> Skeleton:
    """A whole skeleton from its middle and its left side."""
    all_bones = {}
    for bone in bones:
        all_bones[bone.name] = bone
        if bone.name.endswith(LEFT):
            name = mirror_name(bone.name)
            parent = bone.parent and mirror_name(bone.parent)
            ends, (x, y, z) = (mirror_point(bone.head), mirror_point(bone.tail)), bone.hinge
            all_bones[name] = Bone(name, parent, *ends, hinge=(x, -y, -z))
    all_legs = []
    for leg in legs:
        thigh, shin, foot, toe = map(mirror_name, (leg.thigh, leg.shin, leg.foot, leg.toe))
        all_legs += [leg, Leg(thigh, shin, foot, toe, leg.heel and mirror_point(leg.heel))]
    return Skeleton(all_bones, tuple(all_legs))


def new_armature(name: str, bones: Iterable[Bone]) -> Any:
    """An armature object that is in no collection yet."""
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    # Bones need edit mode. A scene of its own keeps the user's mode and selection out of it.
    workshop: Any = bpy.data.scenes.new("Offbook Workshop")
    try:
        workshop.collection.objects.link(rig)
        layer = workshop.view_layers[0]
        layer.objects.active = rig
        context: Any = bpy.context
        with context.temp_override(
            scene=workshop, view_layer=layer, active_object=rig, object=rig, edit_object=None
        ):
            bpy.ops.object.mode_set(mode="EDIT")
            _add_bones(rig.data, bones)
            bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        bpy.data.scenes.remove(workshop)
    return rig


def _add_bones(armature: Any, bones: Iterable[Bone]) -> None:
    armature.display_type = "STICK"
    for bone in bones:
        made = armature.edit_bones.new(bone.name)
        made.head, made.tail = bone.head, bone.tail
        # Every hinge then bends about its own X axis.
        made.align_roll(Vector(bone.hinge).cross(made.vector))
        if bone.parent:
            made.parent = armature.edit_bones[bone.parent]
