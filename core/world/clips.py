"""What a character can play, and how its legs move when it does.

Lengths are metres in the character's own space: X forward, Y left, Z up, and the origin on the
ground beneath it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats, Ints, Mask

NO_CLIP = -1
IDLE, WALK, RUN = "idle", "walk", "run"
GAITS = (IDLE, WALK, RUN)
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


@dataclass(frozen=True, eq=False)
class Strides:
    """The gait cycle at each of LEVELS and PHASES, measured on the blended pose itself.

    Only legs that can be bent to put a foot elsewhere are listed.
    """

    length: Floats  # (levels,): ground covered by one cycle
    joints: Floats  # (levels, phases, legs, 4, 3): hip, knee, ankle and sole
    planted: Mask  # (levels, phases, legs)
    leg_axes: Floats  # (levels, phases, legs, 3, 3, 3): thigh, shin and foot
    neck_axes: Floats  # (levels, phases, bones, 3, 3): the bones that turn the head
    eyes: Floats  # (3,)
    idle_touches_floor: bool = True  # not so of one made from the mean of a walk

    @property
    def legs(self) -> int:
        return int(self.planted.shape[2])


@dataclass(frozen=True, eq=False)
class ClipSet:
    """A character's clips, one to a purpose. With none, it glides."""

    clips: tuple[Clip, ...] = ()
    strides: Strides | None = None

    def clip(self, purpose: str) -> Clip | None:
        return next((clip for clip in self.clips if clip.purpose == purpose), None)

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
            length=self.strides.length * factor,
            joints=self.strides.joints * factor,
            eyes=self.strides.eyes * factor,
        )
        return ClipSet(clips, strides)

    def _speed(self, purpose: str) -> float:
        clip = self.clip(purpose)
        return clip.speed if clip else 0.0
