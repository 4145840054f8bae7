"""Cuts the README's moving picture from the director's shots. Needs `bpy`, `offbook` and Pillow."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import bpy
from PIL import Image

import offbook
from offbook.addon.bake.filming.booth import booth, render_still
from offbook.sample_scenes import cafe, cinemasaurus, great_escape, street

PICTURE = Path(__file__).resolve().parents[1] / "images" / "offbook.gif"
WIDTH, EVERY, COLOURS = 560, 2, 40  # pixels, frames, and colours to a shot
EXPOSURE = 0.6  # stops, since solid shading is dark


class Excerpt(NamedTuple):
    """Of one of the shots whose reasons have some words in them. Times are in seconds."""

    words: str
    skip: float
    lasts: float
    which: int = 0


CYCLE = (
    (cinemasaurus, (Excerpt("Rex speaks", 0.7, 1.4),)),
    (street, (Excerpt("stirs", 0.7, 1.3), Excerpt("reaction", 0.5, 1.3))),
    (cafe, (Excerpt("Mia hands over", 0, 1.6),)),
    (great_escape, (Excerpt("chases", 0.8, 2.2, which=-1), Excerpt("loses", 0, 1.3))),
)


def main() -> None:
    offbook.register()
    pictures = []
    for sample, excerpts in CYCLE:
        bpy.ops.wm.read_homefile(use_empty=True)
        scene = bpy.context.scene
        sample.build(scene)
        scene.offbook.use_director = True
        bpy.ops.offbook.bake()
        for excerpt in excerpts:
            pictures += in_few_colours(rendered(scene, frames_of(scene, excerpt)))
    milliseconds = round(1000 * EVERY / scene.render.fps, -1)
    pictures[0].save(
        PICTURE, append_images=pictures[1:], save_all=True, duration=milliseconds, loop=0
    )


def frames_of(scene: Any, excerpt: Excerpt) -> range:
    shot = [shot for shot in scene.offbook.shots if excerpt.words in shot.reason][excerpt.which]
    skip, count = (round(seconds * scene.render.fps) for seconds in (excerpt.skip, excerpt.lasts))
    return range(shot.first, shot.last + 1)[skip : skip + count : EVERY]


def rendered(scene: Any, frames: range) -> list[Image.Image]:
    pictures = []
    with TemporaryDirectory() as folder, booth(scene, WIDTH) as copy:
        # Noise and soft edges are what make a GIF large.
        copy.render.dither_intensity, copy.display.shading.show_cavity = 0, False
        copy.view_settings.exposure = EXPOSURE
        for frame in frames:
            path = Path(folder, f"{frame}.png")
            render_still(copy, frame, path)
            pictures.append(Image.open(path).convert("RGB"))
    return pictures


def in_few_colours(pictures: list[Image.Image]) -> list[Image.Image]:
    """One palette serves a whole shot, so that its colours do not flicker."""
    width, height = pictures[0].size
    strip = Image.new("RGB", (width, height * len(pictures)))
    for index, picture in enumerate(pictures):
        strip.paste(picture, (0, height * index))
    palette = strip.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
    return [each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures]


if __name__ == "__main__":
    main()
