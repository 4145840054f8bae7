"""The two streams in RVO2 and in JuPedSim. Each builder returns the function that takes a step."""

from collections.abc import Callable
from typing import NamedTuple

import jupedsim
import pyrvo
import shapely

STEPS_PER_SECOND = 20
RVO_RANGE, RVO_NEIGHBOURS, RVO_HORIZON = 2.0, 10, 2.0
END = 2.0  # metres beyond the square, each way
SPEED = "v0" if jupedsim.__version__.startswith("1.2.") else "desired_speed"


class Hall(NamedTuple):
    side: float
    pillars: list[tuple[float, float, float, float]]
    people: list[list[float]]
    """Each one's x, y, radius, speed, and way along x."""


def in_rvo2(hall: Hall) -> Callable[[], None]:
    """It has no routes, so each is told once to head straight along the hall."""
    world, side = pyrvo.RVOSimulator(), hall.side
    world.set_time_step(1 / STEPS_PER_SECOND)
    for x, y, radius, speed, way in hall.people:
        settings = RVO_RANGE, RVO_NEIGHBOURS, RVO_HORIZON, RVO_HORIZON, radius, speed
        world.set_agent_pref_velocity(world.add_agent((x, y), *settings), (way * speed, 0))
    walls = [(-END, y, side + END, y + 1) for y in (-1, side)]
    for x0, y0, x1, y1 in [*hall.pillars, *walls]:
        world.add_obstacle([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
    world.process_obstacles()
    return world.do_step


def in_jupedsim(hall: Hall) -> Callable[[], None]:
    """Its collision-free speed model, with an exit across each end."""
    holes = shapely.union_all([shapely.box(*pillar) for pillar in hall.pillars])
    world = jupedsim.Simulation(
        model=jupedsim.CollisionFreeSpeedModel(),
        geometry=shapely.box(-END, 0, hall.side + END, hall.side).difference(holes),
        dt=1 / STEPS_PER_SECOND,
    )
    ways = {}
    for way, x in ((1, hall.side), (-1, -END)):
        stage = world.add_exit_stage(shapely.box(x, 0, x + END, hall.side))
        journey = world.add_journey(jupedsim.JourneyDescription([stage]))
        ways[way] = {"stage_id": stage, "journey_id": journey}
    for x, y, radius, speed, way in hall.people:
        settings = {"position": (x, y), "radius": radius, SPEED: speed, **ways[way]}
        world.add_agent(jupedsim.CollisionFreeSpeedModelAgentParameters(**settings))
    return world.iterate
