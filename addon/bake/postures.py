"""Reads a humanoid's joints as its baked clips move them, and keys a posture over those."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from mathutils import Matrix

from ...core.perform.interactions import Posture
from ...core.perform.limbs import NO_TURN, Joints
from ...core.perform.rotations import compose, in_axes, inverse
from ...core.world.arrays import Floats, Ints, direction_of, left_of
from ...core.world.work import Work
from .. import actions
from ..ownership import Transaction
from ..rigs.humanoid import map_humanoid
from ..rigs.keying import rotation_rows
from ..rigs.parts import bone_path, parts_of
from ..rigs.record import is_ours, our_tracks, record_of
from ..scene.characters import Member
from ..scene.slips import view_layer_of
from ..scene.timeline import playing
from ..scene.undeformed import undeformed
from ..spatial.geometry import as_array
from .gestures import in_bone_axes
from .performance.layers import write_layer

LAYER = "Reach and Sit"
ARM, LEG = ("UpperArm", "Forearm", "Hand"), ("Thigh", "Shin", "Foot")
UNSEEN = 1e-5
MOUTH_AHEAD = 0.055  # of the height


@dataclass(eq=False)
class Humanoid:
    armature: Any
    bones: dict[str, Any]
    """By the names that the built-in person's have."""
    steps: Ints
    """Those at which it is watched."""
    to_mouth: Floats
    """From the head's joint, in the head's own axes."""
    world: list[list[Any]] = field(default_factory=list)
    """The matrix of each bone, at each of those steps."""
    basis: list[list[Any]] = field(default_factory=list)

    @classmethod
    def of(cls, member: Member, steps: Ints) -> "Humanoid | None":
        for part in (part for part in parts_of(member.root) if part.type == "ARMATURE"):
            if (record_of(part) or not member.is_simulated) and (bones := map_humanoid(part)):
                ahead = in_bone_axes(
                    member, part, bones["Head"], direction_of(np.array(member.body.heading))
                )
                return cls(part, bones, steps, ahead * MOUTH_AHEAD * member.body.height)
        return None

    @property
    def is_acted(self) -> bool:
        """Whether keys of the animator's own play on its bones."""
        animation = self.armature.animation_data
        tracks = (track for track in animation.nla_tracks if not track.mute)
        played = (user.action for user in (animation, *(s for t in tracks for s in t.strips)))
        own = (action for action in played if action and not is_ours(action))
        return any(c.data_path.startswith("pose.") for each in own for c in actions.fcurves(each))

    def unwatched(self) -> "Humanoid":
        return replace(self, world=[], basis=[])

    def look(self, depsgraph: Any) -> None:
        armature = self.armature.evaluated_get(depsgraph)
        bones = [armature.pose.bones[bone.name] for bone in self.bones.values()]
        self.world.append([as_array(armature.matrix_world @ bone.matrix) for bone in bones])
        self.basis.append([as_array(bone.matrix_basis) for bone in bones])

    def matrices(self, role: str, count: int, own: bool = False) -> Floats:
        """A bone's at every step, in the world or its own. Unwatched steps borrow a neighbour's."""
        column = list(self.bones).index(role)
        seen = np.array([row[column] for row in (self.basis if own else self.world)])
        return seen[np.minimum(np.searchsorted(self.steps, np.arange(count)), len(seen) - 1)]

    def joints(self, heading: Floats, scale: float) -> Joints:
        def head(role: str) -> Floats:
            return self.matrices(role, len(heading))[:, :3, 3] * scale

        def limbs(roles: tuple[str, ...]) -> Floats:
            sides = [[head(f"{role}.{side}") for role in roles] for side in "LR"]
            return np.moveaxis(np.array(sides), 2, 0)

        left = np.column_stack([left_of(direction_of(heading)), np.zeros(len(heading))])
        waist = head("Spine" if "Spine" in self.bones else "Hips")
        skull = self.matrices("Head", len(heading))[:, :3, :3]
        mouth = (
            head("Head") + (skull / np.linalg.norm(skull, axis=1, keepdims=True)) @ self.to_mouth
        )
        return Joints(head("Hips"), waist, mouth, limbs(ARM), limbs(LEG), left)


def watch(scene: Any, humanoids: list[Humanoid], frames: Floats) -> Work[None]:
    """Play the steps that matter to any of them, in one pass over the timeline."""
    if not humanoids:
        return
    due: dict[int, list[Humanoid]] = {}
    for humanoid in humanoids:
        for step in humanoid.steps.tolist():
            due.setdefault(step, []).append(humanoid)
    skins = [part for humanoid in humanoids for part in parts_of(humanoid.armature)]
    with playing(scene), undeformed(scene, skins):
        for step in sorted(due):
            frame = round(float(frames[step]), 5)
            scene.frame_set(math.floor(frame), subframe=frame % 1)
            for humanoid in due[step]:
                humanoid.look(view_layer_of(scene).depsgraph)
            yield None


@contextmanager
def without_postures(humanoids: list[Humanoid]) -> Iterator[None]:
    """Those whose bake is kept, as they played before their postures were laid over them."""
    tracks = [track for each in humanoids for track in our_tracks(each.armature)]
    postures = [
        track for track in tracks if track.strips[0].name.endswith(LAYER) and not track.mute
    ]
    try:
        for track in postures:
            track.mute = True
        yield
    finally:
        for track in postures:
            track.mute = False


def write_posture(
    humanoid: Humanoid, posture: Posture, frames: Floats, scale: float, undo: Transaction
) -> None:
    write_layer(humanoid.armature, LAYER, _layer_values(humanoid, posture, scale), frames, undo)


def _layer_values(humanoid: Humanoid, posture: Posture, scale: float) -> dict[str, Floats]:
    count = len(posture.shift)
    turns = {role: turn for role, turn in posture.turns.items() if role in humanoid.bones}
    if "Spine" not in turns:
        turns["Hips"] = posture.turns["Spine"]
    by_bone = {humanoid.bones[role]: turn for role, turn in turns.items()}
    values = {}
    for role, turn in turns.items():
        bone = humanoid.bones[role]
        carried = next((by_bone[up] for up in bone.parent_recursive if up in by_bone), NO_TURN)
        axes = humanoid.matrices(role, count)[:, :3, :3]
        axes = axes / np.linalg.norm(axes, axis=1, keepdims=True)
        # In a mirrored bone, the same turn goes the other way round.
        own = in_axes(compose(inverse(carried), turn), axes * np.sign(np.linalg.det(axes[0])))
        if np.abs(own[:, 1:]).max() > UNSEEN:
            name, rows = _over_the_clips(bone, humanoid.matrices(role, count, own=True), own)
            values[bone_path(bone.name, name)] = rows

    world, basis = (humanoid.matrices("Hips", count, own)[:, :3, :3] for own in (False, True))
    shift = basis @ np.linalg.solve(world, posture.shift[..., None] / scale)
    values[bone_path(humanoid.bones["Hips"].name, "location")] = shift[..., 0]
    return values


def _over_the_clips(bone: Any, basis: Floats, turn: Floats) -> tuple[str, Floats]:
    """The NLA multiplies quaternions, but it adds other rotations number by number."""
    if bone.rotation_mode == "QUATERNION":
        return rotation_rows(bone.rotation_mode, turn)
    before = np.array([Matrix(matrix).to_quaternion() for matrix in basis.tolist()])
    name, after = rotation_rows(bone.rotation_mode, compose(before, turn))
    return name, after - rotation_rows(bone.rotation_mode, before)[1]
