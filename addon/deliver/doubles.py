"""Builds a Recording again in a scene of its own, out of nothing that an exporter could lose."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...core.perform.crowd.skinning import Weights
from ...core.perform.rotations import from_axes
from ...core.world.arrays import Floats, Mask, groups_of, unflipped
from ...core.world.work import Progress, Work
from .. import actions
from .fitting import Morphs, Skeleton, turn_and_size
from .gltf import STILL, Keys, Played, Twin
from .recording import Camera, Recording, Rig, Surface, Track
from .shapes import batches_of, morphs_of

SPECK = 1e-4  # the scale of what is not there. Importers cannot invert a scale of zero.
SHORTEST_BONE = 1e-4
GROUP = "Offbook"


class Doubles:
    """All that it makes is added to `made`, for the caller to remove."""

    def __init__(
        self, original: Any, recording: Recording, made: list[Any], is_still: bool
    ) -> None:
        """If it `is_still`, it gets no keys, and only one of the members who are alike."""
        self._recording, self._made, self._is_still = recording, made, is_still
        self._played: dict[Any, Played] = {}
        self._twins: list[tuple[Any, str, str]] = []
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
        batches = batches_of(self._recording.surfaces.values())
        for done, surfaces in enumerate(batches):
            yield Progress("Preparing the export", done / len(batches))
            self._add_surfaces(surfaces)
        for camera in self._recording.cameras.values():
            self._add_camera(camera)
        with self.as_context():
            # Only the context's own graph writes matrices back to objects, where exporters look.
            bpy.context.evaluated_depsgraph_get()
            for obj in self.names:
                obj.update_tag()
            self.scene.frame_set(int(self._frames[0]))

    def unkeyed(self) -> tuple[dict[str, Played], list[Twin]]:
        """What a still one lacks, by the names that its objects now have."""
        played = {getattr(each, "name", each): own for each, own in self._played.items()}
        return played, [Twin(rig.name, *names) for rig, *names in self._twins]

    def _add_surfaces(self, surfaces: list[Surface]) -> None:
        """They have one mesh and the same weights."""
        for surface in surfaces:
            # One that is hidden while the rest of its rig shows needs a rig of its own to shrink.
            if surface.skin and surface.skin[0].matrices.keys() != surface.matrices.keys():
                rig, weights = surface.skin
                own = {frame: rig.matrices[frame] for frame in surface.matrices}
                name = f"{surface.name} Rig"
                surface.skin = Rig(name, own, skeleton=rig.skeleton, poses=rig.poses), weights
        morphs, samples = morphs_of(surfaces)
        first = None
        for surface, sample in zip(surfaces, samples, strict=True):
            values = morphs.values[sample][self._rows(surface)[0]]
            values[0] = 0
            if first and surface.skin and self._is_still:
                self._add_twin(first.parent, surface.name, surface.skin[0], values)
            else:
                first = self._add_surface(surface, morphs, values)

    def _add_surface(self, surface: Surface, morphs: Morphs, values: Floats) -> Any:
        obj = self._object(surface.name, surface.mesh)
        obj.vertex_groups.clear()
        if surface.skin:
            self._skin(obj, *surface.skin)
        else:
            self._move(obj, surface)
        _set_points(obj.data, morphs.base)
        if len(morphs.offsets):
            obj.shape_key_add(name="Basis")
            self._played[obj] = self._played.get(obj, Played())._replace(weights=values)
        for number, offset in enumerate(morphs.offsets):
            key = obj.shape_key_add(name=f"Correction {number + 1}", from_mix=False)
            key.points.foreach_set("co", (morphs.base + offset).astype(np.float32).ravel())
            self._key(key, "value", values[:, number : number + 1])
        return obj

    def _add_twin(self, like: Any, skin: str, rig: Rig, values: Floats) -> None:
        self._twins.append((like, rig.name, skin))
        self._played[rig.name] = Played(self._keys_of(rig), self._bone_keys(rig))
        self._played[skin] = Played(weights=values if values.size else None)

    def _skin(self, obj: Any, rig: Rig, weights: Weights) -> None:
        if rig not in self._rigs:
            self._rigs[rig] = self._add_rig(rig)
        obj.parent = obj.modifiers.new("Armature", "ARMATURE").object = self._rigs[rig]
        groups = [obj.vertex_groups.new(name=name) for name in rig.skeleton.names]
        pulls = np.column_stack([each.ravel() for each in weights])
        for own in groups_of(np.flatnonzero(weights.shares), pulls):
            bone, share = pulls[own[0]]
            groups[int(bone)].add((own // weights.shares.shape[1]).tolist(), share, "ADD")

    def _add_rig(self, rig: Rig) -> Any:
        skeleton = rig.skeleton
        if id(skeleton) not in self._armatures:
            self._armatures[id(skeleton)] = self._armature(rig.name, skeleton)
        obj = self._object(rig.name, self._armatures[id(skeleton)])
        obj.data = obj.data  # which builds its pose, with no need to evaluate the scene
        self._move(obj, rig)
        self._played[obj] = self._played[obj]._replace(bones=self._bone_keys(rig))
        for name, (location, rotation) in self._played[obj].bones.items():
            self._key(obj.pose.bones[name], "location", location)
            self._key(obj.pose.bones[name], "rotation_quaternion", rotation)
        return obj

    def _bone_keys(self, rig: Rig) -> dict[str, tuple[Floats, Floats]]:
        names, parents, rest, _ = rig.skeleton
        poses = np.array([rig.poses[frame] for frame in rig.matrices])[self._rows(rig)[0]]
        poses[0] = rest
        moves = np.concatenate(
            [poses @ np.linalg.inv(rest), np.tile(np.eye(4), (len(poses), 1, 1, 1))], 1
        )
        carried = moves[:, [-1 if each is None else each for each in parents]] @ rest
        back = carried[..., :3, :3].swapaxes(-1, -2)
        locations = (back @ (poses - carried)[..., :3, 3:])[..., 0]
        turns = from_axes(back @ poses[..., :3, :3])
        return {name: (locations[:, k], unflipped(turns[:, k])) for k, name in enumerate(names)}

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

    def _keys_of(self, track: Track) -> Keys:
        rows, shows = self._rows(track)
        matrices = np.array(list(track.matrices.values()))[rows]
        turns, sizes = turn_and_size(matrices)
        sizes *= np.where(shows, 1, SPECK)[:, None]
        return Keys(matrices[:, :3, 3], unflipped(from_axes(turns)), sizes)

    def _move(self, obj: Any, track: Track) -> None:
        keys, obj.rotation_mode = self._keys_of(track), "QUATERNION"
        self._played[obj] = Played(keys)
        for name, values in zip(("location", "rotation_quaternion", "scale"), keys, strict=True):
            self._key(obj, name, values)

    def _key(self, holder: Any, name: str, values: Floats) -> None:
        """By frame and axis. What does not change gets no keys."""
        setattr(holder, name, values[0].tolist() if values.shape[1] > 1 else float(values[0, 0]))
        if self._is_still or np.ptp(values, axis=0).max() < STILL:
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
