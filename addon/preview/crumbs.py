"""What a click drops."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..scene.emitters import Pattern

NAME = "Feed"
SIZE = 0.012  # metres from its middle
CORNERS = np.array([(1, 0, 1), (0, 1, 1), (-1, 0, 1), (0, -1, 1), (0, 0, 0), (0, 0, 2)]) * SIZE
FACES = [face for k in range(4) for face in ((k, (k + 1) % 4, 5), ((k + 1) % 4, k, 4))]
_TAG = "offbook_crumb"


def pattern_for(scene: Any, scale: float) -> Pattern:
    """The chosen prop, or else what the scene's emitters scatter, or else a crumb of our own."""
    emitted = (obj.offbook.emits for obj in scene.objects)
    if prop := scene.offbook.preview_drop or next(filter(None, emitted), None):
        return Pattern.of(prop, scene.view_layers[0].depsgraph, scale)
    crumb = next((obj for obj in bpy.data.objects if obj.get(_TAG)), None) or _new_crumb(scale)
    return Pattern(crumb, CORNERS[FACES], np.zeros(3), Matrix.Identity(3))


def forget_crumb() -> None:
    """The copies that were kept hold on to its mesh."""
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.get(_TAG)])
    bpy.data.batch_remove([mesh for mesh in bpy.data.meshes if mesh.get(_TAG) and not mesh.users])


def _new_crumb(scale: float) -> Any:
    mesh: Any = bpy.data.meshes.new(NAME)
    mesh.from_pydata((CORNERS / scale).tolist(), [], FACES)
    crumb: Any = bpy.data.objects.new(NAME, mesh)
    crumb[_TAG] = mesh[_TAG] = True
    return crumb
