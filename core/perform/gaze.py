"""Turns the eyes, and after them the head, towards what the character attends to."""

from typing import NamedTuple

import numpy as np

from ..world.arrays import UP, Floats, length, smoothstep
from ..world.clock import STEP
from .rotations import LEFT, about, compose, to_vector

LIMITS = np.radians([70.0, 35.0])  # to the side, and up or down
EYE_RANGE = np.radians(30.0)
HEAD_JOINS = 0.35  # of a glance aside, which is mostly the eyes'
GIVE_UP_FROM, GIVE_UP_OVER = np.radians([110.0, 40.0])  # nobody stares at what is behind them
RESPONSE_TIME = 0.09  # seconds, of a critically damped spring
_AGES = np.arange(1, round(10 * RESPONSE_TIME / STEP)) * STEP
_RESPONSE = _AGES * np.exp(-_AGES / RESPONSE_TIME)


class Gaze(NamedTuple):
    """Arrays by step."""

    head: Floats
    """A rotation vector."""
    eyes: Floats
    """Radians to the left and up, in the head."""
    interest: Floats


def gaze_along(sight_line: Floats, glance: Floats) -> Gaze:
    """From the line of sight in the body's axes, or NaN, and the angles of glances from it."""
    line = np.nan_to_num(sight_line)
    yaw = np.arctan2(line[:, 1], line[:, 0])
    pitch = np.arctan2(line[:, 2], length(line[:, :2]))
    interest = 1 - smoothstep((np.abs(yaw) - GIVE_UP_FROM) / GIVE_UP_OVER)
    interest *= np.isfinite(sight_line).all(axis=1)
    wanted = np.column_stack([yaw, pitch])
    goal = np.clip(wanted, -LIMITS, LIMITS) * interest[:, None] + HEAD_JOINS * glance
    yaw, pitch, intent = (
        np.convolve(each, _RESPONSE / _RESPONSE.sum())[: len(each)] for each in (*goal.T, interest)
    )
    # The eyes are there at once, and roll back as the head catches up.
    eyes = wanted * interest[:, None] + glance - np.column_stack([yaw, pitch])
    head = to_vector(compose(about(UP, yaw), about(-LEFT, pitch)))
    return Gaze(head, np.clip(eyes, -EYE_RANGE, EYE_RANGE), intent)
