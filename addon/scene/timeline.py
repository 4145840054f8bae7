"""Samples whatever is keyed by hand, in one pass over the timeline."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...core.world.arrays import Floats
from ...core.world.stage import STEP, Clock
from ...core.world.work import Progress, Work
from .geometry import world_matrix
from .roles import ancestors


def clock_of(scene: Any) -> Clock:
    fps = scene.render.fps / scene.render.fps_base
    first = scene.frame_start - scene.offbook.pre_roll
    return Clock(first, max(scene.frame_end, first + 1), fps)


def may_move(obj: Any) -> bool:
    return any(
        each.animation_data or each.constraints or each.rigid_body
        for each in (obj, *ancestors(obj))
    )


@contextmanager
def at_frame(scene: Any, frame: int) -> Iterator[None]:
    """Go to a frame, and afterwards back to the one that the animator was on."""
    current, subframe = scene.frame_current, scene.frame_subframe
    try:
        scene.frame_set(frame)
        yield
    finally:
        scene.frame_set(current, subframe=subframe)


class Timeline:
    """Collects what is to be watched, and then watches it all at once."""

    def __init__(self, scene: Any, clock: Clock, plays: bool) -> None:
        self._scene, self.clock, self._plays = scene, clock, plays
        self._watched: list[tuple[Callable[[], Any], Floats]] = []

    def watch(self, matrix: Callable[[], Any], moves: bool = True) -> Floats:
        """A matrix or a number at every step. It is today's value until `play` has run."""
        now = np.array(matrix())
        if not (moves and self._plays):
            return np.broadcast_to(now, (self.clock.steps, *now.shape))
        samples = np.repeat(now[None], self.clock.steps, axis=0)
        self._watched.append((matrix, samples))
        return samples

    def follow(self, obj: Any) -> Floats:
        """An object's world matrix at every step."""
        return self.watch(lambda: world_matrix(obj), may_move(obj))

    def play(self) -> Work[None]:
        if not self._watched:
            return
        for step in range(1, self.clock.steps):
            frame = round(self.clock.frame(step * STEP), 5)
            self._scene.frame_set(math.floor(frame), subframe=frame % 1)
            for matrix, samples in self._watched:
                samples[step] = matrix()
            yield Progress("Reading the animation", step / self.clock.steps)
