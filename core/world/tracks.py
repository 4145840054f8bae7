"""How a character gets about, and where it has been."""

from dataclasses import dataclass
from enum import IntFlag

from .arrays import Floats


class Locomotion(IntFlag):
    """The numbers are stored in users' files."""

    WALK = 1
    FLY = 2
    SWIM = 4
    DRIVE = 8
    """Only as a setting. On a Stage, a vehicle is one that walks and has a chassis."""


@dataclass(frozen=True, eq=False)
class Track:
    """Poses that are given, not simulated: one for each step."""

    position: Floats
    heading: Floats
