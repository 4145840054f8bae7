"""Where a prop can be put down: on a top, in a container, or on the floor."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import UP, Floats, Mask, direction_of, flat_distance, shifted
from ...world.stage import Shape, Target
from ..order import HOME, Verb
from ..view import Situation
from .approach import GRAZE, in_view, length_ahead
from .furniture import floors_in, tops_for
from .hands import prop_to_use
from .state import Interactions, fail, target_of

BEFORE_THE_FEET = 0.1  # of the height, beyond the body
WAYS_TO_TURN = np.radians([0, -45, 45, -90, 90, -135, 135, 180])
MOST_PLACES_TRIED = 12


def has_a_point(situation: Situation, row: int) -> bool:
    """An order with a distance means its prop to go by the point that came with it."""
    return bool(situation.orders["distance"][row] > 0 and situation.orders.focus[row] >= 0)


def where_in_words(situation: Situation, row: int) -> str:
    return "there" if target_of(situation, row) == HOME else f"at {situation.target_name(row)}"


def is_solid(situation: Situation, index: int) -> bool:
    solid_shapes = (Shape.SOLID, Shape.CHARACTER)
    return index != HOME and situation.stage.targets[index].shape in solid_shapes


def choose_floor(situation: Situation, interactions: Interactions, row: int, prop: Target) -> None:
    """Before its feet, or else the nearest way round that the floor is free."""
    bodies = situation.bodies
    here, height = bodies.position[row], bodies.height[row]
    distance = length_ahead(situation, row) + prop.radius + BEFORE_THE_FEET * height
    directions = direction_of(bodies.heading[row] + WAYS_TO_TURN)
    profiles = np.full(len(directions), bodies.profile[row])
    places, clearance = situation.surface.settle(profiles, shifted(here, directions * distance))
    free = (clearance >= min(prop.radius, bodies.radius[row])) & (clearance > 0)
    free &= in_view(situation, row, np.broadcast_to(here, places.shape), places)
    free &= are_vacant(situation, interactions, row, prop, places)
    if not free.any():
        reason = f'has no room to put "{prop.name}" down where it stands. Say where to put it.'
        fail(situation, row, reason)
        return
    interactions.aim[row] = places[free.argmax()]
    situation.stand(np.array([row]))


def places_for(situation: Situation, interactions: Interactions, row: int) -> Floats:
    """Some points of the order's target where the prop could stand, the nearest first."""
    index, wanted = target_of(situation, row), situation.errands.home[row]
    prop = situation.stage.targets[prop_to_use(situation, interactions, row)]
    if index == HOME:
        return wanted[None].copy()
    target, base = situation.stage.targets[index], situation.base_of(index)
    if not is_solid(situation, index):
        return base[None]
    goes_in = situation.orders.verb[row] == Verb.PUT_IN
    places = (floors_in if goes_in else tops_for)(target, prop.radius) + (base - target.position)
    free = are_vacant(situation, interactions, row, prop, places)
    if goes_in and not len(places):  # a block that stands for a container
        return (base + UP * max(target.height / 2 - prop.height, 0))[None]
    if not goes_in:
        tree, above = situation.surface.solids.tree, places + UP * (prop.height + GRAZE)
        free &= tree.first_hits(above, places + UP * GRAZE)[1] >= 1
    if free.any() or not goes_in:
        places = places[free]
    near = wanted if has_a_point(situation, row) else interactions.whereabouts(situation)[row]
    places = places[np.argsort(flat_distance(places, near))]
    return places[:: max(len(places) // MOST_PLACES_TRIED, 1)]


def let_go_at(situation: Situation, row: int, place: Floats) -> Floats:
    """What goes into a box is dropped from its mouth. A cupboard is reached into."""
    if situation.orders.verb[row] != Verb.PUT_IN:
        return place
    index = target_of(situation, row)
    target, base = situation.stage.targets[index], situation.base_of(index)
    mouth = np.append(place[:2], base[2] + target.height + GRAZE)
    start, end = np.array([mouth, place + UP * GRAZE])[:, None] - (base - target.position)
    surfaces = np.unique(target.footprint.hits(start, end)[2].round(4))
    has_a_roof = len(surfaces) > 0 and len(floors_in(target, 0)) > 0
    return place if has_a_roof else mouth


def are_vacant(
    situation: Situation, interactions: Interactions, row: int, prop: Target, places: Floats
) -> Mask:
    """Whether each place is clear of the props that are standing about."""
    vacant, things = np.ones(len(places), dtype=bool), situation.things
    for index, other in enumerate(situation.stage.targets):
        if not other.is_prop or index in interactions.doors or index == target_of(situation, row):
            continue
        base = situation.base_of(index)
        level = np.abs(places[:, 2] - base[2]) < min(prop.height, other.height) / 2 + GRAZE
        taken = level & (flat_distance(places, base) <= prop.radius + other.radius)
        is_there = taken.any() and things.present[things.first_target + index]
        if is_there and interactions.holder_of(index) == NOTHING:
            vacant &= ~taken
    return vacant
