"""Adds animation files to a character as clips, whatever humanoid they were made for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy

from ...core.perform.library.bvh import MOST_MINUTES
from ...core.perform.library.classing import GESTURE, Traits, assign_purposes, traits_of
from ...core.perform.library.cleaning import playable
from ...core.perform.library.reference import ReferenceMotion
from ...core.perform.names import guess_purpose
from ...core.world.messages import OffbookError
from .. import actions
from ..cast.timing import RATE, frame_rate_of
from .captures import store_capture, stored_capture
from .clip_files import FileClip, files_in, read_clips, unused_name
from .discovery import find_clips
from .figure import known_humanoid, measure
from .humanoids import Humanoid
from .keying import key_motion
from .parts import check_editable, parts_of
from .skeleton_map import main_armature
from .sources import Choice

RETARGETED = "offbook_retargeted"
"""On an action whose keys were cut from its capture to suit its purpose."""


def add_clips(root: Any, paths: Iterable[str | Path]) -> list[Choice]:
    """Stash the animation of some files or folders on the character, the best of each class first.

    Nothing else of the files is kept. If any file is refused, none is added.
    """
    check_editable(root)
    armature = main_armature(parts_of(root))
    if armature is None:
        raise OffbookError(f'"{root.name}" has no armature to add clips to.', root.name)
    humanoid, fps = _humanoid_of(root), frame_rate_of(bpy.context.scene)
    clips = _read([Path(bpy.path.abspath(str(path))) for path in paths], armature, bool(humanoid))
    purposes = assign_purposes({name: _traits(clip) for name, clip in clips.items()})
    choices = []
    for name, purpose in purposes.items():
        _, reference, exact = clips[name]
        action = actions.new_action(name)
        action[RATE], action[RETARGETED] = fps, exact is None
        if exact:
            key_motion(action, exact, part=0)
        elif humanoid and reference:
            _key_for(purpose, action, humanoid, reference)
        if reference:
            store_capture(action, reference)
        actions.stash(armature.animation_data or armature.animation_data_create(), action)
        choices.append(Choice(purpose, action))
    return choices


def cut_again(root: Any, action: Any, purpose: str) -> None:
    """Fit an added clip to another purpose, unless the animator has changed its keys."""
    reference = action.get(RETARGETED) and not action.library and stored_capture(action)
    if reference and (humanoid := _humanoid_of(root)):
        actions.remove_fcurves(action, {curve.data_path for curve in actions.fcurves(action)})
        _key_for(purpose, action, humanoid, reference)
        store_capture(action, reference)


def _humanoid_of(root: Any) -> Humanoid | None:
    """Measuring takes long on a control rig, and each change of its clips would ask for it."""
    return known_humanoid(root) or measure(root, find_clips(root)).study.humanoid


def _key_for(purpose: str, action: Any, humanoid: Humanoid, reference: ReferenceMotion) -> None:
    key_motion(action, humanoid.play(playable(reference, purpose), action[RATE]), humanoid.part)


def _read(paths: list[Path], armature: Any, is_humanoid: bool) -> dict[str, FileClip]:
    files = files_in(paths)
    if not files:
        raise OffbookError(f'"{paths[0]}" holds no BVH, FBX, glTF or .blend files. Choose others.')
    clips: dict[str, FileClip] = {}
    for file in files:
        for clip in read_clips(file, armature, is_humanoid):
            if clip.exact is None and not (clip.reference and is_humanoid):
                raise _refusal(file, armature, is_humanoid)
            clips[unused_name(clip.name, clips)] = clip
        if sum(c.reference.seconds for c in clips.values() if c.reference) > 60 * MOST_MINUTES:
            raise OffbookError(
                f"These clips last more than {MOST_MINUTES} minutes. Add fewer, or make their "
                "folder the Clip Library in Offbook's preferences."
            )
    if not clips:
        raise OffbookError(
            f'Nothing in "{paths[0]}" has an animated armature. Export it with keys.'
        )
    return clips


def _refusal(file: Path, armature: Any, is_humanoid: bool) -> OffbookError:
    if is_humanoid:
        reason = f'The skeleton in "{file.name}" is no humanoid\'s. Leave the file out.'
    else:
        reason = (
            f'The skeleton in "{file.name}" is not that of "{armature.name}". Export the clip for '
            "this character or, if it is a humanoid, pick its bones under Cast > Skeleton."
        )
    return OffbookError(reason, armature.name)


def _traits(clip: FileClip) -> Traits:
    """Of a creature that is no humanoid, only the name says anything."""
    if clip.reference:
        return traits_of(clip.reference)
    return Traits((guess_purpose(clip.name) or (GESTURE,))[0])
