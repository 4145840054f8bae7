"""What parties, doors, a camera and an event add to the cost of a crowd that only has a goal."""

import argparse
import time
from dataclasses import replace

import numpy as np

from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.nav.router import Router
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.world.clock import Clock
from offbook.core.world.groups import Cue, Group, Lens, Plan, Reaction, Response
from offbook.core.world.scenery import Scenery
from offbook.core.world.stage import Character, Crowd, Goal, Shape, Stage, Target
from offbook.core.world.work import finish

SECONDS = 6
AREA_EACH = 3.0  # square metres
SQUARE = np.array([[(0, 0, 0), (1, 0, 0), (1, 1, 0)], [(0, 0, 0), (1, 1, 0), (0, 1, 0)]], float)


def stages(count: int) -> dict[str, Stage]:
    side, clock = np.sqrt(count * AREA_EACH), Clock(1, 24 * SECONDS)
    ends = [SQUARE * (3, side, 0) + (x, 0, 0) for x in (-3, side)]
    doors = tuple(Target("End", Shape.PLACE, each.mean(axis=(0, 1)), each) for each in ends)
    walker = Character(1, "People", np.zeros(3))
    bare = Crowd(
        replace(walker, goals=(Goal(GOAL_KINDS["GO_TO"].item.number, (1,)),)), count, SQUARE * side
    )
    groups = tuple(Group(f"Group {number}", 10, stops=(number % 2,)) for number in range(10))
    plan = Plan(groups, accompanied=0.45, chatting=0.15, entrances=(0, 1), exits=(0, 1))
    street = Crowd(walker, count + count // 10, SQUARE * side, spare=count // 10, plan=plan)
    panic = Cue("Panic", (Reaction(Response.GO_TO, (0, 1)), Reaction(Response.FEEL)), start=3)
    eye = np.array([side / 2, -10, 1.6])
    along_y = np.array([(4, 0, 0, -4 * eye[0]), (0, 0, 4, -6.4), (0, 1, 0, 10), (0, 1, 0, 10)])
    lens = Lens("Camera", eye[None], along_y[None])
    plain = Stage(Scenery(), (), doors, clock, crowds=(bare,))
    return {"one goal": plain, "street": replace(plain, crowds=(street,), cues=(panic,), lens=lens)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[1_000, 10_000])
    for count in parser.parse_args().counts:
        for name, stage in stages(count).items():
            began = time.process_time()
            state = finish(begin(stage, Router(stage.scenery)))
            ready = time.process_time()
            for _ in range(stage.clock.steps - 1):
                finish(step(state))
            each = (time.process_time() - ready) / SECONDS
            print(f"{count:,}, {name}: {ready - began:.2f} s to begin, {each:.2f} s a second")


if __name__ == "__main__":
    main()
