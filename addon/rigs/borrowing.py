"""Lends the built-in person's clips to any humanoid, across names, proportions and rest poses."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ...core.world.arrays import interpolated
from ...core.world.clips import Clip
from ..cast.bodies.person import SKELETON
from ..cast.motions.person import CLIPS
from ..cast.posing import solve
from .humanoid import map_humanoid
from .keying import rotation_rows
from .motion import LEAST_SAMPLES, Motion, continuous
from .parts import Channel, bone_path

# Limbs rest at any angle, so each is first aimed as the person's is: at the joint named here.
_AIMED_AT = {"Thigh": "Shin", "Shin": "Foot", "UpperArm": "Forearm", "Forearm": "Hand"}
ALIGNED_AXES = (
    0.97  # the cosine within which a body's up and left are taken to be the armature's axes
)


def loans_for(parts: list[Any], fps: float) -> list[tuple[Clip, Callable[[], Motion]]]:
    """The clips that a character could borrow, each with a function that fits it."""
    for index, part in enumerate(parts):
        if part.type == "ARMATURE" and (roles := map_humanoid(part)):
            borrower = _Borrower(index, part, roles)
            return [
                (
                    Clip(clip.name.lower(), clip.seconds, _loops(clip)),
                    partial(borrower.retarget, clip, fps),
                )
                for clip in CLIPS
            ]
    return []


class _Borrower:
    """Works in the armature's space, where `turn` stands the person as the borrower stands."""

    def __init__(self, part: int, armature: Any, roles: dict[str, Any]) -> None:
        self.part, self.armature = part, armature
        self.role_of = {bone.name: role for role, bone in roles.items()}
        own = {role: bone.bone.head_local for role, bone in roles.items()}
        up = _squared(own["Head"] - (own["Foot.L"] + own["Foot.R"]) / 2)
        left = _squared(own["Thigh.L"] - own["Thigh.R"])
        back = up.cross(left).normalized()
        self.turn = Matrix([back.cross(up), back, up]).transposed().to_quaternion()
        lent = {role: self.turn @ Vector(bone.head) for role, bone in SKELETON.bones.items()}

        self.aims = {}
        for side in "LR":
            for limb, joint in _AIMED_AT.items():
                start, end = f"{limb}.{side}", f"{joint}.{side}"
                aim = (own[end] - own[start]).rotation_difference(lent[end] - lent[start])
                self.aims[start] = aim
            self.aims[f"Hand.{side}"] = self.aims[f"Forearm.{side}"]
        self.size = _leg_length(own) / _leg_length(lent)
        # Legs that rest apart or bent reach lower once they are aimed.
        aimed_leg = (lent["Thigh.L"] - lent["Foot.L"]) * self.size
        self.lift = up * up.dot(aimed_leg - (own["Thigh.L"] - own["Foot.L"]))

    def retarget(self, clip: Any, fps: float) -> Motion:
        poses = [self._pose(posture) for posture in solve(clip, SKELETON)]
        times = clip.key_times()
        even = np.linspace(0, clip.seconds, max(len(times), LEAST_SAMPLES))
        values = {}
        for channel in poses[0]:
            rows = continuous(channel, np.array([pose[channel] for pose in poses]))
            if channel.property == "rotation_euler":
                rows = np.unwrap(rows, axis=0)
            values[channel] = interpolated(rows, times, even)
        return Motion(clip.seconds * fps, values)

    def _pose(self, posture: Any) -> dict[Channel, Any]:
        lent: dict[str | None, Any] = {None: Quaternion()}
        for name, joint in SKELETON.bones.items():
            lent[name] = lent[joint.parent] @ posture.turns.get(name, Quaternion())

        pose = {}
        turned: dict[Any, Any] = {None: Quaternion()}
        for bone in self.armature.pose.bones:
            role = self.role_of.get(bone.name)
            turned[bone] = turned[bone.parent]
            if role is None:
                continue
            aim = self.aims.get(role, Quaternion())
            turned[bone] = self.turn @ lent[role] @ self.turn.inverted() @ aim
            rest = bone.bone.matrix_local.to_quaternion()
            local = rest.inverted() @ turned[bone.parent].inverted() @ turned[bone] @ rest
            name, (value,) = rotation_rows(bone.rotation_mode, [local])
            pose[Channel(self.part, bone_path(bone.name, name))] = value
            if role == "Hips":
                move = self.turn @ posture.moves.get(role, Vector()) * self.size + self.lift
                pose[Channel(self.part, bone_path(bone.name, "location"))] = rest.inverted() @ move
        return pose


def _loops(clip: Any) -> bool:
    return not clip.keys or bool(clip.keys[min(clip.keys)] == clip.keys[max(clip.keys)])


def _leg_length(joints: dict[str, Any]) -> float:
    thigh, shin = joints["Shin.L"] - joints["Thigh.L"], joints["Foot.L"] - joints["Shin.L"]
    return float(thigh.length + shin.length)


def _squared(direction: Any) -> Any:
    direction = direction.normalized()
    axis = Vector([round(component) for component in direction])
    return axis if axis.length == 1 and axis.dot(direction) > ALIGNED_AXES else direction
