"""Arrival slots: those who are nearly there claim a spot each, and so gather round the goal."""

import numpy as np

from ...nav.sight import in_sight_of_one
from ...nav.snake import drape, smooth
from ...world.arrays import (
    Floats,
    Mask,
    angle_of,
    cross,
    direction_of,
    flat_distance,
    fraction_along,
    length,
    shifted,
    shortest_turn,
)
from ...world.work import Work
from ..paths import Mode
from ..state import Navigation
from .ahead import way_ahead
from .planning import plan_to_points, set_off

CLAIM_FROM = 9.0  # radii, beyond the size of the group that is there already
GROUP_SPREAD = 2.0  # radii of a group, for each root of its number
BACK_OF_GROUP = 1.25
SPACING = 1.25  # times the two radii
TOUCHING = 1.02
BRUSH_PAST = 0.9
SKIRT = 2.8  # radii outside the group, when walking round it
LATTICE = 0.7  # radii
CONVENIENCE = 0.4  # what a metre more to walk counts for, beside the destination's own costs
CUTTING_ACROSS = 20.0  # radii
MOST_TRIED = 200
THINK_AGAIN = 0.6  # seconds of getting no nearer to its spot
SHARES_OF_GROUP = (0.7, 0.9, 1.0)  # to walk round, since one stray should not widen the ring
ARC_POINTS = 8
LEAST_TANGENT = 0.5  # radians


def claim_spots(nav: Navigation, going: Mask) -> Work[None]:
    """For those on their way to targets that stand still."""
    bodies, paths = nav.bodies, nav.paths
    target = nav.aims.target
    claimants = np.bincount(target + 1, paths.claimed)[target + 1]
    extent = bodies.radius * (CLAIM_FROM + GROUP_SPREAD * np.sqrt(claimants))
    at_the_back = (
        (claimants > 0)
        & (bodies.stalled > THINK_AGAIN)
        & (paths.remaining < BACK_OF_GROUP * extent)
    )
    newcomers = going & ~paths.claimed & ((paths.remaining < extent) | at_the_back)
    held_up = going & paths.claimed & (bodies.stalled > THINK_AGAIN) & nav.thinks
    paths.among_others[newcomers] = False
    rows = np.flatnonzero(newcomers | held_up)
    to_route = []
    for row in rows[np.argsort(paths.remaining[rows], kind="stable")].tolist():
        if paths.mode[row] == Mode.FIELD:
            paths.spot[row] = way_ahead(nav, row, np.inf)[-1]
        elif _still_suits(nav, row):
            paths.claimed[row] = True
            continue
        if not _choose_spot(nav, row, extent[row], paths.claimed & (target == target[row])):
            to_route.append(row)
        paths.claimed[row] = True
        # Once one has had to stand aside, all who share its goal are a group.
        paths.among_others |= paths.claimed & (target == target[row])
    rows = np.array(to_route, dtype=int)
    yield from plan_to_points(nav, rows, paths.spot[rows])


def _still_suits(nav: Navigation, row: int) -> bool:
    spot = nav.paths.spot[row, None]
    if not (nav.paths.claimed[row] and nav.paths.among_others[row]):
        return bool(_is_free(nav, row, spot, TOUCHING)[0])
    way = way_ahead(nav, row, np.inf)
    return bool(_passes_clear(nav, row, way[:-1], way[1:]).all())


def _is_free(nav: Navigation, row: int, spots: Floats, spacing: float) -> Mask:
    """Whether nobody else stands on each spot, or is about to."""
    bodies, paths = nav.bodies, nav.paths
    still = paths.is_still
    places = np.where(still[:, None], bodies.position, paths.spot)
    needed = spacing * (bodies.radius + bodies.radius[row])
    near = (still | nav.paths.claimed) & ~(bodies.kinematic & (length(bodies.velocity) > 0))
    near &= bodies.present
    near &= flat_distance(places, spots[0]) < needed + flat_distance(spots, spots[0]).max()
    near &= np.abs(places[:, 2] - spots[0, 2]) < bodies.height[row]
    near[row] = False
    return (flat_distance(spots[:, None], places[near]) >= needed[near]).all(axis=1)


def _passes_clear(nav: Navigation, row: int, starts: Floats, ends: Floats) -> Mask:
    """Whether each straight line passes clear of all who are standing."""
    bodies, here = nav.bodies, nav.bodies.position[row]
    furthest = flat_distance(np.vstack([starts, ends]), here).max(initial=0)
    standing = bodies.present & nav.paths.is_still
    standing &= length(bodies.position - here) < furthest + bodies.radius + bodies.radius[row]
    standing[row] = False
    others, starts, spans = (
        bodies.position[standing, :2],
        starts[:, None, :2],
        (ends - starts)[:, None, :2],
    )
    miss = length(starts + spans * fraction_along(others, starts, spans)[..., None] - others)
    return (miss >= BRUSH_PAST * (bodies.radius[standing] + bodies.radius[row])).all(axis=1)


def _choose_spot(nav: Navigation, row: int, extent: float, group: Mask) -> bool:
    """Take the best spot that can be got to. Returns whether it was given a way round the group."""
    paths, here = nav.paths, nav.bodies.position[row]
    spots = _candidates(nav, row, extent)
    direct = _passes_clear(nav, row, np.tile(here, (len(spots), 1)), spots)
    standing = group & nav.bodies.present & paths.is_still
    members = nav.bodies.position[standing]
    behind = spots[: direct.argmax() if direct.any() else len(spots)]
    if len(members) and len(behind) and (way := _way_round(nav, row, members, behind)) is not None:
        walkers = [nav.walker(row)]
        lines = smooth(nav.surface, walkers, drape(nav.surface, walkers, [way]))
        set_off(nav, row, lines[0])
        return True
    paths.spot[row] = spots[direct.argmax()] if len(spots) else here
    return False


def _candidates(nav: Navigation, row: int, extent: float) -> Floats:
    """Free spots in the same room as the one it was heading for, best first."""
    surface, (profile, radius) = nav.surface, nav.walker(row)
    anchor, here = nav.paths.spot[row], nav.bodies.position[row]
    count = int(extent / (LATTICE * radius))
    offsets = np.mgrid[-count : count + 1, -count : count + 1].reshape(2, -1).T * LATTICE * radius
    spots = shifted(anchor, offsets)
    spots = spots[_is_free(nav, row, spots, SPACING)]
    if nav.paths.reaches[row]:
        cost = nav.destination(row).cost_of(spots)
    else:
        cost = 2 * flat_distance(spots, anchor)
    cost += CONVENIENCE * flat_distance(spots, here)
    cost += CUTTING_ACROSS * radius * _across_the_stream(nav, row, spots)
    spots = spots[np.argsort(cost, kind="stable")]
    spots, clearance = surface.settle(
        np.full(len(spots), profile), spots, nav.bodies.height[row] / 2
    )
    spots = spots[clearance >= radius]
    if ground := nav.wayfinders.ground:
        spots = spots[ground.allows(profile, spots)]
    spots = spots[:MOST_TRIED]
    return spots[_walkable(nav, row, np.tile(anchor, (len(spots), 1)), spots)]


def _across_the_stream(nav: Navigation, row: int, spots: Floats) -> Mask:
    """Which spots would take it across the way of others who are coming to the same goal."""
    positions, target = nav.bodies.position, nav.aims.target
    coming = (target == target[row]) & ~nav.paths.is_still
    middle = nav.destination(row).middle
    stream = positions[coming].mean(axis=0) - middle
    return cross(stream, spots - middle) * cross(stream, positions[row] - middle) < 0


def _way_round(nav: Navigation, row: int, members: Floats, spots: Floats) -> Floats | None:
    """Round the outside of the group, and in to the best spot that can be reached like that."""
    centre, radius = members.mean(axis=0), nav.bodies.radius[row]
    for extent in np.quantile(flat_distance(members, centre), SHARES_OF_GROUP):
        way = _way_by_ring(nav, row, centre, extent + SKIRT * radius, spots)
        if way is not None:
            return way
    return None


def _way_by_ring(
    nav: Navigation, row: int, centre: Floats, ring: float, spots: Floats
) -> Floats | None:
    here = nav.bodies.position[row]
    start = angle_of(here - centre)
    turns = shortest_turn(angle_of(spots - centre) - start)
    # It joins the ring at a tangent, so as not to turn back into those behind it.
    tangent = max(np.arccos(min(ring / float(flat_distance(here, centre)), 1)), LEAST_TANGENT)
    angles = np.linspace(np.clip(turns, -tangent, tangent), turns, ARC_POINTS, axis=1)
    arcs = shifted(centre, ring * direction_of(start + angles))
    ways = np.concatenate([np.tile(here, (len(spots), 1, 1)), arcs, spots[:, None]], axis=1)
    ways = ways[_passes_clear(nav, row, ways[:, -2], spots)]
    starts, ends = ways[:, :-1].reshape(-1, 3), ways[:, 1:].reshape(-1, 3)
    good = _walkable(nav, row, starts, ends) & _passes_clear(nav, row, starts, ends)
    ways = ways[good.reshape(-1, ARC_POINTS + 1).all(axis=1)]
    return ways[0] if len(ways) else None


def _walkable(nav: Navigation, row: int, starts: Floats, ends: Floats) -> Mask:
    return in_sight_of_one(nav.surface, *nav.walker(row), starts, ends)
