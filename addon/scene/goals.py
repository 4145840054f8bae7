"""The panel's goals."""

from itertools import pairwise
from typing import Any

from ...core.acting import ACTIONS
from ...core.acting.action import BODY_PARTS
from ...core.minds.goals.kinds import GOAL_KINDS, PATROL, GoalKind, kind_of, with_action
from ...core.orders.verb import Ends, Needs
from ...core.world.clock import Clock
from ...core.world.messages import Level, Message
from ...core.world.stage import Goal
from ..baked.crowds import RECORD, crowd_of
from .groups.formations import terms_of
from .roles import Roles
from .styles import can_end, read_style
from .targets import TargetReader, Unusable


class GoalReader:
    def __init__(self, roles: Roles, targets: TargetReader, clock: Clock, scale: float) -> None:
        self.messages: list[Message] = []
        self._roles, self._targets, self._clock, self._scale = roles, targets, clock, scale
        self._in_scene = set(roles.objects)

    def goals_of(self, holder: Any) -> tuple[Goal, ...]:
        goals = []
        for number, settings in enumerate(holder.offbook.goals):
            try:
                goals.append(self._goal(holder, number, settings))
            except Unusable as problem:
                self._warn(holder, f"goal {number + 1} was skipped: {problem}")
        for goal, following in pairwise(goals):
            endless = kind_of(goal).ends == Ends.NEVER and not can_end(goal.style)
            if endless and goal.duration is None and following.start is None:
                self._warn(
                    holder,
                    f"goal {goal.number + 1} never ends, so goal {following.number + 1} never "
                    "begins. Give the first a Duration, or the second a Start Frame.",
                )
        return tuple(goals)

    def _warn(self, holder: Any, text: str) -> None:
        self.messages.append(Message(Level.WARNING, f"{holder.name}'s {text}", holder.name))

    def _goal(self, holder: Any, number: int, settings: Any) -> Goal:
        kind, clock = kind_set(settings), self._clock
        shown = kind.item.settings
        timed = settings.arrive_frame and "arrive_frame" in shown
        return Goal(
            kind.item.number,
            tuple(self._target(holder, obj, kind) for obj in _objects_of(settings, kind)),
            start=clock.seconds(settings.start_frame) if settings.start_frame else None,
            arrive=clock.seconds(settings.arrive_frame) if timed else None,
            duration=settings.duration / clock.fps
            if settings.duration and "duration" in shown
            else None,
            distance=settings.distance * self._scale if "distance" in shown else 0.0,
            speed=settings.speed * self._scale,
            laps=settings.laps,
            number=number,
            style=read_style(settings) if "style" in shown else "",
            action=kind.name if "action" in shown else "",
            body_part=_body_part(settings, kind.name) if "body_part" in shown else 0,
            terms=terms_of(settings, clock) if "outcome" in shown else None,
        )

    def _target(self, holder: Any, obj: Any, kind: GoalKind) -> int:
        if obj not in self._in_scene:
            raise Unusable(f'"{obj.name}" is no longer in the scene. Pick another Target.')
        if self._roles.holder(obj) == holder:
            raise Unusable("its target is the character itself. Pick another Target.")
        if kind.needs == Needs.PROP and (reason := self._targets.why_immovable(obj)):
            raise Unusable(reason)
        is_bare_curve = self._targets.is_bare_curve(obj)
        if kind.needs == Needs.CURVE and obj.type != "CURVE":
            raise Unusable(
                f'"{obj.name}" is not a curve. Pick a curve, or change the goal to Go To.'
            )
        if kind.ends == Ends.ON_ARRIVAL and kind.needs != Needs.CURVE and is_bare_curve:
            raise Unusable(
                f'"{obj.name}" is a curve. To walk along it, change the goal to Follow Path.'
            )
        takes_curves = kind.needs == Needs.CURVE or kind is PATROL or "style" in kind.item.settings
        as_curve = obj.type == "CURVE" and takes_curves
        return self._targets.index_of(obj, as_curve)


def kind_set(settings: Any) -> GoalKind:
    return with_action(GOAL_KINDS[settings.kind], settings.action.lower().replace("_", " "))


def _objects_of(settings: Any, kind: GoalKind) -> list[Any]:
    if "stops" in kind.item.settings and settings.stops and settings.stops.all_objects:
        return sorted(settings.stops.all_objects, key=lambda obj: obj.name)
    if kind.needs == Needs.NOTHING or (
        kind.needs == Needs.TARGET_OR_NOT and settings.target is None
    ):
        return []
    if settings.target is None:
        raise Unusable("it has no Target, or that was deleted. Pick one, or remove the goal.")
    # Who clicks on a baked crowd's members means the crowd.
    is_members = "outcome" in kind.item.settings and RECORD in settings.target
    return [(is_members and crowd_of(settings.target)) or settings.target]


def _body_part(settings: Any, action: str) -> int:
    """The panel hides it for an action that takes none."""
    part, parts = settings.body_part.lower().removeprefix("auto"), ACTIONS[action].parts
    if parts and part not in parts:
        choice = ", ".join(each.title() for each in parts if each)
        raise Unusable(f"a {action} cannot be on the {part}. As its Body Part, choose {choice}.")
    return BODY_PARTS.index(part if parts else "")
