"""Actions and feelings for a crowd's members, who cannot be bent one by one and so play clips."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...acting import ACTIONS, ALONE, RISINGS, is_acted, played_under
from ...acting.action import Kind
from ...acting.attitudes import ATTITUDES
from ...acting.keyframes import SWAY_FADE
from ...acting.stances import LEAPS, SEATED, STANCES, parted
from ...world.arrays import smoothstep
from ...world.clips import IDLE, RUN, Clip, ClipSet
from ...world.clock import STEP
from ...world.feelings import Mood
from ...world.interactions import Act
from ..posture import Posture
from .actors import Actor
from .joints import Joints
from .playing import Playing


def with_action_clips(clip_set: ClipSet, purposes: Iterable[str]) -> ClipSet:
    """With a clip for each of some purposes that is an action's, and that a humanoid lacks."""
    lacking = [each for each in purposes if is_acted(clip_set, each)]
    clips = [_clip_for(clip_set, each) for each in lacking]
    return replace(clip_set, clips=(*clip_set.clips, *clips)) if clips else clip_set


def action_score(clip_set: ClipSet, purpose: str) -> list[Playing]:
    """What is laid over one of a humanoid's own clips to make another, from the lowest layer up."""
    (deed, stance), clip = parted(purpose), _clip_for(clip_set, purpose)
    steps = round(clip.duration / STEP) + 1
    score = []
    if is_acted(clip_set, deed):
        act, _ = _window(deed)
        score = [Playing.of(act, ACTIONS[act.action].keys, steps)]
    if not stance:
        return score
    weight = np.ones(steps)
    if stance == SEATED and score:
        _keep_to_the_seat(score[0])
        weight -= smoothstep(np.interp(np.arange(steps) * STEP, *LEAPS.get(deed, ((0,), (0,)))))
    placed = weight * (played_under(clip_set, purpose) == IDLE)
    return [Playing.holding(Act(0, "", 0, steps), STANCES[stance], weight, placed), *score]


def _clip_for(clip_set: ClipSet, purpose: str) -> Clip:
    deed, _ = parted(purpose)
    if is_acted(clip_set, deed):
        return Clip(purpose, _window(deed)[1] * STEP, _loops(deed))
    own = clip_set.clip(played_under(clip_set, purpose))
    assert own is not None
    return Clip(purpose, own.duration, own.loops)


def _keep_to_the_seat(playing: Playing) -> None:
    for name in ("shift", "hips", "left_foot", "right_foot", "left_ankle", "right_ankle"):
        playing.numbers[name][:] = 0


def mood_playing(mood: Mood, gait: str, steps: int) -> Playing:
    attitude, weight = ATTITUDES[mood.feeling], np.full(steps, mood.strength)
    pose = attitude.running if gait == RUN and attitude.running else attitude.pose
    is_placed = gait == IDLE or attitude.running is not None
    return Playing.holding(Act(0, "", 0, steps), pose, weight, weight * is_placed)


def posture_for(base: Joints, score: list[Playing], is_standing: bool) -> Posture:
    actor = Actor(base, score, np.full(len(base.heading), float(is_standing)), is_keyed=False)
    actor.stand()
    actor.place_hands()
    return actor.posture()


def _loops(purpose: str) -> bool:
    action = ALONE.get(purpose)
    return bool(action and action.keys.hold and action.kind != Kind.POSTURE)


def _window(purpose: str) -> tuple[Act, int]:
    """An act of which the clip is the steps from 0, and how many those are."""
    action = ALONE.get(purpose) or RISINGS[purpose]
    keys, whole = action.keys, round(action.keys.seconds / STEP)
    if purpose in RISINGS:
        return Act(0, action.name, keys.exit_steps - whole, keys.exit_steps), keys.exit_steps
    if not (keys.hold and _loops(purpose)):
        return Act(0, action.name, 0, whole), keys.entry_steps
    held = keys.hold[1] - keys.hold[0]
    # Whole periods of its first sway, in the middle of three rounds of its hold.
    period = 1 / keys.sways[0].hertz if keys.sways else held
    start = -keys.entry_steps - round(max(held, SWAY_FADE) / STEP)
    steps = round(max(round(held / period), 1) * period / STEP)
    return Act(0, action.name, start, start + whole + round(2 * held / STEP)), steps
