"""Gives a crowd's members the skeletons of their models, and materials that exporters can read.

A crowd keeps only its members' shapes, so each bone is fitted to the vertices that it owns.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from ...core.perform.crowd.skinning import Weights
from ...core.perform.memo import digest_of
from ...core.world.arrays import Floats, transform
from ...core.world.work import Work
from ..bake.crowds.meshes import points_of
from ..bake.crowds.posing import HANDLE, SHARE
from ..bake.crowds.tinting import ADDED, TINT
from ..rigs.stand_in import stand_in
from ..scene.crowds.actors import cast_of
from ..scene.crowds.built_in import built, kind_for
from ..spatial.geometry import in_metres, metres_per_unit, world_matrix
from .fitting import Skeleton, poses_for, rigid, unskinned
from .recording import Model, Rig, Surface
from .skins import pose_of, skeleton_of, weights_on


class _Binding(NamedTuple):
    skeleton: Skeleton
    weights: Weights
    points: Floats


def rig_members(scene: Any, surfaces: list[Surface]) -> Work[None]:
    """One whose model has no armature, or has changed since the bake, is left to shape keys."""
    alike: dict[Model, list[Surface]] = {}
    for surface in surfaces:
        if surface.model:
            alike.setdefault(surface.model, []).append(surface)
    bindings: dict[tuple[Any, int], _Binding | None] = {}
    skeletons: dict[str, Skeleton] = {}
    for (crowd, look, _), wearers in alike.items():
        yield None
        if (crowd, look) not in bindings:
            with _model_parts(scene, crowd, look) as (parts, scale):
                bindings[crowd, look] = _binding(parts, scale) if parts else None
        shapes = {id(shape): shape for each in wearers for shape in each.shapes.values()}
        points, binding = np.array(list(shapes.values())), bindings[crowd, look]
        if binding is None or not _fits(crowd, len(binding.points), points.shape[1]):
            continue
        skeleton = skeletons.setdefault(digest_of(binding.skeleton), binding.skeleton)
        fitted = poses_for(
            points[:, : len(binding.points)], binding.points, binding.weights, skeleton
        )
        poses, weights = (
            dict(zip(shapes, fitted, strict=True)),
            _with_worn(wearers[0].mesh, binding),
        )
        for surface in wearers:
            own = {frame: poses[id(shape)] for frame, shape in surface.shapes.items()}
            rig = Rig(surface.name, surface.matrices, skeleton=skeleton, poses=own)
            surface.name, surface.skin = f"{rig.name} Body", (rig, weights)


def _fits(crowd: Any, own: int, shown: int) -> bool:
    """The vertices of props and riders come after the model's own."""
    return own == shown or (own < shown and bool(crowd.offbook.props or crowd.offbook.use_riders))


def _with_worn(mesh: Any, binding: _Binding) -> Weights:
    """What a member carries gets the weights of the vertex that most nearly follows its handle."""
    own, weights = len(binding.points), binding.weights
    source = np.arange(len(mesh.vertices))
    if len(source) > own:
        handles, shares = np.empty((2, len(source)), dtype=np.float32)
        for name, column in ((HANDLE, handles), (SHARE, shares)):
            mesh.attributes[name.format(0)].data.foreach_get("value", column)
        for handle in np.unique(handles[own:]):
            source[own:][handles[own:] == handle] = (shares * (handles == handle))[:own].argmax()
    return weights.where(source)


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
    return _Binding(
        skeleton, joined, unskinned(np.concatenate(points)[None], joined, skeleton, pose[None])[0]
    )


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
    is_varied = any(node.type == "ATTRIBUTE" and node.attribute_name == TINT for node in nodes)
    if not (is_varied or any(node.label == ADDED for node in nodes)):
        return material
    copy = material.copy()
    made.append(copy)
    tree = copy.node_tree
    for kind in (
        "HUE_SAT",
        "MIX_RGB",
    ):  # the variation, and under that a team's colour on a texture
        for link in [each for each in tree.links if each.from_node.type == kind]:
            is_ours = link.from_node.label == ADDED or (kind == "HUE_SAT" and is_varied)
            if is_ours and any(output.type == "SHADER" for output in link.to_node.outputs):
                colour = next(each for each in link.from_node.inputs if each.type == "RGBA")
                socket = link.to_socket
                tree.links.remove(link)
                socket.default_value = colour.default_value
                if colour.is_linked:
                    tree.links.new(colour.links[0].from_socket, socket)
    return copy
