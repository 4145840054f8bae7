"""Ground that walkers prefer, avoid or are forbidden."""

from dataclasses import dataclass
from enum import IntEnum

from .arrays import Floats, Ints
from .shape_track import ShapeTrack


class Going(IntEnum):
    """The numbers are stored in users' files."""

    ORDINARY = 0
    PREFERRED = 1
    AVOIDED = 2
    FORBIDDEN = 3


@dataclass(frozen=True, eq=False)
class Zone:
    name: str
    triangles: Floats
    going: Ints
    """At each step."""
    is_paint: bool = False
    """Whether the triangles are the very faces walked on, and not a place marked over them."""
    track: ShapeTrack | None = None
    """Its triangles at each step, if they change."""
    is_road: bool = False
    """It lies under the lanes, and gives way to any other setting."""
    is_crossing: bool = False
