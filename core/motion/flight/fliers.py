"""What bodies have aloft that they do not have on the ground.

Aloft, a body is a capsule that lies along its way, round the point half its height above its feet.
"""

from dataclasses import dataclass

import numpy as np

from ...world.arrays import Floats, Ints, Mask
from ...world.stage import Stage
from ...world.tracks import Locomotion
from ..bodies import ACCELERATION_PER_ROOT_SPEED, TURN_RATE, Bodies

WING_POWER = 1.4  # times a walker's acceleration at the same speed
WATER_DRAG = 0.7  # of the rate of turn in air
NIMBLE_LENGTH = 0.5  # metres; anything longer turns more slowly
LIMITS = ("speed", "top_speed", "acceleration", "turn_rate")
NEAREST, PREFERRED, AHEAD, MOVER = range(4)
"""The walls that each knows of: the nearest, the first where it wants to go and where it is
going, and the nearest that moves."""


class Fliers:
    """Arrays with a row for every body."""

    def __init__(self, stage: Stage, bodies: Bodies) -> None:
        def column(name: str) -> Floats:
            return np.array([getattr(each, name) for each in stage.directed])[stage.casting]

        count = len(bodies)
        self.able = (bodies.locomotion != Locomotion.WALK.value) & ~bodies.kinematic
        self.walks = self.able & (bodies.locomotion & Locomotion.WALK.value != 0)
        self.winged = bodies.locomotion & Locomotion.FLY.value != 0
        self.girth = np.maximum(bodies.radius, bodies.height / 2)
        length = _slenderness(stage, bodies) * bodies.height
        self.spine = np.maximum(length / 2 - self.girth, 0)
        """From its middle to the middle of either end."""
        self.spread = bodies.aloft.astype(float)
        """From 0 on the ground to 1 in full flight. It may pitch and bank this much."""
        self.slope = np.zeros(count)
        """The angle of its climb, which is its pitch unless a style says otherwise."""

        self.sensed_at = np.full((count, 3), np.inf)
        self.room = np.zeros(count)
        """How far the still set was from there."""
        self.wall_normal = np.zeros((4, count, 3))
        self.wall_offset = np.full((4, count), -np.inf)
        self.mover_speed = np.zeros(count)
        """Along that wall's normal."""

        self._on_foot = np.array([getattr(bodies, name) for name in LIMITS])
        own = bodies.speed / column("speed")
        speed = np.where(column("air_speed") > 0, column("air_speed") * own, bodies.speed)
        top = np.where(column("air_speed") > 0, column("air_top_speed") * own, bodies.top_speed)
        asked = [max([0.0, *(goal.speed for goal in each.goals)]) for each in stage.directed]
        top = np.maximum(top, speed)
        fastest = np.maximum(top, np.array(asked)[stage.casting])
        power = ACCELERATION_PER_ROOT_SPEED * np.where(self.winged, WING_POWER, 1)
        turn_rate = TURN_RATE * np.sqrt(np.minimum(1, NIMBLE_LENGTH / (2 * self.reach)))
        turn_rate *= np.where(self.winged, 1, WATER_DRAG)
        self._aloft = np.array([speed, top, power * np.sqrt(fastest), turn_rate])
        self.set_aloft(bodies, np.flatnonzero(bodies.aloft & self.able), True)

    @property
    def reach(self) -> Floats:
        """From its middle to its nose."""
        return self.girth + self.spine

    def flying(self, bodies: Bodies) -> Mask:
        return bodies.aloft & bodies.present & ~bodies.kinematic

    def set_aloft(self, bodies: Bodies, rows: Ints, aloft: bool) -> None:
        """Take off or touch down, and take on the limits that go with it."""
        bodies.aloft[rows] = aloft
        for name, values in zip(LIMITS, self._aloft if aloft else self._on_foot, strict=True):
            getattr(bodies, name)[rows] = values[rows]
        bodies.stalled[rows], bodies.headway[rows] = 0, 1
        if not aloft:
            for column in (bodies.climb, bodies.pitch, bodies.bank, self.slope, self.spread):
                column[rows] = 0

    def take_over(self, bodies: Bodies, rows: Ints) -> None:
        """For some whom something else has put where they are, on the ground or aloft."""
        rows = rows[self.able[rows]]
        aloft = bodies.aloft[rows]
        self.set_aloft(bodies, rows[aloft], True)
        self.set_aloft(bodies, rows[~aloft], False)
        self.spread[rows], self.slope[rows], self.sensed_at[rows] = (
            aloft,
            bodies.pitch[rows],
            np.inf,
        )

    def running_speed(self, rows: Ints) -> Floats:
        return self._on_foot[LIMITS.index("top_speed"), rows]


def _slenderness(stage: Stage, bodies: Bodies) -> Floats:
    """Each body's length for its height. A crowd's members have their own models'."""
    ratios = np.array([each.length / each.height for each in stage.directed])[stage.casting]
    for number, crowd in enumerate(stage.crowds):
        if crowd.cast:
            rows = bodies.crowd == number
            of_models = np.array([model.length / model.height for model in crowd.cast])
            ratios[rows] = of_models[bodies.model[rows]]
    return ratios


def middles(bodies: Bodies, rows: Ints) -> Floats:
    x, y, z = bodies.position.take(rows, axis=0).T
    return vectors(x, y, z + bodies.height.take(rows) / 2)


def velocities(bodies: Bodies, rows: Ints) -> Floats:
    x, y = bodies.velocity.take(rows, axis=0).T
    return vectors(x, y, bodies.climb.take(rows))


def capsules(bodies: Bodies, fliers: Fliers, rows: Ints) -> tuple[Floats, Floats]:
    """Each body's radius, and the way from its middle to one end. A walker's is upright."""
    aloft, radius = bodies.aloft.take(rows), bodies.radius.take(rows)
    spread = np.maximum(bodies.kinematic.take(rows), fliers.spread.take(rows)) * aloft
    spine = forward_of(bodies.heading.take(rows), bodies.pitch.take(rows))
    spine *= (fliers.spine.take(rows) * spread)[:, None]
    spine[:, 2] += np.maximum(bodies.height.take(rows) / 2 - radius, 0) * ~aloft
    return radius + (fliers.girth.take(rows) - radius) * spread, spine


def vectors(x: Floats, y: Floats, z: Floats) -> Floats:
    """Stored by axis, which makes arithmetic on many of them several times faster."""
    return np.array([x, y, z]).T


def forward_of(heading: Floats, pitch: Floats) -> Floats:
    heading, pitch = heading.astype(np.float32), pitch.astype(np.float32)  # ten times faster
    level = np.cos(pitch)
    return vectors(np.cos(heading) * level, np.sin(heading) * level, np.sin(pitch)).astype(float)


@dataclass(eq=False)
class Airborne:
    """Those who are aloft at this step, gathered."""

    rows: Ints
    seconds: float
    """Until they next steer."""
    middle: Floats
    velocity: Floats
    forward: Floats
    preferred: Floats
    """The preferred velocity, which walls and others then turn aside."""
    remaining: Floats
    """Metres to its spot, or infinite for one who roams."""
    is_led: Mask
    """On its way to a spot, by a way that is known to be clear."""
    lands: Mask
    hull: Floats
    """The capsule's radius. One that stands on the ground is a ball as high as itself."""
    spine: Floats
    reach: Floats
    cruise: Floats
    braking: Floats
