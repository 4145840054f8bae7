"""Times a bake from the press of its button to its end, in processor seconds."""

import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

import offbook
from offbook.addon.bake.job import forget_bakes
from offbook.core.world.clock import STEPS_PER_SECOND


def timed(job: Callable[[], Any]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def baked(build: Callable[[], Any], seconds: float) -> float:
    """Of a scene that is built anew. Only the measures of the built-in cast outlast a bake."""
    if not hasattr(bpy.types.Scene, "offbook"):
        offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    forget_bakes()
    build()
    bpy.context.scene.frame_end = 1 + round(seconds * STEPS_PER_SECOND)
    return timed(bpy.ops.offbook.bake)


def frame_cost(frames: int = 9) -> float:
    """Median milliseconds to evaluate a frame, drawing aside, from all through the shot."""
    scene = bpy.context.scene
    spread = range(2, scene.frame_end, max(scene.frame_end // frames, 1))
    return 1000 * statistics.median(timed(partial(scene.frame_set, frame)) for frame in spread)


def file_bytes(compress: bool = False) -> int:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "measured.blend"
        bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=compress, copy=True)
        return path.stat().st_size


def race(
    build: Callable[[], Any],
    peers: dict[str, Callable[[], Callable[[], Any]]],
    count: int,
    short: int,
    long: int,
) -> None:
    """Bake a short shot and a long one, and run each peer as long, in the same process.

    A peer is set up by a function, which returns the one that simulates a second more.
    """
    baked(build, 0.1)
    (first, small), (second, large) = ((baked(build, each), file_bytes()) for each in (short, long))
    rows = {"Offbook": (second, (second - first) / (long - short))}
    for name, set_up in peers.items():
        start = time.process_time()
        run_a_second = set_up()
        costs = [timed(run_a_second) for _ in range(long)]
        rows[name] = time.process_time() - start, sum(costs[short:]) / (long - short)
    print(f"{count:,} members in Blender {bpy.app.version_string}, in processor seconds")
    print(f"{'':24}{f'all of {long} s':>12}  (times)  each further second  (times)")
    for name, (whole, further) in rows.items():
        times = whole / rows["Offbook"][0], further / rows["Offbook"][1]
        print(f"{name:24}{whole:12.1f} {times[0]:8.1f} {further:20.3f} {times[1]:8.1f}")
    stored = (large - small) / (count * (long - short) * STEPS_PER_SECOND)
    print(f"An uncompressed file grows by {stored:.1f} bytes for each member and step.")


def peak_gigabytes() -> float:
    if sys.platform == "win32":
        return math.nan
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30


def in_its_own_process(script: str, *arguments: object) -> dict[str, float]:
    """For its own peak of memory. The script prints its figures as a line of JSON."""
    command = [sys.executable, script, *map(str, arguments)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return dict(json.loads(next(line for line in lines.splitlines() if line[:1] == "{")))
