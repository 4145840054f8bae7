"""Quick renders, made in a copy of the scene so that its own settings are never touched."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import bpy

from ....core.world.messages import OffbookError
from ....core.world.saving import blender_writing, check_written
from ...sequences import set_format
from .listing import equipment_in

STANDARD_OUTPUT = 1
SKY = (0.35, 0.42, 0.5)  # for a scene with no world


def output_path(filepath: str, ending: str = "") -> Path:
    if not Path(filepath).name or (filepath.startswith("//") and not bpy.data.filepath):
        raise OffbookError("Choose a folder and a name for the file.")
    path = Path(bpy.path.ensure_ext(bpy.path.abspath(filepath), ending))
    if not path.parent.is_dir():
        raise OffbookError(f'There is no folder "{path.parent}". Make it, or choose another.')
    return path.resolve() if path.is_symlink() else path


@contextmanager
def booth(scene: Any, longest_side: int, shaped_as: Any = None) -> Iterator[Any]:
    """The same objects, markers and sound, in the solid view's shading and at a small size."""
    copy, sky = scene.copy(), bpy.data.worlds.new("Offbook Sky")
    try:
        sky.color, copy.world = SKY, copy.world or sky
        # Blender copies a scene's properties on every frame, and a long bake leaves megabytes.
        copy.property_unset("offbook")
        for name in [name for name in copy.keys() if name.startswith("offbook")]:  # noqa: SIM118
            del copy[name]
        render = copy.render
        fit(copy, shaped_as or scene, longest_side)
        render.engine, render.film_transparent = "BLENDER_WORKBENCH", False
        render.use_sequencer = render.use_compositing = render.use_stamp = False
        render.use_border = render.use_multiview = False
        copy.display.render_aa, shading = "FXAA", copy.display.shading
        shading.light, shading.color_type, shading.show_cavity = "STUDIO", "MATERIAL", True
        # Hundreds of shots' cameras and lamps would be worked out for every picture.
        equipment = equipment_in(scene)
        for child in copy.view_layers[0].layer_collection.children:
            objects = set(child.collection.all_objects)
            child.exclude |= bool(objects) and objects <= equipment
        yield copy
    finally:
        bpy.data.scenes.remove(copy)
        bpy.data.worlds.remove(sky)
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)


def fit(scene: Any, shaped_as: Any, longest_side: int) -> None:
    resize(scene, *fitted(shaped_as, longest_side))


def fitted(scene: Any, longest_side: int) -> tuple[int, int]:
    width = scene.render.resolution_x * scene.render.pixel_aspect_x
    height = scene.render.resolution_y * scene.render.pixel_aspect_y
    halves = longest_side / max(width, height) / 2  # video needs even sides
    return 2 * max(round(width * halves), 2), 2 * max(round(height * halves), 2)


def resize(scene: Any, width: int, height: int) -> None:
    """It also gets plain colours, so that a picture passes through the sequencer unchanged."""
    render, colours = scene.render, scene.view_settings
    render.resolution_x, render.resolution_y, render.resolution_percentage = width, height, 100
    render.pixel_aspect_x = render.pixel_aspect_y = 1
    colours.view_transform, colours.look, colours.exposure, colours.gamma = "Standard", "None", 0, 1


def render_still(scene: Any, frame: int, path: Path) -> None:
    set_format(scene, "JPEG" if path.suffix == ".jpg" else "PNG")
    scene.render.filepath, scene.render.use_file_extension = str(path), False
    scene.frame_current = frame
    render(scene, write_still=True)
    check_written(path)


def render(scene: Any, **how: bool) -> None:
    """The operator takes its frame from the context's scene, whichever it is told to render."""
    in_it = bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0])
    with in_it, blender_writing(), _quietly():
        bpy.ops.render.render(**how)  # type: ignore[arg-type]


@contextmanager
def _quietly() -> Iterator[None]:
    """Blender prints a line for every frame, and a film has tens of thousands."""
    with ExitStack() as undo:
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:  # there may be no console
            own = os.dup(STANDARD_OUTPUT)
            undo.callback(os.close, own)
            undo.callback(os.dup2, own, STANDARD_OUTPUT)
            os.dup2(nowhere.fileno(), STANDARD_OUTPUT)
        yield
