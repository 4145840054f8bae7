"""Bakes the lobby and renders the README's picture with Cycles. Needs `bpy` and `offbook`.

python docs/pictures/lobby.py                                      the README's picture
python docs/pictures/lobby.py draft.jpg --frame 90 --samples 8     a quick look at another frame
"""

import argparse
from pathlib import Path
from typing import Any

import bpy

import offbook
from offbook.sample_scenes import lobby

PICTURE = Path(__file__).resolve().parents[1] / "images" / "lobby.jpg"
FRAME = 48
JPEG_QUALITY = 88


def render(scene: Any, path: Path, width: int, samples: int) -> None:
    scene.render.engine = "CYCLES"
    scene.cycles.samples = samples
    scene.cycles.max_bounces = 5
    scene.cycles.caustics_reflective = scene.cycles.caustics_refractive = False
    scene.render.resolution_y = scene.render.resolution_y * width // scene.render.resolution_x
    scene.render.resolution_x = width
    scene.render.image_settings.file_format = "JPEG"
    scene.render.image_settings.quality = JPEG_QUALITY
    scene.render.filepath = str(path.resolve())
    bpy.ops.render.render(write_still=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("path", nargs="?", type=Path, default=PICTURE)
    parser.add_argument("--frame", type=int, default=FRAME)
    parser.add_argument("--width", type=int, default=1400)
    parser.add_argument("--samples", type=int, default=24)
    options = parser.parse_args()

    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    lobby.build(scene)
    bpy.ops.offbook.bake()
    offbook.unregister()
    scene.frame_set(options.frame)
    render(scene, options.path, options.width, options.samples)


if __name__ == "__main__":
    main()
