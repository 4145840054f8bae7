"""Sitting down and standing up. The feet stay before the seat, where the others see the body."""

import numpy as np

from ...world.arrays import flat_distance, shifted
from ...world.business import SIT_DOWN, STAND_UP, Sitting, as_point, steps_to
from ...world.stage import STEPS_PER_SECOND
from ...world.take import Event, Happened
from ...world.work import Work
from ..orders import HOME, Verb
from ..situation import Situation
from .approach import ELBOW_ROOM, Spots, crowding, go_or_fail, length_ahead
from .furniture import SITTING_WIDTH, seats_on
from .state import Business, fail, target_of

LOWEST_SEAT, HIGHEST_SEAT = 0.15, 0.9  # metres
STEPS_BACK = np.array([0.03, 0.08, 0.14, 0.2])  # metres from the seat, for legs that stick out
TAKEN_WITHIN = 0.75 * SITTING_WIDTH


def go_to_sit(situation: Situation, business: Business, row: int) -> Work[None]:
    index, cannot = target_of(situation, row), f"cannot sit on {situation.target_name(row)}"
    seats = None if index == HOME else seats_on(situation.stage.targets[index])
    if seats is None:
        fail(situation, row, f"{cannot}: it has no seat. Pick a chair, a bench or a box.")
        return
    if _is_carried(situation, business, row):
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
    claimed = business.seated | (business.approaching & situation.orders.running(Verb.SIT))
    claimed[row] = False
    taken = np.where(business.seated[:, None], business.hips, business.aim)[claimed]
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
            business.aim[row] = hips[flat_distance(feet, situation.errands.mark[row]).argmin()]


def _is_carried(situation: Situation, business: Business, row: int) -> bool:
    """Whether someone is holding the seat, which fails the order."""
    holders = np.flatnonzero(business.holds == target_of(situation, row))
    if len(holders):
        seat, holder = situation.target_name(row), situation.name(holders[0])
        fail(situation, row, f"cannot sit on {seat}: {holder} is holding it. Put it down first.")
    return len(holders) > 0


def sit_down(situation: Situation, business: Business, row: int) -> None:
    if _is_carried(situation, business, row):
        return
    repertoire = situation.stage.character_at(row).repertoire
    business.occupy(situation, row, steps_to(repertoire, SIT_DOWN))
    business.seated[row], business.seat[row] = True, target_of(situation, row)
    business.hips[row], business.done_at[row] = business.aim[row], business.busy_until[row]
    if stay := situation.orders["stay"][row]:
        business.rises_at[row] = business.busy_until[row] + round(stay * STEPS_PER_SECOND)
        business.done_at[row] = business.rises_at[row] + steps_to(repertoire, STAND_UP)
    business.sittings.append(Sitting(row, as_point(business.aim[row]), situation.step))
    situation.record(row, Happened.SAT_DOWN)


def stand_up(situation: Situation, business: Business, row: int) -> None:
    business.occupy(
        situation, row, steps_to(situation.stage.character_at(row).repertoire, STAND_UP)
    )
    business.seated[row], business.rises_at[row] = False, np.inf
    sittings = business.sittings
    last = max(number for number, sitting in enumerate(sittings) if sitting.character == row)
    sittings[last] = sittings[last]._replace(rises=situation.step)
    situation.events.append(Event(situation.now, row, Happened.STOOD_UP, ""))
