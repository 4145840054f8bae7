"""A story's orders to a character whose track is followed. Each is done as its keys take it by."""

import numpy as np

from ...world.arrays import Floats, flat_distance
from ...world.parts import track_of
from ...world.stage import STEPS_PER_SECOND, Shape, Track
from ...world.take import Happened
from ...world.work import Work
from ..order import HOME, Status, Verb
from ..view import Situation
from .attending import DOING, GOING
from .handling import REACH_TIME
from .replay import ARMS_REACH
from .state import Interactions, fail, target_of

JOURNEYS = {Verb.GO_TO, Verb.FOLLOW_PATH, Verb.CHASE}
IN_PLACE = {Verb.EAT, Verb.DRINK}
THERE = 0.9  # of its height
AS_NEAR = 0.05  # metres further off than at its nearest
REACHING = round(REACH_TIME * STEPS_PER_SECOND)


class KeyedOrders:
    def __init__(self) -> None:
        self._due: dict[int, int] = {}
        """By row: the step at which it is to begin its business."""

    def carry_out(self, situation: Situation, interactions: Interactions) -> Work[None]:
        orders = situation.orders
        for row in np.flatnonzero(interactions.followed & orders.is_running).tolist():
            verb, track = orders.verb[row], track_of(situation.stage.characters[row])
            assert track is not None
            if orders.fresh[row]:
                self._due.pop(row, None)
            is_free = np.isinf(interactions.busy_until[row]) and np.isinf(interactions.done_at[row])
            is_held = orders.book["holds"][orders.index[row]]
            if verb in JOURNEYS:
                _travel(situation, row, track)
            elif verb in GOING and verb != Verb.GIVE:
                if is_free and not interactions.seated[row]:
                    yield from self._attend(situation, interactions, row, track)
            elif (verb == Verb.STAND_UP and is_free) or (verb == Verb.FACE and not is_held):
                situation.end_orders(np.array([row]), Status.DONE)

    def _attend(
        self, situation: Situation, interactions: Interactions, row: int, track: Track
    ) -> Work[None]:
        orders, now, rows = situation.orders, situation.step, np.array([row])
        verb, index = orders.verb[row], target_of(situation, row)
        if verb == Verb.PICK_UP and index != HOME and interactions.holder_of(index) == row:
            situation.end_orders(rows, Status.DONE)
            return
        if self._due.get(row, now) > now:
            return
        # This finds the very place, and whatever stands in the way of the order.
        yield from GOING[verb](situation, interactions, row)
        situation.stand(rows)
        if orders.status[row] != Status.RUNNING:
            return
        if row not in self._due and verb not in IN_PLACE:
            reach = ARMS_REACH * situation.bodies.height[row]
            nearest = _nearest_pass(
                flat_distance(track.position[now:], interactions.aim[row]), reach
            )
            if nearest is None:
                _never_there(situation, row)
                return
            self._due[row] = now + nearest - REACHING * (verb != Verb.SIT)
        if self._due.get(row, now) <= now:
            DOING[verb](situation, interactions, row)


def _travel(situation: Situation, row: int, track: Track) -> None:
    index, now, rows = target_of(situation, row), situation.step, np.array([row])
    points, _, radius = situation.whereabouts(rows)
    goal, reach = points[0], radius[0] + THERE * situation.bodies.height[row]
    target = None if index == HOME else situation.stage.targets[index]
    if target and target.shape == Shape.CURVE:
        goal = target.line[0 if situation.orders["laps"][row] < 0 else -1]
    elif target and target.shape == Shape.PLACE:
        reach = max(reach, target.radius)
    gaps = flat_distance(track.position, goal)
    nearest = _nearest_pass(gaps[now:], reach)
    may_come = target is not None and index in situation.stage.movable_targets
    if nearest is None and gaps.min() > reach and not may_come:
        _never_there(situation, row)
    # It may have been and gone while earlier lines were played.
    elif nearest == 0 or (nearest is None and not may_come):
        situation.record(row, Happened.ARRIVED)
        situation.end_orders(rows, Status.DONE)


def _nearest_pass(gaps: Floats, reach: float) -> int | None:
    """When it is first about as near as it gets, in its first spell within reach."""
    if not (within := gaps < reach).any():
        return None
    first = int(within.argmax())
    spell = gaps[first : first + int(np.append(within[first:], False).argmin())]
    return first + int((spell < spell.min() + AS_NEAR).argmax())


def _never_there(situation: Situation, row: int) -> None:
    reason = (
        f"follows its keys, which from now on do not take it to {situation.target_name(row)}. "
        "Key it going there, or change the line."
    )
    fail(situation, row, reason)
