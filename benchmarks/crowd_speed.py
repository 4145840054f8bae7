"""Two streams of 5,000 walk through each other among pillars, in Offbook, RVO2 and JuPedSim."""

import argparse
import platform
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import numpy as np

from offbook.core.world.clock import STEPS_PER_SECOND

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/crowd_solver")]

import _crowd_peers as peers
from solver_checks import PILLAR, pillars, two_streams
from solver_staging import Run

from offbook.core.nav.router import Router
from offbook.core.sim.recording import Recorder
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.world.work import finish

COUNT, MOST_OF_PEERS = 10_000, 1 / 3
FAR_BEHIND = 10  # times Offbook's cost, beyond which a peer is not run to the end


@dataclass
class Runner:
    name: str
    step: Callable[[], None]
    steps_per_second: int
    set_up: float = 0.0
    costs: list[float] = field(default_factory=list)

    @property
    def each_second(self) -> float:
        return float(np.mean(self.costs))

    def run_a_second(self) -> None:
        start = time.process_time()
        for _ in range(self.steps_per_second):
            self.step()
        self.costs.append(time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=40, help="to simulate")
    seconds = parser.parse_known_args()[0].seconds
    stage, walls = two_streams(COUNT, seconds)

    start = time.process_time()
    state, recorder = finish(begin(stage, Router(stage.scenery))), Recorder(stage)
    recorder.record(state)
    set_up = time.process_time() - start
    bodies, side = state.view.bodies, COUNT**0.5
    way = np.where(bodies.crowd == 0, 1, -1)
    hall = peers.Hall(
        side,
        [(x, y, x + PILLAR, y + PILLAR) for x, y in pillars(side)],
        np.column_stack([bodies.position[:, :2], bodies.radius, bodies.speed, way]).tolist(),
    )

    def advance() -> None:
        finish(step(state))
        recorder.record(state)

    runners = [ours := Runner("Offbook", advance, STEPS_PER_SECOND, set_up)]
    for name, build in (
        (f"RVO2 (pyrvo {version('pyrvo')})", peers.in_rvo2),
        (f"JuPedSim {version('jupedsim')}", peers.in_jupedsim),
    ):
        start = time.process_time()
        runners.append(Runner(name, build(hall), peers.STEPS_PER_SECOND))
        runners[-1].set_up = time.process_time() - start
    for second in range(seconds):  # in turns, so that all meet the same load on the machine
        for runner in runners:
            if second == 0 or runner.each_second < FAR_BEHIND * ours.each_second:
                runner.run_a_second()

    print(f"{COUNT:,} people for {seconds} s, NumPy {np.__version__} on {platform.machine()}")
    print(f"{'Processor seconds':22}  set-up  each second  (over)  Offbook's share  with set-up")
    for runner in runners:
        whole = [each.set_up + seconds * each.each_second for each in (ours, runner)]
        print(
            f"{runner.name:22} {runner.set_up:7.2f} {runner.each_second:12.3f} "
            f"{len(runner.costs):5} s {ours.each_second / runner.each_second:16.3f} "
            f"{whole[0] / whole[1]:12.3f}"
        )
    print(f"The target is a share of at most {MOST_OF_PEERS:.2f}.")
    run = Run(recorder.position, recorder.heading, recorder.present, state.view, stage.scenery)
    speed = (run.position[-1, :, 0] - run.position[0, :, 0]) * way / seconds
    print(f"Headway {speed.mean():.2f} m/s. {run.cleanness(walls)}")


if __name__ == "__main__":
    main()
