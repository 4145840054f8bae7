"""Orders with no fixed spot to end on: follow, chase, flee and wander."""

import numpy as np

from ..motion import styles
from ..nav.sight import walk_straight
from ..orders.order import HOME, Verb
from ..orders.view import Situation
from ..world.arrays import Floats, Ints, Mask, dot, flat_distance, length, unit_and_length
from ..world.chance import draw
from ..world.stage import THINK_EVERY, Shape
from ..world.work import Work
from .paths import Mode
from .routes.planning import plan_routes, request_for, route_to_targets

FOLLOWING_GAP = 3.5  # radii between the two bodies
MEETING_GAP = 1.2
CAUGHT_GAP = 0.6
NEAREST = 1.1  # times the two radii
CLOSING_SECONDS = 0.7
REPLAN_AFTER = 5.0  # radii that a target has moved from where the route leads
SETTLE_AFTER = 1.0  # seconds of getting no nearer to a target that stands still
SETTLE_WITHIN = 10.0  # radii
CREEP = 0.12  # of its speed; any slower, and it stands
SAFE_DISTANCE = 36.0  # radii
WANDER_RANGE = 24.0
STROLL_OPTIONS = 10
NEXT_STROLL = 1.0  # seconds before the end of a stretch
STRAY_COST = 2.0
BAD_GROUND = 0.5


def pursue(situation: Situation, rows: Ints) -> Work[tuple[Floats, Mask]]:
    """Head for moving targets. Returns the speed that each needs, and who can get no nearer."""
    bodies, paths = situation.bodies, situation.paths
    points, velocity, size = situation.whereabouts(rows)
    wanted = _wanted_distance(situation, rows, size)
    due = paths.stale[rows] | situation.thinks
    yield from _find_ways_to(situation, rows[due], points[due], wanted[due])

    direct = paths.mode[rows] == Mode.STRAIGHT
    chasing = situation.orders.verb[rows] == Verb.CHASE
    leads = np.where(chasing[:, None], styles.pursuit_point(bodies, rows, points, velocity), points)
    paths.spot[rows[direct]] = leads[direct]
    return keep_up(situation, rows, direct, paths.remaining[rows])


def keep_up(situation: Situation, rows: Ints, direct: Mask, left: Floats) -> tuple[Floats, Mask]:
    """The speed that each pursuer needs, with so far left to go, and who can get no nearer."""
    bodies, errands = situation.bodies, situation.errands
    points, velocity, size = situation.whereabouts(rows)
    verb, radius = situation.orders.verb[rows], bodies.radius[rows]
    wanted, chasing = _wanted_distance(situation, rows, size), verb == Verb.CHASE
    toward, distance = unit_and_length((points - bodies.position[rows])[:, :2])
    excess = np.where(direct, distance - wanted, np.maximum(left, distance))
    # A follower eases up, a chaser runs right in, and one who is meeting keeps walking.
    closing = styles.stopping_speed(bodies, rows, excess + radius * chasing)
    easing = np.minimum(closing, excess / CLOSING_SECONDS)
    speed = np.where(verb == Verb.FOLLOW, easing, closing) + np.maximum(dot(velocity, toward), 0)
    speed = np.where(verb == Verb.FOLLOW, speed, np.maximum(speed, bodies.speed[rows] / 3))

    # Of several round one target, not all can have the front row.
    at_rest = length(velocity) < CREEP * bodies.speed[rows]
    crowded = (bodies.stalled[rows] > SETTLE_AFTER) & (excess < SETTLE_WITHIN * radius)
    errands.content[rows] = at_rest & (crowded | errands.content[rows])
    shut_out = ~errands.reaches[rows] & (left < radius)
    speed[errands.content[rows] | shut_out | (speed < CREEP * bodies.speed[rows])] = 0
    gives_up = shut_out & at_rest & ~errands.held_up[rows]
    return speed, errands.content[rows] | gives_up | (direct & (excess <= 0))


def _wanted_distance(situation: Situation, rows: Ints, size: Floats) -> Floats:
    verb, asked = situation.orders.verb[rows], situation.orders["distance"][rows]
    radius = situation.bodies.radius[rows]
    gap = np.select(
        [verb == Verb.FOLLOW, verb == Verb.CHASE], [FOLLOWING_GAP, CAUGHT_GAP], MEETING_GAP
    )
    return np.maximum(
        np.where(asked > 0, asked, size + radius * (1 + gap)), NEAREST * (size + radius)
    )


def safe_distance(situation: Situation, rows: Ints) -> Floats:
    asked = situation.orders["distance"][rows]
    return np.where(asked > 0, asked, SAFE_DISTANCE * situation.bodies.radius[rows])


def flee(situation: Situation, rows: Ints) -> None:
    bodies, paths = situation.bodies, situation.paths
    rows = rows[paths.stale[rows] | (situation.step % (2 * THINK_EVERY) == 0)]
    if not len(rows):
        return
    threats, _, _ = situation.whereabouts(rows)
    danger = safe_distance(situation, rows) - length(threats - bodies.position[rows])
    ground = situation.wayfinders.ground
    spots = styles.escape_point(bodies, situation.surface, ground, rows, threats)
    gain = flat_distance(spots, threats) - flat_distance(bodies.position[rows], threats)
    runs = (danger > 0) & (gain > 2 * bodies.radius[rows])
    paths.go_straight(rows[runs], spots[runs])
    situation.stand(rows[(danger < -2 * bodies.radius[rows]) & (paths.mode[rows] != Mode.STILL)])
    paths.stale[rows] = False


def wander(situation: Situation, rows: Ints) -> Work[None]:
    bodies, paths = situation.bodies, situation.paths
    spent = paths.remaining[rows] < NEXT_STROLL * bodies.speed[rows]
    blocked = bodies.stalled[rows] > SETTLE_AFTER / 2
    rows = rows[paths.stale[rows] | ((spent | blocked) & situation.thinks)]
    if not len(rows):
        return
    paths.stale[rows] = False
    spots, lost = next_strolls(situation, rows)
    paths.go_straight(rows, spots)
    if lost.any():
        requests = [request_for(situation, row) for row in rows[lost].tolist()]
        yield from plan_routes(situation, rows[lost], requests)


def next_strolls(situation: Situation, rows: Ints) -> tuple[Floats, Mask]:
    """A spot in plain sight for each to wander to, and who is too far out for any to do."""
    bodies, ground = situation.bodies, situation.wayfinders.ground
    bodies.stalled[rows] = 0
    identity, here = bodies.identity[rows], bodies.position[rows]
    chances = draw(situation.stage.seed, identity, "wander", 2 * STROLL_OPTIONS, situation.step)
    spots, appeal = styles.stroll_points(bodies, situation.surface, rows, chances)
    if ground:
        appeal -= BAD_GROUND * ground.distaste(bodies.profile[rows], here, spots)
    strays = _strays(situation, rows, spots)
    best = np.arange(len(rows)), (appeal - STRAY_COST * strays).argmax(axis=1)
    return spots[best], strays[best] & _strays(situation, rows, here[:, None])[:, 0]


def _strays(situation: Situation, rows: Ints, spots: Floats) -> Mask:
    """Which spots are outside the place, or out of range of the centre, that each wanders about."""
    asked, targets = situation.orders["distance"][rows], situation.orders.target[rows]
    reach = np.where(asked > 0, asked, WANDER_RANGE * situation.bodies.radius[rows])
    centres, _, size = situation.whereabouts(rows)
    strays = flat_distance(spots, centres[:, None]) > (reach + size)[:, None]
    for index in np.unique(targets[targets != HOME]).tolist():
        target, mine = situation.stage.targets[index], targets == index
        if target.shape == Shape.PLACE:
            strays[mine] = ~target.footprint.covers(spots[mine].reshape(-1, 3)).reshape(
                mine.sum(), -1
            )
    return strays


def _find_ways_to(situation: Situation, rows: Ints, points: Floats, wanted: Floats) -> Work[None]:
    """Straight at a target in plain sight; otherwise by a route, renewed as the target moves."""
    bodies, paths, surface = situation.bodies, situation.paths, situation.surface
    profile, radius = bodies.profile[rows], bodies.radius[rows]
    reached, arrived = walk_straight(surface, profile, radius, bodies.position[rows], points)
    level = np.abs(reached[:, 2] - points[:, 2]) < bodies.height[rows] / 2
    _, _, size = situation.whereabouts(rows)
    seen = level & (
        arrived | (flat_distance(reached, points) < np.minimum(size + radius * 1.5, wanted))
    )
    if (ground := situation.wayfinders.ground) and seen.any():
        seen[seen] = ground.suits(profile[seen], bodies.position[rows[seen]], reached[seen])
    paths.go_straight(rows[seen], points[seen])
    situation.errands.reaches[rows[seen]] = True
    outdated = length(situation.errands.last_seen[rows] - points) > REPLAN_AFTER * radius
    outdated |= paths.stale[rows] | (paths.mode[rows] == Mode.STRAIGHT)
    paths.stale[rows] = False
    rows, points = rows[~seen & outdated], points[~seen & outdated]
    if not len(rows):
        return
    situation.errands.last_seen[rows] = points
    yield from route_to_targets(situation, rows)
