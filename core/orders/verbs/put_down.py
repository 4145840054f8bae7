"""Put a prop down: on a top, at a point or on the floor, or else in a container."""

from functools import partial

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.clock import STEPS_PER_SECOND
from ...world.interactions import Manner, Use, as_point
from ...world.stage import GRAVITY
from ...world.work import Work
from ..finishing import complain, fail
from ..interactions.approach import GRAZE, can_reach_seated, go_or_fail, spots_to_handle
from ..interactions.hands import hand_over, lacks_prop, move_prop, prop_to_use
from ..interactions.interaction import Interaction, target_of
from ..interactions.places import (
    are_vacant,
    choose_floor,
    is_solid,
    let_go_at,
    places_for,
    where_in_words,
)
from ..order import HOME
from ..verb import Gaze, GoalItem, Needs, Verb
from ..view import View


def choose_place(view: View, row: int, goes_in: bool = False) -> Work[None]:
    if lacks_prop(view, row, "put down"):
        return
    prop = view.stage.targets[prop_to_use(view, row)]
    if view.orders.about[row] == NOTHING and not view.orders[row].by_point:
        choose_floor(view, row, prop)
        return
    cannot = f'cannot put "{prop.name}" down {where_in_words(view, row)}'
    places = places_for(view, row, goes_in)
    if not len(places):
        fail(view, row, f"{cannot}: it has no free, level top. Aim at an empty instead.")
        return
    choices = []
    for place in places:
        spots = spots_to_handle(view, row, let_go_at(view, row, place) if goes_in else place, prop)
        lowest = spots.points[:, 2].min(initial=np.inf)
        choices.append((round(lowest, 1), place, spots))
        if abs(lowest - view.bodies.position[row, 2]) < GRAZE:
            break
        yield None
    # A place that can be reached from the floor beats one that needs a climb onto the table.
    _, view.interactions.aim[row], spots = min(choices, key=lambda choice: choice[0])
    complaint = f"{cannot}: it is out of reach. Move it lower, or clear the floor beside it."
    yield from go_or_fail(view, row, spots, complaint)


def _put(view: View, row: int, goes_in: bool = False) -> None:
    index, base = prop_to_use(view, row), view.interactions.aim[row].copy()
    prop = view.stage.targets[index]
    on_a_top = is_solid(view, target_of(view, row))
    is_vacant = goes_in or are_vacant(view, row, prop, base[None])[0]
    if on_a_top and not is_vacant:
        return  # the order is begun again, and finds another place
    if not is_vacant:
        words = f'puts "{prop.name}" down on another prop. Aim it elsewhere.'
        complain(view, row, ("heap", index), words)
    mouth = let_go_at(view, row, base) if goes_in else base
    step = hand_over(view, index, row, None, mouth)
    if mouth[2] > base[2]:
        steps = round(np.sqrt(2 * (mouth[2] - base[2]) / GRAVITY) * STEPS_PER_SECOND) + 1
        view.log.add(Use(row, Manner.FALL, step, step + steps, index, as_point(base)))
        move_prop(view, index, base, step + steps)
        view.interactions.dropped_from[index] = mouth


def choose_place_seated(view: View, row: int) -> bool:
    """Whether it can reach one without getting up."""
    if prop_to_use(view, row) == NOTHING or target_of(view, row) == HOME:
        return False
    places = places_for(view, row, goes_in=False)
    places = places[can_reach_seated(view, row, places)]
    if len(places):
        view.interactions.aim[row] = places[0]
    return len(places) > 0


def _put_down_seated(view: View, row: int) -> bool:
    if can := choose_place_seated(view, row):
        _put(view, row)
    return can


_RUN = Interaction(choose_place, _put, _put_down_seated)
_GOAL = GoalItem(
    11, "On a solid, at an empty, or where it stands", "IMPORT", ("target", "start_frame", "speed")
)
PUT_DOWN = Verb(9, "put down", _RUN, needs=Needs.TARGET_OR_NOT, gaze=Gaze.WHEN_NEAR, goal=_GOAL)

_RUN_IN = Interaction(partial(choose_place, goes_in=True), partial(_put, goes_in=True))
PUT_IN = Verb(21, "put in", _RUN_IN, gaze=Gaze.WHEN_NEAR)
