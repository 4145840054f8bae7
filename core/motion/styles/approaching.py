"""Styles that go to a target."""

import numpy as np

from ...world.arrays import FLAT, TINY, UP, Floats, dot, length
from .agents import Agents
from .vectors import scaled
from .wish import Wish

STANDOFF = 1.5  # radii from a target's edge to the middle of one who has arrived
LONGEST_LEAD = 3.0  # seconds
STYLE_THERE = 0.5  # radii
APPROACH = 8.0  # radii from a dock at which to be in line with it


def seek(agents: Agents) -> Wish:
    """Head straight for the target, without slowing down."""
    spot = meeting_point(agents)
    return Wish(agents.head_for(spot), lands=agents.nears(spot), spot=spot, touches=True)


def arrival(agents: Agents) -> Wish:
    """Go up to the target, slow down and stop."""
    middle = meeting_point(agents)
    direction, distance = agents.toward(middle)
    gap = agents.distance(_standoff(agents))
    spot = middle - scaled(direction, np.minimum(gap, distance))
    there = distance < gap + STYLE_THERE * agents.radius
    return Wish(
        agents.arrive(spot),
        lands=agents.nears(spot),
        spot=spot,
        stops=True,
        touches=True,
        done=there,
    )


def pursuit(agents: Agents) -> Wish:
    """Run to where the target is going to be, and cut it off."""
    spot = meeting_point(agents) + _lead(agents)
    direction, distance = agents.toward(spot)
    # It pulls up at a quarry that has stopped, as a pigeon does at a crumb.
    left = np.maximum(distance - agents.target.radius * agents.target.solid - agents.radius, 0)
    speed = np.sqrt(2 * agents.braking * left) + length(agents.target.velocity)
    velocity = scaled(direction, np.minimum(speed, agents.top_speed))
    return Wish(velocity, lands=agents.nears(spot), spot=spot, touches=True)


def docking(agents: Agents) -> Wish:
    """Come in to the target from its front, along its axis, and stop facing it."""
    target = agents.target
    berth = meeting_point(agents) + scaled(target.forward, _standoff(agents))
    offset = agents.grounded(agents.position - berth)
    out = dot(offset, target.forward)
    off_axis = length((offset - scaled(target.forward, out)) * FLAT)
    # It aims further out along the axis the further off it is, and so curves in along it.
    run_in = agents.distance(np.maximum(APPROACH * agents.radius, agents.look))
    lead = np.maximum(out - run_in / 2, np.minimum(2 * off_axis - run_in / 4, run_in))
    lead = np.maximum(lead, 0)
    aim = berth + scaled(target.forward, lead)
    speed = length(agents.arrive(agents.position + (berth - agents.position) * FLAT))
    velocity = scaled(agents.toward(aim)[0], speed) + agents.grounded(target.velocity)
    there = length(offset * FLAT) < 2 * STYLE_THERE * agents.radius
    return Wish(
        velocity,
        -target.forward,
        lands=agents.nears(berth),
        spot=aim,
        stops=lead == 0,
        touches=True,
        done=there,
    )


def meeting_point(agents: Agents) -> Floats:
    """The target: its foot for a walker, and level with its middle for one aloft."""
    rise = np.maximum(agents.target.height - agents.height, 0) / 2
    return agents.target.position + scaled(UP, rise * agents.aloft)


def _standoff(agents: Agents) -> Floats:
    return np.where(agents.target.solid, agents.target.radius + STANDOFF * agents.radius, 0)


def _lead(agents: Agents) -> Floats:
    """How far the target goes before it can be reached, on a collision course."""
    toward, distance = agents.toward(agents.target.position)
    velocity = agents.target.velocity
    receding = dot(velocity, toward)
    crossing_squared = dot(velocity, velocity) - receding**2
    closing = np.sqrt(np.maximum(agents.top_speed**2 - crossing_squared, 0)) - receding
    return scaled(velocity, distance / np.maximum(closing, distance / LONGEST_LEAD + TINY))
