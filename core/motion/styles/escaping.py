"""Styles that get away from a target."""

import numpy as np

from ...world.arrays import FLAT, UP, Floats, Mask, dot, length, ramp, unit, unit_and_length
from ...world.stage import CHEST_LEVEL
from ..bodies import EYE_LEVEL
from .agents import Agents
from .approaching import LONGEST_LEAD
from .feelers import ALL_ROUND, best_of, fan_about, reach
from .footwork import escape_point
from .vectors import either, leftward, scaled
from .wish import Wish

SAFE_RADII = 36.0
SAFE_SECONDS = 4.0
CALMING = 0.8  # of the safe distance, from which it slows
FORESEEN = 0.7  # of the way along its path to the agent, where a threat is taken to be
FLEEING_RISE = 0.25  # of a flier's speed, so that it is not driven into the ground
HIDING_LEGS = np.array([0.15, 0.35, 0.65, 1.0])  # of the safe distance
DUCKING = np.array([0.0, -3.0, 3.0, -7.0, 7.0])  # radii to one side, at the end of a leg
LOOK_OUT_EVERY = 12  # steps


def flee(agents: Agents) -> Wish:
    """Run straight away from the target, until at a safe distance."""
    return _run_from(agents, agents.target.position)


def evasion(agents: Agents) -> Wish:
    """Dodge out of the target's path, as well as away from it."""
    target = agents.target
    course, speed = unit_and_length(target.velocity)
    offset = agents.position - target.position
    ahead = np.clip(dot(offset, course), 0, LONGEST_LEAD * speed)
    aside: Floats = offset - scaled(course, dot(offset, course))
    # One who is right in its path goes to the right.
    aside = unit(aside + scaled(leftward(course), agents.radius / 10))
    return _run_from(
        agents, target.position + scaled(course, ahead * FORESEEN) - scaled(aside, ahead / 3)
    )


def hide(agents: Agents) -> Wish:
    """Get behind the nearest scenery that screens it from the target. With none, get away."""
    held = agents.recall("cover")
    exposed = np.zeros(len(agents), dtype=bool)
    if agents.thinks(LOOK_OUT_EVERY):
        spots = either(np.isnan(held[:, 0]), agents.position, held)
        exposed = ~_is_hidden(agents, spots[:, None])[:, 0]
    spot = agents.decide("cover", exposed, _cover)
    return Wish(agents.arrive(spot, agents.top_speed), spot=spot, stops=True)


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
    alarm = 1 - ramp(length(agents.target.position - agents.position), CALMING * safe, safe)
    # One aloft cruises on when it is safe, and a walker stops.
    speed = np.maximum(alarm * agents.top_speed, agents.speed * agents.aloft)
    way = either((alarm == 0) & agents.aloft, agents.forward, unit(away))
    return Wish(scaled(way, speed), urgency=2 * alarm)


def _way_out(walkers: Agents, threats: Floats) -> Floats:
    """Towards the open ground that is furthest from the threat, or zero when cornered."""
    ways = walkers.recall("way out")
    if walkers.thinks() or np.isnan(ways).any():
        setting, here = walkers.setting, walkers.position
        spots = escape_point(setting.bodies, setting.surface, setting.ground, walkers.rows, threats)
        gain = length((spots - threats) * FLAT) - length((here - threats) * FLAT)
        ways = either(gain > 2 * walkers.radius, unit((spots - here) * FLAT), 0.0)
        walkers.keep("way out", ways)
    return ways


def _is_hidden(agents: Agents, spots: Floats) -> Mask:
    """Whether the target could see neither side of a body at each of several spots."""
    target = agents.target
    level = np.maximum(target.height, agents.height) * EYE_LEVEL
    eyes, sight = (target.position + scaled(UP, level))[:, None], agents.setting.sight
    chests = spots + scaled(UP, agents.height * CHEST_LEVEL)[:, None]
    side = unit(leftward(chests - eyes)) * 2 * agents.radius[:, None, None]
    return sight.hides(eyes, chests + side) & sight.hides(eyes, chests - side)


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
