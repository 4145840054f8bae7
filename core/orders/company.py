"""Where people stand to talk: a pace apart, and three or more in a ring (Kendon's F-formation)."""

import numpy as np

from ..nav.router import Request
from ..navigation.routes.planning import walk_to_mark
from ..world.arrays import (
    UP,
    Floats,
    Ints,
    Mask,
    angle_of,
    direction_of,
    dot,
    flat_distance,
    fraction_along,
    length,
    shifted,
    unit,
)
from ..world.stage import ADULT_HEIGHT, CHEST_LEVEL
from ..world.work import finish
from .interaction_state import Place
from .interactions.approach import STANDING_CLEARANCE, in_view, spots_round
from .order import STAND_BY
from .view import View

TALKING_DISTANCE = 1.17  # metres between two adults
LARGEST_RING = 8
DIRECTIONS = direction_of(np.radians(np.arange(0, 360, 5)))
# What a ring costs, in metres of a newcomer's walking.
PER_METRE_SHIFTED, PER_METRE_AMISS, NO_ROOM = 3.0, 20.0, 30.0
BEHIND_A_STANDER, BEHIND_A_SITTER = 0.5, 10.0
OVER_ITS_LEGS = 15.0
PATIENCE = 2.0  # seconds of getting no nearer to its place
FACES = 0.8  # cosine
NEAR_ENOUGH = 0.12  # metres from its place
STILL_THERE = 0.6  # metres from its place, within which one belongs to a ring


def talking_distance(view: View, rows: Ints, others: Ints) -> Floats:
    heights = view.bodies.height
    return np.asarray(TALKING_DISTANCE * (heights[rows] + heights[others]) / 2 / ADULT_HEIGHT)


def meet_to_talk(view: View, rows: Ints) -> Mask:
    """Which of some who go to a target are single people going to another, at no set distance."""
    bodies, about = view.bodies, view.orders.about[rows]
    singles = len(view.stage.characters)
    are_people = (rows < singles) & (about >= 0) & (about < singles)
    other = np.where(are_people, about, rows)
    are_people &= bodies.is_person[rows] & bodies.is_person[other]
    are_people &= ~bodies.aloft[rows] & ~bodies.aloft[other]
    return are_people & (view.orders.column("distance", rows) == 0)


def take_places(view: View, rows: Ints) -> Mask:
    """Of some who go to talk to others, which have a place to go to. The rest just walk up."""
    places, aims, about = view.interactions.places, view.navigation.aims, view.orders.about[rows]
    hosts = np.array([_host_of(view, other) for other in about.tolist()])
    waits = view.paths.is_still[hosts] & ~view.things.velocity[hosts].any(axis=1)
    waits &= ~np.isin(hosts, rows)
    for row in rows[aims.is_fresh[rows] | ~waits].tolist():
        places.pop(row, None)
    is_new = np.array([row not in places for row in rows.tolist()])
    for host in np.unique(hosts[waits & is_new]).tolist():
        _form_ring(view, host, rows[waits & (hosts == host)])
    for row, host in zip(rows.tolist(), hosts.tolist(), strict=True):
        if row in places and view.bodies.stalled[row] > PATIENCE:
            _stand_off(view, row, host)
    return np.array([row in places and places[row].point is not None for row in rows.tolist()])


def _stand_off(view: View, row: int, host: int) -> None:
    """One who cannot get to its place tries one on its own side of the host, and then gives up."""
    interactions, (here, there) = view.interactions, view.bodies.position[[row, host]]
    place, interactions.places[row] = interactions.places[row], Place(host)
    if place.point is None or interactions.attempts[row]:
        return
    interactions.attempts[row] += 1
    spots = _spots_by(view, row, host)
    if _walk_to(view, row, spots[dot(spots - there, here - there) > 0]):
        view.bodies.forget_stalling(np.array([row]))
        interactions.places[row] = Place(host, view.paths.mark[row].copy(), _chest(view, host))


def _host_of(view: View, row: int) -> int:
    """The one round whom a ring has formed, if a row is in one. Otherwise the row itself."""
    place = view.interactions.places.get(row)
    if place is None or not _is_there(view, row):
        return row
    return place.host if _is_there(view, place.host) else row


def _is_there(view: View, row: int) -> bool:
    """Whether it is at its place, or is only shifting to it."""
    place, ground = view.interactions.places.get(row), view.interactions.whereabouts(view.bodies)
    if place is None or not view.bodies.present[row]:
        return False
    if place.point is None:
        reach = talking_distance(view, np.array(row), np.array(place.host)) + STILL_THERE
        return bool(flat_distance(ground[row], ground[place.host]) < reach)
    points = np.array([ground[row], view.paths.mark[row]])
    return bool(flat_distance(points, place.point).min() < STILL_THERE)


def _form_ring(view: View, host: int, comers: Ints) -> None:
    """Find everyone a place, and send there the newcomers and those who must make room."""
    interactions, bodies = view.interactions, view.bodies
    ground, places = interactions.whereabouts(bodies), interactions.places
    standing = [row for row, place in places.items() if place.host == host and row != host]
    standing = [row for row in standing if row not in comers and _is_there(view, row)]
    standing += [row for row in _company_of(view, host) if row not in (*standing, *comers)]
    others = np.array([*standing, *comers], dtype=int)
    places |= dict.fromkeys(comers.tolist(), Place(host))
    places[host] = Place(host, ground[host])
    if len(others) >= LARGEST_RING or (len(others) == 1 and not interactions.seated[host]):
        return
    is_idle = ~view.orders.is_running | (view.orders.verb == STAND_BY)
    is_idle &= ~bodies.kinematic
    is_coming = np.isin(others, comers)
    weights = np.select([is_coming, is_idle[others]], [1, PER_METRE_SHIFTED], PER_METRE_AMISS)
    middle, points, has_room = _best_ring(view, host, others, weights)
    for row, point, is_roomy in zip(others.tolist(), points, has_room, strict=True):
        is_near = flat_distance(ground[row], point) < NEAR_ENOUGH
        if row in comers and not is_near:
            found = _walk_to(view, row, point[None] if is_roomy else _spots_by(view, row, host))
            places[row] = Place(host, view.paths.mark[row].copy() if found else None, middle)
        elif is_idle[row] and is_roomy and not is_near and _walk_to(view, row, point[None]):
            places[row] = Place(host, point, middle)
        else:
            places[row] = Place(host, ground[row], middle)
            if row in comers:
                view.navigation.settle_here(np.array([row]))
    for row in (host, *standing) if len(others) > 1 else ():
        if is_idle[row] and (point := places[row].point) is not None:
            view.navigation.turn_at_rest(row, float(angle_of(middle - point)))


def _company_of(view: View, host: int) -> list[int]:
    """Those who stand at a talking distance from someone, and face it."""
    bodies, ground = view.bodies, view.interactions.whereabouts(view.bodies)
    rows = np.arange(len(view.stage.characters))
    offsets = ground[host] - ground[rows]
    reach = talking_distance(view, rows, np.array(host)) + STILL_THERE
    are_with = (length(offsets) < reach) & view.paths.is_still[rows]
    are_with &= dot(unit(offsets[:, :2]), direction_of(bodies.heading[rows])) > FACES
    return list(rows[are_with & bodies.is_person[rows] & bodies.present[rows]].tolist())


def _best_ring(view: View, host: int, others: Ints, weights: Floats) -> tuple[Floats, Floats, Mask]:
    """Of the rings through the host: its middle, each one's point, and whether that is free."""
    bodies, ground = view.bodies, view.interactions.whereabouts(view.bodies)
    count, everyone = len(others) + 1, np.append(others, host)
    apart = talking_distance(view, everyone, everyone).mean()
    radius = apart / 2 / np.sin(np.pi / count)
    middles = shifted(ground[host], DIRECTIONS * radius)
    # Each takes the place that keeps the order in which they stand round the middle.
    to_host = angle_of(-DIRECTIONS)[:, None]
    bearings = (angle_of(ground[others] - middles[:, None]) - to_host) % (2 * np.pi)
    ranks = bearings.argsort(axis=1).argsort(axis=1) + 1
    points = shifted(middles[:, None], direction_of(to_host + ranks * 2 * np.pi / count) * radius)
    rows = np.tile(others, len(middles))
    spots, clearance = view.surface.settle(bodies.profile[rows], points.reshape(-1, 3))
    has_room = clearance >= STANDING_CLEARANCE * bodies.radius[rows]
    has_room &= np.abs(spots[:, 2] - ground[host, 2]) < view.surface.step[bodies.profile[rows]]
    has_room &= in_view(view, host, spots, np.broadcast_to(_chest(view, host), spots.shape))
    strangers = np.setdiff1d(np.flatnonzero(bodies.present & view.paths.is_still), everyone)
    strangers = strangers[flat_distance(ground[strangers], ground[host]) < 2 * radius + apart]
    gaps = flat_distance(spots[:, None], ground[strangers]) - bodies.radius[strangers]
    has_room &= gaps.min(axis=1, initial=np.inf) > STANDING_CLEARANCE * bodies.radius[rows]
    spots, has_room = spots.reshape(points.shape), has_room.reshape(points.shape[:2])
    costs = flat_distance(points, ground[others]) @ weights + NO_ROOM * (~has_room).sum(axis=1)
    # Routes do not mind bodies, and a sitter's legs may shut the gap between it and a table.
    starts, feet = ground[others, :2], bodies.position[host, :2]
    ways = points[..., :2] - starts
    passing = length(starts + ways * fraction_along(feet, starts, ways)[..., None] - feet)
    is_barred = passing < bodies.radius[others] + bodies.radius[host]
    costs += OVER_ITS_LEGS * view.interactions.seated[host] * is_barred.sum(axis=1)
    behind = BEHIND_A_SITTER if view.interactions.seated[host] else BEHIND_A_STANDER
    costs += behind * (1 - DIRECTIONS @ direction_of(bodies.heading[host]))
    best = int(costs.argmin())
    return middles[best], spots[best], has_room[best]


def _chest(view: View, row: int) -> Floats:
    ground = view.interactions.whereabouts(view.bodies)[row]
    return np.asarray(ground + UP * CHEST_LEVEL * view.bodies.height[row])


def _spots_by(view: View, row: int, host: int) -> Floats:
    """Where a ring will not fit: free floor at about a talking distance."""
    apart = float(talking_distance(view, np.array(row), np.array(host)))
    spots = spots_round(view, row, _chest(view, host), apart, apart + STILL_THERE)
    return spots.points[spots.costs < spots.costs.min(initial=np.inf) + 1]


def _walk_to(view: View, row: int, points: Floats) -> bool:
    if not len(points):
        return False
    start = view.navigation.last_leg_from(row)
    request = Request(view.walker(row), start, points, np.zeros(len(points)))
    [way] = finish(view.router.find([request], get_near=False))
    return way.reaches and finish(walk_to_mark(view.navigation, row, request, way))
