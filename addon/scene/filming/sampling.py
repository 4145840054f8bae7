"""Notes where things are a few times a second, playing only what has changed since last time."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack
from itertools import pairwise
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.world.arrays import Floats
from ....core.world.clock import STEP, Clock
from ....core.world.deformation import Looks
from ....core.world.smoothing import resampled
from ....core.world.work import Progress, Work
from ..animated import Animated
from ..timeline import run_up
from ..undeformed import undeformed
from .animation import AnimationDigests
from .idling import playing_only

SAMPLES_A_SECOND, FEWEST_LOOKS = 8.0, 2.0
BODIES_AT_FULL_RATE = 8
WORTH_HIDING_FOR, WORTH_A_PASS = 12, 48  # samples

_Moment = tuple[int, int]
"""A frame, and the digest of the animation on it."""

_remembered: dict[Hashable, dict[_Moment, Any]] = {}
"""What the last filming saw, by what was looked at."""


def forget_samples() -> None:
    _remembered.clear()


class _Watch(NamedTuple):
    look: Callable[[], Any]
    objects: Sequence[Any]
    name: Hashable | None
    samples: list[Any]


class Sampler:
    def __init__(self, scene: Any, clock: Clock, bodies: int) -> None:
        """Many bodies make each frame slow to evaluate, so they are looked at less often."""
        rate = max(SAMPLES_A_SECOND * min(BODIES_AT_FULL_RATE / max(bodies, 1), 1), FEWEST_LOOKS)
        self._scene, self._clock = scene, clock
        self._every_frame = np.arange(clock.first_frame, clock.last_frame + 1)
        spaced = self._every_frame[:: max(int(clock.fps / rate), 1)]
        self.frames = np.union1d(spaced, [clock.last_frame])
        self.steps = clock.steps
        self._watches: list[_Watch] = []

    def watch(
        self, look: Callable[[], Any], objects: Sequence[Any], name: Hashable | None = None
    ) -> list[Any]:
        """The list stays empty until `play` has filled it. `objects` are all that is looked at.

        With a name, what is seen is remembered. The name must then say all that it depends on,
        apart from where the objects and their bones are, and whether they render.
        """
        self._watches.append(_Watch(look, objects, name, []))
        return self._watches[-1].samples

    @property
    def moment(self) -> float:
        """Of the frame that is being looked at, in steps."""
        return self._clock.seconds(self._scene.frame_current) / STEP

    def play(self, skins: list[Any], animated: Animated, refresh: Callable[[], None]) -> Work[None]:
        """`skins` are objects whose shapes nobody will ask for."""
        handlers = bpy.app.handlers
        is_scripted = handlers.frame_change_pre or handlers.frame_change_post
        is_plain = animated.simulated_from is None and not is_scripted
        moments = self._moments() if is_plain else {}
        for due in self._passes(moments):
            objects = [obj for index in due for obj in self._watches[index].objects]
            with ExitStack() as undo:
                undo.enter_context(undeformed(self._scene, skins))
                if is_plain and max(map(len, due.values())) >= WORTH_HIDING_FOR:
                    are_self_contained = due.keys() <= moments.keys()
                    undo.enter_context(playing_only(self._scene, objects, are_self_contained))
                yield from self._play(due, animated, refresh)
        forget_samples()
        for index, own in moments.items():
            watch = self._watches[index]
            _remembered[watch.name] = dict(zip(own, watch.samples, strict=True))

    def looks(self) -> Looks:
        return Looks((self.frames - self.frames[0]) / self._clock.fps / STEP, self._clock.steps)

    def by_frame(self, samples: Any) -> Floats:
        return self._at(samples, self._every_frame.astype(float))

    def by_step(self, samples: Any) -> Floats:
        return self._at(samples, self._clock.step_frames)

    def curve_by_frame(self, samples: Floats) -> Floats:
        """Along a Catmull-Rom spline, which needs fewer samples than lines to follow a head."""
        given, values = self.frames, samples.reshape(len(samples), -1)
        slopes = np.gradient(values, given, axis=0)
        before = np.minimum(given.searchsorted(self._every_frame, "right") - 1, len(given) - 2)
        span = np.diff(given)[before, None]
        along = (self._every_frame - given[before])[:, None] / span
        chord = values[before + 1] - values[before]
        leaving, arriving = (slopes[before + end] * span - chord for end in (0, 1))
        bulge = along * (1 - along) * ((1 - along) * leaving - along * arriving)
        return np.asarray(values[before] + along * chord + bulge).reshape(-1, *samples.shape[1:])

    def _at(self, samples: Any, frames: Floats) -> Floats:
        return resampled(np.array(samples, dtype=float), self.frames.astype(float), frames)

    def _moments(self) -> dict[int, list[_Moment]]:
        """For each of the watches that can be remembered."""
        if self._scene.frame_current != self._clock.first_frame:
            self._scene.frame_set(self._clock.first_frame)
        digests, moments = AnimationDigests(self.frames), {}
        for index, watch in enumerate(self._watches):
            if watch.name is not None and (own := digests.of(watch.objects)) is not None:
                moments[index] = list(zip(self.frames.tolist(), own.tolist(), strict=True))
        return moments

    def _passes(self, moments: dict[int, list[_Moment]]) -> list[dict[int, list[int]]]:
        """Fill in what is remembered. Each pass has the samples that some watches still lack."""
        changed, unknowable = {}, {}
        for index, watch in enumerate(self._watches):
            if index in moments:
                watch.samples[:] = map(_remembered.get(watch.name, {}).get, moments[index])
                if missing := [k for k, sample in enumerate(watch.samples) if sample is None]:
                    changed[index] = missing
            else:
                watch.samples[:] = [None] * len(self.frames)
                unknowable[index] = list(range(len(self.frames)))
        passes = list(_by_stretch(changed, len(self.frames)))
        if passes and max(map(len, passes[0].values())) == len(self.frames):
            return [changed | unknowable]
        # What must be watched throughout, such as a flag, is seldom slow to play by itself.
        return [*passes, unknowable] if unknowable else passes

    def _play(
        self, due: dict[int, list[int]], animated: Animated, refresh: Callable[[], None]
    ) -> Work[None]:
        looks: dict[int, list[tuple[_Watch, int]]] = {}
        for index, missing in due.items():
            for sample, frame in zip(missing, self.frames[missing].tolist(), strict=True):
                looks.setdefault(frame, []).append((self._watches[index], sample))
        # Physics cannot skip a frame.
        frames = sorted(looks) if animated.simulated_from is None else self._every_frame.tolist()
        yield from run_up(self._scene, animated, self._clock.first_frame)
        for done, frame in enumerate(frames):
            self._scene.frame_set(frame)
            refresh()
            for watch, sample in looks.get(frame, ()):
                watch.samples[sample] = watch.look()
            yield Progress("Watching the action", done / len(frames))


def _by_stretch(due: dict[int, list[int]], count: int) -> Iterator[dict[int, list[int]]]:
    """So that a body which changes only late is not played early for the sake of another."""
    starts: list[int] = []
    for first in sorted(missing[0] for missing in due.values()):
        if not starts or first - starts[-1] >= WORTH_A_PASS:
            starts.append(first)
    for start, stop in pairwise([*starts, count]):
        within = {index: [k for k in own if start <= k < stop] for index, own in due.items()}
        yield {index: own for index, own in within.items() if own}
