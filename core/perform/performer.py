"""Works out one character's performance, on arrays over a whole Take."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..acting.attitudes import felt_walk
from ..world.arrays import Floats, Ints, Mask, unit
from ..world.clips import GAITS, IDLE, NO_CLIP, SOLE, WALK, ClipSet, Strides
from ..world.clock import STEP
from ..world.interactions import SIT
from ..world.smoothing import at_frames
from ..world.walks import PLAIN, Walk
from .gait import natural_paces
from .gait_tables import gait_weights
from .gaze import gaze_along
from .gestures import play
from .individuality import Individual, carriage
from .legs import Targets
from .locomotion import Locomotion, blended_joints, plan_locomotion
from .matching.search import Matched
from .memo import digest_of
from .path import MARGIN, Ground, Path, padded
from .posing import climbing_lean, faded, hips_shift, pose, weight_shift
from .posture import Posture
from .rotations import LEFT, body_axes

PACE_SPREAD = 0.16  # so that copies who begin a clip together drift apart
IDLE_DRIFT, IDLE_DRIFT_SECONDS = 0.35, 4.7  # of a person's idle's pace, so that it never repeats
SHOT = slice(MARGIN, -MARGIN)


QUICK_STEPS = 0.1  # of a cycle in one step, as when a small dog hurries


@dataclass(frozen=True)
class Cues:
    """What a character does, at each step."""

    position: Floats  # the ground beneath it
    heading: Floats  # radians, unwrapped, counter-clockwise from +X
    attention: Floats | None = None  # a point to look at, or NaN
    gesture: Ints | None = None  # a clip to play over the gait (`ClipSet.index`), or NO_CLIP
    rate: Floats | None = None  # how many times its own pace that clip plays at
    aloft: Mask | None = None  # its gait stands idle, and its feet are left alone
    walk: Ints | None = None  # its manner, as a place in WALKS
    felt: Floats | None = None  # the strength of each of FEELINGS
    eyes: Floats | None = None  # where they are, if not where its gait has its head
    glance: Floats | None = None  # radians to the left of what it looks at, and above
    in_step: tuple[
        tuple[int, float], ...
    ] = ()  # steps, each with the phase that its gait must have


@dataclass(frozen=True, eq=False)
class Correction:
    """What is laid over the clips."""

    steps: Floats
    """At which it is given: every one, and some that lie between two."""
    posture: Posture
    """In the body's space."""
    level: Floats
    phase: Floats
    matched: Matched | None


@dataclass(frozen=True, eq=False)
class Performance:
    """Arrays by step."""

    weights: Floats  # (steps, clips): they sum to 1
    phases: Floats  # (steps, clips): unwrapped
    pitch: Floats  # radians, nose up, about the ground point: for the caller to put on the root
    correction: Correction | None = None
    eyes: Floats | None = None  # (steps, 2): radians to the left and up, in the head

    @cached_property
    def digest(self) -> str:
        return digest_of(self)


def perform(clip_set: ClipSet, cues: Cues, who: Individual, ground: Ground | None) -> Performance:
    steps, chance = len(cues.heading), who.phase
    aloft = _or_filled(cues.aloft, steps, False)
    asked, rate = _or_filled(cues.gesture, steps, NO_CLIP), _or_filled(cues.rate, steps, 1.0)
    begins_seated = asked[0] != NO_CLIP and clip_set.clips[asked[0]].purpose == SIT
    weights, phases = play(clip_set, asked, rate, chance if aloft[0] or begins_seated else None)
    share = np.maximum(1 - weights.sum(axis=1), 0).round(6)
    if idle := clip_set.clip(IDLE):
        pace = np.full(steps, 1 + PACE_SPREAD * (chance - 0.5))
        if clip_set.is_person:
            pace += IDLE_DRIFT * who.amount * who.drift("idle", steps, IDLE_DRIFT_SECONDS)
        weights[:, clip_set.index(IDLE)] = share
        phases[:, clip_set.index(IDLE)] = chance + np.cumsum(pace) * STEP / idle.duration
    strides = clip_set.strides
    if strides is None:
        return Performance(weights, phases, np.zeros(steps))

    walk = clip_set.clip(WALK)
    (speed, _), (cadence, _) = natural_paces(clip_set)
    path = Path.of(cues.position, cues.heading, aloft | (walk is None), speed, speed / cadence)
    manner = Walk(*np.tile(Walk(), (len(path.heading), 1)).T)
    if clip_set.is_person:
        manner = who.manner(padded(_or_filled(cues.walk, steps, PLAIN)))
        if cues.felt is not None and cues.felt.any():
            manner = Walk(*felt_walk(np.array(manner).T, padded(cues.felt)).T)
    plan = plan_locomotion(clip_set, path, who, manner, ground, cues.in_step)
    for purpose, weight in zip(GAITS, gait_weights(plan.steps.level[SHOT]).T, strict=True):
        if clip := clip_set.clip(purpose):
            weights[:, clip_set.index(purpose)] = weight * share
            if purpose != IDLE:
                phases[:, clip_set.index(purpose)] = plan.steps.phase[SHOT] + clip.left_contact

    attention = padded(_or_filled(cues.attention, (steps, 3), np.nan))
    axes = body_axes(path.heading, plan.pitch)
    origin = path.position + axes @ strides.eyes if cues.eyes is None else padded(cues.eyes)
    line = np.einsum("nij,ni->nj", axes, attention - origin)
    gaze, eyes, interest = gaze_along(line, padded(_or_filled(cues.glance, (steps, 2), 0.0)))
    share = padded(share * (~aloft | (walk is None)))
    shift, turns = weight_shift(plan, path, speed), np.zeros_like(plan.joints)
    skeleton = strides.skeleton
    if clip_set.is_person:
        gait = np.minimum(plan.steps.level, 1), plan.steps.phase, 1 - interest
        own, degrees = carriage(who, manner, skeleton, plan.joints, gait)
        shift, turns = shift + own * skeleton.leg_length, np.radians(degrees)
        turns[:, 0] += np.outer(climbing_lean(path), LEFT)
    if plan.targets:
        soles = plan.joints[:, skeleton.legs[:, SOLE]]
        plan = replace(plan, targets=faded(plan.targets, soles, share))
    turns *= share[:, None, None]
    shift = hips_shift(strides, plan, shift * share[:, None], turns)
    neck = [joint for joint, slot in enumerate(skeleton.slots) if slot in ("Neck", "Head")]
    turns[:, neck] += gaze[:, None] / max(len(neck), 1)
    correction = _correction(strides, plan, shift, turns, share)
    return Performance(weights, phases, plan.pitch[SHOT], correction, eyes[SHOT])


def _correction(
    strides: Strides, plan: Locomotion, shift: Floats, turns: Floats, share: Floats
) -> Correction:
    """A running leg moves so far in a step that, between two keys, its foot would dip and slide."""
    is_quick = np.abs(np.gradient(plan.steps.phase))[SHOT] > QUICK_STEPS
    is_running = ((plan.steps.level[SHOT] > 1) | is_quick) & (plan.targets is not None)
    halves = np.flatnonzero(is_running[1:] | is_running[:-1]) + 1 / 2
    steps = np.union1d(np.arange(len(is_running)), halves)

    def sampled(values: Floats) -> Floats:
        return at_frames(values, MARGIN + steps) if len(halves) else values[SHOT]

    level, phase, matched = sampled(plan.steps.level), sampled(plan.steps.phase), plan.matched
    if matched:
        posture = Posture(sampled(matched.posture.shift), unit(sampled(matched.posture.turns)))
        matched = replace(matched, influence=sampled(matched.influence * share), posture=posture)
    joints = blended_joints(strides, level, phase, matched) if len(halves) else plan.joints[SHOT]
    targets = plan.targets and Targets(*map(sampled, plan.targets))
    posture = pose(strides, joints, targets, sampled(shift), sampled(turns))
    compact = Posture(posture.shift, posture.turns.astype(np.float32))
    return Correction(steps, compact, level, phase, matched)


def _or_filled(given: NDArray[Any] | None, shape: Any, value: float) -> NDArray[Any]:
    return np.full(shape, value) if given is None else given
