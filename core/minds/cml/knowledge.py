"""What a character knows of other things: only what it has sensed or been told."""

import math
from typing import NamedTuple

import numpy as np

from ...vocabulary.percepts import Moment
from ...world.arrays import Ints
from .language import Vector


class Sighting(NamedTuple):
    position: Vector
    velocity: Vector
    heading: float
    seconds: float


def sighting(moment: Moment, entity: int) -> Sighting:
    position, velocity = moment.position[entity].tolist(), moment.velocity[entity].tolist()
    heading = float(np.nan_to_num(moment.heading[entity]))
    return Sighting(Vector(position), Vector(velocity), heading, moment.now)


class Knowledge:
    def __init__(self, row: int) -> None:
        self.row = row
        self.sightings: dict[int, Sighting] = {}
        """The latest of each entity, its own body among them."""
        self.in_view: set[int] = set()
        self.calls: dict[tuple[int, str], float] = {}
        """When each caller last called each word."""

    def look(self, moment: Moment, seen: Ints) -> tuple[list[int], list[int]]:
        """Take in what it can see now. Returns what has come into view, and what has left it."""
        before, self.in_view = self.in_view, set(seen.tolist())
        for entity in (self.row, *self.in_view):
            self.sightings[entity] = sighting(moment, entity)
        lost = sorted(before - self.in_view)
        for entity in lost:
            if not moment.present[entity]:
                del self.sightings[entity]
        return sorted(self.in_view - before), lost

    def learn(self, entity: int, told: Sighting) -> None:
        if told.seconds > self.last_seen(entity):
            self.sightings[entity] = told

    def last_seen(self, entity: int) -> float:
        return self.sightings[entity].seconds if entity in self.sightings else -math.inf
