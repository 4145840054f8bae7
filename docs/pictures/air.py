"""Bakes the aquarium and renders its picture. Needs `bpy` and `offbook`."""

from pathlib import Path

import bpy

import offbook
from offbook.sample_scenes import aquarium

PICTURE = Path(__file__).resolve().parents[1] / "images" / "aquarium.jpg"
FRAME, SIZE = 24, (1200, 520)


def main() -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    aquarium.build(scene)
    scene.frame_end = FRAME + 1
    bpy.ops.offbook.bake()
    offbook.unregister()
    scene.frame_set(FRAME)
    render = scene.render
    render.engine, (render.resolution_x, render.resolution_y) = "BLENDER_WORKBENCH", SIZE
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.7
    render.image_settings.file_format, render.filepath = "JPEG", str(PICTURE)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main()
