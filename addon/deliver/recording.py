"""Plays the shot once, and takes down all that is to be exported, in metres."""

import math
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ...core.perform.crowd.skinning import Weights
from ...core.world.arrays import Floats
from ...core.world.messages import OffbookError
from ...core.world.work import Progress, Work
from ..bake.crowds.meshes import points_of
from ..baked.crowds import crowd_of
from ..scene.slips import view_layer_of
from ..scene.timeline import at_frame
from ..spatial.geometry import in_metres, metres_per_unit
from .choosing import chosen_members, chosen_objects
from .fitting import Skeleton, rigid
from .formats import Choices
from .skins import armature_of, pose_of, skeleton_of, weights_on

MOST_SURFACES = 5_000
MOST_POINTS = 100_000_000  # in all the shapes that differ, at 12 bytes each
MOST_FRAMES = 5_000
VANISHED = 1e-7  # the scale below which a thing is not there

Model = tuple[Any, int, int]
"""For a crowd's member: the crowd, and the numbers of its look and of its outfit."""


@dataclass(eq=False)
class Track:
    name: str
    matrices: dict[int, Floats] = field(default_factory=dict)
    """For the frames on which it shows."""


@dataclass(eq=False, kw_only=True)
class Rig(Track):
    skeleton: Skeleton
    poses: dict[int, Floats] = field(default_factory=dict)


@dataclass(eq=False, kw_only=True)
class Surface(Track):
    mesh: Any
    shapes: dict[int, Floats] = field(default_factory=dict)
    """Frames on which it is the same share one array."""
    skin: tuple[Rig, Weights] | None = None
    model: Model | None = None


@dataclass(eq=False, kw_only=True)
class Camera(Track):
    data: Any
    lenses: list[float] = field(default_factory=list)
    focus: list[float] = field(default_factory=list)


class Recording:
    """The meshes that it makes are added to `made`, for the caller to remove."""

    def __init__(self, scene: Any, choices: Choices, made: list[Any]) -> None:
        self.frames = range(scene.frame_start, scene.frame_end + 1)
        if len(self.frames) > MOST_FRAMES:
            raise OffbookError(
                f"The shot has {len(self.frames):,} frames, and an export holds {MOST_FRAMES:,}. "
                "Shorten the frame range, and export it in parts."
            )
        self.scale = metres_per_unit(scene)
        self.surfaces: dict[object, Surface] = {}
        self.cameras = {
            obj: Camera(obj.name, data=obj.data) for obj in scene.objects if obj.type == "CAMERA"
        }
        self._scene, self._made = scene, made
        self._objects = chosen_objects(scene, choices.with_set)
        self._members = chosen_members(scene, choices.members)
        self._rigs: dict[Any, Rig] = {}
        self._shapes: dict[bytes, Floats] = {}
        self._points = 0

    def play(self) -> Work[None]:
        scene, layer = self._scene, view_layer_of(self._scene)
        with at_frame(scene, self.frames[0]):
            for done, frame in enumerate(self.frames):
                yield Progress("Reading the shot", done / len(self.frames))
                scene.frame_set(frame)
                for instance in layer.depsgraph.object_instances:
                    if instance.object.type == "MESH":
                        self._look_at(instance, frame)
                for obj, camera in self.cameras.items():
                    self._follow(obj.evaluated_get(layer.depsgraph), camera, frame)

    def _look_at(self, instance: Any, frame: int) -> None:
        obj = instance.object
        shower = instance.parent if instance.is_instance else obj
        owner, model, name = shower.original, None, shower.name
        key: object = owner
        if owner in self._members:
            spawn = instance.persistent_id[1]
            if spawn not in self._members[owner]:
                return
            crowd = crowd_of(owner)
            key, name = (owner, spawn), f"{(crowd or owner).name} {spawn + 1}"
            model = crowd and (crowd, *self._members[owner][spawn])
        elif owner not in self._objects:
            return
        elif instance.is_instance:
            key = owner, obj.name, instance.persistent_id[:]
            name = name if obj.name == name else f"{name} {obj.name}"
        matrix = in_metres(instance.matrix_world, self.scale)
        is_hidden = shower.hide_render or obj.hide_render or not instance.show_self
        if is_hidden or _has_vanished(matrix) or not len(obj.data.polygons):
            return
        if key not in self.surfaces:
            self.surfaces[key] = self._begin(instance, name, model)
        surface = self.surfaces[key]
        surface.matrices[frame] = matrix
        is_fixed = not (instance.is_instance or owner.modifiers or owner.data.shape_keys)
        first = next(iter(surface.shapes.values()), None)
        surface.shapes[frame] = first if is_fixed and first is not None else self._shape(obj.data)
        if len(surface.shapes[frame]) != len(surface.mesh.vertices):
            raise OffbookError(
                f'"{name}" has another number of vertices on frame {frame}, which an export '
                "cannot follow. Apply the modifier that changes it, or disable it in renders.",
                owner.name,
            )
        if surface.skin and frame not in (rig := surface.skin[0]).poses:
            self._pose(rig, armature_of(obj), matrix, frame)

    def _begin(self, instance: Any, name: str, model: Model | None) -> Surface:
        if len(self.surfaces) == MOST_SURFACES:
            raise OffbookError(
                f'An export holds {MOST_SURFACES:,} objects, and "{name}" is one too many. '
                "Switch off Set, or disable some objects in renders."
            )
        obj = instance.object
        mesh: Any = bpy.data.meshes.new_from_object(obj)
        self._made.append(mesh)
        for place, slot in enumerate(obj.material_slots[: len(mesh.materials)]):
            mesh.materials[place] = slot.material and slot.material.original
        surface = Surface(name, mesh=mesh, model=model)
        if not instance.is_instance and (armature := armature_of(obj)):
            if armature.original not in self._rigs:
                self._rigs[armature.original] = Rig(armature.name, skeleton=skeleton_of(armature))
            rig = self._rigs[armature.original]
            surface.skin = rig, weights_on(obj, rig.skeleton)
        return surface

    def _pose(self, rig: Rig, armature: Any, fallback: Floats, frame: int) -> None:
        """The fallback is for a skin that outlasts its armature, or whose modifier is keyed off."""
        matrix = in_metres(armature.matrix_world, self.scale) if armature else fallback
        rig.matrices[frame] = fallback if _has_vanished(matrix) else matrix
        rig.poses[frame] = rigid(pose_of(armature, rig.skeleton)) if armature else rig.skeleton.rest

    def _shape(self, mesh: Any) -> Floats:
        points = points_of(mesh)
        data = points.tobytes()
        if data not in self._shapes:
            self._shapes[data] = np.frombuffer(data, dtype=points.dtype).reshape(points.shape)
            self._points += len(points)
        if self._points > MOST_POINTS:
            raise OffbookError(
                f"An export holds {MOST_POINTS:,} moving vertices, counted on every frame. Lower "
                "the viewport's subdivision, or shorten the frame range and export in parts."
            )
        return self._shapes[data]

    def _follow(self, obj: Any, camera: Camera, frame: int) -> None:
        matrix, dof = obj.matrix_world.normalized(), obj.data.dof
        focus = dof.focus_distance
        if dof.focus_object:
            focus = abs((matrix.inverted_safe() @ dof.focus_object.matrix_world.translation).z)
        matrix.translation *= self.scale
        camera.matrices[frame] = np.array(matrix)
        camera.lenses.append(obj.data.lens)
        camera.focus.append(focus * self.scale)


def _has_vanished(matrix: Floats) -> bool:
    return min(math.hypot(*axis) for axis in matrix[:3, :3].T.tolist()) < VANISHED
