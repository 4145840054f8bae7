"""Velocity sampling: of a fan of velocities, take the one that best trades a detour against
how soon and how squarely it would bump into someone."""

import numpy as np

from ..nav.surface import Surface
from ..world.arrays import (
    TINY,
    Floats,
    Ints,
    Mask,
    cross,
    direction_of,
    dot,
    left_of,
    length,
    shifted,
    unit,
    unit_and_length,
)
from ..world.clock import STEP
from .bodies import Bodies, Preferred
from .dynamic_obstacles import DynamicObstacles
from .lanes import straying
from .limits import SLOWEST
from .neighbours import Neighbours
from .outlines import between

BUMP_HORIZON = 3.0  # seconds, beyond which a bump costs nothing
LEAD_HORIZON = 0.8  # the same for a lead with an extra, who should have moved by then
PERSONAL_SPACE = 0.35  # of the two radii together, which it would like to leave between them
HERO_SPACE = 0.7  # the same for a hero, who will not meet it half way
BUMP_REACTION = 0.25  # seconds, which keep the cost of a bump that is due now finite
BUMP_COST = 2.5  # all costs are against 1 for standing still
HERO_BUMP_COST = 8.0  # more, since a hero will not stop
FICKLE_COST = 0.45  # for a change of choice as large as its speed, so that it does not dither
SAMPLE_EVERY = 2  # steps
DECIDING = 0.15  # seconds over which picks are blended
SAME_CHOICE = 0.15  # of its speed: a change too small to need blending
LEFT_COST = 0.08  # so that two who meet squarely both keep right
ONCOMING = (1, 4, 8)  # how many will meet it
VEER = (0, 1.0, 1.6)  # for those: the cost of a full step to the left, and the gain of one right
VEER_SECONDS = 1.5  # in which a veer of 1 wears off
VEER_UNTIL = 12  # radii from where it is going
STRAYING_COST = 4.0  # for leaving its lane at full speed: worse than any detour within it
WALL_COST = 6.0  # for heading right into one
WALL_PROBE = 1.8  # radii ahead at which walls are felt for
TRUST = 0.7  # that someone on the same way will hold to it, or two would mirror each other's sway
QUEUED_BEHIND = 0.5  # cosine: within this, one who is held up is ahead of it and not alongside
STANDING_COST = 0.6  # for each second of getting nowhere
SWERVE_COST = 0.3  # for a full step sideways, besides the headway that is lost
RIGHT_OF_WAY = 0.5  # of two on crossing ways, the one who has the other on its right does more
IMPATIENCE = 0.75  # how much less a bump counts for someone who is getting nowhere
MANNERS_LAST = 2.0  # seconds of getting nowhere after which personal space is given up
OBSTACLE_SPACE = 0.6  # radii that it leaves to a dynamic obstacle
OBSTACLE_COST = 10.0  # more than a hero, since it cannot be squeezed past

_TURNS_BY_PACE = {
    1.0: (0, 7, -7, 15, -15, 25, -25, 38, -38, 55, -55, 90, -90),
    0.55: (0, 30, -30, 60, -60, 90, -90, 135, -135, 180),
    0.0: (0,),
}
VELOCITY_FAN = np.concatenate(
    [pace * direction_of(np.radians(turns)) for pace, turns in _TURNS_BY_PACE.items()]
)
"""Forward and leftward, as shares of the preferred speed. The preferred is first, standing last."""


def avoid(
    bodies: Bodies,
    preferred: Preferred,
    neighbours: Neighbours,
    surface: Surface,
    obstacles: DynamicObstacles | None,
    step: int,
) -> Floats:
    """The velocity that each body chooses."""
    if step % SAMPLE_EVERY == 0:
        bodies.pick = _choose(bodies, preferred, neighbours, surface, obstacles, step)
    chosen = np.where(np.isnan(bodies.pick), preferred.velocity, bodies.pick)
    # The fan is coarse, so its picks are blended; the preferred velocity is passed on at once.
    unhindered = (chosen == preferred.velocity).all(axis=1) & (
        length(chosen - bodies.choice) < SAME_CHOICE * bodies.speed
    )
    unhindered |= length(chosen) == 0
    bodies.choice += (chosen - bodies.choice) * np.where(unhindered, 1, STEP / DECIDING)[:, None]
    return bodies.choice


def _choose(
    bodies: Bodies,
    preferred: Preferred,
    neighbours: Neighbours,
    surface: Surface,
    obstacles: DynamicObstacles | None,
    step: int,
) -> Floats:
    rows = np.flatnonzero(neighbours.steered)
    danger = _danger(
        bodies, preferred, neighbours, obstacles, step, rows, preferred.velocity[rows, None]
    )
    # With a crowd ahead, all bearing right turns a jam into a roundabout.
    wanted = np.interp(neighbours.oncoming, ONCOMING, VEER)
    bodies.veer = np.maximum(wanted, bodies.veer - SAMPLE_EVERY * STEP / VEER_SECONDS)
    veer = (
        bodies.veer
        * (preferred.remaining > VEER_UNTIL * bodies.radius)
        * ~preferred.lane_inward.any(axis=1)
    )
    rows = rows[(danger[:, 0] > 0) | (veer[rows] > 0)]
    chosen = np.full(preferred.velocity.shape, np.nan)
    if not len(rows):
        return chosen

    forward, preferred_speed = unit_and_length(preferred.velocity[rows])
    idle = preferred_speed == 0
    forward[idle] = direction_of(bodies.heading[rows[idle]])
    pace = np.where(idle, bodies.speed[rows], np.maximum(preferred_speed, bodies.speed[rows] / 2))
    options = (
        VELOCITY_FAN[:, :1] * forward[:, None] + VELOCITY_FAN[:, 1:] * left_of(forward)[:, None]
    )
    options *= pace[:, None, None]
    options[:, 0] = np.where(idle[:, None], options[:, 0], preferred.velocity[rows])

    detour = 1 - VELOCITY_FAN[:, 0] + SWERVE_COST * np.abs(VELOCITY_FAN[:, 1])
    cost = np.where(idle[:, None], length(VELOCITY_FAN), detour)
    cost += FICKLE_COST * length(options - bodies.choice[rows, None]) / pace[:, None]
    cost += LEFT_COST * (VELOCITY_FAN[:, 1] > TINY) + veer[rows, None] * VELOCITY_FAN[:, 1]
    cost[:, -1] += STANDING_COST * np.minimum(bodies.stalled[rows], MANNERS_LAST)
    cost += _danger(bodies, preferred, neighbours, obstacles, step, rows, options)
    lane = preferred.lane_inward[rows, None], preferred.lane_leeway[rows, None]
    cost += STRAYING_COST * straying(*lane, options) / pace[:, None]
    walled = _wall_cost(bodies, surface, rows, options)
    cost += np.maximum(walled - walled[:, :1] * ~idle[:, None], 0)  # the route knows its walls
    best = cost.argmin(axis=1)
    hindered = (best > 0) | idle
    chosen[rows[hindered]] = options[hindered, best[hindered]]
    return chosen


def _danger(
    bodies: Bodies,
    preferred: Preferred,
    neighbours: Neighbours,
    obstacles: DynamicObstacles | None,
    step: int,
    rows: Ints,
    options: Floats,
) -> Floats:
    cost = _bump_cost(bodies, preferred, neighbours, rows, options)
    if obstacles:
        cost += obstacle_cost(bodies, preferred, obstacles, step, rows, options)
    return cost


def _bump_cost(
    bodies: Bodies, preferred: Preferred, neighbours: Neighbours, rows: Ints, options: Floats
) -> Floats:
    """The worst bump that each option leads to. Arrays here are by neighbour, option and body."""
    others = neighbours.rows[rows]
    is_hero = _strides_on(bodies)[others]
    offset = between(bodies, rows[:, None], others)
    manners = np.clip(1 - bodies.stalled[rows, None] / MANNERS_LAST, 0, 1)
    space = (bodies.space * ~bodies.in_stripe)[rows, None]  # a stripe has none to spare
    touch: Floats = bodies.radius[rows, None] + bodies.radius[others]
    comfort: Floats = touch * (1 + np.where(is_hero, HERO_SPACE, PERSONAL_SPACE * space * manners))
    # A lead counts on extras to clear its way, and swerves only for one who has not.
    outranks = (bodies.rank[rows, None] > bodies.rank[others]) & ~bodies.kinematic[others]
    comfort = np.where(outranks, touch, comfort)
    weight = _bump_weight(bodies, preferred, rows, others, offset, manners) * neighbours.real[rows]
    to_arrive = preferred.remaining[rows, None] / np.maximum(length(options), TINY)

    x, y, their_x, their_y, touch, comfort, weight, least_horizon, foresight = (
        _by_neighbour(values)
        for values in (
            *np.moveaxis(offset, 2, 0),
            *np.moveaxis(_expected(bodies, preferred, rows, others), 2, 0),
            touch,
            np.minimum(comfort, length(offset)),
            weight,
            BUMP_HORIZON * is_hero,
            np.where(outranks, LEAD_HORIZON, BUMP_HORIZON),
        )
    )
    own_x, own_y = np.ascontiguousarray(options.T, dtype=np.float32)
    horizon = np.maximum(np.minimum(to_arrive.T, BUMP_HORIZON).astype(np.float32), least_horizon)
    closing_x, closing_y = own_x - their_x, own_y - their_y
    rate = np.sqrt(closing_x**2 + closing_y**2) + SLOWEST
    approach = (x * closing_x + y * closing_y) / rate
    travel = np.minimum(np.maximum(approach, 0), rate * horizon)
    miss_squared = np.maximum(x * x + y * y - travel * (2 * approach - travel), 0)
    depth = np.minimum((comfort - np.sqrt(miss_squared)) / (touch / 2), 1) * (travel > 0)
    when = np.maximum(travel - np.sqrt(np.maximum(comfort**2 - miss_squared, 0)), 0) / rate
    # A slow brush matters less than a walk straight in.
    force = np.minimum(rate / bodies.speed[rows].astype(np.float32), 1)
    urgency = np.maximum(1 - when / foresight, 0) / (when + BUMP_REACTION)
    return (depth * force * urgency * weight).max(axis=0, initial=0).T


def _strides_on(bodies: Bodies) -> Mask:
    """Who is moved by hand and moving, and so will neither stop nor step aside."""
    return bodies.kinematic & (length(bodies.velocity) > 0)


def _by_neighbour(values: Floats) -> Floats:
    """In single precision, with bodies along the last axis, for speed."""
    return np.ascontiguousarray(values.T, dtype=np.float32)[:, None]


def _bump_weight(
    bodies: Bodies, preferred: Preferred, rows: Ints, others: Ints, offset: Floats, manners: Floats
) -> Floats:
    """How much each body minds bumping into each neighbour."""
    going = preferred.remaining > 0
    on_left = cross(unit(preferred.velocity[rows, None]), unit(offset))
    care = (1 - RIGHT_OF_WAY * on_left * going[others]) * (1 - IMPATIENCE * (1 - manners))
    # Someone who is standing leaves it to the walker to go round, unless the walker is a hero.
    weight = np.where(
        _strides_on(bodies)[others], HERO_BUMP_COST, BUMP_COST * care * going[rows, None]
    )
    return weight * (others != preferred.quarry[rows, None])


def _expected(bodies: Bodies, preferred: Preferred, rows: Ints, others: Ints) -> Floats:
    """How each neighbour is taken to move. One held up on the same way is queued behind."""
    way = unit(preferred.velocity)
    same_way = np.clip(2 * dot(way[rows, None], way[others]), 0, 1)
    held_up = np.clip(2 * (1 - bodies.headway[others]), 0, 1)
    # One who is held up alongside may be waiting for this very body, and must be gone round.
    offset = (bodies.position[others] - bodies.position[rows, None])[..., :2]
    in_front = dot(unit(offset), way[others]) > QUEUED_BEHIND
    trust = np.where(in_front, np.maximum(held_up, TRUST), TRUST * (1 - held_up))
    actual = bodies.velocity[others]
    return actual + (preferred.velocity[others] - actual) * (same_way * trust)[..., None]


def obstacle_cost(
    bodies: Bodies,
    preferred: Preferred,
    obstacles: DynamicObstacles,
    step: int,
    rows: Ints,
    options: Floats,
) -> Floats:
    """Arrays here are by pair of body and mover, option and moment."""
    seconds = obstacles.steps_ahead * STEP
    margin = length(options).max(axis=1) * seconds[-1] + bodies.radius[rows]
    index, mover = obstacles.near(bodies, rows, step + obstacles.steps_ahead, margin)
    body, moments = rows[index], step + obstacles.steps_ahead
    going = preferred.remaining[body] > 0
    until = np.where(going, preferred.remaining[body], np.inf)[:, None] / (
        length(options[index]) + TINY
    )
    walked = np.minimum(seconds, until[..., None])
    points = bodies.position[body, None, None, :2] + options[index, :, None] * walked[..., None]
    distance, _ = obstacles.distance(moments, mover[:, None, None], points)
    feet, radius = bodies.position[body, 2, None], bodies.radius[body, None, None]
    head = feet + bodies.height[body, None]
    solid = obstacles.in_the_way(step, moments, mover[:, None], feet + radius[:, 0], head)
    depth = np.clip((1 + OBSTACLE_SPACE - distance / radius) / (1 + OBSTACLE_SPACE), 0, 2)
    worst = (depth * solid[:, None] / (seconds + BUMP_REACTION)).max(axis=2, initial=0)
    cost = np.zeros(options.shape[:2])
    np.maximum.at(cost, index, OBSTACLE_COST * worst)
    return cost


def _wall_cost(bodies: Bodies, surface: Surface, rows: Ints, options: Floats) -> Floats:
    radius = bodies.radius[rows, None]
    probes = shifted(bodies.position[rows, None], unit(options) * WALL_PROBE * radius[..., None])
    profile = np.repeat(bodies.profile[rows], len(VELOCITY_FAN))
    climb = surface.step[profile] + WALL_PROBE * np.repeat(radius, len(VELOCITY_FAN))
    _, clearance = surface.settle(profile, probes.reshape(-1, 3), climb)
    return WALL_COST * np.maximum(1 - clearance.reshape(-1, len(VELOCITY_FAN)) / radius, 0)
