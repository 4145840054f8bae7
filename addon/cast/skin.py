"""Turns a modelled surface into a mesh that an armature deforms."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from .palette import material
from .surface import Surface


@dataclass(frozen=True)
class Look:
    """One variant of a kind: its surface, the palette colour of each paint, and its stature."""

    surface: Surface
    colours: dict[str, str]
    stature: float = 1.0


def new_skin(rig: Any, look: Look) -> Any:
    """A mesh object, child of the rig, that is in no collection yet."""
    name = f"{rig.name} Body"
    mesh: Any = bpy.data.meshes.new(name)
    fill_mesh(mesh, look)
    skin: Any = bpy.data.objects.new(name, mesh)
    skin.parent = rig
    deform = skin.modifiers.new("Armature", "ARMATURE")
    deform.object = rig
    # With so few rings, shoulders and elbows would otherwise pinch.
    deform.use_deform_preserve_volume = True
    groups = {bone.name: skin.vertex_groups.new(name=bone.name) for bone in rig.data.bones}
    for bones, rows in look.surface.rows_by_bones().items():
        shares = Counter(bones.split())
        for bone, share in shares.items():
            groups[bone].add(rows, share / shares.total(), "REPLACE")
    _add_shape_keys(skin, look.surface)
    return skin


def fill_mesh(mesh: Any, look: Look) -> None:
    """Give an empty mesh a look's vertices, faces and materials."""
    surface = look.surface
    mesh.vertices.add(len(surface.points))
    mesh.loops.add(len(surface.corners))
    mesh.polygons.add(len(surface.sizes))
    mesh.attributes["position"].data.foreach_set(
        "vector", surface.points.astype(np.float32).ravel()
    )
    mesh.loops.foreach_set("vertex_index", surface.corners.astype(np.int32))
    starts = np.cumsum(surface.sizes) - surface.sizes
    mesh.polygons.foreach_set("loop_start", starts.astype(np.int32))
    mesh.update(calc_edges=True)
    mesh.attributes.new("sharp_face", "BOOLEAN", "FACE").data.foreach_set("value", ~surface.smooth)

    paints = dict.fromkeys(surface.paints)
    colours = list(dict.fromkeys(look.colours[paint] for paint in paints))
    for colour in colours:
        mesh.materials.append(material(colour))
    slots = {paint: colours.index(look.colours[paint]) for paint in paints}
    indices = np.array([slots[paint] for paint in surface.paints], dtype=np.int32)
    mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set("value", indices)


def _add_shape_keys(skin: Any, surface: Surface) -> None:
    if surface.shapes:
        skin.shape_key_add(name="Basis", from_mix=False)
    for name, moves in surface.shapes.items():
        key = skin.shape_key_add(name=name, from_mix=False)
        key.points.foreach_set("co", (surface.points + moves).astype(np.float32).ravel())
        key.value = 0
