"""Styles that answer to other agents."""

from typing import NamedTuple

import numpy as np

from ...world.arrays import (
    FLAT,
    TINY,
    Floats,
    Ints,
    dot,
    length,
    limit_length,
    ramp,
    unit,
    unit_and_length,
)
from ...world.pairs import close_pairs
from .agents import Agents
from .feelers import FAN, best_of, fan_about, open_way, reach
from .guided import eddies
from .mates import spacing_of
from .ranks import ranks
from .roaming import home_range
from .vectors import either, leftward, scaled, zero_vectors
from .wish import Wish

FAR_MATES = 3.0  # as how many near ones they count, in choosing a course
DISCOMFORT = (0.05, 0.4)  # of a spacing too near: when it begins to move, and at full speed
COMPANY = 12.0  # near mates, with which a body feels no pull to the middle
FLOCK_PUSH = 1.2
FLOCK_PULL = 0.35
FLOCK_REJOINING = 0.12  # turns the parts of a flock that has split towards each other
FLOCK_CURRENT = 0.12
FLOCK_HOMING = 0.5
FLOCK_SHYING = 0.3
FLOCK_WHIM = 0.09
WHIM_SECONDS = 3.0
WHEELING_SECONDS = 2.0
FLOCK_PACE = (0.6, 0.92, 1.3)  # of its speed: the least, the usual and the most
FLOCK_EDDIES = 50.0  # spacings
FLATNESS = np.array([1.0, 1.0, 0.7])  # of a flock's course, so that it levels out
SQUASH = np.array([1.0, 1.0, 2.0])  # of the pull, so that a flock is wider than it is tall
FORESIGHT = 3.0  # seconds
DODGE_EVERY = 4  # steps
LEAN_EVERY = 12
SHARPEST_DODGE = 0.6  # of its speed, sideways
OFF_COURSE = 0.5  # cosine, beyond which it takes the way that it now faces as its course
PASSING_ROOM = 2.5  # times the two radii
MOST_NOTICE = 60.0  # radii
QUEUE_GAP = 3.6  # radii from one to the next


class _Feeling(NamedTuple):
    push: Floats
    flow: Floats
    near: Floats
    to_middle: Floats
    spacing: Floats


def separation(agents: Agents) -> Wish:
    """Move away from flock-mates that are too near."""
    way, crowding = unit_and_length(agents.grounded(_feel(agents).push))
    pace = ramp(crowding, *DISCOMFORT)
    return Wish(scaled(way, pace * agents.speed), urgency=2 * pace)


def cohesion(agents: Agents) -> Wish:
    """Make for the middle of the flock-mates round about."""
    feeling = _feel(agents)
    way, distance = unit_and_length(agents.grounded(feeling.to_middle))
    huddle = feeling.spacing * (1 + np.sqrt(feeling.near)) / 4
    spot = agents.position + scaled(way, np.maximum(distance - huddle, 0))
    return Wish(
        agents.arrive(spot), urgency=ramp(distance, huddle, 2 * huddle), spot=spot, stops=True
    )


def alignment(agents: Agents) -> Wish:
    """Go the way that the nearest flock-mates are going."""
    return Wish(agents.go(_common_course(agents, _feel(agents))))


def flocking(agents: Agents) -> Wish:
    """Keep together, keep apart and wheel as one, within range of the target if there is one."""
    feeling, (slowest, usual, fastest) = _feel(agents), FLOCK_PACE
    course = _common_course(agents, feeling)
    course += agents.decide("flock's leaning", agents.thinks(LEAN_EVERY), _leaning)
    # Only those short of company are drawn in. Otherwise a large flock would crush its middle.
    inward, distance = unit_and_length(feeling.to_middle * SQUASH)
    apart = ramp(distance, 0, 3 * feeling.spacing)
    pull = FLOCK_PULL * apart * ramp(feeling.near, COMPANY, 0)
    course += scaled(inward, FLOCK_REJOINING * apart * ramp(feeling.near, COMPANY, COMPANY / 2))
    wished = usual * unit(course) + scaled(inward, pull) + FLOCK_PUSH * feeling.push
    way, pace = unit_and_length(agents.grounded(wished))
    speed = np.minimum(np.clip(pace, slowest, fastest) * agents.speed, agents.top_speed)
    return Wish(scaled(way, speed))


def unaligned_collision_avoidance(agents: Agents) -> Wish:
    """Hold a course, bearing away from wherever it would come too near to anyone."""
    course: Floats = agents.decide("held course", False, lambda some: some.forward)
    course = either(dot(course, agents.forward) < OFF_COURSE, agents.forward, course)
    agents.keep("held course", course)
    dodge = agents.decide("dodge", agents.thinks(DODGE_EVERY), _dodge)
    return Wish(agents.go(course + dodge), urgency=3 * length(dodge))


def queuing(agents: Agents) -> Wish:
    """Stand in line for the target, in order of coming, and move up as others leave."""
    target = agents.target
    place, head = ranks(agents, "place in the queue", agents.entity)
    behind = (place + 0.5) * agents.distance(QUEUE_GAP * agents.radius)[head]
    way = agents.decide("queue's way", False, _queue_way)[head]
    agents.keep("queue's way", way)
    spot = target.position + scaled(way, target.radius * target.solid + behind)
    return Wish(agents.arrive(spot), -way, spot=spot, stops=True)


def _feel(agents: Agents) -> _Feeling:
    setting, count = agents.setting, len(agents)
    kinds = 2 * setting.kinds + setting.bodies.aloft
    own = kinds[agents.rows]
    push, flow, to_middle = (zero_vectors(count) for _ in range(3))
    near, spacing = np.zeros(count), spacing_of(agents.radius, agents.speed)
    for kind in np.flatnonzero((np.bincount(own) > 0) & (np.bincount(kinds)[: own.max() + 1] > 1)):
        flock = setting.flocks.of(int(kind), kinds, setting.bodies)
        flock.feel(setting.bodies, setting.speed, setting.step)
        mine: Ints | slice = slice(None)
        theirs: Ints | slice = slice(None)
        if not np.array_equal(flock.rows, agents.rows):
            mine = np.flatnonzero(own == kind)
            theirs = np.searchsorted(flock.rows, agents.rows[mine])
        push[mine] = flock.push.T[theirs]
        flow[mine] = (flock.flow + FAR_MATES * flock.drifts.mean(axis=0)).T[theirs]
        near[mine], to_middle[mine] = flock.near[theirs], flock.offsets.mean(axis=0).T[theirs]
    return _Feeling(push, flow, near, to_middle, spacing)


def _common_course(agents: Agents, feeling: _Feeling) -> Floats:
    """The mean of its own way and its mates', up to 1 long."""
    return scaled(feeling.flow + agents.forward, 1 / (feeling.near + FAR_MATES + 1)) * FLATNESS


def _leaning(agents: Agents) -> Floats:
    """What turns a flock: the eddies, its members' whims, its volume and its target."""
    spacing = spacing_of(agents.radius, agents.speed)
    leaning = FLOCK_CURRENT * eddies(agents, FLOCK_EDDIES * spacing) + _shying(agents)
    cycles = agents.quirks[:, :3] + agents.seconds[:, None] / (
        WHIM_SECONDS * (1 + agents.quirks[:, 3:])
    )
    leaning += FLOCK_WHIM * FLATNESS * np.sin((2 * np.pi * cycles).astype(np.float32))
    if not agents.aloft.all():
        herd = agents[~agents.aloft]
        leaning[~agents.aloft] += open_way(herd, herd.forward, WHEELING_SECONDS * herd.look)
    if (agents.entity >= 0).any():
        middle = agents.target.position.copy()
        middle[:, 2] = np.maximum(middle[:, 2] + agents.target.height / 2, agents.origin[:, 2])
        homeward, distance = unit_and_length((middle - agents.position) * SQUASH)
        furthest = home_range(agents)
        astray = ramp(distance, furthest / 3, furthest) * agents.target.known
        # The sideways part turns a flock that is heading dead away.
        leaning += scaled(homeward + leftward(homeward) / 3, FLOCK_HOMING * astray)
    return leaning


def _shying(agents: Agents) -> Floats:
    """Back into the box round its volume, early enough for a whole flock to wheel."""
    setting = agents.setting
    low, high = setting.bounds.take(setting.stage.casting[agents.rows], axis=0).transpose(1, 0, 2)
    margin = np.minimum(WHEELING_SECONDS * agents.speed[:, None], (high - low) / 4)
    ahead = agents.position + agents.forward * margin
    back = (np.clip(ahead, low + margin, high - margin) - ahead) / (margin + TINY)
    # Flying at a wall, it turns whichever way it already leans.
    left = leftward(agents.forward)
    turn = np.maximum(-dot(back, agents.forward), 0) * np.tanh(4 * dot(back, left))
    return FLOCK_SHYING * (back + scaled(left, turn))


def _dodge(agents: Agents) -> Floats:
    """Away from the point of nearest approach to each other body, the sooner the more."""
    bodies = agents.setting.bodies
    everyone = Agents(agents.setting, np.flatnonzero(bodies.present))
    notice = np.minimum(2 * FORESIGHT * agents.speed, MOST_NOTICE * agents.radius).max()
    one, other = close_pairs(everyone.position, float(notice))
    offset = everyone.position[other] - everyone.position[one]
    closing = everyone.velocity[one] - everyone.velocity[other]
    when = dot(offset, closing) / (dot(closing, closing) + TINY)
    room = PASSING_ROOM * (everyone.radius[one] + everyone.radius[other])
    # Two who would meet squarely both bear right.
    miss = offset - scaled(closing, when) + scaled(unit(leftward(closing)), room / 20)
    side, gap = unit_and_length(miss)
    alarm = ramp(gap, room, room / 2) * ramp(when, FORESIGHT, FORESIGHT / 2) * (when > 0)
    dodges = np.zeros((len(bodies), 3))
    np.add.at(dodges, everyone.rows[one], -scaled(side, alarm))
    np.add.at(dodges, everyone.rows[other], scaled(side, alarm))
    return SHARPEST_DODGE * limit_length(dodges[agents.rows], 1)


def _queue_way(agents: Agents) -> Floats:
    """From the target towards those who come, or as near to that as there is room."""
    target = agents.target
    toward = unit((agents.position - target.position) * FLAT)
    ways = fan_about(either(length(toward) > 0, toward, target.forward))
    clear = target.radius * target.solid + 2 * agents.radius
    starts = target.position[:, None] + scaled(ways, clear[:, None])
    far = (len(agents) + 1) * agents.distance(QUEUE_GAP * agents.radius)[:, None]
    gone = length(reach(agents, starts, starts + scaled(ways, far)) - starts)
    return best_of(ways, 4 * gone / far + np.cos(FAN))
