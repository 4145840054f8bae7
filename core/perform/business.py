"""Acts out a Take's handovers and sittings: the props' paths, and the poses that go with them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..world.arrays import Floats, Ints, length
from ..world.business import SIT, SIT_DOWN, STAND_UP, Handover, Sitting, front_of, steps_to
from ..world.clips import Repertoire
from ..world.stage import Stage
from ..world.take import Take
from .arrays import UP, body_axes, smoothstep
from .limbs import NO_TURN, Bend, Joints, bend_to_reach, plant_legs, reach_arms
from .props import Carrier, Grasp, PropPath, carry, grip_on, nearness, turns_at

CARRY_AHEAD, CARRY_BELOW = 0.42, 0.55  # of the arm's length, from between the shoulders
HAND_ASIDE = 0.95  # of the way from the spine to a shoulder
HIPS_ABOVE_SEAT = 0.105  # of the leg's length
STEADYING = np.array([1, 3, 5, 6, 5, 3, 1]) / 24  # weights for neighbouring steps
HOP = 0.15  # metres


@dataclass(frozen=True, eq=False)
class Posture:
    """What is laid over a humanoid's clips at each step."""

    shift: Floats
    """Of the hips."""
    turns: dict[str, Floats]
    """By bone, in the world's axes."""


def busy_steps(take: Take, stage: Stage) -> dict[int, Ints]:
    """For each character with any business, the steps at which its pose matters to it."""
    busy: dict[int, set[int]] = {}
    steps = take.clock.steps
    for handovers in _by_prop(take).values():
        for taken, given in zip(handovers, [*handovers[1:], None], strict=True):
            if taken.taker is not None:
                end = given.step + given.reach if given else steps
                busy.setdefault(taken.taker, set()).update(range(taken.step - taken.reach, end))
    for sitting in take.sittings:
        weight = _seatedness(sitting, stage.characters[sitting.character].repertoire, steps)
        busy.setdefault(sitting.character, set()).update(np.flatnonzero(weight).tolist())
    within = {row: sorted(step for step in own if step < steps) for row, own in busy.items()}
    return {row: np.array(own) for row, own in within.items() if own}


def sitting_clips(take: Take, repertoires: dict[int, Repertoire]) -> Ints:
    """By step, for each of some characters, the clip that its sitting asks for, or -1."""
    clips = np.full((take.clock.steps, len(repertoires)), -1)
    columns = {row: column for column, row in enumerate(repertoires)}
    for row, _, sits, rises in (each for each in take.sittings if each.character in columns):
        repertoire, own = repertoires[row], clips[:, columns[row]]
        own[sits:rises] = repertoire.index(SIT)
        if repertoire.clip(SIT_DOWN):
            own[sits : sits + steps_to(repertoire, SIT_DOWN)] = repertoire.index(SIT_DOWN)
        if rises is not None:
            own[rises : rises + steps_to(repertoire, STAND_UP)] = repertoire.index(STAND_UP)
    return clips


def perch(stage: Stage, position: Floats, sittings: Sequence[Sitting]) -> None:
    """Hop those who have no clip to sit with onto their seats, in an array by step and row."""
    for sitting in sittings:
        repertoire = stage.characters[sitting.character].repertoire
        if repertoire is None or repertoire.clip(SIT) is None:
            own = position[:, sitting.character]
            weight = _seatedness(sitting, repertoire, len(own))[:, None]
            # It is up before it is over, to clear the edge.
            share = np.where(UP > 0, smoothstep(3 * weight), weight)
            own += (np.array(sitting.seat) - own) * share + UP * HOP * np.sin(np.pi * weight)


def act_out(
    stage: Stage, take: Take, humanoids: dict[int, Joints]
) -> tuple[dict[int, PropPath], dict[int, Posture]]:
    """Paths by target, and postures by row. The joints are as the clips move them."""
    bends, carriers = {}, {}
    for row, joints in humanoids.items():
        onto_seats = _onto_seats(stage, take, row, joints)
        bends[row] = _stoops(stage, take, row, joints, onto_seats)
        carriers[row] = _with_hands(take, row, joints, onto_seats)
    takers = {each.taker for each in take.handovers if each.taker is not None}
    carriers |= {row: _without_hands(stage, take, row) for row in takers - carriers.keys()}
    paths = {}
    grasps: dict[int, list[Grasp]] = {row: [] for row in carriers}
    for index, handovers in _by_prop(take).items():
        paths[index], held = carry(stage.targets[index], handovers, take.heading, carriers)
        for row, grasp in held:
            grasps[row].append(grasp)
    return paths, {row: _posture(humanoids[row], bends[row], grasps[row]) for row in humanoids}


def _by_prop(take: Take) -> dict[int, list[Handover]]:
    by_prop: dict[int, list[Handover]] = {}
    for handover in take.handovers:
        by_prop.setdefault(handover.prop, []).append(handover)
    return by_prop


def _seatedness(sitting: Sitting, repertoire: Repertoire | None, steps: int) -> Floats:
    now = np.arange(steps)
    weight = smoothstep((now - sitting.sits) / steps_to(repertoire, SIT_DOWN))
    if sitting.rises is None:
        return weight
    return weight * (1 - smoothstep((now - sitting.rises) / steps_to(repertoire, STAND_UP)))


def _onto_seats(stage: Stage, take: Take, row: int, joints: Joints) -> Floats:
    """A clip was made for some seat. This takes the hips the rest of the way to the real one."""
    steps, repertoire = take.clock.steps, stage.characters[row].repertoire
    shift = np.zeros((steps, 3))
    for sitting in (each for each in take.sittings if each.character == row):
        weight = _seatedness(sitting, repertoire, steps)
        if weight.max() == 1:
            hips = joints.legs[weight.argmax(), :, 0].mean(axis=0)
            wanted = np.array(sitting.seat) + UP * HIPS_ABOVE_SEAT * joints.leg_length
            shift += weight[:, None] * (wanted - hips)
    return shift


def _stoops(stage: Stage, take: Take, row: int, joints: Joints, onto_seats: Floats) -> Bend:
    steps = take.clock.steps
    lean, shift = np.zeros(steps), onto_seats.copy()
    for index, handovers in _by_prop(take).items():
        turns = turns_at(handovers, take.heading)
        for number, handover in enumerate(handovers):
            if row not in (handover.giver, handover.taker):
                continue
            grabbed = number - (handover.giver == row)
            step = min(handover.step, steps - 1)
            heading = take.heading[min(handovers[grabbed].step, steps - 1), row]
            offsets, used = grip_on(stage.targets[index], turns[grabbed], float(heading))
            axes = body_axes(take.heading[step, row], np.zeros(()))
            palms = np.array(handover.base) + offsets @ axes.T - onto_seats[step]
            most = bend_to_reach(joints, step, palms, used, seated=bool(onto_seats[step].any()))
            near = nearness(handover, steps)
            lean += near * most.lean
            shift += near[:, None] * most.shift
    return Bend(lean, shift)


def _with_hands(take: Take, row: int, joints: Joints, onto_seats: Floats) -> Carrier:
    shoulders, ahead = joints.arms[:, :, 0] + onto_seats[:, None], np.cross(joints.left, UP)
    front = shoulders.mean(axis=1) + (CARRY_AHEAD * ahead - CARRY_BELOW * UP) * joints.arm_length
    # The arms take up the jolts of the walk.
    ground = take.position[:, row]
    padded = np.pad(front - ground, ((len(STEADYING) // 2,), (0,)), mode="edge")
    front = ground + sliding_window_view(padded, len(STEADYING), axis=0) @ STEADYING
    half_width = float(length(shoulders[0, 0] - shoulders[0, 1])) / 2
    return Carrier(take.heading[:, row], front, HAND_ASIDE * half_width)


def _without_hands(stage: Stage, take: Take, row: int) -> Carrier:
    offset, heading = np.array(front_of(stage.characters[row])), take.heading[:, row]
    return Carrier(heading, take.position[:, row] + body_axes(heading, 0 * heading) @ offset)


def _posture(joints: Joints, bend: Bend, grasps: list[Grasp]) -> Posture:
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
    return Posture(bend.shift, turns)
