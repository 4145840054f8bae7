"""All that one humanoid is to play over its clips in a Take, from the lowest layer up."""

from collections.abc import Iterator

import numpy as np

from ...acting import ACTIONS, is_acted
from ...acting.action import Kind
from ...acting.attitudes import ATTITUDES
from ...world.arrays import TINY, Floats, Mask, cross, direction_of, length, smoothstep
from ...world.clips import ClipSet
from ...world.clock import STEP
from ...world.feelings import FEELINGS, strengths
from ...world.interactions import Act
from ...world.smoothing import smoothed
from ...world.stage import Stage
from ...world.stretches import as_slice, runs
from ...world.take import Take
from ..individuality import Individual
from ..uses import TALK, stillness
from .playing import Playing
from .speaking import gestures_of

RUNS_FROM, BREAKS_INTO_A_RUN = 1.6, 4.0  # times its walk's speed; steps
_LIGHT = {Kind.GESTURE, Kind.BESIDE}
GIVES_WAY = 7.0  # steps
HANDS_EASE = 4.0  # steps
HANDS_JOIN_IN = (0.45, 0.75)  # the strengths of a feeling between which its hands come to show


def score_of(stage: Stage, take: Take, row: int) -> list[Playing]:
    character, steps = stage.characters[row], take.clock.steps
    clip_set = character.clip_set or ClipSet()
    felt = strengths(take.feelings, row, character.mood, np.arange(steps))
    playings = acts_played(stage, take, row)
    lasting = [each for each in playings if _is_posture(each.act)]
    passing = [each for each in playings if not _is_posture(each.act)]
    spoken = [] if clip_set.has_own(TALK) else list(_spoken(stage, take, row, felt))
    return [
        *_attitudes(take, row, clip_set, felt * _is_free(playings, steps)),
        *lasting,
        *spoken,
        *passing,
    ]


def acts_played(stage: Stage, take: Take, row: int) -> list[Playing]:
    clip_set = stage.character_at(row).clip_set
    acts = _acts_of(take, row, clip_set) if clip_set and clip_set.is_person else []
    return [_played(take, act) for act in acts if act.start < take.clock.steps]


def faces_of(score: list[Playing], steps: int) -> dict[str, Floats]:
    """By ARKit's names."""
    shapes: dict[str, Floats] = {}
    for playing in score:
        for name, weights in playing.face_shapes().items():
            own = shapes.setdefault(name, np.zeros(steps))[playing.steps]
            np.maximum(own, weights, out=own)
    return shapes


def _is_posture(act: Act) -> bool:
    return ACTIONS[act.action].lasts(act.is_reaction)


def _acts_of(take: Take, row: int, clip_set: ClipSet) -> list[Act]:
    """With those that it was asked for as clips, and has no clip for."""
    own = (act for act in take.acts if act.character == row)
    acts = [act for act in own if ACTIONS[act.action].reaction or not clip_set.has_own(act.action)]
    for number, purpose in enumerate(take.purposes if take.clip is not None else ()):
        if take.clip is None or purpose not in ACTIONS or not is_acted(clip_set, purpose):
            continue
        keys = ACTIONS[purpose].keys
        for run in runs(take.clip[:, row] == number):
            shortest = run.start + keys.entry_steps + keys.exit_steps
            end = max(run.stop, shortest) if keys.hold else run.start + round(keys.seconds / STEP)
            acts.append(Act(row, purpose, run.start, end))
    return sorted(acts, key=lambda act: act.start)


def _played(take: Take, act: Act) -> Playing:
    action = ACTIONS[act.action]
    playing = Playing.of(act, action.keys_of(act.is_reaction), take.clock.steps)
    playing.confine(act.room)
    if action.kind == Kind.BESIDE and act.partner is not None:
        apart = (
            take.position[playing.steps, act.partner] - take.position[playing.steps, act.character]
        )
        is_mirrored = (
            cross(direction_of(take.heading[playing.steps, act.character]), apart).mean() > 0
        )
    elif action.reaction and act.partner is not None:
        # Both change hands or neither does, so that they still fit together.
        pair = act.character, act.partner
        is_mirrored = any(_is_holding(take, each)[playing.steps].any() for each in pair)
    else:
        is_held_out = playing.numbers["carried"].any()
        is_mirrored = not is_held_out and _is_holding(take, act.character)[playing.steps].any()
    if is_mirrored:
        playing.mirror()
    return playing


def _spoken(stage: Stage, take: Take, row: int, felt: Floats) -> Iterator[Playing]:
    speeches = [speech for speech in take.speeches if speech.speaker == row]
    who, is_holding = Individual(stage.seed, take.identities[row]), _is_holding(take, row)
    for start, keys, is_left in gestures_of(speeches, stage.semantics, felt, who):
        playing = Playing.of(
            Act(row, "", start, start + round(keys.seconds / STEP)), keys, len(felt)
        )
        if is_left or is_holding[playing.steps].any():
            playing.mirror()
        yield playing


def _attitudes(take: Take, row: int, clip_set: ClipSet, felt: Floats) -> Iterator[Playing]:
    still, (least, most) = stillness(take, row), HANDS_JOIN_IN
    for name, strength in zip(FEELINGS, felt.T, strict=True):
        pose, _, fingers, running = ATTITUDES[name]
        if not strength.any():
            continue
        hands = smoothed(smoothstep((strength - least) / (most - least)), HANDS_EASE).clip(0, 1)
        for run in runs(np.maximum(strength, hands) > TINY):
            own, shown = strength[as_slice(run)], hands[as_slice(run)]
            act = Act(row, "", run.start, run.stop)
            playing = Playing.holding(act, pose, own, shown * still[as_slice(run)])
            playing.fingers = {fingers: shown} if fingers else {}
            yield playing
            if running:
                weight = shown * _is_running(take, row, clip_set)[as_slice(run)]
                yield Playing.holding(act, running, weight, weight)


def _is_free(playings: list[Playing], steps: int) -> Floats:
    """In one column. What takes the whole body leaves a feeling only the face."""
    taken = np.zeros(steps)
    for playing in (each for each in playings if ACTIONS[each.act.action].kind not in _LIGHT):
        taken[playing.steps] = 1
    return 1 - smoothed(taken, GIVES_WAY)[:, None].clip(0, 1)


def _is_running(take: Take, row: int, clip_set: ClipSet) -> Floats:
    speed = length(np.gradient(take.position[:, row, :2], axis=0)) / STEP
    return smoothed((speed > RUNS_FROM * clip_set.walk_speed).astype(float), BREAKS_INTO_A_RUN)


def _is_holding(take: Take, row: int) -> Mask:
    count = np.zeros(take.clock.steps)
    for handover in take.handovers:
        count[max(handover.step, 0) :] += (handover.taker == row) - (handover.giver == row)
    return count > 0
