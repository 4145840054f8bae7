"""Where the lanes and their blocks are in one Timeline, in pixels."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from .lanes import Block, Lane, lanes_of

# Pixels, at the interface's own scale.
RULER, SCROLLBAR = 23, 12
ROW = (13, 22)  # the least and the most
GRIP = 6
THINNEST = 5


class Grip(Enum):
    START = auto()
    WHOLE = auto()
    END = auto()


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


class Hit(NamedTuple):
    lane: Lane
    block: Block
    grip: Grip


def is_shown(context: Any) -> bool:
    space, settings = context.space_data, context.scene.offbook
    is_timeline = space is not None and getattr(space, "mode", "") == "TIMELINE"
    return bool(is_timeline and settings.show_beats and settings.beats)


class Sheet:
    """Where there is no room for all lanes, those of selected characters come first."""

    def __init__(self, context: Any) -> None:
        region, self.scale = context.region, context.preferences.system.ui_scale
        self._view = region.view2d
        self.box = Box(0, SCROLLBAR * self.scale, region.width, region.height - RULER * self.scale)
        lanes, room = lanes_of(context.scene), self.box.top - self.box.bottom
        least, most = (each * self.scale for each in ROW)
        self.row = min(max(room / max(sum(lane.rows for lane in lanes), 1), least), most)
        shown, spare = set(), round(room / self.row, 3)
        for lane in sorted(lanes, key=lambda lane: not _is_selected(context, lane)):
            if (spare := spare - lane.rows) >= 0:
                shown.add(lane.name)
        self.lanes = [lane for lane in lanes if lane.name in shown]
        self.hidden = len(lanes) - len(self.lanes)

    def x_of(self, frame: float) -> float:
        return float(self._view.view_to_region(frame, 0, clip=False)[0])

    def frame_at(self, x: float) -> float:
        return float(self._view.region_to_view(x, 0)[0])

    def bands(self) -> Iterator[tuple[Lane, Box]]:
        top = self.box.top
        for lane in self.lanes:
            yield lane, Box(0, top - lane.rows * self.row, self.box.right, top)
            top -= lane.rows * self.row

    def box_of(self, block: Block, band: Box) -> Box:
        left, top = self.x_of(block.first), band.top - block.level * self.row
        right = max(self.x_of(block.last) - 1, left + THINNEST * self.scale)
        return Box(left, top - self.row + 1, right, top - 1)

    def hit(self, x: float, y: float) -> Hit | None:
        for lane, band in self.bands():
            for block in lane.blocks if band.holds(x, y) else ():
                if (box := self.box_of(block, band)).holds(x, y):
                    edge = min(GRIP * self.scale, (box.right - box.left) / 4)
                    grip = Grip.START if x < box.left + edge else Grip.WHOLE
                    return Hit(lane, block, Grip.END if x > box.right - edge else grip)
        return None


def _is_selected(context: Any, lane: Lane) -> bool:
    return lane.character in context.view_layer.objects.selected[:]
