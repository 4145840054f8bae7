"""Arrival slots aloft: a place in the air for each, or a perch to land on."""

import numpy as np

from ...motion.flight.air import Air
from ...nav.air.airspace import Airspace, Layer
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, Ints, Mask, flat_distance, length, resample
from ...world.stage import Shape, Target
from ...world.triangles import normals
from ..state import Navigation

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
ROOM = 1.15  # times its reach from its middle, round a spot in the air
APART = 2.5  # times that reach, between two spots
STANDOFF = 1.5  # times that reach, from a solid that it has gone to
LOW_OVER_GROUND = 1.5  # heights: a goal no higher than this means the ground under it
PERCH_SPACING = 0.6  # radii
PERCHES_TRIED = 40  # for each bird
LEVEL = 0.7  # the upward part of a normal
MOST_FACES = 200
HEIGHT_WEIGHT = 4.0


def top_of(nav: Navigation, rows: Ints) -> Floats:
    """Where a bird's feet would be at each target: on a solid, or else at the foot of the thing."""
    things, entity = nav.things, nav.aims.target[rows]
    points = np.where(entity[:, None] == NOTHING, nav.aims.origin[rows], things.position[entity])
    solids = [t.shape == Shape.SOLID and not t.is_prop for t in nav.stage.targets]
    is_solid = np.array([*solids, False])[np.maximum(entity - things.first_target, -1)]
    points[:, 2] += things.height[entity] * is_solid
    return points


def slots_for(nav: Navigation, air: Air, rows: Ints, taken: Floats) -> tuple[Floats, Mask]:
    """A spot each for the middles of some of one kind with one target, and which are perches."""
    target = nav.target_of(rows[0])
    spots, perches = np.full((len(rows), 3), np.nan), np.zeros(len(rows), dtype=bool)
    if air.fliers.walks[rows[0]]:
        found = _perches(nav, air, rows, target, taken)
        spots[: len(found)], perches[: len(found)] = found, True
    if not perches.all():
        spots[~perches] = _in_the_air(nav, air, rows[~perches], target, taken)
    return spots, perches


def _standing_room(nav: Navigation, row: int, feet: Floats, drop: float) -> tuple[Floats, Mask]:
    """Points put on the floor near them, and which have room for a body to stand."""
    surface, bodies = nav.surface, nav.bodies
    floor = surface.floor_near(feet, drop, bodies.height[row])
    fits = ~np.isnan(floor)
    feet = np.column_stack([feet[:, :2], np.where(fits, floor, feet[:, 2])])
    profile = np.full(fits.sum(), bodies.profile[row])
    radius = np.full(fits.sum(), bodies.route_radius[row])
    if fits.any():
        feet[fits], room = surface.settle(profile, surface.keep_clear(profile, feet[fits], radius))
        fits[fits] = room >= radius - 1e-3
    return feet, fits


def _perches(nav: Navigation, air: Air, rows: Ints, target: Target | None, taken: Floats) -> Floats:
    bodies, row = nav.bodies, int(rows[0])
    [top], height, radius = top_of(nav, rows[:1]), bodies.height[row], bodies.radius[row]
    apart = APART * air.fliers.girth[rows].max()
    rank = np.arange(PERCHES_TRIED * (len(rows) + int((length(taken - top) < 20 * apart).sum())))
    rim = target.radius + radius if target and target.is_prop else 0
    out, angle = rim + PERCH_SPACING * radius * np.sqrt(rank), rank * GOLDEN_ANGLE
    tried = top + np.column_stack([out * np.cos(angle), out * np.sin(angle), 0 * out])
    drop = LOW_OVER_GROUND * height
    if target and target.shape == Shape.SOLID and not target.is_prop:
        offset = top - target.position - np.array([0, 0, target.height])
        tried = np.vstack([tried, _on_faces(target.triangles + offset, apart / 2)])
    feet, fits = _standing_room(nav, row, tried, drop)
    spots = feet[fits] + np.array([0, 0, height / 2])
    cost = flat_distance(spots, top) + HEIGHT_WEIGHT * np.abs(feet[fits, 2] - top[2])
    spots = spots[np.argsort(cost, kind="stable")]
    volume = int(air.skies.volume_of[row])
    airspace = air.skies.airspace(volume)
    fits = airspace.nearest(spots, height).distance > 0.9 * height / 2
    fits &= air.skies.contains(volume, spots)
    if not (target and target.shape == Shape.SOLID):
        eye = top + np.array([0, 0, height / 2])
        fits &= airspace.in_sight(spots, np.tile(eye, (len(spots), 1)))
    return _spaced(spots[fits], taken, apart, len(rows))


def _on_faces(triangles: Floats, spacing: float) -> Floats:
    """Points on the level faces of a solid, the highest first."""
    normal, area = normals(triangles)
    level = triangles[(np.abs(normal[:, 2]) > LEVEL) & (area > 0)]
    level = level[np.argsort(-level[:, :, 2].mean(axis=1), kind="stable")[:MOST_FACES]]
    middle = level.mean(axis=1, keepdims=True)
    spacing = max(spacing, float(np.ptp(triangles, axis=(0, 1)).max()) / MOST_FACES * len(level))
    rings = [resample(np.vstack([each, each[:1]]), spacing) for each in (level + middle) / 2]
    return np.vstack([middle[:, 0], *rings])


def _in_the_air(
    nav: Navigation, air: Air, rows: Ints, target: Target | None, taken: Floats
) -> Floats:
    volume, reach = int(air.skies.volume_of[rows[0]]), float(air.fliers.reach[rows].max())
    airspace, girth = air.skies.airspace(volume), float(air.fliers.girth[rows].max())
    points = nav.whereabouts(rows[:1]).point
    if target and target.shape == Shape.SOLID:
        offset = points[0] - target.position - np.array([0, 0, target.height / 2])
        solid = Airspace((Layer.of([(target.triangles + offset, 0)]),))
        beside = solid.nearest(nav.centre(rows[:1]), np.inf)
        points = beside.point + beside.normal * STANDOFF * reach
    eased, room = airspace.ease(points, ROOM * reach)
    first = eased if room[0] >= girth else points
    taken = taken[length(taken - first) < APART * reach * (np.cbrt(len(taken) + len(rows)) + 1)]
    if len(rows) == 1 and not len(taken):
        return first
    side = int(np.cbrt(len(rows) + len(taken))) + 2
    cells = np.indices((2 * side + 1,) * 3).reshape(3, -1).T - side
    spots = first + cells[np.argsort(length(cells * 1.0), kind="stable")] * APART * reach * 1.001
    fits = airspace.nearest(spots, reach).distance >= reach
    fits[fits] = airspace.is_clear(spots[fits], np.tile(first, (fits.sum(), 1)), 0.9 * girth)
    fits[0] = True
    for other in taken:
        fits &= length(spots - other) >= APART * reach
    return np.vstack([spots[fits], np.tile(first, (len(rows), 1))])[: len(rows)]


def _spaced(spots: Floats, taken: Floats, apart: float, count: int) -> Floats:
    """The first few spots that are clear of each other and of those that are taken."""
    for other in taken:
        spots = spots[length(spots - other) >= apart]
    chosen: list[Floats] = []
    while len(spots) and len(chosen) < count:
        chosen.append(spots[0])
        spots = spots[length(spots - spots[0]) >= apart]
    return np.array(chosen).reshape(-1, 3)
