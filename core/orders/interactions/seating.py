"""Sitting down and standing up. The feet stay before the seat, where the others see the body."""

import numpy as np

from ...world.arrays import flat_distance, shifted
from ...world.interactions import SIT_DOWN, STAND_UP, Sitting, as_point, steps_to
from ...world.stage import STEPS_PER_SECOND
from ...world.take import Event, Happened
from ...world.work import Work
from ..order import HOME, Verb
from ..view import Situation
from .approach import ELBOW_ROOM, Spots, crowding, go_or_fail, length_ahead
from .furniture import SITTING_WIDTH, seats_on
from .state import Interactions, fail, target_of

LOWEST_SEAT, HIGHEST_SEAT = 0.15, 0.9  # metres
STEPS_BACK = np.array([0.03, 0.08, 0.14, 0.2])  # metres from the seat, for legs that stick out
TAKEN_WITHIN = 0.75 * SITTING_WIDTH


def go_to_sit(situation: Situation, interactions: Interactions, row: int) -> Work[None]:
    index, cannot = target_of(situation, row), f"cannot sit on {situation.target_name(row)}"
    seats = None if index == HOME else seats_on(situation.stage.targets[index])
    if seats is None:
        fail(situation, row, f"{cannot}: it has no seat. Pick a chair, a bench or a box.")
        return
    if _is_carried(situation, interactions, row):
        return
    target, surface = situation.stage.targets[index], situation.surface
    moved = situation.offset_of(index)
    profile, radius = situation.walker(row)
    seat = np.repeat(np.arange(len(seats.hips)), len(STEPS_BACK))
    # An animal is about as long behind as it is ahead.
    back = max(radius, length_ahead(situation, row)) + np.tile(STEPS_BACK, len(seats.hips))
    hips = seats.hips[seat] + moved
    feet = shifted(seats.edges[seat] + moved, seats.fronts[seat] * back[:, None])
    feet[:, 2] = target.position[2] + moved[2]
    feet, clearance = surface.settle(np.full(len(feet), profile), feet, HIGHEST_SEAT)

    rise = hips[:, 2] - feet[:, 2]
    roomy = clearance >= ELBOW_ROOM * radius
    usable = roomy & (rise > LOWEST_SEAT) & (rise < HIGHEST_SEAT)
    claimed = interactions.seated | (interactions.approaching & situation.orders.running(Verb.SIT))
    claimed[row] = False
    taken = np.where(interactions.seated[:, None], interactions.hips, interactions.aim)[claimed]
    free = usable & (flat_distance(hips[:, None], taken) > TAKEN_WITHIN).all(axis=1)
    if not roomy.any():
        fail(situation, row, f"{cannot}: there is no room to stand in front of it. Pull it out.")
    elif not usable.any():
        reason = (
            f"{cannot}: its top is {rise[roomy].max():.2f} m high, and a seat is between "
            f"{LOWEST_SEAT} and {HIGHEST_SEAT} m. Resize it, or pick another seat."
        )
        fail(situation, row, reason)
    elif not free.any():
        fail(situation, row, f"{cannot}: it is taken. Pick another seat, or sit down later.")
    else:
        _, nearest_each = np.unique(seat[free], return_index=True)
        feet, hips = feet[free][nearest_each], hips[free][nearest_each]
        spots = Spots(feet, crowding(situation, row, feet))
        no_way_up = f"{cannot}: there is no way up to it. Move it to the floor."
        if (yield from go_or_fail(situation, row, spots, no_way_up)):
            interactions.aim[row] = hips[flat_distance(feet, situation.errands.mark[row]).argmin()]


def _is_carried(situation: Situation, interactions: Interactions, row: int) -> bool:
    """Whether someone is holding the seat, which fails the order."""
    holders = np.flatnonzero(interactions.holds == target_of(situation, row))
    if len(holders):
        seat, holder = situation.target_name(row), situation.name(holders[0])
        fail(situation, row, f"cannot sit on {seat}: {holder} is holding it. Put it down first.")
    return len(holders) > 0


def sit_down(situation: Situation, interactions: Interactions, row: int) -> None:
    if _is_carried(situation, interactions, row):
        return
    clip_set = situation.stage.character_at(row).clip_set
    interactions.occupy(situation, row, steps_to(clip_set, SIT_DOWN))
    interactions.seated[row], interactions.seat[row] = True, target_of(situation, row)
    interactions.hips[row], interactions.done_at[row] = (
        interactions.aim[row],
        interactions.busy_until[row],
    )
    if stay := situation.orders["stay"][row]:
        interactions.rises_at[row] = interactions.busy_until[row] + round(stay * STEPS_PER_SECOND)
        interactions.done_at[row] = interactions.rises_at[row] + steps_to(clip_set, STAND_UP)
    interactions.sittings.append(Sitting(row, as_point(interactions.aim[row]), situation.step))
    situation.record(row, Happened.SAT_DOWN)


def stand_up(situation: Situation, interactions: Interactions, row: int) -> None:
    interactions.occupy(
        situation, row, steps_to(situation.stage.character_at(row).clip_set, STAND_UP)
    )
    interactions.seated[row], interactions.rises_at[row] = False, np.inf
    sittings = interactions.sittings
    last = max(number for number, sitting in enumerate(sittings) if sitting.character == row)
    sittings[last] = sittings[last]._replace(rises=situation.step)
    situation.events.append(Event(situation.now, row, Happened.STOOD_UP, ""))
