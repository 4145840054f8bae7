"""The State: all that changes, minds included."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ..motion.bodies import Bodies
from ..motion.dynamic_obstacles import DynamicObstacles
from ..nav.router import Router
from ..nav.solids import RestingMover
from ..nav.wayfinder import Wayfinders
from ..navigation.air import Air
from ..navigation.errands import Errands
from ..navigation.paths import Paths
from ..navigation.styling import Styling
from ..orders.arbitration import Slates
from ..orders.interactions import Interactions
from ..orders.order import Orders
from ..orders.view import Situation
from ..vocabulary.drives import Drives
from ..vocabulary.things import Things
from ..world.arrays import resample
from ..world.stage import Stage
from ..world.work import Progress, Work
from .following import Following
from .minds import Mind, minds_for
from .placement.afoot import fit_profiles, make_room
from .placement.aloft import begin_flight, start_aloft
from .populating import populate
from .walkers import Walkers

Kind = TypeVar("Kind")


@dataclass(eq=False)
class State:
    situation: Situation
    minds: list[Mind]
    resting: dict[tuple[int, int], RestingMover]
    """By mover and the step at which it came to rest."""
    walkers: Walkers
    interactions: Interactions
    following: Following
    styling: Styling
    air: Air | None
    """If anybody can fly or swim."""

    def mind(self, kind: type[Kind]) -> Kind:
        return next(mind for mind in self.minds if isinstance(mind, kind))


def begin(stage: Stage, router: Router) -> Work[State]:
    """The State before the first step: everyone on the ground and clear of the set."""
    bodies = Bodies.of(stage)
    resting = movers_at_rest(stage, 0, {})
    router.set_resting(list(resting.values()))
    start_aloft(stage, bodies, router.surface)
    messages = [*stage.messages, *fit_profiles(stage, bodies, router.surface)]
    yield from _survey(stage, bodies, router)
    messages += make_room(stage, bodies, router.surface)
    messages += yield from populate(stage, bodies, router.surface)
    situation = Situation(
        stage,
        router,
        bodies,
        Orders(len(bodies)),
        Paths(bodies.position),
        Errands.at_start(bodies),
        Slates(len(bodies)),
        Things(stage),
        Drives(len(bodies)),
        Wayfinders(router.surface, stage.ground),
    )
    situation.messages.update(enumerate(messages))
    air = begin_flight(situation)
    situation.things.sense(bodies, 0, situation.displaced)
    obstacles = DynamicObstacles.of(stage.scenery.movers)
    interactions, styling = Interactions(len(bodies)), Styling(situation)
    walkers, minds = Walkers(situation, obstacles), minds_for(situation, interactions.followed)
    following = Following(situation, interactions)
    return State(situation, minds, resting, walkers, interactions, following, styling, air)


def movers_at_rest(
    stage: Stage, step: int, known: dict[tuple[int, int], RestingMover]
) -> dict[tuple[int, int], RestingMover]:
    movers, passages = stage.scenery.movers, stage.scenery.passages
    rests = [(k, int(mover.rest_began[step])) for k, mover in enumerate(movers)]
    return {
        (k, began): known.get((k, began)) or RestingMover.of(movers[k], began, passages)
        for k, began in rests
        if began >= 0
    }


def _survey(stage: Stage, bodies: Bodies, router: Router) -> Work[None]:
    """Build, one at a time, the tiles that the first routes would otherwise build all at once."""
    surface = router.surface
    wanted: dict[tuple[int, ...], None] = {}
    for row in np.flatnonzero(bodies.walking[: len(stage.characters)]).tolist():
        profile = int(bodies.profile[row])
        goals = stage.character_at(row).goals[:1]
        stops = [stage.targets[index].position for goal in goals for index in goal.targets[:1]]
        line = np.array([bodies.position[row], *stops])
        line = resample(line, surface.profiles[profile].tile_size / 4)
        places = surface.places(np.full(len(line), profile), line)
        wanted.update(dict.fromkeys((profile, *place) for place in places.tolist()))
    for done, (profile, *place) in enumerate(wanted):
        surface.tiles_at(np.array([profile]), np.array([place]))
        yield Progress("Finding the walkable surface", done / len(wanted))
