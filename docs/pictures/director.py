"""Bakes the Quarrel and saves its storyboard for the manual. Needs `bpy` and `offbook`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy

import offbook
from offbook.sample_scenes import quarrel

PICTURE = Path(__file__).resolve().parents[1] / "images" / "director.jpg"
JPEG_QUALITY = 80


def save_as_jpeg(sheet: Path, picture: Path) -> None:
    image = bpy.data.images.load(str(sheet))
    image.update()
    image.file_format = "JPEG"
    image.save(filepath=str(picture), quality=JPEG_QUALITY)


def main() -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    quarrel.build(bpy.context.scene)
    bpy.ops.offbook.bake()
    with TemporaryDirectory() as folder:
        sheet = str(Path(folder, "sheet.png"))
        bpy.ops.offbook.storyboard(filepath=sheet)
        save_as_jpeg(Path(sheet), PICTURE)


if __name__ == "__main__":
    main()
