"""Chooses and paces the clips of those who fly or swim, from how they move in a Take."""

import numpy as np

from ..world.arrays import TINY, Floats, Ints, Mask, length
from ..world.clips import (
    FLY,
    GAITS,
    GLIDE,
    HOP,
    IDLE,
    LAND,
    NO_CLIP,
    STROKES,
    SWIM,
    SWIM_FAST,
    TAKE_OFF,
    ClipSet,
)
from ..world.clock import STEP
from ..world.stage import GRAVITY, Character
from ..world.take import Take
from ..world.tracks import Locomotion

FLYING_PACE, SWIMMING_PACE = 8.5, 0.9  # times the root of its length, in metres a second
CHOOSE_EVERY = 4  # steps
SPAN = 6  # steps either side, over which motion is judged
DRIFTING = 0.15  # of its natural speed
SCULLING_TURN = 0.6  # radians a second, from which a turn on the spot takes strokes
FAST, FAST_STROKE = 1.6, 2.3  # times its natural speed: from when, and what the clip suits
STROKE_RELUCTANCE = 0.15  # of a speed, to change clips
RATES = (0.5, 1.8)
GLIDING_SPEED = 0.55  # of its cruising speed; any slower, and it must flap
SINKING, CLIMBING = -0.08, 0.06  # gradients, with the gain in speed counted as height
BOUT_SECONDS, GLIDING_SHARE = 3.0, 0.45  # in level flight
EFFORT_RATE = 0.8  # how much faster it flaps for each unit of gradient
LEAVES_AT, TOUCHES_AT = 0.3, 0.5  # the phases of a take-off and a landing
LONGEST_HOP = 15  # steps


def natural_speed(size: float, winged: bool) -> float:
    """For a body of some length, in metres a second."""
    return float((FLYING_PACE if winged else SWIMMING_PACE) * np.sqrt(size))


def paced_by(character: Character) -> tuple[object, ...]:
    """All that its strokes depend on, beside its clips and its motion."""
    sizes = character.length, character.height
    return character.locomotion, sizes, character.air_speed, character.speed


class Strokes:
    """For some rows of a Take that share a clip set. Ask for the steps in order."""

    def __init__(
        self, take: Take, rows: Ints, character: Character, clip_set: ClipSet, chance: Floats
    ) -> None:
        """`chance` has a number from 0 to 1 for each row, to put them out of step."""
        self._take, self._rows, self._clip_set, self._chance = take, rows, clip_set, chance
        flies, swims = (way in character.locomotion for way in (Locomotion.FLY, Locomotion.SWIM))
        self._winged = flies and not (swims and clip_set.clip(FLY) is None)
        if clip_set.clip(FLY if self._winged else SWIM) is None:
            self._winged = clip_set.clip(FLY) is not None
        own = clip_set.clip(FLY if self._winged else SWIM)
        size = max(character.length, character.height)
        self._natural = (own and own.speed) or natural_speed(size, self._winged)
        self._cruise = character.air_speed or character.speed
        purposes = [clip.purpose for clip in clip_set.clips]
        self._is_stroke = np.array([*(each in STROKES for each in purposes), False])
        self._is_gait = np.array([*(each in GAITS for each in purposes), True])
        self._clip, self._rate = np.full(len(rows), NO_CLIP), np.ones(len(rows))

        aloft = (
            take.aloft.take(rows, axis=1)
            if take.aloft is not None
            else np.zeros((1, len(rows)), bool)
        )
        self._aloft, self._changes = aloft, bool((aloft != aloft[0]).any())
        if self._changes:
            self._since, self._until = _steps_since_change(aloft), _steps_since_change(aloft[::-1])

    def during(self, steps: range, asked: Ints) -> tuple[Ints, Floats]:
        """By step and row: its clip, or NO_CLIP, and how many times its own pace that plays at.

        `asked` is the clip that a mind wants. A swimmer plays that, and a flier on the ground.
        """
        clips, rates = np.empty_like(asked), np.empty(asked.shape)
        for now, step in enumerate(steps):
            if step % CHOOSE_EVERY == 0:
                self._choose(step)
            clips[now], rates[now] = self._clip, self._rate
        return self._played(np.array(steps), asked, clips, rates)

    def _played(self, step: Ints, asked: Ints, stroke: Ints, pace: Floats) -> tuple[Ints, Floats]:
        aloft = self._aloft[np.minimum(step, len(self._aloft) - 1)]
        if not self._changes and aloft.all() and (asked == NO_CLIP).all():
            return stroke, pace
        own = aloft & (self._winged | self._is_gait[asked] | self._is_stroke[asked])
        clip = np.where(own, stroke, np.where(self._is_stroke[asked], NO_CLIP, asked))
        rate = np.where(own, pace, 1.0)
        if self._changes:
            for purpose, playing in self._transitions(step, aloft):
                clip[playing], rate[playing] = self._clip_set.index(purpose), 1
        return clip, rate

    def _choose(self, step: int) -> None:
        take, last = self._take, len(self._take.position) - 1
        steps = np.clip(
            [step - SPAN, step + CHOOSE_EVERY // 2, step + SPAN + CHOOSE_EVERY], 0, last
        )
        seconds = np.maximum(np.diff(steps), 1) * STEP
        moves = np.diff([take.position[each].take(self._rows, axis=0) for each in steps], axis=0)
        speed = length(moves).sum(axis=0) / seconds.sum()
        if self._winged:
            before, after = length(moves) / seconds[:, None]
            gain = moves[..., 2].sum(axis=0) + (after**2 - before**2) / GRAVITY * (step > 0)
            self._flap_or_glide(step, speed, gain / (speed * seconds.sum() + TINY))
        else:
            turn = np.ptp(take.heading[steps].take(self._rows, axis=1), axis=0) / seconds.sum()
            self._swim(speed / self._natural, turn)

    def _flap_or_glide(self, step: int, speed: Floats, gradient: Floats) -> None:
        rests = (step * STEP / BOUT_SECONDS + self._chance) % 1 < GLIDING_SHARE
        glide = self._clip_set.index(GLIDE)
        keen = np.where(self._clip == glide, 1 - STROKE_RELUCTANCE, 1)
        glides = (gradient < SINKING * keen) | (rests & (gradient * keen < CLIMBING))
        glides &= (speed > GLIDING_SPEED * keen * self._cruise) & (glide != NO_CLIP)
        self._clip = np.where(glides, glide, self._clip_set.index(FLY))
        effort = np.maximum(gradient, 0.5 - speed / self._cruise)
        self._rate = np.where(glides, 1, 1 + EFFORT_RATE * np.clip(effort, -0.2, 0.5))

    def _swim(self, share: Floats, turn: Floats) -> None:
        idle, swim, fast = map(self._clip_set.index, (IDLE, SWIM, SWIM_FAST))
        was_fast, was_idle = self._clip == fast, self._clip == idle
        hurries = (share > FAST * np.where(was_fast, 1 - STROKE_RELUCTANCE, 1)) & (fast != NO_CLIP)
        drifts = (share < DRIFTING * np.where(was_idle, 1, 1 - STROKE_RELUCTANCE)) & (
            turn < SCULLING_TURN
        )
        self._clip = np.where(drifts | (swim == NO_CLIP), idle, np.where(hurries, fast, swim))
        rate = np.clip(np.where(hurries, share / FAST_STROKE, share), *RATES)
        self._rate = np.where(drifts, 1, rate)

    def _transitions(self, step: Ints, aloft: Mask) -> list[tuple[str, Mask]]:
        """Each begins before the feet leave or touch. Later ones win."""
        since, until = self._since[step] * STEP, self._until[-1 - step] * STEP
        found = []
        if clip := self._clip_set.clip(LAND):
            before, after = TOUCHES_AT * clip.duration, (1 - TOUCHES_AT) * clip.duration
            found.append((LAND, np.where(aloft, until < before, since < after)))
        if clip := self._clip_set.clip(TAKE_OFF):
            before, after = LEAVES_AT * clip.duration, (1 - LEAVES_AT) * clip.duration
            found.append((TAKE_OFF, np.where(aloft, since < after, until < before)))
        if self._clip_set.clip(HOP):
            found.append((HOP, self._is_near_hop(step)))
        return found

    def _is_near_hop(self, step: Ints) -> Mask:
        """Whether this time aloft, or on the ground the nearest one, is brief."""
        last, columns = len(self._aloft) - 1, np.arange(len(self._rows))
        since, until = self._since[step], self._until[last - step]
        now = step[..., None]
        nearest = np.where(since < until, now - since - 1, now + until + 1)
        at = np.clip(np.where(self._aloft[step], now, nearest), 0, last).astype(int)
        brief = self._since[at, columns] + self._until[last - at, columns] < LONGEST_HOP
        return brief & self._aloft[at, columns] & (np.abs(at - now) < LONGEST_HOP)


def add_strokes(
    take: Take, row: int, character: Character, asked: Ints, chance: float
) -> tuple[Ints, Floats]:
    """By step, for a single character: the clips to play, and their rates."""
    if character.clip_set is None or character.locomotion == Locomotion.WALK:
        return asked, np.ones(len(asked))
    strokes = Strokes(take, np.array([row]), character, character.clip_set, np.array([chance]))
    clips, rates = strokes.during(range(len(asked)), asked[:, None])
    return clips[:, 0], rates[:, 0]


def _steps_since_change(flags: Mask) -> Floats:
    """By step and row. It is infinite before the first change."""
    steps = np.arange(len(flags), dtype=np.float32)[:, None]
    changed = np.diff(flags, axis=0, prepend=flags[:1])
    return steps - np.maximum.accumulate(np.where(changed, steps, np.float32(-np.inf)), axis=0)
