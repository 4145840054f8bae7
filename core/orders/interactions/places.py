"""Where a prop can be put down: on a top, in a container, or on the floor."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import UP, Floats, Mask, direction_of, flat_distance, shifted
from ...world.stage import Shape, Target
from ..finishing import fail
from ..order import HOME
from ..view import View
from .approach import GRAZE, in_view, length_ahead, stay
from .furniture import floors_in, tops_for
from .hands import prop_to_use
from .interaction import target_of

BEFORE_THE_FEET = 0.1  # of the height, beyond the body
WAYS_TO_TURN = np.radians([0, -45, 45, -90, 90, -135, 135, 180])
MOST_PLACES_TRIED = 12


def where_in_words(view: View, row: int) -> str:
    return "there" if view.orders.about[row] == NOTHING else f"at {view.target_name(row)}"


def is_solid(view: View, index: int) -> bool:
    return index != HOME and view.stage.targets[index].shape == Shape.SOLID


def choose_floor(view: View, row: int, prop: Target) -> None:
    """Before its feet, or else the nearest way round that the floor is free."""
    bodies = view.bodies
    here, height = bodies.position[row], bodies.height[row]
    distance = length_ahead(view, row) + prop.radius + BEFORE_THE_FEET * height
    directions = direction_of(bodies.heading[row] + WAYS_TO_TURN)
    profiles = np.full(len(directions), bodies.profile[row])
    places, clearance = view.surface.settle(profiles, shifted(here, directions * distance))
    free = (clearance >= min(prop.radius, bodies.radius[row])) & (clearance > 0)
    free &= in_view(view, row, np.broadcast_to(here, places.shape), places)
    free &= are_vacant(view, row, prop, places)
    if not free.any():
        reason = f'has no room to put "{prop.name}" down where it stands. Say where to put it.'
        fail(view, row, reason)
        return
    stay(view, row, places[free.argmax()])


def places_for(view: View, row: int, goes_in: bool) -> Floats:
    """Some points of the order's target where the prop could stand, the nearest first."""
    index, wanted = target_of(view, row), view.orders.point[row]
    prop = view.stage.targets[prop_to_use(view, row)]
    if index == HOME:  # nothing can be put on a character
        return wanted[None][: int(view.orders.about[row] == NOTHING)].copy()
    target, base = view.stage.targets[index], view.things.base_of(index)
    if not is_solid(view, index):
        return base[None]
    places = view.things.placed(index, (floors_in if goes_in else tops_for)(target, prop.radius))
    free = are_vacant(view, row, prop, places)
    if goes_in and not len(places):  # a block that stands for a container
        return (base + UP * max(target.height / 2 - prop.height, 0))[None]
    if not goes_in:
        tree, above = view.surface.solids.tree, places + UP * (prop.height + GRAZE)
        free &= tree.first_hits(above, places + UP * GRAZE)[1] >= 1
    if free.any() or not goes_in:
        places = places[free]
    near = wanted if view.orders[row].by_point else view.interactions.whereabouts(view.bodies)[row]
    places = places[np.argsort(flat_distance(places, near))]
    return places[:: max(len(places) // MOST_PLACES_TRIED, 1)]


def let_go_at(view: View, row: int, place: Floats) -> Floats:
    """What goes into a box is dropped from its mouth. A cupboard is reached into."""
    index = target_of(view, row)
    target, base = view.stage.targets[index], view.things.base_of(index)
    mouth = np.append(place[:2], base[2] + target.height + GRAZE)
    start, end = np.array([mouth, place + UP * GRAZE])[:, None] - (base - target.position)
    surfaces = np.unique(target.footprint.hits(start, end)[2].round(4))
    has_a_roof = len(surfaces) > 0 and len(floors_in(target, 0)) > 0
    return place if has_a_roof else mouth


def are_vacant(view: View, row: int, prop: Target, places: Floats) -> Mask:
    """Whether each place is clear of the props that are standing about."""
    vacant, things = np.ones(len(places), dtype=bool), view.things
    for index, other in enumerate(view.stage.targets):
        if not other.is_prop or index in view.interactions.doors or index == target_of(view, row):
            continue
        base = view.things.base_of(index)
        level = np.abs(places[:, 2] - base[2]) < min(prop.height, other.height) / 2 + GRAZE
        taken = level & (flat_distance(places, base) <= prop.radius + other.radius)
        is_there = taken.any() and things.present[things.first_target + index]
        is_there = is_there and view.interactions.tray_under(index) == NOTHING
        if is_there and view.interactions.holder_of(index) == NOTHING:
            vacant &= ~taken
    return vacant
