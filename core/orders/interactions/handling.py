"""Picking up, putting down and giving: where to go for each, and what happens on arrival."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import (
    Floats,
    direction_of,
    dot,
    length,
    unit_and_length,
)
from ...world.interactions import Handover, Manner, Use, as_point
from ...world.messages import Level
from ...world.stage import GRAVITY, STEP, STEPS_PER_SECOND, Target
from ...world.take import Event, Happened
from ...world.work import Work
from ..order import HOME, Verb
from ..view import Situation
from .approach import (
    ELBOW_ROOM,
    GRAZE,
    LEAST_LEEWAY,
    Spots,
    go_or_fail,
    length_ahead,
    spots_round,
    spots_to_handle,
)
from .hands import lacks_prop, named_prop, prop_to_use, stow, unstow
from .places import (
    are_vacant,
    choose_floor,
    has_a_point,
    is_solid,
    let_go_at,
    places_for,
    where_in_words,
)
from .state import Interactions, fail, target_of

REACH_TIME, STOOP_TIME = 0.7, 1.1  # seconds, at hand height and at the floor
HAND_HEIGHT, CHIN = 0.6, 0.8  # of the height
MEETING_DISTANCE = 0.25  # of the two heights together
FACING_A_SEAT = 0.5  # cosine


def go_to_pick_up(situation: Situation, interactions: Interactions, row: int) -> Work[None]:
    if _may_pick_up(situation, interactions, row):
        index = target_of(situation, row)
        prop, base = situation.stage.targets[index], situation.base_of(index)
        interactions.aim[row] = base
        complaint = (
            f'cannot pick up "{prop.name}": it is out of reach. Move it lower or nearer an edge, '
            "or clear the floor beside it."
        )
        spots = spots_to_handle(situation, row, base, prop)
        if not len(spots.points) and index in interactions.dropped_from:
            spots = spots_to_handle(situation, row, interactions.dropped_from[index], prop)
        yield from go_or_fail(situation, row, spots, complaint)


def pick_up(situation: Situation, interactions: Interactions, row: int) -> None:
    index = target_of(situation, row)
    base = situation.base_of(index)
    let_go_by = max(
        (h.step + h.reach for h in interactions.handovers if h.prop == index), default=0
    )
    # If someone has moved it meanwhile, or is still setting it down, the order is begun again.
    is_there = np.allclose(base, interactions.aim[row]) and situation.step >= let_go_by
    if _may_pick_up(situation, interactions, row) and is_there:
        hand_over(situation, interactions, index, None, row, base)


def go_to_put_down(situation: Situation, interactions: Interactions, row: int) -> Work[None]:
    if lacks_prop(situation, interactions, row, "put down"):
        return
    prop = situation.stage.targets[prop_to_use(situation, interactions, row)]
    if target_of(situation, row) == HOME and not has_a_point(situation, row):
        choose_floor(situation, interactions, row, prop)
        return
    cannot = f'cannot put "{prop.name}" down {where_in_words(situation, row)}'
    places = places_for(situation, interactions, row)
    if not len(places):
        fail(situation, row, f"{cannot}: it has no free, level top. Aim at an empty instead.")
        return
    choices = []
    for place in places:
        spots = spots_to_handle(situation, row, let_go_at(situation, row, place), prop)
        lowest = spots.points[:, 2].min(initial=np.inf)
        choices.append((round(lowest, 1), place, spots))
        if abs(lowest - situation.bodies.position[row, 2]) < GRAZE:
            break
        yield None
    # A place that can be reached from the floor beats one that needs a climb onto the table.
    _, interactions.aim[row], spots = min(choices, key=lambda choice: choice[0])
    complaint = f"{cannot}: it is out of reach. Move it lower, or clear the floor beside it."
    yield from go_or_fail(situation, row, spots, complaint)


def put_down(situation: Situation, interactions: Interactions, row: int) -> None:
    index, base = prop_to_use(situation, interactions, row), interactions.aim[row].copy()
    prop = situation.stage.targets[index]
    on_a_top = is_solid(situation, target_of(situation, row))
    is_vacant = situation.orders.verb[row] == Verb.PUT_IN
    is_vacant |= are_vacant(situation, interactions, row, prop, base[None])[0]
    if on_a_top and not is_vacant:
        return  # the order is begun again, and finds another place
    if not is_vacant:
        text = f'{situation.name(row)} puts "{prop.name}" down on another prop. Aim it elsewhere.'
        situation.say(("heap", index), Level.WARNING, row, text)
    mouth = let_go_at(situation, row, base)
    step = hand_over(situation, interactions, index, row, None, mouth)
    if mouth[2] > base[2]:
        steps = round(np.sqrt(2 * (mouth[2] - base[2]) / GRAVITY) * STEPS_PER_SECOND) + 1
        situation.uses.append(Use(row, Manner.FALL, step, step + steps, index, as_point(base)))
        situation.displaced[index], interactions.dropped_from[index] = base - prop.position, mouth


def go_to_give(situation: Situation, interactions: Interactions, row: int) -> Work[None]:
    bodies, targets = situation.bodies, situation.stage.targets
    other = targets[target_of(situation, row)].character
    if lacks_prop(situation, interactions, row, "give"):
        return
    prop = targets[prop_to_use(situation, interactions, row)]
    cannot = f'cannot give "{prop.name}" to {situation.target_name(row)}'
    if other < 0:
        fail(situation, row, f"{cannot}, which is not a character. Use Put Down instead.")
        return
    interactions.aim[row] = there = interactions.whereabouts(situation)[other]
    spots = spots_to_meet(situation, row, other, there, prop)
    if interactions.seated[other]:
        offsets = (spots.points - there)[:, :2]
        before = dot(offsets, direction_of(bodies.heading[other])) > FACING_A_SEAT * length(offsets)
        spots = Spots(spots.points[before], spots.costs[before])
    complaint = f"{cannot}: there is no room to stand there. Have them meet on open floor."
    yield from go_or_fail(situation, row, spots, complaint)


def meeting_distance(situation: Situation, pair: list[int], prop: Target) -> float:
    return float(
        max(
            MEETING_DISTANCE * situation.bodies.height[pair].sum(),
            ELBOW_ROOM * sum(length_ahead(situation, each) for each in pair) + 2 * prop.radius,
        )
    )


def spots_to_meet(situation: Situation, row: int, other: int, there: Floats, prop: Target) -> Spots:
    """Where a row can stand to pass a prop to or from another, who is at a point."""
    heights, best = situation.bodies.height, meeting_distance(situation, [row, other], prop)
    above = HAND_HEIGHT * min(heights[row], heights[other])
    furthest = best + LEAST_LEEWAY * heights[row]
    return spots_round(situation, row, there + np.array([0, 0, above]), best, furthest)


def give(situation: Situation, interactions: Interactions, row: int) -> None:
    targets, index = situation.stage.targets, prop_to_use(situation, interactions, row)
    other = targets[target_of(situation, row)].character
    if not has_full_hands(situation, interactions, row, other):
        base = meeting_point(situation, interactions, [row, other], targets[index])
        hand_over(situation, interactions, index, row, other, base)


def has_full_hands(situation: Situation, interactions: Interactions, row: int, other: int) -> bool:
    """Whether the other cannot take what a row is told to give. If so, the order fails."""
    targets, index = situation.stage.targets, prop_to_use(situation, interactions, row)
    is_full = bool(interactions.holds[other] != NOTHING and named_prop(situation, row) == NOTHING)
    if is_full:
        name = situation.name(other)
        reason = (
            f'cannot give "{targets[index].name}" to {name}, whose hands are full with '
            f'"{targets[interactions.holds[other]].name}". Have {name} put that down first.'
        )
        fail(situation, row, reason)
    return is_full


def meeting_point(
    situation: Situation, interactions: Interactions, pair: list[int], prop: Target
) -> Floats:
    """In the gap between two, and nearer the shorter, whose arms are shorter too."""
    heights, (start, end) = situation.bodies.height[pair], interactions.whereabouts(situation)[pair]
    direction, distance = unit_and_length(end - start)
    fronts = [length_ahead(situation, row) + prop.radius for row in pair]
    gap = distance - sum(fronts)
    base: Floats = start + direction * (fronts[0] + gap * heights[0] / heights.sum())
    level = min(HAND_HEIGHT * heights.mean(), CHIN * heights.min())
    base[2] += max(level - prop.height / 2, 0)
    return base


def _may_pick_up(situation: Situation, interactions: Interactions, row: int) -> bool:
    """If not, the order fails."""
    index, targets = target_of(situation, row), situation.stage.targets
    cannot = f"cannot pick up {situation.target_name(row)}"
    holder, is_named = interactions.holder_of(index), named_prop(situation, row) != NOTHING
    sitters = np.setdiff1d(np.flatnonzero(interactions.seated & (interactions.seat == index)), row)
    if index == HOME or not targets[index].is_prop:
        fail(situation, row, f"{cannot}, which is not a prop. Set its Role to Prop.")
    elif np.isfinite(situation.things.destroyed_at[situation.things.first_target + index]):
        fail(situation, row, f"{cannot}: it has been eaten. Pick it up sooner.")
    elif interactions.holds[row] != NOTHING and not is_named:
        held = targets[interactions.holds[row]].name
        reason = f'{cannot}: its hands are full with "{held}". Add a Put Down goal before this one.'
        fail(situation, row, reason)
    elif len(sitters):
        name = situation.name(sitters[0])
        fail(situation, row, f"{cannot}: {name} is sitting on it. Pick it up later.")
    elif holder != NOTHING:
        name = situation.name(holder)
        reason = f"{cannot}: {name} got it first. Have {name} give it, or put it down sooner."
        fail(situation, row, reason)
    else:
        return True
    return False


def hand_over(
    situation: Situation,
    interactions: Interactions,
    index: int,
    giver: int | None,
    taker: int | None,
    base: Floats,
    turn: float | None = None,
) -> int:
    """Settled from the moment that hands reach out, so that nothing can leave it half done.

    Returns the step at which the prop changes hands.
    """
    bodies, prop = situation.bodies, situation.stage.targets[index]
    rows = [row for row in (giver, taker) if row is not None]
    actor = rows[0]
    level = (base[2] - bodies.position[actor, 2]) / bodies.height[actor]
    reach = round(np.interp(level, [0, HAND_HEIGHT], [STOOP_TIME, REACH_TIME]) * STEPS_PER_SECOND)
    if giver is not None:
        unstow(situation, interactions, giver, index)
    if taker is not None:
        stow(situation, interactions, taker)
    for row in rows:
        interactions.occupy(situation, row, 2 * reach)
        interactions.holds[row] = index if row == taker else NOTHING
    interactions.done_at[actor] = interactions.busy_until[actor]
    step = situation.step + reach
    interactions.handovers.append(Handover(index, giver, taker, step, reach, as_point(base), turn))
    situation.displaced[index] = base - prop.position
    kind = (
        Happened.PICKED_UP
        if giver is None
        else Happened.PUT_DOWN
        if taker is None
        else Happened.GAVE
    )
    situation.events.append(Event(step * STEP, actor, kind, prop.name))
    if giver is not None and taker is not None:
        situation.events.append(Event(step * STEP, taker, Happened.WAS_GIVEN, prop.name))
    return step
