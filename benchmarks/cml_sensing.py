"""Evade, which replans when its doubts matter, beside the same program replanning by a timer.

A run is a success if the prey has not been caught by its end. Every plan counts, whether the last
one was dropped or ran out. Seeds 100 to 109 were used while the presets were written.
"""

import argparse
import platform
import sys
from pathlib import Path

import bpy
import numpy as np

import offbook
from offbook.core.nav.router import Router

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "cml"))

from world_trials import WORLDS, by_the_clock, chase, played, stage_of, stirred


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--world", choices=("courtyard", "rocks"), default="courtyard")
    parser.add_argument("--periods", type=float, nargs="*", default=[2, 1, 0.5], metavar="SECONDS")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--seconds", type=int, default=15)
    options = parser.parse_args()
    offbook.register()
    print(f"Blender {bpy.app.version_string} on {platform.machine()}")
    stage = stage_of(WORLDS[options.world], options.seconds)
    router, stages = Router(stage.scenery), {"intervals": stage}
    stages |= {f"every {each:g} s": by_the_clock(stage, "Duffy", each) for each in options.periods}
    for name, own in stages.items():
        runs = [chase(played(stirred(own, seed), router)) for seed in range(options.seeds)]
        escapes, seconds, plans = np.sum(runs, axis=0)
        print(
            f"{name}: gets away in {escapes:.0f} of {len(runs)} runs, "
            f"with {60 * plans / seconds:.0f} plans a minute",
            flush=True,
        )


if __name__ == "__main__":
    main()
