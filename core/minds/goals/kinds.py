"""The kinds of goal that the panel offers: the verbs that ask to be there, Patrol and Act."""

import math
from typing import NamedTuple

import numpy as np

from ...motion.styles import parse_blend
from ...orders import verbs
from ...orders.order import HOME, Order, Origin
from ...orders.verb import Ends, GoalItem, Needs, Verb
from ...orders.view import View
from ...world.arrays import distances_along, is_loop
from ...world.clock import STEP
from ...world.stage import Character, Goal, Shape, Stage


class GoalKind(NamedTuple):
    name: str
    item: GoalItem
    verb: Verb
    """Of its first order."""
    needs: Needs
    ends: Ends

    @property
    def identifier(self) -> str:
        return self.name.upper().replace(" ", "_")

    @property
    def yields(self) -> bool:
        """Whether the next goal's Start Frame ends it."""
        return self.ends in (Ends.NEVER, Ends.ON_A_CATCH)


_PATROL = GoalItem(
    7,
    "Go round a curve or some stops, or to and fro",
    "FILE_REFRESH",
    ("target", "stops", "start_frame", "duration", "speed"),
)
PATROL = GoalKind("patrol", _PATROL, verbs.GO_TO, Needs.TARGET, Ends.NEVER)
_ACT = GoalItem(
    17,
    "Gesture, touch something, take up a posture, or do something with a partner",
    "POSE_HLT",
    ("action", "target", "body_part", "start_frame", "duration", "speed"),
)
ACT = GoalKind("act", _ACT, verbs.WAIT, Needs.TARGET_OR_NOT, Ends.WHEN_DONE)
_OF_VERBS = [
    GoalKind(verb.name, verb.goal, verb, verb.needs, verb.ends)
    for verb in verbs.VERBS.values()
    if verb.goal
]
GOAL_KINDS = {
    kind.identifier: kind for kind in sorted([*_OF_VERBS, PATROL, ACT], key=lambda k: k.item)
}
_BY_NUMBER = {kind.item.number: kind for kind in GOAL_KINDS.values()}


def kind_of(goal: Goal) -> GoalKind:
    return with_action(_BY_NUMBER[goal.kind], goal.action)


def with_action(kind: GoalKind, action: str) -> GoalKind:
    """An Act goal is of the kind that its action's verb makes it."""
    if kind is not ACT:
        return kind
    verb = verbs.ACTION_VERBS[action]
    return ACT._replace(name=action, verb=verb, needs=verb.needs, ends=verb.ends)


def rides_first(character: Character) -> int | None:
    """The target that it is to ride from the start, if any."""
    first = next(iter(character.goals), None)
    if first and kind_of(first).verb is verbs.RIDE and (first.start or 0) <= 0:
        return first.targets[0]
    return None


def orders_for(view: View, character: Character, goal: Goal) -> list[Order]:
    """A patrol has one for each leg."""
    kind, target = kind_of(goal), goal.targets[0] if goal.targets else HOME
    order = Order(kind.verb.number, target, distance=goal.distance, speed=goal.speed)
    order = order._replace(
        blocking=goal.blocking, origin=Origin(goal.number, is_pinned=goal.is_pinned)
    )
    if kind is PATROL:
        return _patrol(view.stage, character, goal, order)
    if goal.style:
        # A style that can be done, such as landing, ends only for a goal that is waiting on it.
        following = character.goals[character.goals.index(goal) + 1 :]
        keeps_on = bool(goal.duration) or not following or following[0].start is not None
        return [
            order._replace(blend=view.styles.number(parse_blend(goal.style)), keeps_on=keeps_on)
        ]
    arrive = np.nan if goal.arrive is None else goal.arrive
    if kind.verb.interaction:
        order = order._replace(arrive=arrive) if goal.is_pinned else order
        return [order._replace(seconds=goal.duration or 0.0, part=goal.body_part)]
    return [order._replace(arrive=arrive, laps=goal.laps, keeps_on=bool(goal.duration))]


def _patrol(stage: Stage, character: Character, goal: Goal, order: Order) -> list[Order]:
    target = stage.targets[order.target]
    if len(goal.targets) > 1:
        return [order._replace(target=stop) for stop in goal.targets]
    if target.shape != Shape.CURVE:
        return [order, order._replace(target=HOME)]
    order = order._replace(verb=verbs.FOLLOW_PATH.number)
    if not is_loop(target.line):
        return [order, order._replace(laps=-1)]
    # Enough laps to last the shot, so that it never stops at the seam.
    furthest = stage.clock.steps * STEP * max(goal.speed, character.speed)
    return [order._replace(laps=math.ceil(furthest / distances_along(target.line)[-1]) + 1)]
