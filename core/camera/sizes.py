"""What each shot size means for a creature of any shape, as the frame's height in metres."""

import numpy as np

from ..world.arrays import Floats
from .figures import Build
from .vocabulary import Size

CLOSE_HEADS = 2.2  # head heights from the bottom of a close-up to its top
CLOSE_HEADS_ACROSS = 1.7
FULL_HEIGHTS, FULL_LENGTHS = 1.4, 1.3
LEAST_RANGE = 2.0  # from a close-up to a full shot, even of a creature that is all head
EXTREME_CLOSE = 0.42  # of a close-up
BETWEEN = (0.28, 0.56)  # of the way from a close-up to a full shot, in octaves
LONG, EXTREME_LONG = 2.0, 5.0  # full shots


def fields_of(build: Build, aspect: float) -> Floats:
    """For each Size."""
    close = max(CLOSE_HEADS * build.head_height, CLOSE_HEADS_ACROSS * build.head_length / aspect)
    full = max(
        FULL_HEIGHTS * build.height, FULL_LENGTHS * build.length / aspect, LEAST_RANGE * close
    )
    between = [close * (full / close) ** share for share in BETWEEN]
    return np.array(
        [EXTREME_CLOSE * close, close, *between, full, LONG * full, EXTREME_LONG * full]
    )


def size_of(field: float, fields: Floats) -> Size:
    return Size(int(np.abs(np.log(fields / max(field, 1e-6))).argmin()))


def widest_close(fields: Floats) -> float:
    """Up to here a shot is of a face."""
    return float(np.sqrt(fields[Size.MEDIUM_CLOSE_UP] * fields[Size.MEDIUM_SHOT]))


def widest_medium(fields: Floats) -> float:
    """Up to here a shot is composed on the eyes, and beyond it on the whole body."""
    return float(np.sqrt(fields[Size.MEDIUM_SHOT] * fields[Size.FULL_SHOT]))
