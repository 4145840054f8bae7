"""Films every sample and every hard scene at three aspects, and holds each film to the rules.

    python benchmarks/director.py [--boards FOLDER] [--aspect 16:9] [SCENE ...]

The share is the time of filming, reading and writing included, over the film's length. Blender
plays the action on every core, so there is more CPU time than time on the clock.
"""

import argparse
import sys
import time
from functools import partial
from pathlib import Path

import bpy
import numpy as np

import offbook
from offbook.addon.bake.filming.clearing import clear_shots
from offbook.addon.ownership import Transaction
from offbook.addon.scene.filming.sampling import forget_samples
from offbook.sample_scenes import SAMPLES

sys.path += [str(Path(__file__).resolve().parents[1] / "tests" / part) for part in ("", "director")]

from film_checking import check
from film_sets import ASPECTS, MUST_WORK, shape

SCENES = {each.__name__: partial(each, kind="HUMAN") for each in MUST_WORK}
SCENES |= {sample.identifier.lower(): sample.build for sample in SAMPLES}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=", ".join(SCENES))
    parser.add_argument("--aspect", choices=ASPECTS, action="append")
    parser.add_argument("--boards", type=Path, help="save each storyboard in this folder")
    parser.add_argument("--bakes", type=Path, help="keep the bakes in this folder, for next time")
    parser.add_argument("--every", type=int, default=1, help="check one frame in so many")
    options = parser.parse_args()
    offbook.register()
    failures = 0
    for name in options.scenes or SCENES:
        bake(name, options.bakes)
        for aspect in options.aspect or ASPECTS:
            failures += film(name, aspect, options.every, options.boards)
    return int(failures > 0)


def bake(name: str, folder: Path | None) -> None:
    if folder and (folder / f"{name}.blend").exists():
        bpy.ops.wm.open_mainfile(filepath=str(folder / f"{name}.blend"))
        return
    bpy.ops.wm.read_homefile(use_empty=True)
    SCENES[name](bpy.context.scene)
    bpy.context.scene.offbook.use_director = True
    bpy.ops.offbook.bake()
    if folder:
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{name}.blend"))


def film(name: str, aspect: str, every: int, boards: Path | None) -> int:
    scene = bpy.context.scene
    shape(scene, aspect)
    with Transaction(scene) as undo:
        clear_shots(scene, undo)
        undo.commit()
    forget_samples()
    started = np.array([time.perf_counter(), time.process_time()])
    bpy.ops.offbook.film()
    seconds = (scene.frame_end - scene.frame_start + 1) / scene.render.fps
    share, cpu = ([time.perf_counter(), time.process_time()] - started) / seconds
    verdict = check(scene, every)
    figures = ", ".join(f"{label} {value:.3g}" for label, value in verdict.figures.items())
    print(f"{name} at {aspect}: share {share:.2f} (CPU {cpu:.2f}), {figures}", flush=True)
    for failure in verdict.failures:
        print(f"    BROKEN {failure}")
    for shot in scene.offbook.shots:
        if shot.broken:
            print(f"    listed for frame {shot.first}: {', '.join(sorted(shot.broken))}")
    if boards:
        bpy.ops.offbook.storyboard(filepath=str(boards / f"{name} {aspect.replace(':', 'x')}.png"))
    return len(verdict.failures)


if __name__ == "__main__":
    sys.exit(main())
