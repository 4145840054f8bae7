"""Bakes the lobby, and leaves it in out/ as a .blend and a video. Needs `bpy` and `offbook`."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
from tqdm import tqdm

import offbook
from offbook.sample_scenes import lobby

OUT = Path(__file__).resolve().parents[1] / "out"


def bake_lobby() -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.name = "Hotel Lobby"
    lobby.build(scene)
    bpy.ops.offbook.bake()
    return scene


def use_quick_look(scene: Any, percentage: int) -> None:
    """Workbench draws a frame in under a second, even with no graphics card."""
    scene.render.engine = "BLENDER_WORKBENCH"
    scene.render.resolution_percentage = percentage
    scene.view_settings.view_transform = "Standard"
    scene.view_settings.look = "None"
    scene.view_settings.exposure = 0.65
    scene.display.render_aa = "FXAA"
    scene.display.light_direction = (0.35, 0.92, 0.15)  # Y is up here
    shading = scene.display.shading
    shading.studio_light = "paint.sl"
    shading.show_shadows, shading.shadow_intensity = True, 0.35
    # The characters need shadows to stand on the floor; the set's would only slow it down.
    for thing in scene.objects:
        thing.display.show_shadows = thing.find_armature() is not None


def render_video(scene: Any, path: Path) -> None:
    output = scene.render.image_settings
    if bpy.app.version >= (5, 0):
        output.media_type = "VIDEO"
    output.file_format = "FFMPEG"
    scene.render.ffmpeg.format, scene.render.ffmpeg.codec = "MPEG4", "H264"
    scene.render.ffmpeg.constant_rate_factor = "HIGH"
    scene.render.filepath = str(path)
    frames = scene.frame_end - scene.frame_start + 1
    with tqdm(total=frames, desc="Rendering", unit="frame") as bar, blender_silenced():
        bpy.app.handlers.render_post.append(lambda *_: bar.update())
        try:
            bpy.ops.render.render(animation=True)
        finally:
            bpy.app.handlers.render_post.pop()


@contextmanager
def blender_silenced() -> Iterator[None]:
    """Blender prints three lines a frame from C, where `redirect_stdout` does not reach."""
    sys.stdout.flush()
    stdout = sys.stdout.fileno()
    saved = os.dup(stdout)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), stdout)
    try:
        yield
    finally:
        os.dup2(saved, stdout)
        os.close(saved)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=OUT, help="the folder to write to")
    parser.add_argument("--frames", type=int, help="render only this many frames")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    blend, video = options.out.absolute() / "lobby.blend", options.out.absolute() / "lobby.mp4"

    offbook.register()
    try:
        scene = bake_lobby()
        bpy.ops.wm.save_as_mainfile(filepath=str(blend), compress=True)
    finally:
        # The video needs no add-on, and bpy can hang on exit after a render with one on.
        offbook.unregister()
    if options.frames:
        scene.frame_end = scene.frame_start + options.frames - 1
    use_quick_look(scene, percentage=50)
    render_video(scene, video)
    print(f"Scene: {blend}\nVideo: {video}")


if __name__ == "__main__":
    main()
