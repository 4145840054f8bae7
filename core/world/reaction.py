"""How long people take to notice something."""

import numpy as np

from .arrays import Ints
from .chance import draw

QUICKEST, SLOWEST = 4, 14  # steps


def reaction_times(seed: int, identities: Ints, step: int) -> Ints:
    """In steps. Some are always slower than others, and none is as quick every time."""
    own = draw(seed, identities, "reaction")
    now = draw(seed, identities, "reaction now", turn=max(step, 0))
    return np.rint(np.interp((own + now)[:, 0], (0, 2), (QUICKEST, SLOWEST))).astype(int)
