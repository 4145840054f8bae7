"""Looking ahead as people do: of a fan of velocities, take the one that best trades a detour
against how soon and how squarely it would bump into someone."""

import numpy as np

from ..nav.surface import Surface
from ..world.arrays import (
    TINY,
    Floats,
    Ints,
    cross,
    direction_of,
    dot,
    left_of,
    length,
    shifted,
    unit_and_length,
)
from ..world.stage import STEP
from .bodies import Bodies, Wishes
from .neighbours import Neighbours
from .traffic import Traffic

FORESIGHT = 3.0  # seconds
PERSONAL_SPACE = 0.35  # of the two radii together
HERO_SPACE = 0.7
REACTION = 0.25  # seconds, which keep the cost of a bump that is due now finite
BUMP_COST = 2.5
HERO_BUMP_COST = 8.0
FICKLE_COST = 0.45
DECIDING = 0.15  # seconds
SAME_CHOICE = 0.15  # of its speed
LEFT_COST = 0.08  # so that two who meet squarely both keep right
THRONG = (1, 4)  # from none of the veer to all of it
VEER = 1.0
VEER_SECONDS = 1.5
VEER_UNTIL = 12  # radii from where it is going
WALL_COST = 6.0
WALL_PROBE = 1.8  # radii
SWERVE_COST = 0.3
RIGHT_OF_WAY = 0.5  # of two on crossing ways, the one who has the other on its right does more
IMPATIENCE = 0.75  # how much less a bump counts for someone who is getting nowhere
PATIENCE = 2.0  # seconds of getting nowhere after which personal space is given up
TRAFFIC_STEPS = np.array([2, 5, 8, 12, 16, 20, 25, 30, 36, 44])
TRAFFIC_SPACE = 0.6  # radii
TRAFFIC_COST = 10.0

_TURNS_BY_PACE = {
    1.0: (0, 7, -7, 15, -15, 25, -25, 38, -38, 55, -55, 90, -90),
    0.55: (0, 30, -30, 60, -60, 90, -90, 135, -135, 180),
    0.0: (0,),
}
FAN = np.concatenate(
    [pace * direction_of(np.radians(turns)) for pace, turns in _TURNS_BY_PACE.items()]
)
"""Forward and leftward, as shares of the wished speed. The first is the wish itself."""


def avoid(
    bodies: Bodies,
    wishes: Wishes,
    neighbours: Neighbours,
    surface: Surface,
    traffic: Traffic | None,
    step: int,
) -> Floats:
    """The velocity that each body chooses."""
    chosen = _choose(bodies, wishes, neighbours, surface, traffic, step)
    # The fan is coarse, so its picks are blended; the wish itself is passed on at once.
    unhindered = (chosen == wishes.velocity).all(axis=1) & (
        length(chosen - bodies.choice) < SAME_CHOICE * bodies.speed
    )
    unhindered |= length(chosen) == 0
    bodies.choice += (chosen - bodies.choice) * np.where(unhindered, 1, STEP / DECIDING)[:, None]
    return bodies.choice


def _choose(
    bodies: Bodies,
    wishes: Wishes,
    neighbours: Neighbours,
    surface: Surface,
    traffic: Traffic | None,
    step: int,
) -> Floats:
    rows = np.flatnonzero(~bodies.given)
    danger = _danger(bodies, wishes, neighbours, traffic, step, rows, wishes.velocity[rows, None])
    # With a throng ahead, all bearing right turns a jam into a roundabout.
    wanted = np.interp(neighbours.throng, THRONG, (0, VEER))
    bodies.veer = np.maximum(wanted, bodies.veer - VEER * STEP / VEER_SECONDS)
    veer = bodies.veer * (wishes.remaining > VEER_UNTIL * bodies.radius)
    rows = rows[(danger[:, 0] > 0) | (veer[rows] > 0)]
    chosen = wishes.velocity.copy()
    if not len(rows):
        return chosen

    forward, wished = unit_and_length(wishes.velocity[rows])
    idle = wished == 0
    forward[idle] = direction_of(bodies.heading[rows[idle]])
    pace = np.where(idle, bodies.speed[rows], np.maximum(wished, bodies.speed[rows] / 2))
    options = FAN[:, :1] * forward[:, None] + FAN[:, 1:] * left_of(forward)[:, None]
    options *= pace[:, None, None]
    options[:, 0] = np.where(idle[:, None], options[:, 0], wishes.velocity[rows])

    detour = 1 - FAN[:, 0] + SWERVE_COST * np.abs(FAN[:, 1])
    cost = np.where(idle[:, None], length(FAN), detour)
    cost += FICKLE_COST * length(options - bodies.choice[rows, None]) / pace[:, None]
    cost += LEFT_COST * (FAN[:, 1] > TINY) + veer[rows, None] * FAN[:, 1]
    cost += _danger(bodies, wishes, neighbours, traffic, step, rows, options)
    walled = _wall_cost(bodies, surface, rows, options)
    cost += np.maximum(walled - walled[:, :1] * ~idle[:, None], 0)  # the route knows its walls
    chosen[rows] = options[np.arange(len(rows)), cost.argmin(axis=1)]
    return chosen


def _danger(
    bodies: Bodies,
    wishes: Wishes,
    neighbours: Neighbours,
    traffic: Traffic | None,
    step: int,
    rows: Ints,
    options: Floats,
) -> Floats:
    cost = _bump_cost(bodies, wishes, neighbours, rows, options)
    if traffic:
        cost += _traffic_cost(bodies, wishes, traffic, step, rows, options)
    return cost


def _bump_cost(
    bodies: Bodies, wishes: Wishes, neighbours: Neighbours, rows: Ints, options: Floats
) -> Floats:
    """Arrays here are by body, neighbour and option."""
    others = neighbours.rows[rows]
    is_hero = bodies.given[others]
    going = wishes.remaining[rows] > 0
    # Someone who is standing leaves it to the walker to go round, unless the walker cannot.
    minded = (
        neighbours.real[rows] & (others != wishes.quarry[rows, None]) & (going[:, None] | is_hero)
    )
    offset = (bodies.position[others, :2] - bodies.position[rows, None, :2])[:, :, None]
    closing = options[:, None] - _expected(bodies, wishes, rows, others)[:, :, None]
    rate = np.maximum(length(closing), 1e-3)
    approach = dot(offset, closing) / rate
    distance = length(offset)

    touch = (bodies.radius[rows, None] + bodies.radius[others])[..., None]
    manners = np.clip(1 - bodies.stalled[rows, None] / PATIENCE, 0, 1)
    space = np.where(is_hero, HERO_SPACE, PERSONAL_SPACE * manners)[..., None]
    comfort = np.minimum(touch * (1 + space), distance)
    to_arrive = wishes.remaining[rows, None] / np.maximum(length(options), TINY)
    horizon = np.minimum(FORESIGHT, to_arrive)[:, None]
    hero_coming = is_hero & (length(bodies.velocity[others]) > 0)
    horizon = np.where(hero_coming[..., None], FORESIGHT, horizon)

    travel = np.clip(approach, 0, rate * horizon)
    miss = np.sqrt(np.maximum(distance**2 - 2 * travel * approach + travel**2, 0))
    depth = np.clip((comfort - miss) / (touch / 2), 0, 1)
    when = np.maximum(travel - np.sqrt(np.maximum(comfort**2 - miss**2, 0)), 0) / rate
    # A slow brush matters less than a walk straight in.
    force = np.minimum(rate / bodies.speed[rows, None, None], 1)
    cost = depth * force * np.maximum(1 - when / FORESIGHT, 0) / (when + REACTION)
    on_left = cross(
        unit_and_length(wishes.velocity[rows, None])[0], unit_and_length(offset[:, :, 0])[0]
    )
    crossing = -RIGHT_OF_WAY * on_left * (wishes.remaining[others] > 0)
    care = BUMP_COST * (1 + crossing) * (1 - IMPATIENCE * (1 - manners))
    weight = np.where(is_hero, HERO_BUMP_COST, care) * minded
    return (cost * weight[..., None]).max(axis=1)


def _expected(bodies: Bodies, wishes: Wishes, rows: Ints, others: Ints) -> Floats:
    """How each neighbour is taken to move. One held up on the same way is queued behind."""
    way = unit_and_length(wishes.velocity)[0]
    same_way = np.clip(2 * dot(way[rows, None], way[others]), 0, 1)
    held_up = np.clip(2 * (1 - bodies.headway[others]), 0, 1)
    actual = bodies.velocity[others]
    return actual + (wishes.velocity[others] - actual) * (same_way * held_up)[..., None]


def _traffic_cost(
    bodies: Bodies, wishes: Wishes, traffic: Traffic, step: int, rows: Ints, options: Floats
) -> Floats:
    """Arrays here are by pair of body and mover, option and moment."""
    seconds = TRAFFIC_STEPS * STEP
    margin = length(options).max(axis=1) * seconds[-1] + bodies.radius[rows]
    index, mover = traffic.near(bodies, rows, step + TRAFFIC_STEPS, margin)
    body, moments = rows[index], step + TRAFFIC_STEPS
    going = wishes.remaining[body] > 0
    until = np.where(going, wishes.remaining[body], np.inf)[:, None] / (
        length(options[index]) + TINY
    )
    walked = np.minimum(seconds, until[..., None])
    points = bodies.position[body, None, None, :2] + options[index, :, None] * walked[..., None]
    distance, _ = traffic.distance(moments, mover[:, None, None], points)
    feet, radius = bodies.position[body, 2, None], bodies.radius[body, None, None]
    head = feet + bodies.height[body, None]
    solid = traffic.in_the_way(moments, mover[:, None], feet + radius[:, 0], head)
    depth = np.clip((1 + TRAFFIC_SPACE - distance / radius) / (1 + TRAFFIC_SPACE), 0, 2)
    worst = (depth * solid[:, None] / (seconds + REACTION)).max(axis=2, initial=0)
    cost = np.zeros(options.shape[:2])
    np.maximum.at(cost, index, TRAFFIC_COST * worst)
    return cost


def _wall_cost(bodies: Bodies, surface: Surface, rows: Ints, options: Floats) -> Floats:
    radius = bodies.radius[rows, None]
    probes = shifted(
        bodies.position[rows, None], unit_and_length(options)[0] * WALL_PROBE * radius[..., None]
    )
    profile = np.repeat(bodies.profile[rows], len(FAN))
    climb = surface.step[profile] + WALL_PROBE * np.repeat(radius, len(FAN))
    _, clearance = surface.settle(profile, probes.reshape(-1, 3), climb)
    return WALL_COST * np.maximum(1 - clearance.reshape(-1, len(FAN)) / radius, 0)
