"""Renders chosen frames of an edit's clips, many at a time.

Each render begins by copying all of a scene's keys, which in a long scene costs far more than a
picture. An animation pays that once, and passes over any frame whose file is there already.
"""

from collections.abc import Generator, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ....core.world.saving import check_written
from ...sequences import set_format
from .booth import booth, render
from .clips import Clip

BATCH = 24  # pictures between two chances to stop
LONGEST_GAP = 1000  # frames that are worth passing over


class Picture(NamedTuple):
    clip: Clip
    frame: int
    """Of the clip's scene."""
    file: Path


def render_pictures(
    edit: Any, pictures: Sequence[Picture], longest_side: int
) -> Generator[int, None, None]:
    """Before each batch, it yields how many are done. Close it if it is not run to its end."""
    done = 0
    for scene, own in groupby(pictures, lambda picture: picture.clip.scene):
        with booth(scene, longest_side, edit) as copy:
            for batch in _batches(list(own)):
                yield done
                _render(copy, batch)
                done += len(batch)


def _batches(pictures: list[Picture]) -> Iterator[list[Picture]]:
    """Each goes forward in time."""
    batch = pictures[:1]
    for picture in pictures[1:]:
        if len(batch) == BATCH or not 0 < picture.frame - batch[-1].frame < LONGEST_GAP:
            yield batch
            batch = []
        batch.append(picture)
    yield batch


def _render(scene: Any, batch: list[Picture]) -> None:
    scene.timeline_markers.clear()
    for clip, frame, _ in batch:
        scene.timeline_markers.new("", frame=frame).camera = _camera_of(clip, frame)
    scene.camera = scene.timeline_markers[0].camera
    frames, output = range(batch[0].frame, batch[-1].frame + 1), scene.render
    scene.frame_start, scene.frame_end, scene.frame_step = frames[0], frames[-1], 1
    set_format(scene, "JPEG" if batch[0].file.suffix == ".jpg" else "PNG")
    output.use_overwrite, output.use_placeholder, output.use_file_extension = False, False, True
    with TemporaryDirectory(dir=batch[0].file.parent) as folder:
        output.filepath = str(Path(folder, "#"))
        for frame in set(frames) - {picture.frame for picture in batch}:
            Path(output.frame_path(frame=frame)).touch()
        render(scene, animation=True)
        for picture in batch:
            file = Path(output.frame_path(frame=picture.frame))
            check_written(file)
            file.replace(picture.file)


def _camera_of(clip: Clip, frame: int) -> Any:
    """A strip that names none leaves it to its scene's markers."""
    if clip.camera:
        return clip.camera
    markers = (each for each in clip.scene.timeline_markers if each.camera and each.frame <= frame)
    latest = max(markers, key=lambda marker: marker.frame, default=clip.scene)
    return latest.camera
