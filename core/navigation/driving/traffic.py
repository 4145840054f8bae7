"""Takes the vehicles through a step: their ways, their turns, and their comings and goings."""

import numpy as np

from ...motion.bodies import NOBODY, Bodies
from ...motion.driving.fleet import Fleet
from ...motion.driving.giving_way import give_way
from ...motion.driving.steering import BRAKING, first_collision, lay_on_the_ground, way_along
from ...motion.dynamic_obstacles import DynamicObstacles
from ...nav.roads import GRAIN, Spot, Stretch
from ...world.arrays import Floats, Ints, Mask, angle_of, direction_of, length, turned
from ...world.chance import draw
from ...world.clock import STEP
from ...world.stage import Stage
from ...world.work import Work
from ..aims import Course
from ..state import Navigation
from .hazards import hazards_of
from .parking import Parking
from .planning import RAMBLES, SPARE, NoWay, Planner
from .streets import Streets

THINK_EVERY, PURSUE_EVERY = 4, 24  # steps
HAS_MOVED = 1.5  # metres, of a point that it heads for
AT_THE_END = 0.05  # metres
SETTLED, PATIENCE, GRIDLOCK = 0.5, 6.0, 40.0  # seconds of standing; the second behind an idler
IN_TIME = 2 * STEP  # seconds early that it means to be
CLEAR_ENTRY = (5.0, 1.2)  # metres, and seconds of its speed, to the nearest other
AWAY_FOR = 0.5  # seconds, at the least
ENTRY_CHANCE = 0.2  # at each thought
NO_STYLES = "a vehicle has no styles. Give it Go To, Follow Path or Wander."


class Traffic:
    """Its arrays are by vehicle, as the fleet's are."""

    def __init__(self, stage: Stage, bodies: Bodies) -> None:
        self.fleet, self._streets = Fleet(stage, bodies), Streets(stage)
        self.rows, count = self.fleet.rows, len(self.fleet.rows)
        self.parking = Parking(count)
        self.obstacles: DynamicObstacles | None = None
        """The vehicles and the set's movers, as those on foot foresee them."""
        self._is_due, self._goes_on = np.zeros((2, count), dtype=bool)
        """It needs a way; there is more road than its way."""
        self._back_from = np.full(count, np.inf)
        """The second from which one that has left may come on again."""
        self._planned_for = np.zeros((count, 3))

    def drive(self, nav: Navigation, afoot: Mask, movers: DynamicObstacles | None) -> Work[Ints]:
        """Move them on by a step. Returns the rows that are at the end of their ways."""
        fleet, bodies, rows, course = self.fleet, nav.bodies, self.rows, nav.aims.course[self.rows]
        free = bodies.present[rows] & ~bodies.kinematic[rows]
        goes = free & (course != Course.STAND) & (course != Course.FREE)
        for row in rows[free & (course == Course.FREE)].tolist():
            nav.obstruct(row, NO_STYLES)
        fleet.has_way &= goes | (free & (fleet.speed > 0))
        self._note_new_aims(nav, goes)
        # One that is parked waits a step, to be out of its own way.
        due, stranded = np.flatnonzero(self._is_due & ~self.parking.is_parked).tolist(), []
        for number in due:
            if not (yield from self._plan(nav, number)):
                stranded.append(rows[number])
        fleet.cruise = self._cruising_speeds(nav) * goes
        if thinks := bool(due) or nav.step % THINK_EVERY == 0:
            self._come_and_go(nav)
            self._think(nav, afoot, movers)
        fleet.advance(bodies)
        if self.parking.note(fleet, bodies, free & ~goes & ~fleet.has_way) or thinks:
            own = fleet.as_obstacles(
                bodies, bodies.present[rows] & ~self.parking.is_parked, nav.step
            )
            self.obstacles = own.along_with(movers)
        return np.append(self._arrivals(nav, goes & fleet.has_way), stranded).astype(int)

    def _note_new_aims(self, nav: Navigation, goes: Mask) -> None:
        fleet, rows, aims = self.fleet, self.rows, nav.aims
        self._is_due |= nav.paths.stale[rows]
        if nav.step % PURSUE_EVERY == 0:
            pursues = np.isin(aims.course[rows], (Course.TO_POINT, Course.STRAIGHT))
            self._is_due |= pursues & (length(aims.point[rows] - self._planned_for) > HAS_MOVED)
            self._is_due |= self._goes_on & (fleet.end - fleet.station < SPARE / 2)
        self._is_due &= goes
        nav.paths.stale[rows] = False

    def _plan(self, nav: Navigation, number: int) -> Work[bool]:
        """Returns whether there is any way."""
        row = int(self.rows[number])
        self._is_due[number], self._planned_for[number] = False, nav.aims.point[row]
        nav.paths.expect_a_way(row)
        try:
            line = yield from self._planner(nav, number).line()
        except NoWay as why:
            nav.obstruct(row, str(why))
            nav.paths.reaches[row] = False
            return False
        self._follow(nav, number, line)
        return True

    def _planner(self, nav: Navigation, number: int) -> Planner:
        return Planner(nav, self._streets.roads, int(self.rows[number]), self.fleet.chassis[number])

    def _follow(self, nav: Navigation, number: int, line: Floats) -> None:
        fleet, bodies, solids = self.fleet, nav.bodies, nav.surface.solids
        row, chassis = int(self.rows[number]), fleet.chassis[number]
        bend = bodies.turning[row] / fleet.speed[number] if fleet.speed[number] else 0.0
        way = way_along(line, bodies.position[row], bodies.heading[row], bend, chassis)
        lay_on_the_ground(way, chassis, solids)
        if collision := first_collision(way, chassis, solids):
            name = nav.stage.scenery.parts[collision[1]].name
            nav.obstruct(row, f'it would drive into "{name}". Move that, or give it a wider bend.')
            way, nav.paths.reaches[row] = way[: collision[0] + 1], False
        self._streets.mark(way, chassis)
        roads = self._streets.roads if nav.aims.course[row] in RAMBLES and not collision else None
        self._goes_on[number] = roads is not None and not roads.ends_at(line[-1])
        fleet.follow(number, way, bodies)
        fleet.runs_out[number] = roads is not None and bodies.crowd[row] != NOBODY
        nav.paths.go_straight(np.array([row]), way[-1:, :3])
        nav.paths.direct[row] = True

    def _cruising_speeds(self, nav: Navigation) -> Floats:
        """One with a deadline goes at the speed that gets it there then, braking included."""
        fleet, rows, aims = self.fleet, self.rows, nav.aims
        seconds = np.maximum(aims.deadline[rows] - nav.now - IN_TIME, 0)
        slack = seconds**2 - 2 * (fleet.end - fleet.station) / BRAKING
        timed = np.where(slack > 0, BRAKING * (seconds - np.sqrt(np.abs(slack))), np.inf)
        most = np.where(aims.asked_speed[rows] > 0, aims.speed[rows], nav.bodies.top_speed[rows])
        return np.where(np.isnan(seconds), aims.speed[rows], np.minimum(timed, most))

    def _think(self, nav: Navigation, afoot: Mask, movers: DynamicObstacles | None) -> None:
        fleet, bodies = self.fleet, nav.bodies
        if not fleet.has_way.any():
            return
        people = np.flatnonzero(afoot & bodies.present & ~bodies.aloft & ~bodies.is_vehicle)
        going = people[~nav.paths.is_still[people] | bodies.velocity[people].any(axis=1)]
        crossings = self._streets.crossings(bodies, going, nav.step)
        hazards = hazards_of(fleet, bodies, people, movers, nav.step)
        give_way(fleet, bodies, hazards, crossings, nav.now)
        if nav.step == 0:  # a crowd is under way as the shot opens
            members = np.flatnonzero(fleet.has_way & (bodies.crowd[self.rows] != NOBODY))
            fleet.start_flying(members)
            give_way(fleet, bodies, hazards, crossings, nav.now)

    def _come_and_go(self, nav: Navigation) -> None:
        """Members that run out of road leave, and come on again where a lane begins."""
        fleet, bodies, rows, roads = self.fleet, nav.bodies, self.rows, self._streets.roads
        if roads is None:
            return
        waiting = np.flatnonzero((self._back_from <= nav.now) & bool(roads.entries))
        dice = draw(nav.stage.seed, bodies.identity[rows[waiting]], "entry", 2, nav.step)
        for number, (chance, choice) in zip(waiting.tolist(), dice.tolist(), strict=True):
            if chance < ENTRY_CHANCE:
                lane = roads.entries[int(choice * len(roads.entries))]
                self._enter(nav, number, lane, roads.line([Stretch(lane, 0.0, GRAIN)]))
        leaving = fleet.has_way & fleet.runs_out
        leaving &= fleet.end - fleet.station <= fleet.speed * THINK_EVERY * STEP
        bodies.impose(rows[leaving], present=False, velocity=0)
        self._back_from[leaving] = nav.now + AWAY_FOR
        fleet.has_way &= ~leaving

    def _enter(self, nav: Navigation, number: int, lane: int, start: Floats) -> None:
        """If the lane is clear."""
        fleet, bodies, row = self.fleet, nav.bodies, int(self.rows[number])
        heading, speed = angle_of(start[-1] - start[0]), nav.aims.speed[row]
        ahead, aside, _ = np.abs(turned(bodies.position[self.rows] - start[0], -heading)).T
        room = CLEAR_ENTRY[0] + CLEAR_ENTRY[1] * speed + (fleet.length + fleet.length[number]) / 2
        is_near = (ahead < room) & (aside < (fleet.width + fleet.width[number]) / 2 + GRAIN)
        if not (is_near & bodies.present[self.rows]).any():
            pose = {"position": start[0], "heading": heading, "turning": 0.0}
            bodies.impose(row, present=True, velocity=direction_of(heading) * speed, **pose)
            self._back_from[number], fleet.cruise[number] = np.inf, speed
            self._follow(nav, number, self._planner(nav, number).ramble(Spot(lane, 0.0)))

    def _arrivals(self, nav: Navigation, goes: Mask) -> Ints:
        """One that queues behind another that is there has arrived too."""
        fleet, bodies, rows, aims = self.fleet, nav.bodies, self.rows, nav.aims
        left, course = fleet.end - fleet.station, aims.course[rows]
        nav.tell_the_way_left(rows[goes], left[goes])
        nav.paths.nearer_at[rows[fleet.speed > 0]] = nav.now
        is_bound = goes & ((course == Course.TO_TARGET) | (course == Course.ALONG_CURVE))
        is_there = (left < AT_THE_END) & (fleet.speed == 0) & ~self._is_due
        is_held = goes & (bodies.stalled[rows] > SETTLED) & (fleet.held_by != NOBODY)
        for number in np.flatnonzero(is_held).tolist():
            row, other = rows[number], fleet.held_by[number]
            is_idle = aims.course[other] == Course.STAND and not bodies.velocity[other].any()
            is_near = left[number] < 2 * fleet.length[number]
            if is_idle and is_bound[number] and (is_near or aims.target[other] == aims.target[row]):
                is_there[number] = True
            elif bodies.stalled[row] > (PATIENCE if is_idle else GRIDLOCK):
                name = nav.stage.character_at(other).name
                nav.obstruct(
                    row, f"{name} is in its way, and it does not overtake. Move that aside."
                )
        return rows[is_there & is_bound]
