"""Plays the scene once, and notes where things are a few times a second."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ....core.world.arrays import Floats
from ....core.world.clock import STEP, Clock
from ....core.world.smoothing import resampled
from ....core.world.work import Progress, Work
from ..animated import Animated
from ..timeline import run_up
from ..undeformed import undeformed

SAMPLES_A_SECOND, FEWEST_LOOKS = 12.0, 2.0
BODIES_AT_FULL_RATE = 8


class Sampler:
    def __init__(self, scene: Any, clock: Clock, bodies: int) -> None:
        """Many bodies make each frame slow to evaluate, so they are looked at less often."""
        rate = max(SAMPLES_A_SECOND * min(BODIES_AT_FULL_RATE / max(bodies, 1), 1), FEWEST_LOOKS)
        self._scene, self._clock = scene, clock
        self._every_frame = np.arange(clock.first_frame, clock.last_frame + 1)
        spaced = self._every_frame[:: max(round(clock.fps / rate), 1)]
        self.frames = np.union1d(spaced, [clock.last_frame])
        self._watched: list[tuple[Callable[[], Any], list[Any]]] = []

    def watch(self, look: Callable[[], Any]) -> list[Any]:
        """The list stays empty until `play` has filled it."""
        self._watched.append((look, []))
        return self._watched[-1][1]

    @property
    def moment(self) -> float:
        """Of the frame that is being looked at, in steps."""
        return self._clock.seconds(self._scene.frame_current) / STEP

    def play(self, skins: list[Any], animated: Animated, refresh: Callable[[], None]) -> Work[None]:
        """`skins` are objects whose shapes nobody will ask for."""
        if not self._watched:
            return
        wanted = set(self.frames.tolist())
        # Physics cannot skip a frame.
        frames = self.frames if animated.simulated_from is None else self._every_frame
        with undeformed(self._scene, skins):
            yield from run_up(self._scene, animated, self._clock.first_frame)
            for done, frame in enumerate(frames.tolist()):
                self._scene.frame_set(frame)
                refresh()
                for look, samples in self._watched if frame in wanted else ():
                    samples.append(look())
                yield Progress("Watching the action", done / len(frames))

    def by_frame(self, samples: Any) -> Floats:
        return self._at(samples, self._every_frame.astype(float))

    def by_step(self, samples: Any) -> Floats:
        return self._at(samples, self._clock.step_frames)

    def _at(self, samples: Any, frames: Floats) -> Floats:
        return resampled(np.array(samples, dtype=float), self.frames.astype(float), frames)
