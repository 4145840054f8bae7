"""Bakes two streams of 5,000 who cross among pillars, against the same in RVO2 and JuPedSim."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/crowd_solver")]

import _crowd_peers as peers
from _whole_bakes import race
from crowd_scale import build
from solver_checks import PILLAR, pillars, two_streams

from offbook.core.nav.router import Router
from offbook.core.sim.state import begin
from offbook.core.world.work import finish

COUNT, SHORT, LONG = 10_000, 4, 20


def hall_of(count: int) -> peers.Hall:
    """With the people placed as a bake places them."""
    stage, side = two_streams(count, 1)[0], count**0.5
    bodies = finish(begin(stage, Router(stage.scenery))).view.bodies
    way = np.where(bodies.crowd == 0, 1, -1)
    people = np.column_stack([bodies.position[:, :2], bodies.radius, bodies.speed, way])
    return peers.Hall(
        side, [(x, y, x + PILLAR, y + PILLAR) for x, y in pillars(side)], people.tolist()
    )


def by_the_second(
    peer: Callable[[peers.Hall], Callable[[], None]], hall: peers.Hall
) -> Callable[[], None]:
    step = peer(hall)

    def second() -> None:
        for _ in range(peers.STEPS_PER_SECOND):
            step()

    return second


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=LONG, help="to simulate")
    parser.add_argument("--jupedsim", action="store_true", help="too, which takes much longer")
    options, _ = parser.parse_known_args()
    hall = hall_of(COUNT)
    others = {f"RVO2 (pyrvo {version('pyrvo')})": partial(by_the_second, peers.in_rvo2, hall)}
    if options.jupedsim:
        others[f"JuPedSim {version('jupedsim')}"] = partial(by_the_second, peers.in_jupedsim, hall)
    race(partial(build, COUNT), others, COUNT, SHORT, options.seconds)


if __name__ == "__main__":
    main()
