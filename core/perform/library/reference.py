"""Motion on the reference skeleton, and the retargeting of it from and to any humanoid."""

import io
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...world.arrays import FLAT, UP, Floats, Mask, angle_of, length, unit
from ...world.clips import ANKLE, HIP, SOLE, Skeleton
from ...world.smoothing import at_frames, smoothed
from ...world.stretches import mask_of, runs
from ..posture import Posture
from ..rotations import LEFT, about, compose, inverse, rotate
from ..skeleton.calibration import calibrate
from ..skeleton.mapping import Slots
from ..skeleton.slots import BODY, LEG, PARENTS, SIDES, nearest
from ..skeleton.tree import Bones

FLOOR_PERCENTILE = 3
# Lengths are legs.
TOUCHING = 0.035
PLANTED_SPEED, PLANTED_SHARE = 0.3, 0.25  # a second, and of the hips' speed besides
BRIEFEST = 0.07  # seconds for which a foot is down, or up
STEADY_PATH, STEADY_FACING = 0.22, 0.2  # seconds over which the sway of a stride evens out


class Recording(NamedTuple):
    """A skeleton in motion, at even times from its first moment to its last, with Z up."""

    bones: Bones
    """At rest."""
    heads: Floats  # (frames, bones, 3)
    turns: Floats  # (frames, bones, 4), from rest
    seconds: float


@dataclass(frozen=True, eq=False)
class ReferenceMotion:
    """Arrays by frame, from the first moment to the last. Lengths are legs."""

    seconds: float
    slots: tuple[str, ...]
    """All of the body's, and then whichever of the face's and the fingers' it moves."""
    turns: Floats
    hips: Floats
    """Midway between the hip joints, above the level of a flat foot's ankle."""
    feet: Floats
    """(frames, 2, 3): the balls of the feet, with the clearance of the whole foot for height."""
    planted: Mask
    is_seated: bool = False
    """It rests on its hips and not on its feet, and those keep their standing height."""

    @property
    def rate(self) -> float:
        return (len(self.hips) - 1) / self.seconds

    def path(self) -> tuple[Floats, Floats]:
        """The way that it goes over the ground and the way that it faces, without their sway."""
        left = rotate(self.turns[:, [BODY.index("Hips"), BODY.index("Chest")]], LEFT).sum(axis=1)
        heading = smoothed(np.unwrap(angle_of(left)) - np.pi / 2, STEADY_FACING * self.rate)
        return smoothed(self.hips * FLAT, STEADY_PATH * self.rate), heading

    def seen_from(self, position: Floats, heading: Floats) -> "ReferenceMotion":
        """In the space of one place and heading, or of one for each frame."""
        turn = about(UP, -np.broadcast_to(heading, len(self.hips)))
        return replace(
            self,
            turns=compose(turn[:, None], self.turns),
            hips=rotate(turn, self.hips - position),
            feet=rotate(turn[:, None], self.feet - position[..., None, :]),
        )

    def at(self, frames: Floats, seconds: float) -> "ReferenceMotion":
        turns = unit(at_frames(self.turns * _signs(self.turns), frames))
        hips, feet = at_frames(self.hips, frames), at_frames(self.feet, frames)
        planted = self.planted[frames.round().astype(int)]
        return ReferenceMotion(seconds, self.slots, turns, hips, feet, planted)

    def cut(self, first: float, last: float, rate: float | None = None) -> "ReferenceMotion":
        """Between two frames, and perhaps at another rate."""
        seconds = (last - first) / self.rate
        count = max(round(seconds * (rate or self.rate)), 1)
        return self.at(np.linspace(first, last, count + 1), seconds)

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = vars(self) | {"turns": self.turns.astype(np.float16)}
        file = io.BytesIO()
        np.savez_compressed(file, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "ReferenceMotion":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            seconds, slots = float(arrays["seconds"]), tuple(arrays["slots"].tolist())
            turns = unit(arrays["turns"].astype(float))
            return cls(seconds, slots, turns, arrays["hips"], arrays["feet"], arrays["planted"])


def to_reference(recording: Recording, slots: Slots) -> ReferenceMotion:
    bones, heads = recording.bones, recording.heads
    neutral = calibrate(slots, bones.heads, recording.turns)
    names = tuple(slot for slot in PARENTS if slot in BODY or slot in slots)
    own = [nearest(slot, slots) for slot in names]
    turns = compose(
        recording.turns[:, [slots[s] for s in own]], np.array([neutral[s] for s in own])
    )
    legs = np.array([[slots[slot] for slot in _leg(side, slots)] for side in SIDES])
    joints = heads[:, legs] / length(np.diff(bones.heads[legs[0, :SOLE]], axis=0)).sum()
    floors = np.percentile(joints[:, :, ANKLE:, 2].min(axis=1), FLOOR_PERCENTILE, axis=0)
    feet = joints[:, :, SOLE].copy()
    feet[..., 2] = np.maximum((joints[:, :, ANKLE:, 2] - floors).min(axis=2), 0)
    hips = joints[:, :, HIP].mean(axis=1) - UP * floors[0]
    motion = ReferenceMotion(recording.seconds, names, turns, hips, feet, feet[..., 2] < TOUCHING)
    return with_contacts(motion)


def with_contacts(motion: ReferenceMotion) -> ReferenceMotion:
    """A foot is planted while it is low, and slow beside the body."""
    rate, briefest = motion.rate, BRIEFEST * motion.rate
    speed = length(np.gradient(motion.feet[..., :2], axis=0)) * rate
    allowed = PLANTED_SPEED + PLANTED_SHARE * length(np.gradient(motion.hips, axis=0)) * rate
    down = (motion.feet[..., 2] < 2 * TOUCHING) & (speed < allowed[:, None])
    planted = [mask_of(runs(foot, briefest, briefest), len(foot)) for foot in down.T]
    return replace(motion, planted=np.column_stack(planted))


def retarget(motion: ReferenceMotion, skeleton: Skeleton) -> Posture:
    """The change from a humanoid's rest that plays a motion, in the motion's own space.

    The hips rise or sink until the lower foot is as far off the floor as it was recorded.
    """
    assert skeleton.neutral is not None
    upright = inverse(skeleton.neutral)
    shared = [(joint, slot) for joint, slot in enumerate(skeleton.slots) if slot in motion.slots]
    turned = compose(
        motion.turns[:, [motion.slots.index(slot) for _, slot in shared]],
        upright[[joint for joint, _ in shared]],
    )
    turns = {slot: turned[:, column] for column, (_, slot) in enumerate(shared)}
    posture = Posture.of(skeleton, np.zeros_like(motion.hips), turns)
    legs = (skeleton.rest + posture.moves(skeleton, skeleton.rest))[:, skeleton.legs]
    shift = motion.hips * skeleton.leg_length - legs[:, :, HIP].mean(axis=1)
    clearance = (legs[:, :, ANKLE:, 2] - flat_foot(skeleton)).min(axis=(1, 2))
    shift[:, 2] = motion.feet[..., 2].min(axis=1) * skeleton.leg_length - clearance
    shift[:, 2] *= not motion.is_seated
    return replace(posture, shift=shift)


def flat_foot(skeleton: Skeleton) -> Floats:
    """The heights of its ankle and its sole."""
    assert skeleton.neutral is not None
    ankle, sole = skeleton.legs[0, ANKLE:]
    foot = rotate(inverse(skeleton.neutral[ankle]), skeleton.rest[sole] - skeleton.rest[ankle])
    return skeleton.ankle_height + np.array([0, foot[2]])


def humanoid_skeleton(
    rest: dict[str, Floats], neutral: dict[str, Floats], floor: float
) -> Skeleton:
    slots = tuple(slot for slot in PARENTS if slot in rest)
    parents = [-1, *(slots.index(nearest(PARENTS[slot], slots)) for slot in slots[1:])]
    legs = [[slots.index(slot) for slot in _leg(side, rest)] for side in SIDES]
    joints, turns = (np.array([each[slot] for slot in slots]) for each in (rest, neutral))
    return Skeleton(slots, np.array(parents), joints, np.array(legs), turns, floor)


def _leg(side: str, present: Slots | dict[str, Floats]) -> list[str]:
    return [nearest(f"{part}.{side}", present) for part in (*LEG, "Toe")]


def _signs(turns: Floats) -> Floats:
    """Those that keep each quaternion on the same side as the one before."""
    flips = np.where((turns[1:] * turns[:-1]).sum(axis=-1, keepdims=True) < 0, -1, 1)
    return np.cumprod(np.concatenate([np.ones_like(flips[:1]), flips]), axis=0)
