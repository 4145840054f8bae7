"""The ShotList: what filming decides."""

from dataclasses import dataclass
from typing import NamedTuple

from ..world.arrays import Floats
from ..world.messages import Message
from .continuity import Continuity
from .optics import Views
from .vocabulary import Fragment, Placement, Rule, Size

HALFWAY = 0.5


class Tie(NamedTuple):
    """A moment named by a story line, so that it moves when the line does."""

    source: str
    line: int
    actor: str
    words: str
    fraction: float
    """Of the way through the line."""
    seconds: float
    """After that, or before it."""


class Lamp(NamedTuple):
    job: str
    """`Key`, `Fill` or `Rim`."""
    position: Floats
    """By frame of the shot, as is what it points at."""
    target: Floats
    brightness: float
    """At the subject, where the key's is 1."""
    width: float


@dataclass(frozen=True, eq=False)
class Shot:
    first: int
    last: int
    """Frames of the timeline, both included."""
    subject: str
    other: str
    """Whom the subject is filmed with, past or from, if anyone."""
    size: Size
    placement: Placement
    fragment: Fragment
    reason: str
    broken: tuple[Rule, ...] = ()
    ties: tuple[Tie | None, Tie | None] = (None, None)
    """For its first frame, and for the frame after its last."""
    views: Views | None = None
    """The camera on each frame. A list read back from a file leaves it to the cameras there."""
    focus: Floats | None = None
    """The depth of the subject's eyes on each frame."""
    lamps: tuple[Lamp, ...] = ()
    pin: int | None = None
    """Which of the Brief's pins it is."""
    has_pins_camera: bool = False
    shift: int | None = None
    """How many frames later that camera plays, if its keys still serve."""
    digest: str = ""
    """Of all that its camera was judged against. Empty, if the camera has changed since."""
    telling: float = HALFWAY
    """How far through it comes the frame that tells it best."""

    @property
    def frames(self) -> range:
        return range(self.first, self.last + 1)


@dataclass(frozen=True, eq=False)
class ShotList:
    """In order, with no gap and no overlap."""

    shots: tuple[Shot, ...]
    fps: float
    messages: tuple[Message, ...] = ()
    continuity: Continuity | None = None
