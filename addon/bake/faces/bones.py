"""Keys a face on bones, as a layer of the character's performance."""

import math
from typing import Any

import numpy as np
from mathutils import Matrix

from ....core.perform.face import Weights
from ....core.perform.names import words
from ....core.perform.rotations import LEFT
from ....core.world.arrays import Floats
from ...rigs.face_bones import FaceBones, turned
from ...rigs.parts import is_armature
from ...scene.characters import Member
from ..performance import Performer
from ..performance.tracks import lasting_layer, passing_layer
from .strips import corners_of

WIDE_OPEN = math.radians(13)  # a creature's jaw


def write_face_bones(member: Member, performer: Performer, weights: Weights) -> None:
    """Of a humanoid."""
    assert member.figure and member.figure.study.humanoid
    humanoid = member.figure.study.humanoid
    stack, frames = performer.stacks[humanoid.part], performer.schedule.frames
    armature = stack.part
    jaws = (node.name for node in humanoid.nodes_of({"Jaw"}) if node.part == humanoid.part)
    jaw = armature.pose.bones.get(next(jaws, ""))
    bones = FaceBones(armature, humanoid, jaw, _to_head(member, armature))
    values = bones.values(_straightened(weights, frames), len(frames))
    if values and stack.record:
        stack.put(lasting_layer("Face", values, frames, performer.schedule))


def write_jaws(member: Member, performer: Performer, voice: Floats) -> None:
    """Of a creature, whose jaw follows the loudness of its voice."""
    if not voice.any():
        return
    for stack in performer.playing().values():
        if is_armature(part := stack.part):
            named = (bone for bone in part.pose.bones if "jaw" in words(bone.name))
            if jaw := next((bone for bone in named if not bone.constraints), None):
                values = turned(jaw, _to_head(member, part), np.outer(voice, LEFT * WIDE_OPEN))
                stack.put(passing_layer("Speech", values, performer.schedule))


def _to_head(member: Member, armature: Any) -> Floats:
    """From an armature's space to one in which the character, as it first stands, faces +X."""
    placed = member.stance.matrix
    if armature != member.root:
        placed = placed @ member.root.matrix_world.inverted_safe() @ armature.matrix_world
    return np.array(Matrix.Rotation(-member.body.heading, 4, "Z") @ placed)


def _straightened(weights: Weights, frames: Floats) -> Weights:
    """In straight runs, of which only the ends need keys."""
    return {
        shape: np.interp(frames, frames[kept], values[kept])
        for (shape, values), kept in zip(weights.items(), corners_of(weights), strict=True)
    }
