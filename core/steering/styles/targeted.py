"""Styles that go to a target, away from it or round it."""

import numpy as np

from ...world.arrays import Floats, dot, length, limit_length, unit_and_length
from .agents import Agents
from .feelers import ALL_ROUND, best_of, fan_about, is_screened, reach
from .footwork import LONGEST_LEAD, escape_point
from .vectors import FLAT, UP, either, leftward, ramp, scaled, unit
from .wish import Wish

STANDOFF = 1.5  # radii from a target's edge to the middle of one who has arrived
THERE = 0.5  # radii
SAFE_RADII = 36.0
SAFE_SECONDS = 4.0
FLEEING_RISE = 0.25  # of a flier's speed, so that it is not driven into the ground
BESIDE = 4.0  # radii
BEHIND = 5.0
SHADOWING = 14.0
LEADERS_PATH = 1.5  # seconds ahead of a leader that are kept clear
APPROACH = 8.0  # radii from a dock at which to be in line with it
ORBIT_RADII = 8.0
ORBIT_SPREAD = 0.35
ORBIT_PULL = 2.5
HIDING_LEGS = np.array([0.15, 0.35, 0.65, 1.0])  # of the safe distance
DUCKING = np.array([0.0, -3.0, 3.0, -7.0, 7.0])  # radii to one side, at the end of a leg
LOOK_OUT_EVERY = 12  # steps


def seek(agents: Agents) -> Wish:
    """Head straight for the target, without slowing down."""
    spot = _meeting_point(agents)
    return Wish(agents.head_for(spot), spot=spot, touches=True)


def arrival(agents: Agents) -> Wish:
    """Go up to the target, slow down and stop."""
    middle = _meeting_point(agents)
    direction, distance = agents.toward(middle)
    gap = agents.distance(_standoff(agents))
    spot = middle - scaled(direction, np.minimum(gap, distance))
    there = distance < gap + THERE * agents.radius
    return Wish(agents.arrive(spot), spot=spot, stops=True, touches=True, done=there)


def pursuit(agents: Agents) -> Wish:
    """Run to where the target is going to be, and cut it off."""
    spot = _meeting_point(agents) + _lead(agents)
    direction, distance = agents.toward(spot)
    # It pulls up at a quarry that has stopped, as a pigeon does at a crumb.
    left = np.maximum(distance - agents.target.radius * agents.target.solid - agents.radius, 0)
    speed = np.sqrt(2 * agents.braking * left) + length(agents.target.velocity)
    velocity = scaled(direction, np.minimum(speed, agents.top_speed))
    return Wish(velocity, spot=spot, touches=True)


def flee(agents: Agents) -> Wish:
    """Run straight away from the target, until at a safe distance."""
    return _run_from(agents, agents.target.position)


def evasion(agents: Agents) -> Wish:
    """Dodge out of the target's path, as well as away from it."""
    target = agents.target
    course, speed = unit_and_length(target.velocity)
    offset = agents.position - target.position
    ahead = np.clip(dot(offset, course), 0, 2 * LONGEST_LEAD * speed)
    aside = offset - scaled(course, dot(offset, course))
    # One who is right in its path goes to the right.
    aside = unit(aside + scaled(leftward(course), agents.radius / 10))
    return _run_from(
        agents, target.position + scaled(course, ahead * 0.7) - scaled(aside, ahead / 3)
    )


def offset_pursuit(agents: Agents) -> Wish:
    """Catch the target up and keep abreast of it, on whichever side is nearer."""
    target = agents.target
    left = leftward(target.forward)
    side = agents.recall("side", 1)
    nearer = np.where(dot(agents.position - target.position, left) > 0, 1.0, -1.0)
    side = np.where(np.isnan(side), nearer[:, None], side)
    agents.keep("side", side)
    gap = agents.distance(target.radius + BESIDE * agents.radius)
    wish = _keep_station(agents, _meeting_point(agents) + scaled(left * side, gap))
    return wish._replace(facing=target.forward)


def leader_following(agents: Agents) -> Wish:
    """Keep behind the target, and step out of its way when in front of it."""
    target = agents.target
    gap = agents.distance(target.radius + BEHIND * agents.radius)
    spot = _meeting_point(agents) - scaled(target.forward, gap)
    offset, left = agents.position - target.position, leftward(target.forward)
    ahead, aside = dot(offset, target.forward), dot(offset, left)
    lane = 2 * (target.radius + agents.radius)
    in_front = (ahead > 0) & (ahead < gap + LEADERS_PATH * length(target.velocity))
    out = scaled(left, np.where(aside > 0, 2 * lane, -2 * lane) - aside)
    in_the_way = in_front & (np.abs(aside) < lane) & (length(target.velocity) > 0)
    wish = _keep_station(agents, spot)
    return wish._replace(
        velocity=either(in_the_way, agents.head_for(agents.position + out), wish.velocity)
    )


def shadow(agents: Agents) -> Wish:
    """Tail the target from a distance, moving when it moves and stopping when it stops."""
    middle = _meeting_point(agents)
    gap = agents.distance(agents.target.radius + SHADOWING * agents.radius)
    spot = middle - scaled(agents.toward(middle)[0], gap)
    return _keep_station(agents, spot)._replace(facing=(middle - agents.position) * FLAT)


def interpose(agents: Agents) -> Wish:
    """Guard the place where it began, by keeping halfway between that and the target."""
    toward, distance = unit_and_length(_meeting_point(agents) - agents.origin)
    spot = agents.origin + scaled(toward, np.minimum(agents.distance(distance), distance / 2))
    wish = _keep_station(agents, spot, share=0.5)
    return wish._replace(facing=toward * FLAT)


def docking(agents: Agents) -> Wish:
    """Come in to the target from its front, along its axis, and stop facing it."""
    target = agents.target
    berth = _meeting_point(agents) + scaled(target.forward, _standoff(agents))
    offset = agents.grounded(agents.position - berth)
    out = dot(offset, target.forward)
    off_axis = length(offset - scaled(target.forward, out))
    # It aims further out along the axis the further off it is, and so curves in along it.
    run_in = agents.distance(np.maximum(APPROACH * agents.radius, agents.look))
    lead = np.maximum(out - run_in / 2, np.minimum(2 * off_axis, run_in))
    lead = np.where(
        out > 0, np.minimum(lead, np.maximum(out - run_in / 4, 2 * off_axis - run_in / 4)), lead
    )
    lead = np.clip(lead, 0, np.maximum(run_in, out))
    aim = berth + scaled(target.forward, lead)
    speed = length(agents.arrive(berth))
    velocity = scaled(agents.toward(aim)[0], speed) + agents.grounded(target.velocity)
    there = length(offset) < 2 * THERE * agents.radius
    return Wish(velocity, -target.forward, spot=aim, stops=lead == 0, touches=True, done=there)


def orbit(agents: Agents) -> Wish:
    """Circle the target anticlockwise, each at the height at which it began."""
    target = agents.target
    tightest = np.maximum(ORBIT_RADII * agents.radius, agents.speed**2 / agents.braking)
    own = (target.radius + tightest) * (1 + ORBIT_SPREAD * agents.quirks[:, 0])
    radius = agents.distance(own)
    outward, distance = unit_and_length((agents.position - target.position) * FLAT)
    outward = either(distance > 0, outward, agents.forward)
    # The body takes a moment to turn, so it aims a little inside the tangent.
    inward = ORBIT_PULL * (distance - radius) / radius + length(agents.velocity) / radius / 5
    rise = np.clip((agents.origin - agents.position)[:, 2] / radius, -0.5, 0.5)
    way = leftward(outward) - scaled(outward, inward) + scaled(UP, rise)
    return Wish(agents.go(way) + agents.grounded(target.velocity))


def hide(agents: Agents) -> Wish:
    """Get behind the nearest scenery that screens it from the target. With none, get away."""
    held = agents.recall("cover")
    exposed = np.zeros(len(agents), dtype=bool)
    if agents.thinks(LOOK_OUT_EVERY):
        exposed = ~_is_hidden(agents, either(np.isnan(held[:, 0]), agents.position, held)[:, None])[
            :, 0
        ]
    spot = agents.decide("cover", exposed, _cover)
    return Wish(agents.arrive(spot, agents.top_speed), spot=spot, stops=True)


def _meeting_point(agents: Agents) -> Floats:
    """The target: its foot for a walker, and level with its middle for one aloft."""
    rise = np.maximum(agents.target.height - agents.height, 0) / 2
    return agents.target.position + scaled(UP, rise * agents.aloft)


def _standoff(agents: Agents) -> Floats:
    return np.where(agents.target.solid, agents.target.radius + STANDOFF * agents.radius, 0)


def _lead(agents: Agents) -> Floats:
    """How far the target goes before it can be reached."""
    toward, distance = agents.toward(agents.target.position)
    closing = agents.top_speed + np.maximum(-dot(agents.target.velocity, toward), 0)
    return scaled(agents.target.velocity, np.minimum(distance / closing, LONGEST_LEAD))


def _keep_station(agents: Agents, spot: Floats, share: float = 1.0) -> Wish:
    """Arrive at a spot that moves with a share of the target's velocity."""
    carried = agents.grounded(agents.target.velocity) * share
    velocity = limit_length(agents.arrive(spot, agents.top_speed) + carried, agents.top_speed)
    return Wish(velocity, spot=spot, stops=length(carried) == 0)


def _safe_distance(agents: Agents) -> Floats:
    automatic = np.maximum(SAFE_RADII * agents.radius, SAFE_SECONDS * agents.speed)
    return agents.distance(automatic + agents.target.radius)


def _run_from(agents: Agents, threats: Floats) -> Wish:
    toward, _ = unit_and_length(threats - agents.position)
    away = either(length(toward) > 0, -toward, agents.forward)
    away[:, 2] += FLEEING_RISE * ramp(-away[:, 2], 0, FLEEING_RISE)
    afoot = ~agents.aloft
    if afoot.any():
        away[afoot] = _way_out(agents[afoot], threats[afoot])
    safe = _safe_distance(agents)
    alarm = 1 - ramp(length(agents.target.position - agents.position), 0.8 * safe, safe)
    # One aloft cruises on when it is safe, and a walker stops.
    speed = np.maximum(alarm * agents.top_speed, agents.speed * agents.aloft)
    way = either((alarm == 0) & agents.aloft, agents.forward, unit(away))
    return Wish(scaled(way, speed), urgency=2 * alarm)


def _way_out(walkers: Agents, threats: Floats) -> Floats:
    """Towards the open ground that is furthest from the threat, or zero when cornered."""
    ways = walkers.recall("way out")
    if walkers.thinks() or np.isnan(ways).any():
        setting, here = walkers.setting, walkers.position
        spots = escape_point(setting.bodies, setting.surface, walkers.rows, threats)
        gain = length((spots - threats) * FLAT) - length((here - threats) * FLAT)
        ways = either(gain > 2 * walkers.radius, unit((spots - here) * FLAT), 0.0)
        walkers.keep("way out", ways)
    return ways


def _is_hidden(agents: Agents, spots: Floats) -> np.ndarray:
    """Whether the target could see neither side of a body at each of several spots."""
    target = agents.target
    eyes = (target.position + scaled(UP, np.maximum(target.height, agents.height) * 0.9))[:, None]
    chests = spots + scaled(UP, agents.height * 0.7)[:, None]
    side = unit(leftward(chests - eyes)) * 2 * agents.radius[:, None, None]
    return is_screened(agents, eyes, chests + side) & is_screened(agents, eyes, chests - side)


def _cover(agents: Agents) -> Floats:
    """The best of the spots that a straight run and a duck to one side lead to."""
    here, count = agents.position[:, None], len(agents)
    ways = np.repeat(fan_about(agents.forward, ALL_ROUND), len(HIDING_LEGS), axis=1)
    legs = np.tile(HIDING_LEGS, len(ALL_ROUND)) * _safe_distance(agents)[:, None]
    corners = np.repeat(reach(agents, here, here + scaled(ways, legs)), len(DUCKING), axis=1)
    ducks = leftward(ways)[:, :, None] * DUCKING[:, None] * agents.radius[:, None, None, None]
    spots = reach(agents, corners, corners + ducks.reshape(count, -1, 3))
    spots = np.concatenate([here, spots], axis=1)
    from_threat = length(spots - agents.target.position[:, None])
    hidden, safe = _is_hidden(agents, spots), _safe_distance(agents)[:, None]
    near = -length(spots - here)
    return best_of(
        spots, np.where(hidden, 4 * safe + near, np.minimum(from_threat, safe) + near / 4)
    )
