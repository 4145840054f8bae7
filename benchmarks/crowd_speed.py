"""Two streams of 5,000 walk through each other among pillars, in Offbook, RVO2 and JuPedSim."""

import argparse
import platform
import sys
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/throng")]

import _crowd_peers as peers
from throng_checks import PILLAR, pillars, two_streams
from throng_staging import Run

from offbook.core.nav.router import Router
from offbook.core.sim.recording import Recorder
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.world.stage import STEPS_PER_SECOND
from offbook.core.world.work import finish

COUNT, MOST_OF_PEERS = 10_000, 1 / 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=40, help="to simulate")
    seconds = parser.parse_known_args()[0].seconds
    stage, walls = two_streams(COUNT, seconds)

    start = time.process_time()
    state, recorder = finish(begin(stage, Router(stage.scenery))), Recorder(stage)
    recorder.record(state)
    set_up = time.process_time() - start
    bodies, side = state.situation.bodies, COUNT**0.5
    way = np.where(bodies.crowd == 0, 1, -1)
    hall = peers.Hall(
        side,
        [(x, y, x + PILLAR, y + PILLAR) for x, y in pillars(side)],
        np.column_stack([bodies.position[:, :2], bodies.radius, bodies.speed, way]).tolist(),
    )

    def advance() -> None:
        finish(step(stage, state))
        recorder.record(state)

    steps, costs = {"Offbook": (advance, STEPS_PER_SECOND)}, {"Offbook": [set_up, 0.0]}
    for name, build in (
        (f"RVO2 (pyrvo {version('pyrvo')})", peers.in_rvo2),
        (f"JuPedSim {version('jupedsim')}", peers.in_jupedsim),
    ):
        start = time.process_time()
        steps[name] = build(hall), peers.STEPS_PER_SECOND
        costs[name] = [time.process_time() - start, 0.0]
    for _ in range(seconds):  # in turns, so that all meet the same load on the machine
        for name, (one_step, count) in steps.items():
            start = time.process_time()
            for _ in range(count):
                one_step()
            costs[name][1] += time.process_time() - start

    print(f"{COUNT:,} people for {seconds} s, NumPy {np.__version__} on {platform.machine()}")
    print(f"{'Processor seconds':22}  set-up  each second  Offbook's share  with set-up")
    ours = costs["Offbook"]
    for name, (once, running) in costs.items():
        shares = f"{ours[1] / running:16.2f} {sum(ours) / (once + running):12.2f}"
        print(f"{name:22} {once:7.2f} {running / seconds:12.3f} {shares}")
    print(f"The target is a share of at most {MOST_OF_PEERS:.2f}.")
    run = Run(recorder.position, recorder.heading, recorder.present, state.situation)
    speed = (run.position[-1, :, 0] - run.position[0, :, 0]) * way / seconds
    print(f"Headway {speed.mean():.2f} m/s. {run.cleanness(walls)}")


if __name__ == "__main__":
    main()
