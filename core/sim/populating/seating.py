"""Seats those who are sitting when the shot opens."""

from typing import NamedTuple

import numpy as np

from ...minds.crowd.roster import Pastime, Roster
from ...nav.surface import Surface
from ...orders.interactions.furniture import seats_on
from ...orders.verbs.sit import HIGHEST_SEAT, LOWEST_SEAT, TAKEN_WITHIN, seat
from ...orders.view import View
from ...world.arrays import Floats, Ints, angle_of, flat_distance, shifted
from ...world.chance import draw
from ...world.clock import STEPS_PER_SECOND
from ...world.interactions import SIT, Sitting, as_point
from ...world.messages import Level
from ...world.pairs import close_across
from ...world.stage import Crowd, Stage

OFF_THE_EDGE = 0.03  # metres between a sitter's legs and its seat
LEG_ROOM = 0.7  # metres
ON_ITS_SEAT = 0.05  # metres
LONG_AGO = -3600 * STEPS_PER_SECOND  # the step at which they sat down


class SeatPlaces(NamedTuple):
    feet: Floats
    hips: Floats
    heading: Floats
    target: Ints


NO_PLACES = SeatPlaces(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0), np.zeros(0, dtype=int))


def _places_on(stage: Stage, index: int, radius: float, surface: Surface) -> SeatPlaces:
    if (seats := seats_on(bench := stage.targets[index])) is None:
        return NO_PLACES
    rise = seats.hips[:, 2] - bench.position[2]
    usable = (rise > LOWEST_SEAT) & (rise < HIGHEST_SEAT)
    knees = shifted(seats.edges, seats.fronts * OFF_THE_EDGE)
    usable[surface.solids.tree.hits(knees, shifted(knees, seats.fronts * LEG_ROOM))[0]] = 0
    feet = shifted(knees, seats.fronts * radius)
    feet[:, 2] = bench.position[2]
    every = feet, seats.hips, angle_of(seats.fronts), np.full(len(feet), index)
    return SeatPlaces(*(column[usable] for column in every))


def seats_of(stage: Stage, crowd: Crowd, surface: Surface) -> SeatPlaces:
    """In a random order, less the seats that face a wall."""
    radius = crowd.radius or max(model.radius for model in crowd.models)
    found = [NO_PLACES, *(_places_on(stage, index, radius, surface) for index in crowd.plan.seats)]
    columns = [np.concatenate(column) for column in zip(*found, strict=True)]
    order = np.argsort(draw(stage.seed, np.arange(len(columns[0])), "seat")[:, 0], kind="stable")
    return SeatPlaces(*(column[order] for column in columns))


def seat_the_cast(view: View) -> None:
    """Those whom a story begins seated take the free place that is nearest to where they stand."""
    stage, bodies, interactions = view.stage, view.bodies, view.interactions
    rows = {each.name: row for row, each in enumerate(stage.characters)}
    targets = {each.name: index for index, each in enumerate(stage.targets)}
    for sitter, name in (each for each in stage.semantics.seated if each[0] in rows):
        row, index = rows[sitter], targets[name]
        places = _places_on(stage, index, float(bodies.radius[row]), view.surface)
        gaps = flat_distance(places.hips[:, None], interactions.hips[interactions.seated])
        free = np.flatnonzero((gaps > TAKEN_WITHIN).all(axis=1))
        if len(free) and not bodies.tracked[row]:
            k = free[flat_distance(places.feet[free], bodies.position[row]).argmin()]
            bodies.impose(row, position=places.feet[k], heading=places.heading[k])
            view.navigation.stand(np.array([row]))
            seat(view, index, Sitting(row, as_point(places.hips[k]), LONG_AGO))
        elif not bodies.tracked[row]:
            text = f'{sitter} finds no room on "{name}", and begins standing. Name another seat.'
            view.say("seats", Level.WARNING, row, text)


def seat_sitters(view: View) -> None:
    """Populating has put them before their seats. Those who found none walk instead."""
    bodies = view.bodies
    for number, crowd in enumerate(view.stage.crowds):
        if not crowd.plan.sitting or crowd.kept is not None:
            continue
        rows = np.flatnonzero(bodies.crowd == number)
        rows = rows[(Roster(crowd, view.stage.seed).pastime == Pastime.SIT) & bodies.present[rows]]
        places = seats_of(view.stage, crowd, view.surface)
        can_sit = [bool(each.clip_set and each.clip_set.clip(SIT)) for each in crowd.models]
        sitters, taken = close_across(bodies.position[rows], places.feet, ON_ITS_SEAT)
        for row, k in zip(rows[sitters].tolist(), taken.tolist(), strict=True):
            if can_sit[bodies.model[row]]:
                bodies.impose(row, heading=places.heading[k])
                seat(view, places.target[k], Sitting(row, as_point(places.hips[k]), LONG_AGO))
        if (seated := view.interactions.seated[rows].sum()) < len(rows):
            text = (
                f'"{crowd.character.name}" seats {seated} of its {len(rows)} sitters, and the '
                "rest walk. Each needs a Sit clip and a seat: add to its Seats, or lower Sitting."
            )
            view.say("seats", Level.INFO, rows[0], text)
