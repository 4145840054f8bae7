"""What a crowd's members are drawn from, and how they are numbered."""

from dataclasses import dataclass

from .clips import ClipSet
from .riding import Seat
from .vehicles import Chassis

SPAWN_BITS = 24  # of a member's identity, below its crowd's
CLIP_DELAY = 6  # steps from when a member is asked for a clip until it has faded into it


@dataclass(frozen=True, eq=False)
class Model:
    """One of the characters that members are drawn from."""

    radius: float
    height: float
    speed: float
    top_speed: float
    weight: float = 1.0
    clip_set: ClipSet | None = None
    length: float = 0.0
    seats: tuple[Seat, ...] = ()
    chassis: Chassis | None = None
