"""Finds the bones of a humanoid's face, and turns a face's weights into values for them."""

from typing import Any, NamedTuple

import numpy as np

from ...core.perform.face import Weights
from ...core.perform.face.bones import LIDS, Feature, eye_turn, jaw_turn, shift_of
from ...core.perform.rotations import FORWARD
from ...core.perform.skeleton.face import SIDES
from ...core.world.arrays import TINY, Floats, dot, length, transform, unit
from .humanoids import Humanoid
from .keying import UNSEEN, rotation_rows
from .parts import bone_path
from .skeleton_map import picked_bones

# Rocketbox's names, Rigify's and MakeHuman's, with a star for L or R.
_NAMES = {
    Feature.UPPER_LID: ("*EyeBlinkTop", "lid.T.*.002", "orbicularis03.*"),
    Feature.LOWER_LID: ("*EyeBlinkBottom", "lid.B.*.002", "orbicularis04.*"),
    Feature.INNER_BROW: ("*InnerEyebrow", "MMiddleEyebrow", "brow.T.*.003", "oculi01.*"),
    Feature.OUTER_BROW: ("*OuterEyebrow", "brow.T.*.001", "oculi02.*"),
    Feature.CHEEK: ("*Cheek", "cheek.T.*.001", "risorius02.*"),
    Feature.NOSTRIL: ("*Caninus", "nose.*.001", "levator06.*"),
    Feature.CORNER: ("*MouthCorner", "lips.*", "lip_end.*.001", "levator05.*", "oris07.*"),
    Feature.UPPER_LIP: ("MUpperLip", "*Upperlip", "lip.T", "oris05", "oris03.*"),
    Feature.LOWER_LIP: ("MBottomLip", "*MouthBottom", "lip.B", "oris01"),
}
_EYES = ("*Eye", "eye.*")
_EYE_PIVOTS = ("master_eye.*", "eye_master.*")  # where these are, `eye.L` is a target to look at
_JAW = "jaw_master"
SET_BACK = {"EyeBlinkTop": 0.7}  # of the gap between lids' bones that are not on their edges
IN_THE_EYE = 0.1  # of the distance between the eyes: a lid that begins so near turns about it

Values = dict[str, Floats]


class _Eye(NamedTuple):
    control: Any
    pivot: Any


class FaceBones:
    def __init__(self, armature: Any, humanoid: Humanoid, jaw: Any, to_head: Floats) -> None:
        """`to_head` takes the armature's space to one that faces +X, with Z up."""
        self._to_head = to_head
        self._named = {
            name.replace(":", " ").rpartition(" ")[2]: bone
            for name, bone in armature.pose.bones.items()
        }
        self._jaw = self._named.get(_JAW, jaw)
        eyes = {side: self._eye(armature, humanoid, side) for side in SIDES}
        self._eyes = {side: eye for side, eye in eyes.items() if eye}

    def values(self, weights: Weights, steps: int) -> Values:
        """By path, to be added to the pose."""
        values = turned(self._jaw, self._to_head, jaw_turn(weights, steps)) if self._jaw else {}
        for side, (control, pivot) in self._eyes.items():
            turn = eye_turn(side, weights, steps)
            if control == pivot:
                values |= turned(control, self._to_head, turn)
            else:
                reach = length(self._head(control) - self._head(pivot))
                values |= self._shifted(control, np.cross(turn, FORWARD) * reach)
        if len(self._eyes) == len(SIDES):
            for feature, names in _NAMES.items():
                for name in names:
                    for side in SIDES if "*" in name else ("",):
                        if bone := self._find((name,), side):
                            shift = shift_of(feature, side, weights, steps)
                            values |= self._moved(bone, shift * self._unit(feature, side), side)
        return values

    def _find(self, names: tuple[str, ...], side: str) -> Any:
        bones = (self._named.get(name.replace("*", side[:1])) for name in names)
        return next(filter(None, bones), None)

    def _eye(self, armature: Any, humanoid: Humanoid, side: str) -> _Eye | None:
        slot, named = f"Eye.{side[0]}", self._find(_EYES, side)
        if named and (pivot := self._find(_EYE_PIVOTS, side)):
            return _Eye(named, pivot)
        mapped = armature.pose.bones.get(humanoid.bones.get(slot, ""))
        # On a plain head the map takes any pair of bones for the eyes, and they may be ears.
        is_sure = mapped and ("eye" in mapped.name.lower() or slot in picked_bones(armature))
        bone = mapped if is_sure else named
        return bone and _Eye(bone, bone)

    def _head(self, bone: Any) -> Floats:
        return transform(self._to_head, np.array(bone.bone.head_local))

    def _tail(self, bone: Any) -> Floats:
        return transform(self._to_head, np.array(bone.bone.tail_local))

    @property
    def _spacing(self) -> float:
        left, right = (self._head(eye.pivot) for eye in self._eyes.values())
        return float(length(left - right))

    def _swings(self, bone: Any, side: str) -> bool:
        """Whether it moves the skin by turning, with its tail."""
        if bone.bone.use_connect or not side:
            return bool(bone.bone.use_connect)
        from_eye = length(self._head(bone) - self._head(self._eyes[side].pivot))
        return bool(from_eye < IN_THE_EYE * self._spacing)

    def _unit(self, feature: Feature, side: str) -> float:
        if feature not in LIDS:
            return self._spacing
        lids = [bone for lid in LIDS if (bone := self._find(_NAMES[lid], side))]
        shares = (share for name, share in SET_BACK.items() if lids[0].name.endswith(name))
        edges = [self._tail(lid) if self._swings(lid, side) else self._head(lid) for lid in lids]
        return float(np.ptp(edges, axis=0)[2]) * next(shares, 1)

    def _moved(self, bone: Any, shift: Floats, side: str) -> Values:
        if not self._swings(bone, side):
            return self._shifted(bone, shift)
        arm = self._tail(bone) - self._head(bone)
        return turned(bone, self._to_head, np.cross(arm, shift) / max(float(dot(arm, arm)), TINY))

    def _shifted(self, bone: Any, shift: Floats) -> Values:
        if not shift.any():
            return {}
        return {
            bone_path(bone.name, "location"): shift @ np.linalg.pinv(_axes(bone, self._to_head)).T
        }


def turned(bone: Any, to_head: Floats, turn: Floats) -> Values:
    """The values that turn a bone by rotation vectors, given in the head's axes."""
    if np.abs(turn).max() < UNSEEN:
        return {}
    axes = unit(_axes(bone, to_head).T).T
    own = turn @ axes * np.sign(np.linalg.det(axes))
    # Linear in the turn, which is near enough at these angles, and so needs few keys.
    rotations = unit(np.column_stack([np.ones(len(own)), own / 2]))
    name, rows = rotation_rows(bone.rotation_mode, rotations)
    return {bone_path(bone.name, name): rows}


def _axes(bone: Any, to_head: Floats) -> Floats:
    return np.asarray(to_head[:3, :3] @ np.array(bone.bone.matrix_local)[:3, :3])
