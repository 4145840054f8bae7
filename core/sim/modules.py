"""Modules run in each step, and answer one another's queries by routing rules.

Offbook's own are ENV, which knows where places are, and CROWD. A scene names the others it wants.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..minds.crowd import Crowds
from ..motion.bodies import Preferred
from ..orders.arbitration import Rank
from ..orders.order import Order, Verb
from ..orders.view import Situation
from ..vocabulary.percepts.moment import called
from ..vocabulary.query_router import Query, QueryRouter, Routes, parse_rules
from ..world.arrays import Floats, Ints
from ..world.messages import Level, Message, OffbookError
from ..world.spelling import nearest_spelling

OWN_RULES = """
SEND LOCATIONAL(PLACE) QUERY TO ENV
SEND LOCATIONAL(AGENT) QUERY TO CROWD
SEND LOCATIONAL(GROUP) QUERY TO CROWD
"""
OWN_MODULES = ("ENV", "CROWD")
_registered: dict[str, tuple[Callable[["World"], Any], Routes]] = {}


def register_module(name: str, module: Callable[["World"], Any], rules: str = "") -> None:
    """Make a module known, so that a scene can ask for it by name.

    Each bake calls `module(world)` once. What that returns may have `step()`, which is called 24
    times a second, and `answer(query)`, which gets the queries that a rule sends to it.
    """
    if not re.fullmatch(r"\w+", name) or name.upper() in OWN_MODULES:
        raise OffbookError(f'A module cannot be called "{name}". Give it one word of its own.')
    _registered[name.upper()] = module, parse_rules(rules)


class World:
    """What a module sees of the simulation, and can do to it. Lengths are in metres."""

    def __init__(self, situation: Situation, queries: QueryRouter) -> None:
        self._situation, self._queries = situation, queries
        self._go = situation.orders.define_one(Order(Verb.GO_TO))

    @property
    def seconds(self) -> float:
        return self._situation.now

    @property
    def frame(self) -> float:
        return self._situation.stage.clock.frame(self.seconds)

    def ask(self, kind: str, about: str, name: str = "") -> Any:
        """The answer of the module to which the rules send this kind of query."""
        return self._queries.ask(kind, about, name)

    def positions(self, who: str) -> Floats:
        """Of everyone present who has a name or a noun, or is in a group."""
        return self._situation.bodies.position[self._rows(who)]

    def fire(self, event: str) -> None:
        self._situation.announce(event)

    def send(self, who: str, point: Sequence[float]) -> None:
        """Guide them to a point. They heed nothing else until they are released."""
        spot = np.array(point, dtype=float)
        if spot.shape != (3,) or not np.isfinite(spot).all():
            raise OffbookError(f'A module sent "{who}" to {point}. Give it three finite numbers.')
        self._situation.slates[Rank.GUIDE].give(self._rows(who), self._go, point=spot)

    def release(self, who: str) -> None:
        self._situation.slates[Rank.GUIDE].release(self._rows(who))

    def say(self, text: str) -> None:
        """Add a line to the bake's messages, once."""
        frame = self._situation.stage.clock.frame_by(self.seconds)
        self._situation.messages.setdefault(text, Message(Level.INFO, text, frame=frame))

    def _rows(self, who: str) -> Ints:
        present = self._situation.bodies.present
        return np.flatnonzero(called(self._situation.things, who)[: len(present)] & present)


class Modules:
    def __init__(self, situation: Situation) -> None:
        self._queries = queries = QueryRouter()
        self._situation = situation
        self._crowds: Crowds | None = None
        world = self._world = World(situation, queries)
        queries.routes = parse_rules(OWN_RULES)
        queries.answerers = {"ENV": self._find_place, "CROWD": self._find_people}
        self._steps: list[Callable[[], None]] = []
        for name in dict.fromkeys(name.upper() for name in situation.stage.modules):
            if name not in _registered:
                raise OffbookError(
                    f'There is no module "{name}".{nearest_spelling(name, _registered)} Run the '
                    "script that registers it, or take it out of the scene's Modules."
                )
            make, routes = _registered[name]
            module = make(world)
            queries.routes |= routes
            if hasattr(module, "answer"):
                queries.answerers[name] = module.answer
            if hasattr(module, "step"):
                self._steps.append(module.step)
        self._wake_crowds(situation)

    def decide(self, situation: Situation) -> None:
        for step in self._steps:
            step()
        if crowds := self._wake_crowds(situation):
            crowds.decide(situation)

    def steer(self, situation: Situation, preferred: Preferred) -> None:
        if self._crowds:
            self._crowds.steer(situation, preferred)

    def _wake_crowds(self, situation: Situation) -> Crowds | None:
        """A scene may get its first event while the live preview plays."""
        if self._crowds is None and Crowds.are_directed(situation.stage):
            self._crowds = Crowds(situation, self._queries)
        return self._crowds

    def _find_place(self, query: Query) -> Floats | None:
        things = self._situation.things
        found = np.flatnonzero(things.called(query.name) & things.present)
        found = found[found >= things.first_target]
        return things.position[found[0]].copy() if len(found) else None

    def _find_people(self, query: Query) -> Floats | None:
        positions = self._world.positions(query.name)
        return positions.mean(axis=0) if len(positions) else None
