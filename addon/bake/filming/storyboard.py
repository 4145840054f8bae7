"""One sheet with a picture and a caption for each shot."""

import math
import shutil
import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

from ....core.camera import Shot
from ....core.camera.vocabulary import Fragment, Placement
from ....core.world.messages import OffbookError
from ....core.world.saving import saving
from ....core.world.stretches import middle
from ....core.world.work import Progress, Work
from ...sequences import add_effect, add_text, anchor_text, strips_of
from .booth import booth, output_path, render_still, resize, shots_to_show

PICTURE, GAP, CAPTION, LETTERS = 400, 14, 76, 14  # pixels
LETTER_ASPECT = 0.61  # of its height
SHEET_WIDTH = 1700
CAPTION_LINES = 4
PER_LAYER = 60  # the sequencer has 128 channels, and each shot takes two
MOST_PANELS = 600
PAPER, INK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0)


def describe(shot: Shot) -> str:
    how = [shot.size.label.capitalize()]
    how += [] if shot.placement == Placement.FIXED else [shot.placement.label]
    how += [] if shot.fragment == Fragment.STATIC else [shot.fragment.label]
    return ", ".join(how)


def make_storyboard(scene: Any, filepath: str) -> Work[Path]:
    path, shots = output_path(filepath, ".png"), shots_to_show(scene)
    if len(shots) > MOST_PANELS:
        raise OffbookError(f"A storyboard holds {MOST_PANELS} shots at most. Film a shorter range.")
    with saving(path) as drafts, TemporaryDirectory() as folder:
        pictures = [Path(folder, f"{number}.png") for number in range(len(shots))]
        with booth(scene, PICTURE) as copy:
            size = copy.render.resolution_x, copy.render.resolution_y
            for done, (shot, picture) in enumerate(zip(shots, pictures, strict=True)):
                yield Progress("Drawing the storyboard", done / len(shots))
                render_still(copy, middle(shot.frames), picture)
        sheet = _Sheet(size, len(shots), Path(folder))
        for start in range(0, len(shots), PER_LAYER):
            sheet.paste(
                list(enumerate(zip(shots, pictures, strict=True)))[start : start + PER_LAYER]
            )
        shutil.copyfile(sheet.file, drafts.main)
    return path


class _Sheet:
    """The sequencer lays it out, since that can draw text with no window."""

    def __init__(self, picture: tuple[int, int], count: int, folder: Path) -> None:
        self._picture, self._folder = picture, folder
        self._cell = max(picture[0], PICTURE * 2 // 3) + GAP, picture[1] + CAPTION + GAP
        self._columns = min(max(SHEET_WIDTH // self._cell[0], int(math.sqrt(count / 2))), count)
        rows = math.ceil(count / self._columns)
        self._size = self._columns * self._cell[0] + GAP, rows * self._cell[1] + GAP
        self.file = folder / "blank"

    def paste(self, panels: list[tuple[int, tuple[Shot, Path]]]) -> None:
        scene: Any = bpy.data.scenes.new("Offbook Storyboard")
        try:
            resize(scene, *self._size)
            scene.render.dither_intensity = 0
            if self.file.exists():
                strips_of(scene).new_image("So Far", str(self.file), 1, 1)
            else:
                add_effect(scene, "Paper", "COLOR", 1, range(1, 2)).color = PAPER
            for layer, (index, (shot, picture)) in enumerate(panels, start=1):
                self._panel(scene, 2 * layer, index, shot, picture)
            self.file = self._folder / f"sheet {panels[0][0]}.png"
            render_still(scene, 1, self.file)
        finally:
            bpy.data.scenes.remove(scene)

    def _panel(self, scene: Any, channel: int, index: int, shot: Shot, picture: Path) -> None:
        (width, height), (row, column) = self._size, divmod(index, self._columns)
        left, top = GAP + column * self._cell[0], height - GAP - row * self._cell[1]
        image = strips_of(scene).new_image(picture.stem, str(picture), channel, 1)
        image.blend_type = "ALPHA_OVER"
        image.transform.offset_x = left + (self._picture[0] - width) / 2
        image.transform.offset_y = top - (self._picture[1] + height) / 2
        letters = int((self._cell[0] - GAP) / (LETTERS * LETTER_ASPECT))
        heading = f"{index + 1}   {shot.first}-{shot.last}   {shot.subject}: {describe(shot)}"
        lines = textwrap.wrap(heading, letters, max_lines=2, placeholder="…")
        room = CAPTION_LINES - len(lines)
        lines += textwrap.wrap(shot.reason, letters, max_lines=room, placeholder="…")
        caption = add_text(scene, "\n".join(lines), channel + 1, range(1, 2), LETTERS)
        caption.color, caption.use_shadow = INK, False
        caption.location = left / width, (top - self._picture[1] - GAP / 3) / height
        anchor_text(caption, "LEFT", "TOP")
