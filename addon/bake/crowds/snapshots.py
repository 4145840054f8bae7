"""Poses a model, and takes down its surface: once as a mesh, and then as bare points."""

from collections.abc import Iterator
from typing import Any

import bmesh
import numpy as np

from ....core.perform.pose_cache import Snapshot
from ....core.perform.rotations import level_axes
from ....core.world.arrays import Floats, transform
from ....core.world.feelings import Mood
from ....core.world.messages import OffbookError
from ....core.world.work import Work
from ...baked.crowd_data import EXACT_IN_A_FLOAT, Store
from ...ownership import EDITING_LAYERS
from ...rigs.motion import Motion, Pose
from ...rigs.stand_in import stand_in
from ...scene.crowds.actors import Actor


def take_snapshots(store: Store, actor: Actor, wanted: list[Snapshot]) -> Work[tuple[Any, Floats]]:
    """The mesh, and its points in each snapshot: in metres, facing +X, and on the origin."""
    motions = actor.motions_for(wanted)
    axes = level_axes(actor.body.heading)
    with store.undo.adding(), actor.parts() as parts, stand_in(parts, actor.matrix) as rig:
        layer = rig.show_as_rendered()
        mesh = _joined(store.mesh("Model"), layer)
        _check_size(actor, len(mesh.vertices), len(wanted))
        for snapshot, pose in _poses(motions, [each for each in wanted if each not in actor.taken]):
            yield None
            rig.pose(pose)
            points = np.concatenate([_points(each) for each in _surfaces(layer)])
            if len(points) != len(mesh.vertices):
                raise OffbookError(
                    f'"{actor.name}" has a different number of vertices in each pose. Apply the '
                    "modifiers that come after its Armature, or move them before it.",
                    actor.name,
                )
            points = (points * actor.scale - actor.body.feet) @ axes
            actor.taken[snapshot] = points.astype(np.float32)
    return mesh, np.array([actor.taken[snapshot] for snapshot in wanted])


def snapshot_points(store: Store, actor: Actor, wanted: list[Snapshot]) -> Work[Floats]:
    """The points alone, for which the model need not be posed again."""
    if missing := [each for each in wanted if each not in actor.taken]:
        yield from take_snapshots(store, actor, missing)
    return np.array([actor.taken[snapshot] for snapshot in wanted])


def _check_size(actor: Actor, vertices: int, snapshots: int) -> None:
    if vertices * snapshots > EXACT_IN_A_FLOAT:
        raise OffbookError(
            f'"{actor.name}" has {vertices:,} vertices, and with the clips that it plays a crowd '
            f"can hold {EXACT_IN_A_FLOAT // snapshots:,}. Use a lighter model, or Decimate it.",
            actor.name,
        )


def _poses(
    motions: dict[tuple[str, Mood | None], Motion], snapshots: list[Snapshot]
) -> Iterator[tuple[Snapshot, Pose]]:
    """Each motion is sampled once, at all its phases."""
    for (purpose, mood), motion in motions.items():
        if (mean := Snapshot(purpose, None, mood)) in snapshots:
            yield mean, {channel: rows[0] for channel, rows in motion.mean_pose().values.items()}
        own = [each for each in snapshots if each != mean and each._replace(phase=None) == mean]
        values = motion.at(np.array([each.phase for each in own]))
        for row, snapshot in enumerate(own):
            yield snapshot, {channel: rows[row] for channel, rows in values.items()}


def _surfaces(layer: Any) -> Iterator[Any]:
    layer.update()
    for instance in layer.depsgraph.object_instances:
        if instance.object.type == "MESH" and not instance.object.hide_render:
            yield instance


def _points(instance: Any) -> Floats:
    mesh = instance.object.data
    points = np.empty((len(mesh.vertices), 3), dtype=np.float32)
    mesh.attributes["position"].data.foreach_get("vector", points.ravel())
    return transform(np.array(instance.matrix_world), points)


def _joined(mesh: Any, layer: Any) -> Any:
    """All the parts as one mesh, whose faces keep their materials, UVs and colours."""
    whole: Any = bmesh.new()
    materials: dict[Any, int] = {}
    slots, uvs, uv_name, colour_name = [], [], "", ""
    for instance in _surfaces(layer):
        part = instance.object.data
        whole.from_mesh(part)
        own = [slot.material and slot.material.original for slot in instance.object.material_slots]
        numbers = np.array([materials.setdefault(each, len(materials)) for each in own or [None]])
        indices = np.zeros(len(part.polygons), dtype=np.int32)
        part.polygons.foreach_get("material_index", indices)
        slots.append(numbers.take(indices, mode="clip"))
        uvs.append(np.zeros(2 * len(part.loops), dtype=np.float32))
        for uv_map in (each for each in part.uv_layers if each.active_render):
            uv_map.uv.foreach_get("vector", uvs[-1])
            uv_name = uv_name or uv_map.name
        colour_name = colour_name or part.attributes.default_color_name
    for weights in whole.verts.layers.deform.values():
        whole.verts.layers.deform.remove(weights)
    whole.to_mesh(mesh)
    whole.free()
    for name in [each.name for each in mesh.attributes if each.name.startswith(EDITING_LAYERS)]:
        mesh.attributes.remove(mesh.attributes[name])

    for material in materials:
        mesh.materials.append(material)
    mesh.polygons.foreach_set("material_index", np.concatenate(slots).astype(np.int32))
    if uv_name:  # the parts may each have another name for the map that their textures use
        mesh.uv_layers[uv_name].uv.foreach_set("vector", np.concatenate(uvs))
        mesh.uv_layers[uv_name].active_render = True
        mesh.uv_layers.active = mesh.uv_layers[uv_name]
    if colour_name:
        mesh.attributes.default_color_name = mesh.attributes.active_color_name = colour_name
    return mesh
