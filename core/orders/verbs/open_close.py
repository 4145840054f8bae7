"""Open or close a door. With a target that has no hinge, the character mimes it."""

import numpy as np

from ...world.arrays import Floats, cross, flat_distance, fraction_along, length
from ...world.work import Work
from ..finishing import fail, finish
from ..interaction_state import HANDLE_HEIGHT, Door
from ..interactions.approach import Spots, go_or_fail, spots_to_handle
from ..interactions.doors import (
    REACH,
    SWING,
    pull_shut,
    record_door,
    swing_door,
    take_handle,
    touch_door,
    way_to_pull_shut,
)
from ..interactions.interaction import Interaction, target_of
from ..order import HOME, Status
from ..verb import Gaze, Verb
from ..view import View

LEAF_POSES = np.linspace(0, 1, 7)


def _approach(view: View, row: int) -> Work[None]:
    interactions = view.interactions
    index, opens = target_of(view, row), view.orders.verb[row] == OPEN.number
    door, here = interactions.doors.get(index), view.bodies.position[row]
    if index == HOME:
        fail(view, row, f"cannot open or close {view.target_name(row)}. Name a door or a lid.")
        return
    if door is None:  # it mimes
        target = view.stage.targets[index]
        base = view.things.base_of(index) + np.array([0, 0, min(HANDLE_HEIGHT, target.height / 2)])
        corners = target.triangles.reshape(-1, 3) + (base - target.position)
        nearest = corners[flat_distance(corners, here).argmin()] if len(corners) else base
        interactions.aim[row] = np.append(nearest[:2], base[2])
        spots = spots_to_handle(view, row, interactions.aim[row])
    elif (door.angle != 0) == opens:
        finish(view, row, Status.DONE)
        return
    elif (way := _way_to_pull(view, row, door)) is not None:
        interactions.aim[row], spots = door.handle(door.grips[0]), Spots(way[:1], np.zeros(1))
    else:
        interactions.aim[row], spots = _where_to_work(view, row, door)
    complaint = f"cannot reach the handle of {view.target_name(row)}. Clear the floor by it."
    yield from go_or_fail(view, row, spots, complaint)


def _work(view: View, row: int) -> None:
    interactions = view.interactions
    index, opens = target_of(view, row), bool(view.orders.verb[row] == OPEN.number)
    door = interactions.doors.get(index)
    if door and interactions.pulls[row] and (way := _way_to_pull(view, row, door)) is not None:
        interactions.done_at[row] = pull_shut(view, row, index, way[1])
        return
    if door:
        was, grip = door.angle, flat_distance(interactions.aim[row], door.hinge) / length(door.leaf)
        swing_door(view, row, index, opens)
        take_handle(view, row, index, was, float(grip))
    else:
        touch_door(view, row, interactions.aim[row])
        record_door(view, row, index, opens)
    interactions.done_at[row] = interactions.busy_until[row] = view.step + REACH + SWING


def _way_to_pull(view: View, row: int, door: Door) -> Floats | None:
    """For a person who is to shut a door that has opened away, and must step in for its handle."""
    bodies, here = view.bodies, view.bodies.position[row]
    may_pull = door.angle and door.is_a_way and bodies.is_person[row] and not bodies.tracked[row]
    is_outside = cross(door.leaf, (here - door.hinge)[:2]) * door.angle < 0
    is_wanted = may_pull and (is_outside or view.interactions.pulls[row])
    way = way_to_pull_shut(view, row, door) if is_wanted else None
    view.interactions.pulls[row] = way is not None
    return way


def _where_to_work(view: View, row: int, door: Door) -> tuple[Floats, Spots]:
    """A point of the door, and places to reach it from: out of its swing, and on this side."""
    here, choices = view.bodies.position[row], []
    for grip in door.grips if door.angle else door.grips[:1]:
        spots = spots_to_handle(view, row, door.handle(grip))
        offsets = (spots.points - door.hinge)[:, None, :2]
        swings = np.array([door.angle or door.opening_for(point) for point in spots.points])
        leaves = door.edge(swings.reshape(-1, 1) * LEAF_POSES)
        nearest = leaves * fraction_along(offsets, np.zeros(2), leaves)[..., None]
        clear = length(offsets - nearest).min(axis=1, initial=np.inf) > view.bodies.radius[row]
        this_side = cross(door.leaf, offsets[:, 0]) * cross(door.leaf, (here - door.hinge)[:2]) > 0
        for rank, wanted in enumerate((clear & (this_side | (not door.is_a_way)), clear, ~clear)):
            kept = Spots(spots.points[wanted], spots.costs[wanted])
            choices.append(((not wanted.any(), rank), door.handle(grip), kept))
    return min(choices, key=lambda choice: choice[0])[1:]


_RUN = Interaction(_approach, _work)
OPEN = Verb(26, "open", _RUN, gaze=Gaze.WHEN_NEAR)
CLOSE = Verb(27, "close", _RUN, gaze=Gaze.WHEN_NEAR)
