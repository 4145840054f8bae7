"""Subtitles, as text strips over the picture in a scene of their own.

A scene's sequencer cannot show that same scene.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import bpy

from ....core.world.captions import captions_of
from ....core.world.clock import STEP, Clock
from ....core.world.take import Speech, Take, VoiceOver
from ... import actions
from ...ownership import Kind, Transaction, owned
from ...scene.timeline import rendered_frame
from ...sequences import add_text, anchor_text, frames_of, strips_of, trim

SIZE = 0.045  # of the picture's height
PLACE = (0.5, 0.07)
WRAP = 0.8  # of its width
LINGER = 6  # steps
FIRST_CHANNEL, TOP_CHANNEL = 2, 128
NAME_LENGTH = 14  # letters, which fit Blender's 63 bytes in any script
PICTURE = "Picture"
_LABEL = "offbook_label"
SHOWS = "offbook_subtitles"
"""On the subtitled scene: the one that it shows."""
SHARED = (
    *(("frame_start",), ("frame_end",), ("render.filepath",), ("render.fps", "render.fps_base")),
    ("render.resolution_x", "render.resolution_y", "render.resolution_percentage"),
    ("render.image_settings.media_type", "render.image_settings.file_format"),
    ("render.ffmpeg.format", "render.ffmpeg.codec", "render.ffmpeg.audio_codec"),
    ("view_settings.view_transform", "view_settings.look", "view_settings.exposure"),
)
"""Each group follows the scene's own until the animator changes any of it."""


class Said(NamedTuple):
    start: float
    end: float
    """Keyed frames, between which it is shown."""
    words: str


class Subtitle(NamedTuple):
    words: str
    frames: range
    row: int


def write_subtitles(scene: Any, take: Take, undo: Transaction) -> None:
    """Call when nothing more can fail."""
    said = said_in(take.all_said, take.clock)
    subtitles = subtitles_of(scene, said) if scene.offbook.use_subtitles else {}
    edit = next(iter(subtitles_in(scene)), None)
    if not subtitles:
        undo.discard(subtitles_in(scene))
        return
    if edit is None:
        edit = undo.add(bpy.data.scenes.new(name_for(scene)), Kind.SUBTITLES)
        edit[SHOWS] = scene
    undo.name(edit, name_for(scene))
    for paths in (paths for paths in SHARED if undo.amend(edit).isdisjoint(paths)):
        for path, value in shared_values(scene, paths):
            undo.update(edit, path, value)
    staying = _remove_unchanged(edit, undo)
    if PICTURE not in staying:
        picture = strips_of(edit).new_scene(PICTURE, scene, 1, scene.frame_start)
        _seal(edit, PICTURE, picture, set(), undo)
    for label, subtitle in subtitles.items():
        if label in staying:
            strip, changed = staying[label]
            _follow_line(strip, subtitle, changed)
            _seal(edit, label, strip, changed, undo)
        else:
            _seal(edit, label, add_subtitle(edit, label, subtitle), set(), undo)


def subtitles_in(scene: Any) -> list[Any]:
    """A copy of a scene begins with the original's in its record."""
    return [each for each in owned(scene, Kind.SUBTITLES) if each.get(SHOWS) == scene]


def name_for(scene: Any) -> str:
    return f"{scene.name} Subtitled"


def shared_values(scene: Any, paths: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    """Those that this version of Blender has."""
    for path in paths:
        within, _, name = path.rpartition(".")
        if hasattr(scene.path_resolve(within) if within else scene, name):
            yield path, scene.path_resolve(path)


def said_in(speeches: Iterable[Speech | VoiceOver], clock: Clock) -> list[Said]:
    return [
        Said(clock.frame(each.start * STEP), clock.frame((each.end + LINGER) * STEP), each.words)
        for each in speeches
        if each.words and each.start < clock.steps
    ]


def subtitles_of(scene: Any, said: list[Said], whole: bool = False) -> dict[str, Subtitle]:
    """By their strips' labels, which come from their words and so outlast edits to other lines.

    A long speech has several, unless it is to be `whole`.
    """
    subtitles, ends, counts = {}, list[int](), Counter[str]()
    for start, end, speech in sorted(said, key=lambda each: each.start):
        first = rendered_frame(scene, start)
        frames = range(first, max(rendered_frame(scene, end), first + 1))
        # Two who speak at once have a row each.
        row = next((k for k, end in enumerate(ends) if end <= first), len(ends))
        ends[row : row + 1] = [frames.stop]
        for words, own in [(speech, frames)] if whole else captions_of(speech, frames):
            opening = words[:NAME_LENGTH]
            counts[opening] += 1
            subtitles[f"{opening} {counts[opening]}"] = Subtitle(words, own, row)
    return subtitles


def _seal(edit: Any, label: str, strip: Any, changed: set[str], undo: Transaction) -> None:
    strip[_LABEL] = label
    undo.seal_part(edit, label, strip, changed)


def _remove_unchanged(edit: Any, undo: Transaction) -> dict[str, tuple[Any, set[str]]]:
    """Of our strips. Returns those that stay, by label, with the animator's changes to them."""
    strips, animation = strips_of(edit), edit.animation_data
    curves = actions.fcurves(animation.action) if animation and animation.action else []
    paths = tuple(curve.data_path for curve in (*curves, *(animation.drivers if animation else ())))
    inputs = {getattr(strip, name, None) for strip in strips for name in ("input_1", "input_2")}
    # A copy of a strip has its label too, but not its name.
    ranked = sorted(strips, key=lambda strip: strip.get(_LABEL, strip.name) == strip.name)
    staying = {}
    for label, strip in {strip.get(_LABEL, strip.name): strip for strip in ranked}.items():
        changed = undo.part_changes(edit, label, strip)
        is_used = strip in inputs or any(path.startswith(strip.path_from_id()) for path in paths)
        if changed is not None and (changed or is_used):
            staying[label] = strip, changed
        elif changed is not None:
            strips.remove(strip)
    return staying


def _follow_line(strip: Any, subtitle: Subtitle, changed: set[str]) -> None:
    if "text" not in changed:
        strip.text = subtitle.words
    is_retimed = any(column.startswith(("frame_", "left_", "right_")) for column in changed)
    if not is_retimed and frames_of(strip) != subtitle.frames:
        trim(
            strip, range(min(frames_of(strip).start, subtitle.frames.start), frames_of(strip).stop)
        )
        trim(strip, subtitle.frames)


def add_subtitle(edit: Any, name: str, subtitle: Subtitle) -> Any:
    channel = min(FIRST_CHANNEL + subtitle.row, TOP_CHANNEL)
    size = SIZE * edit.render.resolution_y
    strip = add_text(edit, subtitle.words, channel, subtitle.frames, size)
    strip.name, strip.location = name, (PLACE[0], PLACE[1] + subtitle.row * 3 * SIZE)
    strip.wrap_width, strip.use_box, strip.blend_type = WRAP, True, "ALPHA_OVER"
    anchor_text(strip, "CENTER", "BOTTOM")
    return strip
