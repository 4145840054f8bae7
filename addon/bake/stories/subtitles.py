"""Subtitles, as text strips over the picture in a scene of their own.

A scene's sequencer cannot show that same scene.
"""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.world.stage import STEP
from ....core.world.take import Take

SIZE = 0.045  # of the picture's height
PLACE = (0.5, 0.07)
WRAP = 0.8  # of its width
LINGER = 6  # steps
TOP_CHANNEL = 128
_TAG = "offbook_subtitles"
_SHARED = {
    "": ("frame_start", "frame_end"),
    "render": (
        "resolution_x",
        "resolution_y",
        "resolution_percentage",
        "fps",
        "fps_base",
        "filepath",
    ),
    "render.image_settings": ("media_type", "file_format"),
    "render.ffmpeg": ("format", "codec", "audio_codec"),
    "view_settings": ("view_transform", "look", "exposure"),
}


def write_subtitles(scene: Any, take: Take, undo: ExitStack) -> None:
    """Those that they replace stay until `remove_subtitles`."""
    spoken = [each for each in take.speeches if each.words and each.start < take.clock.steps]
    if not (scene.offbook.use_subtitles and spoken):
        return
    edit: Any = bpy.data.scenes.new(_name_for(scene))
    undo.callback(bpy.data.scenes.remove, edit)
    edit[_TAG] = scene
    for path, names in _SHARED.items():
        source, copy = (each.path_resolve(path) if path else each for each in (scene, edit))
        for name in (name for name in names if hasattr(source, name)):
            setattr(copy, name, getattr(source, name))
    edit.sequence_editor_create()
    strips = strips_of(edit)
    strips.new_scene("Picture", scene, 1, scene.frame_start)
    ends: list[int] = []
    for speech in spoken:
        first = take.clock.frame_by(speech.start * STEP)
        last = max(take.clock.frame_by((speech.end + LINGER) * STEP), first + 1)
        # Two who speak at once have a row each.
        row = next((k for k, end in enumerate(ends) if end <= first), len(ends))
        ends[row : row + 1] = [last]
        strip = _new_text(strips, min(2 + row, TOP_CHANNEL), first, last)
        strip.text, strip.font_size = speech.words, SIZE * scene.render.resolution_y
        strip.location = PLACE[0], PLACE[1] + row * 3 * SIZE
        strip.wrap_width, strip.use_box, strip.blend_type = WRAP, True, "ALPHA_OVER"
        setattr(strip, "anchor_y" if hasattr(strip, "anchor_y") else "align_y", "BOTTOM")


def subtitles_in(scene: Any) -> list[Any]:
    """The scenes that bakes have made to subtitle one."""
    return [each for each in bpy.data.scenes if each.get(_TAG) == scene and not each.library]


def remove_subtitles(scene: Any, edits: list[Any]) -> None:
    for edit in edits:
        bpy.data.scenes.remove(edit)
    for edit in subtitles_in(scene):
        edit.name = _name_for(scene)


def strips_of(scene: Any) -> Any:
    editor = scene.sequence_editor
    return editor.strips if hasattr(editor, "strips") else editor.sequences


def _name_for(scene: Any) -> str:
    return f"{scene.name} Subtitled"


def _new_text(strips: Any, channel: int, first: int, last: int) -> Any:
    takes_length = "length" in strips.bl_rna.functions["new_effect"].parameters
    span = {"length": last - first} if takes_length else {"frame_end": last}
    return strips.new_effect("Subtitle", "TEXT", channel, first, **span)
