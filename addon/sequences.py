"""Strips in Blender's sequencer. All that differs between its versions is here."""

from typing import Any

import bpy

TAKES_A_LENGTH = bpy.app.version >= (5, 0, 0)


def strips_of(scene: Any) -> Any:
    editor = scene.sequence_editor or scene.sequence_editor_create()
    return editor.strips if hasattr(editor, "strips") else editor.sequences


def add_effect(scene: Any, name: str, kind: str, channel: int, frames: range) -> Any:
    extent = {"length": len(frames)} if TAKES_A_LENGTH else {"frame_end": frames.stop}
    return strips_of(scene).new_effect(name, kind, channel, frames.start, **extent)


def add_text(scene: Any, words: str, channel: int, frames: range, size: float) -> Any:
    strip = add_effect(scene, words or "Text", "TEXT", channel, frames)
    strip.text, strip.font_size = words, size
    return strip


def anchor_text(strip: Any, across: str, up: str) -> None:
    if hasattr(strip, "anchor_x"):
        strip.anchor_x, strip.anchor_y, strip.alignment_x = across, up, across
    else:
        strip.align_x, strip.align_y = across, up


def _handles(strip: Any) -> tuple[str, str]:
    is_renamed = hasattr(strip, "left_handle")
    return (
        ("left_handle", "right_handle") if is_renamed else ("frame_final_start", "frame_final_end")
    )


def frames_of(strip: Any) -> range:
    return range(*(getattr(strip, name) for name in _handles(strip)))


def content_start(strip: Any) -> float:
    """Where it would begin if it were not trimmed."""
    return float(strip.content_start if hasattr(strip, "content_start") else strip.frame_start)


def trim(strip: Any, frames: range) -> None:
    left, right = _handles(strip)
    setattr(strip, right, frames.stop)
    setattr(strip, left, frames.start)


def set_format(scene: Any, file_format: str) -> None:
    settings = scene.render.image_settings
    if hasattr(settings, "media_type"):
        settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    settings.file_format = file_format


def scene_strips(scene: Any) -> list[Any]:
    """Those that show a scene, and are not muted."""
    editor = scene.sequence_editor
    strips = (strip for strip in (strips_of(scene) if editor else ()) if strip.type == "SCENE")
    return [s for s in strips if s.scene and not (s.mute or editor.channels[s.channel].mute)]


def all_strips(scene: Any) -> Any:
    """Those inside meta strips too."""
    editor = scene.sequence_editor
    if editor is None:
        return ()
    return editor.strips_all if hasattr(editor, "strips") else editor.sequences_all
