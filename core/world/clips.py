"""What a character can play, and how its legs move when it does.

Lengths are metres in the character's own space: X forward, Y left, Z up, and the origin on the
ground beneath it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, Mask, length

NO_CLIP = -1
IDLE, WALK, RUN = "idle", "walk", "run"
GAITS = (IDLE, WALK, RUN)
START, STOP, TURN, STEP_ASIDE = "start", "stop", "turn", "step"
TRANSITIONS = (START, STOP, TURN, STEP_ASIDE)
"""A character may have many of each. Motion matching chooses among them."""
MATCHED = (*GAITS, *TRANSITIONS)
SWIM, SWIM_FAST, FLY, GLIDE = "swim", "swim fast", "fly", "glide"
TAKE_OFF, LAND, HOP = "take off", "land", "hop"
CYCLES_ALOFT = (SWIM, SWIM_FAST, FLY, GLIDE)
STROKES = (*CYCLES_ALOFT, TAKE_OFF, LAND)
"""These follow from how a character moves, whatever it is asked to play."""

# A gait level blends the three gaits: 0 is the idle, 1 the walk and 2 the run.
LEVELS = np.linspace(0.0, 2.0, 9)
PHASES = 64

HIP, KNEE, ANKLE, SOLE = range(4)


@dataclass(frozen=True)
class Clip:
    """One piece of animation. Its phase runs from 0 to 1 over its duration, in seconds."""

    purpose: str
    duration: float
    loops: bool = True
    speed: float = 0.0  # over the ground, in metres a second
    left_contact: float = 0.0  # the phase at which the left foot is halfway through its stance
    is_stock: bool = False  # one of the built-in cast's, which gives way to an action of its name


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The joints that a performance can correct: the hips first, and parents before children."""

    slots: tuple[str, ...]
    parents: Ints
    rest: Floats  # (joints, 3)
    legs: Ints  # (legs, 4): hip, knee, ankle and sole, of those that can be bent
    neutral: Floats | None = None
    """For a humanoid: how each joint at rest is turned from the reference skeleton's."""
    ankle_height: float = 0.0  # of a humanoid's flat foot

    @cached_property
    def lineage(self) -> Floats:
        """By joint, a 1 for itself and for each that carries it."""
        lineage = np.eye(len(self.slots))
        for joint, parent in enumerate(self.parents[1:], 1):
            lineage[joint] += lineage[parent]
        return lineage

    @cached_property
    def leg_length(self) -> float:
        parts = length(np.diff(self.rest[self.legs[:, :SOLE]], axis=1))
        return float(parts.sum(axis=1).max(initial=0))

    def scaled(self, factor: float) -> "Skeleton":
        return replace(self, rest=self.rest * factor, ankle_height=self.ankle_height * factor)


@dataclass(frozen=True, eq=False)
class Strides:
    """The gait cycle at each of LEVELS and PHASES, measured on the blended pose itself."""

    skeleton: Skeleton
    length: Floats  # (levels,): ground covered by one cycle
    joints: Floats  # (levels, phases, joints, 3)
    planted: Mask  # (levels, phases, legs)
    sunk: Floats  # (levels, phases, legs): how far a heel or the tip of a toe is under the floor
    eyes: Floats  # (3,)
    idle_touches_floor: bool = True  # not so of one made from the mean of a walk
    can_crouch: bool = True


@dataclass(frozen=True, eq=False)
class MotionDatabase:
    """Frames of locomotion on the reference skeleton, one to a step, for motion matching.

    Lengths are legs, in the space of the path that each clip takes.
    """

    turns: Floats  # (frames, slots, 4)
    hips: Floats  # (frames, 3)
    feet: Floats  # (frames, 2, 3): of the balls of the feet, with their clearance for height
    foot_speed: Floats  # (frames, 2): over the ground
    planted: Mask  # (frames, 2)
    speed: Floats  # (frames,)
    remaining: Ints  # frames until its clip ends
    features: Floats  # (frames, features): the path ahead, and then the feet


@dataclass(frozen=True, eq=False)
class ClipSet:
    """A character's clips, one to a purpose. With none, it glides."""

    clips: tuple[Clip, ...] = ()
    strides: Strides | None = None
    database: MotionDatabase | None = None

    @property
    def is_person(self) -> bool:
        return self.strides is not None and self.strides.skeleton.neutral is not None

    @property
    def arm_length(self) -> float:
        """From the shoulder to the wrist. Only a humanoid's limits its reach."""
        if not (self.strides and self.is_person):
            return np.inf
        skeleton = self.strides.skeleton
        arm = [skeleton.slots.index(slot) for slot in ("UpperArm.L", "Forearm.L", "Hand.L")]
        return float(length(np.diff(skeleton.rest[arm], axis=0)).sum())

    def clip(self, purpose: str) -> Clip | None:
        return next((clip for clip in self.clips if clip.purpose == purpose), None)

    def has_own(self, purpose: str) -> bool:
        clip = self.clip(purpose)
        return clip is not None and not clip.is_stock

    def index(self, purpose: str) -> int:
        """Where a purpose's clip is in `clips`, or NO_CLIP."""
        purposes = [clip.purpose for clip in self.clips]
        return purposes.index(purpose) if purpose in purposes else NO_CLIP

    def indices(self, purposes: Iterable[str]) -> Ints:
        """The same for several, and then one more, so that NO_CLIP looks up NO_CLIP."""
        return np.array([*map(self.index, purposes), NO_CLIP])

    @property
    def walk_speed(self) -> float:
        return self._speed(WALK)

    @property
    def run_speed(self) -> float:
        return self._speed(RUN)

    def scaled(self, factor: float) -> "ClipSet":
        """The same for a character this many times the size."""
        clips = tuple(replace(clip, speed=clip.speed * factor) for clip in self.clips)
        if self.strides is None:
            return ClipSet(clips)
        strides = replace(
            self.strides,
            skeleton=self.strides.skeleton.scaled(factor),
            length=self.strides.length * factor,
            joints=self.strides.joints * factor,
            sunk=self.strides.sunk * factor,
            eyes=self.strides.eyes * factor,
        )
        return ClipSet(clips, strides, self.database)

    def _speed(self, purpose: str) -> float:
        clip = self.clip(purpose)
        return clip.speed if clip else 0.0
