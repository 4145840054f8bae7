"""How far it is on foot between a walker, the stops and its goal, over ground that stands still."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from ...nav.flood import flood
from ...nav.ground import COSTS
from ...nav.router import Walker
from ...nav.transit.ladders import Ladder
from ...nav.transit.timetable import Journey, Timetable
from ...nav.wayfinder import Wayfinder
from ...world.arrays import Floats, Mask, flat_distance
from ...world.berths import ASHORE
from ...world.escalators import Escalator
from ...world.ground import Going
from ...world.work import Work
from ..view import View

WITHIN_REACH = (1.0, 1.9, 0.5)  # metres from a floor to a thing: across, up, and down
WIDEST_ON_AN_ESCALATOR = 0.45  # metres of radius


def journey_of(
    view: View, timetable: Timetable, row: int, goal: Floats, reach: float, goals_deck: int
) -> Work[Journey]:
    bodies, surface = view.bodies, view.surface
    profile = replace(surface.profiles[bodies.profile[row]], sees_movers=False)
    finder = view.wayfinders[Walker(surface.number_of(profile), float(bodies.route_radius[row]))]
    stops = np.array([stop.point for stop in timetable.stops]).reshape(-1, 3)
    here, deck = bodies.position[row], int(bodies.deck[row])
    ashore = [point for point, own in ((here, deck), (goal, goals_deck)) if own == ASHORE]
    metres = np.full((len(stops) + 1, len(stops) + 1), np.inf)
    if len(stops):
        yield from finder.cover(np.vstack([stops, *ashore]))
        starts = [_blocks_by(finder, point, 0.0)[0] for point in (*stops, here)]
        for number, point in enumerate((*stops, *[goal] * (goals_deck == ASHORE))):
            metres[:, number] = (yield from _metres_to(finder, point, reach * (point is goal)))[
                starts
            ]
    elif deck == goals_deck:
        metres[:] = 0
    seconds = metres / (view.navigation.aims.asked_speed[row] or bodies.speed[row])
    ways: list[type] = [int]
    ways += [Ladder] * bool(bodies.is_person[row] or not view.stage.character_at(row).clip_set)
    ways += [Escalator] * bool(bodies.radius[row] < WIDEST_ON_AN_ESCALATOR)
    walks = seconds[-1, :-1], seconds[:-1, :-1], seconds[:-1, -1], float(seconds[-1, -1])
    return Journey(*walks, deck, goals_deck, tuple(ways))


def _metres_to(finder: Wayfinder, point: Floats, reach: float) -> Work[Floats]:
    """By block."""
    blocks = np.array(_blocks_by(finder, point, reach))
    if blocks[0] == len(finder.lattice):
        return np.full(len(finder.lattice) + 1, np.inf)
    key: Hashable = "transit", blocks.tobytes()
    if (slot := finder.fields.slot_of(key)) < 0:
        slot = yield from finder.fields.add(key, blocks)
        if (is_forbidden := _is_forbidden(finder)).any():
            # A field leads over forbidden ground at a price, but nobody will walk there.
            lattice, lawful = finder.lattice, np.full_like(finder.fields.metres[slot], np.inf)
            is_cut = np.append(is_forbidden, True)[lattice.neighbours]
            neighbours = np.where(is_cut, len(lattice), lattice.neighbours)
            lawful[blocks] = 0
            yield from flood(lawful, neighbours, np.full(len(lattice), lattice.size), lattice.size)
            finder.fields.metres[slot, np.isinf(lawful)] = np.inf
    return np.asarray(finder.fields.metres[slot])


def _is_forbidden(finder: Wayfinder) -> Mask:
    """By block, and for good."""
    return finder.costs >= COSTS[Going.FORBIDDEN]


def _blocks_by(finder: Wayfinder, point: Floats, reach: float) -> list[int]:
    """The one that a point is on, or else those from which it can be reached, the nearest first."""
    lattice = finder.lattice
    if not finder.covers(point[None])[0]:
        return [len(lattice)]
    own, is_forbidden = int(finder.blocks_at(point[None])[0]), _is_forbidden(finder)
    if not reach and own < len(lattice) and not is_forbidden[own]:
        return [own]
    gaps, rise = flat_distance(lattice.middle, point), point[2] - lattice.middle[:, 2]
    near = np.flatnonzero(
        (gaps < reach + WITHIN_REACH[0]) & (rise < WITHIN_REACH[1]) & (-rise < WITHIN_REACH[2])
    )
    near = near[~is_forbidden[near]]
    return near[np.argsort(gaps[near], kind="stable")].tolist() or [len(lattice)]
