"""RVO2 and JuPedSim, each walking a Stage's two streams at 20 steps a second."""

import time
from collections.abc import Callable

import jupedsim
import numpy as np
import pyrvo
import shapely

STEPS_PER_SECOND = 20
SPEED = "v0" if jupedsim.__version__.startswith("1.2.") else "desired_speed"
RVO_NEIGHBOURS, RVO_RANGE, RVO_HORIZON = 10, 2.0, 2.0


class Streams:
    """The hall, and each person's start, radius, speed and way along x."""

    def __init__(self, side: float, pillars: np.ndarray, people: np.ndarray) -> None:
        self.side, self.pillars, self.people = side, pillars, people


def rvo2(streams: Streams, seconds: float) -> tuple[float, float]:
    """CPU seconds to set up, and to run. It is given no routes, since it has none."""

    def set_up() -> Callable[[], None]:
        world, side = pyrvo.RVOSimulator(), streams.side
        world.set_time_step(1 / STEPS_PER_SECOND)
        for x, y, radius, speed, way in streams.people.tolist():
            horizons = RVO_HORIZON, RVO_HORIZON
            agent = world.add_agent((x, y), RVO_RANGE, RVO_NEIGHBOURS, *horizons, radius, speed)
            world.set_agent_pref_velocity(agent, (way * speed, 0))
        walls = [(-2, -1, side + 2, 0), (-2, side, side + 2, side + 1)]
        for x0, y0, x1, y1 in [*streams.pillars.tolist(), *walls]:
            world.add_obstacle([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
        world.process_obstacles()
        return world.do_step

    return _timed(set_up, seconds)


def jupedsim_(streams: Streams, seconds: float) -> tuple[float, float]:
    """The same for its collision-free speed model, with an exit at each end."""

    def set_up() -> Callable[[], None]:
        side = streams.side
        holes = shapely.union_all([shapely.box(*pillar) for pillar in streams.pillars])
        world = jupedsim.Simulation(
            model=jupedsim.CollisionFreeSpeedModel(),
            geometry=shapely.box(-2, 0, side + 2, side).difference(holes),
            dt=1 / STEPS_PER_SECOND,
        )
        ways = {}
        for way, x in ((1, side), (-1, -2)):
            stage = world.add_exit_stage(shapely.box(x, 0, x + 2, side))
            journey = world.add_journey(jupedsim.JourneyDescription([stage]))
            ways[way] = {"stage_id": stage, "journey_id": journey}
        for x, y, radius, speed, way in streams.people.tolist():
            world.add_agent(
                jupedsim.CollisionFreeSpeedModelAgentParameters(
                    position=(x, y), radius=radius, **{SPEED: speed}, **ways[way]
                )
            )
        return world.iterate

    return _timed(set_up, seconds)


def _timed(set_up: Callable[[], Callable[[], None]], seconds: float) -> tuple[float, float]:
    start = time.process_time()
    step = set_up()
    ready = time.process_time()
    for _ in range(round(seconds * STEPS_PER_SECOND)):
        step()
    return ready - start, time.process_time() - ready
