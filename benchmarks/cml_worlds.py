"""The five CML worlds, each over many seeds, beside the variants that they are compared with.

Each sample is built and read once, and then simulated without being written to Blender. A run
stops early only once its outcome cannot change: when the prey is eaten, or the feat is done.
"""

import argparse
import platform
import sys
import time
from pathlib import Path

import bpy
import numpy as np

import offbook
from offbook.core.nav.router import Router
from offbook.core.world.arrays import Floats
from offbook.core.world.clock import STEPS_PER_SECOND
from offbook.core.world.stage import Stage

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "cml"))

from world_trials import WORLDS, Run, played, stage_of, stirred


def shown(figures: Floats) -> str:
    return "+".join(f"{figure:.3g}" for figure in figures)


def report(name: str, seeds: range, seconds: int) -> None:
    world, results, steps = WORLDS[name], [], 0
    stage = stage_of(world, seconds)
    router, began = Router(stage.scenery), time.process_time()

    def run(stage: Stage) -> Run:
        nonlocal steps
        for view in played(stage, router):
            steps += 1
            yield view

    print(f"{name} ({world.measure.__name__}):", end="", flush=True)
    for seed in seeds:
        results.append(np.atleast_1d(world.measure(run(stirred(stage, seed)))).astype(float))
        print(f" {shown(results[-1])}", end="", flush=True)
    cost = (time.process_time() - began) * STEPS_PER_SECOND / steps
    total, mean = shown(np.sum(results, axis=0)), shown(np.mean(results, axis=0))
    print(f"\n  total {total}, mean {mean}; simulating takes {cost:.2f} CPU-s a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", metavar="WORLD", help=", ".join(WORLDS))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--seconds", type=int, default=120)
    options = parser.parse_args()
    if unknown := set(options.worlds) - set(WORLDS):
        parser.error(f"no such world: {', '.join(unknown)}")
    offbook.register()
    print(f"Blender {bpy.app.version_string} on {platform.machine()}")
    for name in options.worlds or WORLDS:
        report(name, range(options.first_seed, options.first_seed + options.seeds), options.seconds)


if __name__ == "__main__":
    main()
