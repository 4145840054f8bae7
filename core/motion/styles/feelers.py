"""Feeling the way: walkers over the walkable surface, and those aloft by rays."""

import numpy as np

from ...nav.sight import walk_straight
from ...world.arrays import UP, Floats, angle_of, dot, length, unit
from .agents import Agents
from .vectors import either, leftward, level_way, scaled

FAN = np.radians([0, -15, 15, -30, 30, -50, 50, -70, 70, -90, 90, -120, 120, -150, 150, 180])
"""Turns from a direction, the smallest first, and right before left."""
ALL_ROUND = np.arange(16) * 2 * np.pi / 16
CLEAR = 0.98  # of a feeler's length
OPENNESS = 4.0  # how much more it counts than keeping to the wished direction
STEADINESS = 0.6
SIDE_ROOM = 1.6  # radii


def reach(agents: Agents, starts: Floats, ends: Floats) -> Floats:
    """Where each body gets to along several straight lines. Arrays are by agent and line."""
    bodies, surface = agents.setting.bodies, agents.setting.surface
    starts = np.broadcast_to(starts, ends.shape).reshape(-1, 3)
    reached, rows = ends.reshape(-1, 3).copy(), np.repeat(agents.rows, ends.shape[1])
    aloft, radius = bodies.aloft[rows], bodies.radius[rows]
    if not aloft.all():
        afoot = ~aloft
        profile = bodies.profile[rows[afoot]]
        reached[afoot] = walk_straight(
            surface, profile, radius[afoot], starts[afoot], reached[afoot]
        )[0]
    if aloft.any():
        middles = starts[aloft] + scaled(UP, bodies.height[rows[aloft]] / 2)
        spans = reached[aloft] - starts[aloft]
        reached[aloft] = starts[aloft] + scaled(
            spans, _share_flown(agents, middles, spans, radius[aloft])
        )
    return reached.reshape(ends.shape)


def room(agents: Agents, ways: Floats, far: Floats) -> Floats:
    """What share of a distance each body can go in each of several directions."""
    here = agents.position[:, None]
    gone = reach(agents, here, here + ways * far[:, None, None]) - here
    return np.clip(dot(gone, ways) / far[:, None], 0, 1)


def fan_about(directions: Floats, turns: Floats = FAN) -> Floats:
    """For each direction, level directions at several turns from it."""
    return level_way(angle_of(directions)[:, None] + turns)


def best_of(options: Floats, merit: Floats) -> Floats:
    return options[np.arange(len(options)), merit.argmax(axis=1)]


def open_way(agents: Agents, wished: Floats, far: Floats) -> Floats:
    """The open direction that is nearest to each wished one, or zero where that is open itself."""
    ways = np.zeros_like(wished)
    blocked = room(agents, fan_about(wished, FAN[:1]), far)[:, 0] < CLEAR
    if blocked.any():
        some, fan = agents[blocked], fan_about(wished[blocked])
        merit = OPENNESS * room(some, fan, far[blocked]) + np.cos(FAN)
        ways[blocked] = best_of(fan, merit + STEADINESS * dot(fan, some.forward[:, None]))
    return ways


def ground_under(agents: Agents, points: Floats, drop: float = 1000.0) -> Floats:
    """Points dropped onto whatever is below them. With nothing there, they stay."""
    starts = points + scaled(UP, agents.height / 2)
    hit, share = agents.setting.surface.solids.tree.first_hits(starts, starts - drop * UP)
    return either(hit >= 0, starts - scaled(UP, drop * share), points)


def _share_flown(agents: Agents, starts: Floats, spans: Floats, radius: Floats) -> Floats:
    """One ray down each flank of the body."""
    flank = scaled(unit(leftward(spans)), SIDE_ROOM * radius)
    flanks = np.concatenate([starts + flank, starts - flank])
    ends = flanks + np.tile(spans, (2, 1))
    _, share = agents.setting.surface.solids.tree.first_hits(np.tile(starts, (2, 1)), ends)
    share = share.reshape(2, -1).min(axis=0)
    short = radius / np.maximum(length(spans), radius)
    return np.where(share < 1, np.maximum(share - short, 0), 1)
