"""A temporary copy of a character, in a scene of its own, to pose and measure."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Euler, Quaternion, Vector

from ...core.perform.rotations import determinant
from ...core.world.arrays import Floats, transform
from ..spatial.geometry import as_array, mesh_triangles
from .kinematics import Kinematics, is_held, rotation_property
from .motion import Pose
from .parts import Channel, animated, bone_path, plays_shape_keys, write_property

FEW_POSES = 4  # which Blender evaluates sooner than NumPy does


class Node(NamedTuple):
    """A bone, or an object that is not carried by a bone."""

    part: int
    name: str
    is_bone: bool
    parent: int  # or -1
    deforms: bool
    constrained: bool
    has_shape: bool  # as the handles of a control rig have
    is_pinned: bool  # its location is locked
    rotation_mode: str
    tip: tuple[float, ...]  # its far end, in its own space

    def channel(self, name: str) -> Channel:
        return Channel(self.part, bone_path(self.name, name) if self.is_bone else name)

    @property
    def rotation(self) -> Channel:
        return self.channel(rotation_property(self.rotation_mode))


class StandIn:
    """Poses the copy and reads it back. Matrices are (samples, nodes, 4, 4), in the world."""

    def __init__(self, parts: list[Any], layer: Any) -> None:
        self.parts, self._animated = parts, animated(parts)
        self._layer = layer
        self._setters: dict[Channel, Callable[[list[float]], None]] = {}
        self._modifiers = [each for part in parts for each in part.modifiers if each.show_viewport]
        deformers = (each for part in parts for each in part.modifiers if each.type == "ARMATURE")
        self._armatures = {each: each.object for each in deformers}
        self._show_skin(False)
        layer.update()
        self.nodes = _list_nodes(parts)

    def pose(self, pose: Pose) -> None:
        for channel, values in pose.items():
            self._setter(channel)(values.tolist())

    def sample(self, poses: dict[Channel, Floats]) -> Floats:
        """Play rows of values. The copy is left in the last pose."""
        count = max(map(len, poses.values()), default=1)
        if count > FEW_POSES and (worked_out := self._worked_out(poses, count)) is not None:
            return worked_out
        self.pose({channel: rows[0] for channel, rows in poses.items()})
        moving = [
            (self._setter(channel), rows.tolist())
            for channel, rows in poses.items()
            if np.ptp(rows, axis=0).any()
        ]
        samples = []
        for index in range(count):
            for set_to, rows in moving:
                set_to(rows[index])
            samples.append(self.matrices())
        return np.array(samples)

    def matrices(self) -> Floats:
        self._layer.update()
        matrices = []
        for part in self.parts:
            evaluated = part.evaluated_get(self._layer.depsgraph)
            world = as_array(evaluated.matrix_world)
            matrices.append(world[None])
            if part.type == "ARMATURE":
                bones = np.empty((len(evaluated.pose.bones), 4, 4), dtype=np.float32)
                evaluated.pose.bones.foreach_get("matrix", bones.ravel())
                matrices.append(world @ bones.transpose(0, 2, 1))
        return np.concatenate(matrices)

    def triangles(self) -> Floats:
        """The visible surface in its present pose: (n, 3, 3)."""
        self._show_skin(True)
        self._layer.update()
        found: list[Floats] = [np.zeros((0, 3, 3))]
        for instance in self._layer.depsgraph.object_instances:
            if instance.object.type == "MESH" and not instance.object.hide_render:
                own = mesh_triangles(instance.object.data)
                found.append(transform(np.array(instance.matrix_world), own))
        self._show_skin(False)
        return np.concatenate(found)

    def show_as_rendered(self) -> Any:
        """Give the parts the modifiers that a render does, and return their view layer."""
        self._show_skin(True)
        for modifier in (each for part in self.parts for each in part.modifiers):
            modifier.show_viewport = modifier.show_render
        return self._layer

    def ancestors(self, node: int) -> list[int]:
        """Nearest first."""
        parent = self.nodes[node].parent
        return [] if parent < 0 else [parent, *self.ancestors(parent)]

    @cached_property
    def _kinematics(self) -> tuple[int, Kinematics] | None:
        """Its one armature's, with the number of that part, if all else rides on its parents."""
        armatures = [number for number, part in enumerate(self.parts) if part.type == "ARMATURE"]
        if len(armatures) != 1 or any(is_held(p) or "VERTEX" in p.parent_type for p in self.parts):
            return None
        kinematics = Kinematics.of(self.parts[armatures[0]])
        return (armatures[0], kinematics) if kinematics else None

    def _worked_out(self, poses: dict[Channel, Floats], count: int) -> Floats | None:
        """With Blender asked only for the last pose. None if that would not do."""
        if self._kinematics is None:
            return None
        part, kinematics = self._kinematics
        on_objects = {c: rows for c, rows in poses.items() if c.part < len(self.parts)}
        if not all(c.part == part and c.path.startswith("pose.") for c in on_objects):
            return None
        self.pose({channel: rows[-1] for channel, rows in poses.items()})
        last = self.matrices()
        bones = [number for number, node in enumerate(self.nodes) if node.is_bone]
        if not determinant(last[bones, :3, :3]).all():
            return None
        values = kinematics.held(self.parts[part]) | {c.path: r for c, r in on_objects.items()}
        matrices = np.repeat(last[None], count, axis=0)
        matrices[:, bones] = kinematics.matrices(values, matrices[:, bones[0] - 1])
        for node in (number for number, node in enumerate(self.nodes) if not node.is_bone):
            for bone in [each for each in self.ancestors(node) if self.nodes[each].is_bone][:1]:
                matrices[:, node] = matrices[:, bone] @ np.linalg.solve(last[bone], last[node])
        return matrices

    def _setter(self, channel: Channel) -> Callable[[list[float]], None]:
        """A transform's path is followed once, since that takes longer than setting it."""
        if channel not in self._setters:
            owner = self._animated[channel.part]
            current = owner.path_resolve(channel.path)
            if isinstance(current, Vector | Quaternion | Euler):
                self._setters[channel] = partial(current.__setitem__, slice(None))
            else:
                self._setters[channel] = partial(write_property, owner, channel.path)
        return self._setters[channel]

    def _show_skin(self, show: bool) -> None:
        for modifier in self._modifiers:
            modifier.show_viewport = show
        # Even a hidden modifier has its mesh and shape keys worked out anew for each pose.
        for modifier, armature in self._armatures.items():
            modifier.object = armature if show else None


@contextmanager
def stand_in(parts: list[Any], matrix: Any) -> Iterator[StandIn]:
    """A copy with no animation but its drivers, whose root has the given matrix."""
    scene: Any = bpy.data.scenes.new("Offbook Fitting Room")
    copies: list[Any] = []
    meshes: list[Any] = []
    try:
        copies += copy_parts(parts)
        meshes += separate_shape_keys(copies)
        for copy in copies:
            scene.collection.objects.link(copy)
            copy.hide_viewport = False
        for copy in (*copies, *(mesh.shape_keys for mesh in meshes)):
            if copy.animation_data:
                copy.animation_data.use_tweak_mode = False
                copy.animation_data.action = None
                copy.animation_data.use_nla = False
        root = copies[0]
        root.parent = None
        root.constraints.clear()
        for name in ("location", "rotation_euler", "rotation_quaternion", "scale"):
            setattr(root, f"delta_{name}", Channel(0, name).identity())
        root.matrix_basis = matrix
        yield StandIn(copies, scene.view_layers[0])
    finally:
        bpy.data.batch_remove([scene, *copies, *meshes])


def copy_parts(parts: list[Any]) -> list[Any]:
    """Copies that share their data, and refer to each other wherever the originals do."""
    copies = {part: part.copy() for part in parts}
    for copy in copies.values():
        if copy.parent in copies:
            inverse = copy.matrix_parent_inverse.copy()
            copy.parent = copies[copy.parent]
            copy.matrix_parent_inverse = inverse
        for holder in _reference_holders(copy):
            for name in ("object", "target", "pole_target", "mirror_object", "space_object", "id"):
                target = getattr(holder, name, None)
                if isinstance(target, bpy.types.Object) and target in copies:
                    setattr(holder, name, copies[target])
    return list(copies.values())


def separate_shape_keys(parts: list[Any]) -> list[Any]:
    """Shape keys belong to a mesh, so each part that plays clips on them gets a mesh of its own."""
    keyed = [part for part in parts if plays_shape_keys(part)]
    for part in keyed:
        part.data = part.data.copy()
    return [part.data for part in keyed]


def _reference_holders(part: Any) -> Iterator[Any]:
    yield from part.modifiers
    for owner in (part, *(part.pose.bones if part.pose else ())):
        for constraint in owner.constraints:
            yield constraint
            yield from getattr(constraint, "targets", ())
    for curve in part.animation_data.drivers if part.animation_data else ():
        for variable in curve.driver.variables:
            yield from variable.targets


def _list_nodes(parts: list[Any]) -> list[Node]:
    keys = [
        (part, name)
        for part in parts
        for name in ("", *(part.pose.bones.keys() if part.type == "ARMATURE" else ()))
    ]
    indices = {key: index for index, key in enumerate(keys)}
    nodes = []
    tip: tuple[float, ...]
    for part, name in keys:
        owner = part.pose.bones[name] if name else part
        if name:
            parent = (part, owner.parent.name if owner.parent else "")
            deforms, tip = owner.bone.use_deform, (0.0, owner.bone.length, 0.0)
        else:
            parent = (part.parent, part.parent_bone if part.parent_type == "BONE" else "")
            deforms = part.type == "MESH" and (part.parent is None or part.parent.pose is None)
            tip = _underside(part)
        nodes.append(
            Node(
                part=parts.index(part),
                name=owner.name,
                is_bone=bool(name),
                parent=indices.get(parent, -1),
                deforms=deforms,
                constrained=any(not each.type.startswith("LIMIT_") for each in owner.constraints),
                has_shape=bool(name and owner.custom_shape),
                is_pinned=all(owner.lock_location),
                rotation_mode=owner.rotation_mode,
                tip=tip,
            )
        )
    return nodes


def _underside(part: Any) -> tuple[float, ...]:
    """The middle of the side of an object's box that is furthest from its pivot."""
    corners = np.array(part.bound_box)
    point = corners.mean(axis=0)
    axis = np.abs(point).argmax()
    point[axis] = corners[np.abs(corners[:, axis]).argmax(), axis]
    return tuple(point)
