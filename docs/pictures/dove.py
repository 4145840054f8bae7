"""Bakes the Dove sample and renders its picture. Needs `bpy` and `offbook`.

python docs/pictures/dove.py
"""

from pathlib import Path

import bpy

import offbook
from offbook.addon.baked.store import stored_take
from offbook.core.world.clock import STEP
from offbook.sample_scenes import dove

PICTURE = Path(__file__).resolve().parents[1] / "images" / "dove.jpg"
SIZE = 1120, 630
SECONDS = 13
AIRBORNE = 0.3  # metres


def main() -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    dove.build(scene)
    scene.frame_end = SECONDS * scene.render.fps
    bpy.ops.offbook.bake()
    take = stored_take(scene)
    offbook.unregister()
    half_are_up = (take.position[..., 2] > AIRBORNE).sum(axis=1) >= dove.PIGEONS / 2
    scene.frame_set(take.clock.frame_by(half_are_up.argmax() * STEP))
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "5"
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.7
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.render.image_settings.file_format = "JPEG"
    scene.render.filepath = str(PICTURE)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main()
