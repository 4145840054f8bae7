"""Steps, seconds and frames."""

import math
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints

STEPS_PER_SECOND = 24
"""The same at every frame rate, so that the same thing happens at the same second."""
STEP = 1 / STEPS_PER_SECOND


@dataclass(frozen=True)
class Clock:
    """Ties seconds since the first step to the timeline's frames."""

    first_frame: int = 1
    """Where the simulation begins: before the shot does, when there is pre-roll."""
    last_frame: int = 250
    fps: float = 24.0

    @property
    def steps(self) -> int:
        """How many moments are recorded, the first included."""
        return math.ceil(round(self.seconds(self.last_frame) * STEPS_PER_SECOND, 6)) + 1

    @property
    def step_frames(self) -> Floats:
        """The frame of each step, which is seldom a whole one."""
        return self.first_frame + np.arange(self.steps) * STEP * self.fps

    def nearest_steps(self, frames: Floats) -> Ints:
        """The first or the last step, for frames beyond the ends."""
        moments = (frames - self.first_frame) / self.fps * STEPS_PER_SECOND
        return np.clip(np.rint(moments).astype(int), 0, self.steps - 1)

    def seconds(self, frame: float) -> float:
        return (frame - self.first_frame) / self.fps

    def frame(self, seconds: float) -> float:
        return self.first_frame + seconds * self.fps

    def frame_by(self, seconds: float) -> int:
        """The first whole frame that is not before a moment."""
        return math.ceil(round(self.frame(seconds), 6))
