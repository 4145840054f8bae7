"""Fetch a prop, and carry it from then on."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.work import Work
from ..finishing import fail
from ..interactions.approach import can_reach_seated, go_or_fail, spots_to_handle
from ..interactions.hands import hand_over
from ..interactions.interaction import Interaction, target_of
from ..order import HOME
from ..verb import Gaze, GoalItem, Needs, Verb
from ..view import View


def _approach(view: View, row: int) -> Work[None]:
    interactions = view.interactions
    if _may_pick_up(view, row):
        index = target_of(view, row)
        prop, base = view.stage.targets[index], view.things.base_of(index)
        interactions.aim[row] = base
        complaint = (
            f'cannot pick up "{prop.name}": it is out of reach. Move it lower or nearer an edge, '
            "or clear the floor beside it."
        )
        spots = spots_to_handle(view, row, base, prop)
        if not len(spots.points) and index in interactions.dropped_from:
            spots = spots_to_handle(view, row, interactions.dropped_from[index], prop)
        yield from go_or_fail(view, row, spots, complaint)


def _pick_up(view: View, row: int) -> None:
    index = target_of(view, row)
    base = view.things.base_of(index)
    let_go_by = view.interactions.at_rest_from.get(index, 0)
    # If someone has moved it meanwhile, or is still setting it down, the order is begun again.
    is_there = np.allclose(base, view.interactions.aim[row]) and view.step >= let_go_by
    if _may_pick_up(view, row) and is_there:
        hand_over(view, index, None, row, base)


def _may_pick_up(view: View, row: int) -> bool:
    """If not, the order fails."""
    interactions = view.interactions
    index, targets = target_of(view, row), view.stage.targets
    cannot = f"cannot pick up {view.target_name(row)}"
    holder, is_named = interactions.holder_of(index), view.orders.prop[row] != NOTHING
    sitters = np.setdiff1d(np.flatnonzero(interactions.seated & (interactions.seat == index)), row)
    if index == HOME or not targets[index].is_prop:
        fail(view, row, f"{cannot}, which is not a prop. Set its Role to Prop.")
    elif np.isfinite(view.things.destroyed_at[view.things.first_target + index]):
        fail(view, row, f"{cannot}: it has been eaten. Pick it up sooner.")
    elif interactions.holds[row] != NOTHING and not is_named:
        held = targets[interactions.holds[row]].name
        reason = f'{cannot}: its hands are full with "{held}". Add a Put Down goal before this one.'
        fail(view, row, reason)
    elif len(sitters):
        name = view.name(sitters[0])
        fail(view, row, f"{cannot}: {name} is sitting on it. Pick it up later.")
    elif (tray := interactions.tray_under(index)) != NOTHING:
        name = view.name(interactions.holder_of(tray))
        reason = f'{cannot}: {name} is carrying it on "{targets[tray].name}". Put that down first.'
        fail(view, row, reason)
    elif holder != NOTHING:
        name = view.name(holder)
        reason = f"{cannot}: {name} got it first. Have {name} give it, or put it down sooner."
        fail(view, row, reason)
    else:
        return True
    return False


def _pick_up_seated(view: View, row: int) -> bool:
    view.interactions.aim[row] = base = view.things.base_of(target_of(view, row))
    if is_in_reach := bool(can_reach_seated(view, row, base).all()):
        _pick_up(view, row)
    return is_in_reach


_RUN = Interaction(_approach, _pick_up, _pick_up_seated)
_GOAL = GoalItem(
    10, "Fetch something, and carry it from then on", "EXPORT", ("target", "start_frame", "speed")
)
PICK_UP = Verb(8, "pick up", _RUN, needs=Needs.PROP, gaze=Gaze.WHEN_NEAR, goal=_GOAL)
