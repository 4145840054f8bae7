"""Turns a table's actions into orders."""

import numpy as np

from ...orders.arbitration import Rank
from ...orders.order import HOME, NO_ORDER, Order, Verb
from ...orders.view import Situation
from ...vocabulary.things import NOTHING
from ...world.arrays import Ints, Mask
from ...world.clips import FLY, GAITS, NO_CLIP, SWIM, SWIM_FAST
from ...world.stage import Character, Locomotion
from .habits import Habits
from .table import Action, Table

PLAYED_BY_SPEED = {*GAITS, FLY, SWIM, SWIM_FAST}
"""Clips that need no asking for: the way that a creature moves picks and paces them."""
ROAMS = {"wander", "explore", "containment", "orbit"}
BIRD = (Locomotion.WALK | Locomotion.FLY).value
SOARING = 12.0  # heights above where it first stood, round which a bird roams in flight
STYLED, ROUTED, SEARCHING = range(3)


class Playbook:
    """Each action has three orders: in its style, by its route, and for when it has no target."""

    def __init__(
        self, situation: Situation, table: Table, users: list[int], habits: Habits
    ) -> None:
        stage, self._habits = situation.stage, habits
        orders = [
            order
            for user in users
            for action in table.actions
            for order in _orders_for(situation, stage.directed[user], action)
        ]
        self._orders = np.full((len(stage.directed), len(table.actions), 3), NO_ORDER)
        self._orders[users] = habits.indices_of(situation, orders).reshape(len(users), -1, 3)
        travels = [action.travel for action in table.actions]
        self._routed = np.array([travel.route is not None for travel in travels])
        self._needs_target = np.array([travel.needs_target for travel in travels])
        self._roams = np.array([not ROAMS.isdisjoint(dict(travel.blend)) for travel in travels])
        self._watches = np.array([not each.consumes for each in table.actions]) & ~self._roams
        # A crowd's member is no target of the Stage's, so no route can lead to one.
        entities = situation.things.of_targets(np.arange(len(stage.targets)))
        self._target_of = np.full(len(situation.things) + 1, HOME)
        self._target_of[entities] = np.arange(len(stage.targets))

    def give(self, situation: Situation, rows: Ints, chosen: Ints, renewed: Mask) -> None:
        """To those whose order is `renewed`, or is no longer the right one."""
        bodies, habits = situation.bodies, self._habits
        focus = habits.focus[rows]
        target = self._target_of[focus]
        has_route = (target != HOME) | (focus == NOTHING)
        way = np.where(self._routed[chosen] & has_route & ~bodies.aloft[rows], ROUTED, STYLED)
        way[self._needs_target[chosen] & (focus == NOTHING)] = SEARCHING
        orders = self._orders[situation.stage.casting[rows], chosen, way]

        unplaced = rows[np.isnan(habits.home[rows, 0])]
        habits.home[unplaced] = bodies.position[unplaced]
        roams = self._roams[chosen] | (way == SEARCHING)
        points = np.where(roams[:, None], habits.home[rows], np.nan)
        soars = situation.orders.book["flies"][orders] & (bodies.locomotion[rows] == BIRD)
        points[soars, 2] += SOARING * bodies.height[rows[soars]]
        new = renewed | (orders != habits.order[rows])
        habits.give(situation, rows[new], orders[new], target[new], points[new])
        watches = self._watches[chosen] & habits.in_charge(situation, rows)
        situation.slates[Rank.TABLE].gaze[rows] = np.where(watches, focus, NOTHING)


def _orders_for(situation: Situation, character: Character, action: Action) -> list[Order]:
    pace, travel = action.pace, action.travel
    fastest = max(character.top_speed, character.speed)
    asks_for_clip = action.clip and action.clip not in PLAYED_BY_SPEED
    order = Order(
        Verb.STYLE,
        distance=action.distance,
        speed=pace.metres_a_second + pace.of_own * character.speed + pace.of_top * fastest,
        holds=True,
        clip=situation.purpose(action.clip) if asks_for_clip else NO_CLIP,
        blend=situation.blend(travel.blend),
        flies=action.clip == FLY or travel.is_3d,
    )
    routed = order if travel.route is None else order._replace(verb=travel.route, blend=-1)
    return [order, routed, Order(Verb.STYLE, blend=situation.blend((("wander", 1.0),)))]
