"""Draws the lanes in the Timeline."""

from typing import Any, ClassVar

import blf
import bpy
import numpy as np

from ..baking import Running
from ..viewport import Colour, Drawing, draw, shape
from .lanes import Block, Lane, beats_in
from .sheet import Box, Sheet, is_shown

GROUND: Colour = (0.15, 0.15, 0.15, 1.0)
STRIPE: Colour = (0.19, 0.19, 0.19, 1.0)
NAME_TAG: Colour = (0.08, 0.08, 0.08, 0.85)
SHOT: Colour = (0.42, 0.36, 0.50, 1.0)
LINE: Colour = (0.22, 0.42, 0.62, 1.0)
GOAL: Colour = (0.24, 0.48, 0.36, 1.0)
CHOSEN: Colour = (0.34, 0.34, 0.34, 1.0)
PICKED: Colour = (0.85, 0.50, 0.12, 1.0)
FOLLOWS: Colour = (0.58, 0.44, 0.24, 1.0)
PIN: Colour = (1.0, 0.85, 0.3, 1.0)
WAIT: Colour = (0.62, 0.62, 0.62, 1.0)
WORDS: Colour = (1.0, 1.0, 1.0, 1.0)
FONT = 0
LETTERS = 11  # pixels high, as are the next
MARGIN, PIN_HEIGHT = 4, 2
FEWEST_LETTERS = 3


class Dragged:
    """Where blocks are drawn while one is dragged, and until that is baked."""

    beats: ClassVar[dict[int, tuple[int, int]]] = {}
    shots: ClassVar[dict[int, tuple[int, int]]] = {}
    reason = ""
    is_held = False

    @classmethod
    def forget(cls) -> None:
        cls.beats, cls.shots, cls.reason = {}, {}, ""


class _Painter:
    """It gathers the boxes of each colour, since a draw call for each would be slow."""

    def __init__(self, context: Any) -> None:
        self._scene, self._sheet = context.scene, Sheet(context)
        self._beats = beats_in(context.scene)
        self._pinned = {note.beat for note in context.scene.offbook.notes if note.enabled} - {""}
        self._boxes: dict[Colour, list[Box]] = {}
        self._words: list[tuple[str, Box, Colour]] = []
        blf.size(FONT, min(LETTERS * self._sheet.scale, self._sheet.row - MARGIN / 2))

    def paint(self) -> None:
        sheet = self._sheet
        self._fill(sheet.box._replace(bottom=0), GROUND)
        for _, band in list(sheet.bands())[::2]:
            self._fill(band, STRIPE)
        for lane, band in sheet.bands():
            for block in lane.blocks:
                self._block(lane, block, band)
        self._flush()
        for lane, band in sheet.bands():
            self._tag(lane.name, 0, band.top)
        more = f"{sheet.hidden} more: select a character, or make the Timeline taller"
        if words := Dragged.reason or (more if sheet.hidden else ""):
            self._tag(
                words, sheet.box.right / 2 - self._width(words) / 2, sheet.box.bottom + sheet.row
            )
        self._flush()

    def _block(self, lane: Lane, block: Block, band: Box) -> None:
        moved = (Dragged.shots if lane.character is None else Dragged.beats).get(block.place)
        shown = block._replace(first=moved[0], last=moved[1]) if moved else block
        box = self._sheet.box_of(shown, band)
        if block.wait and not moved:
            wait = box._replace(left=self._sheet.x_of(block.waits_from))
            self._fill(Box(wait.left, box.bottom, box.left, box.bottom + 1), WAIT)
            self._words.append((f"waits {block.wait}", wait._replace(right=box.left), WAIT))
        self._fill(box, self._colour(lane, block, bool(moved)))
        self._words.append((block.label, box, WORDS))
        if lane.character is not None and self._beats[block.place].key in self._pinned:
            self._fill(box._replace(bottom=box.top - PIN_HEIGHT * self._sheet.scale), PIN)

    def _colour(self, lane: Lane, block: Block, is_moved: bool) -> Colour:
        if lane.character is None:
            return FOLLOWS if is_moved else SHOT
        if block.place == self._scene.offbook.active_beat:
            return PICKED
        beat = self._beats[block.place]
        return FOLLOWS if is_moved else LINE if beat.line else GOAL if beat.key else CHOSEN

    def _tag(self, words: str, left: float, top: float) -> None:
        box = Box(left, top - self._sheet.row, left + self._width(words), top)
        self._fill(box, NAME_TAG)
        self._words.append((words, box, WORDS))

    def _width(self, words: str) -> float:
        return _size_of(words)[0] + 2 * MARGIN * self._sheet.scale

    def _fill(self, box: Box, colour: Colour) -> None:
        self._boxes.setdefault(colour, []).append(box)

    def _flush(self) -> None:
        corners = np.array([(0, 1), (2, 1), (2, 3), (0, 1), (2, 3), (0, 3)])
        shapes = []
        for colour in sorted(self._boxes, key=lambda colour: colour == PIN):
            flat = np.array(self._boxes[colour])[:, corners]
            shapes.append(shape("TRIS", np.pad(flat, ((0, 0), (0, 0), (0, 1))), colour))
        draw(shapes, in_front=True)
        for words, box, colour in self._words:
            self._write(words, box, colour)
        self._boxes, self._words = {}, []

    def _write(self, words: str, box: Box, colour: Colour) -> None:
        """As much as fits in the part of a box that is in view."""
        left, right = max(box.left, 0), min(box.right, self._sheet.box.right)
        width, margin = self._width(words), MARGIN * self._sheet.scale
        if width > right - left + 1:
            letters = int(len(words) * (right - left - 2 * margin) / (width - 2 * margin)) - 2
            if letters < FEWEST_LETTERS:
                return
            words = words[:letters] + "\u2026"
        blf.color(FONT, *colour)
        rise = (box.top - box.bottom - _size_of("x")[1]) / 2
        blf.position(FONT, round(left + margin), round(box.bottom + rise - 1), 0)
        blf.draw(FONT, words)


def _size_of(words: str) -> tuple[float, float]:
    size: Any = blf.dimensions(FONT, words)
    return size[0], size[1]


def _paint() -> None:
    if not Dragged.is_held and Running.is_idle():
        Dragged.forget()
    if is_shown(bpy.context):
        _Painter(bpy.context).paint()


TIMELINE = Drawing(_paint, in_pixels=True, space="SpaceDopeSheetEditor")


def draw_toggle(header: Any, context: Any) -> None:
    if context.space_data.mode == "TIMELINE" and context.scene.offbook.beats:
        header.layout.prop(context.scene.offbook, "show_beats", toggle=True, icon="NLA")
