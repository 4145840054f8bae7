"""Acts out a Take's interactions: the props' paths, and the poses that go with them."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..acting.keyframes import INDEX, OPEN, Shape
from ..world.arrays import UP, Floats, Ints, length, unit
from ..world.interactions import GRIPPING, Handover, Manner, Point, Use
from ..world.stage import Stage, front_of
from ..world.take import Take
from .acting.actors import Actor, Reach
from .acting.arms import Effector
from .acting.joints import OUTWARD, Joints
from .acting.playing import Playing
from .acting.stooping import stoop_to_reach
from .handled import CARRY_AHEAD, CARRY_BELOW, Carrier, PropPath
from .memo import MEMO, digest_of
from .posture import Posture
from .props import Grasp, move_props, nearness
from .rotations import about, level_axes, rotate
from .sitting import HIPS_ABOVE_SEAT, seatedness, seatedness_of
from .uses import during, extent, head_turns, stillness

HAND_ASIDE = 0.95  # of the way from the spine to a shoulder
STEADYING = np.array([1, 3, 5, 6, 5, 3, 1]) / 24  # weights for neighbouring steps
POINTING = 0.93  # of the arm's length
AFTER_SPEECH = 5  # steps
GIRTHS, CURLS = (0.1, 0.3, 0.6, 1.5), (0.85, 0.6, 0.38, 0.1)
"""How far fingers close round a radius, in distances from the wrist to the palm."""


def busy_steps(take: Take, stage: Stage, scores: dict[int, list[Playing]]) -> dict[int, Ints]:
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
    for row, score in scores.items():
        for playing in score:
            for each in (row, row if playing.act.partner is None else playing.act.partner):
                busy.setdefault(each, set()).update(range(steps)[playing.steps])
    busy = {row: own for row, own in busy.items() if 0 <= row < len(stage.characters)}
    within = {row: sorted(step for step in own if step < steps) for row, own in busy.items()}
    return {row: np.array(own) for row, own in within.items() if own}


class Humanoid(Protocol):
    """One that is busy. Its joints are asked for only if it must be acted again."""

    @property
    def key(self) -> Hashable:
        """All that they depend on."""

    @property
    def joints(self) -> Joints:
        """As its clips move them."""


def act_out(
    stage: Stage,
    take: Take,
    humanoids: Mapping[int, Humanoid],
    scores: dict[int, list[Playing]],
    keyed_palms: dict[int, Floats],
) -> tuple[dict[int, PropPath], dict[int, Posture]]:
    """Paths by target, and postures by row.

    Those whose palms are keyed already, by hand or by a bake that is kept, get no posture.
    One that is kept has a score, from which it is bent as it was, for its partners to meet.
    """
    groups = [
        _Partners(stage, take, {row: humanoids[row] for row in rows}, scores)
        for rows in _partnerships(list(humanoids), scores)
    ]
    carriers = {
        row: replace(carrier, palms=keyed_palms.get(row))
        for group in groups
        for row, carrier in group.carriers().items()
    }
    takers = {each.taker for each in take.handovers if each.taker is not None}
    carriers |= {row: _without_hands(stage, take, row) for row in takers - carriers.keys()}
    paths, grasps = move_props(stage, take, carriers)
    postures = {row: each for group in groups for row, each in group.postures(grasps).items()}
    return paths, {row: each for row, each in postures.items() if row not in keyed_palms}


def _partnerships(rows: list[int], scores: dict[int, list[Playing]]) -> list[tuple[int, ...]]:
    """Those who act with each other, or with the same partners."""
    groups: dict[int, tuple[int, ...]] = {row: (row,) for row in rows}
    for row in rows:
        partners = {each.act.partner for each in scores.get(row, ())}
        for partner in (each for each in rows if each in partners):
            joined = tuple(sorted({*groups[row], *groups[partner]}))
            groups |= dict.fromkeys(joined, joined)
    return list(dict.fromkeys(groups.values()))


class _Bearing(NamedTuple):
    """What a character's trunk does beside its score, by step."""

    seated: Floats
    still: Floats
    head_turns: tuple[Floats, Floats]
    seats: list[tuple[Point, Floats]]
    """Each with how far it is seated there."""

    @classmethod
    def of(cls, stage: Stage, take: Take, row: int) -> "_Bearing":
        clip_set, steps = stage.characters[row].clip_set, take.clock.steps
        own = (each for each in take.sittings if each.character == row)
        seats = [(each.seat, seatedness(each, clip_set, steps)) for each in own]
        turns = head_turns(take, stage.semantics, row)
        return cls(seatedness_of(take, stage, row), stillness(take, row), turns, seats)


class _Partners:
    """Humanoids who are acted together, unless all is as it was for them at the last bake."""

    def __init__(
        self,
        stage: Stage,
        take: Take,
        humanoids: dict[int, Humanoid],
        scores: dict[int, list[Playing]],
    ) -> None:
        self._take, self._humanoids = take, humanoids
        self._scores = {row: scores[row] for row in humanoids if row in scores}
        self._bearings = {row: _Bearing.of(stage, take, row) for row in humanoids}
        poses = tuple(each.key for each in humanoids.values())
        self._key = poses, digest_of(self._scores, self._bearings)

    def carriers(self) -> dict[int, Carrier]:
        return MEMO.get(
            ("carriers", self._key),
            lambda: {row: _with_hands(actor) for row, actor in self._actors.items()},
        )

    def postures(self, grasps: dict[int, list[Grasp]]) -> dict[int, Posture]:
        handlings = {row: _Handling.of(self._take, row, grasps[row]) for row in self._scores}
        key = "postures", self._key, digest_of(handlings)
        return MEMO.get(key, partial(self._postures, handlings))

    @cached_property
    def _actors(self) -> dict[int, Actor]:
        actors = {
            row: _actor(each.joints, self._bearings[row], self._scores.get(row))
            for row, each in self._humanoids.items()
        }
        for actor in actors.values():
            actor.find_partners(actors)
        for actor in actors.values():
            actor.step_up_to_partners()
        return actors

    def _postures(self, handlings: dict[int, "_Handling"]) -> dict[int, Posture]:
        free = {row: self._actors[row] for row in handlings}
        for row, actor in free.items():
            grasps, _, uses = handlings[row]
            _stoop_for_props(actor, handlings[row])
            actor.reaches = [*_touches(actor.joints, grasps, uses), *_held(actor.joints, grasps)]
        shown = Actor.show_hands_to_partners
        for work in (shown, Actor.stoop_for_hands, Actor.stand, shown, Actor.place_hands):
            for actor in free.values():
                work(actor)
        postures = {row: actor.posture() for row, actor in free.items()}
        vars(self).pop("_actors", None)  # they are spent, and take megabytes for each minute
        return postures


class _Handling(NamedTuple):
    """What one character does with its hands beside its score."""

    grasps: list[Grasp]
    handovers: list[Handover]
    uses: list[Use]

    @classmethod
    def of(cls, take: Take, row: int, grasps: list[Grasp]) -> "_Handling":
        handovers = [each for each in take.handovers if row in (each.giver, each.taker)]
        return cls(grasps, handovers, [use for use in take.uses if use.character == row])


def _actor(joints: Joints, bearing: _Bearing, score: list[Playing] | None) -> Actor:
    """One with no score is keyed by hand."""
    own = [replace(playing) for playing in score or ()]  # finding partners changes them
    actor = Actor(joints, own, (1 - bearing.seated) * bearing.still, score is None)
    actor.trunk.seated[:] = bearing.seated
    actor.trunk.shift[:] += _shift_onto_seats(bearing.seats, joints)
    down, left = np.degrees(bearing.head_turns)
    actor.trunk.head[:, 0] += down
    actor.trunk.head[:, 2] += left
    actor.bend()
    return actor


def _shift_onto_seats(seats: list[tuple[Point, Floats]], joints: Joints) -> Floats:
    """A clip was made for some seat. This takes the hips the rest of the way to the real one."""
    shift = np.zeros((len(joints.heading), 3))
    for seat, weight in seats:
        if weight.max() == 1:
            hips = (joints.place("Thigh.L") + joints.place("Thigh.R"))[weight.argmax()] / 2
            wanted = np.array(seat) + UP * HIPS_ABOVE_SEAT * joints.build.leg_length
            shift += weight[:, None] * (wanted - hips)
    return shift


def _touches(joints: Joints, grasps: list[Grasp], uses: list[Use]) -> list[Reach]:
    """Touching and pointing, with the right hand unless that is holding something."""
    steps, reaches = len(joints.heading), []
    for use in (use for use in uses if use.manner in {Manner.TOUCH, Manner.POINT}):
        weight = extent(use, steps)
        taken = np.max([np.zeros(2), *(each.weights[weight.argmax()] for each in grasps)], axis=0)
        side = int(taken[1] <= taken[0])
        point, shoulder = np.tile(use.point, (steps, 1)), joints.shoulders[:, side]
        inward = -OUTWARD[side] * level_axes(joints.heading)[..., 1]
        effector = Effector(weight, point, inward - UP, OPEN)
        if use.manner == Manner.POINT:
            way, (*_, palm) = unit(point - shoulder), joints.build.arm_parts
            tip = shoulder + way * (POINTING * joints.build.arm_length + (INDEX.tip - 1) * palm)
            effector = effector._replace(point=tip, shape=INDEX, fingers=way)
        reaches.append((slice(0, steps), side, [effector]))
    return reaches


def _held(joints: Joints, grasps: list[Grasp]) -> list[Reach]:
    """Of two claims on a hand, the heavier wins."""
    if not grasps:
        return []
    weights = np.array([grasp.weights for grasp in grasps])
    winner, reaches = weights.argmax(axis=0), []
    for side in range(2):
        effectors = []
        for number, grasp in enumerate(grasps):
            curl = float(np.interp(grasp.girth / joints.build.arm_parts[-1], GIRTHS, CURLS))
            weight = grasp.weights[:, side] * (winner[:, side] == number)
            point, normal = grasp.palms[:, side], grasp.normals[:, side]
            effectors.append(Effector(weight, point, normal, Shape((curl, curl, curl, curl, curl))))
        reaches.append((slice(0, len(winner)), side, effectors))
    return reaches


def _by_prop(take: Take) -> dict[int, list[Handover]]:
    by_prop: dict[int, list[Handover]] = {}
    for handover in take.handovers:
        by_prop.setdefault(handover.prop, []).append(handover)
    return by_prop


def _stoop_for_props(actor: Actor, handling: _Handling) -> None:
    """In time with the hand, for each that it picks up, puts down, passes or takes hold of."""
    (grasps, handovers, uses), steps = handling, len(actor.base.heading)
    spells = [(nearness(each, steps), each.step) for each in handovers]
    for use in (use for use in uses if use.manner == Manner.GRIP):
        spells.append((during(use.start, use.end, GRIPPING, steps), use.end - GRIPPING))
    for near, step in spells if grasps else ():
        step = min(step, steps - 1)
        grasp = max(reversed(grasps), key=lambda each: each.weights[step].sum())
        palms, used = grasp.palms[step], grasp.weights[step].round()
        stoop = stoop_to_reach(actor.joints, actor.trunk, step, palms, used)
        stoop.add_to(actor.trunk, slice(None), near)
    actor.bend()


def _with_hands(actor: Actor) -> Carrier:
    joints, trunk = actor.joints, actor.trunk
    axes, shoulders = level_axes(joints.heading + trunk.turn), joints.shoulders
    offset = (np.array([CARRY_AHEAD, 0, -CARRY_BELOW]) + trunk.carried) * joints.build.arm_length
    reclined = about(axes[..., 1], np.radians(np.minimum(trunk.hips[:, 0], 0)))
    front = shoulders.mean(axis=1) + rotate(reclined, (axes @ offset[..., None])[..., 0])
    # The arms take up the jolts of the walk.
    padded = np.pad(front - joints.ground, ((len(STEADYING) // 2,), (0,)), mode="edge")
    front = joints.ground + sliding_window_view(padded, len(STEADYING), axis=0) @ STEADYING
    half_width = float(length(shoulders[0, 0] - shoulders[0, 1])) / 2
    mouth, aside = joints.landmark("mouth")[0], HAND_ASIDE * half_width
    return Carrier(joints.heading, front, mouth, joints.ground, aside, joints.build.arm_length)


def _without_hands(stage: Stage, take: Take, row: int) -> Carrier:
    offset, heading = np.array(front_of(stage.character_at(row))), take.heading[:, row]
    front = take.position[:, row] + level_axes(heading) @ offset
    return Carrier(heading, front, front, take.position[:, row])
