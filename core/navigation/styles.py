"""Asks the styles how their agents would move, and makes an aim of that."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..motion.bodies import NOBODY, Preferred
from ..motion.styles.agents import Agents
from ..motion.styles.blending import Blended, blend_wishes
from ..motion.styles.feelers import open_way
from ..motion.styles.registry import Blend
from ..motion.styles.setting import Focus, Setting
from ..motion.styles.vectors import either, level_way, scaled
from ..nav.destination import on_ground
from ..vocabulary.things import NOTHING
from ..world.arrays import (
    FLAT,
    UP,
    Floats,
    Ints,
    Mask,
    angle_of,
    flat_distance,
    length,
    unit,
    unit_and_length,
)
from ..world.interactions import Use
from ..world.stage import Shape
from .aims import Aim, Course
from .state import Navigation
from .styled_walkers import StyledWalkers

MOVING = 0.05  # metres a second, above which an object faces the way that it goes
NO_ORDER = -1


class Styles:
    def __init__(self, nav: Navigation, uses: Sequence[Use]) -> None:
        """`uses` is the log's own list, which tells how far each door stands open."""
        stage, count, self._nav = nav.stage, len(nav.bodies), nav
        nouns = np.unique([each.noun or each.name for each in stage.directed], return_inverse=True)
        kinds, ground = nouns[1][stage.casting], nav.wayfinders.ground
        self._setting = Setting(stage, nav.bodies, nav.surface, self._focus_of, kinds, ground, uses)
        self._walkers = StyledWalkers(count)
        self._order, self._asked_at = np.full((2, count), NO_ORDER)
        self.blends: list[Blend] = []

    @property
    def ask_every(self) -> Ints:
        """By row: the steps for which an answer holds."""
        return self._setting.ask_every

    def number(self, blend: Blend) -> int:
        """By which an order asks for a blend of styles."""
        if blend not in self.blends:
            self.blends.append(blend)
        return self.blends.index(blend)

    def aim(self, rows: Ints, orders: Ints, blends: Ints, distance: Floats) -> tuple[Aim, Mask]:
        """The aim of some rows, and which have done all that their styles do.

        `orders` tells one order from another. Given the same one again, a style carries on.
        """
        nav, setting = self._nav, self._setting
        setting.stage, setting.step, setting.surface = nav.stage, nav.step, nav.surface
        setting.ground = nav.wayfinders.ground
        self._take_up(rows, orders, distance)
        blended, aloft = blend_wishes(setting, rows, blends, self.blends), nav.bodies.aloft[rows]
        if len(fliers := rows[aloft & ~np.isnan(blended.spot[:, 0].take(rows))]):
            _round_obstacles(Agents(setting, fliers), blended)
        aim = Aim(Course.FREE)
        if len(walkers := rows[~aloft & (blended.velocity[:, 2].take(rows) <= 0)]):
            going = self._walkers.guide(nav, setting, walkers, blended)
            aim = self._towards_spots(rows, going, blended) if len(going) else aim
        return aim._replace(preferred=self._preferred(blended)), blended.done[rows]

    def _take_up(self, rows: Ints, orders: Ints, distance: Floats) -> None:
        """Start afresh those with a new order, and let those with a new target forget the old."""
        nav, setting = self._nav, self._setting
        own, asked = np.array([nav.bodies.speed, nav.bodies.top_speed]), nav.aims.asked_speed
        setting.speed, setting.top_speed = np.where(asked > 0, asked, own * nav.bodies.hurry)
        has_lapsed = nav.step - self._asked_at[rows] > setting.ask_every[rows]
        fresh, entity = (self._order[rows] != orders) | has_lapsed, nav.aims.target[rows]
        self._asked_at[rows] = nav.step
        if len(changed := rows[fresh | (setting.entity[rows] != entity)]):
            setting.entity[rows], self._order[rows] = entity, orders
            setting.resting[changed] = False
            setting.forget(changed)
            self._walkers.forget(changed)
            setting.begin(rows[fresh], distance[fresh])

    def _towards_spots(self, rows: Ints, going: Ints, blended: Blended) -> Aim:
        """So that the navigators lead walkers round whatever is between them and their spots."""
        nav, agents = self._nav, Agents(self._setting, going)
        spots, profile = blended.spot[going], nav.bodies.profile[going]
        aside = np.abs(spots - agents.position)[:, 2] > agents.height / 2
        spots[~aside, 2] = agents.position[~aside, 2]
        for number in np.unique(profile[aside]).tolist():
            mine = aside & (profile == number)
            spots[mine] = on_ground(nav.surface, number, spots[mine])
        mine, course = np.searchsorted(rows, going), np.full(len(rows), Course.FREE)
        points, slack = nav.aims.point[rows], np.zeros(len(rows))
        course[mine], points[mine], slack[mine] = Course.TO_POINT, spots, _slack(agents, spots)
        speed = np.maximum(length(blended.velocity[rows]), self._setting.speed[rows])
        return Aim(course, points, slack, speed=speed)

    def _focus_of(self, rows: Ints, entity: Ints) -> Focus:
        nav, things = self._nav, self._nav.things
        known = (entity >= 0) & things.present[entity]
        is_body = known & (entity < things.first_target)
        index = np.where(known & ~is_body, entity - things.first_target, NOTHING)
        heading, solid = nav.bodies.heading[np.where(is_body, entity, rows)], is_body.copy()
        for number in np.unique(index[index >= 0]).tolist():
            target = nav.stage.targets[number]
            heading[index == number] = target.heading
            solid[index == number] = target.shape == Shape.SOLID
        velocity = either(known, things.velocity.take(entity, axis=0), 0.0)
        going = ~is_body & (length(velocity * FLAT) > MOVING)
        return Focus(
            either(known, things.position.take(entity, axis=0), nav.aims.origin[rows]),
            velocity,
            either(going, unit(velocity * FLAT), level_way(heading)),
            things.radius[entity] * known,
            things.height[entity] * known,
            solid,
            known,
            index,
        )

    def _preferred(self, blended: Blended) -> Preferred:
        entity, velocity = self._setting.entity, blended.velocity
        heading, pitch = np.full((2, len(entity)), np.nan)
        turned = np.flatnonzero(length(blended.facing) > 0)
        facing = blended.facing[turned]
        heading[turned] = angle_of(facing)
        pitch[turned] = np.arctan2(facing[:, 2], length(facing[:, :2]))
        remaining = np.full(len(entity), np.inf)
        stopping = np.flatnonzero(blended.stops & ~np.isnan(blended.spot[:, 0]))
        remaining[stopping] = length(blended.spot[stopping] - self._nav.bodies.position[stopping])
        remaining[length(velocity) == 0] = 0
        quarry = np.where(blended.touches & (entity < len(entity)), entity, NOBODY)
        return replace(
            Preferred.none(len(entity)),
            velocity=velocity[:, :2],
            heading=heading,
            remaining=remaining,
            quarry=quarry,
            climb=velocity[:, 2],
            pitch=pitch,
            lands=blended.lands,
        )


def _round_obstacles(agents: Agents, blended: Blended) -> None:
    """Turn fliers whose spots are behind something near to the side that is open."""

    def way_round(some: Agents) -> Floats:
        spots = blended.spot[some.rows]
        way, distance = unit_and_length(spots - some.position)
        far = np.clip(distance - _slack(some, spots) - some.radius, 0, some.look)
        middles = some.position + scaled(UP, some.height / 2)
        blocked = some.setting.sight.hides(middles, middles + scaled(way, far))
        ways = np.zeros_like(way)
        ways[blocked] = open_way(some[blocked], way[blocked], far[blocked] + some.radius[blocked])
        return ways

    ways = agents.decide("way to the spot", agents.thinks(), way_round)
    wanted = blended.velocity[agents.rows]
    blended.velocity[agents.rows] = either(length(ways) > 0, scaled(ways, length(wanted)), wanted)


def _slack(agents: Agents, spots: Floats) -> Floats:
    """How far short of a spot that is inside its target each must stop."""
    size = agents.target.radius * agents.target.solid
    return size * (flat_distance(spots, agents.target.position) < size)
