"""Bakes a sample with a crowd, and renders some frames side by side. Needs `bpy` and Pillow.

python docs/pictures/crowd_samples.py street 280 380
python docs/pictures/crowd_samples.py station 200
python docs/pictures/crowd_samples.py stadium 165 330
python docs/pictures/crowd_samples.py march 340 700 1150
python docs/pictures/crowd_samples.py battle 290 490
python docs/pictures/crowd_samples.py ferry 300 640
python docs/pictures/crowd_samples.py riders 122 205
python docs/pictures/crowd_samples.py traffic 290
"""

import argparse
import tempfile
from pathlib import Path

import bpy
from PIL import Image

import offbook
from offbook import sample_scenes

IMAGES = Path(__file__).resolve().parents[1] / "images"
SAMPLES = {each.identifier.lower(): each for each in sample_scenes.SAMPLES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", choices=SAMPLES)
    parser.add_argument("frames", type=int, nargs="+")
    parser.add_argument("--width", type=int, default=1400)
    options = parser.parse_args()

    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    SAMPLES[options.sample].build(scene)
    bpy.ops.offbook.bake()
    offbook.unregister()

    width = options.width // len(options.frames)
    height = width * scene.render.resolution_y // scene.render.resolution_x
    scene.render.resolution_x, scene.render.resolution_y = width, height
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "FXAA"
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.6
    sheet = Image.new("RGB", (width * len(options.frames), height))
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder) / "frame.png")
        for number, frame in enumerate(options.frames):
            scene.frame_set(frame)
            bpy.ops.render.render(write_still=True)
            sheet.paste(Image.open(scene.render.filepath), (number * width, 0))
    sheet.save(IMAGES / f"{options.sample}.jpg", quality=85)


if __name__ == "__main__":
    main()
