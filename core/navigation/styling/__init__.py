"""Carries out the orders to move in a style, by turning them into wishes."""

import numpy as np

from ...motion.bodies import NOBODY, Preferred
from ...motion.styles.agents import Agents
from ...motion.styles.blending import Blended, blend_wishes
from ...motion.styles.setting import ASK_EVERY, Focus, Setting
from ...motion.styles.vectors import either, level_way
from ...orders.order import NO_ORDER, Status, Verb
from ...orders.view import Situation
from ...vocabulary.things import NOTHING
from ...world.arrays import FLAT, Ints, Mask, angle_of, length, unit
from ...world.stage import Shape
from ...world.work import Work
from .afoot import Afoot
from .detours import lead_fliers

SAID = ("velocity", "climb", "remaining", "heading", "pitch", "lands", "quarry")
MOVING = 0.05  # metres a second, above which an object faces the way that it goes


class Styling:
    def __init__(self, situation: Situation) -> None:
        stage, count = situation.stage, len(situation.bodies)
        self._situation = situation
        nouns = np.unique([each.noun or each.name for each in stage.directed], return_inverse=True)
        kinds = nouns[1][stage.casting]
        bodies, ground = situation.bodies, situation.wayfinders.ground
        self._setting = Setting(stage, bodies, situation.surface, self._focus_of, kinds, ground)
        self._afoot = Afoot(count)
        self._order = np.full(count, NO_ORDER)
        self._held = Preferred.none(count)

    def steer(self, situation: Situation, preferred: Preferred) -> Work[None]:
        """Write the wishes of all who move in a style. It gives way while it finds routes."""
        bodies, orders = situation.bodies, situation.orders
        styled = orders.running(Verb.STYLE) & bodies.present & ~bodies.kinematic
        self._order[~styled] = NO_ORDER
        # One who has stepped aside for somebody is left to it.
        styled &= situation.errands.yields_to == NOBODY
        if not styled.any():
            return
        self._situation = situation
        self._setting.stage, self._setting.step = situation.stage, situation.step
        self._setting.surface = situation.surface
        due = self._order != orders.index
        for every in ASK_EVERY:
            if situation.step % every == 0:
                due |= self._setting.ask_every == every
        due &= styled
        if due.any():
            yield from self._ask(due, preferred)
        rows = slice(None) if styled.all() else np.flatnonzero(styled)
        for name in SAID:
            getattr(preferred, name)[rows] = getattr(self._held, name)[rows]

    def _ask(self, due: Mask, planned: Preferred) -> Work[None]:
        situation, setting, rows = self._situation, self._setting, np.flatnonzero(due)
        orders = situation.orders
        self._take_up(rows)
        self._set_speeds()
        blended = blend_wishes(setting, rows, orders["blend"][rows], situation.blends)
        walkers = np.flatnonzero(due & ~situation.bodies.aloft & (blended.velocity[:, 2] <= 0))
        if len(walkers):
            yield from self._afoot.guide(situation, setting, walkers, blended, planned)
        fliers = np.flatnonzero(situation.bodies.aloft & ~np.isnan(blended.spot[:, 0]))
        if len(fliers):
            lead_fliers(Agents(setting, fliers), blended)
        self._hold(due, blended)
        if blended.done.any():
            awaited = (orders["label"] >= 0) & ~orders["holds"]
            situation.end_orders(np.flatnonzero(blended.done & awaited), Status.DONE)

    def _take_up(self, rows: Ints) -> None:
        """Start afresh those with a new order, and let those with a new target forget the old."""
        setting, orders, things = self._setting, self._situation.orders, self._situation.things
        entity = np.where(orders.focus >= 0, orders.focus, things.of_targets(orders.target))[rows]
        fresh = self._order[rows] != orders.index[rows]
        changed, fresh_rows = rows[fresh | (setting.entity[rows] != entity)], rows[fresh]
        if len(changed):
            setting.entity[rows], self._order[rows] = entity, orders.index[rows]
            setting.forget(changed)
            self._afoot.forget(self._situation, changed)
            setting.begin(fresh_rows, orders["distance"][fresh_rows])

    def _set_speeds(self) -> None:
        bodies, asked = self._situation.bodies, self._situation.orders["speed"]
        own = np.array([bodies.speed, bodies.top_speed]) * bodies.hurry
        self._setting.speed, self._setting.top_speed = np.where(asked > 0, asked, own)

    def _focus_of(self, rows: Ints, entity: Ints) -> Focus:
        situation, things = self._situation, self._situation.things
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
            index,
        )

    def _hold(self, due: Mask, blended: Blended) -> None:
        held, entity = self._held, self._setting.entity
        rows = slice(None) if due.all() else np.flatnonzero(due)
        held.velocity[rows, 0], held.velocity[rows, 1], held.climb[rows] = blended.velocity[rows].T
        held.lands[rows] = blended.lands[rows]
        held.quarry[rows] = np.where(blended.touches & (entity < len(due)), entity, NOBODY)[rows]
        held.heading[rows], held.pitch[rows], held.remaining[rows] = np.nan, np.nan, np.inf

        stopping = np.flatnonzero(blended.stops & ~np.isnan(blended.spot[:, 0]))
        left = blended.spot[stopping] - self._situation.bodies.position[stopping]
        held.remaining[stopping] = length(left)
        held.remaining[due & (length(blended.velocity) == 0)] = 0

        turned = np.flatnonzero(length(blended.facing) > 0)
        facing = blended.facing[turned]
        held.heading[turned] = angle_of(facing)
        held.pitch[turned] = np.arctan2(facing[:, 2], length(facing[:, :2]))
