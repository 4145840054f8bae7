"""Samples whatever is animated, in one pass over the timeline.

Frames are those that keys and markers are on. With Time Stretching, the frames that are rendered,
and the scene's frame range, are counted differently.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.camera import Shot
from ...core.world.arrays import Floats
from ...core.world.clock import STEP, Clock
from ...core.world.deformation import Looks
from ...core.world.shape_track import ShapeTrack
from ...core.world.work import Progress, Work
from ..cast.timing import frame_rate_of
from ..spatial.geometry import world_matrix
from .animated import Animated
from .roles import ancestors

UNMOVED = 1e-4  # metres


def stretch_of(scene: Any) -> float:
    """How many frames are rendered for each that is keyed."""
    return float(scene.render.frame_map_new / scene.render.frame_map_old)


def shot_clock(scene: Any) -> Clock:
    """Over the frames that render."""
    first = math.floor(round(scene.frame_start / stretch_of(scene), 6))
    last = math.ceil(round(scene.frame_end / stretch_of(scene), 6))
    return Clock(first, max(last, first + 1), frame_rate_of(scene))


def clock_of(scene: Any) -> Clock:
    """With the pre-roll."""
    shot = shot_clock(scene)
    return replace(shot, first_frame=shot.first_frame - scene.offbook.pre_roll)


def rendered_frame(scene: Any, frame: float) -> int:
    """The first that shows a keyed frame."""
    return math.ceil(round(frame * stretch_of(scene), 6))


def rendered_frames(scene: Any, frames: range) -> range:
    """Those of the scene's range that show some keyed frames."""
    first, stop = (rendered_frame(scene, each) for each in (frames.start, frames.stop))
    return range(max(first, scene.frame_start), min(stop, scene.frame_end + 1))


def rendered_shot(scene: Any, shot: Shot) -> Shot:
    frames = rendered_frames(scene, shot.frames)
    return replace(shot, first=frames.start, last=max(frames.stop - 1, frames.start))


def current_frame(scene: Any) -> int:
    """The keyed frame that the playhead is on."""
    return math.floor(round(scene.frame_current / stretch_of(scene), 6))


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


@contextmanager
def playing(scene: Any) -> Iterator[ExitStack]:
    """Within this, `frame_set` goes to keyed frames, and the stack undoes other changes.

    Afterwards the scene is on the animator's frame again, with all else put back first.
    """
    with ExitStack() as undo:
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        if stretch_of(scene) != 1:
            undo.callback(setattr, scene.render, "frame_map_new", scene.render.frame_map_new)
            scene.render.frame_map_new = scene.render.frame_map_old
        yield undo


@contextmanager
def on_first_frame(scene: Any) -> Iterator[None]:
    first = clock_of(scene).first_frame
    with playing(scene):
        scene.frame_set(first)
        yield


def run_up(scene: Any, animated: Animated, frame: int) -> Work[None]:
    """Play the physics that comes before a frame."""
    start = frame if animated.simulated_from is None else animated.simulated_from
    for each in range(start, frame + 1) if start < frame else ():
        scene.frame_set(each)
        yield Progress("Playing the physics before the shot", 0)


class ShapeWatch:
    """A line or some triangles in the world, kept whenever they change."""

    def __init__(self, shape: Callable[[], Floats], steps: int) -> None:
        self._shape, self._steps = shape, steps
        self.shapes, self._moments = [shape()], [0.0]

    def look(self, moment: float) -> None:
        shape, last = self._shape(), self.shapes[-1]
        if shape.shape != last.shape or not np.allclose(shape, last, rtol=0, atol=UNMOVED):
            self.shapes.append(shape)
            self._moments.append(moment)

    def track(self) -> ShapeTrack | None:
        """None if it never changed."""
        if len(self.shapes) == 1:
            return None
        return ShapeTrack(tuple(self.shapes), Looks(np.array(self._moments), self._steps).held())


class Timeline:
    """Collects what is to be watched, and then watches it all at once."""

    def __init__(self, scene: Any, clock: Clock, animated: Animated, plays: bool) -> None:
        self._scene, self.clock, self.animated, self.plays = scene, clock, animated, plays
        self._watched: list[tuple[Callable[[], Any], Floats, bool]] = []
        self._lookers: list[Callable[[float], None]] = []

    def watch(self, value: Callable[[], Any], moves: bool = True) -> Floats:
        """A matrix or a number at every step. It is today's value until `play` has run."""
        now = np.array(value())
        if not (moves and self.plays):
            return np.broadcast_to(now, (self.clock.steps, *now.shape))
        samples = np.repeat(now[None], self.clock.steps, axis=0)
        self._watched.append((value, samples, now.dtype.kind == "f"))
        return samples

    def follow(self, obj: Any) -> Floats:
        """An object's world matrix at every step."""
        return self.watch(lambda: world_matrix(obj), obj in self.animated.moved or may_move(obj))

    def watch_shape(self, shape: Callable[[], Floats], changes: bool) -> ShapeWatch:
        watch = ShapeWatch(shape, self.clock.steps)
        if changes:
            self.tell(watch.look)
        return watch

    def tell(self, look: Callable[[float], None]) -> None:
        """Have a function called on each frame that is played, with its moment in steps."""
        if self.plays:
            self._lookers.append(look)

    def play(self, refresh: Callable[[], None]) -> Work[None]:
        """`refresh` is called on each frame before anything is looked at."""
        if not (self._watched or self._lookers):
            return
        yield from run_up(self._scene, self.animated, self.clock.first_frame)
        looks = Looks(self._moments(), self.clock.steps)
        seen = [[samples[0]] for _, samples, _ in self._watched]
        for moment in looks.moments[1:].tolist():
            frame = round(self.clock.frame(moment * STEP), 5)
            self._scene.frame_set(math.floor(frame), subframe=frame % 1)
            refresh()
            for values, (value, _, _) in zip(seen, self._watched, strict=True):
                values.append(np.array(value()))
            for look in self._lookers:
                look(moment)
            yield Progress("Reading the animation", min(moment / self.clock.steps, 1))
        for values, (_, samples, blends) in zip(seen, self._watched, strict=True):
            samples[:] = (
                looks.blended(np.array(values)) if blends else np.array(values)[looks.held()]
            )

    def _moments(self) -> Floats:
        """In steps. Physics advances only from one whole frame to the next."""
        clock = self.clock
        if self.animated.simulated_from is None:
            return np.arange(clock.steps, dtype=float)
        return np.arange(clock.last_frame - clock.first_frame + 1) / clock.fps / STEP
