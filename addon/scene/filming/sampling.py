"""Plays the scene once, and notes where things are a few times a second."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ....core.camera.smoothing import resampled
from ....core.world.arrays import Floats
from ....core.world.stage import Clock
from ....core.world.work import Progress, Work
from ...bake.crowds.records import baked_crowds

LOOKS_A_SECOND, FEWEST_LOOKS = 12.0, 2.0
BODIES_AT_FULL_RATE = 8
FORGETFUL = {"ARMATURE", "CORRECTIVE_SMOOTH", "LATTICE", "MIRROR", "SOLIDIFY", "SUBSURF"}
"""Modifiers that keep nothing from frame to frame, as cloth does."""


class Sampler:
    def __init__(self, scene: Any, clock: Clock, bodies: int) -> None:
        """Many bodies make each frame slow to evaluate, so they are looked at less often."""
        rate = max(LOOKS_A_SECOND * min(BODIES_AT_FULL_RATE / max(bodies, 1), 1), FEWEST_LOOKS)
        self._scene, self._clock = scene, clock
        self._every_frame = np.arange(clock.first_frame, clock.last_frame + 1)
        spaced = self._every_frame[:: max(round(clock.fps / rate), 1)]
        self.frames = np.union1d(spaced, [clock.last_frame])
        self._watched: list[tuple[Callable[[], Any], list[Any]]] = []

    def watch(self, look: Callable[[], Any]) -> list[Any]:
        """The list stays empty until `play` has filled it."""
        self._watched.append((look, []))
        return self._watched[-1][1]

    def play(self, skins: list[Any]) -> Work[None]:
        """`skins` are objects whose shapes nobody will ask for."""
        if not self._watched:
            return
        with _undeformed(self._scene, skins):
            for done, frame in enumerate(self.frames.tolist()):
                self._scene.frame_set(frame)
                for look, samples in self._watched:
                    samples.append(look())
                yield Progress("Watching the action", done / len(self.frames))

    def by_frame(self, samples: Any) -> Floats:
        return self._at(samples, self._every_frame.astype(float))

    def by_step(self, samples: Any) -> Floats:
        return self._at(samples, self._clock.step_frames)

    def _at(self, samples: Any, frames: Floats) -> Floats:
        return resampled(np.array(samples, dtype=float), self.frames.astype(float), frames)


@contextmanager
def _undeformed(scene: Any, skins: list[Any]) -> Iterator[None]:
    """Only bones are looked at, and a crowd's motion is in the Take. Shapes cost the most."""
    carriers = {obj.parent for obj in scene.objects}  # a child may ride on their vertices
    plain = [
        obj
        for obj in skins
        if obj.library is None
        and obj not in carriers
        and {m.type for m in obj.modifiers} <= FORGETFUL
    ]
    shown = [m for obj in (*plain, *baked_crowds(scene)) for m in obj.modifiers if m.show_viewport]
    try:
        for modifier in shown:
            modifier.show_viewport = False
        yield
    finally:
        for modifier in shown:
            modifier.show_viewport = True
