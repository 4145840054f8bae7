"""The Environment: the set, and all that is in it, at the present step."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..motion.bodies import Bodies
from ..nav.router import Router, Walker
from ..nav.surface import Surface
from ..nav.wayfinder import Wayfinders
from ..vocabulary.things import Things
from ..world.arrays import Ints
from ..world.berths import Berths
from ..world.clock import STEP
from ..world.stage import THINK_EVERY, Stage


@dataclass(eq=False)
class Environment:
    """The live preview swaps its parts between steps, so nothing else keeps them."""

    stage: Stage
    router: Router
    wayfinders: Wayfinders
    bodies: Bodies
    things: Things
    step: int = 0
    berths: Berths | None = None
    """If any deck is in use."""


class Observer:
    """Reads the Environment."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    @property
    def stage(self) -> Stage:
        return self._environment.stage

    @property
    def router(self) -> Router:
        return self._environment.router

    @property
    def surface(self) -> Surface:
        return self._environment.router.surface

    @property
    def wayfinders(self) -> Wayfinders:
        return self._environment.wayfinders

    @property
    def bodies(self) -> Bodies:
        return self._environment.bodies

    @property
    def things(self) -> Things:
        return self._environment.things

    @property
    def berths(self) -> Berths | None:
        return self._environment.berths

    @property
    def step(self) -> int:
        return self._environment.step

    @property
    def now(self) -> float:
        return self._environment.step * STEP

    @property
    def thinks(self) -> bool:
        return self._environment.step % THINK_EVERY == 0

    def walker(self, row: int) -> Walker:
        return Walker(int(self.bodies.profile[row]), float(self.bodies.route_radius[row]))

    def by_walker(self, rows: Ints) -> Iterator[tuple[Walker, Ints]]:
        """Some rows, sorted into those that fit the same ways."""
        while len(rows):
            walker = self.walker(rows[0])
            alike = self.bodies.profile.take(rows) == walker.profile
            alike &= self.bodies.route_radius.take(rows) == walker.radius
            yield walker, rows[alike]
            rows = rows[~alike]
