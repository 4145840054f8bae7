"""Turns a modelled surface into a mesh that an armature deforms."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import bpy

from .palette import material
from .shapes import Surface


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
    mesh.from_pydata(look.surface.points, [], look.surface.faces)
    _paint(mesh, [look.colours[paint] for paint in look.surface.paints])
    skin: Any = bpy.data.objects.new(name, mesh)
    skin.parent = rig
    deform = skin.modifiers.new("Armature", "ARMATURE")
    deform.object = rig
    # With so few rings, shoulders and elbows would otherwise pinch.
    deform.use_deform_preserve_volume = True
    groups = {bone.name: skin.vertex_groups.new(name=bone.name) for bone in rig.data.bones}
    for vertex, bones in enumerate(look.surface.bones):
        shares = Counter(bones.split())
        for bone, share in shares.items():
            groups[bone].add([vertex], share / shares.total(), "REPLACE")
    return skin


def _paint(mesh: Any, face_colours: list[str]) -> None:
    slots = list(dict.fromkeys(face_colours))
    for colour in slots:
        mesh.materials.append(material(colour))
    mesh.polygons.foreach_set("material_index", [slots.index(name) for name in face_colours])
