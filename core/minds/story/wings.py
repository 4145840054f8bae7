"""Lets people on from the wings, one at a time, and takes them out of the scene there."""

import numpy as np

from ...orders.interactions.hands import change_hands
from ...vocabulary.things import NOTHING
from ...world.arrays import angle_of, flat_distance, shortest_turn
from ...world.clock import STEPS_PER_SECOND
from ...world.interactions import Handover, as_point
from .dispatch import Dispatch
from .moves import Move

HEADWAY = 2.2  # times the two radii, between one who comes on and the one before
SHORTEST_ABSENCE = STEPS_PER_SECOND
LONGEST_WAIT = 8 * STEPS_PER_SECOND
UNSEEN_REACH = 3  # steps


def hand_out_props(dispatch: Dispatch, move: Move) -> None:
    """Give someone offstage what an entrance is to bring on, which then is out of sight too."""
    view, binding = dispatch.view, dispatch.binding
    row = binding.row(move.actor)
    for index in binding.target[list(move.brings)].tolist():
        is_free = index != NOTHING and view.interactions.holder_of(index) == NOTHING
        if is_free and not (view.bodies.present[row] or dispatch.is_followed(move.actor)):
            base = as_point(view.things.base_of(index))
            change_hands(view, Handover(index, None, row, view.step, UNSEEN_REACH, base))
            dispatch.left_at[row] = view.step


def waits_in_the_wings(dispatch: Dispatch, move: Move, waited: int) -> bool:
    """Ask at each step until it no longer does. Someone who blocks the way is not waited for."""
    view, binding = dispatch.view, dispatch.binding
    row, bodies, wings = binding.row(move.actor), view.bodies, move.enters_from
    if wings is None or np.isfinite(view.things.destroyed_at[row]):
        return False
    hand_out_props(dispatch, move)
    if view.step < dispatch.left_at.get(row, -np.inf) + SHORTEST_ABSENCE:
        return True
    if bodies.present[row] or dispatch.layer.entrances:
        return not bodies.present[row]
    if move not in dispatch.entering_at:
        point = binding.choose_in_the_wings(row, wings, move.spots)
        dispatch.entering_at[move] = bodies.position[row].copy() if point is None else point
    point, others = dispatch.entering_at[move], np.flatnonzero(bodies.present)
    room = HEADWAY * (bodies.radius[others] + bodies.radius[row])
    if (flat_distance(bodies.position[others], point) > room).all() or waited > LONGEST_WAIT:
        heading = angle_of(wings.seen_from - point)
        heading = bodies.heading[row] + shortest_turn(heading - bodies.heading[row])
        dispatch.layer.enter(np.array([row]), point[None], np.array([heading]))
    return True


def leave_the_scene(dispatch: Dispatch, move: Move) -> None:
    row = dispatch.binding.row(move.actor)
    if not dispatch.is_followed(move.actor):
        dispatch.layer.leave(np.array([row]))
        dispatch.left_at[row] = dispatch.view.step
