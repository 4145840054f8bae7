"""A simulation that is stepped by hand, and that can be interfered with as it goes."""

from dataclasses import replace

import numpy as np

from ...motion.dynamic_obstacles import DynamicObstacles
from ...nav.router import Router
from ...nav.wayfinder import Wayfinders
from ...navigation.air import Air
from ...navigation.styling import Styling
from ...orders.arbitration import Rank
from ...orders.order import Order, Status, Verb
from ...vocabulary.things import Things
from ...world.arrays import Floats, length
from ...world.stage import Stage, Target
from ...world.take import Take
from ...world.work import Work, finish
from ..recording import Recorder
from ..state import State, begin
from ..step import step
from ..walkers import Walkers
from .dragging import dragged, ease_to, loosened
from .lengthening import lengthened
from .recasting import can_carry_on, carry_on

NEW_LEAD = 1.0  # radii that the pointer must move before a character is sent after it again


def begin_run_through(stage: Stage, router: Router) -> Work["RunThrough"]:
    stage = lengthened(stage)
    return RunThrough(stage, (yield from begin(stage, router)))


class RunThrough:
    def __init__(self, stage: Stage, state: State) -> None:
        self.state = state
        self.offsets: dict[str, Floats] = {}
        """By name: how far each thing has been dragged, at each step."""
        self._undragged, self._read_targets = stage, len(stage.targets)
        self._recorder = Recorder(stage)
        self._recorder.record(state)
        self._lead_orders: dict[int, int] = {}

    @property
    def stage(self) -> Stage:
        return self.state.situation.stage

    @property
    def is_over(self) -> bool:
        return self.state.situation.step + 1 >= self.stage.clock.steps

    def advance(self) -> None:
        finish(step(self.stage, self.state))
        self._recorder.record(self.state)
        if led := self.state.situation.slates.get(Rank.GUIDE):
            rows = np.array([*self._lead_orders], dtype=int)
            led.release(rows[led.status[rows] != Status.RUNNING])

    def take(self) -> Take:
        """What has been seen so far. It ends the run-through."""
        return self._recorder.take(self.state)

    def drag(self, goals: dict[str, Floats]) -> None:
        """Move things that are not simulated, by name, to offsets from their own places."""
        situation, scenery = self.state.situation, self._undragged.scenery
        for name, goal in goals.items():
            offsets = self.offsets.setdefault(name, np.zeros((self.stage.clock.steps, 3)))
            ease_to(offsets, situation.step, goal)
            scenery = loosened(scenery, name)
        if scenery is not self._undragged.scenery:
            self._undragged = replace(self._undragged, scenery=scenery)
            self._restage()
            self._rebuild_surface()
        else:
            self._restage()

    def lead(self, row: int, point: Floats) -> None:
        """Have a simulated character run to a point. Once there, it goes back to its own mind."""
        situation = self.state.situation
        slate, bodies = situation.slates[Rank.GUIDE], situation.bodies
        if slate.wants[row] and length(slate.point[row] - point) < NEW_LEAD * bodies.radius[row]:
            return
        if row not in self._lead_orders:
            order = Order(Verb.GO_TO, speed=float(bodies.top_speed[row]))
            self._lead_orders[row] = situation.orders.define_one(order)
        slate.give(np.array([row]), self._lead_orders[row], point=point)

    def add(self, target: Target) -> int:
        """Put one more thing in the scene, and return its place among the targets."""
        self._undragged = replace(self._undragged, targets=(*self._undragged.targets, target))
        self._restage()
        return len(self._undragged.targets) - 1

    def fire(self, event: str) -> None:
        self.state.situation.announce(event)

    def recast(self, stage: Stage) -> bool:
        """Take up new settings and texts. False where they differ too much to carry on."""
        old = self._undragged
        if not can_carry_on(replace(old, targets=old.targets[: self._read_targets]), stage):
            return False
        characters = tuple(
            before if before.track else replace(now, part=before.part)
            for before, now in zip(old.characters, stage.characters, strict=True)
        )
        self._undragged = replace(
            stage, scenery=old.scenery, targets=old.targets, clock=old.clock, characters=characters
        )
        self._restage()
        carry_on(self.state, old)
        return True

    def _restage(self) -> None:
        situation, before = self.state.situation, self.state.situation.things
        situation.stage = stage = dragged(self._undragged, self.offsets)
        situation.things = things = Things(stage)
        things.destroyed_at[: len(before)] = before.destroyed_at
        things.heard_at[: len(before)] = before.heard_at
        things.sense(situation.bodies, situation.step, situation.displaced)
        situation.forget_trails()
        self.state.walkers.obstacles = DynamicObstacles.of(stage.scenery.movers)

    def _rebuild_surface(self) -> None:
        """What was still has become a mover, so the ground under it must be found."""
        situation = self.state.situation
        profiles, situation.router = situation.surface.profiles, Router(self._undragged.scenery)
        for profile in profiles:
            situation.surface.number_of(profile)
        self.state.resting = {}
        situation.forget_destinations()
        situation.paths.stale[:] = True
        situation.wayfinders = Wayfinders(situation.surface, self.stage.ground)
        self.state.walkers = Walkers(situation, self.state.walkers.obstacles)
        self.state.styling = Styling(situation)
        self.state.air = self.state.air and Air.of(situation)
