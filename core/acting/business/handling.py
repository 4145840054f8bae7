"""Picking up, putting down and giving: where to go for each, and what happens on arrival."""

import numpy as np

from ...world.arrays import (
    Floats,
    Mask,
    direction_of,
    dot,
    flat_distance,
    length,
    shifted,
    unit_and_length,
)
from ...world.business import Handover
from ...world.messages import Level
from ...world.stage import STEP, STEPS_PER_SECOND, Shape, Target
from ...world.take import Event
from ...world.work import Work
from ..orders import HOME
from ..situation import Situation
from .approach import (
    ELBOW_ROOM,
    GRAZE,
    LEAST_LEEWAY,
    Spots,
    in_view,
    length_ahead,
    set_off,
    spots_round,
    spots_to_handle,
)
from .furniture import tops_for
from .state import NOTHING, Business, fail, target_of

REACH_TIME, STOOP_TIME = 0.7, 1.1  # seconds, at hand height and at the floor
HAND_HEIGHT, CHIN = 0.6, 0.8  # of the height
MEETING_DISTANCE = 0.25  # of the two heights together
BEFORE_THE_FEET = 0.1  # of the height, beyond the body
WAYS_TO_TURN = np.radians([0, -45, 45, -90, 90, -135, 135, 180])
MOST_PLACES_TRIED = 12
FACING_A_SEAT = 0.5  # cosine


def go_to_pick_up(situation: Situation, business: Business, row: int) -> Work[None]:
    if _may_pick_up(situation, business, row):
        index = target_of(situation, row)
        prop, base = situation.stage.targets[index], _base_of(situation, index)
        business.aim[row] = base
        complaint = (
            f'cannot pick up "{prop.name}": it is out of reach. Move it lower or nearer an edge, '
            "or clear the floor beside it."
        )
        yield from _go(situation, row, spots_to_handle(situation, row, prop, base), complaint)


def pick_up(situation: Situation, business: Business, row: int) -> None:
    index = target_of(situation, row)
    base = _base_of(situation, index)
    let_go_by = max((h.step + h.reach for h in business.handovers if h.prop == index), default=0)
    # If someone has moved it meanwhile, or is still setting it down, the order is begun again.
    is_there = np.allclose(base, business.aim[row]) and situation.step >= let_go_by
    if _may_pick_up(situation, business, row) and is_there:
        _hand_over(situation, business, index, None, row, base)


def go_to_put_down(situation: Situation, business: Business, row: int) -> Work[None]:
    if business.holds[row] == NOTHING:
        fail(situation, row, "has nothing to put down. Put a Pick Up goal before this one.")
        return
    prop = situation.stage.targets[business.holds[row]]
    if target_of(situation, row) == HOME:
        _choose_floor(situation, business, row, prop)
        return
    cannot = f'cannot put "{prop.name}" down at {situation.target_name(row)}'
    places = _places_for(situation, business, row, prop)
    if not len(places):
        fail(situation, row, f"{cannot}: it has no free, level top. Aim at an empty instead.")
        return
    choices = []
    for place in places:
        spots = spots_to_handle(situation, row, prop, place)
        lowest = spots.points[:, 2].min(initial=np.inf)
        choices.append((round(lowest, 1), place, spots))
        yield None
    # A place that can be reached from the floor beats one that needs a climb onto the table.
    _, business.aim[row], spots = min(choices, key=lambda choice: choice[0])
    complaint = f"{cannot}: it is out of reach. Move it lower, or clear the floor beside it."
    yield from _go(situation, row, spots, complaint)


def put_down(situation: Situation, business: Business, row: int) -> None:
    index, base = int(business.holds[row]), business.aim[row]
    prop = situation.stage.targets[index]
    on_a_top = _is_solid(situation, target_of(situation, row))
    is_vacant = _is_vacant(situation, business, prop, base[None])[0]
    if on_a_top and not is_vacant:
        return  # the order is begun again, and finds another place
    if not is_vacant:
        text = f'{situation.name(row)} puts "{prop.name}" down on another prop. Aim it elsewhere.'
        situation.say(("heap", index), Level.WARNING, row, text)
    _hand_over(situation, business, index, row, None, base)


def go_to_give(situation: Situation, business: Business, row: int) -> Work[None]:
    bodies, targets = situation.bodies, situation.stage.targets
    other = targets[target_of(situation, row)].character
    if business.holds[row] == NOTHING:
        fail(situation, row, "has nothing to give. Put a Pick Up goal before this one.")
        return
    prop = targets[business.holds[row]]
    cannot = f'cannot give "{prop.name}" to {situation.target_name(row)}'
    if other < 0:
        fail(situation, row, f"{cannot}, which is not a character. Use Put Down instead.")
        return
    if other in situation.stage.tracks:
        fail(situation, row, f"{cannot}, whose motion is locked or keyed by hand. Pick an agent.")
        return
    business.aim[row] = there = business.whereabouts(situation)[other]
    pair = [row, other]
    best = max(
        MEETING_DISTANCE * bodies.height[pair].sum(),
        ELBOW_ROOM * sum(length_ahead(situation, each) for each in pair) + 2 * prop.radius,
    )
    above = HAND_HEIGHT * min(bodies.height[row], bodies.height[other])
    furthest = best + LEAST_LEEWAY * bodies.height[row]
    spots = spots_round(situation, row, there + np.array([0, 0, above]), best, furthest)
    if business.seated[other]:
        offsets = (spots.points - there)[:, :2]
        before = dot(offsets, direction_of(bodies.heading[other])) > FACING_A_SEAT * length(offsets)
        spots = Spots(spots.points[before], spots.costs[before])
    complaint = f"{cannot}: there is no room to stand there. Have them meet on open floor."
    yield from _go(situation, row, spots, complaint)


def give(situation: Situation, business: Business, row: int) -> None:
    targets, index = situation.stage.targets, int(business.holds[row])
    other = targets[target_of(situation, row)].character
    if business.holds[other] != NOTHING:
        name = situation.name(other)
        reason = (
            f'cannot give "{targets[index].name}" to {name}, whose hands are full with '
            f'"{targets[business.holds[other]].name}". Have {name} put that down first.'
        )
        fail(situation, row, reason)
        return
    base = _meeting_point(situation, business, [row, other], targets[index])
    _hand_over(situation, business, index, row, other, base)


def _meeting_point(
    situation: Situation, business: Business, pair: list[int], prop: Target
) -> Floats:
    """In the gap between two, and nearer the shorter, whose arms are shorter too."""
    heights, (start, end) = situation.bodies.height[pair], business.whereabouts(situation)[pair]
    direction, distance = unit_and_length(end - start)
    fronts = [length_ahead(situation, row) + prop.radius for row in pair]
    gap = distance - sum(fronts)
    base: Floats = start + direction * (fronts[0] + gap * heights[0] / heights.sum())
    level = min(HAND_HEIGHT * heights.mean(), CHIN * heights.min())
    base[2] += max(level - prop.height / 2, 0)
    return base


def _may_pick_up(situation: Situation, business: Business, row: int) -> bool:
    """If not, the order fails."""
    index, targets = target_of(situation, row), situation.stage.targets
    cannot = f"cannot pick up {situation.target_name(row)}"
    holders = np.flatnonzero(business.holds == index)
    sitters = np.setdiff1d(np.flatnonzero(business.seated & (business.seat == index)), row)
    if index == HOME or not targets[index].is_prop:
        fail(situation, row, f"{cannot}, which is not a prop. Pick another Target.")
    elif business.holds[row] != NOTHING:
        held = targets[business.holds[row]].name
        reason = f'{cannot}: its hands are full with "{held}". Add a Put Down goal before this one.'
        fail(situation, row, reason)
    elif len(sitters):
        name = situation.name(sitters[0])
        fail(situation, row, f"{cannot}: {name} is sitting on it. Use a later Start Frame.")
    elif len(holders):
        name = situation.name(holders[0])
        reason = (
            f"{cannot}: {name} got it first. Have {name} give it, or put it down before this "
            "goal's Start Frame."
        )
        fail(situation, row, reason)
    else:
        return True
    return False


def _go(situation: Situation, row: int, spots: Spots, complaint: str) -> Work[None]:
    going = (yield from set_off(situation, row, spots)) if len(spots.points) else None
    if not going:
        fail(situation, row, complaint if going is None else "")


def _hand_over(
    situation: Situation,
    business: Business,
    index: int,
    giver: int | None,
    taker: int | None,
    base: Floats,
) -> None:
    """Settled from the moment that hands reach out, so that nothing can leave it half done."""
    bodies, prop = situation.bodies, situation.stage.targets[index]
    rows = [row for row in (giver, taker) if row is not None]
    actor = rows[0]
    level = (base[2] - bodies.position[actor, 2]) / bodies.height[actor]
    reach = round(np.interp(level, [0, HAND_HEIGHT], [STOOP_TIME, REACH_TIME]) * STEPS_PER_SECOND)
    for row in rows:
        business.occupy(situation, row, 2 * reach)
        business.holds[row] = index if row == taker else NOTHING
    business.done_at[actor] = business.busy_until[actor]
    step = situation.step + reach
    business.handovers.append(Handover(index, giver, taker, step, reach, tuple(base.tolist())))
    situation.displaced[index] = base - prop.position
    kind = "picked up" if giver is None else "put down" if taker is None else "gave"
    situation.events.append(Event(step * STEP, actor, kind, prop.name))


def _base_of(situation: Situation, index: int) -> Floats:
    target = situation.stage.targets[index]
    start = target.position if target.track is None else target.track[situation.step]
    return start + situation.displaced.get(index, 0)


def _is_solid(situation: Situation, index: int) -> bool:
    solid_shapes = (Shape.SOLID, Shape.CHARACTER)
    return index != HOME and situation.stage.targets[index].shape in solid_shapes


def _choose_floor(situation: Situation, business: Business, row: int, prop: Target) -> None:
    """Before its feet, or else the nearest way round that the floor is free."""
    bodies = situation.bodies
    here, height = bodies.position[row], bodies.height[row]
    distance = length_ahead(situation, row) + prop.radius + BEFORE_THE_FEET * height
    directions = direction_of(bodies.heading[row] + WAYS_TO_TURN)
    profiles = np.full(len(directions), bodies.profile[row])
    places, clearance = situation.surface.settle(profiles, shifted(here, directions * distance))
    free = (clearance >= min(prop.radius, bodies.radius[row])) & (clearance > 0)
    free &= in_view(situation, row, np.broadcast_to(here, places.shape), places)
    free &= _is_vacant(situation, business, prop, places)
    if not free.any():
        reason = f'has no room to put "{prop.name}" down where it stands. Give the goal a Target.'
        fail(situation, row, reason)
        return
    business.aim[row] = places[free.argmax()]
    situation.stand(np.array([row]))


def _places_for(situation: Situation, business: Business, row: int, prop: Target) -> Floats:
    """Some points of the order's target where the prop could stand, the nearest first."""
    index = target_of(situation, row)
    target, base = situation.stage.targets[index], _base_of(situation, index)
    if not _is_solid(situation, index):
        return base[None]
    places = tops_for(target, prop.radius) + (base - target.position)
    above = places + np.array([0, 0, prop.height + GRAZE])
    _, clear = situation.surface.solids.tree.first_hits(above, places + np.array([0, 0, GRAZE]))
    places = places[(clear >= 1) & _is_vacant(situation, business, prop, places)]
    places = places[np.argsort(flat_distance(places, situation.bodies.position[row]))]
    return places[:: max(len(places) // MOST_PLACES_TRIED, 1)]


def _is_vacant(situation: Situation, business: Business, prop: Target, places: Floats) -> Mask:
    """Whether each place is clear of the props that are standing about."""
    vacant = np.ones(len(places), dtype=bool)
    for index, other in enumerate(situation.stage.targets):
        if other.is_prop and index not in business.holds:
            base = _base_of(situation, index)
            level = np.abs(places[:, 2] - base[2]) < min(prop.height, other.height) / 2 + GRAZE
            vacant &= ~level | (flat_distance(places, base) > prop.radius + other.radius)
    return vacant
