"""Chooses the blend of idle, walk and run over a whole path, and how fast its cycle goes."""

import numpy as np

from ..world.arrays import TINY, Floats, Mask, length, smoothstep
from ..world.clips import RUN, WALK, ClipSet
from ..world.clock import STEP
from ..world.smoothing import dilated, smoothed
from .gait_tables import at_level
from .path import ASIDE_EFFORT, STILL_SPEED, Path

FULL_WALK = 0.5  # of the walk's speed: from here up, none of the idle is left
FASTEST_WALK = 1.35  # of the walk's speed: from here up, the run is blended in
FULL_RUN = 0.85  # of the run's speed
RELUCTANCE = 0.08  # of the speed, to change between a walk and a run
SHUFFLE_LEVEL = 0.55  # how much of the walk shows in steps on the spot
SLOWEST_CADENCE = 0.8  # of the gait's own: slower than this, the steps get shorter instead
TURN_CADENCE = 0.14  # of the walk's, added for each radian a second of turning
FORESIGHT = 5  # steps: the feet quicken this long before the body does, and slow as long after
TURNING = 1.0  # radians a second, at which drifting backwards is only part of a turn
EASE = 2.0  # steps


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


def natural_paces(clip_set: ClipSet) -> tuple[Floats, Floats]:
    """The speeds of its walk and its run, and their cycles a second. It must have strides."""
    walk = clip_set.clip(WALK) or clip_set.clips[0]
    assert clip_set.strides
    cadence = 1 / np.array([walk.duration, (clip_set.clip(RUN) or walk).duration])
    strides = at_level(clip_set.strides.length, np.array([1.0, 2.0]))
    return np.maximum(strides * cadence, TINY), cadence


def stepping_level(clip_set: ClipSet, path: Path) -> Floats:
    """At each step, the level that it would have if it were on the move."""
    assert clip_set.strides
    (walk, run), legs = natural_paces(clip_set)[0], len(clip_set.strides.skeleton.legs)
    # Four legs fall in another order at a run, and stiff ones would slide: neither can blend.
    keeping, taking = (
        choose_level(path.speed, walk, run, np.array(was_running), blends=legs == 2)
        for was_running in (True, False)
    )
    steps = np.arange(len(keeping))
    last_clear = np.maximum.accumulate(np.where(keeping == taking, steps, 0))
    level = np.where(taking[last_clear] > 1, keeping, taking)
    return np.clip(level, SHUFFLE_LEVEL, 1 + (clip_set.clip(RUN) is not None))


def cycle_phase(clip_set: ClipSet, path: Path, level: Floats, stride: Floats) -> Floats:
    """Cycles from the first step. `stride` is what the clips' own is multiplied by."""
    assert clip_set.strides
    walk, run = natural_paces(clip_set)[1]
    covered = np.maximum(at_level(clip_set.strides.length, level), TINY)
    on_the_spot = 1 - smoothstep((level - SHUFFLE_LEVEL) / (1 - SHUFFLE_LEVEL))
    turning = TURN_CADENCE * dilated(np.abs(path.turn_rate), FORESIGHT)
    if len(clip_set.strides.skeleton.legs):
        natural = walk + (run - walk) * np.maximum(level - 1, 0)
        covered = at_level(clip_set.strides.length, np.maximum(level, 1)) * stride
        effective = length(path.velocity[:, :2] * (1, ASIDE_EFFORT))
        by_distance = dilated(effective / np.maximum(covered, TINY), FORESIGHT)
        cadence = smoothed(np.maximum(by_distance, (SLOWEST_CADENCE + turning) * natural), EASE)
    else:  # legs that cannot be bent into shorter steps must keep to the clip's own stride
        cadence = np.maximum(path.speed / covered, on_the_spot * (SHUFFLE_LEVEL + turning) * walk)
    return np.cumsum(cadence * direction(path)) * STEP


def direction(path: Path) -> Floats:
    """1 forwards, and -1 backwards. One who stands is about to go as it next does."""
    steps = np.flatnonzero(path.is_moving)
    if not len(steps):
        return np.ones(len(path.heading))
    forward, left, _ = smoothed(path.velocity, FORESIGHT).T
    is_back = (forward < -np.abs(left)) & (np.abs(path.turn_rate) < TURNING)
    nearest = np.interp(np.arange(len(forward)), steps, is_back[steps].astype(float))
    return np.where(nearest > 1 / 2, -1.0, 1.0)
