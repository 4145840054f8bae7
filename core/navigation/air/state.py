"""All that changes for those who fly or swim."""

from dataclasses import dataclass, field

import numpy as np

from ...motion.flight.fliers import Fliers, middles
from ...motion.flight.flight import Flight
from ...nav.air.skies import Skies
from ...orders.order import HOME, Verb
from ...orders.view import Situation
from ...world.arrays import Floats, Ints, Mask, transform
from .courses import Courses

LATE = 0.3  # seconds


@dataclass(eq=False)
class Air:
    fliers: Fliers
    skies: Skies
    courses: Courses
    flights: list[Flight]
    target_moving: Mask
    paths: dict[int, Floats] = field(default_factory=dict)
    """By row: the points of the curve that it is following, each with its share of it."""

    @classmethod
    def of(cls, situation: Situation) -> "Air":
        stage, bodies = situation.stage, situation.bodies
        skies, count = Skies(stage, situation.surface.solids), len(bodies)
        fliers = Fliers(stage, bodies)
        flights = Flight.all_of(bodies, fliers)
        air = cls(fliers, skies, Courses(count), flights, np.zeros(count, dtype=bool))
        air.sense_movers(situation)
        air.courses.spot[:] = np.nan
        return air

    def sense_movers(self, situation: Situation) -> None:
        if self.skies.sense(situation.stage, situation.step, situation.surface.resting):
            self.fliers.sensed_at[:] = np.inf
            self.courses.stale[:] = True

    def follow_volumes(self, situation: Situation) -> None:
        """A volume that moves takes along those inside, as a tank does its water."""
        bodies, skies, step = situation.bodies, self.skies, situation.step
        for volume, motion in skies.follow_volumes(step).items():
            rows = np.flatnonzero((skies.volume_of == volume) & self.fliers.flying(bodies))
            here = middles(bodies, rows)
            bodies.position[rows] += transform(motion, here) - here
            self.fliers.sensed_at[rows] = np.inf
            rows = rows[~situation.orders.running(Verb.GO_TO, Verb.FOLLOW_PATH)[rows]]
            self.courses.spot[rows] = transform(motion, self.courses.spot[rows])
        if volumes := skies.volumes_to_replan(step):
            bound = situation.orders.running(Verb.GO_TO, Verb.FOLLOW_PATH)
            self.courses.stale |= bound & np.isin(skies.volume_of, volumes)

    def hover(self, situation: Situation, rows: Ints) -> None:
        """Stop, and take the place at which it will come to rest as the place to be."""
        bodies = situation.bodies
        self.courses.stop(rows)
        self.courses.spot[rows] = np.nan
        situation.errands.rest_heading[rows] = np.nan
        situation.paths.remaining[rows] = 0
        situation.paths.spot[rows] = bodies.position[rows]


def whereabouts(situation: Situation, rows: Ints) -> tuple[Floats, Floats, Floats]:
    """Of each row's target: its middle, its velocity and its radius."""
    things, targets = situation.things, situation.orders.target[rows]
    entity, is_thing = things.of_targets(targets), targets != HOME
    points = np.where(is_thing[:, None], things.position[entity], situation.errands.home[rows])
    height = np.where(is_thing, things.height[entity], situation.bodies.height[rows])
    points[:, 2] += height / 2
    radius = np.maximum(things.radius[entity], np.minimum(height / 2, 2 * things.radius[entity]))
    return points, things.velocity[entity] * is_thing[:, None], radius * is_thing
