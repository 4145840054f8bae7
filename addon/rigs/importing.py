"""Adds a folder of animation files to a character as clips."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...core.world.messages import OffbookError
from .. import actions
from ..cast.timing import RATE, frame_rate_of
from .cache import RigCache
from .keying import rotation_rows, write_motion
from .motion import Motion, continuous, read_motion
from .names import guess_purpose, plain_name
from .parts import Channel, bone_path, check_editable, hips_of, read_property
from .sources import LEAST_FIT, Choice, own_sources
from .stand_in import stand_in

SUFFIXES = (".fbx", ".glb", ".gltf")
_IMPORTED = (
    *("objects", "meshes", "armatures", "actions", "materials", "images", "textures"),
    *("cameras", "lights", "collections", "node_groups"),
)


def add_clips(root: Any, folder: str | Path) -> list[Choice]:
    """Stash each file's animation on the character, named after the file.

    Nothing else of the files is kept. If any file is refused, none is added.
    """
    check_editable(root)
    hips = hips_of(root)
    if hips is None:
        raise OffbookError(f'"{root.name}" has no armature to add clips to.', root.name)
    armature = hips[0]
    path = Path(bpy.path.abspath(str(folder)))
    files = sorted(each for each in path.glob("*") if each.suffix.lower() in SUFFIXES)
    if not files:
        raise OffbookError(f'"{path}" holds no FBX or glTF files. Choose the folder that does.')
    motions = {name: motion for file in files for name, motion in _read(file, armature).items()}
    if not motions:
        raise OffbookError(f'None of the files in "{path}" is animated. Export them with keys.')
    purposes = _purposes(list(motions))
    return [Choice(purposes[name], _stash(armature, name, each)) for name, each in motions.items()]


def _purposes(names: list[str]) -> dict[str, str]:
    """Of "Walking" and "Drunk Walk", the plainer is the walk and the other goes by its name."""
    guesses = sorted((guess, name) for name in names if (guess := guess_purpose(name)))
    surest = {purpose: name for (purpose, _), name in reversed(guesses)}
    known = {name: purpose for purpose, name in surest.items()}
    return {name: known.get(name) or _own_purpose(name, surest) for name in names}


def _own_purpose(name: str, taken: dict[str, str]) -> str:
    return name.lower() if plain_name(name) in taken else plain_name(name)


def _read(file: Path, armature: Any) -> dict[str, Motion]:
    """A file's clips, as the character's armature must play them."""
    context: Any = bpy.context
    render, layer = context.scene.render, context.view_layer
    rate = render.fps, render.fps_base
    frame_rate = frame_rate_of(context.scene)
    layer.update()
    selected, active = list(layer.objects.selected), layer.objects.active
    before = _all_data()
    try:
        _import(file)
        # The FBX importer gives the scene the file's frame rate, and keys at that rate.
        retime = frame_rate / frame_rate_of(context.scene)
        rigs = [each for each in _all_data() - before if getattr(each, "type", "") == "ARMATURE"]
        if not rigs:
            return {}
        rig = max(rigs, key=lambda each: len(each.data.bones))
        clips = {source.action: source for source in own_sources([rig], RigCache())}
        motions = {}
        for action, source in clips.items():
            name = file.stem if len(clips) == 1 else f"{file.stem} {action.name}"
            motion = read_motion([source], lambda channel: read_property(rig, channel.path))
            motions[name] = Motion(motion.frames * retime, _transfer(motion, rig, armature, file))
        return motions
    finally:
        bpy.data.batch_remove(_all_data() - before)
        render.fps, render.fps_base = rate
        for each in selected:
            each.select_set(True)
        layer.objects.active = active


def _import(file: Path) -> None:
    importers: Any = bpy.ops.import_scene
    try:
        (importers.fbx if file.suffix.lower() == ".fbx" else importers.gltf)(filepath=str(file))
    except (RuntimeError, AttributeError) as error:
        raise OffbookError(
            f'Blender could not import "{file.name}". Export it again or take it out of the '
            "folder, and check that the importer is enabled in Preferences > Add-ons."
        ) from error


def _all_data() -> set[Any]:
    return {each for kind in _IMPORTED for each in getattr(bpy.data, kind)}


def _transfer(motion: Motion, rig: Any, armature: Any, file: Path) -> dict[Channel, Any]:
    """Move each bone as its namesake moves. Importers differ in bone axes, units and prefixes."""
    own = {_unprefixed(bone.name): bone for bone in armature.pose.bones}
    names = [bone.name for bone in rig.data.bones if _unprefixed(bone.name) in own]
    pairs = {name: own[_unprefixed(name)] for name in names}
    if len(pairs) < max(LEAST_FIT * min(len(rig.data.bones), len(own)), 1):
        raise OffbookError(
            f'The skeleton in "{file.name}" is not that of "{armature.name}". '
            "Export the clip for this character, or take the file out of the folder."
        )
    theirs = np.array([rig.data.bones[name].head_local for name in pairs])
    fit = _best_fit(theirs, np.array([bone.bone.head_local for bone in pairs.values()]))
    with stand_in([rig], Matrix.Identity(4)) as copy:
        matrices = copy.sample(motion.values)
        columns = {node.name: index for index, node in enumerate(copy.nodes) if node.is_bone}

    changes = {}
    for name, bone in pairs.items():
        rest = np.array(rig.data.bones[name].matrix_local)
        changes[bone] = fit @ matrices[:, columns[name]] @ np.linalg.inv(fit @ rest)
    values: dict[Channel, Any] = {}
    for bone, change in changes.items():
        carried = next((changes[up] for up in bone.parent_recursive if up in changes), np.eye(4))
        rest = np.array(bone.bone.matrix_local)
        values |= _keys(bone, np.linalg.inv(carried @ rest) @ change @ rest)
    return values


def _best_fit(theirs: Any, ours: Any) -> Any:
    """The turn, scale and shift that best lay one skeleton's joints on another's."""
    source, target = theirs - theirs.mean(axis=0), ours - ours.mean(axis=0)
    left, _, right = np.linalg.svd(target.T @ source)
    turn = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
    fit = np.eye(4)
    if source.any():
        fit[:3, :3] = turn * np.linalg.norm(target) / np.linalg.norm(source)
    fit[:3, 3] = ours.mean(axis=0) - fit[:3, :3] @ theirs.mean(axis=0)
    return fit


def _keys(bone: Any, matrices: Any) -> dict[Channel, Any]:
    turns = [Matrix(matrix).to_quaternion() for matrix in matrices]
    name, rotations = rotation_rows(bone.rotation_mode, turns)
    rotation = Channel(0, bone_path(bone.name, name))
    location = Channel(0, bone_path(bone.name, "location"))
    return {location: matrices[:, :3, 3], rotation: continuous(rotation, rotations)}


def _unprefixed(bone_name: str) -> str:
    return bone_name.rpartition(":")[2]


def _stash(armature: Any, name: str, motion: Motion) -> Any:
    action = write_motion(name, motion, part=0)
    action[RATE] = frame_rate_of(bpy.context.scene)
    actions.stash(armature.animation_data or armature.animation_data_create(), action)
    return action
