"""Styles that a curve or a current leads."""

import numpy as np

from ...world.arrays import UP, Floats, Ints, Mask, interpolated, is_loop, stations_of, unit
from ...world.chance import draw
from ...world.clock import STEP
from ...world.stage import Shape
from .agents import Agents
from .vectors import level_way, scaled
from .wish import Wish

LEAD = 0.6  # of how far it looks ahead
CURVE_SAMPLES = 128
EDDY_LOOKS = 12.0  # how wide the currents are
EDDY_DRIFT = 0.15  # radians a second
EDDY_WAVES = 3
EDDY_RISE = 0.2


def path_following(agents: Agents) -> Wish:
    """Join a curve at its nearest point and go along it: round and round, if it is closed."""
    aims, ended = agents.target.position.copy(), np.ones(len(agents), dtype=bool)
    for mine, target in agents.by_target():
        if target.shape == Shape.CURVE:
            aims[mine], ended[mine] = _lead_along(agents[mine], target.line_at(agents.setting.step))
    velocity = np.where(ended[:, None], agents.arrive(aims), agents.head_for(aims))
    there = ended & (agents.toward(aims)[1] < agents.radius)
    return Wish(velocity, spot=aims, stops=ended, done=there)


def flow_field(agents: Agents) -> Wish:
    """Drift with a current: alongside a curve, the way an object faces, or in slow eddies."""
    known = agents.target.known
    flow = np.where(known[:, None], agents.target.forward, eddies(agents, EDDY_LOOKS * agents.look))
    for mine, target in agents.by_target():
        if target.shape == Shape.CURVE:
            points, _ = _evenly(target.line_at(agents.setting.step))
            nearest = _nearest(agents.position[mine], points)
            flow[mine] = np.gradient(points, axis=0)[nearest]
    return Wish(agents.go(flow))


def eddies(agents: Agents, width: Floats) -> Floats:
    """A current that changes slowly from place to place, and neither gathers nor spreads."""
    chances = draw(agents.setting.stage.seed, np.arange(EDDY_WAVES), "eddies", 2)
    angles = (np.arange(EDDY_WAVES) + chances[:, 0] / 2) * np.pi / EDDY_WAVES
    phases = 2 * np.pi * chances[:, 1] + EDDY_DRIFT * agents.setting.step * STEP * np.cos(angles)
    across = agents.position @ level_way(angles).T * (2 * np.pi / width)[:, None]
    swell = np.sin((across + phases).astype(np.float32))
    return unit(swell @ level_way(angles + np.pi / 2)) + scaled(
        UP, EDDY_RISE * swell[:, 0] * swell[:, 1]
    )


def _evenly(line: Floats) -> tuple[Floats, Floats]:
    """Points evenly along a line in space, and how far along each is."""
    along = stations_of(line)
    stations = np.linspace(0, along[-1], CURVE_SAMPLES)
    return interpolated(line, along, stations), stations


def _nearest(positions: Floats, points: Floats) -> Ints:
    return ((points**2).sum(axis=1) - 2 * positions @ points.T).argmin(axis=1)


def _lead_along(agents: Agents, line: Floats) -> tuple[Floats, Mask]:
    """A point that keeps ahead of each agent on the line, and whether that is at its end."""
    along, closed = stations_of(line), is_loop(line)
    station = agents.recall("station", 1)[:, 0]
    if (new := np.isnan(station)).any():
        points, stations = _evenly(line)
        station[new] = stations[_nearest(agents.position[new], points)]
    lead = agents.distance(LEAD * agents.look)
    gap = agents.toward(interpolated(line, along, station))[1]
    # Where something stands on the curve, the point runs on through it to the other side.
    station += np.maximum(lead - gap, 2 * agents.speed * agents.beat * agents.stuck)
    station = station % along[-1] if closed else np.minimum(station, along[-1])
    agents.keep("station", station[:, None])
    return interpolated(line, along, station), station >= along[-1]
