"""Chooses the blend of idle, walk and run, and advances it by the distance travelled."""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import TINY, Floats, Mask, approach, length, smoothstep
from .clip_tables import WALK_LEVEL, ClipTables

STILL_SPEED = 0.02  # of the walk's speed
STILL_TURN = 0.25  # radians a second
FULL_WALK = 0.5  # of the walk's speed: from here up, none of the idle is left
FASTEST_WALK = 1.35  # of the walk's speed: from here up, the run is blended in
FULL_RUN = 0.85  # of the run's speed
RELUCTANCE = 0.08  # of the speed, to change between a walk and a run
SHUFFLE_LEVEL = 0.55  # how much of the walk shows in steps on the spot
LEVEL_RATE = 3.5  # levels a second
SLOWEST_CADENCE = 0.75  # of the gait's own: slower than this, the steps get shorter instead
TURN_CADENCE = 0.25  # of the walk's, added for each radian a second of a turn on the spot
CLIMB_CADENCE = 1.0  # steps are this much quicker and shorter for each unit of gradient
EASY_STRAIN = 0.12  # of a leg's length
STRAIN_CADENCE = 6.0
QUICKEST_HURRY = 1.5  # cycles a second; any quicker, and a foot is barely seen to stand
GRADIENT_RATE = 3.0  # a second


@dataclass
class Gait:
    """Each character's place in its cycle."""

    level: Floats
    phase: Floats  # in cycles, unwrapped; at whole numbers the left foot is under the body
    cadence: Floats  # cycles a second
    reach: Floats  # the share of the clip's stride that the feet should cover; negative backs up
    gradient: Floats


def choose_level(
    speed: Floats,
    walk: Floats | float,
    run: Floats | float,
    was_running: Mask,
    still: Floats | float = STILL_SPEED,
    blends: Mask | bool = False,
) -> Floats:
    """The gait that suits a steady speed, for single characters and crowds' members alike.

    `walk` and `run` are the clips' own speeds, and `still` the share of the walk's below which it
    stands. Unless it `blends` the two, it changes outright from a walk to a run.
    """
    walking = np.where(speed > still * walk, np.minimum(speed / (FULL_WALK * walk), 1), 0)
    blend_from = FASTEST_WALK * walk
    blend_over = np.maximum(FULL_RUN * run - blend_from, FULL_WALK * walk)
    blended = np.clip((speed - blend_from) / blend_over, 0, 1)
    change_at = np.sqrt(walk * run) * np.where(was_running, 1 - RELUCTANCE, 1 + RELUCTANCE)
    return walking + np.where(blends, blended, speed > change_at) * (walking == 1)


def wanted_level(clip_tables: ClipTables, speed: Floats, was_running: Mask) -> Floats:
    """Of single characters, as far as each has the clips."""
    walk = np.maximum(clip_tables.stride[:, WALK_LEVEL] * _natural_cadence(clip_tables, 1), TINY)
    run = clip_tables.stride[:, -1] * _natural_cadence(clip_tables, 2)
    # Four legs fall in another order at a run, and stiff ones would slide: neither can blend.
    two_legs = clip_tables.has_leg.sum(axis=1) == 2
    level = choose_level(speed, walk, run, was_running, blends=two_legs)
    _, has_walk, has_run = (clip_tables.gaits >= 0).T
    return np.minimum(level, 1 + has_run) * has_walk


def advance(
    clip_tables: ClipTables,
    gait: Gait,
    velocity: Floats,
    turn_rate: Floats,
    unsettled: Mask,
    strain: Floats,
    dt: float,
) -> None:
    """Move on by one step. Velocity is forward, left and up; unsettled feet need another step."""
    speed = length(velocity[:, :2])
    level = wanted_level(clip_tables, speed, gait.level > 1)
    stepping = (level > 0) | (np.abs(turn_rate) > STILL_TURN) | unsettled
    stepping &= clip_tables.gaits[:, 1] >= 0
    level = np.where(stepping, np.maximum(level, SHUFFLE_LEVEL), 0)
    gait.level = approach(gait.level, level, LEVEL_RATE * dt)

    gradient = np.minimum(np.abs(velocity[:, 2]) / np.maximum(speed, TINY), 1) * (level >= 1)
    gait.gradient = approach(gait.gradient, gradient, GRADIENT_RATE * dt)

    # Legs that cannot be bent into shorter steps must keep to the clip's own stride.
    bends = clip_tables.has_leg.any(axis=1)
    stride = np.maximum(clip_tables.stride_at(np.maximum(gait.level, level)), TINY)
    by_distance = speed / stride * (1 + CLIMB_CADENCE * gait.gradient * bends)
    on_the_spot = 1 - smoothstep((level - SHUFFLE_LEVEL) / (1 - SHUFFLE_LEVEL))
    slowest = np.where(bends, SLOWEST_CADENCE, FULL_WALK * on_the_spot)
    slowest += on_the_spot * TURN_CADENCE * (1 + np.abs(turn_rate))
    walk, run = _natural_cadence(clip_tables, 1), _natural_cadence(clip_tables, 2)
    natural = walk + (run - walk) * np.maximum(gait.level - 1, 0) * bends
    cadence = np.maximum(by_distance, slowest * natural)
    # A foot that is being left behind must lift sooner, or the body would lunge to keep it.
    hurried = cadence * (1 + STRAIN_CADENCE * np.maximum(strain - EASY_STRAIN, 0))
    two_legs = clip_tables.has_leg.sum(axis=1) == 2
    cadence = np.maximum(cadence, np.minimum(hurried, QUICKEST_HURRY) * two_legs)

    gait.cadence = cadence * (gait.level > 0)
    backwards = ~bends & (velocity[:, 0] < -np.abs(velocity[:, 1]))
    gait.phase = gait.phase + np.where(backwards, -gait.cadence, gait.cadence) * dt
    covered = np.maximum(cadence * clip_tables.stride_at(gait.level), TINY)
    gait.reach = np.clip(velocity[:, 0] / covered, -1, 1)


def _natural_cadence(clip_tables: ClipTables, gait: int) -> Floats:
    return 1 / clip_tables.duration[np.arange(len(clip_tables)), clip_tables.gaits[:, gait]]
