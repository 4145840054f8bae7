"""A stretch of a shot in which a simulated character follows the animator's own keys."""

from dataclasses import dataclass

from .arrays import Floats


@dataclass(frozen=True, eq=False)
class HandRange:
    first: int
    """The step at which it begins."""
    blend: int
    """Steps before and after it, over which the two motions are mixed."""
    position: Floats
    """Of the feet, at each of its steps."""
    heading: Floats

    @property
    def last(self) -> int:
        return self.first + len(self.position) - 1
