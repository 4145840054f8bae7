"""Carries out the orders to move in a style, by turning them into wishes."""

import numpy as np

from ...steering.bodies import NOBODY, Wishes
from ...steering.styles.blending import Blended, blend_wishes
from ...steering.styles.setting import Focus, Setting
from ...steering.styles.vectors import FLAT, either, level_way, unit
from ...world.arrays import Floats, Ints, Mask, angle_of, length
from ...world.stage import Shape
from ...world.work import Work
from ..orders import Status, Verb
from ..situation import Situation
from ..things import NOTHING
from .afoot import Afoot

NO_ORDER = -1
MOVING = 0.05  # metres a second, above which an object faces the way that it goes


class Styling:
    def __init__(self, situation: Situation) -> None:
        stage, count = situation.stage, len(situation.bodies)
        self._situation = situation
        nouns = np.unique([each.noun or each.name for each in stage.directed], return_inverse=True)
        kinds = nouns[1][stage.casting]
        self._setting = Setting(stage, situation.bodies, situation.surface, self._focus_of, kinds)
        aloft = [(c.air_speed, max(c.air_speed, c.air_top_speed)) for c in stage.directed]
        self._air_speeds = np.array(aloft).T.take(stage.casting, axis=1)
        self._afoot = Afoot(count)
        self._order, self._entity = np.full(count, NO_ORDER), np.full(count, NOTHING)

    def steer(self, situation: Situation, wishes: Wishes) -> Work[None]:
        """Write the wishes of all who move in a style. It gives way while it searches for routes."""
        bodies, orders, setting = situation.bodies, situation.orders, self._setting
        styled = orders.running(Verb.STYLE) & bodies.present & ~bodies.given
        self._order[~styled] = NO_ORDER
        rows = np.flatnonzero(styled)
        if not len(rows):
            return
        self._situation, setting.stage, setting.step = situation, situation.stage, situation.step
        self._take_up(rows)
        self._set_speeds()
        blended = blend_wishes(setting, rows, orders["blend"][rows], situation.blends)

        # One who has stepped aside for somebody is left to it.
        styled &= situation.errands.yields_to == NOBODY
        remaining = np.where(blended.stops, length(blended.spot - bodies.position), np.inf)
        walkers = np.flatnonzero(styled & ~bodies.aloft & (blended.velocity[:, 2] <= 0))
        if len(walkers):
            yield from self._afoot.guide(situation, setting, walkers, blended, wishes)
        self._write(styled, blended, np.nan_to_num(remaining, nan=np.inf, posinf=np.inf), wishes)
        situation.end_orders(
            np.flatnonzero(styled & blended.done & ~orders["holds"] & (orders["label"] >= 0)),
            Status.DONE,
        )

    def _take_up(self, rows: Ints) -> None:
        """Start afresh those with a new order, and let those with a new target forget the old."""
        situation, orders = self._situation, self._situation.orders
        entity = np.where(
            orders.focus >= 0, orders.focus, situation.things.of_targets(orders.target)
        )
        fresh = rows[self._order[rows] != orders.index[rows]]
        turned = rows[self._entity[rows] != entity[rows]]
        self._entity = entity
        if len(fresh) or len(turned):
            self._setting.forget(np.union1d(fresh, turned))
            self._afoot.forget(np.union1d(fresh, turned))
            self._setting.begin(fresh, orders["distance"][fresh])
            self._order[fresh] = orders.index[fresh]

    def _set_speeds(self) -> None:
        bodies, asked = self._situation.bodies, self._situation.orders["speed"]
        flying = bodies.aloft & (self._air_speeds[0] > 0)
        own = np.where(flying, self._air_speeds, (bodies.speed, bodies.top_speed)) * bodies.hurry
        self._setting.speed, self._setting.top_speed = np.where(asked > 0, asked, own)

    def _focus_of(self, rows: Ints) -> Focus:
        situation, things, entity = self._situation, self._situation.things, self._entity[rows]
        known = (entity >= 0) & things.present[entity]
        is_body = known & (entity < things.first_target)
        index = np.where(known & ~is_body, entity - things.first_target, NOTHING)
        heading, solid = situation.bodies.heading[np.where(is_body, entity, rows)], is_body.copy()
        for number in np.unique(index[index >= 0]).tolist():
            target = situation.stage.targets[number]
            heading[index == number] = target.heading
            solid[index == number] = target.shape == Shape.SOLID
        velocity = either(known, things.velocity.take(entity, axis=0), 0.0)
        going = ~is_body & (length(velocity * FLAT) > MOVING)
        return Focus(
            either(known, things.position.take(entity, axis=0), situation.errands.home[rows]),
            velocity,
            either(going, unit(velocity * FLAT), level_way(heading)),
            things.radius[entity] * known,
            things.height[entity] * known,
            solid,
            known,
            entity,
            index,
        )

    def _write(self, styled: Mask, blended: Blended, remaining: Floats, wishes: Wishes) -> None:
        np.copyto(wishes.velocity, blended.velocity[:, :2], where=styled[:, None])
        np.copyto(wishes.climb, blended.velocity[:, 2], where=styled)
        np.copyto(
            wishes.remaining, np.where(length(blended.velocity) > 0, remaining, 0), where=styled
        )
        np.copyto(wishes.lands, blended.lands, where=styled)
        wishes.heading[styled] = np.nan
        rows = np.flatnonzero(styled & (length(blended.facing) > 0))
        facing = blended.facing[rows]
        wishes.heading[rows] = angle_of(facing)
        wishes.pitch[rows] = np.arctan2(facing[:, 2], length(facing[:, :2]))
        touching = styled & blended.touches & (self._entity < len(styled))
        wishes.quarry[touching] = self._entity[touching]
