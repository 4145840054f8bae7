"""Gives a member the performance of a single character, as bends laid over its shared poses."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...world.arrays import UP, Floats, Ints, angle_of, ramp, smoothstep
from ...world.clips import ANKLE, HIP, SOLE, ClipSet, Strides
from ...world.packing import BLOCK
from ...world.smoothing import smoothed
from ..gait_tables import look_up
from ..individuality import Individual
from ..legs import Targets, crouch
from ..path import Ground
from ..performer import Correction, Cues, perform
from ..posing import pose
from ..posture import Posture
from ..rotations import FORWARD, LEFT, about, compose, from_vector, rotate, to_vector
from .cages import segments_of
from .pose_cache import Library
from .troupe import Trace

LEAD = 24  # steps that are performed before and after a close-up, and not shown
HANDOVER, BEAT_EVERY = 2 * BLOCK, 6
"""Steps at each end, in which it keeps time with its shared cycle, and each foot crosses over to
that in its next swing."""
SHIFTS_STANDING = (
    0.003  # of the rate at which a swinging foot does, so that one who stands does too
)
AFOOT_EASE = 1.5  # steps
STANDING = (0.7, 0.88)  # of its hips' usual height, between which its legs come to bear it
STEPS_IN_A_TURN, MOST_STEPS = 1024, 2047
"""A bend's turn is stored in whole steps of a radian, with its shift as the fraction."""
SHIFTS_IN_A_STEP = 4096


class Repertoire(NamedTuple):
    """What a troupe's members are bent from."""

    clip_set: ClipSet
    library: Library
    joints: Floats
    """By pose."""
    gaits: Ints
    """By mood: the cycles in which it rests, walks and runs."""
    stiff: Ints
    """The joints that are left as they are, since they hold something."""


class Bent(NamedTuple):
    """By step."""

    mixes: Floats
    """Two poses, and the share of the second."""
    turns: Floats
    """By segment: a rotation vector, about the origin."""
    places: Floats
    """Of each segment's joint, before it is bent."""
    moves: Floats

    def packed(self, finest: float) -> Floats:
        """By step and segment, one number for each axis. Shifts go in steps of `finest`."""
        turns = np.rint(self.turns * STEPS_IN_A_TURN).clip(-MOST_STEPS, MOST_STEPS)
        shifts = (
            self.places + self.moves - rotate(from_vector(turns / STEPS_IN_A_TURN), self.places)
        )
        return np.asarray(
            turns + np.rint(shifts / finest).clip(-MOST_STEPS, MOST_STEPS) / SHIFTS_IN_A_STEP
        )


class _Shares(NamedTuple):
    """By step, from 0 to 1. The last two are by leg too."""

    afoot: Floats
    """It stands idle or walks, and plays no other clip."""
    bears: Floats
    body: Floats
    """Of the performance, against the shared cycle."""
    feet: Floats
    is_down: Floats


def bend(
    own: Repertoire,
    steps: range,
    cues: Cues,
    trace: Trace,
    who: Individual,
    size: float,
    ground: Ground | None,
) -> Bent | None:
    """The cues and the trace are the member's for the whole Take. None if it never stands."""
    strides, last = own.clip_set.strides, len(trace.cycle) - 1
    assert strides is not None
    window = slice(max(steps.start - LEAD, 0), steps.stop + LEAD)
    shown = slice(steps.start - window.start, steps.stop - window.start)
    trace = trace.at(window)
    standing = _standing_mixes(own, trace)
    bears = ramp(_joints(own, standing)[:, 0, 2] / strides.joints[0, 0, 0, 2], *STANDING)
    if not bears[shown].any():
        return None

    ends = [
        (end - window.start, way) for end, way in ((steps[0], 1), (steps[-1], -1)) if 0 < end < last
    ]
    beats = {end + way * k for end, way in ends for k in range(0, HANDOVER + 1, BEAT_EVERY)}
    beats |= {step - window.start for step, _ in cues.in_step if step in steps}
    beats &= set(range(len(trace.cycle)))
    in_step = tuple((k, float(trace.phase[k])) for k in sorted(beats) if trace.level[k] > 0)
    arrays = {
        name: each[window] for name, each in vars(cues).items() if isinstance(each, np.ndarray)
    }
    clip_set = replace(own.clip_set, database=None).scaled(size)  # no snapshot shows its matches
    performance = perform(clip_set, replace(cues, in_step=in_step, **arrays), who, ground)
    assert performance.correction is not None
    wanted = _at_whole_steps(performance.correction, size)

    afoot = smoothed(1.0 * np.isfinite(trace.level), AFOOT_EASE).clip(0, 1).round(3)
    mixes = _with_gait(own, standing, wanted.level * afoot, wanted.phase, trace.mood)
    joints = _joints(own, mixes)
    level = np.maximum(wanted.level, 1)
    is_down = np.where(
        wanted.level[:, None] > 0, look_up(1.0 * strides.planted, level, wanted.phase), 1
    )
    own_share = smoothstep(_handed_over(np.ones((len(level), 1)), ends, BLOCK)[:, 0])
    feet = _handed_over(np.maximum(1 - is_down, SHIFTS_STANDING), ends, HANDOVER)
    posture = _fitted(
        strides, joints, wanted, _Shares(afoot, bears, own_share, feet, is_down), own.stiff
    )
    pitch = about(-LEFT, performance.pitch * bears * own_share)[:, None]
    moves = rotate(pitch, joints + posture.moves(strides.skeleton, joints)) - joints
    turns, kept = to_vector(compose(pitch, posture.turns)), (shown, segments_of(strides.skeleton))
    return Bent(mixes[shown], turns[kept], joints[kept], moves[kept])


def _handed_over(freedom: Floats, ends: list[tuple[int, int]], steps: int) -> Floats:
    """By step and column: 0 at some ends, rising inwards to 1 as fast as it is free to."""
    share = np.ones_like(freedom)
    for end, way in ends:
        free = freedom[end::way][:steps]
        inwards = share[end::way][:steps]
        inwards[:] = np.minimum(inwards, (np.cumsum(free, axis=0) - free) / free.sum(axis=0))
    return share


def _at_whole_steps(correction: Correction, size: float) -> Correction:
    """And at the model's own size."""
    whole, posture = correction.steps % 1 == 0, correction.posture
    posture = Posture(posture.shift[whole] / size, posture.turns[whole].astype(float))
    level, phase = correction.level[whole], correction.phase[whole]
    return Correction(correction.steps[whole], posture, level, phase, None)


def _standing_mixes(own: Repertoire, trace: Trace) -> Floats:
    """What it shows but for its steps."""
    cycle = np.where(trace.level > 0, own.gaits[trace.mood, 0], trace.cycle)
    return np.column_stack(own.library.around(cycle, trace.phase))


def _with_gait(
    own: Repertoire, standing: Floats, level: Floats, phase: Floats, mood: Ints
) -> Floats:
    def nearest(before: Floats | Ints, after: Floats | Ints, share: Floats) -> Floats:
        return np.where(share < 1 / 2, before, after)

    walk, run = (nearest(*own.library.around(own.gaits[mood, gait], phase)) for gait in (1, 2))
    walking = np.column_stack([nearest(*standing.T), walk, level])
    running = np.column_stack([walk, run, level - 1])
    return np.select([level[:, None] > 1, level[:, None] > 0], [running, walking], standing)


def _joints(own: Repertoire, mixes: Floats) -> Floats:
    before, after = (own.joints[mixes[:, end].astype(int)] for end in range(2))
    return np.asarray(before + (after - before) * mixes[:, 2, None, None])


def _fitted(
    strides: Strides, joints: Floats, wanted: Correction, shares: _Shares, stiff: Ints
) -> Posture:
    """The performance was made for the rig's own blend of its gaits, and this is for the mixes.

    In any other clip, the feet only rise or sink to the ground.
    """
    skeleton, posture = strides.skeleton, wanted.posture
    gait, soles = look_up(strides.joints, wanted.level, wanted.phase), skeleton.legs[:, SOLE]
    moves = posture.moves(skeleton, gait)
    walks, body, feet = shares.afoot[:, None], shares.body[:, None], shares.feet
    stands = (1 - walks) * shares.bears[:, None]
    stepping = walks * np.minimum(wanted.level, 1)[:, None]
    shift = (posture.shift * (walks + stands * UP) + (gait - joints)[:, 0] * stepping) * body
    off = (gait + moves - joints)[:, soles] * walks[..., None] + moves[:, soles] * UP * stands[
        ..., None
    ]
    toes = rotate(posture.turns[:, skeleton.legs[:, ANKLE]], FORWARD)
    targets = Targets(
        joints[:, soles] + off * feet[..., None],
        angle_of(toes) * walks * feet,
        np.arcsin(toes[..., 2].clip(-1, 1)) * (walks + stands) * feet,
        shares.is_down * (walks + stands),
    )
    if strides.can_crouch:
        legs = joints[:, skeleton.legs]
        hips = legs[:, :, HIP] + shift[:, None]
        shift = shift - np.outer(crouch(legs, hips, targets, skeleton.leg_length), UP) * body
    turns = np.linalg.inv(skeleton.lineage) @ to_vector(posture.turns) * (walks * body)[..., None]
    turns[:, stiff] = turns[:, skeleton.legs] = 0
    return pose(strides, joints, targets, shift, turns)
