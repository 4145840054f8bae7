"""A character's objects, and the properties of theirs that clips animate."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.perform.names import body_part
from ...core.world.arrays import Floats
from ...core.world.messages import Fix, OffbookError, Remedy
from ...core.world.spelling import without_number
from .skeleton_map import main_armature, picked_bones

_TRANSFORMS = ("location", "rotation_", "scale", "delta_")
_HIP_WORDS = {"hips", "hip", "pelvis"}
_IDENTITY = {
    "location": (0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
    "scale": (1, 1, 1),
}


class Channel(NamedTuple):
    """A whole property of one part, which is an index into `animated(parts_of(root))`."""

    part: int
    path: str

    @property
    def property(self) -> str:
        return self.path.rpartition(".")[2]

    def identity(self) -> Floats | None:
        """For a transform, the value that does nothing. The NLA starts from it."""
        values = _IDENTITY.get(self.property)
        return None if values is None else np.array(values, dtype=float)


def parts_of(root: Any) -> list[Any]:
    """The root and its descendants, in an order that its copies share. A rider is none."""
    parts = root.children_recursive
    riders = [part for part in parts if is_rider(part)]
    others = {part for rider in riders for part in (rider, *rider.children_recursive)}
    own = (part for part in parts if part not in others)
    return [root, *sorted(own, key=lambda part: without_number(part.name))]


def is_rider(obj: Any) -> bool:
    """Whether it is an agent with a body of its own, parented to a character that has another."""
    if obj.parent is None or obj.offbook.role != "AGENT":
        return False
    top = obj
    while top.parent:
        top = top.parent
    own = {obj, *obj.children_recursive}
    rest = [each for each in (top, *top.children_recursive) if each not in own]
    rigs = {each: each.find_armature() for each in (*own, *rest) if each.type == "MESH"}
    if any(rig and (mesh in own) != (rig in own) for mesh, rig in rigs.items()):
        return False
    if obj.parent.type == "ARMATURE" and not any(each.type == "ARMATURE" for each in own):
        return False  # a piece of a robot
    is_marked = any(each.offbook.role in {"AGENT", "HERO"} for each in _kin_of(obj, own))
    return is_marked and not rigs.keys() <= own


def _kin_of(obj: Any, own: set[Any]) -> Iterator[Any]:
    """Its ancestors, and their skins."""
    while obj := obj.parent:
        yield obj
        yield from (each for each in obj.children if each not in own and each.find_armature())


def animated(parts: list[Any]) -> list[Any]:
    """The parts, and then their meshes' shape keys, which have animation of their own."""
    keys = (
        part.data.shape_keys for part in parts if part.id_type == "OBJECT" and part.type == "MESH"
    )
    return [*parts, *filter(None, keys)]


def plays_shape_keys(part: Any) -> bool:
    keys = part.type == "MESH" and part.data.shape_keys
    animation = keys and keys.animation_data
    return bool(animation and (animation.action or animation.nla_tracks))


def is_armature(part: Any) -> bool:
    return bool(part.id_type == "OBJECT" and part.type == "ARMATURE")


def is_placement(channel: Channel) -> bool:
    """Whether a channel places the whole character, which is no business of a clip's."""
    return channel.part == 0 and channel.path.startswith(_TRANSFORMS)


def bone_path(bone_name: str, name: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(bone_name)}"].{name}'


def name_in(path: str) -> str:
    """What stands in a path's first brackets, such as a bone's name, still escaped."""
    return path.partition('["')[2].partition('"]')[0]


def read_property(part: Any, path: str) -> Floats | None:
    """A property's numbers, or None if the part has no such property."""
    try:
        return np.array(part.path_resolve(path), dtype=float).ravel()
    except (ValueError, TypeError):
        return None


def write_property(part: Any, path: str, values: Sequence[float] | Floats) -> None:
    current = part.path_resolve(path)
    if not isinstance(current, int | float):
        current[:] = [type(old)(new) for old, new in zip(current, values, strict=True)]
    elif path.endswith('"]'):
        owner, _, key = path[:-2].rpartition('["')
        holder = part.path_resolve(owner) if owner else part
        holder[bpy.utils.unescape_identifier(key)] = type(current)(values[0])
        part.update_tag()
    else:
        owner, _, name = path.rpartition(".")
        setattr(part.path_resolve(owner) if owner else part, name, type(current)(values[0]))


def check_editable(root: Any) -> None:
    """Refuse a character whose animation could not be saved with this file."""
    for part in parts_of(root):
        if part.type != "ARMATURE" and part != root:
            continue
        if instances_rig(part) and part.instance_collection.library and part.library is None:
            raise OffbookError(
                f'"{root.name}" is linked from another file, so its animation cannot be saved '
                "here. Press Make Override, which keeps its place and its goals, as Object > "
                "Library Override > Make does not.",
                root.name,
                Fix(Remedy.MAKE_OVERRIDE),
            )
        if part.library is not None:
            raise OffbookError(
                f'"{root.name}" is linked from another file, so its animation cannot be saved '
                "here. Select it and choose Object > Library Override > Make.",
                root.name,
            )


def hips_of(root: Any) -> tuple[Any, str] | None:
    """The armature and the bone by which to follow a character, if it has any."""
    armature = main_armature(parts_of(root))
    if armature is None:
        return None
    if (picked := picked_bones(armature).get("Hips", "")) in armature.data.bones:
        return armature, picked
    bones = list(armature.data.bones)
    # A control named "hips" may be left behind by the body; a bone that deforms it cannot be.
    bones = [bone for bone in bones if bone.use_deform] or bones
    for bone in bones:
        word, side = body_part(bone.name)
        if word in _HIP_WORDS and not side:
            return armature, bone.name
    # Otherwise the last bone that carries nearly all that the largest tree of them holds.
    sizes = {bone.name: len(bone.children_recursive) for bone in bones}
    trunk = [name for name, size in sizes.items() if size >= 0.8 * max(sizes.values())]
    return armature, min(trunk, key=sizes.__getitem__)


def instances_rig(part: Any) -> bool:
    """As the empty does that File > Link makes for a character's collection."""
    collection = part.instance_collection if part.instance_type == "COLLECTION" else None
    if collection is None:
        return False
    return any(member.type == "ARMATURE" for member in collection.all_objects)
