"""Acts out a Take's interactions: the props' paths, and the poses that go with them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..world.arrays import UP, Floats, Ints, length, unit
from ..world.interactions import GRIPPING, Handover, Manner, Use
from ..world.stage import Stage, front_of
from ..world.take import Take
from .handled import CARRY_AHEAD, CARRY_BELOW, Carrier, PropPath
from .limbs import Bend, Joints, bend_to_reach, plant_legs, reach_arms
from .props import Grasp, move_props, nearness
from .rotations import NO_TURN, about, compose, level_axes
from .sitting import seatedness, shift_onto_seats
from .uses import during, extent, head_turns

HAND_ASIDE = 0.95  # of the way from the spine to a shoulder
STEADYING = np.array([1, 3, 5, 6, 5, 3, 1]) / 24  # weights for neighbouring steps
POINTING = 0.985  # of the arm's length
AFTER_SPEECH = 5  # steps
RIGHT_HAND = np.array([0.0, 1.0])


@dataclass(frozen=True, eq=False)
class NamedPosture:
    """What is laid over a humanoid's clips at each step."""

    shift: Floats
    """Of the hips."""
    turns: dict[str, Floats]
    """By bone, in the world's axes."""


def busy_steps(take: Take, stage: Stage) -> dict[int, Ints]:
    """For each character with any interaction, the steps at which its pose matters to it."""
    busy: dict[int, set[int]] = {}
    steps = take.clock.steps
    for handovers in _by_prop(take).values():
        for taken, given in zip(handovers, [*handovers[1:], None], strict=True):
            if taken.taker is not None:
                end = given.step + given.reach if given else steps
                busy.setdefault(taken.taker, set()).update(range(taken.step - taken.reach, end))
    for sitting in take.sittings:
        weight = seatedness(sitting, stage.character_at(sitting.character).clip_set, steps)
        busy.setdefault(sitting.character, set()).update(np.flatnonzero(weight).tolist())
    for use in (use for use in take.uses if use.manner != Manner.CLIP):
        busy.setdefault(use.character, set()).update(range(max(use.start, 0), use.end))
    for speech in take.speeches:
        for row in (speech.speaker, -1 if speech.listener is None else speech.listener):
            busy.setdefault(row, set()).update(range(speech.start, speech.end + AFTER_SPEECH))
    busy = {row: own for row, own in busy.items() if 0 <= row < len(stage.characters)}
    within = {row: sorted(step for step in own if step < steps) for row, own in busy.items()}
    return {row: np.array(own) for row, own in within.items() if own}


def act_out(
    stage: Stage, take: Take, humanoids: dict[int, Joints], keyed_palms: dict[int, Floats]
) -> tuple[dict[int, PropPath], dict[int, NamedPosture]]:
    """Paths by target, and postures by row. The joints are as the clips move them.

    Those whose palms are keyed already, by hand or by a bake that is kept, get no posture.
    """
    onto_seats = {row: shift_onto_seats(stage, take, row, each) for row, each in humanoids.items()}
    carriers = {
        row: replace(_with_hands(take, row, joints, onto_seats[row]), palms=keyed_palms.get(row))
        for row, joints in humanoids.items()
    }
    takers = {each.taker for each in take.handovers if each.taker is not None}
    carriers |= {row: _without_hands(stage, take, row) for row in takers - carriers.keys()}
    paths, grasps = move_props(stage, take, carriers)
    bends = {
        row: _stoops(take, row, joints, onto_seats[row], grasps[row])
        for row, joints in humanoids.items()
    }
    postures = {}
    for row, joints in humanoids.items():
        if row in keyed_palms:
            continue
        own = [use for use in take.uses if use.character == row]
        reaches = _reaches(joints, bends[row], grasps[row], own)
        postures[row] = _posture(joints, bends[row], [*grasps[row], *reaches])
        down, left = head_turns(take, stage.semantics, row)
        if down.any() or left.any():
            turn = compose(about(UP, left), about(joints.left, down))
            postures[row].turns["Head"] = compose(postures[row].turns["Spine"], turn)
    return paths, postures


def _reaches(joints: Joints, bend: Bend, grasps: list[Grasp], uses: list[Use]) -> list[Grasp]:
    """Touching and pointing, with the right hand unless that is holding something."""
    steps, reaches = len(bend.lean), []
    for use in (use for use in uses if use.manner in {Manner.TOUCH, Manner.POINT}):
        weight = extent(use, steps)
        taken = np.max([np.zeros(2), *(each.weights[weight.argmax()] for each in grasps)], axis=0)
        hand = RIGHT_HAND[::-1] if taken[1] > taken[0] else RIGHT_HAND
        palms = np.broadcast_to(np.array(use.point), (steps, 2, 3))
        if use.manner == Manner.POINT:
            shoulders = bend.shoulders(joints)
            palms = shoulders + unit(palms - shoulders) * POINTING * joints.arm_length
        reaches.append(Grasp(palms, weight[:, None] * hand, np.broadcast_to(-UP, palms.shape)))
    return reaches


def _by_prop(take: Take) -> dict[int, list[Handover]]:
    by_prop: dict[int, list[Handover]] = {}
    for handover in take.handovers:
        by_prop.setdefault(handover.prop, []).append(handover)
    return by_prop


def _stoops(take: Take, row: int, joints: Joints, onto_seats: Floats, grasps: list[Grasp]) -> Bend:
    steps = take.clock.steps
    lean, twist, shift = np.zeros(steps), np.zeros(steps), onto_seats.copy()
    own = [use for use in take.uses if use.character == row]
    spells = [(nearness(h, steps), h.step) for h in take.handovers if row in (h.giver, h.taker)]
    for use in (use for use in own if use.manner == Manner.GRIP):
        spells.append((during(use.start, use.end, GRIPPING, steps), use.end - GRIPPING))
    reaches = []
    for near, step in spells:
        step = min(step, steps - 1)
        if grasp := max(reversed(grasps), key=lambda each: each.weights[step].sum(), default=None):
            reaches.append((near, step, grasp.palms[step], grasp.weights[step].round()))
    for use in (use for use in own if use.manner in {Manner.TOUCH, Manner.POUR}):
        near = extent(use, steps)
        reaches.append((near, int(near.argmax()), np.tile(use.point, (2, 1)), RIGHT_HAND))
    for near, step, palms, used in reaches:
        is_seated = bool(onto_seats[step].any())
        most = bend_to_reach(joints, step, palms - onto_seats[step], used, is_seated)
        lean += near * most.lean
        twist += near * most.twist
        shift += near[:, None] * most.shift
    return Bend(lean, twist, shift)


def _with_hands(take: Take, row: int, joints: Joints, onto_seats: Floats) -> Carrier:
    shoulders, ahead = joints.arms[:, :, 0] + onto_seats[:, None], np.cross(joints.left, UP)
    front = shoulders.mean(axis=1) + (CARRY_AHEAD * ahead - CARRY_BELOW * UP) * joints.arm_length
    # The arms take up the jolts of the walk.
    ground = take.position[:, row]
    padded = np.pad(front - ground, ((len(STEADYING) // 2,), (0,)), mode="edge")
    front = ground + sliding_window_view(padded, len(STEADYING), axis=0) @ STEADYING
    half_width = float(length(shoulders[0, 0] - shoulders[0, 1])) / 2
    mouth, aside = joints.mouth + onto_seats, HAND_ASIDE * half_width
    return Carrier(take.heading[:, row], front, mouth, ground, aside, joints.arm_length)


def _without_hands(stage: Stage, take: Take, row: int) -> Carrier:
    offset, heading = np.array(front_of(stage.character_at(row))), take.heading[:, row]
    front = take.position[:, row] + level_axes(heading) @ offset
    return Carrier(heading, front, front, take.position[:, row])


def _posture(joints: Joints, bend: Bend, grasps: list[Grasp]) -> NamedPosture:
    palms, weights = np.zeros_like(joints.arms[:, :, 0]), np.zeros(joints.arms.shape[:2])
    for grasp in grasps:
        palms = np.where((grasp.weights > weights)[..., None], grasp.palms, palms)
        weights = np.maximum(weights, grasp.weights)
    turns = dict(zip(("Hips", "Spine"), bend.turns(joints), strict=True))
    limbs = (*plant_legs(joints, bend), *reach_arms(joints, bend, palms, weights))
    for column, side in enumerate("LR"):
        for bone, turn in zip(("Thigh", "Shin", "UpperArm", "Forearm"), limbs, strict=True):
            turns[f"{bone}.{side}"] = turn[:, column]
        turns[f"Foot.{side}"] = np.tile(NO_TURN, (len(weights), 1))
    return NamedPosture(bend.shift, turns)
