"""A story's orders to a character whose track is followed. Each is done as its keys take it by."""

import numpy as np

from ...motion.bodies import NOBODY
from ...world.arrays import Floats, flat_distance
from ...world.clock import STEPS_PER_SECOND
from ...world.parts import track_of
from ...world.stage import Shape
from ...world.take import Happened
from ...world.tracks import Track
from ...world.work import Work
from ..finishing import fail, finish
from ..interactions.hands import REACH_TIME
from ..interactions.interaction import Interaction, partner_of, target_of
from ..order import HOME, Status
from ..verb import Ends
from ..verbs import VERBS
from ..verbs.consume import DRINK, EAT
from ..verbs.drop import DROP
from ..verbs.face import FACE
from ..verbs.give import GIVE
from ..verbs.pick_up import PICK_UP
from ..verbs.sit import SIT, STAND_UP
from ..verbs.throw import THROW, THROW_AT
from ..view import View
from .replay import ARMS_REACH

IN_PLACE = (EAT, DRINK, DROP, THROW, THROW_AT)
PASSING_REACH = 0.9  # of its height
AS_NEAR = 0.05  # metres further off than at its nearest
REACHING = round(REACH_TIME * STEPS_PER_SECOND)


class KeyedOrders:
    def __init__(self) -> None:
        self._due: dict[int, int] = {}
        """By row: the step at which it is to begin its interaction."""

    def carry_out(self, view: View) -> Work[None]:
        interactions = view.interactions
        orders = view.orders
        rows, singles = (
            np.flatnonzero(view.bodies.tracked & orders.is_running),
            len(view.stage.characters),
        )
        finish(view, rows[rows >= singles], Status.DONE)  # a locked crowd does as it did
        for row in rows[rows < singles].tolist():
            verb, track = VERBS[orders.verb[row]], track_of(view.stage.characters[row])
            assert track is not None
            if view.navigation.aims.is_fresh[row]:
                self._due.pop(row, None)
            is_free = np.isinf(interactions.busy_until[row]) and np.isinf(interactions.done_at[row])
            if verb.ends in (Ends.ON_ARRIVAL, Ends.ON_A_CATCH):
                _travel(view, row, track)
            elif isinstance(verb.run, Interaction):
                if is_free and not interactions.seated[row] and verb is not GIVE:
                    yield from self._attend(view, row, track, verb.run)
            elif (verb is STAND_UP and is_free) or (verb is FACE and not orders[row].keeps_on):
                finish(view, row, Status.DONE)

    def _attend(self, view: View, row: int, track: Track, run: Interaction) -> Work[None]:
        orders, now, rows = view.orders, view.step, np.array([row])
        verb, index = VERBS[orders.verb[row]], target_of(view, row)
        if verb is PICK_UP and index != HOME and view.interactions.holder_of(index) == row:
            finish(view, row, Status.DONE)
            return
        if self._due.get(row, now) > now:
            return
        # This finds the very place, and whatever stands in the way of the order.
        yield from run.approach(view, row)
        view.navigation.stand(rows)
        if orders.status[row] != Status.RUNNING:
            return
        if row not in self._due and verb not in IN_PLACE:
            reach = ARMS_REACH * view.bodies.height[row]
            nearest = _nearest_pass(
                flat_distance(track.position[now:], view.interactions.aim[row]), reach
            )
            if nearest is None:
                _never_there(view, row)
                return
            self._due[row] = now + nearest - REACHING * (verb is not SIT)
        if self._due.get(row, now) <= now:
            run.perform(view, row)


def _travel(view: View, row: int, track: Track) -> None:
    index, now, rows = target_of(view, row), view.step, np.array([row])
    points, _, radius = view.navigation.whereabouts(rows)
    goal, reach = points[0], radius[0] + PASSING_REACH * view.bodies.height[row]
    target = None if index == HOME else view.stage.targets[index]
    if target and target.shape == Shape.CURVE:
        goal = target.line[0 if view.orders[row].laps < 0 else -1]
    elif target and target.shape == Shape.PLACE:
        reach = max(reach, target.radius)
    gaps = flat_distance(track.position, goal)
    nearest = _nearest_pass(gaps[now:], reach)
    may_come = partner_of(view, row) != NOBODY or index in view.stage.movable_targets
    if nearest is None and gaps.min() > reach and not may_come:
        _never_there(view, row)
    # It may have been and gone while earlier lines were played.
    elif nearest == 0 or (nearest is None and not may_come):
        finish(view, row, Status.DONE, event=Happened.ARRIVED)


def _nearest_pass(gaps: Floats, reach: float) -> int | None:
    """When it is first about as near as it gets, in its first spell within reach."""
    if not (within := gaps < reach).any():
        return None
    first = int(within.argmax())
    spell = gaps[first : first + int(np.append(within[first:], False).argmin())]
    return first + int((spell < spell.min() + AS_NEAR).argmax())


def _never_there(view: View, row: int) -> None:
    reason = (
        f"follows its keys, which from now on do not take it to {view.target_name(row)}. "
        "Key it going there, or change the line."
    )
    fail(view, row, reason)
