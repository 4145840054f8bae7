"""Styles that keep a station about a target."""

import numpy as np

from ...world.arrays import FLAT, UP, Floats, dot, length, limit_length, ramp, unit_and_length
from .agents import Agents
from .approaching import meeting_point
from .ranks import ranks
from .vectors import either, leftward, scaled
from .wish import Wish

BESIDE = 4.0  # radii
BEHIND = 5.0
SHADOWING = 14.0
LEADERS_PATH = 1.5  # seconds ahead of a leader that are kept clear
ORBIT_RADII = 8.0
ORBIT_SPREAD = 0.35
TURNING_LAG = 0.2  # seconds
ORBIT_PULL = 2.5


def offset_pursuit(agents: Agents) -> Wish:
    """Catch the target up and keep abreast of it, on the nearer side. Several form a V."""
    target = agents.target
    left = leftward(target.forward)
    side = agents.recall("side", 1)[:, 0]
    nearer = np.where(dot(agents.position - target.position, left) > 0, 1.0, -1.0)
    side = np.where(np.isnan(side), nearer, side)
    agents.keep("side", side[:, None])
    place, _ = ranks(agents, "place in the wing", 2 * agents.entity + (side > 0))
    further = place * BESIDE * agents.radius
    gap = agents.distance(target.radius + BESIDE * agents.radius) + further
    spot = meeting_point(agents) + scaled(left, side * gap) - scaled(target.forward, further)
    return _keep_station(agents, spot)._replace(facing=target.forward)


def leader_following(agents: Agents) -> Wish:
    """Keep behind the target, and step out of its way when in front of it."""
    target, left = agents.target, leftward(agents.target.forward)
    # Followers trail in a wedge: one, then two abreast, then three.
    place, _ = ranks(agents, "place in the train", agents.entity)
    tier = np.floor((np.sqrt(8 * place + 1) - 1) / 2)
    across = (place - tier * (tier + 2) / 2) * BESIDE * agents.radius
    gap = agents.distance(target.radius + BEHIND * agents.radius)
    back = gap + tier * BESIDE * agents.radius
    spot = meeting_point(agents) - scaled(target.forward, back) + scaled(left, across)
    wish = _keep_station(agents, spot)._replace(facing=target.forward)

    offset, pace = agents.position - target.position, length(target.velocity)
    ahead, aside = dot(offset, target.forward), dot(offset, left)
    lane = 3 * (target.radius + agents.radius)
    in_front = (ahead > 0) & (ahead < gap + LEADERS_PATH * pace) & (pace > 0)
    stepping_out = scaled(left, np.where(aside > 0, lane, -lane) - aside)
    waiting = agents.arrive(agents.position + stepping_out)
    return wish._replace(
        velocity=either(in_front & (np.abs(aside) < 2 * lane), waiting, wish.velocity)
    )


def shadow(agents: Agents) -> Wish:
    """Tail the target from a distance, moving when it moves and stopping when it stops."""
    middle = meeting_point(agents)
    gap = agents.distance(agents.target.radius + SHADOWING * agents.radius)
    spot = middle - scaled(agents.toward(middle)[0], gap)
    return _keep_station(agents, spot)._replace(facing=(middle - agents.position) * FLAT)


def interpose(agents: Agents) -> Wish:
    """Guard the place where it began, by keeping halfway between that and the target."""
    toward, distance = unit_and_length(meeting_point(agents) - agents.origin)
    spot = agents.origin + scaled(toward, np.minimum(agents.distance(distance), distance / 2))
    wish = _keep_station(agents, spot, share=0.5)
    return wish._replace(facing=toward * FLAT)


def orbit(agents: Agents) -> Wish:
    """Circle the target anticlockwise, each at the height at which it began."""
    target = agents.target
    tightest = np.maximum(ORBIT_RADII * agents.radius, agents.speed**2 / agents.braking)
    own = (target.radius + tightest) * (1 + ORBIT_SPREAD * agents.quirks[:, 0])
    radius = agents.distance(own)
    outward, distance = unit_and_length((agents.position - target.position) * FLAT)
    outward = either(distance > 0, outward, agents.forward)
    # The body takes a moment to turn, so it aims a little inside the tangent.
    inward = (
        ORBIT_PULL * (distance - radius) / radius + length(agents.velocity) / radius * TURNING_LAG
    )
    rise = np.clip((agents.origin - agents.position)[:, 2] / radius, -0.5, 0.5)
    way = leftward(outward) - scaled(outward, inward) + scaled(UP, rise)
    # One that is far ahead of a moving target comes back to it, and does not keep its lead.
    carried = agents.grounded(target.velocity)
    leads = (dot(outward, carried) > 0) * ramp(distance, radius, 2 * radius)
    return Wish(agents.go(way) + scaled(carried, 1 - leads))


def _keep_station(agents: Agents, spot: Floats, share: float = 1.0) -> Wish:
    """Arrive at a spot that moves with a share of the target's velocity."""
    carried = agents.grounded(agents.target.velocity) * share
    velocity = limit_length(agents.arrive(spot, agents.top_speed) + carried, agents.top_speed)
    return Wish(velocity, spot=spot, stops=length(carried) == 0)
