"""A simulation that is stepped by hand, and that can be interfered with as it goes."""

from dataclasses import replace

import numpy as np

from ...nav.router import Router
from ...orders.arbitration import Rank
from ...orders.order import Status
from ...orders.traits import going_to
from ...world.arrays import Floats, length
from ...world.stage import Stage, Target
from ...world.take import Take
from ...world.work import Work, finish
from ..lengthening import lengthened
from ..recording import Recorder
from ..state import State, begin
from ..step import step
from .dragging import dragged, ease_to, loosened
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

    @property
    def stage(self) -> Stage:
        return self.state.stage

    @property
    def is_over(self) -> bool:
        return self.state.view.step + 1 >= self.stage.clock.steps

    def advance(self) -> None:
        finish(step(self.state))
        self._recorder.record(self.state)
        if led := self.state.view.arbiter.layers.get(Rank.POINTER):
            led.release(np.flatnonzero(led.status != Status.RUNNING))

    def take(self) -> Take:
        """What has been seen so far. It ends the run-through."""
        return self._recorder.take(self.state)

    def drag(self, goals: dict[str, Floats]) -> None:
        """Move things that are not simulated, by name, to offsets from their own places."""
        view, scenery = self.state.view, self._undragged.scenery
        for name, goal in goals.items():
            offsets = self.offsets.setdefault(name, np.zeros((self.stage.clock.steps, 3)))
            ease_to(offsets, view.step, goal)
            scenery = loosened(scenery, name)
        if scenery is not self._undragged.scenery:
            self._undragged = replace(self._undragged, scenery=scenery)
            self._restage()
            self.state.resurface(Router(scenery))
        else:
            self._restage()

    def lead(self, row: int, point: Floats) -> None:
        """Have a simulated character run to a point. Once there, it goes back to its own mind."""
        view = self.state.view
        layer, bodies = view.layer(Rank.POINTER), view.bodies
        if layer.wants[row] and length(layer.point[row] - point) < NEW_LEAD * bodies.radius[row]:
            return
        layer.give(np.array([row]), going_to(speed=float(bodies.top_speed[row])), point=point)

    def add(self, target: Target) -> int:
        """Put one more thing in the scene, and return its place among the targets."""
        self._undragged = replace(self._undragged, targets=(*self._undragged.targets, target))
        self._restage()
        return len(self._undragged.targets) - 1

    def fire(self, event: str) -> None:
        self.state.view.announce(event)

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
        self.state.restage(dragged(self._undragged, self.offsets))
