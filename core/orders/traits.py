"""Asks about verbs by what they declare, so that nothing else need name them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..world.arrays import Mask
from .order import HOME, Order
from .verb import Ends, Gaze, Verb
from .verbs import VERBS
from .verbs.go_to import GO_TO


def where(declares: Callable[[Verb], bool]) -> Mask:
    """By a verb's number."""
    return np.array(
        [number in VERBS and declares(VERBS[number]) for number in range(max(VERBS) + 1)]
    )


def going_to(target: int = HOME, **details: Any) -> Order:
    """For a guide, which sends characters to a point and says no more."""
    return Order(GO_TO.number, target, **details)


INTERACTS = where(lambda verb: verb.interaction is not None)
STAYS_PUT = where(lambda verb: verb.stays_put)
HUNTS = where(lambda verb: verb.ends == Ends.ON_A_CATCH)
ESCAPES = where(lambda verb: verb.gaze == Gaze.OVER_THE_SHOULDER)
