"""Lays filmed scenes end to end in a scene of their own, for editing in the sequencer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy

from ....core.world.messages import OffbookError
from ....core.world.spelling import in_natural_order
from ...baked.store import stored_take
from ...cast.timing import frame_rate_of
from ...scene.filming.markers import marker_speeches
from ...scene.identities import identify
from ...scene.roles import Roles
from ...scene.timeline import clock_of
from ...sequences import strips_of, trim
from ..stories.subtitles import Said, add_subtitle, said_in, subtitles_of
from .listing import entries_to_show, shot_name
from .soundtrack import Soundtrack

SHOTS, SOUNDS, SCRATCH = 1, 8, 128  # channels. The subtitles lie above the shots.
LAST_FRAME = 1_048_574  # of Blender's timeline
SEQUENCE = "Sequence"
SHARED_SETTINGS = (
    *("fps", "fps_base", "resolution_x", "resolution_y", "resolution_percentage"),
    *("pixel_aspect_x", "pixel_aspect_y"),
)


def filmed_scenes() -> list[Any]:
    """In order of name, with `2` before `10`."""
    scenes: Any = bpy.data.scenes
    filmed = (scene for scene in scenes if scene.offbook.shots)
    return sorted(filmed, key=lambda scene: in_natural_order(scene.name))


def lay_out(scenes: Sequence[Any], with_words: bool = True) -> Any:
    """A new scene each time, since the last one may have been edited. It is the animator's."""
    _check(scenes)
    first = scenes[0]
    edit: Any = bpy.data.scenes.new(SEQUENCE if scenes[1:] else f"{first.name} Edit")
    try:
        for name in SHARED_SETTINGS:
            setattr(edit.render, name, getattr(first.render, name))
        for name in ("view_transform", "look", "exposure", "gamma"):
            setattr(edit.view_settings, name, getattr(first.view_settings, name))
        edit.sync_mode = "AUDIO_SYNC"
        start = stop = _filmed_frames(first).start
        soundtrack = Soundtrack(edit, SOUNDS)
        for scene in scenes:
            frames = _filmed_frames(scene)
            shift, stop = stop - frames.start, stop + len(frames)
            _add_shots(edit, scene, shift, f"{scene.name} " if scenes[1:] else "")
            soundtrack.add(scene, frames, shift)
            if with_words:
                _add_dialogue(edit, scene, frames, shift)
        edit.frame_start, edit.frame_end = start, stop - 1
    except BaseException:
        bpy.data.scenes.remove(edit)
        raise
    return edit


@contextmanager
def laid_out(scenes: Sequence[Any], with_words: bool = True) -> Iterator[Any]:
    """An edit that lasts only for the block."""
    edit = lay_out(scenes, with_words)
    try:
        yield edit
    finally:
        bpy.data.scenes.remove(edit)


def _check(scenes: Sequence[Any]) -> None:
    if not scenes:
        raise OffbookError("No scene has shots yet. Tick Film and press Bake in each.")
    first = scenes[0]
    for scene in scenes:
        if frame_rate_of(scene) != frame_rate_of(first):
            raise OffbookError(
                f'"{scene.name}" has {frame_rate_of(scene):g} frames a second, and "{first.name}" '
                f"has {frame_rate_of(first):g}. Give them one frame rate, and bake again."
            )
    length = sum(len(_filmed_frames(scene)) for scene in scenes)
    if first.frame_start + length > LAST_FRAME:
        raise OffbookError(
            f"The scenes come to {length:,} frames, and Blender's timeline ends at "
            f"{LAST_FRAME:,}. Join fewer at a time."
        )


def _filmed_frames(scene: Any) -> range:
    entries = entries_to_show(scene)
    return range(entries[0].shot.first, entries[-1].shot.last + 1)


def _add_shots(edit: Any, scene: Any, shift: int, prefix: str) -> None:
    for index, entry in enumerate(entries_to_show(scene)):
        # Each strip holds the whole scene, so either end can be pulled out.
        name, shot = prefix + shot_name(index), entry.shot
        strip = strips_of(edit).new_scene(name, scene, SCRATCH, scene.frame_start + shift)
        strip.scene_camera, strip.volume = entry.camera, 0  # its sounds have strips of their own
        trim(strip, range(shot.first + shift, shot.last + shift + 1))
        strip.channel = SHOTS


def _add_dialogue(edit: Any, scene: Any, frames: range, shift: int) -> None:
    for label, subtitle in subtitles_of(scene, _said(scene)).items():
        first, stop = subtitle.frames.start, subtitle.frames.stop
        shown = range(max(first, frames.start) + shift, min(stop, frames.stop) + shift)
        if shown:
            add_subtitle(edit, label, subtitle._replace(frames=shown))


def _said(scene: Any) -> list[Said]:
    names = [holder.name for holder in identify(list(Roles(scene).characters.values()))]
    clock, take = clock_of(scene), stored_take(scene)
    said = said_in(marker_speeches(scene.timeline_markers, names, clock), clock)
    return said + (said_in(take.all_said, take.clock) if take else [])
