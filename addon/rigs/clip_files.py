"""Reads the animation in BVH, FBX, glTF and .blend files, and leaves nothing of them behind."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...core.perform.library.bvh import read_bvh
from ...core.perform.library.cleaning import cleaned, humanoid_in
from ...core.perform.library.reference import Recording, ReferenceMotion
from ...core.world.arrays import Floats
from ...core.world.files import read_text
from ...core.world.messages import OffbookError
from ..cast.timing import frame_rate_of, stretch
from .cache import RigCache
from .humanoids import record
from .keying import in_rotation_modes
from .motion import Motion, read_motion
from .namesakes import transfer
from .parts import Channel, is_armature, read_property
from .skeleton_map import bones_of
from .sources import clip_sources, own_sources
from .stand_in import stand_in

SUFFIXES = (".bvh", ".fbx", ".glb", ".gltf", ".blend")
MOST_FILES = 500
LARGEST_BVH = 100_000_000  # bytes


class FileClip(NamedTuple):
    name: str
    reference: ReferenceMotion | None
    """If it is a humanoid's."""
    exact: Motion | None = None
    """If it was made for the very skeleton that asked for it, in frames of the scene."""


def files_in(paths: list[Path]) -> list[Path]:
    """Those given, and those in any folder that is given, or in one inside it."""
    files: list[Path] = []
    for path in paths:
        found = path.rglob("*") if path.is_dir() else [path]
        # A Mac leaves a hidden file beside each of its own on other systems' disks.
        found = [f for f in found if f.suffix.lower() in SUFFIXES and not f.name.startswith(".")]
        files += filter(Path.is_file, found)
        if len(files) > MOST_FILES:
            raise OffbookError(f'"{path}" holds more than {MOST_FILES} clips. Choose fewer.')
    return sorted(files)


def read_clips(file: Path, armature: Any = None, is_humanoid: bool = True) -> list[FileClip]:
    """Each is named after the file. The armature is the one that they are meant for."""
    if file.suffix.lower() == ".bvh":
        recordings = {file.stem: read_bvh(read_text(file, LARGEST_BVH, "BVH").body, file.name)}
    else:
        with _imported(file) as (blocks, rate):
            recordings = _recordings(file, blocks, rate)
    clips, fps = [], frame_rate_of(bpy.context.scene)
    for name, recording in recordings.items():
        reference = _reference(recording)
        exact = armature and transfer(recording, armature, is_humanoid and bool(reference))
        clips.append(
            FileClip(name, reference, Motion(recording.seconds * fps, exact) if exact else None)
        )
    return clips


def unused_name(name: str, taken: Collection[str]) -> str:
    names = (f"{name}.{number:03}" if number else name for number in count())
    return next(each for each in names if each not in taken)


def _recordings(file: Path, blocks: set[Any], rate: float) -> dict[str, Recording]:
    rigs = [each for each in blocks if is_armature(each) and each.data.bones]
    if not rigs:
        return {}
    # A control rig has more bones than the metarig beside it.
    rig = max(rigs, key=lambda each: (len(each.data.bones), each.name))
    parts, cache = _under_a_new_root(rig), RigCache()
    actions = sorted((b for b in blocks if b.id_type == "ACTION"), key=lambda each: each.name)
    own, index, recordings = own_sources(parts, cache), parts.index(rig), {}
    with stand_in(parts, Matrix.Identity(4)) as copy:
        bones = bones_of(copy.parts[index], copy.parts)

        def held(channel: Channel) -> Floats | None:
            return read_property(copy.parts[channel.part], channel.path)

        for action in actions:
            sources = [
                each for each in clip_sources(parts, own, action, cache) if each.part <= index
            ]
            if any(each.part == index and each.action == action for each in sources):
                motion = in_rotation_modes(read_motion(sources, held), copy.parts)
                before = {channel: np.asarray(held(channel)) for channel in motion.values}
                seconds = motion.frames * stretch(action, rate) / rate
                recordings[action.name] = record(copy, index, bones, motion.values, seconds)
                copy.pose(before)
                copy.matrices()
    names = [file.stem] if len(recordings) == 1 else [f"{file.stem} {n}" for n in recordings]
    return dict(zip(names, recordings.values(), strict=True))


def _reference(recording: Recording) -> ReferenceMotion | None:
    slots = humanoid_in(recording)
    return cleaned(recording, slots) if slots else None


def _under_a_new_root(rig: Any) -> list[Any]:
    """No clip may move a root, and some move the armature itself. Its skin comes last."""
    lineage = [rig]
    while lineage[0].parent:
        lineage.insert(0, lineage[0].parent)
    root = lineage[0].parent = bpy.data.objects.new("Offbook Clip", None)
    return [root, *lineage, *(each for each in rig.children if each.type == "MESH")]


@contextmanager
def _imported(file: Path) -> Iterator[tuple[set[Any], float]]:
    """What the file holds, and the frame rate of its keys."""
    context: Any = bpy.context
    scene, layer = context.scene, context.view_layer
    kept = {name: getattr(scene.render, name) for name in ("fps", "fps_base")}
    layer.update()
    selected, active = list(layer.objects.selected), layer.objects.active
    before = _all_data()
    try:
        try:
            _IMPORTERS.get(file.suffix.lower(), _import_gltf)(str(file))
        except (RuntimeError, AttributeError, OSError, ValueError) as error:
            raise OffbookError(
                f'Blender could not import "{file.name}". Export it again or leave it out, and '
                "check that the importer is enabled in Preferences > Add-ons."
            ) from error
        blocks = _all_data() - before
        # The FBX importer gives the scene the file's frame rate, and keys at that rate.
        timed_by = next((each for each in blocks if each.id_type == "SCENE"), scene)
        yield blocks, frame_rate_of(timed_by)
    finally:
        bpy.data.batch_remove([b for b in _all_data() - before if b.id_type != "KEY"])
        for name, value in kept.items():
            setattr(scene.render, name, value)
        for each in selected:
            each.select_set(True)
        layer.objects.active = active


def _import_gltf(path: str) -> None:
    importers: Any = bpy.ops.import_scene
    importers.gltf(filepath=path)


def _import_fbx(path: str) -> None:
    importers: Any = bpy.ops.import_scene
    importers.fbx(filepath=path)


def _append(path: str) -> None:
    libraries: Any = bpy.data.libraries
    with libraries.load(path) as (held, wanted):
        wanted.objects, wanted.actions, wanted.scenes = held.objects, held.actions, held.scenes[:1]


_IMPORTERS: dict[str, Callable[[str], None]] = {".fbx": _import_fbx, ".blend": _append}


def _all_data() -> set[Any]:
    kinds = (each.identifier for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    return {block for kind in kinds for block in getattr(bpy.data, kind)}
