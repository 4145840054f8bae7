"""The State: all that changes, as data that can be copied. Each part has one writing package."""

from collections.abc import Hashable
from copy import deepcopy
from typing import Protocol, TypeVar

import numpy as np

from ..minds.behavior.mind import BehaviorTables
from ..minds.cml.mind import Programs
from ..minds.goals.mind import GoalLists
from ..minds.story.mind import Stories
from ..motion.aboard import Aboard
from ..motion.bodies import Bodies
from ..motion.dynamic_obstacles import DynamicObstacles
from ..motion.flight.air import Air
from ..motion.walkers import Walkers
from ..nav.router import Router
from ..nav.solids import RestingMover
from ..nav.surface import MOST_TILES
from ..nav.wayfinder import Wayfinders
from ..navigation.driving.traffic import Traffic
from ..navigation.environment import Environment
from ..navigation.navigators import Navigators
from ..navigation.state import Navigation
from ..orders.presence import change_presence
from ..orders.transit.connections import Transit
from ..orders.view import View
from ..vocabulary.things import Things
from ..world.arrays import Floats, Ints, distances_along, resample
from ..world.clock import STEP
from ..world.log import Log
from ..world.stage import Stage
from ..world.work import Progress, Work
from .carrying import Carrying
from .carrying.services import services_of
from .delaying import Delays
from .following import Following
from .hand_offs import HandOffs
from .journaling import JournalWriter
from .keeping import Keeper
from .modules import Modules
from .mounting import first_riders, mount_riders
from .placement.afoot import fit_profiles, make_room
from .placement.aloft import make_room_aloft, start_aloft
from .populating import populate
from .populating.seating import seat_sitters, seat_the_cast

Kind = TypeVar("Kind")


class Mind(Protocol):
    def decide(self, view: View) -> None:
        """Write in its own layers what it wants for this step."""


class State:
    def __init__(self, stage: Stage, router: Router, bodies: Bodies, log: Log) -> None:
        """For bodies that have their places on the ground."""
        self.stage = stage
        """As it was given. The view's has any decks where they are simulated."""
        self.carrying: Carrying | None = None
        self.aboard = Aboard(len(bodies))
        self.transit: Transit | None = None
        wayfinders = Wayfinders(router.surface, stage.ground)
        self.environment = Environment(stage, router, wayfinders, bodies, Things(stage))
        self.resting = movers_at_rest(stage, 0, {})
        """By mover and the step at which it came to rest."""
        self.obstacles = DynamicObstacles.of(stage.scenery.movers)
        self.walkers, self.air = Walkers(len(bodies)), Air.of(stage, bodies, router.surface)
        self.traffic = Traffic(stage, bodies) if stage.has_vehicles else None
        navigation = Navigation(self.environment, self.air)
        self.navigators = Navigators(navigation)
        self.view = view = View(self.environment, navigation, log)
        if self.air:
            make_room_aloft(view, self.air)
            navigation.stand(np.flatnonzero(bodies.aloft))
        seat_sitters(view)
        seat_the_cast(view)
        mount_riders(view, self.aboard)
        view.things.sense(bodies, 0)
        self.minds: list[Mind] = [
            GoalLists(view),
            BehaviorTables(view),
            Programs(),
            Stories(),
            Delays(view),
            HandOffs(view),
            Modules(view),
        ]
        change_presence(view)
        view.arbiter.settle_gestures()
        self.following, self.journal_writer = Following(view), JournalWriter(len(bodies))
        self.keeper: Keeper | None = None
        """When baking again after an edit."""

    def mind(self, kind: type[Kind]) -> Kind:
        return next(mind for mind in self.minds if isinstance(mind, kind))

    def copy(self) -> "State":
        """It shares the Stage, and what has been worked out from the set alone."""
        view = self.view
        if view.stage.modules:
            raise ValueError("A user's module may keep its State in a closure, so it has no copy.")
        shared = [view.stage, view.router, view.surface, view.surface.solids.opaque, self.obstacles]
        shared += [self.stage, *self.resting.values(), self.transit and self.transit.services]
        return deepcopy(self, {id(each): each for each in shared})

    def restage(self, stage: Stage) -> None:
        """Carry on with a Stage that has the same characters."""
        self.stage = stage
        if self.carrying:
            self.carrying.restage(stage)
        self._simulate(self.carrying.stage() if self.carrying else stage)
        self.find_services()

    def find_services(self) -> None:
        view, staging = self.view, self.carrying.staging if self.carrying else None
        if services := services_of(self.stage, view.surface.solids, staging, view.log):
            self.transit = self.transit or Transit(services, len(view.bodies))
            self.transit.services = services

    def use_decks(self, carrying: Carrying) -> None:
        """Call once everyone has taken their places, on decks that stand as the shot opens."""
        self.carrying, self.aboard, self.stage = carrying, carrying.aboard, carrying.staging.stage
        carrying.sense(self.view)
        self._simulate(carrying.stage())
        self.resting = {}

    def sense_decks(self) -> None:
        if self.carrying and self.carrying.sense(self.view):
            self._simulate(self.carrying.stage())

    def _simulate(self, stage: Stage) -> None:
        environment, staging = self.environment, self.carrying and self.carrying.staging
        if stage.scenery is not environment.stage.scenery:
            decks = staging.deck_of_mover if staging else None
            self.obstacles = DynamicObstacles.of(stage.scenery.movers, decks)
        environment.berths = self.aboard.berths
        environment.stage, environment.things = stage, environment.things.restaged(stage)
        environment.things.sense(environment.bodies, environment.step)
        self.view.navigation.forget_targets()

    def resurface(self, router: Router) -> None:
        """Carry on with a set in which something that was still has become a mover."""
        environment, navigation = self.environment, self.view.navigation
        for profile in environment.router.surface.profiles:
            router.surface.number_of(profile)
        environment.router = router
        environment.wayfinders = Wayfinders(router.surface, environment.stage.ground)
        self.resting, self.walkers = {}, Walkers(len(environment.bodies))
        if self.air:
            self.air.resurface(environment.stage, environment.step, router.surface)
        self.navigators = Navigators(navigation)
        navigation.forget_ways()


def begin(stage: Stage, router: Router) -> Work[State]:
    """The State before the first step: everyone on the ground and clear of the set."""
    if carrying := Carrying.of(stage, router.surface.solids):
        stage = carrying.staging.opening()
    bodies, log = Bodies.of(stage), Log()
    for row, character in enumerate(stage.characters):
        bodies.impose(row, position=bodies.position[row] + (character.shift or 0))
    router.surface.allow_for(sum(crowd.rows for crowd in stage.crowds))
    router.set_resting(list(movers_at_rest(stage, 0, {}).values()))
    start_aloft(stage, bodies, router.surface)
    messages = [*stage.messages, *fit_profiles(stage, bodies, router.surface)]
    yield from _survey(stage, bodies, router)
    with bodies.set_aside(first_riders(stage)):
        messages += make_room(stage, bodies, router.surface)
    messages += yield from populate(stage, bodies, router)
    bodies.measure_spines(stage)
    for topic, message in enumerate(messages):
        log.say(topic, message)
    state = State(stage, router, bodies, log)
    if carrying:
        state.use_decks(carrying)
    state.find_services()
    return state


def _survey(stage: Stage, bodies: Bodies, router: Router) -> Work[None]:
    """Build, one at a time, the tiles that the first routes would otherwise build all at once."""
    surface = router.surface
    wanted: dict[tuple[int, ...], None] = {}
    crossed: list[Ints] = [np.zeros((0, 3), dtype=int)]
    for row in np.flatnonzero(bodies.walking[: len(stage.characters)]).tolist():
        profile, stops = int(bodies.profile[row]), _stops_of(stage, bodies, row)
        for line in (stops[:2], stops):
            line = resample(line, surface.profiles[profile].tile_size / 4)
            if len(line) > MOST_TILES and surface.profiles[profile].plane is None:
                line = line[surface.solids.tree.covers(line)]  # a goal may be off the floor
            places = surface.places(np.full(len(line), profile), line)
            crossed.append(np.column_stack([np.full(len(line), profile), places]))
        wanted.update(dict.fromkeys(map(tuple, crossed[-2].tolist())))
    every = np.concatenate(crossed)
    surface.check_room(every[:, 0], every[:, 1:])
    for done, (profile, *place) in enumerate(wanted):
        surface.tiles_at(np.array([profile]), np.array([place]))
        yield Progress("Finding the walkable surface", done / len(wanted))


def _stops_of(stage: Stage, bodies: Bodies, row: int) -> Floats:
    """Its start, and its goals' targets as far as the last that it can set out for in the shot."""
    goals = [goal for goal in stage.character_at(row).goals if goal.targets]
    stops = np.array([bodies.position[row], *(stage.targets[g.targets[0]].position for g in goals)])
    within = distances_along(stops) <= bodies.speed[row] * stage.clock.steps * STEP
    return stops[: np.count_nonzero(within) + 1]


def movers_at_rest(
    stage: Stage, step: int, known: dict[Hashable, RestingMover], view: View | None = None
) -> dict[Hashable, RestingMover]:
    """With the furniture that characters slide: where it began, or where a view has it."""
    movers, passages = stage.scenery.movers, stage.scenery.passages
    rests = [(k, int(mover.rest_began[step])) for k, mover in enumerate(movers)]
    resting: dict[Hashable, RestingMover] = {
        (k, began): known.get((k, began)) or RestingMover.of(movers[k], began, passages)
        for k, began in rests
        if began >= 0
    }
    for index, part in stage.furniture.items():
        if view and index in view.interactions.bearing:
            continue
        key = "furniture", index, view.interactions.at_rest_from.get(index) if view else None
        if key in known:
            resting[key] = known[key]
        else:
            whole = stage.targets[index].triangles
            whole = view.things.placed(index, whole) if view else whole
            resting[key] = RestingMover.at(whole, part, passages)
    return resting
