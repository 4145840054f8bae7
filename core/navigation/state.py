"""Navigation: what the three navigators share, and what the layers above may ask of them."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from ..motion.bodies import NOBODY, STILL_SPEED
from ..motion.flight.air import Air
from ..nav.destination import Destination, at_point, destination_of, on_ground
from ..nav.diagnosis import Diagnosis
from ..nav.stops import way_to_stop
from ..vocabulary.things import NOTHING
from ..world.arrays import Floats, Ints, Mask, flat_distance, length, transform
from ..world.groups import Formation
from ..world.messages import Fix
from ..world.stage import Shape, Target
from .aims import Aim, Aims, Brief, Course
from .environment import Environment, Observer
from .paths import Mode, Paths

TRAIL_STEPS = 48  # of a target's track that are put on the ground at once
OFF_MARK = 0.7  # radii


class Obstruction(NamedTuple):
    """Why a row has no way to its target."""

    row: int
    reason: str
    """In words, with the remedy."""
    fix: Fix | None = None


class Whereabouts(NamedTuple):
    """Of some rows' targets: on the ground for a walker, and their middles for one aloft."""

    point: Floats
    velocity: Floats
    radius: Floats


class Navigation(Observer):
    def __init__(self, environment: Environment, air: Air | None) -> None:
        super().__init__(environment)
        self.aims, self.paths = Aims(self.bodies), Paths(self.bodies)
        self.air = air
        """If anybody can fly or swim."""
        self.formations: dict[int, Formation] = {}
        """By crowd, where it has been given another than its own."""
        self.pauses: list[tuple[Ints, Floats | float]] = []
        self.obstructions: list[Obstruction] = []
        self.diagnoses: dict[Hashable, Diagnosis] = {}
        self._destinations: dict[Hashable, Destination] = {}
        self._trails: dict[tuple[int, int, int], Floats] = {}

    def begin(self, rows: Ints, brief: Brief, keeps_slot: Mask) -> None:
        """Drop what some rows were doing, for a new order."""
        aims, paths = self.aims, self.paths
        was_going = ~paths.is_still[rows] | aims.is_styled[rows]
        self._clear(rows)
        for name, values in brief._asdict().items():
            getattr(aims, name)[rows] = values
        self.stand(rows[was_going & (paths.yields_to[rows] == NOBODY)])
        paths.expect_a_way(rows)
        aims.is_fresh[rows] = paths.stale[rows] = True
        paths.has_set_off[rows] = paths.direct[rows] = False
        paths.least_left[rows], paths.nearer_at[rows] = np.inf, self.now
        paths.claimed[rows] &= keeps_slot
        for by_row in (paths.curves, aims.waypoints, aims.marks):
            for row in by_row.keys() & set(rows.tolist()) if by_row else ():
                del by_row[row]

    def block(self, row: int, waypoints: Floats, mark: Floats | None) -> bool:
        """Have a walker's way lead by some points to a mark. False if some had to be left out."""
        if mark is not None:
            self.aims.marks[row] = mark
        walker, stops = self.walker(row), [self.bodies.position[row].copy()]
        for point in waypoints:
            way = way_to_stop(self.router, walker, stops[-1], point)
            stops += [] if way is None else [way[-1]]
        if stops[1:]:
            self.aims.waypoints[row] = np.array(stops[1:])
        return len(stops) > len(waypoints)

    def last_leg_from(self, row: int) -> Floats:
        """Where the way to its target begins: at its last waypoint, or else where it is."""
        waypoints = self.aims.waypoints.get(row)
        return self.bodies.position[row].copy() if waypoints is None else waypoints[-1]

    def expect_at(self, row: int, spot: Floats) -> None:
        """Have others leave a spot free for one whom something else is taking there."""
        self.paths.go_straight(np.array([row]), spot[None])
        self.paths.claimed[row] = True

    def tell_the_way_left(self, rows: Ints, metres: Floats | float) -> None:
        """For the same."""
        self.paths.remaining[rows] = metres

    def take_over(self, rows: Ints) -> None:
        """Guide some again from where something else has taken them, with the orders they have."""
        self.stand(rows)
        self.give_up_slots(rows)
        is_going = length(self.bodies.velocity[rows]) > STILL_SPEED
        self.paths.at_rest_until[rows] = np.where(is_going, -np.inf, self.now)
        if self.air:
            self.air.fliers.take_over(self.bodies, rows)
        self.paths.last_going[rows] = self.paths.nearer_at[rows] = self.now
        self.aims.is_fresh[rows] = self.paths.stale[rows] = True

    def carry(self, rows: Ints, matrix: Floats, turn: float) -> None:
        """For the passengers of a deck that has been put elsewhere. They find their ways again."""
        aims, paths = self.aims, self.paths
        for points in (paths.mark, paths.spot, aims.point):
            points[rows] = transform(matrix, points[rows])
        paths.rest_heading[rows] += turn
        for by_row in (aims.waypoints, aims.marks):
            for row in by_row.keys() & set(rows.tolist()):
                by_row[row] = transform(matrix, by_row[row])
        for row in paths.curves.keys() & set(rows.tolist()):
            paths.curves[row][0][:, :3] = transform(matrix, paths.curves[row][0][:, :3])
        going = rows[~paths.is_still[rows]]
        paths.go_straight(going, paths.spot[going])
        paths.stale[going], paths.least_left[going] = True, np.inf

    def carry_origins(self, carried: Callable[[Floats], Floats]) -> None:
        self.aims.origin[:] = carried(self.aims.origin)

    def aim(self, rows: Ints, aim: Aim) -> None:
        if np.any(changed := self.aims.course.take(rows) != aim.course):
            self.paths.stale[rows[changed]] = True
        if aim.point is not None:
            has_moved = (aim.point != self.aims.point[rows]).any(axis=1)
            self.paths.least_left[rows[has_moved]] = np.inf
        self.aims.set(rows, aim)

    def end(self, rows: Ints) -> None:
        """Some rows' orders are over."""
        self._clear(rows)
        self.stand(rows)
        for row in self.aims.waypoints.keys() & set(rows.tolist()) if self.aims.waypoints else ():
            del self.aims.waypoints[row]

    def _clear(self, rows: Ints) -> None:
        aims, bodies = self.aims, self.bodies
        aims.course[rows], aims.lead[rows], aims.quarry[rows] = Course.STAND, 0, NOBODY
        aims.is_exact[rows] = aims.is_styled[rows] = aims.in_ranks[rows] = False
        aims.brakes[rows], aims.deadline[rows] = True, np.nan
        aims.speed[rows] = bodies.speed[rows] * bodies.hurry[rows]

    def stand(self, rows: Ints) -> None:
        """Stop, and take this as the place to be. One aloft takes where it comes to rest."""
        paths, bodies = self.paths, self.bodies
        paths.stop(rows, bodies.position)
        paths.mark[rows] = np.where(bodies.aloft[rows, None], np.nan, bodies.position[rows])
        paths.rest_heading[rows] = np.nan

    def settle_here(self, rows: Ints) -> None:
        """For an order that needs no way."""
        self.stand(rows)
        self.paths.expect_a_way(rows)
        self.paths.stale[rows] = False

    def form(self, formations: dict[int, Formation]) -> None:
        self.formations = formations

    def pause(self, rows: Ints, heading: Floats | float = np.nan) -> None:
        """Hold some still for this step. Their ways wait."""
        self.pauses.append((rows, heading))

    def pass_the_step(self) -> None:
        """Forget what held for this step alone."""
        self.pauses.clear()
        self.aims.is_fresh[:] = False

    def turn_at_rest(self, row: int, heading: float) -> None:
        """Have one who has no order face a way, once it is on its mark."""
        self.paths.rest_heading[row] = heading

    def replan(self, rows: Ints) -> None:
        self.paths.stale[rows] = True

    def give_up_slots(self, rows: Ints) -> None:
        self.paths.claimed[rows] = False

    def obstruct(self, row: int, reason: str, fix: Fix | None = None) -> None:
        """Once is enough for all of a crowd who share a target."""
        aims, casting = self.aims, self.stage.casting
        if aims.explains[row]:
            aims.explains[(casting == casting[row]) & (aims.target == aims.target[row])] = False
            self.obstructions.append(Obstruction(row, reason, fix))

    def take_obstructions(self) -> list[Obstruction]:
        found, self.obstructions = self.obstructions, []
        return found

    def forget_targets(self) -> None:
        """Call when the ground or the targets' tracks have changed."""
        self._destinations.clear()
        self._trails.clear()

    def forget_ways(self) -> None:
        """Call when the surface is a new one."""
        self.forget_targets()
        self.paths.stop(np.flatnonzero(self.paths.mode >= Mode.ROUTE), self.bodies.position)
        self.paths.stale[:] = True

    def is_on_mark(self, rows: Ints) -> Mask:
        off = flat_distance(self.bodies.position[rows], self.paths.mark[rows])
        return off < OFF_MARK * self.bodies.radius[rows]

    def centre(self, rows: Ints) -> Floats:
        """The point of each body that its aims are for."""
        points = self.bodies.position.take(rows, axis=0)
        points[:, 2] += self.bodies.height[rows] / 2 * self.bodies.aloft[rows]
        return points

    def girth(self, rows: Ints) -> Floats:
        """From each body's middle to its side."""
        radius = self.bodies.radius[rows]
        if self.air is None:
            return radius
        return np.where(self.bodies.aloft[rows], self.air.fliers.girth[rows], radius)

    def spine(self, rows: Ints) -> Floats:
        """How much further than that it is to its nose."""
        if self.air is None:
            return self.bodies.spine[rows]
        return np.where(
            self.bodies.aloft[rows], self.air.fliers.spine[rows], self.bodies.spine[rows]
        )

    def bulk(self, rows: Ints) -> Floats:
        """What the gaps that each leaves to others go by."""
        return self.girth(rows) + self.spine(rows) * self.bodies.aloft[rows]

    def target_of(self, row: int) -> Target | None:
        return self.things.target(int(self.aims.target[row]))

    def destination(self, row: int) -> Destination:
        """Where a walker may stand to be at its target, as that is now."""
        entity, walker = int(self.aims.target[row]), self.walker(row)
        if row in self.aims.marks:
            return at_point(self.surface, walker, self.aims.marks[row])
        if (target := self.target_of(row)) is None:
            return at_point(self.surface, walker, self.whereabouts(np.array([row])).point[0])
        offset = self.things.offset_of(entity - self.things.first_target)
        key = entity, walker, offset.tobytes()
        if key not in self._destinations:
            self._destinations[key] = destination_of(self.surface, walker, target, offset)
        return self._destinations[key]

    def whereabouts(self, rows: Ints, in_space: bool = False) -> Whereabouts:
        """`in_space` has a walker see its target as a flier would."""
        things, entity = self.things, self.aims.target[rows]
        known, aloft = entity != NOTHING, self.bodies.aloft[rows] | in_space
        point = np.where(known[:, None], things.position[entity], self.aims.origin[rows])
        found = Whereabouts(
            point, things.velocity[entity] * known[:, None], things.radius[entity] * known
        )
        if aloft.any():
            half = np.where(known, things.height[entity], self.bodies.height[rows]) * aloft / 2
            point[:, 2] += half
            np.maximum(found.radius, np.minimum(half, 2 * found.radius), out=found.radius)
        found.velocity[:, 2] *= aloft
        for each in np.unique(entity[~aloft & (entity >= things.first_target)]).tolist():
            mine = np.flatnonzero((entity == each) & ~aloft)
            self._put_on_ground(found, mine, each, int(self.bodies.profile[rows[mine[0]]]))
        if self.berths:
            point[:] = self.berths.seen_from(self.bodies.position[rows], point, self.step)
        return found

    def _put_on_ground(self, found: Whereabouts, mine: Ints, entity: int, profile: int) -> None:
        index = entity - self.things.first_target
        target = self.stage.targets[index]
        first = 0 if target.track is None else self.step - self.step % TRAIL_STEPS
        if (index, profile, first) not in self._trails:
            track = target.position[None] if target.track is None else target.track
            stretch = track[first : first + TRAIL_STEPS]
            self._trails[index, profile, first] = on_ground(self.surface, profile, stretch)
        trail = self._trails[index, profile, first]
        found.point[mine] = trail[min(self.step % TRAIL_STEPS, len(trail) - 1)]
        found.point[mine, :2] += self.things.displaced.get(index, np.zeros(3))[:2]
        found.radius[mine] *= target.shape == Shape.SOLID
