"""Moves the bodies. Walls, dynamic obstacles and other bodies are hard limits here, not forces."""

import numpy as np

from ..nav.surface import Surface
from ..world.arrays import Floats, Ints, Mask, dot, length, limit_length, shifted, unit_and_length
from ..world.clock import STEP
from ..world.pairs import pairs_between
from .bodies import Bodies
from .dynamic_obstacles import DynamicObstacles
from .limits import SQUEEZE, touching_distance
from .neighbours import Neighbours
from .outlines import EASING_APART, between

LONGEST_SLIDE = 0.5  # radii between two looks at the walls
CONTACT_ROUNDS = 6  # enough for a push to pass through a queue
CONTACT_SLOP = 0.04  # of the two radii: an overlap that is left alone, so that nobody jitters
WALL_SLOP = 0.012  # metres into a wall, well inside the 2 cm of clean motion
LEAST_MOVE = 1e-4  # metres in a step: any less is not worth making


def move(
    bodies: Bodies,
    neighbours: Neighbours,
    surface: Surface,
    obstacles: DynamicObstacles | None,
    step: int,
) -> None:
    """Advance the simulated bodies to a step. The kinematic ones must be there already."""
    free = np.flatnonzero(neighbours.steered)
    before = bodies.position.copy()
    touch = touching_distance(bodies, neighbours)
    tightest = (bodies.radius[:, None] + bodies.radius[neighbours.rows]) * (1 - SQUEEZE)
    # Two who have squeezed together walk apart in their own time, and are not thrown apart.
    apart = length(neighbours.offsets(bodies))
    is_long = bodies.spine[:, None] + bodies.spine[neighbours.rows] > 0
    eased = (apart + EASING_APART) / (1 - CONTACT_SLOP)
    already = np.maximum(apart, np.where(is_long, np.minimum(tightest, eased), tightest))
    touch = np.where(
        bodies.kinematic[neighbours.rows] & ~is_long, touch, np.minimum(touch, already)
    )
    touch *= 1 - CONTACT_SLOP
    slide(bodies, surface, free, bodies.velocity[free] * STEP)
    for _ in range(CONTACT_ROUNDS):
        push = _apart(bodies, neighbours, touch)[free]
        if obstacles:
            push += out_of_obstacles(bodies, surface, obstacles, free, step)
        if length(push).max(initial=0) < LEAST_MOVE:
            break
        slide(bodies, surface, free, push)
    # What stopped a body takes its speed away, but a shove gives it none.
    direction, speed = unit_and_length(bodies.velocity[free])
    made_good = dot((bodies.position - before)[free, :2], direction) / STEP
    bodies.velocity[free] = direction * np.clip(made_good, 0, speed)[:, None]


def slide(bodies: Bodies, surface: Surface, rows: Ints, moves: Floats) -> None:
    while (going := length(moves) > LEAST_MOVE / 10).any():
        rows, moves = rows[going], moves[going]
        profile, radius = bodies.profile[rows], bodies.radius[rows]
        radius = np.maximum(radius, np.sqrt(2) * surface.cell[profile])
        part = limit_length(moves, LONGEST_SLIDE * radius)
        tried = surface.keep_clear(profile, shifted(bodies.position[rows], part), radius)
        tried, clearance = surface.settle(profile, tried, surface.step[profile] + radius)
        fits = clearance >= radius - WALL_SLOP
        # A body that is in a wall already, as when a door comes to rest on it, may work free.
        tight = np.flatnonzero(~fits)
        was = surface.settle(profile[tight], bodies.position[rows[tight]])[1] if len(tight) else 0
        fits[tight] = clearance[tight] > was
        bodies.position[rows[fits]] = tried[fits]
        rows, moves = rows[fits], (moves - part)[fits]


def _apart(bodies: Bodies, neighbours: Neighbours, touch: Floats) -> Floats:
    toward, distance = unit_and_length(neighbours.offsets(bodies))
    overlap = np.maximum(touch - distance, 0) * neighbours.real
    # Whoever walked into the other gives the ground back.
    speed = length(bodies.velocity) + LEAST_MOVE
    share = speed[:, None] / (speed[:, None] + speed[neighbours.rows])
    deep = np.clip(overlap / (2 * CONTACT_SLOP * touch) - 1, 0, 1)
    outranked = np.sign(bodies.rank[neighbours.rows] - bodies.rank[:, None])
    share = np.clip(share + outranked, 0, 1)  # but an extra gives it to a lead
    share = np.where(bodies.kinematic[neighbours.rows], 1, share + (0.5 - share) * deep)
    return -(toward * (overlap * share)[..., None]).sum(axis=1)


def out_of_obstacles(
    bodies: Bodies, surface: Surface, obstacles: DynamicObstacles, rows: Ints, step: int
) -> Floats:
    now = np.array([step])
    index, mover = obstacles.near(bodies, rows, now, np.zeros(len(rows)))
    body = rows[index]
    feet, radius = bodies.position[body, 2], bodies.radius[body]
    knees = feet + surface.step[bodies.profile[body]]
    distance, outward = obstacles.distance(now, mover, bodies.position[body, :2])
    solid = obstacles.in_the_way(step, now, mover, knees, feet + bodies.height[body])
    # Someone deep inside is under an arch or aboard, which the box cannot tell from solid.
    depth = np.maximum(radius - distance, 0) * (solid & (distance > -2 * radius))
    push = np.zeros((len(rows), 2))
    np.add.at(push, index, outward * depth[:, None])
    return push


def part_long_members(bodies: Bodies, members: Mask, surface: Surface) -> None:
    """The crowd solver knows only discs, so noses and tails are kept clear afterwards."""
    here = np.flatnonzero(bodies.present & ~bodies.aloft)
    long, reach = here[bodies.spine[here] > 0], (bodies.radius + bodies.spine)[here].max(initial=0)
    if not len(long):
        return
    one, other = pairs_between(bodies.position[long], bodies.position[here], 2 * reach)
    one, other = long[one], here[other]
    counts = (members[one] | members[other]) & ((bodies.spine[other] == 0) | (one < other))
    rise = bodies.position[other, 2] - bodies.position[one, 2]
    counts &= (rise < bodies.height[one]) & (-rise < bodies.height[other])
    one, other = one[counts], other[counts]
    toward, distance = unit_and_length(between(bodies, one, other))
    overlap = (bodies.radius[one] + bodies.radius[other]) * (1 - SQUEEZE) - distance
    closing = np.maximum(dot(bodies.velocity[one] - bodies.velocity[other], toward), 0)
    parting = toward * np.clip(overlap, 0, EASING_APART + closing * STEP)[:, None]
    share = (members[one] / (1.0 * members[one] + members[other]))[:, None]
    push = np.zeros((len(bodies), 2))
    np.add.at(push, one, -parting * share)
    np.add.at(push, other, parting * (1 - share))
    rows = np.flatnonzero(push.any(axis=1))
    slide(bodies, surface, rows, push[rows])
