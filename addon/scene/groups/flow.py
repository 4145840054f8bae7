"""The ground of a crowd that streams along a curve, and rows for members who enter later."""

import math
from typing import Any

import numpy as np

from ....core.world.arrays import (
    Floats,
    distances_along,
    left_of,
    resample,
    shifted,
    unit,
)
from ....core.world.clock import STEP
from ....core.world.groups import NO_TARGET, Plan
from ....core.world.memory import check_memory
from ....core.world.messages import OffbookError
from ...spatial.geometry import curve_line

BYTES_PER_POSE = 32  # the Take, the stored keys, and what is in hand while they are written
NARROWEST = 0.1  # metres
RESERVE = (0.1, 12)  # a share of the count, and a few more, resting between leaving and entering
LONGEST_STAY = 300.0  # seconds for which rows are set aside, after which leavers' rows are reused


def ribbon(curve: Any, scale: float) -> Floats:
    """Triangles along a curve, as wide as its stream."""
    line, width = curve_line(curve, scale), max(curve.offbook.stream_width * scale, NARROWEST)
    if len(line) < 2 or distances_along(line)[-1] < NARROWEST:
        text = f'The crowd "{curve.name}" is a curve with no length. Draw it out along the floor.'
        raise OffbookError(text, curve.name)
    line = resample(line, max(width / 2, 1))
    aside = left_of(unit(np.gradient(line[:, :2], axis=0))) * width / 2
    left, right = shifted(line, aside), shifted(line, -aside)
    halves = (left[:-1], right[:-1], right[1:]), (left[:-1], right[1:], left[1:])
    return np.concatenate([np.stack(corners, axis=1) for corners in halves])


def spare_rows(name: str, plan: Plan, count: int, seconds: float) -> int:
    if not plan.entrances and plan.curve == NO_TARGET:
        return 0
    can_leave = bool(plan.exits) or plan.curve != NO_TARGET
    newcomers = plan.rate * (min(seconds, LONGEST_STAY) if can_leave else seconds)
    spare = math.ceil(newcomers or RESERVE[0] * count) + RESERVE[1]
    needed = (count + spare) * seconds / STEP * BYTES_PER_POSE
    remedy = "Lower its Per Minute, or shorten the frame range."
    check_memory(needed, f'With {spare:,} newcomers, "{name}"', remedy, name)
    return spare
