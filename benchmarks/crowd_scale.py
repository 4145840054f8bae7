"""Bakes the two streams in Blender over 250 frames, with 10,000 people and with 100,000."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/crowd_solver")]

from crowd_instances import peak_gigabytes
from solver_checks import two_streams
from solver_staging import distance_to, overlaps
from support.staging import goal, mesh_object

import offbook
from offbook.addon.bake.job import READ_UNTIL, SIMULATE_UNTIL, bake_scene
from offbook.addon.baked.crowds import baked_crowds, member_sizes, whole_take
from offbook.core.world.work import Progress, finish

COUNTS, FRAMES = (10_000, 100_000), 250
MOST_TIMES, MOST_GIGABYTES = 12, 4


def build(count: int) -> tuple[Any, list[Any]]:
    """The scene of crowd_speed.py, with the built-in people."""
    bpy.ops.wm.read_homefile(use_empty=True)
    stage, walls = two_streams(count, FRAMES / 24)
    mesh_object("Hall", stage.scenery.triangles)
    for crowd, end in zip(stage.crowds, stage.targets, strict=True):
        area = mesh_object(crowd.character.name, crowd.triangles, "CROWD")
        area.offbook.count = crowd.rows
        goal(area, "GO_TO", mesh_object("End", end.triangles, "PLACE"))
    bpy.context.scene.frame_end = FRAMES
    return bpy.context.scene, walls


def measure(count: int) -> dict[str, float]:
    offbook.register()
    scene, walls = build(count)
    start, simulating = time.process_time(), []

    def watch(progress: Progress) -> None:
        if READ_UNTIL <= progress.fraction <= SIMULATE_UNTIL:
            simulating.append(time.process_time())

    finish(bake_scene(scene), watch)
    figures = {"bake": time.process_time() - start, "memory": peak_gigabytes()}
    position = whole_take(scene).position
    radius = np.concatenate([member_sizes(members)[:, 0] for members in baked_crowds(scene)])
    return figures | {
        "simulation": simulating[-1] - simulating[0],
        "people": position.shape[1],
        "overlap": overlaps(position[-1], radius) / count,
        "depth": max((radius - distance_to(wall, position[-1, :, :2])).max() for wall in walls),
        "speed": np.abs(position[-1, :, 0] - position[-25, :, 0]).mean().item(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", type=int, help="bake so many, and print the figures as JSON")
    if only := parser.parse_known_args()[0].only:
        print(json.dumps(measure(only)))
        return
    results = []
    for count in COUNTS:  # each in a process of its own, for its peak of memory
        command = [sys.executable, __file__, "--only", str(count)]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        results.append(json.loads(next(line for line in lines.splitlines() if line[:1] == "{")))
        print(
            "{people:,} people: {bake:.1f} s to bake, {simulation:.1f} s of it to simulate, "
            "{memory:.2f} GB. On the last frame: {overlap:.5f} overlap, {depth:.3f} m into a wall "
            "at most, {speed:.2f} m/s.".format(**results[-1])
        )
    few, many = results
    print(
        f"Ten times the people take {many['bake'] / few['bake']:.1f} times as long to bake, and "
        f"{many['simulation'] / few['simulation']:.1f} to simulate. The targets are {MOST_TIMES} "
        f"times and {MOST_GIGABYTES} GB."
    )


if __name__ == "__main__":
    main()
