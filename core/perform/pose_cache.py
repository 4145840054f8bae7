"""The poses that a crowd's members share, in cycles that each cover one loop or fade.

An instance cannot be bent, so every pose that any member shows is made once: a mix of up to three
snapshots of the model's clips.
"""

import math
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Ints
from ..world.clips import IDLE, RUN, WALK, Clip, ClipSet
from ..world.clock import STEPS_PER_SECOND

# A loop is a blend level of the gait, or a clip, which is numbered from FIRST_CLIP.
AT_REST, SHUFFLING, SHORTEST_STEPS, WALKING, RUNNING, FIRST_CLIP = 0, 1, 2, 4, 8, 9
POSES_ON_LEVEL = (1, 8, 20, 32, 64, 14, 14, 14, 40)
"""A planted foot slips by a stride over this many: 2 cm for an adult's walk. Blender handles
every pose on every frame, so those that show only in passing are few."""
POSES_IN_CLIP = (24, 96)  # the least and the most; between them, one for each step
POSES_IN_IDLE = 32
EXITS = 16  # the most phases at which a loop can be left
FADE_STEPS = 5
TERMS = 3
ABSENT = -1
"""The cycle of a member who is not there."""


class Snapshot(NamedTuple):
    """A moment of a clip. With no phase, the clip's mean pose."""

    purpose: str
    phase: float | None


class Term(NamedTuple):
    snapshot: Snapshot
    weight: float
    rise: float
    """Its weight in height alone. Short steps lift the feet as long ones do, or they scrape."""


Mix = list[Term]
REST = Snapshot(IDLE, None)


class Library(NamedTuple):
    """All that one model must be able to show."""

    snapshots: list[Snapshot]
    terms: Ints
    """For each pose, the snapshots that it mixes."""
    weights: Floats
    rises: Floats
    first: Ints
    """For each cycle, its first pose."""
    poses: Ints
    """For each cycle, how many it has."""


class PoseCache:
    """Numbers the cycles of one model as they are first asked for."""

    def __init__(self, clip_set: ClipSet) -> None:
        self._clip_set = clip_set
        counts = [_poses_in(clip) for clip in clip_set.clips]
        self._poses = np.array([*POSES_ON_LEVEL, *counts])
        self._exits = np.clip(self._poses // FADE_STEPS, 1, EXITS)
        self._loops = np.array([True] * FIRST_CLIP + [clip.loops for clip in clip_set.clips])
        loops = len(self._poses)
        self._numbers = np.full((loops, EXITS + 1, loops, FADE_STEPS + 1), -1, dtype=np.int32)
        self.most_cycles = self._numbers.size
        self._pose_cache: list[list[Mix]] = []

    def number(self, loop: Ints, phase: Floats, towards: Ints, fade: Ints) -> Ints:
        """The cycle of a loop, or where `fade` is above zero, of a step from it towards another."""
        code = loop * (self._numbers.size // len(self._poses))
        fading = np.flatnonzero(fade)
        left = loop[fading]
        share = np.where(self._loops[left], phase[fading] % 1, phase[fading])
        exit_taken = np.rint(share * self._exits[left]).astype(int)
        exit_taken = np.where(self._loops[left], exit_taken % self._exits[left], exit_taken)
        code[fading] = np.ravel_multi_index(
            (left, exit_taken, towards[fading], fade[fading]), self._numbers.shape
        )
        numbers = self._numbers.ravel()
        for new in np.unique(code[numbers[code] < 0]).tolist():
            numbers[new] = len(self._pose_cache)
            self._pose_cache.append(
                self._cycle(*map(int, np.unravel_index(new, self._numbers.shape)))
            )
        return numbers[code]

    def strongest(self, cycle: int, phase: float) -> Snapshot:
        """The snapshot that counts for most in a cycle's pose."""
        mixes = self._pose_cache[cycle]
        mix = mixes[min(int(phase * len(mixes)), len(mixes) - 1)]
        return max(mix, key=lambda term: term.weight).snapshot

    def library(self) -> Library:
        mixes = [mix for cycle in self._pose_cache for mix in cycle]
        places: dict[Snapshot, int] = {}
        terms = np.zeros((len(mixes), TERMS), dtype=int)
        weights, rises = np.zeros((2, *terms.shape))
        for pose, mix in enumerate(mixes):
            for term, (snapshot, weight, rise) in enumerate(mix):
                terms[pose, term] = places.setdefault(snapshot, len(places))
                weights[pose, term], rises[pose, term] = weight, rise
        poses = np.array([len(cycle) for cycle in self._pose_cache], dtype=int)
        return Library(list(places), terms, weights, rises, np.cumsum(poses) - poses, poses)

    def walk(self) -> list[Snapshot]:
        """One cycle of it, evenly."""
        return [mix[0].snapshot for mix in self._cycle(WALKING, 0, 0, 0)]

    def _cycle(self, loop: int, exit_taken: int, towards: int, fade: int) -> list[Mix]:
        if not fade:
            count = int(self._poses[loop])
            return [self._mix(loop, (pose + 0.5) / count) for pose in range(count)]
        share = fade / (FADE_STEPS + 1)
        leaving = self._mix(loop, exit_taken / int(self._exits[loop]))
        (arriving,) = self._mix(towards, 0.0)
        fading = [
            Term(each, weight * (1 - share), rise * (1 - share)) for each, weight, rise in leaving
        ]
        return [[*fading, Term(arriving.snapshot, share, share)]]

    def _mix(self, loop: int, phase: float) -> Mix:
        if loop >= FIRST_CLIP:
            clip = self._clip_set.clips[loop - FIRST_CLIP]
            return [Term(self._snapshot(clip, phase, loop), 1, 1)]
        below = min(loop // WALKING * WALKING, WALKING)
        share = (loop - below) / WALKING
        rise = min(loop / SHORTEST_STEPS, 1) if loop < WALKING else share
        slower, faster = self._gait(below, phase), self._gait(below + WALKING, phase)
        terms = Term(slower, 1 - share, 1 - rise), Term(faster, share, rise)
        return [term for term in terms if term.weight]

    def _gait(self, blend_level: int, phase: float) -> Snapshot:
        clip = self._clip_set.clip(WALK if blend_level == WALKING else RUN)
        return (
            REST
            if blend_level == AT_REST or clip is None
            else self._snapshot(clip, phase, blend_level)
        )

    def _snapshot(self, clip: Clip, phase: float, loop: int) -> Snapshot:
        """The nearest of those that the loop itself shows, so that mixes need no more."""
        count = int(self._poses[loop])
        middle = (min(math.floor(phase * count), count - 1) + 0.5) / count
        return Snapshot(clip.purpose, (middle + clip.left_contact) % 1)


def _poses_in(clip: Clip) -> int:
    least, most = POSES_IN_CLIP
    most = POSES_IN_IDLE if clip.purpose == IDLE else most
    return min(max(round(clip.duration * STEPS_PER_SECOND), least), most)
