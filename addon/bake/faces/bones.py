"""Keys a face on bones, as a layer of the character's performance."""

import math
from typing import Any

import numpy as np
from mathutils import Matrix

from ....core.perform.face import Weights
from ....core.perform.names import words
from ....core.perform.rotations import LEFT
from ....core.world.arrays import Floats
from ....core.world.curves import corners
from ...ownership import Transaction
from ...rigs.face_bones import FaceBones, turned
from ...rigs.parts import parts_of
from ...rigs.record import record_of
from ...scene.characters import Member
from ..performance.layers import write_layer
from .strips import TOLERANCE

WIDE_OPEN = math.radians(13)  # a creature's jaw


def write_face_bones(member: Member, weights: Weights, frames: Floats, undo: Transaction) -> None:
    """Of a humanoid."""
    assert member.figure and member.figure.study.humanoid
    humanoid = member.figure.study.humanoid
    armature = parts_of(member.root)[humanoid.part]
    jaws = (node.name for node in humanoid.nodes_of({"Jaw"}) if node.part == humanoid.part)
    jaw = armature.pose.bones.get(next(jaws, ""))
    bones = FaceBones(armature, humanoid, jaw, _to_head(member, armature))
    values = bones.values(_straightened(weights, frames), len(frames))
    if values and record_of(armature):
        write_layer(armature, "Face", values, frames, undo)


def write_jaws(member: Member, voice: Floats, frames: Floats, undo: Transaction) -> None:
    """Of a creature, whose jaw follows the loudness of its voice."""
    if not voice.any():
        return
    for part in parts_of(member.root):
        if part.type == "ARMATURE" and record_of(part):
            named = (bone for bone in part.pose.bones if "jaw" in words(bone.name))
            if jaw := next((bone for bone in named if not bone.constraints), None):
                values = turned(jaw, _to_head(member, part), np.outer(voice, LEFT * WIDE_OPEN))
                write_layer(part, "Speech", values, frames, undo)


def _to_head(member: Member, armature: Any) -> Floats:
    """From an armature's space to one in which the character, as it first stands, faces +X."""
    placed = member.stance.matrix
    if armature != member.root:
        placed = placed @ member.root.matrix_world.inverted_safe() @ armature.matrix_world
    return np.array(Matrix.Rotation(-member.body.heading, 4, "Z") @ placed)


def _straightened(weights: Weights, frames: Floats) -> Weights:
    """In straight runs, of which only the ends need keys."""
    ends = corners(list(weights.values()), TOLERANCE)
    return {
        shape: np.interp(frames, frames[kept], values[kept])
        for (shape, values), kept in zip(weights.items(), ends, strict=True)
    }
