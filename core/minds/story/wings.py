"""Lets people on from the wings, one at a time, and takes them out of the scene there."""

import numpy as np

from ...world.arrays import angle_of, flat_distance, shortest_turn
from ...world.clock import STEPS_PER_SECOND
from .dispatch import Dispatch
from .moves import Move

HEADWAY = 2.2  # times the two radii, between one who comes on and the one before
SHORTEST_ABSENCE = STEPS_PER_SECOND
LONGEST_WAIT = 8 * STEPS_PER_SECOND


def waits_in_the_wings(dispatch: Dispatch, move: Move, waited: int) -> bool:
    """Ask at each step until it no longer does. Someone who blocks the way is not waited for."""
    view, binding = dispatch.view, dispatch.binding
    row, bodies, wings = binding.row(move.actor), view.bodies, move.enters_from
    if wings is None or np.isfinite(view.things.destroyed_at[row]):
        return False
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
