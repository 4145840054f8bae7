"""The whole of a climb, or of a ride on an escalator, worked out as it begins."""

from typing import NamedTuple

import numpy as np

from ...motion.bodies import Bodies
from ...nav.transit.ladders import Ladder
from ...world.arrays import Floats, angle_of, length, shifted, shortest_turn, smoothstep
from ...world.clock import STEP
from ...world.escalators import Escalator
from ...world.riding import CLIMB_DOWN, CLIMB_RISE, CLIMB_SECONDS, CLIMB_UP
from ...world.stage import ADULT_HEIGHT

STEPPING = 26  # steps to get on, or off
ARMS_LENGTH = 0.17  # of a climber's height, from the rungs


class Passage(NamedTuple):
    stop: int
    start: int
    position: Floats
    """By step from its start."""
    heading: Floats
    purpose: str
    """Of the clip that it plays while it is on, if any."""

    def gone_at(self, step: int) -> float:
        """How far it is from where it began."""
        return float(length(self.position[step - self.start] - self.position[0]))

    @property
    def carried(self) -> range:
        return range(self.start + STEPPING, self.start + len(self.position) - STEPPING)


def climb(bodies: Bodies, row: int, ladder: Ladder, goes_up: bool) -> tuple[Floats, Floats, str]:
    """It faces the ladder either way."""
    size, way = bodies.height[row] / ADULT_HEIGHT, 1 if goes_up else -1
    ends = shifted(ladder.ends, ladder.outward * ARMS_LENGTH * bodies.height[row])[::way]
    steps = round(np.ptp(ends[:, 2]) / (CLIMB_RISE * size) * CLIMB_SECONDS / STEP)
    track, at_rest = np.linspace(ends[0], ends[1], steps + 1), np.zeros(3)
    position = _on_and_off(bodies, row, track, at_rest, ladder.stops[::way][1], at_rest)
    heading = _turning(bodies, row, float(angle_of(-ladder.outward)), len(position))
    return position, heading, CLIMB_UP if goes_up else CLIMB_DOWN


def ride(
    bodies: Bodies, row: int, escalator: Escalator, end: Floats, step: int
) -> tuple[Floats, Floats, str] | None:
    """None until a tread is about to be there."""
    if (track := escalator.ride_from(step + STEPPING)) is None:
        return None
    onward = np.append((end - track[-1])[:2] / STEPPING / STEP, 0)
    position = _on_and_off(bodies, row, track, escalator.velocity * (1, 1, 0), end, onward)
    return position, _turning(bodies, row, float(angle_of(escalator.velocity)), len(position)), ""


def _on_and_off(
    bodies: Bodies, row: int, track: Floats, pace: Floats, end: Floats, onward: Floats
) -> Floats:
    here, velocity = bodies.position[row], np.append(bodies.velocity[row], 0)
    on, off = _eased(here, velocity, track[0], pace), _eased(track[-1], pace, end, onward)
    return np.vstack([on[:-1], track, off[1:]])


def _eased(start: Floats, first: Floats, end: Floats, last: Floats) -> Floats:
    """Hermite's curve between two points, with a velocity at each."""
    share, seconds = np.linspace(0, 1, STEPPING + 1)[:, None], STEPPING * STEP
    bulge = share * (1 - share) * seconds * (first * (1 - share) - last * share)
    return start + (end - start) * smoothstep(share) + bulge


def _turning(bodies: Bodies, row: int, heading: float, steps: int) -> Floats:
    share = smoothstep(np.minimum(np.arange(steps) / STEPPING, 1))
    return np.asarray(bodies.heading[row] + shortest_turn(heading - bodies.heading[row]) * share)
