"""Bakes 2,000 mermen with the table that the manual prints, and renders them. Needs `bpy`."""

import re
import sys
from pathlib import Path

import bpy

import offbook
from offbook.sample_scenes.kit import wilds
from offbook.sample_scenes.kit.layout import Layout

DOCS = Path(__file__).resolve().parents[1]
SECONDS = 7

sys.path.append(str(DOCS.parent / "benchmarks"))

import _reef  # noqa: E402


def main() -> None:
    offbook.register()
    [table] = re.findall(r"```csv\n(.*?)```", (DOCS / "learning.md").read_text("utf-8"), re.DOTALL)
    shoal = _reef.build(20, 10, SECONDS)
    shoal.offbook.table = wilds.table_text("Learned", table)
    scene = bpy.context.scene
    scene.camera = Layout(scene, "Camera").put(
        bpy.data.cameras.new("Camera"), (2 * _reef.TILE, -28, 62)
    )
    scene.camera.rotation_euler.x, scene.camera.data.lens = 0.42, 35
    bpy.ops.offbook.bake()

    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = 1400, 790, 100
    render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "FXAA"
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.3
    render.image_settings.file_format, render.image_settings.quality = "JPEG", 85
    render.filepath = str(DOCS / "images" / "learning.jpg")
    scene.frame_set(scene.frame_end)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main()
