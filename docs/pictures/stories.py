"""Bakes the Café and Office samples, and renders moments from them for the page on stories.

python docs/pictures/stories.py
"""

import math
import tempfile
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector
from PIL import Image, ImageDraw

import offbook
from offbook.addon.baked.store import stored_take
from offbook.sample_scenes import cafe, office

PICTURE = Path(__file__).parents[1] / "images" / "stories.jpg"
SIZE, COLUMNS, CAPTION = 300, 4, 18
DISTANCE, EYE_LEVEL, RISE = 2.5, 1.05, 0.7
MOMENTS = {
    # The verb, which of its spans, the steps before its end, and degrees round from the front
    cafe: (("fill", 0, 105, -60), ("give", 0, 18, -95), ("drink", 0, 30, -35), ("say", 4, 70, 45)),
    office: (
        ("pin up", 0, 18, -110),
        ("water", 1, 30, -70),
        ("pick up", 2, 1, 120),
        ("eat", 0, 56, -50),
    ),
}


def render(scene: Any, span: Any, before_end: int, angle: float) -> Any:
    scene.frame_set(span.end - before_end)
    cast = sorted(
        (o for o in scene.objects if o.offbook.identity), key=lambda o: o.offbook.identity
    )
    pose = cast[span.character].matrix_world
    aim = pose.translation + Vector((0, 0, EYE_LEVEL))
    way = pose.to_euler().z - math.pi / 2 + math.radians(angle)
    camera = scene.camera
    camera.location = aim + Vector((math.cos(way) * DISTANCE, math.sin(way) * DISTANCE, RISE))
    camera.rotation_euler = (aim - camera.location).to_track_quat("-Z", "Y").to_euler()
    camera.data.lens, camera.data.shift_y = 42, 0
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/frame.png"
        bpy.ops.render.render(write_still=True)
        return Image.open(scene.render.filepath).convert("RGB")


def main() -> None:
    offbook.register()
    sheet = Image.new("RGB", (SIZE * COLUMNS, (SIZE + CAPTION) * len(MOMENTS)), "white")
    for row, (sample, moments) in enumerate(MOMENTS.items()):
        bpy.ops.wm.read_homefile(use_empty=True)
        scene = bpy.context.scene
        sample.build(scene)
        scene.offbook.use_director = scene.offbook.use_subtitles = False
        bpy.ops.offbook.bake()
        print(*(message.text for message in scene.offbook.messages), sep="\n")
        scene.render.engine, scene.view_settings.view_transform = "BLENDER_WORKBENCH", "Standard"
        scene.render.resolution_x = scene.render.resolution_y = SIZE
        scene.view_settings.exposure = 0.7
        for column, (verb, number, *view) in enumerate(moments):
            span = [each for each in stored_take(scene).spans if each.verb == verb][number]
            x, y = column * SIZE, row * (SIZE + CAPTION)
            sheet.paste(render(scene, span, *view), (x, y))
            ImageDraw.Draw(sheet).text((x + 4, y + SIZE + 3), span.words[:52], fill="black")
    sheet.save(PICTURE, quality=82)


if __name__ == "__main__":
    main()
