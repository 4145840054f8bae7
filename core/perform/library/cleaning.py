"""Takes out of a clip what belongs to the recording, and not to the movement.

`poses` is an array by frame of numbers about as large as a quaternion's, for any kind of rig.
"""

from dataclasses import replace

import numpy as np

from ...world.arrays import FLAT, TINY, UP, Floats, angle_of, length
from ...world.clips import IDLE, RUN, TRANSITIONS, WALK
from ...world.clock import STEPS_PER_SECOND
from ...world.interactions import STAND_UP
from ...world.smoothing import smoothed
from ...world.stretches import runs
from ..rotations import LEFT, rotate
from ..skeleton.mapping import Slots, find_slots, is_at_ease, is_symmetrical, trunk_of
from ..skeleton.slots import BODY
from .reference import TOUCHING, Recording, ReferenceMotion, to_reference, with_contacts

PROBED_FRAMES = 6
LEAST_JUMP = 0.25  # in one frame: about 30°, in a quaternion
JUMP_RATIO = 5.0  # to the largest step in the frames that follow
STRIDE_SECONDS = (0.25, 2.0)  # from a bird's run to a stroll
LONGEST_STRIDE = 0.8  # of the clip
SAME_STRIDE = 0.1  # of the swing in between: a loop this smooth repeats within itself
NEARLY_BEST = 1.6  # times the roughness of the best seam
STEADY = 0.75  # of a gait's usual speed
# Lengths are legs.
ON_THE_SPOT = 0.25  # a second
BALL_AHEAD = 0.15  # of the ankle
LEVEL_BACK = 0.85  # a cosine from the vertical
SHORTEST_IDLE = 1.0  # seconds
LOOP_SAMPLES = 48


def opens_with_rest_frame(poses: Floats) -> bool:
    """Whether the pose jumps after the first frame, as from the T-pose that calibrates a take."""
    if len(poses) < PROBED_FRAMES:
        return False
    # Sizes alone, since a quaternion may change its sign and a half turn its direction.
    steps = np.abs(np.diff(np.abs(poses[:PROBED_FRAMES]), axis=0))
    return bool((steps[0] > np.maximum(LEAST_JUMP, JUMP_RATIO * steps[1:].max(axis=0))).sum() > 1)


def best_loop(poses: Floats, seconds: float) -> tuple[int, int] | None:
    """The frames between which a gait makes one smooth stride, unless it is one already."""
    last = len(poses) - 1
    shortest, longest = (round(each / seconds * last) for each in STRIDE_SECONDS)
    choices = []
    for lag in range(max(shortest, 2), min(longest, int(LONGEST_STRIDE * last)) + 1):
        seam = length(poses[lag:] - poses[:-lag])
        # Against the swing in between, or standing still would make the best loop.
        roughness = seam / (length(poses[lag // 2 :][: len(seam)] - poses[:-lag]) + TINY)
        start = int(roughness.argmin())
        choices.append((roughness[start], start, start + lag))
    if not choices:
        return None
    rough = np.array([roughness for roughness, *_ in choices])
    own = length(poses[-1] - poses[0]) / (length(poses - poses[0]).max() + TINY)
    if rough.min() >= max(own, SAME_STRIDE):
        return None
    # Two strides may loop a little better than one, so it takes the first dip that is low enough.
    first = runs(rough <= max(NEARLY_BEST * rough.min(), SAME_STRIDE))[0]
    return min(choices[first.start : first.stop])[1:]


def humanoid_in(recording: Recording) -> Slots | None:
    """By its rest pose or, where that is seated or a jumble, by a pose from its motion."""
    bones, middle = recording.bones, len(recording.heads) // 2
    if (found := find_slots(bones)) and is_at_ease(found[0], bones.heads):
        return found[0]
    heads = recording.heads[middle]
    tails = heads + rotate(recording.turns[middle], bones.tails - bones.heads)
    if not (found := find_slots(replace(bones, heads=heads, tails=tails))):
        return None
    # An animal's rest pose is symmetrical too, but its back is level.
    is_level = abs(trunk_of(found[0], bones.heads)[2]) < LEVEL_BACK
    return None if is_level and is_symmetrical(found[0], bones.heads) else found[0]


def cleaned(recording: Recording, slots: Slots) -> ReferenceMotion:
    """A whole take, a frame to a step, with no rest frame. One made on the spot gets its travel."""
    bones, heads, turns, seconds = recording
    if opens_with_rest_frame(turns.reshape(len(turns), -1)):
        recording = Recording(bones, heads[1:], turns[1:], seconds * (1 - 1 / (len(turns) - 1)))
    motion = _with_travel(to_reference(recording, slots))
    return motion.cut(0, len(motion.hips) - 1, STEPS_PER_SECOND)


def playable(motion: ReferenceMotion, purpose: str) -> ReferenceMotion:
    """The part that a character plays for a purpose, facing forward from the origin."""
    position, heading = motion.path()
    speed = length(np.gradient(position, axis=0)) * motion.rate
    if purpose in (WALK, RUN):
        return _one_stride(motion, speed)
    is_still = (speed < ON_THE_SPOT) & (motion.feet[..., 2] < TOUCHING / 2).all(axis=1)
    is_still &= length(motion.feet - np.median(motion.feet, axis=0)).max(axis=1) < TOUCHING
    if purpose == IDLE and (stills := runs(is_still, shortest=SHORTEST_IDLE * motion.rate)):
        still = max(stills, key=len)
        motion = motion.cut(still.start, still.stop - 1)
        position, heading = motion.path()
    frame = -1 if purpose == STAND_UP else 0
    if purpose not in TRANSITIONS and length(position[-1] - position[0]) > 1:
        return motion.seen_from(position, heading)
    ankles = _ankles(motion)[frame]
    return motion.seen_from(ankles, heading.mean() if purpose == IDLE else heading[frame])


def _ankles(motion: ReferenceMotion) -> Floats:
    """About midway between them, which is where a character stands."""
    feet = motion.turns[:, [BODY.index("Foot.L"), BODY.index("Foot.R")]]
    to_ball = BALL_AHEAD * np.cross(rotate(feet, LEFT), UP)
    return np.asarray((motion.feet - to_ball).mean(axis=1) * FLAT)


def _one_stride(motion: ReferenceMotion, speed: Floats) -> ReferenceMotion:
    steady = max(runs(speed >= STEADY * np.percentile(speed, 75)), key=len)
    if 1 < len(steady) < len(speed):
        motion = motion.cut(steady.start, steady.stop - 1)
    turns = motion.seen_from(*motion.path()).turns[:, : len(BODY)]
    poses = (turns * np.sign(turns[..., :1])).reshape(len(turns), -1)
    first, last = best_loop(poses, motion.seconds) or (0, len(poses) - 1)
    stride = motion.at(np.linspace(first, last, LOOP_SAMPLES + 1), (last - first) / motion.rate)
    travel, position = stride.hips[-1] - stride.hips[0], stride.hips * FLAT
    is_going = length(travel) > ON_THE_SPOT * stride.seconds
    heading = angle_of(travel) if is_going else stride.path()[1].mean()
    middle = position[:-1].mean(axis=0) - travel * FLAT / 2
    return stride.seen_from(middle, np.array(heading))


def _with_travel(motion: ReferenceMotion) -> ReferenceMotion:
    """On the spot, the ground moves as the lower foot does."""
    frames = np.arange(len(motion.hips))
    lower = motion.feet[..., 2].argmin(axis=1)
    velocity = np.gradient(motion.feet * FLAT, axis=0)[frames, lower] * motion.rate
    is_down = motion.feet[frames, lower, 2] < TOUCHING / 2
    ground = np.median(velocity[is_down], axis=0) if is_down.any() else np.zeros(3)
    hips = smoothed(motion.hips * FLAT, motion.rate)
    if length(ground) < ON_THE_SPOT or length(hips - hips[0]).max() > ON_THE_SPOT * motion.seconds:
        return motion
    travel = -ground * (frames / motion.rate)[:, None]
    return with_contacts(
        replace(motion, hips=motion.hips + travel, feet=motion.feet + travel[:, None])
    )
