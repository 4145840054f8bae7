"""Bends the trunk over the clips, and moves the hips, while the feet keep their places."""

from dataclasses import dataclass, fields

import numpy as np

from ...world.arrays import FLAT, UP, Floats, angle_of, length, shortest_turn, smoothstep, unit
from ...world.clock import STEP
from ..legs import STRAIGHTEST, bend_knees
from ..rotations import (
    LEFT,
    NO_TURN,
    about,
    between,
    compose,
    from_vector,
    inverse,
    level_axes,
    rotate,
)
from ..sitting import HIPS_ABOVE_SEAT
from ..skeleton.slots import SIDES
from .joints import OUTWARD, Joints
from .playing import HANDS, Playing

LIFT_TIME, HIGHEST_LIFT = 0.07, 0.1  # a moving foot is as high as it goes in those seconds; legs
LOW = 0.3  # legs by which the hips sink before any part may meet the floor
KNEE_RADIUS = 0.06  # legs
HIPS_UP_BY, FEET_UP_BY = 0.7, 0.45  # of the way onto a bed
FIRST_STEP = 0.6  # of the way to a partner, by which the first foot is there
UNMOVED = 1e-6  # metres
_FROM_DEGREES = np.radians([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
"""Pitch, roll and yaw, to a rotation vector."""


@dataclass(eq=False)
class Trunk:
    """By step. Moves are in the world and in metres, and turns are a Pose's degrees."""

    shift: Floats
    hips: Floats
    spine: Floats
    head: Floats
    shoulders: Floats
    carried: Floats
    feet: Floats
    ankles: Floats
    knees: Floats
    turn: Floats
    """Of the whole body, in radians."""
    level: Floats
    """Of what it rests on, above the floor."""
    sunk: Floats
    """How far its keys take its hips down, in legs."""
    seated: Floats
    """From 0 to 1."""
    standing: Floats
    """From 0 to 1: whether its legs are free for acting."""

    @classmethod
    def at_rest(cls, standing: Floats) -> "Trunk":
        steps = len(standing)
        vectors, pairs = np.zeros((6, steps, 3)), np.zeros((2, steps, 2, 3))
        return cls(*vectors, *pairs, *np.zeros((5, steps)), standing)  # type: ignore[call-arg]

    def is_afoot(self, step: int) -> bool:
        return bool(self.standing[step] > 1 / 2 and self.sunk[step] < LOW)

    def during(self, steps: slice | list[int]) -> "Trunk":
        return Trunk(*(getattr(self, field.name)[steps] for field in fields(self)))

    def add(self, playing: Playing, base: Joints) -> None:
        steps, numbers, act = playing.steps, playing.numbers, playing.act
        base, standing = base.during(steps), self.standing[steps, None]
        for name in ("hips", "spine", "head", "shoulders", "carried"):
            getattr(self, name)[steps] += numbers[name]
        onto, along, turn = numbers["onto"], numbers["along"], np.zeros(len(standing))
        if act.direction is not None:
            turn = along[:, 0] * shortest_turn(angle_of(np.array(act.direction)) - base.heading[0])
        way = np.array(act.point) - base.ground if act.point else np.zeros(3)
        axes = level_axes(base.heading + turn) * (base.build.leg_length * standing[..., None])
        rise = way * UP * np.minimum(onto / HIPS_UP_BY, 1)
        self.shift[steps] += (axes @ numbers["shift"][..., None])[..., 0] + way * FLAT * onto + rise
        self.turn[steps] += turn
        self.level[steps] += rise[:, 2]
        self.sunk[steps] -= (numbers["shift"] * standing)[:, 2]
        self.knees[steps] += (numbers["knees"] * standing)[:, 0]
        carried = way * (FLAT * along + UP * np.minimum(along / FEET_UP_BY, 1))
        for column, side in enumerate(HANDS):
            mirror = np.array([1, OUTWARD[column], 1])
            stance = base.places[:, base.build.legs[column][-1]] - base.ground
            keyed = (axes @ (numbers[f"{side}_foot"] * mirror)[..., None])[..., 0]
            self.feet[steps, column] += keyed + carried + rotate(about(UP, turn), stance) - stance
            self.ankles[steps, column] += numbers[f"{side}_ankle"] * standing

    def step_by(self, steps: slice, way: Floats, share: Floats) -> None:
        """Move the whole body over the floor, one foot and then the other."""
        shares = smoothstep(np.column_stack([share, share - 1 + FIRST_STEP]) / FIRST_STEP)
        moves = shares[..., None] * way * self.standing[steps, None, None]
        self.feet[steps] += moves
        self.shift[steps] += moves.mean(axis=1)


def bent(base: Joints, trunk: Trunk) -> Joints:
    """The legs still go with the hips. Arms hang as they did, however the trunk leans."""
    joints, build = base.body(), base.build
    joints.places[:] += trunk.shift[:, None]
    facing = about(UP, base.heading)
    joints.swing(0, compose(about(UP, trunk.turn), _turn(trunk.hips, facing)))
    for degrees, slots in ((trunk.spine, ("Spine", "Chest")), (trunk.head, ("Neck", "Head"))):
        free = list(filter(build.can_turn, slots))
        for slot in free:
            joints.swing(build.joint(slot), _turn(degrees / len(free), joints.turn(slot)))
    yaw = about(UP, trunk.turn + np.radians(trunk.hips[:, 2] + trunk.spine[:, 2]))
    for side, outward, (top, *_) in zip(SIDES, OUTWARD, build.arms, strict=True):
        if build.can_turn(slot := f"Shoulder.{side}"):
            degrees = trunk.shoulders[:, [1, 2, 0]] * (0, -outward, -outward)
            joints.swing(build.joint(slot), _turn(degrees, joints.turn("Chest")))
        back = compose(compose(yaw, base.turns[:, top]), inverse(joints.turns[:, top]))
        joints.swing(
            top, np.where(np.abs(back[:, 1:]).max(axis=1, keepdims=True) > UNMOVED, back, NO_TURN)
        )
    return joints


def grounded(base: Joints, trunk: Trunk) -> Joints:
    """With its feet in their places, and nothing in the floor. This may change the Trunk."""
    build, joints = base.build, bent(base, trunk)
    ankles, feet, toes = _feet(base, trunk)
    legs = np.array(build.legs)[:, :3]
    straight = STRAIGHTEST * build.leg_length
    longest = np.maximum(straight, length(base.places[:, legs[:, 2]] - base.places[:, legs[:, 0]]))
    reach = joints.places[:, legs[:, 0]] - ankles
    excess = reach[..., 2] - np.sqrt(np.maximum(longest**2 - length(reach * FLAT) ** 2, 0))
    # Short legs leave the floor as their owner hops onto a seat.
    planted = trunk.standing * (trunk.seated == 0)
    _raise(joints, trunk, -np.maximum(excess.max(axis=1) - UNMOVED, 0) * planted)
    floor, is_low = base.ground[:, 2] + trunk.level, trunk.sunk > LOW
    if is_low.any():
        seat = joints.places[:, legs[:, 0], 2].mean(axis=1) - HIPS_ABOVE_SEAT * build.leg_length
        lowest = np.minimum(seat, joints.landmark("rear of hips")[0][:, 2])
        _raise(joints, trunk, np.maximum(floor - lowest, 0) * is_low)
        for name, bend in (("rear of chest", trunk.spine), ("rear of head", trunk.spine)) * 2:
            point = joints.landmark(name)[0]
            lever = length((point - joints.place("Chest")) * FLAT) + build.depth
            bend[:, 0] += np.degrees(np.maximum(floor - point[:, 2], 0) / lever) * is_low
            joints = bent(base, trunk)
        _plant_legs(joints, trunk, ankles)
        knees = joints.places[:, legs[:, 1], 2].min(axis=1) - KNEE_RADIUS * build.leg_length
        _raise(joints, trunk, np.maximum(base.ground[:, 2] - knees, 0) * is_low)
        joints = bent(base, trunk)
    _plant_legs(joints, trunk, ankles)
    for column, (_, _, foot, toe) in enumerate(build.legs):
        for joint, turn in {toe: toes, foot: feet}.items():
            joints.turns[:, joint] = compose(turn[:, column], base.turns[:, joint])
    return joints


def _raise(joints: Joints, trunk: Trunk, metres: Floats) -> None:
    trunk.shift[:, 2] += metres
    joints.places[..., 2] += metres[:, None]


def _feet(base: Joints, trunk: Trunk) -> tuple[Floats, Floats, Floats]:
    """By step and side: the ankles' places, and the turns of the feet and of the toes."""
    legs = np.array(base.build.legs)
    ankle, ball = base.places[:, legs[:, 2]], base.places[:, legs[:, 3]]
    speed = length(np.gradient(trunk.feet * FLAT, axis=0)) / STEP
    lift = np.minimum(speed * LIFT_TIME, HIGHEST_LIFT * base.build.leg_length)
    pitch, yaw = np.radians(trunk.ankles[..., 0]), about(UP, trunk.turn)[:, None]
    left = level_axes(base.heading)[:, None, :, 1]
    # A heel rises about the ball of the foot, and toes rise about the ankle.
    from_ball = rotate(compose(yaw, about(left, np.maximum(pitch, 0))), ankle - ball)
    ankles = ball + trunk.feet + from_ball + UP * lift[..., None]
    return ankles, compose(yaw, about(left, pitch)), compose(yaw, about(left, np.minimum(pitch, 0)))


def _plant_legs(joints: Joints, trunk: Trunk, ankles: Floats) -> None:
    hinge = rotate(joints.turn("Hips"), LEFT)
    for column, (top, middle, end, _) in enumerate(joints.build.legs):
        hip, knee, ankle = (joints.places[:, each].copy() for each in (top, middle, end))
        wanted = ankles[:, column] - hip
        is_moved = (length(ankles[:, column] - ankle) > UNMOVED)[:, None]
        bend = bend_knees(knee - hip, ankle - knee, length(wanted), hinge)
        swing = between(knee - hip + rotate(bend, ankle - knee), wanted)
        apart = about(-unit(wanted), np.radians(trunk.knees) * OUTWARD[column])
        joints.swing(middle, np.where(is_moved, bend, NO_TURN))
        joints.swing(top, np.where(is_moved, compose(apart, swing), NO_TURN))


def _turn(degrees: Floats, axes: Floats) -> Floats:
    """In the world, of a joint whose own axes are turned so."""
    return from_vector(rotate(axes, degrees @ _FROM_DEGREES))
