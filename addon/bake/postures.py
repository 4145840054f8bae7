"""Reads a humanoid's joints as its baked clips move them, and keys a posture over those."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...core.perform.acting.joints import Joints
from ...core.perform.posture import Posture
from ...core.world.arrays import Floats, Ints
from ...core.world.work import Work
from .. import actions
from ..ownership import Transaction
from ..rigs.driving import layer_values
from ..rigs.humanoids import Humanoid
from ..rigs.motion import continuous
from ..rigs.parts import parts_of
from ..rigs.record import is_ours, our_tracks, record_of
from ..scene.characters import Member
from ..scene.slips import view_layer_of
from ..scene.timeline import playing
from ..scene.undeformed import undeformed
from ..spatial.geometry import as_array
from .performance.layers import write_layer

LAYER = "Reach and Sit"


@dataclass(eq=False)
class Watched:
    """A humanoid that is watched at some steps."""

    humanoid: Humanoid
    parts: list[Any]
    steps: Ints
    metres: float
    """In one of the humanoid's units."""
    seen: list[list[tuple[Floats, Floats]]] = field(default_factory=list)
    """At each of those steps, for each part: its own matrix, and its bones' transposed."""

    @classmethod
    def of(cls, member: Member, steps: Ints) -> "Watched | None":
        figure, parts = member.figure, parts_of(member.root)
        if not (figure and (humanoid := figure.study.humanoid)):
            return None
        if member.is_simulated and not record_of(parts[humanoid.part]):
            return None
        return cls(humanoid, parts, steps, figure.metres)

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
        return replace(self, seen=[])

    def look(self, depsgraph: Any) -> None:
        seen = []
        for number in self._nodes:
            part = self.parts[number].evaluated_get(depsgraph)
            bones = np.empty((len(part.pose.bones) if part.pose else 0, 4, 4), dtype=np.float32)
            if part.pose:
                part.pose.bones.foreach_get("matrix", bones.ravel())
            seen.append((as_array(part.matrix_world), bones))
        self.seen.append(seen)

    @cached_property
    def _nodes(self) -> dict[int, list[tuple[int, int]]]:
        """By part: each watched node's column, and its bone's number, or -1 for the object."""
        nodes: dict[int, list[tuple[int, int]]] = {}
        for column, (number, name) in enumerate(self.humanoid.watched):
            bone = self.parts[number].pose.bones.find(name) if name else -1
            nodes.setdefault(number, []).append((column, bone))
        return nodes

    def matrices(self, count: int) -> Floats:
        """At every step. Those that were not watched borrow a neighbour's."""
        world = np.empty((len(self.seen), len(self.humanoid.watched), 3, 4))
        for seen, nodes in zip(zip(*self.seen, strict=True), self._nodes.values(), strict=True):
            placed, bones = (np.array(each) for each in zip(*seen, strict=True))
            for column, bone in nodes:
                own = placed if bone < 0 else placed @ bones[:, bone].swapaxes(1, 2)
                world[:, column] = own[:, :3]
        return world[np.minimum(np.searchsorted(self.steps, np.arange(count)), len(world) - 1)]

    def joints(self, ground: Floats, heading: Floats, scale: float) -> Joints:
        matrices = self.matrices(len(heading))
        return self.humanoid.joints(matrices, ground, heading, self.metres, scale)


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
    watched: Watched, posture: Posture, frames: Floats, scale: float, undo: Transaction
) -> None:
    humanoid, before = watched.humanoid, watched.matrices(len(frames))
    posture = replace(posture, shift=posture.shift / scale)
    values = layer_values(humanoid.controls, humanoid.skeleton, posture, before)
    values = {channel: continuous(channel, rows) for channel, rows in values.items()}
    for part in sorted({humanoid.part, *(channel.part for channel in values)}):
        own = {channel.path: rows for channel, rows in values.items() if channel.part == part}
        if record_of(watched.parts[part]):
            write_layer(watched.parts[part], LAYER, own, frames, undo)
