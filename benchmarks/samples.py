"""Bakes every sample, then plays and renders it out of order in a Blender with no add-on."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np

FRAMES, SHUFFLED = 8, [6, 2, 7, 4, 0, 5, 1, 3]
RENDERED = (1, 4, 6)  # among those frames
WIDTH, HEIGHT, SAMPLES_PER_PIXEL = 160, 90, 2
SAME_PLACE, SAME_SHADE = 1e-4, 1.5 / 255


def places(scene: Any) -> Any:
    """Of the camera, and of the first vertex of every mesh and instance, in or out of view."""
    found = [scene.camera.matrix_world.translation[:]]
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.object.type == "MESH" and each.object.data.vertices:
            found.append((each.matrix_world @ each.object.data.vertices[0].co)[:])
    return np.sort(found, axis=0)


def pixels(scene: Any, path: str) -> Any:
    """With Cycles, which needs no display and gives the same noise each time."""
    render = scene.render
    render.engine, render.use_sequencer, render.resolution_percentage = "CYCLES", False, 100
    render.resolution_x, render.resolution_y = WIDTH, HEIGHT
    scene.cycles.samples, scene.cycles.use_denoising = SAMPLES_PER_PIXEL, False
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "IMAGE"
    render.image_settings.file_format, render.filepath = "PNG", path
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(path)
    values = np.array(image.pixels)
    bpy.data.images.remove(image)
    return values


def watch(scene: Any, order: list[int], blend: str) -> dict[str, Any]:
    seen, frames = {}, np.linspace(scene.frame_start, scene.frame_end, FRAMES).astype(int).tolist()
    for number in order:
        scene.frame_set(frames[number])
        seen[f"places on frame {frames[number]}"] = places(scene)
        if number in RENDERED:
            seen[f"pixels on frame {frames[number]}"] = pixels(scene, f"{blend}.{number}.png")
    return seen


def differs(name: str, here: Any, there: Any) -> bool:
    slack = SAME_SHADE if name.startswith("pixels") else SAME_PLACE
    return here.shape != there.shape or np.abs(here - there).max() > slack


def play(blend: str) -> None:
    bpy.ops.wm.open_mainfile(filepath=blend, use_scripts=False)
    np.savez(f"{blend}.npz", **watch(bpy.context.scene, SHUFFLED, blend))


def check(sample: Any, folder: Path) -> bool:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, blend = bpy.context.scene, str(folder / f"{sample.identifier}.blend")
    sample.build(scene)
    began, cpu_began = time.perf_counter(), time.process_time()
    bpy.ops.offbook.bake()
    took, cpu = time.perf_counter() - began, time.process_time() - cpu_began
    plays = (scene.frame_end - scene.frame_start) / 24
    warnings = [each.text for each in scene.offbook.messages if each.level != "INFO"]
    bpy.ops.wm.save_as_mainfile(filepath=blend, copy=True)
    here = watch(scene, list(range(FRAMES)), blend)
    subprocess.run([sys.executable, __file__, "--play", blend], check=True, capture_output=True)
    with np.load(f"{blend}.npz") as there:
        changed = [name for name in here if differs(name, here[name], there[name])]
    outcome = f"DIFFERENTLY: {', '.join(changed)}" if changed else "the same"
    print(
        f"{sample.label}: {plays:.0f} s baked in {took:.0f} s ({cpu:.0f} s of CPU),"
        f" and plays {outcome}",
        *warnings,
        sep="\n  ",
        flush=True,
    )
    return not changed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", help="their identifiers (default: all)")
    parser.add_argument("--keep", type=Path, help="a folder to leave the files and pictures in")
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
        outcomes = [check(sample, options.keep or Path(folder)) for sample in chosen]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
