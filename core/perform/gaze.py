"""Turns heads towards what the characters attend to."""

import numpy as np

from ..world.arrays import Floats, approach, length, smoothstep

LIMITS = np.radians([70.0, 35.0])  # to the side, and up or down
GIVE_UP_FROM, GIVE_UP_OVER = np.radians([110.0, 40.0])  # nobody stares at what is behind them
RESPONSE_TIME = 0.15  # seconds
FASTEST = 4.0  # radians a second


def turn_heads(gaze: Floats, sight_line: Floats, dt: float) -> Floats:
    """The next yaw and pitch, given the line from the eyes in the body's space, or NaN."""
    line = np.nan_to_num(sight_line)
    yaw = np.arctan2(line[:, 1], line[:, 0])
    pitch = np.arctan2(line[:, 2], length(line[:, :2]))
    interest = 1 - smoothstep((np.abs(yaw) - GIVE_UP_FROM) / GIVE_UP_OVER)
    interest *= np.isfinite(sight_line).all(axis=1)
    goal = np.clip(np.column_stack([yaw, pitch]), -LIMITS, LIMITS) * interest[:, None]
    eased = gaze + (goal - gaze) * (1 - np.exp(-dt / RESPONSE_TIME))
    return approach(gaze, eased, FASTEST * dt)
