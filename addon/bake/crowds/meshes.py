"""A model's surface as one mesh."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bmesh
import numpy as np

from ....core.world.arrays import Floats, Ints, transform
from ...ownership import EDITING_LAYERS
from ...rigs.stand_in import StandIn
from .texture_spaces import texture_spaces

Piece = tuple[Any, list[Any]]
"""A mesh, and its materials."""


@contextmanager
def at_rest(rig: StandIn) -> Iterator[Any]:
    """The view layer of a stand-in as it renders, but that no armature deforms."""
    layer = rig.show_as_rendered()
    deformers = [m for part in rig.parts for m in part.modifiers if m.type == "ARMATURE"]
    for modifier in deformers:
        modifier.show_viewport = False
    yield layer
    rig.show_as_rendered()


def surfaces(layer: Any) -> Iterator[Any]:
    layer.update()
    for instance in layer.depsgraph.object_instances:
        if instance.object.type == "MESH" and not instance.object.hide_render:
            yield instance


def points_of(mesh: Any) -> Floats:
    points = np.empty((len(mesh.vertices), 3), dtype=np.float32)
    mesh.attributes["position"].data.foreach_get("vector", points.ravel())
    return points


def world_points(layer: Any) -> Floats:
    found = [transform(np.array(e.matrix_world), points_of(e.object.data)) for e in surfaces(layer)]
    return np.concatenate([np.zeros((0, 3)), *found])


def set_points(mesh: Any, points: Floats) -> None:
    mesh.attributes["position"].data.foreach_set("vector", points.astype(np.float32).ravel())


def set_column(mesh: Any, name: str, values: Floats | Ints) -> None:
    """A number or a vector for each vertex."""
    kind, field = ("FLOAT", "value") if values.ndim == 1 else ("FLOAT_VECTOR", "vector")
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
    attribute.data.foreach_set(field, values.astype(np.float32).ravel())


def fill_from(mesh: Any, rig: StandIn) -> Any:
    """With all of a stand-in's parts at rest, and where their textures then are."""
    with at_rest(rig) as layer:
        join(mesh, map(_piece_of, surfaces(layer)))
        spaces = texture_spaces(mesh.materials)
        for name, coordinates in spaces.items():
            own = [coordinates(each, points_of(each.object.data)) for each in surfaces(layer)]
            set_column(mesh, name, np.concatenate(own))
    return mesh


def join(mesh: Any, pieces: Iterable[Piece]) -> Any:
    """Fill an empty mesh. Its faces keep their materials, UVs and colours."""
    whole: Any = bmesh.new()
    materials: dict[Any, int] = {}
    slots, uvs, uv_name, colour_name = [], [], "", ""
    for part, own in pieces:
        whole.from_mesh(part)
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


def _piece_of(instance: Any) -> Piece:
    slots = instance.object.material_slots
    return instance.object.data, [slot.material and slot.material.original for slot in slots]
