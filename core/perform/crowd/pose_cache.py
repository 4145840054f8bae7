"""The poses that a crowd's members share, in cycles that each cover one loop or fade.

Every pose that any member shows is made once: a mix of up to three snapshots of the model's clips.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, Mask
from ...world.clips import GAITS, IDLE, RUN, WALK, Clip, ClipSet
from ...world.clock import STEPS_PER_SECOND
from ...world.feelings import PLAIN, Mood

# A loop is a blend level of the gait, or a clip, which is numbered from FIRST_CLIP.
AT_REST, SHUFFLING, SHORTEST_STEPS, WALKING, RUNNING, FIRST_CLIP = 0, 1, 2, 4, 8, 9
POSES_ON_LEVEL = (1, 8, 20, 32, 64, 14, 14, 14, 40)
"""A planted foot slips by a stride over this many: 2 cm for an adult's walk. Blender handles
every pose on every frame, so those that show only in passing are few."""
POSES_IN_CLIP = (24, 96)  # the least and the most; between them, one for each step
POSES_IN_IDLE, POSES_IN_PASSING = 32, 12
EXITS = 16  # the most phases at which a loop can be left
FADE_STEPS = 5
TERMS = 3


class Snapshot(NamedTuple):
    """A moment of a clip. With no phase, the clip's mean pose."""

    purpose: str
    phase: float | None
    mood: Mood | None = None
    """With which a gait is played."""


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
    loops: Mask
    """For each cycle, whether it comes round again."""

    def mixed(self, points: Floats) -> Floats:
        """By pose, from some points in each snapshot."""
        by_axis = np.stack([self.weights, self.weights, self.rises], axis=-1)
        return np.asarray(np.einsum("ptkc,ptc->pkc", points[self.terms], by_axis))

    def around(self, cycle: Ints, phase: Floats) -> tuple[Ints, Ints, Floats]:
        """The poses either side of a moment, and the share of the way from one to the other."""
        count, loops = self.poses[cycle], self.loops[cycle]
        whole, share = np.divmod(np.where(loops, phase % 1, phase) * count - 0.5, 1)
        ends = whole.astype(int) + np.arange(2)[:, None]
        before, after = self.first[cycle] + np.where(loops, ends % count, ends.clip(0, count - 1))
        return before, after, share


class PoseCache:
    """Numbers the cycles of one model as they are first asked for."""

    def __init__(self, clip_set: ClipSet, moods: Sequence[Mood] = ()) -> None:
        self._clip_set, self._moods = clip_set, (None, *moods)
        counts = [_poses_in(clip) for clip in clip_set.clips]
        self._poses = np.array([*POSES_ON_LEVEL, *counts])
        self._exits = np.clip(self._poses // FADE_STEPS, 1, EXITS)
        self._loops = np.array([True] * FIRST_CLIP + [clip.loops for clip in clip_set.clips])
        loops = len(self._poses)
        shape = len(self._moods), loops, EXITS + 1, loops
        self._numbers = np.full(shape, -1, dtype=np.int32)
        self._pose_cache: list[list[Mix]] = []
        self._comes_round: list[bool] = []

    def __len__(self) -> int:
        return len(self._pose_cache)

    def number(self, loop: Ints, phase: Floats, towards: Ints, fade: Ints, mood: Ints) -> Ints:
        """The cycle of a loop, or where `fade` is above zero, of the fade from it to another.

        `mood` counts from 1 in those that it was given, and 0 is none.
        """
        code = (mood * len(self._poses) + loop) * self._numbers[0, 0].size
        if len(fading := np.flatnonzero(fade)):
            left = loop[fading]
            exits = self._exits[left]
            exit_taken = np.rint(phase[fading] * exits).astype(int)
            exit_taken = np.where(self._loops[left], exit_taken % exits, exit_taken)
            code[fading] += (1 + exit_taken) * len(self._poses) + towards[fading]
        numbers = self._numbers.ravel()
        for new in sorted(set(code[numbers.take(code) < 0].tolist())):
            numbers[new] = len(self._pose_cache)
            felt, own, way_out, other = map(int, np.unravel_index(new, self._numbers.shape))
            mixes = self._fade(own, way_out - 1, other) if way_out else self._loop(own)
            self._pose_cache.append([_felt(mix, self._moods[felt]) for mix in mixes])
            self._comes_round.append(not way_out and bool(self._loops[own]))
        return numbers[code]

    def number_of_loop(self, loop: int, mood: Ints) -> Ints:
        none = np.zeros_like(mood)
        return self.number(none + loop, np.zeros(len(mood)), none, none, mood)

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
        cycles = np.cumsum(poses) - poses, poses, np.array(self._comes_round, dtype=bool)
        return Library(list(places), terms, weights, rises, *cycles)

    def walk(self) -> list[Snapshot]:
        """One cycle of it, evenly."""
        return [mix[0].snapshot for mix in self._loop(WALKING)]

    def _loop(self, loop: int) -> list[Mix]:
        count = int(self._poses[loop])
        return [self._mix(loop, (pose + 0.5) / count) for pose in range(count)]

    def _fade(self, loop: int, exit_taken: int, towards: int) -> list[Mix]:
        leaving = self._mix(loop, exit_taken / int(self._exits[loop]))
        (arriving,) = self._mix(towards, 0.0)
        mixes = []
        for share in (step / (FADE_STEPS + 1) for step in range(1, FADE_STEPS + 1)):
            left = 1 - share
            fading = [Term(each, weight * left, rise * left) for each, weight, rise in leaving]
            mixes.append([*fading, Term(arriving.snapshot, share, share)])
        return mixes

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


def _felt(mix: Mix, mood: Mood | None) -> Mix:
    """A mood that is coming on or going shows so briefly that a few snapshots do."""

    def felt(snapshot: Snapshot) -> Snapshot:
        purpose, phase, _ = snapshot
        if mood is None or purpose not in GAITS:
            return snapshot
        if phase is not None and mood.strength < PLAIN:
            phase = round(phase * POSES_IN_PASSING) / POSES_IN_PASSING % 1
        return Snapshot(purpose, None if purpose == IDLE else phase, mood)

    return [term._replace(snapshot=felt(term.snapshot)) for term in mix]


def _poses_in(clip: Clip) -> int:
    least, most = POSES_IN_CLIP
    most = POSES_IN_IDLE if clip.purpose == IDLE else most
    return min(max(round(clip.duration * STEPS_PER_SECOND), least), most)
