"""Comings and goings that minds have asked for: entering, leaving and being consumed."""

import numpy as np

from ..world.arrays import Ints
from ..world.journal import Entry
from ..world.take import Event, Happened
from .view import View


def change_presence(view: View) -> None:
    bodies, nav = view.bodies, view.navigation
    for layer in view.arbiter.layers.values():
        while layer.exits:
            _remove(view, layer.exits.pop(0))
        while layer.entrances:
            rows, position, heading = layer.entrances.pop(0)
            bodies.impose(rows, present=True, position=position, heading=heading, stalled=0)
            view.things.sense(bodies, view.step)
            nav.stand(rows)
        while layer.meals:
            consume(view, *layer.meals.pop(0))


def destroy(view: View, entities: Ints) -> None:
    view.things.destroy(entities, view.now)
    _remove(view, entities[entities < len(view.bodies)])


def _remove(view: View, rows: Ints) -> None:
    """Their slots and their seats are free for others."""
    view.bodies.impose(rows, present=False, velocity=0)
    view.navigation.give_up_slots(rows)
    view.interactions.approaching[rows] = view.interactions.seated[rows] = False


def consume(view: View, eaters: Ints, food: Ints) -> None:
    """Of two with one morsel, the first gets it."""
    is_there = view.things.present[food]
    food, first = np.unique(food[is_there], return_index=True)
    destroy(view, food)
    view.log.journal.add(eaters[is_there][first], Entry.ATE, about=food)
    for row, entity in zip(eaters[is_there][first].tolist(), food.tolist(), strict=True):
        view.log.add(Event(view.now, row, Happened.CONSUMED, view.things.name(entity)))
