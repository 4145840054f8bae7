"""Reads a humanoid's joints as its baked clips move them, and keys a posture over those."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...core.perform.interactions import NamedPosture
from ...core.perform.limbs import Joints
from ...core.perform.posture import Posture
from ...core.perform.skeleton.slots import ARM, LEG, SIDES, nearest
from ...core.world.arrays import Floats, Ints, direction_of, left_of
from ...core.world.work import Work
from .. import actions
from ..ownership import Transaction
from ..rigs.driving import layer_values
from ..rigs.humanoids import Humanoid
from ..rigs.parts import parts_of
from ..rigs.record import is_ours, our_tracks, record_of
from ..scene.characters import Member
from ..scene.slips import view_layer_of
from ..scene.timeline import playing
from ..scene.undeformed import undeformed
from ..spatial.geometry import as_array
from .gestures import in_bone_axes
from .performance.layers import write_layer

LAYER = "Reach and Sit"
MOUTH_AHEAD = 0.055  # of the height


@dataclass(eq=False)
class Watched:
    """A humanoid that is watched at some steps."""

    humanoid: Humanoid
    parts: list[Any]
    steps: Ints
    to_mouth: Floats
    """From the head's joint, in the head's own axes."""
    world: list[list[Any]] = field(default_factory=list)
    """The matrix of each of its watched nodes, at each of those steps."""

    @classmethod
    def of(cls, member: Member, steps: Ints) -> "Watched | None":
        humanoid, parts = member.figure and member.figure.study.humanoid, parts_of(member.root)
        if not humanoid or (member.is_simulated and not record_of(parts[humanoid.part])):
            return None
        armature, way = parts[humanoid.part], direction_of(np.array(member.body.heading))
        ahead = in_bone_axes(member, armature, armature.pose.bones[humanoid.bones["Head"]], way)
        return cls(humanoid, parts, steps, ahead * MOUTH_AHEAD * member.body.height)

    @property
    def armature(self) -> Any:
        return self.parts[self.humanoid.part]

    @property
    def is_acted(self) -> bool:
        """Whether keys of the animator's own play on its bones."""
        animation = self.armature.animation_data
        tracks = (track for track in animation.nla_tracks if not track.mute)
        played = (user.action for user in (animation, *(s for t in tracks for s in t.strips)))
        own = (action for action in played if action and not is_ours(action))
        return any(c.data_path.startswith("pose.") for each in own for c in actions.fcurves(each))

    def unwatched(self) -> "Watched":
        return replace(self, world=[])

    def look(self, depsgraph: Any) -> None:
        parts = {k: self.parts[k].evaluated_get(depsgraph) for k, _ in self.humanoid.watched}
        matrices = (
            parts[k].matrix_world @ parts[k].pose.bones[name].matrix
            if name
            else parts[k].matrix_world
            for k, name in self.humanoid.watched
        )
        self.world.append([as_array(each)[:3] for each in matrices])

    def matrices(self, count: int) -> Floats:
        """At every step. Those that were not watched borrow a neighbour's."""
        seen = np.array(self.world)
        return seen[np.minimum(np.searchsorted(self.steps, np.arange(count)), len(seen) - 1)]

    def joints(self, heading: Floats, scale: float) -> Joints:
        slots = self.humanoid.skeleton.slots
        matrices = self.matrices(len(heading))[:, self.humanoid.controls.joints]

        def head(slot: str) -> Floats:
            return matrices[:, slots.index(nearest(slot, slots)), :, 3] * scale

        def limbs(parts: tuple[str, ...]) -> Floats:
            sides = [[head(f"{part}.{side}") for part in parts] for side in SIDES]
            return np.moveaxis(np.array(sides), 2, 0)

        left = np.column_stack([left_of(direction_of(heading)), np.zeros(len(heading))])
        skull = matrices[:, slots.index("Head"), :, :3]
        mouth = head("Head") + skull / np.linalg.norm(skull, axis=1, keepdims=True) @ self.to_mouth
        return Joints(head("Hips"), head(self.waist), mouth, limbs(ARM), limbs(LEG), left)

    @property
    def waist(self) -> str:
        """The lowest slot at which its trunk can be bent, or else its hips."""
        slots, turns = self.humanoid.skeleton.slots, self.humanoid.controls.turns
        return next((s for s in ("Spine", "Chest") if s in slots and turns(slots.index(s))), "Hips")


def watch(scene: Any, humanoids: list[Watched], frames: Floats) -> Work[None]:
    """Play the steps that matter to any of them, in one pass over the timeline."""
    if not humanoids:
        return
    due: dict[int, list[Watched]] = {}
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
def without_postures(humanoids: list[Watched]) -> Iterator[None]:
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
    watched: Watched, named: NamedPosture, frames: Floats, scale: float, undo: Transaction
) -> None:
    humanoid, turns = watched.humanoid, dict(named.turns)
    turns[watched.waist] = turns.pop("Spine")
    posture = Posture.of(humanoid.skeleton, named.shift / scale, turns)
    before = watched.matrices(len(named.shift))
    values = layer_values(humanoid.controls, humanoid.skeleton, posture, before)
    for part in sorted({humanoid.part, *(channel.part for channel in values)}):
        own = {channel.path: rows for channel, rows in values.items() if channel.part == part}
        if record_of(watched.parts[part]):
            write_layer(watched.parts[part], LAYER, own, frames, undo)
