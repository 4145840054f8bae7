"""Times first bakes, and bakes after edits, beside an earlier commit's in the same run."""

import argparse
import importlib.util
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ("CAFE", "MARKET", "LOBBY")
FIRST_RELEASE = "53a1946"
LATER = 12  # frames
FIRST, AGAIN = "first bake", "again, unchanged"


def load(folder: Path) -> Any:
    spec = importlib.util.spec_from_file_location("offbook", folder / "__init__.py")
    assert spec and spec.loader
    package = sys.modules["offbook"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """By the clock, and in CPU time."""
    began, cpu_began = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - began, time.process_time() - cpu_began


def edits(scene: Any, operators: Any) -> dict[str, Callable[[], object]]:
    """The story's middle beat half a second later, and then other words for its last speech."""

    def retime() -> None:
        told = [pair for pair in enumerate(scene.offbook.beats) if pair[1].line]
        index, beat = told[len(told) // 2]
        operators.retime_beat(index=index, first=beat.first + LATER, last=beat.last + LATER)

    def reword() -> None:
        before, _, rest = scene.offbook.story.as_string().rsplit('"', 2)
        scene.offbook.story.from_string(f'{before}"Never mind."{rest}')
        operators.bake()

    return {"one beat retimed": retime, "a late line edited": reword}


def measure(folder: Path, identifier: str) -> None:
    """In a process of its own, so that no rig has been measured yet."""
    import bpy

    load(folder).register()
    samples = importlib.import_module("offbook.sample_scenes").SAMPLES
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, operators = bpy.context.scene, bpy.ops.offbook
    next(each for each in samples if each.identifier == identifier).build(scene)
    trials = {FIRST: operators.bake, AGAIN: operators.bake}
    if scene.offbook.story and hasattr(scene.offbook, "beats"):
        trials |= edits(scene, operators)
    print(json.dumps({name: timed(work) for name, work in trials.items()}), flush=True)
    os._exit(0)


def times_of(folder: Path, identifier: str) -> dict[str, list[float]]:
    command = [sys.executable, __file__, identifier, "--measure", str(folder)]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return json.loads(next(line for line in output.splitlines() if line.startswith("{")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", default=SAMPLES, help="their identifiers")
    parser.add_argument("--against", default=FIRST_RELEASE, metavar="COMMIT")
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        measure(options.measure, options.samples[0])
    archive = subprocess.run(
        ["git", "archive", options.against], cwd=ROOT, check=True, capture_output=True
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar,
    ):
        tar.extractall(folder, filter="data")
        for identifier in options.samples:
            before, now = times_of(Path(folder), identifier), times_of(ROOT, identifier)
            for name, (clock, cpu) in now.items():
                old_clock, old_cpu = before[FIRST if name == FIRST else AGAIN]
                print(
                    f"{identifier:7}{name:19}{clock:5.1f} s ({cpu:4.1f} CPU) against "
                    f"{old_clock:4.1f} s ({old_cpu:4.1f} CPU): {clock / old_clock:.2f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
