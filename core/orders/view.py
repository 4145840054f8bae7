"""Everything that changes while characters act, bar their minds."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..motion.bodies import NOBODY, Bodies
from ..motion.styles import Blend
from ..nav.destination import Destination, at_point, destination_of, on_ground
from ..nav.diagnosis import Diagnosis
from ..nav.router import Router, Walker
from ..nav.surface import Surface
from ..nav.wayfinder import Wayfinders
from ..navigation.errands import Errands
from ..navigation.paths import Paths
from ..vocabulary.drives import Drives
from ..vocabulary.things import Things
from ..world.arrays import Floats, Ints
from ..world.clips import NO_CLIP
from ..world.interactions import Use
from ..world.messages import Fix, Level, Message
from ..world.spans import Span
from ..world.stage import STEP, THINK_EVERY, Shape, Stage
from ..world.take import EVERYONE, Decision, Event, Happened, Speech
from .arbitration import Rank, Slates
from .order import HOME, Orders, Status, Verb

TRAIL_STEPS = 48


@dataclass(eq=False)
class Situation:
    stage: Stage
    router: Router
    bodies: Bodies
    orders: Orders
    paths: Paths
    errands: Errands
    slates: Slates
    things: Things
    drives: Drives
    wayfinders: Wayfinders
    step: int = 0
    purposes: list[str] = field(default_factory=list)
    blends: list[Blend] = field(default_factory=list)
    speeches: list[Speech] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    messages: dict[object, Message] = field(default_factory=dict)
    """By topic, so that nothing is said twice."""
    diagnoses: dict[object, Diagnosis] = field(default_factory=dict)
    displaced: dict[int, Floats] = field(default_factory=dict)
    """By target: how far a prop is from where it began, as of when it last changed hands."""
    _destinations: dict[object, Destination] = field(default_factory=dict)
    _trails: dict[tuple[int, int, int], Floats] = field(default_factory=dict)

    @property
    def surface(self) -> Surface:
        return self.router.surface

    @property
    def now(self) -> float:
        return self.step * STEP

    @property
    def thinks(self) -> bool:
        return self.step % THINK_EVERY == 0

    def name(self, row: int) -> str:
        return self.stage.character_at(row).name

    def clips_asked(self) -> Ints:
        """The purpose that each row is to play: a gesture, or else its order's."""
        gesture, orders = self.slates.gesture, self.orders
        if not self.purposes:
            return gesture
        ordered = np.where(orders.is_running, orders["clip"], NO_CLIP)
        return np.where(gesture != NO_CLIP, gesture, ordered)

    def purpose(self, name: str) -> int:
        """The number by which orders and gestures ask for a clip."""
        return _number_in(self.purposes, name)

    def blend(self, styles: Blend) -> int:
        """The number by which an order asks for a blend of styles."""
        return _number_in(self.blends, styles)

    def target_name(self, row: int) -> str:
        target = self.orders.target[row]
        return "its starting point" if target == HOME else f'"{self.stage.targets[target].name}"'

    def record(self, row: int, kind: Happened) -> None:
        """Note that something has just happened to a row, about its order's target."""
        target = self.orders.target[row]
        name = "" if target == HOME else self.stage.targets[target].name
        self.events.append(Event(self.now, row, kind, name))

    def is_only_trying(self, row: int) -> bool:
        """A program plans again when a point or a quarry is out of reach, so that is no fault."""
        is_own_idea = self.orders.target[row] == HOME or self.orders.verb[row] == Verb.CHASE
        return bool(self.slates.holder[row] == Rank.PROGRAM and is_own_idea)

    def walker(self, row: int) -> Walker:
        return Walker(int(self.bodies.profile[row]), float(self.bodies.route_radius[row]))

    def say(self, topic: object, level: Level, row: int, text: str, fix: Fix | None = None) -> None:
        frame = self.stage.clock.frame_by(self.now)
        message = Message(level, text, self.name(row), frame, fix)
        # A crowd says a thing once, however many of its members it befalls.
        self.messages.setdefault((topic, int(self.stage.casting[row])), message)

    def announce(self, event: str) -> None:
        """Have an event of the whole scene come now."""
        self.events.append(Event(self.now, EVERYONE, event, ""))

    def end_orders(self, rows: Ints, status: Status) -> None:
        self.orders.status[rows] = status
        self.stand(rows)

    def stand(self, rows: Ints) -> None:
        """Stop, and take this as the place to be."""
        self.paths.stop(rows, self.bodies.position)
        self.errands.mark[rows] = self.bodies.position[rows]
        self.errands.rest_heading[rows] = np.nan

    def base_of(self, index: int) -> Floats:
        """Where a target stands now, or where it last changed hands."""
        target = self.stage.targets[index]
        start = target.position if target.track is None else target.track[self.step]
        return start + self.displaced.get(index, 0)

    def offset_of(self, index: int) -> Floats:
        """How far that is from where it began."""
        return self.base_of(index) - self.stage.targets[index].position

    def destination(self, row: int) -> Destination:
        """Where to stand to be at the order's target, as that is now."""
        index, walker = int(self.orders.target[row]), self.walker(row)
        if index == HOME or self.stage.targets[index].shape == Shape.CHARACTER:
            return at_point(self.surface, walker, self.whereabouts(np.array([row]))[0][0])
        target, offset = self.stage.targets[index], self.offset_of(index)
        key = index, walker, offset.tobytes()
        if key not in self._destinations:
            self._destinations[key] = destination_of(self.surface, walker, target, offset)
        return self._destinations[key]

    def forget_destinations(self) -> None:
        """Call when the ground has changed."""
        self._destinations.clear()

    def forget_trails(self) -> None:
        """Call when targets' tracks have changed."""
        self._trails.clear()

    def quarry_of(self, rows: Ints) -> Ints:
        """The row that each one's target is, or NOBODY if that is not a character."""
        entity = self.things.of_targets(self.orders.target[rows])
        return np.where(entity < self.things.first_target, entity, NOBODY)

    def whereabouts(self, rows: Ints) -> tuple[Floats, Floats, Floats]:
        """Of each row's target: its point on the ground, its flat velocity and its radius."""
        points, velocity = self.errands.home[rows], np.zeros((len(rows), 2))
        radius, targets = np.zeros(len(rows)), self.orders.target[rows]
        for index in np.unique(targets[targets != HOME]).tolist():
            target, mine = self.stage.targets[index], targets == index
            if target.shape == Shape.CHARACTER:
                points[mine] = self.bodies.position[target.character]
                velocity[mine] = self.bodies.velocity[target.character]
                radius[mine] = self.bodies.radius[target.character]
                continue
            trail = self._trail(index, int(self.bodies.profile[rows[mine][0]]))
            now = min(self.step % TRAIL_STEPS, len(trail) - 1)
            points[mine] = trail[now]
            points[mine, :2] += self.displaced.get(index, np.zeros(3))[:2]
            velocity[mine] = (trail[min(now + 1, len(trail) - 1)] - trail[now])[:2] / STEP
            if target.shape == Shape.SOLID:
                radius[mine] = target.radius
        return points, velocity, radius

    def _trail(self, index: int, profile: int) -> Floats:
        """The present stretch of a target's track, on the ground."""
        target = self.stage.targets[index]
        first = 0 if target.track is None else self.step - self.step % TRAIL_STEPS
        if (index, profile, first) not in self._trails:
            track = target.position[None] if target.track is None else target.track
            stretch = track[first : first + TRAIL_STEPS + 1]
            self._trails[index, profile, first] = on_ground(self.surface, profile, stretch)
        return self._trails[index, profile, first]


def _number_in(known: list[Any], value: object) -> int:
    if value not in known:
        known.append(value)
    return known.index(value)
