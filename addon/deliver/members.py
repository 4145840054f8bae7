"""Gives a crowd's members the skeletons of their models, and materials that exporters can read.

A crowd keeps only its members' shapes, so each bone is fitted to the vertices that it owns.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from ...core.perform.crowd.skinning import Weights
from ...core.world.arrays import Floats, transform
from ...core.world.work import Work
from ..bake.crowds.meshes import points_of
from ..bake.crowds.tinting import TINT
from ..rigs.stand_in import stand_in
from ..scene.crowds.actors import cast_of
from ..scene.crowds.built_in import built, kind_for
from ..spatial.geometry import in_metres, metres_per_unit, world_matrix
from .fitting import Skeleton, poses_for, rigid, unskinned
from .recording import Rig, Surface
from .skins import pose_of, skeleton_of, weights_on


class _Binding(NamedTuple):
    skeleton: Skeleton
    weights: Weights
    points: Floats


def rig_members(scene: Any, surfaces: list[Surface]) -> Work[None]:
    """One whose model has no armature, or has changed since the bake, is left to shape keys."""
    bindings: dict[tuple[Any, int], _Binding | None] = {}
    for surface in surfaces:
        if surface.model is None:
            continue
        yield None
        if surface.model not in bindings:
            with _model_parts(scene, *surface.model) as (parts, scale):
                bindings[surface.model] = _binding(parts, scale) if parts else None
        binding = bindings[surface.model]
        if binding and len(binding.points) == len(surface.mesh.vertices):
            shapes = np.array(list(surface.shapes.values()))
            fitted = poses_for(shapes, binding.points, binding.weights, binding.skeleton)
            poses = dict(zip(surface.shapes, fitted, strict=True))
            rig = Rig(surface.name, surface.matrices, skeleton=binding.skeleton, poses=poses)
            surface.name, surface.skin = f"{rig.name} Body", (rig, binding.weights)


@contextmanager
def _model_parts(scene: Any, crowd: Any, look: int) -> Iterator[tuple[list[Any], float]]:
    """With the metres in one of their units."""
    scale = metres_per_unit(scene)
    if crowd.offbook.cast:
        cast = cast_of(scene, crowd.offbook.cast)
        models = [parts for parts, holder in cast if holder.offbook.cast_weight > 0]
        yield (models[look] if look < len(models) else []), scale
    else:
        with built(kind_for(crowd), look) as parts:
            yield parts, 1.0


def _binding(parts: list[Any], scale: float) -> _Binding | None:
    """In metres from the model's root, with the vertices in the order that a crowd has them."""
    with stand_in(parts, world_matrix(parts[0])) as copy:
        rigs = [part for part in copy.parts if part.type == "ARMATURE"]
        rigs = [rig for rig in rigs if any(bone.use_deform for bone in rig.data.bones)]
        if not rigs:
            return None
        layer = copy.show_as_rendered()
        layer.update()
        armature = max(rigs, key=lambda rig: len(rig.data.bones)).evaluated_get(layer.depsgraph)
        own = skeleton_of(armature)
        points, weights = [], []
        for instance in layer.depsgraph.object_instances:
            if (obj := instance.object).type == "MESH" and not obj.hide_render:
                matrix = in_metres(instance.matrix_world, scale)
                points.append(transform(matrix, points_of(obj.data)))
                weights.append(weights_on(obj, own))
        if not points:
            return None
        placed = in_metres(armature.matrix_world, scale)
        pose = rigid(placed @ pose_of(armature, own))
    placed[:3, 3] -= np.array(world_matrix(parts[0]))[:3, 3] * scale
    size = np.linalg.norm(placed[:3, 1])
    skeleton = own._replace(rest=rigid(placed @ own.rest), lengths=own.lengths * size)
    joined = Weights(*(np.concatenate(each) for each in zip(*weights, strict=True)))
    return _Binding(skeleton, joined, unskinned(np.concatenate(points), joined, skeleton, pose))


def untint(surfaces: list[Surface], made: list[Any]) -> None:
    """Exporters cannot see through the nodes that vary a crowd's colours, and would write white."""
    plain: dict[Any, Any] = {}
    for materials in (surface.mesh.materials for surface in surfaces):
        for slot, material in enumerate(materials):
            if material and material not in plain:
                plain[material] = _untinted(material, made)
            materials[slot] = plain.get(material)


def _untinted(material: Any, made: list[Any]) -> Any:
    nodes = material.node_tree.nodes if material.node_tree else ()
    if not any(node.type == "ATTRIBUTE" and node.attribute_name == TINT for node in nodes):
        return material
    copy = material.copy()
    made.append(copy)
    tree = copy.node_tree
    for link in [each for each in tree.links if each.from_node.type == "HUE_SAT"]:
        if any(output.type == "SHADER" for output in link.to_node.outputs):
            colour, socket = link.from_node.inputs["Color"], link.to_socket
            tree.links.remove(link)
            socket.default_value = colour.default_value
            if colour.is_linked:
                tree.links.new(colour.links[0].from_socket, socket)
    return copy
