"""The 180-degree rule for a whole scene: any two keep the sides that they have in its master."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Ints, Mask, cross, unit
from ..world.stretches import overlap
from .beats import Beat
from .candidates import Candidate
from .footage import Footage
from .fragments import COMPASS
from .idioms import FACE_TO_FACE

WRONG_SIDE = 3.5  # a second
CHANGING_PLACES = 10.0  # each time that two do, as a master sees them
LULL = 15.0  # seconds for which two may have no dealings, and the audience still know their sides
SIDE_BY_SIDE, ON_THE_LINE = 0.3, 0.05  # sines
MOST_IN_A_MASTER = 4


class _Scene(NamedTuple):
    frames: range
    rows: frozenset[int]


class Sides:
    def __init__(self, footage: Footage, beats: list[Beat], points: Ints) -> None:
        self._footage, self._points = footage, points
        self._frames = np.minimum(points, footage.count - 1)
        self._scenes = _scenes(footage, beats)
        self._ways: dict[_Scene, int] = {}
        self._orders: dict[tuple[_Scene, int, int], Floats] = {}
        self._costs: dict[Candidate, Floats] = {}

    def choose(self, candidates: list[Candidate], costs: list[Floats]) -> None:
        """Each scene's master looks the way that leaves the best shots to choose from."""
        seconds = np.diff(self._points) / self._footage.fps
        for scene in (each for each in self._scenes if each not in self._ways):
            best = np.full((len(COMPASS), len(seconds)), np.inf)
            for candidate, own in zip(candidates, costs, strict=True):
                if self._is_during(candidate, scene):
                    intervals = slice(candidate.start, candidate.stop - 1)
                    wrong = WRONG_SIDE * seconds[intervals] * self._is_wrong(candidate, scene)
                    best[:, intervals] = np.minimum(best[:, intervals], own + wrong)
            first, stop = np.searchsorted(self._points, (scene.frames.start, scene.frames.stop))
            totals = np.nan_to_num(best[:, first:stop], posinf=0).sum(axis=1)
            self._ways[scene] = int((totals + CHANGING_PLACES * self._swaps(scene)).argmin())

    def cost(self, candidate: Candidate) -> Floats:
        """Of a second in each of its intervals."""
        if candidate not in self._costs:
            wrong = np.zeros(len(candidate.breaches) - 1, dtype=bool)
            for scene, way in self._ways.items():
                if self._is_during(candidate, scene):
                    wrong |= self._is_wrong(candidate, scene)[way]
            self._costs[candidate] = WRONG_SIDE * wrong
        return self._costs[candidate]

    def _swaps(self, scene: _Scene) -> Ints:
        """By way. To a master that looks along their line, a step aside changes their order."""
        pairs = combinations(sorted(scene.rows)[:MOST_IN_A_MASTER], 2)
        orders = np.array([self._order(scene, *pair) for pair in pairs])
        return np.asarray(np.count_nonzero(np.diff(orders), axis=(0, 2)))

    def _is_during(self, candidate: Candidate, scene: _Scene) -> bool:
        ends = self._points[[candidate.start, candidate.stop - 1]].tolist()
        return bool(overlap(range(*ends), scene.frames))

    def _is_wrong(self, candidate: Candidate, scene: _Scene) -> Mask:
        """By way and interval."""
        points, setup = slice(candidate.start, candidate.stop), candidate.setup
        frames, at = self._frames[points], candidate.views.position[:, :2]
        named = dict.fromkeys((setup.subject, setup.other, *setup.company))
        rows = [row for row in named if row is not None and row in scene.rows]
        wrong = np.zeros((len(COMPASS), len(frames)), dtype=bool)
        for pair in combinations(sorted(rows[:MOST_IN_A_MASTER]), 2):
            one, other = (self._footage.figure(row).root[frames, :2] for row in pair)
            seen = cross(unit((one + other) / 2 - at), unit(other - one))
            wrong |= seen * self._order(scene, *pair)[:, points] < -ON_THE_LINE
        wrong &= (frames >= scene.frames.start) & (frames <= scene.frames.stop)
        return wrong[:, 1:] & wrong[:, :-1]

    def _order(self, scene: _Scene, one: int, other: int) -> Floats:
        """By way and cut point, 1 or -1. While one is behind the other, they stay as they were."""
        if (scene, one, other) not in self._orders:
            frames = np.clip(self._frames, scene.frames.start, scene.frames.stop - 1)
            ends = [self._footage.figure(row).root[frames, :2] for row in (one, other)]
            across = cross(COMPASS[:, None], unit(ends[1] - ends[0]))
            is_plain = np.abs(across) > SIDE_BY_SIDE
            first = is_plain.argmax(axis=1)[:, None]
            since = np.maximum.accumulate(np.where(is_plain, np.arange(len(frames)), first), axis=1)
            self._orders[scene, one, other] = np.sign(np.take_along_axis(across, since, axis=1))
        return self._orders[scene, one, other]


def _scenes(footage: Footage, beats: list[Beat]) -> list[_Scene]:
    """Dealings that follow closely, and have anyone in common, are one scene."""
    scenes: list[_Scene] = []
    for frames, rows in sorted(_dealings(footage, beats), key=lambda each: each.frames.start):
        lately = footage.around(frames, LULL, 0)
        joined = [each for each in scenes if each.rows & rows and overlap(each.frames, lately)]
        start = min([frames.start, *(each.frames.start for each in joined)])
        stop = max([frames.stop, *(each.frames.stop for each in joined)])
        scenes = [each for each in scenes if each not in joined]
        scenes.append(_Scene(range(start, stop), rows.union(*(each.rows for each in joined))))
    return scenes


def _dealings(footage: Footage, beats: list[Beat]) -> Iterator[_Scene]:
    for beat in beats:
        other = beat.other
        if beat.occasion in FACE_TO_FACE and other is not None and not footage.is_thing(other):
            yield _Scene(beat.frames, frozenset((beat.subject, other)))
