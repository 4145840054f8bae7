"""Who is on which side, who is fighting whom, and who has fallen or fled."""

from dataclasses import dataclass, field

import numpy as np

from ..motion.bodies import NOBODY
from ..world.arrays import Floats, Ints, Mask
from ..world.groups import Terms

NO_SIDE = -1


@dataclass(eq=False)
class Battle:
    """Of two sides, 0 and 1."""

    terms: Terms = field(default_factory=Terms)
    """As side 0 sees them."""
    began: float = np.inf
    """The second of the first blow."""
    ends: float = np.inf
    loser: int = NO_SIDE
    """It is known from the first blow."""
    driven_from: Floats | None = None
    """What the losers run from."""


class Battles:
    def __init__(self, count: int) -> None:
        self.every: list[Battle] = []
        self.side = np.full(count, NO_SIDE, dtype=np.int16)
        """By row, as are the rest: twice its battle's place in that list, plus 0 or 1."""
        self.has_closed = np.zeros(count, dtype=bool)
        """Its crowd is so near the enemy that it has broken ranks."""
        self.foe, self.partner = np.full((2, count), NOBODY, dtype=np.int32)
        """The nearest enemy, and the one that it has paired off with."""
        self.mark = np.zeros((count, 3), dtype=np.float32)
        """Where it stands to fight its partner."""
        self.is_engaged = np.zeros(count, dtype=bool)
        """It is held on that mark."""
        self.until = np.zeros(count, dtype=np.int32)
        """The step at which its exchange ends, or at which it gives up getting to its mark."""
        self.exchanges = np.zeros(count, dtype=np.int16)
        self.strikes = np.zeros(count, dtype=bool)
        """In this exchange."""
        self.falls_at = np.full(count, -1, dtype=np.int32)
        self.is_beaten, self.has_routed = np.zeros((2, count), dtype=bool)

    def on(self, side: int) -> Mask:
        return self.side == side

    def part(self, rows: Ints) -> None:
        self.partner[rows], self.is_engaged[rows], self.exchanges[rows] = NOBODY, False, 0
