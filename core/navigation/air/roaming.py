"""Orders aloft with no fixed spot to end on: follow, chase, flee and wander."""

import numpy as np

from ...motion.flight.fliers import forward_of, middles
from ...nav.air.airspace import NO_PART
from ...orders.order import HOME, Verb
from ...orders.view import Situation
from ...world.arrays import Floats, Ints, Mask, dot, length, unit_and_length
from ...world.chance import draw
from ...world.stage import THINK_EVERY
from ...world.work import Work
from .courses import EASING
from .planning import plan_ways
from .state import Air, whereabouts

FOLLOWING_GAP, MEETING_GAP, CAUGHT_GAP = 3.0, 1.2, 0.15  # times its reach, between the bodies
NEAREST = 1.1  # times their two sizes
LONGEST_LEAD = 1.5  # seconds
CLOSING_SECONDS = 0.7
REPLAN_AFTER = 8.0  # girths that a target has moved from where the route leads
CREEP = 0.05  # of its speed; any slower, and it hovers
SETTLE_AFTER = 1.0  # seconds of getting no nearer
SAFE_GIRTHS, SAFE_SECONDS = 24.0, 2.0
RANGE_GIRTHS, RANGE_SECONDS = 16.0, 4.0
OPTIONS = 8
STRETCH_SECONDS = 2.5
NEXT_STRETCH = 1.0  # seconds before the end of one
STEEPEST_OPTION = 0.45  # radians
STRAY_COST = 3.0
ELBOW_ROOM = 2.0  # times its reach


def pursue(situation: Situation, air: Air, rows: Ints) -> Work[tuple[Floats, Mask]]:
    """Head for moving targets. Returns the speed that each needs, and who can get no nearer."""
    bodies, courses, errands = situation.bodies, air.courses, situation.errands
    points, velocity, size = whereabouts(situation, rows)
    verb, reach = situation.orders.verb[rows], air.fliers.reach[rows]
    chasing, follows = verb == Verb.CHASE, verb == Verb.FOLLOW
    toward, distance = unit_and_length(points - middles(bodies, rows))
    size = size + _tail_of_target(situation, air, rows, toward)
    gap = np.select([follows, chasing], [FOLLOWING_GAP, CAUGHT_GAP], MEETING_GAP)
    asked = situation.orders["distance"][rows]
    wanted = np.where(asked > 0, asked, size + reach * (1 + gap))
    wanted = np.maximum(wanted, NEAREST * (size + reach))
    due = courses.stale[rows] | situation.thinks
    yield from _find_ways_to(situation, air, rows[due], points[due], wanted[due])

    direct = ~courses.routed[rows] & errands.reaches[rows]
    lead = np.minimum(distance / bodies.top_speed[rows], LONGEST_LEAD) * chasing
    courses.go_straight(rows[direct], (points + velocity * lead[:, None])[direct])
    excess = np.where(direct, distance, np.maximum(courses.remaining[rows], distance)) - wanted
    # A follower eases up, a chaser runs right in, and one who is meeting keeps going.
    closing = np.sqrt(
        2 * EASING * bodies.acceleration[rows] * np.maximum(excess + reach * chasing, 0)
    )
    speed = np.where(follows, np.minimum(closing, excess / CLOSING_SECONDS), closing)
    speed += np.maximum(dot(velocity, toward), 0)
    speed = np.where(follows, speed, np.maximum(speed, bodies.speed[rows] / 5))

    at_rest = length(velocity) < CREEP * bodies.speed[rows]
    crowded = (bodies.stalled[rows] > SETTLE_AFTER) & (excess < 2 * wanted)
    errands.content[rows] = at_rest & (crowded | errands.content[rows])
    shut_out = ~errands.reaches[rows] & (courses.remaining[rows] < reach)
    speed[errands.content[rows] | shut_out | (speed < CREEP * bodies.speed[rows])] = 0
    gives_up = shut_out & at_rest & ~errands.held_up[rows]
    return speed, errands.content[rows] | gives_up | (direct & (excess <= 0))


def safe_distance(situation: Situation, air: Air, rows: Ints) -> Floats:
    asked, speed = situation.orders["distance"][rows], situation.bodies.speed[rows]
    return np.where(
        asked > 0, asked, np.maximum(SAFE_GIRTHS * air.fliers.girth[rows], SAFE_SECONDS * speed)
    )


def flee(situation: Situation, air: Air, rows: Ints) -> Ints:
    """Returns those who are far enough away."""
    bodies, courses = situation.bodies, air.courses
    threats, _, _ = whereabouts(situation, rows)
    danger = safe_distance(situation, air, rows) - length(threats - middles(bodies, rows))
    is_safe = (danger < -2 * air.fliers.reach[rows]) | ((danger < 0) & ~courses.going[rows])
    due = ~is_safe & (courses.stale[rows] | (situation.step % (2 * THINK_EVERY) == 0))
    courses.stale[rows] = False
    if due.any():
        fleeing = rows[due]
        spots, ways = _options(situation, air, fleeing, bodies.top_speed[fleeing])
        here, threats = middles(bodies, fleeing)[:, None], threats[due, None]
        # Not past the threat, and by choice the way that it is going already.
        score = length(spots - threats) + length((spots + here) / 2 - threats)
        ahead = forward_of(bodies.heading[fleeing], bodies.pitch[fleeing])[:, None]
        score += dot(ways, ahead) * length(spots - here) / 4
        courses.go_straight(fleeing, spots[np.arange(len(spots)), score.argmax(axis=1)])
    return rows[is_safe]


def wander(situation: Situation, air: Air, rows: Ints) -> None:
    bodies, courses = situation.bodies, air.courses
    spent = courses.remaining[rows] < NEXT_STRETCH * bodies.speed[rows]
    blocked = bodies.stalled[rows] > SETTLE_AFTER / 2
    rows = rows[courses.stale[rows] | ((spent | blocked) & situation.thinks)]
    if not len(rows):
        return
    courses.stale[rows] = False
    speed, asked = bodies.speed[rows], situation.orders["distance"][rows]
    homes, _, size = whereabouts(situation, rows)
    usual = np.maximum(RANGE_GIRTHS * air.fliers.girth[rows], RANGE_SECONDS * speed)
    usual = np.where(situation.orders.target[rows] == HOME, usual, np.maximum(size, usual))
    usual[air.skies.volume_of[rows] > 0] = np.inf
    span = np.where(asked > 0, asked, usual)
    spots, ways = _options(situation, air, rows, np.minimum(speed, span / STRETCH_SECONDS))
    stretch = np.minimum(STRETCH_SECONDS * speed, span)[:, None]
    ahead = forward_of(bodies.heading[rows], np.zeros(len(rows)))[:, None]
    score = 2 * length(spots - middles(bodies, rows)[:, None]) / stretch + dot(ways, ahead) / 2
    score -= STRAY_COST * np.maximum(length(spots - homes[:, None]) - span[:, None], 0) / stretch
    score += draw(situation.stage.seed, bodies.identity[rows], "whim", OPTIONS, situation.step)
    courses.go_straight(rows, spots[np.arange(len(rows)), score.argmax(axis=1)])


def _options(situation: Situation, air: Air, rows: Ints, speed: Floats) -> tuple[Floats, Floats]:
    """Spots all round each body that it can go straight to, and the way to each."""
    bodies = situation.bodies
    chance = draw(situation.stage.seed, bodies.identity[rows], "roam", 2 * OPTIONS, situation.step)
    heading = (np.arange(OPTIONS) + chance[:, :OPTIONS]) * 2 * np.pi / OPTIONS
    pitch = STEEPEST_OPTION * (2 * chance[:, OPTIONS:] - 1)
    # One that has only just left the ground can only go up.
    pitch = np.where(air.fliers.spread[rows, None] < 1, STEEPEST_OPTION, pitch)
    ways, each = forward_of(heading.ravel(), pitch.ravel()), np.repeat(rows, OPTIONS)
    starts, far = middles(bodies, each), STRETCH_SECONDS * np.repeat(speed, OPTIONS)
    met = air.skies.cast(each, starts, starts + ways * far[:, None], air.fliers.girth[each] / 2)
    short = np.maximum(dot(met.point - starts, ways) - ELBOW_ROOM * air.fliers.reach[each], 0)
    spots = starts + ways * np.where(met.part == NO_PART, far, short)[:, None]
    return spots.reshape(len(rows), OPTIONS, 3), ways.reshape(len(rows), OPTIONS, 3)


def _tail_of_target(situation: Situation, air: Air, rows: Ints, toward: Floats) -> Floats:
    """How much further than its radius a long body aloft reaches towards each pursuer."""
    bodies, entity = situation.bodies, situation.things.of_targets(situation.orders.target[rows])
    other = np.minimum(entity, len(bodies) - 1)
    forward = forward_of(bodies.heading[other], bodies.pitch[other])
    spine = air.fliers.spine[other] * (bodies.aloft[other] & (entity == other))
    return spine * np.abs(dot(forward, toward))


def _find_ways_to(
    situation: Situation, air: Air, rows: Ints, points: Floats, wanted: Floats
) -> Work[None]:
    if not len(rows):
        return
    courses, errands, girth = air.courses, situation.errands, air.fliers.girth[rows]
    here = middles(situation.bodies, rows)
    toward, distance = unit_and_length(points - here)
    near_enough = here + toward * np.maximum(distance - wanted, 0)[:, None]
    room = air.skies.nearest(rows, here, girth).distance
    seen = air.skies.is_clear(rows, here, near_enough, 0.9 * room)
    met = air.skies.cast(rows, near_enough, points, girth / 100).part
    is_target = np.isin(met, _parts_of_targets(situation, rows))
    seen &= (met == NO_PART) | is_target
    courses.go_straight(rows[seen], points[seen])
    errands.reaches[rows[seen]] = True
    outdated = length(errands.last_seen[rows] - points) > REPLAN_AFTER * girth
    outdated |= courses.stale[rows] | ~courses.routed[rows]
    courses.stale[rows] = False
    lost = ~seen & outdated
    rows, points = rows[lost], points[lost]
    errands.last_seen[rows] = points
    for airspace, mine in air.skies.each(rows):
        points[mine] = airspace.ease(points[mine], NEAREST * air.fliers.girth[rows[mine]])[0]
    if len(rows):
        yield from plan_ways(situation, air, rows, points)


def _parts_of_targets(situation: Situation, rows: Ints) -> list[int]:
    """A target that is part of the set does not hide itself."""
    targets, stage = np.unique(situation.orders.target[rows]).tolist(), situation.stage
    names = {stage.targets[index].name for index in targets if index != HOME}
    return [number for number, part in enumerate(stage.scenery.parts) if part.name in names]
