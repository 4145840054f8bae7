"""One crowd's formation, from one order to the next."""

import numpy as np

from ...motion.crowd import LOOK_SECONDS
from ...world.arrays import (
    Floats,
    Ints,
    angle_of,
    flat_distance,
    length,
    shifted,
    shortest_turn,
)
from ...world.groups import Formation, Pattern
from ...world.work import Work
from ..aims import Course
from ..state import Navigation
from . import ways
from .march import GATHERING, OUT_OF_PLACE, March, Steering
from .matching import match
from .patterns import Gaps, as_places, in_the_world, places_in
from .ribbon import Ribbon, wheeling_radius
from .ways import HALT, Errand

IN_SHAPE = 0.8  # metres by which members are out of place, on average
SLIGHT_TURN, ABOUT_TURN = np.radians(15), np.radians(115)
MOST_FURTHER = np.radians(45)  # past its bearing: for more, a wheel is too far out of its way
DRESSED = np.radians(3)
PATIENCE = (2.5, 30.0)  # seconds for which it waits at its end: with nobody moving, and in all
STIRRING = 0.2  # metres a second
MOVED = (1.0, 0.25)  # metres, or this share of the way, by which a goal moves before a new plan
HURRIES_FROM, FOLLOWING_PACE = (2.0, 8.0), 1.3  # metres behind what it follows
SLOWEST_PACE = 0.5  # with more time in hand, it sets off later


class Unit:
    def __init__(self, crowd: int, formation: Formation, facing: float) -> None:
        self._crowd, self.formation, self._facing = crowd, formation, facing
        self.errand, self.rows = HALT, np.zeros(0, dtype=int)
        self.is_moving = False
        self._march: March | None = None
        self._goal: Floats = np.zeros(3)
        self._waited = np.zeros(2)

    def take_up(self, nav: Navigation, errand: Errand, rows: Ints) -> Work[None]:
        """With no way to go, it does not move, and its members each try for themselves."""
        march = self._march if np.array_equal(rows, self.rows) else None
        if march and self.is_moving:
            self._facing = float(march.ribbon.heading_at(march.head))
        self.errand, self.rows, self._waited = errand, rows, np.zeros(2)
        self._goal = ways.goal_of(nav, errand, rows)
        if march and _amiss(march, nav.bodies.position[rows]) > IN_SHAPE and not self.is_moving:
            march = None
        if errand == HALT and march and self.is_moving:
            rear, stops_at = march.rear, march.head + march.speed**2 / GATHERING / 2
            march.divert(march.ribbon.up_to(rear, min(stops_at, march.ribbon.length)), rear)
            return
        self._march = yield from self._planned(nav, None if errand == HALT else march)
        self.is_moving = self._march is not None

    def change(self, nav: Navigation, formation: Formation) -> None:
        """On the march its front goes on. At a halt its middle stays where it is."""
        self.formation, march = formation, self._march
        if march and self.is_moving and self.errand != HALT and march.left > 0:
            facing = float(march.ribbon.heading_at(march.head))
            march.reform(self._places(nav, facing), self._gaps(nav))
        else:
            self.fall_out()

    def fall_out(self) -> None:
        self.errand, self._march, self.is_moving = HALT, None, False

    def is_under(self, nav: Navigation, errand: Errand, rows: Ints) -> bool:
        """Whether the plan that it has still serves."""
        if errand != self.errand or (self.is_moving and not np.array_equal(rows, self.rows)):
            return False
        if errand.course != Course.TO_POINT or self._march is None:
            return True
        moved = flat_distance(ways.goal_of(nav, errand, rows), self._goal)
        return bool(moved < max(MOVED[0], MOVED[1] * self._march.left))

    def steer(self, nav: Navigation) -> tuple[Steering, float]:
        """With the metres that it has left. Once it stands in its places, it is not moving."""
        march, bodies = self._march, nav.bodies
        assert march is not None
        here = bodies.position[self.rows]
        steering = march.steer(here, self._pace(nav, march))
        if march.is_over:
            if self.formation.pattern == Pattern.CIRCLE and march.places is march.full:
                steering.heading[:] = angle_of(here - here.mean(axis=0))
            is_stirring = (length(bodies.velocity[self.rows]) > STIRRING).any()
            self._waited = (self._waited + LOOK_SECONDS) * (not is_stirring, 1)
            turn = np.abs(shortest_turn(steering.heading - bodies.heading[self.rows]))
            is_dressed = steering.amiss.max() < OUT_OF_PLACE and turn.max() < DRESSED
            is_done = (is_dressed and not is_stirring) or (self._waited > PATIENCE).any()
            self.is_moving = not is_done or self.errand.course == Course.TO_POINT
            self._facing = float(march.ribbon.heading_at(march.head))
        return steering, march.left

    def _pace(self, nav: Navigation, march: March) -> float:
        """One for all, whatever each one's own."""
        rows, bodies, aims = self.rows, nav.bodies, nav.aims
        own, asked = (
            nav.stage.crowds[self._crowd].character,
            float(np.median(aims.asked_speed[rows])),
        )
        pace = asked or own.speed * float(np.median(bodies.hurry[rows]))
        if self.errand.course == Course.TO_POINT:
            return pace * float(
                np.interp(march.left, HURRIES_FROM, (1, 1 if asked else FOLLOWING_PACE))
            )
        if np.isnan(deadline := aims.deadline[rows[0]]):
            return pace
        seconds, most = deadline - nav.now - 2 * LOOK_SECONDS, asked or max(own.top_speed, pace)
        slack = seconds**2 - 2 * march.left / GATHERING
        needed = GATHERING * (seconds - np.sqrt(slack)) if min(slack, seconds) > 0 else np.inf
        if not march.speed:
            nav.paths.started_late[rows] = needed > most
        return min(needed, most) if march.speed or needed > SLOWEST_PACE * pace else 0.0

    def _gaps(self, nav: Navigation) -> Gaps:
        return Gaps.of(nav.stage.crowds[self._crowd], self.formation)

    def _places(self, nav: Navigation, facing: float) -> Floats:
        return places_in(self.formation, len(self.rows), self._gaps(nav), facing)

    def _planned(self, nav: Navigation, march: March | None) -> Work[March | None]:
        """It goes on from the march that it has, if that faces about the right way."""
        rows, errand = self.rows, self.errand
        here = nav.bodies.position[rows]
        middle = here.mean(axis=0)
        places = march.full if march else self._places(nav, self._facing)
        half, to_front = float(np.abs(places[:, 1]).max()), float(places[:, 0].mean())
        radius, is_centred = wheeling_radius(half), ways.stands_on_its_goal(nav, errand)
        if errand == HALT:
            return self._formed(nav, middle, places, self._facing)
        if is_centred and flat_distance(middle, self._goal) < to_front + radius / 2:
            middle = ways.clear_of_walls(nav, rows, self._goal, places, self._facing)
            return self._formed(nav, middle, places, self._facing)

        start = _standable(nav, rows, middle, here[flat_distance(here, middle).argmin()])
        if (way := (yield from ways.way_for(nav, errand, rows, start, to_front + radius))) is None:
            return None
        if flat_distance(way, start).max() < to_front + OUT_OF_PLACE:
            march = march or self._formed(nav, middle, places, self._facing)
            march.divert(march.ribbon.up_to(march.rear, march.head), march.rear)
            return march
        is_drawn = errand.course == Course.ALONG_CURVE
        direct = Ribbon.along(way, nav.surface, nav.walker(rows[0]), half, is_drawn)
        bearing = ways.bearing_of(direct.points, to_front + radius / 2)
        if march is None or abs(shortest_turn(np.array(bearing - self._facing))) > ABOUT_TURN:
            march = self._facing_about(nav, places, bearing)
        mark = direct.straight_to(to_front + radius / 2, SLIGHT_TURN)
        if (yield from self._wheels(nav, march, start, bearing, mark)):
            return march
        # Each turns where it is, and takes the nearest place.
        standing, gaps = as_places(here - direct.points[0], bearing), self._gaps(nav)
        places = places[match(standing, places, gaps.aside)]
        return March(self._to_its_end(nav, direct, places), to_front, places, gaps, -standing[:, 0])

    def _wheels(
        self, nav: Navigation, march: March, start: Floats, bearing: float, mark: Floats
    ) -> Work[bool]:
        """Send a march round to a bearing and on its way, unless it has no room for that.

        The way runs straight as far as `mark`.
        """
        rows, errand, walker = self.rows, self.errand, nav.walker(self.rows[0])
        half, has = (float(np.abs(each[:, 1]).max()) for each in (march.full, march.places))
        radius = wheeling_radius(half)
        turn = float(shortest_turn(bearing - march.ribbon.heading_at(march.head)))
        trunk = march.ribbon.up_to(rear := march.rear, march.head)
        begins = trunk.length
        if is_a_wheel := abs(turn) > SLIGHT_TURN:
            # The wheel carries it off the way, so it turns further, to come back to that.
            back = angle_of(mark - trunk.wheeled(turn, radius).points[-1])
            if abs(further := float(shortest_turn(back - bearing))) > MOST_FURTHER:
                return False
            trunk = trunk.wheeled(turn + further, radius)
            if not trunk.is_clear(begins, nav.surface, walker, has):
                return False
        front = _standable(nav, rows, trunk.points[-1], start)
        if (way := (yield from ways.way_for(nav, errand, rows, front, radius / 2))) is None:
            return False
        ends = trunk.length
        if flat_distance(way, front).max() > OUT_OF_PLACE:
            is_drawn = errand.course == Course.ALONG_CURVE
            trunk = trunk.going_on(way, nav.surface, walker, half, is_drawn)
        if is_a_wheel and trunk.is_too_sharp(begins, ends + radius, has):
            return False
        march.divert(self._to_its_end(nav, trunk, march.full), rear)
        return True

    def _to_its_end(self, nav: Navigation, ribbon: Ribbon, places: Floats) -> Ribbon:
        """Where its front stops."""
        if not ways.stands_on_its_goal(nav, self.errand):
            return ribbon
        half, to_front = float(np.abs(places[:, 1]).max()), float(places[:, 0].mean())
        return ribbon.overshot(to_front, nav.surface, nav.walker(self.rows[0]), half)

    def _facing_about(self, nav: Navigation, places: Floats, bearing: float) -> March:
        """As it stands or turned about, or if it has no shape yet, facing the way that it goes."""
        here = nav.bodies.position[self.rows]
        is_behind = abs(shortest_turn(np.array(bearing - self._facing))) > ABOUT_TURN
        march = self._formed(nav, here.mean(axis=0), places, self._facing)
        if _amiss(march, here) > IN_SHAPE:
            return self._formed(nav, here.mean(axis=0), places, bearing)
        return (
            self._formed(nav, here.mean(axis=0), places, self._facing + np.pi)
            if is_behind
            else march
        )

    def _formed(self, nav: Navigation, middle: Floats, places: Floats, facing: float) -> March:
        """One that has nowhere to go but its places about a point."""
        here, gaps = nav.bodies.position[self.rows], self._gaps(nav)
        front = shifted(middle, -in_the_world(places, facing).mean(axis=0))
        standing = as_places(here - front, facing)
        ribbon = Ribbon.straight(front, facing, float(places[:, 0].max()))
        places = places[match(standing, places, gaps.aside)]
        return March(ribbon, ribbon.length, places, gaps, ribbon.length - standing[:, 0])


def _amiss(march: March, here: Floats) -> float:
    places = march.ribbon.at(march.head - march.places[:, 0], march.places[:, 1])
    return float(flat_distance(places, here).mean())


def _standable(nav: Navigation, rows: Ints, point: Floats, fallback: Floats) -> Floats:
    settled, clearance = nav.surface.settle(nav.bodies.profile[rows[:1]], point[None], np.inf)
    return np.asarray(settled[0] if clearance[0] >= nav.walker(rows[0]).radius else fallback)
