"""Let go of a prop, which falls on whatever is below: where one stands, or over a chosen place."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import UP, Floats
from ...world.interactions import Handover, as_point
from ...world.stage import CARRY_HEIGHT
from ...world.take import Happened
from ...world.work import Work
from ..interactions.approach import stay
from ..interactions.ballistics import SKIN, Collider, collider_for, fly, probes_of, record_flight
from ..interactions.hands import change_hands, held_out, lacks_prop, prop_to_use, turn_in_hand
from ..interactions.interaction import Interaction
from ..verb import Gaze, GoalItem, Needs, Verb
from ..view import View
from .put_down import choose_place, choose_place_seated

LETTING_GO = 12  # steps
HELD_OUT = 0.22  # of the height
LEAST_FALL = 0.15  # metres


def _stay(view: View, row: int) -> Work[None]:
    if not lacks_prop(view, row, "drop"):
        stay(view, row, _release_line(view, row, 0)[1])
    yield None


def _release_line(view: View, row: int, aside: float = 1.0) -> tuple[Floats, Floats]:
    prop, heading = view.stage.targets[prop_to_use(view, row)], view.bodies.heading[row]
    return held_out(view, row, prop, heading, HELD_OUT, CARRY_HEIGHT, aside)


def _drop(view: View, row: int) -> None:
    collider = _collider(view, row)
    _let_go(view, row, collider, collider.furthest(*_release_line(view, row)))


def _drop_seated(view: View, row: int) -> bool:
    if has_it := prop_to_use(view, row) != NOTHING:
        _drop(view, row)
    return has_it


def _drop_on(view: View, row: int) -> None:
    """From the height of the hand, or as near to that as a shelf above allows."""
    place, collider = view.interactions.aim[row] + UP * SKIN, _collider(view, row)
    rise = max(_release_line(view, row)[1][2] - place[2], LEAST_FALL)
    _let_go(view, row, collider, collider.furthest(place, place + UP * rise))


def _drop_on_seated(view: View, row: int) -> bool:
    if can := choose_place_seated(view, row):
        _drop_on(view, row)
    return can


def _collider(view: View, row: int) -> Collider:
    index = prop_to_use(view, row)
    probes = probes_of(view.stage.targets[index], turn_in_hand(view, row, index))
    return collider_for(view, index, probes, view.bodies.position[[row]], [row])


def _let_go(view: View, row: int, collider: Collider, point: Floats) -> None:
    interactions, index, step = view.interactions, prop_to_use(view, row), view.step + LETTING_GO
    turn = turn_in_hand(view, row, index)
    letting_go = Handover(index, row, None, step, LETTING_GO, as_point(point), turn)
    change_hands(view, letting_go, Happened.PUT_DOWN)
    step = record_flight(view, row, index, step, fly(collider, point, np.zeros(3)))
    interactions.done_at[row] = interactions.busy_until[row] = max(interactions.done_at[row], step)


_GOAL = GoalItem(15, "Let what it carries fall", "TRIA_DOWN_BAR", ("start_frame",))
DROP = Verb(32, "drop", Interaction(_stay, _drop, _drop_seated), needs=Needs.NOTHING, goal=_GOAL)
DROP_ON = Verb(
    33,
    "drop on",
    Interaction(choose_place, _drop_on, _drop_on_seated),
    needs=Needs.TARGET_OR_NOT,
    gaze=Gaze.WHEN_NEAR,
)
