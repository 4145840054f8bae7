"""Goals, and the things that they refer to."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...core.world.arrays import Floats, distances_along
from ...core.world.messages import Level, Message
from ...core.world.scenery import STILL
from ...core.world.stage import Clock, Goal, GoalKind, Shape, Target
from .characters import Member
from .geometry import Piece, curve_line, in_metres, joined, own_triangles, world_matrix
from .props import read_prop, why_immovable
from .roles import Roles
from .timeline import Timeline

NEEDS_NO_TARGET = {GoalKind.WAIT, GoalKind.WANDER, GoalKind.PUT_DOWN}
UNTIMED = {GoalKind.PICK_UP, GoalKind.PUT_DOWN, GoalKind.GIVE}
WALKS_CURVES = {GoalKind.FOLLOW_PATH, GoalKind.PATROL}
ARRIVES = {GoalKind.GO_TO, GoalKind.FOLLOW_PATH}
NEVER_ENDS = {GoalKind.FOLLOW, GoalKind.FLEE, GoalKind.WANDER, GoalKind.WAIT, GoalKind.PATROL}
THINNEST_SOLID = 0.05  # metres; anything flatter is a mark on the floor
SHORTEST_CURVE = 0.01


class _Unusable(Exception):
    """Says what is wrong with a goal, and the remedy."""


class GoalReader:
    def __init__(
        self,
        roles: Roles,
        members: list[Member],
        pieces: dict[Any, list[Piece]],
        timeline: Timeline,
        depsgraph: Any,
        clock: Clock,
        scale: float,
    ) -> None:
        self.messages: list[Message] = []
        self.props: dict[int, Member] = {}
        """By their place among the targets."""
        self._roles, self._pieces, self._timeline = roles, pieces, timeline
        self._depsgraph, self._clock, self._scale = depsgraph, clock, scale
        self._members = {member.root: (row, member) for row, member in enumerate(members)}
        self._in_scene = set(roles.objects)
        self._index: dict[tuple[Any, bool], int] = {}
        self._targets: list[tuple[Target, Floats | None]] = []

    def goals_of(self, member: Member) -> tuple[Goal, ...]:
        goals = []
        for number, settings in enumerate(member.holder.offbook.goals):
            try:
                goals.append(self._goal(member, number, settings))
            except _Unusable as problem:
                self._warn(member, f"goal {number + 1} was skipped: {problem}")
        for goal, following in pairwise(goals):
            if goal.kind in NEVER_ENDS and goal.duration is None and following.start is None:
                self._warn(
                    member,
                    f"goal {goal.number + 1} never ends, so goal {following.number + 1} never "
                    "begins. Give the first a Duration, or the second a Start Frame.",
                )
        return tuple(goals)

    def targets(self) -> tuple[Target, ...]:
        """Call once the timeline has played."""
        targets = []
        for target, matrices in self._targets:
            if matrices is not None and np.ptp(matrices, axis=0).max() > STILL:
                matrices = in_metres(matrices, self._scale)
                point = np.linalg.pinv(matrices[0]) @ np.append(target.position, 1)
                target = replace(target, track=matrices[:, :3] @ point)
            targets.append(target)
        return tuple(targets)

    def _warn(self, member: Member, text: str) -> None:
        name = member.holder.name
        self.messages.append(Message(Level.WARNING, f"{name}'s {text}", name))

    def _goal(self, member: Member, number: int, settings: Any) -> Goal:
        kind, clock = GoalKind[settings.kind], self._clock
        timed = settings.arrive_frame and kind in ARRIVES
        return Goal(
            kind,
            tuple(self._target(member, obj, kind) for obj in _objects_of(settings, kind)),
            start=clock.seconds(settings.start_frame) if settings.start_frame else None,
            arrive=clock.seconds(settings.arrive_frame) if timed else None,
            duration=settings.duration / clock.fps
            if settings.duration and kind not in ARRIVES | UNTIMED
            else None,
            distance=settings.distance * self._scale,
            speed=settings.speed * self._scale,
            laps=settings.laps,
            number=number,
        )

    def _target(self, member: Member, obj: Any, kind: GoalKind) -> int:
        if obj not in self._in_scene:
            raise _Unusable(f'"{obj.name}" is no longer in the scene. Pick another Target.')
        if self._roles.root_of.get(obj) == member.root:
            raise _Unusable("its target is the character itself. Pick another Target.")
        if kind == GoalKind.PICK_UP and (reason := self._why_immovable(obj)):
            raise _Unusable(reason)
        as_curve = kind in WALKS_CURVES and obj.type == "CURVE"
        if kind == GoalKind.FOLLOW_PATH and not as_curve:
            raise _Unusable(
                f'"{obj.name}" is not a curve. Pick a curve, or change the goal to Go To.'
            )
        if kind == GoalKind.GO_TO and obj.type == "CURVE" and obj not in self._pieces:
            raise _Unusable(
                f'"{obj.name}" is a curve. To walk along it, change the goal to Follow Path.'
            )
        if (obj, as_curve) not in self._index:
            self._targets.append((self._curve(obj), None) if as_curve else self._thing(obj))
            self._index[obj, as_curve] = len(self._targets) - 1
        return self._index[obj, as_curve]

    def _why_immovable(self, obj: Any) -> str | None:
        return why_immovable(self._roles, obj, [member for _, member in self._members.values()])

    def _curve(self, obj: Any) -> Target:
        line = curve_line(obj, self._scale)
        if len(line) < 2 or distances_along(line)[-1] < SHORTEST_CURVE:
            raise _Unusable(f'the curve "{obj.name}" has no length. Draw it out along the floor.')
        return Target(obj.name, Shape.CURVE, line[0], line=line)

    def _thing(self, obj: Any) -> tuple[Target, Floats | None]:
        if obj in self._roles.root_of:
            row, member = self._members[self._roles.root_of[obj]]
            return Target(
                member.holder.name, Shape.CHARACTER, member.body.feet, character=row
            ), None
        if self._roles.role(obj) == "PROP" and not self._why_immovable(obj):
            prop, self.props[len(self._targets)] = read_prop(
                self._roles, obj, self._pieces, self._clock.steps, self._scale
            )
            return prop, None
        is_place = self._roles.role(obj) in {"PLACE", "PASSAGE"}
        family = [obj] if is_place else self._roles.family(obj)
        triangles = joined([piece for each in family for piece in self._pieces.get(each, [])])
        if not len(triangles) and (is_place or obj.type == "MESH"):
            triangles = own_triangles(obj, self._depsgraph, self._scale)
        matrices = self._timeline.follow(obj)
        if not len(triangles):
            position = np.array(world_matrix(obj).translation) * self._scale
            return Target(obj.name, Shape.POINT, position), matrices
        low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
        shape = Shape.SOLID if high[2] - low[2] > THINNEST_SOLID else Shape.POINT
        position = np.append((low + high)[:2] / 2, low[2])
        return Target(obj.name, Shape.PLACE if is_place else shape, position, triangles), matrices


def _objects_of(settings: Any, kind: GoalKind) -> list[Any]:
    if kind == GoalKind.PATROL and settings.stops and settings.stops.all_objects:
        return sorted(settings.stops.all_objects, key=lambda obj: obj.name)
    if kind == GoalKind.WAIT or (kind in NEEDS_NO_TARGET and settings.target is None):
        return []
    if settings.target is None:
        raise _Unusable("it has no Target, or that was deleted. Pick one, or remove the goal.")
    return [settings.target]
