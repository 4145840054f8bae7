"""The kinds of file, and how Blender's own exporters are asked for each."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import bpy

from ...core.world.messages import OffbookError
from ...core.world.saving import blender_writing, check_room, check_written

USUAL_MEMBERS, MOST_EXPORTED_MEMBERS = 50, 500
# Bytes in an Alembic file, rounded up: for a point or a normal, for any attribute's value, for an
# object's bookkeeping on one frame, and for all else about an object.
VECTOR, VALUE, SAMPLE, OBJECT = 13, 20, 1_000, 10_000


class Format(Enum):
    """Its number in the menu, its name, the ending of its files, and what it is for."""

    GLTF = 0, "glTF", ".glb", "Skeletons and skins, for a game engine or the web"
    FBX = 1, "FBX", ".fbx", "Skeletons and skins, for a game engine or another 3D program"
    ALEMBIC = 2, "Alembic", ".abc", "Every vertex on every frame, for a renderer"
    USD = 3, "USD", ".usdc", "Every vertex on every frame, with materials, for a renderer"
    CSV = 4, "Routes", ".csv", "Where everyone is on each frame, for a spreadsheet"
    OTIO = 5, "Cut List", ".otio", "The director's shots, as OpenTimelineIO for an editing program"

    def __init__(self, number: int, label: str, ending: str, purpose: str) -> None:
        self.number, self.label, self.ending, self.purpose = number, label, ending, purpose

    @property
    def has_geometry(self) -> bool:
        return self not in {Format.CSV, Format.OTIO}


@dataclass(frozen=True)
class Choices:
    format: Format
    members: int = USUAL_MEMBERS
    """The most that are taken from all the crowds together."""
    with_set: bool = False


_EXPORTERS: dict[Format, tuple[str, str, dict[str, Any]]] = {
    Format.GLTF: (
        "export_scene",
        "gltf",
        {
            "export_format": "GLB",
            "use_active_scene": True,
            "export_cameras": True,
            "export_animations": False,  # they are added afterwards
            "export_current_frame": True,
        },
    ),
    Format.FBX: (
        "export_scene",
        "fbx",
        {
            "use_mesh_modifiers": False,
            "add_leaf_bones": False,
            "bake_anim_use_nla_strips": False,
            "bake_anim_use_all_actions": False,
            "bake_anim_simplify_factor": 0.0,
            "apply_scale_options": "FBX_SCALE_ALL",
            "path_mode": "COPY",
            "embed_textures": True,
        },
    ),
    Format.ALEMBIC: (
        "wm",
        "alembic_export",
        {"as_background_job": False, "init_scene_frame_range": False, "face_sets": True},
    ),
    Format.USD: (
        "wm",
        "usd_export",
        {
            "export_animation": True,
            "export_armatures": False,
            "export_shapekeys": False,
            # Later Blenders have the second of these in place of the first.
            "export_textures": False,
            "export_textures_mode": "KEEP",
        },
    ),
}


def exporter_of(kind: Format) -> Any:
    module, name, _ = _EXPORTERS[kind]
    operators = getattr(bpy.ops, module)
    if name not in dir(operators):
        raise OffbookError(
            f"This Blender has no {kind.label} exporter. Switch it on in Preferences > Add-ons, "
            "or if it is not there, use a Blender from blender.org."
        )
    return getattr(operators, name)


def write_scene(
    scene: Any, kind: Format, path: Path, relative_paths: bool, is_crowded: bool
) -> None:
    """The scene must be the context's, and a temporary one."""
    exporter = exporter_of(kind)
    wanted = {**_EXPORTERS[kind][2], "start": scene.frame_start, "end": scene.frame_end}
    wanted["relative_paths"] = relative_paths
    wanted["export_morph_normal"] = not is_crowded  # they would double the time for a crowd
    known = exporter.get_rna_type().properties
    options = {name: value for name, value in wanted.items() if name in known}
    if kind == Format.ALEMBIC:  # whose library takes Blender down with it if the disk fills
        check_room(path, _most_alembic_bytes(scene))
    try:
        with blender_writing():
            exporter(filepath=str(path), **options)
    except OSError as error:
        raise OSError(f"Blender's {kind.label} exporter failed: {error}") from error
    if kind == Format.GLTF:
        check_written(path)


def _most_alembic_bytes(scene: Any) -> int:
    frames = scene.frame_end - scene.frame_start + 1
    size = OBJECT + len(scene.objects) * (OBJECT + frames * SAMPLE)
    for obj in (each for each in scene.objects if each.type == "MESH"):
        mesh = obj.data
        shapes = frames if obj.modifiers or mesh.shape_keys else 1
        size += shapes * VECTOR * (len(mesh.vertices) + len(mesh.loops))
        size += VALUE * sum(len(attribute.data) for attribute in mesh.attributes)
    return size
