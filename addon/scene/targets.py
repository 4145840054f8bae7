"""The things that goals and texts refer to."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from ...core.world.arrays import Floats, angle_of, distances_along, underside
from ...core.world.scenery import STILL
from ...core.world.stage import Shape, Target
from ..spatial.geometry import Piece, curve_line, in_metres, joined, own_triangles, world_matrix
from .characters import Member, noun_for
from .props import read_prop, why_immovable
from .roles import AREAS
from .timeline import ShapeWatch, Timeline
from .visibility import RenderedRoles

THINNEST_SOLID = 0.05  # metres; anything flatter is a mark on the floor
SHORTEST_CURVE = 0.01
STIRRING = 0.5  # metres
NO_THINGS = {"CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER", "LATTICE"}


class Unusable(Exception):
    """Says what is wrong with a target, and the remedy."""


class TargetReader:
    def __init__(
        self,
        roles: RenderedRoles,
        members: list[Member],
        pieces: dict[Any, list[Piece]],
        timeline: Timeline,
        depsgraph: Any,
        steps: int,
        scale: float,
    ) -> None:
        self.objects: list[Any] = []
        """The object that each target is."""
        self.props: dict[int, Member] = {}
        """By their place among the targets."""
        self._roles, self._pieces, self._timeline = roles, pieces, timeline
        self._depsgraph, self._steps, self._scale = depsgraph, steps, scale
        self._members = members
        self._rows = {member.root: row for row, member in enumerate(members)}
        self._index: dict[tuple[Any, bool], int] = {}
        self._targets: list[tuple[Target, Floats | None]] = []
        self._deforming: set[int] = set()
        self._lines: dict[int, ShapeWatch] = {}

    def index_of(self, obj: Any, as_curve: bool = False) -> int:
        obj = self._roles.holder(obj)
        if (obj, as_curve) not in self._index:
            target, matrices = (self._curve(obj), None) if as_curve else self._thing(obj)
            self._index[obj, as_curve] = len(self._targets)
            heading = float(angle_of(-np.array(world_matrix(obj))[:, 1]))
            self._targets.append((replace(target, noun=noun_for(obj), heading=heading), matrices))
            self.objects.append(obj)
        return self._index[obj, as_curve]

    def read_everything(self) -> None:
        """For tables, stories and programs, which may name anything."""
        for obj in sorted(self._roles.objects, key=lambda obj: obj.name):
            if obj.type not in NO_THINGS and self._roles.role(obj) not in {"IGNORE", "CROWD"}:
                with suppress(Unusable):
                    self.index_of(obj, as_curve=self.is_bare_curve(obj))

    def is_bare_curve(self, obj: Any) -> bool:
        return obj.type == "CURVE" and obj not in self._pieces

    def why_immovable(self, obj: Any) -> str | None:
        if obj in self._roles.background:
            return f'"{obj.name}" is in the Background Scene. Move it into this scene.'
        return why_immovable(self._roles, obj)

    def targets(self, identities: dict[Any, int]) -> tuple[Target, ...]:
        """Call once the timeline has played."""
        targets = []
        for index, (target, matrices) in enumerate(self._targets):
            if index in self._lines:
                target = replace(target, line_track=self._lines[index].track())
            # A flag or a tree that only stirs is not something to be chased.
            least = STIRRING / self._scale if index in self._deforming else STILL
            if matrices is not None and np.ptp(matrices, axis=0).max() > least:
                matrices = in_metres(matrices, self._scale)
                point = np.linalg.pinv(matrices[0]) @ np.append(target.position, [1])
                target = replace(target, track=matrices[:, :3] @ point)
            targets.append(replace(target, identity=identities[self.objects[index]]))
        return tuple(targets)

    def _curve(self, obj: Any) -> Target:
        changes = obj in self._timeline.animated
        shape = partial(curve_line, obj, self._scale, self._depsgraph)
        watch = self._timeline.watch_shape(shape, changes)
        line = watch.shapes[0]
        if len(line) < 2 or distances_along(line)[-1] < SHORTEST_CURVE:
            raise Unusable(f'the curve "{obj.name}" has no length. Draw it out along the floor.')
        self._lines[len(self._targets)] = watch
        return Target(obj.name, Shape.CURVE, line[0], line=line)

    def _thing(self, obj: Any) -> tuple[Target, Floats | None]:
        if obj in self._roles.root_of:
            row = self._rows[self._roles.root_of[obj]]
            feet = self._members[row].body.feet
            return Target(obj.name, Shape.CHARACTER, feet, character=row), None
        if self._roles.role(obj) == "PROP" and not self.why_immovable(obj):
            prop, self.props[len(self._targets)] = read_prop(
                self._roles, obj, self._pieces, self._steps, self._scale
            )
            return prop, None
        is_place = self._roles.role(obj) in {*AREAS, "PASSAGE"}
        family = [obj] if is_place else self._roles.family(obj)
        triangles = joined([piece for each in family for piece in self._pieces.get(each, [])])
        if not len(triangles) and (is_place or obj.type == "MESH"):
            triangles = own_triangles(obj, self._depsgraph, self._scale)
        matrices = self._motion(obj, family)
        if not len(triangles):
            position = np.array(world_matrix(obj).translation) * self._scale
            return Target(obj.name, Shape.POINT, position), matrices
        low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
        shape = Shape.SOLID if high[2] - low[2] > THINNEST_SOLID else Shape.POINT
        position = underside(low, high)
        return Target(obj.name, Shape.PLACE if is_place else shape, position, triangles), matrices

    def _motion(self, obj: Any, family: list[Any]) -> Floats:
        """What a bone or a shape key moves is followed by the middle of its largest mesh."""
        meshes = [each for each in family if each.type == "MESH"]
        sizes = {each: sum(len(p.local) for p in self._pieces.get(each, [])) for each in meshes}
        bulk = max(meshes, key=sizes.__getitem__, default=obj)
        if bulk.type != "MESH" or bulk not in self._timeline.animated.reshaped:
            return self._timeline.follow(obj)

        def placed() -> Any:
            box = bulk.evaluated_get(self._depsgraph).bound_box
            return world_matrix(bulk) @ Matrix.Translation((Vector(box[0]) + Vector(box[6])) / 2)

        self._deforming.add(len(self._targets))
        return self._timeline.watch(placed)
