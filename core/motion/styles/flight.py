"""Styles that leave the ground or come back to it."""

import numpy as np

from ...world.arrays import FLAT, UP, Floats, length, ramp, unit, unit_and_length
from .agents import Agents
from .feelers import ground_under, reach
from .vectors import either, leftward, level_way, scaled
from .wish import Wish

CLIMB_SLOPE = 0.75
CRUISING_HEIGHTS = 10.0
HIGH_ENOUGH = 0.85  # of the height to which it climbs
SHORT_OF_WALL = 0.9
COASTING = 0.9  # of the speed that it has
LANDING_SLOPE = 0.45
RIM_HEIGHTS = 3.0
SETTLING = 0.25  # heights into the ground that it aims at the last, to come right down
SLOWEST_LANDING = 0.12  # of its speed
FURTHEST_LANDING = 20.0  # looks ahead
PERCH_SPREAD = 0.6  # of the target's radius
GLIDE_SLOPE = 1 / 7
HOP_SECONDS = 0.5
HOP_PAUSE = 0.35
HOP_HEIGHTS = 0.5
HOP_LENGTH = 1.6  # heights


def take_off(agents: Agents) -> Wish:
    """Climb steeply, away from the target if there is one, and level off."""
    height = agents.distance(CRUISING_HEIGHTS * agents.height)
    risen = (agents.position - agents.origin)[:, 2]
    away = unit((agents.position - agents.target.position) * FLAT)
    way = either(agents.target.known & (length(away) > 0), away, agents.forward)
    slope = CLIMB_SLOPE * np.clip(3 * (1 - risen / height), -1, 1) * agents.can_rise
    velocity = scaled(unit(way + scaled(UP, slope)), agents.top_speed)
    return Wish(velocity, done=(risen > HIGH_ENOUGH * height) | ~agents.can_rise)


def land(agents: Agents) -> Wish:
    """Come down level, on the target or on the ground ahead, and stand."""
    spot = agents.decide("perch", agents.target.known & agents.thinks(), _perch)
    offset = spot - agents.position
    way, distance = unit_and_length(offset * FLAT)
    # It holds its height, or climbs over the rim of a ledge, until it meets the slope down.
    ahead = np.minimum(np.minimum(distance / 2 + agents.radius, agents.look), distance)
    highest = LANDING_SLOPE * (distance - ahead)
    wanted = np.clip(-offset[:, 2], np.minimum(highest, RIM_HEIGHTS * agents.height), highest)
    sink = SETTLING * agents.height * (ahead == distance)
    aim = unit(scaled(way, ahead) + scaled(UP, wanted + offset[:, 2] - sink))
    speed = np.maximum(length(agents.arrive(spot)), SLOWEST_LANDING * agents.speed)
    flying = agents.aloft | (agents.can_rise & (offset[:, 2] > agents.height))
    aim = either(agents.aloft, aim, unit(way + UP))
    velocity = either(flying, scaled(aim, speed), 0.0)
    level = either(distance > agents.radius, way, agents.forward)
    return Wish(
        velocity,
        level,
        lands=distance < agents.look,
        spot=spot,
        stops=True,
        touches=True,
        done=~flying,
    )


def glide(agents: Agents) -> Wish:
    """Sink gently on spread wings, circling over the target if there is one, down to the ground."""
    inward, distance = unit_and_length((agents.target.position - agents.position) * FLAT)
    circle = agents.distance(agents.target.radius + 2 * agents.look)
    around = unit(scaled(inward, 2 * (distance - circle) / circle) - leftward(inward))
    way = either(agents.target.known, around, agents.forward)
    # On the ground it coasts to a halt.
    coasting = scaled(agents.forward, COASTING * length(agents.velocity))
    velocity = either(agents.aloft, agents.go(way - GLIDE_SLOPE * UP), coasting)
    return Wish(velocity, lands=True, done=~agents.aloft)


def hop(agents: Agents) -> Wish:
    """Go in bounds with a pause after each, to the target if there is one."""
    beat = HOP_SECONDS + HOP_PAUSE * (1 + agents.quirks[:, 0] / 2)
    phase = agents.seconds % beat / HOP_SECONDS
    toward, distance = unit_and_length((agents.target.position - agents.position) * FLAT)
    there = agents.target.known & (distance < agents.target.radius + 3 * agents.radius)
    way = either(agents.target.known, toward, agents.forward)
    spring = 4 * agents.distance(HOP_HEIGHTS * agents.height) / HOP_SECONDS
    rise = (
        spring * np.maximum(1 - 2 * phase, -1) * (agents.aloft | (agents.can_rise & (phase < 0.25)))
    )
    bounding = agents.aloft | ((phase < 1) & ~there)
    pace = np.minimum(HOP_LENGTH * agents.height / HOP_SECONDS, agents.top_speed)
    pace *= 1 - ramp(phase, 1, 1.5)
    velocity = either(bounding, scaled(way, pace) + scaled(UP, rise), 0.0)
    return Wish(velocity, way, lands=phase > 0.5)


def _perch(agents: Agents) -> Floats:
    """A spot of its own on top of the target, or else on the ground ahead."""
    target, here = agents.target, agents.position
    spread = PERCH_SPREAD * target.radius * np.sqrt(agents.quirks[:, 0])
    top = target.position + scaled(UP, target.height)
    own = ground_under(agents, top + scaled(level_way(2 * np.pi * agents.quirks[:, 1]), spread))
    # On a narrow ledge its own spot may be over the edge.
    perch = either(
        top[:, 2] - own[:, 2] < target.height / 2 + agents.height, own, ground_under(agents, top)
    )
    height = (here - ground_under(agents, here))[:, 2]
    run = np.minimum(height / LANDING_SLOPE + agents.look / 2, FURTHEST_LANDING * agents.look)
    ahead = reach(agents, here[:, None], (here + scaled(agents.forward, run))[:, None])[:, 0]
    ahead = here + (ahead - here) * SHORT_OF_WALL
    ground = ground_under(agents, ahead)
    ground = either(ground[:, 2] < ahead[:, 2], ground, here - scaled(UP, height))
    return either(target.known, perch, ground)
