"""What is heard in a scene, as sound strips in an edit.

An editor can move those, and Blender mixes them without playing the scene's every frame.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import bpy

from ....core.world.stretches import overlap
from ...scene.stories.recordings import file_of
from ...scene.timeline import at_frame
from ...sequences import all_strips, content_start, frames_of, strips_of, trim

TOP_CHANNEL = 120


class _Playing(NamedTuple):
    name: str
    sound: Any
    start: int
    """The frame on which its file begins."""
    volume: float
    pan: float = 0.0
    heard: range | None = None
    """Its frames, if it is trimmed."""


class Soundtrack:
    def __init__(self, edit: Any, first_channel: int) -> None:
        self._edit, self._first_channel = edit, first_channel
        self._ends: list[int] = []
        """By channel: the frame from which it is free."""

    def add(self, scene: Any, frames: range, shift: int) -> None:
        """Those frames of a scene, so much later. Blender may be built without sound."""
        if not bpy.app.build_options.audaspace:
            return
        playings = [*_of_speakers(scene, frames), *_of_strips(scene)]
        for playing in sorted(playings, key=lambda each: each.start):
            strip = _new_strip(self._edit, playing.name, playing.sound, playing.start + shift)
            if strip is None:
                continue
            own = playing.heard or range(playing.start, frames_of(strip).stop - shift)
            if heard := overlap(own, frames):
                trim(strip, range(heard.start + shift, heard.stop + shift))
                strip.volume, strip.pan = playing.volume * scene.audio_volume, playing.pan
                strip.channel = self._channel_for(frames_of(strip))
            else:
                strips_of(self._edit).remove(strip)

    def _channel_for(self, frames: range) -> int:
        ends = self._ends
        row = next((k for k, end in enumerate(ends) if end <= frames.start), len(ends))
        ends[row : row + 1] = [frames.stop]
        return min(self._first_channel + row, TOP_CHANNEL - 1)


def _of_speakers(scene: Any, frames: range) -> Iterator[_Playing]:
    for obj in [each for each in scene.objects if each.type == "SPEAKER"]:
        if not (obj.data.sound and obj.animation_data) or obj.data.muted:
            continue
        strips = (strip for track in obj.animation_data.nla_tracks for strip in track.strips)
        for start in (round(strip.frame_start) for strip in strips if strip.type == "SOUND"):
            if start < frames.stop:
                yield _Playing(obj.name, obj.data.sound, start, *_as_heard(scene, obj, start))


def _as_heard(scene: Any, obj: Any, frame: int) -> tuple[float, float]:
    """A speaker's volume and pan from the camera, as its sound begins."""
    speaker = obj.data
    if not (speaker.attenuation and scene.camera):
        return speaker.volume, 0.0
    with at_frame(scene, frame):
        seen = scene.camera.matrix_world.normalized().inverted() @ obj.matrix_world.translation
    near = speaker.distance_reference or 1.0
    gain = near / (near + speaker.attenuation * max(seen.length - near, 0))
    return speaker.volume * gain, seen.normalized().x


def _of_strips(scene: Any) -> Iterator[_Playing]:
    for strip in all_strips(scene):
        if strip.type == "SOUND" and strip.sound and not strip.mute:
            start = round(content_start(strip))
            yield _Playing(
                strip.name, strip.sound, start, strip.volume, strip.pan, frames_of(strip)
            )


def _new_strip(edit: Any, name: str, sound: Any, start: int) -> Any:
    """None if the sound cannot be played. Blender makes a strip only from a file."""
    with TemporaryDirectory() as folder:
        path = file_of(sound)
        if sound.packed_file:
            path = Path(folder, "sound")
            path.write_bytes(sound.packed_file.data)
        try:
            strip = strips_of(edit).new_sound(name, str(path), TOP_CHANNEL, start)
        except RuntimeError:
            return None
        loaded, strip.sound = strip.sound, sound
        bpy.data.sounds.remove(loaded)
    return strip
