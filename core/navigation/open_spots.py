"""Spots all round a body that it can go straight to, for a verb or a navigator to choose from."""

from collections.abc import Iterator

import numpy as np

from ..motion.bodies import Bodies
from ..motion.flight.fliers import forward_of
from ..motion.styles.footwork import open_stretches
from ..nav.air.airspace import NO_PART
from ..world.arrays import (
    Floats,
    Ints,
    dot,
    flat_distance,
    length,
    limit_length,
    unit,
    unit_and_length,
)
from ..world.chance import draw
from ..world.pairs import pairs_between
from .state import Navigation

WALKING_OPTIONS, FLYING_OPTIONS = 10, 8
STROLL_SECONDS = (2.0, 5.0)  # the shortest and the longest stretch on foot
FLIGHT_SECONDS = 2.5
STEEPEST = 0.45  # radians
WALL_BERTH = 2.0  # times its reach, that a flier stops short of a wall
BAD_GROUND = 0.5  # the appeal that each unit of distaste takes away
CROWDING = 1.0  # the appeal that heading into a jam loses, for one who is getting nowhere
CROWDING_RANGE = 7.0  # radii
WHIM = 0.3  # the appeal that chance adds, aloft


def open_spots(nav: Navigation, rows: Ints, span: Floats) -> Iterator[tuple[Ints, Floats, Floats]]:
    """For the walkers and then the fliers: which of the rows, their spots, and each one's appeal.

    Appeal is from about 0 to 1. `span` is how far a flier's stretch may be.
    """
    bodies, aloft = nav.bodies, nav.bodies.aloft[rows]
    if len(mine := np.flatnonzero(~aloft)):
        yield mine, *_on_foot(nav, rows[mine])
    if len(mine := np.flatnonzero(aloft)):
        fliers = rows[mine]
        stretch = np.minimum(FLIGHT_SECONDS * bodies.speed[fliers], span[mine])
        spots, ways = spots_aloft(nav, fliers, stretch)
        ahead = forward_of(bodies.heading[fliers], np.zeros(len(fliers)))[:, None]
        openness = length(spots - nav.centre(fliers)[:, None]) / stretch[:, None]
        whim = draw(nav.stage.seed, bodies.identity[fliers], "whim", FLYING_OPTIONS, nav.step)
        yield mine, spots, (openness + dot(ways, ahead) / 4) * 2 / 3 + WHIM * whim


def _on_foot(nav: Navigation, rows: Ints) -> tuple[Floats, Floats]:
    bodies, ground = nav.bodies, nav.wayfinders.ground
    chances = draw(nav.stage.seed, bodies.identity[rows], "wander", 2 * WALKING_OPTIONS, nav.step)
    swing, far = np.split(chances, 2, axis=1)
    turns = ((np.arange(WALKING_OPTIONS) + swing) / WALKING_OPTIONS * 2 - 1) * np.pi
    stretch = bodies.speed[rows, None] * np.interp(far, (0, 1), STROLL_SECONDS)
    spots = open_stretches(bodies, nav.surface, rows, turns, stretch)
    openness = flat_distance(spots, bodies.position[rows, None]) / stretch
    appeal = openness * (2 + np.cos(turns)) / 3 * (1 + far) / 2
    # Without this, those who are held up keep heading into whatever holds them, and it grows.
    ways = unit((spots - bodies.position[rows, None])[..., :2])
    held_up = 1 - np.clip(bodies.headway[rows, None], 0, 1)
    appeal -= CROWDING * held_up * dot(ways, _density_gradient(bodies, rows)[:, None])
    if ground:
        appeal -= BAD_GROUND * ground.distaste(bodies.profile[rows], bodies.position[rows], spots)
    return spots, appeal


def _density_gradient(bodies: Bodies, rows: Ints) -> Floats:
    """Towards where more people are near each, and no longer than 1."""
    others = np.flatnonzero(bodies.present & ~bodies.aloft)
    here, there = bodies.position[rows], bodies.position.take(others, axis=0)
    reach = CROWDING_RANGE * bodies.radius[rows]
    me, other = pairs_between(here, there, reach.max())
    toward, distance = unit_and_length(there[other] - here[me])
    pull = toward[:, :2] * np.maximum(1 - distance / reach[me], 0)[:, None]
    return limit_length(np.column_stack([np.bincount(me, axis, len(rows)) for axis in pull.T]), 1)


def spots_aloft(nav: Navigation, rows: Ints, stretch: Floats) -> tuple[Floats, Floats]:
    """By row and option: a spot, and the direction to it."""
    assert nav.air is not None
    fliers, options = nav.air.fliers, FLYING_OPTIONS
    chance = draw(nav.stage.seed, nav.bodies.identity[rows], "roam", 2 * options, nav.step)
    heading = (np.arange(options) + chance[:, :options]) * 2 * np.pi / options
    # One that has only just left the ground can only go up.
    pitch = STEEPEST * np.where(fliers.spread[rows, None] < 1, 1, 2 * chance[:, options:] - 1)
    ways, each = forward_of(heading.ravel(), pitch.ravel()), np.repeat(rows, options)
    starts, far = nav.centre(each), np.repeat(stretch, options)
    met = nav.air.skies.cast(each, starts, starts + ways * far[:, None], fliers.girth[each] / 2)
    short = np.maximum(dot(met.point - starts, ways) - WALL_BERTH * fliers.reach[each], 0)
    spots = starts + ways * np.where(met.part == NO_PART, far, short)[:, None]
    return spots.reshape(len(rows), options, 3), ways.reshape(len(rows), options, 3)
