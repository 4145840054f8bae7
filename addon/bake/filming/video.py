"""A quick video of an edit, with its sound and its titles, and each shot's name burnt in."""

import math
import shutil
import time
from contextlib import closing
from enum import Enum
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

from ....core.world.saving import check_written, saving
from ....core.world.stretches import middle
from ....core.world.work import Progress, Work
from ...cast.timing import frame_rate_of
from ...sequences import add_text, anchor_text, set_format, strips_of
from .booth import fit, output_path, render
from .clips import Clip, clips_of
from .pictures import BATCH, Picture, render_pictures
from .sequencer import laid_out

NAMES = 128  # the top channel
NAME_SIZE, NAME_AT = 0.023, (0.02, 0.97)  # of the longer side; of the frame
PROBES = 4  # pictures that are timed for an estimate
PIXELS_ENCODED = 25e6  # in a second, on one core
RENDERING_SHARE = 0.9


class Quality(Enum):
    """Each has a permanent number, a label, a longer side, and pictures in a second."""

    FULL = 0, "Every Frame", 960, math.inf
    ANIMATIC = 1, "Animatic", 480, 2.0
    STILLS = 2, "Stills", 480, 0.25

    def __init__(self, number: int, label: str, size: int, rate: float) -> None:
        self.number, self.label, self.size, self.rate = number, label, size, rate


def make_preview(scene: Any, filepath: str, quality: Quality, size: int = 0) -> Work[Path]:
    """Of one scene's cut."""
    path = output_path(filepath, ".mp4")
    with saving(path) as drafts, laid_out([scene], scene.offbook.use_subtitles) as edit:
        yield from write_video(edit, drafts.main, quality, size)
    return path


def write_video(edit: Any, path: Path, quality: Quality, size: int = 0) -> Work[None]:
    """The pictures are rendered in batches, so that the work can be stopped, and then joined.

    `size` is the longer side, if not the quality's own.
    """
    size = size or quality.size
    with TemporaryDirectory() as folder:
        held = _pictures(edit, quality, Path(folder))
        encoding, began = _seconds_to_encode(edit, size), time.monotonic()
        with closing(render_pictures(edit, [each for each, _ in held], size)) as rendering:
            for done in rendering:
                doing = f"Rendering {len(held):,} pictures"
                if done:
                    each = (time.monotonic() - began) / done
                    doing += f", {duration(each * (len(held) - done) + encoding)} left"
                yield Progress(doing, RENDERING_SHARE * done / len(held))
        yield Progress(f"Encoding, {duration(encoding)} left", RENDERING_SHARE, blocks=True)
        video = Path(folder, "video.mp4")
        _encode(edit, size, held, video)
        check_written(video)
        # Blender would take a # in the folder's name for the frame number.
        shutil.copyfile(video, path)


def seconds_to_write(edit: Any) -> dict[Quality, float]:
    """How long a video will take on this computer, from a few of its pictures."""
    probed = {size: _probe(edit, size) for size in {quality.size for quality in Quality}}
    starting = min(start for start, _ in probed.values()) / BATCH
    return {
        quality: (probed[quality.size][1] + starting) * _count(edit, quality)
        + _seconds_to_encode(edit, quality.size)
        for quality in Quality
    }


def _probe(edit: Any, size: int) -> tuple[float, float]:
    """The seconds that a batch takes to start, and those for each picture."""
    clips = clips_of(edit)
    clip = clips[len(clips) // 2]
    with TemporaryDirectory() as folder:
        frames = range(clip.source.start, clip.source.start + PROBES)
        pictures = [Picture(clip, frame, Path(folder, f"{frame}.jpg")) for frame in frames]
        for _ in render_pictures(edit, pictures, size):
            began = time.time()
        first, last = (pictures[end].file.stat().st_mtime for end in (0, -1))
    each = (last - first) / (PROBES - 1)
    return max(first - began - each, 0), each


def _count(edit: Any, quality: Quality) -> int:
    return sum(len(_holds(clip, quality, frame_rate_of(edit))) for clip in clips_of(edit))


def duration(seconds: float) -> str:
    """Roughly, in words."""
    minutes = round(seconds / 60)
    if minutes >= 100:
        return f"about {minutes / 60:.1f} hours"
    return f"about {minutes} minutes" if minutes > 1 else "a minute or less"


def _seconds_to_encode(edit: Any, size: int) -> float:
    sides = edit.render.resolution_x, edit.render.resolution_y
    pixels = size**2 * min(sides) / max(sides)
    return float((edit.frame_end - edit.frame_start + 1) * pixels / PIXELS_ENCODED)


def _pictures(edit: Any, quality: Quality, folder: Path) -> list[tuple[Picture, range]]:
    """Each with the frames of the edit for which it is held. It shows the one in their middle."""
    held: list[tuple[Picture, range]] = []
    for clip in clips_of(edit):
        for frames in _holds(clip, quality, frame_rate_of(edit)):
            frame = clip.source[clip.frames.index(middle(frames))]
            held.append((Picture(clip, frame, folder / f"{len(held):07d}.jpg"), frames))
    return held


def _holds(clip: Clip, quality: Quality, fps: float) -> list[range]:
    """Every cut falls on its very frame."""
    length = len(clip.frames)
    count = math.ceil(min(length * quality.rate / fps, length))
    edges = [length * part // count for part in range(count + 1)]
    return [clip.frames[start:stop] for start, stop in pairwise(edges)]


def _encode(edit: Any, size: int, pictures: list[tuple[Picture, range]], path: Path) -> None:
    """From a copy of the edit, in which pictures take the place of the scenes."""
    scene = edit.copy()
    try:
        fit(scene, edit, size)
        _shrink_titles(scene, scene.render.resolution_y / edit.render.resolution_y)
        for strip in [each for each in strips_of(scene) if each.type == "SCENE"]:
            strips_of(scene).remove(strip)
        _paste(scene, pictures, size)
        output = scene.render
        set_format(scene, "FFMPEG")
        output.ffmpeg.format, output.ffmpeg.codec = "MPEG4", "H264"
        output.ffmpeg.audio_codec, output.ffmpeg.ffmpeg_preset = "AAC", "REALTIME"
        output.use_sequencer, output.filepath, output.dither_intensity = True, str(path), 0
        scene.frame_step = 1
        # Each frame is needed once, and a long film would fill the memory.
        scene.sequence_editor.use_cache_raw = scene.sequence_editor.use_cache_final = False
        render(scene, animation=True)
    finally:
        bpy.data.scenes.remove(scene)


def _shrink_titles(scene: Any, factor: float) -> None:
    """Their sizes are in pixels."""
    for strip in strips_of(scene):
        if strip.type == "TEXT":
            strip.font_size *= factor


def _paste(scene: Any, pictures: list[tuple[Picture, range]], size: int) -> None:
    strip = None
    for (clip, _, file), held in pictures:
        if strip is None or held.start == clip.frames.start:
            strip = strips_of(scene).new_image(clip.name, str(file), clip.channel, held.start)
            _burn_in(scene, clip, size)
            held = held[1:]
        for _ in held:
            strip.elements.append(file.name)


def _burn_in(scene: Any, clip: Clip, size: int) -> None:
    name = add_text(scene, clip.name, NAMES, clip.frames, NAME_SIZE * size)
    name.location, name.use_box, name.box_color = NAME_AT, True, (0, 0, 0, 0.6)
    anchor_text(name, "LEFT", "TOP")
