"""Comings and goings that minds have asked for: entering, leaving and being consumed."""

import numpy as np

from ..world.arrays import Ints
from ..world.take import Event, Happened
from .view import View


def change_presence(view: View) -> None:
    bodies, nav = view.bodies, view.navigation
    for slate in view.arbiter.slates.values():
        while slate.exits:
            rows = slate.exits.pop(0)
            bodies.impose(rows, present=False, velocity=0)
            nav.give_up_slots(rows)
        while slate.entrances:
            rows, position, heading = slate.entrances.pop(0)
            bodies.impose(rows, present=True, position=position, heading=heading, stalled=0)
            view.things.sense(bodies, view.step)
            nav.stand(rows)
        while slate.meals:
            _consume(view, *slate.meals.pop(0))


def destroy(view: View, entities: Ints) -> None:
    view.things.destroy(entities, view.now)
    view.bodies.impose(entities[entities < len(view.bodies)], present=False)


def _consume(view: View, eaters: Ints, food: Ints) -> None:
    """Of two with one morsel, the first gets it."""
    is_there = view.things.present[food]
    food, first = np.unique(food[is_there], return_index=True)
    destroy(view, food)
    for row, entity in zip(eaters[is_there][first].tolist(), food.tolist(), strict=True):
        view.log.add(Event(view.now, row, Happened.CONSUMED, view.things.name(entity)))
