"""Seats those who are sitting when the shot opens."""

import numpy as np

from ...minds.crowd.roster import Roster
from ...nav.surface import Surface
from ...orders.interactions.furniture import seats_on
from ...orders.interactions.own_seats import be_seated
from ...orders.seat_rows import SEAT_LEVEL, Places
from ...orders.verbs.sit import HIGHEST_SEAT, LOWEST_SEAT, TAKEN_WITHIN, seat
from ...orders.view import View
from ...world.arrays import UP, Floats, Ints, Mask, angle_of, direction_of, flat_distance, shifted
from ...world.clock import STEPS_PER_SECOND
from ...world.interactions import SIT, Sitting, as_point
from ...world.messages import Level
from ...world.pairs import close_across
from ...world.stage import Crowd, Stage

OFF_THE_EDGE = 0.03  # metres between a sitter's legs and its seat
LEG_ROOM = 0.7  # metres
ON_ITS_SEAT = 0.05  # metres
LONG_AGO = -3600 * STEPS_PER_SECOND  # the step at which they sat down
FEET_AHEAD, KNEES_AHEAD = 0.23, 0.27  # of a member's height, from its hips
OVER_THE_SEAT = 0.1  # metres


def places_of(crowd: Crowd, surface: Surface, every: int = 1) -> Places:
    """A crowd's seats as they lie in the set. In a street, only those that are fit to sit on."""
    assert crowd.plan.seats is not None
    seats = crowd.plan.seats[np.arange(0, len(crowd.plan.seats), every)]
    height = crowd.character.height
    heading, suits = seats.heading, np.ones(len(seats), dtype=bool)
    if not crowd.plan.audience:
        ahead, behind = (
            _is_walled(surface, seats.hips, heading + turn, height) for turn in (0, np.pi)
        )
        heading, suits = heading + np.pi * ahead, ~(ahead & behind)
    feet = shifted(seats.hips, direction_of(heading) * FEET_AHEAD * height)
    feet[:, 2] -= SEAT_LEVEL * height
    floor = surface.floor_near(feet, HIGHEST_SEAT, SEAT_LEVEL * height + OVER_THE_SEAT)
    feet[:, 2] = np.where(np.isnan(floor), feet[:, 2], floor)
    if not crowd.plan.audience:
        rise = seats.hips[:, 2] - feet[:, 2]
        suits &= (rise > LOWEST_SEAT) & (rise < HIGHEST_SEAT)
    names = np.array(seats.names, dtype=object)[seats.owner]
    return Places._make(
        each[suits] for each in (feet, seats.hips, heading, names, ~np.isnan(floor))
    )


def _is_walled(surface: Surface, hips: Floats, heading: Floats, height: float) -> Mask:
    starts = hips + UP * OVER_THE_SEAT
    ends = shifted(starts, direction_of(heading) * KNEES_AHEAD * height)
    return surface.solids.tree.first_hits(starts, ends)[0] >= 0


def seat_the_cast(view: View) -> None:
    """Those whom a story begins seated take the free place that is nearest to where they stand."""
    stage, bodies, interactions = view.stage, view.bodies, view.interactions
    rows = {each.name: row for row, each in enumerate(stage.characters)}
    targets = {each.name: index for index, each in enumerate(stage.targets)}
    for sitter, name in (each for each in stage.semantics.seated if each[0] in rows):
        row, index = rows[sitter], targets[name]
        feet, hips, heading = _places_on(stage, index, float(bodies.radius[row]), view.surface)
        gaps = flat_distance(hips[:, None], interactions.hips[interactions.seated])
        free = np.flatnonzero((gaps > TAKEN_WITHIN).all(axis=1))
        if len(free) and not bodies.tracked[row]:
            k = free[flat_distance(feet[free], bodies.position[row]).argmin()]
            bodies.impose(row, position=feet[k], heading=heading[k])
            view.navigation.stand(np.array([row]))
            seat(view, index, Sitting(row, as_point(hips[k]), LONG_AGO))
        elif not bodies.tracked[row]:
            text = f'{sitter} finds no room on "{name}", and begins standing. Name another seat.'
            view.say("seats", Level.WARNING, row, text)


def _places_on(
    stage: Stage, index: int, radius: float, surface: Surface
) -> tuple[Floats, Floats, Floats]:
    """Feet, hips and headings."""
    if (seats := seats_on(bench := stage.targets[index])) is None:
        return np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0)
    rise = seats.hips[:, 2] - bench.position[2]
    usable = (rise > LOWEST_SEAT) & (rise < HIGHEST_SEAT)
    knees = shifted(seats.edges, seats.fronts * OFF_THE_EDGE)
    usable[surface.solids.tree.hits(knees, shifted(knees, seats.fronts * LEG_ROOM))[0]] = 0
    feet = shifted(knees, seats.fronts * radius)
    feet[:, 2] = bench.position[2]
    return feet[usable], seats.hips[usable], angle_of(seats.fronts)[usable]


def seat_sitters(view: View) -> None:
    """Give members their seats. Populating has put those who start seated near them."""
    for number, crowd in enumerate(view.stage.crowds):
        if not (crowd.plan.sitting or crowd.plan.audience) or crowd.kept is not None:
            continue
        rows = np.flatnonzero(view.bodies.crowd == number)
        rows = rows[Roster(crowd, view.stage.seed).sits]
        if audience := crowd.plan.audience:
            seats = view.interactions.own_seats.add(places_of(crowd, view.surface), in_rows=True)
            view.interactions.own_seats.reserve(rows, seats[: len(rows)])
            if audience.starts_seated:
                be_seated(view, rows, LONG_AGO)
        else:
            _seat_in_a_street(view, crowd, rows[view.bodies.present[rows]])


def _seat_in_a_street(view: View, crowd: Crowd, rows: Ints) -> None:
    """Those who found no seat walk instead."""
    bodies, own_seats = view.bodies, view.interactions.own_seats
    if crowd.plan.seats:
        places = places_of(crowd, view.surface)
        seats = own_seats.add(places, in_rows=False)
        can_sit = np.array([bool(m.clip_set and m.clip_set.clip(SIT)) for m in crowd.models])
        able = rows[can_sit[bodies.model[rows]]]
        sitters, taken = close_across(bodies.position[able], places.feet, ON_ITS_SEAT)
        own_seats.reserve(able[sitters], seats[taken])
        be_seated(view, able[sitters], LONG_AGO)
    if (seated := view.interactions.seated[rows].sum()) < len(rows):
        text = (
            f'"{crowd.character.name}" seats {seated} of its {len(rows)} sitters, and the '
            "rest walk. Each needs a Sit clip and a seat: add to its Seats, or lower Sitting."
        )
        view.say("seats", Level.INFO, rows[0], text)
