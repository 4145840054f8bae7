"""Follows the objects of a set as the timeline plays: whatever moves, deforms or vanishes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.world.arrays import Floats, transform
from ...core.world.deformation import Followed, Looks, Mesh, follow
from ...core.world.messages import Level, Message
from ..spatial.geometry import Piece, evaluated_mesh, in_metres, instances_of, joined, world_matrix
from .animated import Animated
from .render_view import RenderView
from .targets import NO_THINGS

MOST_INSTANCES = 20_000  # of one object, followed one by one
MANY_INSTANCES = 500
EFFORT = 20_000_000  # points of one object over the shot, beyond which it is looked at less often
INSTANCE_EFFORT = 15, 200  # points, for one that stays and for one that may move
CRUMB = 0.1  # metres: nobody steps round a raindrop or a spark
INSTANCING = {"NODES", "PARTICLE_SYSTEM"}

Kind = Callable[[Any, Any], bool | None]
"""Sorts a piece, by its owner and its source. None leaves it out."""


@dataclass(eq=False)
class _Trace:
    """One piece. Only changes are kept, each by the number of the look that saw it."""

    source: Any
    poses: list[Mesh] = field(default_factory=list)
    new_poses: list[int] = field(default_factory=list)
    matrices: list[Any] = field(default_factory=list)
    new_matrices: list[int] = field(default_factory=list)
    seen: list[int] = field(default_factory=list)

    def note(self, look: int, matrix: Any, mesh: Mesh | None) -> None:
        self.seen.append(look)
        if not self.matrices or matrix != self.matrices[-1]:
            self.matrices.append(matrix.copy())
            self.new_matrices.append(look)
        if mesh is None:
            return
        if self.poses and np.array_equal(mesh.corners, self.poses[-1].corners):
            if np.array_equal(mesh.points, self.poses[-1].points):
                return
            mesh = mesh._replace(corners=self.poses[-1].corners)
        self.poses.append(mesh)
        self.new_poses.append(look)

    def add_to(self, followed: Followed, looks: Looks, scale: float) -> None:
        every = np.arange(len(looks.moments))
        pose_of = np.searchsorted(self.new_poses, every, side="right") - 1
        pose_of[~np.isin(every, self.seen)] = -1
        placed = np.maximum(np.searchsorted(self.new_matrices, every, side="right") - 1, 0)
        follow(self.poses, pose_of, in_metres(self.matrices, scale)[placed], looks, followed)


@dataclass(eq=False)
class _Watch:
    every: int
    moments: list[float] = field(default_factory=list)
    traces: dict[tuple[Any, ...], _Trace] = field(default_factory=dict)


class Follower:
    """Make it on the first frame, call `look` on each of the others, and then `followed`."""

    def __init__(
        self,
        objects: list[Any],
        pieces: dict[Any, list[Piece]],
        view: RenderView,
        animated: Animated,
        depsgraph: Any,
        steps: int,
        scale: float,
    ) -> None:
        self.messages: list[Message] = []
        self._pieces, self._view, self._depsgraph = pieces, view, depsgraph
        self._steps, self._scale = steps, scale
        self._reshaped = animated.reshaped | view.switching
        self._changing = animated.moved | self._reshaped | view.blinking
        self._moments: list[float] = []
        self._wholes: dict[Any, list[tuple[Any, bool]]] = {}
        """Objects that keep their shape: the matrix at each look, and whether it was shown."""
        self._watches: dict[Any, _Watch] = {}
        """The rest, piece by piece."""
        for obj in objects if self._changing else ():
            if obj.type not in NO_THINGS:
                self._plan(obj)
        self._instancers = {obj for obj in self._watches if not _is_plain(obj)}
        self.look(0)

    @property
    def is_needed(self) -> bool:
        return bool(self._wholes or self._watches)

    def changes(self, obj: Any) -> bool:
        return obj in self._wholes or obj in self._watches

    def look(self, moment: float) -> None:
        """The moment is in steps."""
        if self._moments and moment <= self._moments[-1]:
            return
        if len(self._moments) == 1 and self._instancers:
            self._view.skip(self._in_the_way())
        is_last = moment >= self._steps - 1
        due = {
            obj: watch
            for obj, watch in self._watches.items()
            if is_last or len(self._moments) % watch.every == 0
        }
        self._moments.append(moment)
        for obj, samples in self._wholes.items():
            samples.append((world_matrix(obj), self._view.is_shown(obj)))
        meshes: dict[int, Mesh] = {}
        for owner, key, obj, matrix in self._seen({o for o in due if self._view.is_shown(o)}):
            watch = due[owner]
            if key not in watch.traces and len(watch.traces) >= MOST_INSTANCES:
                continue
            trace = watch.traces.setdefault(key, _Trace(obj.original))
            mesh = None
            if not trace.poses or owner in self._reshaped or trace.source in self._reshaped:
                if (pointer := obj.data.as_pointer()) not in meshes:
                    meshes[pointer] = evaluated_mesh(obj)
                mesh = meshes[pointer]
            trace.note(len(watch.moments), matrix, mesh)
        for watch in due.values():
            watch.moments.append(moment)

    def followed(self, obj: Any, kind_of: Kind) -> dict[bool, Followed]:
        """An object over the whole shot, with its pieces sorted into kinds."""
        found: dict[bool, Followed] = {}
        if watch := self._watches.get(obj):
            looks = Looks(np.array(watch.moments), self._steps)
            for trace in watch.traces.values():
                if (kind := kind_of(obj, trace.source)) is not None:
                    trace.add_to(found.setdefault(kind, Followed()), looks, self._scale)
            for each in found.values() if obj in self._instancers else ():
                each.movers[:] = [mover for mover in each.movers if mover.size > CRUMB]
            return found
        for kind in (True, False):
            own = [p for p in self._pieces.get(obj, []) if kind_of(obj, p.source) == kind]
            if own:
                found[kind] = self._as_a_whole(obj, joined(own))
        return found

    def _as_a_whole(self, obj: Any, triangles: Floats) -> Followed:
        if obj not in self._wholes:
            return Followed([triangles])
        samples, shown = zip(*self._wholes[obj], strict=True)
        looks, followed = Looks(np.array(self._moments), self._steps), Followed()
        matrices = looks.blended(in_metres(list(samples), self._scale))
        own = transform(np.linalg.pinv(matrices[0]), triangles)
        followed.add(own, matrices, np.array(shown)[looks.held()])
        return followed

    def _plan(self, obj: Any) -> None:
        own = self._pieces.get(obj, [])
        inside = {*self._view.within(obj), *(piece.source for piece in own)} - {obj}
        # What grows from nothing has no shape on the first frame to be carried along.
        is_flattened = obj in self._changing and not world_matrix(obj).determinant()
        if obj in self._reshaped or is_flattened or not self._changing.isdisjoint(inside):
            if len(own) <= MOST_INSTANCES:
                effort = sum(self._effort(obj, piece) for piece in own) * self._steps
                self._watches[obj] = _Watch(max(math.ceil(effort / EFFORT), 1))
                return
            text = (
                f'"{obj.name}" has more than {MOST_INSTANCES:,} instances, so characters take '
                "them as they are on the first frame. Give those that move an object of their "
                "own, or set its role to Ignore."
            )
            self.messages.append(Message(Level.WARNING, text, obj.name))
        if own and obj in self._changing:
            self._wholes[obj] = []

    def _effort(self, owner: Any, piece: Piece) -> float:
        if self._reshaped.isdisjoint((owner, piece.source)):
            return INSTANCE_EFFORT[piece.source in self._changing]
        return INSTANCE_EFFORT[1] + len(piece.local) / 2  # a mesh has two triangles to a point

    def _seen(self, owners: set[Any]) -> Iterator[tuple[Any, tuple[Any, ...], Any, Any]]:
        """Each piece's owner, a key to know it by, its evaluated object and its matrix."""
        for owner in owners - self._instancers:
            evaluated = owner.evaluated_get(self._depsgraph)
            yield owner, (), evaluated, evaluated.matrix_world
        if instancers := owners & self._instancers:
            for owner, instance in instances_of(self._depsgraph, instancers, self._view.renders):
                key = instance.object.original, instance.is_instance, *instance.persistent_id
                yield owner, key, instance.object, instance.matrix_world

    def _in_the_way(self) -> list[Any]:
        """Still scatters, whose instances would be gone through again on every frame."""
        counts: dict[Any, int] = {}
        for instance in self._depsgraph.object_instances:
            if instance.is_instance:
                owner = instance.parent.original
                counts[owner] = counts.get(owner, 0) + 1
        many = (obj for obj, count in counts.items() if count > MANY_INSTANCES)
        return [obj for obj in many if not self.changes(obj)]


def _is_plain(obj: Any) -> bool:
    """Whether it is one mesh, which can be read without searching the scene's instances."""
    has_instances = obj.instance_type != "NONE" or any(m.type in INSTANCING for m in obj.modifiers)
    return bool(obj.type == "MESH" and not has_instances)
