"""Imports a short screenplay, bakes it, and renders a moment of each scene for the page on scripts.

python docs/pictures/scripts.py
"""

import math
import tempfile
from pathlib import Path
from typing import Any

import bpy
from PIL import Image, ImageDraw

import offbook
from offbook.addon.bake.filming.booth import booth, render_still
from offbook.addon.scripts import made_scenes

PICTURE = Path(__file__).parents[1] / "images" / "scripts.jpg"
WIDTH, HEIGHT, CAPTION = 400, 225, 18
EYE = 0, -6.5, 3.0
SCREENPLAY = """INT. HOUSE - KITCHEN - DAY

MRS. GREY stands by the stove. A teapot and two cups on the table. TOM enters.

TOM
(rubbing his hands)
Has the letter come?

MRS. GREY
Not yet.

EXT. GARDEN - LATER

Mrs. Grey sits on a bench under a tree. Tom comes in with the letter.

TOM
It has now.

INT. STUDY - NIGHT

A desk, a bookcase and a lamp. Tom sits at the desk. Mrs. Grey looks at him.

MRS. GREY
And what does it say?
"""


def still_of(scene: Any, folder: Path) -> Any:
    """From the open side of the set, as the scene ends."""
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.location, camera.rotation_euler.x, camera.data.lens = EYE, math.radians(72), 36
    with booth(scene, WIDTH) as copy:
        copy.timeline_markers.clear()
        copy.collection.objects.link(camera)
        copy.camera = camera
        render_still(copy, scene.frame_end, folder / "still.jpg")
    return Image.open(folder / "still.jpg").convert("RGB")


def main() -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    with tempfile.TemporaryDirectory() as name:
        file = Path(name, "The Letter.fountain")
        file.write_text(SCREENPLAY)
        bpy.ops.offbook.import_script(filepath=str(file))
        bpy.ops.offbook.bake_script()
        scenes = made_scenes(bpy.context.scene)
        sheet = Image.new("RGB", (WIDTH * len(scenes), HEIGHT + CAPTION), "white")
        for column, scene in enumerate(scenes):
            print(*(each.text for each in scene.offbook.messages if each.level != "INFO"), sep="\n")
            sheet.paste(still_of(scene, Path(name)), (column * WIDTH, 0))
            ImageDraw.Draw(sheet).text((column * WIDTH + 4, HEIGHT + 3), scene.name, fill="black")
    sheet.save(PICTURE, quality=82)


if __name__ == "__main__":
    main()
