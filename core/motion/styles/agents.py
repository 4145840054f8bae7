"""The agents that one style steers, as arrays with a row for each."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ...world.arrays import FLAT, Floats, Ints, Mask, length, unit, unit_and_length
from ...world.chance import draw
from ...world.clock import STEP
from ...world.stage import THINK_EVERY, Target
from ...world.tracks import Locomotion
from ..bodies import EASING
from .setting import Focus, Setting
from .vectors import level_way, scaled

WALKABLE_RISE = 0.35  # of the distance to a point; anything higher is flown to
LAST_SECONDS = 0.35  # in which an arrival eases to rest
LOOK_SECONDS = 1.2
LEAST_LOOK = 5.0  # radii


class Agents:
    """In metres and seconds, with Z up. Each array is gathered when first asked for."""

    def __init__(self, setting: Setting, rows: Ints, entity: Ints | None = None) -> None:
        self.setting, self.rows = setting, rows
        self.entity = setting.entity[rows] if entity is None else entity

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, some: Mask | Ints) -> "Agents":
        return Agents(self.setting, self.rows[some], self.entity[some])

    @cached_property
    def position(self) -> Floats:
        return self.setting.bodies.position.take(self.rows, axis=0)

    @cached_property
    def velocity(self) -> Floats:
        bodies = self.setting.bodies
        return np.column_stack([bodies.velocity.take(self.rows, axis=0), bodies.climb[self.rows]])

    @cached_property
    def heading(self) -> Floats:
        return self.setting.bodies.heading[self.rows]

    @cached_property
    def forward(self) -> Floats:
        """The level direction in which each faces."""
        return level_way(self.heading)

    @cached_property
    def radius(self) -> Floats:
        return self.setting.bodies.radius[self.rows]

    @cached_property
    def height(self) -> Floats:
        return self.setting.bodies.height[self.rows]

    @cached_property
    def speed(self) -> Floats:
        """Its everyday speed, on the ground or aloft as it now is."""
        return self.setting.speed[self.rows]

    @cached_property
    def top_speed(self) -> Floats:
        return self.setting.top_speed[self.rows]

    @cached_property
    def braking(self) -> Floats:
        """How hard it likes to slow down."""
        return EASING * self.setting.bodies.acceleration[self.rows]

    @cached_property
    def aloft(self) -> Mask:
        """In the air or in water."""
        return self.setting.bodies.aloft[self.rows]

    @cached_property
    def can_rise(self) -> Mask:
        """Whether it can fly or swim."""
        return self.setting.bodies.locomotion[self.rows] & int(Locomotion.FLY | Locomotion.SWIM) > 0

    @cached_property
    def can_walk(self) -> Mask:
        return self.setting.bodies.locomotion[self.rows] & Locomotion.WALK.value > 0

    @cached_property
    def seconds(self) -> Floats:
        """Since it took up the style."""
        return (self.setting.step - self.setting.began[self.rows]) * STEP

    @cached_property
    def beat(self) -> Floats:
        """Seconds until the style is next asked."""
        return self.setting.ask_every[self.rows] * STEP

    @cached_property
    def origin(self) -> Floats:
        """Where it took up the style."""
        return self.setting.origin.take(self.rows, axis=0)

    @cached_property
    def target(self) -> Focus:
        return self.setting.focus_of(self.rows, self.entity)

    @cached_property
    def quirks(self) -> Floats:
        """Six numbers from 0 to 1, each agent's own for the whole shot."""
        return self.setting.quirks.take(self.rows, axis=0)

    @cached_property
    def look(self) -> Floats:
        """How far ahead it minds what is in its way."""
        return np.maximum(LOOK_SECONDS * self.speed, LEAST_LOOK * self.radius)

    @cached_property
    def stuck(self) -> Mask:
        """Whether it is getting no nearer to where it wished to go."""
        return self.setting.resting[self.rows] | (self.setting.bodies.stalled[self.rows] > 0)

    def distance(self, automatic: Floats) -> Floats:
        """The Distance that the animator set, or else this."""
        asked = self.setting.distance[self.rows]
        return np.where(asked > 0, asked, automatic)

    def chances(self, purpose: str, count: int) -> Floats:
        """Numbers from 0 to 1, new at each step."""
        identity = self.setting.bodies.identity[self.rows]
        return draw(self.setting.stage.seed, identity, purpose, count, self.setting.step)

    def toward(self, points: Floats) -> tuple[Floats, Floats]:
        """Directions and distances. They are level for those who would walk there."""
        offset = points - self.position
        steep = offset[:, 2] > np.maximum(self.height, WALKABLE_RISE * length(offset))
        offset[:, 2] *= self.aloft | (self.can_rise & steep)
        return unit_and_length(offset)

    def nears(self, points: Floats) -> Mask:
        return length(points - self.position) < self.look

    def head_for(self, points: Floats) -> Floats:
        return scaled(self.toward(points)[0], self.speed)

    def arrive(self, points: Floats, most: Floats | None = None) -> Floats:
        """Head for points, braking so as to stop on them."""
        direction, distance = self.toward(points)
        easing = np.minimum(np.sqrt(2 * self.braking * distance), distance / LAST_SECONDS)
        return scaled(direction, np.minimum(self.speed if most is None else most, easing))

    def go(self, directions: Floats) -> Floats:
        """The everyday speed in some directions, kept level on the ground."""
        return scaled(unit(self.grounded(directions)), self.speed)

    def grounded(self, vectors: Floats) -> Floats:
        """The same vectors, made level for those on the ground."""
        return (
            vectors if self.aloft.all() else np.where(self.aloft[:, None], vectors, vectors * FLAT)
        )

    def thinks(self, every: int = THINK_EVERY) -> bool:
        """Whether this is a step for choices that need not be made at every one."""
        return self.setting.step % every == 0

    def recall(self, topic: str, width: int = 3) -> Floats:
        """What each last kept under a topic, since it took up the style, or NaN."""
        memory = self.setting.memory
        if topic not in memory:
            memory[topic] = np.full((width, len(self.setting.bodies)), np.nan).T
        return memory[topic].T.take(self.rows, axis=1).T

    def keep(self, topic: str, values: Floats) -> None:
        self.setting.memory[topic][self.rows] = values

    def decide(
        self, topic: str, again: Mask | bool, choose: Callable[["Agents"], Floats]
    ) -> Floats:
        """A vector that each holds to, chosen at first and whenever it is to choose again."""
        held = self.recall(topic)
        due = np.isnan(held[:, 0]) | again
        if due.any():
            held[due] = choose(self if due.all() else self[due])
            self.keep(topic, held)
        return held

    def by_target(self) -> Iterator[tuple[Mask, Target]]:
        """Each target that is not a character, with the agents whose style is about it."""
        index = self.target.number
        for number in np.unique(index[index >= 0]).tolist():
            yield index == number, self.setting.stage.targets[number]
