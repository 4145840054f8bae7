"""How far each wheel of a vehicle has rolled, and which way it points."""

import numpy as np

from ..world.arrays import Floats, angle_of, direction_of, dot, length, ramp, turned
from ..world.smoothing import smoothed
from ..world.vehicles import Chassis

ROLLING = 1e-3  # metres in a step, below which a wheel keeps the way that it points
STEADYING = 3.0  # steps
WIDEST_ANGLE = np.radians(60)


def wheel_turns(
    position: Floats, heading: Floats, hub: Floats, chassis: Chassis
) -> tuple[Floats, Floats]:
    """By step, in radians: its roll and its steering. The hub is in the vehicle's own space.

    Each points the way that its own hub goes, so the inner wheel steers more, and none slips.
    """
    track = position + turned(hub, heading)
    moves = np.diff(track, axis=0, prepend=track[:1])
    midway = heading - np.diff(heading, prepend=heading[0]) / 2
    own = turned(moves, -midway)
    steering: Floats = np.zeros(len(own))
    rolls = np.flatnonzero(own[:, 0] > ROLLING)
    if len(rolls) and chassis.steers(hub):
        steering = np.interp(np.arange(len(own)), rolls, angle_of(own[rolls]))
        steering = smoothed(steering.clip(-WIDEST_ANGLE, WIDEST_ANGLE), STEADYING)
        # It is measured on the first frame, so it is straight then.
        steering *= ramp(np.arange(len(own), dtype=float), 0, 2 * STEADYING)
    rolled = np.copysign(length(own), dot(own[:, :2], direction_of(steering)))
    return np.cumsum(rolled) / hub[2], steering
