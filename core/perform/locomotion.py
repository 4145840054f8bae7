"""Plans how a character walks a path: its steps, and then where its feet must be."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..world.arrays import TINY, UP, Floats, Mask, direction_of, shortest_turn, smoothstep
from ..world.clips import ANKLE, SOLE, ClipSet, Strides
from ..world.clock import STEP
from ..world.smoothing import smoothed
from ..world.stretches import mask_of
from ..world.walks import Walk
from .feet import Swings, place_feet
from .footprints import HEEL, MOST_TILT, ground_near
from .gait_tables import GaitTables, at_level, look_up
from .individuality import OUTWARD, Individual
from .legs import Targets
from .library.reference import flat_foot
from .matching.search import Matched, match
from .path import Ground, Path
from .rotations import body_axes
from .stairs import tread_times
from .stepping import Steps, time_steps

SHORT_STEP = 0.5  # of the clip's stride: shorter steps land nearer to the idle's stance
LONGEST_STEP = 1.15
SIDESTEP = 0.22  # seconds of its speed to the side by which each foot is set wider
PITCH_EASE = 3.0  # steps, so that stairs read as one slope and not as a series of jolts
OFF_THE_STAIRS = 20  # steps before and after a flight, in which it walks as on stairs


@dataclass(frozen=True, eq=False)
class Locomotion:
    """At each step of a Path."""

    steps: Steps
    matched: Matched | None
    joints: Floats
    """As the clips have them, in the body's space."""
    targets: Targets | None
    pitch: Floats
    """Of a body on more than two legs: radians, nose up, about the ground point."""


def plan_locomotion(
    clip_set: ClipSet,
    path: Path,
    who: Individual,
    manner: Walk,
    ground: Ground | None,
    in_step: Sequence[tuple[int, float]] = (),
) -> Locomotion:
    strides = clip_set.strides
    assert strides is not None
    skeleton, tables, count = strides.skeleton, GaitTables.of(strides), len(path.heading)
    flights = []
    if ground is not None and len(skeleton.legs) == 2:
        flights = tread_times(path, ground, skeleton.leg_length)
    stairs = [
        range(int(each[0]) - OFF_THE_STAIRS, int(each[-1]) + OFF_THE_STAIRS) for each in flights
    ]
    on_stairs, matched = mask_of(stairs, count), None
    if clip_set.database and clip_set.is_person:
        # Every other manner has a pace of its own, and steps that only the cycle can make.
        is_plain = np.isclose(manner.pace, 1)
        may_match = ~on_stairs & path.is_afoot & is_plain
        matched = match(clip_set.database, skeleton, path, may_match)
    pacing = np.asarray(manner.stride), np.asarray(manner.limp)
    steps = time_steps(clip_set, tables, path, pacing, flights, matched, who.phase, in_step)
    joints = blended_joints(strides, steps.level, steps.phase, matched)
    pitch = _pitch(strides, path, ground)
    if not len(skeleton.legs):
        return Locomotion(steps, matched, joints, None, pitch)

    axes, soles = body_axes(path.heading, pitch), joints[:, skeleton.legs[:, SOLE]]
    floor = at_level(tables.floor, steps.level)
    speed = look_up(tables.foot_speed, np.maximum(steps.level, 1), steps.phase)
    paced, is_standing = _paced(strides, path, steps, soles), steps.is_standing.astype(float)
    sunk, toes_out = look_up(strides.sunk, steps.level, steps.phase), 0.0
    if matched:
        share = matched.influence[:, None]
        floor = floor + (flat_foot(skeleton)[1] - floor) * share
        paced, sunk = paced + (soles - paced) * share[..., None], sunk * (1 - share)
        speed = speed + (matched.foot_speed * skeleton.leg_length - speed) * share
        is_standing *= matched.influence == 0
    toes_up, raised = _heel_strike(strides, joints, on_stairs)
    clearance = soles[..., 2] - floor + sunk - raised
    if clip_set.is_person:
        aside, toes_out = who.stance(manner)
        paced[..., 1] += aside * skeleton.leg_length * np.minimum(steps.level, 1)[:, None]
        clearance = clearance + _extra_lift(manner, steps) * skeleton.leg_length
    free = (path.position[:, None] + paced @ axes.swapaxes(1, 2))[..., :2]
    swings = Swings(free, np.maximum(clearance, 0), speed, steps.planted, is_standing)
    feet = place_feet(path, swings, skeleton.leg_length, ground)
    sole = (feet.place + floor[..., None] * UP - path.position[:, None]) @ axes
    twist = np.zeros_like(feet.yaw)
    if len(skeleton.legs) == 2:
        twist = feet.yaw - path.heading[:, None] + toes_out * OUTWARD
    targets = Targets(sole, twist, feet.slope - pitch[:, None] - toes_up, feet.bearing)
    return Locomotion(steps, matched, joints, targets, pitch)


def blended_joints(
    strides: Strides, level: Floats, phase: Floats, matched: Matched | None
) -> Floats:
    joints, skeleton = look_up(strides.joints, level, phase), strides.skeleton
    if matched is None:
        return joints
    own = skeleton.rest + matched.posture.moves(skeleton, skeleton.rest)
    return joints + (own - joints) * matched.influence[:, None, None]


def _paced(strides: Strides, path: Path, steps: Steps, soles: Floats) -> Floats:
    """The cycle's soles, with its stride cut to the ground that each cycle really covers."""
    stance = strides.joints[0, 0, strides.skeleton.legs[:, SOLE]]
    covered = np.abs(np.gradient(steps.phase)) / STEP * at_level(strides.length, steps.level)
    reach = np.minimum(np.abs(path.velocity[:, 0]) / np.maximum(covered, TINY), LONGEST_STEP)
    shares = np.column_stack([reach, np.minimum(reach / SHORT_STEP, 1), np.ones_like(reach)])
    paced = stance + (soles - stance) * shares[:, None]
    paced[..., 1] += SIDESTEP * np.abs(path.velocity[:, 1:2]) * np.sign(stance[:, 1])
    return np.asarray(paced)


def _heel_strike(strides: Strides, joints: Floats, on_stairs: Mask) -> tuple[Floats, Floats]:
    """On stairs a foot lands flat. This is the angle to take out, and what it adds in height."""
    legs = strides.skeleton.legs
    feet = [
        each[..., legs[:, SOLE], :] - each[..., legs[:, ANKLE], :]
        for each in (joints, strides.joints[0, 0])
    ]
    now, flat = (np.arctan2(each[..., 2], each[..., 0]) for each in feet)
    angle = (
        np.maximum(shortest_turn(now - flat), 0) * smoothed(1.0 * on_stairs, PITCH_EASE)[:, None]
    )
    return angle, np.sin(angle) * -HEEL * strides.skeleton.leg_length


def _extra_lift(manner: Walk, steps: Steps) -> Floats:
    if not np.any(manner.lift):
        return np.zeros(1)
    swinging = smoothstep(2 * smoothed(1.0 - steps.planted, 2) - 1)
    return np.asarray(manner.lift)[:, None] * swinging


def _pitch(strides: Strides, path: Path, ground: Ground | None) -> Floats:
    skeleton = strides.skeleton
    if ground is None or len(skeleton.legs) <= 2:
        return np.zeros(len(path.heading))
    forward = strides.joints[0, 0, skeleton.legs[:, SOLE], 0]
    ends = np.array([forward.min(), forward.max()])
    spots = path.position[:, None, :2] + ends[:, None] * direction_of(path.heading)[:, None]
    rear, front = ground_near(ground, spots, path.position, skeleton.leg_length).T
    pitch = np.clip(np.arctan2(front - rear, np.ptp(ends)), -MOST_TILT, MOST_TILT)
    return smoothed(pitch * path.is_afoot, PITCH_EASE).round(6)
