"""Builds a Recording again in a scene of its own, out of nothing that an exporter could lose."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...core.perform.crowd.skinning import Weights
from ...core.world.arrays import Floats, Mask, transform, unflipped
from ...core.world.work import Progress, Work
from .. import actions
from .fitting import Skeleton, morphs_for, rigid, turn_and_size, unsheared, unskinned
from .recording import Camera, Recording, Rig, Surface, Track

WITHIN = 0.004  # metres
SPECK = 1e-4  # the scale of what is not there. Importers cannot invert a scale of zero.
STILL = 1e-6
SHORTEST_BONE = 1e-4
GROUP = "Offbook"


class Doubles:
    """All that it makes is added to `made`, for the caller to remove."""

    def __init__(self, original: Any, recording: Recording, made: list[Any]) -> None:
        self._recording, self._made = recording, made
        self.scene = self._keep(bpy.data.scenes.new(f"{original.name} Export"))
        for name in ("fps", "fps_base", "resolution_x", "resolution_y"):
            setattr(self.scene.render, name, getattr(original.render, name))
        shot = recording.frames
        self.scene.frame_end, self.scene.frame_start = shot[-1], shot[0]
        # Exporters bind skins on the current frame, so on this extra one nothing is a speck.
        self._frames = np.arange(shot[0] - 1, shot[-1] + 1)
        self.names: dict[Any, str] = {}
        """The name that each object should have, which its original has for now."""
        self._rigs: dict[Rig, Any] = {}
        self._armatures: dict[int, Any] = {}

    @contextmanager
    def as_context(self) -> Iterator[None]:
        context: Any = bpy.context
        with ExitStack() as undo:
            # The glTF exporter leaves the window on this scene, and deleting it then would crash.
            if window := context.window:
                undo.callback(setattr, window, "view_layer", window.view_layer)
                undo.callback(setattr, window, "scene", window.scene)
            with context.temp_override(scene=self.scene, view_layer=self.scene.view_layers[0]):
                yield

    def build(self) -> Work[None]:
        surfaces = self._recording.surfaces.values()
        for done, surface in enumerate(surfaces):
            yield Progress("Preparing the export", done / len(surfaces))
            self._add_surface(surface)
        for camera in self._recording.cameras.values():
            self._add_camera(camera)
        with self.as_context():
            # Only the context's own graph writes matrices back to objects, where exporters look.
            bpy.context.evaluated_depsgraph_get()
            for obj in self.names:
                obj.update_tag()
            self.scene.frame_set(int(self._frames[0]))

    def _add_surface(self, surface: Surface) -> None:
        obj = self._object(surface.name, surface.mesh)
        obj.vertex_groups.clear()
        # One that is hidden while the rest of its rig shows must shrink alone, so it has its own.
        if surface.skin and surface.skin[0].matrices.keys() != surface.matrices.keys():
            rig, weights = surface.skin
            own = {frame: rig.matrices[frame] for frame in surface.matrices}
            name = f"{surface.name} Rig"
            surface.skin = Rig(name, own, skeleton=rig.skeleton, poses=rig.poses), weights
        carrier: Track = surface.skin[0] if surface.skin else surface
        spaces = unsheared(np.array([carrier.matrices[frame] for frame in surface.matrices]))
        into = np.linalg.inv(spaces) @ np.array(list(surface.matrices.values()))
        shapes = list(surface.shapes.values())
        if surface.skin:
            self._skin(obj, *surface.skin)
        else:
            self._move(obj, surface)
            if all(each is shapes[0] for each in shapes) and np.ptp(into, axis=0).max() < STILL:
                _set_points(obj.data, transform(into[0], shapes[0]))
                return
        local = np.empty((len(shapes), *shapes[0].shape), dtype=np.float32)
        for row, frame in enumerate(surface.shapes):
            local[row] = transform(into[row], shapes[row])
            if surface.skin:
                rig, weights = surface.skin
                local[row] = unskinned(local[row], weights, rig.skeleton, rigid(rig.poses[frame]))
        self._morph(obj, surface, local, WITHIN / np.linalg.norm(spaces[:, :3, :3], axis=1).max())

    def _morph(self, obj: Any, surface: Surface, shapes: Floats, within: float) -> None:
        base, offsets, values = morphs_for(shapes, within)
        _set_points(obj.data, base)
        if len(offsets):
            obj.shape_key_add(name="Basis")
        rows, _ = self._rows(surface)
        for number, offset in enumerate(offsets):
            key = obj.shape_key_add(name=f"Correction {number + 1}", from_mix=False)
            key.data.foreach_set("co", (base + offset).astype(np.float32).ravel())
            played = values[rows, number : number + 1]
            played[0] = 0
            self._key(key, "value", played)

    def _skin(self, obj: Any, rig: Rig, weights: Weights) -> None:
        if rig not in self._rigs:
            self._rigs[rig] = self._add_rig(rig)
        obj.parent = obj.modifiers.new("Armature", "ARMATURE").object = self._rigs[rig]
        groups = [obj.vertex_groups.new(name=name) for name in rig.skeleton.names]
        for vertex, place in np.argwhere(weights.shares).tolist():
            groups[weights.bones[vertex, place]].add([vertex], weights.shares[vertex, place], "ADD")

    def _add_rig(self, rig: Rig) -> Any:
        skeleton = rig.skeleton
        if id(skeleton) not in self._armatures:
            self._armatures[id(skeleton)] = self._armature(rig.name, skeleton)
        obj = self._object(rig.name, self._armatures[id(skeleton)])
        obj.data = obj.data  # which builds its pose, with no need to evaluate the scene
        self._move(obj, rig)
        poses = rigid(np.array([rig.poses[frame] for frame in rig.matrices]))[self._rows(rig)[0]]
        poses[0] = skeleton.rest
        moves = poses @ np.linalg.inv(skeleton.rest)
        for bone, parent in enumerate(skeleton.parents):
            rest = skeleton.rest[bone]
            carried = rest if parent is None else moves[:, parent] @ rest
            own, posed = (
                np.linalg.inv(carried) @ poses[:, bone],
                obj.pose.bones[skeleton.names[bone]],
            )
            self._key(posed, "location", own[:, :3, 3])
            self._key(posed, "rotation_quaternion", _quaternions(own[:, :3, :3]))
        return obj

    def _armature(self, name: str, skeleton: Skeleton) -> Any:
        data = self._keep(bpy.data.armatures.new(name))
        holder = self._object(name, data)
        self.scene.view_layers[0].objects.active = holder
        context: Any = bpy.context
        with self.as_context(), context.temp_override(active_object=holder, object=holder):
            bpy.ops.object.mode_set(mode="EDIT")
            for label, parent, rest, length in zip(*skeleton, strict=True):
                bone = data.edit_bones.new(label)
                bone.tail = 0, max(length, SHORTEST_BONE), 0
                bone.matrix = Matrix(rest.tolist())
                bone.parent = None if parent is None else data.edit_bones[skeleton.names[parent]]
            bpy.ops.object.mode_set(mode="OBJECT")
        del self.names[holder]
        self._made.remove(holder)
        bpy.data.objects.remove(holder)
        return data

    def _add_camera(self, camera: Camera) -> None:
        data = self._keep(camera.data.copy())
        data.animation_data_clear()
        data.dof.focus_object = None
        for name in ("clip_start", "clip_end", "ortho_scale"):
            setattr(data, name, getattr(data, name) * self._recording.scale)
        rows, _ = self._rows(camera)
        self._key(data, "lens", np.array(camera.lenses)[rows, None])
        self._key(data.dof, "focus_distance", np.array(camera.focus)[rows, None])
        self._move(self._object(camera.name, data), camera)

    def _rows(self, track: Track) -> tuple[Any, Mask]:
        """For each frame: which of a track's samples it holds, and whether the track shows."""
        sampled = np.array(list(track.matrices))
        shows = np.isin(self._frames, sampled)
        shows[0] = True
        return np.searchsorted(sampled, self._frames).clip(max=len(sampled) - 1), shows

    def _move(self, obj: Any, track: Track) -> None:
        rows, shows = self._rows(track)
        matrices = np.array(list(track.matrices.values()))[rows]
        turns, sizes = turn_and_size(matrices)
        obj.rotation_mode = "QUATERNION"
        self._key(obj, "location", matrices[:, :3, 3])
        self._key(obj, "rotation_quaternion", _quaternions(turns))
        self._key(obj, "scale", sizes * np.where(shows, 1, SPECK)[:, None])

    def _key(self, holder: Any, name: str, values: Floats) -> None:
        """By frame and axis. What does not change gets no keys."""
        setattr(holder, name, values[0].tolist() if values.shape[1] > 1 else float(values[0, 0]))
        if np.ptp(values, axis=0).max() < STILL:
            return
        block = holder.id_data
        if block.animation_data is None:
            action = self._keep(actions.new_action(block.name, block.id_type))
            actions.assign(block.animation_data_create(), action)
        path = holder.path_from_id(name)
        for axis, column in enumerate(values.T):
            curve = actions.new_fcurve(block.animation_data.action, path, axis, GROUP)
            actions.set_keys(curve, self._frames, column)

    def _object(self, name: str, data: Any) -> Any:
        obj = self._keep(bpy.data.objects.new(name, data))
        self.scene.collection.objects.link(obj)
        self.names[obj] = name
        return obj

    def _keep(self, block: Any) -> Any:
        self._made.append(block)
        return block


def _set_points(mesh: Any, points: Floats) -> None:
    mesh.vertices.foreach_set("co", points.astype(np.float32).ravel())
    mesh.update()


def _quaternions(turns: Floats) -> Floats:
    return unflipped(np.array([Matrix(turn).to_quaternion()[:] for turn in turns.tolist()]))
