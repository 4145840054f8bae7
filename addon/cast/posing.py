"""Solves a clip's controls into bone rotations: forward down the body, by IK down the legs."""

import math
from dataclasses import dataclass

import bpy  # noqa: F401  (mathutils can be imported only after bpy)
import numpy as np
from mathutils import Euler, Quaternion, Vector

from .clip import MOVE, Clip, Controls, sample_controls
from .skeleton import ROOT, Leg, Skeleton

# A leg stops short of straight, or its knee would snap.
LONGEST_REACH = 0.998


@dataclass
class Posture:
    """Each bone's turn and move from rest, against its parent, in the armature's axes."""

    turns: dict[str, Quaternion]
    moves: dict[str, Vector]


@dataclass
class _FootPlacement:
    ankle: Vector
    foot_turn: Quaternion
    toe_turn: Quaternion


def solve(clip: Clip, skeleton: Skeleton) -> list[Posture]:
    """A posture for each of the clip's key times."""
    controls = sample_controls(clip, skeleton)
    postures = [_posture(controls, key) for key in range(len(clip.key_times()))]
    if clip.gait:
        _settle(postures, skeleton)
    for posture in postures:
        for leg in skeleton.legs:
            _bend_leg(posture, skeleton, leg)
    return postures


def _posture(controls: Controls, key: int) -> Posture:
    posture = Posture({}, {})
    for name, values in controls.items():
        if name.startswith(MOVE):
            posture.moves[name.removeprefix(MOVE)] = Vector(values[key])
        else:
            posture.turns[name] = Euler(np.radians(values[key])).to_quaternion()
    return posture


def _settle(postures: list[Posture], skeleton: Skeleton) -> None:
    """Lower the body, by one amount throughout, until every foot can reach its path."""
    drop = 0.0
    for posture in postures:
        for leg in skeleton.legs:
            hip, _ = _joint(posture, skeleton, leg.thigh)
            span = hip - _place_foot(posture, skeleton, leg).ankle
            reach = LONGEST_REACH * sum(part.length for part in _segments(skeleton, leg))
            drop = max(drop, span.z - math.sqrt(reach**2 - span.xy.length_squared))
    for posture in postures:
        posture.moves.setdefault(ROOT, Vector()).z -= drop


def _joint(posture: Posture, skeleton: Skeleton, name: str) -> tuple[Vector, Quaternion]:
    """Where a bone's head is, and how its parent is turned, in the armature's space."""
    bone = skeleton.bones[name]
    head = Vector(bone.head) + posture.moves.get(name, Vector())
    if bone.parent is None:
        return head, Quaternion()
    parent_head, turn = _joint(posture, skeleton, bone.parent)
    turn = turn @ posture.turns.get(bone.parent, Quaternion())
    return parent_head + turn @ (head - Vector(skeleton.bones[bone.parent].head)), turn


def _segments(skeleton: Skeleton, leg: Leg) -> tuple[Vector, Vector]:
    hip, knee, ankle = (
        Vector(skeleton.bones[name].head) for name in (leg.thigh, leg.shin, leg.foot)
    )
    return knee - hip, ankle - knee


def _place_foot(posture: Posture, skeleton: Skeleton, leg: Leg) -> _FootPlacement:
    """Roll the foot over its heel or its ball, so that what touches the floor stays put."""
    move = posture.moves.get(leg.foot, Vector())
    turn = posture.turns.get(leg.foot, Quaternion())
    pitch, _, yaw = turn.to_euler()
    toe = skeleton.bones[leg.toe]
    if leg.heel and pitch < 0:
        pivot, toe_pitch = Vector(leg.heel), pitch
    else:
        # Toes lie flat on the floor, and hang from the foot only as far as they have room.
        room = move.z / math.dist(toe.head, toe.tail)
        pivot, toe_pitch = Vector(toe.head), min(max(pitch, 0), room)
    ankle = pivot + move + turn @ (Vector(skeleton.bones[leg.foot].head) - pivot)
    return _FootPlacement(ankle, turn, Euler((toe_pitch, 0, yaw)).to_quaternion())


def _bend_leg(posture: Posture, skeleton: Skeleton, leg: Leg) -> None:
    """Replace the foot's placement with the turns of the four bones that achieve it."""
    placement = _place_foot(posture, skeleton, leg)
    hip, body_turn = _joint(posture, skeleton, leg.thigh)
    thigh, shin = _segments(skeleton, leg)
    span = placement.ankle - hip

    distance = min(span.length, LONGEST_REACH * (thigh.length + shin.length))
    cosine = (distance**2 - thigh.length_squared - shin.length_squared) / (
        2 * thigh.length * shin.length
    )
    knee_turn = Quaternion(thigh.cross(shin), math.acos(cosine) - thigh.angle(shin))
    thigh_turn = (thigh + knee_turn @ shin).rotation_difference(span)

    if splay := posture.turns.get(leg.thigh):
        thigh_turn = Quaternion(-span, splay.to_euler().z) @ thigh_turn
    posture.moves.pop(leg.foot, None)
    posture.turns[leg.thigh] = body_turn.inverted() @ thigh_turn
    posture.turns[leg.shin] = knee_turn
    posture.turns[leg.foot] = (thigh_turn @ knee_turn).inverted() @ placement.foot_turn
    posture.turns[leg.toe] = placement.foot_turn.inverted() @ placement.toe_turn
