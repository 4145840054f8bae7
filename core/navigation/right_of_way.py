"""Extras give way to leads, by prioritised planning.

A lead's next few seconds along its route are taken as fixed. An extra whose own plan runs into
them samples spots nearby, goes to the best, and waits there until its plan is clear again.
"""

import numpy as np

from ..motion.bodies import Preferred
from ..motion.crowd import LOOK_EVERY
from ..nav.sight import walk_straight
from ..world.arrays import (
    Floats,
    Ints,
    direction_of,
    distances_along,
    dot,
    flat_distance,
    fraction_along,
    interpolated,
    length,
    shifted,
    spread,
    unit_and_length,
)
from ..world.pairs import pairs_between
from .pacing import stopping_speed
from .paths import Mode
from .routes.ahead import way_ahead
from .state import Navigation

MOMENTS = np.arange(0.25, 3.6, 0.25)  # seconds ahead, at which plans are compared
RESERVED = (-0.2, 0.6)  # seconds of a lead's way, behind and before it, that are its own
LEADS_MINDED = 4  # the nearest, so that a whole crowd of leads costs little more than one
LEAD_BERTH = (1.2, 1.45)  # times the two radii: within which to step aside, and how far
STEP_LENGTHS = np.array([1.0, 2.0, 3.0, 4.5, 6.5, 9.0])  # radii
STEP_DIRECTIONS = direction_of(np.radians(np.arange(0, 360, 22.5)))
SETTING_OFF = 0.25  # seconds, and as much again for each quarter turn
STEPPED_ASIDE = 0.3  # radii from its spot
STAIR_RISE = 3.0  # berths of height within which two may meet, since plans are taken to be level
STEP_COST = 0.04  # for each radius; to be right in a lead's way a second from now costs 1
JOSTLING_COST = 1.5  # for walking right into another extra
SECOND_THOUGHTS = 0.12  # the cost of changing its spot


class RightOfWay:
    def __init__(self) -> None:
        self._rows, self._spots = np.zeros(0, dtype=int), np.zeros((0, 3))
        """Those who are making way, in order, and where."""

    def steer(self, nav: Navigation, preferred: Preferred) -> None:
        if nav.step % LOOK_EVERY == 0:
            self._plan(nav, preferred)
        if not len(rows := self._rows):
            return
        bodies = nav.bodies
        direction, left = unit_and_length((self._spots - bodies.position[rows])[:, :2])
        left *= left > STEPPED_ASIDE * bodies.radius[rows]
        speed = np.minimum(bodies.speed[rows], stopping_speed(bodies, rows, left))
        preferred.velocity[rows], preferred.remaining[rows] = direction * speed[:, None], left
        preferred.heading[rows], preferred.lane_inward[rows] = np.nan, 0

    def _plan(self, nav: Navigation, preferred: Preferred) -> None:
        bodies, busy, held = nav.bodies, self._rows, self._spots
        self._rows, self._spots = busy[:0], held[:0]
        extra, lead = _encounters(nav, preferred)
        if not len(extra):
            return
        leads, which = np.unique(lead, return_inverse=True)
        reserved = _reserved(nav, preferred, leads)[which]
        touch = bodies.radius[extra] + bodies.radius[lead]
        way, speed = unit_and_length(preferred.velocity[extra])
        speed *= bodies.headway[extra].clip(0)
        walked = np.minimum(speed[:, None] * MOMENTS, preferred.remaining[extra, None])
        own_plan = shifted(bodies.position[extra, None], way[:, None] * walked[..., None])
        berth = touch * np.where(np.isin(extra, busy), LEAD_BERTH[1], LEAD_BERTH[0])
        rows = np.unique(extra[_intrusion(own_plan[:, None], reserved, berth)[:, 0] > 0])
        if not len(rows):
            return

        spots = _spots_round(nav, rows)
        again = np.isin(rows, busy)
        spots[again, 0] = held[np.isin(busy, rows)]
        steps = flat_distance(spots, bodies.position[rows, None]) / bodies.radius[rows, None]
        cost = STEP_COST * steps + JOSTLING_COST * _jostling(nav, rows, spots)
        cost[again, 1:] += SECOND_THOUGHTS
        pairs = np.flatnonzero(np.isin(extra, rows))
        own = np.searchsorted(rows, extra[pairs])
        plans = _walks(nav, rows, spots)[own]
        np.add.at(cost, own, _intrusion(plans, reserved[pairs], LEAD_BERTH[1] * touch[pairs]))
        self._rows, self._spots = rows, spots[np.arange(len(rows)), cost.argmin(axis=1)]


def _encounters(nav: Navigation, preferred: Preferred) -> tuple[Ints, Ints]:
    """Pairs of an extra and a lead under way, near enough to meet and not meaning to."""
    bodies, target = nav.bodies, nav.aims.target
    leads = np.flatnonzero(bodies.rank)
    is_going = bodies.walking[leads] & (preferred.remaining[leads] > 0) & ~nav.paths.is_still[leads]
    leads = leads[is_going]
    if not len(leads) or not len(extras := np.flatnonzero(bodies.walking & (bodies.rank == 0))):
        return leads[:0], leads[:0]
    speed = length(preferred.velocity[leads]).max() + length(preferred.velocity[extras]).max()
    reach = speed * (MOMENTS[-1] + RESERVED[1])
    extra, lead = pairs_between(bodies.position[extras], bodies.position[leads], reach)
    extra, lead = extras[extra], leads[lead]
    apart = length(bodies.position[lead] - bodies.position[extra])
    meets = (apart < reach) & (target[lead] != extra) & (target[extra] != lead)
    meets &= ~(bodies.in_lane[lead] & bodies.in_lane[extra])  # lanes are quicker for both
    pairs = np.flatnonzero(meets)
    pairs = pairs[np.lexsort((apart[pairs], extra[pairs]))]
    _, nearness = spread(np.bincount(extra[pairs]))
    pairs = pairs[nearness < LEADS_MINDED]
    return extra[pairs], lead[pairs]


def _reserved(nav: Navigation, preferred: Preferred, leads: Ints) -> Floats:
    """By lead and moment, the two ends of the stretch of its way that it needs."""
    bodies, (direction, speed) = nav.bodies, unit_and_length(preferred.velocity[leads])
    ahead = speed[:, None] * (MOMENTS[:, None] + RESERVED).ravel()
    ahead = np.clip(ahead, 0, preferred.remaining[leads, None])
    ends = shifted(bodies.position[leads, None], direction[:, None] * ahead[..., None])
    # A member has no route of its own, and is taken to go straight on.
    for own in np.flatnonzero(nav.paths.mode[leads] >= Mode.ROUTE).tolist():
        way = way_ahead(nav, leads[own], ahead[own, -1])
        way[0] = bodies.position[leads[own]]
        ends[own] = interpolated(way, distances_along(way), ahead[own])
    return ends.reshape(len(leads), len(MOMENTS), 2, 3)


def _intrusion(plans: Floats, reserved: Floats, berth: Floats) -> Floats:
    """How deep and how soon some plans, by pair, option and moment, are in a lead's way."""
    start, end = reserved[:, None, :, 0], reserved[:, None, :, 1]
    depth = np.maximum(1 - _distance_to(plans, start, end) / berth[:, None, None], 0)
    depth *= np.abs(plans[..., 2] - start[..., 2]) < STAIR_RISE * berth[:, None, None]
    return (depth / MOMENTS).sum(axis=2)


def _spots_round(nav: Navigation, rows: Ints) -> Floats:
    """By row and option, where each could walk straight to. The first two are where it is."""
    bodies, count = nav.bodies, len(STEP_DIRECTIONS)
    each = rows.repeat(count)
    here, radius, profile = bodies.position[each], bodies.radius[each], bodies.profile[each]
    direction = np.tile(STEP_DIRECTIONS, (len(rows), 1))
    ends = shifted(here, direction * STEP_LENGTHS[-1] * radius[:, None])
    reached, _ = walk_straight(nav.surface, profile, radius, here, ends)
    free = flat_distance(reached, here)
    if ground := nav.wayfinders.ground:
        free *= ~ground.trespasses(profile, here, reached)
    steps = np.minimum(STEP_LENGTHS * radius[:, None], free[:, None])
    spots = shifted(here[:, None], direction[:, None] * steps[..., None]).reshape(len(rows), -1, 3)
    return np.concatenate([bodies.position[rows, None].repeat(2, axis=1), spots], axis=1)


def _walks(nav: Navigation, rows: Ints, spots: Floats) -> Floats:
    """By row, option and moment: where each would be, on its way to a spot."""
    bodies, here = nav.bodies, nav.bodies.position[rows, None]
    way, distance = unit_and_length((spots - here)[..., :2])
    delay = SETTING_OFF * (2 - dot(way, direction_of(bodies.heading[rows, None])))
    delay *= 1 - np.clip(dot(way, bodies.velocity[rows, None]) / bodies.speed[rows, None], 0, 1)
    walked = (MOMENTS - delay[..., None]) * bodies.speed[rows, None, None]
    walked = np.clip(walked, 0, distance[..., None])
    return shifted(here[:, None], way[:, :, None] * walked[..., None])


def _jostling(nav: Navigation, rows: Ints, spots: Floats) -> Floats:
    """By row and option: how much deeper into other extras the walk to each spot leads."""
    bodies = nav.bodies
    others = np.flatnonzero(bodies.present & ~bodies.aloft & (bodies.rank == 0))
    reach = (STEP_LENGTHS[-1] + 2) * bodies.radius[rows].max()
    own, other = pairs_between(bodies.position[rows], bodies.position[others], reach)
    me, other = rows[own], others[other]
    apart = length(bodies.position[me] - bodies.position[other])
    near = np.flatnonzero((apart < reach) & (me != other))
    own, me, other = own[near], me[near], other[near]
    touch = np.minimum(bodies.radius[me] + bodies.radius[other], apart[near])[:, None]
    miss = _distance_to(bodies.position[other, None], bodies.position[me, None], spots[own])
    cost = np.zeros(spots.shape[:2])
    np.add.at(cost, own, np.maximum(1 - miss / touch, 0))
    return cost


def _distance_to(points: Floats, start: Floats, end: Floats) -> Floats:
    """From points to segments, seen from above."""
    points, span, start = points[..., :2], (end - start)[..., :2], start[..., :2]
    return length(points - start - span * fraction_along(points, start, span)[..., None])
