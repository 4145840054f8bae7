"""Bakes a story in an empty scene, and renders moments from it for the page on blocking.

python docs/pictures/blocking.py
"""

import tempfile
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector
from PIL import Image, ImageDraw

import offbook
from offbook.addon.baked.store import stored_take

PICTURE = Path(__file__).parents[1] / "images" / "blocking.jpg"
WIDTH, HEIGHT, COLUMNS, CAPTION = 600, 340, 2, 18
EYE, AIM, LENS = Vector((0, -10.5, 4.6)), Vector((0, 0.6, 0.7)), 42
STORY = """\
Room Kitchen
Woman Aunt Rose
Man Tom
Woman Mia
Door Outer Door
Window Window
Stove Stove
Sink Sink
Table Table
Chair Rocking Chair
Teapot Teapot
Aunt Rose is in the rocker.
Tom is offstage.
Mia is offstage.
Tom and Mia enter.
Tom goes to the fire. Meanwhile, Mia sits at the table.
Tom exits left.
"""
MOMENTS = (
    # The verb, how far through its first span, and the caption
    ("enter", 0.0, "Aunt Rose is in the rocker."),
    ("enter", 0.75, "Tom and Mia enter."),
    ("sit", 1.0, "Tom goes to the fire. Meanwhile, Mia sits at the table."),
    ("exit", 0.72, "Tom exits left."),
)


def render(scene: Any, frame: int) -> Any:
    scene.frame_set(frame)
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/frame.png"
        bpy.ops.render.render(write_still=True)
        return Image.open(scene.render.filepath).convert("RGB")


def main() -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.offbook.story, scene.offbook.use_story_length = bpy.data.texts.new("Story"), True
    scene.offbook.story.from_string(STORY)
    bpy.ops.offbook.bake()
    scene.camera = camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    camera.location, camera.data.lens = EYE, LENS
    camera.rotation_euler = (AIM - EYE).to_track_quat("-Z", "Y").to_euler()
    scene.render.engine, scene.cycles.samples = "CYCLES", 8
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    rows = len(MOMENTS) // COLUMNS
    sheet = Image.new("RGB", (WIDTH * COLUMNS, (HEIGHT + CAPTION) * rows), "white")
    for number, (verb, share, caption) in enumerate(MOMENTS):
        span = next(each for each in stored_take(scene).spans if each.verb == verb)
        x, y = number % COLUMNS * WIDTH, number // COLUMNS * (HEIGHT + CAPTION)
        sheet.paste(render(scene, 1 + round(span.start + share * (span.end - span.start))), (x, y))
        ImageDraw.Draw(sheet).text((x + 4, y + HEIGHT + 3), caption, fill="black")
    sheet.save(PICTURE, quality=82)


if __name__ == "__main__":
    main()
