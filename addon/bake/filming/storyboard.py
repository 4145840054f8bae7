"""Pages with a picture and a caption for each shot."""

import math
import re
import shutil
import textwrap
from collections.abc import Iterator
from contextlib import closing
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.camera import Shot
from ....core.camera.vocabulary import Fragment, Placement
from ....core.world.captions import captions_of
from ....core.world.clock import STEP
from ....core.world.saving import Drafts, saving
from ....core.world.spelling import without_number
from ....core.world.stretches import middle
from ....core.world.work import Progress, Work
from ...baked.store import stored_take
from ...scene.timeline import rendered_frames
from ...sequences import add_effect, add_text, anchor_text, strips_of
from .booth import fitted, output_path, render_still, resize
from .clips import Clip, clips_of
from .pictures import Picture, render_pictures
from .sequencer import laid_out

PICTURE, GAP, LETTERS, LINE = 400, 14, 14, 19  # pixels
LETTER_ASPECT = 0.61  # of its height
SHEET_WIDTH = 1700
HEADING_LINES, CAPTION_LINES, MOST_CAPTION_LINES = 2, 4, 10
PER_PAGE = 40  # the sequencer has 128 channels, and each shot takes two
PAPER, INK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0)
FILLS = 0.5  # of a shot
_SPEECH = re.compile(r'(?P<says>[^"\u201c]*?)\s*["\u201c](?P<words>.+)["\u201d]\.?')


class _Panel(NamedTuple):
    picture: Path
    heading: str
    happenings: list[str]


def describe(shot: Shot) -> str:
    how = [shot.size.label.capitalize()]
    how += [] if shot.placement == Placement.FIXED else [shot.placement.label]
    how += [] if shot.fragment == Fragment.STATIC else [shot.fragment.label]
    return ", ".join(how)


def make_storyboard(scene: Any, filepath: str) -> Work[Path]:
    """Of one scene's cut. It returns the first page."""
    path = output_path(filepath, ".png")
    with saving(path) as drafts, laid_out([scene], with_words=False) as edit:
        yield from write_storyboard(edit, drafts, path.name)
    return path


def write_storyboard(edit: Any, drafts: Drafts, name: str) -> Work[None]:
    """The first page has the name, and the others are numbered from 2."""
    clips = clips_of(edit)
    happenings = happenings_in(clips)
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.png") for number in range(len(clips))]
        pictures = list(map(Picture, clips, map(_telling_frame, clips), files))
        with closing(render_pictures(edit, pictures, PICTURE)) as rendering:
            for done in rendering:
                yield Progress("Drawing the storyboard", done / len(clips))
        panels = list(map(_Panel, files, map(_heading, clips), happenings))
        pages = math.ceil(len(panels) / PER_PAGE)
        for page in range(pages):
            yield Progress("Laying out the storyboard", 1)
            sheet, file = _Page(fitted(edit, PICTURE)), Path(folder, "page.png")
            footer = f"{edit.name}, page {page + 1} of {pages}" if pages > 1 else ""
            sheet.draw(panels[page * PER_PAGE :][:PER_PAGE], footer, file)
            place = Path(name).with_stem(f"{Path(name).stem} {page + 1}") if page else Path(name)
            shutil.copyfile(file, drafts.side_file(place))


def happenings_in(clips: list[Clip]) -> list[list[str]]:
    """For each: what a story has anyone do or say in it, or else why it was filmed.

    A deed is told in the shot of its doer that shows most of it, and in any such that it largely
    fills. A speech is told in whichever shots it is heard.
    """
    found: list[list[str]] = [[] for _ in clips]
    for scene in dict.fromkeys(clip.scene for clip in clips):
        places = np.flatnonzero([clip.scene == scene for clip in clips])
        starts, stops = np.array([(clips[k].source.start, clips[k].source.stop) for k in places]).T
        shots = [clips[k].shot for k in places]
        subjects, others = np.array(list(map(_in_the_picture, shots))).T
        for frames, words, doer in _deeds_in(scene):
            shown = np.minimum(stops, frames.stop) - np.maximum(starts, frames.start)
            own = np.where((subjects == doer) | (others == doer), shown, 0)
            shown = own if doer and own.max() > 0 else shown
            is_told = (shown == max(shown.max(), 1)) | (shown > FILLS * (stops - starts))
            for place in places[is_told]:
                found[place].append(words)
    reasons = ([clip.shot.reason] if clip.shot else [] for clip in clips)
    return [own or reason for own, reason in zip(found, reasons, strict=True)]


def _in_the_picture(shot: Shot | None) -> tuple[str, str]:
    if shot is None:
        return "", ""
    return shot.subject, "" if shot.placement == Placement.INTERNAL else shot.other


def _deeds_in(scene: Any) -> Iterator[tuple[range, str, str]]:
    """In order of time, each with its doer, or with none if it is a speech."""
    acted = (each for each in scene.offbook.beats if each.line and each.character)
    deeds = [(each.first, each.last, each.character.name, each.label) for each in acted]
    if take := stored_take(scene):
        for name, start, end, words, _ in take.voice_overs:
            first, last = (take.clock.frame_by(step * STEP) for step in (start, end))
            deeds.append((first, last, name, f'says "{words}"'))
    for first, last, name, label in sorted(deeds, key=itemgetter(0)):
        frames = rendered_frames(scene, range(first, max(last, first + 1)))
        who, deed = without_number(name), label.strip()
        if speech := _SPEECH.fullmatch(deed):  # a long one is told a part at a time
            for words, own in captions_of(speech["words"], frames):
                yield own, f'{who} {speech["says"]} "{words}"', ""
        else:
            yield frames, f"{who} {deed}{'.' * deed[-1:].isalnum()}", name


def _telling_frame(clip: Clip) -> int:
    """Such as that on which a blow lands, unless the edit has trimmed it away."""
    if (shot := clip.shot) is None:
        return middle(clip.source)
    frame = shot.first + round(shot.telling * (shot.last - shot.first))
    return frame if frame in clip.source else middle(clip.source)


def _heading(clip: Clip) -> str:
    heading = f"{clip.name}   {clip.source.start}-{clip.source[-1]}"
    if not clip.shot:
        return heading
    return f"{heading}   {without_number(clip.shot.subject)}: {describe(clip.shot)}"


class _Page:
    """The sequencer lays it out, since that can draw text with no window."""

    def __init__(self, picture: tuple[int, int]) -> None:
        self._picture = picture
        self._cell = max(picture[0], PICTURE * 2 // 3) + GAP

    def draw(self, panels: list[_Panel], footer: str, file: Path) -> None:
        columns = min(SHEET_WIDTH // self._cell, len(panels))
        captions = [self._caption(panel) for panel in panels]
        rows = [captions[first : first + columns] for first in range(0, len(panels), columns)]
        heights = [self._picture[1] + LINE * max(CAPTION_LINES, *map(len, r)) + GAP for r in rows]
        height = sum(heights) + GAP + LINE * bool(footer)
        scene: Any = bpy.data.scenes.new("Offbook Storyboard")
        try:
            resize(scene, columns * self._cell + GAP, height)
            scene.render.dither_intensity = 0
            add_effect(scene, "Paper", "COLOR", 1, range(1, 2)).color = PAPER
            for place, (panel, lines) in enumerate(zip(panels, captions, strict=True)):
                row, column = divmod(place, columns)
                left, top = GAP + column * self._cell, height - GAP - sum(heights[:row])
                self._paste(scene, 2 * place + 2, panel.picture, left, top)
                _write(scene, 2 * place + 3, lines, left, top - self._picture[1] - GAP / 3)
            if footer:
                _write(scene, 2 * len(panels) + 2, [footer], GAP, LINE + GAP / 2)
            render_still(scene, 1, file)
        finally:
            bpy.data.scenes.remove(scene)

    def _caption(self, panel: _Panel) -> list[str]:
        letters = int((self._cell - GAP) / (LETTERS * LETTER_ASPECT))
        lines = textwrap.wrap(panel.heading, letters, max_lines=HEADING_LINES, placeholder="…")
        room = MOST_CAPTION_LINES - len(lines)
        story = " ".join(panel.happenings)
        return lines + textwrap.wrap(story, letters, max_lines=room, placeholder="…")

    def _paste(self, scene: Any, channel: int, picture: Path, left: float, top: float) -> None:
        image = strips_of(scene).new_image(picture.stem, str(picture), channel, 1)
        image.blend_type = "ALPHA_OVER"
        image.transform.offset_x = left + (self._picture[0] - scene.render.resolution_x) / 2
        image.transform.offset_y = top - (self._picture[1] + scene.render.resolution_y) / 2


def _write(scene: Any, channel: int, lines: list[str], left: float, top: float) -> None:
    caption = add_text(scene, "\n".join(lines), channel, range(1, 2), LETTERS)
    caption.color, caption.use_shadow = INK, False
    caption.location = left / scene.render.resolution_x, top / scene.render.resolution_y
    anchor_text(caption, "LEFT", "TOP")
