"""The fluents that a program can sense in a scene. All answer from the character's beliefs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2s

import numpy as np

from ...orders.view import View
from ...vocabulary.percepts import PERCEPTS, Ask, Moment, Scope, measure
from ...world.spelling import plain
from .cast_list import CastList
from .commanding import reports
from .knowledge import Knowledge, Sighting
from .language import Interval, Value, Vector, show
from .mental_map import MentalMap
from .terrain import girth

ALL_KNOWING = "exists"
"""The one percept that a program may not ask, since it answers for the whole scene."""
FOOTPRINT_CELL = 0.25  # metres


@dataclass(eq=False)
class Senses:
    view: View
    moment: Moment
    cast: CastList
    knowledge: Knowledge
    map: MentalMap
    plans: int = 0
    """How many it has made. Each has its own chances."""
    _percepts: dict[object, Value] = field(default_factory=dict)
    _insides: dict[object, bool] = field(default_factory=dict)

    def advance(self, moment: Moment) -> None:
        self.moment = moment
        self._percepts.clear()

    def by_name(self) -> dict[str, Callable[..., Value]]:
        percepts = {
            _identifier(name): partial(self._percept, name)
            for name in PERCEPTS
            if name != ALL_KNOWING
        }
        return percepts | {
            "Known": lambda thing: self._sighting(thing) is not None,
            "Sees": lambda thing: self.cast.entity(thing) in self.knowledge.in_view,
            "sinceSeen": self._since_seen,
            "sinceCall": self._since_call,
            "position": lambda thing: (seen := self._sighting(thing)) and seen.position,
            "velocity": lambda thing: (seen := self._sighting(thing)) and seen.velocity,
            "facing": self._facing,
            "whereabouts": self._whereabouts,
            "radius": self._radius,
            "topSpeed": self.top_speed,
            "Inside": self._inside,
            "Free": lambda point: self.map.room(point) >= self.map.radius,
            "room": lambda point: self.map.room(point),
            "Clear": self._clear,
            "stopAt": self._stop_at,
            "Visible": lambda start, end: self.map.is_in_view(start, end),
            "Explored": lambda point: self.map.is_explored(point),
            "places": lambda: self.map.places,
            "narrows": self._narrows,
            "sinceVisit": lambda point: self.moment.now - self.map.last_visit(point),
            "chance": self._chance,
            **reports(self.view),
        }

    def _sighting(self, thing: Value) -> Sighting | None:
        return self.knowledge.sightings.get(self.cast.entity(thing))

    def _since_seen(self, thing: Value) -> float:
        return self.moment.now - self.knowledge.last_seen(self.cast.entity(thing))

    def _since_call(self, caller: Value, word: Value) -> float:
        key = self.cast.entity(caller), plain(str(word))
        return self.moment.now - self.knowledge.calls.get(key, -math.inf)

    def _facing(self, thing: Value) -> Value:
        seen = self._sighting(thing)
        return seen and Vector((math.cos(seen.heading), math.sin(seen.heading), 0.0))

    def _radius(self, thing: Value) -> float:
        return girth(self.view, self.cast.entity(thing))

    def _narrows(self, thing: Value) -> Value:
        level = self.knowledge.sightings[self.knowledge.row].position[2]
        return self.map.narrows(self._radius(thing), level)

    def top_speed(self, thing: Value) -> float:
        entity, bodies = self.cast.entity(thing), self.view.bodies
        seen = self.knowledge.sightings.get(entity)
        last = abs(seen.velocity) if seen else 0.0
        return max(float(bodies.top_speed[entity]), last) if entity < len(bodies) else last

    def _whereabouts(self, thing: Value) -> Value:
        """Bounds on where it is by now, which widen for as long as it is out of sight."""
        seen = self._sighting(thing)
        spread = self.top_speed(thing) * self._since_seen(thing) if seen else 0
        if seen is None or spread == 0:
            return seen and seen.position
        return Vector(Interval(part - spread, part + spread) for part in seen.position)

    def _inside(self, point: Value, place: Value) -> bool:
        entity = self.cast.entity(place)
        seen = self.knowledge.sightings.get(entity)
        if entity < self.cast.things.first_target:
            raise ValueError
        target = self.view.stage.targets[entity - self.cast.things.first_target]
        if (
            seen is None
            or abs(Vector((*point[:2], seen.position[2])) - seen.position) > target.radius
        ):
            return False
        cell = tuple(round(part / FOOTPRINT_CELL) for part in (point - seen.position)[:2])
        if (entity, cell) not in self._insides:
            at = target.position + np.array([*cell, 0]) * FOOTPRINT_CELL
            self._insides[entity, cell] = bool(target.footprint.covers(at[None])[0])
        return self._insides[entity, cell]

    def _reach(self, start: Value, end: Value, thing: Value) -> float:
        entity = self.knowledge.row if thing is None else self.cast.entity(thing)
        return self.map.reach(start, end, girth(self.view, entity))

    def _clear(self, start: Value, end: Value, thing: Value = None) -> bool:
        return self._reach(start, end, thing) == 1

    def _stop_at(self, start: Value, end: Value, thing: Value = None) -> Value:
        share = self._reach(start, end, thing)
        return end if share == 1 else start + (end - start) * share

    def _chance(self, which: Value = 0) -> float:
        """From 0 up to 1. It is the same throughout one plan, for the same argument."""
        identity = self.view.bodies.identity[self.knowledge.row]
        key = f"{self.view.stage.seed} {identity} {self.plans} {show(which, 3)}"
        return int.from_bytes(blake2s(key.encode(), digest_size=4).digest()) / 2**32

    def _percept(self, name: str, word: Value = "", within: Value = None) -> Value:
        if (name, word, within) not in self._percepts:
            percept = PERCEPTS[name]
            scope = Scope(None if within is None else float(within))
            if name == "distance":
                scope = scope.over(Scope(self.map.sight, hidden=True))
            rows = np.array([self.knowledge.row])
            answer = float(measure(Ask(name, str(word), scope), self.moment, rows)[0][0])
            self._percepts[name, word, within] = answer if percept.measures else answer != 0
        return self._percepts[name, word, within]


def _identifier(name: str) -> str:
    first, *rest = name.split()
    return first + "".join(word.capitalize() for word in rest)
