"""Several scenes as one film: a video, a cut list and a storyboard, all from one edit."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy

from ...core.world.saving import saving
from ...core.world.work import Work, share
from ..bake.filming.booth import output_path
from ..bake.filming.sequencer import lay_out
from ..bake.filming.storyboard import write_storyboard
from ..bake.filming.video import Quality, write_video
from .cuts import write_edit_cuts

STORYBOARD_SHARE = 0.15


def deliver_scenes(
    scenes: Sequence[Any],
    filepath: str,
    quality: Quality = Quality.ANIMATIC,
    with_storyboard: bool = True,
) -> Work[Path]:
    """Join filmed scenes in an edit and export it. The edit stays, unless the export fails."""
    edit = lay_out(scenes)
    try:
        return (yield from export_edit(edit, filepath, quality, with_storyboard))
    except BaseException:
        bpy.data.scenes.remove(edit)
        raise


def export_edit(
    edit: Any, filepath: str, quality: Quality, with_storyboard: bool, size: int = 0
) -> Work[Path]:
    """Returns `film.mp4`. Beside it are `film.otio` and, if asked for, `film storyboard.png`."""
    path = output_path(filepath, ".mp4")
    with saving(path) as drafts:
        write_edit_cuts(edit, drafts.side_file(Path(f"{path.stem}.otio")), path.name)
        drawn = STORYBOARD_SHARE * with_storyboard
        if with_storyboard:
            drawing = write_storyboard(edit, drafts, f"{path.stem} storyboard.png")
            yield from share(drawing, 0, drawn)
        yield from share(write_video(edit, drafts.main, quality, size), drawn, 1)
    return path
