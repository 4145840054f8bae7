"""Where the feet go in a cycle on the spot."""

from dataclasses import dataclass

import numpy as np

from ...core.world.arrays import Floats
from ...core.world.splines import hermite, through

# The higher, the sooner a lifted foot sheds the ground's speed.
SHEDDING = 10


@dataclass(frozen=True)
class Step:
    """What a pair of feet does. Its tables run from 0 to 1 in stance, and on to 2 in the swing."""

    foot: str
    lift: dict[float, float]  # metres above the floor
    pitch: dict[float, float]  # degrees, heel up
    lands: tuple[float, float] = (0.0, 0.5)  # left and right, as shares of the cycle
    behind: float = 0.0  # metres from where the foot rests to the middle of its stance
    inward: float = 0.0  # metres toward the middle line


@dataclass(frozen=True)
class Gait:
    stride: float  # metres of ground in a cycle
    stance: float  # the share of the cycle that a foot is down
    steps: tuple[Step, ...]
    follow_through: float = 1.0  # how much of the ground's speed a foot carries into its swing


def left_foot_path(gait: Gait, step: Step, since_landing: Floats) -> tuple[Floats, Floats]:
    """A foot's moves and turns, at times given as shares of the cycle."""
    phase = since_landing % 1
    planted = phase < gait.stance
    swing = (phase - gait.stance) / (1 - gait.stance)
    table_time = np.where(planted, phase / gait.stance, 1 + swing)

    reach = gait.stride * gait.stance / 2
    ground_slope = gait.stride * (1 - gait.stance)
    kept_slope = ground_slope * gait.follow_through
    swinging = hermite(reach, kept_slope, -reach, kept_slope, swing)
    # The rest of the ground's speed lasts only an instant, so a foot never scuffs as it lands.
    near_floor: Floats = swing * (1 - swing) ** SHEDDING - (1 - swing) * swing**SHEDDING
    swinging += (ground_slope - kept_slope) * near_floor

    moves = np.zeros((len(phase), 3))
    moves[:, 0] = -step.inward
    moves[:, 1] = step.behind + np.where(planted, gait.stride * phase - reach, swinging)
    moves[:, 2:] = through(list(step.lift), list(step.lift.values()), table_time)
    turns = np.zeros((len(phase), 3))
    turns[:, :1] = through(list(step.pitch), list(step.pitch.values()), table_time)
    return moves, turns
