"""Turns a table's actions into orders."""

import numpy as np

from ...orders.arbitration import Rank
from ...orders.order import NO_ORDER, Order
from ...orders.view import View
from ...vocabulary.things import NOTHING
from ...world.arrays import Ints, Mask
from ...world.clips import FLY, GAITS, NO_CLIP, SWIM, SWIM_FAST
from ...world.stage import Character
from ...world.tracks import Locomotion
from . import cells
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

    def __init__(self, view: View, table: Table, users: list[int], habits: Habits) -> None:
        stage, self._habits = view.stage, habits
        orders = [
            order
            for user in users
            for action in table.actions
            for order in _orders_for(view, stage.directed[user], action)
        ]
        self._orders = np.full((len(stage.directed), len(table.actions), 3), NO_ORDER)
        self._orders[users] = np.reshape([*map(view.orders.number, orders)], (len(users), -1, 3))
        travels = [action.travel for action in table.actions]
        self._routed = np.array([travel.route is not None for travel in travels])
        self._routed_aloft = np.array([travel.route in cells.ROUTED_ALOFT for travel in travels])
        self._needs_target = np.array([travel.needs_target for travel in travels])
        self._roams = np.array([not ROAMS.isdisjoint(dict(travel.blend)) for travel in travels])
        self._watches = np.array([not each.consumes for each in table.actions]) & ~self._roams

    def give(self, view: View, rows: Ints, chosen: Ints, renewed: Mask) -> None:
        """To those whose order is `renewed`, or is no longer the right one."""
        bodies, habits = view.bodies, self._habits
        focus = habits.focus[rows]
        routed = np.where(bodies.aloft[rows], self._routed_aloft[chosen], self._routed[chosen])
        way = np.where(routed, ROUTED, STYLED)
        way[self._needs_target[chosen] & (focus == NOTHING)] = SEARCHING
        orders = self._orders[view.stage.casting[rows], chosen, way]

        unplaced = rows[np.isnan(habits.home[rows, 0])]
        habits.home[unplaced] = bodies.position[unplaced]
        roams = self._roams[chosen] | (way == SEARCHING)
        points = np.where(roams[:, None], habits.home[rows], np.nan)
        soars = view.orders.field("flies", orders) & (bodies.locomotion[rows] == BIRD)
        points[soars, 2] += SOARING * bodies.height[rows[soars]]
        new = renewed | (orders != habits.order[rows])
        habits.give(view, rows[new], orders[new], points[new])
        watches = self._watches[chosen] & habits.in_charge(view, rows)
        view.layer(Rank.TABLE).gaze[rows] = np.where(watches, focus, NOTHING)


def _orders_for(view: View, character: Character, action: Action) -> list[Order]:
    pace, travel = action.pace, action.travel
    fastest = max(character.top_speed, character.speed)
    asks_for_clip = action.clip and action.clip not in PLAYED_BY_SPEED
    order = Order(
        cells.UNROUTED.number,
        distance=action.distance,
        speed=pace.metres_a_second + pace.of_own * character.speed + pace.of_top * fastest,
        keeps_on=True,
        clip=view.log.purpose(action.clip) if asks_for_clip else NO_CLIP,
        blend=view.styles.number(travel.blend),
        flies=action.clip == FLY or travel.is_3d,
    )
    routed = (
        order
        if travel.route is None
        else order._replace(verb=travel.route.number, blend=-1, keeps_on=False)
    )
    return [
        order,
        routed,
        Order(cells.UNROUTED.number, blend=view.styles.number((("wander", 1.0),))),
    ]
