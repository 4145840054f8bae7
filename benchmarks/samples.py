"""Bakes every sample whole, and plays it in shuffled order in a Blender with no add-on."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

FRAMES = 8
SAME = 1e-4


def poses(scene: Any, order: list[int]) -> dict[str, Any]:
    """Where the camera, every instance and the first vertex of every mesh are, by frame."""
    seen = {}
    for frame in np.linspace(scene.frame_start, scene.frame_end, FRAMES).astype(int)[order]:
        scene.frame_set(int(frame))
        places = [scene.camera.matrix_world.translation[:]]
        for each in bpy.context.evaluated_depsgraph_get().object_instances:
            if each.object.type == "MESH" and each.object.data.vertices:
                places.append((each.matrix_world @ each.object.data.vertices[0].co)[:])
        seen[str(frame)] = np.sort(places, axis=0)
    return seen


def play(blend: str) -> None:
    bpy.ops.wm.open_mainfile(filepath=blend, use_scripts=False)
    shuffled = np.random.default_rng(0).permutation(FRAMES).tolist()
    np.savez(f"{blend}.npz", **poses(bpy.context.scene, shuffled))


def check(sample: Any, folder: Path) -> bool:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, blend = bpy.context.scene, str(folder / "sample.blend")
    sample.build(scene)
    began = time.process_time()
    bpy.ops.offbook.bake()
    took, plays = time.process_time() - began, (scene.frame_end - scene.frame_start) / 24
    warnings = [each.text for each in scene.offbook.messages if each.level != "INFO"]
    here = poses(scene, list(range(FRAMES)))
    bpy.ops.wm.save_as_mainfile(filepath=blend, copy=True)
    subprocess.run([sys.executable, __file__, "--play", blend], check=True, capture_output=True)
    with np.load(f"{blend}.npz") as there:
        is_same = all(
            here[frame].shape == there[frame].shape
            and np.abs(here[frame] - there[frame]).max() < SAME
            for frame in here
        )
    outcome = "the same" if is_same else "DIFFERENTLY"
    print(
        f"{sample.label}: {plays:.0f} s baked in {took:.0f} s, and plays {outcome}",
        *warnings,
        sep="\n  ",
        flush=True,
    )
    return is_same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", help="their identifiers (default: all)")
    parser.add_argument("--play", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.play:
        play(options.play)
        return
    # Only here, so that the second Blender has never heard of it.
    import offbook
    from offbook.sample_scenes import SAMPLES

    offbook.register()
    chosen = [each for each in SAMPLES if each.identifier in options.samples or not options.samples]
    with tempfile.TemporaryDirectory() as folder:
        outcomes = [check(sample, Path(folder)) for sample in chosen]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
