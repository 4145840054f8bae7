"""A quick video of the cut, with its sound, and each shot's number burnt in."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ....core.camera import Shot
from ....core.world.saving import check_written, saving
from ....core.world.work import Progress, Work
from ...sequences import add_text, anchor_text, set_format, strips_of
from .booth import booth, output_path, render, render_still, shots_to_show
from .listing import shot_name

LONGEST_SIDE = 960  # pixels
PICTURES, NUMBERS = 127, 128  # channels, above whatever the scene has
NUMBER_SIZE, NUMBER_AT = 22, (0.02, 0.97)


def make_video(scene: Any, filepath: str, longest_side: int = LONGEST_SIDE) -> Work[Path]:
    """The frames are rendered one by one, so that the work can be stopped, and then joined."""
    path, shots = output_path(filepath, ".mp4"), shots_to_show(scene)
    frames = range(shots[0].first, shots[-1].last + 1)
    with saving(path) as drafts, TemporaryDirectory() as folder, booth(scene, longest_side) as copy:
        names = [f"{number:06d}.jpg" for number in range(len(frames))]
        for done, (frame, name) in enumerate(zip(frames, names, strict=True)):
            yield Progress("Rendering the preview", done / len(frames))
            render_still(copy, frame, Path(folder, name))
        pictures = strips_of(copy).new_image(
            "Film", str(Path(folder, names[0])), PICTURES, frames[0]
        )
        for name in names[1:]:
            pictures.elements.append(name)
        for index, shot in enumerate(shots):
            _burn_in(copy, index, shot)
        video = Path(folder, "preview.mp4")
        _encode(copy, frames, video)
        check_written(video)
        # Blender would take a # in the folder's name for the frame number.
        shutil.copyfile(video, drafts.main)
    return path


def _burn_in(scene: Any, index: int, shot: Shot) -> None:
    number = add_text(scene, shot_name(index), NUMBERS, shot.frames, NUMBER_SIZE)
    number.location, number.use_box, number.box_color = NUMBER_AT, True, (0, 0, 0, 0.6)
    anchor_text(number, "LEFT", "TOP")


def _encode(scene: Any, frames: range, path: Path) -> None:
    output = scene.render
    scene.frame_start, scene.frame_end, scene.frame_step = frames[0], frames[-1], 1
    set_format(scene, "FFMPEG")
    output.ffmpeg.format, output.ffmpeg.codec, output.ffmpeg.audio_codec = "MPEG4", "H264", "AAC"
    output.use_sequencer, output.filepath = True, str(path)
    render(scene, animation=True)
