"""Chooses, step by step, the cycle and the phase of each crowd member who shares a model."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from ...world.arrays import TINY, Floats, Ints, Mask
from ...world.clips import GAITS, HOP, IDLE, LAND, NO_CLIP, RUN, TAKE_OFF, WALK, ClipSet
from ...world.clock import STEP
from ...world.feelings import Mood
from ..cadence import fall_in
from ..gait import choose_level
from ..performer import PACE_SPREAD
from .pose_cache import (
    AT_REST,
    FADE_STEPS,
    FIRST_CLIP,
    RUNNING,
    SHORTEST_STEPS,
    SHUFFLING,
    WALKING,
    PoseCache,
)

SETS_OFF, STOPS = 0.06, 0.03  # of the walk's speed: more than for one alone, as a crowd jostles
STICKINESS = 0.6  # blend levels, so that a speed between two does not flicker
SHUFFLE_TURN = 1.0  # radians a second, from which a turn on the spot takes steps
SHUFFLE_CADENCE = 0.8  # of the walk's own
STANDING = 0.3  # of the walk's speed: any faster, and a clip made on the spot would skate
ON_THE_FLOOR = 0.003  # of the body's height
MOST_CORRECTION = 0.2  # of a stride; with more, what touches the floor is not the feet
LAST_PHASE = 0.9999
SPEEDS, FASTEST = 1024, 1.2
"""Blend levels are worked out beforehand for so many speeds, up to so many times its run's."""
OFF_THE_GROUND = frozenset({HOP, TAKE_OFF, LAND})
_BY_MEMBER = ("mood", "is_settled", "_pace", "_phase", "_loop", "_towards", "_fade", "_unseen")


class Shown(NamedTuple):
    """What each member shows at a step."""

    cycle: Ints
    phase: Floats
    rate: Floats
    """Cycles a step, if it plays in its own time. At 0, it goes by its odometer."""
    advance: Floats
    """What this step added to its odometer."""


def true_to_soles(clip_set: ClipSet, walk: Floats) -> ClipSet:
    """With the walk's speed taken from the surface itself, given as points over one cycle.

    Bones tell it only to a few per cent, and a member has no legs to bend and take up the rest.
    """
    clip, heights = clip_set.clip(WALK), walk[..., 2]
    down = heights < np.median(heights.min(axis=1)) + ON_THE_FLOOR * np.ptp(heights)
    pushes = (walk - np.roll(walk, -1, axis=0))[down & np.roll(down, -1, axis=0), 0]
    if clip is None or not len(pushes):
        return clip_set
    speed = float(np.median(pushes)) * len(walk) / clip.duration
    if abs(speed - clip.speed) > MOST_CORRECTION * clip.speed:
        return clip_set
    clips = (replace(each, speed=speed) if each is clip else each for each in clip_set.clips)
    return replace(clip_set, clips=tuple(clips))


def _levels_at(speeds: Floats, walk: float, run: float) -> Ints:
    """The chosen gait, rounded to the blend levels that have poses. A clip is the last loop."""
    now = np.append(np.arange(FIRST_CLIP), AT_REST)[:, None]
    still = np.where(now > AT_REST, STOPS, SETS_OFF)
    exact = WALKING * choose_level(speeds, walk, run, was_running=now > WALKING, still=still)
    level = np.maximum(np.ceil(exact).astype(int), SHORTEST_STEPS)
    level = np.where((level == now - 1) & (exact > level - STICKINESS), now, level)
    return np.where(exact > 0, level, AT_REST)


class Player:
    """Lengths are the model's own, so those of a larger member are divided by its size."""

    def __init__(
        self,
        clip_set: ClipSet,
        chance: Floats,
        moods: Sequence[Mood] = (),
        is_paced: bool = False,
    ) -> None:
        """`chance` has two numbers from 0 to 1 for each member, to put them out of step.

        If it `is_paced`, it is told at each step how fast to play the clips that loop.
        """
        self.pose_cache = PoseCache(clip_set, moods)
        self.mood = np.zeros(len(chance), dtype=int)
        """What each now shows, as the cache numbers them."""
        clips = clip_set.clips
        self._rates = np.array([0.0] * FIRST_CLIP + [STEP / clip.duration for clip in clips])
        self._loops = np.array([True] * FIRST_CLIP + [clip.loops for clip in clips])
        self._is_timed = (np.arange(len(self._loops)) >= FIRST_CLIP) & ~(self._loops & is_paced)
        self._is_gait = np.array([*(clip.purpose in GAITS for clip in clips), True])
        self._travels = np.array([*(clip.purpose in OFF_THE_GROUND for clip in clips), False])
        self._idle = FIRST_CLIP + clip_set.index(IDLE) if clip_set.clip(IDLE) else AT_REST

        walk, run = clip_set.clip(WALK), clip_set.clip(RUN)
        self._walk_speed = clip_set.walk_speed or np.inf
        self._run_speed = clip_set.run_speed or np.inf
        strides = [clip.speed * clip.duration if clip else 0.0 for clip in (walk, run or walk)]
        self._strides = np.interp(np.arange(FIRST_CLIP), (AT_REST, WALKING, RUNNING), (0, *strides))
        self._shuffle = SHUFFLE_CADENCE * STEP / walk.duration if walk else 0.0

        walks = bool(self._strides[WALKING])
        top = FASTEST * max(self._walk_speed, clip_set.run_speed) if walks else 1.0
        self._grading, self._turning_level = SPEEDS / top, SHUFFLING * walks
        self._levels = np.full((FIRST_CLIP + 1, SPEEDS), WALKING if walks else AT_REST)
        """By its loop and its speed: the blend level that a member wants."""
        if walks:
            speeds = np.linspace(0, top, SPEEDS, endpoint=False)
            self._levels = _levels_at(speeds, self._walk_speed, self._run_speed)

        self._pace = 1 + PACE_SPREAD * (chance[:, 0] - 0.5)
        self._phase = chance[:, 1].copy()
        self._loop, self._towards, self._fade = np.zeros((3, len(chance)), dtype=int)
        self._unseen = np.ones(len(chance), dtype=bool)
        self.is_settled = np.zeros(len(chance), dtype=bool)
        """It plays what it should, so nothing will change until it moves or is told otherwise."""

    @property
    def gait_level(self) -> Floats:
        """0 for one who stands idle, 1 for a walk and 2 for a run. NaN in any other clip."""
        loop = np.where(self._fade > 0, np.maximum(self._loop, self._towards), self._loop)
        return np.select([loop < FIRST_CLIP, loop == self._idle], [loop / WALKING, 0], np.nan)

    def among(self, places: Ints) -> Self:
        """A player for some of the members, to be absorbed once it has advanced."""
        part = copy(self)
        vars(part).update({name: getattr(self, name)[places] for name in _BY_MEMBER})
        return part

    def absorb(self, places: Ints, part: Self) -> None:
        for name in _BY_MEMBER:
            getattr(self, name)[places] = getattr(part, name)

    def keeps_on(self, speeds: Floats, turn: Floats, asked: Ints, aloft: Mask) -> Mask:
        """Whether each stays in its loop at any speed between two, and up to a rate of turn."""
        keeps = self.is_settled & ((self._loop >= SHORTEST_STEPS) | (self._loop == self._idle))
        for speed in speeds:
            keeps &= self._wanted(speed, turn, asked, aloft)[0] == self._loop
        return keeps

    def odometers(self, travel: Floats, rate: Floats | None) -> Floats:
        """By step and member: what is added to those of members who keep on."""
        strides = np.append(self._strides, 0)[np.minimum(self._loop, FIRST_CLIP)]
        advance = travel * ((strides > 0) / np.maximum(strides, TINY)).astype(travel.dtype)
        if rate is not None:
            advance += rate * (self._clip_rates() * ~self._is_timed[self._loop])
        return advance

    def run_on(self, steps: int, advance: Floats) -> None:
        """Pass over some steps in which everyone keeps on, and their odometers so advance."""
        self._play(steps * self._clip_rates() * self._is_timed[self._loop] + advance)

    def advance(
        self,
        travel: Floats,
        soon: Floats,
        turn: Floats,
        asked: Ints,
        aloft: Mask,
        present: Mask,
        rate: Floats | None = None,
        beat: tuple[float, float] | None = None,
    ) -> Shown:
        """Take one more step.

        `travel` is the ground that it covered, negative backwards; `soon` the highest speed over
        the next few steps; `turn` in radians a second; and `asked` a clip, or NO_CLIP, to play at
        `rate` times its own pace. `beat` is the phase of a march, before and after the step.
        """
        wanted, blend_level = self._wanted(soon, turn, asked, aloft)
        # One who has only now come into view is already doing what it does.
        self._loop[self._unseen], self._fade[self._unseen] = wanted[self._unseen], 0
        self._phase[self._unseen & ~self._loops[wanted]] = 0
        self._unseen = ~present
        self._fade_towards(wanted)
        advance = self._step_gait(wanted, blend_level, travel, beat)
        is_fading, is_timed = self._fade > 0, self._is_timed[self._loop]
        rates = self._clip_rates() * ~is_fading
        if rate is not None:
            advance += rates * rate * ~is_timed
        rates *= is_timed
        self._play(rates + advance)
        self.is_settled = ~present | (~is_fading & (self._loop == wanted))

        cycle = self.pose_cache.number(
            self._loop, self._phase, self._towards, self._fade, self.mood
        )
        phase = np.where(is_fading, (self._fade - 0.5) / FADE_STEPS, self._phase)
        return Shown(cycle, phase, rates + is_fading / FADE_STEPS, advance)

    def _clip_rates(self) -> Floats:
        """What plays only once keeps its own time exactly, so that partners stay together."""
        return self._rates[self._loop] * np.where(self._loops[self._loop], self._pace, 1)

    def _play(self, cycles: Floats) -> None:
        phase = self._phase + cycles
        looped = phase - np.floor(phase)
        self._phase = np.where(self._loops[self._loop], looped, np.minimum(phase, LAST_PHASE))

    def _wanted(self, soon: Floats, turn: Floats, asked: Ints, aloft: Mask) -> tuple[Ints, Ints]:
        """The loop, and the blend level that its gait would have."""
        blend_level = self._wanted_level(soon, turn)
        can_play = aloft | self._travels[asked] | (soon < STANDING * self._walk_speed)
        plays = (asked != NO_CLIP) & can_play & (aloft | ~self._is_gait[asked])
        gait = np.where(blend_level > AT_REST, blend_level, self._idle)
        return np.where(plays, FIRST_CLIP + asked, gait), blend_level

    def _wanted_level(self, speed: Floats, turn: Floats) -> Ints:
        grade = np.minimum(speed * self._grading, SPEEDS - 1).astype(int)
        level: Ints = self._levels.take(np.minimum(self._loop, FIRST_CLIP) * SPEEDS + grade)
        return np.maximum(level, (np.abs(turn) > SHUFFLE_TURN) * self._turning_level)

    def _fade_towards(self, wanted: Ints) -> None:
        """A fade goes from where one loop stopped to where the next begins, and is seen through."""
        self._fade += self._fade > 0
        done = np.flatnonzero(self._fade > FADE_STEPS)
        self._loop[done], self._fade[done] = self._towards[done], 0
        self._phase[done[self._towards[done] >= FIRST_CLIP]] = 0

        in_gait = self._loop < FIRST_CLIP
        slowing = (wanted == self._idle) & (self._loop > AT_REST)
        stays = (wanted == self._loop) | (in_gait & ((wanted < FIRST_CLIP) | slowing))
        stays[done] = True
        leaving = np.flatnonzero(~stays & (self._fade == 0))
        self._towards[leaving] = np.where(wanted[leaving] < FIRST_CLIP, AT_REST, wanted[leaving])
        self._fade[leaving] = 1

    def _step_gait(
        self, wanted: Ints, blend_level: Ints, travel: Floats, beat: tuple[float, float] | None
    ) -> Floats:
        """Returns how far each has come through its cycle."""
        rows = np.flatnonzero((self._fade == 0) & (self._loop < FIRST_CLIP))
        goal = np.where(wanted[rows] < FIRST_CLIP, blend_level[rows], AT_REST)
        loop = self._loop[rows] + np.sign(goal - self._loop[rows])
        stride = self._strides[np.maximum(loop, np.minimum(goal, WALKING))]
        cycles = np.abs(travel[rows]) / np.maximum(stride, TINY)
        cycles = np.where(goal == SHUFFLING, np.maximum(cycles, self._shuffle), cycles)
        cycles = np.copysign(cycles, travel[rows]) * (loop > AT_REST)
        advance = np.zeros(len(wanted))
        advance[rows] = fall_in(self._phase[rows], cycles, *beat) if beat else cycles
        self._loop[rows] = loop
        return advance
