"""Guides in ranks the members of each formation who have the same order as most of it."""

import numpy as np

from ...motion.crowd import LOOK_SECONDS
from ...world.arrays import Ints, Mask, angle_of, direction_of, flat_distance, length
from ...world.groups import Formation, Pattern
from ...world.work import Work
from ..aims import Course
from ..state import Navigation
from .unit import Unit
from .ways import HALT, Errand

HEARS_IN = 2.0  # seconds in which an order reaches all, and for which the first to hear it wait
ASTRAY = 0.8  # metres from its place, from which one may have something in its way
MINDS_AHEAD = 1.0  # seconds beyond its aim


class RanksNavigator:
    def __init__(self, count: int) -> None:
        self._units: dict[int, Unit] = {}
        self._differs_for = np.zeros(count)
        """For how many seconds each has had another order than its formation."""
        self.is_led = np.zeros(count, dtype=bool)
        self.aim, self.left = np.zeros((count, 3)), np.zeros(count)
        """Of those: the point that each makes for, and the metres to the end of its way."""

    def guide(self, nav: Navigation, members: Mask, arrived: Mask) -> Work[Ints]:
        """Returns those who may have to find a way to their aims' points."""
        was_led, self.is_led = self.is_led, np.zeros_like(self.is_led)
        astray = [np.zeros(0, dtype=int)]
        for number, crowd in enumerate(nav.stage.crowds):
            formation = nav.formations.get(number, crowd.plan.formation)
            if formation.pattern == Pattern.NONE:
                self._units.pop(number, None)
                continue
            rows = np.flatnonzero(members & (nav.bodies.crowd == number))
            if not len(rows):
                continue
            if number not in self._units:
                facing = float(angle_of(direction_of(nav.bodies.heading[rows]).mean(axis=0)))
                has = crowd.plan.formation if nav.step == 0 else Formation()
                self._units[number] = Unit(number, has, facing)
            yield from self._order(nav, unit := self._units[number], rows, formation)
            if unit.is_moving:
                astray.append(self._lead(nav, unit, arrived))
        if len(freed := np.flatnonzero(was_led & ~self.is_led)):
            nav.aims.is_styled[freed] &= nav.aims.are(Course.FREE)[freed]
            nav.stand(freed[nav.aims.are(Course.STAND)[freed]])
            nav.replan(freed)
        return np.concatenate(astray)

    def _order(self, nav: Navigation, unit: Unit, rows: Ints, formation: Formation) -> Work[None]:
        errand, rows = self._errand_of(nav, rows)
        if is_changed := formation != unit.formation:
            unit.change(nav, formation)
        if errand is None or not len(rows):
            unit.fall_out()
        elif errand == HALT and not (unit.is_moving or is_changed):
            unit.errand = HALT
        elif is_changed or not unit.is_under(nav, errand, rows):
            yield from unit.take_up(nav, errand, rows)

    def _errand_of(self, nav: Navigation, rows: Ints) -> tuple[Errand | None, Ints]:
        """What most of some members are told, unless that breaks ranks, and who goes with it."""
        aims = nav.aims
        course = aims.course[rows]
        marches = (
            (course == Course.TO_TARGET) | (course == Course.ALONG_CURVE) | aims.in_ranks[rows]
        )
        keeps_ranks = marches | (course == Course.STAND)
        keys = np.column_stack([course, aims.target[rows], aims.laps[rows]])
        keys[~marches] = np.where(keeps_ranks[~marches, None], HALT, Errand(Course.FREE))
        errands, which, counts = np.unique(keys, return_inverse=True, return_counts=True, axis=0)
        errand, differs = (
            Errand(*errands[counts.argmax()].tolist()),
            which.ravel() != counts.argmax(),
        )
        self._differs_for[rows] = (self._differs_for[rows] + LOOK_SECONDS) * differs
        if errand.course == Course.FREE:
            return None, rows
        return errand, rows[keeps_ranks & (self._differs_for[rows] < HEARS_IN)]

    def _lead(self, nav: Navigation, unit: Unit, arrived: Mask) -> Ints:
        (steering, left), rows, aims = unit.steer(nav), unit.rows, nav.aims
        if not unit.is_moving:
            arrived[rows], unit.errand = True, HALT
        to_go = flat_distance(steering.aim, nav.bodies.position[rows])
        speed = length(steering.velocity)
        aims.is_styled[rows] = self.is_led[rows] = True
        aims.preferred.velocity[rows], aims.preferred.heading[rows] = (
            steering.velocity,
            steering.heading,
        )
        aims.preferred.quarry[rows] = aims.quarry[rows]
        aims.preferred.remaining[rows] = (to_go + speed * MINDS_AHEAD) * (speed > 0)
        self.left[rows], self.aim[rows] = left + to_go + nav.bodies.radius[rows], steering.aim
        is_astray = (steering.amiss > ASTRAY) | (nav.bodies.stalled[rows] > 0)
        nav.paths.direct[rows[~is_astray]] = True
        nav.paths.expect_a_way(rows)
        return rows[is_astray]
