"""Bakes 10 s of the two streams at several sizes, each in a process of its own."""

import argparse
import json
import sys
from functools import partial
from itertools import pairwise
from pathlib import Path

import bpy
import numpy as np

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/crowd_solver")]

from _whole_bakes import baked, frame_cost, in_its_own_process, peak_gigabytes
from solver_checks import two_streams
from solver_staging import overlaps
from support.staging import goal, mesh_object

from offbook.addon.baked.crowds import baked_crowds, member_sizes, whole_take
from offbook.core.world.clock import STEPS_PER_SECOND

COUNTS, SECONDS = (10_000, 100_000), 10


def build(count: int) -> None:
    """A hall with one of the built-in people to each square metre."""
    stage, _ = two_streams(count, SECONDS)
    mesh_object("Hall", stage.scenery.triangles)
    for crowd, end in zip(stage.crowds, stage.targets, strict=True):
        area = mesh_object(crowd.character.name, crowd.triangles, "CROWD")
        area.offbook.count = crowd.rows
        goal(area, "GO_TO", mesh_object("End", end.triangles, "PLACE"))


def measure(count: int) -> dict[str, float]:
    figures = {"bake": baked(partial(build, count), SECONDS), "memory": peak_gigabytes()}
    figures["frame"], scene = frame_cost(), bpy.context.scene
    position = whole_take(scene).position
    radius = np.concatenate([member_sizes(members)[:, 0] for members in baked_crowds(scene)])
    return figures | {
        "people": position.shape[1],
        "overlap": overlaps(position[-1], radius) / count,
        "speed": np.abs(position[-1, :, 0] - position[-1 - STEPS_PER_SECOND, :, 0]).mean().item(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=COUNTS)
    parser.add_argument("--only", type=int, help="bake so many, and print the figures as JSON")
    options, _ = parser.parse_known_args()
    if options.only:
        print(json.dumps(measure(options.only)))
        return
    results = [in_its_own_process(__file__, "--only", count) for count in options.counts]
    for each in results:
        print(
            "{people:,} people: {bake:.1f} s and {memory:.2f} GB to bake, {frame:.0f} ms to play a "
            "frame. On the last: {overlap:.5f} overlap, {speed:.2f} m/s.".format(**each)
        )
    for few, many in pairwise(results):
        times = (many[name] / few[name] for name in ("people", "bake"))
        print("{:.0f} times the people take {:.1f} times as long.".format(*times))


if __name__ == "__main__":
    main()
