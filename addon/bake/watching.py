"""Plays the timeline, for humanoids whose pose depends on more than the bake's own keys."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...core.world.arrays import Floats, Ints
from ...core.world.work import Work
from .. import actions, baked
from ..rigs.humanoids import Humanoid
from ..rigs.parts import parts_of
from ..rigs.record import index_of, strips_by_track
from ..scene.slips import view_layer_of
from ..scene.timeline import playing
from ..scene.undeformed import undeformed
from ..spatial.geometry import as_array
from .postures import LAYER
from .vanishing import SIZE


@dataclass(eq=False)
class Watched:
    """A humanoid that is watched at some steps."""

    humanoid: Humanoid
    parts: list[Any]
    steps: Ints
    seen: list[list[tuple[Floats, Floats]]] = field(default_factory=list)
    """At each of those steps, for each part: its own matrix, and its bones' transposed."""

    @property
    def armature(self) -> Any:
        return self.parts[self.humanoid.part]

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

    def matrices(self) -> Floats:
        world = np.empty((len(self.seen), len(self.humanoid.watched), 3, 4))
        for seen, nodes in zip(zip(*self.seen, strict=True), self._nodes.values(), strict=True):
            placed, bones = (np.array(each) for each in zip(*seen, strict=True))
            for column, bone in nodes:
                own = placed if bone < 0 else placed @ bones[:, bone].swapaxes(1, 2)
                world[:, column] = own[:, :3]
        return world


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
    with ExitStack() as undo:
        for armature in (each.armature for each in humanoids):
            index = index_of(armature)
            for track, strips in strips_by_track(armature).items():
                if index.label_of(track, strips[0]) == LAYER:
                    _mute(track, undo)
        yield


@contextmanager
def unvanished(roots: list[Any]) -> Iterator[None]:
    """At a size of zero, a body would have no pose to read."""
    with ExitStack() as undo:
        for root in (each for each in roots if SIZE in baked.baked_paths(baked.motion_of(each))):
            undo.callback(setattr, root, SIZE, root.delta_scale[:])
            for curve in actions.fcurves(baked.motion_of(root)):
                if curve.data_path == SIZE:
                    _mute(curve, undo)
            root.delta_scale = baked.unbaked(root, SIZE)
        yield


def _mute(owner: Any, undo: ExitStack) -> None:
    undo.callback(setattr, owner, "mute", owner.mute)
    owner.mute = True
