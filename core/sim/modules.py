"""Modules run in each step, and answer one another's queries by routing rules.

Offbook's own are ENV, which knows where places are, and CROWD. A scene names the others it wants.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..minds.crowd import Crowds
from ..orders.arbitration import Rank
from ..orders.traits import going_to
from ..orders.view import View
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

    def __init__(self, view: View, queries: QueryRouter) -> None:
        self._view, self._queries = view, queries

    @property
    def seconds(self) -> float:
        return self._view.now

    @property
    def frame(self) -> float:
        return self._view.stage.clock.frame(self.seconds)

    def ask(self, kind: str, about: str, name: str = "") -> Any:
        """The answer of the module to which the rules send this kind of query."""
        return self._queries.ask(kind, about, name)

    def positions(self, who: str) -> Floats:
        """Of everyone present who has a name or a noun, or is in a group."""
        return self._view.bodies.position[self._rows(who)]

    def fire(self, event: str) -> None:
        self._view.announce(event)

    def send(self, who: str, point: Sequence[float]) -> None:
        """Guide them to a point. They heed nothing else until they are released."""
        spot = np.array(point, dtype=float)
        if spot.shape != (3,) or not np.isfinite(spot).all():
            raise OffbookError(f'A module sent "{who}" to {point}. Give it three finite numbers.')
        self._view.layer(Rank.MODULE).give(self._rows(who), going_to(), point=spot)

    def release(self, who: str) -> None:
        self._view.layer(Rank.MODULE).release(self._rows(who))

    def say(self, text: str) -> None:
        """Add a line to the bake's messages, once."""
        frame = self._view.stage.clock.frame_by(self.seconds)
        self._view.log.say(text, Message(Level.INFO, text, frame=frame))

    def _rows(self, who: str) -> Ints:
        present = self._view.bodies.present
        return np.flatnonzero(self._view.things.called(who)[: len(present)] & present)


class Modules:
    def __init__(self, view: View) -> None:
        self._queries = queries = QueryRouter()
        self._view = view
        self._crowds: Crowds | None = None
        world = self._world = World(view, queries)
        queries.routes = parse_rules(OWN_RULES)
        queries.answerers = {"ENV": self._find_place, "CROWD": self._find_people}
        self._steps: list[Callable[[], None]] = []
        for name in dict.fromkeys(name.upper() for name in view.stage.modules):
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
        self._wake_crowds(view)

    def decide(self, view: View) -> None:
        for step in self._steps:
            step()
        if crowds := self._wake_crowds(view):
            crowds.decide(view)

    def dismiss(self) -> None:
        """Call the user's modules no more."""
        self._steps.clear()

    def _wake_crowds(self, view: View) -> Crowds | None:
        """A scene may get its first event while the live preview plays."""
        if self._crowds is None and Crowds.are_directed(view.stage):
            self._crowds = Crowds(view, self._queries)
        return self._crowds

    def _find_place(self, query: Query) -> Floats | None:
        things = self._view.things
        found = np.flatnonzero(things.called(query.name) & things.present)
        found = found[found >= things.first_target]
        return things.position[found[0]].copy() if len(found) else None

    def _find_people(self, query: Query) -> Floats | None:
        positions = self._world.positions(query.name)
        return positions.mean(axis=0) if len(positions) else None
