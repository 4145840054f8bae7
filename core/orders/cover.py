"""Keeping something solid between oneself and a threat. Cover is hugged as if it were round.

Each weighs both ways round every piece within range, by how late it would be at the worst point
of the way. Nothing is remembered: the time that turning takes is what holds it to its choice.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..navigation.pacing import stopping_speed
from ..world.arrays import (
    Floats,
    Ints,
    Mask,
    angle_of,
    best_of_runs,
    direction_of,
    dot,
    length,
    shortest_turn,
    unit,
    unit_and_length,
)
from ..world.pairs import pairs_between
from ..world.stage import CHEST_LEVEL, Shape, Stage
from .view import View

USUAL_RANGE = 4.0  # seconds at its top speed
WIDEST = 1 / 3  # of the range; anything wider is no quicker to get round than to run from
BERTH = 1.5  # girths from the cover to the ring that it keeps to
STRIDE = np.radians(35)  # how far round the ring it aims
FURTHER = np.radians(45)  # beyond where it joins the ring, where it must still be in time
IN_FRONT = np.radians(200)  # a way round that is longer than this passes the threat
IN_THE_LEE = np.radians(25)
CLOSE_BY = 1.5  # times the ring
FORESIGHT = 0.3  # seconds
HASTE = 0.25  # what each second of the whole way adds to its peril
COMPANY = 0.3  # the seconds of peril that each who is there already adds
OPEN_GROUND = 1.5  # the seconds of peril in leaving one piece for another
_SOLIDS: WeakKeyDictionary[Stage, Ints] = WeakKeyDictionary()


class WayToCover(NamedTuple):
    """For each of some rows."""

    point: Floats
    """The next one to make for, at its own height."""
    most_speed: Floats
    """At which it would not run past the lee."""
    is_found: Mask
    is_sheltered: Mask


class _Options(NamedTuple):
    """Pairs of one who hides and a piece of cover, with each one's pairs together."""

    who: Ints
    middle: Floats
    ring: Floats
    company: Ints


def way_to_cover(view: View, rows: Ints, threats: Ints, within: Floats) -> WayToCover:
    """`threats` are entities. `within` is how far each looks for cover, or zero for the usual."""
    bodies, things = view.bodies, view.things
    within = np.where(within > 0, within, USUAL_RANGE * bodies.top_speed[rows])
    who, middle, ring, company = _options(view, rows, within)
    row, threat = rows[who], threats[who]
    here, speed = bodies.position[row, :2], bodies.top_speed[row]
    danger = (things.position[threat] + FORESIGHT * things.velocity[threat])[:, :2]
    its_speed = np.maximum(length(things.velocity[threat]), speed)

    outward, apart = unit_and_length(here - middle)
    bearing = angle_of(outward)
    to_lee = angle_of(middle - danger) - bearing
    side = np.array([[1], [-1]])
    sweep = side * to_lee % (2 * np.pi)
    tangent = np.arccos(ring / np.maximum(apart, ring))
    joining = np.minimum(np.maximum(tangent, STRIDE), sweep)

    def on_ring(angle: Floats) -> Floats:
        return middle + ring[:, None] * direction_of(bearing + side * angle)

    entry = on_ring(joining)
    ahead = dot(unit(entry - here), direction_of(bodies.heading[row]))
    joins_at = np.pi / bodies.turn_rate[row] * (1 - ahead) / 2 + length(entry - here) / speed

    def lateness(angle: Floats) -> Floats:
        its_time = length(on_ring(angle) - danger) / its_speed
        return joins_at + ring * (angle - joining) / speed - its_time

    peril = np.maximum(lateness(joining), lateness(np.minimum(joining + FURTHER, sweep)))
    passing = lateness(np.maximum(sweep - np.pi, joining))
    peril = np.where(sweep > IN_FRONT, np.maximum(peril, passing), peril)
    peril += HASTE * (joins_at + ring * (sweep - joining) / speed)
    is_there = apart < CLOSE_BY * ring
    peril += COMPANY * (company - is_there) + OPEN_GROUND * ~is_there
    is_sheltered = is_there & (np.abs(shortest_turn(to_lee)) < IN_THE_LEE)

    best = best_of_runs(who, np.where(is_sheltered, np.inf, -peril.min(axis=0)))
    chosen = peril.argmin(axis=0)[best], best
    left = (length(entry - here) + ring * (sweep - joining))[chosen]
    lee_speed = length(things.velocity[threat]) * ring / np.maximum(length(danger - middle), ring)
    flags = np.zeros((2, len(rows)), dtype=bool)
    way = WayToCover(view.navigation.centre(rows), np.full(len(rows), np.inf), *flags)
    way.point[who[best], :2] = entry[chosen]
    way.most_speed[who[best]] = stopping_speed(bodies, row[best], left) + lee_speed[best]
    way.is_found[who[best]], way.is_sheltered[who[best]] = True, is_sheltered[best]
    return way


def _options(view: View, rows: Ints, within: Floats) -> _Options:
    """Cover is wider than the one who hides, and stands from below its chest to above."""
    things, bodies = view.things, view.bodies
    solids = _solids(view.stage)
    solids = solids[things.present[solids] & (things.radius[solids] < WIDEST * within.max())]
    here, girth = bodies.position[rows], view.navigation.girth(rows)
    who, which = pairs_between(here, things.position[solids], float(within.max()))
    cover = solids[which]
    base, radius = things.position[cover], things.radius[cover]
    apart, ring = length((base - here[who])[:, :2]), radius + BERTH * girth[who]
    chest = (here[:, 2] + CHEST_LEVEL * bodies.height[rows])[who] - base[:, 2]
    fits = (apart < within[who]) & (radius > girth[who]) & (radius < WIDEST * within[who])
    fits &= (chest > 0) & (chest < things.height[cover])
    company = np.bincount(which[fits & (apart < CLOSE_BY * ring)], minlength=len(solids))
    return _Options(who[fits], base[fits, :2], ring[fits], company[which[fits]])


def _solids(stage: Stage) -> Ints:
    """The entities that are pieces of the set."""
    if stage not in _SOLIDS:
        parts = {part.name for part in stage.scenery.parts}
        is_solid = [each.shape == Shape.SOLID and each.name in parts for each in stage.targets]
        _SOLIDS[stage] = len(stage.casting) + np.flatnonzero(is_solid)
    return _SOLIDS[stage]
