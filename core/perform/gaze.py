"""Turns a head towards what the character attends to."""

import numpy as np

from ..world.arrays import UP, Floats, length, smoothstep
from ..world.clock import STEP
from .rotations import LEFT, about, compose, to_vector

LIMITS = np.radians([70.0, 35.0])  # to the side, and up or down
GIVE_UP_FROM, GIVE_UP_OVER = np.radians([110.0, 40.0])  # nobody stares at what is behind them
RESPONSE_TIME = 0.09  # seconds, of a critically damped spring
_AGES = np.arange(1, round(10 * RESPONSE_TIME / STEP)) * STEP
_RESPONSE = _AGES * np.exp(-_AGES / RESPONSE_TIME)


def turn_head(sight_line: Floats) -> tuple[Floats, Floats]:
    """At each step, a rotation vector and how intent it is, from the line of sight or NaN."""
    line = np.nan_to_num(sight_line)
    yaw = np.arctan2(line[:, 1], line[:, 0])
    pitch = np.arctan2(line[:, 2], length(line[:, :2]))
    interest = 1 - smoothstep((np.abs(yaw) - GIVE_UP_FROM) / GIVE_UP_OVER)
    interest *= np.isfinite(sight_line).all(axis=1)
    goal = np.clip(np.column_stack([yaw, pitch]), -LIMITS, LIMITS) * interest[:, None]
    yaw, pitch, interest = (
        np.convolve(each, _RESPONSE / _RESPONSE.sum())[: len(each)] for each in (*goal.T, interest)
    )
    return to_vector(compose(about(UP, yaw), about(-LEFT, pitch))), interest
