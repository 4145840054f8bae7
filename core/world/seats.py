"""The seats that a crowd's members have to themselves."""

from dataclasses import dataclass, replace
from functools import cached_property
from zlib import crc32

from .arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Seats:
    """Its arrays are by seat."""

    hips: Floats
    """On the seat's surface."""
    heading: Floats
    owner: Ints
    """Its place in `names`."""
    names: tuple[str, ...] = ()
    """Of the objects that the seats were found in."""

    def __len__(self) -> int:
        return len(self.hips)

    def __getitem__(self, chosen: Ints) -> "Seats":
        return replace(
            self, hips=self.hips[chosen], heading=self.heading[chosen], owner=self.owner[chosen]
        )

    @cached_property
    def digest(self) -> int:
        return crc32(self.hips.tobytes() + self.heading.tobytes())
