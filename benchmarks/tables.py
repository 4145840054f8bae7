"""What sensing and choosing by a table cost, as a crowd grows at one creature a square metre.

The peer is the plain way to sense: every creature measures its distance to every other.
"""

import platform
import time

import numpy as np

from offbook.core.minds.behavior import BehaviorTables
from offbook.core.nav.router import Router
from offbook.core.sim.state import State, begin
from offbook.core.world.clock import STEPS_PER_SECOND, Clock
from offbook.core.world.scenery import Part, Scenery
from offbook.core.world.stage import Character, Crowd, Shape, Stage, Target, Text
from offbook.core.world.work import finish

COUNTS = (1_000, 10_000)
SECONDS = 3
CRUMBS_EACH = 0.05
PILLARS_EVERY = 5.0  # metres
TABLE = """,Wander,Follow,Fetch,Eat,Range
always,0.5,,,,
see(pigeon),,0.2,,,8
near(pigeon),0.2,,,,
see(crumb) and hungry,,,1,,8
reach(crumb),,,,2,
Style,wander,leader following,pursuit,still
Consumes,,,,crumb
Mode,proportional
"""


def square_with(count: int) -> State:
    side = np.sqrt(count)
    corners = np.array([(0, 0, 0), (side, 0, 0), (side, side, 0), (0, side, 0)])
    floor = corners[[(0, 1, 2), (0, 2, 3)]]
    sail = np.array([(0, 0, 0), (1, 0, 0), (0.5, 0, 2)])
    spots = np.mgrid[1:side:PILLARS_EVERY, 1:side:PILLARS_EVERY, 0:1].reshape(3, -1).T
    triangles = np.concatenate([floor, spots[:, None] + sail])
    scenery = Scenery(triangles, np.zeros(len(triangles), dtype=int), (Part("Square"),))
    places = np.random.default_rng(0).random((round(count * CRUMBS_EACH), 3)) * (side, side, 0)
    crumbs = tuple(Target("Crumb", Shape.POINT, at, noun="crumb", is_prop=True) for at in places)
    sizes = {"radius": 0.08, "height": 0.25}
    pigeon = Character(1, "Flock", corners[0], noun="pigeon", table=Text("Table", TABLE), **sizes)
    stage = Stage(scenery, (), crumbs, Clock(), crowds=(Crowd(pigeon, count, floor),))
    return finish(begin(stage, Router(scenery)))


def cost_of_table(state: State) -> float:
    """For each simulated second."""
    view, mind = state.view, state.mind(BehaviorTables)
    began = time.process_time()
    for state.environment.step in range(SECONDS * STEPS_PER_SECOND):
        mind.decide(view)
    return (time.process_time() - began) / SECONDS


def cost_of_all_pairs(state: State) -> float:
    """Of finding each one's nearest neighbour four times, with no view and no scenery."""
    x, y, _ = state.view.bodies.position.T
    began = time.process_time()
    for rows in np.array_split(np.arange(len(x)), len(x) // 100):
        squares = (x[rows, None] - x) ** 2 + (y[rows, None] - y) ** 2
        squares[np.arange(len(rows)), rows] = np.inf
        squares.argmin(axis=1)
    return 4 * (time.process_time() - began)


def main() -> None:
    print(f"CPU seconds for each simulated second, on {platform.machine()}")
    print(f"{'creatures':>10} {'five percepts':>15} {'one, by all pairs':>19}")
    for count in COUNTS:
        state = square_with(count)
        print(f"{count:10,} {cost_of_table(state):15.3f} {cost_of_all_pairs(state):19.3f}")


if __name__ == "__main__":
    main()
